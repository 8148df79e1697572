//! Fitting the allowances and the null distribution to players' records.

use anyhow::{Result, ensure};
use kempelen::{
    Progress,
    screen::{
        Allowances, Composition, Coverage, FEWEST_MOVES, GameLikelihood, HORIZON, Level,
        MeasuredEngine, NullDistribution, Reason, RecordKind, SHORTEST_RECORD, ScreenCalibration,
    },
};
use kempelen_games::{Pool, Speed};
use ndarray::Array1;
use rayon::prelude::*;

use super::{
    empirical_null::{ObservedRecord, TwoGroups},
    records::{Record, Records, origin, stated},
};
use crate::bhhh;

pub(super) const FEWEST_PLAYERS: usize = 100;
/// The share of players who lie above the threshold of the tail.
pub(super) const TAIL: f64 = 0.2;
/// The share who get a p-value of one. The very lowest score would fall as a sample grows.
const LOWEST: f64 = 0.01;
/// Scores under the threshold are fitted in so many classes, since some statistics are often zero.
const CLASSES: f64 = 20.0;
/// A record is a case at each of these lengths that it reaches, which shows what more games add.
const LENGTHS: [usize; 4] = [1, 3, SHORTEST_RECORD, HORIZON];
/// The allowance for looks is measured at `watch` and where so many players reach the level, and the larger counts.
const FEWEST_REACHING: f64 = 20.0;
/// So few real players get more than even odds for a bot.
const LIKE_BOTS: f64 = 0.002;
/// For a speed of a pool to count as measured.
const FEWEST_AT_A_SPEED: usize = 20;
/// The fitted curves are trusted this far beyond the weakest and the strongest player.
const MARGIN: f64 = 150.0;

/// One player's score, to which a distribution is fitted.
#[derive(Clone, Copy)]
pub(crate) struct Observation {
    pub score: f64,
    pub kind: RecordKind,
}

/// `base` with all that rests on the records fitted anew. Its allowance for bots can only grow.
pub fn refit(
    base: &ScreenCalibration,
    records: &Records,
    progress: &dyn Progress,
) -> Result<ScreenCalibration> {
    ensure!(
        records.origin == origin(base),
        "the likelihoods are of another model, method or styles than the calibration"
    );
    let has_score = |record: &&Record| case(Allowances::default(), record).is_some();
    let honest = Vec::from_iter(records.honest.iter().filter(has_score));
    ensure!(
        honest.len() >= FEWEST_PLAYERS,
        "calibration needs {FEWEST_PLAYERS} rated players who have seven games at one speed"
    );
    let bots = bots(&honest).max(base.allowances.bots);
    let allowances = Allowances { persistence: persistence(&honest), bots, looks: 0.0 };
    let events = Vec::from_iter(honest.iter().map(|own| &own[..own.len().min(HORIZON)]));
    let observed = events.par_iter().map(|event| {
        let mut lengths = Vec::from(LENGTHS.map(|length| length.min(event.len())));
        lengths.dedup();
        ObservedRecord {
            looks: lengths.into_iter().filter_map(|own| case(allowances, &event[..own])).collect(),
            games: event.len(),
            may_be_helped: event[0].covariates.is_online(),
        }
    });
    let observed: Vec<_> = observed.collect();
    let groups = TwoGroups::fit(&observed, records.engine.is_some());
    let first = records.engine.clone().map(|name| MeasuredEngine {
        name,
        players: honest.len(),
        excess: 0.0,
    });
    let others = records.others.iter().map(|(name, pairs)| MeasuredEngine {
        name: name.clone(),
        players: pairs.len(),
        excess: excess(allowances, pairs),
    });
    let mut calibration = ScreenCalibration {
        allowances,
        players: honest.len(),
        tail: with_body(groups.honest.clone(), observed.iter().flat_map(|own| &own.looks)),
        coverage: Pool::ALL.into_iter().filter_map(|pool| coverage(&honest, pool)).collect(),
        engines: first.into_iter().chain(others).collect(),
        ..base.clone()
    };
    // A record shorter than an event shows what looks add only against others of its length.
    let weighted = events.par_iter().zip(&observed).map(|(event, own)| {
        (smallest_p_value(&calibration, event, event.len()), groups.honesty(own))
    });
    let weighted: Vec<_> = weighted.collect();
    let needed = |level: f64| 1.0 - level.ln() / quantile(weighted.clone(), level).min(level).ln();
    let steadier = (FEWEST_REACHING / honest.len() as f64).max(Level::WATCH.into());
    let looks = needed(Level::WATCH.into()).max(needed(steadier));
    calibration.allowances.looks = (100.0 * looks).ceil() / 100.0;
    note_false_alarms(&calibration, &events, progress);
    let helped = 100.0 * groups.helped_share();
    progress.note(&format!("{helped:.1}% of those online seem to have had help"));
    Ok(calibration)
}

fn note_false_alarms(
    calibration: &ScreenCalibration,
    events: &[&[GameLikelihood]],
    progress: &dyn Progress,
) {
    let places = [(false, "over the board"), (true, "online")];
    let kinds = [1, HORIZON].into_iter().flat_map(|fewest| places.map(|place| (fewest, place)));
    for (fewest, (is_online, place)) in kinds {
        let own = events.par_iter().filter(|own| own[0].covariates.is_online() == is_online);
        let own = own.filter(|own| own.len() >= fewest);
        let place = if fewest == HORIZON { &format!("{place} with a whole event") } else { place };
        let all: Vec<_> = own.map(|event| smallest_p_value(calibration, event, HORIZON)).collect();
        let [watch, review] = [Level::WATCH, Level::REVIEW]
            .map(|limit| all.iter().filter(|&&own| own < limit.into()).count());
        progress.note(&format!(
            "Of {} players {place}, {watch} reach watch at some look, and {review} the p-value of review",
            all.len()
        ));
    }
}

/// What an arbiter meets who screens again after every game.
pub fn smallest_p_value(
    calibration: &ScreenCalibration,
    record: &[GameLikelihood],
    horizon: usize,
) -> f64 {
    p_values(calibration, record, horizon).fold(1.0, f64::min)
}

/// After each game from the first that gives one, for an event of `horizon` games.
pub fn p_values(
    calibration: &ScreenCalibration,
    record: &[GameLikelihood],
    horizon: usize,
) -> impl Iterator<Item = f64> {
    let (mut test, mut so_far, strength) =
        (calibration.allowances.start(), Composition::default(), stated(record));
    record.iter().filter_map(move |game| {
        test.add(game);
        so_far.add(game);
        let kinds = so_far.kinds(strength, horizon);
        (test.moves() >= FEWEST_MOVES).then(|| calibration.p_value(test.score(), &kinds))
    })
}

fn case(allowances: Allowances, record: &[GameLikelihood]) -> Option<Observation> {
    let (test, kind) =
        (allowances.test(record), Composition::of(record).kind(stated(record)?, record.len()));
    (test.moves() >= FEWEST_MOVES).then(|| Observation { score: test.score(), kind })
}

fn bots(records: &[&Record]) -> f64 {
    let highest = records.par_iter().map(|record| {
        let mut test = Allowances::default().start();
        let looks = record.iter().take(HORIZON).map(|game| {
            test.add(game);
            test.parts()[Reason::Bot as usize]
        });
        looks.fold(0.0, f64::max)
    });
    let mut scores: Vec<_> = highest.collect();
    scores.sort_by(|a, b| b.total_cmp(a));
    rounded(scores[(LIKE_BOTS * scores.len() as f64) as usize])
}

/// The correlation between the halves of players' first events, brought to an event's length by the
/// Spearman-Brown formula. It is of the styles' mean log Bayes factor a move, which unlike the score
/// adds up over games.
fn persistence(records: &[&Record]) -> f64 {
    let half = SHORTEST_RECORD / 2;
    let [first, second] = [0, SHORTEST_RECORD - half].map(|start| {
        let each = Array1::from_iter(
            records.iter().filter(|own| own.len() >= SHORTEST_RECORD).map(|record| {
                let test = Allowances::default().test(&record[start..start + half]);
                test.styles().iter().sum::<f64>() / test.moves().max(FEWEST_MOVES) as f64
            }),
        );
        (&each - each.mean().unwrap_or_default()) / each.std(0.0)
    });
    let (halves, longer) =
        ((first * second).mean().unwrap_or(1.0).clamp(0.0, 1.0), (HORIZON / half) as f64);
    rounded(longer * halves / (1.0 + (longer - 1.0) * halves))
}

/// With this share of the cases in its `tail`.
pub(super) fn distribution(cases: &[Observation], tail: f64) -> NullDistribution {
    let start = unfitted(cases.iter(), tail);
    let fitted = bhhh::fit(start, NullDistribution::parameters, cases, |model, case| {
        model.log_likelihood(case.score, case.kind)
    });
    with_body(fitted, cases.iter())
}

/// The same tail, with a shape for the scores under its threshold.
fn with_body<'a>(
    tail: NullDistribution,
    cases: impl Iterator<Item = &'a Observation>,
) -> NullDistribution {
    let (lowest, width) = (tail.lowest, (tail.threshold - tail.lowest) / CLASSES);
    let under = Vec::from_iter(cases.filter(|case| case.score < tail.threshold));
    bhhh::fit(tail, NullDistribution::body_parameters, &under, |model, case| {
        let from = lowest + width * ((case.score - lowest) / width).floor().max(0.0);
        (model.survival(from, case.kind) - model.survival(from + width, case.kind)).ln()
    })
}

/// With only its lowest score and its threshold set.
pub(super) fn unfitted<'a>(
    cases: impl Iterator<Item = &'a Observation>,
    tail: f64,
) -> NullDistribution {
    let (mut scores, mut start) =
        (Vec::from_iter(cases.map(|case| case.score)), NullDistribution::default());
    scores.sort_by(f64::total_cmp);
    let above = |share: f64| scores[(share * scores.len() as f64) as usize];
    start.threshold = above(1.0 - tail);
    start.lowest = above(LOWEST).min(start.threshold - 0.1);
    start
}

/// Of some values with their weights.
fn quantile(mut values: Vec<(f64, f64)>, share: f64) -> f64 {
    values.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = share * values.iter().map(|own| own.1).sum::<f64>();
    let reached = values.into_iter().find(|(_, weight)| {
        left -= weight;
        left < 0.0
    });
    reached.map_or(1.0, |own| own.0)
}

/// How much higher another engine scores the third of the players who score highest with both.
fn excess(allowances: Allowances, pairs: &[[Record; 2]]) -> f64 {
    let score = |record| allowances.test(record).score();
    let mut pairs = Vec::from_iter(pairs.iter().map(|[other, usual]| (score(usual), score(other))));
    pairs.sort_by(|a, b| (b.0 + b.1).total_cmp(&(a.0 + a.1)));
    pairs.truncate(pairs.len().div_ceil(3));
    let mean = pairs.iter().map(|(usual, other)| other - usual).sum::<f64>() / pairs.len() as f64;
    rounded(mean.max(0.0))
}

fn rounded(value: f64) -> f64 {
    (100.0 * value).round() / 100.0
}

fn coverage(records: &[&Record], pool: Pool) -> Option<Coverage> {
    let own = || {
        records
            .iter()
            .filter(|games| games.first().is_some_and(|game| game.covariates.scale.pool() == pool))
    };
    let is_measured = |speed: &Speed| {
        own().filter(|games| games[0].covariates.speed == *speed).count() >= FEWEST_AT_A_SPEED
    };
    let [low, high] = [f64::min, f64::max]
        .map(|end| own().filter_map(|own| stated(own)).map(|own| own.0).reduce(end));
    Some(Coverage {
        pool,
        speeds: Speed::ALL.into_iter().filter(is_measured).collect(),
        strengths: [(low? - MARGIN).round(), (high? + MARGIN).round()],
    })
}
