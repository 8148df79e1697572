use std::{fmt, str::FromStr};

use kempelen_games::Pool;

use super::posterior::Prior;

/// What kind of players are being rated. It is what an estimate leans towards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Field {
    Beginners,
    Club,
    Strong,
    Masters,
}

/// The text is not the name of a [`Field`].
#[derive(Debug, thiserror::Error)]
#[error("a field is beginners, club, strong or masters")]
pub struct UnknownField;

impl Field {
    const ALL: [Field; 4] = [Field::Beginners, Field::Club, Field::Strong, Field::Masters];

    /// The typical strengths are what the words commonly mean in each pool.
    pub(super) fn prior(self, pool: Pool) -> Prior {
        let means = match pool {
            Pool::Fide => [1150.0, 1650.0, 2100.0, 2450.0],
            Pool::Lichess | Pool::Site => [1000.0, 1600.0, 2100.0, 2450.0],
            Pool::ChessCom => [600.0, 1300.0, 1900.0, 2400.0],
        };
        Prior { mean: means[self as usize], spread: 180.0, heavy_tails: true }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["beginners", "club", "strong", "masters"][*self as usize])
    }
}

impl FromStr for Field {
    type Err = UnknownField;

    fn from_str(text: &str) -> Result<Field, UnknownField> {
        Field::ALL
            .into_iter()
            .find(|own| own.to_string().eq_ignore_ascii_case(text))
            .ok_or(UnknownField)
    }
}
