//! What an addition changes in the games and players that an event had.

use serde::Serialize;

use super::crosstable::{Crosstable, Participant};
use crate::store::{Revised, revisions};

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct GameChange {
    pub number: usize,
    /// As they were called before.
    pub white: String,
    pub black: String,
    pub differences: Vec<Revised>,
}

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct RatingChange {
    pub name: String,
    pub from: StatedTags,
    pub to: StatedTags,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct StatedTags {
    pub rating: Option<u16>,
    pub junior: bool,
}

/// Ratings are told once for each player, and not for each of their games.
pub(super) fn games(before: &Crosstable, after: &Crosstable) -> Vec<GameChange> {
    let changes = before.games.iter().filter_map(|old| {
        let mut differences = revisions(old, after.game(old.index)?);
        differences.retain(|difference| !difference.what.ends_with("rating"));
        let (white, black) = (old.players.white.name.clone(), old.players.black.name.clone());
        (!differences.is_empty()).then_some(GameChange {
            number: old.index,
            white,
            black,
            differences,
        })
    });
    changes.collect()
}

pub(super) fn ratings(before: &Crosstable, after: &Crosstable) -> Vec<RatingChange> {
    let stated = |player: &Participant| StatedTags { rating: player.rating, junior: player.junior };
    let changes = before.players.iter().filter_map(|old| {
        let (from, to) = (stated(old), stated(after.player(&old.key)?));
        (from != to).then(|| RatingChange { name: old.name.clone(), from, to })
    });
    changes.collect()
}
