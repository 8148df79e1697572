use serde::{Deserialize, Serialize};

use super::{
    agreement::MoveAgreement,
    grade::{Budget, Grade},
    likelihoods::Likelihoods,
    probabilities::MoveProbabilities,
    profile::Profile,
    think::ThinkSample,
    turn::Evaluation,
};
use crate::log_curve::LogCurve;

/// How far the engine looks at one side's moves.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub enum Search {
    /// A few thousand nodes in each position, or nothing without an engine.
    #[default]
    FirstPass,
    /// Then a deep search of the moves that the first pass did not expect of an engine.
    SecondStage(Budget),
    /// A deep search of every move that counts, for the figures that other tools give.
    Complete(Budget),
}

/// What one side's moves in one game show. No rating tag, option or other game has a part in it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameAnalysis {
    pub search: Search,
    /// What all the moves say of the player's strength.
    pub likelihoods: Likelihoods,
    /// The moves that count: not book, forced, repeated or in a decided position.
    pub moves: Vec<MoveAnalysis>,
    pub think_times: Vec<ThinkSample>,
    pub profile: Profile,
    pub evaluations: Vec<Evaluation>,
}

/// One move that counts.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MoveAnalysis {
    /// From 1 within the game.
    pub ply: u32,
    /// Its number on a score sheet.
    pub number: u32,
    /// The position's Polyglot key.
    pub position: u64,
    /// Only if it was searched deeply.
    pub grade: Option<Grade>,
    /// Its probability for a person of each strength, whatever its grade.
    pub(crate) policy: LogCurve,
    pub probabilities: MoveProbabilities,
    pub(crate) agreement: Option<Box<MoveAgreement>>,
}

impl Search {
    pub fn budget(self) -> Option<Budget> {
        match self {
            Search::FirstPass => None,
            Search::SecondStage(budget) | Search::Complete(budget) => Some(budget),
        }
    }
}
