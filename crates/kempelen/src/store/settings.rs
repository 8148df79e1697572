//! What a casebook keeps for its [`Event`](crate::event::Event), beside the games.

use std::path::Path;

use rusqlite::{Connection, OpenFlags, OptionalExtension};

use crate::error::Result;

#[derive(Clone, Copy)]
pub(crate) enum Setting {
    /// As JSON.
    Event,
    /// The file as it came.
    EntryList,
    /// Who was flagged on the sheet that the arbiter last saw, as JSON.
    Seen,
}

impl Setting {
    /// Reads it without bringing the casebook up to date. `None` also if that cannot be read.
    pub fn peek(self, casebook: &Path) -> Option<Vec<u8>> {
        // Only a connection that may write can recover from a killed program.
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE;
        let connection = Connection::open_with_flags(std::path::absolute(casebook).ok()?, flags);
        get(&connection.ok()?, self).ok()?
    }

    fn name(self) -> &'static str {
        match self {
            Setting::Event => "event",
            Setting::EntryList => "entry-list",
            Setting::Seen => "seen",
        }
    }
}

pub(super) fn get(connection: &Connection, setting: Setting) -> Result<Option<Vec<u8>>> {
    let query = "SELECT value FROM setting WHERE name = ?";
    Ok(connection.query_row(query, [setting.name()], |row| row.get(0)).optional()?)
}

pub(super) fn has(connection: &Connection, setting: Setting) -> Result<bool> {
    Ok(connection.prepare("SELECT 1 FROM setting WHERE name = ?")?.exists([setting.name()])?)
}

/// Returns whether it had a value.
pub(super) fn put(connection: &Connection, setting: Setting, value: Option<&[u8]>) -> Result<bool> {
    let removed = connection.execute("DELETE FROM setting WHERE name = ?", [setting.name()])?;
    if let Some(value) = value {
        connection.execute("INSERT INTO setting VALUES (?, ?)", (setting.name(), value))?;
    }
    Ok(removed > 0)
}
