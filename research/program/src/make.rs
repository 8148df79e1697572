use std::{
    fs,
    num::{NonZeroU32, NonZeroUsize},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand, builder::ArgPredicate, value_parser};
use kempelen::{
    PlayerGames,
    output::{Guard, folder_of, write_whole},
};
use kempelen_lab::{
    Styles, Trainer, TrainingPlan,
    bank::Bank,
    coach::fit_norms,
    index_openings,
    play::{Ladder, measure_ladder},
    simulate::{Persona, SIMULATED, round_robin},
};

use super::{
    bank::SampleArgs,
    calibrate::{Calibrate, Recalibrate},
    coach::{PupilArgs, coach_of},
};
use kempelen_cli::{
    args::{AnalystArgs, InputArgs, ReadingArgs},
    console::Console,
};

/// The commands that make the files which Kempelen ships.
#[derive(Subcommand)]
pub enum Make {
    /// Make the opening book from the positions that several people reached
    Openings {
        #[command(flatten)]
        input: InputArgs,
        #[command(flatten)]
        target: OutputArgs,
    },
    /// Train a human-move model, or go on with that of --model; run it again to resume
    Train {
        #[command(flatten)]
        input: InputArgs,
        #[command(flatten)]
        target: OutputArgs,
        #[command(flatten)]
        plan: Plan,
        #[command(flatten)]
        analyst: AnalystArgs,
    },
    /// Fit rating intervals and p-values to players whom the model never saw
    Calibrate {
        #[command(flatten)]
        input: InputArgs,
        #[command(flatten)]
        target: OutputArgs,
        #[command(flatten)]
        options: Box<Calibrate>,
    },
    /// Fit the screen's p-values again from the likelihoods that `lab calibrate` kept, with no search
    Recalibrate {
        #[command(flatten)]
        target: OutputArgs,
        #[command(flatten)]
        options: Recalibrate,
    },
    /// Fit what people, helpers and bots choose, in the real positions of a bank
    Styles {
        #[command(flatten)]
        input: InputArgs,
        #[command(flatten)]
        target: OutputArgs,
        /// The folder that `lab bank` filled from these games
        #[arg(long, value_name = "DIR")]
        bank: PathBuf,
        /// A ChessGAN generator for the league of bots; may be repeated [default: keep the built-in bots]
        #[arg(long, value_name = "FILE")]
        generator: Vec<PathBuf>,
        #[command(flatten)]
        sample: SampleArgs,
        #[command(flatten)]
        analyst: AnalystArgs,
    },
    /// Fit how real players' lapses compare with those that the coach expects
    Coach {
        #[command(flatten)]
        target: OutputArgs,
        #[command(flatten)]
        pupils: PupilArgs,
        #[command(flatten)]
        reading: ReadingArgs,
    },
    /// Measure how strongly the sparring partner plays at each of its settings
    Sparring {
        #[command(flatten)]
        target: OutputArgs,
        /// The settings to measure [default: the built-in ones]
        #[arg(long, value_name = "FILE")]
        ladder: Option<PathBuf>,
        /// The games between each setting and the next
        #[arg(long, value_name = "N", default_value = "100")]
        games: NonZeroUsize,
        #[command(flatten)]
        analyst: AnalystArgs,
    },
    /// Let the model play a round-robin between invented players
    Simulate {
        /// NAME:RATING, or NAME:RATING:SHARE for one who takes help on that share of moves
        #[arg(required = true, value_name = "PLAYER", value_parser = persona)]
        personas: Vec<Persona>,
        #[command(flatten)]
        target: OutputArgs,
        /// The same seed gives the same games
        #[arg(long, default_value_t = 1)]
        seed: u64,
        #[command(flatten)]
        analyst: AnalystArgs,
    },
}

#[derive(Args)]
pub struct OutputArgs {
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

#[derive(Args)]
pub struct Plan {
    /// Moves to learn from without an engine, over as many rounds through the games as that takes [default: 34000000; with --model none, and only its engine-conditioned head learns]
    #[arg(long, value_name = "N", default_value_t = 34_000_000, hide_default_value = true)]
    #[arg(default_value_if("model", ArgPredicate::IsPresent, "0"))]
    examples: usize,
    /// Residual blocks in the policy net, unless that of --model has more [default: 3; with --model, as many as it has]
    #[arg(long, value_name = "N", default_value_t = 3, hide_default_value = true)]
    #[arg(value_parser = value_parser!(u8).range(1..=32))]
    #[arg(default_value_if("model", ArgPredicate::IsPresent, "1"))]
    layers: u8,
    /// Games for the engine to analyse a third of
    #[arg(long, value_name = "N", default_value = "12000")]
    analysed_games: NonZeroUsize,
    /// Search one undecided position in this many deeply too
    #[arg(long, value_name = "N", default_value = "20")]
    deep_every: NonZeroU32,
    /// How often to go through the analysed moves
    #[arg(long, value_name = "N", default_value = "2")]
    passes: NonZeroUsize,
    /// The largest step of the weights
    #[arg(long, value_name = "RATE", default_value_t = 0.005, value_parser = rate)]
    learning_rate: f32,
    /// The same for the heads that learn from the analysed games [default: --learning-rate]
    #[arg(long, value_name = "RATE", value_parser = rate)]
    head_learning_rate: Option<f32>,
    /// The same seed gives the same weights
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

impl Make {
    pub fn run(self, console: &Console) -> Result<()> {
        let (Make::Openings { target, .. }
        | Make::Train { target, .. }
        | Make::Calibrate { target, .. }
        | Make::Recalibrate { target, .. }
        | Make::Styles { target, .. }
        | Make::Coach { target, .. }
        | Make::Sparring { target, .. }
        | Make::Simulate { target, .. }) = &self;
        let path = target.output.clone();
        match &self {
            Make::Openings { input, .. } => input.guard([]).file(&path),
            Make::Train { input, analyst, .. } => input.guard(analyst.paths()).file(&path),
            Make::Styles { input, analyst, sample, generator, .. } => {
                input.guard(analyst.paths().chain(&sample.spare).chain(generator)).file(&path)
            }
            Make::Calibrate { input, options, .. } => options.guard(input, &path),
            Make::Recalibrate { options, .. } => Guard::reading([&options.likelihoods]).file(&path),
            Make::Coach { reading, .. } => reading.guard().file(&path),
            Make::Sparring { analyst, .. } => Guard::reading(analyst.paths()).file(&path),
            Make::Simulate { analyst, .. } => {
                Guard::reading(analyst.paths()).games(&path, SIMULATED)
            }
        }?;
        Ok(write_whole(&path, &self.make(&folder_of(&path)?, console)?)?)
    }

    fn make(self, folder: &Path, console: &Console) -> Result<Vec<u8>> {
        match self {
            Make::Openings { input, .. } => index_openings(input.stream(console)?),
            Make::Train { input, plan, analyst, .. } => {
                analyst.threads.start()?;
                let (engine, checkpoint_every) =
                    (analyst.required_engine(console)?, Duration::from_secs(60));
                let trainer = Trainer { checkpoints: folder, checkpoint_every, progress: console };
                let start = analyst.model.is_some().then(|| analyst.model()).transpose()?;
                trainer.train(start.as_ref(), input.stream(console)?, &engine, plan.into())
            }
            Make::Calibrate { input, options, .. } => Ok(options.run(&input, console)?.into()),
            Make::Recalibrate { options, .. } => Ok(options.run(console)?.into()),
            Make::Styles { input, bank, generator, sample, analyst, .. } => {
                analyst.threads.start()?;
                let (model, engine) = (analyst.model()?, analyst.required_engine(console)?);
                let bank = Bank::open(&bank)?;
                let league = super::player::generators(&generator)?;
                let league = Vec::from_iter(league.iter().map(Box::as_ref));
                let fit = |players: &[PlayerGames]| {
                    Styles::fit((&model, &engine), (&bank, players), &league, console)
                };
                Ok(sample.draw(&input, console, fit)?.to_json().into())
            }
            Make::Coach { pupils, reading, .. } => {
                let (analyst, store, options) = reading.open(console)?;
                let loaded = store.load(&options.scope, console)?;
                Ok(fit_norms(coach_of(&analyst)?, &loaded.players(), pupils.pupils())?.into())
            }
            Make::Sparring { ladder, games, analyst, .. } => {
                let analyst = analyst.build(None, console)?;
                let own =
                    ladder.map(|path| Ladder::parse(&fs::read_to_string(path)?)).transpose()?;
                let ladder =
                    own.as_ref().unwrap_or(Ladder::built_in(analyst.analyser().engine.is_some()));
                Ok(measure_ladder(ladder, &analyst, games.get(), console)?.to_json().into())
            }
            Make::Simulate { personas, seed, analyst, .. } => {
                analyst.threads.start()?;
                let (model, engine) = (analyst.model()?, analyst.required_engine(console)?);
                round_robin(&model, &engine, &personas, seed, console)
            }
        }
    }
}

impl From<Plan> for TrainingPlan {
    fn from(plan: Plan) -> TrainingPlan {
        TrainingPlan {
            examples: plan.examples,
            layers: plan.layers.into(),
            analysed_games: plan.analysed_games.get(),
            deep_every: plan.deep_every.get(),
            passes: plan.passes.get(),
            learning_rate: plan.learning_rate,
            head_learning_rate: plan.head_learning_rate.unwrap_or(plan.learning_rate),
            seed: plan.seed,
        }
    }
}

fn rate(text: &str) -> Result<f32> {
    let rate = text.parse()?;
    ensure!(rate > 0.0 && rate <= 1.0, "a learning rate lies between 0 and 1");
    Ok(rate)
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
