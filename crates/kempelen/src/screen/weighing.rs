//! A game's likelihood alone, which is all that a level needs, and the compact form that keeps it.

use std::array;

use kempelen_model::Model;
use serde::{Deserialize, Serialize};

use super::{
    clock::ClockModel,
    covariates::{Covariates, Stated},
    likelihood::{Contrast, GameLikelihood},
    style::STYLES,
};
use crate::{
    analysis::{Bot, CountedPositions, Forecast, HelpModel, Judged},
    curve::{Curve, POINTS},
    players::Side,
    repertoire::polyglot_key,
};

/// In one unit of a log. Rounding moves a season's score by a few hundredths.
const STEPS: f64 = 16.0;
const CURVES: usize = STYLES.len() + Bot::ALL.len() + 2;

/// Makes likelihoods as a screen would, from a judge's answers or without an engine. It searches nothing.
#[derive(Clone, Copy)]
pub struct Weigher<'a> {
    pub model: &'a Model,
    pub help: &'a HelpModel,
    pub clock: Option<&'a ClockModel>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PackedLikelihood {
    covariates: Covariates,
    moves: usize,
    clock: f32,
    /// The differences from each value of the curves to the next.
    steps: Vec<i32>,
}

impl Weigher<'_> {
    /// A position counts only if it `is_new` to the player, by its Polyglot key.
    pub fn weigh(
        self,
        (side @ (game, _), stated): (Side, Stated),
        judged: Option<&[Judged]>,
        mut is_new: impl FnMut(u64) -> bool,
    ) -> GameLikelihood {
        let counted = CountedPositions::new(self.model, side);
        let mut outcomes = counted.outcomes(judged);
        outcomes.retain(|own| is_new(polyglot_key(own.situation.position())));
        let moves =
            Vec::from_iter(outcomes.iter().map(|own| Forecast::new(self.help, own).played()));
        let plies = outcomes.iter().map(|own| own.ply as u32 + 1);
        let times = self.clock.map(|clock| clock.evidence(game, &counted.think_times(), plies));
        let covariates = Covariates::of(game, stated);
        GameLikelihood::of(&Vec::from_iter(&moves), &times.unwrap_or_default(), covariates)
    }
}

impl PackedLikelihood {
    pub fn of(game: &GameLikelihood) -> PackedLikelihood {
        let GameLikelihood { covariates, moves, help, bots, clock } = game;
        let curves = [&[help.person][..], &help.others, &[bots.person], &bots.others].concat();
        let mut steps = Vec::from_iter(
            curves.iter().flat_map(Curve::values).map(|log| (log * STEPS).round() as i32),
        );
        (1..steps.len()).rev().for_each(|n| steps[n] -= steps[n - 1]);
        PackedLikelihood { covariates: *covariates, moves: *moves, clock: *clock as f32, steps }
    }

    /// `None` if it is damaged.
    pub fn unpack(&self) -> Option<GameLikelihood> {
        let mut steps = <[i32; CURVES * POINTS]>::try_from(&self.steps[..]).ok()?;
        (1..steps.len()).for_each(|n| steps[n] = steps[n].wrapping_add(steps[n - 1]));
        let curve = |place: usize| {
            Curve::new(array::from_fn(|point| f64::from(steps[place * POINTS + point]) / STEPS))
        };
        let bots = STYLES.len() + 1;
        Some(GameLikelihood {
            covariates: self.covariates,
            moves: self.moves,
            help: Contrast { person: curve(0), others: array::from_fn(|n| curve(1 + n)) },
            bots: Contrast { person: curve(bots), others: array::from_fn(|n| curve(bots + 1 + n)) },
            clock: self.clock.into(),
        })
    }
}
