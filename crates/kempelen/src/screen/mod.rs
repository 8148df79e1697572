//! Screening: how much likelier a player's moves are with a machine's part in them than without.

// Data moves one way: style -> likelihood -> record -> sequential -> tail -> findings -> screener.
mod behaviour;
mod bound;
mod breakdown;
mod calibration;
mod change;
mod clock;
mod comparison;
mod covariates;
mod explain;
mod findings;
mod follow_up;
mod history;
mod likelihood;
mod moves;
mod options;
mod record;
mod result;
mod screener;
mod sequential;
mod style;
mod stylometry;
mod tail;
#[cfg(test)]
mod tests;
mod underplay;

pub use behaviour::Behaviour;
pub use bound::{HelpShares, NotRuledOut};
pub use breakdown::Breakdown;
pub use calibration::{Coverage, MeasuredEngine, ScreenCalibration, Unmeasured};
pub use change::{Change, Stretch};
pub use clock::{ClockModel, EVEN_SHARES, ThinkTime, Timing, UsualPace};
pub(crate) use comparison::Comparer;
pub use comparison::Comparison;
pub use covariates::{Covariates, Stated};
pub use explain::{KeyGame, KeyMove};
pub use findings::{AnyRating, FEWEST_MOVES, Findings, GapSide, Level, RatingGap};
pub use follow_up::{Explanations, FollowUp, FollowUpOutcome};
pub use history::{EventEvidence, GameEvidence, History};
pub use likelihood::{BOTS, Contrast, GameLikelihood};
pub use moves::{Circumstance, MoveEvidence, Run};
pub use options::{Effort, ScreenOptions};
pub use record::stated;
pub(crate) use result::strongest_first;
pub use result::{DeepSearch, Screening};
pub use screener::Screener;
pub use sequential::{Allowances, HORIZON, Reason, SequentialTest};
pub use style::{STYLES, Style};
pub use stylometry::{Aspect, CONTRASTS, SHORTEST_TESTED, STRETCH, Stylometry, pause, splits};
pub use tail::{Composition, LONGEST_MEASURED, NullDistribution, RecordKind, SHORTEST_RECORD};
pub use underplay::{Underplay, weakest_stretch};
