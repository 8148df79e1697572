//! The shipped calibration against the stored likelihoods of real validation players. A change to
//! the sequential test or the p-values that flags more of them fails here.

use std::sync::LazyLock;

use kempelen::{
    Calibration, Level, Pool, Speed, Strength,
    screen::{Composition, GameLikelihood, HORIZON, ScreenCalibration, Stated},
};
use kempelen_lab::{
    Styles,
    calibrate::{Record, Records, origin, p_values, refit, stated},
};
use rayon::prelude::*;

static RECORDS: LazyLock<Records> =
    LazyLock::new(|| Records::from_bytes(include_bytes!("../stockfish.likelihoods")).unwrap());

fn shipped() -> &'static ScreenCalibration {
    Calibration::built_in(true).screen()
}

fn last_look(record: &Record) -> f64 {
    p_values(shipped(), record, HORIZON).last().unwrap_or(1.0)
}

fn share_under(limit: f32, calibration: &ScreenCalibration, records: &[&Record]) -> f64 {
    assert!(records.len() >= 50, "only {} players", records.len());
    let is_under =
        |record: &&&Record| p_values(calibration, record, HORIZON).any(|own| own < limit.into());
    records.par_iter().filter(is_under).count() as f64 / records.len() as f64
}

fn honest(is_wanted: impl Fn(&Record) -> bool) -> Vec<&'static Record> {
    RECORDS.honest.iter().filter(|record| is_wanted(record)).collect()
}

fn is_over_the_board(record: &Record) -> bool {
    record[0].covariates.scale.pool() == Pool::Fide
}

#[test]
fn the_likelihoods_are_of_this_model_and_method() {
    assert_eq!(RECORDS.origin, origin(shipped()));
}

#[test]
fn the_levels_keep_their_promise_at_every_look() {
    let all = honest(|_| true);
    let shares = [Level::WATCH, Level::REVIEW].map(|limit| share_under(limit, shipped(), &all));
    assert!(shares[0] <= 0.012 && shares[1] <= 0.002, "{shares:?}");
}

#[test]
fn an_ordinary_p_value_is_neither_too_large_nor_too_small() {
    let is_strong = |record: &Record| stated(record).is_some_and(|own| own.0 >= 2000.0);
    for kind in [(false, false), (false, true), (true, false), (true, true)] {
        let records = honest(|own| (is_over_the_board(own), is_strong(own)) == kind);
        let all: Vec<_> = records.into_par_iter().map(last_look).collect();
        for limit in [0.2, 0.5] {
            let share = all.iter().filter(|&&own| own < limit).count() as f64 / all.len() as f64;
            assert!((limit / 2.0..=limit).contains(&share), "{kind:?}, under {limit}: {share}");
        }
    }
}

#[test]
fn the_promise_holds_for_players_who_were_not_fitted() {
    let shares = [0, 1].map(|half| {
        let [fitted, others] =
            [half, 1 - half].map(|first| RECORDS.honest.iter().skip(first).step_by(2));
        let records = Records {
            origin: RECORDS.origin.clone(),
            honest: fitted.cloned().collect(),
            ..Records::default()
        };
        share_under(
            Level::WATCH,
            &refit(shipped(), &records, &()).unwrap(),
            &Vec::from_iter(others),
        )
    });
    assert!(shares[0].midpoint(shares[1]) <= 0.012, "{shares:?}");
}

/// The likelihoods with an engine have no long records, so these are screened without one.
#[test]
fn long_records_are_not_flagged_much_more_often() {
    let records = Records::from_bytes(include_bytes!("../long-records.likelihoods")).unwrap();
    let (calibration, long) = (
        Calibration::built_in(false).screen(),
        records.honest.iter().filter(|own| own.len() >= 25),
    );
    let share = share_under(Level::WATCH, calibration, &Vec::from_iter(long));
    assert!(records.origin == origin(calibration) && share <= 0.03, "{share}");
}

#[test]
fn no_kind_of_player_is_flagged_much_more_often() {
    let rated = |record: &Record| stated(record).map_or(0.0, |strength| strength.0);
    let kinds = [
        ("masters", honest(|own| is_over_the_board(own) && rated(own) >= 2450.0)),
        ("club players", honest(|own| is_over_the_board(own) && rated(own) < 1850.0)),
        ("online", honest(|own| !is_over_the_board(own))),
        ("blitz", honest(|own| own[0].covariates.speed == Speed::Blitz)),
    ];
    for (kind, records) in kinds {
        let share = share_under(Level::WATCH, shipped(), &records);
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
        let flagged = all.par_iter().filter(|own| last_look(own) < Level::WATCH.into());
        let at_the_end = flagged.count() as f64 / all.len() as f64;
        let ever = share_under(Level::WATCH, shipped(), &Vec::from_iter(&all));
        assert!(at_the_end <= limits[0] && ever <= limits[1], "{error}: {at_the_end} {ever}");
    }
}

#[test]
fn players_who_may_have_any_rating_keep_the_promise() {
    let unrated =
        |games: &Record| games.iter().map(|own| own.with(Stated::Unsettled(None))).collect();
    let all: Vec<Record> = RECORDS.honest.iter().map(unrated).collect();
    let share = share_under(Level::WATCH, shipped(), &Vec::from_iter(&all));
    assert!(share <= 0.012, "{share}");
}

#[test]
fn helped_players_among_those_online_hardly_raise_the_thresholds() {
    let helped = |games: &Record| {
        let mut games = games.clone();
        for game in &mut games {
            game.help.others[1] = game.help.others[1].map(|_| 2.0);
        }
        games
    };
    let online = honest(|own| !is_over_the_board(own));
    let planted = online.iter().step_by(25).map(|own| helped(own));
    let records = Records {
        origin: RECORDS.origin.clone(),
        honest: RECORDS.honest.iter().cloned().chain(planted).collect(),
        ..Records::default()
    };
    let (refitted, usual) = (refit(shipped(), &records, &()).unwrap(), Some(Strength(1700.0)));
    let kinds = Composition::of(online[0]).extended(HORIZON).kinds(usual, HORIZON);
    let [before, after] = [shipped(), &refitted].map(|own| own.score_at(Level::WATCH, &kinds));
    assert!((after - before).abs() < 1.0, "{before} {after}");
}

#[test]
fn styles_and_likelihoods_of_an_earlier_screen_are_known_for_what_they_are() {
    let styles = Styles::parse(r#"{"format": "kempelen-styles 2"}"#, &()).unwrap();
    assert_eq!(styles.help(true).fingerprint(), shipped().help.fingerprint());
    let refusal = Records::from_bytes(b"kempelen-likelihoods 2\n").err().unwrap().to_string();
    assert!(refusal.contains("lab calibrate"), "{refusal}");
}
