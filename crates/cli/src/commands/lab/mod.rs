mod classifier;
mod evaluate;
mod experiments;
mod make;
mod source;

use anyhow::Result;
use clap::Subcommand;

use crate::console::Console;

#[derive(Subcommand)]
pub enum Lab {
    #[command(flatten)]
    Make(make::Make),
    /// Measure a model and its calibration on rated players
    #[command(subcommand)]
    Evaluate(evaluate::Evaluate),
    /// Run the rating paper's experiments, and write a page of results
    Experiments(experiments::Experiments),
    /// Train the rating paper's forest or support vector machine
    Classifier(classifier::Train),
    /// Place players in rating bins with such a classifier
    Classify(classifier::Classify),
}

impl Lab {
    pub fn run(self, console: &Console) -> Result<()> {
        match self {
            Lab::Make(command) => command.run(console),
            Lab::Evaluate(command) => command.run(console),
            Lab::Experiments(command) => command.run(console),
            Lab::Classifier(command) => command.run(console),
            Lab::Classify(command) => command.run(console),
        }
    }
}
