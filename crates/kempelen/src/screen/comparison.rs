//! Whether two names are one person's.

use std::slice;

use rayon::prelude::*;
use serde::Serialize;

use super::{
    calibration::{ScreenCalibration, Unmeasured},
    findings::Level,
    stylometry::{Aspect, STRETCH},
};
use crate::{
    analysis::{GameAnalyser, Profile},
    error::{Error, Result},
    players::{PlayerGames, usual_speeds},
};

/// The latest games of one name, set against the earliest of another who began later.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    pub first: String,
    pub second: String,
    /// How many of each one's were compared.
    pub first_games: usize,
    pub second_games: usize,
    /// The share of real players whose games differ as much from one stretch to the next. A high
    /// one does not show that the names are one person's.
    pub same_player_p_value: f32,
    /// What differs, the most telling first. Empty unless the p-value is under 0.01.
    pub aspects: Vec<Aspect>,
    /// The log of how much likelier the games are for one person than for two of like rating.
    pub likeness: f32,
}

pub(crate) struct Comparer<'a> {
    analyser: GameAnalyser<'a>,
    calibration: &'a ScreenCalibration,
}

/// A player with the profiles of their games.
pub(crate) struct Profiled<'a>(&'a PlayerGames<'a>, Vec<Profile>);

impl<'a> Comparer<'a> {
    pub fn new(analyser: GameAnalyser<'a>, calibration: &'a ScreenCalibration) -> Comparer<'a> {
        Comparer {
            analyser: GameAnalyser { engine: None, help: Some(&calibration.help), ..analyser },
            calibration,
        }
    }

    pub fn compare(&self, [one, other]: [&PlayerGames; 2]) -> Result<Comparison> {
        if !are_alike_in_kind(one, other) {
            let why = "people play differently in another pool or at another speed, so these games do not compare";
            return Err(Error::Refused(why.into()));
        }
        self.contrast([&self.profile(one)?, &self.profile(other)?])
    }

    /// With those of some `others` who have enough games of the same kind.
    pub fn each_with(&self, one: &Profiled, others: &[PlayerGames]) -> Result<Vec<Comparison>> {
        let others = others.par_iter().with_max_len(1).filter(|other| {
            other.sides.len() >= STRETCH[0]
                && !other.is_anonymous()
                && other.indices()[0] != one.0.indices()[0]
                && are_alike_in_kind(one.0, other)
        });
        let pair = |other| {
            let own = self.contrast([one, &self.profile(other)?])?;
            // The account that was asked about always stands first.
            Ok(if own.first == one.0.name { own } else { own.reversed() })
        };
        others.map(pair).collect()
    }

    /// Only the games at either end of a record are compared.
    pub fn profile<'b>(&self, player: &'b PlayerGames<'b>) -> Result<Profiled<'b>> {
        let (name, sides) = (&player.name, &player.sides);
        if sides.len() < STRETCH[0] {
            let why =
                format!("a comparison needs {} games of each, and {name} has fewer", STRETCH[0]);
            return Err(Error::Refused(why));
        }
        let (first, rest) = sides.split_at(sides.len().min(STRETCH[1]));
        let ends = [first, &rest[rest.len().saturating_sub(STRETCH[1])..]].concat();
        let analyses = self.analyser.analyse_all(&ends)?;
        Ok(Profiled(player, analyses.into_iter().map(|own| own.profile).collect()))
    }

    fn contrast(&self, mut both: [&Profiled; 2]) -> Result<Comparison> {
        both.sort_by_cached_key(|own| own.0.sides[0].0.time_key());
        let [Profiled(first, before), Profiled(second, after)] = both;
        let model = self.calibration.behaviour.stylometry(first);
        let model = model.filter(|_| self.calibration.is_of(&self.analyser));
        let model = model.ok_or_else(|| Error::Refused(Unmeasured::Model.to_string()))?;
        let [earlier, later] = [before, after].map(|own| own.len().min(STRETCH[1]));
        let sides = [&first.sides[first.sides.len() - earlier..], &second.sides[..later]].concat();
        let profiles =
            Vec::from_iter(before[before.len() - earlier..].iter().chain(&after[..later]));
        let contrast = model.contrast(&profiles, earlier, &sides);
        let together = PlayerGames { name: String::new(), sides, ..**first };
        let p_value = model.given.p_value_of_record(contrast.score(), &together, model.players);
        Ok(Comparison {
            first: first.name.clone(),
            second: second.name.clone(),
            first_games: earlier,
            second_games: later,
            same_player_p_value: p_value,
            aspects: if p_value < Level::WATCH { contrast.aspects() } else { Vec::new() },
            likeness: contrast.likeness() as f32,
        })
    }
}

impl Comparison {
    fn reversed(self) -> Comparison {
        let Comparison { first, second, first_games, second_games, .. } = self;
        Comparison {
            first: second,
            second: first,
            first_games: second_games,
            second_games: first_games,
            ..self
        }
    }
}

fn are_alike_in_kind(one: &PlayerGames, other: &PlayerGames) -> bool {
    let [own, others] = [one, other].map(|player| usual_speeds(slice::from_ref(player)));
    one.scale.pool() == other.scale.pool() && own.iter().any(|speed| others.contains(speed))
}
