use std::path::{Path, PathBuf};

use crate::{
    Encoding, Entry, Game, Pool, ReadError, Relation, Skipped, Warning,
    duplicates::{Duplicates, Repeat},
    input::{Opened, Unread},
    source::OpenFile,
};

/// A stream of games, skipped games and warnings, in the order of the input.
///
/// A later record of a game is skipped. A stream cannot take a game back, so a record that continues
/// a live one is given too, after a warning, and of two [disputed](Relation::is_disputed) records
/// the first is given. To do better, [keep duplicates](Reader::keep_duplicates) and compare their
/// [signatures](crate::Signature).
///
/// An error ends one file, after the games that could be read from it; the next file follows.
///
/// ```
/// use kempelen_games::{Pool, Reader};
///
/// let folder = tempfile::tempdir()?;
/// std::fs::write(folder.path().join("round-1.pgn"), b"[White \"Bj\xf8rk\"] 1. e4 e5 *")?;
///
/// let reader = Reader::open(&[folder.path().into()])?.encoding("latin1".parse()?).pool(Pool::Fide);
/// let games = reader.games().collect::<Result<Vec<_>, _>>()?;
/// assert_eq!(games[0].players.white.name, "Bjørk");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Reader {
    /// The next one is last.
    inputs: Vec<Unread>,
    source: Option<OpenFile>,
    encoding: Encoding,
    pool: Option<Pool>,
    games_so_far: usize,
    duplicates: Option<Duplicates>,
    /// A game that follows its warning.
    waiting: Option<Game>,
}

impl Reader {
    /// Reads files, folders (in sorted order) and `-` for standard input, plain or compressed.
    /// Fails at once if a path does not exist.
    pub fn open(paths: &[PathBuf]) -> Result<Self, ReadError> {
        let mut inputs = Vec::new();
        for path in paths {
            inputs.extend(Unread::list(path)?);
        }
        Ok(Self::new(inputs))
    }

    /// The files that would be read in a folder, in their order.
    #[doc(hidden)]
    pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>, ReadError> {
        let files = Unread::list(folder)?.into_iter().filter_map(|input| match input {
            Unread::Path(path) => Some(path),
            _ => None,
        });
        Ok(files.collect())
    }

    pub fn from_text(pgn: &str) -> Self {
        Self::new(vec![Unread::Text(pgn.to_owned())])
    }

    fn new(mut inputs: Vec<Unread>) -> Self {
        inputs.reverse();
        Self {
            inputs,
            source: None,
            encoding: Encoding::default(),
            pool: None,
            games_so_far: 0,
            duplicates: Some(Duplicates::default()),
            waiting: None,
        }
    }

    /// Sets the encoding of files that have no byte order mark.
    #[must_use]
    pub fn encoding(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    /// Puts every game in this pool, whatever its tags say. Speeds follow the pool's rules.
    #[must_use]
    pub fn pool(self, pool: Pool) -> Self {
        Self { pool: Some(pool), ..self }
    }

    /// Gives every record, also where it repeats an earlier one.
    #[must_use]
    pub fn keep_duplicates(self) -> Self {
        Self { duplicates: None, ..self }
    }

    /// Only the games, for callers with nobody to tell of skipped games and warnings.
    pub fn games(self) -> impl Iterator<Item = Result<Game, ReadError>> + Send {
        self.filter_map(|entry| match entry {
            Ok(Entry::Game(game)) => Some(Ok(game)),
            Ok(_) => None,
            Err(error) => Some(Err(error)),
        })
    }

    fn unless_duplicate(&mut self, game: Game) -> Entry {
        let Some((repeat, first)) = self.duplicates.as_mut().and_then(|seen| seen.check(&game))
        else {
            return Entry::Game(game);
        };
        let (index, file, line) = (game.index, game.file.to_string(), game.line);
        let first = format!("game {} ({}:{})", first.index, first.file, first.line);
        let reason = match repeat {
            Repeat::Copy => format!("it is a duplicate of {first}"),
            Repeat::Disputed(Relation::SwappedColours) => {
                format!("it has the moves of {first} with the colours swapped")
            }
            Repeat::Disputed(_) => format!("it has the moves of {first} under other names"),
            Repeat::Continuation => {
                self.waiting = Some(game);
                let message = format!("it continues {first}, which has no result");
                return Entry::Warning(Warning {
                    file,
                    line: Some(line),
                    index: Some(index),
                    message,
                });
            }
        };
        Entry::Skipped(Skipped::of(&game, reason))
    }
}

impl Iterator for Reader {
    type Item = Result<Entry, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(game) = self.waiting.take() {
            return Some(Ok(Entry::Game(game)));
        }
        loop {
            let Some(source) = &mut self.source else {
                match self.inputs.pop()?.open(self.encoding) {
                    Ok(Opened::Text(file, text)) => self.source = Some(OpenFile::new(file, text)),
                    Ok(Opened::Archive(members)) => self.inputs.extend(members.into_iter().rev()),
                    Ok(Opened::PassedOver(warning)) => return Some(Ok(Entry::Warning(warning))),
                    Err(error) => return Some(Err(error)),
                }
                continue;
            };
            match source.entries.pop_front() {
                Some(Entry::Game(game)) => return Some(Ok(self.unless_duplicate(game))),
                Some(entry) => return Some(Ok(entry)),
                None if source.step(&mut self.games_so_far, self.pool) => {}
                None => {
                    if let Some(last) = self.source.take().and_then(OpenFile::finish) {
                        return Some(last);
                    }
                }
            }
        }
    }
}
