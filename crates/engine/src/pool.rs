use std::{
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use serde::{Serialize, de::DeserializeOwned};
use shakmaty::{Chess, Position};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    Analysis, Budget, Cache, CacheError, EngineError, Fault, Judgement, Limit, Questions,
    cache::Key,
    judge, search,
    uci::{Uci, epd},
};

/// About a hundred times what a search of 100,000 nodes takes.
const PATIENCE: Duration = Duration::from_secs(10);
const TRIES: usize = 3;

/// A UCI engine that any number of threads can ask at once.
///
/// It keeps one process for each thread that is asking, and replaces those that hang or die.
pub struct Engine {
    path: PathBuf,
    name: String,
    identity: String,
    patience: Duration,
    idle: Mutex<Vec<Uci>>,
    cache: Option<Cache>,
}

impl Engine {
    /// Starts the program at `path` and checks that it speaks UCI.
    pub fn start(path: &Path) -> Result<Engine, EngineError> {
        Engine::start_with_patience(path, PATIENCE)
    }

    /// Like [`Engine::start`], with another limit on the time that one answer may take.
    pub fn start_with_patience(path: &Path, patience: Duration) -> Result<Engine, EngineError> {
        let uci = retry(|| Uci::start(path, patience))
            .map_err(|fault| EngineError::Start { path: path.to_owned(), fault })?;
        Ok(Engine {
            path: path.to_owned(),
            name: uci.name.clone(),
            identity: format!("{} {:016x}", uci.name, xxh3_64(uci.introduction.as_bytes())),
            patience,
            idle: Mutex::new(vec![uci]),
            cache: None,
        })
    }

    /// Looks answers up in `cache` first, and keeps new ones there.
    #[must_use]
    pub fn with_cache(self, cache: Cache) -> Engine {
        Engine { cache: Some(cache), ..self }
    }

    #[doc(hidden)]
    pub fn cache(&self) -> Option<&Cache> {
        self.cache.as_ref()
    }

    /// Why a [dispensable](Cache::dispensable) cache was given up, if it was.
    pub fn cache_failure(&self) -> Option<&CacheError> {
        self.cache.as_ref()?.failure()
    }

    /// What the engine calls itself, such as `Stockfish 15.1`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Tells this engine from others of its name, such as a build with another network.
    #[doc(hidden)]
    pub fn identity(&self) -> &str {
        &self.identity
    }

    /// Analyses a position. One without a legal move gets an empty analysis.
    pub fn analyse(
        &self,
        position: &Chess,
        limit: impl Into<Limit>,
    ) -> Result<Analysis, EngineError> {
        let limit = limit.into();
        if position.legal_moves().is_empty() {
            return Ok(Analysis::default());
        }
        // Castling is written differently in Chess960, so its answers are kept apart.
        let variant = if position.castles().mode().is_chess960() { " 960" } else { "" };
        let key = Key::Position(format!("{}{variant}", epd(position)), limit);
        self.cached(&key, || self.ask(position, |uci| search::analyse(uci, position, limit)))
    }

    /// Searches some of a game's positions in their order, each with what the earlier searches left.
    ///
    /// ```
    /// use kempelen_engine::{Budget, Engine, Questions, Score, find_stockfish};
    /// use shakmaty::{Chess, uci::UciMove};
    ///
    /// let engine = Engine::start(&find_stockfish().expect("Stockfish is installed"))?;
    /// let (start, name) = (Chess::new(), "g2g4".parse::<UciMove>()?);
    /// let moves = [name.to_move(&start)?];
    /// let questions = Questions { start: &start, moves: &moves, plies: &[0], alternatives: &[] };
    /// let judgement = &engine.judge(questions, Budget { nodes: 5_000, lines: 3 })?[0];
    /// assert!(judgement.value(name).map(Score::expected) < Some(judgement.best().score.expected()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn judge(
        &self,
        questions: Questions,
        budget: Budget,
    ) -> Result<Vec<Judgement>, EngineError> {
        self.judge_until(questions, budget, &|| false)
    }

    /// The same, but it asks before each position whether to `stop`.
    pub fn judge_until(
        &self,
        questions: Questions,
        budget: Budget,
        stop: &dyn Fn() -> bool,
    ) -> Result<Vec<Judgement>, EngineError> {
        let search = || self.ask(questions.start, |uci| judge::judge(uci, questions, budget, stop));
        let key = Key::Game(questions.fingerprint(), budget);
        self.cached(&key, || search()?.ok_or(EngineError::Stopped))
    }

    fn cached<T: Serialize + DeserializeOwned>(
        &self,
        key: &Key,
        search: impl FnOnce() -> Result<T, EngineError>,
    ) -> Result<T, EngineError> {
        let Some(cache) = &self.cache else { return search() };
        cache.get_or_make(&self.identity, key, search)
    }

    /// A failure is reported as one at `position`.
    fn ask<T>(
        &self,
        position: &Chess,
        work: impl Fn(&mut Uci) -> Result<T, Fault>,
    ) -> Result<T, EngineError> {
        let mut waiting = self.idle().pop();
        retry(|| {
            // A process that fails is dropped, so the next try starts a fresh one.
            let mut uci =
                waiting.take().map_or_else(|| Uci::start(&self.path, self.patience), Ok)?;
            let answer = work(&mut uci)?;
            self.idle().push(uci);
            Ok(answer)
        })
        .map_err(|fault| EngineError::Search {
            path: self.path.clone(),
            position: epd(position).to_string(),
            tries: TRIES,
            fault,
        })
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Uci>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn retry<T>(mut attempt: impl FnMut() -> Result<T, Fault>) -> Result<T, Fault> {
    (1..TRIES).find_map(|_| attempt().ok()).map_or_else(attempt, Ok)
}
