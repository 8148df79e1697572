//! What was changed by hand in one player's record, which their case file must tell.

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
    for number in games
        .query_numbers(absent, [])?
        .into_iter()
        .chain(replaced.clone())
        .collect::<BTreeSet<_>>()
    {
        let history = games.history(number)?;
        let records = history.iter().map(Version::to_stored);
        let current = versions::current(&history).map(|derived| derived.stored);
        let note = match &current {
            None => Note::Withdrawn { games: 1 },
            Some(_) if games.corrections.dropped.contains(&number) => Note::Dropped { games: 1 },
            Some(_) => Note::Replaced { games: 1 },
        };
        let names_them = |stored: StoredGame| games.filed(&stored).players.iter().any(is_theirs);
        if played.contains(&number) || records.chain(current).any(names_them) {
            notes.push(note);
        }
    }
    Ok(notes)
}
