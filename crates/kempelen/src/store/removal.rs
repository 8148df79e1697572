//! Takes games and players out, and corrections back.

use std::collections::{BTreeMap, BTreeSet};

use kempelen_games::{Game, fold_name};
use serde::Serialize;
use shakmaty::Color;

use super::{
    catalogue::Catalogue,
    correction::{Corrections, Label, next_step},
    games::{Games, StoredGame, bit},
    people::{Part, Subject},
    settings::{self, Setting},
};
use crate::{
    error::{Result, StoreError},
    note::Note,
};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Erased {
    pub games: usize,
    /// Their events that have a part of their name, which may be chance.
    pub events: BTreeSet<String>,
    /// Whether the casebook kept an entry list. That is gone too, since it may have had the name.
    pub entry_list: bool,
}

/// The correction that was taken back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Undone {
    /// A merge or a split, which had given this name.
    Renaming(String),
    /// A drop of so many games.
    Drop(usize),
    /// A mark on this player.
    Mark(String),
    /// A replacement of the game of this number.
    Replacement(usize),
}

pub(super) fn drop_games(games: &Games, part: Part) -> Result<usize> {
    let (listings, step) = (Catalogue::read(games)?.listings, next_step(games.connection)?);
    let places = part.among(&listings, &(0..listings.len()).collect(), "")?;
    for number in places.iter().map(|&place| listings[place].number as i64) {
        games.connection.execute("INSERT INTO dropped VALUES (?, ?, NULL)", (number, step))?;
        games.connection.execute("DELETE FROM analysis WHERE game = ?", [number])?;
    }
    Ok(places.len())
}

/// Drops a game and stores another in one step. Returns the new one's number.
pub(super) fn replace(games: &Games, number: usize, mut game: Game) -> Result<usize> {
    drop_games(games, Part { numbers: &[number], ..Part::default() })?;
    let (old, new) = (games.get(number)?, games.last_number()? + 1);
    game.set_index(new);
    for side in Color::ALL.into_iter().filter(|&side| old.game.is_erased(side)) {
        (game.players[side].rating, game.players[side].provisional) = (None, false);
        game.erase(side);
    }
    games.write(&StoredGame { game, is_listed: false, is_dropped: false, ..old })?;
    let link = "UPDATE dropped SET replacement = ? WHERE game = ?";
    games.connection.execute(link, (new as i64, number as i64))?;
    Ok(new)
}

/// What was changed by hand in the games of whoever has these labels.
pub(super) fn notes_on(games: &Games, labels: &[Label]) -> Result<Vec<Note>> {
    let labels = BTreeSet::from_iter(labels.iter().map(Label::folded));
    let is_theirs = |label: Label| labels.contains(&label.folded());
    let mut marks = games.corrections.rules.iter().filter(|rule| rule.is_mark());
    let mut notes =
        Vec::from_iter(marks.any(|rule| is_theirs(rule.to.clone())).then_some(Note::Marked));
    for (condition, note) in
        [("IS NULL", Note::Dropped { games: 1 }), ("NOT NULL", Note::Replaced { games: 1 })]
    {
        let query = format!("SELECT game FROM dropped WHERE replacement {condition}");
        for number in games.query_numbers(&query, [])? {
            let players = games.get(number)?.into_filed(&games.corrections).players;
            notes.extend(players.iter().map(Label::of).any(is_theirs).then(|| note.clone()));
        }
    }
    Ok(notes)
}

/// What [`undo`] would take back.
pub(super) fn latest(games: &Games) -> Result<Option<Undone>> {
    let step = next_step(games.connection)? - 1;
    let dropped = "SELECT game FROM dropped WHERE step = ?";
    let replaced = games.query_numbers(&format!("{dropped} AND replacement NOT NULL"), [step])?;
    Ok(match (&replaced[..], games.query_numbers(dropped, [step])?.len()) {
        (&[number], _) => Some(Undone::Replacement(number)),
        (_, games @ 1..) => Some(Undone::Drop(games)),
        _ => games.corrections.rules.last().map(|rule| match rule.to.name.clone() {
            name if rule.is_mark() => Undone::Mark(name),
            name => Undone::Renaming(name),
        }),
    })
}

pub(super) fn undo(games: &Games) -> Result<Undone> {
    let nothing = StoreError::Refused("it has no merge, split or drop to take back");
    let (undone, step) = (latest(games)?.ok_or(nothing)?, next_step(games.connection)? - 1);
    for deletion in [
        "analysis WHERE game IN (SELECT replacement FROM dropped WHERE step = ?)",
        "game WHERE number IN (SELECT replacement FROM dropped WHERE step = ?)",
        "dropped WHERE step = ?",
        "correction WHERE step = ?",
    ] {
        games.connection.execute(&format!("DELETE FROM {deletion}"), [step])?;
    }
    Ok(undone)
}

pub(super) fn erase(games: &Games, name: &str) -> Result<Erased> {
    let labels = labels_of(games, name)?;
    let mut names = BTreeSet::from_iter(labels.iter().map(|label| words(&label.name)));
    let (mut count, mut events) = (0, BTreeSet::new());
    for number in games.numbers()? {
        let mut stored = games.get(number)?;
        let is_theirs = games
            .filed(&stored)
            .players
            .as_ref()
            .map(|player| labels.contains(&Label::of(player).folded()));
        for side in Color::ALL.into_iter().filter(|&side| is_theirs[side]) {
            let player = &mut stored.game.players[side];
            names.insert(words(&player.name));
            (player.rating, player.provisional) = (None, false);
            stored.game.erase(side);
            games.write(&stored)?;
            let delete = "DELETE FROM analysis WHERE game = ? AND side = ?";
            games.connection.execute(delete, (number as i64, bit(side)))?;
            events.extend(
                stored.game.event().map(str::to_owned).into_iter().chain(stored.event.clone()),
            );
            count += 1;
        }
    }
    events.retain(|event| names.iter().any(|name| !name.is_disjoint(&words(event))));
    let has_name =
        |event: &String| names.iter().any(|name| !name.is_empty() && name.is_subset(&words(event)));
    let (named, events) = events.into_iter().partition(has_name);
    rename_events(games, &named)?;
    forget_corrections(games, labels)?;
    settings::put(games.connection, Setting::Seen, None)?;
    let entry_list = settings::put(games.connection, Setting::EntryList, None)?;
    Ok(Erased { games: count, events, entry_list })
}

/// All that a player is called, also under a name that a merge gave up, or only in dropped games.
fn labels_of(games: &Games, name: &str) -> Result<BTreeSet<Label>> {
    let (catalogue, merged) = (Catalogue::read(games)?, games.corrections.merged_name(name));
    let found = match (Subject::find(&catalogue, name), &merged) {
        (Err(StoreError::Nobody { .. }), Some(merged)) => Subject::find(&catalogue, merged),
        (found, _) => found,
    };
    let Err(nobody @ StoreError::Nobody { .. }) = found else { return Ok(found?.labels) };
    let (wanted, mut labels) = (fold_name(merged.as_deref().unwrap_or(name)), BTreeSet::new());
    for number in games.query_numbers("SELECT game FROM dropped", [])? {
        let players = games.get(number)?.into_filed(&games.corrections).players;
        let named = players.iter().filter(|player| !player.is_anonymous()).map(Label::of);
        labels.extend(named.filter(|label| label.is_called(&wanted)).map(|label| label.folded()));
    }
    if labels.is_empty() { Err(nobody.into()) } else { Ok(labels) }
}

/// Without initials.
fn words(text: &str) -> BTreeSet<String> {
    let folded = fold_name(text);
    let words = folded.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| word.chars().count() > 1).map(str::to_owned).collect()
}

/// Calls each of these events, which matches and challenges name after a player, by its first game.
fn rename_events(games: &Games, events: &BTreeSet<String>) -> Result<()> {
    let mut names = BTreeMap::new();
    for number in games.numbers()?.into_iter().filter(|_| !events.is_empty()) {
        let mut stored = games.get(number)?;
        let mut rename = |old: Option<&str>| {
            Some(names.entry(events.get(old?)?).or_insert(format!("Event {number}")).clone())
        };
        stored.event = rename(stored.event.as_deref()).or(stored.event);
        if let Some(name) = rename(stored.game.event()).or_else(|| rename(stored.game.event_name()))
        {
            stored.game.set_event(&name);
        }
        games.write(&stored)?;
    }
    Ok(())
}

/// Drops the rules that led to these labels, by however many steps.
fn forget_corrections(games: &Games, mut labels: BTreeSet<Label>) -> Result<()> {
    let mut kept = Vec::new();
    for rule in games.corrections.rules.iter().rev() {
        if !labels.contains(&rule.to.folded()) {
            kept.push(rule.clone());
        } else if rule.is_merge() {
            labels.insert(rule.from.clone());
        }
    }
    kept.reverse();
    Corrections::replace(games.connection, &kept)
}
