//! The transformer's layers that have no weights.

use std::f32::consts::{LN_2, LOG2_E};

use super::input::SQUARES;
use crate::{
    matrix::{Matrix, flat_mut, rows_of, rows_of_mut},
    simd::{moments, vectorised},
};

/// Adds the `addend` again and again, until the `sums` end.
pub(super) fn add_repeated(sums: &mut [f32], addend: &[f32]) {
    for sums in sums.chunks_exact_mut(addend.len()) {
        sums.iter_mut().zip(addend).for_each(|(sum, more)| *sum += more);
    }
}

/// Adds each position's row to the rows of all its squares.
pub(super) fn add_to_each(squares: &mut Matrix, positions: &Matrix) {
    let each = flat_mut(squares).chunks_exact_mut(SQUARES * positions.ncols());
    each.zip(rows_of(positions)).for_each(|(squares, position)| add_repeated(squares, position));
}

/// Each row over its root mean square.
pub(super) fn normalised(rows: Matrix) -> Matrix {
    let sizes = moments(&rows, &rows).into_iter().map(|(_, square)| (square + f32::EPSILON).sqrt());
    divided(rows, sizes)
}

/// No maximum is taken off, since logits of normalised queries and keys stay within the range of [`exp`].
pub(super) fn softmax_rows(logits: Matrix) -> Matrix {
    let (width, weights) = (logits.ncols() as f32, each(logits, exp));
    let totals = moments(&weights, &weights).into_iter().map(|(mean, _)| width * mean);
    divided(weights, totals)
}

/// In its approximation by tanh.
pub(super) fn gelu(sums: Matrix) -> Matrix {
    each(
        sums,
        #[inline(always)]
        |x| x / (1.0 + exp(-1.595_769 * (x + 0.044_715 * x * x * x))),
    )
}

pub(super) fn each(mut matrix: Matrix, function: impl Fn(f32) -> f32) -> Matrix {
    vectorised(
        #[inline(always)]
        || {
            for value in flat_mut(&mut matrix) {
                *value = function(*value);
            }
        },
    );
    matrix
}

fn divided(mut matrix: Matrix, divisors: impl Iterator<Item = f32>) -> Matrix {
    for (row, factor) in rows_of_mut(&mut matrix).zip(divisors.map(f32::recip)) {
        row.iter_mut().for_each(|value| *value *= factor);
    }
    matrix
}

/// Unlike `f32::exp`, it fits into vector instructions. It stays far from zero and from infinity.
#[inline(always)]
fn exp(x: f32) -> f32 {
    /// Adding it rounds a number, and leaves the result in the lowest bits.
    const ROUNDER: f32 = 1.5 * (1 << 23) as f32;

    let x = x.clamp(-60.0, 60.0);
    let rounded = x * LOG2_E + ROUNDER;
    let rest = x - (rounded - ROUNDER) * LN_2;
    let series = [24.0, 6.0, 2.0, 1.0, 1.0].iter().fold(1.0 / 120.0, |sum, n| sum * rest + 1.0 / n);
    series * f32::from_bits((rounded.to_bits() << 23).wrapping_add(1f32.to_bits()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn exp_is_near_the_exact_one() {
        for x in (-6000..=6000).map(|hundredths| hundredths as f32 / 100.0) {
            assert!((super::exp(x) / x.exp() - 1.0).abs() < 1e-5, "{x}");
        }
    }
}
