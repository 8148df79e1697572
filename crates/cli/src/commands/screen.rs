use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use kempelen::{Analyst, Chosen, Input, input::Shard};

use crate::{
    args::{JobArgs, REPORTS_HEADING, ScreenArgs},
    console::Console,
};

#[derive(Args)]
#[command(after_help = "Examples:
  kempelen screen round-*.pgn --report event.html
  kempelen screen round-4.pgn --casebook open.casebook --ratings entrants.csv
  kempelen screen https://lichess.org/swiss/AbCd1234 --casebook league.casebook --current
  kempelen screen --casebook open.casebook --player 'Alder*' --chosen all --case-file alder.html
  kempelen screen season.zip --effort quick --format csv")]
pub struct Screen {
    #[command(flatten)]
    screen: ScreenArgs,
    #[command(flatten)]
    job: JobArgs,
    /// How the games were chosen, which a case file records
    #[arg(long, value_name = "HOW", value_enum, ignore_case = true, help_heading = REPORTS_HEADING)]
    chosen: Option<ChosenName>,
    /// Write a row for each move that counts, with its engine rank, loss, human probability, seconds and evidence
    #[arg(long, value_name = "OUT.csv", help_heading = REPORTS_HEADING)]
    moves: Option<PathBuf>,
}

#[derive(Args)]
#[command(after_help = "Examples:
  kempelen merge evidence/ --format csv
  kempelen merge evidence/part-3 --triage --ratings members.csv")]
#[command(mut_arg("files", |files| files.help("Files from `kempelen evidence`, or folders of them, in the order of their games")))]
#[command(mut_args = hide_unused)]
pub struct Merge {
    /// Print an empty list, and not an error, if there is nobody to screen
    #[arg(long)]
    allow_empty: bool,
    #[command(flatten)]
    screen: Screen,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum ChosenName {
    /// All games of some events or dates, as a matter of routine
    All,
    /// All of a player's games, after a complaint about them
    Complaint,
    /// Picked by someone who had seen them, which voids every level and p-value
    Picked,
}

impl Screen {
    pub fn run(self, console: &Console) -> Result<()> {
        let input = self.job.input()?;
        self.run_on(input, console)
    }

    fn run_on(self, input: Input, console: &Console) -> Result<()> {
        let Screen { screen, mut job, chosen, moves } = self;
        job.moves = moves;
        let mut options = screen.options(&mut job.reading, console)?;
        options.chosen = chosen.map(|name| match name {
            ChosenName::All => Chosen::All,
            ChosenName::Complaint => Chosen::AfterComplaint,
            ChosenName::Picked => Chosen::Picked,
        });
        job.run(
            (input, options),
            Analyst::screen,
            |results| job.format.print(results, console),
            console,
        )
    }
}

impl Merge {
    pub fn run(self, console: &Console) -> Result<()> {
        let Merge { allow_empty, mut screen } = self;
        let reading = &mut screen.job.reading;
        let any_with_engine =
            Shard::list(&reading.input.files)?.iter().any(|shard| shard.with_engine);
        reading.analyst.no_engine |= !any_with_engine && !screen.screen.asks_for_engine();
        let input = Input::shards(&reading.input.files).allow_empty(allow_empty);
        screen.run_on(input, console)
    }
}

/// These are for games, and not for their evidence.
fn hide_unused(option: clap::Arg) -> clap::Arg {
    let is_unused = ["pool", "speed", "game_list"].contains(&option.get_id().as_str());
    option.hide(is_unused)
}
