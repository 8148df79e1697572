//! What coaching says of one player.

use serde::Serialize;
use shakmaty::Color;

use super::{
    drill::Drill,
    example::Example,
    facts::Facts,
    habit::Habit,
    openings::{OpeningResult, RepeatedMistake},
    periods::{CoachedPeriod, HabitTrend},
    standing::Standing,
    time_use::TimeUse,
};
use crate::rating::Estimate;

/// What one player's games show.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Coaching {
    pub name: String,
    pub games: usize,
    /// Unforced moves.
    pub moves: usize,
    /// Whether there are games and moves enough to speak of habits.
    pub enough: bool,
    /// `None` with neither a tag nor moves enough for an estimate, like `band`.
    pub rating: Option<u16>,
    /// The rating of the people whose moves the page shows.
    #[serde(skip)]
    pub compared_with: u16,
    /// Whether `rating` was estimated from these moves, for want of any other.
    pub rating_estimated: bool,
    /// The strength that the moves show, against which priorities are weighed.
    pub estimate: Option<Estimate>,
    /// Whether that estimate's interval is so wide that it leans much on the usual player.
    pub rough: bool,
    /// The rating that priorities and drills aim at, which is 200 points over what the moves show.
    pub goal_rating: u16,
    /// The ends of the player's own band.
    pub band: Option<[u16; 2]>,
    /// What the ratings mean, such as `FIDE since March 2024`.
    pub scale: String,
    pub facts: Facts,
    pub habits: Vec<HabitFinding>,
    /// Up to three, the greatest gain first; none unless there is `enough`.
    pub priorities: Vec<Priority>,
    /// The costliest moves, where there are no priorities.
    pub costliest: Vec<Example>,
    pub openings: Vec<OpeningResult>,
    pub repeated_mistakes: Vec<RepeatedMistake>,
    /// Needs clocks.
    pub time_use: Option<TimeUse>,
    pub drills: Vec<Drill>,
    /// The earlier and the later one, if each has five dated games.
    pub periods: Vec<CoachedPeriod>,
    /// How many of the games have a date.
    #[serde(skip)]
    pub(crate) dated: usize,
    /// The index of each game and the player's colour in it, the earliest first.
    #[serde(skip)]
    pub sides: Vec<(usize, Color)>,
}

/// One habit of one player.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HabitFinding {
    pub habit: Habit,
    pub lapses: usize,
    /// The lapses that a typical player of this rating would make in the same positions.
    pub expected: f32,
    /// The points that the lapses gave away, by the engine's scores.
    pub cost: f32,
    pub standing: Standing,
    /// For a lower or higher standing, the rating that the habit is shown to lie beyond.
    pub beyond: Option<u16>,
    /// Needs two `periods`.
    pub trend: Option<HabitTrend>,
}

/// A habit to work on.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Priority {
    pub habit: Habit,
    /// The points to win in ten games, by the engine's scores, if the player handled such positions
    /// as one does who is 200 points stronger than the moves show.
    pub gain: f32,
    /// The lapses that such a player would have made in these games.
    pub goal: f32,
    /// The probability that the player really lapses more often than that, or else the share of such
    /// players who would lapse less often than this one did, whichever is lower.
    pub confidence: f32,
    /// Whether the habit is also shown to be typical of a lower band.
    pub proven: bool,
    /// In how many games it came up.
    pub games: usize,
    /// Where most of the sacrifices were made, such as `f7 or f2`, and how many.
    pub squares: Option<String>,
    pub on_squares: usize,
    /// Each from another game.
    pub examples: Vec<Example>,
}
