use serde::{Deserialize, Serialize};
use shakmaty::Color;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{Date, Game, Platform, Player, fold_name, is_placeholder};

/// Two players of one name are told apart by ratings that lie this far apart.
pub(crate) const NAMESAKE_GAP: u16 = 50;

/// What one side of one game tells of who played it: all that a [`IdentityResolver`](crate::IdentityResolver) needs.
///
/// A user name tells everything, so all of an online player's games give equal appearances.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Appearance {
    pub name: String,
    pub fide_id: Option<u64>,
    pub platform: Platform,
    /// The [event's name](Game::event_name).
    pub event: Option<String>,
    pub round: Option<u32>,
    pub date: Option<Date>,
    pub(crate) rating: Option<u16>,
    /// The opponent's [`name_hash`].
    pub(crate) opponent: Option<u64>,
    /// The same without their ID.
    pub(crate) opponent_name: Option<u64>,
    /// The number of a side that can be joined with no other.
    pub(crate) unidentified: Option<usize>,
}

impl Appearance {
    pub fn of(game: &Game, side: Color) -> Self {
        let (player, opponent) = (&game.players[side], &game.players[!side]);
        let own = Self::from(player);
        if own.platform != Platform::Other || own.unidentified.is_some() {
            return own;
        }
        let [hash, opponents] =
            [player, opponent].map(|player| name_hash(&fold_name(&player.name), player.fide_id));
        let gap = player.rating.zip(opponent.rating).map_or(0, |(a, b)| a.abs_diff(b));
        // Nothing tells which of two namesakes this is.
        let is_unclear = hash == opponents && (gap < NAMESAKE_GAP || player.fide_id.is_some());
        Self {
            event: game.event_name().map(str::to_owned),
            round: game.round(),
            date: game.date,
            opponent: (!opponent.is_anonymous()).then_some(opponents),
            opponent_name: (!is_placeholder(&opponent.name))
                .then(|| name_hash(&fold_name(&opponent.name), None)),
            unidentified: is_unclear.then_some(player.side_index),
            ..own
        }
    }
}

/// Without the game, nothing is known of the event.
impl From<&Player> for Appearance {
    fn from(player: &Player) -> Self {
        let is_online = player.platform != Platform::Other;
        let is_nameless = (is_online || player.fide_id.is_none()) && is_placeholder(&player.name);
        Self {
            name: player.name.clone(),
            fide_id: player.fide_id,
            platform: player.platform,
            event: None,
            round: None,
            date: None,
            rating: player.rating.filter(|_| !is_online),
            opponent: None,
            opponent_name: None,
            unidentified: is_nameless.then_some(player.side_index),
        }
    }
}

pub(crate) fn name_hash(folded_name: &str, fide_id: Option<u64>) -> u64 {
    xxh3_64_with_seed(folded_name.as_bytes(), fide_id.unwrap_or(0))
}
