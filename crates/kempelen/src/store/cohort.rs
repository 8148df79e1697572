//! The players of one job, each with the games that count for it.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, HashSet},
    path::PathBuf,
};

use kempelen_games::{Exclusion, Finding, Inferred};
use shakmaty::Color;

use super::{
    adding::Session,
    aliases::{Aliases, Nameless},
    cases,
    catalogue::{Catalogue, Listing},
    disclosure,
    games::Games,
    lists::{Lists, with_chosen_columns},
    scope::Scope,
    summary::{Traits, place_of},
    view::View,
};
use crate::{
    case::Case,
    error::{Error, Result, StoreError},
    note::{Note, Notes},
    progress::Progress,
};

/// Sides of games for each thread in a batch: enough that threads seldom wait for the last player.
const BATCH: usize = 2000;

/// Each leaves out all that the ones before it do, and more.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Purpose {
    List,
    /// Predictions and features: no disputed records.
    Moves,
    /// No Chess960, and in a casebook no nameless side.
    Rate,
    /// No game in progress.
    Coach,
    /// No excluded side, and no correspondence game beside live ones.
    Screen,
}

pub(crate) struct Cohort {
    /// The busiest first, who need the most memory while the results have taken none.
    pub members: Vec<Member>,
    /// Those of their games, in order.
    pub numbers: Vec<usize>,
    /// For a rating or a coaching, those of all games with a round in the same events.
    pub events: Vec<usize>,
    pub view: View,
    pub notes: Notes,
    pub lists: Vec<PathBuf>,
    /// In words.
    pub filters: Vec<String>,
    /// For a screen, the earliest first.
    pub cases: Vec<Case>,
}

/// One player in one pool.
pub(crate) struct Member {
    pub name: String,
    /// With the games' numbers.
    pub sides: Vec<(usize, Color)>,
    pub moves: u64,
}

/// A place among the identities, and sides with places among the listings.
type IdentitySides = (usize, Vec<(usize, Color)>);

impl Member {
    pub fn numbers(members: &[Member]) -> Vec<usize> {
        let mut numbers =
            Vec::from_iter(members.iter().flat_map(|member| &member.sides).map(|side| side.0));
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }
}

impl Cohort {
    pub(super) fn select(
        (games, session): (&Games, &Session),
        scope: &Scope,
        purpose: Purpose,
        anonymise: bool,
        progress: &dyn Progress,
    ) -> Result<Cohort> {
        let nameless = Nameless::new(progress);
        let progress: &dyn Progress = if anonymise { &nameless } else { progress };
        let (mut catalogue, mut notes) = (Catalogue::read(games)?, session.notes.clone());
        for Listing { traits, has_other_speed, .. } in &mut catalogue.listings {
            traits.pool = scope.pool.map_or(traits.pool, Inferred::known);
            traits.speed = scope.speed.map_or(traits.speed, Inferred::known);
            *has_other_speed |= scope.speed.is_some();
        }
        let (listings, all) = (&catalogue.listings, (games, &catalogue));
        let admitted = scope.admitted(listings)?;
        if scope.filter.has_dates() {
            notes.add(Note::Undated {
                games: listings.iter().filter(|game| game.traits.date.is_none()).count(),
            });
        }
        let mut players = match candidates(all, &admitted, (scope, session), purpose, progress) {
            Err(Error::NoPlayer { .. }) if session.may_be_empty && purpose > Purpose::List => {
                Vec::new()
            }
            players => players?,
        };
        let left_out = leave_out(all, &mut players, purpose)?;
        scope.keep_latest(all, &mut players)?;
        players.retain(|(_, sides)| !sides.is_empty());
        if players.is_empty() && !session.may_be_empty && purpose > Purpose::List {
            return Err(why_empty(listings, &left_out));
        }
        notes.extend(left_out);
        if let ([(player, _)], Purpose::Screen) = (&players[..], purpose) {
            notes.extend(disclosure::notes(games, &catalogue, &catalogue.identities[*player])?);
        }

        let mut view = View::new(scope.pool, listings, Lists::read(games, &catalogue)?);
        if let Some(list) = &scope.ratings {
            let wanted = listings.iter().zip(&admitted).filter(|(_, is_admitted)| **is_admitted);
            let numbers = wanted.map(|(listing, _)| listing.number).collect();
            let list = with_chosen_columns(games, list, progress)?;
            notes.add(view.lists.push(all, numbers, (&list, session.may_be_empty), progress)?);
        }
        view.aliases = anonymise.then(|| Aliases::new(&catalogue, &admitted));
        notes.extend(identity_notes(&catalogue, &players, anonymise));
        let places =
            BTreeSet::from_iter(players.iter().flat_map(|(_, sides)| sides).map(|side| side.0));
        places.iter().for_each(|&place| notes.extend(assumptions(listings[place].traits, purpose)));

        let mut members = members(&catalogue, players, &view);
        members.sort_by_key(|member| Reverse(member.sides.len()));
        if let Some(share) = &scope.share {
            let mut ranks = 0..;
            members
                .retain(|member| ranks.next().is_some_and(|rank| share.has(rank, &member.sides)));
        }
        // A filter on files leaves other people's games unread, and a casebook must give the same.
        let is_whole = session.filters.is_empty() && scope.filter.description().is_none();
        let has_estimates = matches!(purpose, Purpose::Rate | Purpose::Coach);
        let played = places.iter().filter(|_| has_estimates && is_whole);
        let played =
            HashSet::<_>::from_iter(played.filter_map(|&own| listings[own].event.as_ref()));
        let beside = listings.iter().zip(&admitted).filter(|&(own, &is_admitted)| {
            is_admitted
                && own.traits.round.and(own.event.as_ref()).is_some_and(|own| played.contains(own))
        });
        // Only each player's first games count for a field, so the order must not be that of the files.
        let mut beside = Vec::from_iter(beside.map(|(own, _)| own));
        let name = |own: &Listing, side| &catalogue.identities[own.player(side)].name;
        beside.sort_by_key(|own| (own.traits.round, Color::ALL.map(|side| name(own, side))));
        let beside = beside.into_iter().map(|own| own.number).collect();
        let events = scope
            .events
            .iter()
            .map(|event| if anonymise { "one event".into() } else { format!("of {event}") });
        let filters =
            session.filters.iter().cloned().chain(scope.filter.description()).chain(events);
        let list = scope.ratings.iter().map(|list| &list.path);
        Ok(Cohort {
            members,
            numbers: places.into_iter().map(|place| listings[place].number).collect(),
            events: beside,
            view,
            notes,
            lists: session.lists.iter().chain(list).cloned().collect(),
            filters: BTreeSet::from_iter(filters).into_iter().collect(),
            cases: if purpose == Purpose::Screen {
                cases::read(games, &catalogue)?
            } else {
                Vec::new()
            },
        })
    }

    /// Keeps only the busiest players, each with the games that were added last.
    pub fn keep_sample(&mut self, players: usize, games: usize) {
        self.members.truncate(players);
        for Member { sides, moves, .. } in &mut self.members {
            let all = sides.len();
            sides.drain(..all.saturating_sub(games));
            *moves = *moves * sides.len() as u64 / all as u64;
        }
        self.numbers = Member::numbers(&self.members);
    }

    /// For the current thread pool.
    pub fn batches(&self) -> impl Iterator<Item = &[Member]> {
        let (mut rest, full) = (&self.members[..], BATCH * rayon::current_num_threads());
        std::iter::from_fn(move || {
            let mut sides = 0;
            let has_room = |member: &&Member| {
                sides += member.sides.len();
                sides - member.sides.len() < full
            };
            let length = rest.iter().take_while(has_room).count();
            rest.split_off(..length).filter(|batch| !batch.is_empty())
        })
    }
}

fn candidates(
    (games, catalogue): (&Games, &Catalogue),
    admitted: &[bool],
    (scope, session): (&Scope, &Session),
    purpose: Purpose,
    progress: &dyn Progress,
) -> Result<Vec<IdentitySides>> {
    let Catalogue { listings, identities, .. } = catalogue;
    let sides = |player: usize| {
        let is_shown = move |&(place, side): &(usize, Color)| {
            admitted[place] && (purpose == Purpose::List || !listings[place].is_hidden(side))
        };
        identities[player].sides.iter().copied().filter(is_shown)
    };
    let is_added = |listing: &&Listing| session.added.contains(&listing.number);
    let added = listings.iter().filter(|_| scope.current).filter(is_added);
    let events = HashSet::<&str>::from_iter(added.filter_map(|listing| listing.event.as_deref()));
    let is_current = |listing: &Listing| {
        !scope.current
            || is_added(&listing)
            || listing.event.as_deref().is_some_and(|own| events.contains(own))
    };
    let is_candidate = |&player: &usize| {
        let is_nameless =
            identities[player].is_anonymous && games.is_casebook && purpose >= Purpose::Rate;
        let is_meant = |(place, side): (usize, Color)| {
            scope.side.is_none_or(|meant| meant == (listings[place].number, side))
        };
        !is_nameless && sides(player).any(|side| is_current(&listings[side.0]) && is_meant(side))
    };
    let candidates = (0..identities.len()).filter(is_candidate).collect();
    let chosen = scope.choose((games, catalogue), candidates, progress)?;
    Ok(chosen.into_iter().map(|player| (player, sides(player).collect())).collect())
}

/// Takes away the sides that do not count for the purpose, and tells of them.
fn leave_out(
    (games, catalogue): (&Games, &Catalogue),
    players: &mut [IdentitySides],
    purpose: Purpose,
) -> Result<Vec<Note>> {
    let (earlier, later): (HashSet<usize>, HashSet<usize>) =
        games.disputes()?.into_iter().map(|[earlier, later]| (earlier, later)).unzip();
    let reason = |Listing { number, traits, .. }: &Listing, side: Color| match traits.exclusions
        [place_of(side)]
    {
        // A casebook lists both, for its owner to drop one.
        _ if later.contains(number) && (purpose > Purpose::List || !games.is_casebook) => {
            Some(Note::Disputed { games: 1 })
        }
        _ if earlier.contains(number) && purpose >= Purpose::Moves => {
            Some(Note::Disputed { games: 1 })
        }
        _ if traits.is_chess960 && purpose >= Purpose::Rate => Some(Note::Chess960 { games: 1 }),
        _ if traits.is_in_progress && purpose >= Purpose::Coach => {
            Some(Note::Excluded { reason: Exclusion::InProgress, games: 1 })
        }
        reason => reason
            .filter(|_| purpose == Purpose::Screen)
            .map(|reason| Note::Excluded { reason, games: 1 }),
    };
    let (mut left_out, traits) = (BTreeMap::new(), |place: usize| catalogue.listings[place].traits);
    for (_, sides) in players {
        sides.retain(|&(place, side)| {
            reason(&catalogue.listings[place], side)
                .map(|note| left_out.insert(place, note))
                .is_none()
        });
        let live =
            sides.iter().map(|side| traits(side.0)).filter(|traits| !traits.is_correspondence);
        let live_pools = BTreeSet::from_iter(live.map(|traits| traits.pool.value));
        let is_daily = |&mut (place, _): &mut (usize, Color)| {
            purpose == Purpose::Screen
                && traits(place).is_correspondence
                && live_pools.contains(&traits(place).pool.value)
        };
        left_out.extend(
            sides.extract_if(.., is_daily).map(|side| (side.0, Note::Correspondence { games: 1 })),
        );
    }
    Ok(Notes::from_iter(left_out.into_values()).sorted())
}

fn why_empty(listings: &[Listing], left_out: &[Note]) -> Error {
    match left_out {
        _ if listings.is_empty() => {
            StoreError::Refused("it has no games; name files to add").into()
        }
        [] => Error::Refused(
            "no named player is left to list; `kempelen casebook players` shows who is there"
                .into(),
        ),
        notes => {
            let notes = Vec::from_iter(notes.iter().map(Note::to_string));
            Error::Refused(format!("no game is left to analyse. {}", notes.join(" ")))
        }
    }
}

/// The findings about these players.
fn identity_notes(catalogue: &Catalogue, players: &[IdentitySides], anonymise: bool) -> Vec<Note> {
    let names = HashSet::<&String>::from_iter(
        players.iter().map(|&(player, _)| &catalogue.identities[player].name),
    );
    let note = |finding: &Finding| match finding {
        _ if anonymise => Note::HiddenIdentities,
        Finding::JoinedWithoutId { name, .. } => {
            Note::JoinedWithoutId { players: vec![name.clone()] }
        }
        _ => Note::Identity(finding.clone()),
    };
    let findings = catalogue.findings.iter();
    findings
        .filter(|finding| finding.names().iter().any(|name| names.contains(name)))
        .map(note)
        .collect()
}

fn assumptions(traits: Traits, purpose: Purpose) -> impl Iterator<Item = Note> {
    let Traits { pool, speed, .. } = traits;
    let notes = [
        pool.guessed.then_some(Note::AssumedPool { pool: pool.value, games: 1 }),
        speed.guessed.then_some(Note::AssumedSpeed { speed: speed.value, games: 1 }),
        traits.has_late_ratings.then_some(Note::RatingsAfterTheGame),
        (traits.is_casual && purpose == Purpose::Screen).then_some(Note::Casual { games: 1 }),
    ];
    notes.into_iter().flatten()
}

fn members(catalogue: &Catalogue, players: Vec<IdentitySides>, view: &View) -> Vec<Member> {
    let mut members = Vec::new();
    for (player, mut sides) in players {
        let listing = |&(place, _): &(usize, Color)| &catalogue.listings[place];
        let alias = view
            .aliases
            .as_ref()
            .map(|aliases| aliases.name(listing(&sides[0]).number, sides[0].1));
        let name = alias.unwrap_or(&catalogue.identities[player].name);
        sides.sort_by_key(|side| listing(side).traits.pool.value);
        let pools =
            sides.chunk_by(|a, b| listing(a).traits.pool.value == listing(b).traits.pool.value);
        members.extend(pools.map(|sides| {
            Member {
                name: name.into(),
                sides: sides.iter().map(|side| (listing(side).number, side.1)).collect(),
                moves: sides
                    .iter()
                    .map(|side| u64::from(listing(side).traits.moves[place_of(side.1)]))
                    .sum(),
            }
        }));
    }
    members
}
