use anyhow::Result;
use clap::Args;
use kempelen_report::write_ratings;

use super::Analysis;
use crate::console::Console;

#[derive(Args)]
#[command(after_help = "Example:\n  kempelen rate newcomer.pgn --player 'Alder, Ann' --pool fide")]
pub struct Rate {
    /// Also estimate from each game alone
    #[arg(long)]
    per_game: bool,
    #[command(flatten)]
    analysis: Analysis,
}

impl Rate {
    pub fn run(self, console: &Console) -> Result<()> {
        let Rate { per_game, analysis } = self;
        let (ratings, basis) = analysis.run(console, |analyst, games| {
            let (field, left_out) = analysis.reading.players.field(games, console)?;
            let ratings = analyst.rate(&field)?;
            let notes = [left_out, ratings.notes.clone(), analyst.caveats(&field)].concat();
            Ok((ratings, notes))
        })?;
        Ok(write_ratings(console.results(), analysis.output.format(), &ratings, per_game, &basis)?)
    }
}
