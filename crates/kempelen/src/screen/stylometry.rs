//! Whether two sets of games are by one person.
//!
//! Each feature is a log Bayes factor of two people against one, under a conjugate model of one kind
//! of habit. They overlap, so a logistic regression on real players weighs them.

use std::{array, collections::HashMap, ops::Range};

use serde::{Deserialize, Serialize};
use statrs::function::gamma::ln_gamma;

use super::tail::NullDistribution;
use crate::{
    analysis::{MEASURES, Measure, PLACEMENTS, Profile},
    calendar::day,
    curve::log_sum,
    players::Side,
};

/// On either side of a change: the fewest games, and the most that are compared.
pub const STRETCH: [usize; 2] = [4, 20];
/// In a scan, one side of a split has no more games. Between two long stretches, an honest player
/// drifts too far.
const SHORTER_SIDE: usize = 10;
/// A shorter record gets no p-value.
pub const SHORTEST_TESTED: usize = 12;
pub const CONTRASTS: usize = 15;
/// One measure adds no more to a log Bayes factor, since real ones have heavy tails.
const STRONGEST: f64 = 10.0;
/// Of the Dirichlet prior on a person's choices in one position, about the model's.
const CONCENTRATIONS: [f64; 2] = [0.7, 4.0];
const FIRST_MOVES: usize = 2;

/// A way in which people differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Aspect {
    Repertoire,
    /// The kinds of move preferred, and how the games end.
    Style,
    Pace,
    Strength,
}

/// The contrasts that belong to each.
const ASPECTS: [(Aspect, Range<usize>); 4] = [
    (Aspect::Repertoire, 2..11),
    (Aspect::Style, 11..13),
    (Aspect::Pace, 13..14),
    (Aspect::Strength, 14..15),
];

/// What `kempelen lab calibrate` fitted for games over the board, or for those online.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stylometry {
    pub online: bool,
    /// For each measure, its variance within a player at a weight of one, and that between players.
    pub variances: [[f64; 2]; MEASURES[4]],
    pub weights: [f32; CONTRASTS],
    /// How many real players the two distributions rest on.
    pub players: usize,
    /// Of one person's score over all splits of a record, and at one given split.
    pub scanned: NullDistribution,
    pub given: NullDistribution,
}

/// How two sets of games differ.
pub struct Differences([f64; CONTRASTS]);

impl Stylometry {
    pub(super) fn method() -> String {
        format!(
            "{:?}",
            (STRETCH, SHORTER_SIDE, SHORTEST_TESTED, STRONGEST, CONCENTRATIONS, FIRST_MOVES)
        )
    }

    /// The features for the games just before and just after a split. People learn new openings
    /// between events, so the `pause` at the split counts too.
    pub fn contrasts(&self, games: &[&Profile], split: usize, pause: f64) -> [f64; CONTRASTS] {
        let (start, end) = (split.saturating_sub(STRETCH[1]), games.len().min(split + STRETCH[1]));
        let parts = [&games[start..split], &games[split..end]];
        let [first, second, both] = [parts[0], parts[1], &games[start..end]].map(repertoire);
        let openings: [_; 7] = array::from_fn(|n| first[n] + second[n] - both[n]);
        let measures = |kind: usize| {
            let each = (MEASURES[kind]..MEASURES[kind + 1]).map(|place| {
                let sums =
                    parts.map(|part| Measure::sum(part.iter().map(|own| own.measures[place])));
                two_means(sums, self.variances[place])
            });
            each.sum()
        };
        array::from_fn(|n| match n {
            0 => 1.0,
            1 => pause,
            2..9 => openings[n - 2],
            9 => pause * (openings[0] + openings[1]),
            10 => pause * openings[5],
            _ => measures(n - 11),
        })
    }

    pub fn contrast(&self, games: &[&Profile], split: usize, sides: &[Side]) -> Differences {
        let contrasts = self.contrasts(games, split, pause(sides, split));
        Differences(array::from_fn(|n| f64::from(self.weights[n]) * contrasts[n]))
    }

    /// The score of a change at any point of a record, and the likeliest point.
    pub fn scan(&self, games: &[&Profile], sides: &[Side]) -> Option<(f64, usize)> {
        let score = |(games, split)| self.contrast(games, split, sides).score();
        let scores = Vec::from_iter(splits(games).map(score));
        let best = (0..scores.len()).max_by(|&a, &b| scores[a].total_cmp(&scores[b]))?;
        Some((log_sum(&scores) - (scores.len() as f64).ln(), STRETCH[0] + best))
    }
}

impl Differences {
    /// The log odds of two people against one.
    pub fn score(&self) -> f64 {
        self.0.iter().sum()
    }

    /// The other way round, and without the prior odds.
    pub fn likeness(&self) -> f64 {
        self.0[0] - self.score()
    }

    /// Those that carry it, the strongest first.
    pub fn aspects(&self) -> Vec<Aspect> {
        let mut all = ASPECTS.map(|(aspect, own)| (aspect, self.0[own].iter().sum::<f64>()));
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        let least = (all[0].1 / 4.0).max(1.0).min(all[0].1);
        all.into_iter().filter(|&(_, score)| score >= least).map(|(aspect, _)| aspect).collect()
    }
}

/// The splits that a scan tries, each with the games up to the last that it compares.
pub fn splits<T>(games: &[T]) -> impl Iterator<Item = (&[T], usize)> {
    let all = STRETCH[0]..=games.len().saturating_sub(STRETCH[0]);
    all.map(|split| {
        let ahead = if split <= SHORTER_SIDE { STRETCH[1] } else { SHORTER_SIDE };
        (&games[..games.len().min(split + ahead)], split)
    })
}

/// From zero within a day or an event, to one after a year. Without dates it is taken as a month.
pub fn pause(sides: &[Side], split: usize) -> f64 {
    let [earlier, later] = [split - 1, split].map(|place| sides[place].0.date.map(day));
    let days = later.zip(earlier).map_or(30.0, |(later, earlier)| later - earlier);
    ((days.abs() / 5.0).max(1.0).ln() / 73.0_f64.ln()).min(1.0)
}

/// Log marginal likelihoods of some games' openings, if they are one person's.
fn repertoire(games: &[&Profile]) -> [f64; 7] {
    let (mut all, mut visits, mut choices) = ([0.0; 7], HashMap::new(), HashMap::new());
    for (number, m) in games.iter().flat_map(|game| game.opening.iter().enumerate()) {
        let visits: &mut f64 = visits.entry(m.position).or_default();
        let same: &mut f64 = choices.entry((m.position, m.placement)).or_default();
        for (place, prior) in CONCENTRATIONS.into_iter().enumerate().filter(|_| *visits > 0.0) {
            let gain = (*same / f64::from(m.probability).max(1e-3) + prior) / (*visits + prior);
            all[2 * place + usize::from(number >= FIRST_MOVES)] += gain.ln();
        }
        (*visits, *same) = (*visits + 1.0, *same + 1.0);
    }

    let mut counts = [[0.0; 2]; PLACEMENTS];
    for &(place, played, usual) in games.iter().flat_map(|game| &game.placements) {
        let count = &mut counts[usize::from(place) % PLACEMENTS];
        *count = [count[0] + f64::from(played), count[1] + f64::from(usual)];
    }
    let (white, black) = counts.split_at(PLACEMENTS / 2);
    let either = white.iter().zip(black).map(|(a, b)| [a[0] + b[0], a[1] + b[1]]);
    all[4] = counts.iter().map(|&count| liking(count, 0.7)).sum();
    all[5] = counts.iter().map(|&count| liking(count, 4.0)).sum();
    all[6] = either.map(|count| liking(count, 2.0)).sum();
    all
}

/// For a Poisson count whose rate has a gamma prior of this shape about the usual one.
fn liking([played, usual]: [f64; 2], shape: f64) -> f64 {
    if usual == 0.0 {
        return 0.0;
    }
    let rising = if played > 0.0 { ln_gamma(shape + played) - ln_gamma(shape) } else { 0.0 };
    rising + shape * shape.ln() - (shape + played) * (shape + usual).ln()
}

/// For a normal measure whose mean differs between people.
fn two_means(sums: [Measure; 2], [within, between]: [f64; 2]) -> f64 {
    if sums.iter().any(|sum| sum.weight <= 0.0) || within <= 0.0 {
        return 0.0;
    }
    let same = within * sums.iter().map(|sum| f64::from(sum.weight).recip()).sum::<f64>();
    let (other, gap) = (same + 2.0 * between, sums[0].mean() - sums[1].mean());
    (((same / other).ln() + gap * gap * (1.0 / same - 1.0 / other)) / 2.0).min(STRONGEST)
}
