//! Which move each kind of helper picks, and how a deep search grades a move, given who chose it.

use std::{array, sync::OnceLock};

use kempelen_games::{Game, Pool, Speed};
use kempelen_model::net::softmax;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    grade::{Budget, Grade},
    move_features::{FEATURES, MoveFeatures},
};
use crate::curve::POINTS;

/// The numbers that say who chose a move and how deep the search was.
const CONTEXT: usize = 8;
/// Each of those has weights of its own for this many of a move's first features.
const OWN: usize = 3;
pub const GRADE_INPUTS: usize = FEATURES + CONTEXT * OWN;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Helper {
    /// An engine that thinks for a moment.
    Engine,
    /// A player who takes their own first idea that an engine finds nearly as good.
    Disguise,
    /// An engine that searches further than any screen.
    DeepEngine,
}

/// Who chose a move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Chooser {
    /// People err less in classical games over the board, which are `unhurried`.
    Person {
        strength: f64,
        unhurried: bool,
    },
    Helper(Helper),
}

/// Logit models that `kempelen lab styles` fits on real positions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HelpModel {
    /// For each helper, a conditional logit over the legal moves.
    choices: [MoveFeatures; Helper::ALL.len()],
    /// The same for an engine that was turned down.
    weakened: MoveFeatures,
    /// A continuation-ratio logit: each grade's log odds among the moves that have no earlier one.
    /// Without an engine nothing is graded, and there are only the odds of a blunder.
    grades: Vec<Vec<f32>>,
    /// The mean centipawn loss of people's moves of each grade.
    losses: [f32; Grade::COUNT],
    #[serde(skip)]
    fingerprint: OnceLock<u64>,
}

impl Helper {
    pub const ALL: [Helper; 3] = [Helper::Engine, Helper::Disguise, Helper::DeepEngine];
}

impl HelpModel {
    pub fn new(
        (choices, weakened): ([MoveFeatures; 3], MoveFeatures),
        grades: Vec<Vec<f32>>,
        losses: [f32; Grade::COUNT],
    ) -> HelpModel {
        HelpModel { choices, weakened, grades, losses, fingerprint: OnceLock::new() }
    }

    pub fn fingerprint(&self) -> u64 {
        let hash = || xxh3_64(&postcard::to_stdvec(self).expect("weights are plain data"));
        *self.fingerprint.get_or_init(hash)
    }

    pub(crate) fn is_sound(&self, with_engine: bool) -> bool {
        let weights =
            self.grades.iter().flatten().chain(self.choices.iter().flatten()).chain(&self.weakened);
        self.grades.len() == if with_engine { Grade::COUNT - 1 } else { 1 }
            && self.grades.iter().all(|step| step.len() == GRADE_INPUTS)
            && weights.into_iter().all(|weight| weight.abs() < 50.0)
    }

    /// Each helper's probability of choosing one of the moves, and a weakened engine's.
    pub(super) fn choice(&self, moves: &[MoveFeatures], m: usize) -> ([f32; 3], f32) {
        let by =
            |weights: MoveFeatures| softmax(moves.iter().map(|m| dot(m, &weights)).collect())[m];
        (self.choices.map(by), by(self.weakened))
    }

    /// The probability of each grade.
    pub(super) fn grades(
        &self,
        m: &MoveFeatures,
        chooser: Chooser,
        budget: Budget,
    ) -> [f32; Grade::COUNT] {
        let (inputs, mut left) = (chooser.inputs(m, budget), 1.0);
        array::from_fn(|grade| {
            let share = self
                .grades
                .get(grade)
                .map_or(1.0, |step| 1.0 / (1.0 + (-dot(&inputs, step)).exp()));
            let probability = left * share;
            left -= probability;
            probability
        })
    }

    /// The probability of a blunder for a person of each strength. It is asked of every legal
    /// move, so it uses that the odds change by one factor from each strength to the next.
    pub(super) fn blunder(
        &self,
        m: &MoveFeatures,
        unhurried: bool,
        budget: Budget,
    ) -> [f32; POINTS] {
        let [lowest, next, ..] = crate::curve::Curve::strengths();
        let (common, own) = self.grades[0].split_at(FEATURES);
        let [first, second] = [lowest, next]
            .map(|strength| dot(&Chooser::Person { strength, unhurried }.crossed(m, budget), own));
        let (mut odds, factor) = ((dot(m, common) + first).min(30.0).exp(), (second - first).exp());
        array::from_fn(|_| {
            let probability = odds / (1.0 + odds);
            odds *= factor;
            probability
        })
    }

    pub(super) fn mean_loss(&self, grades: &[f32; Grade::COUNT]) -> f32 {
        dot(grades, &self.losses)
    }
}

impl Chooser {
    pub fn is_unhurried(game: &Game) -> bool {
        game.pool.value == Pool::Fide && game.speed.value >= Speed::Classical
    }

    /// What the model of grades reads.
    pub fn inputs(self, m: &MoveFeatures, budget: Budget) -> [f32; GRADE_INPUTS] {
        let crossed = self.crossed(m, budget);
        array::from_fn(|input| *m.get(input).unwrap_or_else(|| &crossed[input - FEATURES]))
    }

    fn crossed(self, m: &MoveFeatures, budget: Budget) -> [f32; CONTEXT * OWN] {
        let master = f32::from(budget == Budget::Master);
        let context = match self {
            Chooser::Person { strength, unhurried } => {
                let (rise, slow) = ((strength as f32 - 1900.0) / 700.0, f32::from(unhurried));
                [master, rise, slow, rise * slow, 0.0, 0.0, 0.0, 0.0]
            }
            // A deep engine's moves are few, so its weights start from the other engine's.
            Chooser::Helper(helper) => {
                let [disguise, deep] =
                    [Helper::Disguise, Helper::DeepEngine].map(|one| f32::from(helper == one));
                [master, 0.0, 0.0, 0.0, 1.0 - disguise, disguise, deep, deep * master]
            }
        };
        array::from_fn(|input| context[input / OWN] * m[input % OWN])
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
