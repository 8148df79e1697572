//! What men and exchanges are worth, in pawns.

use shakmaty::{Chess, Color, Move, Position, Role};

pub(crate) fn value(role: Role) -> i32 {
    [1, 3, 3, 5, 9, 100][usize::from(role) - 1]
}

/// Static exchange evaluation: what a move wins once both sides have taken on its square as long as
/// that pays. It is negative for a sacrifice.
pub fn exchange(position: &Chess, m: Move) -> i32 {
    let mut after = position.clone();
    after.play_unchecked(m);
    let captures = after.capture_moves().into_iter().filter(|reply| reply.to() == m.to());
    let cheapest = captures.min_by_key(|reply| value(reply.role()));
    let won = m.capture().map_or(0, value) + m.promotion().map_or(0, |role| value(role) - 1);
    won - cheapest.map_or(0, |reply| exchange(&after, reply).max(0))
}

/// One side's lead, once the player to move has made their best exchange.
pub(crate) fn settled_lead(position: &Chess, side: Color) -> i32 {
    let sign = |own: Color| if own == side { 1 } else { -1 };
    let lead: i32 = position.board().iter().map(|(_, man)| sign(man.color) * value(man.role)).sum();
    let gain = position.capture_moves().iter().map(|&m| exchange(position, m)).fold(0, i32::max);
    lead + sign(position.turn()) * gain
}
