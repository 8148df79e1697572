//! From the likelihood of moves to a distribution over strength.
//!
//! Taken at face value the likelihood is too sure, because a player's moves are not independent
//! and their style is not their rating. So it is weighted down, the more the more moves there are.

use serde::{Deserialize, Serialize};

use crate::curve::Curve;

/// Parts of a game, which say different amounts about a rating.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stage {
    Book,
    Middlegame,
    Late,
    /// Decided or repeated positions.
    Settled,
}

const STAGES: usize = 4;

/// For each stage, the number of moves and their log-likelihood at each strength.
#[derive(Clone, Debug, Default)]
pub struct Likelihoods([(f64, Curve); STAGES]);

impl Likelihoods {
    pub(crate) fn moves(&self) -> usize {
        self.0.iter().map(|&(moves, _)| moves as usize).sum()
    }

    pub(crate) fn add_move(&mut self, stage: Stage, probability: Curve) {
        let (moves, sum) = &mut self.0[stage as usize];
        *moves += 1.0;
        *sum += probability.map(f64::ln);
    }
}

impl<'a> std::iter::Sum<&'a Likelihoods> for Likelihoods {
    fn sum<I: Iterator<Item = &'a Likelihoods>>(parts: I) -> Likelihoods {
        let mut total = Likelihoods::default();
        for part in parts {
            for ((moves, sum), &(more, curve)) in total.0.iter_mut().zip(&part.0) {
                *moves += more;
                *sum += curve;
            }
        }
        total
    }
}

/// How strength is spread among a pool's players.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Prior {
    pub mean: f64,
    pub spread: f64,
}

/// How far one stage's likelihood is believed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Trust {
    /// The weight of the first move.
    pub weight: f64,
    /// After this many moves the weight has halved, so that the total levels off.
    pub half_life: f64,
    /// Added to each move's log-likelihood for each 1000 points, to undo a bias.
    pub tilt: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RatingFit {
    pub stages: [Trust; STAGES],
}

impl RatingFit {
    /// The log density of strength, up to a constant.
    pub fn posterior(&self, prior: Prior, likelihoods: &Likelihoods) -> Curve {
        let stages = self.stages.iter().zip(&likelihoods.0).map(|(trust, &(moves, sum))| {
            let weight = trust.weight / (1.0 + moves / trust.half_life);
            let tilt = Curve::of(|strength| moves * trust.tilt * strength / 1000.0);
            (sum + tilt).map(|log_likelihood| weight * log_likelihood)
        });
        Curve::log_normal(prior.mean, prior.spread) + stages.sum()
    }

    /// How surprising the true strength is under the posterior; what fitting minimises.
    pub fn loss(&self, prior: Prior, likelihoods: &Likelihoods, strength: f64) -> f64 {
        let posterior = self.posterior(prior, likelihoods);
        posterior.log_total() - posterior.at(strength)
    }
}
