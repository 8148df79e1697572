use std::{io::Write, num::NonZeroUsize, path::PathBuf, time::Duration};

use anyhow::Result;
use clap::Subcommand;
use kempelen::output::write_whole;
use kempelen_gan::{
    DataFilter, DataSet, GanStudy, Generator, Recipe, StudyPlan, TrainingRun, evaluate,
};
use kempelen_lab::paper::PAGE;

use kempelen_cli::{
    args::{AnalystArgs, InputArgs, PlayerArgs, Threads},
    console::Console,
};

const CHECKPOINT_EVERY: Duration = Duration::from_secs(60);

#[derive(Subcommand)]
pub enum Gan {
    /// Make a data set of positions, each with the person's move and the engine's
    Data {
        #[command(flatten)]
        input: InputArgs,
        #[command(flatten)]
        players: PlayerArgs,
        /// The PGN file to write
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        /// Take games until they hold this many positions
        #[arg(long, value_name = "N", default_value = "3000000")]
        positions: NonZeroUsize,
        /// The lowest rating that White may have
        #[arg(long, value_name = "RATING", default_value_t = 1600)]
        lowest_rating: u16,
        /// The least time that each side may start with
        #[arg(long, value_name = "N", default_value_t = 180)]
        fewest_seconds: u32,
        /// How far the engine searches
        #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u8).range(1..=20))]
        depth: u8,
        #[command(flatten)]
        analyst: AnalystArgs,
    },
    /// Train a generator or a discriminator; run it again to resume
    Train {
        /// The TOML file that describes the run
        recipe: PathBuf,
        /// The folder for the checkpoint, the networks and the curves
        #[arg(short, long, value_name = "FOLDER")]
        output: PathBuf,
        #[command(flatten)]
        threads: Threads,
    },
    /// Measure how often a generator plays the person's move, with 95% intervals
    Evaluate {
        /// Its file, checkpoint or run folder
        generator: PathBuf,
        /// A data set of games that it did not learn from
        data: PathBuf,
        #[command(flatten)]
        threads: Threads,
    },
    /// Run the paper's experiments, and write a page of results; run it again to resume
    Experiments {
        /// The TOML file that sizes the experiments
        plan: PathBuf,
        /// The folder for the page and its plots
        #[arg(short, long, value_name = "FOLDER")]
        output: PathBuf,
        /// The folder for the runs and measurements [default: runs in the output folder]
        #[arg(long, value_name = "FOLDER")]
        work: Option<PathBuf>,
        #[command(flatten)]
        analyst: AnalystArgs,
    },
}

impl Gan {
    pub fn run(self, console: &Console) -> Result<()> {
        match self {
            Gan::Data {
                input,
                players,
                output,
                positions,
                lowest_rating,
                fewest_seconds,
                depth,
                analyst,
            } => {
                analyst.threads.start()?;
                input.guard(analyst.paths()).games(&output, "kempelen-gan-data")?;
                let filter = DataFilter {
                    lowest_white_rating: lowest_rating,
                    fewest_seconds,
                    players: players.selection(),
                    positions: positions.get(),
                    depth,
                };
                let engine = analyst.engine(console)?;
                Ok(write_whole(
                    &output,
                    &filter.collect(input.stream(console)?, engine.as_ref(), console)?,
                )?)
            }
            Gan::Evaluate { generator, data, threads } => {
                threads.start()?;
                let (generator, data) = (Generator::load(&generator)?, DataSet::load(&data)?);
                let mut results = console.results();
                results.write_all(evaluate(&generator, &data, console)?.as_bytes())?;
                Ok(results.flush()?)
            }
            Gan::Experiments { plan, output, work, analyst } => {
                analyst.threads.start()?;
                let study = GanStudy {
                    plan: &StudyPlan::load(&plan)?,
                    work: &work.unwrap_or(output.join("runs")),
                    output: &output,
                    engine: &analyst.required_engine(console)?,
                    model: &analyst.model()?,
                    checkpoint_every: CHECKPOINT_EVERY,
                    progress: console,
                };
                study.run()?;
                console.tell(format_args!("The results are in {}", output.join(PAGE).display()));
                Ok(())
            }
            Gan::Train { recipe, output, threads } => {
                threads.start()?;
                let recipe = &Recipe::load(&recipe)?;
                let data = &DataSet::load(recipe.data())?;
                TrainingRun {
                    recipe,
                    data,
                    folder: &output,
                    checkpoint_every: CHECKPOINT_EVERY,
                    progress: console,
                }
                .train()
            }
        }
    }
}
