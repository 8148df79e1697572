//! Who is in a store, and the corrections that set it right.

use std::collections::{BTreeSet, HashSet};

use kempelen_games::{Game, Platform, fold_name, is_placeholder};
use serde::Serialize;
use shakmaty::Color;

use super::{
    action::Action,
    catalogue::{Catalogue, Identity, Listing},
    correction::{Label, Mark, Rule},
    games::Games,
    history::{self, GameRecord},
    scope::suggestions,
};
use crate::{
    error::{Result, StoreError},
    text::printable,
};

/// One named player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Person {
    pub name: String,
    pub fide_id: Option<u64>,
    /// `lichess`, `chesscom`, `server` or `other`.
    pub site: &'static str,
    pub games: usize,
    pub events: usize,
    pub from: Option<String>,
    pub to: Option<String>,
}

/// Some of the games: those of these events, and those with these numbers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Part<'a> {
    pub events: &'a [String],
    pub numbers: &'a [usize],
}

/// Whom a user means by a name. Namesakes whom only their ratings tell apart are one.
pub(super) struct Subject {
    pub label: Label,
    /// All that the games call them, folded.
    pub labels: BTreeSet<Label>,
    /// Among the listings.
    places: BTreeSet<usize>,
    /// With the games' numbers.
    pub sides: HashSet<(usize, Color)>,
}

impl Person {
    pub(super) fn all(catalogue: &Catalogue) -> Vec<Person> {
        let person = |identity: &Identity| {
            let played = || identity.sides.iter().map(|&(place, _)| &catalogue.listings[place]);
            let dates = || played().filter_map(|listing| listing.traits.date);
            let Label { name, fide_id, platform } = label_of(identity);
            Person {
                name,
                fide_id,
                site: platform.name(),
                games: identity.sides.len(),
                events: BTreeSet::from_iter(played().map(|listing| &listing.event)).len(),
                from: dates().min().map(|date| date.to_string()),
                to: dates().max().map(|date| date.to_string()),
            }
        };
        let mut people = Vec::from_iter(named(catalogue).map(person));
        people.sort_by_cached_key(|person| fold_name(&person.name));
        people
    }
}

impl Subject {
    /// By a whole name in any spelling that the games have, a FIDE ID, or a handle with a site.
    pub fn find(catalogue: &Catalogue, wanted: &str) -> Result<Subject, StoreError> {
        let folded = fold_name(wanted);
        let fits = |label: &Label| label.is_called(&folded);
        let mut found =
            Vec::from_iter(named(catalogue).filter(|identity| identity.labels.iter().any(fits)));
        // On some servers, names that differ only in case or spacing are two accounts.
        let is_exact = |own: &&Identity| own.name == wanted.trim_start_matches("server:");
        if found.iter().all(|own| own.labels[0].platform == Platform::Server)
            && found.iter().any(is_exact)
        {
            found.retain(is_exact);
        }
        // Whoever has an ID goes by that, so a handle with a site means the one without.
        let has_id = |identity: &&Identity| label_of(identity).fide_id.is_some();
        if folded.contains(':') && !found.iter().all(has_id) {
            found.retain(|identity| !has_id(identity));
        }
        let labels = BTreeSet::from_iter(found.iter().map(|identity| label_of(identity)));
        match Vec::from_iter(labels)[..] {
            [] => {
                let near =
                    suggestions(wanted, named(catalogue).map(|identity| identity.name.as_str()));
                Err(StoreError::Nobody { name: wanted.into(), near })
            }
            [ref label] => Ok(Subject {
                label: label.clone(),
                labels: found
                    .iter()
                    .flat_map(|identity| &identity.labels)
                    .map(Label::folded)
                    .collect(),
                places: found
                    .iter()
                    .flat_map(|identity| &identity.sides)
                    .map(|side| side.0)
                    .collect(),
                sides: found
                    .iter()
                    .flat_map(|identity| &identity.sides)
                    .map(|&(place, side)| (catalogue.listings[place].number, side))
                    .collect(),
            }),
            ref several => {
                let handle = |label: &Label| match label.fide_id.map(|id| id.to_string()) {
                    Some(id) if id != folded => format!("\"{id}\""),
                    _ => format!("\"{}:{}\"", label.platform.name(), label.name),
                };
                Err(StoreError::Several(wanted.into(), several.iter().map(handle).collect()))
            }
        }
    }

    pub fn has_any(&self, sides: &[(usize, Color)]) -> bool {
        sides.iter().any(|side| self.sides.contains(side))
    }

    /// Who is to have their games at `places`: the holder of a name, or else someone new with this ID.
    fn heir(
        &self,
        catalogue: &Catalogue,
        name: &str,
        places: &BTreeSet<usize>,
        fide_id: Option<u64>,
    ) -> Result<Label, StoreError> {
        let refuse = |why| Err(StoreError::Refused(why));
        match Subject::find(catalogue, name) {
            Err(StoreError::Nobody { .. }) if is_placeholder(name) => refuse("that is no name"),
            Err(StoreError::Nobody { .. }) => {
                Ok(Label { name: printable(name.trim()).into(), fide_id, ..self.label })
            }
            Ok(heir) if heir.label == self.label => refuse(
                "both names are of one player; a namesake needs their own, such as \"Alder, Ann (Leeds)\"",
            ),
            Ok(heir) if !heir.places.is_disjoint(places) => {
                refuse("the two have played each other, so they are not one player")
            }
            heir => heir.map(|heir| heir.label),
        }
    }

    /// A merge of their games at `places`.
    fn rule(&self, catalogue: &Catalogue, places: &BTreeSet<usize>, to: Label) -> Rule {
        Rule {
            name: self.label.name.clone(),
            from: self.labels.clone(),
            games: places.iter().map(|&place| catalogue.listings[place].number).collect(),
            events: None,
            to,
            mark: Mark::default(),
        }
    }
}

impl Part<'_> {
    /// Those of some places among the listings that are in this part. Each event and number must have one.
    pub(super) fn among(
        &self,
        listings: &[Listing],
        places: &BTreeSet<usize>,
        whose: &str,
    ) -> Result<BTreeSet<usize>, StoreError> {
        let mut all = BTreeSet::new();
        let mut take = |holds: &dyn Fn(&Listing) -> bool, what: String| {
            let found = Vec::from_iter(places.iter().filter(|&&place| holds(&listings[place])));
            all.extend(found.iter().copied());
            if found.is_empty() { Err(StoreError::NoSuchGames(what)) } else { Ok(()) }
        };
        for (event, folded) in self.events.iter().map(|event| (event, fold_name(event))) {
            take(
                &|listing| listing.is_of(&folded),
                format!("games{whose} in the event \"{event}\""),
            )?;
        }
        for &number in self.numbers {
            take(&|listing| listing.number == number, format!("game {number}{whose}"))?;
        }
        Ok(all)
    }
}

pub(super) fn merge(games: &Games, name: &str, into: &str) -> Result<usize> {
    let catalogue = Catalogue::read(games)?;
    let subject = Subject::find(&catalogue, name)?;
    let to = subject.heir(&catalogue, into, &subject.places, subject.label.fide_id)?;
    games.log.append(&Action::Merge(subject.rule(&catalogue, &subject.places, to)))?;
    Ok(subject.places.len())
}

pub(super) fn split(games: &Games, name: &str, part: Part, namesake: &str) -> Result<usize> {
    let catalogue = Catalogue::read(games)?;
    let subject = Subject::find(&catalogue, name)?;
    let places =
        part.among(&catalogue.listings, &subject.places, &format!(" of {}", subject.label.name))?;
    let to = subject.heir(&catalogue, namesake, &places, None)?;
    let events = Some(part.events.iter().map(|event| fold_name(event)).collect());
    games.log.append(&Action::Split(Rule { events, ..subject.rule(&catalogue, &places, to) }))?;
    Ok(places.len())
}

pub(super) fn mark(games: &Games, name: &str, mark: Mark) -> Result<()> {
    if mark == Mark::default() {
        return Err(StoreError::Refused("a mark must say something").into());
    } else if mark.rating.is_some_and(|rating| !(100..=4500).contains(&rating)) {
        return Err(StoreError::Refused("a rating lies between 100 and 4500").into());
    }
    let catalogue = Catalogue::read(games)?;
    let subject = Subject::find(&catalogue, name)?;
    let rule = subject.rule(&catalogue, &subject.places, subject.label.clone());
    games.log.append(&Action::Mark(Rule { mark, ..rule })).map(drop)
}

pub(super) fn drop_games(games: &Games, part: Part) -> Result<usize> {
    let listings = Catalogue::read(games)?.listings;
    let places = part.among(&listings, &(0..listings.len()).collect(), "")?;
    let numbers = places.iter().map(|&place| listings[place].number).collect();
    games.log.append(&Action::Drop { games: numbers }).map(|_| places.len())
}

pub(super) fn replace(games: &Games, number: usize, mut game: Game) -> Result<()> {
    games.row(number)?.ok_or_else(|| StoreError::NoSuchGames(format!("game {number}")))?;
    game.set_index(number);
    let mut record = GameRecord::of(game);
    record.scrub_like(&games.history(number)?);
    record.insert(games.connection, games.is_casebook)?;
    games.index(number, &record.game, &Default::default())?;
    let entry = games.log.append(&Action::Replacement { game: number })?;
    history::tell(games.connection, number, entry, record.id)
}

fn named(catalogue: &Catalogue) -> impl Iterator<Item = &Identity> {
    catalogue.identities.iter().filter(|identity| !identity.is_anonymous)
}

pub(super) fn label_of(identity: &Identity) -> Label {
    let fide_id = identity.labels.iter().find_map(|label| label.fide_id);
    Label { name: identity.name.clone(), fide_id, platform: identity.labels[0].platform }
}
