//! The null distribution of an honest player's score.
//!
//! Moves are not independent and no model is exact, so the Bayes factor is not read as odds. It is
//! held against real players by the peaks-over-threshold method: how often a record passes a
//! threshold, and by how much, which follows a generalised Pareto distribution. The ordinary scores
//! under the threshold have a distribution of their own.

use serde::{Deserialize, Serialize};

use super::{
    covariates::{Covariates, Stated, TERMS},
    likelihood::GameLikelihood,
    sequential::prior,
};
use crate::{
    curve::{Curve, Strength, logistic},
    players::{PlayerGames, median},
    scale::ScaleTransform,
};

/// A calibration takes players who have at least this many games.
pub const SHORTEST_RECORD: usize = 7;
/// Statistics of behaviour are measured on records up to this length.
pub const LONGEST_MEASURED: usize = 40;

/// Parameters that `kempelen lab calibrate` fits by maximum likelihood, to one value for each player.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NullDistribution {
    /// A score up to this has a p-value of one.
    pub lowest: f64,
    pub threshold: f64,
    /// The log odds of passing the threshold, and the log of the scale of the excess.
    rate: [f64; TERMS],
    scale: [f64; TERMS],
    /// What a long record adds to each of those two.
    length: [f64; 2],
    shape: f64,
    /// For the scores under the threshold: their middle, and the log of how closely they keep to it.
    /// Each has what a long record adds.
    body: [([f64; TERMS], f64); 2],
}

/// What the distribution depends on.
#[derive(Clone, Copy, Debug)]
pub struct RecordKind {
    terms: [f64; TERMS],
    /// Rises with the number of games.
    length: f64,
    /// The share of an event's games that are played, up to one.
    pub(super) progress: f64,
}

/// How many moves a record has at each scale and speed.
#[derive(Default)]
pub struct Composition {
    moves: Vec<(Covariates, usize)>,
    /// Whether the player may have any rating in some game.
    is_unsettled: bool,
    /// The strengths that the rating tags give, settled or not, in rising order.
    tags: Vec<f64>,
    /// The log-likelihood of all the moves for a person of each strength.
    person: Curve,
    /// Those with a move that counts.
    games: usize,
}

impl Composition {
    pub fn of<'a>(games: impl IntoIterator<Item = &'a GameLikelihood>) -> Composition {
        let mut composition = Composition::default();
        games.into_iter().for_each(|game| composition.add(game));
        composition
    }

    pub fn add(&mut self, game: &GameLikelihood) {
        self.games += usize::from(game.moves > 0);
        self.person += game.help.person;
        self.is_unsettled |= matches!(game.covariates.stated, Stated::Unsettled(_));
        if let Some(Strength(tag)) = game.covariates.stated.tag() {
            self.tags.insert(self.tags.partition_point(|&other| other <= tag), tag);
        }
        self.count(Covariates { stated: Stated::Missing, ..game.covariates }, game.moves);
    }

    fn count(&mut self, covariates: Covariates, more: usize) {
        match self.moves.iter_mut().find(|(known, _)| *known == covariates) {
            Some((_, moves)) => *moves += more,
            None => self.moves.push((covariates, more)),
        }
    }

    /// The kinds that a score is held against, in an event of `horizon` games. A player who may have
    /// any rating is also held against those who are as strong as their moves, and against those
    /// whom they would meet without the mark.
    pub fn kinds(&self, stated: Option<Strength>, horizon: usize) -> Vec<RecordKind> {
        let shown = (self.is_unsettled || stated.is_none())
            .then(|| (self.person + prior(None)).quantiles([0.5])[0]);
        let unmarked = median(&self.tags).filter(|_| self.is_unsettled).map(Strength);
        let length = self.games.clamp(1, horizon);
        let progress = length as f64 / horizon as f64;
        let kind = |strength| RecordKind { progress, ..self.kind(strength, length) };
        stated.into_iter().chain(shown).chain(unmarked).map(kind).collect()
    }

    /// The same record, if it had gone on for at least so many games.
    pub fn extended(self, games: usize) -> Composition {
        Composition { games: self.games.max(games), ..self }
    }

    /// That of a player of this strength whose record went on like this for `length` games.
    pub fn kind(&self, Strength(strength): Strength, length: usize) -> RecordKind {
        let all = self.moves.iter().map(|(_, moves)| moves).sum::<usize>().max(1) as f64;
        let mut terms = [0.0; TERMS];
        for &(covariates, moves) in &self.moves {
            let own = covariates.terms(strength.clamp(500.0, 2900.0));
            terms.iter_mut().zip(own).for_each(|(sum, term)| *sum += term * moves as f64 / all);
        }
        RecordKind { terms, length: (length as f64 / SHORTEST_RECORD as f64).ln(), progress: 1.0 }
    }
}

impl RecordKind {
    /// That of a player's record as it stands.
    pub fn of(player: &PlayerGames) -> RecordKind {
        let mut games = Composition::default();
        for &(game, _) in &player.sides {
            games.count(Covariates::of(game, Stated::Missing), 1);
        }
        let stated = player.stated(ScaleTransform { scale: player.scale, own: None });
        let length = player.sides.len().clamp(SHORTEST_RECORD, LONGEST_MEASURED);
        // These statistics grow with a record far more than a Bayes factor does.
        RecordKind {
            length: 2.0 * (2.0 * length as f64 / LONGEST_MEASURED as f64).ln(),
            ..games.kind(stated.unwrap_or(Strength(1900.0)), length)
        }
    }

    fn weighted(&self, weights: &[f64]) -> f64 {
        weights.iter().zip(self.terms).map(|(weight, term)| weight * term).sum()
    }
}

impl NullDistribution {
    /// For a distribution that rests on so many `players`. A record that is longer than theirs gives
    /// chance more tries, in proportion.
    pub fn p_value_of_record(&self, score: f64, player: &PlayerGames, players: usize) -> f32 {
        let tries = (player.sides.len() as f64 / LONGEST_MEASURED as f64).max(1.0);
        let share = self.survival(score, RecordKind::of(player)) * tries;
        share.max(1.0 / players as f64).min(1.0) as f32
    }

    /// Those of the tail.
    pub fn parameters(&mut self) -> Vec<&mut f64> {
        self.rate
            .iter_mut()
            .chain(&mut self.scale)
            .chain(&mut self.length)
            .chain([&mut self.shape])
            .collect()
    }

    pub fn body_parameters(&mut self) -> Vec<&mut f64> {
        self.body.iter_mut().flat_map(|(terms, length)| terms.iter_mut().chain([length])).collect()
    }

    pub(super) fn is_sound(&self) -> bool {
        let are_small = |of: fn(&mut Self) -> Vec<&mut f64>| {
            of(&mut self.clone()).iter().all(|own| own.abs() < 20.0)
        };
        self.lowest < self.threshold
            && are_small(Self::parameters)
            && are_small(Self::body_parameters)
    }

    /// The share of honest players of this kind whose record reaches `score`.
    pub fn survival(&self, score: f64, kind: RecordKind) -> f64 {
        let (rate, scale, shape) = self.at(kind);
        if score < self.threshold {
            return rate + (1.0 - rate) * self.body_survival(score, kind);
        }
        rate * (1.0 + shape * (score - self.threshold) / scale).powf(-1.0 / shape)
    }

    /// The same among those under the threshold. The logit of how far under they lie is logistic.
    fn body_survival(&self, score: f64, kind: RecordKind) -> f64 {
        let depth = ((self.threshold - score) / (self.threshold - self.lowest)).min(1.0);
        let [middle, closeness] =
            self.body.map(|(terms, length)| kind.weighted(&terms) + length * kind.length);
        logistic(closeness.exp() * ((depth / (1.0 - depth)).ln() - middle))
    }

    /// Of one player's score, which counts as censored below the threshold.
    pub fn log_likelihood(&self, score: f64, kind: RecordKind) -> f64 {
        let (rate, scale, shape) = self.at(kind);
        if score < self.threshold {
            return (1.0 - rate).ln();
        }
        (rate / scale).ln()
            - (1.0 + 1.0 / shape) * (shape * (score - self.threshold) / scale).ln_1p()
    }

    /// The tail is never lighter than an exponential one, nor narrower for a longer record.
    fn at(&self, kind: RecordKind) -> (f64, f64, f64) {
        // The weights are scaled down, so that a penalty on them keeps kinds of players alike.
        let linear = |weights: &[f64], longer: f64| {
            (kind.weighted(weights) + weights[0] + longer * kind.length) / 2.0
        };
        let rate = logistic(linear(&self.rate, 2.0 * self.length[0] + 0.5) - 1.5);
        (
            rate,
            (linear(&self.scale, (self.length[1] + 0.2).max(0.0)) / 2.0).exp(),
            0.1 * self.shape.exp(),
        )
    }
}
