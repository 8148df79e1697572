//! Lists of what a casebook holds.

use std::io::Write;

use arrow_array::RecordBatch;
use kempelen_games::{Game, GameAddress};
use serde::Serialize;

use super::{
    arrow,
    row::{Row, or_blank},
    tabular::Tabular,
    writer::{Format, write_rows},
};
use crate::{
    error::Result,
    store::{Entry, Person},
};

/// A game as a casebook lists it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct FiledGame {
    index: usize,
    event: Option<String>,
    round: Option<String>,
    date: Option<String>,
    white: String,
    black: String,
    result: Option<String>,
    #[serde(flatten)]
    address: GameAddress,
}

impl Tabular for Vec<Person> {
    fn write(&self, out: &mut dyn Write, format: Format) -> Result<()> {
        write_rows(out, format, "players", self)
    }

    fn to_arrow(&self) -> Result<RecordBatch> {
        arrow::batch(arrow::PERSON, self)
    }
}

impl Tabular for Vec<FiledGame> {
    fn write(&self, out: &mut dyn Write, format: Format) -> Result<()> {
        write_rows(out, format, "games", self)
    }

    fn to_arrow(&self) -> Result<RecordBatch> {
        arrow::batch(arrow::FILED_GAME, self)
    }
}

impl Tabular for Vec<Entry> {
    fn write(&self, out: &mut dyn Write, format: Format) -> Result<()> {
        write_rows(out, format, "entries", self)
    }

    fn to_arrow(&self) -> Result<RecordBatch> {
        arrow::batch(arrow::ENTRY, self)
    }
}

impl Row for Person {
    const FIELDS: &[&str] = &["name", "fide_id", "site", "games", "events", "from", "to"];
    const HEADINGS: &[&str] = &["Player", ">FIDE ID", "Site", ">Games", ">Events", "From", "To"];

    fn cells(&self) -> Vec<String> {
        vec![
            self.name.clone(),
            or_blank(self.fide_id),
            or_blank(Some(self.site).filter(|&site| site != "other")),
            self.games.to_string(),
            self.events.to_string(),
            or_blank(self.from.as_ref()),
            or_blank(self.to.as_ref()),
        ]
    }
}

impl Row for Entry {
    const FIELDS: &[&str] = &["id", "time", "kind", "name", "games", "text", "in_force"];
    const HEADINGS: &[&str] = &[">Entry", "Time", "What", ""];

    fn cells(&self) -> Vec<String> {
        let standing = if self.in_force { "" } else { "taken back" };
        vec![self.id.to_string(), or_blank(self.time.as_ref()), self.text.clone(), standing.into()]
    }
}

impl FiledGame {
    pub fn of(game: &Game) -> FiledGame {
        FiledGame {
            index: game.index,
            event: game.event_name().map(Into::into),
            round: round(game).map(Into::into),
            date: game.date.map(|date| date.to_string()),
            white: game.players.white.name.clone(),
            black: game.players.black.name.clone(),
            result: game.result.map(|result| result.to_string()),
            address: game.address(),
        }
    }
}

impl Row for FiledGame {
    const FIELDS: &[&str] =
        &["index", "event", "round", "date", "white", "black", "result", "game_id", "url"];
    const HEADINGS: &[&str] = &[">Game", "Event", ">Round", "Date", "White", "Black", "Result"];

    fn cells(&self) -> Vec<String> {
        vec![
            self.index.to_string(),
            or_blank(self.event.as_ref()),
            or_blank(self.round.as_ref()),
            or_blank(self.date.as_ref()),
            self.white.clone(),
            self.black.clone(),
            or_blank(self.result.as_ref()),
        ]
    }
}

pub(crate) fn round(game: &Game) -> Option<&str> {
    game.tag("Round").filter(|round| round.contains(char::is_alphanumeric))
}
