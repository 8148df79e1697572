//! Who chooses what: a person of each strength, each kind of helper, and a weakened engine.

use std::sync::OnceLock;

use kempelen_model::{
    Policy, Strength,
    net::{CURVE, Matrix, flat, flat_mut, product, rating_terms, rows_of, simd::dots, softmax},
};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::outcomes::{FEATURES, PEOPLE};

/// The hidden units of each of a network's two halves.
pub const HALF: usize = 32;
/// A person's logit is a parabola in the strength. Then come an engine's logit, what its depth adds
/// to that, and a disguised player's.
pub const OUTPUTS: usize = CURVE + 3;
pub const MOVE_FEATURES: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Helper {
    /// An engine that thinks for a moment.
    Engine,
    /// An engine that searches further than the judge.
    DeepEngine,
    /// A player who takes the most natural of an engine's good moves.
    Disguise,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Chooser {
    Person(Strength),
    Helper(Helper),
}

/// A network with one hidden layer, which gives each outcome a logit for every chooser.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "[Vec<f32>; 2]", into = "[Vec<f32>; 2]")]
pub struct OutcomeNet {
    pub input: Matrix,
    /// A row for each output.
    pub output: Matrix,
}

/// What `kempelen lab styles` fits in real positions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HelpModel {
    pub(super) outcomes: OutcomeNet,
    /// A conditional logit over the legal moves, for an engine that was turned down.
    weakened: [f32; MOVE_FEATURES],
    #[serde(skip)]
    fingerprint: OnceLock<u64>,
}

impl Helper {
    pub const ALL: [Helper; 3] = [Helper::Engine, Helper::DeepEngine, Helper::Disguise];
}

impl Chooser {
    /// What each output counts for in this chooser's logits.
    pub fn terms(self) -> [f32; OUTPUTS] {
        match self {
            Chooser::Person(Strength(strength)) => {
                let [constant, linear, square] = rating_terms(strength as f32);
                [constant, linear, square, 0.0, 0.0, 0.0]
            }
            Chooser::Helper(Helper::Engine) => [0.0, 0.0, 0.0, 1.0, -0.5, 0.0],
            Chooser::Helper(Helper::DeepEngine) => [0.0, 0.0, 0.0, 1.0, 0.5, 0.0],
            Chooser::Helper(Helper::Disguise) => [0.0, 0.0, 0.0, 0.0, 0.0, 1.0],
        }
    }

    /// Of each outcome of one position, from its rows of the network's outputs.
    pub fn probabilities(self, outputs: &[f32]) -> Vec<f32> {
        let terms = self.terms();
        softmax(outputs.chunks_exact(OUTPUTS).map(|row| dot(row, &terms)).collect())
    }
}

impl OutcomeNet {
    /// The one whose logits are the mean of those of two halves, which learned from different players.
    pub fn joined(halves: [&OutcomeNet; 2]) -> OutcomeNet {
        let side_by_side = |[a, b]: [&Matrix; 2]| {
            Matrix::from_shape_fn((a.nrows(), 2 * HALF), |(row, unit)| {
                [a, b][unit / HALF][[row, unit % HALF]]
            })
        };
        OutcomeNet {
            input: side_by_side(halves.map(|own| &own.input)),
            output: side_by_side(halves.map(|own| &own.output)) / 2.0,
        }
    }

    fn half(&self, half: usize) -> OutcomeNet {
        let part = |all: &Matrix| {
            Matrix::from_shape_fn((all.nrows(), HALF), |(row, unit)| all[[row, half * HALF + unit]])
        };
        OutcomeNet { input: part(&self.input), output: part(&self.output) * 2.0 }
    }

    /// The hidden layer's activations and the outputs, with a row for each row of features.
    pub fn forward(&self, features: &Matrix) -> (Matrix, Matrix) {
        let mut hidden = product(features, &self.input);
        flat_mut(&mut hidden).iter_mut().for_each(|sum| *sum = sum.max(0.0));
        let outputs = dots(&hidden, &self.output);
        (hidden, outputs)
    }
}

impl TryFrom<[Vec<f32>; 2]> for OutcomeNet {
    type Error = &'static str;

    fn try_from([input, output]: [Vec<f32>; 2]) -> Result<OutcomeNet, Self::Error> {
        let matrix = |rows, weights| {
            Matrix::from_shape_vec((rows, 2 * HALF), weights)
                .map_err(|_| "a layer has another size")
        };
        Ok(OutcomeNet { input: matrix(FEATURES, input)?, output: matrix(OUTPUTS, output)? })
    }
}

impl From<OutcomeNet> for [Vec<f32>; 2] {
    fn from(net: OutcomeNet) -> [Vec<f32>; 2] {
        [net.input, net.output].map(|weights| flat(&weights).to_vec())
    }
}

impl HelpModel {
    pub fn new(outcomes: OutcomeNet, weakened: [f32; MOVE_FEATURES]) -> HelpModel {
        HelpModel { outcomes, weakened, fingerprint: OnceLock::new() }
    }

    /// With each half of the network alone, so that a calibration can weigh every player by the half
    /// that never saw them.
    pub fn halves(&self) -> [HelpModel; 2] {
        [0, 1].map(|half| HelpModel::new(self.outcomes.half(half), self.weakened))
    }

    pub fn fingerprint(&self) -> u64 {
        let hash = || xxh3_64(&postcard::to_stdvec(self).expect("weights are plain data"));
        *self.fingerprint.get_or_init(hash)
    }

    pub(crate) fn is_sound(&self) -> bool {
        let OutcomeNet { input, output } = &self.outcomes;
        input.iter().chain(output).chain(&self.weakened).all(|weight| weight.abs() < 50.0)
    }

    /// A weakened engine's probability of the move at this place.
    pub(super) fn weakened(&self, policy: &Policy, place: usize) -> f32 {
        softmax(rows_of(&move_features(policy)).map(|m| dot(m, &self.weakened)).collect())[place]
    }
}

/// A row for each legal move, from a policy without an engine.
pub fn move_features(policy: &Policy) -> Matrix {
    let [weak, usual, strong] = PEOPLE.map(|own| policy.probabilities(Strength(own)));
    let row = |(place, &engine): (usize, &f32)| {
        let [e, h] = [engine, usual[place]].map(|share| share.ln().max(-9.0) / 2.0);
        let rise = (strong[place] / weak[place]).ln().clamp(-6.0, 6.0) / 2.0;
        [e, h, engine, usual[place], e * e / 4.0, h * h / 4.0, rise]
    };
    Vec::from_iter(policy.engine().iter().enumerate().map(row)).into()
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
