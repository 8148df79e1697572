//! Curves of logs in whole steps, which take little room in memory and in files.
//!
//! Every analysis rounds to them at once, so stored evidence gives the same figures as fresh.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::curve::{Curve, POINTS, Strength};

/// Steps in one unit of a log. Rounding moves a season's score by about a hundredth.
pub(crate) const STEPS: f64 = 512.0;

/// A quantity of zero or more at each strength, to a thousandth of itself.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(from = "Bends", into = "Bends")]
pub(crate) struct LogCurve([i16; POINTS]);

/// Second differences, which are small numbers for a smooth curve.
#[derive(Serialize, Deserialize)]
struct Bends([i32; POINTS]);

impl LogCurve {
    pub fn of(values: &[f32]) -> LogCurve {
        LogCurve(std::array::from_fn(|point| {
            (values[point].max(0.0).ln() * STEPS as f32).round() as i16
        }))
    }

    pub fn reciprocal(self) -> LogCurve {
        LogCurve(self.0.map(i16::saturating_neg))
    }

    pub fn at(&self, strength: Strength) -> f64 {
        self.values().at(strength)
    }

    pub fn values(&self) -> Curve {
        Curve::new(self.0.map(|steps| (f32::from(steps) / STEPS as f32).exp().into()))
    }
}

impl Bends {
    fn of(mut steps: [i32; POINTS]) -> Bends {
        for first in [1, 2] {
            (first..POINTS)
                .rev()
                .for_each(|point| steps[point] = steps[point].wrapping_sub(steps[point - 1]));
        }
        Bends(steps)
    }

    fn steps(self) -> [i32; POINTS] {
        let mut steps = self.0;
        for first in [2, 1] {
            (first..POINTS)
                .for_each(|point| steps[point] = steps[point].wrapping_add(steps[point - 1]));
        }
        steps
    }
}

impl From<LogCurve> for Bends {
    fn from(logs: LogCurve) -> Bends {
        Bends::of(logs.0.map(i32::from))
    }
}

impl From<Bends> for LogCurve {
    fn from(bends: Bends) -> LogCurve {
        LogCurve(bends.steps().map(|steps| steps as i16))
    }
}

pub(crate) fn rounded(logs: Curve) -> Curve {
    logs.map(|log| (log * STEPS).round() / STEPS)
}

/// For a curve of logs that is [`rounded`].
pub(crate) fn serialize<S: Serializer>(logs: &Curve, serializer: S) -> Result<S::Ok, S::Error> {
    Bends::of(logs.values().map(|log| (log * STEPS) as i32)).serialize(serializer)
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Curve, D::Error> {
    Ok(Curve::new(Bends::deserialize(deserializer)?.steps().map(|steps| f64::from(steps) / STEPS)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_curve_is_stored_exactly_and_in_about_a_byte_a_point() {
        let chance = |point: usize| 0.9 / (1.0 + (4.0 - point as f32 / 4.0).exp());
        let logs = LogCurve::of(&Vec::from_iter((0..POINTS).map(chance)));
        let bytes = postcard::to_stdvec(&logs).unwrap();
        assert!(bytes.len() <= POINTS + 2);
        assert_eq!(postcard::from_bytes::<LogCurve>(&bytes).unwrap().0, logs.0);
        for (point, value) in logs.values().values().into_iter().enumerate() {
            assert!((value / f64::from(chance(point)) - 1.0).abs() < 1e-3);
        }
        assert!(LogCurve::of(&[0.0; POINTS]).values().at(Strength(1500.0)) < 1e-20);
    }
}
