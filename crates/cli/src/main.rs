//! The `kempelen` command.

mod commands;
mod console;
mod generator;
mod input;
mod tools;

use std::{io, process::ExitCode};

use clap::{Parser, Subcommand};
use kempelen_engine::{CacheError, EngineError};

use crate::{
    commands::{calibrate, coach, features, games, lab, predict, rate, screen, uci},
    console::Console,
};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Tells from chess games how strong a player is, and whether the play is human.
///
/// It gives evidence with a measured false-alarm rate, never a verdict.
#[derive(Parser)]
#[command(version, args_override_self = true)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Rank players by how engine-like their moves are
    Screen(screen::Screen),
    /// Estimate players' ratings from their moves alone
    Rate(rate::Rate),
    /// Tell a player which habits belong to another rating band, with positions to study
    Coach(coach::Coach),
    /// Fit the rating scale to your own pool of rated players
    Calibrate(calibrate::Calibrate),
    /// Show what the human-move model expected of each move
    Predict(predict::Predict),
    /// Write the rating paper's 30 features for each side of each game
    Features(features::Features),
    /// List the games as they were read, and those that were skipped
    Games(games::Games),
    /// Be a sparring partner in any chess program, at a rating of your choice
    Uci(uci::Uci),
    /// Train and measure models, simulate, and reproduce the two papers
    #[command(subcommand)]
    Lab(lab::Lab),
}

fn main() -> ExitCode {
    let console = Console::new();
    let outcome = match Cli::parse().command {
        Command::Screen(command) => command.run(&console),
        Command::Rate(command) => command.run(&console),
        Command::Coach(command) => command.run(&console),
        Command::Calibrate(command) => command.run(&console),
        Command::Predict(command) => command.run(&console),
        Command::Features(command) => command.run(&console),
        Command::Games(command) => command.run(&console),
        Command::Uci(command) => command.run(),
        Command::Lab(command) => command.run(&console),
    };
    console.clear();
    match outcome {
        Err(error) if !reader_left(&error) => {
            console.tell(format_args!("error: {error:#}"));
            if error.is::<CacheError>()
                || matches!(error.downcast_ref(), Some(EngineError::Cache(_)))
            {
                console.tell("A cache is safe to delete, and --no-cache runs without one.");
            }
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// Whether the output's reader, such as `head`, has had enough.
fn reader_left(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
