//! What a [`Site`](crate::site::Site) needs of its casebook. A site knows its games by their IDs and
//! its players by their names, so none of this reads the games that it is not about.

use std::{collections::BTreeSet, sync::Mutex};

use jiff::Timestamp;
use kempelen_games::Game;
use rusqlite::Connection;

use super::{
    action::{Action, Addition, Labels},
    analyses::{self, Focus},
    cases,
    games::Games,
    handle::Store,
    history::{self, GameRecord},
    settings::{self, Setting},
};
use crate::{
    analysis::Slot,
    case::{Act, Case, Signed},
    error::{Error, Result},
};

/// In milliseconds. The new games of one sender within so long are one entry of the log.
const ONE_ENTRY: i64 = 3_600_000;

/// One transaction on a site's casebook.
pub(crate) struct Ledger<'a> {
    pub connection: &'a Connection,
    games: Games<'a>,
}

impl Store {
    /// Makes an empty casebook a site's, which many can read while one writes, and which shrinks.
    pub(crate) fn become_a_site(&self) -> Result<()> {
        if self.setting(Setting::Site)?.is_some() {
            return Ok(());
        } else if !self.log()?.is_empty() {
            return Err(Error::Refused(
                "that casebook is not a site's; name a new file, and post its games".into(),
            ));
        }
        self.database
            .execute("PRAGMA auto_vacuum = INCREMENTAL; VACUUM; PRAGMA journal_mode = WAL")?;
        self.set(Setting::Site, Some(b""))
    }

    /// It then sees only the games of these numbers, and keeps their analyses only in memory.
    pub(crate) fn focused(mut self, games: BTreeSet<usize>) -> Store {
        self.focus = Some(Focus { games, analyses: Mutex::default() });
        self
    }

    pub(crate) fn read_ledger<T>(&self, work: impl FnOnce(&Ledger) -> Result<T>) -> Result<T> {
        self.database
            .read(|connection| work(&Ledger { connection, games: self.games(connection)? }))
    }

    pub(crate) fn change_ledger<T>(&self, work: impl FnOnce(&Ledger) -> Result<T>) -> Result<T> {
        self.database
            .change(|connection| work(&Ledger { connection, games: self.games(connection)? }))
    }

    /// Gives the room of what was deleted back, and leaves none of it in the write-ahead log.
    pub(crate) fn shrink(&self) -> Result<()> {
        self.database.exhaust("PRAGMA incremental_vacuum")?;
        self.database.exhaust("PRAGMA wal_checkpoint(TRUNCATE)")
    }
}

impl Ledger<'_> {
    /// With any corrections. `None` if it was dropped or withdrawn.
    pub fn game(&self, number: usize) -> Result<Option<Game>> {
        Ok(self.games.get(number)?.map(|stored| self.games.filed(&stored).into_owned()))
    }

    /// Whether that is a game's record now.
    pub fn knows(&self, number: usize, game: &Game) -> Result<bool> {
        let pgn = game.to_pgn();
        Ok(self.games.history(number)?.iter().any(|own| own.record.pgn == pgn))
    }

    /// Stores a new game, or a record in place of the one with this number. Returns its number.
    pub fn tell(&self, number: Option<usize>, mut game: Game, sender: &str) -> Result<usize> {
        let (games, now) = (&self.games, Timestamp::now().as_millisecond());
        let latest = games.log.select("id = (SELECT max(id) FROM entry)", [])?.pop();
        let open = latest.filter(|entry| {
            let goes_on = |own: &Addition| {
                own.file.as_deref() == Some(sender) && now - own.modified < ONE_ENTRY
            };
            entry.in_force
                && number.is_none()
                && matches!(&entry.action, Action::Games(own) if goes_on(own))
        });
        let entry = match open {
            Some(entry) => entry.id,
            None => {
                let (file, input) = (Some(sender.into()), games.log.next_id()?);
                games.log.append(&Action::Games(Addition {
                    file,
                    modified: now,
                    input,
                    ..Addition::default()
                }))?
            }
        };
        // A wrong name must not stay where no erasure would look for it.
        number.map(|number| self.delete_records(number)).transpose()?;
        let number = number.map_or_else(|| games.last_number().map(|last| last + 1), Ok)?;
        game.set_index(number);
        let mut record = GameRecord::of(game);
        record.insert(self.connection, true)?;
        history::tell(self.connection, number, entry, record.id)?;
        games.index(number, &record.game, &Labels::default())?;
        games.derive(number, &games.history(number)?)?;
        Ok(number)
    }

    pub fn keep_analysis(&self, slot: Slot, bytes: &[u8]) -> Result<()> {
        analyses::put(self.connection, slot, bytes)
    }

    /// Deletes all that the log has of some games, whose numbers are never given again.
    pub fn delete_games(&self, numbers: &BTreeSet<usize>) -> Result<()> {
        let keep = "INSERT OR REPLACE INTO setting VALUES ('last-number', ?)";
        self.connection.execute(keep, [self.games.last_number()? as i64])?;
        self.games.forget_keys(numbers)?;
        numbers.iter().try_for_each(|&number| self.delete_records(number))?;
        let emptied =
            "DELETE FROM entry WHERE kind = 'games' AND id NOT IN (SELECT DISTINCT entry FROM told)
            AND id < (SELECT max(id) FROM entry)";
        Ok(self.connection.execute(emptied, []).map(drop)?)
    }

    /// With all that follows from them.
    fn delete_records(&self, number: usize) -> Result<()> {
        for (table, which) in [
            ("record", "id IN (SELECT record FROM told WHERE game = ?)"),
            ("told", "game = ?"),
            ("game", "number = ?"),
            ("summary", "game = ?"),
            ("analysis", "game = ?"),
        ] {
            let delete = format!("DELETE FROM {table} WHERE {which}");
            self.connection.prepare_cached(&delete)?.execute([number as i64])?;
        }
        Ok(())
    }

    /// Those on one account, or on all. They know of no games.
    pub fn cases(&self, account: Option<&str>) -> Result<Vec<Case>> {
        cases::of_account(&self.games, account)
    }

    /// With the number of the account's latest game.
    pub fn add_to_case(
        &self,
        case: &Case,
        step: (Act, Signed),
        played: BTreeSet<usize>,
    ) -> Result<()> {
        cases::append_step(&self.games, case, step, played)
    }

    pub fn delete_cases(&self, account: &str) -> Result<()> {
        cases::delete_of_account(&self.games, account)
    }

    pub fn setting(&self, setting: Setting) -> Result<Option<Vec<u8>>> {
        settings::get(self.connection, setting)
    }

    pub fn set(&self, setting: Setting, value: &[u8]) -> Result<()> {
        settings::put(self.connection, setting, Some(value))
    }
}
