//! The networks and their forward passes, which keep what training needs to go back through them.

mod groups;
mod ranker;
mod sight;

pub use groups::Groups;
pub use ranker::{Comparison, Ranker, RankerTrace};
pub use sight::{LANES, Sight, SightTrace};

pub use crate::forecast::{at_rating, rating_terms, softmax};

use crate::input::{CALCULATION_READS, FORESIGHT_READS, HUNCH_READS};

pub type Matrix = ndarray::Array2<f32>;

/// A move's score is a parabola in the rating, so one pass serves every rating.
pub const CURVE: usize = 3;
/// The width of sight's last layer, which the later stages read.
pub const SIGHT_UNITS: usize = 64;

/// A network whose tensors can be listed, always in the same order.
pub trait Network: Clone {
    fn tensors(&mut self) -> Vec<(String, &mut Matrix)>;
}

/// The whole model.
#[derive(Clone)]
pub struct Weights {
    /// How people choose, from the board alone.
    pub sight: Sight,
    /// A correction to sight, from an engine's analysis.
    pub calculation: Ranker,
    /// The choice of a deeper engine, from that analysis.
    pub foresight: Ranker,
    /// The choice of an engine, guessed from sight when there is none to ask.
    pub hunch: Ranker,
}

impl Weights {
    pub fn zeros() -> Weights {
        Weights {
            sight: Sight::zeros(),
            calculation: Ranker::zeros(&[CALCULATION_READS.len(), 64, 32], CURVE),
            foresight: Ranker::zeros(&[FORESIGHT_READS.len(), 16], 1),
            hunch: Ranker::zeros(&[HUNCH_READS.len(), 32], 1),
        }
    }
}

impl Network for Weights {
    fn tensors(&mut self) -> Vec<(String, &mut Matrix)> {
        within("sight", self.sight.tensors())
            .chain(within("calculation", self.calculation.tensors()))
            .chain(within("foresight", self.foresight.tensors()))
            .chain(within("hunch", self.hunch.tensors()))
            .collect()
    }
}

/// Names tensors after the part that holds them.
pub fn within<T>(part: &str, tensors: Vec<(String, T)>) -> impl Iterator<Item = (String, T)> {
    tensors.into_iter().map(move |(name, tensor)| (format!("{part}.{name}"), tensor))
}

/// A matrix's numbers, row after row.
pub fn flat(matrix: &Matrix) -> &[f32] {
    matrix.as_slice().expect("matrices are stored by rows")
}

/// See [`flat`].
pub fn flat_mut(matrix: &mut Matrix) -> &mut [f32] {
    matrix.as_slice_mut().expect("matrices are stored by rows")
}

/// `a · b`, stored by rows whatever the shapes.
pub fn product(a: ndarray::ArrayView2<f32>, b: ndarray::ArrayView2<f32>) -> Matrix {
    let mut result = Matrix::zeros((a.nrows(), b.ncols()));
    ndarray::linalg::general_mat_mul(1.0, &a, &b, 0.0, &mut result);
    result
}
