//! `kempelen lab`, as a program of its own so that the product links no research.

mod bank;
mod calibrate;
mod classifier;
mod coach;
mod evaluate;
mod experiments;
mod gan;
mod make;
mod play;
mod player;
mod seasons;
mod source;
mod validate;

use std::{
    env,
    io::{IsTerminal, stdout},
    process::ExitCode,
};

use anyhow::{Result, ensure};
use clap::Parser;
use kempelen_cli::{UciCommand, args::InputArgs, console::Console};
use kempelen_lab::write_positions;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Train and measure models, simulate, and reproduce the two papers
#[derive(Parser)]
#[command(name = "kempelen-lab", bin_name = "kempelen lab", version, args_override_self = true)]
enum Lab {
    #[command(flatten)]
    Make(make::Make),
    /// Search real players' games once, and keep the answers for later fits; run it again to resume
    Bank(bank::Fill),
    /// Write positions in binary, for a pipe into the transformer's training
    Positions(InputArgs),
    /// Measure a model and its calibration on rated players
    #[command(subcommand)]
    Evaluate(evaluate::Evaluate),
    /// Write the page of false alarms, detection and accuracy
    Validate(validate::Validate),
    /// Run the rating paper's experiments, and write a page of results
    Experiments(experiments::Experiments),
    /// Train the rating paper's forest or support vector machine
    Classifier(classifier::Train),
    /// Place players in rating bins with such a classifier
    Classify(classifier::Classify),
    /// Train ChessGAN's networks, and run its paper's experiments
    #[command(subcommand)]
    Gan(gan::Gan),
    /// Play a match between generators, the human-move model or a UCI engine
    Play(play::Play),
    /// Simulate seasons of players who take help, in many styles
    Seasons(seasons::Simulate),
    /// Be the sparring partner of `kempelen uci`, which can then play a ChessGAN generator too
    Uci(UciCommand),
}

fn main() -> ExitCode {
    kempelen_cli::run(env::args_os(), Lab::run).into()
}

impl Lab {
    fn run(self, console: &Console) -> Result<()> {
        match self {
            Lab::Make(command) => command.run(console),
            Lab::Bank(command) => command.run(console),
            Lab::Positions(input) => {
                ensure!(
                    !stdout().is_terminal(),
                    "the output is binary; send it to a file or a pipe"
                );
                write_positions(input.stream(console)?, console.results())
            }
            Lab::Evaluate(command) => command.run(console),
            Lab::Validate(command) => command.run(console),
            Lab::Experiments(command) => command.run(console),
            Lab::Classifier(command) => command.run(console),
            Lab::Classify(command) => command.run(console),
            Lab::Gan(command) => command.run(console),
            Lab::Play(command) => command.run(console),
            Lab::Seasons(command) => command.run(console),
            Lab::Uci(command) => command.play(console, player::generator),
        }
    }
}
