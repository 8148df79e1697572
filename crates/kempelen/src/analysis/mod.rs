//! One side of one game, turned into a record of its moves that rests on that game alone.

mod agreement;
mod analyser;
mod bots;
mod cache;
mod choice_net;
mod counted;
mod game;
mod help_model;
pub mod judge;
mod judged;
mod likelihoods;
mod outcomes;
pub mod packing;
mod probabilities;
mod profile;
pub(crate) mod think;
mod turn;

pub use agreement::Agreement;
pub use analyser::GameAnalyser;
pub use bots::{Bot, BotNet, move_features};
pub(crate) use cache::pack_answers;
pub use cache::{AnalysisCache, Slot};
pub use choice_net::{ChoiceNet, UNITS, choice_probabilities};
pub use counted::CountedPositions;
pub use game::{GameAnalysis, MoveAnalysis};
pub use help_model::{Chooser, HelpModel, Helper, OUTPUTS, OutcomeNet};
pub use judged::Judged;
pub use likelihoods::Likelihoods;
pub(crate) use likelihoods::{Moves, TELLING_GAME};
pub(crate) use outcomes::BLUNDER;
pub use outcomes::Outcomes;
pub use probabilities::{Blunder, Forecast, MoveProbabilities};
pub use profile::{MEASURES, Measure, PLACEMENTS, Profile};
pub use think::{THINK_INPUTS, ThinkModel, ThinkSample};
pub use turn::Evaluation;
pub(crate) use turn::{Openings, for_model};
