//! What a column may hold, and how a caller names one.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{Encoding, ParseNameError, Speed};

/// How to read a rating list.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ListOptions {
    /// For text without a byte order mark.
    pub encoding: Encoding,
    /// These take the place of the columns of their kinds that would be found.
    pub columns: Vec<Column>,
}

/// A column of a rating list.
///
/// ```
/// use kempelen_games::{Column, ColumnKind};
///
/// let column: Column = "born=Jg.".parse()?;
/// assert_eq!((column.kind, column.heading.as_str()), (ColumnKind::Birth, "Jg."));
/// assert_eq!(column.to_string(), "\"Jg.\" as the year of birth");
/// # Ok::<(), kempelen_games::ParseNameError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Column {
    pub kind: ColumnKind,
    /// Its heading, or its number from 1.
    pub heading: String,
}

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ColumnKind {
    Name,
    Surname,
    GivenName,
    Username,
    FideId,
    /// A rating for no stated speed counts as classical.
    Rating(RatingScale, Speed),
    /// A letter that tells whether the rating to its left is provisional.
    RatingStatus,
    Birth,
    Age,
    Junior,
    Provisional,
    /// Free text, in which `U14`, `junior` or `provisional` may stand.
    Remarks,
    Ignored,
}

/// Whose rating a column holds, as far as its heading tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RatingScale {
    Fide,
    National,
    Online,
    Unstated,
}

impl ColumnKind {
    pub(super) const RATING: Self = Self::Rating(RatingScale::Unstated, Speed::Classical);

    pub(super) fn is_rating(self) -> bool {
        matches!(self, Self::Rating(..))
    }

    pub(super) fn is_name(self) -> bool {
        matches!(self, Self::Name | Self::Surname | Self::GivenName | Self::Username)
    }

    pub(super) fn is_number(self) -> bool {
        matches!(self, Self::FideId | Self::Rating(..) | Self::Birth | Self::Age)
    }

    /// Whether naming a column of this kind sets aside one that was found.
    pub(super) fn replaces(self, found: Self) -> bool {
        match (self, found) {
            (Self::Rating(_, named), Self::Rating(_, speed)) => {
                named == speed || named == Speed::Classical
            }
            (Self::Name, Self::Surname | Self::GivenName) => true,
            _ => self == found,
        }
    }
}

impl FromStr for Column {
    type Err = ParseNameError;

    /// Reads `KIND=HEADING`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let error = || ParseNameError {
            found: text.to_owned(),
            expected: "KIND=HEADING, where KIND is name, surname, first-name, username, fide-id, \
                rating, rapid, blitz, bullet, born, age, junior, provisional, remarks or ignore",
        };
        let parts = text.split_once('=').filter(|(_, heading)| !heading.trim().is_empty());
        let (kind, heading) = parts.ok_or_else(error)?;
        let kind = match kind.to_lowercase().replace(['-', '_', ' '], "").as_str() {
            "name" => ColumnKind::Name,
            "surname" => ColumnKind::Surname,
            "firstname" => ColumnKind::GivenName,
            "username" => ColumnKind::Username,
            "fideid" => ColumnKind::FideId,
            "rating" | "standard" => ColumnKind::RATING,
            "born" => ColumnKind::Birth,
            "age" => ColumnKind::Age,
            "junior" => ColumnKind::Junior,
            "provisional" => ColumnKind::Provisional,
            "remarks" => ColumnKind::Remarks,
            "ignore" => ColumnKind::Ignored,
            speed => ColumnKind::Rating(RatingScale::Unstated, speed.parse().map_err(|_| error())?),
        };
        Ok(Self { kind, heading: heading.trim().to_owned() })
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\" as {}", self.heading, self.kind)
    }
}

impl fmt::Display for ColumnKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::Name => "the name",
            Self::Surname => "the surname",
            Self::GivenName => "the first name",
            Self::Username => "the username",
            Self::FideId => "the FIDE ID",
            Self::Rating(scale, speed) => {
                let scale = match scale {
                    RatingScale::Fide => "FIDE ",
                    RatingScale::National => "national ",
                    RatingScale::Online => "online ",
                    RatingScale::Unstated => "",
                };
                return match speed {
                    Speed::Classical => write!(f, "the {scale}rating"),
                    _ => write!(f, "the {scale}{speed} rating"),
                };
            }
            Self::RatingStatus => "the rating's status",
            Self::Birth => "the year of birth",
            Self::Age => "the age",
            Self::Junior => "the junior mark",
            Self::Provisional => "the provisional mark",
            Self::Remarks => "remarks",
            Self::Ignored => "nothing",
        })
    }
}
