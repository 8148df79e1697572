use std::fmt;

use kempelen_games::{Date, Game, Pool};
use serde::{Deserialize, Serialize};

use crate::Strength;

/// What a rating's number means: a pool, at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Scale {
    /// Lichess before 2015, whose ratings spanned a narrower range than today's.
    EarlyLichess,
    Lichess,
    ChessCom,
    /// FIDE before March 2024.
    EarlyFide,
    /// FIDE since it moved each rating under 2000 two fifths of the way up to 2000.
    Fide,
    /// That of a user's own site. The model takes it for Lichess's, of which it has seen the most online games.
    Site,
}

impl Scale {
    /// The pool's scale on a date, or today's without one.
    pub fn at(pool: Pool, date: Option<Date>) -> Scale {
        let before = |when| date.is_some_and(|date| (date.year, date.month.unwrap_or(12)) < when);
        match pool {
            Pool::Lichess if before((2015, 1)) => Scale::EarlyLichess,
            Pool::Lichess => Scale::Lichess,
            Pool::ChessCom => Scale::ChessCom,
            Pool::Fide if before((2024, 3)) => Scale::EarlyFide,
            Pool::Fide => Scale::Fide,
            Pool::Site => Scale::Site,
        }
    }

    /// The scale of a game's rating tags.
    pub fn of(game: &Game) -> Scale {
        Scale::at(game.pool.value, game.date)
    }

    /// The pool that uses or used this scale.
    pub fn pool(self) -> Pool {
        match self {
            Scale::EarlyLichess | Scale::Lichess => Pool::Lichess,
            Scale::ChessCom => Pool::ChessCom,
            Scale::EarlyFide | Scale::Fide => Pool::Fide,
            Scale::Site => Pool::Site,
        }
    }

    /// The scale that the model works on: FIDE's earlier one, Lichess's for a site, and the others as they are.
    pub fn as_learned(self) -> Scale {
        match self {
            Scale::Fide => Scale::EarlyFide,
            Scale::Site => Scale::Lichess,
            _ => self,
        }
    }

    /// Whether the model is told of this scale's time controls. No training game from over the board
    /// has one, so the model would take such a game for one that was played online.
    pub(crate) fn reads_time_control(self) -> bool {
        self.pool() != Pool::Fide
    }

    /// The same for clocks, which early Lichess did not record either.
    pub(crate) fn reads_clocks(self) -> bool {
        matches!(self, Scale::Lichess | Scale::ChessCom | Scale::Site)
    }

    /// A rating on the [learned scale](Scale::as_learned).
    ///
    /// ```
    /// assert_eq!(kempelen_model::Scale::Fide.strength(1400.0).0.round(), 1000.0);
    /// ```
    pub fn strength(self, rating: f32) -> Strength {
        let earlier = rating.min(2000.0 - (2000.0 - rating) / 0.6);
        Strength(if self == Scale::Fide { earlier } else { rating }.into())
    }

    /// The inverse of [`Scale::strength`].
    pub fn rating(self, strength: Strength) -> f32 {
        let strength = strength.0 as f32;
        if self == Scale::Fide {
            strength.max(2000.0 - (2000.0 - strength) * 0.6)
        } else {
            strength
        }
    }
}

impl fmt::Display for Scale {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Scale::EarlyLichess => "Lichess before 2015",
            Scale::Lichess => "Lichess",
            Scale::ChessCom => "Chess.com",
            Scale::EarlyFide => "FIDE before March 2024",
            Scale::Fide => "FIDE since March 2024",
            Scale::Site => "Lichess, borrowed for this site",
        })
    }
}
