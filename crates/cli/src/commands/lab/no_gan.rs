//! Stands in for `lab gan` in a build without it, to say how to get it.

use anyhow::{Result, bail};
use clap::Args;

use crate::{console::Console, generator::NOT_BUILT};

#[derive(Args)]
#[command(disable_help_flag = true)]
pub struct Gan {
    #[arg(hide = true, allow_hyphen_values = true)]
    ignored: Vec<String>,
}

impl Gan {
    pub fn run(self, _: &Console) -> Result<()> {
        bail!(NOT_BUILT)
    }
}
