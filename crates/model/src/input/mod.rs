//! The sparse features that the candidate net and the policy net read.

mod afterstate;
mod batch;
mod board;
mod buckets;
mod context;
mod move_features;
mod shortlist;
mod vocabulary;

pub use batch::Batch;
pub(crate) use board::{condition_columns, pool, speed};
pub(crate) use buckets::seen_by;
pub use shortlist::{Shortlist, ShortlistSize};
pub use vocabulary::{Vocabulary, vocabulary};
