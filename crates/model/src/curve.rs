//! A move's logit as a function of the rating.

use std::ops::Range;

use crate::matrix::{Matrix, flat};

/// A move's logit is a parabola in the rating, so one pass serves every rating. It has this many
/// coefficients, which are called its curve.
pub const CURVE: usize = 3;
/// The ratings that the model has seen. Beyond them it answers as at the nearer end.
const RATINGS: (f32, f32) = (400.0, 3200.0);
/// The networks count ratings from here, in these units.
pub(crate) const MIDDLE: f32 = 1900.0;
pub(crate) const UNIT: f32 = 700.0;
/// Relative to the highest logit, so that no move is impossible.
pub(crate) const LOWEST_LOGIT: f32 = -20.0;

/// What the terms of a move's curve are multiplied by.
pub fn rating_terms(rating: f32) -> [f32; CURVE] {
    let strength = (rating.clamp(RATINGS.0, RATINGS.1) - MIDDLE) / UNIT;
    [1.0, strength, strength * strength / 2.0]
}

/// The logits at one rating of the moves in some rows.
pub fn at_rating(curves: &Matrix, rows: Range<usize>, rating: f32) -> Vec<f32> {
    let ([_, linear, square], (curves, _)) = (rating_terms(rating), flat(curves).as_chunks());
    curves[rows].iter().map(|[a, b, c]| a + b * linear + c * square).collect()
}

/// In nats, of probabilities none of which is zero.
pub fn entropy(probabilities: &[f32]) -> f32 {
    -probabilities.iter().map(|own| own * own.ln()).sum::<f32>()
}

/// Logits as probabilities, none of which is zero.
pub fn softmax(mut logits: Vec<f32>) -> Vec<f32> {
    let highest = logits.iter().copied().fold(f32::MIN, f32::max);
    logits.iter_mut().for_each(|logit| *logit = (*logit - highest).max(LOWEST_LOGIT).exp());
    let total: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|logit| *logit /= total);
    logits
}
