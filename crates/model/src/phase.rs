use shakmaty::{Chess, Position};

const LAST_OPENING_MOVE: u32 = 12;
const MOST_ENDGAME_PIECES: usize = 6;

#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Opening,
    Middlegame,
    Endgame,
}

impl Phase {
    pub fn of(position: &Chess) -> Phase {
        let board = position.board();
        if (board.occupied() & !board.pawns() & !board.kings()).count() <= MOST_ENDGAME_PIECES {
            Phase::Endgame
        } else if position.fullmoves().get() <= LAST_OPENING_MOVE {
            Phase::Opening
        } else {
            Phase::Middlegame
        }
    }
}
