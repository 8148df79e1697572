//! The ways of taking an engine's help that a screen looks for.

use std::ops::Div;

use serde::Serialize;

use crate::{
    analysis::{Blunder, Helper, MoveProbabilities},
    curve::Curve,
};

/// Which moves of which games are helped, and what a helped move is.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Style {
    pub name: &'static str,
    pub(super) moves: HelpedMoves,
    /// The share of games that have help.
    pub(super) games: f64,
    /// Its prior is in proportion to this.
    pub(super) weight: f64,
    /// Whether the moves that it starts from are those of a stronger person than the rating allows.
    pub(super) is_stronger: bool,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(super) enum HelpedMoves {
    Chosen(Advice, Runs),
    /// The same, where a helped move is seldom played at once.
    Delayed(Advice, Runs),
    /// The odds of an engine's move are so many times a person's risk of a blunder.
    Critical(f64),
    /// An engine's move takes the place of this share of a game's blunders, up to so many times.
    Rescued(Blunder, f64, usize),
    /// This share of a person's moves is likelier the less it loses. No help gains more for how far it strays.
    Tilted(f64),
}

/// A helper's choice, with each of [`Helper::ALL`] as likely as this says.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct Advice([f64; 3]);

/// A Markov chain: the probability of help on a game's first move, after a move without help, and
/// after one with it.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct Runs {
    first: f64,
    start: f64,
    go_on: f64,
}

pub(super) const ENGINE: Advice = Advice([0.5, 0.5, 0.0]);
pub(super) const DISGUISE: Advice = Advice([0.0, 0.0, 1.0]);
/// Someone who takes hints does not always follow the first line.
pub(super) const HINTS: Advice = Advice([0.4, 0.4, 0.2]);
/// In ChessFraud (Linich et al., 2026), a run of hints lasts about nine moves.
pub(super) const RUNS: Runs = Runs { first: 0.15, start: 0.05, go_on: 0.9 };
pub(super) const IN_RUNS: Style =
    Style { games: 0.5, ..Style::always("runs", HelpedMoves::Chosen(HINTS, RUNS)) };
/// A generator that learns against all other styles takes to playing like this. So does an honest
/// player whose rating is much too low.
pub(crate) const STRONGER: Style =
    Style { is_stronger: true, ..Style::always("a stronger player", HelpedMoves::Tilted(0.5)) };

/// Lighter help lies within the spread of honest players, so no number of games could show it.
pub const STYLES: [Style; 12] = [
    Style::scattered("nearly all moves", ENGINE, 0.9),
    Style::scattered("half the moves", ENGINE, 0.5),
    // The faintest would otherwise pay the most for all the others.
    Style { weight: 4.0, ..Style::scattered("a few moves", ENGINE, 0.25) },
    Style::scattered("disguise", DISGUISE, 0.9),
    Style::always("critical moves", HelpedMoves::Critical(2.5)),
    Style::always("rescues", HelpedMoves::Rescued(Blunder::Any, 0.9, 3)),
    Style::always("large rescues", HelpedMoves::Rescued(Blunder::Large, 0.95, 3)),
    Style { games: 0.3, ..Style::scattered("some games", ENGINE, 0.9) },
    IN_RUNS,
    Style { name: "delayed runs", moves: HelpedMoves::Delayed(HINTS, RUNS), ..IN_RUNS },
    Style::always("fewer errors", HelpedMoves::Tilted(1.0)),
    STRONGER,
];

impl Style {
    const fn always(name: &'static str, moves: HelpedMoves) -> Style {
        Style { name, moves, games: 0.99, weight: 1.0, is_stronger: false }
    }

    const fn scattered(name: &'static str, advice: Advice, share: f64) -> Style {
        Style::always(name, HelpedMoves::Chosen(advice, Runs::scattered(share)))
    }

    /// A game's likelihood ratio against a person's alone. Each move comes with a person's probability
    /// of its outcome. There are `delays` for all of them or for none.
    pub(super) fn ratio(self, moves: &[(&MoveProbabilities, Curve)], delays: &[f64]) -> Curve {
        let ratios = |advice: Advice| moves.iter().map(move |&(m, human)| advice.ratio(m, human));
        let helped = match self.moves {
            HelpedMoves::Delayed(advice, runs) if !delays.is_empty() => {
                return runs.given_times(self.games, ratios(advice), delays);
            }
            HelpedMoves::Chosen(advice, runs) | HelpedMoves::Delayed(advice, runs) => {
                runs.ratio(ratios(advice))
            }
            HelpedMoves::Critical(odds) => {
                let risks = moves.iter().map(|(m, _)| m.risk(Blunder::Any));
                critical(odds, risks.zip(ratios(ENGINE)))
            }
            HelpedMoves::Rescued(kind, share, most) => {
                let each = moves.iter().map(|&(m, human)| {
                    let engine = m.helper(Helper::Engine);
                    (m.blunder(kind), m.risk(kind).zip(human, |risk, human| risk * engine / human))
                });
                rescued(share, most, each)
            }
            HelpedMoves::Tilted(share) => {
                Runs::scattered(share).ratio(moves.iter().map(|(m, _)| m.tilt()))
            }
        };
        in_some_games(self.games, helped)
    }
}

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
            helped = joint.zip(mean, |joint, mean| self.after(joint / mean));
            total = total.zip(mean, |total, mean| bounded(total * mean));
        }
        total
    }

    /// The same where a share of the `games` has runs, and the think times say where they may lie. The
    /// times' own ratio is divided out, so that no habit with the clock is evidence by itself.
    pub fn given_times(
        self,
        games: f64,
        moves: impl Iterator<Item = Curve>,
        delays: &[f64],
    ) -> Curve {
        let times = || delays.iter().map(|&delay| Curve::of(|_| delay));
        let both = self.ratio(moves.zip(times()).map(|(ratio, delay)| ratio * delay));
        in_some_games(games, both).zip(in_some_games(games, self.ratio(times())), f64::div)
    }

    /// The probability that each move of a helped game is helped, by the forward-backward algorithm.
    pub fn posterior(self, ratios: &[f64]) -> Vec<f64> {
        let mut helped = Vec::from_iter(ratios.iter().scan(self.first, |prior, ratio| {
            let own = *prior * ratio / (*prior * ratio + 1.0 - *prior);
            *prior = self.after(own);
            Some(own)
        }));
        for place in (1..helped.len()).rev() {
            let (own, next) = (helped[place - 1], helped[place]);
            let (goes_on, ends) = (next / self.after(own), (1.0 - next) / (1.0 - self.after(own)));
            helped[place - 1] = own * (self.go_on * goes_on + (1.0 - self.go_on) * ends);
        }
        helped
    }

    /// The probability of help on the move after one that is helped with this probability.
    fn after(self, helped: f64) -> f64 {
        self.start + (self.go_on - self.start) * helped
    }
}

impl Advice {
    /// How much likelier a move's outcome is if it is helped than for a person of each strength,
    /// whose probability of it is `human`.
    pub fn ratio(self, m: &MoveProbabilities, human: Curve) -> Curve {
        let each = Helper::ALL.into_iter().zip(self.0).map(|(one, share)| share * m.helper(one));
        let helped: f64 = each.sum();
        human.map(|human| helped / human)
    }
}

/// The ratio of any game, from that of a helped one and the share of those.
pub(super) fn in_some_games(share: f64, helped: Curve) -> Curve {
    helped.map(|ratio| 1.0 - share + share * ratio)
}

/// It takes a person's risk of a blunder in each position, and the move's ratio if it is helped.
pub(super) fn critical(odds: f64, moves: impl Iterator<Item = (Curve, Curve)>) -> Curve {
    let each = moves.map(|(risk, helped)| {
        risk.zip(helped, |risk, helped| (1.0 + odds * risk * helped) / (1.0 + odds * risk))
    });
    each.fold(Curve::of(|_| 1.0), |total, own| (total * own).map(bounded))
}

/// The forward algorithm over the number of rescues so far. It takes the probability that each move
/// counts as a blunder, and the ratio of a rescue that leads to it.
pub(super) fn rescued(share: f64, most: usize, moves: impl Iterator<Item = (f64, Curve)>) -> Curve {
    let mut used = vec![Curve::default(); most + 1];
    used[0] = Curve::of(|_| 1.0);
    for (blunder, rescue) in moves {
        let kept = 1.0 - share * blunder;
        for count in (0..most).rev() {
            used[count + 1] = used[count + 1] + (used[count] * rescue).map(|own| share * own);
            used[count] = used[count].map(|own| kept * own);
        }
    }
    used.into_iter().sum()
}

/// Keeps a product over a long game finite.
fn bounded(ratio: f64) -> f64 {
    ratio.clamp(1e-100, 1e100)
}
