use serde::{Deserialize, Serialize};

use super::{
    agreement::MoveAgreement, likelihoods::Likelihoods, probabilities::MoveProbabilities,
    profile::Profile, think::ThinkSample, turn::Evaluation,
};
use crate::log_curve::LogCurve;

/// What one side's moves in one game show. No option or other game has a part in it, and the rating
/// tag sets only the judge's budget.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameAnalysis {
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
    /// Its place among the judge's lines, from 0. Without an engine, it is among the model's guesses.
    pub rank: Option<u8>,
    /// Its probability for a person of each strength, by the whole model.
    pub(crate) policy: LogCurve,
    pub probabilities: MoveProbabilities,
    pub(crate) agreement: Option<Box<MoveAgreement>>,
}
