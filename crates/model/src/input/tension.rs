//! Who attacks what, and what would be lost by force.

use shakmaty::{Bitboard, Board, ByColor, Color, Move, Role, Square, attacks};

pub(super) struct Tension {
    pub attacks: ByColor<Bitboard>,
    /// Pieces of both sides that an exchange on their square would win.
    pub hanging: Bitboard,
    /// Each side's largest such loss, in pawns.
    pub worst_loss: ByColor<i32>,
}

impl Tension {
    pub fn of(board: &Board) -> Tension {
        let attacks = ByColor::new_with(|color| {
            let side = board.by_color(color);
            let pieces = (side & !board.pawns()).into_iter().map(|from| board.attacks_from(from));
            pieces.fold(pawn_attacks(color, side & board.pawns()), |all, own| all | own)
        });
        let (mut hanging, mut worst_loss) = (Bitboard::EMPTY, ByColor::<i32>::default());
        for color in Color::ALL {
            for square in board.by_color(color) & !board.kings() & attacks[!color] {
                let loss = loss_on(board, square);
                if loss > 0 {
                    hanging.add(square);
                    worst_loss[color] = worst_loss[color].max(loss);
                }
            }
        }
        Tension { attacks, hanging, worst_loss }
    }

    /// The squares from which `color` could give check unpunished, with a queen and otherwise.
    pub fn safe_checks(&self, board: &Board, color: Color) -> [usize; 2] {
        let Some(king) = board.king_of(!color) else { return [0; 2] };
        let open = !board.by_color(color) & !self.attacks[!color];
        let mut checks = [0; 2];
        for from in board.by_color(color) & !board.pawns() & !board.kings() {
            let Some(piece) = board.piece_at(from) else { continue };
            let reach = |square| attacks::attacks(square, piece, board.occupied());
            checks[usize::from(piece.role != Role::Queen)] +=
                (reach(from) & reach(king) & open).count();
        }
        checks
    }
}

pub(super) fn pawn_attacks(color: Color, pawns: Bitboard) -> Bitboard {
    let (west, east) = (pawns.0 & !0x0101_0101_0101_0101, pawns.0 & !0x8080_8080_8080_8080);
    Bitboard(color.fold_wb(west << 7 | east << 9, west >> 9 | east >> 7))
}

pub(super) fn value(role: Role) -> i32 {
    [1, 3, 3, 5, 9, 100][super::kind(role)]
}

pub(crate) fn material_lead(board: &Board, us: Color) -> i32 {
    let count = |role, color| (board.by_role(role) & board.by_color(color)).count() as i32;
    Role::ALL.into_iter().map(|role| value(role) * (count(role, us) - count(role, !us))).sum()
}

pub(super) fn least_valuable(board: &Board, pieces: Bitboard) -> Option<(Role, Square)> {
    Role::ALL.into_iter().find_map(|role| Some((role, (pieces & board.by_role(role)).first()?)))
}

/// What the owner of the piece on `square` loses if the other side may start capturing there.
pub(super) fn loss_on(board: &Board, square: Square) -> i32 {
    let Some(piece) = board.piece_at(square) else { return 0 };
    gain(board, square, !piece.color, board.occupied(), piece.role)
}

/// What a move wins once the exchange on its square has run; negative for a sacrifice.
pub(super) fn exchange(board: &Board, us: Color, m: Move) -> i32 {
    let (Some(from), false) = (m.from(), m.is_castle()) else { return 0 };
    let won = m.capture().map_or(0, value) + m.promotion().map_or(0, |role| value(role) - 1);
    let arrived = m.promotion().unwrap_or(m.role());
    won - gain(board, m.to(), !us, board.occupied().without(from), arrived)
}

fn gain(board: &Board, square: Square, side: Color, occupied: Bitboard, victim: Role) -> i32 {
    let attackers = board.attacks_to(square, side, occupied) & occupied;
    let Some((role, from)) = least_valuable(board, attackers) else { return 0 };
    (value(victim) - gain(board, square, !side, occupied.without(from), role)).max(0)
}

#[cfg(test)]
mod tests {
    use shakmaty::{CastlingMode, Chess, Position, fen::Fen, uci::UciMove};

    use super::*;

    fn exchange_of(fen: &str, uci: &str) -> i32 {
        let position: Chess =
            fen.parse::<Fen>().unwrap().into_position(CastlingMode::Standard).unwrap();
        let m = uci.parse::<UciMove>().unwrap().to_move(&position).unwrap();
        exchange(position.board(), position.turn(), m)
    }

    #[test]
    fn exchanges_count_pieces_behind_pieces() {
        assert_eq!(exchange_of("3r2k1/8/8/3p4/8/8/3R4/6K1 w - -", "d2d5"), -4);
        assert_eq!(exchange_of("3r2k1/8/8/3p4/8/8/3R4/3R2K1 w - -", "d2d5"), 1);
    }

    #[test]
    fn a_king_cannot_take_back_on_a_guarded_square() {
        assert_eq!(exchange_of("6k1/5p2/8/8/2B5/8/8/5QK1 w - -", "f1f7"), 1);
        assert_eq!(exchange_of("6k1/5p2/8/8/8/8/8/5QK1 w - -", "f1f7"), -8);
    }
}
