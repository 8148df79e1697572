//! Training the network that says who would choose each outcome.

use kempelen::{
    Strength,
    analysis::{Chooser, FEATURES, HALF, Helper, OUTPUTS, OutcomeNet, Outcomes},
};
use kempelen_model::net::{
    Matrix, Network, flat, flat_mut, named, product, simd::add_transposed_product,
};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};

use crate::{
    bank::Advice,
    train::{Optimiser, zeros_like},
};

/// In positions. A batch is smaller where a pass would otherwise have fewer steps than so many.
const BATCH: usize = 256;
const FEWEST_STEPS: usize = 30;
const PASSES: usize = 6;
const RATE: f32 = 0.03;
const DECAY: f32 = 0.01;

/// One position, and what each chooser made of it.
pub(crate) struct Example {
    features: Matrix,
    /// The person's first.
    pub choices: Vec<(Chooser, usize)>,
}

#[derive(Clone)]
struct Trained(OutcomeNet);

impl Example {
    pub fn new(outcomes: &Outcomes, strength: Strength, advice: Option<Advice>) -> Example {
        let helped = advice
            .into_iter()
            .flat_map(|own| [(own.helper, own.best), (Helper::Disguise, own.disguised)]);
        let helped =
            helped.filter_map(|(helper, m)| Some((Chooser::Helper(helper), outcomes.of(m)?)));
        let own = (Chooser::Person(strength), outcomes.played());
        Example {
            features: outcomes.features(),
            choices: [own].into_iter().chain(helped).collect(),
        }
    }

    /// The log of how much likelier each chooser's outcome is for them than for the person.
    pub fn log_ratios(&self, net: &OutcomeNet) -> Vec<f32> {
        let (_, outputs) = net.forward(&self.features);
        let person = self.choices[0].0.probabilities(flat(&outputs));
        let ratio = |&(chooser, outcome): &(Chooser, usize)| {
            (chooser.probabilities(flat(&outputs))[outcome] / person[outcome]).ln()
        };
        self.choices.iter().map(ratio).collect()
    }
}

impl Network for Trained {
    fn tensors(&mut self) -> Vec<(String, &mut Matrix)> {
        named([("input", &mut self.0.input), ("output", &mut self.0.output)]).collect()
    }
}

/// The half of a network that makes the choices likeliest, and the mean log loss of people's in its last pass.
pub(crate) fn fit(mut examples: Vec<&Example>) -> (OutcomeNet, f32) {
    let (mut rng, reach) = (StdRng::seed_from_u64(1), (3.0 / FEATURES as f32).sqrt());
    let mut optimiser = Optimiser::new(Trained(OutcomeNet {
        input: Matrix::from_shape_simple_fn((FEATURES, HALF), || rng.random_range(-reach..reach)),
        output: Matrix::zeros((OUTPUTS, HALF)),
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

/// Of the log loss. Returns people's part of that loss.
fn add_gradient(net: &OutcomeNet, batch: &[&Example], gradient: &mut OutcomeNet) -> f32 {
    let features = Vec::from_iter(batch.iter().map(|own| flat(&own.features))).concat();
    let features = Matrix::from_shape_vec((features.len() / FEATURES, FEATURES), features)
        .expect("rows are whole");
    let (hidden, outputs) = net.forward(&features);
    let (mut errors, mut start, mut loss) = (Matrix::zeros(outputs.dim()), 0, 0.0);
    for example in batch {
        let rows = start..start + example.features.nrows() * OUTPUTS;
        for &(chooser, chosen) in &example.choices {
            let (mut shares, terms) =
                (chooser.probabilities(&flat(&outputs)[rows.clone()]), chooser.terms());
            loss -= if let Chooser::Person(_) = chooser { shares[chosen].ln() } else { 0.0 };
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
