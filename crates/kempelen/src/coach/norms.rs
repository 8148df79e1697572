//! How real players' lapses compare with the model's, and how much they differ between people.

use std::sync::LazyLock;

use kempelen_games::{Game, Pool, Speed};
use serde::{Deserialize, Serialize};

use super::{
    count::{GameCount, Tallies, Tally},
    habit::{Habit, Habits},
};
use crate::{curve::Curve, model_and_engine::ModelAndEngine};

/// What `kempelen lab coach` fits.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Norms {
    #[serde(flatten)]
    pub made_with: ModelAndEngine,
    /// For online games, and for classical ones over the board, where people see further.
    pub corrections: [Correction; 2],
    /// The scale of Student's t for the log of a player's lapses in one habit, over the usual ones.
    pub spread: f64,
}

/// A Poisson regression of real lapses on those that the model expects.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Correction {
    level: f64,
    slope: f64,
    /// In smaller units, so that a penalty keeps the habits alike.
    habits: [f64; Habit::ALL.len()],
}

impl Norms {
    pub fn built_in() -> &'static Norms {
        static NORMS: LazyLock<Norms> = LazyLock::new(|| {
            serde_json::from_str(include_str!("../../calibration/coach.json"))
                .expect("the built-in norms are whole")
        });
        &NORMS
    }

    /// The place of the correction that was measured on such games, if one was.
    pub fn kind(game: &Game) -> Option<usize> {
        match (game.pool.value, game.speed.value) {
            (Pool::Lichess, Speed::Rapid) => Some(0),
            (Pool::Fide, Speed::Classical) => Some(1),
            _ => None,
        }
    }

    /// Over some games, with the expectations corrected.
    pub fn tallies(&self, games: &[GameCount]) -> Tallies {
        let mut all = Tallies::new();
        for GameCount { side: (game, _), tallies, .. } in games {
            let unhurried = if game.pool.value == Pool::Fide { 0.5 } else { 0.0 };
            let unhurried = Norms::kind(game).map_or(unhurried, |kind| kind as f64);
            for (&habits, tally) in tallies {
                let factor = Curve::of(|strength| {
                    let [online, board] =
                        self.corrections.each_ref().map(|own| own.log(habits, strength));
                    (online + unhurried * (board - online)).exp()
                });
                let (expected, expected_cost) =
                    (tally.expected * factor, tally.expected_cost * factor);
                *all.entry(habits).or_default() += Tally { expected, expected_cost, ..*tally };
            }
        }
        all
    }
}

impl Correction {
    pub fn parameters(&mut self) -> Vec<&mut f64> {
        [&mut self.level, &mut self.slope].into_iter().chain(&mut self.habits).collect()
    }

    /// The log of the real lapses for each one that the model expects.
    pub fn log(&self, habits: Habits, strength: f64) -> f64 {
        let own: f64 = habits.iter().map(|habit| self.habits[habit as usize]).sum();
        self.level + self.slope * (strength - 1900.0) / 5000.0 + own / 6.0
    }
}

#[cfg(test)]
mod tests {
    use super::Norms;
    use crate::Calibration;

    #[test]
    fn the_norms_are_of_the_calibrations_model_and_engine() {
        assert_eq!(Norms::built_in().made_with, Calibration::built_in(true).ratings().made_with);
    }
}
