//! Adam with decoupled weight decay (Loshchilov & Hutter, 2019).

use kempelen_model::net::{Matrix, Network, flat_mut, within};
use multiversion::multiversion;

const MEAN_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.995;
const WEIGHT_DECAY: f32 = 0.03;

/// A network in training. As a [`Network`] itself, it can be written to a checkpoint.
#[derive(Clone)]
pub(super) struct Adam<N> {
    pub network: N,
    mean: N,
    variance: N,
    steps: Matrix,
}

pub(super) fn zeros_like<N: Network>(network: &N) -> N {
    let mut zeros = network.clone();
    zeros.tensors().into_iter().for_each(|(_, tensor)| tensor.fill(0.0));
    zeros
}

impl<N: Network> Adam<N> {
    pub fn new(network: N) -> Adam<N> {
        let (mean, variance) = (zeros_like(&network), zeros_like(&network));
        Adam { network, mean, variance, steps: Matrix::zeros((1, 1)) }
    }

    pub fn steps(&self) -> usize {
        self.steps[[0, 0]] as usize
    }

    /// Takes one step against `gradient`, and leaves it zero for the next batch.
    pub fn step(&mut self, gradient: &mut N, learning_rate: f32) {
        self.steps += 1.0;
        let unbiased = |decay: f32| 1.0 - decay.powf(self.steps[[0, 0]]);
        let stride = learning_rate * unbiased(VARIANCE_DECAY).sqrt() / unbiased(MEAN_DECAY);
        let keep = 1.0 - learning_rate * WEIGHT_DECAY;
        let mut all = [&mut self.network, gradient, &mut self.mean, &mut self.variance]
            .map(|network| network.tensors().into_iter().map(|(_, tensor)| flat_mut(tensor)));
        while let [Some(weights), Some(gradient), Some(mean), Some(variance)] =
            all.each_mut().map(Iterator::next)
        {
            update(weights, gradient, mean, variance, stride, keep);
        }
    }
}

impl<N: Network> Network for Adam<N> {
    fn tensors(&mut self) -> Vec<(String, &mut Matrix)> {
        [("network", &mut self.network), ("mean", &mut self.mean), ("variance", &mut self.variance)]
            .into_iter()
            .flat_map(|(part, network)| within(part, network.tensors()))
            .chain([("steps".to_owned(), &mut self.steps)])
            .collect()
    }
}

#[multiversion(targets = "simd")]
fn update(
    weights: &mut [f32],
    gradient: &mut [f32],
    mean: &mut [f32],
    variance: &mut [f32],
    stride: f32,
    keep: f32,
) {
    /// Keeps the averages of unseen facts from decaying into slow subnormal numbers.
    const FLOOR: f32 = 1e-15;

    for (((weight, gradient), mean), variance) in
        weights.iter_mut().zip(gradient).zip(mean).zip(variance)
    {
        let slope = std::mem::take(gradient) + FLOOR;
        *mean += (1.0 - MEAN_DECAY) * (slope - *mean);
        *variance += (1.0 - VARIANCE_DECAY) * (slope * slope - *variance);
        *weight = *weight * keep - stride * *mean / (variance.sqrt() + 1e-3);
    }
}
