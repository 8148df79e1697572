use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{ParseNameError, Pool, TimeControl};

/// How fast a game is played.
///
/// ```
/// use kempelen_games::{Pool, Speed, TimeControl};
///
/// let ten_minutes = TimeControl { base: 600, increment: 0 };
/// assert_eq!(Speed::of(ten_minutes, Pool::Lichess), Speed::Rapid);
/// assert_eq!(Speed::of(ten_minutes, Pool::Fide), Speed::Blitz);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Speed {
    Bullet,
    Blitz,
    Rapid,
    Classical,
}

impl Speed {
    /// The tag that keeps a user's `--speed` with a game that Kempelen writes.
    pub(crate) const TAG: &str = "KempelenSpeed";

    pub const ALL: [Self; 4] = [Self::Bullet, Self::Blitz, Self::Rapid, Self::Classical];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Bullet => "bullet",
            Self::Blitz => "blitz",
            Self::Rapid => "rapid",
            Self::Classical => "classical",
        }
    }

    /// The rating list on which this pool counts a game.
    pub fn of(control: TimeControl, pool: Pool) -> Self {
        let moves = if pool == Pool::Fide { 60 } else { 40 };
        let seconds = u64::from(control.base) + moves * u64::from(control.increment);
        match (pool, seconds) {
            (Pool::Lichess | Pool::ChessCom | Pool::Site, ..180) => Self::Bullet,
            (Pool::Lichess | Pool::Site, ..480)
            | (Pool::ChessCom, ..600)
            | (Pool::Fide, ..=600) => Self::Blitz,
            (Pool::Lichess | Pool::Site, ..1500) | (Pool::ChessCom, _) | (Pool::Fide, ..3600) => {
                Self::Rapid
            }
            _ => Self::Classical,
        }
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Speed {
    type Err = ParseNameError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::ALL.into_iter().find(|speed| speed.name().eq_ignore_ascii_case(text)).ok_or_else(
            || ParseNameError {
                found: text.to_owned(),
                expected: "bullet, blitz, rapid or classical",
            },
        )
    }
}
