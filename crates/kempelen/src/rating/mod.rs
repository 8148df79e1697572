//! Rating: the strength under which a player's own moves are likeliest.

mod calibration;
mod event_field;
mod field;
mod own_pool;
mod phases;
mod players;
mod posterior;
mod trend;

pub(crate) use calibration::NINETY_PERCENT;
pub use calibration::{Estimate, PoolCalibration, Rater, RatingCalibration, well_covered};
pub use event_field::Fields;
pub use field::{Field, UnknownField};
pub use own_pool::{Accuracy, PoolFitError};
pub(crate) use own_pool::{OwnPool, fit_own_pool};
pub use phases::{PhaseRating, Phases};
pub(crate) use players::rate;
pub use players::{GameRating, PlayerRating, SpeedRating, likelihoods};
pub use posterior::{Prior, RatingFit, TERMS};
pub use trend::{Period, Trend};
