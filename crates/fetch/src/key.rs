use std::hash::{DefaultHasher, Hash, Hasher};

use crate::{
    pgn::GameText,
    time::{self, ALWAYS},
};

/// Where a game belongs in a file, and what tells it from all others.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct GameKey {
    pub start: i64,
    /// Round and board, for events whose games have no time of day.
    round: [u16; 2],
    pub id: u64,
}

impl GameKey {
    pub fn of(game: &GameText) -> Self {
        let mut round = game.tag("Round").unwrap_or_default().split('.');
        Self {
            start: start(game).unwrap_or(ALWAYS.start),
            round: [(); 2].map(|()| round.next().and_then(|n| n.parse().ok()).unwrap_or(0)),
            id: id(game),
        }
    }
}

pub(crate) fn start(game: &GameText) -> Option<i64> {
    let mut dates = ["Date", "UTCDate"].into_iter().filter_map(|name| game.tag(name));
    dates.find_map(|date| time::moment(date, game.tag("UTCTime")))
}

fn id(game: &GameText) -> u64 {
    id_on_site(game).map(hash).unwrap_or_else(|| {
        let tags = ["White", "Black", "Date", "UTCTime", "Round"].map(|name| game.tag(name));
        hash((tags, game.game().map(|game| game.moves)))
    })
}

pub(crate) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

pub(crate) fn id_on_site(game: &GameText) -> Option<&str> {
    let after = |tag, prefix| game.tag(tag)?.strip_prefix(prefix);
    id_in_broadcast(game)
        .or_else(|| after("Link", "https://www.chess.com/game/"))
        .or_else(|| after("Site", "https://lichess.org/").filter(|id| id.len() == 8))
}

/// The IDs of the round and of the game. The names before them in an address may change.
pub(crate) fn id_in_broadcast(game: &GameText) -> Option<&str> {
    ["GameURL", "Site"].into_iter().find_map(|tag| {
        let path = game.tag(tag)?.strip_prefix("https://lichess.org/broadcast/")?;
        path.splitn(3, '/').nth(2).filter(|ids| ids.contains('/'))
    })
}
