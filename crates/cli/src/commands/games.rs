use anyhow::Result;
use clap::{Arg, Args};
use kempelen::report::GameList;

use crate::{
    args::{ANALYST_HEADING, FormatArgs, ReadingArgs},
    console::Console,
};

#[derive(Args)]
#[command(after_help = "Example:\n  kempelen games downloads/ --encoding windows-1252")]
#[command(mut_args = hide_unused)]
pub struct GamesCommand {
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    reading: ReadingArgs,
}

/// Engine and model options do nothing here, but a script may pass one set to every command.
fn hide_unused(option: Arg) -> Arg {
    let unused = option.get_help_heading() == Some(ANALYST_HEADING);
    option.hide(unused)
}

impl GamesCommand {
    /// A damaged file fails the run, but only after the list of all that could be read is whole.
    pub fn run(self, console: &Console) -> Result<()> {
        let ReadingArgs { input, players, analyst, .. } = self.reading;
        let list =
            GameList::read(input.input(console).caching(analyst.caching()), &players.scope())?;
        self.format.print(&list, console)?;
        Ok(list.check()?)
    }
}
