//! Merges, splits, marks and drops, as rules that hold for games whenever they come.

use std::collections::{BTreeSet, HashMap};

use kempelen_games::{Appearance, Game, Platform, Player, fold_name};
use serde::{Deserialize, Serialize};
use shakmaty::{ByColor, Color};

use super::{action::Action, log::Log};
use crate::error::Result;

/// A player as one game's tags have them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) struct Label {
    pub name: String,
    pub fide_id: Option<u64>,
    pub platform: Platform,
}

/// A merge, a split or a mark.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Rule {
    /// Of the player whom it is about.
    pub name: String,
    /// All that the games called them, folded.
    pub from: BTreeSet<Label>,
    /// Those that it was made for. In these it also outlasts a corrected FIDE ID.
    pub games: BTreeSet<usize>,
    /// A split holds only in those games, and in the events of these folded names.
    pub events: Option<Vec<String>>,
    pub to: Label,
    /// A rule with a mark renames nobody, and `to` only tells whom it is about.
    pub mark: Mark,
}

/// What a user says of a player. It outranks all tags and rating lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    pub junior: Option<bool>,
    pub rating: Option<u16>,
}

/// Those that are in force.
#[derive(Default)]
pub(super) struct Corrections {
    /// The earliest first.
    pub rules: Vec<Rule>,
    /// By the number of each game that was dropped, the latest entry that did so.
    pub dropped: HashMap<usize, usize>,
    /// Places among the rules, by each name that they are about.
    by_name: HashMap<String, BTreeSet<usize>>,
}

impl From<&Appearance> for Label {
    fn from(appearance: &Appearance) -> Label {
        Label {
            name: appearance.name.clone(),
            fide_id: appearance.fide_id,
            platform: appearance.platform,
        }
    }
}

impl Label {
    pub fn of(player: &Player) -> Label {
        Label { name: player.name.clone(), fide_id: player.fide_id, platform: player.platform }
    }

    pub fn folded(&self) -> Label {
        Label { name: self.platform.name_key(&self.name), ..*self }
    }

    /// By its name, its ID, or its name after its site. `wanted` is folded.
    pub fn is_called(&self, wanted: &str) -> bool {
        let (name, site) = (fold_name(&self.name), self.platform.name());
        wanted == name
            || wanted == format!("{site}:{name}")
            || self.fide_id.is_some_and(|id| wanted == id.to_string())
    }

    pub fn give_to(&self, player: &mut Player) {
        (player.name, player.fide_id, player.platform) =
            (self.name.clone(), self.fide_id, self.platform);
    }
}

impl Mark {
    pub(super) fn give_to(self, player: &mut Player) {
        player.junior = self.junior.unwrap_or(player.junior);
        if let Some(rating) = self.rating {
            (player.rating, player.provisional) = (Some(rating), false);
        }
    }
}

impl Rule {
    pub fn into_action(self) -> Action {
        match self {
            _ if self.is_mark() => Action::Mark(self),
            _ if self.is_split() => Action::Split(self),
            _ => Action::Merge(self),
        }
    }

    pub fn is_merge(&self) -> bool {
        !self.is_split() && !self.is_mark()
    }

    pub fn is_mark(&self) -> bool {
        self.mark != Mark::default()
    }

    pub fn is_split(&self) -> bool {
        self.events.is_some()
    }

    /// For a side that has one of its names.
    fn holds_for(&self, game: &Game, side: Color) -> bool {
        let is_meant = |side: Color| self.from.contains(&Label::of(&game.players[side]).folded());
        if self.games.contains(&game.index) {
            return is_meant(side) || !is_meant(!side);
        }
        let has_event = |events: &Vec<String>| {
            [game.event_key(), game.event().map(fold_name)]
                .iter()
                .flatten()
                .any(|own| events.contains(own))
        };
        is_meant(side) && self.events.as_ref().is_none_or(has_event)
    }
}

impl Corrections {
    pub fn read(log: Log) -> Result<Corrections> {
        let mut all = Corrections::default();
        for entry in log.select("in_force AND kind IN ('merge', 'split', 'mark', 'drop')", [])? {
            match entry.action {
                Action::Merge(rule) | Action::Split(rule) | Action::Mark(rule) => {
                    for label in &rule.from {
                        all.by_name.entry(label.name.clone()).or_default().insert(all.rules.len());
                    }
                    all.rules.push(rule);
                }
                Action::Drop { games } => {
                    all.dropped.extend(games.iter().map(|&game| (game, entry.id)))
                }
                _ => {}
            }
        }
        Ok(all)
    }

    /// Each rule works on the names that the earlier ones left. Returns the marks that it gave.
    pub fn apply(&self, game: &mut Game) -> ByColor<Mark> {
        let mut marks = ByColor::<Mark>::default();
        // Both sides are judged by the names that they came with.
        let before = (!self.rules.is_empty()).then(|| game.players.clone());
        for side in Color::ALL {
            let (Some(before), mut next) = (&before, 0) else { break };
            let opponent = std::mem::replace(&mut game.players[!side], before[!side].clone());
            while let Some(places) = self.by_name.get(&Label::of(&game.players[side]).folded().name)
                && let Some(&place) =
                    places.range(next..).find(|&&own| self.rules[own].holds_for(game, side))
            {
                let (rule, Mark { junior, rating }) = (&self.rules[place], marks[side]);
                if !rule.is_mark() {
                    rule.to.give_to(&mut game.players[side]);
                }
                marks[side] = Mark {
                    junior: rule.mark.junior.or(junior),
                    rating: rule.mark.rating.or(rating),
                };
                next = place + 1;
            }
            marks[side].give_to(&mut game.players[side]);
            game.players[!side] = opponent;
        }
        marks
    }

    /// What merges have made of a name, which may follow a site as in `lichess:NAME`.
    pub fn merged_name(&self, name: &str) -> Option<String> {
        let merges = self.rules.iter().filter(|rule| rule.is_merge());
        merges.fold(None, |latest: Option<String>, Rule { from, to, .. }| {
            let wanted = fold_name(latest.as_deref().unwrap_or(name));
            if from.iter().any(|label| label.is_called(&wanted)) {
                Some(to.name.clone())
            } else {
                latest
            }
        })
    }

    /// Each label that a split renames, and the one that it gives.
    pub fn splits(&self) -> impl Iterator<Item = (&Label, &Label)> {
        let splits = self.rules.iter().filter(|rule| rule.is_split());
        splits.flat_map(|rule| rule.from.iter().map(|from| (from, &rule.to)))
    }
}
