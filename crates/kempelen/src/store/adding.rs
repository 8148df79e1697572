//! Takes in the files of an input. Each becomes an entry, and each record joins its game.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use jiff::Timestamp;
use kempelen_games::{Game, Relation, Signature, Skipped};
use shakmaty::Color;
use xxhash_rust::xxh3::xxh3_64;

use super::{
    action::{Action, Addition, Labels},
    analyses, erasure,
    games::{Games, StoredGame, bits},
    history::{self, GameRecord, Version},
    lists,
    slot::{self, Proof},
    versions::{self, Revised},
};
use crate::{
    analysis::{Search, Slot},
    error::{Error, Result},
    input::{Input, Record, Records, shard::ShardAnalyses},
    note::{Note, Notes},
    text::{count, printable},
};

const HOW_TO_DROP: &str = " with `kempelen casebook drop`";

/// The files of one input that were written within so many milliseconds were probably copied
/// together, so neither corrects the other.
const TOGETHER: i64 = 2000;

/// What an input did to a store.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Added {
    pub new: usize,
    /// Games that the store had before.
    pub known: usize,
    /// Those of them that it changed.
    pub corrected: usize,
    /// Those of them that were dropped, and stay so.
    pub dropped: usize,
    /// How it changed them, by their numbers.
    pub revisions: BTreeMap<usize, Vec<Revised>>,
    /// The numbers of those for which a newer record, or one made by hand, says something else.
    pub outranked: BTreeSet<usize>,
    /// They are also among the notes of each later result from this value of the store.
    pub notes: Vec<Note>,
    /// Those of its games, new or known.
    pub numbers: BTreeSet<usize>,
}

/// What a store knows of the inputs since it was opened.
#[derive(Clone, Default)]
pub(super) struct Session {
    /// The numbers of their games, new or known.
    pub added: BTreeSet<usize>,
    pub notes: Notes,
    /// Of the analysers that made the shards among them.
    pub signatures: BTreeSet<String>,
    pub lists: Vec<PathBuf>,
    /// In words.
    pub filters: Vec<String>,
    pub may_be_empty: bool,
    /// Their games, skipped ones included.
    numbered: usize,
}

struct Adder<'a> {
    games: &'a Games<'a>,
    input: &'a Input,
    observe: &'a mut dyn FnMut(Record) -> Result<()>,
    /// The highest number from before this input, and the highest so far.
    before: usize,
    last: usize,
    step: usize,
    /// In milliseconds: now, and when the files so far were written.
    now: i64,
    times: BTreeSet<i64>,
    /// The games that the store had, as they were before this input.
    known: BTreeMap<usize, StoredGame>,
    notes: Notes,
    added: Added,
}

/// The file that is being read.
struct File {
    path: Arc<str>,
    addition: Addition,
    /// It has none for as long as it has said nothing new.
    entry: Option<usize>,
    /// The highest number of a game that it may correct.
    correctable: usize,
    /// The IDs of its records, by the numbers of their games.
    records: BTreeMap<usize, Vec<i64>>,
    /// Those of the games that had a history.
    known: BTreeSet<usize>,
    /// Records that may correct a game. They wait until it is clear that the file no longer has it.
    waiting: Vec<(Offer, Vec<(Proof, usize)>)>,
}

struct Offer {
    record: GameRecord,
    analyses: Option<ShardAnalyses>,
    /// For if it repeats an earlier one.
    skipped: Skipped,
}

pub(super) fn add(
    games: &Games,
    (input, mut records): (&Input, Records),
    session: &mut Session,
    observe: &mut dyn FnMut(Record) -> Result<()>,
) -> Result<Added> {
    let before = if games.is_casebook { games.last_number()? } else { session.numbered };
    let (step, now) = (games.log.next_id()?, Timestamp::now().as_millisecond());
    let (times, known, notes, added) = Default::default();
    let mut adder = Adder {
        games,
        input,
        observe,
        before,
        last: before,
        step,
        now,
        times,
        known,
        notes,
        added,
    };
    let mut file = None::<File>;
    records.visit(&mut |record| {
        let Record::Game(game, analyses) = record else { return (adder.observe)(record) };
        file.take_if(|file| file.path != game.file).map(|file| adder.close(file)).transpose()?;
        let file = match &mut file {
            Some(file) => file,
            none => none.insert(adder.open(game.file.clone())?),
        };
        adder.offer(file, game, analyses)
    })?;
    file.map(|file| adder.close(file)).transpose()?;
    records.check()?;
    adder.compare()?;

    let (Adder { mut notes, added, .. }, may_be_empty) = (adder, records.may_be_empty());
    if let Some(list) = &input.ratings {
        notes.add(lists::add(games, &added.numbers, (list, may_be_empty), &*input.progress)?);
    }
    notes.extend(records.notes.clone().sorted());
    notes.add(Note::Skipped { games: records.skipped });
    let notes = notes.sorted();
    session.added.extend(&added.numbers);
    session.notes.extend(notes.clone());
    session.signatures.extend(records.signatures());
    session.lists.extend(input.ratings.as_ref().map(|list| list.path.clone()));
    session.filters.extend(input.filter.description());
    session.may_be_empty = may_be_empty;
    session.numbered += records.numbered;
    Ok(Added { notes, ..added })
}

impl Adder<'_> {
    fn open(&mut self, path: Arc<str>) -> Result<File> {
        let (input, whole) = (self.input, self.input.source_of(&path));
        let source = xxh3_64(whole.as_bytes()) as i64;
        // A plain run has no history, and its figures must not rest on how the files were copied.
        let written = input.modified(&path).filter(|_| self.games.is_casebook);
        let written = written.and_then(|time| Timestamp::try_from(time).ok());
        let written = written.map_or(self.now, |time| time.as_millisecond().min(self.now));
        let modified =
            *self.times.range(written - TOGETHER..=written + TOGETHER).next().unwrap_or(&written);
        let mut addition = Addition {
            file: Path::new(&whole)
                .file_name()
                .map(|name| printable(&name.to_string_lossy()).into()),
            source,
            modified,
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
        if let Some(Action::Games(earlier)) =
            self.games.log.select(latest, [source])?.pop().map(|own| own.action)
        {
            // A file always corrects itself, and a name that was erased stays so.
            addition.modified = modified.max(earlier.modified);
            addition.file = addition.file.and(earlier.file);
        }
        self.times.insert(modified);
        let correctable = if self.times.len() > 1 { self.last } else { self.before };
        let (records, known, waiting) = Default::default();
        Ok(File { path, addition, entry: None, correctable, records, known, waiting })
    }

    fn offer(
        &mut self,
        file: &mut File,
        mut game: Game,
        analyses: Option<ShardAnalyses>,
    ) -> Result<()> {
        let (is_casebook, skipped) = (self.games.is_casebook, Skipped::of(&game, String::new()));
        if let Some(tag) = game.undecoded_tag().filter(|_| is_casebook) {
            return Err(Error::Refused(format!(
                "{}:{}: the tag {tag} did not decode, so nothing was added; add this file by itself, \
                 and give its encoding with --encoding, such as windows-1252",
                game.file, game.line
            )));
        }
        let elsewhere = analyses.as_ref().filter(|_| !is_casebook);
        let elsewhere = elsewhere.map_or(0, |own| bits(own.sides.as_ref().map(Option::is_none)));
        game.set_index(self.before + game.index);
        let offer =
            Offer { record: GameRecord { elsewhere, ..GameRecord::of(game) }, analyses, skipped };

        let (own, signature) = (&offer.record, Signature::of(&offer.record.game));
        let slot = slot::Slot { game: &own.game, labels: &file.addition.labels };
        let mut numbers = self.games.under(&signature.keys(), usize::MAX)?;
        if file.correctable > 0 {
            numbers.extend(self.games.under(&slot.keys(), file.correctable)?);
        }
        let (mut copy, mut corrected) = (None, Vec::new());
        for &number in &numbers {
            let (history, is_dropped) =
                (self.games.history(number)?, self.games.corrections.dropped.contains(&number));
            let is_rewritten = history.iter().any(|old| old.source() == Some(file.addition.source));
            let counts = !is_dropped && history.iter().any(|old| old.in_force);
            for old in &history {
                let (game, labels) =
                    (&old.record.game, &old.addition.clone().unwrap_or_default().labels);
                if matches!(signature.relation(&Signature::of(game)), Relation::Same(_)) {
                    let likeness = (
                        old.record.pgn == own.pgn,
                        versions::says_the_same(game, &own.game),
                        counts,
                    );
                    copy = copy.max(Some((likeness, number)));
                } else if old.time() != (file.addition.modified, self.step) {
                    let proof = slot.proof(slot::Slot { game, labels }, is_rewritten);
                    // The right game may come after the wrong one was dropped.
                    let proof = proof.filter(|&proof| counts || proof != Proof::Pairing);
                    corrected.extend(proof.map(|proof| (proof, number)));
                }
            }
        }
        match copy {
            Some((_, number)) => self.join(file, offer, number),
            None if corrected.is_empty() => self.begin(file, offer, numbers, None),
            None => {
                corrected.sort_unstable_by(|a, b| b.cmp(a));
                file.waiting.push((offer, corrected));
                Ok(())
            }
        }
    }

    /// Stores the first record of a game. `near` are the games that share a key with it.
    fn begin(
        &mut self,
        file: &mut File,
        offer: Offer,
        near: BTreeSet<usize>,
        rival: Option<usize>,
    ) -> Result<()> {
        let (Offer { mut record, analyses, mut skipped }, games) = (offer, self.games);
        let number = if games.is_casebook { self.last + 1 } else { record.game.index };
        record.game.set_index(number);
        record.insert(games.connection, games.is_casebook)?;
        games.index(number, &record.game, &file.addition.labels)?;
        let entry = self.entry(file)?;
        history::tell(games.connection, number, entry, record.id)?;
        file.records.insert(number, vec![record.id]);
        self.last = self.last.max(number);
        self.added.numbers.insert(number);

        let addition = Some(file.addition.clone());
        let version = Version { record, entry, step: self.step, in_force: true, addition };
        let Some(stored) = games.derive(number, &[version])? else { return Ok(()) };
        self.keep(number, analyses)?;
        let (mut rival, mut dispute) = (rival, None);
        for other in near.iter().filter_map(|&other| games.get(other).transpose()) {
            let other = other?;
            match games.relation(&stored, &other) {
                Relation::Rival => rival = rival.or(Some(other.game.index)),
                relation if relation.is_disputed() => {
                    games.dispute(number, other.game.index)?;
                    dispute = dispute.or(Some((other.game, relation)));
                }
                _ => {}
            }
        }
        let advice = if games.is_casebook { HOW_TO_DROP } else { "" };
        if let Some((other, relation)) = dispute {
            let how = if relation == Relation::SwappedColours {
                "with the colours swapped"
            } else {
                "under other names"
            };
            let reason = format!("has the moves of {} {how}, so neither is scored", cite(&other));
            // A casebook keeps both records for its owner to choose between.
            if !games.is_casebook {
                skipped.reason = format!("it {reason}");
                return self.skip(skipped);
            }
            self.input
                .progress
                .warn(&format!("game {number} {reason}; remove the wrong one{advice}"));
        } else if let Some(first) = rival {
            self.notes.add(Note::Rivals { games: 1 });
            self.input.progress.warn(&format!(
                "games {first} and {number} may be two versions of one game; if so, remove one{advice}"
            ));
        }
        Ok(())
    }

    /// Takes a further record of a game.
    fn join(&mut self, file: &mut File, offer: Offer, number: usize) -> Result<()> {
        let (Offer { mut record, analyses, mut skipped }, games) = (offer, self.games);
        let history = games.history(number)?;
        let find = |own: &GameRecord| {
            let mut known = history.iter().map(|old| &old.record);
            known
                .find(|old| (&old.pgn, old.elsewhere) == (&own.pgn, own.elsewhere))
                .map(|old| old.id)
        };
        record.game.set_index(number);
        if find(&record).is_none() {
            erasure::scrub(&mut record, &history);
        }
        match find(&record) {
            Some(id) => record.id = id,
            None => {
                record.insert(games.connection, games.is_casebook)?;
                // It is part of the history at once, so that a second copy finds it.
                history::tell(games.connection, number, self.entry(file)?, record.id)?;
            }
        }
        games.index(number, &record.game, &file.addition.labels)?;
        let is_first = self.added.numbers.insert(number);
        if let Some(was) = versions::current(&history).filter(|_| is_first) {
            self.known.insert(number, was.stored);
        }
        file.records.entry(number).or_default().push(record.id);
        file.known.insert(number);
        self.keep(number, analyses)?;

        let is_copy = |old: &&Version| {
            old.time() == (file.addition.modified, self.step)
                || versions::says_the_same(&old.record.game, &record.game)
        };
        match history.iter().find(is_copy).filter(|_| !is_first) {
            Some(first) => {
                skipped.reason = format!("it is a duplicate of {}", cite(&first.record.game));
                self.skip(skipped)
            }
            None => Ok(()),
        }
    }

    fn close(&mut self, mut file: File) -> Result<()> {
        let (games, mut waiting) = (self.games, std::mem::take(&mut file.waiting));
        waiting.sort_by_key(|(_, corrected)| std::cmp::Reverse(corrected[0].0));
        for (offer, corrected) in waiting {
            let signature = Signature::of(&offer.record.game);
            let is_same = |old: &Version| {
                matches!(signature.relation(&Signature::of(&old.record.game)), Relation::Same(_))
            };
            let near = games.under(&signature.keys(), usize::MAX)?;
            let mut free =
                corrected.iter().map(|own| own.1).find(|number| !file.records.contains_key(number));
            // The file may have the corrected record twice.
            for &number in near.iter().filter(|number| file.records.contains_key(number)) {
                free = games.history(number)?.iter().any(is_same).then_some(number).or(free);
            }
            match free {
                Some(number) => self.join(&mut file, offer, number)?,
                None => self.begin(&mut file, offer, near, Some(corrected[0].1))?,
            }
        }

        let mut news = BTreeSet::new();
        for &number in &file.known {
            news.extend(self.is_news(&file, number)?.then_some(number));
        }
        if !file.addition.is_followed {
            if news.is_empty() && file.entry.is_none() && self.was_added(&file)? {
                return Ok(());
            }
            // Its games must stay if another file that has them is withdrawn.
            news.clone_from(&file.known);
        }
        for &number in &news {
            let entry = self.entry(&mut file)?;
            for &record in &file.records[&number] {
                history::tell(games.connection, number, entry, record)?;
            }
            games.derive_again([number])?;
            let history = games.history(number)?;
            let own = Vec::from_iter(history.iter().filter(|own| own.entry == entry));
            let is_outranked = |now: StoredGame| {
                let differs = |own: &&Version| {
                    let (own, now) = (&own.record.game, &now.game);
                    own.has_result()
                        && (own.result != now.result
                            || !own.moves.starts_with(&now.moves)
                            || own
                                .players
                                .iter()
                                .zip(&now.players)
                                .any(|(a, b)| !a.is_anonymous() && !slot::is_same_person(a, b)))
                };
                own.iter().all(differs) && history.iter().any(|other| other.time() != own[0].time())
            };
            self.added
                .outranked
                .extend(games.get(number)?.is_some_and(is_outranked).then_some(number));
        }
        Ok(())
    }

    /// Whether the file says something else of a game than when it was last read.
    fn is_news(&self, file: &File, number: usize) -> Result<bool> {
        let (history, File { addition, records, .. }) = (self.games.history(number)?, file);
        // What was taken back stays so when a followed file is read again.
        let counts = |old: &&Version| {
            old.source() == Some(addition.source) && (old.in_force || addition.is_followed)
        };
        let Some(latest) = history.iter().rfind(counts) else { return Ok(true) };
        let texts = |is_meant: &dyn Fn(&&Version) -> bool| {
            BTreeSet::from_iter(history.iter().filter(is_meant).map(|own| &own.record.pgn))
        };
        let labels = |own: &Version| own.addition.clone().unwrap_or_default().labels;
        let in_force = history.iter().filter(|own| own.in_force);
        let standing = in_force.fold(Labels::default(), |all, own| labels(own).or(all));
        let relabels = match addition.is_followed {
            true => latest.in_force && labels(latest) != addition.labels,
            false => addition.labels.or(standing.clone()) != standing,
        };
        Ok(relabels
            || Some(latest.entry) == file.entry
            || texts(&|own| own.entry == latest.entry)
                != texts(&|own| records[&number].contains(&own.record.id)))
    }

    /// Whether an entry in force has this file with the very same games.
    fn was_added(&self, file: &File) -> Result<bool> {
        for entry in self
            .games
            .log
            .select("kind = 'games' AND source = ? AND in_force", [file.addition.source])?
        {
            let query = "SELECT DISTINCT game FROM told WHERE entry = ? ORDER BY game";
            if self.games.query_numbers(query, [entry.id as i64])?.iter().eq(file.records.keys()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn entry(&self, file: &mut File) -> Result<usize> {
        if let Some(entry) = file.entry {
            return Ok(entry);
        }
        let entry = self.games.log.append(&Action::Games(file.addition.clone()))?;
        self.games.log.join_step(self.step)?;
        Ok(*file.entry.insert(entry))
    }

    /// Counts what became of the known games, and warns of what the user may not expect.
    fn compare(&mut self) -> Result<()> {
        let (added, progress) = (&mut self.added, &self.input.progress);
        let mut refiled = BTreeMap::<&str, usize>::new();
        let mut absent = 0;
        for (&number, was) in &self.known {
            let Some(now) = self.games.get(number)? else {
                added.dropped += 1;
                continue;
            };
            let revisions = versions::revisions(&was.game, &now.game);
            added.revisions.extend((!revisions.is_empty()).then_some((number, revisions)));
            if let Some(old) = was.event.as_ref().filter(|_| was.event != now.event) {
                *refiled.entry(old).or_default() += 1;
            }
        }
        for &number in added
            .numbers
            .iter()
            .filter(|&&own| own <= self.before && !self.known.contains_key(&own))
        {
            absent += usize::from(self.games.row(number)?.is_none());
        }
        (added.known, added.corrected) = (self.known.len(), added.revisions.len());
        added.new = added.numbers.len() - added.known - absent;
        for (event, games) in refiled {
            progress.warn(&format!(
                "moved {} out of the event \"{event}\"; `kempelen casebook undo` takes that back",
                count(games, "game")
            ));
        }
        for number in &added.outranked {
            progress.warn(&format!(
                "game {number} stays as it is, since it has a newer record or was replaced by hand"
            ));
        }
        Ok(())
    }

    fn keep(&self, number: usize, analyses: Option<ShardAnalyses>) -> Result<()> {
        let Some(ShardAnalyses { with_engine, sides }) = analyses else { return Ok(()) };
        let search = with_engine.then_some(Search::FirstPass);
        for side in Color::ALL {
            if let Some(bytes) = sides[side].as_ref().filter(|bytes| !bytes.is_empty()) {
                analyses::put(self.games.connection, Slot { game: number, side, search }, bytes)?;
            }
        }
        Ok(())
    }

    fn skip(&mut self, skipped: Skipped) -> Result<()> {
        self.notes.add(Note::Skipped { games: 1 });
        (self.observe)(Record::Skipped(skipped))
    }
}

fn cite(game: &Game) -> String {
    match &*game.file {
        "" => format!("game {}", game.index),
        file => format!("game {} ({file}:{})", game.index, game.line),
    }
}
