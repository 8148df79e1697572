//! Strength in the opening, the middlegame and the endgame.

use serde::Serialize;

use super::calibration::{Estimate, NINETY_PERCENT, Rater};
use crate::{
    analysis::{Likelihoods, Moves},
    curve::{Curve, Shape},
};

const FEWEST_MOVES: usize = 30;
/// How far a player's strength in one phase is taken to lie from that in all.
const SPREAD: f64 = 150.0;
/// Less than one, since the moves of a game are not independent.
const TRUST: f64 = 0.8;

/// Each needs 30 moves in undecided positions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Phases {
    /// Known openings, and all moves up to move 12.
    pub opening: Option<PhaseRating>,
    pub middlegame: Option<PhaseRating>,
    /// Six pieces or fewer beside kings and pawns.
    pub endgame: Option<PhaseRating>,
}

/// The rating of those who play one phase as this player does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PhaseRating {
    pub moves: usize,
    #[serde(flatten)]
    pub estimate: Estimate,
}

impl Rater<'_> {
    /// Each phase moves the `overall` posterior by how its moves differ from the others'. Starting
    /// afresh from the pool's mean would make every phase of a strong player look weak.
    pub(super) fn phases(self, all: &Likelihoods, overall: Curve) -> Phases {
        let [low, strength, high] = overall.quantiles([0.05, 0.5, 0.95]);
        let phases = by_phase(all);
        let shapes =
            phases.map(|moves| moves.log_likelihood.map(|log| TRUST * log).shape_at(strength));
        let total = |part: fn(&Shape) -> f64| shapes.iter().map(part).sum::<f64>();
        let common = total(|shape| shape.slope) / total(|shape| shape.bend).max(f64::EPSILON);
        let [opening, middlegame, endgame] = std::array::from_fn(|phase| {
            let (moves, Shape { slope, bend }) = (phases[phase].count as usize, shapes[phase]);
            let precision = bend + SPREAD.powi(-2);
            let shift = (slope - common * bend) / precision;
            let margin = ((high.0 - low.0) / 2.0).hypot(NINETY_PERCENT / precision.sqrt());
            let [low, rating, high] =
                [-margin, 0.0, margin].map(|step| self.transform.rating(strength + shift + step));
            (moves >= FEWEST_MOVES)
                .then_some(PhaseRating { moves, estimate: Estimate { rating, low, high } })
        });
        Phases { opening, middlegame, endgame }
    }
}

fn by_phase(all: &Likelihoods) -> [Moves; 3] {
    [all.book + all.phases[0], all.phases[1], all.phases[2]]
}

/// Why some phases have no rating.
pub(super) fn missing(all: &Likelihoods) -> Option<String> {
    let each = ["opening", "middlegame", "endgame"].into_iter().zip(by_phase(all));
    let short = each.filter(|(_, moves)| (moves.count as usize) < FEWEST_MOVES);
    let short =
        Vec::from_iter(short.map(|(name, moves)| format!("the {name} has {}", moves.count)));
    (!short.is_empty()).then(|| {
        format!("A phase's rating takes {FEWEST_MOVES} undecided moves; {}.", short.join(", "))
    })
}
