//! Whom an erasure is about: all that the log has ever called them, and nobody else.

use std::collections::{BTreeSet, HashSet};

use kempelen_games::{Game, Platform, Player, fold_name, search_terms};
use shakmaty::Color;

use super::{
    catalogue::Catalogue, correction::Label, games::Games, lists, people::Subject,
    spellings::Spellings,
};
use crate::error::{Result, StoreError};

pub(super) struct Target {
    pub spellings: Spellings,
    /// The names of other players that are like theirs.
    pub alike: BTreeSet<String>,
    /// Folded, like those of the others: all players whose games count.
    labels: HashSet<Label>,
    others: HashSet<Label>,
}

impl Target {
    pub fn find(games: &Games, name: &str) -> Result<Target> {
        let (catalogue, merged) = (Catalogue::read(games)?, games.corrections.merged_name(name));
        let found = match (Subject::find(&catalogue, name), &merged) {
            (Err(StoreError::Nobody { .. }), Some(merged)) => Subject::find(&catalogue, merged),
            (found, _) => found,
        };
        let named = catalogue.identities.iter().filter(|identity| !identity.is_anonymous);
        let is_theirs =
            |label: &&Label| found.as_ref().is_ok_and(|own| own.labels.contains(&label.folded()));
        let (own, others): (Vec<_>, Vec<_>) =
            named.flat_map(|own| &own.labels).partition(is_theirs);
        let mut own = BTreeSet::from_iter(own.into_iter().cloned());
        match found {
            Ok(_) => {}
            Err(nobody @ StoreError::Nobody { .. }) => {
                own = not_playing(games, merged.as_deref().unwrap_or(name))?;
                own.first().ok_or(nobody)?;
            }
            Err(several) => return Err(several.into()),
        }
        for rule in games.corrections.rules.iter().rev().filter(|rule| rule.is_merge()) {
            if own.iter().any(|label| label.folded() == rule.to.folded()) {
                own.extend(rule.from.iter().cloned());
            }
        }
        let first = Target::new(&own, &others);
        for number in games.numbers()? {
            let records =
                Vec::from_iter(games.history(number)?.into_iter().map(|own| own.record.game));
            own.extend(first.spellings_in(&records));
        }
        Ok(Target::new(&own, &others))
    }

    pub fn is(&self, player: &Player) -> bool {
        !player.is_anonymous() && self.has(&Label::of(player))
    }

    pub fn has(&self, label: &Label) -> bool {
        let folded = label.folded();
        self.labels.contains(&folded)
            || !self.others.contains(&folded) && self.spellings.fit(&label.name, label.fide_id)
    }

    fn new(own: &BTreeSet<Label>, others: &[&Label]) -> Target {
        let folded = HashSet::from_iter(others.iter().map(|label| label.folded()));
        let own = Vec::from_iter(own.iter().filter(|label| !folded.contains(&label.folded())));
        let mut spellings = Spellings::of(own.iter().copied());
        let is_alike = |label: &&Label| spellings.fit(&label.name, label.fide_id);
        let alike =
            others.iter().copied().filter(is_alike).map(|label| label.name.clone()).collect();
        let near = others.iter().copied().filter(|label| spellings.touch(&label.name));
        spellings.others = Some(Box::new(Spellings::of(near)));
        let labels = own.into_iter().map(Label::folded).collect();
        Target { spellings, alike, labels, others: folded }
    }

    /// In the records of one game. A name that was corrected to theirs, or from it, is one of their
    /// spellings if it shares a word.
    fn spellings_in(&self, records: &[Game]) -> Vec<Label> {
        let sides = || {
            let both = |game| Color::ALL.map(|side| (game, side));
            records
                .iter()
                .flat_map(both)
                .map(|(game, side): (&Game, _)| (&game.players[side], &game.players[!side]))
        };
        let mut found = Vec::new();
        for (player, opponent) in sides().filter(|(player, _)| self.is(player)) {
            let own = Spellings::of([&Label::of(player)]);
            let stands_in =
                sides().filter(|(other, met)| met.name == opponent.name && own.touch(&other.name));
            found.extend(stands_in.map(|(other, _)| other).chain([player]).map(Label::of));
        }
        found
    }
}

/// The labels of someone who is only in games that do not count, or only in a list.
fn not_playing(games: &Games, name: &str) -> Result<BTreeSet<Label>> {
    let (wanted, mut found) = (fold_name(name), BTreeSet::new());
    for number in games.numbers()? {
        for version in games.history(number)? {
            let filed = games.filed(&version.to_stored()).players.clone();
            let players = version.record.game.players.iter().chain(&filed);
            let labels = players.filter(|player| !player.is_anonymous()).map(Label::of);
            found.extend(labels.filter(|label| label.is_called(&wanted)));
        }
    }
    let label = Label { name: name.into(), fide_id: name.parse().ok(), platform: Platform::Other };
    let terms = search_terms(name);
    let is_meant = |listed: &str, id: Option<u64>| {
        id.is_some() && id == label.fide_id || !terms.is_empty() && search_terms(listed) == terms
    };
    if found.is_empty() && lists::have_row(games, is_meant)? {
        found.insert(label);
    }
    Ok(found)
}
