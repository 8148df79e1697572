//! Training a network that says who would choose each option.

use kempelen::analysis::{ChoiceNet, UNITS, choice_probabilities};
use kempelen_model::net::{
    Matrix, Network, flat, flat_mut, named, product, simd::add_transposed_product,
};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};

use crate::train::{Optimiser, zeros_like};

/// In positions. A batch is smaller where a pass would otherwise have fewer steps than so many.
const BATCH: usize = 256;
const FEWEST_STEPS: usize = 30;
const PASSES: usize = 6;
const RATE: f32 = 0.03;
const DECAY: f32 = 0.01;

/// One position, and what each chooser made of it.
#[derive(Clone)]
pub(crate) struct Example<const OUTPUTS: usize> {
    /// A row for each option.
    pub features: Matrix,
    /// What each output counts for in a chooser's logits, and the option that they chose.
    pub choices: Vec<([f32; OUTPUTS], usize)>,
}

#[derive(Clone)]
struct TrainedChoiceNet<const INPUTS: usize, const OUTPUTS: usize>(ChoiceNet<INPUTS, OUTPUTS>);

impl<const OUTPUTS: usize> Example<OUTPUTS> {
    /// The log of how much likelier each chooser's option is for them than for the first chooser.
    pub fn log_ratios<const INPUTS: usize>(&self, net: &ChoiceNet<INPUTS, OUTPUTS>) -> Vec<f32> {
        let (_, outputs) = net.forward(&self.features);
        let by = |terms: &[f32; OUTPUTS]| choice_probabilities(flat(&outputs), terms);
        let first = by(&self.choices[0].0);
        self.choices.iter().map(|(terms, own)| (by(terms)[*own] / first[*own]).ln()).collect()
    }
}

impl<const INPUTS: usize, const OUTPUTS: usize> Network for TrainedChoiceNet<INPUTS, OUTPUTS> {
    fn tensors(&mut self) -> Vec<(String, &mut Matrix)> {
        named([("input", &mut self.0.input), ("output", &mut self.0.output)]).collect()
    }
}

/// The network that makes the choices likeliest, and the first choosers' mean log loss in its last pass.
pub(crate) fn fit<const INPUTS: usize, const OUTPUTS: usize>(
    mut examples: Vec<&Example<OUTPUTS>>,
) -> (ChoiceNet<INPUTS, OUTPUTS>, f32) {
    let (mut rng, reach) = (StdRng::seed_from_u64(1), (3.0 / INPUTS as f32).sqrt());
    let mut optimiser = Optimiser::new(TrainedChoiceNet(ChoiceNet {
        input: Matrix::from_shape_simple_fn((INPUTS, UNITS), || rng.random_range(-reach..reach)),
        output: Matrix::zeros((OUTPUTS, UNITS)),
    }));
    let (mut gradients, mut loss) = ([zeros_like(&optimiser.network)], 0.0);
    let size = (examples.len() / FEWEST_STEPS).clamp(1, BATCH);
    let steps = PASSES * examples.len().div_ceil(size);
    for _ in 0..PASSES {
        examples.shuffle(&mut rng);
        loss = 0.0;
        for batch in examples.chunks(size) {
            loss += add_gradient(&optimiser.network.0, batch, &mut gradients[0].0);
            let left = 1.0 - optimiser.steps() as f32 / steps as f32;
            optimiser.step(
                &mut gradients,
                RATE * left * (size as f32 / BATCH as f32).sqrt(),
                DECAY,
            );
        }
    }
    for (_, weights) in optimiser.network.tensors() {
        weights.mapv_inplace(|weight| (weight * 1e3).round() / 1e3);
    }
    (optimiser.network.0, loss / examples.len() as f32)
}

/// Of the log loss. Returns the first choosers' part of that loss.
fn add_gradient<const INPUTS: usize, const OUTPUTS: usize>(
    net: &ChoiceNet<INPUTS, OUTPUTS>,
    batch: &[&Example<OUTPUTS>],
    gradient: &mut ChoiceNet<INPUTS, OUTPUTS>,
) -> f32 {
    let features = Vec::from_iter(batch.iter().map(|own| flat(&own.features))).concat();
    let features = Matrix::from_shape_vec((features.len() / INPUTS, INPUTS), features)
        .expect("rows are whole");
    let (hidden, outputs) = net.forward(&features);
    let (mut errors, mut start, mut loss) = (Matrix::zeros(outputs.dim()), 0, 0.0);
    for example in batch {
        let rows = start..start + example.features.nrows() * OUTPUTS;
        for (number, &(terms, chosen)) in example.choices.iter().enumerate() {
            let mut shares = choice_probabilities(&flat(&outputs)[rows.clone()], &terms);
            loss -= if number == 0 { shares[chosen].ln() } else { 0.0 };
            shares[chosen] -= 1.0;
            for (row, error) in
                flat_mut(&mut errors)[rows.clone()].chunks_exact_mut(OUTPUTS).zip(shares)
            {
                row.iter_mut().zip(terms).for_each(|(sum, term)| *sum += error * term);
            }
        }
        start = rows.end;
    }
    add_transposed_product(&mut gradient.output, &errors, &hidden);
    let mut back = product(&errors, &net.output);
    back.zip_mut_with(&hidden, |error, &own| *error *= f32::from(own > 0.0));
    add_transposed_product(&mut gradient.input, &features, &back);
    loss
}
