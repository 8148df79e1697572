use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, value_parser};
use kempelen::{Analyst, Error, Field, Options};
use kempelen_games::Date;

use crate::{args::JobArgs, console::Console};

#[derive(Args)]
#[command(after_help = "Examples:
  kempelen coach my-games.pgn --player 'Alder, Ann'
  kempelen coach chesscom:alder --max 50 --report alder.html --drills drills.pgn")]
pub struct CoachCommand {
    /// The player's rating [default: from the tags, or else estimated from the moves]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(100..=3500))]
    rating: Option<u16>,
    /// The most positions to show for each habit
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u8).range(..=50))]
    positions: u8,
    /// Show progress from the games before this day to those from it on [default: from the first half to the second]
    #[arg(long, value_name = "DATE")]
    progress_from: Option<Date>,
    /// Write the drills with their answers, for a Lichess study or ChessBase
    #[arg(long, value_name = "OUT.pgn")]
    drills: Option<PathBuf>,
    /// What kind of players these are, which an estimate then leans towards: beginners, club, strong or masters
    #[arg(long, value_name = "KIND")]
    field: Option<Field>,
    #[command(flatten)]
    job: JobArgs,
}

impl CoachCommand {
    pub fn run(self, console: &Console) -> Result<()> {
        let CoachCommand { rating, positions, progress_from, drills, field, mut job } = self;
        let mut options = Options { field, ..Options::default() };
        (job.drills, options.coaching.progress_from) = (drills, progress_from);
        let input = job.input()?;
        ensure!(
            !job.reading.players.patterns.is_empty() || !input.source_players().is_empty(),
            Error::Usage(
                "name the pupil with --player <NAME>; `kempelen games` lists the names".into()
            )
        );
        (options.coaching.rating, options.coaching.positions) = (rating, positions.into());
        job.run(
            (input, options),
            Analyst::coach,
            |results| job.format.print(results, console),
            console,
        )
    }
}
