//! A file that is being read into the log.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
    sync::Arc,
};

use jiff::Timestamp;
use kempelen_games::{Relation, Signature};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    action::{Action, Addition, Labels},
    games::{Games, StoredGame},
    history::{self, GameRecord, Version},
    slot::{EventSlot, Proof},
    versions::says_the_same,
};
use crate::{error::Result, input::Input, text::printable};

/// The files of one input that were written within so many milliseconds were probably copied
/// together, so neither corrects the other.
const TOGETHER: i64 = 2000;

pub(super) struct Incoming<'a> {
    games: &'a Games<'a>,
    pub path: Arc<str>,
    pub addition: Addition,
    /// It has none for as long as it has said nothing new.
    entry: Option<usize>,
    /// The highest number of a game that it may correct.
    pub correctable: usize,
    /// The IDs of its records, by the numbers of their games.
    records: BTreeMap<usize, Vec<i64>>,
    /// Those of the games that had a history.
    known: BTreeSet<usize>,
}

/// When an input is read, and when its files so far were written, in milliseconds.
pub(super) struct Times {
    now: i64,
    written: BTreeSet<i64>,
    /// The first entry of the input.
    input: usize,
}

/// How a record stands to the stored games.
#[derive(Default)]
pub(super) struct Relatives {
    /// The game of which it is a copy, perhaps with other tags or another result.
    pub copied: Option<usize>,
    /// Those of which it may be a corrected version, the likeliest first.
    pub corrected: Vec<(Proof, usize)>,
    /// Those that now have its pairing and round, whatever their moves.
    pub rivals: BTreeSet<usize>,
    /// All that share a key with it.
    pub near: BTreeSet<usize>,
}

impl Times {
    pub fn new(games: &Games) -> Result<Times> {
        let now = Timestamp::now().as_millisecond();
        Ok(Times { now, written: BTreeSet::new(), input: games.log.next_id()? })
    }

    pub fn are_several(&self) -> bool {
        self.written.len() > 1
    }
}

impl<'a> Incoming<'a> {
    pub fn open(
        games: &'a Games,
        input: &Input,
        path: Arc<str>,
        times: &mut Times,
    ) -> Result<Self> {
        let whole = input.source_of(&path);
        let source = xxh3_64_with_seed(whole.as_bytes(), input.is_followed.into()) as i64;
        let name = match input.name {
            Some(_) => Some(whole),
            None => Path::new(&whole).file_name().map(|name| name.to_string_lossy().into()),
        };
        // A plain run has no history, and its figures must not rest on how the files were copied.
        let written = input.modified(&path).filter(|_| games.is_casebook);
        let written = written.and_then(|time| Timestamp::try_from(time).ok());
        let written = written.map_or(times.now, |time| time.as_millisecond().min(times.now));
        let together = times.written.range(written - TOGETHER..=written + TOGETHER).next();
        let mut addition = Addition {
            file: name.map(|name| printable(&name).into()),
            source,
            modified: *together.unwrap_or(&written),
            input: times.input,
            is_followed: input.is_followed,
            is_listed: false,
            labels: Labels {
                event: input.event.as_deref().map(|event| printable(event).into_owned()),
                round: input.round,
                speed: input.speed,
                pool: input.pool,
            },
        };
        let latest = "id = (SELECT max(id) FROM entry WHERE kind = 'games' AND source = ?)";
        let earlier = games.log.select(latest, [source])?.pop().map(|entry| entry.action);
        if let Some(Action::Games(earlier)) = earlier {
            // A file always corrects itself, and a name that was erased stays so.
            addition.modified = addition.modified.max(earlier.modified);
            addition.file = addition.file.and(earlier.file);
        }
        times.written.insert(addition.modified);
        Ok(Incoming { path, ..Incoming::of(games, addition, 0) })
    }

    pub fn of(games: &'a Games, addition: Addition, correctable: usize) -> Self {
        let (path, records, known) = Default::default();
        Incoming { games, path, addition, entry: None, correctable, records, known }
    }

    pub fn relatives(&self, record: &GameRecord) -> Result<Relatives> {
        let (games, signature) = (self.games, Signature::of(&record.game));
        let slot = EventSlot { game: &record.game, labels: &self.addition.labels };
        let mut near = games.under(&signature.keys(), usize::MAX)?;
        if self.correctable > 0 {
            near.extend(games.under(&slot.keys(), self.correctable)?);
        }
        let (mut copied, mut corrected, mut rivals) = (None, Vec::new(), BTreeSet::new());
        for &number in &near {
            let history = games.history(number)?;
            let has = |test: &dyn Fn(&Version) -> bool| history.iter().any(test);
            let is_rewritten = has(&|old| old.source() == Some(self.addition.source));
            let stored = games.row(number)?;
            let counts = stored.is_some();
            // By the game as it stands, since a corrected round or name frees the old one.
            if let Some(stored) = stored.filter(|_| has(&|old| !self.is_as_old_as(old))) {
                let StoredGame { game, event } = stored.parse()?;
                let now = EventSlot { game: &game, labels: &Labels { event, ..Labels::default() } };
                rivals.extend(slot.is_rival(now).then_some(number));
            }
            let is_live = !has(&|old| old.record.game.has_result());
            // A snapshot of a game in progress would fit any end.
            let is_over = record.game.has_result() && !is_live;
            for old in history.iter().filter(|old| !is_over || old.record.game.has_result()) {
                let game = &old.record.game;
                if matches!(signature.relation(&Signature::of(game)), Relation::Same(_)) {
                    let is_equal = old.record.pgn == record.pgn;
                    copied = copied.max(Some((
                        is_equal,
                        says_the_same(game, &record.game),
                        counts,
                        number,
                    )));
                } else if !self.is_as_old_as(old) {
                    let older = EventSlot { game, labels: &old.labels() };
                    let resumes = is_rewritten && is_live && slot.resumes(older);
                    let proof = slot.proof(older, is_rewritten).or(resumes.then_some(Proof::Moves));
                    corrected.extend(proof.map(|proof| (counts, proof, number)));
                }
            }
        }
        corrected.sort_unstable_by(|a, b| b.cmp(a));
        let corrected = corrected.into_iter().map(|(_, proof, number)| (proof, number)).collect();
        Ok(Relatives { copied: copied.map(|best| best.3), corrected, rivals, near })
    }

    pub fn is_as_old_as(&self, version: &Version) -> bool {
        version.time() == (self.addition.modified, self.addition.input)
    }

    pub fn has(&self, number: usize) -> bool {
        self.records.contains_key(&number)
    }

    /// Notes that it has this record of a game, and stores the record if that is new.
    pub fn take(&mut self, record: &mut GameRecord, is_known: bool) -> Result<()> {
        let (games, number) = (self.games, record.game.index);
        if record.id == 0 {
            record.insert(games.connection, games.is_casebook)?;
            history::tell(games.connection, number, self.entry()?, record.id)?;
        }
        self.records.entry(number).or_default().push(record.id);
        self.known.extend(is_known.then_some(number));
        games.index(number, &record.game, &self.addition.labels)
    }

    /// Completes its entry, unless it said nothing new. Returns the known games that this bears on.
    pub fn close(&mut self) -> Result<BTreeSet<usize>> {
        let mut news = BTreeSet::new();
        for &number in &self.known {
            news.extend(self.is_news(number)?.then_some(number));
        }
        let is_repeat =
            || Ok::<_, crate::Error>(news.is_empty() && self.entry.is_none() && self.was_added()?);
        // Its games must stay if another file that has them is withdrawn.
        if !self.addition.is_followed && !is_repeat()? {
            news.clone_from(&self.known);
        }
        for &number in &news {
            let entry = self.entry()?;
            for &record in &self.records[&number] {
                history::tell(self.games.connection, number, entry, record)?;
            }
        }
        Ok(news)
    }

    pub fn entry(&mut self) -> Result<usize> {
        let append = || self.games.log.append(&Action::Games(self.addition.clone()));
        Ok(*self.entry.insert(self.entry.map_or_else(append, Ok)?))
    }

    /// After a change to its addition.
    pub fn rewrite_entry(&self) -> Result<()> {
        let Some(entry) = self.entry else { return Ok(()) };
        self.games.log.rewrite(entry, &Action::Games(self.addition.clone()))?;
        self.games.derive_again(self.records.keys().copied())
    }

    /// Whether it says something else of a game than when it was last read.
    fn is_news(&self, number: usize) -> Result<bool> {
        let (history, addition) = (self.games.history(number)?, &self.addition);
        // What was taken back stays so when a followed file is read again.
        let counts = |old: &&Version| {
            old.source() == Some(addition.source) && (old.in_force || addition.is_followed)
        };
        let Some(latest) = history.iter().rfind(counts) else { return Ok(true) };
        let relabels = if addition.is_followed {
            latest.in_force && latest.labels() != addition.labels
        } else {
            let in_force = history.iter().filter(|own| own.in_force);
            let standing = in_force.fold(Labels::default(), |all, own| own.labels().or(all));
            addition.labels.or(standing.clone()) != standing
        };
        let texts = |is_meant: &dyn Fn(&&Version) -> bool| {
            BTreeSet::from_iter(history.iter().filter(is_meant).map(|own| &own.record.pgn))
        };
        let then = texts(&|own| own.entry == latest.entry);
        let now = texts(&|own| self.records[&number].contains(&own.record.id));
        Ok(relabels || Some(latest.entry) == self.entry || then != now)
    }

    /// Whether an entry in force has this file with the very same games.
    fn was_added(&self) -> Result<bool> {
        let same = "kind = 'games' AND source = ? AND in_force";
        for entry in self.games.log.select(same, [self.addition.source])? {
            if self.games.of_entry(entry.id)?.iter().eq(self.records.keys()) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
