//! An event as an arbiter runs it: a casebook that is added to round by round.
//!
//! ```
//! use kempelen::event::{Batch, Choices, Event, Settings};
//!
//! let folder = tempfile::tempdir()?;
//! let mut event = Event::create(&folder.path().join("open.casebook"), &Settings::default())?;
//! let mut batch = Batch::new_in(folder.path())?;
//! batch.push("round-1.pgn", br#"[Round "1"] [White "Alder"] [Black "Birch"] 1. e4 e5 1-0"#)?;
//!
//! assert_eq!(event.preview(&batch, &Choices::default()).players.len(), 2);
//! assert!(event.crosstable()?.games.is_empty());
//! event.add(&batch, &Choices::default())?;
//! assert_eq!(event.crosstable()?.round_sheet().round, Some(1));
//! # Ok::<(), kempelen::Error>(())
//! ```

// Data moves one way: batch, follower -> handle -> crosstable -> sheet, watch_list.
mod batch;
mod changes;
mod crosstable;
mod erasure;
mod filing;
mod follower;
mod handle;
mod performance;
mod preview;
mod scratch;
mod settings;
mod sheet;
mod watch_list;

pub use batch::{Batch, BatchFile};
pub use changes::{GameChange, RatingChange, StatedTags};
pub use crosstable::{Crosstable, Participant};
pub use follower::Follower;
pub use handle::{Event, Revision};
pub use performance::Performance;
pub use preview::{
    Choices, FilePreview, ListChoices, ListPreview, PlayerChoice, PlayerPreview, Preview,
};
pub use scratch::clear_abandoned;
pub use settings::{Followed, ListReading, Reading, Settings};
pub use sheet::{Absence, Doubled, RoundSheet};
pub use watch_list::{Unjudged, WatchList, Watched};
