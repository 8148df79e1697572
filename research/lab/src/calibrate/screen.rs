//! Fitting the hypotheses and the null distributions to players' records.

use std::array;

use anyhow::{Result, ensure};
use kempelen::{
    Progress,
    curve::log_sum,
    screen::{
        Composition, Coverage, FEWEST_MOVES, GameLikelihood, Hypotheses, MeasuredEngine,
        NullDistribution, NullModel, REGIMES, RecordKind, ScreenCalibration,
    },
};
use kempelen_games::{Pool, Speed};
use rayon::prelude::*;

use super::records::{Record, Records, stated};
use crate::bhhh;

pub(super) const FEWEST_PLAYERS: usize = 100;
/// The share of players who lie above the threshold of the tail.
const TAIL: f64 = 0.2;
/// For a speed to count as measured.
const FEWEST_AT_A_SPEED: usize = 20;
/// The fitted curves are trusted this far beyond the weakest and the strongest player.
const MARGIN: f64 = 150.0;

/// A player's highest score over all looks.
pub(super) struct Peak {
    pub score: f64,
    pub kind: RecordKind,
}

fn null(start: NullModel, records: &[&Record]) -> NullModel {
    bhhh::fit(start, NullModel::parameters, records, |model, games| model.log_likelihood(games))
}

/// `base` with all that rests on the records fitted anew.
///
/// Each half of the players is scored under a null that was fitted to the other half, so no score
/// in the null distributions is flattered by the fit.
pub fn refit(
    base: &ScreenCalibration,
    records: &Records,
    progress: &dyn Progress,
) -> Result<ScreenCalibration> {
    ensure!(
        records.method == base.method,
        "the likelihoods are of another model or method than the calibration"
    );
    let honest = &records.honest[0].1;
    ensure!(
        honest.iter().filter(|record| has_score(record)).count() >= FEWEST_PLAYERS,
        "calibration needs {FEWEST_PLAYERS} rated players who have seven games at one speed"
    );
    progress.note(&format!("Fitting the null to {} players", honest.len()));
    let whole = null(base.hypotheses.null.clone(), &Vec::from_iter(honest));
    let regimes = regimes(&whole, &records.helped);
    let hypotheses = Hypotheses { null: whole, regimes };
    let halves = [1, 0].map(|other| {
        let others: Vec<_> = honest.iter().skip(other).step_by(2).collect();
        Hypotheses { null: null(hypotheses.null.clone(), &others), regimes }
    });
    let peaks =
        |records: &[Record], view: fn(&GameLikelihood) -> GameLikelihood| -> Vec<Option<Peak>> {
            records
                .par_iter()
                .enumerate()
                .map(|(place, record)| peak(&halves[place % 2], record, view))
                .collect()
        };
    let (rated, unrated) =
        (peaks(honest, Clone::clone), peaks(honest, GameLikelihood::at_any_rating));
    let engines = records.honest.iter().filter_map(|(name, own)| {
        Some(MeasuredEngine {
            name: name.clone()?,
            players: own.len(),
            excess: excess(&rated, &peaks(own, Clone::clone)),
        })
    });
    let engines = engines.collect();
    let [rated, unrated]: [Vec<_>; 2] =
        [rated, unrated].map(|peaks| peaks.into_iter().flatten().collect());
    let calibration = ScreenCalibration {
        hypotheses,
        players: rated.len(),
        rated: distribution(&rated, TAIL),
        unrated: distribution(&unrated, TAIL),
        coverage: [false, true].into_iter().filter_map(|online| coverage(honest, online)).collect(),
        engines,
        ..base.clone()
    };
    let under = |limit| {
        rated
            .iter()
            .filter(|peak| calibration.rated.survival(peak.score, peak.kind) < limit)
            .count()
    };
    progress.note(&format!(
        "{} players: {} ever under 0.1, {} under 0.01, {} under 0.001",
        rated.len(),
        under(0.1),
        under(0.01),
        under(0.001)
    ));
    Ok(calibration)
}

fn has_score(record: &Record) -> bool {
    record.iter().map(|game| game.moves).sum::<usize>() >= FEWEST_MOVES
}

fn peak(
    hypotheses: &Hypotheses,
    record: &Record,
    view: fn(&GameLikelihood) -> GameLikelihood,
) -> Option<Peak> {
    let mut test = hypotheses.start();
    let looks = record.iter().filter_map(|game| {
        test.add(&view(game));
        (test.moves() >= FEWEST_MOVES).then(|| test.score())
    });
    Some(Peak {
        score: looks.reduce(f64::max)?,
        kind: Composition::of(record).kind(stated(record)?, record.len()),
    })
}

/// With this share of the peaks in its `tail`.
pub(super) fn distribution(peaks: &[Peak], tail: f64) -> NullDistribution {
    let (mut scores, mut start) =
        (Vec::from_iter(peaks.iter().map(|peak| peak.score)), NullDistribution::default());
    scores.sort_by(f64::total_cmp);
    start.threshold = scores[((1.0 - tail) * scores.len() as f64) as usize];
    start.lowest = scores[0].min(start.threshold - 0.1);
    bhhh::fit(start, NullDistribution::parameters, peaks, |model, peak| {
        model.log_likelihood(peak.score, peak.kind)
    })
}

/// The mixture that makes the helped players' games likeliest, by expectation-maximisation. Half
/// of the prior stays even, since real help need not be like a simulator's.
fn regimes(null: &NullModel, helped: &[Record]) -> [f64; REGIMES] {
    let alone = |regime| Hypotheses {
        null: null.clone(),
        regimes: array::from_fn(|own| f64::from(own == regime)),
    };
    let scores: Vec<[f64; REGIMES]> = helped
        .par_iter()
        .map(|games| array::from_fn(|regime| alone(regime).test(games).score()))
        .collect();
    let even = (scores.len() as f64).max(1.0) / REGIMES as f64;
    (0..30).fold([1.0 / REGIMES as f64; REGIMES], |shares, _| {
        let mut counts = [even; REGIMES];
        for scores in &scores {
            let joint: [f64; REGIMES] =
                array::from_fn(|regime| scores[regime] + shares[regime].ln());
            counts
                .iter_mut()
                .zip(joint)
                .for_each(|(count, log)| *count += (log - log_sum(&joint)).exp());
        }
        counts.map(|count| (1e4 * count / counts.iter().sum::<f64>()).round() / 1e4)
    })
}

/// How much higher the `other` engine scores the third of the players who score highest with both.
fn excess(usual: &[Option<Peak>], other: &[Option<Peak>]) -> f64 {
    let mut pairs: Vec<_> = usual
        .iter()
        .zip(other)
        .filter_map(|(a, b)| Some((a.as_ref()?.score, b.as_ref()?.score)))
        .collect();
    pairs.sort_by(|a, b| (b.0 + b.1).total_cmp(&(a.0 + a.1)));
    pairs.truncate(pairs.len().div_ceil(3));
    let mean = pairs.iter().map(|(usual, other)| other - usual).sum::<f64>() / pairs.len() as f64;
    (100.0 * mean).round().max(0.0) / 100.0
}

fn coverage(records: &[Record], online: bool) -> Option<Coverage> {
    let own = || {
        records.iter().filter(|games| {
            games.first().is_some_and(|game| (game.covariates.scale.pool() != Pool::Fide) == online)
        })
    };
    let is_measured = |speed: &Speed| {
        own().filter(|games| games[0].covariates.speed == *speed).count() >= FEWEST_AT_A_SPEED
    };
    let [low, high] =
        [f64::min, f64::max].map(|end| own().filter_map(stated).map(|own| own.0).reduce(end));
    Some(Coverage {
        online,
        speeds: Speed::ALL.into_iter().filter(is_measured).collect(),
        strengths: [(low? - MARGIN).round(), (high? + MARGIN).round()],
    })
}
