//! Whether the empirical null finds the honest threshold, when helped players are planted among honest ones.

use super::race::FALSE_ALARMS;
use crate::{
    calibrate::{Observation, ObservedRecord, TwoGroups},
    markdown::table,
};

/// Of all players.
const PLANTED: f64 = 0.04;

/// A table in Markdown. The `helped` records are taken at even steps.
pub(super) fn thresholds(
    honest: &[(Observation, usize)],
    helped: &[(Observation, usize)],
) -> String {
    let count = (PLANTED * honest.len() as f64).ceil() as usize;
    let planted = (0..count).filter_map(|number| helped.get(number * helped.len() / count));
    let all = Vec::from_iter(honest.iter().chain(planted).copied());
    let row = |(name, cases, has_two_groups): (&str, &[(Observation, usize)], bool)| {
        let observed = Vec::from_iter(cases.iter().map(|&(last, games)| ObservedRecord {
            looks: vec![last],
            games,
            may_be_helped: has_two_groups,
        }));
        let tail = TwoGroups::fit(&observed, true).honest;
        let share = |score| honest.iter().map(|own| tail.survival(score, own.0.kind)).sum::<f64>();
        let mut scores = (0..1000).map(|tenths| f64::from(tenths) / 10.0);
        let threshold = scores.find(|&score| share(score) <= FALSE_ALARMS * honest.len() as f64);
        vec![name.into(), threshold.map_or("over 100".into(), |score| format!("{score:.1}"))]
    };
    let fits = [
        ("the real players alone", honest, false),
        ("the real players alone, as two groups", honest, true),
        ("with helped ones planted", &all, false),
        ("with helped ones planted, as two groups", &all, true),
    ];
    table(&["the tail over the board, fitted to", "the score that 1 in 100 reaches"], fits.map(row))
}
