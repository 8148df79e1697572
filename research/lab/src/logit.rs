//! Choices whose probabilities are the softmax of a weighted sum.

use kempelen_model::net::softmax;
use ndarray::{Array1, Array2, Axis, linalg::general_mat_mul};

use crate::linear::solve;

/// On the squares of the weights, as a number of choices.
const PENALTY: f64 = 2.0;
const MOST_STEPS: usize = 40;

pub(crate) struct LogitChoice {
    /// A row of numbers for each.
    pub options: Array2<f32>,
    pub chosen: usize,
}

/// The weights that make the choices likeliest, by Newton's method.
pub(crate) fn fit<const N: usize>(choices: &[LogitChoice]) -> [f32; N] {
    let mut weights = Array1::<f32>::zeros(N);
    for _ in 0..MOST_STEPS {
        let (mut slope, mut bend) = (Array1::<f32>::zeros(N), Array2::<f32>::zeros((N, N)));
        for LogitChoice { options, chosen } in choices {
            let probabilities = Array1::from(softmax(options.dot(&weights).to_vec()));
            let centred = options - probabilities.dot(options);
            slope += &centred.row(*chosen);
            let weighted = &centred * &probabilities.insert_axis(Axis(1));
            general_mat_mul(1.0, &weighted.t(), &centred, 1.0, &mut bend);
        }
        let slope = slope.mapv(f64::from) - PENALTY * weights.mapv(f64::from);
        let bend = bend.mapv(f64::from) + PENALTY * Array2::<f64>::eye(N);
        let Some(step) = solve(&bend, &slope) else { break };
        // Far from the top, a whole step can overshoot.
        let (gain, length) = (step.dot(&slope), step.dot(&step).sqrt());
        weights += &step.mapv(|step| (step / length.max(1.0)) as f32);
        if gain < 0.01 {
            break;
        }
    }
    std::array::from_fn(|n| (weights[n] * 1e4).round() / 1e4)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};

    use super::*;

    #[test]
    fn the_weights_behind_some_choices_are_recovered() {
        let (rng, truth) = (&mut StdRng::seed_from_u64(1), ndarray::arr1(&[2.0, -1.0, 0.0]));
        let choose = |_| {
            let options = Array2::from_shape_fn((5, 3), |_| rng.random_range(-2.0..2.0));
            let probabilities = softmax(options.dot(&truth).to_vec());
            let chosen = *[0, 1, 2, 3, 4].choose_weighted(rng, |&m| probabilities[m]).unwrap();
            LogitChoice { options, chosen }
        };
        let found: [f32; 3] = fit(&(0..3000).map(choose).collect::<Vec<_>>());
        assert!(found.iter().zip(truth).all(|(a, b)| (a - b).abs() < 0.15), "{found:?}");
    }
}
