use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, builder::NonEmptyStringValueParser};
use kempelen::output::write_whole;

use crate::{
    args::{FormatArgs, ReadingArgs},
    console::Console,
};

#[derive(Args)]
#[command(after_help = "The games need the pool's ratings in their WhiteElo and BlackElo tags.

Examples:
  kempelen calibrate season.pgn --name 'County league' -o county.json
  kempelen rate newcomer.pgn --calibration county.json")]
pub struct CalibrateCommand {
    /// The file to write, for --calibration [default: calibration.json, unless it exists]
    #[arg(short, long = "output", value_name = "FILE")]
    output_file: Option<PathBuf>,
    /// The name of the scale in results
    #[arg(long, default_value = "own pool", value_parser = NonEmptyStringValueParser::new())]
    name: String,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    reading: ReadingArgs,
}

impl CalibrateCommand {
    pub fn run(self, console: &Console) -> Result<()> {
        let CalibrateCommand { output_file, name, format, reading } = self;
        let usual = PathBuf::from("calibration.json");
        ensure!(
            output_file.is_some() || !usual.exists(),
            "{} exists; name it with -o to replace it",
            usual.display()
        );
        let output_file = output_file.unwrap_or(usual);
        // The calibration to start from may be replaced by the one that adds to it.
        reading.input.guard(reading.analyst.paths()).file(&output_file)?;
        let (analyst, store, options) = reading.open(console)?;
        let fit = analyst.calibrate(&store, &options, &name)?;
        write_whole(&output_file, fit.calibration.to_json().as_bytes())?;
        console.tell(format_args!(
            "Wrote {}; pass it to `rate` or `screen` with --calibration.",
            output_file.display()
        ));
        format.print(&fit, console)
    }
}
