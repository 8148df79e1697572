//! A transformer over the 64 squares. It predicts people's moves far better than the
//! [`Model`](crate::Model) does, and takes about 25 times as long.

mod block;
mod dense;
mod input;
mod layers;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use ndarray::{Axis, s};
use shakmaty::{Move, Position, Role};
use xxhash_rust::xxh3::xxh3_64;

pub use self::input::Encoded;
use self::{
    block::Block,
    dense::{Dense, Quantised},
    input::{CONTEXT, PLANES, SQUARES, ends},
    layers::{add_repeated, add_to_each, gelu, normalised},
};
use crate::{
    Situation, Strength,
    curve::softmax,
    file::{TensorFile, WeightsFormat},
    matrix::{Matrix, flat, flat_mut},
    simd::product,
};

/// `research/transformer/network.py` has the same layers. A change to either needs a new version.
const FORMAT: WeightsFormat = WeightsFormat { name: "kempelen-transformer 1", half: true };
static WEIGHTS: &[u8] = include_bytes!("../../weights/transformer.safetensors");
const WIDTH: usize = 256;
const BLOCKS: usize = 10;
/// Enough for matrix products to be quick, and few enough to stay in cache.
const POSITIONS_A_PASS: usize = 4;
/// The network knows a move by its squares alone, so this is added to an underpromotion's logit.
const UNDERPROMOTION: f32 = -4.0;

pub struct Transformer<D = Quantised> {
    planes: Matrix,
    squares: Matrix,
    context: Matrix,
    /// Each is a bias of attention between all pairs of squares. The blocks mix them.
    templates: Matrix,
    blocks: Vec<Block<D>>,
    hidden: D,
    /// Each square gets one vector as a move's start and one as its end. Their product is the logit.
    ends: D,
    ends_bias: Matrix,
}

impl Transformer {
    #[inline(never)]
    pub fn built_in() -> &'static Transformer {
        static BUILT_IN: LazyLock<Transformer> = LazyLock::new(Transformer::read);
        &BUILT_IN
    }

    /// For each situation, the probability of each of its legal moves, in their order.
    // Generic code would be compiled with the caller's crate, which a quick build does not optimise.
    #[inline(never)]
    pub fn probabilities(&self, situations: &[&Situation], strength: Strength) -> Vec<Vec<f32>> {
        self.predict(situations, strength)
    }

    /// Of the built-in one, which it does not load.
    pub fn fingerprint() -> u64 {
        static HASH: LazyLock<u64> = LazyLock::new(|| xxh3_64(WEIGHTS));
        *HASH
    }
}

impl<D: Dense> Transformer<D> {
    fn predict(&self, situations: &[&Situation], strength: Strength) -> Vec<Vec<f32>> {
        let pass = |situations: &[&Situation]| {
            let inputs = Vec::from_iter(situations.iter().map(|own| Encoded::new(own, strength)));
            let vectors = self.forward(&inputs);
            let each = inputs.iter().zip(vectors.axis_chunks_iter(Axis(0), SQUARES));
            Vec::from_iter(each.zip(situations).map(|((input, vectors), situation)| {
                let logit = |m: &Move| {
                    let [from, to] = ends(*m, situation.position.turn()).map(usize::from);
                    let (from, to) = (s![from, ..WIDTH], s![to, WIDTH..]);
                    let logit = vectors.slice(from).dot(&vectors.slice(to)) / (WIDTH as f32).sqrt();
                    let is_under = m.promotion().is_some_and(|role| role != Role::Queen);
                    logit + if is_under { UNDERPROMOTION } else { 0.0 }
                };
                softmax(input.legal.iter().map(logit).collect())
            }))
        };
        situations.chunks(POSITIONS_A_PASS).flat_map(pass).collect()
    }

    /// A row for each square of each position.
    fn forward(&self, inputs: &[Encoded]) -> Matrix {
        let bits = Matrix::from_shape_fn((inputs.len() * SQUARES, PLANES), |(row, plane)| {
            (inputs[row / SQUARES].planes[plane].0 >> (row % SQUARES) & 1) as f32
        });
        let context =
            Matrix::from_shape_fn((inputs.len(), CONTEXT), |(row, n)| inputs[row].context[n]);
        let mut state = product(&bits, &self.planes);
        add_repeated(flat_mut(&mut state), flat(&self.squares));
        add_to_each(&mut state, &product(&context, &self.context));
        self.blocks.iter().for_each(|block| block.forward(&mut state, &context, &self.templates));
        let mut ends = self.ends.apply(&gelu(self.hidden.apply(&normalised(state))));
        add_repeated(flat_mut(&mut ends), flat(&self.ends_bias));
        ends
    }

    fn read() -> Transformer<D> {
        let file = TensorFile::open(WEIGHTS, &[FORMAT]).expect("the built-in weights are whole");
        let tensor = |name: &str| file.matrix(name).expect("the built-in weights are whole");
        let block = |number| Block::new(|name| tensor(&format!("blocks.{number}.{name}")));
        Transformer {
            planes: tensor("planes"),
            squares: tensor("squares"),
            context: tensor("context"),
            templates: tensor("templates"),
            blocks: (0..BLOCKS).map(block).collect(),
            hidden: tensor("hidden").into(),
            ends: tensor("ends").into(),
            ends_bias: tensor("ends_bias"),
        }
    }
}
