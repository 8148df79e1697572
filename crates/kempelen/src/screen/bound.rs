//! How much help a player's moves rule out.

use std::array;

use serde::Serialize;

use super::{
    sequential::{Allowances, prior},
    style::{DISGUISE, ENGINE},
};
use crate::{analysis::MoveProbabilities, curve::Curve};

/// The bound is a whole number of so many parts.
const STEPS: usize = 20;
/// How far a log-likelihood falls at a one-sided 95% limit: half the square of 1.645.
const FALL: f64 = 1.353;
/// The moves of a game are not independent, so they count as one in so many: without an engine, whose
/// guessed choices err alike all through a game, and with one.
const OVERDISPERSION: [f64; 2] = [4.0, 1.25];
/// A helper's engine is not ours, so only this share of helped moves looks helped.
const SHOWN: f64 = 0.9;
/// The round shares that a reader may want ruled out, in steps.
const ROUND_SHARES: [usize; 6] = [15, 10, 8, 6, 4, 2];
/// Beyond so many more games, what lasts in a player's style sets the limit.
const FURTHEST: usize = 50;

/// A share of help that the moves do not rule out yet.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NotRuledOut {
    pub share: f32,
    /// About so many more games like these would rule it out. `None` if fifty would not.
    pub more_games: Option<usize>,
}

/// The likelihood of each share of helped moves, whether an engine's choices were copied or disguised.
pub struct HelpShares {
    /// Logs, at each strength.
    likelihoods: [[Curve; STEPS + 1]; 2],
    games: usize,
    allowances: Allowances,
    overdispersion: f64,
}

impl HelpShares {
    pub fn of(
        games: &[Vec<&MoveProbabilities>],
        allowances: Allowances,
        is_judged: bool,
    ) -> HelpShares {
        let human = Vec::from_iter(games.iter().flatten().map(|m| (*m, m.human())));
        let person: Curve = human.iter().map(|(_, own)| own.map(f64::ln)).sum();
        let likelihoods = [ENGINE, DISGUISE].map(|advice| {
            let ratios = Vec::from_iter(human.iter().map(|&(m, own)| advice.ratio(m, own)));
            array::from_fn(|step| {
                let share = SHOWN * step as f64 / STEPS as f64;
                // A few ratios multiply without overflow, which spares most of the logs.
                let log = |few: &[Curve]| {
                    let means = few.iter().map(|own| own.map(|own| 1.0 - share + share * own));
                    means.fold(Curve::of(|_| 1.0), |product, mean| product * mean).map(f64::ln)
                };
                person + ratios.chunks(16).map(log).sum()
            })
        });
        let overdispersion = OVERDISPERSION[usize::from(is_judged)];
        HelpShares { likelihoods, games: games.len(), allowances, overdispersion }
    }

    /// The upper 95% bound. The player may be of any strength.
    pub fn at_most(&self) -> f32 {
        self.bound(self.games) as f32 / STEPS as f32
    }

    /// The highest round share under the bound.
    pub fn not_ruled_out(&self) -> Option<NotRuledOut> {
        let bound = self.bound(self.games);
        let steps = ROUND_SHARES.into_iter().find(|&steps| steps < bound)?;
        let more_games = (1..=FURTHEST).find(|more| self.bound(self.games + more) <= steps);
        Some(NotRuledOut { share: steps as f32 / STEPS as f32, more_games })
    }

    /// In steps, if the record went on as it is for so many games in all.
    fn bound(&self, games: usize) -> usize {
        let (prior, power) = (prior(None), games as f64 / self.games as f64);
        let fall = FALL * self.overdispersion * self.allowances.design_effect(games);
        let bounds = self.likelihoods.iter().map(|shares| {
            let logs = shares.map(|own| (prior + own.map(|log| power * log)).log_total());
            let highest = logs.into_iter().fold(f64::MIN, f64::max);
            logs.iter().rposition(|&log| log >= highest - fall).map_or(STEPS, |last| last + 1)
        });
        bounds.fold(0, usize::max).min(STEPS)
    }
}
