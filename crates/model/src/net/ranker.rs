//! Layers in which each move sees its rivals.

use multiversion::multiversion;

use super::{Groups, Matrix, Network, flat, flat_mut, product};

/// `relu(move · own + strongest · rivals + bias)`, where `strongest` holds each unit's largest
/// value over all the moves of the position.
#[derive(Clone)]
pub struct Comparison {
    pub own: Matrix,
    pub rivals: Matrix,
    pub bias: Matrix,
}

/// Comparisons, then a linear map to a few numbers for each move.
#[derive(Clone)]
pub struct Ranker {
    pub layers: Vec<Comparison>,
    pub output: Matrix,
}

pub struct RankerTrace {
    /// The input, then each layer's result.
    pub units: Vec<Matrix>,
    /// Each layer's `strongest`.
    pub strongest: Vec<Matrix>,
    pub scores: Matrix,
}

impl Ranker {
    pub fn zeros(widths: &[usize], outputs: usize) -> Ranker {
        let layer = |pair: &[usize]| Comparison {
            own: Matrix::zeros((pair[0], pair[1])),
            rivals: Matrix::zeros((pair[0], pair[1])),
            bias: Matrix::zeros((1, pair[1])),
        };
        let output = Matrix::zeros((widths[widths.len() - 1], outputs));
        Ranker { layers: widths.windows(2).map(layer).collect(), output }
    }

    pub fn forward(&self, input: Matrix, groups: &Groups) -> RankerTrace {
        let (mut units, mut strongest) = (vec![input], Vec::new());
        for (depth, layer) in self.layers.iter().enumerate() {
            strongest.push(largest(&units[depth], groups));
            let shared = product(strongest[depth].view(), layer.rivals.view()) + &layer.bias;
            let mut next = product(units[depth].view(), layer.own.view());
            add_and_rectify(&mut next, &shared, groups);
            units.push(next);
        }
        let scores = product(units[self.layers.len()].view(), self.output.view());
        RankerTrace { units, strongest, scores }
    }
}

impl RankerTrace {
    pub fn last_units(&self) -> &Matrix {
        &self.units[self.units.len() - 1]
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

#[multiversion(targets = "simd")]
fn largest(units: &Matrix, groups: &Groups) -> Matrix {
    let width = units.ncols();
    let mut result = Matrix::from_elem((groups.rows().len(), width), f32::MIN);
    for (row, position) in flat(units).chunks_exact(width).zip(groups.owners()) {
        for (most, &unit) in flat_mut(&mut result)[position * width..].iter_mut().zip(row) {
            *most = if unit > *most { unit } else { *most };
        }
    }
    result
}

#[multiversion(targets = "simd")]
fn add_and_rectify(units: &mut Matrix, shared: &Matrix, groups: &Groups) {
    let width = units.ncols();
    for (row, position) in flat_mut(units).chunks_exact_mut(width).zip(groups.owners()) {
        for (unit, shared) in row.iter_mut().zip(&flat(shared)[position * width..]) {
            *unit = (*unit + shared).max(0.0);
        }
    }
}
