use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{Inferred, ParseNameError, Platform, platform::is_over_the_board, tags::Tags};

/// A population whose ratings share a scale.
///
/// ```
/// use kempelen_games::Pool;
///
/// assert_eq!("chesscom".parse(), Ok(Pool::ChessCom));
/// assert_eq!(Pool::Fide.to_string(), "fide");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pool {
    Lichess,
    ChessCom,
    Fide,
    /// A chess server of the user's own, whose accounts go by their exact names.
    Site,
}

impl Pool {
    /// The tag that keeps a user's `--pool` with a game that Kempelen writes.
    pub(crate) const TAG: &str = "KempelenPool";

    pub const ALL: [Self; 4] = [Self::Lichess, Self::ChessCom, Self::Fide, Self::Site];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Lichess => "lichess",
            Self::ChessCom => "chesscom",
            Self::Fide => "fide",
            Self::Site => "site",
        }
    }

    pub(crate) fn infer(tags: &Tags, platform: Platform) -> Inferred<Self> {
        if let Some(pool) = tags.stated(Self::TAG) {
            return pool;
        }
        let event = tags.get("Event").unwrap_or_default().to_lowercase();
        match platform {
            Platform::Lichess => Inferred::known(Self::Lichess),
            Platform::ChessCom => Inferred::known(Self::ChessCom),
            Platform::Other if is_over_the_board(tags) => Inferred::known(Self::Fide),
            // Each site's wording for an event outlives a lost Site tag.
            _ if event == "live chess" => Inferred::guess(Self::ChessCom),
            _ if event.starts_with("rated ") && event.ends_with(" game") => {
                Inferred::guess(Self::Lichess)
            }
            // Of the two online scales, it expects more of a given rating, and so accuses less.
            Platform::Server => Inferred::guess(Self::ChessCom),
            Platform::Other => Inferred::guess(Self::Fide),
        }
    }
}

impl fmt::Display for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Pool {
    type Err = ParseNameError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let name = text.to_lowercase().replace('.', "");
        Self::ALL.into_iter().find(|pool| pool.name() == name).ok_or_else(|| ParseNameError {
            found: text.to_owned(),
            expected: "lichess, chesscom, fide or site",
        })
    }
}
