//! One module for each command, and what those that analyse games share.

pub mod calibrate;
pub mod coach;
pub mod features;
pub mod games;
pub mod lab;
pub mod predict;
pub mod rate;
pub mod screen;
pub mod uci;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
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

/// Which games to read, and what with.
#[derive(Args)]
pub struct Reading {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    players: Players,
    #[command(flatten)]
    tools: Tools,
    /// Another calibration, such as your own pool's from `kempelen calibrate`
    #[arg(long, value_name = "FILE")]
    calibration: Option<PathBuf>,
}

/// The same, and how to print the results.
#[derive(Args)]
struct Analysis {
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    reading: Reading,
}

impl Analysis {
    fn run<T>(
        &self,
        console: &Console,
        work: impl FnOnce(Analyst, &[Game]) -> Result<(T, Vec<String>)>,
    ) -> Result<(T, Basis)> {
        let (result, basis) = self.reading.run(console, work)?;
        self.output.tell_notes(&basis.notes, console);
        Ok((result, basis))
    }
}

impl Reading {
    /// Reads the games and hands them to `work`, which returns its result and any caveats.
    fn run<T>(
        &self,
        console: &Console,
        work: impl FnOnce(Analyst, &[Game]) -> Result<(T, Vec<String>)>,
    ) -> Result<(T, Basis)> {
        self.tools.threads.start()?;
        let model = self.tools.model()?;
        let calibration = self.calibration.as_deref().map(load_calibration).transpose()?;
        let (games, skipped) = self.input.games_and_skipped(console)?;
        let engine = self.tools.engine(console)?;
        let mut analyst = Analyst::new(engine.as_ref()).with_model(&model).with_progress(console);
        if let Some(calibration) = &calibration {
            ensure!(
                engine.is_some() || !calibration.needs_engine(),
                "this calibration was made with an engine, and would give wrong ratings without one; make another with --no-engine"
            );
            analyst = analyst.with_calibration(calibration);
        }

        let (result, caveats) = work(analyst, &games)?;
        let mut notes = [assumptions(&games, &self.players.selection()), caveats].concat();
        if skipped > 0 {
            notes.push(format!("Skipped {}; `kempelen games` tells why.", count_of_games(skipped)));
        }

        let engine = engine.map(|engine| engine.name().to_owned());
        Ok((result, Basis { model: model.fingerprint().to_owned(), engine, notes }))
    }
}

fn load_calibration(path: &Path) -> Result<Calibration> {
    Calibration::load(path)
        .with_context(|| format!("cannot use the calibration {}", path.display()))
}

/// The folder that an output file will go into; checked now, and not after hours of work.
fn folder_for(output: &Path) -> Result<PathBuf> {
    let path = std::path::absolute(output)?;
    let folder = path.parent().filter(|folder| folder.is_dir() && !path.is_dir());
    folder.map(Path::to_owned).with_context(|| format!("{} is no place for a file", path.display()))
}
