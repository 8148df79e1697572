use std::{fs, path::PathBuf};

use anyhow::Result;
use clap::Args;
use kempelen::{
    Analyst, Error,
    output::{Guard, write_whole},
};
use kempelen_lab::validate::{Group, validate};

use kempelen_cli::{args::AnalystArgs, console::Console};

#[derive(Args)]
pub struct Validate {
    /// The groups of players, as in docs/validation.tsv
    plan: PathBuf,
    /// The folder that holds the plan's files
    #[arg(long, value_name = "DIR", default_value = ".")]
    data: PathBuf,
    /// What `lab evaluate evasion` printed, for the page's section on it
    #[arg(long, value_name = "FILE")]
    evasion: Option<PathBuf>,
    /// The Markdown file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    analyst: AnalystArgs,
}

impl Validate {
    pub fn run(self, console: &Console) -> Result<()> {
        let plan = Group::read_plan(&self.plan, &self.data)?;
        let files = plan.iter().map(|group| &group.file).chain([&self.plan]).chain(&self.evasion);
        let evasion = self.evasion.as_ref().map(fs::read_to_string).transpose()?;
        Guard::reading(files.chain(self.analyst.paths())).file(&self.output)?;
        let with = self.analyst.build(None, console)?;
        with.analyser().engine.ok_or(Error::NoEngine("this"))?;
        let without = Analyst::builder().model(self.analyst.model).progress(console.shared());
        let page = validate(&plan, [&with, &without.build()?], evasion.as_deref(), console)?;
        Ok(write_whole(&self.output, page.as_bytes())?)
    }
}
