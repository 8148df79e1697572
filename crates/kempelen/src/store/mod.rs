//! A log of what it was told, and all that follows from it, in SQLite: a temporary file, or a named
//! one, which is a casebook.
//!
//! The log holds additions of games and lists, a person's corrections, and cases. Games, players and
//! ratings are a function of the entries that are in force, so any entry can be taken back. Only an
//! erasure rewrites the log. Each change is one transaction.

// Data moves one way: log -> history -> versions -> games -> catalogue -> cohort -> loaded.
mod action;
mod adding;
mod aliases;
mod analyses;
mod cases;
mod catalogue;
mod cohort;
pub(crate) mod compression;
mod correction;
mod database;
mod disclosure;
mod erasure;
mod flags;
mod games;
mod handle;
mod history;
mod incoming;
mod joining;
mod lists;
mod loaded;
mod log;
mod migration;
mod people;
mod posting;
mod redaction;
mod schema;
mod scope;
mod scrubbing;
mod settings;
mod share;
mod slot;
mod spellings;
mod summary;
mod target;
mod typos;
mod versions;
mod view;

pub use adding::Added;
pub use aliases::Alias;
pub(crate) use aliases::Nameless;
pub(crate) use cohort::{Cohort, Purpose};
pub use correction::Mark;
pub use erasure::Erased;
pub(crate) use erasure::is_of_a_player;
pub use handle::Store;
pub use joining::Joined;
pub use loaded::Loaded;
pub use log::{Entry, EntryKind};
pub(crate) use log::{from_json, to_json};
pub use people::{Part, Person};
pub(crate) use posting::Ledger;
pub use scope::Scope;
pub(crate) use settings::Setting;
pub use share::Share;
pub(crate) use share::side_number;
pub(crate) use target::Target;
pub use versions::Revised;
pub(crate) use versions::revisions;
pub(crate) use view::View;
