use std::path::{Path, PathBuf};

use kempelen_fetch::Source;
use kempelen_games::{Entry, Reader};

use super::{
    crosstable::Crosstable,
    settings::{Followed, ListReading, Settings, choice},
};
use crate::{
    error::{Error, Result, StoreError},
    output::make_folder,
    store::{Setting, Store},
};

/// A casebook, with the entry list and the settings that hold for all its rounds.
pub struct Event {
    pub store: Store,
    path: PathBuf,
}

/// It differs for any two logs, and so tells of a change by any program. Analyses do not change it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Revision(i64);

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

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn settings(&self) -> Result<Settings> {
        let list = self.store.entry_lists()?.pop().map(|(_, columns)| ListReading {
            encoding: None,
            columns: columns.iter().map(choice).collect(),
        });
        Ok(Settings { list, ..parse(self.store.setting(Setting::Event)?)? })
    }

    /// Those of a casebook that is not to be brought up to date yet. They do not tell of its list.
    pub fn settings_of(path: &Path) -> Result<Settings> {
        Ok(Settings { list: None, ..parse(Store::setting_at(path, Setting::Event)?)? })
    }

    /// Without a list in the settings, the event withdraws its own, with all that it gave.
    pub fn save(&mut self, settings: &Settings) -> Result<()> {
        match &settings.followed {
            Some(Followed::Address(address)) => drop(address.parse::<Source>()?),
            Some(Followed::Folder) => make_folder(&Event::folder_of(&self.path))?,
            None => {}
        }
        settings.reading.encoding()?;
        let json = serde_json::to_vec(&Settings { list: None, ..settings.clone() });
        self.transaction(true, |event| {
            let lists = Vec::from_iter(event.store.entry_lists()?.into_iter().map(|(id, _)| id));
            if settings.list.is_none() && !lists.is_empty() {
                event.store.withdraw(&lists)?;
            }
            event.store.set(Setting::Event, Some(&json.expect("settings are plain data")))
        })
    }

    pub fn crosstable(&self) -> Result<Crosstable> {
        Crosstable::read(&self.store)
    }

    pub fn revision(&self) -> Result<Revision> {
        self.store.digest().map(Revision)
    }

    /// Undoes these entries if they are the latest change. If more has come since, as it does in an
    /// event that follows its boards, it withdraws them and leaves the rest.
    pub fn take_back(&mut self, ids: &[usize]) -> Result<Vec<crate::store::Entry>> {
        let is_latest = self.store.latest()?.iter().map(|entry| &entry.id).eq(ids);
        if is_latest { self.store.undo() } else { self.store.withdraw(ids) }
    }

    /// Puts the one finished game of a text in the place of another. Returns its number, which stays.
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
        self.store.replace(number, game).map(|()| number)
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
}

fn parse(json: Option<Vec<u8>>) -> Result<Settings> {
    let settings = json.map_or(Ok(Settings::default()), |json| serde_json::from_slice(&json));
    Ok(settings.map_err(|error| StoreError::Damaged(error.to_string()))?)
}
