//! One side of one game, turned into a record of its moves that rests on that game alone.

mod agreement;
mod analyser;
mod cache;
mod game;
mod grade;
mod help_model;
mod likelihoods;
mod move_features;
mod probabilities;
mod profile;
pub(crate) mod think;
mod turn;

pub use agreement::Agreement;
pub use analyser::{Analyser, CountedPosition};
pub use cache::{AnalysisCache, Slot};
pub use game::{GameAnalysis, MoveAnalysis, Search};
pub use grade::{Budget, Grade, Verdict};
pub use help_model::{Chooser, GRADE_INPUTS, HelpModel, Helper};
pub use likelihoods::Likelihoods;
pub(crate) use likelihoods::Moves;
pub use move_features::{MoveFeatures, damped};
pub use probabilities::{Bot, MoveProbabilities};
pub use profile::{MEASURES, Measure, PLACEMENTS, Profile};
pub use think::{THINK_INPUTS, ThinkModel, ThinkSample};
pub use turn::Evaluation;
pub(crate) use turn::{Openings, for_model};
