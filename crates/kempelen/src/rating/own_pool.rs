//! Fitting the scale to a user's own pool of rated players.
//!
//! A few hundred games cannot refit the whole calibration. They settle four numbers: where the
//! pool's players lie on the model's scale, how widely, how much their moves tell, and a bias.

use std::{array, collections::BTreeSet};

use kempelen_engine::EngineError;
use kempelen_model::Scale;
use rayon::prelude::*;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::{
    calibration::{Estimate, PoolCalibration, Rater, RatingCalibration, well_covered},
    players::likelihoods,
    posterior::Prior,
};
use crate::{
    analysis::{GameAnalyser, Likelihoods},
    curve::Strength,
    curve::{Curve, log_sum},
    minimise::minimise,
    note::Note,
    players::{PlayerGames, usual_speeds},
    scale::{OwnScale, ScaleTransform},
};

const FEWEST_PLAYERS: usize = 20;
const FEWEST_SIDES: usize = 100;
const FOLDS: usize = 5;

pub(crate) struct OwnPool {
    pub pool: PoolCalibration,
    pub players: usize,
    /// From single games, and then from all games of each player who has several.
    pub accuracy: Vec<Accuracy>,
    pub note: Option<Note>,
}

/// How well ratings are estimated for players who were left out of the fit. Errors are mean
/// absolute errors in the pool's own rating points, with each player counting once.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Accuracy {
    /// The median number of games behind an estimate.
    pub games: usize,
    pub estimates: usize,
    pub error: f32,
    /// The error before this calibration.
    pub error_before: f32,
    /// The error of giving everyone the pool's mean.
    pub error_of_mean: f32,
    /// The share of 90% intervals that hold the rating.
    pub coverage: f32,
}

/// Why a scale cannot be fitted to some games.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PoolFitError {
    #[error(
        "too few rated games: the tags WhiteElo and BlackElo give {sides} ratings of {players} \
         players, and a scale needs {FEWEST_SIDES} of {FEWEST_PLAYERS}"
    )]
    TooFew { players: usize, sides: usize },
    #[error(
        "the games are of several pools ({0}), whose ratings do not compare; give the games of one, or set --pool"
    )]
    SeveralPools(String),
    #[error("nearly all players have the same rating, which gives no scale")]
    NoSpread,
    #[error(
        "the calibration to start from has the scale {0} already; leave it out, and give all the games"
    )]
    AlreadyFitted(String),
    #[error(transparent)]
    Engine(#[from] EngineError),
}

/// Some games of one player.
struct RatedGames {
    games: usize,
    likelihoods: Likelihoods,
    rating: f64,
    weight: f64,
}

struct RatedPlayer {
    name: String,
    rating: f64,
    singles: Vec<RatedGames>,
    whole: Option<RatedGames>,
}

/// Fits a scale called `name` to the players' rating tags.
pub(crate) fn fit_own_pool(
    analyser: GameAnalyser,
    calibration: &RatingCalibration,
    players: &[PlayerGames],
    name: &str,
) -> Result<OwnPool, PoolFitError> {
    let mut rated: Vec<_> = players.iter().filter_map(PlayerGames::rated).collect();
    rated.retain_mut(|player| {
        player.sides.retain(|(game, _)| Likelihoods::are_told_by(game));
        !player.sides.is_empty()
    });
    let sides = rated.iter().map(|player| player.sides.len()).sum();
    let players = rated.len();
    if players < FEWEST_PLAYERS || sides < FEWEST_SIDES {
        return Err(PoolFitError::TooFew { players, sides });
    }
    let pools: BTreeSet<_> = rated.iter().map(|e| e.scale.pool().name()).collect();
    if pools.len() > 1 {
        return Err(PoolFitError::SeveralPools(Vec::from_iter(pools).join(", ")));
    }
    let mut ratings: Vec<_> = rated.iter().map(mean_tag).collect();
    ratings.sort_by(f64::total_cmp);
    // So that any four folds of five still hold different ratings.
    if ratings[players * 3 / 4] - ratings[players / 4] < 1.0 {
        return Err(PoolFitError::NoSpread);
    }

    let scale = rated.iter().map(|player| player.scale).max().unwrap_or(Scale::Fide);
    let before = calibration.rater(scale);
    if let Some(own) = before.transform.own {
        return Err(PoolFitError::AlreadyFitted(own.name.clone()));
    }

    analyser.progress.begin("Analysing", rated.iter().map(PlayerGames::moves).sum());
    let members =
        rated.par_iter().map(|player| Ok(RatedPlayer::new(player, likelihoods(analyser, player)?)));
    let mut members: Vec<_> = members.collect::<Result<_, EngineError>>()?;
    members.sort_by_key(|member| xxh3_64(member.name.as_bytes()));
    let made_with = analyser.model_and_engine();
    let blank =
        OwnScale { name: name.to_owned(), offset: 0.0, slope: 1.0, made_with, thresholds: None };
    let fit_without = |fold| {
        let kept = members.iter().enumerate().filter(|(place, _)| Some(place % FOLDS) != fold);
        fit(before.pool, &kept.map(|(_, member)| member).collect::<Vec<_>>(), &blank)
    };
    let folds: Vec<_> = (0..FOLDS).map(|fold| fit_without(Some(fold))).collect();
    let kinds: [fn(&RatedPlayer) -> &[RatedGames]; 2] = [|m| &m.singles, |m| m.whole.as_slice()];
    let accuracy = kinds.into_iter().filter_map(|runs_of| {
        let trials = members.iter().zip(folds.iter().cycle());
        accuracy(before, trials.flat_map(|(m, pool)| runs_of(m).iter().map(move |run| (run, pool))))
    });
    let pool = PoolCalibration {
        scale: if scale == Scale::Site { scale } else { scale.as_learned() },
        speeds: usual_speeds(&rated),
        ..fit_without(None)
    };
    let accuracy: Vec<_> = accuracy.collect();
    let is_useless = accuracy.iter().all(|trial| trial.error > 0.97 * trial.error_of_mean);
    Ok(OwnPool { pool, players, accuracy, note: is_useless.then_some(Note::UninformativeScale) })
}

fn tags<'a>(player: &'a PlayerGames) -> impl Iterator<Item = f64> + 'a {
    player.tags().filter_map(|tags| tags.rating).map(f64::from)
}

fn mean_tag(player: &PlayerGames) -> f64 {
    tags(player).sum::<f64>() / player.sides.len() as f64
}

impl RatedPlayer {
    fn new(player: &PlayerGames, games: Vec<Likelihoods>) -> RatedPlayer {
        let (count, rating) = (games.len(), mean_tag(player));
        let likelihoods = games.iter().sum();
        let single = |(game, rating): (Likelihoods, f64)| RatedGames {
            games: 1,
            likelihoods: game,
            rating,
            weight: 1.0 / count as f64,
        };
        RatedPlayer {
            name: player.name.clone(),
            rating,
            whole: (count > 1).then_some(RatedGames {
                games: count,
                likelihoods,
                rating,
                weight: 1.0,
            }),
            singles: games.into_iter().zip(tags(player)).map(single).collect(),
        }
    }
}

/// Makes the members' ratings as likely as can be.
fn fit(usual: &PoolCalibration, members: &[&RatedPlayer], blank: &OwnScale) -> PoolCalibration {
    let ratings = Prior::of(members.iter().map(|member| member.rating));
    let runs = members.iter().flat_map(|member| member.singles.iter().chain(&member.whole));
    let tilted = usual.rating.adjusted(0.0, 1.0);
    let curves =
        |run: &RatedGames| [&usual.rating, &tilted].map(|fit| fit.evidence(&run.likelihoods));
    let runs: Vec<_> = runs.map(|run| (curves(run), run)).collect();
    // Zero is the guess that the penalty pulls to. The pool must fit among the model's strengths,
    // which are counted in steps of 100; the tilt makes up for one that lies beyond them.
    let read = |[place, width, trust, tilt]: [f64; 4]| {
        let spread = (70.0 + 230.0 * width.exp()).min(500.0);
        let [lowest, .., highest] = Curve::strengths();
        let mean =
            (usual.prior.mean + 600.0 * place).clamp(lowest + 2.5 * spread, highest - 2.5 * spread);
        (Prior { mean, spread, heavy_tails: false }, (trust / 2.0).exp(), tilt / 10.0)
    };
    let (prior, trust, tilt) = read(minimise(|point| {
        let (prior, trust, tilt) = read(point);
        let losses = runs.iter().map(|([usual, tilted], run)| {
            let evidence = usual.zip(*tilted, |usual, tilted| trust * usual + tilt * tilted);
            // In deviations of the pool's own ratings, so that no scale gains by its units.
            let log_density = |z: f64| {
                evidence.smoothly_at(Strength(prior.mean + prior.spread * z)) - z * z / 2.0
            };
            let all: [_; 33] = array::from_fn(|step| log_density(step as f64 / 4.0 - 4.0));
            run.weight * (log_sum(&all) - log_density((run.rating - ratings.mean) / ratings.spread))
        });
        losses.sum::<f64>() + point.iter().map(|x| x * x / 2.0).sum::<f64>()
    }));
    let slope = ratings.spread / prior.spread;
    let own = OwnScale { offset: ratings.mean - slope * prior.mean, slope, ..blank.clone() };
    PoolCalibration {
        borrowed_from: Some(usual.borrowed_from.unwrap_or(usual.scale)),
        prior,
        range: well_covered(members.iter().map(|member| (member.rating - own.offset) / slope)),
        rating: usual.rating.adjusted(trust, tilt),
        own_scale: Some(own),
        ..usual.clone()
    }
}

/// Each run comes with a calibration that was fitted without its player.
fn accuracy<'a>(
    before: Rater,
    trials: impl Iterator<Item = (&'a RatedGames, &'a PoolCalibration)>,
) -> Option<Accuracy> {
    let (mut sums, mut lengths) = ([0.0; 5], Vec::new());
    for (run, pool) in trials {
        let after = Rater {
            pool,
            transform: ScaleTransform { own: pool.own_scale.as_ref(), ..before.transform },
            field: None,
        };
        let [new, old] = [after, before]
            .map(|rater| Estimate::new(rater.posterior(&run.likelihoods), rater.transform));
        let miss = |rating: u16| (f64::from(rating) - run.rating).abs();
        let covered = (f64::from(new.low)..=f64::from(new.high)).contains(&run.rating);
        let mean = after.transform.rating(Strength(pool.prior.mean));
        let figures = [1.0, miss(new.rating), miss(old.rating), miss(mean), f64::from(covered)];
        sums.iter_mut().zip(figures).for_each(|(sum, figure)| *sum += run.weight * figure);
        lengths.push(run.games);
    }
    lengths.sort_unstable();
    let [_, error, error_before, error_of_mean, coverage] = sums.map(|sum| (sum / sums[0]) as f32);
    let (games, estimates) = (*lengths.get(lengths.len() / 2)?, lengths.len());
    Some(Accuracy { games, estimates, error, error_before, error_of_mean, coverage })
}
