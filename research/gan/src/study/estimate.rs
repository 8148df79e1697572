//! A measured value with its 95% interval.

pub(super) use kempelen_lab::evaluate::mean;
use kempelen_lab::play::MatchScore;
use rand::{RngExt, SeedableRng, rngs::StdRng};

const RESAMPLES: usize = 200;
const Z: f64 = 1.96;
/// Student's t for 2 to 10 values.
const T: [f64; 9] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262];
pub(super) const MOST_SEEDS: u64 = T.len() as u64 + 1;

#[derive(Clone, Copy, Debug)]
pub(super) struct IntervalEstimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

pub(super) fn deviation(values: &[f64]) -> f64 {
    let centre = mean(values.iter().copied());
    let squares = values.iter().map(|value| (value - centre).powi(2));
    (squares.sum::<f64>() / (values.len().max(2) - 1) as f64).sqrt()
}

impl IntervalEstimate {
    fn around(value: f64, reach: f64) -> IntervalEstimate {
        IntervalEstimate { value, low: value - reach, high: value + reach }
    }

    /// A statistic of independent units, which is given their places. Its spread is the
    /// bootstrap's.
    pub fn of(units: usize, statistic: impl Fn(&[usize]) -> f64) -> IntervalEstimate {
        let mut rng = StdRng::seed_from_u64(1);
        let mut resample = || (0..units).map(|_| rng.random_range(0..units)).collect::<Vec<_>>();
        let others: Vec<_> = (0..RESAMPLES).map(|_| statistic(&resample())).collect();
        IntervalEstimate::around(statistic(&Vec::from_iter(0..units)), Z * deviation(&others))
    }

    /// The same for a share of the units. The bootstrap finds no variance in none or all of them,
    /// so the interval is at least as wide as the rule of three has it.
    pub fn share(units: usize, statistic: impl Fn(&[usize]) -> f64) -> IntervalEstimate {
        let IntervalEstimate { value, high, .. } = IntervalEstimate::of(units, statistic);
        let wide = IntervalEstimate::around(value, (high - value).max(3.0 / units as f64));
        IntervalEstimate { value, low: wide.low.max(0.0), high: wide.high.min(1.0) }
    }

    /// The mean of one value for each seed.
    pub fn over_seeds(values: impl IntoIterator<Item = f64>) -> IntervalEstimate {
        let values = Vec::from_iter(values);
        let error = deviation(&values) / (values.len() as f64).sqrt();
        IntervalEstimate::around(mean(values.iter().copied()), T[values.len() - 2] * error)
    }

    /// The difference from an estimate that was measured independently.
    pub fn less(self, other: IntervalEstimate) -> IntervalEstimate {
        let reach = (self.high - self.low).hypot(other.high - other.low) / 2.0;
        IntervalEstimate::around(self.value - other.value, reach)
    }

    pub fn percent(self) -> String {
        self.written(100.0, 1)
    }

    pub fn whole_percent(self) -> String {
        self.written(100.0, 0)
    }

    pub fn plain(self) -> String {
        self.written(1.0, 3)
    }

    fn written(self, factor: f64, digits: usize) -> String {
        let [value, low, high] = [self.value, self.low, self.high].map(|number| factor * number);
        format!("{value:.digits$} ({low:.digits$} to {high:.digits$})")
    }
}

impl From<MatchScore> for IntervalEstimate {
    fn from(score: MatchScore) -> IntervalEstimate {
        let (value, [low, high]) = score.share();
        IntervalEstimate { value, low: low.max(0.0), high }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_are_the_textbooks() {
        let half =
            IntervalEstimate::share(400, |places| mean(places.iter().map(|place| place % 2 == 0)));
        assert!(half.value == 0.5 && (half.high - 0.549).abs() < 0.005, "{half:?}");
        assert_eq!(IntervalEstimate::share(60, |_| 1.0).whole_percent(), "100 (95 to 100)");
        assert_eq!(
            IntervalEstimate::over_seeds([1.0, 2.0, 3.0]).plain(),
            "2.000 (-0.484 to 4.484)"
        );
        assert_eq!(
            IntervalEstimate::around(9.0, 3.0).less(IntervalEstimate::around(2.0, 4.0)).plain(),
            "7.000 (2.000 to 12.000)"
        );
    }
}
