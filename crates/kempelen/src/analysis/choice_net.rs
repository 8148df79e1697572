//! A network with one hidden layer, which gives each option of a choice some logits.

use kempelen_model::net::{Matrix, flat, flat_mut, product, simd::dots, softmax};
use serde::{Deserialize, Serialize};

/// The hidden units of a network that was fitted in one go.
pub const UNITS: usize = 32;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "[Vec<f32>; 2]", into = "[Vec<f32>; 2]")]
pub struct ChoiceNet<const INPUTS: usize, const OUTPUTS: usize> {
    pub input: Matrix,
    /// A row for each output.
    pub output: Matrix,
}

impl<const INPUTS: usize, const OUTPUTS: usize> ChoiceNet<INPUTS, OUTPUTS> {
    /// The one whose logits are the mean of those of two halves, which learned from different players.
    pub fn joined(halves: [&Self; 2]) -> Self {
        let side_by_side = |[a, b]: [&Matrix; 2]| {
            Matrix::from_shape_fn((a.nrows(), 2 * UNITS), |(row, unit)| {
                [a, b][unit / UNITS][[row, unit % UNITS]]
            })
        };
        ChoiceNet {
            input: side_by_side(halves.map(|own| &own.input)),
            output: side_by_side(halves.map(|own| &own.output)) / 2.0,
        }
    }

    /// Of one that was [joined](ChoiceNet::joined).
    pub(super) fn half(&self, half: usize) -> Self {
        let part = |all: &Matrix| {
            Matrix::from_shape_fn((all.nrows(), UNITS), |(row, unit)| {
                all[[row, half * UNITS + unit]]
            })
        };
        ChoiceNet { input: part(&self.input), output: part(&self.output) * 2.0 }
    }

    /// The hidden layer's activations and the outputs, with a row for each row of features.
    pub fn forward(&self, features: &Matrix) -> (Matrix, Matrix) {
        let mut hidden = product(features, &self.input);
        flat_mut(&mut hidden).iter_mut().for_each(|sum| *sum = sum.max(0.0));
        let outputs = dots(&hidden, &self.output);
        (hidden, outputs)
    }

    pub(super) fn is_sound(&self, units: usize) -> bool {
        self.input.ncols() == units
            && self.input.iter().chain(&self.output).all(|weight| weight.abs() < 50.0)
    }
}

impl<const INPUTS: usize, const OUTPUTS: usize> TryFrom<[Vec<f32>; 2]>
    for ChoiceNet<INPUTS, OUTPUTS>
{
    type Error = &'static str;

    fn try_from([input, output]: [Vec<f32>; 2]) -> Result<Self, Self::Error> {
        let units = input.len() / INPUTS;
        let matrix = |rows, weights| {
            Matrix::from_shape_vec((rows, units), weights).map_err(|_| "a layer has another size")
        };
        Ok(ChoiceNet { input: matrix(INPUTS, input)?, output: matrix(OUTPUTS, output)? })
    }
}

impl<const INPUTS: usize, const OUTPUTS: usize> From<ChoiceNet<INPUTS, OUTPUTS>> for [Vec<f32>; 2] {
    fn from(net: ChoiceNet<INPUTS, OUTPUTS>) -> [Vec<f32>; 2] {
        [net.input, net.output].map(|weights| flat(&weights).to_vec())
    }
}

/// Of each option of one choice, from its rows of a network's outputs. The `terms` say what each
/// output counts for in the chooser's logits.
pub fn choice_probabilities(outputs: &[f32], terms: &[f32]) -> Vec<f32> {
    let logit = |row: &[f32]| row.iter().zip(terms).map(|(output, term)| output * term).sum();
    softmax(outputs.chunks_exact(terms.len()).map(logit).collect())
}
