use std::{io::Write, path::PathBuf};

use anyhow::Result;
use clap::Subcommand;
use kempelen_core::{Analyst, Field};
use kempelen_lab::{
    evaluate::{MoveFigures, rating_figures},
    paper::contest,
    write_whole,
};

use super::source::read_table;
use crate::{
    commands::{Reading, folder_for},
    console::Console,
};

/// Each prints tables in Markdown. Give only players whom the model never saw.
#[derive(Subcommand)]
pub enum Evaluate {
    /// Move prediction in each rating band
    Moves {
        /// Also draw reliability plots
        #[arg(long, value_name = "FILE.svg")]
        plot: Option<PathBuf>,
        #[command(flatten)]
        reading: Reading,
    },
    /// Rating estimates by number of games, rating band and opponent
    Ratings {
        #[command(flatten)]
        reading: Reading,
    },
    /// Rating estimates against the rating paper's forest, on its tasks
    Paper {
        /// The features of these games and others
        #[arg(long, value_name = "FILE.parquet")]
        table: PathBuf,
        #[command(flatten)]
        reading: Reading,
    },
}

impl Evaluate {
    pub fn run(self, console: &Console) -> Result<()> {
        match self {
            Evaluate::Moves { plot, reading } => {
                if let Some(path) = &plot {
                    reading.input.guard(path).and_then(|()| folder_for(path))?;
                }
                print(&reading, console, |analyst, field| {
                    let figures = MoveFigures::measure(analyst, field)?;
                    if let Some(path) = &plot {
                        write_whole(path, figures.plot()?.as_bytes())?;
                    }
                    Ok(figures.table())
                })
            }
            Evaluate::Ratings { reading } => print(&reading, console, rating_figures),
            Evaluate::Paper { table, reading } => {
                let table = read_table(&table)?;
                print(&reading, console, |analyst, field| contest(analyst, field, &table))
            }
        }
    }
}

fn print(
    reading: &Reading,
    console: &Console,
    measure: impl FnOnce(Analyst, &Field) -> Result<String>,
) -> Result<()> {
    let (tables, basis) = reading.run(console, |analyst, games| {
        let (field, left_out) = reading.players.field(games, console)?;
        Ok((measure(analyst, &field)?, [left_out, analyst.caveats(&field)].concat()))
    })?;
    basis.notes.iter().for_each(|note| console.warn(note));
    let mut out = console.results();
    writeln!(out, "{tables}")?;
    Ok(out.flush()?)
}
