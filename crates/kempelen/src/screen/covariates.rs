//! What is known of a game before its moves are read.

use kempelen_games::{Game, Pool, Speed};
use kempelen_model::Scale;
use serde::{Deserialize, Serialize};

use crate::curve::Strength;

pub const TERMS: usize = 10;

/// What a game's tags say of the player's strength.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stated {
    Established(Strength),
    /// That of a junior or a provisional player, which may lag by any amount.
    Unsettled(Option<Strength>),
    Missing,
}

/// What honest players' scores depend on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Covariates {
    pub scale: Scale,
    pub speed: Speed,
    pub stated: Stated,
}

impl Stated {
    pub fn established(self) -> Option<Strength> {
        if let Stated::Established(strength) = self { Some(strength) } else { None }
    }

    /// Whether it is established or not.
    pub fn tag(self) -> Option<Strength> {
        if let Stated::Unsettled(tag) = self { tag } else { self.established() }
    }
}

impl Covariates {
    pub fn of(game: &Game, stated: Stated) -> Covariates {
        Covariates { scale: Scale::of(game).as_learned(), speed: game.speed.value, stated }
    }

    pub fn is_online(self) -> bool {
        self.scale.pool() != Pool::Fide
    }

    /// Numbers of about unit size, in which the parameters are linear.
    pub(super) fn terms(self, strength: f64) -> [f64; TERMS] {
        let (online, rise) = (f64::from(self.is_online()), (strength - 1900.0) / 700.0);
        let board = 1.0 - online;
        let haste = f64::from(Speed::Classical as u8 - self.speed as u8) / 2.0;
        [
            1.0,
            board,
            rise,
            rise * board,
            rise * rise / 2.0,
            haste * board,
            (haste - 0.5) * online,
            f64::from(self.speed == Speed::Classical) * online,
            (self.scale == Scale::EarlyLichess).into(),
            (self.scale == Scale::ChessCom).into(),
        ]
    }
}
