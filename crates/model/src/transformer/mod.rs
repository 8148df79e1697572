//! A transformer over the 64 squares. It predicts people's moves far better than the
//! [`Model`](crate::Model) does, and takes some dozens of times as long.

mod block;
mod input;
mod layers;

use std::sync::LazyLock;

use ndarray::{Axis, s};
use shakmaty::{Move, Position, Role};

pub use self::input::Encoded;
use self::{
    block::{Block, TEMPLATES},
    input::{CONTEXT, PLANES, SQUARES, ends},
    layers::{add_repeated, add_to_each, gelu, normalised},
};
use crate::{
    Situation, Strength,
    curve::softmax,
    file::{self, WeightsFormat},
    matrix::{Matrix, flat, flat_mut},
    net::{Network, named, within},
    simd::product,
};

/// `research/transformer/network.py` has the same layers. A change to either needs a new version.
const FORMAT: WeightsFormat = WeightsFormat { name: "kempelen-transformer 1", half: true };
const WIDTH: usize = 256;
const BLOCKS: usize = 10;
/// Enough for matrix products to be quick, and few enough to stay in cache.
const POSITIONS_A_PASS: usize = 12;
/// The network knows a move by its squares alone, so this is added to an underpromotion's logit.
const UNDERPROMOTION: f32 = -4.0;

#[derive(Clone)]
pub struct Transformer {
    planes: Matrix,
    squares: Matrix,
    context: Matrix,
    /// Each is a bias of attention between all pairs of squares. The blocks mix them.
    templates: Matrix,
    blocks: Vec<Block>,
    hidden: Matrix,
    /// Each square gets one vector as a move's start and one as its end. Their product is the logit.
    ends: Matrix,
    ends_bias: Matrix,
}

impl Transformer {
    pub fn built_in() -> &'static Transformer {
        static BUILT_IN: LazyLock<Transformer> = LazyLock::new(|| {
            let mut net = Transformer::zeros();
            file::read(include_bytes!("../../weights/transformer.safetensors"), FORMAT, &mut net)
                .expect("the built-in weights are whole");
            net
        });
        &BUILT_IN
    }

    /// For each situation, the probability of each of its legal moves, in their order.
    pub fn probabilities(&self, situations: &[&Situation], strength: Strength) -> Vec<Vec<f32>> {
        let pass = |situations: &[&Situation]| {
            let inputs = Vec::from_iter(situations.iter().map(|own| Encoded::new(own, strength)));
            let vectors = self.forward(&inputs);
            let each = situations.iter().zip(vectors.axis_chunks_iter(Axis(0), SQUARES));
            Vec::from_iter(each.map(|(situation, vectors)| {
                let logit = |m: &Move| {
                    let [from, to] = ends(*m, situation.position.turn()).map(usize::from);
                    let (from, to) = (s![from, ..WIDTH], s![to, WIDTH..]);
                    let logit = vectors.slice(from).dot(&vectors.slice(to)) / (WIDTH as f32).sqrt();
                    let is_under = m.promotion().is_some_and(|role| role != Role::Queen);
                    logit + if is_under { UNDERPROMOTION } else { 0.0 }
                };
                softmax(situation.position.legal_moves().iter().map(logit).collect())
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
        let mut ends = product(&gelu(product(&normalised(state), &self.hidden)), &self.ends);
        add_repeated(flat_mut(&mut ends), flat(&self.ends_bias));
        ends
    }

    fn zeros() -> Transformer {
        let zeros = |rows, columns| Matrix::zeros((rows, columns));
        Transformer {
            planes: zeros(PLANES, WIDTH),
            squares: zeros(SQUARES, WIDTH),
            context: zeros(CONTEXT, WIDTH),
            templates: zeros(TEMPLATES, SQUARES * SQUARES),
            blocks: vec![Block::zeros(); BLOCKS],
            hidden: zeros(WIDTH, WIDTH),
            ends: zeros(WIDTH, 2 * WIDTH),
            ends_bias: zeros(1, 2 * WIDTH),
        }
    }
}

impl Network for Transformer {
    fn tensors(&mut self) -> Vec<(String, &mut Matrix)> {
        let mut all = Vec::from_iter(named([
            ("planes", &mut self.planes),
            ("squares", &mut self.squares),
            ("context", &mut self.context),
            ("templates", &mut self.templates),
            ("hidden", &mut self.hidden),
            ("ends", &mut self.ends),
            ("ends_bias", &mut self.ends_bias),
        ]));
        for (number, block) in self.blocks.iter_mut().enumerate() {
            all.extend(within(&format!("blocks.{number}"), block.tensors()));
        }
        all
    }
}
