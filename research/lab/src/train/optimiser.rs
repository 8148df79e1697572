//! Muon (Jordan et al., 2024) for the dense layers, and Adam with decoupled weight decay
//! (Loshchilov & Hutter, 2019) for the rest.

use kempelen_model::net::{
    Matrix, Network, flat, flat_mut, product,
    simd::{add_product, vectorised},
    transposed, within,
};
use rayon::prelude::*;

const MEAN_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.995;
/// The learning rate is the tables'. Dense layers, and then biases and outputs, get these shares.
const DENSE_RATE_SHARE: f32 = 0.25;
const OTHER_RATE_SHARE: f32 = 0.3;
/// Gradients under this size belong to features that are too rare to learn much about, and move
/// less.
const EPSILON: f32 = 0.02;

/// A network in training. As a [`Network`] itself, it can be written to a checkpoint.
#[derive(Clone)]
pub(crate) struct Optimiser<N> {
    pub network: N,
    mean: N,
    variance: N,
    steps: Matrix,
}

pub(crate) fn zeros_like<N: Network>(network: &N) -> N {
    let mut zeros = network.clone();
    zeros.tensors().into_iter().for_each(|(_, tensor)| tensor.fill(0.0));
    zeros
}

/// The last word of a tensor's stored name, which tells its part in the network.
pub(super) fn part(name: &str) -> &str {
    name.rsplit(['.', '_']).next().unwrap_or(name)
}

impl<N: Network> Optimiser<N> {
    pub fn new(network: N) -> Optimiser<N> {
        let (mean, variance) = (zeros_like(&network), zeros_like(&network));
        Optimiser { network, mean, variance, steps: Matrix::zeros((1, 1)) }
    }

    pub fn steps(&self) -> usize {
        self.steps[[0, 0]] as usize
    }

    /// Takes one step against the sum of `gradients`, and leaves them zero for the next batch.
    pub fn step(&mut self, gradients: &mut [N], rate: f32, decay: f32) {
        self.steps += 1.0;
        let unbiased = |decay: f32| 1.0 - decay.powf(self.steps[[0, 0]]);
        let correction = unbiased(VARIANCE_DECAY).sqrt() / unbiased(MEAN_DECAY);
        let mut parts: Vec<_> =
            gradients.iter_mut().map(|part| part.tensors().into_iter()).collect();
        let state = self.mean.tensors().into_iter().zip(self.variance.tensors());
        let jobs: Vec<_> = (self.network.tensors().into_iter().zip(state))
            .map(|job| (job, parts.iter_mut().flat_map(Iterator::next).collect::<Vec<_>>()))
            .collect();

        jobs.into_par_iter().with_max_len(1).for_each(|(job, mut parts)| {
            let ((name, weights), ((_, mean), (_, variance))) = job;
            let (_, grads) = parts.remove(0);
            for (_, more) in parts {
                let pairs = flat_mut(grads).iter_mut().zip(flat_mut(more));
                pairs.for_each(|(sum, more)| *sum += std::mem::take(more));
            }
            let keep = 1.0 - rate * decay;
            match part(&name) {
                "own" | "rivals" | "shift" | "lens" | "input" => {
                    muon(weights, grads, mean, rate * DENSE_RATE_SHARE, keep)
                }
                "table" => adam(weights, grads, mean, variance, rate * correction, keep),
                _ => {
                    adam(weights, grads, mean, variance, OTHER_RATE_SHARE * rate * correction, keep)
                }
            }
        });
    }
}

impl<N: Network> Network for Optimiser<N> {
    fn tensors(&mut self) -> Vec<(String, &mut Matrix)> {
        [("network", &mut self.network), ("mean", &mut self.mean), ("variance", &mut self.variance)]
            .into_iter()
            .flat_map(|(part, network)| within(part, network.tensors()))
            .chain([("steps".to_owned(), &mut self.steps)])
            .collect()
    }
}

/// Keeps the averages of unseen features from decaying into slow subnormal numbers.
const FLOOR: f32 = 1e-15;

fn adam(
    weights: &mut Matrix,
    grads: &mut Matrix,
    mean: &mut Matrix,
    variance: &mut Matrix,
    step_size: f32,
    keep: f32,
) {
    let [weights, grads, mean, variance] = [weights, grads, mean, variance].map(flat_mut);

    vectorised(
        #[inline(always)]
        move || {
            for (((weight, grad), mean), variance) in
                weights.iter_mut().zip(grads).zip(mean).zip(variance)
            {
                let grad = std::mem::take(grad) + FLOOR;
                *mean += (1.0 - MEAN_DECAY) * (grad - *mean);
                *variance += (1.0 - VARIANCE_DECAY) * (grad * grad - *variance);

                *weight = *weight * keep - step_size * *mean / (variance.sqrt() + EPSILON);
            }
        },
    );
}

/// Steps by `step_size` a weight, on average.
fn muon(weights: &mut Matrix, grads: &mut Matrix, mean: &mut Matrix, step_size: f32, keep: f32) {
    let blend = |old: f32, grad: f32| old + (1.0 - MEAN_DECAY) * (grad + FLOOR - old);
    mean.zip_mut_with(grads, |mean, &grad| *mean = blend(*mean, grad));
    // Nesterov's momentum: the mean as it would be after one more step like this.
    grads.zip_mut_with(mean, |grad, &mean| *grad = blend(mean, *grad));
    let step_size = step_size * (weights.nrows().max(weights.ncols()) as f32).sqrt();
    weights.zip_mut_with(&orthogonalised(grads), |weight, step| {
        *weight = *weight * keep - step_size * step
    });
    grads.fill(0.0);
}

/// Nearly the same directions with every singular value near one, by Newton-Schulz iteration.
fn orthogonalised(matrix: &Matrix) -> Matrix {
    const QUINTIC: [f32; 3] = [3.4445, -4.775, 2.0315];

    let length = flat(matrix).iter().map(|value| value * value).sum::<f32>().sqrt();
    let mut result = matrix / (length + 1e-7);
    for _ in 0..5 {
        let gram = product(&transposed(&result), &result);
        let factor = product(&gram, &gram) * QUINTIC[2] + gram * QUINTIC[1];
        let mut next = &result * QUINTIC[0];
        add_product(&mut next, &result, &factor);
        result = next;
    }
    result
}
