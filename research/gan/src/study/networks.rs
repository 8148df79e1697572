//! Trains the networks of a study, or finds them trained.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use kempelen_lab::markdown::table;

use super::{page::ResultsPage, plan::StudyPlan, setup::GanStudy};
use crate::{
    DataSet, Generator, Recipe, TrainingRun,
    chart::side_by_side,
    net::{Net, NetRole},
    recipe::{ENGINE, RunKind},
    train::curve::{self, StepMetrics},
};

/// The paper's generators: each one's kind, folder and name.
const GENERATORS: [(RunKind, &str, &str); 5] = [
    (RunKind::Baseline, "baseline", "baseline"),
    (RunKind::BasicGan, "basic-gan", "BasicGAN"),
    (RunKind::StockGan, "stock-gan", "StockGAN"),
    (RunKind::PretrainedBasicGan, "pretrained-basic-gan", "pre-trained BasicGAN"),
    (RunKind::PretrainedStockGan, "pretrained-stock-gan", "pre-trained StockGAN"),
];
/// Places among the machines, which are the generators and then the engine.
pub(super) const BASELINE: usize = 0;
pub(super) const BASIC: usize = 1;
pub(super) const STOCK: usize = 2;
pub(super) const PRETRAINED_BASIC: usize = 3;
pub(super) const PRETRAINED_STOCK: usize = 4;
pub(super) const STOCKFISH: usize = 5;
pub(super) const MACHINES: usize = 6;
/// Of each league.
const LEFT_OUT: [usize; 2] = [PRETRAINED_STOCK, STOCKFISH];

pub(super) fn name_of(machine: usize) -> &'static str {
    GENERATORS.get(machine).map_or("Stockfish", |generator| generator.2)
}

pub(super) struct StudyTrainer<'a> {
    study: &'a GanStudy<'a>,
    pub plan: &'a StudyPlan,
    sets: BTreeMap<&'a Path, DataSet>,
}

pub(super) struct Trained {
    pub folder: PathBuf,
    pub steps: Vec<StepMetrics>,
}

pub(super) struct TrainedDiscriminator {
    pub name: String,
    pub net: Net,
    /// The machines that it was trained against.
    pub trained_against: Vec<usize>,
}

pub(super) struct Networks {
    runs: Vec<Trained>,
    pub generators: Vec<Generator>,
    /// One for each machine, in their order.
    pub specialists: Vec<TrainedDiscriminator>,
    /// Each knows all machines but one. Small networks have none.
    pub leagues: Vec<TrainedDiscriminator>,
}

impl<'a> StudyTrainer<'a> {
    pub fn new(study: &'a GanStudy, held_out: &DataSet) -> Result<StudyTrainer<'a>> {
        let plan = study.plan;
        let paths = BTreeSet::from(plan.recipes().map(Recipe::data));
        let unseen: HashSet<_> =
            held_out.games.iter().map(|game| (&game.players.white.name, &game.moves)).collect();
        let sets = paths.into_iter().map(|path| {
            let data = DataSet::load(path)?;
            ensure!(
                !data.games.iter().any(|game| game.moves.len() > 20
                    && unseen.contains(&(&game.players.white.name, &game.moves))),
                "{} holds games of the held-out data set",
                path.display()
            );
            Ok((path, data))
        });
        let trainer = StudyTrainer { study, plan, sets: sets.collect::<Result<_>>()? };
        for recipe in [&plan.gan, &plan.pretrained_gan, &plan.discriminator] {
            trainer.data(recipe).require_engine()?;
        }
        let held = trainer.data(&plan.small_baseline).triples.len();
        let (least, fits) = (plan.small_baseline.batch, plan.small_baseline.batch..=held);
        ensure!(
            plan.amounts.iter().all(|amount| fits.contains(amount)),
            "`amounts` lie between a batch of {least} and the data set's {held} positions"
        );
        Ok(trainer)
    }

    pub fn data(&self, recipe: &Recipe) -> &DataSet {
        &self.sets[recipe.data()]
    }

    /// `baseline` is given to a recipe that needs one.
    pub fn train(&self, name: &str, recipe: Recipe, baseline: Option<&Trained>) -> Result<Trained> {
        let baseline = baseline.filter(|_| recipe.needs_baseline()).map(|run| run.folder.clone());
        let (recipe, folder) = (&Recipe { baseline, ..recipe }, self.study.work.join(name));
        let GanStudy { checkpoint_every, progress, .. } = *self.study;
        let run = TrainingRun {
            recipe,
            data: self.data(recipe),
            folder: &folder,
            checkpoint_every,
            progress,
        };
        Ok(Trained { steps: run.steps()?, folder })
    }

    /// With a `seed`, that of the small run.
    fn recipe_of(&self, kind: RunKind, seed: Option<u64>) -> Recipe {
        let StudyPlan { baseline, gan, pretrained_gan, discriminator, small_gan, .. } = self.plan;
        let full = match kind {
            RunKind::Baseline => baseline,
            RunKind::BasicGan | RunKind::StockGan => gan,
            RunKind::PretrainedBasicGan | RunKind::PretrainedStockGan => pretrained_gan,
            RunKind::Discriminator => discriminator,
        };
        let Some(seed) = seed else { return Recipe { kind, ..full.clone() } };
        let &Recipe { blocks, channels, steps, batch, .. } = small_gan;
        let template = if kind.is_pretrained() { small_gan } else { full }.clone();
        // Only the full-size runs' data sets are sure to hold the engine's moves.
        let Recipe { data, positions, alpha, .. } = full.clone();
        let decay_steps = template.decay_steps.map(|_| steps);
        let sized = Recipe { blocks, channels, steps, batch, decay_steps, ..template };
        Recipe { kind, seed, data, positions, alpha, ..sized }
    }
}

impl Networks {
    /// At full size, or else small ones from a seed and its baseline.
    pub fn train(trainer: &StudyTrainer, small: Option<(u64, Trained)>) -> Result<Networks> {
        let (seed, baseline) = small.unzip();
        let within =
            |folder: &str| seed.map_or(folder.into(), |seed| format!("small-{folder}-{seed}"));
        let mut runs = Vec::from_iter(baseline);
        for &(kind, folder, _) in &GENERATORS[runs.len()..] {
            runs.push(trainer.train(
                &within(folder),
                trainer.recipe_of(kind, seed),
                runs.first(),
            )?);
        }
        let detector = |name: String, run: &Trained, trained_against| {
            Ok(TrainedDiscriminator {
                name,
                net: Net::load(NetRole::Discriminator, &run.folder)?,
                trained_against,
            })
        };
        let alone = |folder: &str,
                     name,
                     trained_against: Vec<usize>|
         -> Result<TrainedDiscriminator> {
            let folder_of = |&machine| {
                runs.get::<usize>(machine).map_or(ENGINE.into(), |run| run.folder.clone())
            };
            let opponents = trained_against.iter().map(folder_of).collect();
            let recipe = Recipe { opponents, ..trainer.recipe_of(RunKind::Discriminator, seed) };
            detector(name, &trainer.train(&within(folder), recipe, runs.first())?, trained_against)
        };
        let specialists = (0..MACHINES).map(|machine| {
            let name = format!("of {}", name_of(machine));
            match machine {
                BASELINE => alone("against-baseline", name, vec![machine]),
                STOCKFISH => alone("against-engine", name, vec![machine]),
                _ => detector(name, &runs[machine], vec![machine]),
            }
        });
        let leagues = LEFT_OUT.into_iter().filter(|_| seed.is_none()).map(|out| {
            let members = (0..MACHINES).filter(|&machine| machine != out).collect();
            let folder = format!(
                "league-without-{}",
                GENERATORS.get(out).map_or(ENGINE, |generator| generator.1)
            );
            alone(&folder, format!("league without {}", name_of(out)), members)
        });
        let generators = runs.iter().zip(GENERATORS).map(|(run, (.., name))| {
            Ok(Generator { name: name.into(), ..Generator::load(&run.folder)? })
        });
        Ok(Networks {
            generators: generators.collect::<Result<_>>()?,
            specialists: specialists.collect::<Result<_>>()?,
            leagues: leagues.collect::<Result<_>>()?,
            runs,
        })
    }

    pub fn detectors(&self) -> impl Iterator<Item = &TrainedDiscriminator> {
        self.specialists.iter().chain(&self.leagues)
    }

    pub fn describe(
        &self,
        trainer: &StudyTrainer,
        held_out: &DataSet,
        page: &mut ResultsPage,
    ) -> Result<()> {
        let names = [
            "baseline",
            "GANs from random weights",
            "pre-trained GANs",
            "lone discriminators",
            "small baselines, on [parts of them](#the-amount-of-data)",
            "small GANs",
        ];
        let rows = names.iter().zip(trainer.plan.recipes()).map(|(name, recipe)| {
            let positions = recipe.positions.unwrap_or(trainer.data(recipe).triples.len());
            let Recipe { steps, batch, .. } = recipe;
            let changes =
                recipe.departures()?.iter().map(|line| format!("`{line}`")).collect::<Vec<_>>();
            Ok(vec![
                name.to_string(),
                recipe.size().to_string(),
                positions.to_string(),
                format!("{steps} of {batch}"),
                changes.join(", "),
            ])
        });
        let rows = rows.collect::<Result<Vec<_>>>()?;
        let headings =
            ["Runs", "Network", "Positions at hand", "Steps", "Settings that are not the default"];
        page.fill("runs", table(&headings, rows));
        page.fill("positions", held_out.triples.len());
        page.fill("sides", held_out.sides.len());
        page.fill("engine", held_out.require_engine()?);
        let charts = self
            .runs
            .iter()
            .zip(GENERATORS)
            .flat_map(|(run, (.., name))| curve::charts(name, &run.steps));
        page.plot("training.svg", side_by_side(&charts.collect::<Vec<_>>())?);
        Ok(())
    }
}
