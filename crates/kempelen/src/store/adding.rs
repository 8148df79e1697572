//! Takes in the files of an input. Each becomes an entry, and each record joins its game.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use kempelen_games::{Game, Relation, Skipped};
use shakmaty::Color;

use super::{
    analyses,
    games::{Games, StoredGame, bit, bits},
    history::{GameRecord, Version},
    incoming::{Incoming, Relatives, Times},
    lists,
    slot::{Proof, is_same_person},
    spellings::Spellings,
    versions::{self, Revised},
};
use crate::{
    analysis::Slot,
    error::{Error, Result},
    input::{Input, InputItem, InputItems, shard::ShardAnalyses},
    note::{Note, Notes},
    text::count,
};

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
    observe: &'a mut dyn FnMut(InputItem) -> Result<()>,
    /// The highest number from before this input, and the highest so far.
    before: usize,
    last: usize,
    /// Records that may correct a game. They wait until it is clear that their file no longer has it.
    waiting: Vec<(Proof, Offer)>,
    /// The games that the store had, as they were before this input.
    known: BTreeMap<usize, StoredGame>,
    /// Those of them that were dropped.
    dropped: BTreeSet<usize>,
    notes: Notes,
    added: Added,
}

struct Offer {
    record: GameRecord,
    analyses: Option<ShardAnalyses>,
    /// For if it repeats an earlier one.
    skipped: Skipped,
}

pub(super) fn add(
    games: &Games,
    (input, mut records): (&Input, InputItems),
    session: &mut Session,
    observe: &mut dyn FnMut(InputItem) -> Result<()>,
) -> Result<Added> {
    let before = if games.is_casebook { games.last_number()? } else { session.numbered };
    let (waiting, known, dropped, notes, added) = Default::default();
    let mut adder = Adder {
        games,
        input,
        observe,
        before,
        last: before,
        waiting,
        known,
        dropped,
        notes,
        added,
    };
    let (mut file, mut times) = (None::<Incoming>, Times::new(games)?);
    records.visit(&mut |record| {
        let InputItem::Game(game, analyses) = record else { return (adder.observe)(record) };
        file.take_if(|file| file.path != game.file).map(|file| adder.close(file)).transpose()?;
        let file = match &mut file {
            Some(file) => file,
            none => {
                let file =
                    none.insert(Incoming::open(games, input, game.file.clone(), &mut times)?);
                file.correctable = if times.are_several() { adder.last } else { before };
                file
            }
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
    fn offer(
        &mut self,
        file: &mut Incoming,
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
        let relatives = file.relatives(&offer.record)?;
        match (relatives.copied, relatives.corrected.first()) {
            (Some(number), _) => self.join(file, offer, number),
            (None, None) => self.begin(file, offer, relatives),
            (None, Some(&(proof, _))) => {
                self.waiting.push((proof, offer));
                Ok(())
            }
        }
    }

    fn close(&mut self, mut file: Incoming) -> Result<()> {
        let mut waiting = std::mem::take(&mut self.waiting);
        waiting.sort_by_key(|&(proof, _)| Reverse(proof));
        for (_, offer) in waiting {
            let relatives = file.relatives(&offer.record)?;
            let free = relatives.corrected.iter().map(|own| own.1).find(|&own| !file.has(own));
            match relatives.copied.or(free) {
                Some(number) => self.join(&mut file, offer, number)?,
                None => self.begin(&mut file, offer, relatives)?,
            }
        }
        for number in file.close()? {
            self.games.derive_again([number])?;
            let history = self.games.history(number)?;
            let (own, others): (Vec<_>, Vec<_>) =
                history.iter().partition(|own| file.is_as_old_as(own));
            let is_outranked = |now: StoredGame| {
                !others.is_empty()
                    && own.iter().all(|own| versions::contradicts(&own.record.game, &now.game))
            };
            self.added
                .outranked
                .extend(self.games.get(number)?.is_some_and(is_outranked).then_some(number));
        }
        Ok(())
    }

    /// Stores the first record of a game.
    fn begin(&mut self, file: &mut Incoming, offer: Offer, relatives: Relatives) -> Result<()> {
        let (Offer { mut record, analyses, skipped }, games) = (offer, self.games);
        let number = if games.is_casebook { self.last + 1 } else { record.game.index };
        record.game.set_index(number);
        file.take(&mut record, false)?;
        self.last = self.last.max(number);
        self.added.numbers.insert(number);

        let (entry, addition) = (file.entry()?, Some(file.addition.clone()));
        let stored =
            games.derive(number, &[Version { record, entry, in_force: true, addition }])?;
        self.keep(number, analyses)?;
        stored.map_or(Ok(()), |stored| self.point_out(&stored, &relatives, skipped))
    }

    /// Tells of a new game that has another's moves, or may be a version of it.
    fn point_out(
        &mut self,
        new: &StoredGame,
        relatives: &Relatives,
        mut skipped: Skipped,
    ) -> Result<()> {
        let (games, number) = (self.games, new.game.index);
        let (mut rival, mut dispute) = (None, None);
        for other in relatives.near.iter().filter_map(|&other| games.get(other).transpose()) {
            let other = other?;
            let (relation, first) = (games.relation(new, &other), other.game.index);
            if relation.is_disputed() {
                games.dispute(number, first)?;
                dispute = dispute.or(Some((other.game, relation)));
            } else if relation == Relation::Rival
                || relatives.rivals.contains(&first)
                || relatives.corrected.iter().any(|own| own.1 == first)
            {
                rival = rival.or(Some(first));
            }
        }
        let advice = if games.is_casebook { " with `kempelen casebook drop`" } else { "" };
        let warn = |text: String| self.input.progress.warn(&(text + advice));
        if let Some((other, relation)) = dispute {
            let how = match relation {
                Relation::SwappedColours => "with the colours swapped",
                _ => "under other names",
            };
            let reason = format!("has the moves of {} {how}, so neither is scored", cite(&other));
            // A casebook keeps both records for its owner to choose between.
            if !games.is_casebook {
                skipped.reason = format!("it {reason}");
                return self.skip(skipped);
            }
            warn(format!("game {number} {reason}; remove the wrong one"));
        } else if let Some(first) = rival {
            warn(format!(
                "games {first} and {number} may be two versions of one game; if so, remove one"
            ));
            self.notes.add(Note::Rivals { games: 1 });
        }
        Ok(())
    }

    /// Takes a further record of a game.
    fn join(&mut self, file: &mut Incoming, offer: Offer, number: usize) -> Result<()> {
        let (Offer { mut record, analyses, mut skipped }, history) =
            (offer, self.games.history(number)?);
        let find = |own: &GameRecord| {
            let is_equal =
                |old: &&GameRecord| (&old.pgn, old.elsewhere) == (&own.pgn, own.elsewhere);
            history.iter().map(|old| &old.record).find(is_equal).map(|old| old.id)
        };
        record.game.set_index(number);
        if find(&record).is_none() {
            let taken = self.scrub(&mut record, &history)?;
            if file.addition.scrub(&taken, &history) {
                file.rewrite_entry()?;
            }
        }
        record.id = find(&record).unwrap_or(0);
        file.take(&mut record, true)?;
        self.keep(number, analyses)?;
        if self.added.numbers.insert(number) {
            let standing = self.games.current(number, &history);
            let is_absent = standing.is_none();
            if let Some(was) = standing.or_else(|| versions::current(&history)) {
                self.known.insert(number, was.stored);
                self.dropped.extend(is_absent.then_some(number));
            }
            return Ok(());
        }
        let is_copy = |old: &&Version| {
            file.is_as_old_as(old) || versions::revisions(&old.record.game, &record.game).is_empty()
        };
        let Some(first) = history.iter().find(is_copy) else {
            // Of a game that is new with this input, nothing else would tell that it was corrected.
            let differs = |old: &Version| !versions::has_the_play(&record.game, &old.record.game);
            let mut finished = history.iter().filter(|old| old.record.game.has_result());
            if number > self.before && record.game.has_result() && finished.any(differs) {
                self.input.progress.warn(&format!(
                    "these files have two versions of game {number}; the newer file's counts"
                ));
            }
            return Ok(());
        };
        skipped.reason = format!("it is a duplicate of {}", cite(&first.record.game));
        self.skip(skipped)
    }

    /// Keeps erased names out of a record, unless it gives their side to a player who was spared.
    /// Returns the names that it took.
    fn scrub(&self, record: &mut GameRecord, history: &[Version]) -> Result<Spellings> {
        let (players, mut given) = (&record.game.players, 0);
        for side in Color::ALL {
            let is_erased = |old: &&Version| {
                let old = &old.record.game;
                old.is_erased(side) && is_same_person(&players[!side], &old.players[!side])
            };
            if let Some(old) =
                history.iter().find(is_erased).filter(|_| !players[side].is_anonymous())
                && self.games.outlived_erasure(&players[side], old.entry)?
            {
                given |= bit(side);
            }
        }
        let mut history = history.to_vec();
        history.iter_mut().for_each(|old| old.record.scrubbed &= !given);
        let taken = record.scrub_like(&history);
        // The erased name must stay out of the records that follow this one.
        record.scrubbed |= given;
        Ok(taken)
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
            if self.dropped.contains(&number) {
                progress.warn(&format!(
                    "game {number} was dropped, and counts again since this record corrects it"
                ));
            }
            let revisions = versions::revisions(&was.game, &now.game);
            added.revisions.extend((!revisions.is_empty()).then_some((number, revisions)));
            if let Some(old) = was.event.as_ref().filter(|_| was.event != now.event) {
                *refiled.entry(old).or_default() += 1;
            }
        }
        // A followed file does not bring back what was withdrawn.
        for &number in
            added.numbers.range(..=self.before).filter(|own| !self.known.contains_key(own))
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
        for side in Color::ALL {
            if let Some(bytes) = sides[side].as_ref().filter(|bytes| !bytes.is_empty()) {
                analyses::put(
                    self.games.connection,
                    Slot { game: number, side, with_engine },
                    bytes,
                )?;
            }
        }
        Ok(())
    }

    fn skip(&mut self, skipped: Skipped) -> Result<()> {
        self.notes.add(Note::Skipped { games: 1 });
        (self.observe)(InputItem::Skipped(skipped))
    }
}

fn cite(game: &Game) -> String {
    match &*game.file {
        "" => format!("game {}", game.index),
        file => format!("game {} ({file}:{})", game.index, game.line),
    }
}
