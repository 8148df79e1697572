use anyhow::Result;
use clap::Args;
use kempelen::{Analyst, Field, Options, Results, report::PerGame};

use crate::{args::JobArgs, console::Console};

#[derive(Args)]
#[command(after_help = "Examples:
  kempelen rate newcomer.pgn --player 'Alder, Ann' --pool fide --field club
  kempelen rate lichess:alder --speeds rapid --max 30 --report alder.html")]
pub struct Rate {
    /// Also estimate from each game alone
    #[arg(long)]
    per_game: bool,
    /// What kind of players these are, which an estimate then leans towards: beginners, club, strong or masters
    #[arg(long, value_name = "KIND")]
    field: Option<Field>,
    #[command(flatten)]
    job: JobArgs,
}

impl Rate {
    pub fn run(self, console: &Console) -> Result<()> {
        let Rate { per_game, field, job } = self;
        let print = |ratings: &Results<_>| match per_game {
            true => job.format.print(&PerGame(ratings), console),
            false => job.format.print(ratings, console),
        };
        job.run(
            (job.input()?, Options { field, ..Options::default() }),
            Analyst::rate,
            print,
            console,
        )
    }
}
