use std::{path::PathBuf, sync::Arc};

use kempelen::{
    Caching, Effort, Input, Job, Options, PolicyQuery, Progress, Results, Store,
    input::Shard,
    output::{Guard, write_whole},
    report::{PartialScreen, PerGame, PerMove, Tabular, ToPage},
    write_evidence,
};
use pyo3::prelude::*;

use crate::{
    call::{call, exception},
    games::GameFiles,
    keywords::{Keywords, RATINGS, parse, within, wrong},
    outcome::Outcome,
};

type Work<P> = fn(&kempelen::Analyst, &Store, &Options) -> kempelen::Result<Results<P>>;

/// The model and the engines, which any number of calls may use at once.
#[pyclass(frozen, module = "kempelen._native")]
pub struct Analyst {
    analyst: kempelen::Analyst,
    caching: Caching,
    refuses_engine: bool,
    /// The engine and the model, and the calibration, which no output may replace.
    files: Vec<PathBuf>,
    calibration: Option<PathBuf>,
    /// Those of its start, which hold for each call.
    #[pyo3(get)]
    messages: Vec<String>,
}

/// A screen's job, with what only the library's threads may do to it.
struct ScreenJob {
    job: Job,
    books: Vec<PathBuf>,
    asks_for_engine: bool,
}

#[pymethods]
impl Analyst {
    #[new]
    fn new(py: Python<'_>, settings: Keywords) -> PyResult<Analyst> {
        let (engine, caching) = (settings.path_or_flag("engine")?, settings.caching()?);
        let (model, calibration) = (settings.path("model")?, settings.path("calibration")?);
        settings.finish()?;
        let builder = kempelen::Analyst::builder().caching(caching.clone());
        let builder = builder.model(model.clone()).calibration(calibration.clone());
        let builder = match &engine {
            Ok(name) if name.components().count() == 1 => builder.engine(name),
            // More processes are started later, perhaps from another folder.
            Ok(path) => builder.engine(std::path::absolute(path)?),
            Err(true) => builder.stockfish_if_installed(),
            Err(false) => builder,
        };
        let (analyst, messages) = call(py, 1, |progress| builder.progress(progress).build())?;
        let refuses_engine = engine == Err(false);
        let files = engine.into_iter().chain(model).collect();
        Ok(Analyst { analyst, caching, refuses_engine, files, calibration, messages })
    }

    fn screen(&self, py: Python<'_>, games: Vec<PathBuf>, options: Keywords) -> PyResult<Outcome> {
        let games = GameFiles::new(games, &options)?;
        let (mut screen, per_move) =
            (self.screen_job(games.input(), &options)?, options.flag("per_move")?);
        screen.job.options.screen.moves = per_move;
        Outcome::of_call(py, options.finish()?, |progress| {
            let job = self.with_books(screen, &progress)?;
            let results = self.run(job, games.list, kempelen::Analyst::screen, progress)?;
            let rows =
                if per_move { PerMove(&results.players).to_arrow() } else { results.to_arrow() };
            Ok(Outcome::of_rows(rows?, results.notes(), Some(&results.provenance)))
        })
    }

    fn merge(&self, py: Python<'_>, files: Vec<PathBuf>, options: Keywords) -> PyResult<Outcome> {
        let input = Input::shards(&files).allow_empty(options.flag("allow_empty")?);
        let mut screen = self.screen_job(input, &options)?;
        Outcome::of_call(py, options.finish()?, |progress| {
            if !screen.asks_for_engine && !Shard::list(&files)?.iter().any(|own| own.with_engine) {
                screen.job.options.screen.effort = Effort::Quick;
            }
            let job = self.with_books(screen, &progress)?;
            Analyst::table(&self.run(job, None, kempelen::Analyst::screen, progress)?)
        })
    }

    /// Saves the screen of a share of one part's players.
    fn merge_share(
        &self,
        py: Python<'_>,
        part: PathBuf,
        output: PathBuf,
        options: Keywords,
    ) -> PyResult<Outcome> {
        let input = Input::shards([part]).allow_empty(options.flag("allow_empty")?);
        let mut screen = self.screen_job(input, &options)?;
        screen.job.options.scope.share = Some(options.share()?);
        Outcome::of_call(py, options.finish()?, |progress| {
            let job = self.with_books(screen, &progress)?;
            PartialScreen::of(&self.run(job, None, kempelen::Analyst::screen, progress)?)
                .save(&output)?;
            Ok(Outcome::default())
        })
    }

    fn rate(&self, py: Python<'_>, games: Vec<PathBuf>, options: Keywords) -> PyResult<Outcome> {
        let games = GameFiles::new(games, &options)?;
        let (mut job, per_game) = (options.job(games.input())?, options.flag("per_game")?);
        job.options.field = options.one("field")?;
        Outcome::of_call(py, options.finish()?, |progress| {
            let ratings = self.run(job, games.list, kempelen::Analyst::rate, progress)?;
            let rows: &dyn Tabular = if per_game { &PerGame(&ratings) } else { &ratings };
            Outcome::of(rows, Some(&ratings.provenance))
        })
    }

    fn coach(&self, py: Python<'_>, games: Vec<PathBuf>, options: Keywords) -> PyResult<Outcome> {
        let games = GameFiles::new(games, &options)?;
        let mut job = options.job(games.input())?;
        (job.options.field, job.documents.drills) =
            (options.one("field")?, options.path("drills")?);
        let plan = &mut job.options.coaching;
        plan.progress_from = options.one("progress_from")?;
        plan.rating = options.within("rating", RATINGS)?;
        plan.positions = options.within("positions", 0..=50)?.unwrap_or(plan.positions);
        Outcome::of_call(py, options.finish()?, |progress| {
            Analyst::table(&self.run(job, games.list, kempelen::Analyst::coach, progress)?)
        })
    }

    fn compare(&self, py: Python<'_>, games: Vec<PathBuf>, options: Keywords) -> PyResult<Outcome> {
        let mut job = Job::new(options.reading(Input::files(games))?);
        (job.casebook, job.options) = (options.path("casebook")?, options.options()?);
        Outcome::of_call(py, options.finish()?, |progress| {
            job.input = self.heard(job.input.clone(), progress.clone());
            let store = job.open(self.files.iter().chain(&self.calibration))?;
            Analyst::table(&self.heard_by(progress).compare(&store, &job.options)?)
        })
    }

    fn predict(&self, py: Python<'_>, games: Vec<PathBuf>, options: Keywords) -> PyResult<Outcome> {
        self.on_games(py, games, &options, |analyst, store, options| {
            let moves = analyst.predict(store, options)?;
            Outcome::of(&moves, Some(&moves.provenance))
        })
    }

    fn features(
        &self,
        py: Python<'_>,
        games: Vec<PathBuf>,
        options: Keywords,
    ) -> PyResult<Outcome> {
        self.on_games(py, games, &options, |analyst, store, options| {
            let table = analyst.features(store, options)?;
            let mut outcome = Outcome::noting(&table.notes).with_rows(table.to_arrow()?);
            outcome.metadata.extend(table.metadata());
            Ok(outcome)
        })
    }

    fn calibrate(
        &self,
        py: Python<'_>,
        games: Vec<PathBuf>,
        output: PathBuf,
        options: Keywords,
    ) -> PyResult<Outcome> {
        let name: String = options.one("name")?.unwrap_or_else(|| "own pool".into());
        if name.is_empty() {
            return Err(wrong("name", "it is empty"));
        }
        // The calibration to start from may be replaced by the one that adds to it.
        Guard::reading(games.iter().chain(&self.files)).file(&output).map_err(exception)?;
        self.on_games(py, games, &options, |analyst, store, options| {
            let fit = analyst.calibrate(store, options, &name)?;
            write_whole(&output, fit.calibration.to_json().as_bytes())?;
            Outcome::of(&fit, Some(&fit.provenance))
        })
    }

    fn evidence(
        &self,
        py: Python<'_>,
        games: Vec<PathBuf>,
        output: PathBuf,
        options: Keywords,
    ) -> PyResult<Outcome> {
        let input = options.reading(Input::files(games))?.allow_empty(options.flag("allow_empty")?);
        let parts = options.within("parts", 1..=512)?;
        Outcome::of_call(py, options.finish()?, |progress| {
            let analyst = self.heard_by(progress.clone());
            write_evidence(&analyst, &self.heard(input, progress), &output, parts)?;
            Ok(Outcome::default())
        })
    }

    /// Each query has a FEN, a rating, a pool and a speed.
    fn policy(
        &self,
        py: Python<'_>,
        queries: Vec<[Bound<'_, PyAny>; 4]>,
        options: Keywords,
    ) -> PyResult<Outcome> {
        let query = |[fen, rating, pool, speed]: &[Bound<PyAny>; 4]| {
            Ok(PolicyQuery {
                fen: parse("fen", fen)?,
                rating: within("rating", parse("rating", rating)?, RATINGS)?,
                pool: parse("pool", pool)?,
                speed: parse("speed", speed)?,
            })
        };
        let (queries, threads) =
            (queries.iter().map(query).collect::<PyResult<Vec<_>>>()?, options.finish()?);
        Outcome::of_call(py, if queries.len() > 1 { threads } else { 1 }, |progress| {
            match self.heard_by(progress).policies(&queries) {
                // A position is an argument here, and not the content of a file.
                Err(kempelen::Error::Refused(why)) => Err(kempelen::Error::Usage(why)),
                moves => moves.and_then(|moves| Outcome::of(&moves, Some(&moves.provenance))),
            }
        })
    }
}

impl Analyst {
    pub fn heard_by(&self, progress: Arc<dyn Progress>) -> kempelen::Analyst {
        self.analyst.with_progress(progress)
    }

    fn heard(&self, input: Input, progress: Arc<dyn Progress>) -> Input {
        input.caching(self.caching.clone()).progress(progress)
    }

    fn on_games(
        &self,
        py: Python<'_>,
        games: Vec<PathBuf>,
        keywords: &Keywords,
        work: impl FnOnce(&kempelen::Analyst, &Store, &Options) -> kempelen::Result<Outcome> + Send,
    ) -> PyResult<Outcome> {
        let (input, options) = (keywords.reading(Input::files(games))?, keywords.options()?);
        Outcome::of_call(py, keywords.finish()?, |progress| {
            let mut store = Store::temporary()?;
            store.add(self.heard(input, progress.clone()))?;
            work(&self.heard_by(progress), &store, &options)
        })
    }

    fn screen_job(&self, input: Input, keywords: &Keywords) -> PyResult<ScreenJob> {
        let mut job = keywords.job(input)?;
        job.documents.moves = keywords.path("moves")?;
        let asks_for_engine = keywords.screen(&mut job.options)?;
        if job.options.screen.triage.is_some() && (self.refuses_engine || !asks_for_engine) {
            return Err(wrong("triage", "it needs an engine, and an effort other than quick"));
        }
        Ok(ScreenJob { job, books: keywords.paths("book")?, asks_for_engine })
    }

    fn with_books(&self, screen: ScreenJob, progress: &Arc<dyn Progress>) -> kempelen::Result<Job> {
        let ScreenJob { mut job, books, asks_for_engine } = screen;
        if asks_for_engine && self.refuses_engine {
            progress.warn("with engine=False, any effort is quick");
        }
        let like = job.input.clone().progress(progress.clone());
        books.iter().try_for_each(|path| job.options.add_book(path, &like))?;
        Ok(job)
    }

    /// Does a job, and writes its documents.
    fn run<P>(
        &self,
        mut job: Job,
        game_list: Option<PathBuf>,
        work: Work<P>,
        progress: Arc<dyn Progress>,
    ) -> kempelen::Result<Results<P>>
    where
        Results<P>: ToPage,
    {
        let analyst = self.heard_by(progress.clone());
        job.input = self.heard(job.input, progress);
        let store = job.open(self.files.iter().chain(&self.calibration).chain(&game_list))?;
        let results = work(&analyst, &store, &job.options)?;
        job.documents.write(&analyst, &store, &results).map(|()| results)
    }

    fn table<P>(results: &Results<P>) -> kempelen::Result<Outcome>
    where
        Results<P>: Tabular,
    {
        Outcome::of(results, Some(&results.provenance))
    }
}
