//! How strong a player is, and whether the play is human: evidence, never a verdict.
//!
//! Games go from an [`Input`] into a [`Store`]. An [`Analyst`] reads the store, and
//! [`report`] turns its results into tables, Arrow and web pages.
//!
//! ```
//! use kempelen::{Analyst, Input, Options, Store};
//!
//! let analyst = Analyst::builder().build()?;
//! let mut store = Store::temporary()?;
//! store.add(Input::text(r#"[White "Alder, Ann"] [Black "Birch, Ben"] 1. e4 e5 1-0"#))?;
//!
//! let screen = analyst.screen(&store, &Options::default())?;
//! assert_eq!(screen.players[0].name, "Alder, Ann");
//! assert_eq!(screen.players[0].findings.level.to_string(), "too-few-moves");
//! # Ok::<(), kempelen::Error>(())
//! ```

// Data moves one way: input -> store -> analysis -> screen, rating, coach -> analyst -> report.
pub mod analysis;
mod analyst;
mod builder;
mod caching;
mod calendar;
mod calibration;
pub mod case;
pub mod coach;
pub mod curve;
mod error;
mod evaluations;
pub mod event;
mod evidence;
pub mod features;
pub mod input;
mod job;
mod log_curve;
mod material;
pub mod minimise;
mod model_and_engine;
mod moment;
mod notation;
mod note;
mod options;
pub mod output;
mod parquet_file;
mod players;
mod policy;
pub mod predict;
mod progress;
mod provenance;
pub mod rating;
mod repertoire;
pub mod report;
mod results;
mod scale;
pub mod screen;
pub mod site;
pub mod store;
mod text;
mod triage;

pub use analysis::{Agreement, AnalysisCache, Slot};
pub use analyst::Analyst;
pub use builder::{AnalystBuilder, load_calibration, load_model};
pub use caching::Caching;
pub use calibration::{Calibration, CalibrationError};
pub use coach::{
    Coaching, CoachingPlan, Drill, Example, Facts, Habit, HabitFinding, Motif, Priority, Standing,
};
pub use curve::Strength;
pub use error::{Error, ErrorKind, Result, StoreError};
pub use evaluations::evaluations;
pub use evidence::write_evidence;
pub use features::{FeatureRow, FeatureTable, Features};
pub use input::{Input, RatingFile};
pub use job::{Job, add_to_casebook};
pub use kempelen_fetch::{Filter, Source};
pub use kempelen_games::{Encoding, Game, GameAddress, Pool, Selection, Speed};
pub use model_and_engine::ModelAndEngine;
pub use moment::{Candidate, Moment, Preference};
pub use note::{Difference, Note};
pub use options::{BookFile, Options, PageKind};
pub use players::{PlayerGames, Side};
pub use policy::{PolicyMove, PolicyQuery};
pub use predict::Prediction;
pub use progress::{Progress, Warnings};
pub use provenance::{Chosen, Provenance};
pub use rating::{
    Accuracy, Estimate, Field, GameRating, Period, PhaseRating, Phases, PlayerRating, PoolFitError,
    SpeedRating, Trend,
};
pub use repertoire::{PolyglotError, Repertoire};
pub use results::{MoveResults, PoolFit, Results};
pub use scale::ScaleTransform;
pub use screen::{
    AnyRating, Aspect, Change, Comparison, DeepSearch, Effort, EventEvidence, Findings,
    GameEvidence, GapSide, History, KeyGame, KeyMove, Level, RatingGap, Reason, ScreenOptions,
    Screening, Stretch, ThinkTime, Underplay, Unmeasured,
};
pub use store::{Scope, Store};
pub use text::{command_line, count, printable};
