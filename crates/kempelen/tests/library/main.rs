//! The library as a program meets it.

mod analysis;
mod arrow;
mod behaviour;
mod case;
mod casebook;
mod cases;
mod coach;
mod erasure;
mod event;
mod features;
mod history;
mod identity;
mod joining;
mod pinned;
mod policy;
mod rating;
mod report;
mod routes;
mod samples;
mod screen;
mod site;

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Arc, LazyLock, Mutex},
};

use kempelen::{
    Analyst, AnalystBuilder, Caching, Input, Note, Options, Pool, Progress, Scope, Speed, Store,
    report::{Format, Tabular},
};
use serde_json::Value;
use tempfile::TempDir;

/// Played by the model. `HELPED` took the engine's move often; nobody else ever did.
const EVENT: &str = include_str!("../../../../examples/simulated-event.pgn");
const HELPED: &str = "Turk, Mechanical";

static QUICK: LazyLock<Analyst> = LazyLock::new(|| Analyst::builder().build().unwrap());
static STOCKFISH: LazyLock<Analyst> = LazyLock::new(|| stockfish().build().unwrap());

/// With the cache that the command's tests have too, and the user's own is safe from.
fn stockfish() -> AnalystBuilder {
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("kempelen");
    Analyst::builder().stockfish().caching(Caching::Folder(cache))
}

fn event_games() -> Vec<String> {
    EVENT.split("[Event ").skip(1).map(|game| format!("[Event {game}")).collect()
}

fn games_of(name: &str) -> Vec<String> {
    event_games().into_iter().filter(|game| game.contains(name)).collect()
}

fn round(number: usize) -> String {
    games_of(&format!("[Round \"{number}\"]")).concat()
}

/// The game up to a move, and then its result.
fn cut(game: &str, number: usize, result: &str) -> String {
    let end =
        [" ", "\n"].iter().find_map(|before| game.find(&format!("{before}{number}. "))).unwrap();
    let tagged = game.split("[Result \"").nth(1).unwrap().split('"').next().unwrap();
    format!(
        "{} {result}\n\n",
        game[..end].replace(&format!("\"{tagged}\""), &format!("\"{result}\""))
    )
}

fn store_of(input: Input) -> Store {
    let mut store = Store::temporary().unwrap();
    store.add(input).unwrap();
    store
}

fn store(pgn: &str) -> Store {
    store_of(Input::text(pgn))
}

fn all() -> Options {
    Options::default()
}

fn only(pattern: &str) -> Options {
    Options { scope: Scope::players([pattern]), ..all() }
}

fn with_history() -> Options {
    let mut options = all();
    options.screen.history = true;
    options
}

fn written(results: &dyn Tabular, format: Format) -> String {
    let mut out = Vec::new();
    results.write(&mut out, format).unwrap();
    String::from_utf8(out).unwrap()
}

#[track_caller]
fn json(results: kempelen::Result<impl Tabular>) -> Value {
    serde_json::from_str(&written(&results.unwrap(), Format::Json)).unwrap()
}

/// What an undo takes back, in words.
fn undo(store: &mut Store) -> Option<String> {
    let entries = store.undo().ok()?.into_iter();
    Some(Vec::from_iter(entries.map(|entry| entry.text)).join("; "))
}

fn list<'a>(document: &'a Value, name: &str) -> &'a [Value] {
    document[name].as_array().unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn notes(document: &Value) -> String {
    document["basis"]["notes"].to_string()
}

#[track_caller]
fn player<'a>(document: &'a Value, name: &str) -> &'a Value {
    let found = list(document, "players").iter().find(|player| player["name"] == name);
    found.unwrap_or_else(|| panic!("{name} is not listed"))
}

#[track_caller]
fn assert_fails<T>(result: kempelen::Result<T>, cause: &str) {
    let message = result.err().expect("it should fail").to_string();
    assert!(message.contains(cause), "{message}");
}

#[derive(Default)]
struct Warnings(Mutex<String>);

impl Progress for Warnings {
    fn warn(&self, text: &str) {
        *self.0.lock().unwrap() += &format!("{text}\n");
    }
}

/// Adds the input, and returns the warnings.
#[track_caller]
fn add(store: &mut Store, input: Input) -> String {
    let warnings = Arc::new(Warnings::default());
    store.add(input.progress(warnings.clone())).unwrap();
    warnings.0.lock().unwrap().clone()
}

struct Folder(TempDir);

impl Folder {
    fn new() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8_lossy(&self.bytes(name)).into()
    }

    /// Opened afresh, as by another run.
    fn book(&self) -> Store {
        Store::open(self.path("book")).unwrap()
    }

    fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.path("book")).unwrap()
    }
}
