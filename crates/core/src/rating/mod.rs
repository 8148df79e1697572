//! Rating: the strength under which a player's own moves are likeliest.

mod posterior;

use kempelen_engine::EngineError;
use kempelen_games::Pool;
use kempelen_model::Scale;
use serde::Serialize;

pub(crate) use posterior::Stage;
pub use posterior::{Likelihoods, Prior, RatingFit, Trust};

use crate::{Analyst, Field, observation::Observation};

/// A rating with its 90% interval.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    pub rating: u16,
    pub low: u16,
    pub high: u16,
}

/// A player's rating from all their games.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PlayerRating {
    pub name: String,
    pub fide_id: Option<u64>,
    pub games: usize,
    /// Unforced moves. With few, the estimate is little more than the pool's mean.
    pub moves: usize,
    #[serde(flatten)]
    pub estimate: Estimate,
    pub pool: Pool,
    /// What the numbers mean, such as `FIDE since March 2024`.
    pub scale: String,
}

/// A player's rating from one game alone.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GameRating {
    pub index: usize,
    pub name: String,
    #[serde(flatten)]
    pub estimate: Estimate,
}

/// The result of [`Analyst::rate`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ratings {
    /// Strongest first.
    pub players: Vec<PlayerRating>,
    /// In the order of the games, each on its player's scale.
    pub games: Vec<GameRating>,
}

impl Analyst<'_> {
    /// Estimates ratings from the moves alone. No rating tag has any part in it.
    pub fn rate(&self, field: &Field) -> Result<Ratings, EngineError> {
        let rated = self.survey(field, |entrant, observations| {
            let games = observations.iter().map(|observation| GameRating {
                index: observation.index,
                name: entrant.name.clone(),
                estimate: self.estimate(entrant.scale, std::slice::from_ref(observation)),
            });
            let player = PlayerRating {
                name: entrant.name.clone(),
                fide_id: entrant.fide_id,
                games: observations.len(),
                moves: observations.iter().map(|game| game.likelihoods.moves()).sum(),
                estimate: self.estimate(entrant.scale, &observations),
                pool: entrant.scale.pool(),
                scale: entrant.scale.to_string(),
            };
            (player, games.collect::<Vec<_>>())
        })?;
        let (mut players, games): (Vec<_>, Vec<_>) = rated.into_iter().unzip();
        let mut games = games.concat();
        players.sort_by_key(|player| std::cmp::Reverse(player.estimate.rating));
        games.sort_by_key(|game| game.index);
        Ok(Ratings { players, games })
    }

    pub(crate) fn estimate(&self, scale: Scale, observations: &[Observation]) -> Estimate {
        let pool = self.calibration.of(scale);
        let likelihoods = observations.iter().map(|observation| &observation.likelihoods).sum();
        let posterior = pool.rating.posterior(pool.prior, &likelihoods);
        let at = |share| on_scale(scale, posterior.quantile(share));
        Estimate { rating: at(0.5), low: at(0.05), high: at(0.95) }
    }
}

pub(crate) fn on_scale(scale: Scale, strength: f64) -> u16 {
    scale.rating(strength as f32).round() as u16
}
