//! Whether a finding of the paper held. Each is a few claims, judged by their intervals.

use super::estimate::IntervalEstimate;

pub(super) struct Claim {
    pub about: String,
    pub estimate: String,
    /// None if the interval lies on both sides of the threshold.
    held: Option<bool>,
    is_made: bool,
}

impl Claim {
    pub fn above(
        threshold: f64,
        about: impl Into<String>,
        estimate: IntervalEstimate,
        write: fn(IntervalEstimate) -> String,
    ) -> Claim {
        let held = (estimate.low > threshold || estimate.high < threshold)
            .then_some(estimate.value > threshold);
        Claim { about: about.into(), estimate: write(estimate), held, is_made: true }
    }

    pub fn below(
        threshold: f64,
        about: impl Into<String>,
        estimate: IntervalEstimate,
        write: fn(IntervalEstimate) -> String,
    ) -> Claim {
        let reverse = Claim::above(threshold, about, estimate, write);
        Claim { held: reverse.held.map(|held| !held), ..reverse }
    }

    /// This claim, and one that a useless discriminator would pass too. That one is made only if
    /// this one held.
    pub fn and_then(self, next: Claim) -> [Claim; 2] {
        let is_made = self.held == Some(true);
        [self, Claim { is_made, ..next }]
    }
}

pub(super) fn verdict<'a>(claims: impl IntoIterator<Item = &'a Claim>) -> &'static str {
    let made = Vec::from_iter(claims.into_iter().filter(|claim| claim.is_made));
    let count = |held| made.iter().filter(|claim| claim.held == Some(held)).count();
    match (count(true), count(false)) {
        _ if made.is_empty() => "not made",
        (held, _) if held == made.len() => "held",
        (0, 0) => "unclear",
        (0, _) => "did not hold",
        _ => "held in part",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_interval_decides() {
        let estimate = IntervalEstimate { value: 0.6, low: 0.55, high: 0.65 };
        let above = |threshold| Claim::above(threshold, "", estimate, IntervalEstimate::plain);
        let below = |threshold| Claim::below(threshold, "", estimate, IntervalEstimate::plain);
        assert_eq!(verdict(&[above(0.5), below(0.7)]), "held");
        assert_eq!(verdict(&[above(0.5), above(0.58)]), "held in part");
        assert_eq!(verdict(&[above(0.58), below(0.62)]), "unclear");
        assert_eq!(verdict(&[above(0.58), below(0.5)]), "did not hold");
        assert_eq!(verdict(&above(0.7).and_then(below(0.7))), "did not hold");
    }
}
