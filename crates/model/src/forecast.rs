use ndarray::ArrayView2;
use shakmaty::{Move, MoveList};

use crate::net::{CURVE, Matrix};

/// The ratings that the model has seen. Beyond them it answers as at the nearer end.
const RATINGS: (f32, f32) = (400.0, 3200.0);

/// How likely each legal move of one position is, for a person of any rating and for an engine.
///
/// Pass ratings through [`Scale::strength`](crate::Scale::strength) first.
#[derive(Clone, Debug)]
pub struct Forecast {
    pub(crate) moves: MoveList,
    pub(crate) curves: Matrix,
    pub(crate) engine: Vec<f32>,
}

impl Forecast {
    /// The legal moves, in the order of the probabilities.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Each move's probability for a person of this rating.
    pub fn human(&self, rating: f32) -> Vec<f32> {
        softmax(at_rating(self.curves.view(), rating))
    }

    /// One move's probability for a person of this rating; zero if it is not legal.
    pub fn probability(&self, m: Move, rating: f32) -> f32 {
        self.moves
            .iter()
            .position(|&legal| legal == m)
            .map_or(0.0, |place| self.human(rating)[place])
    }

    /// Each move's probability of being a strong engine's choice.
    pub fn engine(&self) -> &[f32] {
        &self.engine
    }

    /// The move that people of this rating play most.
    pub fn favourite(&self, rating: f32) -> Move {
        let scores = at_rating(self.curves.view(), rating);
        let best = (0..scores.len()).max_by(|&a, &b| scores[a].total_cmp(&scores[b]));
        self.moves[best.expect("a forecast has a legal move")]
    }
}

/// What the terms of a move's curve are multiplied by.
pub fn rating_terms(rating: f32) -> [f32; CURVE] {
    let strength = (rating.clamp(RATINGS.0, RATINGS.1) - 1900.0) / 700.0;
    [1.0, strength, strength * strength / 2.0]
}

/// Each move's score at one rating.
pub fn at_rating(curves: ArrayView2<f32>, rating: f32) -> Vec<f32> {
    let terms = rating_terms(rating);
    let score = |row| (0..CURVE).map(|term| curves[[row, term]] * terms[term]).sum();
    (0..curves.nrows()).map(score).collect()
}

/// Scores as probabilities, none of which is zero.
pub fn softmax(mut scores: Vec<f32>) -> Vec<f32> {
    let highest = scores.iter().copied().fold(f32::MIN, f32::max);
    scores.iter_mut().for_each(|score| *score = (*score - highest).max(-20.0).exp());
    let total: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= total);
    scores
}
