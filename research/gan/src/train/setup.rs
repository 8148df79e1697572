//! A recipe with its files loaded. It makes a run's first state and takes its steps.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use rand::{SeedableRng, rngs::StdRng, seq::SliceRandom};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    minibatch::{Minibatch, Opponent},
    replay::ReplayBuffer,
    schedule,
    state::{Learner, TrainingState},
};
use crate::{
    DataSet, Generator, Recipe,
    data::Triple,
    net::{Net, NetRole},
    recipe::{ENGINE, RunKind},
};

pub(super) struct RunSetup<'a> {
    recipe: &'a Recipe,
    triples: &'a [Triple],
    baseline: Option<Net>,
    opponents: Vec<Opponent>,
    identity: String,
    /// A pass through the data, and its order of the triples.
    order: Option<(usize, Vec<usize>)>,
}

/// A stream of its own for each use, so that no generator's state has to be stored.
fn stream(recipe: &Recipe, purpose: &str, number: usize) -> StdRng {
    let name = format!("{:?} {} {purpose} {number}", recipe.kind, recipe.seed);
    StdRng::seed_from_u64(xxh3_64(name.as_bytes()))
}

impl<'a> RunSetup<'a> {
    pub fn new(recipe: &'a Recipe, data: &'a DataSet) -> Result<RunSetup<'a>> {
        let (held, wanted) = (data.triples.len(), recipe.positions.unwrap_or(data.triples.len()));
        ensure!(wanted <= held, "`positions` is {wanted}, and the data set holds {held}");
        ensure!(
            wanted >= recipe.batch,
            "{wanted} positions do not fill a `batch` of {}",
            recipe.batch
        );
        if recipe.kind.imitates_engine() {
            // Now, and not after the discriminator's first turn.
            data.require_engine()?;
        }
        let baseline =
            recipe.baseline.as_deref().map(Generator::load).transpose()?.map(|found| found.net);
        if let Some(Net { size, .. }) = baseline {
            ensure!(
                size == recipe.size(),
                "the baseline is {size}, and `blocks` and `channels` say {}",
                recipe.size()
            );
        }
        let opponents = recipe.opponents.iter().map(|path| {
            Ok(if path == Path::new(ENGINE) {
                Opponent::Engine
            } else {
                Opponent::Generator(Generator::load(path)?)
            })
        });
        let opponents = opponents.collect::<Result<Vec<_>>>()?;

        // Files count by what they hold, wherever they lie, and a run may be given more steps.
        let print = |net: &Net| Ok(PathBuf::from(format!("{:016x}", net.fingerprint()?)));
        let prints = opponents.iter().map(|opponent| match opponent {
            Opponent::Engine => Ok(ENGINE.into()),
            Opponent::Generator(generator) => print(&generator.net),
        });
        let identity = toml::to_string(&Recipe {
            data: format!("{:016x}", data.fingerprint()).into(),
            baseline: baseline.as_ref().map(print).transpose()?,
            opponents: prints.collect::<Result<_>>()?,
            steps: 0,
            ..recipe.clone()
        })?;
        Ok(RunSetup {
            recipe,
            triples: &data.triples[..wanted],
            baseline,
            opponents,
            identity,
            order: None,
        })
    }

    pub fn start(&self) -> Result<TrainingState> {
        let RunSetup { recipe, baseline, .. } = self;
        let learner = |role: NetRole| {
            let random = Net::random(role, recipe.size(), &mut stream(recipe, role.name(), 0))?;
            Learner::new(match (role, baseline) {
                (NetRole::Generator, Some(baseline)) if recipe.kind.is_pretrained() => {
                    baseline.clone()
                }
                (NetRole::Discriminator, Some(baseline)) if recipe.inherit_trunk => {
                    random.with_trunk_of(baseline)?
                }
                _ if recipe.local_head.is_some() => {
                    random.with_local_head(&mut stream(recipe, "head", 0))?
                }
                _ => random,
            })
        };
        let unless = |kind, role| (recipe.kind != kind).then(|| learner(role)).transpose();
        Ok(TrainingState {
            identity: self.identity.clone(),
            generator: unless(RunKind::Discriminator, NetRole::Generator)?,
            discriminator: unless(RunKind::Baseline, NetRole::Discriminator)?,
            replay: ReplayBuffer::default(),
            steps: Vec::new(),
        })
    }

    /// Refuses the checkpoint of another run.
    pub fn resume(&self, checkpoint: &[u8]) -> Result<TrainingState> {
        let state = TrainingState::from_bytes(checkpoint)?;
        let only_in = |one: &str, other: &str| {
            let line = one.lines().find(|&line| !other.lines().any(|known| known == line))?;
            line.split(' ').next().map(str::to_owned)
        };
        if let Some(key) =
            only_in(&state.identity, &self.identity).or(only_in(&self.identity, &state.identity))
        {
            bail!("it was made with another `{key}`; a new run needs a folder of its own");
        }
        let (taken, wanted) = (state.steps.len(), self.recipe.steps);
        ensure!(taken <= wanted, "it has taken {taken} steps, and `steps` is {wanted}");
        ensure!(state.replay.0.iter().all(|sample| sample.0 < self.triples.len()), "it is damaged");
        Ok(state)
    }

    pub fn step(&mut self, state: &mut TrainingState) -> Result<()> {
        let (recipe, triples, number) = (self.recipe, self.triples, state.steps.len());
        let batches = triples.len() / recipe.batch;
        self.order.take_if(|(pass, _)| *pass != number / batches);
        let (_, order) = self.order.get_or_insert_with(|| {
            let mut order: Vec<_> = (0..triples.len()).collect();
            order.shuffle(&mut stream(recipe, "order", number / batches));
            (number / batches, order)
        });
        let batch = &order[number % batches * recipe.batch..][..recipe.batch];
        let minibatch = Minibatch { recipe, triples, batch, rng: stream(recipe, "step", number) };
        let step = match (&mut state.generator, &mut state.discriminator) {
            (Some(generator), Some(discriminator)) => {
                match schedule::next(recipe, &state.steps, discriminator.adam.steps) {
                    NetRole::Generator => minibatch.generator_step(generator, &discriminator.net),
                    NetRole::Discriminator => minibatch.discriminator_step(
                        discriminator,
                        &generator.net,
                        &mut state.replay,
                    ),
                }
            }
            (Some(generator), None) => minibatch.cloning_step(generator),
            (None, Some(discriminator)) => {
                minibatch.fixed_opponent_step(discriminator, &self.opponents)
            }
            (None, None) => bail!("the checkpoint holds no network"),
        }?;
        state.steps.push(step);
        Ok(())
    }
}
