//! What makes the score a Bayes factor, and how it follows a long record.

use std::array;

use kempelen_games::Speed;
use kempelen_model::Scale;
use rand::{RngExt, SeedableRng, rngs::StdRng};

use super::{
    covariates::{Covariates, Stated},
    findings::{Level, Reference},
    follow_up::{FollowUp, FollowUpOutcome},
    likelihood::{Contrast, GameLikelihood},
    sequential::{Allowances, HORIZON},
    style::{HelpedMoves, RUNS, Runs, STYLES, Style, critical, rescued},
};
use crate::{
    Calibration,
    curve::{Curve, Strength},
};

const ALLOWANCES: Allowances = Allowances { persistence: 0.6, bots: 0.0, looks: 0.0 };
const RATED: Stated = Stated::Established(Strength(1600.0));

/// Games of one move with three outcomes stand in for real ones. The first is the engine's.
fn person(outcome: usize) -> Curve {
    Curve::of(|strength| [strength / 8000.0, 0.5, 0.5 - strength / 8000.0][outcome])
}

fn if_helped(outcome: usize) -> Curve {
    person(outcome).map(|own| f64::from(outcome == 0) / own)
}

/// The last outcome is a blunder.
fn ratio(style: Style, outcomes: &[usize]) -> Curve {
    let delays = &[0.15, 2.0, 3.0, 0.15, 1.0][..outcomes.len()];
    let outcomes = outcomes.iter().copied();
    match style.moves {
        HelpedMoves::Chosen(_, runs) => runs.ratio(outcomes.map(if_helped)),
        HelpedMoves::Delayed(_, runs) => {
            runs.given_times(style.games, outcomes.map(if_helped), delays)
        }
        HelpedMoves::Critical(odds) => {
            critical(odds, outcomes.map(|own| (person(2), if_helped(own))))
        }
        HelpedMoves::Tilted(share) => {
            let tilt = |own| (person(0) + person(1)).map(|sound| f64::from(own != 2) / sound);
            Runs::scattered(share / 2.0).ratio(outcomes.map(tilt))
        }
        HelpedMoves::Rescued(_, share, most) => {
            let each = outcomes.map(|own| (f64::from(own == 2), person(2) * if_helped(own)));
            rescued(share, most, each)
        }
    }
}

fn toy_game(outcome: usize, stated: Stated) -> GameLikelihood {
    let others = STYLES.map(|style| ratio(style, &[outcome]).map(f64::ln));
    GameLikelihood {
        covariates: Covariates { scale: Scale::EarlyFide, speed: Speed::Classical, stated },
        moves: 1,
        help: Contrast { person: person(outcome).map(f64::ln), others },
        bots: Contrast { person: Curve::default(), others: [Curve::of(|_| -1.0); _] },
        clock: -1.0,
    }
}

fn honest(games: usize, rng: &mut StdRng) -> Vec<GameLikelihood> {
    let outcome = |_| toy_game([0, 0, 1, 1, 1, 1, 1, 2, 2, 2][rng.random_range(0..10)], RATED);
    (0..games).map(outcome).collect()
}

#[test]
fn over_all_of_a_persons_games_each_styles_ratio_averages_one() {
    for style in STYLES {
        let each = (0..3usize.pow(5)).map(|game| {
            let outcomes: [_; 5] = array::from_fn(|n| game / 3usize.pow(n as u32) % 3);
            let ratio = ratio(style, &outcomes);
            outcomes.into_iter().fold(ratio, |product, outcome| product * person(outcome))
        });
        assert!(
            each.sum::<Curve>().values().iter().all(|mean| (mean - 1.0).abs() < 1e-9),
            "{}",
            style.name
        );
    }
}

#[test]
fn a_moves_posterior_is_the_share_of_the_ratio_in_which_it_is_helped() {
    let rng = &mut StdRng::seed_from_u64(3);
    let ratios = Vec::from_iter((0..20).map(|_| rng.random_range(-2.0..1.5_f64).exp()));
    let total =
        |ratios: &[f64]| RUNS.ratio(ratios.iter().map(|&own| Curve::of(|_| own))).values()[0];
    for (place, helped) in RUNS.posterior(&ratios).into_iter().enumerate() {
        let mut unhelped = ratios.clone();
        unhelped[place] = 0.0;
        assert!((1.0 - total(&unhelped) / total(&ratios) - helped).abs() < 1e-9);
    }
}

#[test]
fn think_times_say_where_a_run_lies_and_are_no_evidence_alone() {
    let ratio = |moves: [f64; 30], delays: [f64; 30]| {
        RUNS.given_times(0.5, moves.into_iter().map(|own| Curve::of(|_| own)), &delays).values()[0]
    };
    let from = |first, inside, outside| {
        array::from_fn(|n| if (first..first + 10).contains(&n) { inside } else { outside })
    };
    let (run, slow) = (from(5, 2.0, 0.5), |first| from(first, 2.0, 0.15));
    assert!((ratio([1.0; 30], slow(5)) - 1.0).abs() < 1e-9);
    let [within, untimed, beside] = [slow(5), [1.0; 30], slow(20)].map(|own| ratio(run, own));
    assert!(within > 5.0 * untimed && beside < 1.0, "{within} {untimed} {beside}");
}

#[test]
fn evidence_in_one_game_stops_at_watch_with_any_rating_too() {
    let calibration = Calibration::built_in(true).screen();
    let reference = Reference { calibration, stated: RATED.tag(), excess: 0.0 };
    let mut games = honest(HORIZON, &mut StdRng::seed_from_u64(5));
    for (place, level) in [(3, Level::Watch), (8, Level::Review)] {
        games[place].help.others = STYLES.map(|_| Curve::of(|_| 60.0));
        let score = calibration.allowances.test(&games).score();
        let found = reference.findings(&Vec::from_iter(&games), score);
        assert_eq!(
            (found.level, found.unlike_a_person.map(|own| own.p_value)),
            (level, found.p_value)
        );
    }
}

#[test]
fn runs_are_not_called_delayed_where_the_times_add_nothing() {
    let others = STYLES.map(|style| Curve::of(|_| 5.0 * f64::from(style.name.ends_with("runs"))));
    let mut game = toy_game(1, RATED);
    game.help.others = others;
    assert_eq!(ALLOWANCES.test([&game]).explanations().likeliest(), Some("runs"));
}

#[test]
fn help_at_critical_moves_shows_only_where_people_are_at_risk() {
    let ratio = |risk: f64| critical(2.5, [(Curve::of(|_| risk), Curve::of(|_| 3.0))].into_iter());
    assert_eq!([0.0, 0.4].map(|risk| ratio(risk).values()[0]), [1.0, 2.0]);
}

#[test]
fn a_follow_up_ends_once_and_needs_some_games() {
    let helped = vec![toy_game(0, RATED); HORIZON];
    let (seen, unaided) = (ALLOWANCES.test(&helped).explanations(), vec![toy_game(2, RATED); 8]);
    let follow = |games: &[GameLikelihood]| {
        let own = FollowUp::of((&seen, 1.0), ALLOWANCES.start(), games.iter().enumerate());
        (own.outcome, own.games.len())
    };
    assert_eq!(follow(&helped[..2]), (FollowUpOutcome::Undecided, 2));
    assert_eq!(follow(&[&helped[..], &unaided].concat()), (FollowUpOutcome::Confirmed, 3));
    assert_eq!(follow(&[&unaided[..], &helped].concat()), (FollowUpOutcome::NotRepeated, 5));
}

#[test]
fn a_site_whose_players_score_higher_gets_a_higher_threshold() {
    let (calibration, rng) =
        (crate::Calibration::built_in(false).screen(), &mut StdRng::seed_from_u64(4));
    let mut site = |lift: f64| {
        let record = |_| {
            let lifted = |mut game: GameLikelihood| {
                game.help.others = game.help.others.map(|own| own.map(|log| log + lift));
                GameLikelihood { moves: 10, ..game }
            };
            Vec::from_iter(honest(HORIZON, rng).into_iter().map(lifted))
        };
        super::own_thresholds::excess(calibration, &Vec::from_iter((0..200).map(record)))
    };
    let (usual, high) = (site(0.3), site(0.8));
    assert!((4.5..7.5).contains(&(high - usual)), "{usual} {high}");
}

#[test]
fn late_help_is_found_and_later_honest_games_do_not_wash_it_out() {
    let rng = &mut StdRng::seed_from_u64(1);
    let [before, helped, after] =
        [honest(300, rng), vec![toy_game(0, RATED); 40], honest(300, rng)];
    let mut test = ALLOWANCES.test(&before);
    assert!(test.score() < 1.0, "{}", test.score());
    helped.iter().for_each(|game| test.add(game));
    let peak = test.score();
    after.iter().for_each(|game| test.add(game));
    assert!(peak > 7.0 && test.score() > peak - 1.0, "{peak} {}", test.score());
}

#[test]
fn light_help_adds_up_over_events_but_only_so_far() {
    let score = |events: usize| {
        let games =
            Vec::from_iter((0..events * HORIZON).map(|n| toy_game(usize::from(n % 3 == 2), RATED)));
        ALLOWANCES.test(&games).styles()[1]
    };
    let [one, three, many] = [1, 3, 100].map(score);
    assert!(0.0 < one && one < three && three < many, "{one} {three} {many}");
    assert!(many < one / ALLOWANCES.persistence);
}

#[test]
fn playing_below_ones_rating_is_no_evidence() {
    let stated = Stated::Established(Strength(2600.0));
    let poor = Vec::from_iter((0..60).map(|n| toy_game(1 + n % 2, stated)));
    assert!(ALLOWANCES.test(&poor).score() < -0.5);
}

/// It shows a strength, and nothing else.
fn played_at(strength: f64, stated: Stated) -> GameLikelihood {
    let person = Curve::log_normal(strength, 100.0);
    GameLikelihood {
        help: Contrast { person, others: [Curve::default(); _] },
        ..toy_game(1, stated)
    }
}

#[test]
fn later_games_do_not_confirm_what_a_wrong_rating_explains() {
    let outcome = |strength| {
        let games = vec![played_at(strength, RATED); 60];
        let seen = ALLOWANCES.test(&games[..10]).explanations();
        FollowUp::of((&seen, 1.0), ALLOWANCES.start(), games.iter().enumerate()).outcome
    };
    assert_eq!([2600.0, 2850.0].map(outcome), [FollowUpOutcome::Undecided; 2]);
    assert_eq!(outcome(3150.0), FollowUpOutcome::Confirmed);
}

#[test]
fn a_persons_moves_are_evidence_only_far_above_a_settled_rating() {
    let score = |strength, stated| ALLOWANCES.test([&played_at(strength, stated)]).score();
    let junior = Stated::Unsettled(Some(Strength(1600.0)));
    assert!(score(1900.0, RATED) < 0.2 && score(2600.0, junior) < 0.0);
    assert!(score(2600.0, RATED) > 4.0);
}

#[test]
fn a_player_may_be_stronger_at_one_speed_than_at_another() {
    let game = |speed, strength| {
        let mut game = toy_game(1, Stated::Established(Strength(strength)));
        // With help, a weaker person would have played just so.
        let [own, weaker] = [strength, strength - 500.0].map(|mean| Curve::log_normal(mean, 200.0));
        game.help = Contrast {
            person: own,
            others: [weaker.zip(own, |weaker, own| (weaker - own).exp().midpoint(1.0).ln()); _],
        };
        GameLikelihood { covariates: Covariates { speed, ..game.covariates }, ..game }
    };
    let score = |speed| {
        ALLOWANCES
            .test(&[vec![game(Speed::Blitz, 1400.0); 8], vec![game(speed, 1900.0); 4]].concat())
            .score()
    };
    assert!(score(Speed::Rapid) < -2.0 && score(Speed::Blitz) > 0.0);
}

#[test]
fn a_mark_never_raises_a_score() {
    let rng = &mut StdRng::seed_from_u64(2);
    for length in 1..40 {
        let tag = Strength(rng.random_range(600.0..2800.0));
        let games =
            Vec::from_iter((0..length).map(|_| toy_game(rng.random_range(0..5) % 3, RATED)));
        let score = |stated| {
            ALLOWANCES.test(&Vec::from_iter(games.iter().map(|own| own.with(stated)))).score()
        };
        let marked = score(Stated::Unsettled(Some(tag)));
        assert!(marked <= score(Stated::Established(tag)) && marked <= score(Stated::Missing));
    }
}
