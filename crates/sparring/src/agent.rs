use std::ops::RangeInclusive;

use anyhow::Result;
use kempelen_model::{Model, Policy, Scale, Situation, Strength};
use rand::{Rng, seq::IndexedRandom};
use rayon::prelude::*;
use shakmaty::Move;

/// The legal moves that an agent might choose, each with its probability. There is at least one.
pub struct MoveDistribution(pub Vec<(Move, f32)>);

impl MoveDistribution {
    pub fn of(policy: &Policy, strength: Strength) -> MoveDistribution {
        MoveDistribution(
            policy.moves().iter().copied().zip(policy.probabilities(strength)).collect(),
        )
    }

    /// In proportion to the `weight` of each move and its probability.
    pub fn reweighted(mut self, weight: impl Fn(Move, f32) -> f32) -> MoveDistribution {
        self.0.iter_mut().for_each(|option| option.1 = weight(option.0, option.1));
        let total: f32 = self.0.iter().map(|option| option.1).sum();
        self.0.iter_mut().for_each(|option| option.1 /= total);
        self
    }

    pub fn draw(&self, rng: &mut impl Rng) -> Move {
        self.0.choose_weighted(rng, |option| option.1).map_or(self.argmax(), |option| option.0)
    }

    /// Only the wanted moves, if any are named, even those that the agent would never choose.
    pub fn among(self, wanted: &[Move]) -> MoveDistribution {
        let weight = |m| self.0.iter().find(|option| option.0 == m).map_or(0.0, |option| option.1);
        if wanted.is_empty() {
            self
        } else {
            MoveDistribution(wanted.iter().map(|&m| (m, weight(m))).collect())
        }
    }

    pub fn argmax(&self) -> Move {
        self.0.iter().max_by(|a, b| a.1.total_cmp(&b.1)).expect("there is a legal move").0
    }
}

pub trait Agent: Sync {
    fn name(&self) -> String;

    /// What chooses the moves, for a game's labels.
    fn kind(&self) -> &'static str;

    /// Each situation must have a legal move. Networks are quickest with many at once.
    fn weigh(&self, situations: &[&Situation]) -> Result<Vec<MoveDistribution>>;
}

/// The human-move model at one rating, without an engine.
pub struct HumanAgent<'a> {
    pub model: &'a Model,
    pub scale: Scale,
    pub rating: u16,
}

impl HumanAgent<'_> {
    /// The ratings on offer to users.
    pub const RATINGS: RangeInclusive<u16> = 600..=3000;
}

impl Agent for HumanAgent<'_> {
    fn name(&self) -> String {
        format!("Kempelen {}", self.rating)
    }

    fn kind(&self) -> &'static str {
        "human-move model"
    }

    fn weigh(&self, situations: &[&Situation]) -> Result<Vec<MoveDistribution>> {
        let strength = self.scale.strength(self.rating.into());
        let turns: Vec<_> = situations.iter().map(|&situation| (situation, None)).collect();
        let policies = turns.par_chunks(32).flat_map_iter(|turns| self.model.policies(turns));
        Ok(policies.map(|policy| MoveDistribution::of(&policy, strength)).collect())
    }
}
