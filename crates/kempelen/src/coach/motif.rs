//! What kind of mistake a move is, from the board and from the engine's best move and reply.

use kempelen_engine::Score;
use kempelen_model::Phase;
use serde::Serialize;
use shakmaty::{Chess, Move, Position};

use super::tactic::{Pattern, Tactic, is_sacrifice};
use crate::{features::MISTAKE, material::value};

/// A longer mate is nothing that a pupil should have seen.
const LONGEST_MATE: i16 = 3;
/// A pawn explains no greater loss, in centipawns.
const PAWNS_LOSS: i16 = 250;
/// In centipawns: a won game, and one that is no longer won.
pub(super) const WON: [i16; 2] = [300, 120];

/// What a mistake comes down to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Motif {
    /// A man is left to be taken.
    HangingPiece,
    MissedCapture,
    AllowedMate,
    MissedMate,
    Fork,
    Pin,
    Skewer,
    DiscoveredAttack,
    /// A capture near the other king that gives a piece for less.
    UnsoundSacrifice,
    /// A won game slips, and no tactic explains it.
    Conversion,
    /// Any other mistake in an ending.
    Ending,
    /// Any other mistake in what to capture, or whether to.
    Exchange,
}

/// A move that was or could have been played, beside the engine's.
#[derive(Clone, Copy)]
pub struct Choice<'a> {
    pub position: &'a Chess,
    pub chosen: Move,
    pub best: Move,
    /// The engine's answer to the chosen move.
    pub reply: Option<Move>,
    /// Of the best move and of the chosen one, for their player.
    pub scores: [Score; 2],
}

/// A motif, as it stands on the board.
#[derive(Clone, Debug)]
pub struct BoardMotif {
    pub motif: Motif,
    /// Whether the chance was the player's own, and not one given to the opponent.
    pub missed: bool,
    pub(super) tactic: Option<Tactic>,
}

/// In centipawns, from one score to another. A lead that shrinks from nine pawns to five has lost nothing.
pub(super) fn loss(scores: [Score; 2]) -> i16 {
    let [best, own] = scores.map(capped);
    (best - own).max(0)
}

/// A lead of five pawns is as good as any.
pub(super) fn capped(score: Score) -> i16 {
    score.centipawns().clamp(-500, 500)
}

impl Choice<'_> {
    pub fn loss(self) -> i16 {
        loss(self.scores)
    }

    /// The share of a point that it gives away.
    pub fn cost(self) -> f64 {
        (self.scores[0].expected() - self.scores[1].expected()).max(0.0).into()
    }

    /// `None` for a good move, and for a mistake that has no motif.
    pub fn fault(self) -> Option<BoardMotif> {
        let plain = |motif, missed| Some(BoardMotif { motif, missed, tactic: None });
        let [best, own] = self.scores;
        match (best, own) {
            (_, Score::Mate(moves))
                if (-LONGEST_MATE..=0).contains(&moves) && self.loss() >= MISTAKE =>
            {
                return plain(Motif::AllowedMate, false);
            }
            (_, Score::Mate(1..)) => return None,
            (Score::Mate(1..=LONGEST_MATE), _) => return plain(Motif::MissedMate, true),
            _ if self.loss() < MISTAKE => return None,
            _ => {}
        }
        if is_sacrifice(self.position, self.chosen)
            && self.reply.is_some_and(|own| own.to() == self.chosen.to())
        {
            return plain(Motif::UnsoundSacrifice, false);
        }
        let chances = [(self.missed(), true), (self.allowed(), false)].into_iter();
        let chances = chances.filter_map(|(tactic, missed)| Some((tactic?, missed)));
        let telling = chances
            .filter(|(tactic, _)| tactic.gain > 1 || tactic.gain == 1 && self.loss() <= PAWNS_LOSS);
        if let Some((tactic, missed)) = telling.max_by_key(|(tactic, _)| tactic.gain) {
            let motif = match tactic.pattern {
                Pattern::Capture if missed => Motif::MissedCapture,
                Pattern::Capture => Motif::HangingPiece,
                Pattern::Fork => Motif::Fork,
                Pattern::Pin => Motif::Pin,
                Pattern::Skewer => Motif::Skewer,
                Pattern::DiscoveredAttack => Motif::DiscoveredAttack,
            };
            Some(BoardMotif { motif, missed, tactic: Some(tactic) })
        } else if best.centipawns() >= WON[0] && own.centipawns() < WON[1] {
            plain(Motif::Conversion, true)
        } else if Phase::of(self.position) == Phase::Endgame {
            plain(Motif::Ending, false)
        } else {
            plain(Motif::Exchange, !self.chosen.is_capture())
                .filter(|_| self.chosen.is_capture() || self.best.is_capture())
        }
    }

    fn missed(self) -> Option<Tactic> {
        let is_same_capture = self.best.is_capture() && self.best.to() == self.chosen.to();
        Tactic::of(self.position, self.best).filter(|_| !is_same_capture).map(|own| self.net(own))
    }

    fn allowed(self) -> Option<Tactic> {
        let after = |m: Move| {
            let (mut after, reply) = (self.position.clone(), self.reply?);
            after.play_unchecked(m);
            after.is_legal(reply).then(|| Tactic::of(&after, reply))?
        };
        // What the best move would not have stopped is not the chosen one's fault.
        let anyway = after(self.best).filter(|_| !self.best.is_capture()).map_or(0, |own| own.gain);
        after(self.chosen).filter(|own| own.gain > anyway).map(|own| self.net(own))
    }

    /// What the chosen move took is set against a capture, so that a trade is no loss.
    fn net(self, tactic: Tactic) -> Tactic {
        let taken = self.chosen.capture().filter(|_| tactic.pattern == Pattern::Capture);
        Tactic { gain: tactic.gain - taken.map_or(0, value), ..tactic }
    }
}
