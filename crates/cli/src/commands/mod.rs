//! One module for each command, and what those that analyse games share.

pub mod coach;
pub mod features;
pub mod games;
pub mod lab;
pub mod predict;
pub mod rate;
pub mod screen;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use kempelen_core::{Analyst, Calibration};
use kempelen_games::Game;
use kempelen_report::{Basis, Format};

use crate::{
    console::Console,
    input::{Input, Players, assumptions, count_of_games},
    tools::Tools,
};

#[derive(Args)]
struct Output {
    /// How to print the results
    #[arg(long, value_enum, default_value = "table", ignore_case = true)]
    format: FormatName,
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatName {
    Table,
    Json,
    Csv,
}

impl Output {
    fn format(&self) -> Format {
        match self.format {
            FormatName::Table => Format::Table,
            FormatName::Json => Format::Json,
            FormatName::Csv => Format::Csv,
        }
    }

    fn tell_notes(&self, notes: &[String], console: &Console) {
        // A table prints its notes itself.
        if self.format() != Format::Table {
            notes.iter().for_each(|note| console.tell(format_args!("note: {note}")));
        }
    }
}

#[derive(Args)]
struct Analysis {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    players: Players,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    tools: Tools,
    /// Another calibration, from `kempelen lab calibrate`
    #[arg(long, value_name = "FILE")]
    calibration: Option<PathBuf>,
}

impl Analysis {
    /// Reads the games and hands them to `work`, which returns its result and any caveats.
    fn run<T>(
        &self,
        console: &Console,
        work: impl FnOnce(Analyst, &[Game]) -> Result<(T, Vec<String>)>,
    ) -> Result<(T, Basis)> {
        self.tools.threads.start()?;
        let model = self.tools.model()?;
        let calibration = self.calibration.as_ref().map(|path| {
            Calibration::load(path)
                .with_context(|| format!("cannot use the calibration {}", path.display()))
        });
        let calibration = calibration.transpose()?;
        let (games, skipped) = self.input.games_and_skipped(console)?;
        let engine = self.tools.engine(console)?;
        let mut analyst = Analyst::new(engine.as_ref()).with_model(&model).with_progress(console);
        if let Some(calibration) = &calibration {
            analyst = analyst.with_calibration(calibration);
        }

        let (result, caveats) = work(analyst, &games)?;
        let mut notes = [assumptions(&games, &self.players.selection()), caveats].concat();
        if skipped > 0 {
            notes.push(format!("Skipped {}; `kempelen games` tells why.", count_of_games(skipped)));
        }
        self.output.tell_notes(&notes, console);
        let engine = engine.map(|engine| engine.name().to_owned());
        Ok((result, Basis { model: model.fingerprint().to_owned(), engine, notes }))
    }
}

/// The folder that an output file will go into; checked now, and not after hours of work.
fn folder_for(output: &Path) -> Result<PathBuf> {
    let path = std::path::absolute(output)?;
    let folder = path.parent().filter(|folder| folder.is_dir() && !path.is_dir());
    folder.map(Path::to_owned).with_context(|| format!("{} is no place for a file", path.display()))
}
