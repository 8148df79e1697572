//! The transformer's layers that have no weights.
//!
//! Each adds up its numbers in the same order, however wide the processor's vectors are. The rounding to
//! integers would turn a difference in the last digit into one in the second.

use std::f32::consts::{LN_2, LOG2_E};

use super::input::SQUARES;
use crate::{
    matrix::{Matrix, flat_mut, rows_of, rows_of_mut},
    simd::vectorised,
};

/// Adding it rounds a number, and leaves the result in the lowest bits.
pub(super) const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
/// The numbers in the widest vector.
const LANES: usize = 16;

/// Adds the `addend` again and again, until the `sums` end.
pub(super) fn add_repeated(sums: &mut [f32], addend: &[f32]) {
    vectorised(
        #[inline(always)]
        || {
            for sums in sums.chunks_exact_mut(addend.len()) {
                for (sum, more) in sums.iter_mut().zip(addend) {
                    *sum += more;
                }
            }
        },
    );
}

/// Adds each position's row to the rows of all its squares.
pub(super) fn add_to_each(squares: &mut Matrix, positions: &Matrix) {
    let each = flat_mut(squares).chunks_exact_mut(SQUARES * positions.ncols());
    each.zip(rows_of(positions)).for_each(|(squares, position)| add_repeated(squares, position));
}

/// For each position, the mean of its squares' rows.
pub(super) fn means(squares: &Matrix) -> Matrix {
    let mut means = Matrix::zeros((squares.nrows() / SQUARES, squares.ncols()));
    for (number, mean) in rows_of_mut(&mut means).enumerate() {
        for square in rows_of(squares).skip(number * SQUARES).take(SQUARES) {
            mean.iter_mut().zip(square).for_each(|(sum, more)| *sum += more / SQUARES as f32);
        }
    }
    means
}

/// Each row over its root mean square.
pub(super) fn normalised(rows: Matrix) -> Matrix {
    let width = rows.ncols() as f32;
    divided(
        rows,
        #[inline(always)]
        |row| (fold(row, |own| own * own, |a, b| a + b) / width + f32::EPSILON).sqrt(),
    )
}

/// No maximum is taken off, since logits of normalised queries and keys stay within the range of [`exp`].
pub(super) fn softmax_rows(logits: Matrix) -> Matrix {
    divided(
        each(logits, exp),
        #[inline(always)]
        |row| fold(row, |own| own, |a, b| a + b),
    )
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

/// Joins a term of each number, from zero on. The row's length is a multiple of [`LANES`].
#[inline(always)]
pub(super) fn fold(row: &[f32], term: impl Fn(f32) -> f32, join: impl Fn(f32, f32) -> f32) -> f32 {
    let mut lanes = [0.0; LANES];
    for chunk in row.as_chunks::<LANES>().0 {
        for lane in 0..LANES {
            lanes[lane] = join(lanes[lane], term(chunk[lane]));
        }
    }
    for half in [8, 4, 2, 1] {
        for lane in 0..half {
            lanes[lane] = join(lanes[lane], lanes[lane + half]);
        }
    }
    lanes[0]
}

fn divided(mut matrix: Matrix, divisor: impl Fn(&[f32]) -> f32) -> Matrix {
    vectorised(
        #[inline(always)]
        || {
            for row in rows_of_mut(&mut matrix) {
                let factor = divisor(row).recip();
                for value in row {
                    *value *= factor;
                }
            }
        },
    );
    matrix
}

/// Unlike `f32::exp`, it fits into vector instructions. It stays far from zero and from infinity.
#[inline(always)]
fn exp(x: f32) -> f32 {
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
