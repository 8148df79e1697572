use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::{Duration, Instant, SystemTime},
};

use kempelen_fetch::{Filter, Source};
use kempelen_games::{Reader, Skipped};

use super::{
    handle::Event,
    scratch::Scratch,
    settings::{Followed, Settings},
};
use crate::{
    error::{Error, Result},
    input::{Record, download},
    output::folder_of,
};

/// How often a site is asked.
const INTERVAL: Duration = Duration::from_secs(60);
/// Of one file.
const MOST_FAULTS: usize = 5;

/// Adds the games of what an event follows, each once it has a result. Call [`look`](Self::look) and
/// then [`add`](Self::add) every second or so.
#[derive(Default)]
pub struct Follower {
    settings: Settings,
    files: BTreeMap<PathBuf, Seen>,
    asked: Option<Instant>,
    /// Holds the download, so that only new games need to come.
    scratch: Option<Scratch>,
    /// Of the folder or the site as a whole.
    trouble: Option<String>,
}

struct Seen {
    /// The file's length, and when it was changed.
    stamp: (u64, Option<SystemTime>),
    stage: Stage,
}

enum Stage {
    /// It may be half written, so it must stay the same until the next look.
    Changed,
    Due,
    /// With why the file, or each of some games, was left out.
    Read(Vec<String>),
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
        let files = match &settings.followed {
            None => return,
            Some(Followed::Folder) => files_in(casebook),
            Some(Followed::Address(_)) if self.asked.is_some_and(|at| at.elapsed() < INTERVAL) => {
                return self.compare(self.files.keys().cloned().collect());
            }
            Some(Followed::Address(address)) => self.download(address, casebook),
        };
        self.trouble = files.map(|files| self.compare(files)).err().as_ref().map(Error::reason);
    }

    /// Adds what the last look found. Returns whether any game was added or changed.
    pub fn add(&mut self, event: &mut Event) -> bool {
        let mut changed = false;
        for (path, seen) in
            self.files.iter_mut().filter(|(_, seen)| matches!(seen.stage, Stage::Due))
        {
            let mut faults = Vec::new();
            match add_file(event, path, &self.settings, &mut faults) {
                Ok(has_news) => changed |= has_news,
                Err(error) => faults = vec![error.reason()],
            }
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let named = faults
                .iter()
                .take(MOST_FAULTS)
                .map(|why| why.replace(&*path.to_string_lossy(), &name));
            seen.stage = Stage::Read(named.collect());
        }
        changed
    }

    /// What keeps games from being added. Each lasts until its file changes or the site answers.
    pub fn troubles(&self) -> Vec<String> {
        let faults = self.files.values().flat_map(|seen| match &seen.stage {
            Stage::Read(faults) => &faults[..],
            _ => &[],
        });
        self.trouble.iter().chain(faults).cloned().collect()
    }

    fn download(&mut self, address: &str, casebook: &Path) -> Result<Vec<PathBuf>> {
        self.asked = Some(Instant::now());
        let source: Source = address.parse()?;
        let scratch = match &mut self.scratch {
            Some(scratch) if scratch.path().is_dir() => scratch,
            none => none.insert(Scratch::new_in(&folder_of(casebook)?)?),
        };
        let file = scratch.path().join(format!("{}.pgn", source.file_stem()));
        download(&source, &Filter::default(), &file, &()).map(|_| vec![file])
    }

    fn compare(&mut self, files: Vec<PathBuf>) {
        let mut before = std::mem::take(&mut self.files);
        for path in files {
            let Ok(stamp) = path.metadata().map(|data| (data.len(), data.modified().ok())) else {
                continue;
            };
            let stage = match before.remove(&path).filter(|seen| seen.stamp == stamp) {
                None => Stage::Changed,
                Some(Seen { stage: Stage::Changed, .. }) => Stage::Due,
                Some(seen) => seen.stage,
            };
            self.files.insert(path, Seen { stamp, stage });
        }
    }
}

fn add_file(
    event: &mut Event,
    path: &Path,
    settings: &Settings,
    faults: &mut Vec<String>,
) -> Result<bool> {
    let mut input = settings.reading.input(path)?.allow_empty(true);
    input.is_over = |game| game.has_result();
    event.transaction(true, |event| {
        let added = event.store.add_observed(&input, &mut |record| match record {
            Record::Skipped(skipped) => {
                faults.extend(is_lost(&skipped).then(|| skipped.to_string()));
                Ok(())
            }
            other => other.tell(&input),
        })?;
        event.apply_list(&added.numbers, &())?;
        Ok(added.new + added.corrected > 0)
    })
}

/// A board's file also has games that have not begun, and some twice.
fn is_lost(skipped: &Skipped) -> bool {
    !["it has no moves", "it is a duplicate"].iter().any(|usual| skipped.reason.starts_with(usual))
}

/// Those that may hold games. A link that leads out of the event's folder is not followed.
fn files_in(casebook: &Path) -> Result<Vec<PathBuf>> {
    let own = Event::folder_of(&casebook.canonicalize()?);
    // A casebook that was copied from another computer comes without it.
    crate::output::make_folder(&Event::folder_of(casebook))?;
    let mut files = Reader::files_in(&Event::folder_of(casebook))?;
    files.retain(|file| file.canonicalize().is_ok_and(|file| file.starts_with(&own)));
    Ok(files)
}
