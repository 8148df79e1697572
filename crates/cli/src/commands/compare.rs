use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use kempelen::Job;

use crate::{
    args::{FormatArgs, ReadingArgs},
    console::Console,
};

#[derive(Args)]
#[command(after_help = "Examples:
  kempelen compare season-*.pgn --player old_account --player new_account
  kempelen compare --casebook league.casebook --player banned_account

With one player, it ranks all others by their likeness to that one.")]
#[command(mut_arg("files", |files| files.required(false).required_unless_present("casebook")))]
pub struct Compare {
    #[command(flatten)]
    format: FormatArgs,
    /// Add the games to this casebook, which may be new, and work on all the games in it
    #[arg(long, value_name = "FILE")]
    casebook: Option<PathBuf>,
    #[command(flatten)]
    reading: ReadingArgs,
}

impl Compare {
    pub fn run(self, console: &Console) -> Result<()> {
        let Compare { format, casebook, mut reading } = self;
        reading.analyst.no_engine |= reading.calibration.is_none();
        let analyst = reading.analyst.build(reading.calibration.clone(), console)?;
        let mut job = Job::new(reading.input.input(console).caching(reading.analyst.caching()));
        (job.casebook, job.options.scope) = (casebook, reading.players.scope());
        let store = job.open(reading.analyst.paths().chain(&reading.calibration))?;
        format.print(&analyst.compare(&store, &job.options)?, console)
    }
}
