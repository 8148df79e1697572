//! Where the rating paper's commands get their features: from games, or from a table of them.

use std::num::NonZeroUsize;

use anyhow::{Result, bail};
use clap::Args;
use kempelen::FeatureTable;
use kempelen_lab::paper::{Sampling, Study, feature_table};

use kempelen_cli::{
    args::{AnalystArgs, InputArgs},
    console::Console,
};

#[derive(Args)]
#[command(next_help_heading = "Choice of games (a table is taken whole)")]
pub struct CorpusArgs {
    /// The most games to analyse; 40000 take about six core-hours
    #[arg(long, value_name = "N", default_value = "40000")]
    games: NonZeroUsize,
    /// Leave out players with fewer games than this, as the paper does
    #[arg(long, value_name = "N", default_value_t = 11)]
    fewest_games: usize,
    /// The most games to take from one player [default: all]
    #[arg(long, value_name = "N")]
    most_games: Option<NonZeroUsize>,
}

impl CorpusArgs {
    pub fn sampling(&self) -> Sampling {
        Sampling {
            games: self.games.get(),
            fewest_a_player: self.fewest_games,
            most_a_player: self.most_games.map(NonZeroUsize::get),
        }
    }
}

/// The table that the input names, if it names one in place of games.
pub fn stored_table(input: &InputArgs) -> Result<Option<FeatureTable>> {
    if let Some(path) = input.named("csv") {
        bail!(
            "{} is CSV; give the games, or what `kempelen features -o NAME.parquet` writes",
            path.display()
        );
    }
    let Some(path) = input.named("parquet") else { return Ok(None) };
    if input.files.len() > 1 {
        bail!("the table {} cannot be joined with other files", path.display());
    }
    let mut table = FeatureTable::read_parquet(path)?;
    table.rows.iter_mut().for_each(|row| input.relabel(row));
    Ok(Some(table))
}

/// Rows to learn from, which will fill this many bins.
pub fn training_table(
    input: &InputArgs,
    sampling: Sampling,
    bins: usize,
    analyst: &AnalystArgs,
    console: &Console,
) -> Result<FeatureTable> {
    let Some(table) = stored_table(input)? else {
        let engine = analyst.required_engine(console)?;
        return feature_table(input.games(console)?, sampling, &engine, console, |rows| {
            Study::check(rows, bins)
        });
    };
    Study::check(&table.rows, bins)?;
    let unrated = table.rows.iter().filter(|row| row.rating.is_none()).count();
    if unrated > 0 {
        console.warn(format_args!("rows without a rating are left out: {unrated}"));
    }
    Ok(table)
}
