//! Who met whom in which round, and what that shows about namesakes.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::{
    Appearance, Date, Platform,
    appearance::{NAMESAKE_GAP, name_hash},
    fold_name,
};

/// Events of one name whose rounds lie further apart are different editions.
const MAX_DAYS_APART: u32 = 31;
/// One person's ratings in two events of one year hardly ever lie this far apart.
const EVENT_GAP: u16 = 600;

/// One side of a game over the board.
#[derive(Clone, Copy)]
pub(crate) struct Pairing<'a> {
    pub appearance: &'a Appearance,
    /// The player's [`name_hash`].
    pub player: u64,
    /// Numbers follow the order of the events' keys.
    pub event: Option<usize>,
    /// None also where the event's round tags are placeholders.
    pub round: Option<u32>,
}

impl<'a> Pairing<'a> {
    /// Sorted by event, round, date and player.
    pub fn all(appearances: &[&'a Appearance]) -> Vec<Self> {
        let named = appearances
            .iter()
            .filter(|side| side.platform == Platform::Other && side.unidentified.is_none());
        let names = BTreeSet::from_iter(named.clone().filter_map(|side| side.event.as_deref()));
        let keys = Vec::from_iter(BTreeSet::from_iter(names.iter().map(|name| fold_name(name))));
        let numbers: HashMap<_, _> = names
            .into_iter()
            .map(|name| (name, keys.binary_search(&fold_name(name)).ok()))
            .collect();
        let mut all = Vec::from_iter(named.map(|&appearance| {
            let event = appearance.event.as_deref().and_then(|name| numbers[name]);
            let player = name_hash(&fold_name(&appearance.name), appearance.fide_id);
            Self { appearance, player, event, round: event.and(appearance.round) }
        }));
        all.sort_unstable_by_key(|side| (side.occasion(), side.appearance));
        for event in all.chunk_by_mut(|a, b| a.event == b.event) {
            if has_placeholder_rounds(event) {
                event.iter_mut().for_each(|side| side.round = None);
            }
        }
        all
    }

    /// Whether one person cannot have played both. A match or a double round has one opponent.
    pub fn is_simultaneous(&self, other: &Self) -> bool {
        let (own, others) = (self.appearance, other.appearance);
        let days = |date: Date| Some(u32::from(date.year) * 365 + u32::from(date.month?) * 30);
        let is_same_edition = own.date.zip(others.date).is_none_or(|(a, b)| {
            days(a).zip(days(b)).map_or(a.year == b.year, |(a, b)| a.abs_diff(b) <= MAX_DAYS_APART)
        });
        // One record of a game may have the IDs, and another not.
        let lacks_id = |one: &Appearance, other: &Appearance| one.opponent == other.opponent_name;
        let has_one_opponent = own.opponent.and(others.opponent).is_some()
            && (own.opponent == others.opponent || lacks_id(own, others) || lacks_id(others, own));
        self.round.is_some()
            && (self.event, self.round) == (other.event, other.round)
            && !has_one_opponent
            && is_same_edition
    }

    fn occasion(&self) -> (Option<usize>, Option<u32>, Option<Date>, u64) {
        (self.event, self.round, self.appearance.date, self.player)
    }
}

/// The sides of each name in each round and day.
fn by_occasion<'a, 'b>(all: &'b [Pairing<'a>]) -> impl Iterator<Item = &'b [Pairing<'a>]> {
    all.chunk_by(|a, b| a.occasion() == b.occasion()).filter(|sides| sides[0].round.is_some())
}

fn opponents(sides: &[Pairing]) -> usize {
    BTreeSet::from_iter(sides.iter().filter_map(|side| side.appearance.opponent)).len()
}

/// Some programs write "1" for every game, and a simultaneous display has only one round.
fn has_placeholder_rounds(event: &[Pairing]) -> bool {
    let counts = Vec::from_iter(by_occasion(event).map(opponents));
    let rounds = BTreeSet::from_iter(event.iter().filter_map(|side| side.round));
    let mut games = HashMap::<u64, BTreeSet<_>>::new();
    for side in event.iter().filter(|_| rounds.len() == 1) {
        games.entry(side.player).or_default().insert(side.appearance.opponent);
    }
    2 * counts.iter().filter(|&&count| count > 1).count() > counts.len()
        || games.values().any(|opponents| opponents.len() > 2)
}

/// The sides of each name that meets several opponents in one round on one day.
pub(crate) fn double_bookings<'a, 'b>(
    all: &'b [Pairing<'a>],
) -> impl Iterator<Item = &'b [Pairing<'a>]> {
    let is_one_day = |side: &Pairing| side.appearance.date.is_none_or(|date| date.day.is_some());
    by_occasion(all).filter(move |sides| is_one_day(&sides[0]) && opponents(sides) > 1)
}

/// A rating for each of the people who share a name, by [`name_hash`]. It takes two ratings far
/// apart, in one round, one game or two events of one year, to show that there are several.
pub(crate) fn namesakes(all: &[Pairing]) -> HashMap<u64, Vec<u16>> {
    let mut seen = far_apart_in_events(all);
    for sides in double_bookings(all) {
        let ratings = Vec::from_iter(sides.iter().filter_map(|side| side.appearance.rating));
        let range = ratings.iter().min().zip(ratings.iter().max());
        if sides[0].appearance.fide_id.is_none()
            && range.is_some_and(|(low, high)| high - low >= NAMESAKE_GAP)
        {
            seen.entry(sides[0].player).or_default().extend(ratings);
        }
    }
    for side in all.iter().filter(|side| side.appearance.opponent == Some(side.player)) {
        seen.entry(side.player).or_default().extend(side.appearance.rating);
    }
    let spaced = |ratings: BTreeSet<u16>| {
        let mut ratings = Vec::from_iter(ratings);
        ratings.dedup_by(|higher, lower| *higher - *lower < NAMESAKE_GAP);
        ratings
    };
    seen.into_iter().map(|(player, ratings)| (player, spaced(ratings))).collect()
}

/// The ratings of each full name without an ID that is far stronger in one event than in another.
/// Whole events are compared, so that one mistyped tag makes no second person.
fn far_apart_in_events(all: &[Pairing]) -> BTreeMap<u64, BTreeSet<u16>> {
    let mut ranges = BTreeMap::<(u64, u16, usize), (u16, u16)>::new();
    for side in all {
        let own = side.appearance;
        if let (Some(event), Some(date), Some(rating)) = (side.event, own.date, own.rating)
            && own.fide_id.is_none()
            && own.name.contains([' ', ','])
        {
            let range = ranges.entry((side.player, date.year, event)).or_insert((rating, rating));
            *range = (range.0.min(rating), range.1.max(rating));
        }
    }
    // The highest rating of the weakest event, and the lowest of the strongest.
    let mut years = BTreeMap::<(u64, u16), (u16, u16)>::new();
    for ((player, year, _), (low, high)) in ranges {
        let ends = years.entry((player, year)).or_insert((high, low));
        *ends = (ends.0.min(high), ends.1.max(low));
    }
    let mut found = BTreeMap::<u64, BTreeSet<u16>>::new();
    for ((player, _), (weak, strong)) in years {
        if strong.saturating_sub(weak) >= EVENT_GAP {
            found.entry(player).or_insert_with(|| BTreeSet::from([weak, strong]));
        }
    }
    found
}
