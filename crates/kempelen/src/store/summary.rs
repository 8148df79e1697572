//! As much of a game as it takes to tell who played it and whether it is wanted.

use kempelen_games::{
    Appearance, Date, Exclusion, Game, Inferred, Platform, Pool, Speed, fold_name,
};
use serde::{Deserialize, Serialize};
use shakmaty::Color;

use crate::error::{Result, StoreError};

/// Pairs are White's and then Black's.
#[derive(Serialize, Deserialize)]
pub(super) struct Summary {
    pub traits: Traits,
    pub appearances: [Appearance; 2],
    /// The `Event` tag, folded, which may have a round or a pairing beside the event's name.
    pub event_tag: Option<String>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Traits {
    pub date: Option<Date>,
    pub round: Option<u32>,
    pub ratings: [Option<u16>; 2],
    pub pool: Inferred<Pool>,
    pub speed: Inferred<Speed>,
    pub is_chess960: bool,
    pub is_casual: bool,
    pub is_correspondence: bool,
    pub is_in_progress: bool,
    pub has_late_ratings: bool,
    pub moves: [u32; 2],
    pub exclusions: [Option<Exclusion>; 2],
}

/// The place of a side in a pair.
pub(super) fn place_of(side: Color) -> usize {
    side.fold_wb(0, 1)
}

impl Summary {
    pub fn of(game: &Game) -> Summary {
        let traits = Traits {
            date: game.date,
            round: game.round(),
            ratings: Color::ALL.map(|side| game.players[side].rating),
            pool: game.pool,
            speed: game.speed,
            is_chess960: game.is_chess960(),
            is_casual: game.is_casual(),
            is_correspondence: game.is_correspondence(),
            is_in_progress: game.is_in_progress(),
            has_late_ratings: game.players.white.platform == Platform::ChessCom,
            moves: Color::ALL.map(|side| game.plies_of(side).count() as u32),
            exclusions: Color::ALL.map(|side| game.exclusion(side)),
        };
        let appearances = Color::ALL.map(|side| Appearance::of(game, side));
        Summary { traits, appearances, event_tag: game.event().map(fold_name) }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("a summary is plain data")
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Summary> {
        Ok(postcard::from_bytes(bytes).map_err(|error| StoreError::Damaged(error.to_string()))?)
    }
}
