//! Whether a record from another time is a corrected version of a stored game.
//!
//! Copies of a game are told by their [`Signature`](kempelen_games::Signature). A correction may
//! change the moves, the round or the players, so it is known by what stayed. A board's number is no
//! proof, since the sections of one event share them. Nor is a pairing, since a tiebreak or another
//! season may repeat it. Sites do not correct their own games.

use kempelen_games::{Game, Platform, Player, Selection, fold_name, is_placeholder};
use shakmaty::{Color, KnownOutcome};
use strsim::damerau_levenshtein;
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
    PairingAndMoves,
    Address,
}

/// A record, with what the user said of its file.
#[derive(Clone, Copy)]
pub(super) struct EventSlot<'a> {
    pub game: &'a Game,
    pub labels: &'a Labels,
}

impl EventSlot<'_> {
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
    pub fn proof(self, older: EventSlot, is_rewritten: bool) -> Option<Proof> {
        let (new, old) = (self.game, older.game);
        if !self.is_over_the_board() || !older.is_over_the_board() {
            return None;
        }
        let (shorter, longer) =
            (new.moves.len().min(old.moves.len()), new.moves.len().max(old.moves.len()));
        let (opening, equal) = shared_plies(new, old);
        let is_alike = equal > 0 && 5 * equal >= 4 * longer;
        let is_draw = [new, old].iter().any(|own| own.result == Some(KnownOutcome::Draw));
        let is_long = equal >= if is_draw { LONG_DRAW } else { LONG };
        let is_unique = is_alike && is_long;
        // Two games may begin alike, but once they have parted they do not meet again.
        let rejoins = equal - opening >= OPENING && 2 * (equal - opening) > longer - opening;
        let is_cut_short = if new.has_result() && old.has_result() {
            opening == shorter && opening >= OPENING && new.result == old.result && !is_draw
        } else {
            equal >= OPENING && 5 * equal >= 4 * shorter
        };
        let is_close = is_alike || is_long || rejoins || is_cut_short;

        let meets = |side: Color| is_same_person(&new.players[side], &old.players[side]);
        let shares_player = self.shares_player(older);
        // Only the moves can tell who an erased player was.
        let may_be_erased = is_alike || is_close && shares_player;
        let is_pairing =
            Color::ALL.iter().all(|&side| meets(side) || may_be_erased && old.is_erased(side));
        let is_same_round = self.is_same_round(older);
        // A file that no longer has the older record has put the newer in its place.
        let is_same_sitting = self.is_same_sitting(older) || is_rewritten && is_alike;
        // Two players may well agree the same short draw in another round.
        let is_moved = is_pairing && self.is_same_day(older) && (is_rewritten || !is_draw);
        // A wrong name or date of the event is put right in all the games of its file.
        let is_refiled = is_rewritten
            && is_pairing
            && self.round().is_some()
            && self.round() == older.round()
            && agree(self.labels.event.as_ref(), older.labels.event.as_ref())
            && (self.is_same_event(older) || self.is_same_date(older));
        let is_short_copy = is_alike
            && equal >= if is_rewritten { OPENING } else { SHORT }
            && is_same_sitting
            && (is_same_round && shares_player || is_moved || is_refiled);
        // A trap may work again on another opponent, but not on the same one or in the same round.
        let is_same_win = new.moves == old.moves
            && equal >= OPENING
            && !is_draw
            && new.has_result()
            && self.is_same_event(older)
            && (is_pairing || is_same_round && (shares_player || is_rewritten && equal >= SHORT));

        if self.address().is_some()
            && self.address() == older.address()
            && (is_same_round || is_alike)
        {
            Some(Proof::Address)
        } else if is_pairing && is_same_round && (is_close && is_same_sitting || is_unique) {
            Some(Proof::PairingAndMoves)
        } else {
            let is_borne_out = is_pairing
                || self.is_same_event(older) && shares_player && !self.is_another_pairing(older)
                || is_same_round && is_rewritten;
            (is_unique && is_borne_out || is_short_copy || is_same_win).then_some(Proof::Moves)
        }
    }

    /// Whether it goes on from a game in progress whose name, colours or round have been put right.
    pub fn resumes(self, live: EventSlot) -> bool {
        let (new, old) = (self.game, live.game);
        let mut pairs = new.players.iter().zip(&old.players);
        let is_moved =
            pairs.all(|(own, other)| is_same_person(own, other)) && self.is_same_day(live);
        self.is_over_the_board()
            && live.is_over_the_board()
            && new.start == old.start
            && new.moves.starts_with(&old.moves)
            && self.is_same_sitting(live)
            && (is_moved || self.is_same_round(live) && self.shares_player(live))
    }

    /// Whether a person should look at them: they have one pairing in one round, or one player has
    /// the same long game against two opponents.
    pub fn is_rival(self, other: EventSlot) -> bool {
        let mut players = self.game.players.iter().zip(&other.game.players);
        let is_paired_twice = players.all(|(own, other)| is_same_person(own, other))
            && self.is_same_round(other)
            && agree(self.game_of_round(), other.game_of_round());
        let is_played_twice = || {
            self.game.moves.len() >= LONG
                && self.game.moves == other.game.moves
                && self.is_same_event(other)
                && self.shares_player(other)
                && self.is_another_pairing(other)
        };
        self.is_over_the_board()
            && other.is_over_the_board()
            && (is_paired_twice || is_played_twice())
    }

    fn shares_player(self, other: EventSlot) -> bool {
        let others = &other.game.players;
        self.game.players.iter().any(|own| others.iter().any(|other| is_same_person(own, other)))
    }

    /// Whether both the round and a player differ. A board that was not reset shows its last game
    /// under the next round's names, which must not take that game from its players.
    fn is_another_pairing(self, other: EventSlot) -> bool {
        let may_be = |one: &Player, other: &Player| {
            [one, other].iter().any(|own| is_placeholder(&own.name))
                || is_same_person(one, other)
                || one.fide_id.is_some() && one.fide_id == other.fide_id
                || damerau_levenshtein(&fold_name(&one.name), &fold_name(&other.name)) <= 2
        };
        let (own, others) = (&self.game.players, &other.game.players);
        let fits =
            |side: Color| may_be(&own.white, &others[side]) && may_be(&own.black, &others[!side]);
        !agree(self.round(), other.round()) && !Color::ALL.into_iter().any(fits)
    }

    fn is_same_event(self, other: EventSlot) -> bool {
        self.game.event_key() == other.game.event_key()
            && agree(self.labels.event.as_ref(), other.labels.event.as_ref())
    }

    /// Of one event.
    fn is_same_day(self, other: EventSlot) -> bool {
        self.is_same_event(other) && self.is_same_date(other)
    }

    fn is_same_date(self, other: EventSlot) -> bool {
        self.game.date.zip(other.game.date).is_none_or(|(own, other)| {
            own.year == other.year && agree(own.month, other.month) && agree(own.day, other.day)
        })
    }

    fn is_same_round(self, other: EventSlot) -> bool {
        self.is_same_day(other) && self.round().is_some() && self.round() == other.round()
    }

    /// The games of a match, of a tiebreak or of namesakes may differ in nothing else.
    fn is_same_sitting(self, other: EventSlot) -> bool {
        let (own, others) = (self.game, other.game);
        let mut pairs =
            own.players.iter().flat_map(|one| others.players.iter().map(move |other| (one, other)));
        agree(self.start(), other.start())
            && agree(self.game_of_round(), other.game_of_round())
            && agree(own.time_control, others.time_control)
            && agree(own.tag("Section"), others.tag("Section"))
            && pairs.any(|(one, other)| agree(one.fide_id, other.fide_id))
    }

    fn is_over_the_board(self) -> bool {
        self.game.players.white.platform == Platform::Other
    }

    fn round(self) -> Option<u32> {
        self.labels.round.or(self.game.round())
    }
}

impl<'a> EventSlot<'a> {
    /// A broadcast's ID of the game. The rest of its address changes with the names.
    fn address(self) -> Option<&'a str> {
        self.game.tag("GameURL")?.rsplit('/').next().filter(|id| id.len() >= 8)
    }

    fn start(self) -> Option<&'a str> {
        let mut times =
            ["StartTime", "Time", "UTCTime"].into_iter().filter_map(|name| self.game.tag(name));
        times.find(|time| time.contains(|c: char| c.is_ascii_digit()))
    }

    fn game_of_round(self) -> Option<&'a str> {
        Some(self.game.tag("Round")?.split_once('.')?.1)
    }
}

/// How many plies two records share before they part, and how many in all. Those after a missed
/// repetition have other numbers, so they are also compared from the end.
fn shared_plies(one: &Game, other: &Game) -> (usize, usize) {
    if one.start != other.start {
        return (0, 0);
    }
    let (short, long) = if one.moves.len() <= other.moves.len() {
        (&one.moves, &other.moves)
    } else {
        (&other.moves, &one.moves)
    };
    let opening = short.iter().zip(long).take_while(|(own, other)| own == other).count();
    let plies = short.iter().zip(long).zip(&long[long.len() - short.len()..]);
    (opening, plies.filter(|&((own, early), late)| own == early || own == late).count())
}

/// By their names, allowing for accents, order, titles and initials.
pub(super) fn is_same_person(one: &Player, other: &Player) -> bool {
    let is_named = !is_placeholder(&one.name) && !is_placeholder(&other.name);
    is_named
        && (one.name == other.name
            || !one.name.contains('*') && Selection::matching([&one.name]).includes(&other.name))
}

pub(super) fn agree<T: PartialEq>(one: Option<T>, other: Option<T>) -> bool {
    one.zip(other).is_none_or(|(one, other)| one == other)
}
