//! The test of the games that came after a finding. Nobody chose them, and it looks for the kind of
//! help that was seen, so it needs fewer games than a screen does.
//!
//! It is Wald's sequential probability ratio test: it ends when the Bayes factor leaves a range.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{likelihood::GameLikelihood, sequential::SequentialTest, style::STRONGER};
use crate::curve::log_sum;

/// This part of the weight is spread evenly, since someone who takes help may change how.
const SPREAD: f64 = 0.2;
/// It is confirmed at the score that reaches `watch` in an event, but never under this Bayes factor.
const CONFIRMED: f64 = 30.0;
/// At this Bayes factor it ends as not repeated. Help that goes on falls so low at most so often.
const NOT_REPEATED: f64 = 0.1;
/// For each of the two ends. A game or two may be preparation, or a pause in the help.
const FEWEST_GAMES: [usize; 2] = [3, 5];

/// Each alternative's share of the evidence in a finding, by its name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Explanations(pub(super) BTreeMap<String, f64>);

/// How the later games stand.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FollowUp {
    pub outcome: FollowUpOutcome,
    /// The log Bayes factor after each game that has a move that counts, up to any end.
    pub scores: Vec<f32>,
    /// Those games.
    pub games: Vec<usize>,
    /// How many of them were played before the day on which the case was opened.
    pub before_opening: usize,
    /// The scores at which it ends.
    pub confirmed_at: f32,
    pub not_repeated_at: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FollowUpOutcome {
    Undecided,
    Confirmed,
    NotRepeated,
}

impl Explanations {
    /// The name of the one with the largest share.
    pub fn likeliest(&self) -> Option<&str> {
        self.0.iter().max_by(|a, b| a.1.total_cmp(b.1)).map(|(name, _)| name.as_str())
    }

    /// The log Bayes factor of a test's games, for these explanations. A rating that is too low stays
    /// so. As far as a finding is of a stronger player, it is thus as likely to be of an honest one.
    fn score(&self, test: &SequentialTest) -> f64 {
        let all = Vec::from_iter(test.alternatives());
        let share = |name: &str| self.0.get(name).copied().unwrap_or(0.0);
        let weight = |name| (1.0 - SPREAD) * share(name) + SPREAD / all.len() as f64;
        let helped = Vec::from_iter(all.iter().map(|own| weight(own.name).ln() + own.ratio));
        let underrated = share(STRONGER.name) / 2.0;
        log_sum(&helped) - log_sum(&[(-underrated).ln_1p(), underrated.ln() + test.underrated()])
    }
}

impl FollowUp {
    /// Gives each of the later `games`, with its index, to a `test` that has had none.
    pub fn of<'a>(
        (seen, watch): (&Explanations, f64),
        mut test: SequentialTest<'a>,
        games: impl Iterator<Item = (usize, &'a GameLikelihood)>,
    ) -> FollowUp {
        let mut own = FollowUp {
            outcome: FollowUpOutcome::Undecided,
            scores: Vec::new(),
            games: Vec::new(),
            before_opening: 0,
            confirmed_at: watch.max(CONFIRMED.ln()) as f32,
            not_repeated_at: NOT_REPEATED.ln() as f32,
        };
        for (index, game) in games.filter(|(_, game)| game.moves > 0) {
            test.add(game);
            let score = seen.score(&test) as f32;
            own.scores.push(score);
            own.games.push(index);
            own.outcome = match FEWEST_GAMES.map(|fewest| own.games.len() >= fewest) {
                [true, _] if score >= own.confirmed_at => FollowUpOutcome::Confirmed,
                [_, true] if score <= own.not_repeated_at => FollowUpOutcome::NotRepeated,
                _ => continue,
            };
            break;
        }
        own
    }
}
