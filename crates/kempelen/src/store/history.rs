//! All the records that the log holds of one game.

use kempelen_games::Game;
use rusqlite::{Connection, params};

use super::{
    action::{Action, Addition, Labels},
    compression,
    games::StoredGame,
    log::from_json,
};
use crate::error::{Result, StoreError};

/// A game as one file had it.
#[derive(Clone)]
pub(super) struct GameRecord {
    /// Zero until it is stored.
    pub id: i64,
    pub pgn: String,
    /// Its index is its number.
    pub game: Game,
    /// The bits of the sides whose players are in another part of a shard.
    pub elsewhere: u8,
    /// The bits of the parts from which an erasure took a name.
    pub scrubbed: u8,
}

/// A record, with an entry that gave it.
#[derive(Clone)]
pub(super) struct Version {
    pub record: GameRecord,
    pub entry: usize,
    pub in_force: bool,
    /// `None` for a replacement by hand.
    pub addition: Option<Addition>,
}

impl GameRecord {
    pub fn of(game: Game) -> GameRecord {
        GameRecord { id: 0, pgn: game.to_pgn(), game, elsewhere: 0, scrubbed: 0 }
    }

    /// Only a temporary store keeps where in its file a record stands.
    pub fn insert(&mut self, connection: &Connection, is_casebook: bool) -> Result<()> {
        let place = (!is_casebook).then_some((&*self.game.file, self.game.line as i64));
        let (file, line) = place.unzip();
        let (text, moves) = is_casebook.then(|| compression::split(&self.pgn)).unzip();
        let mut insert =
            connection.prepare_cached("INSERT INTO record VALUES (NULL, ?, ?, ?, ?, ?, ?)")?;
        self.id = insert.insert(params![
            text.unwrap_or(&self.pgn),
            file,
            line,
            self.elsewhere,
            self.scrubbed,
            moves
        ])?;
        Ok(())
    }

    /// For an erasure.
    pub fn rewrite(&self, connection: &Connection) -> Result<()> {
        let (update, pgn) = (
            "UPDATE record SET (pgn, moves, scrubbed) = (?, ?, ?) WHERE id = ?",
            self.game.to_pgn(),
        );
        let (tags, moves) = compression::split(&pgn);
        connection.execute(update, (tags, moves, self.scrubbed, self.id))?;
        Ok(())
    }
}

impl Version {
    /// Of two records of a game, the one for which this is greater is the newer.
    pub fn time(&self) -> (i64, usize) {
        self.addition.as_ref().map_or((i64::MAX, self.entry), |own| (own.modified, own.input))
    }

    pub fn labels(&self) -> Labels {
        self.addition.as_ref().map(|addition| addition.labels.clone()).unwrap_or_default()
    }

    /// As if it were the only one.
    pub fn to_stored(&self) -> StoredGame {
        StoredGame { game: self.record.game.clone(), event: self.labels().event }
    }

    pub fn source(&self) -> Option<i64> {
        self.addition.as_ref().map(|addition| addition.source)
    }
}

/// In the order of the log, with those that were taken back.
pub(super) fn read(connection: &Connection, number: usize) -> Result<Vec<Version>> {
    let mut query = connection.prepare_cached(
        "SELECT record, pgn, file, line, elsewhere, scrubbed, entry, in_force, action, moves
         FROM told JOIN record ON record.id = record JOIN entry ON entry.id = entry
         WHERE game = ? ORDER BY entry, record",
    )?;
    let (mut rows, mut versions) = (query.query([number as i64])?, Vec::<Version>::new());
    while let Some(row) = rows.next()? {
        let id: i64 = row.get(0)?;
        let record = match versions.iter().find(|known| known.record.id == id) {
            Some(known) => known.record.clone(),
            None => {
                let pgn = compression::whole(row.get(1)?, row.get(9)?)?;
                let game = parse(&pgn, number, row.get(2)?, row.get(3)?)?;
                GameRecord { id, pgn, game, elsewhere: row.get(4)?, scrubbed: row.get(5)? }
            }
        };
        versions.push(Version {
            record,
            entry: row.get::<_, i64>(6)? as usize,
            in_force: row.get(7)?,
            addition: match from_json(&row.get::<_, String>(8)?)? {
                Action::Games(addition) => Some(addition),
                _ => None,
            },
        });
    }
    Ok(versions)
}

/// Notes that an entry gave this record of a game.
pub(super) fn tell(
    connection: &Connection,
    number: usize,
    entry: usize,
    record: i64,
) -> Result<()> {
    let mut insert = connection.prepare_cached("INSERT OR IGNORE INTO told VALUES (?, ?, ?)")?;
    insert.execute((number as i64, entry as i64, record))?;
    Ok(())
}

pub(super) fn parse(
    pgn: &str,
    number: usize,
    file: Option<String>,
    line: Option<i64>,
) -> Result<Game> {
    let mut game = Game::from_pgn(pgn, number, file.unwrap_or_default().into())
        .map_err(|reason| StoreError::Damaged(format!("game {number}: {reason}")))?;
    game.line = line.unwrap_or(1) as u64;
    Ok(game)
}
