//! The honest players' tail, among real ones of whom some had help.
//!
//! Online, those few would set the thresholds for everyone. So the scores are fitted as two groups,
//! as for Efron's empirical null: the honest one, and a small one whose scores spread far wider.

use std::array;

use kempelen::screen::NullDistribution;

use super::screen::{Observation, TAIL, unfitted};
use crate::bhhh;

/// For light help and for heavy: the share of records that reach the tail, and their mean excess for
/// each game. They are about those of the bank's records with simulated help.
const HELPED: [(f64, f64); 2] = [(0.85, 0.7), (0.99, 2.6)];
/// One study puts both kinds together at 4 players in 100. It counts as so many players.
const USUAL: (f64, f64) = (0.02, 500.0);
/// Of the EM algorithm.
const ROUNDS: usize = 10;

/// One player's scores.
pub(crate) struct ObservedRecord {
    /// After some of the games, and last after all.
    pub looks: Vec<Observation>,
    pub games: usize,
    pub may_be_helped: bool,
}

pub(crate) struct TwoGroups {
    pub honest: NullDistribution,
    /// Of the players who may be helped, for each kind of help.
    shares: [f64; HELPED.len()],
}

impl TwoGroups {
    /// Without an engine, hardly any of the usual help shows.
    pub fn fit(records: &[ObservedRecord], with_engine: bool) -> TwoGroups {
        let usual = if with_engine { USUAL.0 } else { 0.0 };
        let honest = unfitted(records.iter().flat_map(|own| &own.looks), TAIL);
        let players = records.iter().filter(|own| own.may_be_helped).count() as f64;
        (0..ROUNDS).fold(TwoGroups { honest, shares: [USUAL.0; _] }, |groups, _| {
            let looks = records.iter().flat_map(|own| {
                let weight = groups.honesty(own);
                own.looks.iter().map(move |look| (look, weight))
            });
            let looks = Vec::from_iter(looks);
            let shares = array::from_fn(|kind| {
                let found: f64 = records.iter().map(|own| groups.helped(own)[kind]).sum();
                (found + usual * USUAL.1) / (players + USUAL.1)
            });
            let honest =
                bhhh::fit(groups.honest, NullDistribution::parameters, &looks, |model, own| {
                    own.1 * model.log_likelihood(own.0.score, own.0.kind)
                });
            TwoGroups { honest, shares }
        })
    }

    pub fn helped_share(&self) -> f64 {
        self.shares.iter().sum()
    }

    /// The probability that a player is of the honest group.
    pub fn honesty(&self, record: &ObservedRecord) -> f64 {
        1.0 - self.helped(record).iter().sum::<f64>()
    }

    /// The same for each kind of help, by the last score.
    fn helped(&self, record: &ObservedRecord) -> [f64; HELPED.len()] {
        let last = record.looks.last().filter(|_| record.may_be_helped);
        let Some(&Observation { score, kind }) = last else { return [0.0; _] };
        let excess = score - self.honest.threshold;
        let densities = HELPED.map(|(reaching, per_game)| {
            let mean = per_game * record.games as f64;
            if excess < 0.0 { 1.0 - reaching } else { reaching / mean * (-excess / mean).exp() }
        });
        let helped: [f64; HELPED.len()] = array::from_fn(|n| self.shares[n] * densities[n]);
        let honest = (1.0 - self.helped_share()) * self.honest.log_likelihood(score, kind).exp();
        helped.map(|own| own / (honest + helped.iter().sum::<f64>()))
    }
}
