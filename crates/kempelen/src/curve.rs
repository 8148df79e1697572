use std::{array, ops};

pub use kempelen_model::Strength;
use serde::{Deserialize, Serialize};

pub const POINTS: usize = 29;
const LOWEST: f64 = 400.0;
const STEP: f64 = 100.0;

/// A quantity at each strength from 400 to 3200.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Curve([f64; POINTS]);

#[derive(Clone, Copy)]
pub struct Shape {
    pub slope: f64,
    /// How fast the slope falls. For a log-likelihood, how much it tells.
    pub bend: f64,
}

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

    /// The same as the model takes them: a round number of them suits its vector loops.
    pub(crate) fn ratings() -> [f32; 32] {
        array::from_fn(|point| (LOWEST + STEP * point as f64) as f32)
    }

    /// The log of a normal density, up to a constant that is the same for every spread.
    pub fn log_normal(mean: f64, spread: f64) -> Curve {
        Curve::of(|strength| -((strength - mean) / spread).powi(2) / 2.0 - spread.ln())
    }

    pub fn values(&self) -> [f64; POINTS] {
        self.0
    }

    pub fn map(self, change: impl FnMut(f64) -> f64) -> Curve {
        Curve(self.0.map(change))
    }

    pub fn zip(self, other: Curve, mut combine: impl FnMut(f64, f64) -> f64) -> Curve {
        Curve(array::from_fn(|point| combine(self.0[point], other.0[point])))
    }

    /// The value at any strength, by a straight line between the points.
    pub fn at(&self, Strength(strength): Strength) -> f64 {
        let place = ((strength - LOWEST) / STEP).clamp(0.0, (POINTS - 1) as f64);
        let below = (place as usize).min(POINTS - 2);
        self.0[below] + (self.0[below + 1] - self.0[below]) * (place - below as f64)
    }

    /// For a curve of logs, the log of its total.
    pub fn log_total(&self) -> f64 {
        log_sum(&self.0)
    }

    /// The parabola that the curve follows within a few hundred points.
    pub fn shape_at(&self, Strength(strength): Strength) -> Shape {
        const REACH: f64 = 2.0 * STEP;

        let middle = strength.clamp(LOWEST + REACH, LOWEST + STEP * (POINTS - 1) as f64 - REACH);
        let [below, at, above] = [-REACH, 0.0, REACH].map(|step| self.at(Strength(middle + step)));
        Shape {
            slope: (above - below) / (2.0 * REACH),
            bend: (2.0 * at - below - above).max(0.0) / REACH.powi(2),
        }
    }

    /// The value at any strength, by a parabola through the three nearest points. That is exact for
    /// a normal log density, whose peak straight lines would cut off.
    pub fn smoothly_at(&self, Strength(strength): Strength) -> f64 {
        let place = ((strength - LOWEST) / STEP).clamp(0.0, (POINTS - 1) as f64);
        let nearest = (place.round() as usize).clamp(1, POINTS - 2);
        let ([below, at, above], off) = (
            [nearest - 1, nearest, nearest + 1].map(|point| self.0[point]),
            place - nearest as f64,
        );
        at + off * (above - below) / 2.0 + off * off * (above - 2.0 * at + below) / 2.0
    }

    /// For a curve of log densities, the strengths with these shares of the mass below them.
    pub fn quantiles<const N: usize>(&self, shares: [f64; N]) -> [Strength; N] {
        const SLICE: f64 = STEP / 4.0;

        let (peak, mut total) = (self.0.into_iter().fold(f64::MIN, f64::max), 0.0);
        let below: [_; 4 * (POINTS - 1)] = array::from_fn(|slice| {
            total +=
                (self.smoothly_at(Strength(LOWEST + SLICE * (slice as f64 + 0.5))) - peak).exp();
            total
        });
        shares.map(|share| {
            let slice = below.partition_point(|&mass| mass < share * total).min(below.len() - 1);
            let before = slice.checked_sub(1).map_or(0.0, |slice| below[slice]);
            let part = (share * total - before) / (below[slice] - before);
            Strength(LOWEST + SLICE * (slice as f64 + part))
        })
    }
}

/// `ln(Σ exp(term))`, without overflow.
pub fn log_sum(terms: &[f64]) -> f64 {
    let largest = terms.iter().copied().fold(f64::MIN, f64::max);
    largest + terms.iter().map(|term| (term - largest).exp()).sum::<f64>().ln()
}

/// The probability that has these log odds.
pub fn logistic(odds: f64) -> f64 {
    1.0 / (1.0 + (-odds).exp())
}

impl ops::Add for Curve {
    type Output = Curve;

    fn add(self, other: Curve) -> Curve {
        self.zip(other, |a, b| a + b)
    }
}

impl ops::Mul for Curve {
    type Output = Curve;

    fn mul(self, other: Curve) -> Curve {
        self.zip(other, |a, b| a * b)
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
            assert!((curve.quantiles([share])[0].0 - (1730.0 + 200.0 * deviations)).abs() < 2.0);
        }
    }

    #[test]
    fn the_shape_of_a_normal_curve_gives_its_mean_and_spread() {
        let Shape { slope, bend } = Curve::log_normal(1800.0, 250.0).shape_at(Strength(1500.0));
        assert_eq!([1500.0 + slope / bend, bend.powf(-0.5)].map(f64::round), [1800.0, 250.0]);
    }

    #[test]
    fn values_are_interpolated_and_held_at_the_ends() {
        let curve = Curve::of(|strength| strength / 100.0);
        assert_eq!(
            [0.0, 1250.0, 9000.0].map(|strength| curve.at(Strength(strength))),
            [4.0, 12.5, 32.0]
        );
    }
}
