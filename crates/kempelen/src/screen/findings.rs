//! From a player's games to a score, a p-value and a level.

use std::fmt;

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal};

use super::{
    calibration::{ScreenCalibration, Unmeasured},
    covariates::Stated,
    likelihood::GameLikelihood,
    sequential::HORIZON,
    tail::{Composition, RecordKind},
};
use crate::{
    curve::Strength,
    rating::{Estimate, NINETY_PERCENT},
};

/// Under this many counted moves, a player gets no score.
pub const FEWEST_MOVES: usize = 10;
const KEY_GAMES: usize = 5;
/// A game that adds less to the score is not named.
const LEAST_GAIN: f64 = 0.5;
/// A gap is called out when all of its interval lies beyond this.
const NOTABLE_GAP: i16 = 200;

/// How much attention a player's games call for. None of these is a verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "String")]
#[non_exhaustive]
pub enum Level {
    #[default]
    TooFewMoves,
    /// Nobody knows how often honest players like this one score as high.
    NotMeasured,
    Ordinary,
    /// Under 1 in 100 honest players scores as high at any time in an event.
    Watch,
    /// Under 1 in 1,000 does.
    Review,
}

/// What some of a player's moves show. With too few of them, there is only a level.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Findings {
    /// The moves that count: not book, forced, repeated or in a decided position.
    pub moves: usize,
    /// The log Bayes factor: how much likelier the moves are with help than without.
    pub score: Option<f32>,
    /// The share of honest players who score as high, with an allowance for a look after each of twelve games.
    pub p_value: Option<f32>,
    /// The same, in standard deviations of a normal distribution, and never under zero.
    pub z_score: Option<f32>,
    /// Whether the true p-value may be smaller than the calibration's players can show, or was not
    /// measured at all.
    pub extrapolated: bool,
    pub level: Level,
    /// Why the level is [`Level::NotMeasured`].
    pub not_measured: Option<Unmeasured>,
    /// Whether a flagged player would be ordinary if they could have any rating.
    pub by_rating_alone: bool,
    /// Needs a stated rating.
    pub against_rating: Option<RatingGap>,
    pub unlike_a_person: Option<AnyRating>,
}

/// The evidence that is left if the player may have any rating that a person can.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AnyRating {
    pub score: f32,
    pub p_value: f32,
    pub extrapolated: bool,
}

/// The estimated rating less the stated one. Juniors and newcomers play above their ratings, and
/// anyone may be out of form.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RatingGap {
    pub points: i16,
    /// The ends of its 90% interval.
    pub low: i16,
    pub high: i16,
    /// The probability, by that interval, that the player is no stronger than stated. `None` for
    /// games that were picked.
    pub p_value: Option<f32>,
    #[serde(rename = "footing")]
    pub side: GapSide,
}

/// Whether a gap is clearly over 200 points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum GapSide {
    Above,
    Near,
    Below,
}

/// What one player's scores are held against.
#[derive(Clone, Copy)]
pub(super) struct Reference<'a> {
    pub calibration: &'a ScreenCalibration,
    /// The player's stated strength, even if it is unsettled.
    pub stated: Option<Strength>,
    /// What this engine adds to honest players' scores.
    pub excess: f64,
}

/// The same, for the kind of games that the player has.
pub(super) struct Peers<'a> {
    reference: Reference<'a>,
    kinds: Vec<RecordKind>,
}

impl<'a> Reference<'a> {
    pub fn of(self, games: &[&GameLikelihood]) -> Peers<'a> {
        self.of_composition(&Composition::of(games.iter().copied()))
    }

    pub fn of_composition(self, games: &Composition) -> Peers<'a> {
        Peers { reference: self, kinds: games.kinds(self.stated, HORIZON) }
    }

    /// `score` is that of `games`.
    pub fn findings(self, games: &[&GameLikelihood], score: f64) -> Findings {
        let moves = games.iter().map(|game| game.moves).sum();
        if moves < FEWEST_MOVES {
            return Findings { moves, ..Findings::default() };
        }
        let p_value = self.p_value(games, score);
        let any_rating = self.at_any_rating(games, p_value);
        let z_score = -Normal::standard().inverse_cdf(p_value.min(0.5).into()) as f32;
        Findings {
            moves,
            score: Some(score as f32),
            p_value: Some(p_value),
            z_score: Some(z_score.max(0.0)),
            extrapolated: p_value <= self.smallest(),
            level: Level::of(p_value),
            by_rating_alone: p_value < Level::WATCH && any_rating.p_value >= Level::WATCH,
            unlike_a_person: Some(any_rating),
            ..Findings::default()
        }
    }

    /// One game may be preparation from end to end, so for `review` the others must call for attention too.
    fn p_value(self, games: &[&GameLikelihood], score: f64) -> f32 {
        let p_value = self.of(games).p_value(score);
        let rests_on_one =
            || self.key_games(games, score).first().is_some_and(|own| own.2 >= Level::WATCH);
        if p_value < Level::REVIEW && rests_on_one() { Level::REVIEW } else { p_value }
    }

    /// The places of the games that add most, the most telling first, each with the score and the
    /// p-value without it.
    pub fn key_games(self, games: &[&GameLikelihood], score: f64) -> Vec<(usize, f32, f32)> {
        let (allowances, peers) = (self.calibration.allowances, self.of(games));
        // Leaving a game out takes a whole new test, so only those that score most alone are tried.
        let places = (0..games.len()).filter(|_| score > 0.0);
        let mut alone =
            Vec::from_iter(places.map(|place| (allowances.test([games[place]]).score(), place)));
        alone.sort_by(|a, b| b.0.total_cmp(&a.0));
        let without = alone.into_iter().take(KEY_GAMES).map(|(_, place)| {
            (
                place,
                allowances.test(games[..place].iter().chain(&games[place + 1..]).copied()).score(),
            )
        });
        let mut key = Vec::from_iter(without.filter(|own| score - own.1 >= LEAST_GAIN));
        key.sort_by(|a, b| a.1.total_cmp(&b.1));
        key.into_iter().map(|(place, rest)| (place, rest as f32, peers.p_value(rest))).collect()
    }

    /// Its p-value is no smaller than the one `with_rating`, since a wider allowance must not count against anyone.
    fn at_any_rating(self, games: &[&GameLikelihood], with_rating: f32) -> AnyRating {
        let games = Vec::from_iter(games.iter().map(|game| game.with(Stated::Unsettled(None))));
        let score = self.calibration.allowances.test(&games).score();
        let p_value = self.of(&Vec::from_iter(&games)).p_value(score).max(with_rating);
        AnyRating { score: score as f32, p_value, extrapolated: p_value <= self.smallest() }
    }

    fn smallest(self) -> f32 {
        1.0 / self.calibration.players as f32
    }
}

impl Peers<'_> {
    /// The lowest score that reaches `watch`.
    pub fn watch(&self) -> f64 {
        self.reference.calibration.score_at(Level::WATCH, &self.kinds) + self.reference.excess
    }

    pub fn p_value(&self, score: f64) -> f32 {
        let Reference { calibration, excess, .. } = self.reference;
        (calibration.p_value(score - excess, &self.kinds) as f32).max(self.reference.smallest())
    }
}

impl Findings {
    pub(super) fn method() -> String {
        format!("{:?}", (FEWEST_MOVES, KEY_GAMES, LEAST_GAIN))
    }

    /// Takes the level away. The figures stay, other than the p-values of games that were picked.
    pub(super) fn withhold(&mut self, reason: &Unmeasured) {
        if self.level > Level::NotMeasured {
            (self.level, self.not_measured) = (Level::NotMeasured, Some(reason.clone()));
            (self.extrapolated, self.by_rating_alone) = (true, false);
        }
        if *reason == Unmeasured::Picked {
            (self.p_value, self.z_score, self.unlike_a_person) = (None, None, None);
            self.against_rating.iter_mut().for_each(|gap| gap.p_value = None);
        }
    }
}

impl RatingGap {
    pub(super) fn new(estimate: Estimate, stated: u16) -> RatingGap {
        let [low, points, high] = [estimate.low, estimate.rating, estimate.high]
            .map(|rating| rating as i16 - stated as i16);
        let side = match (low > NOTABLE_GAP, high < -NOTABLE_GAP) {
            (true, _) => GapSide::Above,
            (_, true) => GapSide::Below,
            _ => GapSide::Near,
        };
        let error = f64::from(high - low).max(1.0) / (2.0 * NINETY_PERCENT);
        let p_value = Some(Normal::standard().sf(f64::from(points) / error).max(1e-3) as f32);
        RatingGap { points, low, high, p_value, side }
    }
}

impl Level {
    /// The p-value under which a player is at `watch`.
    pub const WATCH: f32 = 0.01;
    /// The same for `review`.
    pub const REVIEW: f32 = 0.001;

    /// Whether it is `watch` or `review`.
    pub fn is_flagged(self) -> bool {
        self >= Level::Watch
    }

    fn of(p_value: f32) -> Level {
        match p_value {
            ..Level::REVIEW => Level::Review,
            ..Level::WATCH => Level::Watch,
            _ => Level::Ordinary,
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Level::TooFewMoves => "too-few-moves",
            Level::NotMeasured => "not-measured",
            Level::Ordinary => "ordinary",
            Level::Watch => "watch",
            Level::Review => "review",
        })
    }
}

impl From<Level> for String {
    fn from(level: Level) -> String {
        level.to_string()
    }
}
