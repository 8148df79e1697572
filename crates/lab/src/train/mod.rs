//! Training the human-move model.

mod adam;
mod backward;
mod calculation;
mod examples;
mod ranking;
mod sight;
#[cfg(test)]
mod tests;
mod trainer;

use std::{path::Path, time::Duration};

use kempelen_core::Progress;

pub use calculation::CalculationPlan;

/// How long and how fast a network learns.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    /// Examples seen in all, over as many passes as that takes.
    pub examples: usize,
    /// The peak; it then falls in a line to zero.
    pub learning_rate: f32,
    pub seed: u64,
}

/// Where training runs. The same games, schedule and thread count give the same weights.
#[derive(Clone, Copy)]
pub struct Workshop<'a> {
    /// The folder for checkpoints, from which an interrupted run resumes.
    pub checkpoints: &'a Path,
    pub checkpoint_every: Duration,
    pub progress: &'a dyn Progress,
}
