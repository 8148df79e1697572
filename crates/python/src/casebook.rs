use std::path::PathBuf;

use kempelen::{
    Game, Progress, Scope, Store, add_to_casebook,
    case::{Act, Signed},
    event::Event,
    output::{Guard, write_private},
    report::FiledGame,
    store::{Added, Entry, Part},
};
use pyo3::prelude::*;

use crate::{
    call::{call, exception},
    games::GameFiles,
    keywords::{Keywords, wrong},
    outcome::Outcome,
};

/// The first name in some entries, and how many games they are about.
type TakenBack = (Option<String>, Option<usize>);

/// Each call opens the file anew, so that other programs can use it in between.
#[pyclass(frozen, module = "kempelen._native")]
pub struct Casebook(PathBuf);

#[pymethods]
impl Casebook {
    #[new]
    fn new(path: PathBuf) -> Casebook {
        Casebook(path)
    }

    /// Returns how many games are new, known, corrected and dropped, and the messages.
    fn add(
        &self,
        py: Python<'_>,
        games: Vec<PathBuf>,
        options: Keywords,
    ) -> PyResult<([usize; 4], Vec<String>)> {
        let games = GameFiles::new(games, &options)?;
        let input = options.records(games.input())?.caching(options.caching()?);
        let (added, mut messages) = call(py, options.finish()?, |progress| {
            let read = input.paths().into_iter().chain(games.list.as_deref());
            Guard::reading(read).casebook(&self.0)?;
            Ok(add_to_casebook(&self.0, input.progress(progress))?.1)
        })?;
        let Added { new, known, corrected, dropped, notes, .. } = added;
        messages.extend(Outcome::noting(&notes).messages);
        Ok(([new, known, corrected, dropped], messages))
    }

    fn players(&self, py: Python<'_>) -> PyResult<Outcome> {
        Outcome::of_call(py, 1, |_| Outcome::of(&Store::open_existing(&self.0)?.people()?, None))
    }

    fn games(&self, py: Python<'_>, options: Keywords) -> PyResult<Outcome> {
        let scope = options.scope()?;
        Outcome::of_call(py, options.finish()?, |progress| {
            Outcome::of(&self.each_game(&scope, &*progress, FiledGame::of)?, None)
        })
    }

    /// Returns the PGN and the messages.
    fn export(&self, py: Python<'_>, options: Keywords) -> PyResult<(String, Vec<String>)> {
        let scope = options.scope()?;
        call(py, options.finish()?, |progress| {
            Ok(self.each_game(&scope, &*progress, Game::to_pgn)?.concat())
        })
    }

    fn merge(&self, py: Python<'_>, name: &str, into: &str) -> PyResult<usize> {
        self.change(py, |store| store.merge(name, into))
    }

    fn split(&self, py: Python<'_>, name: &str, namesake: &str, part: Keywords) -> PyResult<usize> {
        let (events, numbers) = some_games(&part)?;
        let part = Part { events: &events, numbers: &numbers };
        self.change(py, |store| store.split(name, part, namesake))
    }

    fn drop(&self, py: Python<'_>, part: Keywords) -> PyResult<usize> {
        let (events, numbers) = some_games(&part)?;
        self.change(py, |store| store.drop_games(Part { events: &events, numbers: &numbers }))
    }

    /// Returns how many entries changed, and how many games are new.
    fn join(&self, py: Python<'_>, other: PathBuf) -> PyResult<(usize, usize, Vec<String>)> {
        let joined = self.change(py, |store| store.join(&Store::open_existing(other)?))?;
        Ok((joined.entries, joined.games, joined.conflicts))
    }

    fn cases(&self, py: Python<'_>) -> PyResult<Outcome> {
        Outcome::of_call(py, 1, |_| Outcome::of(&Store::open_existing(&self.0)?.cases()?, None))
    }

    /// Each of these four takes the player's name, the author's, and the text.
    fn note(&self, py: Python<'_>, texts: [String; 3]) -> PyResult<()> {
        self.add_to_case(py, Act::Note, texts)
    }

    fn reply(&self, py: Python<'_>, texts: [String; 3]) -> PyResult<()> {
        self.add_to_case(py, Act::Reply, texts)
    }

    fn appeal(&self, py: Python<'_>, texts: [String; 3]) -> PyResult<()> {
        self.add_to_case(py, Act::Appeal, texts)
    }

    fn decide(&self, py: Python<'_>, texts: [String; 3], status: &str) -> PyResult<()> {
        self.add_to_case(py, Act::Decision(status.parse().map_err(exception)?), texts)
    }

    fn finding(&self, py: Python<'_>, name: &str, output: PathBuf) -> PyResult<()> {
        self.change(py, |store| {
            Guard::default().file(&output)?;
            write_private(&output, store.frozen_case_file(&store.case(name)?)?.as_bytes())
        })
    }

    fn log(&self, py: Python<'_>) -> PyResult<Outcome> {
        Outcome::of_call(py, 1, |_| Outcome::of(&Store::open_existing(&self.0)?.log()?, None))
    }

    fn undo(&self, py: Python<'_>) -> PyResult<TakenBack> {
        self.change(py, Store::undo).map(taken_back)
    }

    fn withdraw(&self, py: Python<'_>, options: Keywords) -> PyResult<TakenBack> {
        let entries: Vec<usize> = options.many("entry")?;
        self.change(py, |store| store.withdraw(&entries)).map(taken_back)
    }

    /// Returns the number of games, and the messages.
    fn erase(
        &self,
        py: Python<'_>,
        name: &str,
        options: Keywords,
    ) -> PyResult<(usize, Vec<String>)> {
        let caching = options.caching()?;
        call(py, options.finish()?, |progress| {
            let erased = Event::open(&self.0)?.erase(name, &caching)?;
            erased.warnings().iter().for_each(|warning| progress.warn(warning));
            Ok(erased.games)
        })
    }
}

impl Casebook {
    fn change<T: Send>(
        &self,
        py: Python<'_>,
        change: impl FnOnce(&mut Store) -> kempelen::Result<T> + Send,
    ) -> PyResult<T> {
        Ok(call(py, 0, |_| change(&mut Store::open_existing(&self.0)?))?.0)
    }

    fn add_to_case(&self, py: Python<'_>, act: Act, [name, by, text]: [String; 3]) -> PyResult<()> {
        self.change(py, |store| store.add_to_case(&name, act, Signed::new(&by, &text)?).map(drop))
    }

    fn each_game<T>(
        &self,
        scope: &Scope,
        progress: &dyn Progress,
        item: fn(&Game) -> T,
    ) -> kempelen::Result<Vec<T>> {
        let mut items = Vec::new();
        Store::open_existing(&self.0)?.visit_games(scope, progress, |game| {
            items.push(item(&game));
            Ok(())
        })?;
        Ok(items)
    }
}

fn taken_back(entries: Vec<Entry>) -> TakenBack {
    let games = entries.iter().filter_map(|entry| entry.games).reduce(|sum, games| sum + games);
    (entries.into_iter().find_map(|entry| entry.name), games)
}

fn some_games(part: &Keywords) -> PyResult<(Vec<String>, Vec<usize>)> {
    let (events, numbers) = (part.many("event")?, part.many("game")?);
    if events.is_empty() && numbers.is_empty() {
        return Err(wrong("event", "name an event, or some games by their numbers"));
    }
    Ok((events, numbers))
}
