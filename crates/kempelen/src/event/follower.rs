use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::{Duration, Instant, SystemTime},
};

use kempelen_fetch::{Filter, Source};
use kempelen_games::{Entry, Game, Reader};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    handle::Event,
    scratch::Scratch,
    settings::{Followed, Reading, Settings},
};
use crate::{
    error::{Error, Result},
    input::{Input, InputItem, download},
    output::{folder_of, make_folder},
};

/// How long a site is left alone after a download.
const INTERVAL: Duration = Duration::from_secs(60);
/// Of one file.
const MOST_FAULTS: usize = 5;

/// Adds the games of what an event follows, each once it has a result. Call [`look`](Self::look) and
/// then [`add`](Self::add) every second or so.
#[derive(Default)]
pub struct Follower {
    settings: Settings,
    /// By their paths within the folder, or by the address.
    files: BTreeMap<String, FollowedFile>,
    asked: Option<Instant>,
    /// The latest one, so that only new games need to come. In memory, it needs no erasing.
    download: String,
    /// With the folder or the site as a whole.
    troubles: Vec<String>,
}

/// A file may be half written, and a live one may never rest. So what counts is what two looks in a
/// row have found in it.
#[derive(Default)]
struct FollowedFile {
    /// The file's length, and when it was changed.
    stamp: Option<(u64, Option<SystemTime>)>,
    input: Option<Input>,
    latest: Contents,
    settled: Contents,
    /// The games that were last given to the event, and what was wrong then.
    offered: BTreeSet<u64>,
    refusals: Vec<String>,
}

#[derive(Clone, Default)]
struct Contents {
    /// Hashes of those that are finished.
    games: BTreeSet<u64>,
    /// Why the file, or each of some games, cannot be read.
    faults: Vec<String>,
}

impl Follower {
    /// Looks for new games, for the event with these settings. It may wait for a site, and does not
    /// open the casebook.
    pub fn look(&mut self, settings: &Settings, casebook: &Path) {
        if (&settings.followed, &settings.reading)
            != (&self.settings.followed, &self.settings.reading)
        {
            *self = Follower { settings: settings.clone(), ..Follower::default() };
        }
        let troubles = match &settings.followed {
            None => return,
            Some(Followed::Folder) => self.look_in_folder(casebook).map(|()| Vec::new()),
            Some(Followed::Address(_)) if self.asked.is_some_and(|at| at.elapsed() < INTERVAL) => {
                return;
            }
            Some(Followed::Address(address)) => {
                let missing = self.download(address, casebook);
                self.asked = Some(Instant::now());
                missing
            }
        };
        self.troubles = troubles.unwrap_or_else(|error| vec![error.reason()]);
    }

    /// Adds what the last look found. Returns whether that changed the log.
    pub fn add(&mut self, event: &mut Event) -> bool {
        let mut due = Vec::from_iter(
            self.files.iter_mut().filter(|(_, own)| own.settled.games != own.offered),
        );
        if due.is_empty() {
            return false;
        }
        due.sort_by_key(|(_, file)| file.stamp.map(|(_, modified)| modified));
        let before = event.revision().ok();
        for (name, file) in due {
            file.refusals = file.add(name, event).unwrap_or_else(|error| vec![error.reason()]);
        }
        event.revision().ok() != before
    }

    /// What keeps games from being added. Each lasts until its file changes or the site answers.
    pub fn troubles(&self) -> Vec<String> {
        let faults = self.files.iter().flat_map(|(name, file)| {
            let faults = file.refusals.iter().chain(&file.settled.faults).take(MOST_FAULTS);
            faults.map(|fault| {
                file.input.as_ref().map_or(fault.clone(), |own| named(fault, own, name))
            })
        });
        self.troubles.iter().cloned().chain(faults).collect()
    }

    fn look_in_folder(&mut self, casebook: &Path) -> Result<()> {
        let folder = Event::folder_of(casebook);
        make_folder(&folder)?;
        let (paths, mut before) = (files_in(casebook)?, std::mem::take(&mut self.files));
        for path in paths {
            let Ok(found) = path.metadata() else { continue };
            let name =
                path.strip_prefix(&folder).unwrap_or(&path).to_string_lossy().replace('\\', "/");
            let (mut file, stamp) = (
                before.remove(&name).unwrap_or_default(),
                Some((found.len(), found.modified().ok())),
            );
            let earlier = file.latest.clone();
            if std::mem::replace(&mut file.stamp, stamp) != stamp {
                file.read(Input::files([path]), &self.settings.reading)?;
            }
            file.settled.games = &earlier.games & &file.latest.games;
            file.settled.faults =
                earlier.faults.into_iter().filter(|own| file.latest.faults.contains(own)).collect();
            self.files.insert(name, file);
        }
        Ok(())
    }

    /// Returns the parts that did not arrive.
    fn download(&mut self, address: &str, casebook: &Path) -> Result<Vec<String>> {
        let (source, scratch) =
            (address.parse::<Source>()?, Scratch::new_in(&folder_of(casebook)?)?);
        let path = scratch.path().join("games.pgn");
        if !self.download.is_empty() {
            fs::write(&path, &self.download).map_err(Error::file("write", &path))?;
        }
        let fetched = download(&source, &Filter::default(), &path, &())?;
        self.download = fs::read_to_string(&path).map_err(Error::file("read", &path))?;
        let file = self.files.entry(source.to_string()).or_default();
        file.read(Input::text(&self.download), &self.settings.reading)?;
        file.settled = file.latest.clone();
        Ok(fetched.missing.iter().map(|missing| format!("{source}: {missing}")).collect())
    }
}

impl FollowedFile {
    /// The event's encoding is for the files that are not Unicode.
    fn read(&mut self, input: Input, reading: &Reading) -> Result<()> {
        let mut input = input.speed(reading.speed).pool(reading.pool).allow_empty(true);
        let is_decoded;
        (self.latest, is_decoded) = Contents::read(&input);
        if !is_decoded && reading.encoding.is_some() {
            input = input.encoding(reading.encoding()?);
            self.latest = Contents::read(&input).0;
        }
        self.input = Some(input);
        Ok(())
    }

    /// Returns what the arbiter should know.
    fn add(&mut self, name: &str, event: &mut Event) -> Result<Vec<String>> {
        self.offered.clone_from(&self.settled.games);
        let Some(mut input) = self.input.clone().filter(|_| !self.offered.is_empty()) else {
            return Ok(Vec::new());
        };
        let (games, found) = (self.offered.clone(), Arc::new(Mutex::new(BTreeSet::new())));
        let seen = found.clone();
        input.is_over = Arc::new(move |game| {
            games
                .get(&hash(game))
                .is_some_and(|&own| seen.lock().map(|mut seen| seen.insert(own)).is_ok())
        });
        (input.name, input.is_followed) = (Some(name.into()), true);
        // A look has found the faults.
        let added = event.store.add_observed(&input, &mut |_: InputItem| Ok(()));
        // What a half-written file lacked, or a busy casebook did not take, is offered again.
        match (&added, found.lock()) {
            (Ok(_), Ok(found)) => self.offered.clone_from(&found),
            (Err(Error::Refused(_)), _) => {}
            _ => self.offered.clear(),
        }
        let added = added?;
        let outranked = added.outranked.iter().map(|number| {
            format!("{name} has another version of game {number}, which stays as it was corrected")
        });
        let list = event.store.check_entry_list(&added.numbers, &()).err();
        Ok(outranked.chain(list.map(|error| error.reason())).collect())
    }
}

impl Contents {
    /// Also tells whether all tags were decoded.
    fn read(input: &Input) -> (Contents, bool) {
        let (mut contents, mut is_decoded) = (Contents::default(), true);
        let paths = Vec::from_iter(input.paths().into_iter().map(Path::to_owned));
        let reader = input.reader(&paths).map_err(|error| contents.faults.push(error.reason()));
        for entry in reader.into_iter().flat_map(Reader::keep_duplicates) {
            match entry {
                Ok(Entry::Game(game)) => {
                    is_decoded &= game.undecoded_tag().is_none();
                    contents.games.extend(game.has_result().then(|| hash(&game)));
                }
                // A board's file also has the games that have not begun.
                Ok(Entry::Skipped(skipped)) if !skipped.reason.starts_with("it has no moves") => {
                    contents.faults.push(skipped.to_string());
                }
                Ok(_) => {}
                Err(error) => contents.faults.push(error.to_string()),
            }
        }
        (contents, is_decoded)
    }
}

fn hash(game: &Game) -> u64 {
    xxh3_64(game.to_pgn().as_bytes())
}

/// With the file's name in place of its path.
fn named(message: &str, input: &Input, name: &str) -> String {
    let paths = input.paths();
    paths.iter().fold(message.into(), |text, path| text.replace(&*path.to_string_lossy(), name))
}

/// Those that may hold games. A link that leads out of the event's folder is not followed.
pub(super) fn files_in(casebook: &Path) -> Result<Vec<PathBuf>> {
    let own = Event::folder_of(&casebook.canonicalize()?);
    let mut files = Reader::files_in(&Event::folder_of(casebook))?;
    files.retain(|file| file.canonicalize().is_ok_and(|file| file.starts_with(&own)));
    Ok(files)
}
