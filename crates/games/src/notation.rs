//! One move, in any of the ways it is written: `Nf3`, `Ng1-f3`, `g1f3`, `♘f3`, `e:d5`, `e8(Q)`.

use shakmaty::{CastlingSide, Chess, File, Move, Position, Rank, Role, Square};

use crate::{
    alphabet::Alphabet,
    spelling::{MoveSpelling, NULL_MOVES},
};

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub(crate) enum MoveError {
    #[error("cannot be read as a move")]
    Unreadable,
    #[error("is not a legal move")]
    Illegal,
    #[error("could be more than one move")]
    Ambiguous,
    #[error("is a null move")]
    Null,
}

/// The one legal move that a word stands for.
pub(crate) fn resolve(word: &str, alphabet: Alphabet, position: &Chess) -> Result<Move, MoveError> {
    if NULL_MOVES.contains(&word) {
        return Err(MoveError::Null);
    }
    let spelling = MoveSpelling::of(word).ok_or(MoveError::Unreadable)?;
    if let Some(side) = spelling.castling() {
        return only(position.castling_moves(side));
    }
    let (origin, to, promotion) = match *spelling.letters() {
        [from @ b'a'..=b'h', to @ b'a'..=b'h'] => return pawn_takes_on_file(from, to, position),
        [ref origin @ .., f, r @ b'1'..=b'8'] => (origin, square(f, r), None),
        [ref origin @ .., f, r @ (b'1' | b'8'), piece] => {
            (origin, square(f, r), Some(alphabet.role(piece).ok_or(MoveError::Unreadable)?))
        }
        _ => return Err(MoveError::Unreadable),
    };
    let target = Destination {
        position,
        to: to.ok_or(MoveError::Unreadable)?,
        promotion,
        captures: spelling.captures,
    };
    match *origin {
        [b'b' | b'B', ref rest @ ..] if alphabet.caseless => {
            match (target.by_piece(Role::Bishop, rest), target.without_piece(origin)) {
                (Ok(bishop), Ok(other)) if bishop != other => Err(MoveError::Ambiguous),
                (bishop, other) => other.or(bishop),
            }
        }
        [b'a'..=b'h', ..] | [] => target.without_piece(origin),
        [letter, ref rest @ ..] => match alphabet.role(letter) {
            Some(role) => target.by_piece(role, rest),
            None if alphabet.caseless => target.without_piece(origin),
            None => Err(MoveError::Unreadable),
        },
    }
}

/// Where a move goes. What remains is to find the piece.
struct Destination<'a> {
    position: &'a Chess,
    to: Square,
    promotion: Option<Role>,
    captures: bool,
}

impl Destination<'_> {
    /// `hint` is a file, a rank, both or neither.
    fn by_piece(&self, role: Role, hint: &[u8]) -> Result<Move, MoveError> {
        let (from_file, from_rank) = match *hint {
            [] => (None, None),
            [r @ b'1'..=b'8'] => (None, rank(r)),
            [f] if file(f).is_some() => (file(f), None),
            [f, r] if square(f, r).is_some() => (file(f), rank(r)),
            _ => return Err(MoveError::Unreadable),
        };
        let fits = |m: &Move| {
            // A bare square never means a pawn's capture, and a file with it always does.
            let pawn_captures = self.captures || from_file.is_some();
            m.promotion() == self.promotion
                && from_file.is_none_or(|file| m.from().map(Square::file) == Some(file))
                && from_rank.is_none_or(|rank| m.from().map(Square::rank) == Some(rank))
                && (role != Role::Pawn || from_rank.is_some() || m.is_capture() == pawn_captures)
        };
        let found = only(self.position.san_candidates(role, self.to).iter().copied().filter(fits));
        match from_file.zip(from_rank) {
            Some((file, rank)) if found.is_err() && role == Role::King => {
                self.castling_from(Square::from_coords(file, rank))
            }
            _ => found,
        }
    }

    /// A pawn's move, or any piece's if the whole square of departure is given.
    fn without_piece(&self, origin: &[u8]) -> Result<Move, MoveError> {
        let role = match *origin {
            [f, r] => {
                let from = square(f, r).ok_or(MoveError::Unreadable)?;
                self.position.board().role_at(from).ok_or(MoveError::Illegal)?
            }
            _ => Role::Pawn,
        };
        self.by_piece(role, origin)
    }

    /// Castling written as the king's move, to its square or onto its rook.
    fn castling_from(&self, from: Square) -> Result<Move, MoveError> {
        only(self.position.legal_moves().into_iter().filter(|m| {
            let lands = |side: CastlingSide| {
                side.king_to(self.position.turn()) == self.to || m.to() == self.to
            };
            m.from() == Some(from) && m.castling_side().is_some_and(lands)
        }))
    }
}

/// The score sheet's `ed` or `exd`.
fn pawn_takes_on_file(from: u8, to: u8, position: &Chess) -> Result<Move, MoveError> {
    only(position.capture_moves().into_iter().filter(|m| {
        m.role() == Role::Pawn
            && m.from().map(Square::file) == file(from)
            && Some(m.to().file()) == file(to)
    }))
}

fn only(moves: impl IntoIterator<Item = Move>) -> Result<Move, MoveError> {
    let mut moves = moves.into_iter();
    let first = moves.next().ok_or(MoveError::Illegal)?;
    moves.next().map_or(Ok(first), |_| Err(MoveError::Ambiguous))
}

fn file(letter: u8) -> Option<File> {
    File::from_char(letter.to_ascii_lowercase().into())
}

fn rank(digit: u8) -> Option<Rank> {
    Rank::from_char(digit.into())
}

fn square(letter: u8, digit: u8) -> Option<Square> {
    Some(Square::from_coords(file(letter)?, rank(digit)?))
}
