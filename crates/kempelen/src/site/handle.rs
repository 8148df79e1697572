use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use rusqlite::OptionalExtension;

use crate::{
    error::{Error, Result},
    store::{Ledger, Store},
};

/// A site's casebook. Several values, also in several programs, may have one open at once.
pub struct Site {
    pub(super) store: Store,
    path: PathBuf,
}

/// For whoever watches the server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    pub games: usize,
    /// Sides of games that the model has not read yet.
    pub unweighed: usize,
    /// Those that wait for the judge, of accounts that were reported or stand out.
    pub urgent: usize,
    pub queue: usize,
    pub bytes: usize,
}

impl Site {
    /// It makes the file if need be.
    pub fn open(path: &Path) -> Result<Site> {
        let store = Store::open(path)?;
        store.become_a_site()?;
        Ok(Site { store, path: path.into() })
    }

    /// The same for a file that must exist.
    pub fn open_existing(path: &Path) -> Result<Site> {
        Store::open_existing(path)?;
        Site::open(path)
    }

    pub fn counts(&self) -> Result<Counts> {
        self.store.read_ledger(|ledger| {
            let count = |query: &str| {
                ledger.number(&format!("SELECT {query}"), []).map(Option::unwrap_or_default)
            };
            Ok(Counts {
                games: count("count(*) FROM posted")?,
                unweighed: count("count(*) FROM played WHERE state = 'new'")?,
                urgent: count("count(*) FROM played WHERE priority > 0")?,
                queue: count("count(*) FROM account WHERE rank NOT NULL")?,
                bytes: count("page_count * page_size FROM pragma_page_count, pragma_page_size")?,
            })
        })
    }

    /// On which the library's jobs see only these games.
    pub(super) fn store_of(&self, games: impl IntoIterator<Item = usize>) -> Result<Store> {
        Ok(Store::open_existing(&self.path)?.focused(BTreeSet::from_iter(games)))
    }
}

impl Ledger<'_> {
    /// The first column of a query's first row.
    pub(super) fn number(
        &self,
        query: &str,
        values: impl rusqlite::Params,
    ) -> Result<Option<usize>> {
        let found = self
            .connection
            .prepare_cached(query)?
            .query_row(values, |row| row.get::<_, Option<i64>>(0));
        Ok(found.optional()?.flatten().map(|number| number as usize))
    }

    /// The same of all rows.
    pub(super) fn numbers(&self, query: &str, values: impl rusqlite::Params) -> Result<Vec<usize>> {
        let mut query = self.connection.prepare_cached(query)?;
        query.query_and_then(values, |row| Ok(row.get::<_, i64>(0)? as usize))?.collect()
    }

    pub(super) fn run(&self, statement: &str, values: impl rusqlite::Params) -> Result<usize> {
        Ok(self.connection.prepare_cached(statement)?.execute(values)?)
    }

    /// The ID of the account with exactly this name.
    pub(super) fn account(&self, name: &str) -> Result<i64> {
        let id = self.number("SELECT id FROM account WHERE name = ?", [name])?;
        id.map(|id| id as i64).ok_or(Error::Unknown("account"))
    }

    /// The number of the game with this ID. Only a hash of it is kept, which outlasts an erasure.
    pub(super) fn posted(&self, id: &str) -> Result<Option<usize>> {
        self.number("SELECT game FROM posted WHERE id = ?", [id_hash(id)])
    }
}

pub(super) fn id_hash(id: &str) -> [u8; 16] {
    xxhash_rust::xxh3::xxh3_128(id.as_bytes()).to_le_bytes()
}
