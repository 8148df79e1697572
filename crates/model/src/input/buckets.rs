//! Squares, pieces and amounts as the small indices that sparse features are made of.

use shakmaty::{Color, Role, Square};

/// A square's number as `us` sees it, so that both colours play up the board.
pub(crate) fn seen_by(us: Color, square: Square) -> Square {
    us.fold_wb(square, square.flip_vertical())
}

/// Files apart, and ranks forward plus seven.
pub(super) fn offset(from: Square, to: Square) -> [usize; 2] {
    let up = usize::from(to.rank()) + 7 - usize::from(from.rank());
    [from.file().distance(to.file()) as usize, up]
}

/// 0 for a pawn to 5 for a king.
pub(super) fn kind(role: Role) -> usize {
    usize::from(role) - 1
}

/// 0 for nothing, 1 for a pawn to 6 for a king.
pub(super) fn kind_or_none(role: Option<Role>) -> usize {
    role.map_or(0, usize::from)
}

/// 0 for a move that loses material, 1 for an even one, 2 for one that wins some.
pub(super) fn exchange_sign(exchange: i32) -> usize {
    bucket(exchange, &[0, 1])
}

/// 0 for nothing, then a pawn, the exchange, a piece, a rook, a queen.
pub(super) fn material_bucket(material: i32) -> usize {
    bucket(material, &[1, 2, 3, 4, 6])
}

/// How many of the rising `steps` the value reaches.
#[inline(always)]
pub(super) fn bucket<T: PartialOrd>(value: T, steps: &[T]) -> usize {
    steps.iter().filter(|&step| value >= *step).count()
}
