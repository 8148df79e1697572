//! Takes in what another copy of a casebook was told since the two parted.
//!
//! An entry has the same `uid` in every copy. Its ID and its games' numbers are each copy's own, so
//! they are translated.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use kempelen_games::Game;
use shakmaty::Color;

use super::{
    action::{Action, Reach},
    cases,
    catalogue::Catalogue,
    games::Games,
    history::{self, Version},
    incoming::Incoming,
    log::StoredEntry,
};
use crate::{
    case::{Act, Case},
    error::{Error, Result},
};

/// The entries of a join that was undone. They count as never having come.
const UNDONE: &str = "step IN (SELECT step FROM entry WHERE kind = 'join' AND undone)";

/// What another copy brought.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Joined {
    pub entries: usize,
    /// Those that this copy lacked. Their numbers here may differ from those there.
    pub games: usize,
    /// A sentence for each case that the two copies decided differently.
    pub conflicts: Vec<String>,
}

/// This copy's, by the other's.
struct Translation {
    games: BTreeMap<usize, usize>,
    entries: HashMap<usize, usize>,
}

pub(super) fn join(games: &Games, other: &Games) -> Result<Joined> {
    games.connection.execute(&format!("UPDATE entry SET uid = random() WHERE {UNDONE}"), [])?;
    let known = HashMap::<_, _>::from_iter(games.log.all()?.into_iter().map(|own| (own.uid, own)));
    let theirs =
        other.log.select(&format!("NOT {UNDONE} AND kind NOT IN ('join', 'erasure')"), [])?;
    let (shared, new): (Vec<_>, Vec<_>) =
        theirs.into_iter().partition(|own| known.contains_key(&own.uid));
    let undone = shared.iter().filter(|own| own.is_undone).map(|own| &known[&own.uid]);
    let undone = BTreeSet::from_iter(undone.filter(|own| own.in_force).map(|own| own.id));

    let in_both = BTreeSet::from_iter(shared.iter().map(|own| known[&own.uid].id));
    let (before, first_new) = (games.last_number()?, games.log.next_id()?);
    let mut translation = Translation {
        games: numbers(games, other, before)?,
        entries: shared.iter().map(|own| (own.id, known[&own.uid].id)).collect(),
    };
    let entries = new.len() + undone.len();
    if entries > 0 {
        games.log.append(&Action::Join { entries })?;
    }
    for entry in new {
        translation.entries.insert(entry.id, games.log.next_id()?);
        translation.copy(entry, games, other)?;
    }
    if !undone.is_empty() {
        games.log.append(&Action::Withdrawal { entries: undone })?;
    }
    let gained = games
        .query_numbers("SELECT count(DISTINCT game) FROM told WHERE game > ?", [before as i64])?;
    let cases = cases::read(games, &Catalogue::read(games)?)?;
    let conflicts = cases.iter().filter_map(|case| conflict(case, &in_both, first_new));
    Ok(Joined { entries, games: gained[0], conflicts: conflicts.collect() })
}

/// By the IDs of the entries that both copies had, and that of the first which came from the other.
fn conflict(case: &Case, in_both: &BTreeSet<usize>, first_new: usize) -> Option<String> {
    let [own, other] = [false, true].map(|is_new| {
        let steps = case.steps.iter().rev();
        let mut apart =
            steps.filter(|own| !in_both.contains(&own.id) && (own.id >= first_new) == is_new);
        apart.find_map(|own| if let Act::Decision(status) = own.act { Some(status) } else { None })
    });
    let (own, other) = own.zip(other).filter(|(own, other)| own != other)?;
    let (name, now) = (&case.name, case.status);
    Some(format!(
        "The case on {name} was {own} here and {other} in the other copy. The later decision stands, so it is {now}."
    ))
}

/// Copies of games are matched before corrections, so that no correction takes a copy's place.
fn numbers(games: &Games, other: &Games, before: usize) -> Result<BTreeMap<usize, usize>> {
    let (mut numbers, mut rest) = (BTreeMap::new(), Vec::new());
    for number in other.numbers()? {
        let (mut copied, mut corrected) = (None, Vec::new());
        for Version { record, addition, .. } in other.history(number)? {
            let file = Incoming::of(games, addition.unwrap_or_default(), before);
            let relatives = file.relatives(&record)?;
            copied = copied.or(relatives.copied);
            corrected.extend(relatives.corrected.into_iter().map(|own| own.1));
        }
        match copied {
            Some(own) => drop(numbers.insert(number, own)),
            None => rest.push((number, corrected)),
        }
    }
    let (mut taken, mut last) = (BTreeSet::from_iter(numbers.values().copied()), before);
    for (number, corrected) in rest {
        let own = corrected.into_iter().find(|&own| taken.insert(own));
        last += usize::from(own.is_none());
        numbers.insert(number, own.unwrap_or(last));
    }
    for (&theirs, &own) in numbers.iter().filter(|&(_, &own)| own <= before) {
        let [here, there] = [games.history(own)?, other.history(theirs)?];
        check_erasures(&here, &there, &format!("game {theirs} of the other copy"))?;
        check_erasures(&there, &here, &format!("game {own} of this copy"))?;
    }
    Ok(numbers)
}

/// An erasure keeps no name, so it cannot be repeated in a copy that still has one.
fn check_erasures(erasing: &[Version], keeping: &[Version], game: &str) -> Result<()> {
    let counts = |history: &[Version], holds: fn(&Game, Color) -> bool| {
        let count = |own: &Version| {
            Color::ALL.into_iter().filter(|&side| holds(&own.record.game, side)).count()
        };
        Vec::from_iter(history.iter().map(count))
    };
    let erased = |history| counts(history, Game::is_erased).into_iter().max();
    let nameless =
        counts(keeping, |game, side| game.players[side].is_anonymous()).into_iter().min();
    if erased(erasing) > erased(keeping).max(nameless) {
        return Err(Error::Refused(format!(
            "a player of {game} was erased from only one of the two; erase them from both, and then join"
        )));
    }
    Ok(())
}

impl Translation {
    fn copy(&self, mut entry: StoredEntry, games: &Games, other: &Games) -> Result<()> {
        self.translate(&mut entry.action);
        let id = games.log.append_copy(&entry)?;
        for theirs in other.of_entry(entry.id)? {
            let number = self.games[&theirs];
            for version in other.history(theirs)?.into_iter().filter(|own| own.entry == entry.id) {
                let (labels, mut record) = (version.labels(), version.record);
                match games.history(number)?.iter().find(|own| own.record.pgn == record.pgn) {
                    Some(same) => record.id = same.record.id,
                    None => record.insert(games.connection, true)?,
                }
                history::tell(games.connection, number, id, record.id)?;
                games.index(number, &record.game, &labels)?;
            }
        }
        if let Action::List(_) = entry.action {
            let query = "SELECT used, whole FROM list WHERE entry = ?";
            let (used, whole): (String, Option<String>) =
                other.connection.query_row(query, [entry.id as i64], |row| row.try_into())?;
            games
                .connection
                .execute("INSERT INTO list VALUES (?, ?, ?)", (id as i64, used, whole))?;
        }
        let page = cases::page(other.connection, entry.id)?;
        page.map_or(Ok(()), |page| cases::put_page(games.connection, id, &page))
    }

    fn translate(&self, action: &mut Action) {
        let game = |number: usize| self.games.get(&number).copied();
        let entry = |id: usize| self.entries.get(&id).copied();
        let all = |set: &mut BTreeSet<usize>, own: &dyn Fn(usize) -> Option<usize>| {
            *set = set.iter().copied().filter_map(own).collect();
        };
        match action {
            Action::Games(addition) => {
                addition.input = entry(addition.input).unwrap_or(addition.input)
            }
            Action::List(list) => {
                let (Reach::Only(games) | Reach::AllBut(games)) = &mut list.reach;
                all(games, &game);
            }
            Action::Merge(rule) | Action::Split(rule) | Action::Mark(rule) => {
                all(&mut rule.games, &game)
            }
            Action::Drop { games } => all(games, &game),
            Action::Replacement { game: number } => *number = game(*number).unwrap_or(*number),
            Action::Withdrawal { entries } => all(entries, &entry),
            Action::Case(opening) => {
                all(&mut opening.sides, &|side| Some(2 * game(side / 2)? + side % 2));
                for own in &mut opening.finding.games {
                    own.index = game(own.index).unwrap_or(own.index);
                }
            }
            Action::Step(step) => all(&mut step.games, &game),
            Action::Erasure { .. } | Action::Join { .. } => {}
        }
    }
}
