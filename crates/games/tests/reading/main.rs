mod clocks;
mod damage;
mod duplicates;
mod files;
mod fixtures;
mod identity;
mod kinds;
mod moves;
mod order;
mod pace;
mod players;
mod properties;
mod rating_lists;
mod ratings;
mod selection;
mod servers;
mod tags;
mod writing;

use std::path::{Path, PathBuf};

use kempelen_games::{Entry, Game, Reader, Skipped};

/// All that a reader gave.
#[derive(Debug, Default)]
struct Found {
    games: Vec<Game>,
    skipped: Vec<Skipped>,
    warnings: Vec<String>,
    errors: Vec<String>,
}

impl Found {
    fn by(reader: Reader) -> Self {
        let mut found = Self::default();
        for entry in reader {
            match entry {
                Ok(Entry::Game(game)) => found.games.push(game),
                Ok(Entry::Skipped(skipped)) => found.skipped.push(skipped),
                Ok(Entry::Warning(warning)) => found.warnings.push(warning.to_string()),
                Err(error) => found.errors.push(error.to_string()),
            }
        }
        found
    }

    fn in_text(pgn: &str) -> Self {
        Self::by(Reader::from_text(pgn))
    }

    fn at(path: &Path) -> Self {
        Self::by(Reader::open(&[path.into()]).unwrap())
    }

    fn in_bytes(bytes: &[u8]) -> Self {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        Self::at(file.path())
    }

    fn counts(&self) -> (usize, usize) {
        (self.games.len(), self.skipped.len())
    }

    #[track_caller]
    fn assert_warns(&self, words: &str) {
        let matching = self.warnings.iter().filter(|warning| warning.contains(words));
        assert_eq!(matching.count(), 1, "{words:?} in {:?}", self.warnings);
    }
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// Every record of a file in `cases/`.
fn case(name: &str) -> Vec<Game> {
    let reader = Reader::open(&[fixture(&format!("cases/{name}.pgn"))]).unwrap();
    Found::by(reader.keep_duplicates()).games
}

fn records(pgn: &str) -> Vec<Game> {
    Found::by(Reader::from_text(pgn).keep_duplicates()).games
}

fn clean_text() -> String {
    std::fs::read_to_string(fixture("forms/clean.pgn")).unwrap()
}

#[track_caller]
fn only_game(pgn: &str) -> Game {
    let mut found = Found::in_text(pgn);
    assert_eq!(found.counts(), (1, 0), "{pgn}\n{:?}", found.skipped);
    found.games.remove(0)
}

#[track_caller]
fn with_tags(tags: &str) -> Game {
    only_game(&format!("{tags}\n\n1. e4 e5 *"))
}
