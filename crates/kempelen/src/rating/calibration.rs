//! What turns likelihoods into rating intervals, for each pool.

use kempelen_games::Speed;
use kempelen_model::Scale;
use serde::{Deserialize, Serialize, Serializer, ser::SerializeMap};

use super::posterior::{Prior, RatingFit};
use crate::{
    analysis::Likelihoods,
    curve::Curve,
    model_and_engine::ModelAndEngine,
    note::{Difference, Note},
    players::PlayerGames,
    scale::{OwnScale, ScaleTransform},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RatingCalibration {
    #[serde(flatten)]
    pub made_with: ModelAndEngine,
    /// Never empty. The first stands in for scales that have none of their own.
    pub pools: Vec<PoolCalibration>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PoolCalibration {
    pub scale: Scale,
    /// A user's scale, which takes the place of all of the pool's.
    pub own_scale: Option<OwnScale>,
    /// The scale whose `rating` this is, if this one had too few players.
    pub borrowed_from: Option<Scale>,
    /// The speeds that make up a fair share of the games.
    pub speeds: Vec<Speed>,
    pub prior: Prior,
    /// The strengths beyond which there were few players.
    pub range: [f64; 2],
    pub rating: RatingFit,
}

/// A rating with its 90% interval.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    pub rating: u16,
    pub low: u16,
    pub high: u16,
}

/// Half the width of a 90% interval, in standard deviations.
pub(crate) const NINETY_PERCENT: f64 = 1.645;

/// What an estimate takes: a player's telling moves, and the unforced ones of one of their games.
pub(crate) const FEWEST_MOVES: [usize; 2] = [10, 3];
/// After this many more games than one, a pool's prior counts half as much.
const PRIORS_HALF_LIFE: f64 = 4.0;

/// Turns likelihoods into ratings on one scale.
#[derive(Clone, Copy)]
pub struct Rater<'a> {
    pub transform: ScaleTransform<'a>,
    pub pool: &'a PoolCalibration,
    /// Of the players among whom this one is, if that is known.
    pub field: Option<Prior>,
}

impl Rater<'_> {
    pub fn estimate<'a>(self, games: impl IntoIterator<Item = &'a Likelihoods>) -> Estimate {
        Estimate::new(self.posterior(&games.into_iter().sum()), self.transform)
    }

    /// `None` where it would say nothing but the prior, like the next.
    pub fn estimate_of_player(self, all: &Likelihoods) -> Option<Estimate> {
        (all.telling >= FEWEST_MOVES[0]).then(|| self.estimate([all]))
    }

    pub fn estimate_of_game(self, game: &Likelihoods) -> Option<Estimate> {
        (game.moves() >= FEWEST_MOVES[1]).then(|| self.estimate([game]))
    }

    /// The log density of strength, up to a constant.
    pub fn posterior(self, likelihoods: &Likelihoods) -> Curve {
        let prior = match self.field {
            Some(field) => field.curve(),
            None if self.transform.own.is_some() => self.pool.prior.curve(),
            // Nobody knows whom the user rates, so a whole pool's prior only steadies a few games.
            None => {
                let weight = 1.0 / (1.0 + (likelihoods.games - 1.0).max(0.0) / PRIORS_HALF_LIFE);
                self.pool.prior.curve().map(|log| weight * log)
            }
        };
        prior + self.pool.rating.evidence(likelihoods)
    }
}

impl Estimate {
    /// Writes the three fields of an estimate that may be missing.
    pub(crate) fn or_nulls<S: Serializer>(
        own: &Option<Estimate>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(3))?;
        map.serialize_entry("rating", &own.map(|own| own.rating))?;
        map.serialize_entry("low", &own.map(|own| own.low))?;
        map.serialize_entry("high", &own.map(|own| own.high))?;
        map.end()
    }

    pub(super) fn new(posterior: Curve, transform: ScaleTransform) -> Estimate {
        let [low, rating, high] =
            posterior.quantiles([0.05, 0.5, 0.95]).map(|strength| transform.rating(strength));
        Estimate { rating, low, high }
    }
}

impl RatingCalibration {
    /// With the table of this scale, or else of its pool, or else the first.
    pub fn rater(&self, scale: Scale) -> Rater<'_> {
        let table = |scale| self.pools.iter().find(|pool| pool.scale == scale);
        let own = table(scale).or_else(|| table(scale.as_learned()));
        let sibling = || self.pools.iter().find(|pool| pool.scale.pool() == scale.pool());
        let pool = own.or_else(sibling).unwrap_or(&self.pools[0]);
        let own = pool.own_scale.as_ref().filter(|_| pool.scale.pool() == scale.pool());
        Rater { transform: ScaleTransform { scale, own }, pool, field: None }
    }

    /// Puts `new` in the place of every scale of its pool.
    pub(crate) fn replace(&mut self, new: PoolCalibration) {
        self.pools.retain(|pool| pool.scale.pool() != new.scale.pool());
        self.pools.push(new);
    }

    pub(crate) fn is_sound(&self) -> bool {
        !self.pools.is_empty() && self.pools.iter().all(PoolCalibration::is_sound)
    }

    /// Why one player's intervals may not hold as measured, and where a user's own scale was fitted
    /// with another model or engine, or is for other games.
    pub(crate) fn notes(&self, run: &ModelAndEngine, player: &PlayerGames) -> Vec<Note> {
        let Rater { transform, pool, .. } = self.rater(player.scale);
        let (mut differences, scale) = (self.made_with.differences(run), || transform.to_string());
        let source = pool.borrowed_from.unwrap_or(pool.scale);
        if transform.own.is_none() && source != player.scale.as_learned() {
            differences.push(Difference::Scale { then: source, now: scale() });
        }
        let is_played =
            |speed: &Speed| player.sides.iter().any(|(game, _)| game.speed.value == *speed);
        let speeds =
            Speed::ALL.into_iter().filter(|speed| !pool.speeds.contains(speed)).filter(is_played);
        differences.extend(speeds.map(|speed| Difference::Speed { speed, scale: scale() }));

        let mut notes = Vec::from_iter(differences.into_iter().map(Note::RoughIntervals));
        notes.extend(transform.note());
        if let Some(own) = transform.own {
            let differences = own.made_with.differences(run).into_iter();
            notes.extend(
                differences.map(|difference| Note::OwnScaleDiffers { scale: scale(), difference }),
            );
        } else {
            notes.extend(self.pools.iter().filter_map(|other| {
                let scale = other.own_scale.as_ref()?.name.clone();
                Some(Note::OwnScaleUnused { scale, pool: other.scale.pool() })
            }));
        }
        notes
    }
}

/// The strengths that leave ten players outside at each end, or a tenth of a small pool.
pub fn well_covered(strengths: impl Iterator<Item = f64>) -> [f64; 2] {
    let mut strengths: Vec<_> = strengths.collect();
    strengths.sort_by(f64::total_cmp);
    let outside = (strengths.len() / 10).min(10);
    [strengths[outside], strengths[strengths.len() - 1 - outside]]
}

impl PoolCalibration {
    fn is_sound(&self) -> bool {
        self.prior.spread > 0.0
            && self.own_scale.as_ref().is_none_or(|own| own.slope > 0.0)
            && self.rating.is_sound()
    }
}
