use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use kempelen::{Effort, Error, Options};

use super::reading::ReadingArgs;
use crate::console::Console;

/// How hard to look, and at which moves.
#[derive(Args)]
pub struct ScreenArgs {
    /// How much engine time to spend [default: standard, or quick without an engine]
    #[arg(long, value_enum, ignore_case = true)]
    effort: Option<EffortName>,
    /// Count only the moves from this move number on
    #[arg(long, value_name = "N", default_value_t = 1)]
    from_move: u32,
    /// An opening book whose positions do not count, as PGN with variations or a Polyglot .bin; may be repeated
    #[arg(long, value_name = "FILE")]
    book: Vec<PathBuf>,
    /// Screen everyone without the engine first, and with it only those whose p-value is then under P or 0.1, open cases, strong results, and a tenth by lot
    #[arg(long, value_name = "P", num_args = 0..=1, require_equals = true, default_missing_value = "0.1", value_parser = share, conflicts_with = "no_engine")]
    triage: Option<f32>,
    /// Add each player's evidence by game and by event, and any change in their play [default: with a casebook or a report]
    #[arg(long)]
    history: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum EffortName {
    /// The model alone, with no engine
    Quick,
    /// A search of every move that counts
    Standard,
    /// The same as standard
    Deep,
}

impl ScreenArgs {
    /// Reads the books, and spares a quick screen the engine.
    pub fn options(&self, reading: &mut ReadingArgs, console: &Console) -> Result<Options> {
        ensure!(
            self.triage.is_none() || self.asks_for_engine(),
            Error::Usage("--triage needs an engine, so it cannot go with --effort quick".into())
        );
        if self.asks_for_engine() && reading.analyst.no_engine {
            console.warn("with --no-engine, any --effort is quick");
        }
        reading.analyst.no_engine |= self.effort == Some(EffortName::Quick);
        let mut options = Options::default();
        options.screen.effort = match self.effort {
            Some(EffortName::Quick) => Effort::Quick,
            Some(EffortName::Standard) | None => Effort::Standard,
            Some(EffortName::Deep) => Effort::Deep,
        };
        options.screen.from_move = self.from_move;
        (options.screen.triage, options.screen.history) = (self.triage, self.history);
        self.book
            .iter()
            .try_for_each(|path| options.add_book(path, &reading.input.input(console)))?;
        Ok(options)
    }

    pub fn asks_for_engine(&self) -> bool {
        self.effort.map_or(self.triage.is_some(), |effort| effort != EffortName::Quick)
    }
}

fn share(text: &str) -> Result<f32> {
    let share = text.parse()?;
    ensure!((0.01..=1.0).contains(&share), "it must lie between 0.01 and 1");
    Ok(share)
}
