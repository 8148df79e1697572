use std::{collections::BTreeSet, path::Path};

use kempelen_games::{Column, Game, Pool};
use rayon::prelude::*;
use rusqlite::Connection;
use shakmaty::Color;

use super::{
    action::Action,
    adding::{self, Added, Session},
    analyses::{Analyses, Focus},
    cases,
    catalogue::Catalogue,
    cohort::{Cohort, Member, Purpose},
    correction::{Corrections, Mark},
    database::{Database, casebooks_beside},
    erasure::{self, Erased},
    games::Games,
    joining::{self, Joined},
    lists,
    loaded::Loaded,
    log::{Entry, Log, StoredEntry},
    migration,
    people::{self, Part, Person},
    scope::Scope,
    settings::{self, Setting},
    target::Target,
    view::View,
};
use crate::{
    case::{Act, Case, FollowUpPlan, FrozenFinding, Signed},
    error::{Error, Result, StoreError},
    input::{Input, InputItem, InputItems, RatingFile},
    note::Note,
    progress::Progress,
    report::Page,
};

/// Games for an [`Analyst`](crate::Analyst) to read, each of them once.
///
/// ```
/// use kempelen::{Input, Store};
///
/// let folder = tempfile::tempdir()?;
/// let mut store = Store::open(folder.path().join("open.casebook"))?;
/// let round = Input::text(r#"[White "Alder, Ann"] [Black "Birch, Ben"] 1. e4 e5 1-0"#);
/// assert_eq!(store.add(round.clone())?.new, 1);
/// assert_eq!(store.add(round)?.known, 1);
///
/// store.merge("Birch, Ben", "Birch, Benjamin")?;
/// assert_eq!(store.people()?[1].name, "Birch, Benjamin");
/// assert_eq!(store.undo()?[0].text, "the merge of Birch, Ben into Birch, Benjamin");
///
/// store.withdraw(&[store.log()?[0].id])?;
/// assert!(store.people()?.is_empty());
/// # Ok::<(), kempelen::Error>(())
/// ```
pub struct Store {
    pub(super) database: Database,
    pub(super) focus: Option<Focus>,
    session: Session,
    /// The first entry of the transaction that [`begin`](Self::begin) began.
    step: Option<usize>,
}

impl Store {
    /// Opens a casebook, or makes one that only its owner may read. A new one that gets no game
    /// leaves no file. One of an earlier format is brought up to date.
    pub fn open(path: impl AsRef<Path>) -> Result<Store> {
        let database = Database::open(path.as_ref())?;
        migration::prepare(&database)?;
        Ok(Store { database, focus: None, session: Session::default(), step: None })
    }

    /// The same for a casebook that must exist.
    pub fn open_existing(path: impl AsRef<Path>) -> Result<Store> {
        let path = path.as_ref();
        if !path.exists() {
            let cause = StoreError::Missing { near: casebooks_beside(path) };
            return Err(Error::Store { path: Some(path.into()), cause });
        }
        Store::open(path)
    }

    /// A store that lasts as long as this value, on disk once it is large. Its games keep their
    /// indices within the input, and it keeps no analyses but those that come with shards.
    pub fn temporary() -> Result<Store> {
        let database = Database::temporary()?;
        migration::prepare(&database)?;
        Ok(Store { database, focus: None, session: Session::default(), step: None })
    }

    pub fn is_casebook(&self) -> bool {
        self.database.path.is_some()
    }

    /// Adds all of the input's games or, if it fails, none. A record of a game that the store has
    /// joins its history, and the newest record is the game.
    pub fn add(&mut self, input: Input) -> Result<Added> {
        self.add_observed(&input, &mut |record| record.tell(&input))
    }

    /// `observe` gets each record that gives no game.
    pub(crate) fn add_observed(
        &mut self,
        input: &Input,
        observe: &mut dyn FnMut(InputItem) -> Result<()>,
    ) -> Result<Added> {
        let (records, mut session) = (InputItems::open(input)?, self.session.clone());
        let added =
            self.change(|games| adding::add(games, (input, records), &mut session, observe))?;
        let path = self.database.path.as_deref();
        if let Some(path) = path.filter(|_| self.database.is_new && self.session.added.is_empty()) {
            let (others, name) = (casebooks_beside(path), path.display());
            input.progress.note(&format!("Started the new casebook {name}."));
            if !others.is_empty() {
                let others = others.join(" or ");
                input
                    .progress
                    .warn(&format!("if you meant {others}, delete {name} and run this again"));
            }
        }
        self.session = session;
        Ok(added)
    }

    /// The players of a scope with all their games in memory, as a screen would take them.
    pub fn load(&self, scope: &Scope, progress: &dyn Progress) -> Result<Loaded> {
        self.load_cohort(self.select(scope, Purpose::Screen, false, progress)?)
    }

    /// Visits the games of a scope in the order of their numbers, with the names, events and
    /// ratings that the store has for them.
    pub fn visit_games(
        &self,
        scope: &Scope,
        progress: &dyn Progress,
        visit: impl FnMut(Game) -> Result<()>,
    ) -> Result<()> {
        self.visit(&self.select(scope, Purpose::List, false, progress)?, visit)
    }

    /// The named players, in the order of their names.
    pub fn people(&self) -> Result<Vec<Person>> {
        self.database
            .read(|connection| Ok(Person::all(&Catalogue::read(&self.games(connection)?)?)))
    }

    /// Counts all games of `name`, also later ones, as those of `into`, who may be new. Returns how
    /// many there are.
    pub fn merge(&mut self, name: &str, into: &str) -> Result<usize> {
        self.correct(|games| people::merge(games, name, into))
    }

    /// Gives a part of the games of `name` to a namesake, who may be new. Later games of its events
    /// follow. Returns how many games moved.
    pub fn split(&mut self, name: &str, part: Part, namesake: &str) -> Result<usize> {
        self.correct(|games| people::split(games, name, part, namesake))
    }

    /// Sets games aside, also if they are added again. Returns how many.
    pub fn drop_games(&mut self, part: Part) -> Result<usize> {
        self.correct(|games| people::drop_games(games, part))
    }

    /// Marks a player in all their games, also later ones.
    pub fn mark(&mut self, name: &str, mark: Mark) -> Result<()> {
        self.correct(|games| people::mark(games, name, mark))
    }

    /// Puts another record in the place of a game, whatever its files say now or later.
    pub fn replace(&mut self, number: usize, game: Game) -> Result<()> {
        self.correct(|games| people::replace(games, number, game))
    }

    /// Takes in all that another copy of the casebook was told and this one was not: games,
    /// corrections and cases. The other copy gains nothing. One undo takes all of it back.
    pub fn join(&mut self, other: &Store) -> Result<Joined> {
        let [own, others] =
            [&*self, other].map(|store| store.database.path.as_ref()?.canonicalize().ok());
        if own.is_none() || others.is_none() || own == others {
            return Err(Error::Usage("a join takes two casebooks".into()));
        }
        // The outer error is the other copy's, and is told under its name.
        other.database.read(|connection| {
            let theirs = other.games(connection)?;
            Ok(self.correct(|games| joining::join(games, &theirs)))
        })?
    }

    /// The earliest first.
    pub fn cases(&self) -> Result<Vec<Case>> {
        self.database.read(|connection| {
            let games = self.games(connection)?;
            cases::read(&games, &Catalogue::read(&games)?)
        })
    }

    /// The latest on a player.
    pub fn case(&self, name: &str) -> Result<Case> {
        self.database.read(|connection| cases::find(&self.games(connection)?, name))
    }

    /// Records a note, the player's reply, a decision or an appeal in their latest case.
    pub fn add_to_case(&mut self, name: &str, act: Act, signed: Signed) -> Result<Case> {
        self.change(|games| cases::add(games, name, act, signed))
    }

    /// The web page that was made when a case was opened, with the scripts of that release.
    pub fn frozen_case_file(&self, case: &Case) -> Result<String> {
        let page = self.database.read(|connection| cases::page(connection, case.id))?;
        let (frame, data) = page.ok_or_else(|| Error::Refused("that case is gone".into()))?;
        Ok(Page::fill(&frame, &data))
    }

    pub(crate) fn side_for_a_case(&self, name: &str) -> Result<(usize, Color)> {
        self.database.read(|connection| cases::side_for_a_case(&self.games(connection)?, name))
    }

    pub(crate) fn open_case(
        &mut self,
        name: &str,
        finding: (FrozenFinding, FollowUpPlan, &Page),
        pool: Pool,
        signed: Signed,
    ) -> Result<Case> {
        self.change(|games| cases::open(games, name, finding, pool, signed))
    }

    /// All that it was told, the earliest first.
    pub fn log(&self) -> Result<Vec<Entry>> {
        self.database.read(|connection| Log(connection).describe(&Log(connection).all()?))
    }

    /// What [`undo`](Self::undo) would take back.
    pub fn latest(&self) -> Result<Vec<Entry>> {
        self.database.read(|connection| Log(connection).describe(&Log(connection).latest()?))
    }

    /// Takes back the latest change other than an erasure, and returns its entries. An addition has
    /// one for each of its files.
    pub fn undo(&mut self) -> Result<Vec<Entry>> {
        self.correct(|games| taken_back(games, &games.log.undo()?))
    }

    /// Takes back the entries with these IDs, however old they are, and returns them. A game that
    /// another file has too stays. An undo brings them back.
    pub fn withdraw(&mut self, ids: &[usize]) -> Result<Vec<Entry>> {
        self.correct(|games| taken_back(games, &games.log.withdraw(ids)?))
    }

    /// Removes a player's names, ID, ratings and analyses from the casebook for good. Their games stay
    /// with that side nameless, for their opponents' sake and so that they are known if they come
    /// again. [`Event::erase`](crate::event::Event::erase) also clears the files around it.
    pub fn erase(&mut self, name: &str) -> Result<Erased> {
        self.erase_target(name).map(|(erased, _)| erased)
    }

    pub(crate) fn erase_target(&mut self, name: &str) -> Result<(Erased, Target)> {
        let erased = self.correct(|games| erasure::erase(games, name))?;
        // Deleted bytes are overwritten already. This also clears what earlier changes moved.
        // A site cannot stop for so long.
        if !self.is_focused() {
            self.database.vacuum()?;
        }
        Ok(erased)
    }

    /// Makes all changes until [`end`](Self::end) one transaction, and one step to undo.
    pub(crate) fn begin(&mut self) -> Result<()> {
        self.database.begin()?;
        self.step = self.database.read(|connection| Log(connection).next_id()).ok();
        Ok(())
    }

    pub(crate) fn end(&mut self, keep: bool) -> Result<()> {
        self.step = None;
        self.database.end(keep)
    }

    /// Every game that counts, whether or not a job would take it.
    pub(crate) fn load_all(&self) -> Result<Loaded> {
        self.load_cohort(self.select(&Scope::default(), Purpose::List, false, &())?)
    }

    /// It holds for all games but those that are `past`, in place of any earlier entry list.
    pub(crate) fn add_entry_list(
        &mut self,
        list: &RatingFile,
        name: &str,
        past: BTreeSet<usize>,
    ) -> Result<()> {
        self.change(|games| lists::add_entry_list(games, (list, Some(name.into())), past))
    }

    /// The IDs of those in force, each with the columns that were named.
    pub(crate) fn entry_lists(&self) -> Result<Vec<(usize, Vec<Column>)>> {
        self.database.read(|connection| lists::entry_lists(&self.games(connection)?))
    }

    /// Warns of what the entry list lacks for these games, and fails if it cannot be used for them.
    pub(crate) fn check_entry_list(
        &self,
        numbers: &BTreeSet<usize>,
        progress: &dyn Progress,
    ) -> Result<Option<Note>> {
        self.database
            .read(|connection| lists::check_entry_list(&self.games(connection)?, numbers, progress))
    }

    pub(crate) fn has_followed(&self) -> Result<bool> {
        let followed = "kind = 'games' AND action ->> 'is_followed'";
        self.database.read(|connection| Ok(!Log(connection).select(followed, [])?.is_empty()))
    }

    /// Reads one without bringing the casebook up to date.
    pub(crate) fn setting_at(path: &Path, setting: Setting) -> Result<Option<Vec<u8>>> {
        if !path.exists() {
            return Ok(None);
        }
        Database::open(path)?.read(|connection| match migration::format(connection)? {
            0 | 1 => Ok(None),
            _ => settings::get(connection, setting),
        })
    }

    pub(crate) fn setting(&self, setting: Setting) -> Result<Option<Vec<u8>>> {
        self.database.read(|connection| settings::get(connection, setting))
    }

    pub(crate) fn set(&self, setting: Setting, value: Option<&[u8]>) -> Result<()> {
        self.database.change(|connection| settings::put(connection, setting, value))
    }

    pub(crate) fn disputes(&self) -> Result<Vec<[usize; 2]>> {
        self.database.read(|connection| self.games(connection)?.disputes())
    }

    /// It differs for any two logs.
    pub(crate) fn digest(&self) -> Result<i64> {
        self.database.read(|connection| Log(connection).digest())
    }

    pub(crate) fn select(
        &self,
        scope: &Scope,
        purpose: Purpose,
        anonymise: bool,
        progress: &dyn Progress,
    ) -> Result<Cohort> {
        self.database.read(|connection| {
            Cohort::select(
                (&self.games(connection)?, &self.session),
                scope,
                purpose,
                anonymise,
                progress,
            )
        })
    }

    pub(crate) fn load_members(&self, view: &View, members: &[Member]) -> Result<Loaded> {
        Ok(Loaded::new(self.load_games(view, &Member::numbers(members))?, view, members))
    }

    /// In the order of `numbers`, under their real names.
    pub(crate) fn load_games(&self, view: &View, numbers: &[usize]) -> Result<Vec<Game>> {
        let (rows, corrections): (Vec<_>, Corrections) = self.database.read(|connection| {
            let games = self.games(connection)?;
            let gone =
                || StoreError::Refused("another program took games out of it meanwhile; try again");
            let row = |&number: &usize| Ok(games.row(number)?.ok_or_else(gone)?);
            let rows = numbers.iter().map(row).collect::<Result<_>>()?;
            Ok((rows, games.corrections))
        })?;
        let games = rows.into_par_iter().map(|row| Ok(view.show(row.parse()?, &corrections)));
        games.collect::<Result<_>>().map_err(|error| self.database.named(error))
    }

    pub(crate) fn visit(
        &self,
        cohort: &Cohort,
        mut visit: impl FnMut(Game) -> Result<()>,
    ) -> Result<()> {
        cohort.numbers.chunks(500).try_for_each(|numbers| {
            self.load_games(&cohort.view, numbers)?.into_iter().try_for_each(&mut visit)
        })
    }

    pub(crate) fn analyses(&self) -> Analyses<'_> {
        Analyses::new(&self.database, !self.session.signatures.is_empty(), self.focus.as_ref())
    }

    /// Of shards that were made with another model, engine or version than `wanted` names.
    pub(crate) fn warn_of_stale_analyses(&self, wanted: &str, progress: &dyn Progress) {
        if self.session.signatures.iter().any(|other| other != wanted) {
            progress.warn(
                "games are analysed again, as their evidence was made by another version, or with \
                 another model, engine or calibration",
            );
        }
    }

    fn load_cohort(&self, cohort: Cohort) -> Result<Loaded> {
        let mut loaded = self.load_members(&cohort.view, &cohort.members)?;
        loaded.notes = cohort.notes.sorted();
        Ok(loaded)
    }

    /// Whether it sees only [some games](Self::focused).
    pub(crate) fn is_focused(&self) -> bool {
        self.focus.is_some()
    }

    pub(super) fn games<'a>(&'a self, connection: &'a Connection) -> Result<Games<'a>> {
        let focus = self.focus.as_ref().map(|own| &own.games);
        Ok(Games { focus, ..Games::new(connection, self.is_casebook())? })
    }

    /// The entries that `work` appends are one step.
    fn change<T>(&self, work: impl FnOnce(&Games) -> Result<T>) -> Result<T> {
        // The site's own tables would not follow, so an erased name would stay, and a game never expire.
        if !self.is_focused() && self.setting(Setting::Site)?.is_some() {
            return Err(Error::Refused(
                "a site's casebook is changed only through the API of `kempelen serve`".into(),
            ));
        }
        self.database.change(|connection| {
            let (log, games) = (Log(connection), self.games(connection)?);
            let (first, before) = (log.next_id()?, log.digest()?);
            let done = work(&games)?;
            if log.digest()? != before {
                log.join_step(self.step.unwrap_or(first))?;
                lists::pick_rows(&self.games(connection)?)?;
            }
            Ok(done)
        })
    }

    /// Changes the log, and works out again the games that this bears on.
    fn correct<T>(&self, work: impl FnOnce(&Games) -> Result<T>) -> Result<T> {
        self.change(|games| {
            let first = games.log.next_id()?;
            let done = work(games)?;
            let mut changed = games.log.settle()?;
            changed.extend(games.log.select("id >= ?", [first as i64])?);
            let (games, mut numbers) = (self.games(games.connection)?, BTreeSet::new());
            for StoredEntry { id, action, .. } in changed {
                match action {
                    Action::Games(_) | Action::Replacement { .. } => {
                        numbers.extend(games.of_entry(id)?)
                    }
                    Action::Drop { games } => numbers.extend(games),
                    Action::Merge(_)
                    | Action::Split(_)
                    | Action::Mark(_)
                    | Action::Erasure { .. } => {
                        return games.derive_all().map(|()| done);
                    }
                    _ => {}
                }
            }
            games.derive_again(numbers).map(|()| done)
        })
    }
}

fn taken_back(games: &Games, entries: &[StoredEntry]) -> Result<Vec<Entry>> {
    let entries = games.log.describe(entries)?.into_iter();
    Ok(entries.map(|entry| Entry { in_force: false, ..entry }).collect())
}
