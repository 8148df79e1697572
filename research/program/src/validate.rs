use std::{fs, path::PathBuf};

use anyhow::Result;
use clap::Args;
use kempelen::{
    Analyst, Error,
    output::{Guard, write_whole},
};
use kempelen_lab::validate::{Checkpoint, Group, validate};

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
    /// Keep each group's figures in this file, and measure only the groups that it lacks
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// The Markdown file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    analyst: AnalystArgs,
}

impl Validate {
    pub fn run(self, console: &Console) -> Result<()> {
        let plan = Group::read_plan(&self.plan, &self.data)?;
        let labels = Vec::from_iter(plan.iter().filter_map(Group::labels));
        let files = plan.iter().map(|group| &group.file).chain(&labels).chain([&self.plan]);
        let evasion = self.evasion.as_ref().map(fs::read_to_string).transpose()?;
        let mut guard = Guard::reading(files.chain(&self.evasion).chain(self.analyst.paths()));
        self.checkpoint.iter().chain([&self.output]).try_for_each(|path| guard.file(path))?;
        let checkpoint = self.checkpoint.as_deref().map(Checkpoint::open).transpose()?;
        let with = self.analyst.build(None, console)?;
        with.analyser().engine.ok_or(Error::NoEngine("this"))?;
        let without = Analyst::builder().model(self.analyst.model).progress(console.shared());
        let page = validate(
            (&plan, checkpoint.unwrap_or_default()),
            [&with, &without.build()?],
            evasion.as_deref(),
            console,
        )?;
        Ok(write_whole(&self.output, page.as_bytes())?)
    }
}
