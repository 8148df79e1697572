//! How a player's strength changes over time.

use kempelen_games::Date;
use serde::Serialize;

use super::calibration::{Estimate, NINETY_PERCENT, Rater};
use crate::{
    analysis::{Likelihoods, TELLING_GAME},
    calendar::{bounds, day},
    curve::Shape,
    curve::Strength,
    players::Side,
};

const FEWEST_GAMES: usize = 10;
const FEWEST_DAYS: f64 = 28.0;
const GAMES_A_PERIOD: usize = 5;
const MOST_PERIODS: usize = 6;
/// A change with a greater standard error says nothing.
const WIDEST: f64 = 2000.0;

/// The straight line that fits a player's dated games best.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Trend {
    pub games: usize,
    /// The first game's date, such as `2024-03-15`, `2024-03` or `2024`.
    pub from: String,
    pub to: String,
    /// Rating points gained between the two. Chance can explain it if zero lies from `low` to
    /// `high`, its 90% interval.
    pub change: i32,
    pub low: i32,
    pub high: i32,
}

/// A player's rating from the games of one stretch of time.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Period {
    pub from: String,
    pub to: String,
    pub games: usize,
    #[serde(flatten)]
    pub estimate: Estimate,
}

type Dated<'a> = (Date, &'a Likelihoods);

impl Rater<'_> {
    /// `strength` is the estimate from all the games.
    pub(super) fn over_time(
        self,
        sides: &[Side],
        games: &[Likelihoods],
        strength: Strength,
    ) -> Option<(Trend, Vec<Period>)> {
        let dated = dated(sides, games);
        // What is sure of it, however the unknown months and days fall.
        let bounds = || dated.iter().map(|&(date, _)| bounds(date));
        let span = bounds().map(|[first, _]| first).reduce(f64::max)?
            - bounds().map(|[_, last]| last).reduce(f64::min)?;
        if dated.len() < FEWEST_GAMES || span < FEWEST_DAYS {
            return None;
        }
        Some((self.trend(&dated, strength)?, self.periods(&dated)))
    }

    /// Weighted least squares, in which each game counts by how much it tells.
    fn trend(self, dated: &[Dated], strength: Strength) -> Option<Trend> {
        let point = |&(date, game): &Dated| {
            let Shape { slope, bend } = self.pool.rating.evidence(game).shape_at(strength);
            (day(date), bend, slope)
        };
        let points: Vec<_> = dated.iter().map(point).collect();
        let total = |of: &dyn Fn(f64, f64, f64) -> f64| -> f64 {
            points.iter().map(|&(day, weight, pull)| of(day, weight, pull)).sum()
        };
        let middle = total(&|day, weight, _| day * weight) / total(&|_, weight, _| weight);
        let precision = total(&|day, weight, _| weight * (day - middle).powi(2));
        let slope = total(&|day, _, pull| pull * (day - middle)) / precision;
        let (first, last) = (dated[0].0, dated[dated.len() - 1].0);
        let [low, change, high] = [-NINETY_PERCENT, 0.0, NINETY_PERCENT].map(|deviations| {
            let slope = slope + deviations / precision.sqrt();
            let on = |date| self.transform.exact_rating(strength + slope * (day(date) - middle));
            (on(last) - on(first)).round() as i32
        });
        let trend = Trend {
            games: dated.len(),
            from: first.to_string(),
            to: last.to_string(),
            change,
            low,
            high,
        };
        // Not so if all the weight lies on one day.
        (precision.sqrt() * WIDEST > day(last) - day(first)).then_some(trend)
    }

    fn periods(self, dated: &[Dated]) -> Vec<Period> {
        let count = (dated.len() / GAMES_A_PERIOD).min(MOST_PERIODS);
        // By the place of a day's first game, so that a day is never split.
        let number =
            |date| dated.partition_point(|other| day(other.0) < day(date)) * count / dated.len();
        let period = |games: &[Dated]| Period {
            from: games[0].0.to_string(),
            to: games[games.len() - 1].0.to_string(),
            games: games.len(),
            estimate: self.estimate(games.iter().map(|&(_, game)| game)),
        };
        dated.chunk_by(|a, b| number(a.0) == number(b.0)).map(period).collect()
    }
}

/// The games that are long enough to tell something and have a date, the earliest first.
fn dated<'a>(sides: &[Side], games: &'a [Likelihoods]) -> Vec<Dated<'a>> {
    let mut dated: Vec<Dated> = games
        .iter()
        .zip(sides)
        .filter(|(own, _)| own.games >= 1.0)
        .filter_map(|(own, (game, _))| Some((game.date?, own)))
        .collect();
    dated.sort_by(|a, b| day(a.0).total_cmp(&day(b.0)).then(a.0.cmp(&b.0)));
    dated
}

/// Why there is no trend.
pub(super) fn missing(sides: &[Side], games: &[Likelihoods]) -> String {
    match dated(sides, games).len() {
        few @ ..FEWEST_GAMES => format!(
            "A trend takes {FEWEST_GAMES} dated games of {TELLING_GAME} moves or more; these have {few}."
        ),
        _ => "A trend takes dates that show the games to be spread over four weeks or more.".into(),
    }
}
