//! What a casebook keeps beside the log.

use rusqlite::{Connection, OptionalExtension};

use crate::error::Result;

#[derive(Clone, Copy)]
pub(crate) enum Setting {
    /// Those of its [`Event`](crate::event::Event). All are JSON.
    Event,
    /// Who was flagged on the sheet that the arbiter last saw. An erasure removes it.
    Seen,
    /// The number of one side of each player whom their latest screen with an engine flagged.
    Flagged,
    /// Only a site's casebook has it. It names the tools that weighed its games, and is no JSON.
    Site,
    /// Until when a site's engine time is spent.
    EngineTime,
}

impl Setting {
    fn name(self) -> &'static str {
        match self {
            Setting::Event => "event",
            Setting::Seen => "seen",
            Setting::Flagged => "flagged",
            Setting::Site => "site",
            Setting::EngineTime => "engine-time",
        }
    }
}

pub(super) fn get(connection: &Connection, setting: Setting) -> Result<Option<Vec<u8>>> {
    let query = "SELECT value FROM setting WHERE name = ?";
    Ok(connection.query_row(query, [setting.name()], |row| row.get(0)).optional()?)
}

pub(super) fn put(connection: &Connection, setting: Setting, value: Option<&[u8]>) -> Result<()> {
    connection.execute("DELETE FROM setting WHERE name = ?", [setting.name()])?;
    if let Some(value) = value {
        connection.execute("INSERT INTO setting VALUES (?, ?)", (setting.name(), value))?;
    }
    Ok(())
}
