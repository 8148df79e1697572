//! A pool of UCI engine processes, with a cache of their answers.
//!
//! Each position, or each side of a game, is searched from a cleared engine, on one thread, to a
//! fixed limit. An answer therefore depends on the engine, the limit and the question alone.
//!
//! ```
//! use kempelen_engine::{Depths, Engine, find_stockfish};
//! use shakmaty::Chess;
//!
//! let engine = Engine::start(&find_stockfish().expect("Stockfish is installed"))?;
//! let analysis = engine.analyse(&Chess::new(), Depths::new(2, 6))?;
//! assert_eq!(analysis.moves().len(), 20);
//! # Ok::<(), kempelen_engine::EngineError>(())
//! ```

mod analysis;
mod cache;
mod error;
mod judge;
mod locate;
mod pool;
mod process;
mod report;
mod score;
mod search;
mod uci;

pub use analysis::{Analysis, Depths, Limit, Line, MoveScores};
pub use cache::{Cache, CacheError};
pub use error::{EngineError, Fault};
pub use judge::{Budget, Judgement, Questions};
pub use locate::find_stockfish;
pub use pool::Engine;
pub use score::Score;
#[doc(hidden)]
pub use uci::read_output;
