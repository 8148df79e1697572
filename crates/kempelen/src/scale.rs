//! From the ratings that people read and write to the model's strengths, and back.

use std::fmt;

use kempelen_games::Game;
use kempelen_model::Scale;
use serde::{Deserialize, Serialize};
use shakmaty::Color;

use crate::{curve::Strength, model_and_engine::ModelAndEngine, note::Note, screen::OwnThresholds};

/// A user's own rating scale, as a straight line through the model's.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OwnScale {
    pub name: String,
    /// The rating at a strength of zero.
    pub offset: f64,
    /// Rating points for each point of strength.
    pub slope: f64,
    pub made_with: ModelAndEngine,
    /// Only a site has them. With them, its ratings count as evidence.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub thresholds: Option<OwnThresholds>,
}

/// The scale that one player's results are given on.
#[derive(Clone, Copy)]
pub struct ScaleTransform<'a> {
    pub scale: Scale,
    /// Replaces `scale`.
    pub own: Option<&'a OwnScale>,
}

impl ScaleTransform<'_> {
    pub fn strength(self, rating: f64) -> Strength {
        match self.own {
            Some(own) => Strength((rating - own.offset) / own.slope),
            None => self.scale.strength(rating as f32),
        }
    }

    /// Whether it was measured how far honest players stray from their ratings on it.
    pub(crate) fn is_measured(self) -> bool {
        self.own.map_or(self.scale != Scale::Site, |own| own.thresholds.is_some())
    }

    /// If it was not.
    pub(crate) fn note(self) -> Option<Note> {
        let is_a_site = self.scale == Scale::Site;
        let own =
            self.own.map(|own| Note::RatingsAreNoEvidence { scale: own.name.clone(), is_a_site });
        (!self.is_measured()).then(|| own.unwrap_or(Note::BorrowedScale))
    }

    /// How much higher honest players score on it than the calibration expects.
    pub(crate) fn excess(self) -> f64 {
        self.own.and_then(|own| own.thresholds.as_ref()).map_or(0.0, |own| own.excess)
    }

    pub fn exact_rating(self, strength: Strength) -> f64 {
        match self.own {
            Some(own) => own.offset + own.slope * strength.0,
            None => self.scale.rating(strength).into(),
        }
    }

    pub fn rating(self, strength: Strength) -> u16 {
        self.exact_rating(strength).round() as u16
    }

    /// One side's rating tag as a strength, on the scale of the game's date if it has one.
    pub fn stated(self, game: &Game, side: Color) -> Option<Strength> {
        let scale = if game.date.is_some() { Scale::of(game) } else { self.scale };
        game.players[side].rating.map(|tag| ScaleTransform { scale, ..self }.strength(tag.into()))
    }
}

impl fmt::Display for ScaleTransform<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.own {
            Some(own) => own.name.fmt(f),
            None => self.scale.fmt(f),
        }
    }
}
