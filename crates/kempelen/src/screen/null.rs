//! The null hypothesis: a hidden Markov model of an honest player.
//!
//! The hidden state is the player's affinity for engine-like moves, and their residual: true
//! strength less stated strength. Now and then both are drawn afresh, which lets them drift. Each
//! game adds a form of its own to the strength, and a few games look helped for all that.

use std::array;

use serde::{Deserialize, Serialize};

use super::likelihood::{
    AFFINITIES, CAREFUL, Covariates, ENGINE_LIKE, GameLikelihood, LOOKALIKES, Stated, TERMS,
};
use crate::curve::{Curve, POINTS};

const RESIDUALS: usize = 56;
/// Half the step between a curve's strengths.
const STEP: f64 = 50.0;
/// Stands in for the stated strength of a player who may have any.
const ANY_RATING: f64 = 1800.0;
/// No person is weaker or stronger, on any scale.
const HUMAN_RANGE: [f64; 2] = [500.0, 2900.0];

/// Help lifts a rating by all its worth up to the first strength, and by nothing from the second on.
const LIFTED: [f64; 2] = [1500.0, 2600.0];

/// A number for each residual.
pub(super) type Row = [f64; RESIDUALS];
/// The same for each affinity.
pub(super) type States = [Row; AFFINITIES];

/// Parameters that `kempelen lab calibrate` fits by marginal likelihood. Each list weighs the first
/// few [terms](Covariates::terms). All are of about unit size, and zero is the guess to start from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NullModel {
    residual_mean: [f64; TERMS],
    residual_spread: [f64; 4],
    /// The share of players who are underrated, and by how much.
    underrated: [f64; 2],
    /// The share whose rating says nothing.
    misrated: f64,
    form_spread: [f64; 3],
    engine_like_mean: [f64; TERMS],
    engine_like_spread: [f64; 2],
    careful_mean: [f64; 7],
    careful_spread: [f64; 2],
    /// The log odds of each kind of game that looks helped, and what the player's kind adds to all.
    lookalikes: [f64; LOOKALIKES.len()],
    lookalike_trend: [f64; 3],
    /// The probability of a new state before each game.
    drift: f64,
}

/// What is known of an honest player after some games.
#[derive(Clone)]
pub(super) struct NullFilter {
    /// Sums to one.
    pub states: States,
    /// The latest established strength; `None` while the player may have any.
    anchor: Option<f64>,
    is_new: bool,
}

/// How the states change before one game, and how likely each makes it.
pub(super) struct Step {
    /// The probability of a state drawn afresh.
    drift: f64,
    /// The established strength, if the player has one.
    anchor: Option<f64>,
    /// The prior of the residual, and that of the affinity given the residual.
    pub residuals: Row,
    pub affinities: States,
    /// For each residual, the probability of playing at each strength.
    form: [Row; POINTS],
    pub honest: States,
}

impl NullModel {
    pub fn parameters(&mut self) -> Vec<&mut f64> {
        let lists: [&mut [f64]; 10] = [
            &mut self.residual_mean,
            &mut self.residual_spread,
            &mut self.underrated,
            &mut self.form_spread,
            &mut self.engine_like_mean,
            &mut self.engine_like_spread,
            &mut self.careful_mean,
            &mut self.careful_spread,
            &mut self.lookalikes,
            &mut self.lookalike_trend,
        ];
        lists.into_iter().flatten().chain([&mut self.misrated, &mut self.drift]).collect()
    }

    /// Of one player's games in time order, up to a constant.
    pub fn log_likelihood(&self, games: &[GameLikelihood]) -> f64 {
        let mut filter = NullFilter::default();
        let each = games.iter().map(|game| {
            let step = filter.predict(self, game);
            filter.update(&step).ln()
        });
        each.sum()
    }

    fn affinities(&self, covariates: Covariates, strength: f64) -> [f64; AFFINITIES] {
        let terms = covariates.terms(strength.clamp(HUMAN_RANGE[0], HUMAN_RANGE[1]));
        let (mean, spread) =
            (dot(&self.engine_like_mean, &terms), dot(&self.engine_like_spread, &terms));
        let engine_like = discretised(ENGINE_LIKE, 0.03 + 0.1 * mean, 0.035 * (spread / 2.0).exp());
        let (mean, spread) = (dot(&self.careful_mean, &terms), dot(&self.careful_spread, &terms));
        let careful = discretised(CAREFUL, 0.2 * mean, 0.1 * (spread / 2.0).exp());
        array::from_fn(|n| careful[n / ENGINE_LIKE.len()] * engine_like[n % ENGINE_LIKE.len()])
    }

    /// The share of games of each kind, which together leave some for the usual ones.
    fn lookalikes(&self, covariates: Covariates, stated: f64) -> [f64; LOOKALIKES.len()] {
        let trend = dot(&self.lookalike_trend, &covariates.terms(stated));
        let parts = (LOOKALIKES.len() + 1) as f64;
        let guesses = [-2.5, -2.5, -5.5, -5.5, -4.0, -4.0, -2.5, -2.5];
        array::from_fn(|kind| logistic(guesses[kind] + self.lookalikes[kind] + trend) / parts)
    }

    fn residuals(&self, covariates: Covariates, anchor: Option<f64>) -> Row {
        let any = normalised(residuals().map(|residual| {
            let strength = anchor.unwrap_or(ANY_RATING) + residual;
            bell((strength - strength.clamp(HUMAN_RANGE[0], HUMAN_RANGE[1])) / STEP)
        }));
        let Some(stated) = anchor else { return any };
        let spread = 30.0 + 80.0 * dot(&self.residual_spread, &covariates.terms(stated)).exp();
        let lag = 300.0 * (self.underrated[1] / 2.0).exp();
        let [usual, lagging] =
            [(0.0, spread), (lag, spread.hypot(lag / 2.0))].map(|(mean, spread)| {
                normalised(residuals().map(|residual| bell((residual - mean) / spread)))
            });
        let (underrated, misrated) =
            (logistic(self.underrated[0] - 2.0), logistic(self.misrated - 4.0));
        mix(mix(usual, lagging, underrated), any, misrated)
    }

    fn form(&self, covariates: Covariates, anchor: Option<f64>) -> [Row; POINTS] {
        let stated = anchor.unwrap_or(ANY_RATING);
        let terms = covariates.terms(stated);
        let mean = anchor.map_or(0.0, |_| 200.0 * dot(&self.residual_mean, &terms));
        let spread = STEP + 80.0 * dot(&self.form_spread, &terms).exp();
        // Both grids are even, so only so many distances occur between them.
        let lowest = stated + mean + residuals()[0] - Curve::strengths()[POINTS - 1];
        let weights: [f64; RESIDUALS + 2 * POINTS] =
            array::from_fn(|n| bell((lowest + STEP * n as f64) / spread));
        let form: [Row; POINTS] =
            array::from_fn(|point| array::from_fn(|n| weights[n + 2 * (POINTS - 1 - point)]));
        let factors = total(&form).map(f64::recip);
        form.map(|row| product(row, factors))
    }
}

impl Default for NullFilter {
    fn default() -> NullFilter {
        NullFilter {
            states: [[1.0 / (RESIDUALS * AFFINITIES) as f64; RESIDUALS]; _],
            anchor: None,
            is_new: true,
        }
    }
}

impl NullFilter {
    /// Moves on to just before `game`.
    pub fn predict(&mut self, model: &NullModel, game: &GameLikelihood) -> Step {
        let (covariates, before) = (game.covariates, self.anchor);
        self.anchor = match covariates.stated {
            Stated::Established(strength) => Some(strength.0),
            Stated::Unsettled => None,
            Stated::Missing => before,
        };
        let starts = std::mem::take(&mut self.is_new) || before.is_some() != self.anchor.is_some();
        let stated = self.anchor.unwrap_or(ANY_RATING);
        let affinities =
            residuals().map(|residual| model.affinities(covariates, stated + residual));
        let mut step = Step {
            drift: if starts { 1.0 } else { logistic(model.drift - 4.0) },
            anchor: self.anchor,
            residuals: model.residuals(covariates, self.anchor),
            affinities: array::from_fn(|level| affinities.map(|shares| shares[level])),
            form: model.form(covariates, self.anchor),
            honest: [[0.0; RESIDUALS]; _],
        };
        let shares = model.lookalikes(covariates, stated);
        let unusual: Curve = LOOKALIKES
            .iter()
            .zip(shares)
            .map(|(&help, share)| game.helped[help].map(|p| p * share))
            .sum();
        let usual = 1.0 - shares.iter().sum::<f64>();
        step.honest = game.honest.map(|own| step.over_form(own.map(|p| p * usual) + unusual));
        step.drift_honest(&mut self.states);
        step
    }

    /// Takes the game in, and returns how likely it was.
    pub fn update(&mut self, step: &Step) -> f64 {
        let likelihood = weigh(&mut self.states, &step.honest);
        scale(&mut self.states, likelihood.recip());
        likelihood
    }

    /// The posterior mean.
    pub fn strength(&self) -> f64 {
        self.anchor.unwrap_or(ANY_RATING) + dot(&total(&self.states), &residuals())
    }
}

impl Step {
    /// A likelihood at each strength, as one at each residual.
    pub fn over_form(&self, likelihood: Curve) -> Row {
        let mut sums = [0.0; RESIDUALS];
        for (row, value) in self.form.iter().zip(likelihood.values()) {
            sums.iter_mut().zip(row).for_each(|(sum, share)| *sum += share * value);
        }
        sums
    }

    pub fn drift_honest(&self, states: &mut States) {
        let mass: f64 = states.as_flattened().iter().sum();
        for (row, &shares) in states.iter_mut().zip(&self.affinities) {
            *row = mix(*row, product(shares, self.residuals).map(|p| p * mass), self.drift);
        }
    }

    /// For a state that has no affinity.
    pub fn drift(&self, row: &mut Row, prior: Row) {
        let mass: f64 = row.iter().sum();
        *row = mix(*row, prior.map(|p| p * mass), self.drift);
    }

    /// The prior of the residual, if help is worth so many points to a club player. Its lower tail
    /// is left out, or play far under the rating would pass for help.
    pub fn lowered(&self, points: f64) -> Row {
        let room = |stated: f64| ((LIFTED[1] - stated) / (LIFTED[1] - LIFTED[0])).clamp(0.0, 1.0);
        let steps = (points * self.anchor.map_or(0.0, room) / STEP).round() as usize;
        if steps == 0 {
            return self.residuals;
        }
        let kept = |n: &usize| (RESIDUALS / 2 - 3..RESIDUALS).contains(n);
        normalised(array::from_fn(|n| {
            Some(n + steps).filter(kept).map_or(0.0, |n| self.residuals[n])
        }))
    }
}

/// A logistic distribution over some levels, cut at the midpoints between them.
fn discretised<const N: usize>(levels: [f64; N], mean: f64, spread: f64) -> [f64; N] {
    let mut before = 0.0;
    array::from_fn(|level| {
        let cut = levels.get(level + 1).map(|next| next.midpoint(levels[level]));
        let below = cut.map_or(1.0, |cut| logistic((cut - mean) / spread));
        below - std::mem::replace(&mut before, below)
    })
}

fn residuals() -> Row {
    array::from_fn(|n| STEP * (n as f64 - (RESIDUALS / 2) as f64))
}

/// Student's t with five degrees of freedom, up to a factor.
fn bell(deviations: f64) -> f64 {
    (1.0 + deviations * deviations / 5.0).powi(-3)
}

pub(super) fn logistic(odds: f64) -> f64 {
    1.0 / (1.0 + (-odds).exp())
}

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn normalised(row: Row) -> Row {
    let factor = row.iter().sum::<f64>().recip();
    row.map(|value| value * factor)
}

pub(super) fn mix(usual: Row, other: Row, share: f64) -> Row {
    array::from_fn(|n| (1.0 - share) * usual[n] + share * other[n])
}

pub(super) fn product(a: Row, b: Row) -> Row {
    array::from_fn(|n| a[n] * b[n])
}

pub(super) fn total(rows: &[Row]) -> Row {
    rows.iter().fold([0.0; RESIDUALS], |sums, row| array::from_fn(|n| sums[n] + row[n]))
}

pub(super) fn scale(rows: &mut [Row], factor: f64) {
    rows.as_flattened_mut().iter_mut().for_each(|value| *value *= factor);
}

/// Multiplies states by their likelihoods, and returns the new total.
pub(super) fn weigh(rows: &mut [Row], likelihoods: &[Row]) -> f64 {
    rows.iter_mut()
        .zip(likelihoods)
        .for_each(|(row, &likelihood)| *row = product(*row, likelihood));
    total(rows).iter().sum()
}
