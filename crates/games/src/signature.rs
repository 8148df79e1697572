//! The one rule for duplicates.

use shakmaty::{
    ByColor, Color, EnPassantMode, KnownOutcome, Move, Position, Role, Square, zobrist::Zobrist64,
};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Date, Game, Platform, Player, interpret::has_own_date, name::Name};

/// Players repeat a game shorter than this by chance or by agreement.
const LONG: usize = 40;
/// Two boards may follow one drawn line of theory this far.
const LONG_DRAW: usize = 60;
/// Two records in one round that share this many plies are taken for versions of one game.
const OPENING: usize = 10;

/// How one record of a game stands to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Different,
    /// One game. `Greater` means that the first record is the fuller: it is final and the other
    /// live, it has gone further, or it lacks the king moves that signal the result.
    Same(std::cmp::Ordering),
    /// The same moves, and each player has the other's colour.
    SwappedColours,
    /// The same moves in one round, under other players' names.
    OtherBoard,
    /// The same players on one occasion, with moves that part or with different results.
    Rival,
}

impl Relation {
    /// Whether one of the two puts the moves under a wrong name. Nothing tells which, so neither
    /// record may be scored.
    pub fn is_disputed(self) -> bool {
        matches!(self, Self::SwappedColours | Self::OtherBoard)
    }
}

/// As much of a record as tells whether another is of the same game.
///
/// ```
/// use kempelen_games::{Reader, Relation, Signature};
///
/// let pgn = r#"[White "Ann"] [Black "Ben"] [Round "1"] 1. e4 *
///              [White "Ann"] [Black "Ben"] [Round "1"] 1. e4 e5 1-0"#;
/// let games = Reader::from_text(pgn).keep_duplicates().games().collect::<Result<Vec<_>, _>>()?;
/// let [live, last] = [&games[0], &games[1]].map(Signature::of);
/// assert!(live.keys().iter().any(|key| last.keys().contains(key)));
/// assert_eq!(live.relation(&last), Relation::Same(std::cmp::Ordering::Less));
/// # Ok::<(), kempelen_games::ReadError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Signature {
    start: u64,
    moves: Box<[u16]>,
    /// The plies before any last king moves to the centre.
    played: usize,
    is_final: bool,
    result: Option<KnownOutcome>,
    sides: ByColor<SignedSide>,
    date: Option<Date>,
    round: Option<u32>,
    // Hashes.
    round_and_board: Option<u64>,
    event: Option<u64>,
    time: Option<u64>,
    address: Option<u64>,
}

#[derive(Clone, Debug)]
struct SignedSide {
    /// None for a side that is anonymous or erased, and so may be anyone.
    name: Option<Box<str>>,
    key: Option<u64>,
    is_personal: bool,
    fide_id: Option<u64>,
    rating: Option<u16>,
}

impl Signature {
    pub fn of(game: &Game) -> Self {
        let hash = |text: &str| xxh3_64(text.as_bytes());
        let signals = game.moves.iter().rev().take(2).take_while(|m| may_signal_result(m)).count();
        let rounds = game.round_numbers();
        // A relay's addresses and times are those of one upload, and change with the next.
        let is_online = game.players.white.platform != Platform::Other;
        let online = |name| game.tags.known(name).filter(|_| is_online || rounds.is_empty());
        let time = online("UTCTime").or(online("StartTime")).or(online("Time"));
        let address = online("Link").or(online("Site").filter(|site| site.starts_with("http")));
        Self {
            start: game.start.zobrist_hash::<Zobrist64>(EnPassantMode::Legal).0,
            moves: game.moves.iter().map(code).collect(),
            played: game.moves.len() - signals,
            is_final: game.has_result(),
            result: game.result,
            sides: game.players.as_ref().map(SignedSide::of),
            // The year of the event is no more than a guess at that of the game.
            date: game.date.filter(|date| date.month.is_some() || has_own_date(&game.tags)),
            round: rounds.first().copied(),
            round_and_board: (!rounds.is_empty())
                .then(|| hash_all(rounds.iter().map(|&number| number.into()))),
            event: game.event_key().as_deref().map(hash),
            time: time.map(hash),
            address: address.map(hash),
        }
    }

    /// Up to five numbers under which to file the record and to look for its relatives. They
    /// are the same on every machine.
    pub fn keys(&self) -> Vec<u64> {
        let date = self.date.and_then(|date| date.iso()).map_or(0, |day| xxh3_64(day.as_bytes()));
        let moves = self.hash_of_first(LONG);
        let mut keys = if self.played >= LONG {
            vec![moves]
        } else {
            // A short game recurs too often to be a key by itself. User names never vary.
            let names = self.sides.iter().filter_map(|side| side.key.map(|key| (side, key)));
            let names = names.map(|(side, key)| if side.is_personal { 0 } else { key });
            names.map(|name| hash_all([0, moves, date, name])).collect()
        };
        if let [Some(white), Some(black)] = [self.sides.white.key, self.sides.black.key] {
            keys.push(hash_all([1, white.wrapping_add(black), self.hash_of_first(OPENING)]));
        }
        // These find the shortest of live records, and those with one side erased.
        if let Some(occasion) = self.address.or(self.time).or(self.round.map(u64::from)) {
            let names = self.sides.iter().filter_map(|side| side.key);
            keys.extend(names.map(|name| hash_all([2, name, date, occasion])));
        }
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    pub fn relation(&self, other: &Self) -> Relation {
        let shared = self.moves.iter().zip(&other.moves).take_while(|(a, b)| a == b).count();
        let is_long = shared >= LONG;
        let ends = |record: &Self| shared >= record.played;
        let leads_to = |live: &Self, last: &Self| !live.is_final && last.is_final && ends(live);
        let is_snapshot = shared >= OPENING && (leads_to(self, other) || leads_to(other, self));
        let may_coincide = || self.may_coincide(other, is_long || is_snapshot);
        if shared == 0 || self.start != other.start || !may_coincide() {
            return Relation::Different;
        }
        let has_same_moves =
            ends(self) && (ends(other) || !self.is_final) || ends(other) && !other.is_final;
        let is_same_round = self.round.is_some() && self.round == other.round;
        let fits = |own: Color, others: Color| self.sides[own].is(&other.sides[others]);
        let straight = Color::ALL.map(|side| fits(side, side));
        let crossed = Color::ALL.map(|side| fits(side, !side));

        if !straight.contains(&Some(false)) && (is_long || straight.contains(&Some(true))) {
            return if has_same_moves && (is_long || agree(self.result, other.result)) {
                Relation::Same(self.progress().cmp(&other.progress()))
            } else if !straight.contains(&None) && (is_long || is_same_round && shared >= OPENING) {
                Relation::Rival
            } else {
                Relation::Different
            };
        }
        let is_swapped = crossed.contains(&Some(true)) && !crossed.contains(&Some(false));
        let is_draw = self.result == Some(KnownOutcome::Draw);
        let is_unique = shared >= if is_draw { LONG_DRAW } else { LONG };
        let is_at_once = is_same_round && agree(self.event, other.event);
        if !has_same_moves {
            Relation::Different
        } else if is_swapped && (is_long || is_same_round && shared >= 2 * OPENING) {
            Relation::SwappedColours
        } else if self.may_be_renamed(other) {
            // Nobody plays the same game twice in one round, so then one player is proof enough.
            let is_known = is_long && is_same_round && straight.contains(&Some(true));
            let same = Relation::Same(self.progress().cmp(&other.progress()));
            if is_known { same } else { Relation::Different }
        } else if is_at_once && (is_unique || is_long && straight.contains(&Some(true))) {
            Relation::OtherBoard
        } else {
            Relation::Different
        }
    }

    pub(crate) fn is_final(&self) -> bool {
        self.is_final
    }

    /// Greater for the fuller record.
    pub(crate) fn progress(&self) -> impl Ord + use<> {
        let plies = self.moves.len() as i64;
        (self.is_final, self.played, if self.is_final { -plies } else { plies })
    }

    pub(crate) fn hash_of_first(&self, plies: usize) -> u64 {
        let moves = self.moves[..self.played.min(plies)].iter().flat_map(|m| m.to_le_bytes());
        xxh3_64(&Vec::from_iter(self.start.to_le_bytes().into_iter().chain(moves)))
    }

    /// Whether no tag shows two occasions. Sources differ on the event's name and on whether the
    /// board follows the round, so these do not count where the moves are proof enough.
    fn may_coincide(&self, other: &Self, is_proved: bool) -> bool {
        let dates = self.date.zip(other.date).is_none_or(|(a, b)| {
            a.year == b.year && agree(a.month, b.month) && agree(a.day, b.day)
        });
        let ids = |side: Color| agree(self.sides[side].fide_id, other.sides[side].fide_id);
        let is_swapped = |side: Color| self.sides[side].is(&other.sides[!side]) == Some(true);
        // Two exports of one game may date it in different time zones.
        (dates || is_proved && self.address.is_some() && self.address == other.address)
            && agree(self.round, other.round)
            && agree(self.time, other.time)
            && agree(self.address, other.address)
            && (is_proved
                || agree(self.round_and_board, other.round_and_board)
                    && agree(self.event, other.event)
                    && Color::ALL.into_iter().all(|side| ids(side) || is_swapped(side)))
    }

    /// Whether the names that differ are aliases: single words, with the ratings unchanged.
    fn may_be_renamed(&self, other: &Self) -> bool {
        self.sides.iter().zip(&other.sides).all(|(own, other)| {
            own.is(other) != Some(false)
                || !(own.is_personal && other.is_personal) && own.rating == other.rating
        })
    }
}

impl SignedSide {
    fn of(player: &Player) -> Self {
        let is_named = !crate::is_placeholder(&player.name);
        let name = (player.platform == Platform::Other).then(|| Name::new(&player.name));
        let personal = name.filter(Name::is_personal);
        let key =
            || personal.as_ref().map_or_else(|| player.platform.name_key(&player.name), Name::key);
        Self {
            name: is_named.then(|| player.name.as_str().into()),
            key: is_named.then(|| xxh3_64(key().as_bytes())),
            is_personal: personal.is_some(),
            fide_id: player.fide_id,
            rating: player.rating,
        }
    }

    /// Whether both are one person, given that they played the same moves. None if either may
    /// be anyone.
    fn is(&self, other: &Self) -> Option<bool> {
        if self.fide_id.is_some() && self.fide_id == other.fide_id {
            return Some(true);
        }
        let (own, others) = (self.name.as_ref()?, other.name.as_ref()?);
        let may_differ = self.is_personal || other.is_personal;
        Some(self.key == other.key || may_differ && Name::new(own).is_similar(&Name::new(others)))
    }
}

/// Arbiters tell an electronic board the result by putting both kings in the centre.
fn may_signal_result(m: &Move) -> bool {
    m.role() == Role::King && matches!(m.to(), Square::D4 | Square::E4 | Square::D5 | Square::E5)
}

fn code(m: &Move) -> u16 {
    m.from().map_or(0, u16::from) << 9 | u16::from(m.to()) << 3 | m.promotion().map_or(0, u16::from)
}

fn agree<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
    a.zip(b).is_none_or(|(a, b)| a == b)
}

fn hash_all(numbers: impl IntoIterator<Item = u64>) -> u64 {
    xxh3_64(&Vec::from_iter(numbers.into_iter().flat_map(u64::to_le_bytes)))
}
