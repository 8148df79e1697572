//! Whom an erasure is about: all that the log has ever called them, and nobody else.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet, HashSet},
};

use kempelen_games::{Platform, Player, fold_name, is_placeholder, search_terms};
use shakmaty::Color;
use strsim::damerau_levenshtein;

use super::{
    catalogue::Catalogue,
    correction::Label,
    games::Games,
    lists,
    people::Subject,
    spellings::{Likeness, Spellings},
};
use crate::error::{Result, StoreError};

pub(crate) struct Target {
    pub spellings: Spellings,
    /// Folded, like the next two.
    labels: HashSet<Label>,
    /// Of all other players whose games count.
    others: HashSet<Label>,
    /// Those that a merge or a split gives to someone else.
    shared: HashSet<Label>,
    /// The folded names of the events in which they played every game.
    events: HashSet<String>,
}

/// Everyone in the log, whether or not their games count.
#[derive(Default)]
struct Census {
    sightings: BTreeMap<Label, Vec<Sighting>>,
    listed: BTreeSet<Label>,
    /// The numbers of their games, by their folded names.
    events: BTreeMap<String, BTreeSet<usize>>,
}

/// One side in one record.
struct Sighting {
    game: usize,
    /// Whether the game has a newer record.
    is_outdated: bool,
    event: Option<String>,
    round: Option<u32>,
    rating: Option<u16>,
    opponent: String,
}

impl Target {
    /// Also returns the players who stay, though they may be the same person.
    pub(super) fn find(games: &Games, name: &str) -> Result<(Target, BTreeSet<String>)> {
        let (catalogue, merged) = (Catalogue::read(games)?, games.corrections.merged_name(name));
        let census = Census::read(games)?;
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
        let others = HashSet::from_iter(others.into_iter().map(Label::folded));
        match found {
            Ok(_) => {}
            Err(nobody @ StoreError::Nobody { .. }) => {
                own = census.called(merged.as_deref().unwrap_or(name))?;
                own.first().ok_or(nobody)?;
            }
            Err(several) => return Err(several.into()),
        }
        let rules = || games.corrections.rules.iter();
        for rule in rules().rev().filter(|rule| rule.is_merge()) {
            if own.iter().any(|label| label.folded() == rule.to.folded()) {
                own.extend(rule.from.iter().cloned());
            }
        }
        own.retain(|label| !others.contains(&label.folded()));

        let (spellings, labels, shared, events) = Default::default();
        let mut target = Target { spellings, labels, others, shared, events };
        let (near, seen) = target.gather(own, &census);
        let gives = rules().filter(|rule| !rule.is_mark() && !target.has(&rule.to));
        target.shared = gives.flat_map(|rule| rule.from.iter().cloned()).collect();
        let played = BTreeSet::from_iter(seen.iter().map(|own| own.game));
        let events = census.events.iter().filter(|(_, games)| games.is_subset(&played));
        target.events = events.map(|(event, _)| event.clone()).collect();
        let alike = near.into_iter().filter_map(|label| {
            let stood_in = census.of(label).iter().any(|own| own.is_a_version_of(&seen));
            target.alike(label).or(stood_in.then(|| label.name.clone()))
        });
        let alike = alike.filter(|name| !is_placeholder(name)).collect();
        Ok((target, alike))
    }

    pub fn is(&self, player: &Player) -> bool {
        !player.is_anonymous() && self.has(&Label::of(player))
    }

    /// Whether the casebook gives some games of this player to someone else, which no file tells.
    pub fn shares(&self, player: &Player) -> bool {
        self.shared.contains(&Label::of(player).folded())
    }

    /// Whether another player's name has all of theirs.
    pub fn is_in(&self, name: &str) -> bool {
        self.spellings.likeness(name) >= Some(Likeness::Within)
    }

    /// How a warning names a player who is not surely them, but may be.
    pub fn alike_player(&self, player: &Player) -> Option<String> {
        self.alike(&Label::of(player)).filter(|_| !self.is(player))
    }

    /// Whether an event is named after them, as matches and challenges are.
    pub(super) fn names(&self, event: &str) -> bool {
        self.spellings.occur_in(event)
            || self.events.contains(&fold_name(event)) && self.spellings.may_occur_in(event)
    }

    pub(super) fn has(&self, label: &Label) -> bool {
        let folded = label.folded();
        self.labels.contains(&folded) || !self.others.contains(&folded) && self.spellings.fit(label)
    }

    /// By one of the texts of a list's row, and its ID.
    pub(super) fn has_row(&self, text: &str, fide_id: Option<u64>) -> bool {
        if is_fault(text) { self.spellings.occur_in(text) } else { self.has(&row(text, fide_id)) }
    }

    fn alike(&self, Label { name, fide_id, .. }: &Label) -> Option<String> {
        match (self.spellings.likeness(name), fide_id) {
            // Only the ID tells a namesake from them.
            (Some(Likeness::Same), Some(id)) => Some(format!("{name} (FIDE ID {id})")),
            (None, id) if id.is_none_or(|id| !self.spellings.ids.contains(&id)) => None,
            _ => Some(name.clone()),
        }
    }

    /// Takes in all labels that are surely theirs, each of which may lead to more. Returns the near
    /// ones that are left, and where they were seen themselves.
    fn gather<'c>(
        &mut self,
        mut own: BTreeSet<Label>,
        census: &'c Census,
    ) -> (Vec<&'c Label>, Vec<&'c Sighting>) {
        loop {
            self.labels = own.iter().map(Label::folded).collect();
            self.spellings = Spellings::of(&own);
            let spellings = &self.spellings;
            let (theirs, mut near): (Vec<_>, Vec<_>) =
                census.sightings.keys().partition(|label| self.labels.contains(&label.folded()));
            near.retain(|label| {
                label.fide_id.is_some_and(|id| spellings.ids.contains(&id))
                    || spellings.touch(&label.name)
            });
            let is_stranger = |label: &&Label| {
                let is_bare = label.fide_id.is_none()
                    && matches!(
                        spellings.likeness(&label.name),
                        Some(Likeness::Same | Likeness::Short)
                    );
                self.others.contains(&label.folded()) || !is_bare && !spellings.fit(label)
            };
            let strangers = Spellings::of(near.iter().copied().filter(is_stranger));
            self.spellings.others = Some(Box::new(strangers));

            let seen = Vec::from_iter(theirs.into_iter().flat_map(|label| census.of(label)));
            let is_theirs = |label: &&&Label| {
                !self.others.contains(&label.folded())
                    && (self.spellings.fit(label) || self.is_borne_out(label, census, &seen))
            };
            let before = own.len();
            own.extend(near.iter().filter(is_theirs).map(|&label| label.clone()));
            if own.len() == before {
                return (near, seen);
            }
        }
    }

    /// Whether a label that is only like theirs is theirs, by where it was seen and they were.
    fn is_borne_out(&self, label: &Label, census: &Census, seen: &[&Sighting]) -> bool {
        let Some(likeness) = self.spellings.likeness(&label.name) else { return false };
        let (sightings, is_listed) = (census.of(label), census.listed.contains(label));
        let always = |test: &dyn Fn(&Sighting) -> bool| {
            !is_listed && !sightings.is_empty() && sightings.iter().all(test)
        };
        let was_corrected = always(&|own| own.is_outdated && own.is_a_version_of(seen));
        let is_unrivalled = || !self.spellings.have_rival_for(label);
        match (label.fide_id, likeness) {
            (Some(id), Likeness::Same) => {
                let is_slip =
                    |own: &u64| damerau_levenshtein(&own.to_string(), &id.to_string()) == 1;
                let has_it = |other: &Label| other.fide_id == Some(id);
                let is_mistyped = was_corrected || self.spellings.ids.iter().any(is_slip);
                !self.others.iter().any(has_it)
                    && (self.spellings.ids.is_empty() && is_unrivalled()
                        || is_mistyped && !census.listed.iter().any(has_it))
            }
            (Some(_), _) => false,
            // A list does not say on which site a user name is.
            (None, Likeness::Same) => was_corrected || is_listed && is_unrivalled(),
            (None, _) => {
                let fills_a_gap = |own: &Sighting| {
                    (likeness == Likeness::Short
                        || likeness == Likeness::Slip && own.rating.is_some())
                        && own.fills_a_gap_in(seen)
                };
                (was_corrected || always(&fills_a_gap)) && is_unrivalled()
            }
        }
    }
}

impl Census {
    fn read(games: &Games) -> Result<Census> {
        let mut all = Census::default();
        for number in games.numbers()? {
            let history = games.history(number)?;
            let newest = history.iter().map(|version| version.time()).max();
            for version in &history {
                let (stored, told) = (version.to_stored(), &version.record.game);
                let game = games.filed(&stored);
                for event in told.event_name().into_iter().chain(stored.event.as_deref()) {
                    all.events.entry(fold_name(event)).or_default().insert(number);
                }
                for side in Color::ALL.into_iter().filter(|&own| !game.players[own].is_anonymous())
                {
                    all.sightings.entry(Label::of(&told.players[side])).or_default();
                    all.sightings.entry(Label::of(&game.players[side])).or_default().push(
                        Sighting {
                            game: number,
                            is_outdated: Some(version.time()) < newest,
                            event: game.event_key(),
                            round: game.round(),
                            rating: game.players[side].rating,
                            opponent: game.players[!side].name.clone(),
                        },
                    );
                }
            }
        }
        let listed = RefCell::new(BTreeSet::new());
        lists::have_row(games, |name, fide_id| {
            if !is_fault(name) && (fide_id.is_some() || !is_placeholder(name)) {
                listed.borrow_mut().insert(row(name, fide_id));
            }
            false
        })?;
        all.listed = listed.into_inner();
        for label in &all.listed {
            all.sightings.entry(label.clone()).or_default();
        }
        Ok(all)
    }

    fn of(&self, label: &Label) -> &[Sighting] {
        self.sightings.get(label).map_or(&[], Vec::as_slice)
    }

    /// The labels of someone who is only in games that do not count, or only in a list.
    fn called(&self, name: &str) -> Result<BTreeSet<Label>, StoreError> {
        let (wanted, terms) = (fold_name(name), search_terms(name));
        let mut found = Vec::from_iter(self.sightings.keys().filter(|own| own.is_called(&wanted)));
        if found.is_empty() && !terms.is_empty() {
            found.extend(self.listed.iter().filter(|own| search_terms(&own.name) == terms));
        }
        let ids =
            BTreeSet::from_iter(found.iter().filter_map(|own| Some(own.fide_id?.to_string())));
        let accounts = found.iter().filter(|own| own.platform != Platform::Other);
        let accounts =
            accounts.map(|own| format!("{}:{}", own.platform.name(), fold_name(&own.name)));
        match [ids, accounts.collect()].into_iter().find(|handles| handles.len() > 1) {
            Some(handles) => {
                let quoted = handles.iter().map(|handle| format!("\"{handle}\""));
                Err(StoreError::Several(name.into(), quoted.collect()))
            }
            None => Ok(found.into_iter().cloned().collect()),
        }
    }
}

impl Sighting {
    /// Whether one of these is in its place, in another record of its game.
    fn is_a_version_of(&self, seen: &[&Sighting]) -> bool {
        seen.iter().any(|own| own.game == self.game && own.opponent == self.opponent)
    }

    /// Whether it has their rating in one of their events, in a round that they lack.
    fn fills_a_gap_in(&self, seen: &[&Sighting]) -> bool {
        let in_event = || seen.iter().filter(|own| own.event.is_some() && own.event == self.event);
        in_event().any(|own| own.rating == self.rating)
            && in_event().all(|own| own.round != self.round)
    }
}

/// What a list says of a cell that could not be read begins by quoting it.
fn is_fault(text: &str) -> bool {
    text.starts_with('"')
}

/// A name on no site.
pub(super) fn row(name: &str, fide_id: Option<u64>) -> Label {
    Label { name: name.into(), fide_id, platform: Platform::Other }
}
