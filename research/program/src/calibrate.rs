use std::{
    fs,
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use clap::Args;
use kempelen::{Calibration, Scope, analysis::GameAnalyser, load_calibration, output::write_whole};

use kempelen_lab::{
    Styles,
    bank::Bank,
    calibrate::{CalibrationPlan, Records, calibrate, refit},
};

use super::bank::SampleArgs;
use kempelen_cli::{
    args::{AnalystArgs, InputArgs},
    console::Console,
};

#[derive(Args)]
#[group(skip)]
pub struct Calibrate {
    #[command(flatten)]
    sample: SampleArgs,
    /// Take the engines' answers from this folder of `lab bank`, and only the games that it has
    #[arg(long, value_name = "DIR", conflicts_with = "other_engine")]
    bank: Option<PathBuf>,
    /// What help looks like, from `lab styles` [default: the built-in styles]
    #[arg(long, value_name = "FILE")]
    styles: Option<PathBuf>,
    /// Another engine to measure on the same players, so that it gives levels too; may be repeated
    #[arg(long, value_name = "PATH")]
    other_engine: Vec<PathBuf>,
    /// On how many of the players each other engine is measured
    #[arg(long, value_name = "N", default_value = "100")]
    other_players: NonZeroUsize,
    /// Keep this calibration's rating intervals, and fit only what screening needs
    #[arg(long, value_name = "FILE")]
    ratings_from: Option<PathBuf>,
    /// Keep this calibration's think times, stand-ins and underplay, in which no engine has a part
    #[arg(long, value_name = "FILE")]
    behaviour_from: Option<PathBuf>,
    /// Measure think times on these games instead; may be repeated
    #[arg(long, value_name = "FILE")]
    clocks: Vec<PathBuf>,
    /// Also write each game's likelihoods, for `lab recalibrate`
    #[arg(long, value_name = "OUT")]
    likelihoods: Option<PathBuf>,
    #[command(flatten)]
    analyst: AnalystArgs,
}

#[derive(Args)]
#[group(skip)]
pub struct Recalibrate {
    /// From `lab calibrate --likelihoods`
    #[arg(value_name = "FILE")]
    pub likelihoods: PathBuf,
    /// The calibration that they were made for [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    calibration: Option<PathBuf>,
}

impl Calibrate {
    pub fn guard(&self, input: &InputArgs, output: &Path) -> kempelen::Result<()> {
        let games = self.sample.spare.iter().chain(&self.clocks);
        let fitted = self.styles.iter().chain(&self.ratings_from).chain(&self.behaviour_from);
        let mut guard =
            input.guard(games.chain(fitted).chain(&self.other_engine).chain(self.analyst.paths()));
        self.likelihoods
            .as_deref()
            .into_iter()
            .chain([output])
            .try_for_each(|path| guard.file(path))
    }

    /// The text of the calibration file.
    pub fn run(self, input: &InputArgs, console: &Console) -> Result<String> {
        self.analyst.threads.start()?;

        let (model, engine) = (self.analyst.model()?, self.analyst.engine(console)?);
        let others: Vec<_> = self
            .other_engine
            .iter()
            .map(|path| self.analyst.start(path, console))
            .collect::<Result<_>>()?;
        let ratings_from = self.ratings_from.as_deref().map(load_calibration).transpose()?;
        let behaviour_from = self.behaviour_from.as_deref().map(load_calibration).transpose()?;
        let bank = self.bank.as_deref().map(Bank::open).transpose()?;
        let styles = match &self.styles {
            Some(path) => Styles::parse(&fs::read_to_string(path)?, console)
                .with_context(|| format!("cannot use the styles {}", path.display()))?,
            None => Styles::built_in(),
        };
        let read = |files: &[PathBuf]| {
            (!files.is_empty())
                .then(|| input.with_files(files.to_vec()).load(&Scope::default(), console))
                .transpose()
        };
        let (games, more) = (
            input.load(&self.sample.players.scope(), console)?,
            [read(&self.sample.spare)?, read(&self.clocks)?],
        );
        console.tell_notes(&games.notes);
        let players = games.players();
        let [spare, timed] =
            more.each_ref().map(|games| games.as_ref().map_or(Vec::new(), |games| games.players()));
        let plan = CalibrationPlan {
            players: &players,
            spare: &spare,
            with_clocks: if self.clocks.is_empty() { &players } else { &timed },
            size: self.sample.size(),
            help: &styles.help(engine.is_some()),
            bank: bank.as_ref(),
            other_engines: (&others, self.other_players.get()),
            ratings_from: ratings_from.as_ref(),
            behaviour_from: behaviour_from.as_ref(),
        };
        let (calibration, records) = calibrate(
            GameAnalyser { progress: console, ..GameAnalyser::new(&model, engine.as_ref()) },
            plan,
        )?;
        if let Some(path) = &self.likelihoods {
            write_whole(path, &records.to_bytes()?)?;
        }
        Ok(calibration.to_json())
    }
}

impl Recalibrate {
    /// The text of the calibration file.
    pub fn run(self, console: &Console) -> Result<String> {
        let read = || Records::from_bytes(&fs::read(&self.likelihoods)?);
        let records =
            read().with_context(|| format!("cannot use {}", self.likelihoods.display()))?;
        let own = self.calibration.as_deref().map(load_calibration).transpose()?;
        let base = own.as_ref().unwrap_or_else(|| Calibration::built_in(records.engine.is_some()));
        Ok(Calibration::new(base.ratings().clone(), Some(refit(base.screen(), &records, console)?))
            .to_json())
    }
}
