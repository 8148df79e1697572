//! What an event remembers of how it is run. It is stored as JSON, so a new field needs a default.

use std::path::Path;

use kempelen_games::{Column, ColumnKind, Encoding, ListOptions, ParseNameError, Pool, Speed};
use serde::{Deserialize, Serialize};

use crate::{
    error::{Error, Result},
    input::{Input, RatingFile},
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// For the games of a pupil or a newcomer, whose opponents nobody asked to screen.
    pub unscreened: bool,
    /// For the games that it follows. Its encoding is for those files that are not Unicode.
    pub reading: Reading,
    /// `None` if no entry list is in force.
    pub list: Option<ListReading>,
    pub followed: Option<Followed>,
}

/// How to read games. What is `None` is left to the files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reading {
    pub speed: Option<Speed>,
    pub pool: Option<Pool>,
    pub encoding: Option<String>,
}

/// How to read an entry list.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ListReading {
    pub encoding: Option<String>,
    /// Each as `KIND=HEADING`.
    pub columns: Vec<String>,
}

/// Where finished games come from by themselves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Followed {
    /// The event's own [folder](super::Event::folder_of).
    Folder,
    /// A [`Source`](crate::Source), such as a broadcast.
    Address(String),
}

impl Reading {
    pub(super) fn input(&self, path: &Path) -> Result<Input> {
        let input = Input::files([path]).speed(self.speed).pool(self.pool);
        Ok(input.encoding(self.encoding()?))
    }

    pub(super) fn encoding(&self) -> Result<Encoding> {
        encoding(self.encoding.as_deref())
    }

    /// This, and where it says nothing the other.
    pub(super) fn or(&self, other: &Reading) -> Reading {
        Reading {
            speed: self.speed.or(other.speed),
            pool: self.pool.or(other.pool),
            encoding: self.encoding.clone().or(other.encoding.clone()),
        }
    }
}

impl ListReading {
    pub(crate) fn of(&self, path: &Path) -> Result<RatingFile> {
        let columns = self.columns.iter().map(|column| column.parse().map_err(usage));
        let options = ListOptions {
            encoding: encoding(self.encoding.as_deref())?,
            columns: columns.collect::<Result<_>>()?,
        };
        Ok(RatingFile { path: path.into(), options })
    }
}

fn encoding(name: Option<&str>) -> Result<Encoding> {
    name.map_or(Ok(Encoding::default()), str::parse).map_err(usage)
}

fn usage(error: ParseNameError) -> Error {
    Error::Usage(error.to_string())
}

/// As `KIND=HEADING`, for a column that was named so.
pub(super) fn choice(Column { kind, heading }: &Column) -> String {
    let name = match kind {
        ColumnKind::Rating(_, Speed::Classical) => "rating".into(),
        ColumnKind::Rating(_, speed) => speed.to_string(),
        ColumnKind::GivenName => "first-name".into(),
        ColumnKind::FideId => "fide-id".into(),
        ColumnKind::Birth => "born".into(),
        ColumnKind::Ignored => "ignore".into(),
        kind => format!("{kind:?}").to_lowercase(),
    };
    format!("{name}={heading}")
}
