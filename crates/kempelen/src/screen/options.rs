use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{analysis::MoveAnalysis, repertoire::Repertoire};

/// How much work a screen does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Effort {
    /// The model alone. Any effort comes down to this one without an engine.
    Quick,
    /// The judge searches every move that counts.
    #[default]
    Standard,
    /// The same as `Standard`.
    Deep,
}

impl fmt::Display for Effort {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Effort::Quick => "quick",
            Effort::Standard => "standard",
            Effort::Deep => "deep",
        })
    }
}

/// How hard a screen looks, and which moves it sets aside as preparation.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ScreenOptions {
    pub effort: Effort,
    /// Moves with a lower number count for nothing.
    pub from_move: u32,
    /// Positions that count for nothing, beside those of the built-in book.
    pub book: Repertoire,
    /// Whether to give each player a [`History`](crate::History).
    pub history: bool,
    /// Whether to give each player their [`counted_moves`](crate::Screening::counted_moves).
    pub moves: bool,
    /// Screens everyone without the engine first, and with it only some named players: those whose
    /// p-value is then under this, whose case is open or whose results stand out, and a tenth by lot.
    pub triage: Option<f32>,
}

impl ScreenOptions {
    pub(super) fn counts(&self, m: &MoveAnalysis) -> bool {
        m.number >= self.from_move && !self.book.has_key(m.position)
    }
}
