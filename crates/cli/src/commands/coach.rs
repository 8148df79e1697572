use anyhow::{Result, anyhow};
use clap::{Args, value_parser};
use kempelen_core::{CoachError, CoachingPlan};
use kempelen_report::write_coaching;

use super::Analysis;
use crate::{console::Console, tools::HOW_TO_INSTALL};

#[derive(Args)]
#[command(
    after_help = "Example:\n  kempelen coach my-games.pgn --player 'Alder, Ann'",
    mut_arg("patterns", |player| player.required(true))
)]
pub struct Coach {
    /// The player's rating [default: from the tags, or else estimated from the moves]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(100..=3500))]
    rating: Option<u16>,
    /// The most positions to show for each habit
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u8).range(..=50))]
    positions: u8,
    #[command(flatten)]
    analysis: Analysis,
}

impl Coach {
    pub fn run(self, console: &Console) -> Result<()> {
        let Coach { rating, positions, analysis } = self;
        let mut plan = CoachingPlan::default();
        (plan.rating, plan.positions) = (rating, positions.into());
        let (players, basis) = analysis.run(console, |analyst, games| {
            let (field, left_out) = analysis.reading.players.field(games, console)?;
            match analyst.coach(&field, plan) {
                Err(error @ CoachError::NoEngine) => {
                    Err(anyhow!("{error}. Stockfish will do. {HOW_TO_INSTALL}"))
                }
                players => Ok((players?, [left_out, analyst.coaching_caveats(&field)].concat())),
            }
        })?;
        Ok(write_coaching(console.results(), analysis.output.format(), &players, &basis)?)
    }
}
