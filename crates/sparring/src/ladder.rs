//! A partner who plays as strongly as its rating says.
//!
//! Moves drawn from the model are weaker than those of the people that it learned from, and the more
//! so the stronger those are. So a ladder of settings is measured, and a rating picks among them.

use std::sync::LazyLock;

use anyhow::{Result, ensure};
use kempelen_engine::{Analysis, Engine, Score};
use kempelen_model::{DEPTHS, EngineFeatures, Model, Situation, Strength};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use shakmaty::{CastlingMode, Move};

use crate::agent::{Agent, MoveDistribution};

const FORMAT: &str = "kempelen-ladder 2";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ladder {
    format: String,
    /// From the weakest to the strongest.
    pub rungs: Vec<Rung>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Rung {
    #[serde(flatten)]
    pub setting: Setting,
    /// Its strength by its results against the rungs beside it, and by the estimate from its moves.
    pub by_matches: f64,
    pub by_moves: f64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Setting {
    /// That of the people whose moves are drawn.
    pub strength: f64,
    /// The power that their probabilities are raised to.
    pub sharpness: f64,
    /// The same for the probability that an engine plays the move, by which they are multiplied.
    pub accuracy: f64,
    /// How fast a move's log probability falls with what the first pass says that it loses.
    pub caution: f64,
}

pub struct SparringAgent<'a> {
    pub model: &'a Model,
    pub engine: Option<&'a Engine>,
    pub setting: Setting,
}

impl Rung {
    fn measured(self) -> f64 {
        self.by_matches.midpoint(self.by_moves)
    }
}

impl Ladder {
    pub fn new(rungs: Vec<Rung>) -> Ladder {
        Ladder { format: FORMAT.into(), rungs }
    }

    pub fn built_in(with_engine: bool) -> &'static Ladder {
        static BOTH: LazyLock<[Ladder; 2]> = LazyLock::new(|| {
            [include_str!("../ladders/no-engine.json"), include_str!("../ladders/stockfish.json")]
                .map(|text| Ladder::parse(text).expect("the built-in ladders are whole"))
        });
        &BOTH[usize::from(with_engine)]
    }

    /// The strongest that it can play.
    pub fn top(&self) -> Strength {
        Strength(self.rungs[self.rungs.len() - 1].measured())
    }

    /// Between the two nearest rungs, or else at the nearer end.
    pub fn setting(&self, Strength(wanted): Strength) -> Setting {
        let above = self
            .rungs
            .iter()
            .position(|rung| rung.measured() >= wanted)
            .unwrap_or(self.rungs.len() - 1)
            .max(1);
        let [low, high] = [self.rungs[above - 1], self.rungs[above]];
        let share =
            ((wanted - low.measured()) / (high.measured() - low.measured())).clamp(0.0, 1.0);
        let mix =
            |of: fn(Setting) -> f64| of(low.setting) + share * (of(high.setting) - of(low.setting));
        Setting {
            strength: mix(|own| own.strength),
            sharpness: mix(|own| own.sharpness),
            accuracy: mix(|own| own.accuracy),
            caution: mix(|own| own.caution),
        }
    }

    pub fn parse(text: &str) -> Result<Ladder> {
        let ladder: Ladder = serde_json::from_str(text)?;
        ensure!(ladder.format == FORMAT, "this version reads only the format {FORMAT:?}");
        ensure!(ladder.rungs.len() > 1, "a ladder has two rungs or more");
        Ok(ladder)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a ladder is plain data") + "\n"
    }
}

impl Agent for SparringAgent<'_> {
    fn name(&self) -> String {
        let Setting { strength, caution, .. } = self.setting;
        format!("Kempelen {strength:.0} with caution {caution:.1}")
    }

    fn kind(&self) -> &'static str {
        "human-move model"
    }

    fn weigh(&self, situations: &[&Situation]) -> Result<Vec<MoveDistribution>> {
        let each = situations.par_iter().map(|&situation| {
            let analysis = self
                .engine
                .map(|engine| engine.analyse(situation.position(), DEPTHS))
                .transpose()?;
            let features = analysis.as_ref().map(|now| EngineFeatures::new(now, None));
            let policy = self.model.policies(&[(situation, features)]).remove(0);
            let Setting { strength, sharpness, accuracy, caution } = self.setting;
            let mut options = MoveDistribution::of(&policy, Strength(strength));
            for ((_, own), engines) in options.0.iter_mut().zip(policy.engine()) {
                *own = own.powf(sharpness as f32) * engines.powf(accuracy as f32);
            }
            let loss = |m| analysis.as_ref().map_or(0.0, |analysis| loss(analysis, m));
            Ok(options.reweighted(|m, weight| weight * (-caution as f32 * loss(m)).exp()))
        });
        each.collect()
    }
}

/// Squared while it is small, so that caution tells on blunders and leaves the style alone.
fn loss(analysis: &Analysis, m: Move) -> f32 {
    let value = |score: Score| (f32::from(score.centipawns()) / 200.0).asinh();
    let scores = analysis.shortfall(m.to_uci(CastlingMode::Standard));
    scores.map_or(0.0, |(best, own)| (value(best) - value(own)).hypot(0.5) - 0.5)
}
