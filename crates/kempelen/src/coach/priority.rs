//! What a player would gain by handling each kind of position as a stronger player does.
//!
//! The player's lapses are the usual ones times a factor for all, and one for each habit. The factors
//! are fitted in turn, so a weakness in forks does not pass for one in the middlegame too. Their
//! prior is narrow with heavy tails: it ignores chance, and yields to a clear excess.

use std::{array, mem::replace};

use super::{
    count::Tallies,
    habit::{Habit, Habits},
};
use crate::curve::{Strength, log_sum};

/// The player to catch up with is so many points stronger.
pub const GOAL: f64 = 200.0;
/// This share of a player's own lapses counts as usual. No factor could explain those that the model
/// gives no chance at all.
const FLOOR: f64 = 0.04;
const ROUNDS: usize = 6;
/// The logs of a factor that are tried.
const LOGS: usize = 91;

/// What one habit is worth.
#[derive(Clone, Copy, Debug)]
pub struct Prospect {
    pub habit: Habit,
    /// In points, over all the games.
    pub gain: f64,
    /// How sure it is that the player lapses more often than the stronger one.
    pub confidence: f64,
    pub lapses: usize,
    /// The lapses that the stronger player would have made.
    pub goal: f64,
}

/// The posterior of the log of one factor.
pub struct Factor {
    shares: [f64; LOGS],
    /// The log marginal likelihood, up to a constant.
    pub evidence: f64,
}

impl Factor {
    pub fn new(lapses: usize, expected: f64, spread: f64) -> Factor {
        let prior = logs().map(|log| -2.0 * ((log / spread).powi(2) / 3.0).ln_1p());
        let joint: [_; LOGS] =
            array::from_fn(|n| prior[n] + lapses as f64 * logs()[n] - expected * logs()[n].exp());
        let total = log_sum(&joint);
        Factor { shares: joint.map(|log| (log - total).exp()), evidence: total - log_sum(&prior) }
    }

    fn mean(&self, value: impl Fn(f64) -> f64) -> f64 {
        self.shares.iter().zip(logs()).map(|(share, log)| share * value(log.exp())).sum()
    }
}

/// For a Poisson count with this mean.
fn chance_of_fewer(count: usize, mean: f64) -> f64 {
    let logs =
        (1..=count).scan(-mean, |log, next| Some(replace(log, *log + (mean / next as f64).ln())));
    logs.map(f64::exp).sum()
}

fn logs() -> [f64; LOGS] {
    array::from_fn(|n| n as f64 / 20.0 - 1.5)
}

/// The habits that are causes, the greatest gain first. One in which the player is as good as the
/// stronger player already is left out. `strength` is the one that the moves show.
pub fn prospects(tallies: &Tallies, strength: Strength, spread: f64) -> Vec<Prospect> {
    let mut tallies = tallies.clone();
    for tally in tallies.values_mut() {
        tally.expected = tally.expected.map(|usual| usual + FLOOR * tally.lapses as f64);
        tally.expected_cost = tally.expected_cost.map(|usual| usual + FLOOR * tally.cost);
    }
    let causes = || Habit::ALL.into_iter().filter(|habit| habit.is_cause());
    // The last is the factor for all lapses.
    let mut factors = [1.0; Habit::ALL.len() + 1];
    let of = |factors: &[f64], habits: Habits| {
        habits.iter().map(|habit| factors[habit as usize]).product::<f64>()
            * factors[Habit::ALL.len()]
    };
    let counts = |factors: &[f64], habit: Option<Habit>| {
        let own = tallies.iter().filter(|(habits, _)| habit.is_none_or(|habit| habits.has(habit)));
        let own_factor = factors[habit.map_or(Habit::ALL.len(), |habit| habit as usize)];
        own.fold((0, 0.0, 0.0), |(lapses, expected, goal), (&habits, tally)| {
            let usual = tally.expected.at(strength) * of(factors, habits) / own_factor;
            (lapses + tally.lapses, expected + usual, goal + tally.expected.at(strength + GOAL))
        })
    };
    for habit in (0..ROUNDS).flat_map(|_| causes().map(Some).chain([None])) {
        let (lapses, expected, _) = counts(&factors, habit);
        let place = habit.map_or(Habit::ALL.len(), |habit| habit as usize);
        factors[place] = Factor::new(lapses, expected, spread).mean(|factor| factor);
    }

    let prospect = |habit: Habit| {
        let gains =
            tallies.iter().filter(|(habits, _)| habits.has(habit)).map(|(&habits, tally)| {
                let own = tally.expected_cost.at(strength) * of(&factors, habits);
                // A lapse counts under its cause. Its phase has a claim only to what that adds.
                match habits.cause() == Some(habit) {
                    true => own - tally.expected_cost.at(strength + GOAL),
                    false => own * (1.0 - 1.0 / factors[habit as usize]).max(0.0),
                }
            });
        let (lapses, expected, goal) = counts(&factors, Some(habit));
        let confidence =
            Factor::new(lapses, expected, spread).mean(|own| f64::from(own * expected > goal));
        // The prior alone says that a stronger player lapses less, which the count must bear out.
        let confidence = confidence.min(chance_of_fewer(lapses, goal));
        Prospect { habit, gain: gains.sum(), confidence, lapses, goal }
    };
    let mut all = Vec::from_iter(causes().map(prospect));
    all.retain(|own| own.gain > 0.0 && own.lapses > 1 && own.lapses as f64 > own.goal);
    all.sort_by(|a, b| b.gain.total_cmp(&a.gain));
    all
}
