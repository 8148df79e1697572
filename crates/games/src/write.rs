use std::io::{self, Write};

use shakmaty::{
    CastlingMode, Chess, EnPassantMode, Move, Outcome, Position, fen::Fen, san::SanPlus,
};

use crate::outcome;

const LINE_WIDTH: usize = 79;

/// Writes one game and an empty line. The moves must be legal from `start`.
///
/// The result after the moves is that of the `Result` tag, or `*`. Where `start` needs `SetUp`,
/// `FEN` or `Variant` tags and `tags` lacks them, they are added.
///
/// ```
/// use kempelen_games::shakmaty::{Chess, san::San};
///
/// let start = Chess::default();
/// let e4 = "e4".parse::<San>()?.to_move(&start)?;
/// let mut pgn = Vec::new();
/// kempelen_games::write_pgn(&mut pgn, &[("Result", "1-0")], &start, &[e4])?;
/// assert_eq!(pgn, b"[Result \"1-0\"]\n\n1. e4 1-0\n\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_pgn(
    out: &mut impl Write,
    tags: &[(&str, &str)],
    start: &Chess,
    moves: &[Move],
) -> io::Result<()> {
    let given =
        |name: &str| tags.iter().find(|tag| tag.0.eq_ignore_ascii_case(name)).map(|tag| tag.1);
    let fen = Fen::from_position(start, EnPassantMode::Legal);
    let fen_text = fen.to_string();
    let mut implied = Vec::new();
    if start.castles().mode() == CastlingMode::Chess960 {
        implied.push(("Variant", "Chess960"));
    }
    if !implied.is_empty() || fen != Fen::default() {
        implied.extend([("SetUp", "1"), ("FEN", fen_text.as_str())]);
    }
    implied.retain(|(name, _)| given(name).is_none());
    for (name, value) in tags.iter().chain(&implied) {
        let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
        writeln!(out, "[{name} \"{value}\"]")?;
    }

    let result = given("Result").and_then(outcome::of_tag).unwrap_or(Outcome::Unknown);
    let mut position = start.clone();
    let words = moves.iter().enumerate().map(|(ply, &m)| {
        let (number, turn) = (position.fullmoves(), position.turn());
        let san = SanPlus::from_move_and_play_unchecked(&mut position, m);
        match (turn.is_white(), ply) {
            (true, _) => format!("{number}. {san}"),
            (false, 0) => format!("{number}... {san}"),
            (false, _) => san.to_string(),
        }
    });
    let mut column = LINE_WIDTH;
    for word in words.chain([result.to_string()]) {
        let fits = column + 1 + word.len() <= LINE_WIDTH;
        write!(out, "{}{word}", if fits { ' ' } else { '\n' })?;
        column = word.len() + if fits { column + 1 } else { 0 };
    }
    out.write_all(b"\n\n")
}
