//! The games that follow from the log, with the summaries and keys that find them.

use std::{borrow::Cow, collections::BTreeSet};

use kempelen_games::{Game, Player, Pool, Relation, Signature};
use rusqlite::{Connection, OptionalExtension, Row};
use shakmaty::{ByColor, Color};

use super::{
    action::Labels,
    compression,
    correction::{Corrections, Label},
    history::{self, Version},
    log::{Log, to_json},
    slot::EventSlot,
    summary::Summary,
    versions,
};
use crate::error::Result;

/// Of the games under one key, only so many of the latest are compared.
const MOST_COMPARED: u32 = 32;

pub(super) struct Games<'a> {
    pub connection: &'a Connection,
    pub log: Log<'a>,
    pub corrections: Corrections,
    pub is_casebook: bool,
    /// If there are any, no other game is listed or worked out.
    pub focus: Option<&'a BTreeSet<usize>>,
}

/// A game as its records have it, or its text, before any list, merge or mark.
#[derive(Clone)]
pub(super) struct StoredGame<G = Game> {
    /// Its index is its number.
    pub game: G,
    /// The event that it was filed under.
    pub event: Option<String>,
}

/// A game that has just been worked out from its history.
#[derive(Clone)]
pub(super) struct Derived {
    pub stored: StoredGame,
    /// The [bits](bit) of the sides whose players are in another part of a shard.
    pub elsewhere: u8,
    /// The ID of its first record, and whether the game is just that.
    pub record: i64,
    pub is_as_told: bool,
}

pub(super) struct StoredText {
    number: usize,
    pgn: String,
    moves: Option<Vec<u8>>,
    file: Option<String>,
    line: Option<i64>,
}

pub(super) fn bit(side: Color) -> u8 {
    side.fold_wb(1, 2)
}

pub(super) fn bits(sides: ByColor<bool>) -> u8 {
    Color::ALL.into_iter().filter(|&side| sides[side]).map(bit).sum()
}

impl StoredGame<StoredText> {
    pub fn parse(self) -> Result<StoredGame> {
        let StoredText { number, pgn, moves, file, line } = self.game;
        let pgn = compression::whole(pgn, moves)?;
        Ok(StoredGame { game: history::parse(&pgn, number, file, line)?, event: self.event })
    }
}

impl StoredGame {
    pub fn under_its_event(mut self) -> Game {
        self.event.iter().for_each(|event| self.game.set_event(event));
        self.game
    }
}

impl<'a> Games<'a> {
    pub fn new(connection: &'a Connection, is_casebook: bool) -> Result<Games<'a>> {
        let log = Log(connection);
        Ok(Games {
            connection,
            log,
            corrections: Corrections::read(log)?,
            is_casebook,
            focus: None,
        })
    }

    /// Also those of games that were dropped or withdrawn.
    pub fn numbers(&self) -> Result<Vec<usize>> {
        match self.focus {
            Some(numbers) => Ok(numbers.iter().copied().collect()),
            None => self.query_numbers("SELECT DISTINCT game FROM told ORDER BY game", []),
        }
    }

    pub fn of_entry(&self, id: usize) -> Result<Vec<usize>> {
        self.query_numbers(
            "SELECT DISTINCT game FROM told WHERE entry = ? ORDER BY game",
            [id as i64],
        )
    }

    /// The highest that was ever given.
    pub fn last_number(&self) -> Result<usize> {
        let query = "SELECT max((SELECT coalesce(max(game), 0) FROM told),
            coalesce((SELECT value FROM setting WHERE name = 'last-number'), 0))";
        Ok(self.query_numbers(query, [])?[0])
    }

    pub fn query_numbers(&self, query: &str, values: impl rusqlite::Params) -> Result<Vec<usize>> {
        let mut query = self.connection.prepare_cached(query)?;
        query.query_and_then(values, |row| Ok(row.get::<_, i64>(0)? as usize))?.collect()
    }

    /// `None` for a game that was dropped or withdrawn.
    pub fn row(&self, number: usize) -> Result<Option<StoredGame<StoredText>>> {
        let mut query = self.connection.prepare_cached(
            "SELECT coalesce(game.pgn, record.pgn), file, line, event, iif(game.pgn IS NULL, moves, NULL)
             FROM game JOIN record ON record.id = record WHERE number = ?",
        )?;
        let stored = query.query_row([number as i64], |row| {
            let game = StoredText {
                number,
                pgn: row.get(0)?,
                moves: row.get(4)?,
                file: row.get(1)?,
                line: row.get(2)?,
            };
            Ok(StoredGame { game, event: row.get(3)? })
        });
        Ok(stored.optional()?)
    }

    pub fn get(&self, number: usize) -> Result<Option<StoredGame>> {
        self.row(number)?.map(StoredGame::parse).transpose()
    }

    pub fn history(&self, number: usize) -> Result<Vec<Version>> {
        history::read(self.connection, number)
    }

    /// Under its event, and with the names and marks that corrections gave.
    pub fn filed<'g>(&self, stored: &'g StoredGame) -> Cow<'g, Game> {
        if stored.event.is_none() && self.corrections.rules.is_empty() {
            return Cow::Borrowed(&stored.game);
        }
        let mut game = stored.clone().under_its_event();
        self.corrections.apply(&mut game);
        Cow::Owned(game)
    }

    /// The games, up to a number, that have a record with one of these keys.
    pub fn under(&self, keys: &[u64], last: usize) -> Result<BTreeSet<usize>> {
        let query =
            "SELECT game FROM game_key WHERE key = ? AND game <= ? ORDER BY game DESC LIMIT ?";
        let (mut numbers, last) = (BTreeSet::new(), i64::try_from(last).unwrap_or(i64::MAX));
        for &key in keys {
            numbers.extend(self.query_numbers(query, (key as i64, last, MOST_COMPARED))?);
        }
        Ok(numbers)
    }

    /// Files a game under the keys of one of its records.
    pub fn index(&self, number: usize, game: &Game, labels: &Labels) -> Result<()> {
        let mut insert =
            self.connection.prepare_cached("INSERT OR IGNORE INTO game_key VALUES (?, ?)")?;
        for key in Signature::of(game).keys().into_iter().chain(EventSlot { game, labels }.keys()) {
            insert.execute((key as i64, number as i64))?;
        }
        Ok(())
    }

    /// What a history makes of a game. A drop strikes out the records that the game had by then, and
    /// all that repeat them, so the right record may still come after the wrong one was dropped.
    pub fn current(&self, number: usize, history: &[Version]) -> Option<Derived> {
        let Some(&drop) = self.corrections.dropped.get(&number) else {
            return versions::current(history);
        };
        let (struck, later) = history.split_at(history.partition_point(|own| own.entry < drop));
        let stands = |own: &&Version| {
            let is_repeated = |old: &Version| versions::repeats(&own.record.game, &old.record.game);
            own.addition.is_none() || !struck.iter().any(is_repeated)
        };
        versions::current(&Vec::from_iter(later.iter().filter(stands).cloned()))
    }

    /// Whether a record from before the first erasure since an entry still has this player, who
    /// therefore is not the one who was erased.
    pub fn outlived_erasure(&self, player: &Player, since: usize) -> Result<bool> {
        let mut query = self.connection.prepare_cached(
            "SELECT pgn, moves FROM told JOIN record ON record.id = record WHERE instr(pgn, ?)
             AND entry < (SELECT min(id) FROM entry WHERE kind = 'erasure' AND id > ?)",
        )?;
        let mut rows = query.query((&player.name, since as i64))?;
        while let Some(row) = rows.next()? {
            let game =
                history::parse(&compression::whole(row.get(0)?, row.get(1)?)?, 0, None, None)?;
            if game.players.iter().any(|own| Label::of(own) == Label::of(player)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Stores what a history makes of a game, and returns that unless it is dropped or withdrawn.
    pub fn derive(&self, number: usize, history: &[Version]) -> Result<Option<StoredGame>> {
        let (connection, id) = (self.connection, number as i64);
        let current = self.current(number, history);
        let Some(Derived { mut stored, elsewhere, record, is_as_told }) = current else {
            connection.execute("DELETE FROM game WHERE number = ?", [id])?;
            connection.execute("DELETE FROM summary WHERE game = ?", [id])?;
            return Ok(None);
        };
        let pgn = (!is_as_told).then(|| stored.game.to_pgn());
        if let Some(pgn) = &pgn {
            // The summary must be of the game as it will be read.
            stored.game = history::parse(pgn, number, None, None)?;
        }
        connection.prepare_cached("INSERT OR REPLACE INTO game VALUES (?, ?, ?, ?)")?.execute((
            id,
            record,
            pgn,
            &stored.event,
        ))?;
        let game = self.filed(&stored);
        let hidden = elsewhere | bits(ByColor::new_with(|side| game.is_erased(side)));
        let (time, summary) = (game.time_key(), Summary::of(&game).to_bytes());
        connection
            .prepare_cached("INSERT OR REPLACE INTO summary VALUES (?, ?, ?, ?, ?)")?
            .execute((id, game.event_key(), time.as_bytes(), hidden, summary))?;
        Ok(Some(stored))
    }

    /// Works out some games again, and their disputes.
    pub fn derive_again(&self, numbers: impl IntoIterator<Item = usize>) -> Result<()> {
        for number in numbers {
            let stored = self.derive(number, &self.history(number)?)?;
            let delete = "DELETE FROM dispute WHERE ? IN (game, earlier)";
            self.connection.prepare_cached(delete)?.execute([number as i64])?;
            // A site's IDs tell its games apart, whatever their moves.
            let Some(stored) = stored.filter(|own| own.game.pool.value != Pool::Site) else {
                continue;
            };
            let near = self.under(&Signature::of(&stored.game).keys(), usize::MAX)?;
            for other in near.into_iter().filter(|&other| other != number) {
                if self.get(other)?.is_some_and(|own| self.relation(&stored, &own).is_disputed()) {
                    self.dispute(number, other)?;
                }
            }
        }
        Ok(())
    }

    /// Works out all that follows from the log.
    pub fn derive_all(&self) -> Result<()> {
        match self.focus {
            Some(numbers) => self.forget_keys(numbers)?,
            None => self.connection.execute_batch(
                "DELETE FROM game; DELETE FROM summary; DELETE FROM game_key; DELETE FROM dispute",
            )?,
        }
        for number in self.numbers()? {
            for version in self.history(number)? {
                self.index(number, &version.record.game, &version.labels())?;
            }
            self.derive_again([number])?;
        }
        Ok(())
    }

    /// And the disputes that those keys led to.
    pub fn forget_keys(&self, numbers: &BTreeSet<usize>) -> Result<()> {
        for (table, column) in [("game_key", "game"), ("dispute", "game"), ("dispute", "earlier")] {
            let delete =
                format!("DELETE FROM {table} WHERE {column} IN (SELECT value FROM json_each(?))");
            self.connection.execute(&delete, [to_json(numbers)])?;
        }
        Ok(())
    }

    pub fn dispute(&self, one: usize, other: usize) -> Result<()> {
        let mut insert =
            self.connection.prepare_cached("INSERT OR IGNORE INTO dispute VALUES (?, ?)")?;
        insert.execute((one.max(other) as i64, one.min(other) as i64))?;
        Ok(())
    }

    /// With the names that corrections gave, since a merge may settle a dispute.
    pub fn relation(&self, one: &StoredGame, other: &StoredGame) -> Relation {
        let [one, other] = [one, other].map(|stored| {
            let mut game = stored.game.clone();
            game.players = self.filed(stored).players.clone();
            Signature::of(&game)
        });
        one.relation(&other)
    }

    /// The pairs of games that have the same moves under other names, the earlier one first.
    pub fn disputes(&self) -> Result<Vec<[usize; 2]>> {
        let mut query = self.connection.prepare("SELECT earlier, game FROM dispute")?;
        let pair = |row: &Row| Ok([row.get(0)?, row.get(1)?].map(|number: i64| number as usize));
        query.query_and_then([], pair)?.collect()
    }
}
