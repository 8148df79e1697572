use std::{
    io::{self, Read},
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use kempelen_fetch::{Filter, Source, SourceError};
use kempelen_games::{Encoding, Entry, Game, Inferred, Pool, Reader, Speed};
use kempelen_model::file;

use super::rating_file::RatingFile;
use crate::{
    caching::Caching,
    error::{Error, Result},
    output::{head, is_database},
    progress::{Progress, heed_stop},
};

/// Some games, and how to read them.
///
/// ```
/// use kempelen::{Input, Pool};
///
/// let input = Input::files(["round-4.pgn", "lichess:alder"]).pool(Pool::Fide).ratings("entrants.csv");
/// assert_eq!(input.paths().len(), 3);
/// ```
#[derive(Clone)]
#[must_use]
pub struct Input {
    pub(super) origin: Origin,
    pub(crate) pool: Option<Pool>,
    pub(crate) speed: Option<Speed>,
    pub(super) encoding: Encoding,
    pub(crate) players: Vec<String>,
    pub(super) caching: Caching,
    pub(crate) filter: Filter,
    pub(crate) event: Option<String>,
    pub(crate) round: Option<u32>,
    /// Other games are left out as being in progress.
    pub(crate) is_over: Arc<dyn Fn(&Game) -> bool + Send + Sync>,
    /// What its one file is called, where the path is that of a copy.
    pub(crate) name: Option<String>,
    /// Whether it is read again and again, so that only what changed is an addition.
    pub(crate) is_followed: bool,
    pub(crate) ratings: Option<RatingFile>,
    pub(crate) may_be_empty: bool,
    pub(crate) progress: Arc<dyn Progress>,
}

#[derive(Clone)]
pub(super) enum Origin {
    Files(Vec<PathBuf>),
    Text(String),
    Shards(Vec<PathBuf>),
}

impl Input {
    /// PGN files, plain or compressed, folders, `-` for standard input, and sources to download
    /// such as `lichess:NAME`.
    pub fn files(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Input {
        Input::new(Origin::Files(paths.into_iter().map(Into::into).collect()))
    }

    pub fn text(pgn: impl Into<String>) -> Input {
        Input::new(Origin::Text(pgn.into()))
    }

    /// Files from [`write_evidence`](crate::write_evidence) or folders of them, all of one part, in
    /// the order of their games. Their analyses come with them.
    pub fn shards(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Input {
        Input::new(Origin::Shards(paths.into_iter().map(Into::into).collect()))
    }

    fn new(origin: Origin) -> Input {
        Input {
            origin,
            pool: None,
            speed: None,
            encoding: Encoding::default(),
            players: Vec::new(),
            caching: Caching::Usual,
            filter: Filter::default(),
            event: None,
            round: None,
            is_over: Arc::new(|_| true),
            name: None,
            is_followed: false,
            ratings: None,
            may_be_empty: false,
            progress: Arc::new(()),
        }
    }

    /// Other files, read in the same way.
    pub fn with_files(&self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Input {
        Input { origin: Input::files(paths).origin, ..self.clone() }
    }

    /// In place of what the tags say.
    pub fn pool(self, pool: impl Into<Option<Pool>>) -> Input {
        Input { pool: pool.into(), ..self }
    }

    /// In place of what the tags say.
    pub fn speed(self, speed: impl Into<Option<Speed>>) -> Input {
        Input { speed: speed.into(), ..self }
    }

    /// Of files without a byte order mark.
    pub fn encoding(self, encoding: Encoding) -> Input {
        Input { encoding, ..self }
    }

    /// Takes only some of the games. The filter's `max` counts, in each file or source, the games
    /// of the players whom these patterns fit, or without a pattern all games.
    pub fn filter(self, filter: Filter, players: &[String]) -> Input {
        Input { filter, players: players.to_vec(), ..self }
    }

    /// Files the games under this event, whatever their tags say.
    pub fn event(self, name: impl Into<String>) -> Input {
        Input { event: Some(name.into()), ..self }
    }

    /// Puts the games in this round, whatever their tags say.
    pub fn round(self, round: impl Into<Option<u32>>) -> Input {
        Input { round: round.into(), ..self }
    }

    /// A rating list, which overrides the tags and marks juniors and provisional players. It also
    /// holds for the store's games of the same events from the two months before.
    pub fn ratings(self, list: impl Into<RatingFile>) -> Input {
        Input { ratings: Some(list.into()), ..self }
    }

    /// Where downloads are kept.
    pub fn caching(self, caching: Caching) -> Input {
        Input { caching, ..self }
    }

    /// Makes it no error if there is no game, or later no player to list.
    pub fn allow_empty(self, may_be_empty: bool) -> Input {
        Input { may_be_empty, ..self }
    }

    /// Hears of downloads, skipped games and other warnings, and can stop the reading.
    pub fn progress(self, progress: Arc<dyn Progress>) -> Input {
        Input { progress, ..self }
    }

    /// All that it reads, which no output may replace.
    pub fn paths(&self) -> Vec<&Path> {
        let list = self.ratings.iter().map(|list| &list.path);
        self.game_paths().iter().chain(list).map(PathBuf::as_path).collect()
    }

    /// If all of it is the downloads of some players, patterns for those players.
    pub fn source_players(&self) -> Vec<String> {
        let player = |path: &PathBuf| {
            let source = source_at(path)?.ok()?;
            source.player().map(|_| source.to_string())
        };
        self.game_paths().iter().map(player).collect::<Option<_>>().unwrap_or_default()
    }

    /// The games of files one at a time, for work that needs no store. A later record of a game is
    /// skipped, and only the pool, the speed and the encoding apply.
    pub fn stream(&self) -> Result<impl Iterator<Item = Result<Game>> + use<>> {
        if let Some(Ok(source)) = self.game_paths().iter().find_map(|path| source_at(path)) {
            return Err(Error::Refused(format!(
                "this reads files; save the games first with `kempelen fetch {source}`"
            )));
        }
        let (reader, input) = (self.reader(self.game_paths())?, self.clone());
        let game = move |entry: Result<Entry, _>| {
            heed_stop(&*input.progress)?;
            match entry? {
                Entry::Game(game) => return Ok(Some(input.relabelled(game))),
                Entry::Skipped(skipped) => input.progress.warn(&skipped.to_string()),
                Entry::Warning(warning) => input.progress.warn(&warning.to_string()),
            }
            Ok(None)
        };
        Ok(reader.map(game).filter_map(Result::transpose))
    }

    /// Whether it is text, or names a file or a source.
    pub(crate) fn has_games(&self) -> bool {
        matches!(self.origin, Origin::Text(_)) || !self.game_paths().is_empty()
    }

    /// What the file of a game is known by from one reading to the next.
    pub(crate) fn source_of(&self, file: &str) -> String {
        match (&self.name, self.game_paths()) {
            (Some(name), [path]) => file.replacen(&*path.to_string_lossy(), name, 1),
            (name, []) => name.clone().unwrap_or_default(),
            _ => std::path::absolute(file).map_or(file.into(), |path| path.display().to_string()),
        }
    }

    /// When the file of a game, or the archive that holds it, was last changed.
    pub(crate) fn modified(&self, file: &str) -> Option<SystemTime> {
        let paths = Path::new(file).ancestors().filter(|_| matches!(self.origin, Origin::Files(_)));
        let found = paths.filter_map(|path| path.metadata().ok()).find(|found| found.is_file());
        found?.modified().ok()
    }

    /// Whether it sets a pool or a speed.
    pub(crate) fn relabels(&self) -> bool {
        self.pool.is_some() || self.speed.is_some()
    }

    pub(crate) fn relabelled(&self, mut game: Game) -> Game {
        game.speed = self.speed.map_or(game.speed, Inferred::known);
        self.round.into_iter().for_each(|round| game.set_round(round));
        game
    }

    /// `paths` stand in the place of its own files.
    pub(crate) fn reader(&self, paths: &[PathBuf]) -> Result<Reader> {
        if let Some(path) =
            paths.iter().find(|path| head(path).is_ok_and(|head| is_database(&head)))
        {
            return Err(Error::Refused(format!(
                "{} is a casebook or another database, not PGN; name a casebook with --casebook, \
                 or get its games with `kempelen casebook export`",
                path.display()
            )));
        }
        let reader = match &self.origin {
            Origin::Text(pgn) => Reader::from_text(pgn),
            _ => Reader::open(paths)?.encoding(self.encoding),
        };
        Ok(self.pool.into_iter().fold(reader, Reader::pool))
    }

    fn game_paths(&self) -> &[PathBuf] {
        match &self.origin {
            Origin::Files(paths) | Origin::Shards(paths) => paths,
            Origin::Text(_) => &[],
        }
    }
}

/// The download that an argument asks for, unless a file has that name.
pub(super) fn source_at(argument: &Path) -> Option<Result<Source, SourceError>> {
    argument.to_str().filter(|text| Source::is_meant(text) && !argument.exists()).map(str::parse)
}

/// A file of text, or standard input for `-`. It is UTF-8 unless a byte order mark says otherwise.
pub fn read_text(path: &Path) -> Result<String> {
    let read = || {
        let (mut text, encoding) = (String::new(), Encoding::default());
        if path == Path::new("-") {
            encoding.decode(io::stdin()).read_to_string(&mut text)?;
        } else {
            encoding.decode(&file::load(path)?[..]).read_to_string(&mut text)?;
        }
        Ok(text.trim_start_matches('\u{feff}').to_owned())
    };
    read().map_err(Error::file("read", path))
}
