//! Engine match and centipawn loss: the figures that arbiters know. They play no part in the score.

use kempelen_engine::Score;
use serde::{Deserialize, Serialize};
use shakmaty::Position;

use super::{outcomes::Outcomes, probabilities::Forecast};
use crate::{curve::Strength, log_curve::LogCurve};

/// Agreement with the engine over some moves that count.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Agreement {
    /// The share of moves that were the engine's first choice.
    pub t1: f32,
    /// The share among its first two.
    pub t2: f32,
    /// The share among its first three.
    pub t3: f32,
    /// The mean loss a move, in centipawns, with each move's loss capped at 300.
    pub centipawn_loss: f32,
}

/// What the judge made of one move, and would make of what people play instead.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct MoveAgreement {
    /// Of the position, for the player.
    pub score: Score,
    pub depth: u8,
    /// Whether it is the first, second or third choice, and its loss.
    observed: [f32; 4],
    expected: [LogCurve; 4],
}

impl MoveAgreement {
    pub fn centipawn_loss(&self) -> f32 {
        self.observed[3]
    }

    /// `None` without an engine.
    pub(super) fn new(forecast: &Forecast) -> Option<MoveAgreement> {
        let outcomes @ &Outcomes { game, ply, judged, .. } = forecast.outcomes;
        let judgement = &judged?.judgement;
        let value = judgement.value(game.moves[ply].to_uci(game.start.castles().mode()))?;
        let is = |rank| move |outcome| f32::from(outcomes.rank(outcome) == Some(rank));
        let [first, second, third] = [0, 1, 2].map(|rank| is(rank)(outcomes.played()));
        let [t1, t2, t3] = [0, 1, 2].map(|rank| forecast.mean(is(rank)));
        Some(MoveAgreement {
            score: judgement.best().score,
            depth: judgement.choices.len() as u8,
            observed: [first, second, third, outcomes.shortfall(value)],
            expected: [t1, t2, t3, forecast.mean(|outcome| outcomes.centipawn_loss(outcome))],
        })
    }
}

impl Agreement {
    /// The figures of some moves, and those expected at `strength`; `None` for no moves.
    pub(crate) fn over<'a>(
        moves: impl Iterator<Item = &'a MoveAgreement>,
        strength: Strength,
    ) -> Option<(Agreement, Agreement)> {
        let moves: Vec<_> = moves.collect();
        let mean = |figure_of: &dyn Fn(&MoveAgreement, usize) -> f64| {
            let total = |figure| moves.iter().map(|m| figure_of(m, figure)).sum::<f64>();
            let [t1, second, third, centipawn_loss] =
                [0, 1, 2, 3].map(|figure| (total(figure) / moves.len() as f64) as f32);
            let [t2, t3] = [t1 + second, t1 + second + third].map(|share| share.min(1.0));
            Agreement { t1, t2, t3, centipawn_loss }
        };
        (!moves.is_empty()).then(|| {
            let observed = mean(&|m, figure| m.observed[figure].into());
            (observed, mean(&|m, figure| m.expected[figure].at(strength)))
        })
    }
}
