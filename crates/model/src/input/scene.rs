//! What the facts about a position and about each of its moves start from.

use shakmaty::{Bitboard, Board, ByColor, Color, Move, Position, Role, Square, attacks};

use super::{
    kind,
    tension::{Tension, exchange, pawn_attacks},
};
use crate::Situation;

pub(super) struct Scene<'a> {
    pub situation: &'a Situation,
    pub board: &'a Board,
    pub us: Color,
    pub tension: Tension,
    /// What hung already before the opponent's last move.
    pub old_threats: Bitboard,
    /// Each side's most advanced passed pawn.
    pub runners: ByColor<Option<Square>>,
    /// The last moves, latest first.
    pub trails: [Option<Trail>; 4],
}

/// An earlier move, as it bears on the board now.
#[derive(Clone, Copy)]
pub(super) struct Trail {
    pub left: Square,
    pub arrived: Square,
    /// What the piece on its square attacks.
    pub aim: Bitboard,
    pub captured: bool,
}

/// A legal move.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub m: Move,
    pub piece: usize,
    pub from: Square,
    /// Where the piece lands, which for castling is not `m.to()`.
    pub to: Square,
    pub exchange: i32,
    /// What it attacks from there.
    pub reach: Bitboard,
}

impl<'a> Scene<'a> {
    pub fn of(situation: &'a Situation) -> Scene<'a> {
        let (board, us) = (situation.position.board(), situation.position.turn());
        let earlier = situation.earlier[0].as_ref();
        let trail = |last: Option<Move>| {
            let last = last?;
            let (left, arrived) = (last.from()?, last.to());
            Some(Trail {
                left,
                arrived,
                aim: board.attacks_from(arrived),
                captured: last.is_capture(),
            })
        };
        Scene {
            situation,
            board,
            us,
            tension: Tension::of(board),
            old_threats: earlier.map_or(Bitboard::EMPTY, |then| Tension::of(then.board()).hanging),
            runners: ByColor::new_with(|color| runner(board, color)),
            trails: situation.recent.map(trail),
        }
    }

    pub fn candidate(&self, m: Move) -> Candidate {
        let Scene { board, us, .. } = *self;
        let to = m.castling_side().map_or(m.to(), |side| side.king_to(us));
        let (from, arriving) = (m.from().unwrap_or(to), m.promotion().unwrap_or(m.role()));
        Candidate {
            m,
            piece: kind(m.role()),
            from,
            to,
            exchange: exchange(board, us, m, self.tension.attacks[!us]),
            reach: attacks::attacks(to, arriving.of(us), board.occupied().without(from)),
        }
    }
}

fn runner(board: &Board, color: Color) -> Option<Square> {
    let theirs = board.by_piece(Role::Pawn.of(!color));
    let stopped =
        [8, 16, 32].into_iter().fold((theirs | pawn_attacks(!color, theirs)).0, |span, steps| {
            span | color.fold_wb(span >> steps, span << steps)
        });
    let passed = board.by_piece(Role::Pawn.of(color)) & !Bitboard(stopped);
    color.fold_wb(passed.last(), passed.first())
}
