//! What the transformer reads. The board is seen from the side to move.

use std::{array, ops::Range};

use kempelen_games::Speed;
use shakmaty::{Bitboard, Color, Move, MoveList, Piece, Position, Role, Square};

use crate::{Scale, Situation, Strength, input::seen_by};

pub(super) const SQUARES: usize = 64;
pub(super) const PLANES: usize = 44;
pub(super) const CONTEXT: usize = 28;
/// Later plies are too rare to learn from, so they all read as this one.
const LAST_PLY: u32 = 254;
/// The plies before move 40, after which a classical game gets more time.
const TIME_TROUBLE: Range<f32> = 66.0..80.0;

pub struct Encoded {
    /// For each side come its pieces by role, its rooks that may castle, its attacks by role, and the
    /// squares that it attacks twice and three times. Then come the start, the end and any capture of
    /// each recent move, and last the starts and the ends of the legal moves.
    pub planes: [Bitboard; PLANES],
    /// The pool, the speed, the player's strength and colour, and how far the game has come.
    pub context: [f32; CONTEXT],
    pub legal: MoveList,
}

impl Encoded {
    pub fn new(situation: &Situation, strength: Strength) -> Encoded {
        let position = &situation.position;
        let (us, board, mut planes) = (position.turn(), position.board(), Vec::new());
        for color in [us, !us] {
            let pieces = Role::ALL.map(|role| board.by_piece(Piece { color, role }));
            let (mut by_role, mut at_least) = ([Bitboard::EMPTY; 6], [Bitboard::EMPTY; 3]);
            for (squares, own) in pieces.into_iter().zip(&mut by_role) {
                for attacks in squares.into_iter().map(|square| board.attacks_from(square)) {
                    let [once, twice, thrice] = at_least;
                    at_least = [once | attacks, twice | once & attacks, thrice | twice & attacks];
                    *own |= attacks;
                }
            }
            let rooks = position.castles().castling_rights() & board.by_color(color);
            let all = [&pieces[..], &[rooks], &by_role, &at_least[1..]].concat();
            planes.extend(all.into_iter().map(|own| us.fold_wb(own, own.flip_vertical())));
        }
        for m in situation.recent {
            let [from, to] = m.map_or([Bitboard::EMPTY; 2], |m| ends(m, us).map(Bitboard::from));
            let is_capture = m.is_some_and(|m| m.is_capture());
            planes.extend([from, to, if is_capture { to } else { Bitboard::EMPTY }]);
        }
        let legal = position.legal_moves();
        planes
            .extend([0, 1].map(|end| Bitboard::from_iter(legal.iter().map(|&m| ends(m, us)[end]))));
        let planes = planes.try_into().expect("every plane is there");
        Encoded { planes, context: context(situation, strength), legal }
    }

    /// A move's place among all pairs of squares.
    pub fn place(m: Move, turn: Color) -> usize {
        let [from, to] = ends(m, turn).map(usize::from);
        from * SQUARES + to
    }
}

/// Castling ends on the rook's square.
pub(super) fn ends(m: Move, turn: Color) -> [Square; 2] {
    [m.from().unwrap_or(m.to()), m.to()].map(|own| seen_by(turn, own))
}

fn context(situation: &Situation, strength: Strength) -> [f32; CONTEXT] {
    let Situation { position, conditions, .. } = situation;
    let pool = match conditions.scale {
        Scale::EarlyFide | Scale::Fide => 0,
        Scale::Lichess | Scale::Site => 1,
        Scale::EarlyLichess => 2,
        Scale::ChessCom => 3,
    };
    // Training saw no bullet.
    let kind = pool * Speed::ALL.len() + conditions.speed.max(Speed::Blitz) as usize;
    let strength = ((strength.0 as f32 - 2000.0) / 500.0).clamp(-3.0, 2.0);
    let moves = (position.fullmoves().get() - 1).min(LAST_PLY);
    let ply = (2 * moves + position.turn().fold_wb(0, 1)).min(LAST_PLY) as f32;
    let kinds: [f32; 16] = array::from_fn(|own| f32::from(own == kind));
    let by_pool: [f32; 4] = array::from_fn(|own| f32::from(own == pool) * strength);
    let rest = [
        strength,
        strength * strength / 2.0,
        // Training sets this to 1 where it mirrors the board.
        0.0,
        position.turn().is_white().into(),
        ply / 80.0,
        (ply / 30.0).min(1.0),
        TIME_TROUBLE.contains(&ply).into(),
        1.0,
    ];
    [&kinds[..], &by_pool, &rest].concat().try_into().expect("every number is there")
}
