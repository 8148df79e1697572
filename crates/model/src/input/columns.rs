//! The numbers that the later stages read about each move.

use std::ops::Range;

use kempelen_engine::{Analysis, Score};
use ndarray::{ArrayView2, ArrayViewMut2, s};
use shakmaty::{MoveList, Position};

use super::board::condition_columns;
use crate::{
    Situation,
    forecast::{at_rating, softmax},
    net::{Matrix, SIGHT_UNITS},
};

/// Sight's opinion is given for a weak, a middling and a strong player.
const RATINGS: [f32; 3] = [1200.0, 1900.0, 2600.0];

const SIGHT_COLUMNS: usize = SIGHT_UNITS + 2 * RATINGS.len();
const COLUMNS: usize = SIGHT_COLUMNS + 42;

pub const CALCULATION_READS: Range<usize> = 0..COLUMNS;
/// Not sight's units, since deep searches are too few to learn from that many.
pub const FORESIGHT_READS: Range<usize> = SIGHT_UNITS..COLUMNS;
pub const HUNCH_READS: Range<usize> = 0..SIGHT_COLUMNS;

/// A row for each legal move: sight's last `units`, the probabilities from its `curves`, and what
/// the engine found.
pub fn columns(
    situation: &Situation,
    legal: &MoveList,
    units: ArrayView2<f32>,
    curves: ArrayView2<f32>,
    analysis: Option<&Analysis>,
) -> Matrix {
    let mut columns = Matrix::zeros((legal.len(), COLUMNS));
    columns.slice_mut(s![.., ..SIGHT_UNITS]).scaled_add(0.25, &units);
    for (rating, column) in RATINGS.into_iter().zip((SIGHT_UNITS..).step_by(2)) {
        for (row, chance) in softmax(at_rating(curves, rating)).into_iter().enumerate() {
            columns[[row, column]] = chance;
            columns[[row, column + 1]] = 1.0 + chance.ln() / 4.0;
        }
    }
    if let Some(analysis) = analysis {
        engine_columns(columns.slice_mut(s![.., SIGHT_COLUMNS..]), situation, legal, analysis);
    }
    columns
}

/// What the engine made of the moves, mostly as losses in expected score. The conditions
/// come too, since they decide how much of that a person has time to find.
fn engine_columns(
    mut columns: ArrayViewMut2<f32>,
    situation: &Situation,
    legal: &MoveList,
    analysis: &Analysis,
) {
    let (moves, line) = (analysis.moves(), analysis.best_line());
    let (Some(top), Some(best)) = (moves.first(), analysis.best()) else { return };
    let at = |scores: &[Score], depth: usize| *scores.get(depth).unwrap_or(&top.deepest());
    let ceilings = [0, 1, 2, 3]
        .map(|depth| moves.iter().map(|m| at(&m.by_depth, depth).expected()).fold(0.0, f32::max));
    let (mode, conditions) = (situation.position.castles().mode(), condition_columns(situation));
    let runner_up = moves.get(1).unwrap_or(top).deepest();

    for (m, mut row) in legal.iter().zip(columns.rows_mut()) {
        let uci = m.to_uci(mode);
        let Some((rank, own)) = moves.iter().enumerate().find(|(_, m)| m.uci == uci) else {
            continue;
        };
        let (score, is_best) = (own.deepest(), f32::from(best.first == uci));
        let losses =
            [0, 1, 2, 3].map(|depth| ceilings[depth] - at(&own.by_depth, depth).expected());
        let chosen = (2..8).map(|depth| line.get(depth).is_some_and(|line| line.first == uci));
        let surprise = best.score.expected() - score.expected();
        let values = losses.iter().flat_map(|&loss| [loss * 3.0, (-loss * 30.0).exp()]);
        let values = values.chain(chosen.map(f32::from)).chain([
            (-losses[3] * 8.0).exp(),
            (-losses[3] * 100.0).exp(),
            1.0 / (1.0 + rank as f32),
            (1.0 + rank as f32).ln() / 3.0,
            squashed(pawns(top.deepest()) - pawns(score)),
            squashed(pawns(score)),
            squashed(pawns(best.score)),
            squashed(pawns(best.score)).abs(),
            squashed(pawns(top.deepest()) - pawns(runner_up)),
            (best.score.expected() - ceilings[3]) * 8.0,
            surprise * 3.0,
            surprise * is_best * 8.0,
            is_best,
            mate(score),
            mate(at(&own.by_depth, 0)),
            mate(best.score),
            f32::from(line.is_empty()),
            // An exact zero is how engines score a forced draw.
            f32::from(score == Score::Centipawns(0)),
        ]);
        row.iter_mut().zip(values.chain(conditions)).for_each(|(cell, value)| *cell = value);
    }
}

/// Uncapped, because in a won game the expected score no longer tells moves apart.
fn pawns(score: Score) -> f32 {
    match score {
        Score::Centipawns(value) => f32::from(value) / 100.0,
        Score::Mate(_) => f32::from(score.centipawns()) / 40.0,
    }
}

fn squashed(pawns: f32) -> f32 {
    pawns.asinh() / 2.0
}

/// Positive for mating, negative for being mated, and larger the sooner.
fn mate(score: Score) -> f32 {
    match score {
        Score::Mate(moves) if moves != 0 => 1.0 / f32::from(moves),
        _ => 0.0,
    }
}
