//! Screening: how much likelier a player's moves are with a machine's part in them than without.

// Data moves one way: likelihood -> null -> sequential -> record -> tail -> findings -> screener.
mod behaviour;
mod calibration;
mod change;
mod clock;
mod comparison;
mod explain;
mod findings;
mod history;
mod likelihood;
mod null;
mod options;
mod record;
mod result;
mod screener;
mod sequential;
mod stylometry;
mod tail;
#[cfg(test)]
mod tests;
mod underplay;

pub use behaviour::Behaviour;
pub use calibration::{Coverage, MeasuredEngine, ScreenCalibration, Unmeasured};
pub use change::{Change, Stretch};
pub use clock::{ClockModel, EVEN_SHARES, ThinkTime, Timing, UsualPace};
pub use comparison::Comparison;
pub(crate) use comparison::compare;
pub use explain::{KeyGame, KeyMove};
pub use findings::{AnyRating, FEWEST_MOVES, Findings, GapSide, Level, RatingGap};
pub use history::{EventEvidence, GameEvidence, History};
pub use likelihood::{AFFINITIES, Covariates, GameLikelihood, HELPS, Stated, Style};
pub use null::NullModel;
pub use options::{Effort, ScreenOptions};
pub use record::{Escalation, Fold, FoldedGame};
pub(crate) use result::strongest_first;
pub use result::{DeepSearch, Screening};
pub use screener::Screener;
pub use sequential::{Hypotheses, REGIMES, Reason, SequentialTest};
pub use stylometry::{Aspect, CONTRASTS, SHORTEST_TESTED, STRETCH, Stylometry, pause, splits};
pub use tail::{
    Composition, HORIZON, LONGEST_MEASURED, NullDistribution, RecordKind, SHORTEST_RECORD,
};
pub use underplay::{Underplay, weakest_stretch};
