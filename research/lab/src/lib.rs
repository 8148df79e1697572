//! All that makes the files which Kempelen ships, and the rating paper's experiments.
//!
//! This crate serves the `kempelen lab` command, and is no stable interface.

pub mod bank;
mod bhhh;
pub mod calibrate;
pub mod coach;
pub mod evaluate;
pub mod evasion;
mod game_counts;
mod linear;
mod logit;
mod lot;
pub mod markdown;
mod openings;
pub mod paper;
pub mod play;
pub mod plot;
mod positions;
pub mod simulate;
mod stored;
mod stratify;
mod styles;
mod train;
pub mod validate;

use kempelen_engine::Limit;

pub use lot::lot;
pub use openings::index_openings;
pub use positions::write_positions;
pub use styles::Styles;
pub use train::{Trainer, TrainingPlan};

/// Stands in for the engine of someone who takes help, which looks further than the first pass.
const HELPER: Limit = Limit::Nodes(20_000);
