//! One side of one game, turned into a record of its moves that rests on that game alone.

mod agreement;
mod analyser;
mod cache;
mod counted;
mod game;
mod help_model;
pub mod judge;
mod likelihoods;
mod outcomes;
pub mod packing;
mod probabilities;
mod profile;
pub(crate) mod think;
mod turn;

pub use agreement::Agreement;
pub use analyser::Analyser;
pub(crate) use cache::pack_answers;
pub use cache::{AnalysisCache, Slot};
pub use counted::CountedPositions;
pub use game::{GameAnalysis, MoveAnalysis};
pub use help_model::{
    Chooser, HALF, HelpModel, Helper, MOVE_FEATURES, OUTPUTS, OutcomeNet, move_features,
};
pub use likelihoods::Likelihoods;
pub(crate) use likelihoods::Moves;
pub(crate) use outcomes::BLUNDER;
pub use outcomes::{FEATURES, Outcomes};
pub use probabilities::{Bot, Forecast, MoveProbabilities};
pub use profile::{MEASURES, Measure, PLACEMENTS, Profile};
pub use think::{THINK_INPUTS, ThinkModel, ThinkSample};
pub use turn::Evaluation;
pub(crate) use turn::{Openings, for_model};
