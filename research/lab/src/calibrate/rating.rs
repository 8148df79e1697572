//! Fitting how far to trust each part of the evidence, so that rating intervals hold.

use std::{array, collections::BTreeSet};

use anyhow::{Context, Result};
use kempelen::{
    ModelAndEngine, PlayerGames, ScaleTransform,
    analysis::{GameAnalysis, Likelihoods},
    curve::{Curve, POINTS, Strength},
    minimise::minimise,
    rating::{PoolCalibration, Prior, RatingCalibration, RatingFit, TERMS, well_covered},
};
use kempelen_games::Speed;
use kempelen_model::Scale;
use ndarray::{Array1, Array2, Axis, aview1, aview2};
use rayon::prelude::*;

use super::{sample::SampledRun, screen::FEWEST_PLAYERS};
use crate::linear::solve;

const RUN_LENGTHS: [usize; 7] = [1, 2, 5, 10, 20, 40, 100];
/// So that a handful of like players cannot make the prior a certainty.
const NARROWEST_PRIOR: f64 = 100.0;
const RUNS_A_LENGTH: usize = 10;
/// On the squares of the weights, as a number of players: from zero, and from another scale's.
const PENALTIES: [f64; 2] = [5.0, 60.0];
/// With fewer players, a scale takes another's weights as they are.
const FEWEST_TO_ADAPT: usize = 20;

struct RatedStretch {
    likelihoods: Likelihoods,
    strength: Strength,
    weight: f64,
}

/// A player, and the analysis of each of their games.
type Season<'a> = (&'a SampledRun<'a>, &'a [GameAnalysis]);

/// The weights that a fit is drawn to, and how strongly.
type Penalty = ([f64; TERMS], f64);

/// Each scale's prior comes from its `population`. Its weights come from its `seasons`, which are
/// spread evenly over the ratings, so that they hold at both ends.
pub(super) fn calibrate(
    made_with: ModelAndEngine,
    population: &[PlayerGames],
    seasons: &[Season],
) -> Result<RatingCalibration> {
    let scales: BTreeSet<_> = population.iter().map(|player| player.scale.as_learned()).collect();
    let (mut pools, mut scarce) = (Vec::new(), Vec::new());
    for scale in scales {
        let everyone = population.iter().filter(|player| player.scale.as_learned() == scale);
        let everyone = Vec::from_iter(everyone.filter_map(stated));
        let own = Vec::from_iter(
            seasons.iter().copied().filter(|(run, _)| run.player.scale.as_learned() == scale),
        );
        let unseen = Vec::from_iter(own.iter().copied().filter(|(run, _)| !run.is_spare));
        if unseen.len() >= FEWEST_PLAYERS {
            pools.push(pool(scale, &everyone, &unseen, None));
        } else if !everyone.is_empty() {
            scarce.push((scale, everyone, own));
        }
    }
    // Scales with too few players start from today's Lichess if they can: they are online too.
    pools.sort_by_key(|pool| pool.scale != Scale::Lichess);
    let lender = pools.first().cloned().with_context(|| {
        format!("calibration needs {FEWEST_PLAYERS} rated players of one pool who have seven games")
    })?;
    pools.extend(scarce.into_iter().map(|(scale, everyone, own)| match own.len() {
        FEWEST_TO_ADAPT.. => pool(scale, &everyone, &own, Some(&lender.rating)),
        _ => PoolCalibration {
            scale,
            prior: prior(everyone.iter().copied()),
            range: well_covered(everyone.into_iter()),
            borrowed_from: Some(lender.scale),
            ..lender.clone()
        },
    }));
    Ok(RatingCalibration { made_with, pools })
}

/// `everyone` are the strengths of the scale's players. With a `start`, the weights stay near it.
fn pool(
    scale: Scale,
    everyone: &[f64],
    own: &[Season],
    start: Option<&RatingFit>,
) -> PoolCalibration {
    let sampled = || own.iter().filter_map(|(run, _)| stated(&run.player));
    let is_usual = |speed: &Speed| {
        own.iter().filter(|(run, _)| run.player.sides[0].0.speed.value == *speed).count() * 10
            >= own.len()
    };
    PoolCalibration {
        scale,
        own_scale: None,
        borrowed_from: None,
        speeds: Speed::ALL.into_iter().filter(is_usual).collect(),
        prior: Prior { heavy_tails: true, ..prior(everyone.iter().copied()) },
        range: well_covered(sampled()),
        rating: fit(own, prior(sampled()), start),
    }
}

fn prior(strengths: impl Iterator<Item = f64> + Clone) -> Prior {
    let prior = Prior::of(strengths);
    Prior { spread: prior.spread.max(NARROWEST_PRIOR), ..prior }
}

fn stated(player: &PlayerGames) -> Option<f64> {
    Some(player.stated(ScaleTransform { scale: player.scale, own: None })?.0)
}

/// Makes the stated ratings as likely as can be, each player counting once at each run length.
fn fit(seasons: &[Season], prior: Prior, start: Option<&RatingFit>) -> RatingFit {
    let mut runs = Vec::new();
    for (SampledRun { player, .. }, season) in seasons {
        let transform = ScaleTransform { scale: player.scale, own: None };
        for games in RUN_LENGTHS {
            let own = season
                .chunks_exact(games)
                .zip(player.sides.chunks_exact(games))
                .take(RUNS_A_LENGTH);
            let weight = 1.0 / own.len() as f64;
            runs.extend(own.map(|(run, sides)| {
                RatedStretch {
                    likelihoods: run.iter().map(|game| &game.likelihoods).sum(),
                    strength: Strength(
                        sides
                            .iter()
                            .filter_map(|&(game, side)| Some(transform.stated(game, side)?.0))
                            .sum::<f64>()
                            / games as f64,
                    ),
                    weight,
                }
            }));
        }
    }
    if let Some(start) = start {
        let mut fit = start.clone();
        descend(&mut fit, &runs, prior, (start.weights, PENALTIES[1]));
        return fit;
    }
    let mut fit = RatingFit { weights: [0.0; TERMS], half_life: 1.0 };
    let mut settle = |[longer]: [f64; 1]| {
        fit.half_life = 8.0 * longer.exp();
        descend(&mut fit, &runs, prior, ([0.0; TERMS], PENALTIES[0])) + longer * longer
    };
    let best = minimise(&mut settle);
    settle(best);
    fit
}

/// Newton's method on the weights, in which the loss is convex. Returns the lowest loss.
fn descend(fit: &mut RatingFit, runs: &[RatedStretch], prior: Prior, penalty: Penalty) -> f64 {
    let (mut loss, mut step) = survey(fit, runs, prior, penalty);
    while step.iter().any(|change| change.abs() > 1e-3) {
        let trial =
            RatingFit { weights: array::from_fn(|term| fit.weights[term] - step[term]), ..*fit };
        let (found, next) = survey(&trial, runs, prior, penalty);
        if found < loss {
            (*fit, loss, step) = (trial, found, next);
        } else {
            step /= 2.0;
        }
    }
    loss
}

/// The loss, and the step that would end at its lowest if it were a parabola.
fn survey(
    fit: &RatingFit,
    runs: &[RatedStretch],
    prior: Prior,
    (centre, penalty): Penalty,
) -> (f64, Array1<f64>) {
    let weights = &aview1(&fit.weights) - &aview1(&centre);
    let zeros = || (0.0, Array1::zeros(TERMS), Array2::zeros((TERMS, TERMS)));
    let parts = runs.par_chunks(512).map(|runs| {
        let (mut loss, mut slope, mut bend) = zeros();
        for run in runs {
            let curves = run.likelihoods.terms(fit.half_life);
            let terms: [[f64; POINTS]; TERMS] = curves.map(|curve| curve.values());
            let posterior: Curve = prior.curve() + fit.evidence(&run.likelihoods);
            let total = posterior.log_total();
            let masses = posterior.map(|log| (log - total).exp()).values();
            let means = aview2(&terms).dot(&aview1(&masses));
            let centred = &aview2(&terms) - &means.view().insert_axis(Axis(1));
            loss += run.weight * (total - posterior.smoothly_at(run.strength));
            slope.scaled_add(
                run.weight,
                &(means - aview1(&curves.map(|curve| curve.smoothly_at(run.strength)))),
            );
            bend.scaled_add(run.weight, &(&centred * &aview1(&masses)).dot(&centred.t()));
        }
        (loss, slope, bend)
    });
    // Summed in order, so that the fit does not depend on the threads.
    let penalty =
        (penalty * weights.dot(&weights) / 2.0, penalty * &weights, penalty * Array2::eye(TERMS));
    let parts: Vec<_> = parts.collect();
    let (loss, slope, bend) = parts
        .into_iter()
        .fold(penalty, |sum, part| (sum.0 + part.0, sum.1 + part.1, sum.2 + part.2));
    (loss, solve(&bend, &slope).expect("the penalty keeps the loss strictly convex"))
}
