use shakmaty::Move;

use crate::{
    Strength,
    curve::{at_rating, softmax},
    grid::{PolicyGrid, RATINGS_AT_ONCE},
    matrix::{Matrix, flat},
};

/// How likely each legal move of one position is, for a person of any strength and for an engine.
#[derive(Clone, Debug)]
pub struct Policy {
    pub(crate) moves: Vec<Move>,
    pub(crate) curves: Matrix,
    pub(crate) engine: Vec<f32>,
}

impl Policy {
    /// The legal moves, in the order of the probabilities.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Each move's probability for a person of this strength.
    pub fn probabilities(&self, strength: Strength) -> Vec<f32> {
        softmax(self.logits(strength))
    }

    /// One move's probability for a person of this strength; zero if it is not legal.
    pub fn probability(&self, m: Move, strength: Strength) -> f32 {
        self.moves
            .iter()
            .position(|&legal| legal == m)
            .map_or(0.0, |place| self.probabilities(strength)[place])
    }

    /// The probabilities at many ratings, far quicker than one at a time.
    #[doc(hidden)]
    pub fn at_ratings(&self, ratings: [f32; RATINGS_AT_ONCE]) -> PolicyGrid {
        PolicyGrid::of(flat(&self.curves).as_chunks().0, ratings)
    }

    /// With people's probabilities raised to a `power`, which is one over the temperature.
    #[doc(hidden)]
    pub fn tempered(&self, power: f32) -> Policy {
        Policy {
            moves: self.moves.clone(),
            curves: &self.curves * power,
            engine: self.engine.clone(),
        }
    }

    /// Each move's probability of being a strong engine's choice.
    pub fn engine(&self) -> &[f32] {
        &self.engine
    }

    /// The move that people of this strength play most.
    pub fn argmax(&self, strength: Strength) -> Move {
        let logits = self.logits(strength);
        let best = (0..logits.len()).max_by(|&a, &b| logits[a].total_cmp(&logits[b]));
        self.moves[best.expect("a policy has a legal move")]
    }

    fn logits(&self, strength: Strength) -> Vec<f32> {
        at_rating(&self.curves, 0..self.moves.len(), strength.0 as f32)
    }
}
