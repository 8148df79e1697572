//! A store as the cache of its games' analyses.

use std::{
    collections::{BTreeSet, HashMap},
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use rusqlite::{Connection, OptionalExtension, Params};

use super::{database::Database, games::bit, share::side_number};
use crate::{
    analysis::{AnalysisCache, Slot},
    error::{Error, Result},
};

/// A commit waits for the disk, so analyses are gathered for this long. A kill costs no more work.
const INTERVAL: Duration = Duration::from_secs(1);

pub(crate) struct Analyses<'a> {
    database: &'a Database,
    has_shards: bool,
    focus: Option<&'a Focus>,
    pending: Mutex<Pending>,
}

/// The few games that a store is limited to, and their analyses, which it does not keep.
pub(super) struct Focus {
    pub games: BTreeSet<usize>,
    pub analyses: Mutex<HashMap<Slot, Vec<u8>>>,
}

impl Focus {
    fn analyses(&self) -> MutexGuard<'_, HashMap<Slot, Vec<u8>>> {
        self.analyses.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Pending {
    analyses: Vec<(Slot, Vec<u8>)>,
    since: Instant,
    /// The first one.
    failure: Option<Error>,
}

impl<'a> Analyses<'a> {
    pub(super) fn new(
        database: &'a Database,
        has_shards: bool,
        focus: Option<&'a Focus>,
    ) -> Analyses<'a> {
        let pending = Pending { analyses: Vec::new(), since: Instant::now(), failure: None };
        Analyses { database, has_shards, focus, pending: Mutex::new(pending) }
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

    fn bytes(&self, query: &str, values: impl Params) -> Option<Vec<u8>> {
        let found = self.database.read(|connection| {
            Ok(connection
                .prepare_cached(query)?
                .query_row(values, |row| row.get(0))
                .optional()?
                .flatten())
        });
        found.unwrap_or_else(|error| {
            self.pending().failure.get_or_insert(error);
            None
        })
    }
}

impl AnalysisCache for Analyses<'_> {
    fn get(&self, slot: Slot) -> Option<Vec<u8>> {
        let in_memory = self.focus.and_then(|focus| focus.analyses().get(&slot).cloned());
        in_memory.or_else(|| {
            self.bytes(
                "SELECT analysis FROM analysis WHERE (game, side, search) = (?, ?, ?)",
                key(slot),
            )
        })
    }

    fn answers(&self, slot: Slot) -> Option<Vec<u8>> {
        self.bytes(
            "SELECT answers FROM played WHERE side = ?",
            [side_number((slot.game, slot.side)) as i64],
        )
    }

    fn put(&self, slot: Slot, bytes: Vec<u8>) {
        if let Some(focus) = self.focus {
            focus.analyses().insert(slot, bytes);
        } else if self.database.path.is_some() {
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
