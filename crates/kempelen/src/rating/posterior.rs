//! From what the moves say to a distribution over strength.
//!
//! Taken at face value the likelihood is too sure, because a player's moves are not independent
//! and their style is not their rating. So its parts, and some other signs, get fitted weights, and
//! their total levels off as games pile up.

use serde::{Deserialize, Serialize};

use crate::{analysis::Likelihoods, curve::Curve};

pub const TERMS: usize = 13;
/// The term that is the same for every game.
const TILT_A_GAME: usize = 4;

/// How strength is spread among a pool's players.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Prior {
    pub mean: f64,
    pub spread: f64,
    /// Whether it has the tails of Student's t, and not those of a normal distribution.
    #[serde(default)]
    pub heavy_tails: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RatingFit {
    /// One for each of the [terms](Likelihoods::terms).
    pub weights: [f64; TERMS],
    /// After this many more games than one, each counts half as much.
    pub half_life: f64,
}

impl Prior {
    pub fn of(strengths: impl Iterator<Item = f64> + Clone) -> Prior {
        let count = strengths.clone().count() as f64;
        let mean = strengths.clone().sum::<f64>() / count;
        let variance = strengths.map(|strength| (strength - mean).powi(2)).sum::<f64>() / count;
        Prior { mean, spread: variance.sqrt(), heavy_tails: false }
    }

    pub fn curve(self) -> Curve {
        /// Degrees of freedom: so few that ten games can reach either end of the scale.
        const FREEDOM: f64 = 2.0;

        let student = |strength: f64| {
            -(FREEDOM + 1.0) / 2.0
                * (((strength - self.mean) / self.spread).powi(2) / FREEDOM).ln_1p()
        };
        if self.heavy_tails {
            Curve::of(student)
        } else {
            Curve::log_normal(self.mean, self.spread)
        }
    }
}

impl Likelihoods {
    /// The curves whose weighted sum is the evidence, each of about unit size for a game.
    pub fn terms(&self, half_life: f64) -> [Curve; TERMS] {
        let share = 1.0 / (1.0 + (self.games + self.short_games() - 1.0).max(0.0) / half_life);
        let rise = Curve::of(|strength| (strength - 1900.0) / 1000.0);
        // A sign tilts the evidence, and a bend keeps the tilts from running away with it.
        let tilt = |sign: f64| rise.map(|rise| sign * rise);
        let bend = |size: f64| rise.map(|rise| -size * rise * rise / 2.0);
        let (open, [agreement, losses, falls]) = (self.open(), self.engine);
        // The number of book moves is no term, since it says more of the opponent than of the player.
        let terms = [
            self.book.log_likelihood,
            open.log_likelihood,
            self.settled.log_likelihood,
            tilt(10.0 * (self.prediction - 1900.0 * self.games) / 1000.0) + bend(10.0 * self.games),
            tilt(5.0 * self.games),
            tilt(self.length),
            tilt(open.count / 5.0),
            tilt(self.settled.count / 5.0),
            tilt(agreement),
            tilt(3.0 * losses),
            tilt(3.0 * falls),
            bend(5.0 * self.games),
            bend(open.count / 5.0),
        ];
        terms.map(|term| term.map(|value| share * value))
    }
}

impl RatingFit {
    /// What to add to the prior's log density.
    pub fn evidence(&self, likelihoods: &Likelihoods) -> Curve {
        let terms = likelihoods.terms(self.half_life).into_iter().zip(self.weights);
        terms.map(|(term, weight)| term.map(|value| weight * value)).sum()
    }

    /// With all evidence counting `trust` times as much, and each game tilted upwards.
    pub(crate) fn adjusted(&self, trust: f64, tilt: f64) -> RatingFit {
        let mut weights = self.weights.map(|weight| trust * weight);
        weights[TILT_A_GAME] += tilt;
        RatingFit { weights, ..*self }
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.half_life > 0.0 && self.weights.iter().all(|weight| weight.abs() < 1e6)
    }
}
