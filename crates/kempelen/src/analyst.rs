use std::{path::PathBuf, sync::Arc};

use kempelen_engine::Engine;
use kempelen_games::{Pool, Speed};
use kempelen_model::{Model, Scale};
use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};

use crate::{
    analysis::{AnalysisCache, GameAnalyser},
    builder::{AnalystBuilder, load_calibration, load_model},
    calibration::Calibration,
    case::Case,
    coach::{Coach, Coaching},
    error::{Error, Result},
    features::{self, FeatureRow, FeatureTable},
    note::{Note, Notes},
    options::{Options, PageKind},
    players::PlayerGames,
    policy::{self, PolicyMove, PolicyQuery},
    predict::{self, Prediction},
    progress::Progress,
    provenance::{Chosen, Provenance},
    rating::{self, Fields, OwnPool, PlayerRating},
    results::{MoveResults, PoolFit, Results},
    scale::{OwnScale, ScaleTransform},
    screen::{Comparer, Comparison, Effort, OwnThresholds, ScreenOptions, Screening, Unmeasured},
    store::{Cohort, Purpose, Scope, Store},
    text::command_line,
    triage::{FEWEST_FOR_A_SHARE, Triage, withhold_if_many_are_flagged},
};

/// A page holds no more games than this, which take about 70 MB.
const MOST_GAMES_A_PAGE: usize = 20_000;

/// Of those that are read only for their tags.
const GAMES_AT_ONCE: usize = 5000;

/// For a case file, so many of the busiest players stand for the field, with so many games each.
const FIELD_SAMPLE: (usize, usize) = (60, 10);

/// Reads games with a model and, if it has one, an engine. Its clones share both, and keep them alive.
///
/// Its results do not depend on the number of threads.
#[derive(Clone)]
pub struct Analyst {
    model: Arc<Model>,
    calibration: Arc<Calibration>,
    engine: Option<Arc<Engine>>,
    threads: Option<Arc<ThreadPool>>,
    progress: Arc<dyn Progress>,
    /// The files that take the place of built-in ones, each with the command's option.
    files: Vec<(&'static str, PathBuf)>,
}

impl AnalystBuilder {
    /// Loads the files and starts the engine.
    pub fn build(self) -> Result<Analyst> {
        let model = Arc::new(load_model(self.model.as_deref())?);
        let own = self.calibration.as_deref().map(load_calibration).transpose()?;
        let engine = self.start_engine()?.map(Arc::new);
        let calibration = own.unwrap_or_else(|| Calibration::built_in(engine.is_some()).clone());
        if calibration.needs_engine() && engine.is_none() {
            return Err(Error::Refused("this calibration was made with an engine, and would give wrong ratings without one; make another with --no-engine".into()));
        }
        let pool = |threads| ThreadPoolBuilder::new().num_threads(threads).build().map(Arc::new);
        let threads = self.threads.map(pool).transpose().map_err(std::io::Error::other)?;
        let files = [("model", self.model), ("calibration", self.calibration)];
        let files = files.into_iter().filter_map(|(option, path)| Some((option, path?))).collect();
        let (calibration, progress) = (Arc::new(calibration), self.progress);
        Ok(Analyst { model, calibration, engine, threads, progress, files })
    }
}

impl Analyst {
    /// ```no_run
    /// let analyst = kempelen::Analyst::builder().stockfish().threads(4).build()?;
    /// # Ok::<(), kempelen::Error>(())
    /// ```
    pub fn builder() -> AnalystBuilder {
        AnalystBuilder::default()
    }

    /// The same analyst for one of several jobs at once, each of which is heard and stopped apart.
    #[must_use]
    pub fn with_progress(&self, progress: Arc<dyn Progress>) -> Analyst {
        Analyst { progress, ..self.clone() }
    }

    /// Screens each player on their own games alone. The smallest p-value comes first.
    pub fn screen(&self, store: &Store, options: &Options) -> Result<Results<Screening>> {
        self.screen_for(store, options, None)
    }

    /// A `case` takes the place of its player's latest.
    pub(crate) fn screen_for(
        &self,
        store: &Store,
        options: &Options,
        case: Option<&Case>,
    ) -> Result<Results<Screening>> {
        let mut screen = options.screen.clone();
        screen.moves |= options.page.is_some();
        screen.history |= store.is_casebook() || screen.moves;
        self.check_triage(&screen)?;
        let mut cohort = self.select(store, options, Purpose::Screen)?;
        cohort.cases.extend(case.cloned());
        let analyses = store.analyses();
        let triage =
            Triage::new(self.analyser_with(analyses.as_cache()), &self.calibration, &screen);
        store.warn_of_stale_analyses(&triage.signature(), &*self.progress);

        let (mut notes, used) = (cohort.notes.clone(), triage.analyser.model_and_engine());
        notes.extend(options.screen_notes());
        if self.engine.is_some() && !self.calibration.needs_engine() {
            notes.add(Note::CalibratedWithoutEngine);
        }
        let mut players = self.in_batches(store, &cohort, |players| {
            for player in players {
                notes.extend(player.notes());
                notes.extend(triage.calibration().ratings().notes(&used, player));
            }
            let screened = screen_each(&triage, players, &cohort.cases);
            analyses.flush().and(screened)
        })?;
        if !cohort.filters.is_empty() {
            // A choice among the later games would make their test unfair.
            players.iter_mut().flat_map(|own| &mut own.case).for_each(|own| own.follow_up = None);
        }

        notes.extend(triage.note(&players));
        if options.chosen == Some(Chosen::Picked) {
            players.iter_mut().for_each(|player| player.withhold(&Unmeasured::Picked));
        } else if options.scope.players.is_empty() && options.scope.share.is_none() {
            notes.extend(withhold_if_many_are_flagged(&mut players));
        } else if store.is_focused() {
            notes.add(Note::Sampled);
        } else if options.page == Some(PageKind::CaseFile)
            && players[0].findings.level.is_flagged()
            && let Some(note) = self.check_field(store, options)?
        {
            players[0].withhold(&Unmeasured::Field);
            notes.add(note);
        }
        if store.is_casebook() && !store.is_focused() {
            notes.extend(store.recall_flags(&players, cohort.filters.is_empty())?);
        }
        players.sort_unstable_by(Screening::rank);
        let mut provenance =
            self.provenance(options, &cohort, options.screen_arguments(screen.effort));
        (provenance.engine, provenance.chosen) = (used.engine, options.chosen);
        provenance.settings.extend(options.book_settings());
        Ok(Results { players, notes: notes.sorted(), provenance, view: cohort.view })
    }

    /// A case file must not name a level that a screen of the whole field would withhold.
    fn check_field(&self, store: &Store, options: &Options) -> Result<Option<Note>> {
        let mut scope = Scope { players: Vec::new(), side: None, ..options.scope.clone() };
        scope.filter.max = None;
        let mut field = store.select(&scope, Purpose::Screen, false, &())?;
        if field.members.len() < FEWEST_FOR_A_SHARE {
            return Ok(None);
        }
        field.view.has_own_scale = self.has_own_scale();
        field.keep_sample(FIELD_SAMPLE.0, FIELD_SAMPLE.1);
        let analyses = store.analyses();
        let triage = Triage::new(
            self.analyser_with(analyses.as_cache()),
            &self.calibration,
            &options.screen,
        );
        let mut sample = self.in_batches(store, &field, |players| {
            let screened = screen_each(&triage, players, &[]);
            analyses.flush().and(screened)
        })?;
        Ok(withhold_if_many_are_flagged(&mut sample))
    }

    /// The step of a screen that reads the moves, for players from [`Store::load`].
    pub fn screen_players(
        &self,
        players: &[PlayerGames],
        options: &ScreenOptions,
    ) -> Result<Vec<Screening>> {
        self.check_triage(options)?;
        self.progress.begin("Analysing", players.iter().map(PlayerGames::moves).sum());
        let triage = Triage::new(self.analyser(), &self.calibration, options);
        let mut players = self.run(|| screen_each(&triage, players, &[]))?;
        players.sort_by(Screening::rank);
        Ok(players)
    }

    /// Estimates ratings from the moves, and lists the strongest first. The rating tags of a
    /// player's own games have no part in it.
    ///
    /// ```
    /// use kempelen::{Analyst, Input, Options, Store};
    ///
    /// let mut store = Store::temporary()?;
    /// store.add(Input::text(r#"[White "Alder"] [Black "Birch"] 1. f3 e5 2. g4 Qh4# 0-1"#))?;
    /// let ratings = Analyst::builder().build()?.rate(&store, &Options::default())?;
    /// assert!(ratings.players[0].estimate.is_none(), "two moves tell nothing");
    /// # Ok::<(), kempelen::Error>(())
    /// ```
    pub fn rate(&self, store: &Store, options: &Options) -> Result<Results<PlayerRating>> {
        let (cohort, analyses) = (self.select(store, options, Purpose::Rate)?, store.analyses());
        let (analyser, ratings) =
            (self.analyser_with(analyses.as_cache()), self.calibration.ratings());
        let (mut notes, used) = (cohort.notes.clone(), analyser.model_and_engine());
        let fields = self.run(|| self.fields(store, options, &cohort))?;
        let mut players = self.in_batches(store, &cohort, |players| {
            let rate = |player| rating::rate(analyser, ratings, &fields, player);
            let rated: Result<Vec<_>, _> = players.par_iter().with_max_len(1).map(rate).collect();
            analyses.flush()?;
            let (rated, own): (_, Vec<_>) = rated?.into_iter().unzip();
            notes.extend(players.iter().flat_map(|player| ratings.notes(&used, player)));
            notes.extend(own.into_iter().flatten());
            Ok(rated)
        })?;
        let rating = |player: &PlayerRating| player.estimate.map(|own| own.rating);
        players.sort_by(|a, b| rating(b).cmp(&rating(a)).then(a.name.cmp(&b.name)));
        let provenance = self.provenance(options, &cohort, options.rating_arguments());
        Ok(Results { players, notes: notes.sorted(), provenance, view: cohort.view })
    }

    fn fields(&self, store: &Store, options: &Options, cohort: &Cohort) -> Result<Fields> {
        let mut fields = Fields { named: options.field, ..Fields::default() };
        for numbers in cohort.events.chunks(GAMES_AT_ONCE).filter(|_| options.field.is_none()) {
            let games = store.load_games(&cohort.view, numbers)?;
            games.iter().for_each(|game| fields.events.add(game, self.calibration.ratings()));
        }
        Ok(fields)
    }

    /// Tests whether the two players of the scope are one person. With one player, it ranks all
    /// others of the store by their likeness to that one. It uses no engine.
    pub fn compare(&self, store: &Store, options: &Options) -> Result<Results<Comparison>> {
        let cohort = self.select(store, options, Purpose::Screen)?;
        let (analyses, calibration) = (store.analyses(), self.calibration.without_engine());
        let comparer = Comparer::new(self.analyser_with(analyses.as_cache()), calibration.screen());
        let found = cohort.members.len();
        if found != 2
            && (found != 1 || options.scope.players.is_empty() && options.scope.side.is_none())
        {
            return Err(Error::Refused(format!(
                "a comparison is of one player with all others, or of two, and {found} are selected; name each with --player"
            )));
        }
        let loaded = store.load_members(&cohort.view, &cohort.members)?;
        let players = match &loaded.players()[..] {
            [first, second] => vec![self.run(|| comparer.compare([first, second]))?],
            alone => {
                let (one, mut all) = (self.run(|| comparer.profile(&alone[0]))?, options.clone());
                (all.scope.players, all.scope.side) = (Vec::new(), None);
                let others = self.select(store, &all, Purpose::Screen)?;
                let mut pairs =
                    self.in_batches(store, &others, |others| comparer.each_with(&one, others))?;
                pairs.sort_by(|a, b| b.likeness.total_cmp(&a.likeness));
                pairs
            }
        };
        analyses.flush()?;
        let provenance =
            Provenance { engine: None, ..self.provenance(options, &cohort, Vec::new()) };
        Ok(Results { players, notes: cohort.notes.sorted(), provenance, view: cohort.view })
    }

    /// Names each player's mistakes, and compares them with those that other people make in the same
    /// positions. It needs an engine.
    pub fn coach(&self, store: &Store, options: &Options) -> Result<Results<Coaching>> {
        let engine = self.engine.as_deref().ok_or(Error::NoEngine("coaching"))?;
        let cohort = self.select(store, options, Purpose::Coach)?;
        let coach = Coach {
            analyser: self.analyser(),
            engine,
            calibration: &self.calibration,
            fields: &self.run(|| self.fields(store, options, &cohort))?,
        };
        let mut notes = cohort.notes.clone();
        let mut players = self.in_batches(store, &cohort, |players| {
            notes.extend(players.iter().flat_map(|player| coach.notes(player)));
            let players = players.par_iter().with_max_len(1);
            players.map(|player| Ok(coach.coach(player, options.coaching)?)).collect()
        })?;
        players.sort_by(|a: &Coaching, b| a.name.cmp(&b.name));
        if options.anonymise {
            // A tag may hold any text, such as a name.
            players.iter_mut().flat_map(|own| &mut own.openings).for_each(|own| own.name = None);
        }
        if options.coaching.progress_from.is_some()
            && players.iter().any(|own| own.periods.is_empty())
        {
            notes.add(Note::NoProgress);
        }
        let provenance = self.provenance(options, &cohort, options.coaching_arguments());
        Ok(Results { players, notes: notes.sorted(), provenance, view: cohort.view })
    }

    /// Fits a scale called `name` to the players' rating tags, and for a large site its thresholds too.
    pub fn calibrate(&self, store: &Store, options: &Options, name: &str) -> Result<PoolFit> {
        let mut cohort = self.select(store, options, Purpose::Screen)?;
        cohort.view.has_own_scale = true;
        let loaded = self.run(|| store.load_members(&cohort.view, &cohort.members))?;
        let (players, mut notes) = (loaded.players(), cohort.notes.clone());
        notes.extend(players.iter().flat_map(PlayerGames::notes));
        let fit =
            || rating::fit_own_pool(self.analyser(), self.calibration.ratings(), &players, name);
        let OwnPool { mut pool, players: fitted, accuracy, note } = self.run(fit)?;
        if let Some(own) = pool.own_scale.as_mut().filter(|_| pool.scale == Scale::Site) {
            own.thresholds = self.thresholds(own, &players)?;
            let scale = name.into();
            notes.extend(
                own.thresholds
                    .is_none()
                    .then_some(Note::RatingsAreNoEvidence { scale, is_a_site: true }),
            );
        }
        notes.extend(note);
        Ok(PoolFit {
            calibration: self.calibration.with_pool(pool),
            players: fitted,
            accuracy,
            notes: notes.sorted(),
            provenance: self.provenance(options, &cohort, Vec::new()),
        })
    }

    fn thresholds(
        &self,
        scale: &OwnScale,
        players: &[PlayerGames],
    ) -> Result<Option<OwnThresholds>> {
        // They are measured with the ratings as evidence, as they will then be.
        let blank = OwnThresholds { screen: String::new(), players: 0, excess: 0.0 };
        let own = OwnScale { thresholds: Some(blank), ..scale.clone() };
        let (whole, transform) =
            (self.analyser(), ScaleTransform { scale: Scale::Site, own: Some(&own) });
        let analyser = GameAnalyser {
            engine: whole.engine.filter(|_| self.calibration.needs_engine()),
            ..whole
        };
        Ok(self.run(|| {
            OwnThresholds::fit((self.calibration.screen(), analyser), players, transform)
        })?)
    }

    /// Predicts each move from its player's rating tag and from what was known before it. A player
    /// without a tag is taken to be typical of the pool.
    pub fn predict(&self, store: &Store, options: &Options) -> Result<MoveResults<Prediction>> {
        let cohort = self.select(store, options, Purpose::Moves)?;
        let loaded = self.run(|| store.load_members(&cohort.view, &cohort.members))?;
        let (sides, mut notes) = (loaded.sides(), cohort.notes.clone());
        if sides.iter().any(|&(game, side)| game.players[side].rating.is_none()) {
            notes.add(Note::AssumedMeanRating);
        }
        let moves =
            self.run(|| predict::predict(self.analyser(), self.calibration.ratings(), &sides))?;
        let provenance = self.provenance(options, &cohort, Vec::new());
        Ok(MoveResults { moves, notes: notes.sorted(), provenance })
    }

    /// The rating paper's features for each side of each game. The model has no part in them.
    pub fn features(&self, store: &Store, options: &Options) -> Result<FeatureTable> {
        let (cohort, engine) =
            (self.select(store, options, Purpose::Moves)?, self.engine.as_deref());
        let loaded = self.run(|| store.load_members(&cohort.view, &cohort.members))?;
        let (games, mut notes) = (loaded.games(), cohort.notes);
        let both = self.run(|| features::of_games(engine, games, &*self.progress))?;
        let rows = loaded.sides().into_iter().map(|(game, side)| {
            let place = games.partition_point(|other| other.index < game.index);
            FeatureRow::new(game, side, both[place][side])
        });
        notes.extend(engine.is_none().then_some(Note::NoEngineFeatures));
        let table = FeatureTable::new(games, rows.collect(), engine.map(Engine::name));
        Ok(FeatureTable { notes: notes.sorted(), ..table })
    }

    /// Every legal move's probability for a person of this rating, the likeliest first. An engine
    /// makes it sharper. The model also reads the last moves of a game, which a FEN does not tell.
    ///
    /// ```
    /// use kempelen::{Analyst, Pool, Speed};
    ///
    /// let start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
    /// let moves = Analyst::builder().build()?.policy(start, 1500, Pool::Lichess, Speed::Rapid)?;
    /// assert_eq!((moves.len(), moves[0].san.as_str()), (20, "e4"));
    /// # Ok::<(), kempelen::Error>(())
    /// ```
    pub fn policy(
        &self,
        fen: &str,
        rating: u16,
        pool: Pool,
        speed: Speed,
    ) -> Result<Vec<PolicyMove>> {
        Ok(self.policies(&[PolicyQuery { fen: fen.into(), rating, pool, speed }])?.moves)
    }

    /// The same for many positions, on all threads.
    pub fn policies(&self, queries: &[PolicyQuery]) -> Result<MoveResults<PolicyMove>> {
        let all =
            self.run(|| policy::policies(self.analyser(), self.calibration.ratings(), queries))?;
        let positions = all.iter().filter(|moves| moves.is_empty()).count();
        Ok(MoveResults {
            moves: all.into_iter().flatten().collect(),
            notes: Notes::from_iter([Note::NoLegalMove { positions }]).sorted(),
            provenance: self.own_provenance(),
        })
    }

    /// Why rating intervals for these players may not hold as measured.
    pub fn interval_notes(&self, players: &[PlayerGames]) -> Vec<Note> {
        let (ratings, used) = (self.calibration.ratings(), self.analyser().model_and_engine());
        Notes::from_iter(players.iter().flat_map(|player| ratings.notes(&used, player))).sorted()
    }

    /// How many it works on.
    pub fn threads(&self) -> usize {
        self.run(rayon::current_num_threads)
    }

    pub fn calibration(&self) -> &Calibration {
        &self.calibration
    }

    /// For the analysis of single games.
    pub fn analyser(&self) -> GameAnalyser<'_> {
        GameAnalyser {
            progress: &*self.progress,
            ..GameAnalyser::new(&self.model, self.engine.as_deref())
        }
    }

    /// One that makes all that a screen needs of a game, if the calibration suits the engine.
    pub(crate) fn whole_analyser(&self) -> GameAnalyser<'_> {
        let suits = self.calibration.needs_engine() == self.engine.is_some();
        GameAnalyser { help: suits.then(|| &self.calibration.screen().help), ..self.analyser() }
    }

    /// With a cache, a screen's analyses serve a later rating too.
    fn analyser_with<'a>(&'a self, cache: Option<&'a dyn AnalysisCache>) -> GameAnalyser<'a> {
        if cache.is_some() {
            GameAnalyser { cache, ..self.whole_analyser() }
        } else {
            self.analyser()
        }
    }

    /// Does some work on this analyst's threads.
    pub(crate) fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        let failure = || self.engine.as_deref().and_then(Engine::cache_failure);
        let had_failed = failure().is_some();
        let done = match &self.threads {
            Some(threads) => threads.install(work),
            None => work(),
        };
        if let Some(error) = failure().filter(|_| !had_failed) {
            self.progress
                .warn(&format!("{error}; this run went on without it, and it is safe to delete"));
        }
        done
    }

    fn has_own_scale(&self) -> bool {
        self.calibration.ratings().rater(Scale::Fide).transform.own.is_some()
    }

    fn select(&self, store: &Store, options: &Options, purpose: Purpose) -> Result<Cohort> {
        let mut cohort =
            store.select(&options.scope, purpose, options.anonymise, &*self.progress)?;
        cohort.view.has_own_scale = self.has_own_scale();
        let players = cohort.members.len();
        if options.page == Some(PageKind::CaseFile) && players != 1 {
            return Err(Error::Refused(format!(
                "a case file is for one player in one pool, and {players} are selected; pick one \
                 with --player, which tells namesakes apart by FIDE ID or as lichess:NAME"
            )));
        }
        if options.page.is_some() && cohort.numbers.len() > MOST_GAMES_A_PAGE {
            return Err(Error::Refused(format!(
                "a report holds up to {MOST_GAMES_A_PAGE} games; pick fewer with --player or --since"
            )));
        }
        Ok(cohort)
    }

    /// Only one batch of players has its games in memory at a time.
    fn in_batches<P: Send>(
        &self,
        store: &Store,
        cohort: &Cohort,
        mut job: impl FnMut(&[PlayerGames]) -> Result<Vec<P>> + Send,
    ) -> Result<Vec<P>> {
        self.progress.begin("Analysing", cohort.members.iter().map(|member| member.moves).sum());
        self.run(|| {
            let mut all = Vec::with_capacity(cohort.members.len());
            for members in cohort.batches() {
                all.extend(job(&store.load_members(&cohort.view, members)?.players())?);
            }
            Ok(all)
        })
    }

    fn check_triage(&self, options: &ScreenOptions) -> Result<()> {
        match options.triage {
            Some(_) if options.effort == Effort::Quick => Err(Error::Usage(
                "--triage needs an engine, so it cannot go with --effort quick".into(),
            )),
            Some(_) if self.engine.is_none() => Err(Error::NoEngine("--triage")),
            _ => Ok(()),
        }
    }

    fn own_provenance(&self) -> Provenance {
        Provenance {
            version: env!("CARGO_PKG_VERSION"),
            model: self.model.fingerprint().into(),
            calibration: self.calibration.fingerprint(),
            engine: self.engine.as_deref().map(|engine| engine.name().into()),
            ..Provenance::default()
        }
    }

    /// `arguments` are the job's own.
    fn provenance(
        &self,
        options: &Options,
        cohort: &Cohort,
        mut arguments: Vec<String>,
    ) -> Provenance {
        arguments.extend(self.engine.is_none().then(|| "--no-engine".into()));
        let files = self.files.iter();
        arguments
            .extend(files.map(|(option, path)| format!("--{option}={}", options.name_of(path))));
        let line =
            if arguments.is_empty() { "the defaults".into() } else { command_line(&arguments) };
        let mut settings = vec![("Settings", line)];
        settings.extend(cohort.lists.iter().map(|path| ("Rating list", options.name_of(path))));
        settings.extend(cohort.filters.iter().map(|filter| ("Only games", filter.clone())));
        Provenance { settings, arguments, ..self.own_provenance() }
    }
}

fn screen_each(triage: &Triage, players: &[PlayerGames], cases: &[Case]) -> Result<Vec<Screening>> {
    let screen = |player| Ok(triage.screen(player, cases.iter().rfind(|case| case.is_of(player)))?);
    players.par_iter().with_max_len(1).map(screen).collect()
}
