//! The shipped calibration against the stored likelihoods of real validation players. A change to
//! the null, the sequential test or the p-values that flags more of them fails here.

use std::sync::LazyLock;

use kempelen::{
    Calibration, Level, Pool, Speed,
    screen::{Composition, FEWEST_MOVES, GameLikelihood, HORIZON, ScreenCalibration, Stated},
};
use kempelen_lab::calibrate::{Record, Records, stated};
use rayon::prelude::*;

static RECORDS: LazyLock<Records> =
    LazyLock::new(|| Records::from_bytes(include_bytes!("../stockfish.likelihoods")).unwrap());

fn calibration() -> &'static ScreenCalibration {
    Calibration::built_in(true).screen()
}

/// After each game from the first that gives one.
fn p_values(record: &Record) -> Vec<f32> {
    let Some(strength) = stated(record) else { return vec![1.0] };
    let (mut test, kind) =
        (calibration().hypotheses.start(), Composition::of(record).kind(strength, HORIZON));
    let looks = record.iter().filter_map(|game| {
        test.add(game);
        (test.moves() >= FEWEST_MOVES).then(|| calibration().rated.survival(test.score(), kind))
    });
    [1.0].into_iter().chain(looks.map(|p_value| p_value as f32)).collect()
}

fn share_under(limit: f32, records: &[&Record]) -> f64 {
    assert!(records.len() >= 50, "only {} players", records.len());
    let under =
        records.par_iter().filter(|record| p_values(record).iter().any(|&own| own < limit)).count();
    under as f64 / records.len() as f64
}

fn honest(is_wanted: impl Fn(&Record) -> bool) -> Vec<&'static Record> {
    RECORDS.honest[0].1.iter().filter(|record| is_wanted(record)).collect()
}

fn is_over_the_board(record: &Record) -> bool {
    record[0].covariates.scale.pool() == Pool::Fide
}

#[test]
fn the_likelihoods_are_of_this_model_and_method() {
    assert_eq!(RECORDS.method, calibration().method);
}

#[test]
fn the_levels_keep_their_promise_at_every_look() {
    let all = honest(|_| true);
    let shares = [0.1, Level::WATCH, Level::REVIEW].map(|limit| share_under(limit, &all));
    assert!((0.03..=0.11).contains(&shares[0]), "{shares:?}");
    assert!(shares[1] <= 0.012 && shares[2] <= 0.002, "{shares:?}");
}

#[test]
fn no_kind_of_player_is_flagged_much_more_often() {
    let rated = |record: &Record| stated(record).map_or(0.0, |strength| strength.0);
    let kinds = [
        ("masters", honest(|own| is_over_the_board(own) && rated(own) >= 2450.0)),
        ("club players", honest(|own| is_over_the_board(own) && rated(own) < 1850.0)),
        ("online", honest(|own| !is_over_the_board(own))),
        ("blitz", honest(|own| own[0].covariates.speed == Speed::Blitz)),
        ("long records", honest(|own| own.len() >= 25)),
    ];
    for (kind, records) in kinds {
        let share = share_under(Level::WATCH, &records);
        assert!(share <= 0.03, "{kind}: {share}");
    }
}

#[test]
fn a_rating_that_is_300_too_low_or_600_too_high_seldom_flags_anyone() {
    // The allowance for a wrong rating is for a whole record. Looking after every game adds a little.
    for (error, limits) in [(-300.0, [0.03, 0.035]), (600.0, [0.015; 2])] {
        let misrated = |game: &GameLikelihood| {
            let mut game = game.clone();
            if let Stated::Established(strength) = &mut game.covariates.stated {
                *strength = *strength + error;
            }
            game
        };
        let all: Vec<Record> = honest(|_| true)
            .into_iter()
            .map(|games| games.iter().map(misrated).collect())
            .collect();
        let flagged = all.par_iter().filter(|own| p_values(own).last() < Some(&Level::WATCH));
        let at_the_end = flagged.count() as f64 / all.len() as f64;
        let ever = share_under(Level::WATCH, &Vec::from_iter(&all));
        assert!(at_the_end <= limits[0] && ever <= limits[1], "{error}: {at_the_end} {ever}");
    }
}
