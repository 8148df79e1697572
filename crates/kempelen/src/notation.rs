use shakmaty::{Chess, Move, Position, san::SanPlus};

/// A move with its number, such as `12... Nxe4+`.
pub(crate) fn notation(position: &Chess, m: Move) -> String {
    let dots = position.turn().fold_wb(".", "...");
    format!("{}{dots} {}", position.fullmoves(), SanPlus::from_move(position.clone(), m))
}

/// Moves as on a score sheet, such as `12... Nxe4 13. Qa4+ Nc6`.
pub(crate) fn line(start: &Chess, moves: &[Move]) -> String {
    let mut position = start.clone();
    let words = moves.iter().enumerate().map(|(place, &m)| {
        let numbered = (place == 0 || position.turn().is_white()).then(|| notation(&position, m));
        let bare = SanPlus::from_move_and_play_unchecked(&mut position, m);
        numbered.unwrap_or_else(|| bare.to_string())
    });
    Vec::from_iter(words).join(" ")
}
