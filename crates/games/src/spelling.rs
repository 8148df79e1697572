//! What a word among the moves is, before any board is looked at.

use shakmaty::CastlingSide;

use crate::outcome::DASHES;

pub(crate) const NULL_MOVES: [&str; 5] = ["--", "Z0", "0000", "@@@@", "<>"];
const FIGURINES: std::ops::RangeInclusive<char> = '♔'..='♟';

/// Signs such as `+-`, `±` and `!?`, and the words that people put among moves.
pub(crate) fn is_annotation(word: &str) -> bool {
    let words = [
        "e.p",
        "ep",
        "tn",
        "ch",
        "check",
        "mate",
        "checkmate",
        "stalemate",
        "resigns",
        "resigned",
        "draw",
        "drawn",
        "white",
        "black",
        "wins",
    ];
    if word.bytes().any(|b| b.is_ascii_digit()) || NULL_MOVES.contains(&word) || word == "}" {
        return false;
    }
    let bare = word.trim_end_matches(['.', '+', '#', '!', '?']);
    !word.contains(|c: char| c.is_alphabetic() && c != 'Δ' || FIGURINES.contains(&c))
        || words.iter().any(|known| known.eq_ignore_ascii_case(bare))
}

pub(crate) fn looks_like_move(word: &str) -> bool {
    MoveSpelling::of(word).is_some_and(|spelling| {
        spelling.castling().is_some() || matches!(spelling.letters(), [.., b'a'..=b'h' | b'A'..=b'H', b'1'..=b'8'] | [.., b'a'..=b'h', b'1' | b'8', _])
    })
}

/// A move's letters and digits, without the marks that add nothing to them.
pub(crate) struct MoveSpelling {
    bytes: [u8; 6],
    length: usize,
    pub captures: bool,
}

impl MoveSpelling {
    pub fn of(word: &str) -> Option<Self> {
        let word = word.trim_end_matches(|c: char| {
            !c.is_alphanumeric() && !FIGURINES.contains(&c) && c != ':'
        });
        let word =
            ["e.p", "ep"].iter().find_map(|suffix| word.strip_suffix(suffix)).unwrap_or(word);
        let mut spelling = Self { bytes: [0; 6], length: 0, captures: false };
        for c in word.chars() {
            let letter = match c {
                'x' | 'X' | ':' | '×' => {
                    spelling.captures = true;
                    continue;
                }
                _ if c.is_ascii_alphanumeric() => c as u8,
                _ if FIGURINES.contains(&c) => b"KQRBNP"[(c as usize - '♔' as usize) % 6],
                '=' | '/' | '(' | '+' | '\u{fe0e}' | '\u{fe0f}' => continue,
                _ if DASHES.contains(&c) => continue,
                // Within a move, a byte that was not decoded is a dash; before it, it may be a piece.
                '\u{fffd}' if spelling.length > 0 => continue,
                _ => return None,
            };
            *spelling.bytes.get_mut(spelling.length)? = letter;
            spelling.length += 1;
        }
        Some(spelling)
    }

    pub fn letters(&self) -> &[u8] {
        &self.bytes[..self.length]
    }

    pub fn castling(&self) -> Option<CastlingSide> {
        let rings = self.letters().iter().all(|b| matches!(b, b'O' | b'o' | b'0'));
        (rings && matches!(self.length, 2 | 3))
            .then(|| CastlingSide::from_king_side(self.length == 2))
    }
}
