//! Products with the large matrices, in 8-bit integers. That is several times as quick as in `f32`.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::NdTensorView;

use super::{
    input::SQUARES,
    layers::{ROUNDER, fold},
};
use crate::{
    matrix::{Matrix, flat, flat_mut, larger, rows_of},
    simd::vectorised,
};

/// Weights have seven bits, since AVX2 adds two products within 16 bits.
const LARGEST_WEIGHT: f32 = 63.0;
const LARGEST_INPUT: f32 = 127.0;
/// Inputs are unsigned, and this stands for zero.
const ZERO: u8 = 128;
/// The size of one product. A larger one would be shared among threads, which all have their own games.
const ROWS: usize = SQUARES;
const COLUMNS: usize = 128;

thread_local! {
    /// Kept, since asking the processor for its instructions is slow.
    static GEMM: GemmExecutor<u8, i8, i32> = GemmExecutor::new();
}

/// Multiplies rows by a matrix of weights. Tests have an exact one.
pub trait Dense: From<Matrix> {
    fn apply(&self, rows: &Matrix) -> Matrix;
}

/// Each column of the weights has its own scale, and so has each row of an input.
pub struct Quantised(Vec<Panel>);

/// So many [`COLUMNS`].
struct Panel {
    weights: PackedBMatrix<i8>,
    scales: [f32; COLUMNS],
    /// What an input of zeros gives.
    offsets: [i32; COLUMNS],
}

impl From<Matrix> for Quantised {
    fn from(exact: Matrix) -> Quantised {
        let panel = |left| Panel::new(&Vec::from_iter(rows_of(&exact).map(|row| &row[left..])));
        Quantised((0..exact.ncols()).step_by(COLUMNS).map(panel).collect())
    }
}

impl Dense for Quantised {
    fn apply(&self, rows: &Matrix) -> Matrix {
        let (depth, width) = (rows.ncols(), self.0.len() * COLUMNS);
        let (mut result, mut sums) = (Matrix::zeros((rows.nrows(), width)), [0; ROWS * COLUMNS]);
        let results = flat_mut(&mut result).chunks_exact_mut(ROWS * width);
        for (rows, result) in flat(rows).chunks_exact(ROWS * depth).zip(results) {
            let (bytes, scales) = quantised(rows);
            let bytes = NdTensorView::from_data([ROWS, depth], &bytes[..]);
            let input = GEMM.with(|gemm| gemm.prepack_a(bytes));
            for (number, panel) in self.0.iter().enumerate() {
                let (a, b) = (GemmInputA::Packed(&input), GemmInputB::Packed(&panel.weights));
                GEMM.with(|gemm| gemm.gemm(&mut sums, a, b, GemmOptions::default()))
                    .expect("the shapes agree");
                panel.restore((&sums, &scales), result[number * COLUMNS..].chunks_mut(width));
            }
        }
        result
    }
}

impl Panel {
    /// Of the first columns of the rows.
    fn new(rows: &[&[f32]]) -> Panel {
        let (mut largest, mut offsets) = ([f32::EPSILON; COLUMNS], [0; COLUMNS]);
        for &row in rows {
            largest.iter_mut().zip(row).for_each(|(most, own)| *most = larger(*most, own.abs()));
        }
        let (scales, mut weights) = (largest.map(|most| most / LARGEST_WEIGHT), Vec::new());
        for &row in rows {
            weights.extend(row.iter().zip(&scales).map(|(own, scale)| rounded(own / scale) as i8));
            for (sum, &own) in offsets.iter_mut().zip(&weights[weights.len() - COLUMNS..]) {
                *sum += i32::from(ZERO) * i32::from(own);
            }
        }
        let weights = NdTensorView::from_data([rows.len(), COLUMNS], &weights[..]);
        Panel { weights: GEMM.with(|gemm| gemm.prepack_b(weights)), scales, offsets }
    }

    /// Writes the numbers that some sums stand for, given the scales of their rows.
    fn restore<'a>(
        &self,
        (sums, scales): (&[i32], &[f32]),
        rows: impl Iterator<Item = &'a mut [f32]>,
    ) {
        vectorised(
            #[inline(always)]
            || {
                for ((row, sums), scale) in rows.zip(sums.as_chunks::<COLUMNS>().0).zip(scales) {
                    for (n, value) in row[..COLUMNS].iter_mut().enumerate() {
                        *value = (sums[n] - self.offsets[n]) as f32 * (self.scales[n] * scale);
                    }
                }
            },
        );
    }
}

/// The bytes of so many [`ROWS`], and the scale of each.
fn quantised(rows: &[f32]) -> (Vec<u8>, Vec<f32>) {
    let (depth, mut bytes, mut scales) = (rows.len() / ROWS, vec![0; rows.len()], Vec::new());
    vectorised(
        #[inline(always)]
        || {
            for (row, bytes) in rows.chunks_exact(depth).zip(bytes.chunks_exact_mut(depth)) {
                let largest = larger(fold(row, f32::abs, larger), f32::EPSILON);
                for (byte, own) in bytes.iter_mut().zip(row) {
                    *byte = rounded(own * (LARGEST_INPUT / largest)).wrapping_add(ZERO);
                }
                scales.push(largest / LARGEST_INPUT);
            }
        },
    );
    (bytes, scales)
}

/// The lowest bits of the nearest integer.
#[inline(always)]
fn rounded(value: f32) -> u8 {
    (value + ROUNDER).to_bits() as u8
}
