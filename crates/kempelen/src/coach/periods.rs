//! Each habit in an earlier and a later period.

use kempelen_games::Date;
use serde::Serialize;

use super::{
    count::{GameCount, Tally},
    standing::PROOF,
};
use crate::curve::Strength;

/// In each period.
const FEWEST_GAMES: usize = 5;
/// In both together, for the normal approximation to hold.
const FEWEST_LAPSES: f64 = 6.0;

/// The games of one of two periods.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CoachedPeriod {
    /// The first game's date, such as `2024-03-15`, `2024-03` or `2024`.
    pub from: String,
    pub to: String,
    pub games: usize,
}

/// How one habit changed from the earlier period to the later one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HabitTrend {
    pub earlier_lapses: usize,
    /// At one strength for both periods, so that it differs only by the positions.
    pub earlier_expected: f32,
    pub later_lapses: usize,
    pub later_expected: f32,
    pub direction: Direction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Direction {
    Better,
    Worse,
    /// Chance could explain the difference.
    Unclear,
}

/// The dated games before and from a day, or else from that of the middle game. `None` if either has too few.
pub(super) fn split<'a, 'b>(
    games: &'a [GameCount<'b>],
    from: Option<Date>,
) -> Option<[&'a [GameCount<'b>]; 2]> {
    // Undated games come first.
    let dated = &games[games.iter().take_while(|own| own.side.0.date.is_none()).count()..];
    let from = from.or(dated.get(dated.len() / 2)?.side.0.date);
    let earlier = dated.iter().take_while(|own| own.side.0.date < from).count();
    let both: [_; 2] = dated.split_at(earlier).into();
    both.iter().all(|games| games.len() >= FEWEST_GAMES).then_some(both)
}

impl CoachedPeriod {
    pub(super) fn of(games: &[GameCount]) -> CoachedPeriod {
        let dates = || games.iter().filter_map(|own| own.side.0.date);
        let [from, to] = [dates().min(), dates().max()]
            .map(|own| own.map_or(String::new(), |own| own.to_string()));
        CoachedPeriod { from, to, games: games.len() }
    }
}

impl HabitTrend {
    /// Given their total, two Poisson counts are binomial.
    pub(super) fn new([earlier, later]: [Tally; 2], strength: Strength) -> HabitTrend {
        let expected = [earlier, later].map(|own| own.expected.at(strength));
        let (all, share) =
            ((earlier.lapses + later.lapses) as f64, expected[1] / (expected[0] + expected[1]));
        let excess = later.lapses as f64 - all * share;
        let is_clear = all >= FEWEST_LAPSES
            && excess.abs() - 0.5 > PROOF * (all * share * (1.0 - share)).sqrt();
        HabitTrend {
            earlier_lapses: earlier.lapses,
            earlier_expected: expected[0] as f32,
            later_lapses: later.lapses,
            later_expected: expected[1] as f32,
            direction: match (is_clear, excess < 0.0) {
                (true, true) => Direction::Better,
                (true, false) => Direction::Worse,
                _ => Direction::Unclear,
            },
        }
    }
}
