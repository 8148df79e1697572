//! Layers in which each move sees its rivals.

use super::{
    Groups, Matrix, Network, flat, flat_mut, rows_of_mut,
    simd::{add_product, dots, largest, moments, vectorised},
};

/// Adds `relu(move · own + strongest · rivals + bias)` to a move's units, where `move` is those
/// units standardised, and `strongest` each one's largest value over the position's moves.
#[derive(Clone)]
pub struct Comparison {
    pub own: Matrix,
    pub rivals: Matrix,
    pub bias: Matrix,
}

/// Comparisons, then a few numbers for each move.
#[derive(Clone)]
pub struct Ranker {
    pub layers: Vec<Comparison>,
    /// A row for each number.
    pub output: Matrix,
}

/// Rows with a mean of zero and a variance of one.
pub struct Standardised {
    pub units: Matrix,
    /// What each row was multiplied by.
    pub factors: Vec<f32>,
}

pub struct ComparisonTrace {
    pub input: Standardised,
    pub strongest: Matrix,
    /// Before the rectifier.
    pub sums: Matrix,
}

pub struct RankerTrace {
    pub layers: Vec<ComparisonTrace>,
    pub last: Standardised,
    pub scores: Matrix,
}

impl Ranker {
    pub fn zeros(width: usize, layers: usize, outputs: usize) -> Ranker {
        let square = Matrix::zeros((width, width));
        let bias = Matrix::zeros((1, width));
        let layer = Comparison { own: square.clone(), rivals: square, bias };
        Ranker { layers: vec![layer; layers], output: Matrix::zeros((outputs, width)) }
    }

    pub fn forward(&self, mut units: Matrix, groups: &Groups) -> RankerTrace {
        let layers = self.layers.iter().map(|layer| layer.forward(&mut units, groups)).collect();
        let last = Standardised::of(&units);
        RankerTrace { layers, scores: dots(&last.units, &self.output), last }
    }
}

impl Comparison {
    fn forward(&self, units: &mut Matrix, groups: &Groups) -> ComparisonTrace {
        let input = Standardised::of(units);
        let strongest = largest(&input.units, groups);
        let mut shared = rows_at(&self.bias, groups.rows().map(|_| 0));
        add_product(&mut shared, &strongest, &self.rivals);
        let mut sums = rows_at(&shared, groups.owners());
        add_product(&mut sums, &input.units, &self.own);
        vectorised(
            #[inline(always)]
            || {
                for (unit, sum) in flat_mut(units).iter_mut().zip(flat(&sums)) {
                    *unit += super::rectified(*sum);
                }
            },
        );
        ComparisonTrace { input, strongest, sums }
    }
}

impl Standardised {
    fn of(raw: &Matrix) -> Standardised {
        let (mut units, mut factors) = (raw.clone(), Vec::with_capacity(raw.nrows()));
        let moments = moments(raw, raw);
        vectorised(
            #[inline(always)]
            || {
                for (row, (mean, square)) in rows_of_mut(&mut units).zip(moments) {
                    let factor = 1.0 / ((square - mean * mean).abs() + 1e-3).sqrt();
                    row.iter_mut().for_each(|unit| *unit = (*unit - mean) * factor);
                    factors.push(factor);
                }
            },
        );
        Standardised { units, factors }
    }
}

impl Network for Ranker {
    fn tensors(&mut self) -> Vec<(String, &mut Matrix)> {
        let layers = self.layers.iter_mut().enumerate().flat_map(|(depth, layer)| {
            [("own", &mut layer.own), ("rivals", &mut layer.rivals), ("bias", &mut layer.bias)]
                .map(|(name, tensor)| (format!("{depth}.{name}"), tensor))
        });
        layers.chain([("output".to_owned(), &mut self.output)]).collect()
    }
}

/// Some rows of `source`, in this order.
pub fn rows_at(source: &Matrix, rows: impl Iterator<Item = usize>) -> Matrix {
    let width = source.ncols();
    let mut values = Vec::with_capacity(rows.size_hint().0 * width);
    rows.for_each(|row| values.extend_from_slice(&flat(source)[row * width..][..width]));
    Matrix::from_shape_vec((values.len() / width, width), values).expect("the rows are whole")
}
