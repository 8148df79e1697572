use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use kempelen_fetch::Source;
use kempelen_games::{Entry, Reader};

use super::{
    crosstable::Crosstable,
    scratch::Scratch,
    settings::{Followed, Settings},
};
use crate::{
    error::{Error, Result, StoreError},
    note::Note,
    output::{folder_of, make_folder},
    progress::Progress,
    store::{Setting, Store},
};

/// A casebook, with the entry list and the settings that hold for all its rounds.
pub struct Event {
    pub store: Store,
    path: PathBuf,
}

/// Differs once any program has added a game, made or undone a correction, or erased a player.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Revision(Vec<usize>);

impl Event {
    /// Refuses a path that is taken.
    pub fn create(path: &Path, settings: &Settings) -> Result<Event> {
        if path.symlink_metadata().is_ok() {
            return Err(Error::Refused("there is an event of that name already".into()));
        }
        let mut event = Event { store: Store::open(path)?, path: path.into() };
        event.save(settings)?;
        Ok(event)
    }

    /// Any casebook will do.
    pub fn open(path: &Path) -> Result<Event> {
        Ok(Event { store: Store::open_existing(path)?, path: path.into() })
    }

    /// The folder that the event of this casebook can follow: beside it, and of the same name.
    pub fn folder_of(casebook: &Path) -> PathBuf {
        casebook.with_extension("")
    }

    /// Whether the event of this casebook follows anything. One of an earlier format stays as it is.
    pub fn is_following(casebook: &Path) -> bool {
        let json = Setting::Event.peek(casebook).unwrap_or_default();
        serde_json::from_slice(&json).is_ok_and(|own: Settings| own.followed.is_some())
    }

    pub fn settings(&self) -> Result<Settings> {
        let Some(json) = self.store.setting(Setting::Event)? else {
            return Ok(Settings::default());
        };
        let mut settings: Settings = serde_json::from_slice(&json)
            .map_err(|error| StoreError::Damaged(error.to_string()))?;
        // An erasure takes the list away.
        let has_list = self.store.has_setting(Setting::EntryList)?;
        settings.list = settings.list.filter(|_| has_list);
        Ok(settings)
    }

    /// Without a list in the settings, the event forgets its own. The games keep its ratings.
    pub fn save(&mut self, settings: &Settings) -> Result<()> {
        match &settings.followed {
            Some(Followed::Address(address)) => drop(address.parse::<Source>()?),
            Some(Followed::Folder) => make_folder(&Event::folder_of(&self.path))?,
            None => {}
        }
        settings.reading.input(&self.path).map(drop)?;
        if settings.list.is_none() {
            self.store.set(Setting::EntryList, None)?;
        }
        let json = serde_json::to_vec(settings).expect("settings are plain data");
        self.store.set(Setting::Event, Some(&json))
    }

    pub fn crosstable(&self) -> Result<Crosstable> {
        Crosstable::read(&self.store)
    }

    pub fn revision(&self) -> Result<Revision> {
        self.store.revision().map(Revision)
    }

    /// Puts the one finished game of a text in the place of another. Returns its number.
    pub fn replace(&mut self, number: usize, pgn: &str) -> Result<usize> {
        let mut games = Vec::new();
        for entry in Reader::from_text(pgn).keep_duplicates() {
            match entry? {
                Entry::Game(game) => games.push(game),
                Entry::Skipped(skipped) => {
                    return Err(Error::Refused(format!(
                        "line {}: {}",
                        skipped.line, skipped.reason
                    )));
                }
                // PGN states the result twice, and it is easy to correct only one.
                Entry::Warning(warning) if warning.message.contains(" says ") => {
                    return Err(Error::Refused(warning.message));
                }
                Entry::Warning(_) => {}
            }
        }
        let refuse = |why: &str| Err(Error::Refused(why.into()));
        let game = match <[_; 1]>::try_from(games) {
            Ok([game]) if game.is_in_progress() => return refuse("the game needs its result"),
            Ok([game]) if game.undecoded_tag().is_some() => {
                return refuse("a tag has a letter that could not be read; type it again");
            }
            Ok([game]) => game,
            Err(_) => return refuse("the text must hold exactly one game"),
        };
        self.transaction(true, |event| {
            let new = event.store.replace(number, game)?;
            event.apply_list(&[new].into(), &()).map(|_| new)
        })
    }

    /// Stores all changes of `work` if it succeeds and `keep` is set, and otherwise none.
    pub(super) fn transaction<T>(
        &mut self,
        keep: bool,
        work: impl FnOnce(&mut Event) -> Result<T>,
    ) -> Result<T> {
        self.store.begin()?;
        let done = work(self);
        let ended = self.store.end(keep && done.is_ok());
        done.and_then(|done| ended.map(|()| done))
    }

    /// Gives these games what the event's entry list says, if it has one.
    pub(super) fn apply_list(
        &mut self,
        numbers: &BTreeSet<usize>,
        progress: &dyn Progress,
    ) -> Result<Option<Note>> {
        let list = self.settings()?.list.zip(self.store.setting(Setting::EntryList)?);
        let Some((reading, bytes)) = list.filter(|_| !numbers.is_empty()) else { return Ok(None) };
        let scratch = Scratch::new_in(&folder_of(&self.path)?)?;
        let path = scratch.path().join("list");
        fs::write(&path, bytes).map_err(Error::file("write", &path))?;
        match self.store.apply_list(&reading.of(&path)?, numbers, progress) {
            Err(Error::File { cause, .. }) => {
                Err(Error::Refused(format!("cannot use the entry list: {cause}")))
            }
            applied => applied.map(Some),
        }
    }
}
