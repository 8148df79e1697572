//! The honest players' tail, among real ones of whom some had help.
//!
//! Online, those few would set the thresholds for everyone. So the scores are fitted as two groups,
//! as for Efron's empirical null: the honest one, and a small one whose scores spread far wider.

use kempelen::{curve::logistic, screen::NullDistribution};

use super::screen::{Observation, unfitted};
use crate::bhhh;

/// The log odds of help that the fit starts from, and is drawn to: about 4 players in 100.
const USUAL_ODDS: f64 = -3.2;
/// The share of helped records that reach the tail, and their mean excess for each game. Both are
/// about those of the bank's records with simulated help.
const HELPED: (f64, f64) = (0.75, 1.4);

/// A score, the number of its games, and whether it may be of the helped group.
pub(crate) type ObservedRecord = (Observation, usize, bool);

#[derive(Clone)]
pub(crate) struct TwoGroups {
    pub honest: NullDistribution,
    /// What is added to the usual odds.
    odds: f64,
}

impl TwoGroups {
    /// With this share of the cases in the `tail`.
    pub fn fit(cases: &[ObservedRecord], tail: f64) -> TwoGroups {
        let start = TwoGroups { honest: unfitted(cases.iter().map(|own| &own.0), tail), odds: 0.0 };
        bhhh::fit(start, TwoGroups::parameters, cases, |model, case| {
            model.densities(case).iter().sum::<f64>().ln()
        })
    }

    pub fn helped_share(&self) -> f64 {
        logistic(USUAL_ODDS + self.odds)
    }

    /// The probability that a case is of the honest group.
    pub fn honesty(&self, case: &ObservedRecord) -> f64 {
        let [honest, helped] = self.densities(case);
        honest / (honest + helped)
    }

    fn parameters(&mut self) -> Vec<&mut f64> {
        self.honest.parameters().into_iter().chain([&mut self.odds]).collect()
    }

    /// Of each group, times its share.
    fn densities(
        &self,
        &(Observation { score, kind }, games, may_be_helped): &ObservedRecord,
    ) -> [f64; 2] {
        let share = if may_be_helped { self.helped_share() } else { 0.0 };
        let (excess, mean) = (score - self.honest.threshold, HELPED.1 * games as f64);
        let helped =
            if excess < 0.0 { 1.0 - HELPED.0 } else { HELPED.0 / mean * (-excess / mean).exp() };
        [(1.0 - share) * self.honest.log_likelihood(score, kind).exp(), share * helped]
    }
}
