//! The training loop, with its checkpoints.

use std::{
    fs, iter,
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use kempelen::{Progress, output::write_whole};
use kempelen_model::{
    file::{self, WeightsFormat},
    net::Network,
};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::optimiser::{Optimiser, part, zeros_like};

pub(super) const CHECKPOINT: WeightsFormat =
    WeightsFormat { name: "kempelen-checkpoint 2", half: false };

/// Runs training and keeps its checkpoints. The same games, plan and thread count give the same
/// weights.
#[derive(Clone, Copy)]
pub struct Trainer<'a> {
    /// The folder for the packed games, and for checkpoints, from which an interrupted run resumes.
    pub checkpoints: &'a Path,
    pub checkpoint_every: Duration,
    pub progress: &'a dyn Progress,
}

/// A loss that one network is trained to minimise.
pub(super) trait Objective: Sync {
    type Network: Network + Send + Sync;

    fn batch_spec(&self) -> BatchSpec;

    /// Adds the gradient of the loss on these items.
    fn add_gradient(
        &self,
        network: &Self::Network,
        indices: &[ItemIndex],
        gradient: &mut Self::Network,
    ) -> Result<LossSum>;
}

/// How an objective's data is batched. It is some items, such as games, each of which gives
/// examples in every epoch.
pub(super) struct BatchSpec {
    pub name: &'static str,
    /// Starts the file names of checkpoints, and so must not change.
    pub stored_name: &'static str,
    pub items: usize,
    pub examples_an_item: f64,
    /// Items in one step.
    pub batch: usize,
    /// Items in one pass through the network, few enough to stay in the processor's cache.
    pub micro_batch: usize,
    pub weight_decay: f32,
}

#[derive(Clone, Copy)]
pub(super) struct ItemIndex {
    pub item: usize,
    /// Counted from 0.
    pub epoch: usize,
}

/// How long and how fast one network learns.
#[derive(Clone, Copy, Debug)]
pub(super) struct LearningSchedule {
    pub examples: usize,
    /// The peak; it then falls in a line to zero.
    pub learning_rate: f32,
    pub seed: u64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct LossSum {
    pub examples: usize,
    /// The sum of their log losses.
    pub loss: f32,
    /// What else the objective minimises.
    pub other_loss: f32,
}

impl LossSum {
    pub fn add(&mut self, loss: f32) {
        (self.examples, self.loss) = (self.examples + 1, self.loss + loss);
    }
}

impl iter::Sum for LossSum {
    fn sum<I: Iterator<Item = LossSum>>(parts: I) -> LossSum {
        parts.fold(LossSum::default(), |sum, part| LossSum {
            examples: sum.examples + part.examples,
            loss: sum.loss + part.loss,
            other_loss: sum.other_loss + part.other_loss,
        })
    }
}

/// Random weights that keep the activations' sizes level from layer to layer.
pub(super) fn randomised<N: Network>(mut network: N, seed: u64) -> N {
    let mut rng = StdRng::seed_from_u64(seed);
    for (name, tensor) in network.tensors() {
        let bound = match part(&name) {
            "table" => 0.1,
            "own" | "shift" | "lens" | "input" => (2.0 / tensor.nrows() as f32).sqrt(),
            _ => 0.01,
        };
        tensor.mapv_inplace(|_| rng.random_range(-bound..bound));
    }
    network
}

impl Trainer<'_> {
    /// Trains a `network` on from its weights, or from where the same run last stopped.
    ///
    /// `run_key` names all that the objective depends on, so that a run resumes only its own
    /// checkpoint. This run is added to it.
    pub(super) fn optimise<L: Objective>(
        &self,
        objective: &L,
        network: &mut L::Network,
        schedule: LearningSchedule,
        run_key: &mut u64,
    ) -> Result<()> {
        let batch_spec @ BatchSpec { name, stored_name, .. } = &objective.batch_spec();
        let LearningSchedule { examples, learning_rate, seed } = schedule;
        *run_key = xxh3_64(format!("{run_key} {examples} {learning_rate} {seed}").as_bytes());
        let checkpoint = self.checkpoints.join(format!("{stored_name}-{run_key:016x}.checkpoint"));
        let mut optimiser = Optimiser::new(network.clone());
        if let Ok(bytes) = fs::read(&checkpoint) {
            file::read(&bytes, CHECKPOINT, &mut optimiser)
                .with_context(|| format!("cannot resume from {}", checkpoint.display()))?;
            self.progress.note(&format!("{name}: resuming at step {}", optimiser.steps()));
        }

        let steps = (examples as f64 / batch_spec.examples_an_item / batch_spec.batch as f64).ceil()
            as usize;
        let first = optimiser.steps().min(steps);
        let mut indices = endless(batch_spec.items, *run_key).skip(first * batch_spec.batch);
        let mut gradients = vec![zeros_like(&optimiser.network); rayon::current_num_threads()];
        let (mut saved, mut loss_sums) = (Instant::now(), Vec::new());
        self.progress.begin(&format!("Training the {name}"), (steps - first) as u64);
        for step in first..steps {
            let batch: Vec<_> = indices.by_ref().take(batch_spec.batch).collect();
            let losses = gather(objective, &optimiser.network, &batch, &mut gradients)?;
            let finite = (losses.loss + losses.other_loss).is_finite();
            ensure!(finite, "training diverged at step {step}: lower the learning rate");
            let warm_up = ((step + 1) as f32 / (steps as f32 * 0.02)).min(1.0);
            let rate = learning_rate * warm_up * (1.0 - step as f32 / steps as f32);
            optimiser.step(&mut gradients, rate, batch_spec.weight_decay);
            loss_sums.push(losses);
            self.progress.advance(1);
            if saved.elapsed() >= self.checkpoint_every || step + 1 == steps {
                write_whole(&checkpoint, &file::write(CHECKPOINT, &mut optimiser))?;
                let recent: LossSum = loss_sums.drain(..).rev().take(steps.div_ceil(20)).sum();
                let loss = recent.loss / recent.examples.max(1) as f32;
                self.progress
                    .note(&format!("{name}: step {} of {steps}, log loss {loss:.4}", step + 1));
                saved = Instant::now();
            }
        }
        *network = optimiser.network;
        Ok(())
    }
}

/// The items over and over, in a new order each epoch.
fn endless(items: usize, seed: u64) -> impl Iterator<Item = ItemIndex> {
    let mut rng = StdRng::seed_from_u64(seed);
    (0..).flat_map(move |epoch| {
        let mut order: Vec<_> = (0..items).collect();
        order.shuffle(&mut rng);
        order.into_iter().map(move |item| ItemIndex { item, epoch })
    })
}

/// Shares a batch among the threads, each of which has one of the `gradients`.
fn gather<L: Objective>(
    objective: &L,
    network: &L::Network,
    batch: &[ItemIndex],
    gradients: &mut [L::Network],
) -> Result<LossSum> {
    let (shares, micro_batch) = (
        batch.par_chunks(batch.len().div_ceil(gradients.len())),
        objective.batch_spec().micro_batch,
    );
    let loss_sums = shares.zip(gradients).map(|(share, gradient)| {
        share
            .chunks(micro_batch)
            .map(|indices| objective.add_gradient(network, indices, gradient))
            .sum()
    });
    Ok(loss_sums.collect::<Result<Vec<LossSum>>>()?.into_iter().sum())
}
