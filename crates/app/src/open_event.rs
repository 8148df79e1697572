use std::{
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, Weak,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use kempelen::{
    AnalystBuilder, Game,
    event::{Crosstable, Event, Follower, Revision, Settings},
};

use crate::{
    analysis::{AnalysisState, LatestScreen},
    document::Document,
    error::Result,
    lock,
    tracker::{Tracker, outcome},
};

/// How often an event looks for games to follow, and for changes by other programs.
const INTERVAL: Duration = Duration::from_secs(1);

/// It counts for all events, so that one that is opened again repeats no revision.
static NEXT_REVISION: AtomicU64 = AtomicU64::new(1);

/// An event with all that its views need in memory, so that none waits for the casebook. That is
/// open only while it is used, since the user may put another in its place.
pub struct OpenEvent {
    pub path: PathBuf,
    pub jobs: AnalystBuilder,
    /// Never locked for long, and never before `shown`.
    pub state: Mutex<State>,
    /// The revision that the state shows. Its lock is held for any change to the casebook.
    shown: Mutex<Revision>,
    threads: Mutex<Vec<JoinHandle<()>>>,
}

#[derive(Default)]
pub struct State {
    /// Rises whenever a view may look different.
    pub revision: u64,
    pub table: Arc<Crosstable>,
    pub settings: Settings,
    pub findings: Option<Arc<LatestScreen>>,
    pub analysis: AnalysisState,
    /// The one that was asked for last, until its player's games change.
    pub document: Option<Document>,
    /// With what it follows.
    pub troubles: Vec<String>,
    /// Whether the next look forgets what was read so far.
    pub follows_afresh: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ChangeKind {
    /// The findings so far still hold for the games that they are of, unless it corrects any.
    Addition,
    /// They may be of the wrong games, or name someone who was erased.
    Correction,
}

impl OpenEvent {
    pub fn open(path: &Path, jobs: AnalystBuilder) -> Result<Arc<OpenEvent>> {
        let open = Arc::new(OpenEvent {
            path: path.into(),
            jobs,
            state: Mutex::default(),
            shown: Mutex::default(),
            threads: Mutex::default(),
        });
        open.change(ChangeKind::Correction, |_| Ok(()))?;
        let weak = Arc::downgrade(&open);
        thread::spawn(move || watch(&weak));
        Ok(open)
    }

    /// Ends its jobs, and does `work` once nothing has the casebook open.
    pub fn close<T>(&self, work: impl FnOnce() -> T) -> T {
        let (_shown, mut state) = (lock(&self.shown), lock(&self.state));
        state.analysis.replace(AnalysisState::Stopped);
        state.document = None;
        drop(state);
        let threads = std::mem::take(&mut *lock(&self.threads));
        threads.into_iter().for_each(|thread| drop(thread.join()));
        work()
    }

    /// For a job in the background that opens the casebook.
    pub fn spawn(&self, job: impl FnOnce() + Send + 'static) {
        let mut threads = lock(&self.threads);
        threads.retain(|thread| !thread.is_finished());
        threads.push(thread::spawn(job));
    }

    /// For work that leaves the games as they are.
    pub fn with<T>(&self, work: impl FnOnce(&mut Event) -> kempelen::Result<T>) -> Result<T> {
        let (_shown, mut event) = (lock(&self.shown), self.casebook()?);
        let (done, settings) = (work(&mut event)?, event.settings()?);
        let mut state = lock(&self.state);
        if state.settings != settings {
            state.settings = settings;
            state.revise();
        }
        Ok(done)
    }

    pub fn change<T>(
        self: &Arc<Self>,
        change: ChangeKind,
        work: impl FnOnce(&mut Event) -> kempelen::Result<T>,
    ) -> Result<T> {
        let (mut shown, mut event) = (lock(&self.shown), self.casebook()?);
        let change = if event.revision()? == *shown { change } else { ChangeKind::Correction };
        let done = work(&mut event)?;
        self.refresh((&event, &mut shown), change)?;
        Ok(done)
    }

    /// Notes that the arbiter has seen the findings of this revision, unless they are outdated.
    pub fn mark_seen(&self, revision: u64) -> Result<()> {
        let (shown, mut event) = (lock(&self.shown), self.casebook()?);
        let state = lock(&self.state);
        let findings = state.findings.clone().filter(|_| state.revision == revision);
        drop(state);
        match findings {
            Some(findings) if event.revision()? == *shown => Ok(event.mark_seen(&findings.list)?),
            _ => Ok(()),
        }
    }

    pub fn stop(&self) {
        let mut state = lock(&self.state);
        if matches!(state.analysis, AnalysisState::Running(_)) {
            state.analysis.replace(AnalysisState::Stopped);
        }
    }

    pub fn resume(self: &Arc<Self>) {
        let mut state = lock(&self.state);
        if matches!(state.analysis, AnalysisState::Stopped) {
            state.analysis = AnalysisState::Idle;
        }
        self.analyse(&mut state);
    }

    /// Starts a run if one is due. Games that come during a run wait for the next.
    pub fn analyse(self: &Arc<Self>, state: &mut State) {
        let is_due = !state.settings.unscreened
            && !state.table.games.is_empty()
            && !state.has_current_findings();
        match state.analysis {
            AnalysisState::Running(_) | AnalysisState::Stopped => return,
            _ if !is_due => return state.analysis = AnalysisState::Idle,
            _ => {}
        }
        let (tracker, table) = (Arc::<Tracker>::default(), state.table.clone());
        let (builder, path) = (self.jobs.clone().progress(tracker.clone()), self.path.clone());
        let event = Arc::downgrade(self);
        state.analysis = AnalysisState::Running(tracker.clone());
        self.spawn(move || {
            let found = outcome(|| {
                let analyst = builder.build()?;
                let list = Event::open(&path)?.screen(&analyst, &table)?;
                Ok(LatestScreen { field: list.field_page(&analyst, &table), list, table })
            });
            finish(&event, &tracker, found);
        });
    }

    fn casebook(&self) -> kempelen::Result<Event> {
        // Opening an empty file would write into what is being copied there.
        if self.path.metadata().is_ok_and(|data| data.len() == 0) {
            return Err(kempelen::Error::Refused("the event's casebook is empty".into()));
        }
        Event::open(&self.path)
    }

    fn refresh(
        self: &Arc<Self>,
        (event, revision): (&Event, &mut Revision),
        change: ChangeKind,
    ) -> kempelen::Result<()> {
        let (now, table, settings) = (event.revision()?, event.crosstable()?, event.settings()?);
        let before = lock(&self.state).table.clone();
        let corrects = change == ChangeKind::Correction || !table.extends(&before);
        let mut state = lock(&self.state);
        let record = |table: &Crosstable, key: &str| {
            let games = table.player(key)?.sides.iter().filter_map(|side| table.game(side.0));
            Some(Vec::from_iter(games.map(Game::to_pgn)))
        };
        state
            .document
            .take_if(|own| record(&before, &own.order.key) != record(&table, &own.order.key));
        (*revision, state.table, state.settings) = (now, Arc::new(table), settings);
        state.revise();
        if corrects {
            (state.findings, state.document) = (None, None);
            if !matches!(state.analysis, AnalysisState::Stopped) {
                state.analysis.replace(AnalysisState::Idle);
            }
        }
        self.analyse(&mut state);
        Ok(())
    }

    fn look(self: &Arc<Self>, follower: &mut Follower) -> kempelen::Result<()> {
        if std::mem::take(&mut lock(&self.state).follows_afresh) {
            *follower = Follower::default();
        }
        // A site may take long to answer, so that is not done under the lock.
        let settings = lock(&self.state).settings.clone();
        follower.look(&settings, &self.path);
        let (mut shown, mut event) = (lock(&self.shown), self.casebook()?);
        if event.revision()? != *shown || event.settings()? != lock(&self.state).settings {
            // It may be another casebook, which lacks what was read so far.
            *follower = Follower::default();
            self.refresh((&event, &mut shown), ChangeKind::Correction)?;
        } else if event.settings()? == settings && follower.add(&mut event) {
            self.refresh((&event, &mut shown), ChangeKind::Addition)?;
        }
        Ok(())
    }
}

impl State {
    fn revise(&mut self) {
        self.revision = NEXT_REVISION.fetch_add(1, Relaxed);
    }

    pub fn has_current_findings(&self) -> bool {
        self.findings.as_ref().is_some_and(|findings| Arc::ptr_eq(&findings.table, &self.table))
    }
}

impl Drop for State {
    fn drop(&mut self) {
        self.analysis.replace(AnalysisState::Idle);
    }
}

fn watch(event: &Weak<OpenEvent>) {
    let mut follower = Follower::default();
    while let Some(event) = event.upgrade() {
        let failure = event.look(&mut follower).err().map(|error| error.reason());
        lock(&event.state).troubles = follower.troubles().into_iter().chain(failure).collect();
        drop(event);
        thread::sleep(INTERVAL);
    }
}

fn finish(
    event: &Weak<OpenEvent>,
    tracker: &Arc<Tracker>,
    found: std::result::Result<LatestScreen, String>,
) {
    let Some(event) = event.upgrade() else { return };
    let mut state = lock(&event.state);
    if !matches!(&state.analysis, AnalysisState::Running(own) if Arc::ptr_eq(own, tracker)) {
        return;
    }
    state.revise();
    match found {
        Ok(findings) => {
            (state.analysis, state.findings) = (AnalysisState::Idle, Some(Arc::new(findings)));
            event.analyse(&mut state);
        }
        Err(why) => state.analysis = AnalysisState::Failed(why),
    }
}
