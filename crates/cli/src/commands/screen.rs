use anyhow::Result;
use clap::Args;
use kempelen_report::write_screening;

use super::Analysis;
use crate::console::Console;

#[derive(Args)]
#[command(after_help = "Examples:
  kempelen screen round-*.pgn
  kempelen screen season.zip --player 'Alder*' --format json")]
pub struct Screen {
    #[command(flatten)]
    analysis: Analysis,
}

impl Screen {
    pub fn run(self, console: &Console) -> Result<()> {
        let Screen { analysis } = self;
        let (players, basis) = analysis.run(console, |analyst, games| {
            let (field, left_out) = analysis.reading.players.field(games, console)?;
            Ok((
                analyst.screen(&field)?,
                [left_out, field.doubts(), analyst.caveats(&field)].concat(),
            ))
        })?;
        Ok(write_screening(console.results(), analysis.output.format(), &players, &basis)?)
    }
}
