//! Whose games the judge takes first.
//!
//! A game gets its priority before its moves are read, from the account's earlier games alone. So the
//! judged games are a fair sample of an account's, and their level keeps its false-alarm rate.

use std::f64::consts::GOLDEN_RATIO;

use xxhash_rust::xxh3::xxh3_64;

use super::{played::Weighed, standing::Standing};
use crate::{screen::Allowances, triage::Surprise};

/// So many of an account's next games come first after a report.
pub(super) const AFTER_A_REPORT: i64 = 20;
/// The evidence without an engine is of so many latest games.
pub(super) const RECENT: usize = 24;
/// About 1 in 10 honest accounts reaches this before the judge has looked.
const STANDS_OUT: f64 = 0.5;
/// Without an engine, a score says no more than this, so that the judge's can outweigh it.
const MOST_WITHOUT_ENGINE: f64 = 3.0;
/// An account with fewer games comes last in the rotation, since many never play enough for a level.
const NEWCOMER: usize = 3;
pub(super) const FIRST: f64 = 1000.0;

/// What is known of an account before its next game.
pub(super) struct Grounds<'a> {
    pub standing: &'a Standing,
    pub is_reported: bool,
    /// Its latest games without an engine, in time order.
    pub recent: &'a [Weighed],
    /// How many games it has had.
    pub earlier: usize,
}

impl Grounds<'_> {
    /// The highest comes first, and one under zero only with what time is left.
    pub fn priority(&self, allowances: Allowances) -> f64 {
        let (standing, recent) =
            (self.standing, &self.recent[self.recent.len().saturating_sub(RECENT)..]);
        let is_followed = standing.case.as_ref().is_some_and(|case| case.awaits_games());
        if self.is_reported || is_followed {
            return FIRST;
        }
        let quick = allowances.test(recent.iter().map(|own| &own.likelihood)).score();
        let results = recent.iter().map(|own| own.surprise).sum::<Surprise>().z_score();
        let suspicion = quick.min(MOST_WITHOUT_ENGINE)
            + (results - 1.0).max(0.0)
            + f64::from(standing.score.unwrap_or(0.0));
        // More of the same would tell a moderator nothing.
        let is_known = standing.level == "review"
            || standing.case.as_ref().is_some_and(|case| case.status != "cleared");
        if suspicion >= STANDS_OUT && !is_known { suspicion.min(FIRST / 2.0) } else { -self.turn() }
    }

    /// From 0 to 1. However much time is left, it goes to evenly spaced games of every account.
    fn turn(&self) -> f64 {
        if self.earlier < NEWCOMER {
            return 1.0;
        }
        let start = f64::from(xxh3_64(self.standing.account.as_bytes()) as u16) / 65536.0;
        (start + self.earlier as f64 * GOLDEN_RATIO).fract()
    }
}
