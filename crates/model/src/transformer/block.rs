//! One block: attention between the squares, and then a feed-forward layer on each.

use super::{
    WIDTH,
    dense::Dense,
    input::SQUARES,
    layers::{add_repeated, add_to_each, each, gelu, means, normalised, softmax_rows},
};
use crate::{
    matrix::{Matrix, flat, flat_mut, row, rows_of, rows_of_mut, transposed},
    simd::{add_product, product},
};

const HEADS: usize = 8;
const HEAD: usize = WIDTH / HEADS;

pub(super) struct Block<D> {
    /// Makes the queries, the keys and the values.
    project: D,
    /// From the mean of a position's squares, these three give each head's mixture of the templates.
    summary: Matrix,
    mixture: Matrix,
    mixture_bias: Matrix,
    merge: D,
    up: D,
    context: Matrix,
    down: D,
}

impl<D: Dense> Block<D> {
    pub fn new(tensor: impl Fn(&str) -> Matrix) -> Block<D> {
        Block {
            project: tensor("project").into(),
            summary: tensor("summary"),
            mixture: tensor("mixture"),
            mixture_bias: tensor("mixture_bias"),
            merge: tensor("merge").into(),
            up: tensor("up").into(),
            context: tensor("context"),
            down: tensor("down").into(),
        }
    }

    /// Adds to the `state`, which has a row for each square of each position.
    pub fn forward(&self, state: &mut Matrix, context: &Matrix, templates: &Matrix) {
        let attended = self.attention(&normalised(state.clone()), templates);
        add_repeated(flat_mut(state), flat(&self.merge.apply(&attended)));
        let mut hidden = self.up.apply(&normalised(state.clone()));
        add_to_each(&mut hidden, &product(context, &self.context));
        add_repeated(flat_mut(state), flat(&self.down.apply(&gelu(hidden))));
    }

    fn attention(&self, state: &Matrix, templates: &Matrix) -> Matrix {
        let (projected, mut result) = (self.project.apply(state), Matrix::zeros(state.dim()));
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
        let mut mixtures = product(&gelu(product(&means(state), &self.summary)), &self.mixture);
        add_repeated(flat_mut(&mut mixtures), flat(&self.mixture_bias));
        with_columns(mixtures.into_raw_vec_and_offset().0, self.mixture.ncols() / HEADS)
    }
}

fn with_columns(values: Vec<f32>, columns: usize) -> Matrix {
    Matrix::from_shape_vec((values.len() / columns, columns), values).expect("the rows are whole")
}
