//! Where games come from: files, downloads and shards of evidence, with a rating list.

mod download;
mod latest;
mod rating_file;
mod records;
mod settings;
pub(crate) mod shard;

pub use download::{download, read_game_list};
pub use rating_file::RatingFile;
pub(crate) use rating_file::place_of;
pub(crate) use records::{Record, Records};
pub use settings::{Input, read_text};
pub use shard::Shard;
