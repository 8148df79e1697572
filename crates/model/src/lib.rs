//! How people of a given strength choose their moves: `p(move | position, rating, pool, speed,
//! clock)`.
//!
//! ```
//! use kempelen_games::Speed;
//! use kempelen_model::{Conditions, Model, Scale, Situation};
//! use shakmaty::Chess;
//!
//! let start = Situation::new(Chess::new(), Conditions::new(Scale::Lichess, Speed::Rapid));
//! let policy = &Model::built_in().policies(&[(&start, None)])[0];
//! assert_eq!(policy.argmax(Scale::Lichess.strength(1500.0)).to_string(), "e2-e4");
//! ```

mod bags;
mod book;
mod curve;
mod engine_features;
mod grid;
mod groups;
mod head_input;
mod matrix;
mod model;
mod phase;
mod policy;
mod scale;
mod situation;
mod strength;
mod tactics;

// What training needs. These change with the model and are no part of the stable interface.
#[doc(hidden)]
pub mod embedding;
#[doc(hidden)]
pub mod file;
#[doc(hidden)]
pub mod forward;
#[doc(hidden)]
pub mod input;
#[doc(hidden)]
pub mod net;
#[doc(hidden)]
pub mod simd;
#[doc(hidden)]
pub mod transformer;
#[doc(hidden)]
pub mod weights;

pub use book::Book;
pub use engine_features::{DEPTHS, EngineFeatures};
pub use file::ModelError;
#[doc(hidden)]
pub use grid::PolicyGrid;
pub use model::Model;
#[doc(hidden)]
pub use phase::Phase;
pub use policy::Policy;
pub use scale::Scale;
pub use situation::{Conditions, Situation};
pub use strength::Strength;
