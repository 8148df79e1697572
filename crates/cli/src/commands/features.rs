use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use kempelen::output::has_extension;

use crate::{args::ReadingArgs, console::Console};

#[derive(Args)]
#[command(after_help = "Example:\n  kempelen features games.pgn.zst -o features.parquet")]
#[command(mut_arg("calibration", |calibration| calibration.hide(true)))]
pub struct FeaturesCommand {
    /// The file to write, named .csv or .parquet
    #[arg(short, long, value_name = "FILE", value_parser = table_file)]
    output: PathBuf,
    #[command(flatten)]
    reading: ReadingArgs,
}

fn table_file(name: &str) -> Result<PathBuf> {
    ensure!(
        ["csv", "parquet"].iter().any(|end| has_extension(name.as_ref(), end)),
        "the name must end in .csv or .parquet"
    );
    Ok(name.into())
}

impl FeaturesCommand {
    pub fn run(self, console: &Console) -> Result<()> {
        self.reading.guard().file(&self.output)?;
        let (analyst, store, options) = self.reading.open(console)?;
        let table = analyst.features(&store, &options)?;
        console.tell_notes(&table.notes);
        Ok(table.save(&self.output)?)
    }
}
