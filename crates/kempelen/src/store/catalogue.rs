//! Who played which game, from the summaries alone.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    sync::Arc,
};

use kempelen_games::{
    Appearance, Finding, IdentityResolver, RoundsADay, fold_name, is_placeholder,
};
use rusqlite::{OptionalExtension, Row};
use shakmaty::Color;

use super::{
    correction::{Corrections, Label},
    games::{Games, bit},
    summary::{Summary, Traits, place_of},
    typos,
};
use crate::error::Result;

const SUMMARIES: &str = "SELECT game, event, hidden, summary FROM summary";

/// The games that count, and their players.
#[derive(Default)]
pub(super) struct Catalogue {
    /// In the order of their numbers.
    pub listings: Vec<Listing>,
    pub identities: Vec<Identity>,
    pub findings: Vec<Finding>,
}

/// One game.
pub(super) struct Listing {
    pub number: usize,
    pub traits: Traits,
    /// Whether its speed is no longer the game's own.
    pub has_other_speed: bool,
    /// Its event's key.
    pub event: Option<Arc<str>>,
    event_tag: Option<Arc<str>>,
    /// The bits of the sides that were erased, or are analysed in another part.
    hidden: u8,
    /// Places among the identities, and before those are known among the appearances.
    players: [u32; 2],
}

/// One person, as far as the games tell.
pub(super) struct Identity {
    pub name: String,
    pub is_anonymous: bool,
    /// All that the games call them.
    pub labels: Vec<Label>,
    /// Places among the listings.
    pub sides: Vec<(usize, Color)>,
}

/// A catalogue that is being read. Equal appearances and events are held once.
#[derive(Default)]
struct Draft {
    listings: Vec<Listing>,
    appearances: HashMap<Appearance, u32>,
    events: HashSet<Arc<str>>,
}

impl Listing {
    pub fn is_hidden(&self, side: Color) -> bool {
        self.hidden & bit(side) != 0
    }

    /// A place among the identities.
    pub fn player(&self, side: Color) -> usize {
        self.players[place_of(side)] as usize
    }

    pub fn is_of(&self, folded_event: &str) -> bool {
        [&self.event, &self.event_tag].iter().any(|own| own.as_deref() == Some(folded_event))
    }
}

impl Catalogue {
    pub fn read(games: &Games) -> Result<Catalogue> {
        if let Some(numbers) = games.focus {
            return Catalogue::of_games(games, numbers);
        }
        let (mut draft, mut query) =
            (Draft::default(), games.connection.prepare(&format!("{SUMMARIES} ORDER BY game"))?);
        query.query_and_then([], |row| draft.push(row))?.collect::<Result<()>>()?;
        Ok(draft.finish(&games.corrections))
    }

    /// Only these games, and the others of their events.
    pub fn of_events(games: &Games, numbers: &BTreeSet<usize>) -> Result<Catalogue> {
        let (mut all, mut events) = (numbers.clone(), HashSet::new());
        let mut event_of = games.connection.prepare("SELECT event FROM summary WHERE game = ?")?;
        for &number in numbers {
            events.insert(
                event_of
                    .query_row([number as i64], |row| row.get::<_, Option<String>>(0))
                    .optional()?
                    .flatten(),
            );
        }
        for event in events {
            all.extend(games.query_numbers("SELECT game FROM summary WHERE event = ?", [event])?);
        }
        Catalogue::of_games(games, &all)
    }

    fn of_games(games: &Games, numbers: &BTreeSet<usize>) -> Result<Catalogue> {
        let (mut draft, mut query) =
            (Draft::default(), games.connection.prepare(&format!("{SUMMARIES} WHERE game = ?"))?);
        for &number in numbers {
            query
                .query_and_then([number as i64], |row| draft.push(row))?
                .collect::<Result<()>>()?;
        }
        Ok(draft.finish(&games.corrections))
    }
}

impl Draft {
    fn push(&mut self, row: &Row) -> Result<()> {
        let Summary { traits, appearances, event_tag } =
            Summary::from_bytes(&row.get::<_, Vec<u8>>(3)?)?;
        let [event, event_tag] = [row.get(1)?, event_tag].map(|name: Option<String>| {
            let name = self.events.get(name.as_deref()?).cloned().or(name.map(Arc::from))?;
            self.events.insert(name.clone());
            Some(name)
        });
        let players = appearances.map(|appearance| {
            let next = self.appearances.len() as u32;
            *self.appearances.entry(appearance).or_insert(next)
        });
        let (number, hidden) = (row.get::<_, i64>(0)? as usize, row.get(2)?);
        self.listings.push(Listing {
            number,
            traits,
            has_other_speed: false,
            event,
            event_tag,
            hidden,
            players,
        });
        Ok(())
    }

    fn finish(self, corrections: &Corrections) -> Catalogue {
        let (mut listings, mut appearances) = (self.listings, Vec::from_iter(&self.appearances));
        appearances.sort_unstable_by_key(|&(_, place)| place);
        let appearances = Vec::from_iter(appearances.into_iter().map(|(appearance, _)| appearance));
        correct_speeds(&mut listings, &appearances);

        let (resolver, mut identities) =
            (resolve(&appearances, corrections), Vec::<Identity>::new());
        let mut places = HashMap::new();
        let identity_of = Vec::from_iter(appearances.iter().map(|&appearance| {
            let place = *places.entry(resolver.identify(appearance)).or_insert_with_key(|id| {
                let name =
                    Some(resolver.name(id)).filter(|&name| name != "?").unwrap_or(&appearance.name);
                let is_anonymous = appearance.fide_id.is_none() && is_placeholder(name);
                identities.push(Identity {
                    name: name.into(),
                    is_anonymous,
                    labels: Vec::new(),
                    sides: Vec::new(),
                });
                identities.len() - 1
            });
            let (labels, label) = (&mut identities[place].labels, Label::from(appearance));
            if let Err(at) = labels.binary_search(&label) {
                labels.reserve_exact(1);
                labels.insert(at, label);
            }
            place as u32
        }));
        for (place, listing) in listings.iter_mut().enumerate() {
            listing.players = listing.players.map(|appearance| identity_of[appearance as usize]);
            Color::ALL
                .into_iter()
                .for_each(|side| identities[listing.player(side)].sides.push((place, side)));
        }
        let is_settled = |finding: &Finding| match finding {
            Finding::SuggestedMerge { names } => corrections.splits().any(|(from, to)| {
                [&from.name, &fold_name(&to.name)]
                    .iter()
                    .all(|&own| names.iter().any(|name| fold_name(name) == *own))
            }),
            _ => false,
        };
        let mut catalogue =
            Catalogue { listings, identities, findings: resolver.findings().to_vec() };
        let is_known = |new: &Finding| {
            let is_about_them =
                |own: &Finding| new.names().iter().all(|name| own.names().contains(name));
            resolver.findings().iter().any(is_about_them)
        };
        let typos = typos::suggestions(&catalogue);
        catalogue.findings.extend(typos.into_iter().filter(|new| !is_known(new)));
        catalogue.findings.retain(|finding| !is_settled(finding));
        catalogue
    }
}

/// A namesake whom the user split off stays apart, however alike the two names are.
fn resolve(appearances: &[&Appearance], corrections: &Corrections) -> IdentityResolver {
    let resolver = IdentityResolver::resolve(appearances.iter().copied());
    if corrections.splits().next().is_none() {
        return resolver;
    }
    let label = |appearance: &Appearance| Label::from(appearance).folded();
    let ids: HashMap<_, _> =
        appearances.iter().map(|&own| (label(own), resolver.identify(own))).collect();
    let splits = corrections.splits().map(|(from, to)| (from, to.folded()));
    let joined = splits.filter(|(from, to)| ids.contains_key(to) && ids.get(*from) == ids.get(to));
    let apart = HashSet::<Label>::from_iter(joined.map(|(_, to)| to));
    if apart.is_empty() {
        return resolver;
    }
    IdentityResolver::resolve(
        appearances.iter().copied().filter(|own| !apart.contains(&label(own))),
    )
}

/// Where the tags left the speed to a guess, the rounds that the event plays on a day tell more.
fn correct_speeds(listings: &mut [Listing], appearances: &[&Appearance]) {
    let mut events = HashMap::<_, Vec<&Appearance>>::new();
    for listing in listings.iter() {
        let white = appearances[listing.players[0] as usize];
        if let Some(event) = listing.event.clone().filter(|_| white.round.is_some()) {
            events.entry(event).or_default().push(white);
        }
    }
    let rounds =
        events.into_iter().filter_map(|(event, sides)| Some((event, RoundsADay::of(sides)?)));
    let rounds: HashMap<_, _> = rounds.collect();
    for listing in listings {
        if let Some(rounds) = listing.event.as_ref().and_then(|event| rounds.get(event)) {
            let speed = rounds.correct(listing.traits.speed);
            listing.has_other_speed = std::mem::replace(&mut listing.traits.speed, speed) != speed;
        }
    }
}
