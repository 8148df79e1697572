//! Agents that choose moves, and games between them.

mod agents;
mod game_state;
mod ladder;
mod matches;

pub use agents::{EngineAgent, GreedyAgent};
pub(crate) use game_state::GameState;
pub use kempelen_sparring::{Agent, HumanAgent, Ladder, MoveDistribution, Setting, SparringAgent};
pub use ladder::measure_ladder;
pub use matches::{Match, MatchGame, MatchScore};
