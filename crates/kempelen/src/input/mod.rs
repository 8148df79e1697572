//! Where games come from: files, downloads and shards of evidence, with a rating list.

mod download;
mod latest;
mod rating_file;
mod records;
mod saved_token;
mod settings;
pub(crate) mod shard;

pub use download::{download, has_lichess_token, read_game_list, set_lichess_token};
pub use kempelen_fetch::{TOKEN_PAGE, Token, TokenError};
pub use rating_file::RatingFile;
pub(crate) use rating_file::place_of;
pub(crate) use records::{InputItem, InputItems};
pub use saved_token::{forget_lichess_token, load_lichess_token, save_lichess_token};
pub use settings::{Input, read_text};
pub use shard::Shard;
