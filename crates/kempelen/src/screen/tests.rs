//! What makes the score a Bayes factor: each hypothesis is a distribution, and the ratio is fair.

use std::array;

use kempelen_games::Speed;
use kempelen_model::Scale;
use rand::{RngExt, SeedableRng, rngs::StdRng};

use super::{
    likelihood::{Covariates, ENGINE_LIKE, GameLikelihood, HELPS, Stated},
    sequential::Hypotheses,
};
use crate::{
    Calibration,
    curve::{Curve, Strength},
};

/// Games of three outcomes stand in for real ones. The first is the engine's.
const OUTCOMES: usize = 3;

fn toy_game(outcome: usize, stated: Stated) -> GameLikelihood {
    let probability = |share: f64| {
        Curve::of(|strength| {
            let own = [strength / 8000.0, 0.5, 0.5 - strength / 8000.0][outcome];
            (1.0 - share) * own + share * f64::from(outcome == 0)
        })
    };
    GameLikelihood {
        covariates: Covariates { scale: Scale::EarlyFide, speed: Speed::Classical, stated },
        moves: 1,
        honest: array::from_fn(|affinity| probability(ENGINE_LIKE[affinity % ENGINE_LIKE.len()])),
        helped: HELPS.map(|(_, rate)| probability(rate)),
        clock: 1.0,
    }
}

fn fitted() -> [&'static Hypotheses; 2] {
    [false, true].map(|engine| &Calibration::built_in(engine).screen().hypotheses)
}

#[test]
fn over_all_records_the_null_sums_to_one_and_the_ratio_averages_one() {
    let tags = [
        Stated::Established(Strength(1700.0)),
        Stated::Missing,
        Stated::Unsettled,
        Stated::Established(Strength(2750.0)),
        Stated::Established(Strength(2700.0)),
    ];
    for hypotheses in fitted() {
        let (mut total, mut mean) = (0.0, 0.0);
        for record in 0..OUTCOMES.pow(tags.len() as u32) {
            let games: [_; 5] =
                array::from_fn(|n| toy_game(record / OUTCOMES.pow(n as u32) % OUTCOMES, tags[n]));
            let probability = hypotheses.null.log_likelihood(&games).exp();
            total += probability;
            mean += probability * hypotheses.test(&games).score().exp();
        }
        // The stored shares of the regimes are rounded.
        assert!((total - 1.0).abs() < 1e-9 && (mean - 1.0).abs() < 1e-3, "{total} {mean}");
    }
}

#[test]
fn late_help_is_found_and_later_honest_games_do_not_wash_it_out() {
    let (mut rng, stated) = (StdRng::seed_from_u64(1), Stated::Established(Strength(1600.0)));
    let mut honest = |games| -> Vec<_> {
        (0..games)
            .map(|_| toy_game([0, 0, 1, 1, 1, 1, 1, 2, 2, 2][rng.random_range(0..10)], stated))
            .collect()
    };
    let mut test = fitted()[1].test(&honest(300));
    assert!(test.score() < 1.0, "{}", test.score());
    (0..40).for_each(|_| test.add(&toy_game(0, stated)));
    let peak = test.score();
    honest(300).iter().for_each(|game| test.add(game));
    assert!(peak > 15.0 && test.score() > peak - 8.0, "{peak} {}", test.score());
}

#[test]
fn playing_below_ones_rating_is_no_evidence() {
    let poor: Vec<_> =
        (0..60).map(|n| toy_game(1 + n % 2, Stated::Established(Strength(2600.0)))).collect();
    assert!(fitted().iter().all(|hypotheses| hypotheses.test(&poor).score() < -0.5));
}
