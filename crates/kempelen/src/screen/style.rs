//! The ways of taking an engine's help that a screen looks for.

use crate::{
    analysis::{Helper, MoveProbabilities},
    curve::Curve,
};

/// Which moves of which games are helped, and what a helped move is.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub name: &'static str,
    pub(super) advice: Advice,
    pub(super) moves: Runs,
    /// The share of games that have help.
    pub(super) games: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Advice {
    /// A helper's choice, with each of [`Helper::ALL`] as likely as this says.
    Choice([f64; 3]),
    /// The player's own move, or an engine's in place of a blunder.
    Rescue,
}

/// A Markov chain: the probability of help on a game's first move, after a move without help, and
/// after one with it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Runs {
    pub first: f64,
    pub start: f64,
    pub go_on: f64,
}

pub(super) const ENGINE: Advice = Advice::Choice([0.5, 0.5, 0.0]);
pub(super) const DISGUISE: Advice = Advice::Choice([0.0, 0.0, 1.0]);
/// Someone who takes hints does not always follow the first line.
const HINTS: Advice = Advice::Choice([0.4, 0.4, 0.2]);

/// Lighter help lies within the spread of honest players, so no number of games could show it.
pub const STYLES: [Style; 7] = [
    Style { name: "nearly all moves", advice: ENGINE, moves: Runs::scattered(0.9), games: 0.99 },
    Style { name: "half the moves", advice: ENGINE, moves: Runs::scattered(0.5), games: 0.99 },
    Style { name: "a few moves", advice: ENGINE, moves: Runs::scattered(0.25), games: 0.99 },
    Style { name: "disguise", advice: DISGUISE, moves: Runs::scattered(0.9), games: 0.99 },
    Style { name: "rescues", advice: Advice::Rescue, moves: Runs::scattered(0.8), games: 0.99 },
    Style { name: "some games", advice: ENGINE, moves: Runs::scattered(0.9), games: 0.3 },
    // In ChessFraud (Linich et al., 2026), a run of hints lasts about nine moves.
    Style {
        name: "runs",
        advice: HINTS,
        moves: Runs { first: 0.15, start: 0.05, go_on: 0.9 },
        games: 0.5,
    },
];

impl Runs {
    pub const fn scattered(share: f64) -> Runs {
        Runs { first: share, start: share, go_on: share }
    }

    /// The likelihood ratio of a game's moves against a person's alone, by the forward algorithm.
    /// It takes each move's ratio if that move is helped.
    pub fn ratio(self, moves: impl Iterator<Item = Curve>) -> Curve {
        let (mut total, mut helped) = (Curve::of(|_| 1.0), Curve::of(|_| self.first));
        for ratio in moves {
            let joint = helped * ratio;
            let mean = joint.zip(helped, |joint, helped| joint + 1.0 - helped);
            helped = joint
                .zip(mean, |joint, mean| self.start + (self.go_on - self.start) * joint / mean);
            total = total.zip(mean, |total, mean| (total * mean).clamp(1e-100, 1e100));
        }
        total
    }
}

impl Advice {
    /// How much likelier a move's outcome is if it is helped than for a person of each strength,
    /// whose probability of it is `human`.
    pub fn ratio(self, m: &MoveProbabilities, human: Curve) -> Curve {
        match self {
            Advice::Choice(shares) => {
                let each = Helper::ALL.into_iter().zip(shares).map(|(one, p)| p * m.helper(one));
                let helped: f64 = each.sum();
                human.map(|human| helped / human)
            }
            Advice::Rescue => {
                let (own, engine) = (f64::from(!m.is_blunder), m.helper(Helper::Engine));
                m.risk().zip(human, |risk, human| own + risk * engine / human)
            }
        }
    }
}
