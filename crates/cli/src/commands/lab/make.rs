use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};
use kempelen_lab::{
    CalculationPlan, CalibrationPlan, Persona, Schedule, Workshop, calibrate, index_openings,
    round_robin, write_whole,
};

use crate::{
    commands::folder_for,
    console::Console,
    input::{Input, Players},
    tools::{Threads, Tools},
};

/// The commands that make the files which Kempelen ships.
#[derive(Subcommand)]
pub enum Make {
    /// Index the opening positions that several people reached
    Openings {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        target: Target,
    },
    /// Train the model's first stage, which needs no engine
    Sight {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        target: Target,
        /// Positions to learn from, over as many passes as that takes
        #[arg(long, default_value = "22000000")]
        examples: NonZeroUsize,
        #[command(flatten)]
        pace: Pace,
        #[command(flatten)]
        threads: Threads,
    },
    /// Train the later stages on top of the first stage of --model
    Calculation {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        target: Target,
        /// Positions for the engine to analyse
        #[arg(long, default_value = "120000")]
        positions: NonZeroUsize,
        /// Search one undecided position in this many deeply too
        #[arg(long, value_name = "N", default_value = "20")]
        deep_every: NonZeroUsize,
        /// How often to go through the positions
        #[arg(long, default_value = "6")]
        passes: NonZeroUsize,
        #[command(flatten)]
        pace: Pace,
        #[command(flatten)]
        tools: Tools,
    },
    /// Fit rating intervals and p-values to players whom the model never saw
    Calibrate {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        players: Players,
        #[command(flatten)]
        target: Target,
        /// The most players to take from each rating scale
        #[arg(long, value_name = "N", default_value = "2000")]
        most_players: NonZeroUsize,
        /// The most games to take from each player
        #[arg(long, value_name = "N", default_value = "40")]
        most_games: NonZeroUsize,
        #[command(flatten)]
        tools: Tools,
    },
    /// Let the model play a round-robin between invented players
    Simulate {
        /// NAME:RATING, or NAME:RATING:SHARE for one who takes help on that share of moves
        #[arg(required = true, value_name = "PLAYER", value_parser = persona)]
        personas: Vec<Persona>,
        #[command(flatten)]
        target: Target,
        #[arg(long, default_value_t = 1)]
        seed: u64,
        #[command(flatten)]
        tools: Tools,
    },
}

#[derive(Args)]
pub struct Target {
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

#[derive(Args)]
pub struct Pace {
    #[arg(long, value_name = "RATE", default_value_t = 0.003)]
    learning_rate: f32,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

impl Make {
    pub fn run(self, console: &Console) -> Result<()> {
        let (Make::Openings { target, .. }
        | Make::Sight { target, .. }
        | Make::Calculation { target, .. }
        | Make::Calibrate { target, .. }
        | Make::Simulate { target, .. }) = &self;
        let path = target.output.clone();
        if let Make::Openings { input, .. }
        | Make::Sight { input, .. }
        | Make::Calculation { input, .. }
        | Make::Calibrate { input, .. } = &self
        {
            input.guard(&path)?;
        }
        write_whole(&path, &self.make(&folder_for(&path)?, console)?)
    }

    fn make(self, folder: &Path, console: &Console) -> Result<Vec<u8>> {
        let checkpoint_every = Duration::from_secs(60);
        let workshop = Workshop { checkpoints: folder, checkpoint_every, progress: console };
        match self {
            Make::Openings { input, .. } => Ok(index_openings(&input.games(console)?)),
            Make::Sight { input, examples, pace, threads, .. } => {
                threads.start()?;
                workshop.train_sight(&input.games(console)?, pace.over(examples.get()))
            }
            Make::Calculation { input, positions, deep_every, passes, pace, tools, .. } => {
                tools.threads.start()?;
                let (model, engine) = (tools.model()?, tools.required_engine(console)?);
                let (positions, deep_every) = (positions.get(), deep_every.get());
                let plan = CalculationPlan { positions, deep_every };
                let schedule = pace.over(positions.saturating_mul(passes.get()));
                workshop.train_calculation(&model, &engine, &input.games(console)?, plan, schedule)
            }
            Make::Calibrate { input, players, most_players, most_games, tools, .. } => {
                tools.threads.start()?;
                let (model, engine) = (tools.model()?, tools.engine(console)?);
                let games = input.games(console)?;
                let (field, left_out) = players.field(&games, console)?;
                left_out.iter().for_each(|note| console.warn(note));
                let (players_a_scale, games_a_player) = (most_players.get(), most_games.get());
                let plan = CalibrationPlan { players_a_scale, games_a_player };
                Ok(calibrate(&model, engine.as_ref(), field, plan, console)?.into_bytes())
            }
            Make::Simulate { personas, seed, tools, .. } => {
                tools.threads.start()?;
                let (model, engine) = (tools.model()?, tools.required_engine(console)?);
                round_robin(&model, &engine, &personas, seed, console)
            }
        }
    }
}

impl Pace {
    fn over(&self, examples: usize) -> Schedule {
        Schedule { examples, learning_rate: self.learning_rate, seed: self.seed }
    }
}

fn persona(text: &str) -> Result<Persona> {
    let mut parts = text.splitn(3, ':');
    let name = parts.next().unwrap_or_default().to_owned();
    let rating = parts.next().and_then(|rating| rating.parse().ok());
    let rating = rating.context("a player is written as NAME:RATING, such as Alder:1800")?;
    let help = parts.next().map_or(Ok(0.0), str::parse)?;
    ensure!((0.0..=1.0).contains(&help), "the share of helped moves lies between 0 and 1");
    Ok(Persona { name, rating, help })
}
