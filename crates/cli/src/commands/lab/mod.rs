mod bank;
mod calibrate;
mod classifier;
mod coach;
mod evaluate;
mod experiments;
#[cfg_attr(not(feature = "gan"), path = "no_gan.rs")]
mod gan;
mod make;
mod play;
mod player;
mod seasons;
mod source;
mod validate;

use anyhow::Result;
use clap::Subcommand;

use crate::console::Console;

#[derive(Subcommand)]
pub enum Lab {
    #[command(flatten)]
    Make(make::Make),
    /// Search real players' games once, and keep the answers for later fits; run it again to resume
    Bank(bank::Fill),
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
    #[cfg_attr(feature = "gan", command(subcommand))]
    Gan(gan::Gan),
    /// Play a match between generators, the human-move model or a UCI engine
    Play(play::Play),
    /// Simulate seasons of players who take help, in many styles
    Seasons(seasons::Simulate),
}

impl Lab {
    pub fn run(self, console: &Console) -> Result<()> {
        match self {
            Lab::Make(command) => command.run(console),
            Lab::Bank(command) => command.run(console),
            Lab::Evaluate(command) => command.run(console),
            Lab::Validate(command) => command.run(console),
            Lab::Experiments(command) => command.run(console),
            Lab::Classifier(command) => command.run(console),
            Lab::Classify(command) => command.run(console),
            Lab::Gan(command) => command.run(console),
            Lab::Play(command) => command.run(console),
            Lab::Seasons(command) => command.run(console),
        }
    }
}
