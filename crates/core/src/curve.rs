use std::{array, ops};

const POINTS: usize = 29;
const LOWEST: f64 = 400.0;
const STEP: f64 = 100.0;

/// A quantity at each strength from 400 to 3200.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Curve([f64; POINTS]);

impl Curve {
    pub fn strengths() -> [f64; POINTS] {
        array::from_fn(|point| LOWEST + STEP * point as f64)
    }

    /// From a value for each of the [strengths](Curve::strengths).
    pub fn new(values: [f64; POINTS]) -> Curve {
        Curve(values)
    }

    pub fn of(value_at: impl FnMut(f64) -> f64) -> Curve {
        Curve(Curve::strengths().map(value_at))
    }

    /// Several curves from one evaluation at each strength.
    pub fn several<const N: usize>(values_at: impl FnMut(f64) -> [f64; N]) -> [Curve; N] {
        let values = Curve::strengths().map(values_at);
        array::from_fn(|which| Curve(values.map(|at_strength| at_strength[which])))
    }

    /// The log of a normal density, up to a constant that is the same for every spread.
    pub fn log_normal(mean: f64, spread: f64) -> Curve {
        Curve::of(|strength| -((strength - mean) / spread).powi(2) / 2.0 - spread.ln())
    }

    pub fn map(self, change: impl FnMut(f64) -> f64) -> Curve {
        Curve(self.0.map(change))
    }

    pub fn zip(self, other: Curve, mut combine: impl FnMut(f64, f64) -> f64) -> Curve {
        Curve(array::from_fn(|point| combine(self.0[point], other.0[point])))
    }

    /// The value at any strength, by a straight line between the points.
    pub fn at(&self, strength: f64) -> f64 {
        let place = ((strength - LOWEST) / STEP).clamp(0.0, (POINTS - 1) as f64);
        let below = (place as usize).min(POINTS - 2);
        self.0[below] + (self.0[below + 1] - self.0[below]) * (place - below as f64)
    }

    /// For a curve of logs, the log of its total.
    pub fn log_total(&self) -> f64 {
        log_sum(&self.0)
    }

    /// For a curve of log densities, the strength with this share of the mass below it.
    pub fn quantile(&self, share: f64) -> f64 {
        let total = self.log_total();
        let mut left = share;
        for (strength, log_mass) in Curve::strengths().into_iter().zip(self.0) {
            let mass = (log_mass - total).exp();
            if mass >= left {
                return strength + STEP * (left / mass - 0.5);
            }
            left -= mass;
        }
        LOWEST + STEP * (POINTS as f64 - 0.5)
    }
}

/// `ln(Σ exp(term))`, without overflow.
pub fn log_sum(terms: &[f64]) -> f64 {
    let largest = terms.iter().copied().fold(f64::MIN, f64::max);
    largest + terms.iter().map(|term| (term - largest).exp()).sum::<f64>().ln()
}

impl ops::Add for Curve {
    type Output = Curve;

    fn add(self, other: Curve) -> Curve {
        self.zip(other, |a, b| a + b)
    }
}

impl ops::AddAssign for Curve {
    fn add_assign(&mut self, other: Curve) {
        *self = *self + other;
    }
}

impl std::iter::Sum for Curve {
    fn sum<I: Iterator<Item = Curve>>(curves: I) -> Curve {
        curves.fold(Curve::default(), ops::Add::add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_of_a_normal_curve() {
        let curve = Curve::log_normal(1730.0, 200.0);
        for (share, deviations) in [(0.05, -1.645), (0.5, 0.0), (0.95, 1.645)] {
            assert!((curve.quantile(share) - (1730.0 + 200.0 * deviations)).abs() < 12.0);
        }
    }

    #[test]
    fn values_are_interpolated_and_held_at_the_ends() {
        let curve = Curve::of(|strength| strength / 100.0);
        assert_eq!([0.0, 1250.0, 9000.0].map(|strength| curve.at(strength)), [4.0, 12.5, 32.0]);
    }
}
