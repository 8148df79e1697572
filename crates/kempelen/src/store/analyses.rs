//! A store as the cache of its games' analyses.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use rusqlite::{Connection, OptionalExtension};

use super::{database::Database, games::bit};
use crate::{
    analysis::{AnalysisCache, Slot},
    error::{Error, Result},
};

/// A commit waits for the disk, so analyses are gathered for this long. A kill costs no more work.
const INTERVAL: Duration = Duration::from_secs(1);

pub(crate) struct Analyses<'a> {
    database: &'a Database,
    has_shards: bool,
    pending: Mutex<Pending>,
}

struct Pending {
    analyses: Vec<(Slot, Vec<u8>)>,
    since: Instant,
    /// The first one.
    failure: Option<Error>,
}

impl<'a> Analyses<'a> {
    pub(super) fn new(database: &'a Database, has_shards: bool) -> Analyses<'a> {
        let pending = Pending { analyses: Vec::new(), since: Instant::now(), failure: None };
        Analyses { database, has_shards, pending: Mutex::new(pending) }
    }

    /// `None` if it has no analyses, and would keep none.
    pub fn as_cache(&self) -> Option<&dyn AnalysisCache> {
        (self.has_shards || self.database.path.is_some()).then_some(self as &dyn AnalysisCache)
    }

    /// Stores what still waits, and tells whether all was read and stored.
    pub fn flush(&self) -> Result<()> {
        let mut pending = self.pending();
        self.store(&mut pending);
        pending.failure.take().map_or(Ok(()), Err)
    }

    fn store(&self, pending: &mut Pending) {
        let analyses = std::mem::take(&mut pending.analyses);
        if pending.failure.is_none() && !analyses.is_empty() {
            let all = |connection: &Connection| {
                analyses.iter().try_for_each(|(slot, bytes)| put(connection, *slot, bytes))
            };
            pending.failure = self.database.change(all).err();
        }
        pending.since = Instant::now();
    }

    fn pending(&self) -> MutexGuard<'_, Pending> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl AnalysisCache for Analyses<'_> {
    fn get(&self, slot: Slot) -> Option<Vec<u8>> {
        let found = self.database.read(|connection| {
            let query = "SELECT analysis FROM analysis WHERE (game, side, search) = (?, ?, ?)";
            Ok(connection
                .prepare_cached(query)?
                .query_row(key(slot), |row| row.get(0))
                .optional()?)
        });
        found.unwrap_or_else(|error| {
            self.pending().failure.get_or_insert(error);
            None
        })
    }

    fn put(&self, slot: Slot, bytes: Vec<u8>) {
        if self.database.path.is_some() {
            let mut pending = self.pending();
            pending.analyses.push((slot, bytes));
            if pending.since.elapsed() >= INTERVAL {
                self.store(&mut pending);
            }
        }
    }
}

/// Nothing is stored of a player who was erased, which another program may have done meanwhile.
pub(super) fn put(connection: &Connection, slot: Slot, bytes: &[u8]) -> Result<()> {
    let (game, side, with_engine) = key(slot);
    let mut insert = connection.prepare_cached(
        "INSERT OR REPLACE INTO analysis SELECT game, ?2, ?3, ?4 FROM summary WHERE game = ?1 AND hidden & ?2 = 0",
    )?;
    insert.execute((game, side, with_engine, bytes))?;
    Ok(())
}

fn key(Slot { game, side, with_engine }: Slot) -> (i64, u8, bool) {
    (game as i64, bit(side), with_engine)
}
