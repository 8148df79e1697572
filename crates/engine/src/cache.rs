use std::{
    error::Error,
    fs::{self, File},
    path::{Path, PathBuf},
    sync::{Mutex, OnceLock, PoisonError},
    time::Duration,
};

use rusqlite::{Connection, OptionalExtension, params_from_iter, types::Value};
use serde::{Serialize, de::DeserializeOwned};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Budget, Depths, Limit, Questions};

/// Kept in SQLite's `user_version`. A change to a table or to its answers needs a new one. A
/// further table does not, since programs that do not know it leave it alone.
const FORMAT: u32 = 1;

const SCHEMA: &str = "CREATE TABLE IF NOT EXISTS analysis (
    engine TEXT NOT NULL,
    all_moves_depth INTEGER NOT NULL,
    best_line_depth INTEGER NOT NULL,
    position TEXT NOT NULL,
    answer BLOB NOT NULL,
    PRIMARY KEY (engine, all_moves_depth, best_line_depth, position)
);
CREATE TABLE IF NOT EXISTS node_search (
    engine TEXT NOT NULL,
    nodes INTEGER NOT NULL,
    position TEXT NOT NULL,
    answer BLOB NOT NULL,
    PRIMARY KEY (engine, nodes, position)
);
CREATE TABLE IF NOT EXISTS judgement (
    engine TEXT NOT NULL,
    nodes INTEGER NOT NULL,
    lines INTEGER NOT NULL,
    questions TEXT NOT NULL,
    answer BLOB NOT NULL,
    PRIMARY KEY (engine, nodes, lines, questions)
);
CREATE TABLE IF NOT EXISTS prediction (
    model TEXT NOT NULL,
    questions TEXT NOT NULL,
    answer BLOB NOT NULL,
    PRIMARY KEY (model, questions)
)";

type Cause = Box<dyn Error + Send + Sync>;

/// The cache could not be opened, read or written.
#[derive(Debug, thiserror::Error)]
#[error("cannot use the analysis cache {}: {cause}", path.display())]
pub struct CacheError {
    path: PathBuf,
    cause: Cause,
}

/// Engines' answers in an SQLite file, which several programs may use at once.
///
/// Each answer is committed as it arrives, so a kill loses only the searches under way.
pub struct Cache {
    path: PathBuf,
    connection: Mutex<Connection>,
    /// Only in a dispensable one: its first failure.
    failure: Option<OnceLock<CacheError>>,
}

/// All that an engine's answer depends on.
pub(crate) enum Key {
    Position(String, Limit),
    /// The fingerprint of some [questions](crate::Questions).
    Game(String, Budget),
    /// The same, asked of a model.
    Prediction(String),
}

impl Key {
    /// Its table, the columns of that table's key, and their values.
    fn row(&self, engine: &str) -> (&'static str, &'static str, Vec<Value>) {
        let (Key::Position(subject, _) | Key::Game(subject, _) | Key::Prediction(subject)) = self;
        let mut values: Vec<Value> = vec![engine.to_owned().into(), subject.clone().into()];
        match *self {
            Key::Position(_, Limit::Depths(Depths { all_moves, best_line })) => {
                values.extend([all_moves.into(), best_line.into()]);
                ("analysis", "engine, position, all_moves_depth, best_line_depth", values)
            }
            Key::Position(_, Limit::Nodes(nodes)) => {
                values.push(nodes.into());
                ("node_search", "engine, position, nodes", values)
            }
            Key::Game(_, Budget { nodes, lines }) => {
                values.extend([nodes.into(), lines.into()]);
                ("judgement", "engine, questions, nodes, lines", values)
            }
            Key::Prediction(_) => ("prediction", "model, questions", values),
        }
    }
}

fn marks(values: &[Value]) -> String {
    vec!["?"; values.len()].join(", ")
}

impl Cache {
    /// Opens the cache in `folder`, making both if need be.
    pub fn open(folder: &Path) -> Result<Cache, CacheError> {
        let path = folder.join("analysis.sqlite");
        match connect(folder, &path) {
            Ok(connection) => Ok(Cache { path, connection: Mutex::new(connection), failure: None }),
            Err(cause) => Err(CacheError { path, cause }),
        }
    }

    /// A cache that lasts only as long as it is held.
    pub fn in_memory() -> Result<Cache, CacheError> {
        let path = PathBuf::from("in memory");
        let connection = Connection::open_in_memory();
        match connection.and_then(|new| new.execute_batch(SCHEMA).map(|()| new)) {
            Ok(connection) => Ok(Cache { path, connection: Mutex::new(connection), failure: None }),
            Err(cause) => Err(CacheError { path, cause: cause.into() }),
        }
    }

    /// After a failure, such as a full disk, the engine goes on without it, and tells of that in
    /// [`Engine::cache_failure`](crate::Engine::cache_failure).
    #[must_use]
    pub fn dispensable(self) -> Cache {
        Cache { failure: Some(OnceLock::new()), ..self }
    }

    pub(crate) fn failure(&self) -> Option<&CacheError> {
        self.failure.as_ref()?.get()
    }

    /// A slow model's answer to the same questions as a judge's. Its name covers all else that the answer depends on.
    #[doc(hidden)]
    pub fn prediction<T: Serialize + DeserializeOwned>(
        &self,
        model: &str,
        questions: Questions,
        predict: impl FnOnce() -> T,
    ) -> Result<T, CacheError> {
        self.get_or_make(model, &Key::Prediction(questions.fingerprint()), || Ok(predict()))
    }

    pub(crate) fn get_or_make<T: Serialize + DeserializeOwned, E: From<CacheError>>(
        &self,
        engine: &str,
        key: &Key,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        if let Some(answer) = self.get(engine, key)? {
            return Ok(answer);
        }
        let answer = make()?;
        self.put(engine, key, &answer)?;
        Ok(answer)
    }

    fn get<T: DeserializeOwned>(&self, engine: &str, key: &Key) -> Result<Option<T>, CacheError> {
        let (table, columns, values) = key.row(engine);
        let query = format!("SELECT answer FROM {table} WHERE ({columns}) = ({})", marks(&values));
        self.with(|connection| {
            let answer: Option<Vec<u8>> = connection
                .prepare_cached(&query)?
                .query_row(params_from_iter(values), |row| row.get(0))
                .optional()?;
            // A damaged row is searched again and replaced.
            Ok(answer.and_then(|bytes| decode(&bytes, key)))
        })
    }

    fn put(&self, engine: &str, key: &Key, answer: &impl Serialize) -> Result<(), CacheError> {
        let (table, columns, mut values) = key.row(engine);
        self.with(|connection| {
            let mut bytes = postcard::to_stdvec(answer)?;
            bytes.extend(checksum(&bytes));
            values.push(bytes.into());
            let marks = marks(&values);
            let insert =
                format!("INSERT OR REPLACE INTO {table} ({columns}, answer) VALUES ({marks})");
            connection.prepare_cached(&insert)?.execute(params_from_iter(values))?;
            Ok(())
        })
    }

    fn with<T: Default>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, Cause>,
    ) -> Result<T, CacheError> {
        if self.failure().is_some() {
            return Ok(T::default());
        }
        let connection = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        let outcome =
            work(&connection).map_err(|cause| CacheError { path: self.path.clone(), cause });
        match (outcome, &self.failure) {
            (Err(error), Some(first)) => {
                first.get_or_init(|| error);
                Ok(T::default())
            }
            (outcome, _) => outcome,
        }
    }
}

/// A checksum follows the answer. Earlier releases kept only positions, wrote none, and read past it.
fn decode<T: DeserializeOwned>(bytes: &[u8], key: &Key) -> Option<T> {
    let (answer, rest) = postcard::take_from_bytes(bytes).ok()?;
    let is_earlier = rest.is_empty() && matches!(key, Key::Position(..));
    (is_earlier || rest == checksum(&bytes[..bytes.len() - rest.len()])).then_some(answer)
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    (xxh3_64(bytes) as u32).to_le_bytes()
}

fn connect(folder: &Path, path: &Path) -> Result<Connection, Cause> {
    fs::create_dir_all(folder)?;
    // SQLite fails at once, without waiting, if two programs switch a new file to WAL together.
    let turn = File::create(path.with_extension("lock"))?;
    turn.lock()?;
    let connection = Connection::open(path)?;
    connection.busy_timeout(Duration::from_secs(60))?;
    let format: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    if format > FORMAT {
        return Err(format!("it has format {format}, from a newer Kempelen").into());
    }
    connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")?;
    connection.execute_batch(SCHEMA)?;
    if format == 0 {
        connection.pragma_update(None, "user_version", FORMAT)?;
    }
    Ok(connection)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_with_any_bit_changed_is_made_again() {
        let (cache, key) = (Cache::in_memory().unwrap(), Key::Prediction(Default::default()));
        let answer = vec![vec![3u8, 40, 7], vec![0, 200]];
        cache.put("model", &key, &answer).unwrap();
        let connection = || cache.connection.lock().unwrap();
        let whole: Vec<u8> =
            connection().query_row("SELECT answer FROM prediction", [], |row| row.get(0)).unwrap();
        for bit in 0..8 * whole.len() {
            let mut bytes = whole.clone();
            bytes[bit / 8] ^= 1 << (bit % 8);
            connection().execute("UPDATE prediction SET answer = ?", [bytes]).unwrap();
            let made = cache.get_or_make("model", &key, || Ok::<_, CacheError>(answer.clone()));
            assert_eq!(made.unwrap(), answer, "bit {bit}");
        }
    }
}
