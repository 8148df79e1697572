//! All that the page says of some players, as sums.

use std::collections::BTreeMap;

use kempelen::{Estimate, Level, Reason, Screening, screen::HORIZON};
use serde::{Deserialize, Serialize};

use crate::evaluate::MoveFigures;

/// Far more honest players get a p-value under it than are flagged, so a small group can test it.
pub(super) const COMMON: f32 = 0.2;
/// Lengths of a record, each with the figure for a flag at any look until then.
pub(super) const LENGTHS: [(usize, Figure); 3] =
    [(HORIZON, Figure::FlaggedInEvent), (25, Figure::FlaggedIn25), (50, Figure::FlaggedIn50)];

#[derive(Clone, Copy, Deserialize, Serialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "snake_case")]
pub(super) enum Figure {
    HasLevel,
    // These are of the players who have a level.
    Flagged,
    EverFlagged,
    Review,
    UnderCommon,
    Bot,
    // These are of the players whom they concern.
    FlaggedInEvent,
    FlaggedIn25,
    FlaggedIn50,
    Changed,
    Underplay,
    Clock,
    Correlation,
    ErrorOfOneGame,
    Error,
    Bias,
    Covered,
    // These are of positions.
    FirstChoice,
    LogLoss,
}

/// For each figure, the sum of its values and their number.
#[derive(Clone, Default, Deserialize, Serialize)]
pub(super) struct Tally(BTreeMap<Figure, (f64, usize)>);

impl Tally {
    pub fn of_players(players: &[Screening]) -> Tally {
        let mut tally = Tally::default();
        for player in players {
            tally.add_findings(player);
            tally.add_rating(player);
        }
        tally
    }

    pub fn of_moves(figures: &MoveFigures) -> Tally {
        let (positions, hits, loss) = figures.overall();
        let means = [(Figure::FirstChoice, hits), (Figure::LogLoss, loss)];
        let sums = means.map(|(figure, mean)| (figure, (mean * positions, positions as usize)));
        Tally(sums.into_iter().filter(|_| positions > 0.0).collect())
    }

    pub fn together<'a>(all: impl Iterator<Item = &'a Tally>) -> Tally {
        let mut together = Tally::default();
        for (&figure, &(sum, count)) in all.flat_map(|tally| &tally.0) {
            let own = together.0.entry(figure).or_default();
            *own = (own.0 + sum, own.1 + count);
        }
        together
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn count(&self, figure: Figure) -> usize {
        self.0.get(&figure).map_or(0, |own| own.1)
    }

    /// How often a figure of yes or no was yes.
    pub fn hits(&self, figure: Figure) -> usize {
        self.0.get(&figure).map_or(0, |own| own.0 as usize)
    }

    pub fn mean(&self, figure: Figure) -> f64 {
        self.0.get(&figure).map_or(f64::NAN, |&(sum, count)| sum / count as f64)
    }

    fn add(&mut self, figure: Figure, values: impl IntoIterator<Item = impl Into<f64>>) {
        for value in values {
            let own = self.0.entry(figure).or_default();
            *own = (own.0 + value.into(), own.1 + 1);
        }
    }

    fn add_findings(&mut self, player: &Screening) {
        let games = player.history.iter().flat_map(|history| &history.games);
        let flags = Vec::from_iter(
            games.map(|game| game.running_p_value.is_some_and(|p_value| p_value < Level::WATCH)),
        );
        let level = player.findings.level;
        self.add(Figure::HasLevel, [level >= Level::Ordinary]);
        if level >= Level::Ordinary {
            self.add(Figure::Flagged, [level.is_flagged()]);
            self.add(Figure::EverFlagged, [flags.contains(&true)]);
            self.add(Figure::Review, [level == Level::Review]);
            self.add(Figure::UnderCommon, player.findings.p_value.map(|own| own < COMMON));
            self.add(Figure::Bot, [player.reasons.contains(&Reason::Bot)]);
            for (games, figure) in LENGTHS {
                self.add(figure, flags.get(..games).map(|first| first.contains(&true)));
            }
        }
        self.add(Figure::Changed, player.same_player_p_value.map(|own| own < Level::WATCH));
        self.add(Figure::Underplay, [player.underplay.is_some()]);
        let timed = player.think_time.filter(|time| time.games > 0);
        self.add(Figure::Clock, timed.map(|_| player.reasons.contains(&Reason::Clock)));
        self.add(Figure::Correlation, player.think_time.map(|time| time.correlation));
    }

    fn add_rating(&mut self, player: &Screening) {
        let Some((estimate, stated)) = player.estimate.zip(player.stated_rating) else { return };
        let miss = |estimate: Estimate| f64::from(estimate.rating) - f64::from(stated);
        let games = player.history.iter().flat_map(|history| &history.games);
        self.add(Figure::ErrorOfOneGame, games.filter_map(|own| Some(miss(own.estimate?).abs())));
        self.add(Figure::Error, [miss(estimate).abs()]);
        self.add(Figure::Bias, [miss(estimate)]);
        self.add(Figure::Covered, [(estimate.low..=estimate.high).contains(&stated)]);
    }
}
