//! Chess games in and out of PGN, as people and programs write it.
//!
//! A [`Reader`] streams files, folders and archives. It gives each game replayed and checked,
//! or the reason why it was skipped.
//!
//! ```
//! use kempelen_games::{Entry, Reader};
//!
//! for entry in Reader::from_text("1. e4 e5 2. Nf3 *\n\n1. d4 Qh4 *") {
//!     match entry? {
//!         Entry::Game(game) => assert_eq!(game.uci_moves(), ["e2e4", "e7e5", "g1f3"]),
//!         Entry::Skipped(skipped) => assert_eq!(skipped.reason, "1... Qh4 is not a legal move"),
//!         Entry::Warning(warning) => eprintln!("{warning}"),
//!     }
//! }
//! # Ok::<(), kempelen_games::ReadError>(())
//! ```
//!
#![doc = include_str!("../FORMS.md")]

// Text moves one way: input -> unpack -> window -> lexer -> record -> replay -> interpret.
mod address;
mod alphabet;
mod appearance;
mod clock;
mod combine;
mod conceal;
mod correspondence;
mod date;
mod depth;
mod duplicates;
mod encoding;
mod entry;
mod event;
mod exclusion;
mod file_name;
mod finding;
mod game;
mod identity;
mod inferred;
mod input;
mod interpret;
mod lexer;
mod linkage;
mod name;
mod named_speed;
mod notation;
mod order;
mod other_ratings;
mod outcome;
mod pace;
mod pairings;
mod parse_error;
mod platform;
mod player;
mod pool;
mod rating_list;
mod reader;
mod record;
mod remark;
mod replay;
mod rounds_a_day;
mod selection;
mod server;
mod signature;
mod source;
mod speed;
mod spelling;
mod start;
mod tags;
mod time_control;
mod timing;
mod unpack;
mod variations;
mod window;
mod word;
mod words;
mod write;

pub use address::GameAddress;
pub use appearance::Appearance;
pub use date::Date;
pub use encoding::Encoding;
pub use entry::{Entry, ReadError, Skipped, Warning};
pub use exclusion::Exclusion;
pub use finding::Finding;
pub use game::Game;
pub use identity::{IdentityResolver, PlayerId};
pub use inferred::Inferred;
pub use name::{is_same_name, search_terms};
pub use order::TimeKey;
pub use parse_error::ParseNameError;
pub use platform::Platform;
pub use player::{Player, fold_name, is_placeholder};
pub use pool::Pool;
pub use rating_list::{
    Column, ColumnKind, ListError, ListOptions, Matches, NameAndId, RatingList, RatingScale,
};
pub use reader::Reader;
pub use rounds_a_day::RoundsADay;
pub use selection::Selection;
pub use shakmaty;
pub use signature::{Relation, Signature};
pub use speed::Speed;
pub use tags::is_direction_mark;
pub use time_control::TimeControl;
pub use write::write_pgn;
