//! One block: attention between the squares, and then a feed-forward layer on each.

use super::{
    WIDTH,
    input::{CONTEXT, SQUARES},
    layers::{add_repeated, add_to_each, each, gelu, normalised, softmax_rows},
};
use crate::{
    matrix::{Matrix, flat, flat_mut, row, rows_of, rows_of_mut, transposed},
    net::{Network, named},
    simd::{add_product, product},
};

pub(super) const TEMPLATES: usize = 32;
const HEADS: usize = 8;
const HEAD: usize = WIDTH / HEADS;
const SUMMARY: usize = 64;

#[derive(Clone)]
pub(super) struct Block {
    /// Makes the queries, the keys and the values.
    project: Matrix,
    /// From the mean of a position's squares, these three give each head's mixture of the templates.
    summary: Matrix,
    mixture: Matrix,
    mixture_bias: Matrix,
    merge: Matrix,
    up: Matrix,
    context: Matrix,
    down: Matrix,
}

impl Block {
    /// Adds to the `state`, which has a row for each square of each position.
    pub fn forward(&self, state: &mut Matrix, context: &Matrix, templates: &Matrix) {
        add_product(state, &self.attention(&normalised(state.clone()), templates), &self.merge);
        let mut hidden = product(&normalised(state.clone()), &self.up);
        add_to_each(&mut hidden, &product(context, &self.context));
        add_product(state, &gelu(hidden), &self.down);
    }

    fn attention(&self, state: &Matrix, templates: &Matrix) -> Matrix {
        let (projected, mut result) = (product(state, &self.project), Matrix::zeros(state.dim()));
        for (number, bias) in rows_of(&product(&self.mixtures(state), templates)).enumerate() {
            let (top, left) = (number / HEADS * SQUARES, number % HEADS * HEAD);
            let [queries, keys, values] = [0, 1, 2].map(|part| {
                let mut own = Vec::with_capacity(SQUARES * HEAD);
                for square in top..top + SQUARES {
                    own.extend_from_slice(&row(&projected, square)[part * WIDTH + left..][..HEAD]);
                }
                with_columns(own, HEAD)
            });
            let queries = each(normalised(queries), |own| own * (HEAD as f32).sqrt().recip());
            let mut logits = with_columns(bias.into(), SQUARES);
            add_product(&mut logits, &queries, &transposed(&normalised(keys)));
            let attended = product(&softmax_rows(logits), &values);
            for (whole, own) in rows_of_mut(&mut result).skip(top).zip(rows_of(&attended)) {
                whole[left..][..HEAD].copy_from_slice(own);
            }
        }
        result
    }

    /// A row for each head of each position.
    fn mixtures(&self, state: &Matrix) -> Matrix {
        let mut sums = Matrix::zeros((state.nrows() / SQUARES, WIDTH));
        for (number, square) in rows_of(state).enumerate() {
            add_repeated(&mut flat_mut(&mut sums)[number / SQUARES * WIDTH..][..WIDTH], square);
        }
        let means = each(sums, |sum| sum / SQUARES as f32);
        let mut mixtures = product(&gelu(product(&means, &self.summary)), &self.mixture);
        add_repeated(flat_mut(&mut mixtures), flat(&self.mixture_bias));
        with_columns(flat(&mixtures).into(), TEMPLATES)
    }

    pub fn zeros() -> Block {
        let zeros = |rows, columns| Matrix::zeros((rows, columns));
        Block {
            project: zeros(WIDTH, 3 * WIDTH),
            summary: zeros(WIDTH, SUMMARY),
            mixture: zeros(SUMMARY, HEADS * TEMPLATES),
            mixture_bias: zeros(1, HEADS * TEMPLATES),
            merge: zeros(WIDTH, WIDTH),
            up: zeros(WIDTH, 2 * WIDTH),
            context: zeros(CONTEXT, 2 * WIDTH),
            down: zeros(2 * WIDTH, WIDTH),
        }
    }
}

impl Network for Block {
    fn tensors(&mut self) -> Vec<(String, &mut Matrix)> {
        Vec::from_iter(named([
            ("project", &mut self.project),
            ("summary", &mut self.summary),
            ("mixture", &mut self.mixture),
            ("mixture_bias", &mut self.mixture_bias),
            ("merge", &mut self.merge),
            ("up", &mut self.up),
            ("context", &mut self.context),
            ("down", &mut self.down),
        ]))
    }
}

fn with_columns(values: Vec<f32>, columns: usize) -> Matrix {
    Matrix::from_shape_vec((values.len() / columns, columns), values).expect("the rows are whole")
}
