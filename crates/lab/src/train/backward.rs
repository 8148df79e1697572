//! Backward passes. Each adds to a `gradient` shaped like its network.

use kempelen_model::{
    input::{Bags, Batch},
    net::{
        Groups, LANES, Matrix, Ranker, RankerTrace, Sight, SightTrace, flat, flat_mut, product,
        softmax,
    },
};
use multiversion::multiversion;
use ndarray::{Axis, linalg::general_mat_mul};

/// The log loss of choosing `target` by these scores, and its slope in each score.
pub(super) fn cross_entropy(scores: Vec<f32>, target: usize) -> (f32, Vec<f32>) {
    let mut slopes = softmax(scores);
    let loss = -slopes[target].ln();
    slopes[target] -= 1.0;
    (loss, slopes)
}

/// Returns the slope in the input, taking the input to be rectified like the layers.
pub(super) fn ranker(
    network: &Ranker,
    trace: &RankerTrace,
    groups: &Groups,
    in_scores: &Matrix,
    gradient: &mut Ranker,
) -> Matrix {
    let mut slope = linear(&network.output, trace.last_units(), in_scores, &mut gradient.output);
    through_rectifier(&mut slope, trace.last_units());
    for (depth, (layer, gradient)) in
        network.layers.iter().zip(&mut gradient.layers).enumerate().rev()
    {
        let (input, strongest) = (&trace.units[depth], &trace.strongest[depth]);
        let in_shared = sum_by_position(&slope, groups);
        gradient.bias += &in_shared.sum_axis(Axis(0));
        let in_strongest = linear(&layer.rivals, strongest, &in_shared, &mut gradient.rivals);
        slope = linear(&layer.own, input, &slope, &mut gradient.own);
        credit_strongest(&mut slope, input, strongest, &in_strongest, groups);
        through_rectifier(&mut slope, input);
    }
    slope
}

pub(super) fn sight(
    network: &Sight,
    trace: &SightTrace,
    batch: &Batch,
    in_scores: &Matrix,
    gradient: &mut Sight,
) {
    let groups = &batch.groups;
    let mut slope = ranker(&network.ranker, &trace.ranker, groups, in_scores, &mut gradient.ranker);
    scatter(&mut gradient.move_table, &batch.moves, &slope);

    let in_shift = sum_by_position(&slope, groups);
    let in_lens = sum_by_position(&(&slope * &trace.gates), groups);
    let mut in_board = linear(&network.shift, &trace.board, &in_shift, &mut gradient.shift)
        + linear(&network.lens, &trace.board, &in_lens, &mut gradient.lens);
    through_rectifier(&mut in_board, &trace.board);
    scatter(&mut gradient.board_table, &batch.boards, &in_board);

    for (mut row, position) in slope.rows_mut().into_iter().zip(groups.owners()) {
        row *= &trace.lens.row(position);
    }
    scatter(&mut gradient.gate_table, &batch.gates, &slope);
}

/// Back through `input · weights`.
fn linear(weights: &Matrix, input: &Matrix, slope: &Matrix, gradient: &mut Matrix) -> Matrix {
    general_mat_mul(1.0, &input.t(), slope, 1.0, gradient);
    product(slope.view(), weights.t())
}

#[multiversion(targets = "simd")]
fn through_rectifier(slope: &mut Matrix, units: &Matrix) {
    for (slope, &unit) in flat_mut(slope).iter_mut().zip(flat(units)) {
        *slope = if unit > 0.0 { *slope } else { 0.0 };
    }
}

fn sum_by_position(moves: &Matrix, groups: &Groups) -> Matrix {
    let mut sums = Matrix::zeros((groups.rows().len(), moves.ncols()));
    for (row, position) in moves.rows().into_iter().zip(groups.owners()) {
        let mut sum = sums.row_mut(position);
        sum += &row;
    }
    sums
}

/// Passes the slope of each unit's largest value to the move that had it.
#[multiversion(targets = "simd")]
fn credit_strongest(
    slope: &mut Matrix,
    units: &Matrix,
    strongest: &Matrix,
    in_strongest: &Matrix,
    groups: &Groups,
) {
    let width = units.ncols();
    let rows = flat_mut(slope).chunks_exact_mut(width).zip(flat(units).chunks_exact(width));
    for ((slopes, units), position) in rows.zip(groups.owners()) {
        let [most, credit] = [strongest, in_strongest].map(|of| &flat(of)[position * width..]);
        for (((slope, unit), most), &credit) in slopes.iter_mut().zip(units).zip(most).zip(credit) {
            *slope += if unit == most { credit } else { 0.0 };
        }
    }
}

/// Adds each bag's slope to the rows of its facts.
#[multiversion(targets = "simd")]
fn scatter(table: &mut Matrix, bags: &Bags, slope: &Matrix) {
    let blocks = table.ncols() / LANES;
    let (table, _) = flat_mut(table).as_chunks_mut::<LANES>();
    let (slopes, _) = flat(slope).as_chunks::<LANES>();
    for (facts, row) in bags.rows().zip(slopes.chunks_exact(blocks)) {
        for (block, &slope) in row.iter().enumerate() {
            for &fact in facts {
                let vector = &mut table[usize::from(fact) * blocks + block];
                vector.iter_mut().zip(slope).for_each(|(sum, slope)| *sum += slope);
            }
        }
    }
}
