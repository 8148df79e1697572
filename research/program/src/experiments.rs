use std::{num::NonZeroUsize, path::PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use kempelen::output::{make_folder, write_whole};
use kempelen_lab::paper::{self, PAGE, Sampling, Study, TUNED_FOREST};

use super::source::{CorpusArgs, training_table};
use kempelen_cli::{
    args::{AnalystArgs, InputArgs},
    console::Console,
};

/// Recent games come from players' own archives, of which a few are huge.
const MOST_RECENT_GAMES_A_PLAYER: usize = 5;

#[derive(Args)]
#[command(
    after_help = "FILE may also be one table of features, named .parquet.\n\nExample:\n  kempelen lab experiments january-2013.pgn.zst -o results"
)]
pub struct Experiments {
    #[command(flatten)]
    input: InputArgs,
    /// The folder for the page, its plots and the tables; a run resumes from what it holds
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    /// Newer games or their table, to repeat the main experiments on; may be repeated
    #[arg(long, value_name = "FILE")]
    recent: Vec<PathBuf>,
    /// The most of those games to analyse
    #[arg(long, value_name = "N", default_value = "2000")]
    recent_games: NonZeroUsize,
    /// Trees in the tuned forest
    #[arg(long, value_name = "N", default_value_t = TUNED_FOREST.trees as u16, value_parser = clap::value_parser!(u16).range(1..=10_000))]
    trees: u16,
    #[command(flatten)]
    choice: CorpusArgs,
    #[command(flatten)]
    analyst: AnalystArgs,
}

impl Experiments {
    pub fn run(self, console: &Console) -> Result<()> {
        let Experiments { input, output: folder, recent, recent_games, trees, choice, analyst } =
            self;
        analyst.threads.start()?;
        make_folder(&folder)?;
        let mut guard = input.guard(&recent);
        guard.file(&folder.join(PAGE))?;
        let mut table = |input: &InputArgs, sampling, name| {
            let is_new = input.named("parquet").is_none();
            if is_new {
                guard.file(&folder.join(name))?;
            }
            let table = training_table(input, sampling, Study::BINS, &analyst, console)?;
            if is_new {
                write_whole(&folder.join(name), &table.to_parquet()?)?;
            }
            anyhow::Ok(table)
        };
        // The smaller job first, so that a fault in it shows early.
        let sampling = Sampling {
            games: recent_games.get(),
            fewest_a_player: 1,
            most_a_player: Some(MOST_RECENT_GAMES_A_PLAYER),
        };
        let recent = (!recent.is_empty())
            .then(|| table(&input.with_files(recent), sampling, "recent.parquet"));
        let recent = recent.transpose().context("cannot use the recent games")?;
        let table = table(&input, choice.sampling(), "features.parquet")?;

        let (recent, trees) = (recent.as_ref(), trees.into());
        paper::RatingExperiments {
            table: &table,
            recent,
            trees,
            folder: &folder,
            progress: console,
        }
        .run()?;
        console.tell(format_args!("The results are in {}", folder.join(PAGE).display()));
        Ok(())
    }
}
