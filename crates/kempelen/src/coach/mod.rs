//! Coaching: what a player's mistakes come down to, and which of them are worth most to mend.

// Data moves one way: tactic -> motif -> habit -> count -> norms -> priority -> result -> tutor.
mod candidates;
mod count;
mod drill;
mod example;
mod explanation;
mod facts;
mod habit;
mod motif;
mod norms;
mod openings;
mod periods;
mod priority;
mod result;
mod standing;
mod tactic;
mod time_use;
mod turn;
mod tutor;

// What the lab needs to fit and measure the coach. It is no part of the stable interface.
#[doc(hidden)]
pub use self::{
    count::{GameCount, Tallies, Tally},
    motif::Choice,
    norms::{Correction, Norms},
    priority::{Factor, GOAL, Prospect, prospects},
    tactic::is_sacrifice,
    tutor::Coach,
};
pub use self::{
    drill::Drill,
    example::Example,
    facts::Facts,
    habit::Habit,
    motif::Motif,
    openings::{OpeningResult, RepeatedMistake},
    periods::{CoachedPeriod, Direction, HabitTrend},
    result::{Coaching, HabitFinding, Priority},
    standing::Standing,
    time_use::{TimeUse, TimedMove},
    tutor::CoachingPlan,
};
#[doc(hidden)]
pub use crate::material::exchange;
