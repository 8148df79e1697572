use shakmaty::{CastlingMode, Chess, PositionError, fen::Fen};

use crate::{remark::excerpt, tags::Tags};

/// The position from which a game starts, or the reason why it has none that can be used.
pub(crate) fn position(tags: &Tags) -> Result<Chess, String> {
    let variant = tags.known("Variant").unwrap_or_default();
    let chess960 = match variant.to_lowercase().replace([' ', '-', '_'], "").as_str() {
        "" | "standard" | "chess" | "normal" | "classical" | "fromposition" | "oddschess" => false,
        "chess960" | "960" | "fischerandom" | "fischerrandom" | "fischerrandomchess" | "frc"
        | "freestyle" | "wild/fr" => true,
        _ => {
            return Err(format!(
                "the variant {} is not standard chess or Chess960",
                excerpt(variant)
            ));
        }
    };
    let fen = match tags.known("FEN") {
        Some(text) => {
            text.parse().map_err(|error| format!("the FEN tag cannot be read: {error}"))?
        }
        None if chess960 => Fen::default(),
        None => return Ok(Chess::default()),
    };
    let mode = if chess960 { CastlingMode::Chess960 } else { CastlingMode::detect(fen.as_setup()) };
    // Board editors leave rights that the position rules out; they can change no move.
    fen.into_position(mode)
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square)
        .map_err(|error| format!("the FEN tag holds an {error}"))
}
