use anyhow::Result;
use clap::Args;

use crate::{
    args::{FormatArgs, ReadingArgs},
    console::Console,
};

#[derive(Args)]
#[command(
    after_help = "Example:\n  kempelen compare season-*.pgn --player old_account --player new_account"
)]
pub struct Compare {
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    reading: ReadingArgs,
}

impl Compare {
    pub fn run(mut self, console: &Console) -> Result<()> {
        self.reading.analyst.no_engine |= self.reading.calibration.is_none();
        let (analyst, store, options) = self.reading.open(console)?;
        self.format.print(&analyst.compare(&store, &options)?, console)
    }
}
