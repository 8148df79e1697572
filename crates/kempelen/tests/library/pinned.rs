//! The method's fingerprint names the constants that are chosen, but not every number in a formula.
//! A change to any of those moves these figures, and leaves the calibrations stale. Raise `METHOD`
//! and fit them again before you pin the new ones.

use kempelen::{
    Calibration, Side, Strength,
    analysis::{CountedPositions, Judged, judge::budget},
    screen::{Composition, HORIZON, Stated, Weigher},
};
use kempelen_engine::{Judgement, Line, Score};
use kempelen_games::{
    Reader,
    shakmaty::{CastlingMode, Color},
};
use kempelen_model::Model;

use crate::{behaviour::usual_games, *};

/// Answers that no version of an engine has a part in: the model's guesses, with scores from their odds.
fn guessed(side @ (game, _): Side) -> Vec<Judged> {
    let counted = CountedPositions::new(Model::built_in(), side);
    let each = counted.outcomes(None).into_iter().map(|own| {
        let guesses = own.policy.moves().iter().zip(own.policy.engine());
        let mut lines = Vec::from_iter(guesses.map(|(m, share)| Line {
            first: m.to_uci(CastlingMode::Standard),
            score: Score::Centipawns(100 + (40.0 * share.ln()) as i16),
        }));
        lines.sort_by_key(|line| -line.score.centipawns());
        let others = lines.split_off(lines.len().min(budget(side).lines.into()));
        Judgement { ply: own.ply, choices: vec![lines[0].first], lines, others }
    });
    Judged::all((game, side.1), (each.collect(), budget(side)), None).unwrap()
}

/// Each reason's part of White's score, the mean of the styles' scores, and the p-values' logs for the
/// score and for one far out in the tail.
fn figures(pgn: &str, with_engine: bool) -> Vec<f64> {
    let (calibration, strength) = (Calibration::built_in(with_engine).screen(), Strength(1600.0));
    let clock = calibration.behaviour.clock.as_ref();
    let weigher = Weigher { model: Model::built_in(), help: &calibration.help, clock };
    let games = Vec::from_iter(Reader::from_text(pgn).games().map(|game| {
        let side = (&game.unwrap(), Color::White);
        let judged = with_engine.then(|| guessed(side));
        weigher.weigh((side, Stated::Established(strength)), judged.as_deref(), |_| true)
    }));
    let test = calibration.allowances.test(&games);
    let kinds = Composition::of(&games).kinds(Some(strength), HORIZON);
    let tail = [test.score(), 10.0].map(|score| calibration.p_value(score, &kinds).ln());
    let styles = test.styles().iter().sum::<f64>() / test.styles().len() as f64;
    [&test.parts()[..], &[styles], &tail].concat()
}

#[test]
fn scores_are_made_as_they_were_for_the_calibrations() {
    let (online, board) = (usual_games(2), event_games()[..2].concat());
    let all = [&online, &board].map(|pgn| [false, true].map(|engine| figures(pgn, engine)));
    let pinned = [
        [0.360, -9.950, -5.184, -0.227, -0.711, -4.329],
        [-0.689, -9.950, -5.184, -3.197, -0.410, -4.008],
        [-0.836, -10.342, -2.996, -1.937, -0.067, -4.453],
        [-1.669, -10.342, -2.996, -5.380, -0.108, -4.627],
    ];
    // Processors round differently.
    let mut pairs = all.iter().flatten().flatten().zip(pinned.as_flattened());
    assert!(pairs.all(|(own, pinned)| (own - pinned).abs() < 0.02), "{all:.3?}");
}
