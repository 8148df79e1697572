//! What was changed, by hand or by a file, in one player's record, which their case file must tell.

use std::collections::BTreeSet;

use kempelen_games::Player;

use super::{
    action::Action,
    catalogue::{Catalogue, Identity},
    correction::Label,
    games::{Games, StoredGame},
    history::Version,
    versions,
};
use crate::{error::Result, note::Note};

pub(super) fn notes(
    games: &Games,
    catalogue: &Catalogue,
    identity: &Identity,
) -> Result<Vec<Note>> {
    let labels = BTreeSet::from_iter(identity.labels.iter().map(Label::folded));
    // A game that was set aside may lack the ID, or be the only one to have it.
    let is_theirs = |player: &Player| {
        let own = Label::of(player).folded();
        labels.iter().any(|label| match label.fide_id.zip(own.fide_id) {
            Some((one, other)) => one == other,
            None => (&label.name, label.platform) == (&own.name, own.platform),
        })
    };
    let mut notes = Vec::new();
    for rule in &games.corrections.rules {
        let is_heir = labels.contains(&rule.to.folded());
        if rule.is_mark() && is_heir {
            notes.push(Note::Marked);
        } else if rule.is_split() && (is_heir || !labels.is_disjoint(&rule.from)) {
            notes.push(Note::Split { games: rule.games.len() });
        }
    }

    let played =
        BTreeSet::from_iter(identity.sides.iter().map(|side| catalogue.listings[side.0].number));
    let replacements = games.log.select("in_force AND kind = 'replacement'", [])?;
    let replaced =
        BTreeSet::from_iter(replacements.iter().filter_map(|entry| match entry.action {
            Action::Replacement { game } => Some(game),
            _ => None,
        }));
    let absent = "SELECT DISTINCT game FROM told WHERE game NOT IN (SELECT number FROM game)";
    let retold = "SELECT game FROM told GROUP BY game HAVING min(record) < max(record)";
    let mut numbers = replaced.clone();
    if let Some(focus) = games.focus {
        numbers = focus.clone();
    } else {
        numbers.extend(games.query_numbers(absent, [])?);
        numbers.extend(if games.is_casebook {
            games.query_numbers(retold, [])?
        } else {
            Vec::new()
        });
    }
    for number in numbers {
        let history = games.history(number)?;
        let records = history.iter().map(Version::to_stored);
        let current = games.current(number, &history).map(|derived| derived.stored);
        let is_dropped = games.corrections.dropped.contains_key(&number);
        let differs = |now: &StoredGame| {
            let files = history.iter().filter(|old| old.addition.is_some());
            let mut finished = files.map(|old| &old.record.game).filter(|old| old.has_result());
            finished.any(|old| !versions::has_the_play(old, &now.game))
        };
        let note = match &current {
            None if versions::current(&history).is_some() => Note::Dropped { games: 1 },
            None => Note::Withdrawn { games: 1 },
            Some(_) if is_dropped || replaced.contains(&number) => Note::Replaced { games: 1 },
            Some(now) if differs(now) => Note::Corrected { games: 1 },
            Some(_) => continue,
        };
        let names_them = |stored: StoredGame| games.filed(&stored).players.iter().any(is_theirs);
        if played.contains(&number) || records.chain(current).any(names_them) {
            notes.push(note);
        }
    }
    Ok(notes)
}
