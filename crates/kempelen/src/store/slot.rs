//! Whether a record from another time is a corrected version of a stored game.
//!
//! Copies of a game are told by their [`Signature`](kempelen_games::Signature). A correction may
//! change the moves, the round or the players, so it is known by what stayed. A board's number is no
//! proof, since the sections of one event share them. Sites do not correct their own games.

use kempelen_games::{Game, Platform, Player, Selection, fold_name, is_placeholder};
use shakmaty::{Color, KnownOutcome};
use xxhash_rust::xxh3::xxh3_64;

use super::action::Labels;

/// In plies. Two games share an opening by chance, a short game seldom, and a long one never,
/// unless they follow one drawn line of theory.
const OPENING: usize = 10;
const SHORT: usize = 20;
const LONG: usize = 40;
const LONG_DRAW: usize = 60;

/// What shows two records to be of one game, from the weakest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Proof {
    Moves,
    /// The same players with the same colours in one round, though the moves are others.
    Pairing,
    PairingAndMoves,
    Address,
}

/// A record, with what the user said of its file.
#[derive(Clone, Copy)]
pub(super) struct Slot<'a> {
    pub game: &'a Game,
    pub labels: &'a Labels,
}

impl Slot<'_> {
    /// Its versions share one of these.
    pub fn keys(self) -> Vec<u64> {
        let game = self.game;
        if !self.is_over_the_board() {
            return Vec::new();
        }
        let named = game.players.iter().filter(|player| !is_placeholder(&player.name));
        let (event, moves) = (game.event_key(), game.uci_moves());
        let players = named.filter_map(|player| {
            Some(format!("{event:?} {} {}", self.round()?, fold_name(&player.name)))
        });
        // A corrected move leaves one of these stretches as it was.
        let stretches = moves.chunks_exact(SHORT).take(2).map(|moves| moves.join(" "));
        let pairing = game.players.as_ref().map(|player| fold_name(&player.name));
        let texts = players.chain(stretches).chain([format!("{event:?} {pairing:?}")]);
        texts
            .chain(self.address().map(str::to_owned))
            .map(|text| xxh3_64(text.as_bytes()))
            .collect()
    }

    /// `is_rewritten` tells that the newer record comes from the very file that had the older one.
    pub fn proof(self, older: Slot, is_rewritten: bool) -> Option<Proof> {
        let (new, old) = (self.game, older.game);
        if !self.is_over_the_board() || !older.is_over_the_board() {
            return None;
        }
        let equal = new.moves.iter().zip(&old.moves).filter(|(own, other)| own == other).count();
        let is_alike =
            new.start == old.start && 5 * equal >= 4 * new.moves.len().max(old.moves.len());
        let is_draw = new.result == Some(KnownOutcome::Draw);
        let is_unique = is_alike && equal >= if is_draw { LONG_DRAW } else { LONG };

        let meets =
            |own: Color, other: Color| is_same_person(&new.players[own], &old.players[other]);
        let may_be = |own: Color, other: Color| meets(own, other) || old.is_erased(other);
        let shares_player =
            Color::ALL.iter().any(|&side| may_be(side, side) || may_be(side, !side));
        let is_pairing = Color::ALL.iter().all(|&side| may_be(side, side))
            && (is_alike || Color::ALL.iter().any(|&side| meets(side, side)));

        let is_same_event = new.event_key() == old.event_key()
            && agree(self.labels.event.as_ref(), older.labels.event.as_ref());
        let is_same_day = new.date.zip(old.date).is_none_or(|(own, other)| {
            own.year == other.year && agree(own.month, other.month) && agree(own.day, other.day)
        });
        let is_same_round =
            is_same_event && is_same_day && self.round().is_some() && self.round() == older.round();
        // The games of a match or a double round may differ in nothing else.
        let is_same_sitting = agree(self.start(), older.start())
            && agree(self.game_of_round(), older.game_of_round())
            && (new.event_key().is_some() || new.date.is_some());
        let is_short_copy = is_alike
            && equal >= if is_rewritten { OPENING } else { SHORT }
            && (is_same_round && shares_player || is_same_event && is_same_day && is_pairing);

        if self.address().is_some()
            && self.address() == older.address()
            && (is_same_round || is_alike)
        {
            Some(Proof::Address)
        } else if is_pairing && is_same_round && is_alike {
            Some(Proof::PairingAndMoves)
        } else if is_pairing && is_same_round && is_same_sitting {
            Some(Proof::Pairing)
        } else {
            let is_borne_out =
                is_pairing || is_same_event && shares_player || is_same_round && is_rewritten;
            (is_unique && is_borne_out || is_short_copy).then_some(Proof::Moves)
        }
    }

    fn is_over_the_board(self) -> bool {
        self.game.players.white.platform == Platform::Other
    }

    fn round(self) -> Option<u32> {
        self.labels.round.or(self.game.round())
    }
}

impl<'a> Slot<'a> {
    /// A broadcast's ID of the game. The rest of its address changes with the names.
    fn address(self) -> Option<&'a str> {
        self.game.tag("GameURL")?.rsplit('/').next().filter(|id| id.len() >= 8)
    }

    fn start(self) -> Option<&'a str> {
        let mut times = ["StartTime", "Time"].into_iter().filter_map(|name| self.game.tag(name));
        times.find(|time| time.contains(|c: char| c.is_ascii_digit()))
    }

    fn game_of_round(self) -> Option<&'a str> {
        Some(self.game.tag("Round")?.split_once('.')?.1)
    }
}

/// By their names, allowing for accents, order, titles and initials.
pub(super) fn is_same_person(one: &Player, other: &Player) -> bool {
    let is_named = !is_placeholder(&one.name) && !is_placeholder(&other.name);
    is_named
        && (one.name == other.name
            || !one.name.contains('*') && Selection::matching([&one.name]).includes(&other.name))
}

fn agree<T: PartialEq>(one: Option<T>, other: Option<T>) -> bool {
    one.zip(other).is_none_or(|(one, other)| one == other)
}
