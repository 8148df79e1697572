//! Hands over to `kempelen-lab`, as cargo does to its subcommands.

use std::{
    env::{self, consts::EXE_SUFFIX},
    ffi::OsString,
    io,
    process::{self, Command},
};

use anyhow::{Context, Result, bail};
use clap::Args;

#[derive(Args)]
#[command(disable_help_flag = true)]
pub struct LabCommand {
    /// Those of kempelen-lab
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    pub arguments: Vec<OsString>,
}

impl LabCommand {
    /// It takes the one beside this program, or else the one on `PATH`, and returns only if it cannot.
    pub fn run(self) -> Result<()> {
        let name = format!("kempelen-lab{EXE_SUFFIX}");
        let beside = env::current_exe().map(|own| own.with_file_name(&name));
        let mut command =
            Command::new(beside.ok().filter(|own| own.is_file()).unwrap_or(name.into()));
        command.args(self.arguments);
        // In this program's place, it also gets the signals that are meant for it.
        let ended: io::Result<process::ExitStatus> = cfg_select! {
            unix => Err(std::os::unix::process::CommandExt::exec(&mut command)),
            _ => command.status(),
        };
        match ended {
            Err(error) if error.kind() == io::ErrorKind::NotFound => bail!(
                "this needs the program kempelen-lab; in a clone of Kempelen, install it with `cargo install --locked --path research/program`"
            ),
            ended => process::exit(ended.context("cannot run kempelen-lab")?.code().unwrap_or(1)),
        }
    }
}
