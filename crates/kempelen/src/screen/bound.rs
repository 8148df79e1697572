//! How much help a player's moves rule out.

use super::{
    sequential::{Allowances, prior},
    style::{Advice, DISGUISE, ENGINE},
};
use crate::{analysis::MoveProbabilities, curve::Curve};

/// The bound is a whole number of so many parts.
const STEPS: usize = 20;
/// How far a log-likelihood falls at a one-sided 95% limit: half the square of 1.645.
const FALL: f64 = 1.353;
/// The moves of a game are not independent, so they count as one in so many.
const OVERDISPERSION: f64 = 2.0;

/// The upper 95% bound on the share of these games' moves that came from an engine, whether its
/// choices were copied or disguised. The player may be of any strength.
pub fn help_at_most(games: &[Vec<&MoveProbabilities>], allowances: Allowances) -> f32 {
    let human = Vec::from_iter(games.iter().flatten().map(|m| (*m, m.human())));
    let person = prior(None) + human.iter().map(|(_, own)| own.map(f64::ln)).sum();
    let fall = FALL * OVERDISPERSION * allowances.design_effect(games.len());
    let bound = |advice: Advice| {
        let ratios = Vec::from_iter(human.iter().map(|&(m, own)| advice.ratio(m, own)));
        let logs = Vec::from_iter((0..=STEPS).map(|step| {
            let share = step as f64 / STEPS as f64;
            // A few ratios multiply without overflow, which spares most of the logs.
            let log = |few: &[Curve]| {
                let means = few.iter().map(|ratio| ratio.map(|ratio| 1.0 - share + share * ratio));
                means.fold(Curve::of(|_| 1.0), |product, mean| product * mean).map(f64::ln)
            };
            (person + ratios.chunks(16).map(log).sum()).log_total()
        }));
        let highest = logs.iter().copied().fold(f64::MIN, f64::max);
        logs.iter().rposition(|&log| log >= highest - fall).map_or(STEPS, |last| last + 1)
    };
    bound(ENGINE).max(bound(DISGUISE)).min(STEPS) as f32 / STEPS as f32
}
