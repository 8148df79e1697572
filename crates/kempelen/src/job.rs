//! A user's request for a screen, ratings or coaching, however it was made.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{
    error::{Error, Result},
    input::Input,
    options::Options,
    output::Guard,
    provenance::Chosen,
    report::Documents,
    store::{Added, Nameless, Store},
    text::count,
};

/// So many corrected games are named.
const MOST_CORRECTIONS: usize = 20;

/// Games, the casebook that they join, and the files to write beside the result.
///
/// ```
/// use kempelen::{Analyst, Input, Job};
///
/// let analyst = Analyst::builder().build()?;
/// let mut job = Job::new(Input::text(r#"[White "Alder"] [Black "Birch"] 1. e4 e5 1-0"#));
/// let store = job.open([])?;
/// let ratings = analyst.rate(&store, &job.options)?;
/// job.documents.write(&analyst, &store, &ratings)?;
/// # Ok::<(), kempelen::Error>(())
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Job {
    /// Its filter also picks from a casebook. If it names no file, then its event picks too, and its
    /// pool, speed and rating list hold for this job without changing the casebook.
    pub input: Input,
    pub casebook: Option<PathBuf>,
    pub documents: Documents,
    pub options: Options,
}

impl Job {
    pub fn new(input: Input) -> Job {
        Job { input, casebook: None, documents: Documents::default(), options: Options::default() }
    }

    /// Checks the outputs, none of which may replace an input or a file that is `also_read`. It then
    /// adds the games, and completes the options for the store that it returns.
    pub fn open<'a>(&mut self, also_read: impl IntoIterator<Item = &'a PathBuf>) -> Result<Store> {
        self.check()?;
        let Job { input, casebook, documents, options } = self;
        let mut read = input.paths();
        read.extend(options.books.iter().map(|book| book.path.as_path()));
        for path in also_read {
            read.push(path);
        }
        let mut guard = Guard::reading(read);
        documents.guard(&mut guard)?;
        casebook.iter().try_for_each(|path| guard.casebook(path))?;
        options.page = documents.page();
        options.screen.moves |= documents.moves.is_some();

        let (mut input, scope) = (input.clone(), &mut options.scope);
        if options.anonymise {
            input.progress = Arc::new(Nameless::new(input.progress));
        }
        if scope.players.is_empty() {
            scope.players = input.source_players();
        }
        input.players.clone_from(&scope.players);
        let Some(path) = casebook else {
            scope.events.extend(input.event.take());
            let mut store = Store::temporary()?;
            return store.add(input).map(|_| store);
        };
        scope.filter = input.filter.clone();
        if input.has_games() {
            // Games that are filed under an event join the evidence of all the others.
            return Ok(add_to_casebook(path, input)?.0);
        }
        scope.events.extend(input.event);
        (scope.pool, scope.speed, scope.ratings) = (input.pool, input.speed, input.ratings);
        Store::open_existing(path)
    }

    fn check(&self) -> Result<()> {
        let Job { input, casebook, documents, options } = self;
        let adds = casebook.is_some() && input.has_games();
        let misuse = if casebook.is_none() && !input.has_games() {
            "name some games, or a casebook"
        } else if options.scope.current && !adds {
            "--current needs files and a casebook; --event picks an event of a casebook"
        } else if documents.report.is_some() && documents.case_file.is_some() {
            "ask for a report or for a case file, not for both"
        } else if documents.name_key.is_some() && !options.anonymise {
            "--name-key needs --anonymise"
        } else if options.chosen == Some(Chosen::Picked) && adds {
            let why = "picked games would spoil the evidence in a casebook";
            return Err(Error::Refused(format!("{why}; screen them without --casebook")));
        } else {
            return Ok(());
        };
        Err(Error::Usage(misuse.into()))
    }
}

/// Opens or makes a casebook, adds the games, and tells the input's progress what that did.
pub fn add_to_casebook(path: &Path, input: Input) -> Result<(Store, Added)> {
    let (mut store, progress) = (Store::open(path)?, input.progress.clone());
    let added = store.add(input)?;
    let Added { new, known, corrected, dropped, .. } = added;
    let (new, path) = (count(new, "game"), path.display());
    let corrected =
        if corrected > 0 { format!(", and {corrected} of those corrected") } else { String::new() };
    progress.note(&format!("Added {new} to {path}; {known} known already{corrected}."));
    for (number, revisions) in added.revisions.iter().take(MOST_CORRECTIONS) {
        let aspects = Vec::from_iter(revisions.iter().map(|own| own.what.as_str())).join(", ");
        progress.note(&format!("Corrected game {number}: {aspects}."));
    }
    if dropped > 0 {
        progress.warn(&format!(
            "{dropped} of them were dropped before, and stay so; `kempelen casebook withdraw` takes back a drop"
        ));
    }
    Ok((store, added))
}
