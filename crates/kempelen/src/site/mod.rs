//! Fair play for a chess server of one's own: a casebook that takes games as they end, spends a limited
//! engine time on them, and keeps a queue for moderators.
//!
//! ```
//! use kempelen::{Analyst, site::Site};
//!
//! let (analyst, folder) = (Analyst::builder().build()?, tempfile::tempdir()?);
//! let site = Site::open(&folder.path().join("site.casebook"))?;
//! site.post_pgn(r#"[GameId "g1"] [White "ann"] [Black "ben"] 1. e4 e5 1-0"#, "backend")?;
//! while site.weigh(&analyst)? > 0 {}
//! assert_eq!(site.standing("ann")?.level, "too-few-moves");
//! # Ok::<(), kempelen::Error>(())
//! ```

// Data moves one way: posted -> intake -> work -> priority, standing -> evidence, moderation.
mod allowance;
mod evidence;
mod expiry;
mod handle;
mod intake;
mod moderation;
mod played;
mod posted;
mod priority;
mod remote;
mod signals;
mod standing;
mod tokens;
mod work;

pub use allowance::Allowance;
pub use evidence::{GameMoves, SideMoves};
pub use expiry::Expired;
pub use handle::{Counts, Site};
pub use intake::{MOST_GAMES_A_POST, Receipt, Reception};
pub use moderation::{Concordance, Label};
pub use posted::{PostedGame, PostedPlayer};
pub(crate) use signals::Marked;
pub use signals::{MoveSignal, Signal};
pub use standing::{CaseStanding, Standing};
pub use tokens::{Role, Token};
