//! The training loop, with its checkpoints.

use std::{fs, time::Instant};

use anyhow::{Context, Result, ensure};
use kempelen_model::{
    file::{self, Format},
    net::Network,
};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::{
    Schedule, Workshop,
    adam::{Adam, zeros_like},
};
use crate::write_whole;

const CHECKPOINT: Format = Format { name: "kempelen-checkpoint 1", half: false };
const BATCH: usize = 1024;
/// Examples in one pass through the network, few enough to stay in the processor's cache.
const PASS: usize = 16;

/// Something for a network to learn.
pub(super) trait Lesson: Sync {
    type Network: Network + Send + Sync;
    type Example: Sync;

    fn name(&self) -> &str;

    fn examples(&self) -> &[Self::Example];

    /// Tells this lesson's data from other data, so that a run resumes only its own checkpoint.
    fn identity(&self) -> String;

    /// Adds the examples' gradient, and returns the sum of their losses.
    fn learn(
        &self,
        network: &Self::Network,
        examples: &[&Self::Example],
        gradient: &mut Self::Network,
    ) -> f32;
}

/// Random weights that keep the units' sizes level from layer to layer.
pub(super) fn randomised<N: Network>(mut network: N, seed: u64) -> N {
    let mut rng = StdRng::seed_from_u64(seed);
    for (name, tensor) in network.tensors() {
        let bound = match name.rsplit(['.', '_']).next() {
            Some("table") => 0.15,
            Some("own") => (6.0 / tensor.nrows() as f32).sqrt(),
            Some("shift" | "lens") => (3.0 / tensor.nrows() as f32).sqrt(),
            _ => 0.02,
        };
        tensor.mapv_inplace(|_| rng.random_range(-bound..bound));
    }
    network
}

impl Workshop<'_> {
    /// Trains `blank` from random weights, or from where the same run last stopped.
    pub(super) fn train<L: Lesson>(
        &self,
        lesson: &L,
        blank: L::Network,
        schedule: Schedule,
    ) -> Result<L::Network> {
        let run = xxh3_64(format!("{schedule:?} {}", lesson.identity()).as_bytes());
        let checkpoint = self.checkpoints.join(format!("{}-{run:016x}.checkpoint", lesson.name()));
        let mut adam = Adam::new(randomised(blank, schedule.seed));
        if let Ok(bytes) = fs::read(&checkpoint) {
            file::read(&bytes, CHECKPOINT, &mut adam)
                .with_context(|| format!("cannot resume from {}", checkpoint.display()))?;
            self.progress.note(&format!("{}: resuming at step {}", lesson.name(), adam.steps()));
        }

        let (first, steps) = (adam.steps(), schedule.examples.div_ceil(BATCH));
        let mut stream = endless(lesson.examples(), schedule.seed).skip(first * BATCH);
        let mut gradients = vec![zeros_like(&adam.network); rayon::current_num_threads()];
        let (mut saved, mut losses) = (Instant::now(), Vec::new());
        self.progress.begin(&format!("Training {}", lesson.name()), (steps - first) as u64);
        for step in first..steps {
            let batch: Vec<_> = stream.by_ref().take(BATCH).collect();
            let loss = gather(lesson, &adam.network, &batch, &mut gradients) / BATCH as f32;
            ensure!(loss.is_finite(), "training diverged at step {step}: lower the learning rate");
            let warm_up = ((step + 1) as f32 / (steps as f32 * 0.02)).min(1.0);
            let rate = schedule.learning_rate * warm_up * (1.0 - step as f32 / steps as f32);
            adam.step(&mut gradients[0], rate);
            losses.push(loss);
            self.progress.advance(1);
            if saved.elapsed() >= self.checkpoint_every || step + 1 == steps {
                write_whole(&checkpoint, &file::write(CHECKPOINT, &mut adam))?;
                let recent = &losses[losses.len().saturating_sub(steps.div_ceil(20))..];
                let loss = recent.iter().sum::<f32>() / recent.len() as f32;
                let place = format!("{}: step {} of {steps}", lesson.name(), step + 1);
                self.progress.note(&format!("{place}, log loss {loss:.4}"));
                (saved, losses) = (Instant::now(), Vec::new());
            }
        }
        Ok(adam.network)
    }
}

/// The examples over and over, in a new order each time.
fn endless<T>(examples: &[T], seed: u64) -> impl Iterator<Item = &T> {
    let mut rng = StdRng::seed_from_u64(seed);
    std::iter::repeat_with(move || {
        let mut order: Vec<_> = examples.iter().collect();
        order.shuffle(&mut rng);
        order
    })
    .flatten()
}

/// Shares a batch among the threads, and leaves its whole gradient in the first of `gradients`.
fn gather<L: Lesson>(
    lesson: &L,
    network: &L::Network,
    batch: &[&L::Example],
    gradients: &mut [L::Network],
) -> f32 {
    let shares = batch.par_chunks(batch.len().div_ceil(gradients.len()));
    let losses: Vec<f32> = (shares.zip(&mut *gradients))
        .map(|(share, own)| share.chunks(PASS).map(|pass| lesson.learn(network, pass, own)).sum())
        .collect();
    let (total, others) = gradients.split_at_mut(1);
    for other in others {
        for ((_, sum), (_, part)) in total[0].tensors().into_iter().zip(other.tensors()) {
            *sum += &*part;
            part.fill(0.0);
        }
    }
    losses.iter().sum()
}
