//! The SQLite file, and transactions on it.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use rusqlite::{Connection, TransactionBehavior};
use strsim::damerau_levenshtein;

use crate::error::{Error, Result};

/// Kept in SQLite's `application_id`.
pub(super) const SIGNATURE: [u8; 4] = *b"Kmpl";

pub(super) struct Database {
    connection: Mutex<Connection>,
    /// `None` for a temporary one.
    pub path: Option<PathBuf>,
    /// Whether this value made the file.
    pub is_new: bool,
}

impl Database {
    pub fn open(path: &Path) -> Result<Database> {
        let failure = Error::file("use the casebook", path);
        // An absolute path cannot be taken for one of SQLite's special names.
        let whole = std::path::absolute(path).map_err(&failure)?;
        let is_new = create_private(&whole).map_err(&failure)?;
        let connect = || -> Result<Connection> {
            let connection = Connection::open(whole)?;
            connection.busy_timeout(Duration::from_secs(60))?;
            // The default journal leaves a single file, which is safe to copy and to keep on a share.
            connection.execute_batch("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")?;
            Ok(connection)
        };
        let connection = connect().map_err(|error| named(error, Some(path)))?;
        Ok(Database { connection: Mutex::new(connection), path: Some(path.into()), is_new })
    }

    pub fn temporary() -> Result<Database> {
        let connection = Connection::open("")?;
        // Only pages from before a transaction are journalled, so a first input needs next to none.
        connection.execute_batch(
            "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA cache_size = -100000",
        )?;
        Ok(Database { connection: Mutex::new(connection), path: None, is_new: false })
    }

    pub fn read<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.transact(TransactionBehavior::Deferred, work).map_err(|error| self.named(error))
    }

    /// All of `work` is stored, or none of it.
    pub fn change<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.transact(TransactionBehavior::Immediate, work).map_err(|error| self.named(error))
    }

    /// Begins a transaction that takes in all others until [`end`](Self::end).
    pub fn begin(&self) -> Result<()> {
        self.execute("BEGIN IMMEDIATE")
    }

    pub fn end(&self, keep: bool) -> Result<()> {
        let committed = if keep { self.execute("COMMIT") } else { Ok(()) };
        // SQLite ends a transaction by itself at some errors.
        let is_open = !self.connection().is_autocommit();
        committed.and(if is_open { self.execute("ROLLBACK") } else { Ok(()) })
    }

    pub fn vacuum(&self) -> Result<()> {
        self.execute("VACUUM")?;
        self.exhaust("PRAGMA wal_checkpoint(TRUNCATE)")
    }

    /// For a statement that does its work row by row.
    pub fn exhaust(&self, statement: &str) -> Result<()> {
        let run = || {
            self.connection()
                .prepare(statement)?
                .query_map([], |_| Ok(()))?
                .collect::<Result<(), _>>()
        };
        run().map_err(|error| self.named(error.into()))
    }

    pub fn named(&self, error: Error) -> Error {
        named(error, self.path.as_deref())
    }

    pub fn execute(&self, statement: &str) -> Result<()> {
        self.connection().execute_batch(statement).map_err(|error| self.named(error.into()))
    }

    fn transact<T>(
        &self,
        behavior: TransactionBehavior,
        work: impl FnOnce(&Connection) -> Result<T>,
    ) -> Result<T> {
        let mut connection = self.connection();
        if !connection.is_autocommit() {
            return work(&connection);
        }
        let transaction = connection.transaction_with_behavior(behavior)?;
        let result = work(&transaction)?;
        transaction.commit()?;
        Ok(result)
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A run that fails before it adds a game leaves no casebook behind.
impl Drop for Database {
    fn drop(&mut self) {
        if let Some(path) = self.path.as_ref().filter(|_| self.is_new) {
            // Under the lock, so that no other program adds one meanwhile. An empty file does no harm.
            let removed = self.change(|connection| {
                let query = "SELECT 1 FROM entry UNION ALL SELECT 1 FROM setting";
                Ok((!connection.prepare(query)?.exists([])?).then(|| fs::remove_file(path)))
            });
            // Windows removes a file only when no program has it open, this one included.
            if let (Ok(Some(Err(_))), Ok(other)) = (removed, Connection::open_in_memory()) {
                *self.connection() = other;
                let _ = fs::remove_file(path);
            }
        }
    }
}

/// Some other casebooks in the folder of this one, of which its name may be a slip.
pub(super) fn casebooks_beside(path: &Path) -> Vec<String> {
    let is_casebook = |file: &PathBuf| {
        let mut header = [0; 72];
        file.is_file()
            && File::open(file).and_then(|mut file| file.read_exact(&mut header)).is_ok()
            && header.ends_with(&SIGNATURE)
    };
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let entries = fs::read_dir(folder.unwrap_or(Path::new("."))).into_iter().flatten().flatten();
    let names = entries.take(1000).map(|entry| entry.file_name());
    let others = names.filter(|name| Some(&**name) != path.file_name());
    let others = others.map(|name| path.with_file_name(name)).filter(is_casebook);
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_slip = |other: &PathBuf| {
        other.file_stem() == path.file_stem() || damerau_levenshtein(&name(other), &name(path)) <= 2
    };
    let others = BTreeSet::from_iter(others.filter(is_slip));
    others.iter().take(5).map(|other| other.display().to_string()).collect()
}

/// Returns whether there was no such file.
fn create_private(path: &Path) -> io::Result<bool> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    match options.write(true).create_new(true).open(path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        created => created.map(|_| true),
    }
}

fn named(error: Error, path: Option<&Path>) -> Error {
    match error {
        Error::Store { cause, .. } => Error::Store { path: path.map(Path::to_owned), cause },
        error => error,
    }
}
