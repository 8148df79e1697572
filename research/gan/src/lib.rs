//! ChessGAN (Dabbousi and Jain, 2024): generators that pass for people, the discriminators that
//! catch them, and the paper's experiments.
//!
//! This crate serves the `kempelen lab gan` command, and is no stable interface.

mod chart;
mod data;
mod encoding;
mod generator;
mod net;
mod ops;
mod recipe;
mod settings_file;
mod store;
mod study;
mod train;

pub use data::{DataFilter, DataSet};
pub use generator::Generator;
pub use recipe::Recipe;
pub use study::{GanStudy, StudyPlan, evaluate};
pub use train::TrainingRun;
