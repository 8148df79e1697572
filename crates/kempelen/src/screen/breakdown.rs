//! Where the evidence lies: in which kinds of position, and at which think times.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{
    moves::{Circumstance, MoveEvidence},
    record::CountedGame,
};
use crate::{analysis::Agreement, curve::Strength};

/// A player's moves in one circumstance, beside a person's of their rating in the same positions.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Breakdown {
    pub circumstance: Circumstance,
    pub moves: usize,
    pub observed: Agreement,
    pub expected: Agreement,
    /// The mean of the moves'.
    pub evidence: f32,
}

/// Empty without an engine.
pub(super) fn breakdown(
    games: &[CountedGame],
    moves: &[Vec<MoveEvidence>],
    strength: Strength,
) -> Vec<Breakdown> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (m, row) in games.iter().flat_map(|game| &game.analysis.moves).zip(moves.iter().flatten()) {
        for &circumstance in &row.circumstances {
            let judged = m.agreement.as_deref().map(|own| (own, row.evidence));
            groups.entry(circumstance).or_default().extend(judged);
        }
    }
    let rows = groups.into_iter().filter_map(|(circumstance, moves)| {
        let (observed, expected) = Agreement::over(moves.iter().map(|m| m.0), strength)?;
        let evidence = moves.iter().map(|m| m.1).sum::<f32>() / moves.len() as f32;
        Some(Breakdown { circumstance, moves: moves.len(), observed, expected, evidence })
    });
    rows.collect()
}
