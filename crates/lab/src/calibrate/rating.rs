//! Fitting how far to trust the likelihood, so that rating intervals hold.

use kempelen_core::fitting::{Likelihoods, Observation, Prior, RatingFit, Trust};
use rayon::prelude::*;

use super::{RUN_LENGTHS, Season};

fn stated(run: &[Observation]) -> f64 {
    run.iter().filter_map(|game| game.stated).sum::<f64>() / run.len() as f64
}

pub(super) fn prior(seasons: &[Season]) -> Prior {
    /// So that a handful of like players cannot make the prior a certainty.
    const NARROWEST: f64 = 100.0;

    let (count, ratings) = (seasons.len() as f64, seasons.iter().map(|season| stated(season)));
    let mean = ratings.clone().sum::<f64>() / count;
    let variance = ratings.map(|rating| (rating - mean).powi(2)).sum::<f64>() / count;
    Prior { mean, spread: variance.sqrt().max(NARROWEST) }
}

/// Makes the stated ratings as likely as can be, each player counting once at each run length.
pub(super) fn fit(seasons: &[Season], prior: Prior) -> RatingFit {
    let mut runs: Vec<(Likelihoods, f64, f64)> = Vec::new();
    for season in seasons {
        for games in RUN_LENGTHS {
            let own = season.chunks_exact(games).take(10);
            let weight = 1.0 / own.len() as f64;
            runs.extend(
                own.map(|run| (run.iter().map(|g| &g.likelihoods).sum(), stated(run), weight)),
            );
        }
    }
    let loss = |point: &Point| {
        let fit = as_fit(point);
        let losses =
            runs.par_iter().map(|(run, truth, weight)| weight * fit.loss(prior, run, *truth));
        // Summed in order, so that the fit does not depend on the threads.
        let misfit: f64 = losses.collect::<Vec<_>>().iter().sum();
        misfit + point.as_flattened().iter().map(|x| x * x).sum::<f64>()
    };
    as_fit(&minimise(loss))
}

/// For each stage, three numbers of about unit size. Zero is the guess that the penalty pulls to.
type Point = [[f64; 3]; 4];

fn as_fit(point: &Point) -> RatingFit {
    let stages = point.map(|[weight, half_life, tilt]| Trust {
        weight: weight.exp(),
        half_life: 100.0 * half_life.exp(),
        tilt: 0.03 * tilt,
    });
    RatingFit { stages }
}

/// Compass search: step along each axis while that helps, then halve the step.
fn minimise(loss: impl Fn(&Point) -> f64) -> Point {
    let mut point = Point::default();
    let (mut lowest, mut step) = (loss(&point), 0.5);
    while step > 0.02 {
        let before = lowest;
        for axis in 0..point.as_flattened().len() {
            for direction in [step, -step] {
                let mut trial = point;
                trial.as_flattened_mut()[axis] += direction;
                let found = loss(&trial);
                if found < lowest {
                    (point, lowest) = (trial, found);
                    break;
                }
            }
        }
        if lowest == before {
            step /= 2.0;
        }
    }
    point
}
