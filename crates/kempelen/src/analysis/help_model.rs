//! Who chooses what: a person of each strength, each kind of helper, and each kind of bot.

use std::sync::OnceLock;

use kempelen_model::{
    Strength,
    net::{CURVE, rating_terms},
};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    bots::BotNet,
    choice_net::{ChoiceNet, UNITS},
    outcomes::FEATURES,
};

/// A person's logit is a parabola in the strength. Then come an engine's logit, what its depth adds
/// to that, and a disguised player's.
pub const OUTPUTS: usize = CURVE + 3;

/// It gives each outcome a logit for every chooser.
pub type OutcomeNet = ChoiceNet<FEATURES, OUTPUTS>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Helper {
    /// An engine that thinks for a moment.
    Engine,
    /// An engine that searches further than the judge.
    DeepEngine,
    /// A player who takes the most natural of an engine's good moves.
    Disguise,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Chooser {
    Person(Strength),
    Helper(Helper),
}

/// What `kempelen lab styles` fits in real positions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HelpModel {
    pub(super) outcomes: OutcomeNet,
    pub(super) bots: BotNet,
    #[serde(skip)]
    fingerprint: OnceLock<u64>,
}

impl Helper {
    pub const ALL: [Helper; 3] = [Helper::Engine, Helper::DeepEngine, Helper::Disguise];
}

impl Chooser {
    /// What each output counts for in this chooser's logits.
    pub fn terms(self) -> [f32; OUTPUTS] {
        match self {
            Chooser::Person(Strength(strength)) => {
                let [constant, linear, square] = rating_terms(strength as f32);
                [constant, linear, square, 0.0, 0.0, 0.0]
            }
            Chooser::Helper(Helper::Engine) => [0.0, 0.0, 0.0, 1.0, -0.5, 0.0],
            Chooser::Helper(Helper::DeepEngine) => [0.0, 0.0, 0.0, 1.0, 0.5, 0.0],
            Chooser::Helper(Helper::Disguise) => [0.0, 0.0, 0.0, 0.0, 0.0, 1.0],
        }
    }
}

impl HelpModel {
    pub fn new(outcomes: OutcomeNet, bots: BotNet) -> HelpModel {
        HelpModel { outcomes, bots, fingerprint: OnceLock::new() }
    }

    /// With each half of the outcomes' network alone, so that a calibration can weigh every player by
    /// the half that never saw them.
    pub fn halves(&self) -> [HelpModel; 2] {
        [0, 1].map(|half| HelpModel::new(self.outcomes.half(half), self.bots.clone()))
    }

    pub fn with_bots(&self, bots: BotNet) -> HelpModel {
        HelpModel::new(self.outcomes.clone(), bots)
    }

    pub fn bots(&self) -> &BotNet {
        &self.bots
    }

    pub fn fingerprint(&self) -> u64 {
        let hash = || xxh3_64(&postcard::to_stdvec(self).expect("weights are plain data"));
        *self.fingerprint.get_or_init(hash)
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.outcomes.is_sound(2 * UNITS) && self.bots.is_sound(UNITS)
    }
}
