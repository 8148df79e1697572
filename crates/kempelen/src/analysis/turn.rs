//! One side's turns in one game, with the engine's first pass over each.

use kempelen_engine::{Analysis, Score};
use kempelen_model::{EngineFeatures, Policy, Situation};
use shakmaty::Move;

/// Without an engine, a lead of this many pawns stands for a decided game.
pub(super) const DECISIVE_MATERIAL: i32 = 6;

pub(crate) struct Turn {
    pub ply: usize,
    pub situation: Situation,
    pub played: Move,
    pub forced: bool,
    pub in_book: bool,
    /// Never for a forced move.
    pub analysis: Option<Analysis>,
}

/// A number of plies, and the engine's score after them for the side to move.
pub type Evaluation = (usize, Score);

/// Whether to spend the engine's time on known openings.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Openings {
    Analysed,
    Passed,
}

impl Turn {
    /// Which of the policy's moves was played.
    pub fn place_in(&self, policy: &Policy) -> usize {
        policy.moves().iter().position(|&m| m == self.played).expect("games hold legal moves")
    }

    pub(super) fn is_decided(&self) -> bool {
        match self.analysis.as_ref().and_then(Analysis::best) {
            Some(best) => best.score.is_decided(),
            None => self.situation.material_lead().abs() >= DECISIVE_MATERIAL,
        }
    }

    /// Only from the search of the best line: that of all moves is often wrong by several pawns.
    pub(super) fn evaluation(&self) -> Option<Evaluation> {
        Some((self.ply, self.analysis.as_ref()?.best_line().last()?.score))
    }
}

/// One side's turns as the model takes them.
pub(crate) fn for_model(turns: &[Turn]) -> Vec<(&Situation, Option<EngineFeatures<'_>>)> {
    let inputs = turns.iter().scan(None, |latest, turn| {
        let before = std::mem::replace(latest, turn.analysis.as_ref().filter(|_| !turn.in_book));
        Some((&turn.situation, turn.analysis.as_ref().map(|now| EngineFeatures::new(now, before))))
    });
    inputs.collect()
}
