//! The small TOML file that describes a run.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::{net::Size, settings_file};

/// Stands for the data set's engine among a discriminator's opponents.
pub(crate) const ENGINE: &str = "engine";

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum RunKind {
    /// Behavioural cloning.
    #[default]
    Baseline,
    BasicGan,
    StockGan,
    PretrainedBasicGan,
    PretrainedStockGan,
    /// A discriminator alone, against opponents that no longer learn.
    Discriminator,
}

/// When the discriminator and the generator take their steps.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum TurnSchedule {
    Ratio,
    Accuracy,
}

/// How a generator's scores become the one move that the discriminator sees.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Discretisation {
    Argmax,
    Gumbel,
}

/// The defaults are the paper's, or its code's where it is silent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Recipe {
    pub(crate) kind: RunKind,
    pub(crate) data: PathBuf,
    /// Only this many of the data set's.
    pub(crate) positions: Option<usize>,
    pub(crate) baseline: Option<PathBuf>,
    /// Whether the discriminator starts from the baseline's trunk.
    pub(crate) inherit_trunk: bool,
    pub(crate) opponents: Vec<PathBuf>,
    pub(crate) seed: u64,
    /// Each is one batch for one network.
    pub(crate) steps: usize,
    pub(crate) blocks: usize,
    pub(crate) channels: usize,
    pub(crate) batch: usize,
    pub(crate) learning_rate: f64,
    /// For a GAN's generator, in place of `learning_rate`.
    pub(crate) generator_rate: Option<f64>,
    /// A network's learning rate warms up, and falls evenly to nothing at this step of its own.
    pub(crate) decay_steps: Option<usize>,
    /// The share of a baseline's loss that is taken over the legal moves alone.
    pub(crate) legal_loss: Option<f64>,
    /// A baseline's head starts as a 1x1 convolution, and learns at this share of the rate.
    pub(crate) local_head: Option<f64>,
    pub(crate) beta1: f64,
    pub(crate) beta2: f64,
    pub(crate) alpha: f64,
    pub(crate) choice: Discretisation,
    pub(crate) temperature: f64,
    pub(crate) schedule: TurnSchedule,
    /// The discriminator's steps for each of the generator's.
    pub(crate) ratio: f64,
    /// The discriminator's steps before the generator's first.
    pub(crate) head_start: usize,
    /// Ends a turn of the accuracy schedule whose threshold is out of reach.
    pub(crate) longest_turn: usize,
    /// The share of the generated moves that are earlier generators'.
    pub(crate) replay: f64,
    pub(crate) replay_store: usize,
}

impl Default for Recipe {
    fn default() -> Recipe {
        Recipe {
            kind: RunKind::default(),
            data: PathBuf::new(),
            positions: None,
            baseline: None,
            inherit_trunk: false,
            opponents: Vec::new(),
            seed: 1,
            steps: 8000,
            blocks: 6,
            channels: 64,
            batch: 128,
            learning_rate: 2e-4,
            generator_rate: None,
            decay_steps: None,
            legal_loss: None,
            local_head: None,
            beta1: 0.5,
            beta2: 0.95,
            alpha: 0.2,
            choice: Discretisation::Argmax,
            temperature: 1.0,
            schedule: TurnSchedule::Accuracy,
            ratio: 1.0,
            head_start: 0,
            longest_turn: 1000,
            replay: 0.125,
            replay_store: 1_000_000,
        }
    }
}

impl RunKind {
    pub fn is_pretrained(self) -> bool {
        matches!(self, RunKind::PretrainedBasicGan | RunKind::PretrainedStockGan)
    }

    pub fn imitates_engine(self) -> bool {
        matches!(self, RunKind::StockGan | RunKind::PretrainedStockGan)
    }
}

impl Recipe {
    /// Paths in the file count from its own folder.
    pub fn load(path: &Path) -> Result<Recipe> {
        let read = || {
            let recipe: Recipe = settings_file::read(path)?;
            recipe.check_files()?;
            recipe.check_values()?;
            recipe.check_effects()?;
            anyhow::Ok(recipe.within(path.parent().unwrap_or(path)))
        };
        read().with_context(|| format!("cannot use the recipe {}", path.display()))
    }

    pub fn data(&self) -> &Path {
        &self.data
    }

    fn within(mut self, folder: &Path) -> Recipe {
        let opponents = self.opponents.iter_mut().filter(|path| *path != Path::new(ENGINE));
        for path in opponents.chain(&mut self.baseline).chain([&mut self.data]) {
            *path = folder.join(&path);
        }
        self
    }

    pub(crate) fn needs_baseline(&self) -> bool {
        self.kind.is_pretrained() || self.inherit_trunk
    }

    /// The settings, as lines of TOML, that differ from the defaults. Sizes and files are left out.
    pub(crate) fn departures(&self) -> Result<Vec<String>> {
        let Recipe { data, steps, blocks, channels, batch, positions, .. } = self.clone();
        let plain = Recipe { data, steps, blocks, channels, batch, positions, ..Recipe::default() };
        let (own, plain) = (toml::to_string(self)?, toml::to_string(&plain)?);
        Ok(own
            .lines()
            .filter(|&line| !plain.lines().any(|usual| usual == line))
            .map(Into::into)
            .collect())
    }

    /// Checks a recipe of a study's plan, which will serve as one of this kind.
    pub(crate) fn check_template(&self, kind: RunKind) -> Result<()> {
        ensure!(
            self.kind == RunKind::default() && self.baseline.is_none() && self.opponents.is_empty(),
            "the study itself sets `kind`, `baseline` and `opponents`"
        );
        self.check_values()?;
        Recipe { kind, ..self.clone() }.check_effects()
    }

    pub(crate) fn size(&self) -> Size {
        Size { blocks: self.blocks, channels: self.channels }
    }

    /// For the tensor of this name, at a network's own step, which counts from one.
    pub(crate) fn rate(&self, tensor: &str, step: usize) -> f64 {
        const WARM_UP: f64 = 0.02;

        let schedule = |all: usize| {
            let [done, before] = [step, step - 1].map(|steps| steps as f64 / all as f64);
            (done / WARM_UP).min(1.0 - before)
        };
        let share = self.local_head.filter(|_| tensor == "head").unwrap_or(1.0);
        self.learning_rate * share * self.decay_steps.map_or(1.0, schedule)
    }

    fn check_files(&self) -> Result<()> {
        let alone = self.kind == RunKind::Discriminator;
        ensure!(
            self.opponents.is_empty() != alone,
            "the kind \"discriminator\" needs `opponents`, and no other takes them"
        );
        ensure!(
            self.baseline.is_some() == self.needs_baseline(),
            "the pre-trained kinds and `inherit-trunk` need a `baseline`, and nothing else takes one"
        );
        Ok(())
    }

    /// A setting that would do nothing is likely a mistake.
    fn check_effects(&self) -> Result<()> {
        let is_gan = !matches!(self.kind, RunKind::Baseline | RunKind::Discriminator);
        for line in self.departures()? {
            let (has_effect, needs) = match line.split(' ').next().unwrap_or_default() {
                "inherit-trunk" => (self.kind != RunKind::Baseline, "a discriminator"),
                "legal-loss" | "local-head" => (self.kind == RunKind::Baseline, "a baseline"),
                "alpha" => (self.kind.imitates_engine(), "a StockGAN"),
                "temperature" => (self.choice == Discretisation::Gumbel, "`choice = \"gumbel\"`"),
                "ratio" => (self.schedule == TurnSchedule::Ratio, "`schedule = \"ratio\"`"),
                "longest-turn" => {
                    (is_gan && self.schedule == TurnSchedule::Accuracy, "a GAN's accuracy schedule")
                }
                "generator-rate" | "choice" | "schedule" | "head-start" | "replay"
                | "replay-store" => (is_gan, "a GAN"),
                _ => continue,
            };
            ensure!(has_effect, "`{line}` does nothing without {needs}");
        }
        Ok(())
    }

    fn check_values(&self) -> Result<()> {
        ensure!(self.data != Path::new(""), "it names no `data`");
        for (name, value, least, most) in [
            ("steps", self.steps as f64, 1.0, 1e7),
            ("blocks", self.blocks as f64, 0.0, 40.0),
            ("channels", self.channels as f64, 32.0, 256.0),
            ("batch", self.batch as f64, 2.0, 4096.0),
            ("longest-turn", self.longest_turn as f64, 1.0, 1e7),
            ("replay-store", self.replay_store as f64, 1.0, 1e7),
            ("learning-rate", self.learning_rate, 1e-9, 10.0),
            ("generator-rate", self.generator_rate.unwrap_or(self.learning_rate), 1e-9, 10.0),
            ("decay-steps", self.decay_steps.unwrap_or(self.steps) as f64, self.steps as f64, 1e7),
            ("legal-loss", self.legal_loss.unwrap_or(1.0), 0.01, 1.0),
            ("local-head", self.local_head.unwrap_or(1.0), 0.001, 1.0),
            ("beta1", self.beta1, 0.0, 0.999),
            ("beta2", self.beta2, 0.0, 0.99999),
            ("alpha", self.alpha, 0.0, 10.0),
            ("temperature", self.temperature, 0.01, 100.0),
            ("ratio", self.ratio, 0.01, 100.0),
            ("replay", self.replay, 0.0, 0.9),
        ] {
            ensure!((least..=most).contains(&value), "`{name}` lies between {least} and {most}");
        }
        ensure!(self.channels.is_multiple_of(32), "`channels` is a multiple of 32");
        let units = (2 * self.blocks + 1) * self.channels * self.batch;
        ensure!(units <= 4_000_000, "so large a network needs a smaller `batch`, to fit in memory");
        Ok(())
    }
}
