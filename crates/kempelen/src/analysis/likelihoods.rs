//! What a player's moves say about their strength, summed over moves and games.

use std::{array, iter};

use kempelen_engine::{Analysis, Score};
use kempelen_games::Game;
use kempelen_model::{Phase, Policy, PolicyGrid, Strength};
use serde::{Deserialize, Serialize};
use shakmaty::{CastlingMode, Chess, Move};

use super::turn::Turn;
use crate::{curve::Curve, log_curve};

/// Parts of a game, which say different amounts about a rating.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    Book,
    Open(Phase),
    /// Decided or repeated positions.
    Settled,
}

/// The rating at which the engine's signs are compared with what people do.
pub(super) const REFERENCE: Strength = Strength(1900.0);
/// Anyone may lose or agree to draw a shorter game. So only its moves count, and such games alone give no rating.
pub(crate) const TELLING_GAME: usize = 12;

/// Some moves, and their log-likelihood at each strength.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Moves {
    pub count: f64,
    #[serde(with = "log_curve")]
    pub log_likelihood: Curve,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Likelihoods {
    /// Those that are long enough to tell something.
    pub(crate) games: f64,
    /// Their moves outside the book.
    pub(crate) telling: usize,
    pub(crate) book: Moves,
    pub(crate) phases: [Moves; 3],
    pub(crate) settled: Moves,
    /// The rating head's predictions for those games.
    pub(crate) prediction: f64,
    /// The logs of their lengths.
    pub(crate) length: f64,
    /// In open positions: agreement with the engine beyond the usual, the roots of the losses by
    /// its shallow search, and those of the falls in its score by the player's next turn.
    pub(crate) engine: [f64; 3],
}

impl Likelihoods {
    /// A set-up position may be an exercise, and a game without a result may be anyone's analysis.
    pub(crate) fn are_told_by(game: &Game) -> bool {
        game.has_result() && game.start == Chess::new()
    }

    /// `next` is the player's next turn.
    pub(crate) fn add_move(
        &mut self,
        (turn, repeated): (&Turn, bool),
        next: Option<&Turn>,
        (policy, grid): (&Policy, &PolicyGrid),
    ) {
        let stage = if turn.in_book {
            Stage::Book
        } else if repeated || turn.is_decided() {
            Stage::Settled
        } else {
            Stage::Open(Phase::of(turn.situation.position()))
        };
        let probabilities = grid.probabilities(turn.place_in(policy));
        let moves = match stage {
            Stage::Book => &mut self.book,
            Stage::Open(phase) => &mut self.phases[phase as usize],
            Stage::Settled => &mut self.settled,
        };
        *moves = *moves
            + Moves {
                count: 1.0,
                log_likelihood: Curve::new(array::from_fn(|point| {
                    probabilities[point].ln().into()
                })),
            };
        if let (Stage::Open(_), Some(signs)) = (stage, engine_signs(turn, next, policy)) {
            self.engine.iter_mut().zip(signs).for_each(|(sum, sign)| *sum += f64::from(sign));
        }
    }

    /// Ends one game, for which the rating head made this prediction.
    pub(crate) fn finish(&mut self, prediction: f32) {
        for moves in self.phases.iter_mut().chain([&mut self.book, &mut self.settled]) {
            moves.log_likelihood = log_curve::rounded(moves.log_likelihood);
        }
        if self.moves() >= TELLING_GAME {
            (self.games, self.telling) = (1.0, self.moves() - self.book.count as usize);
            (self.prediction, self.length) = (prediction.into(), (self.moves() as f64).ln_1p());
        }
    }

    /// The moves of shorter games outside the book, as a number of games that just tell something.
    pub(crate) fn short_games(&self) -> f64 {
        (self.open().count + self.settled.count - self.telling as f64) / TELLING_GAME as f64
    }

    pub(crate) fn open(&self) -> Moves {
        self.phases[0] + self.phases[1] + self.phases[2]
    }

    pub(crate) fn moves(&self) -> usize {
        (self.book.count + self.open().count + self.settled.count) as usize
    }
}

fn engine_signs(turn: &Turn, next: Option<&Turn>, policy: &Policy) -> Option<[f32; 3]> {
    let analysis = turn.analysis.as_ref()?;
    let (best, name) = (analysis.best()?, |m: Move| m.to_uci(CastlingMode::Standard));
    let usual = policy.probability(best.first.to_move(turn.situation.position()).ok()?, REFERENCE);
    let root_of_gap = |high: Score, low: Score| (high.expected() - low.expected()).max(0.0).sqrt();
    let (top, own) = analysis.shortfall(name(turn.played))?;
    let later = next.and_then(|next| next.analysis.as_ref()).and_then(Analysis::best);
    Some([
        f32::from(best.first == name(turn.played)) - usual,
        root_of_gap(top, own),
        later.map_or(0.0, |later| root_of_gap(best.score, later.score)),
    ])
}

impl std::ops::Add for Moves {
    type Output = Moves;

    fn add(self, other: Moves) -> Moves {
        Moves {
            count: self.count + other.count,
            log_likelihood: self.log_likelihood + other.log_likelihood,
        }
    }
}

impl<'a> iter::Sum<&'a Likelihoods> for Likelihoods {
    fn sum<I: Iterator<Item = &'a Likelihoods>>(parts: I) -> Likelihoods {
        parts.fold(Likelihoods::default(), |sum, part| Likelihoods {
            games: sum.games + part.games,
            telling: sum.telling + part.telling,
            book: sum.book + part.book,
            phases: array::from_fn(|phase| sum.phases[phase] + part.phases[phase]),
            settled: sum.settled + part.settled,
            prediction: sum.prediction + part.prediction,
            length: sum.length + part.length,
            engine: array::from_fn(|sign| sum.engine[sign] + part.engine[sign]),
        })
    }
}
