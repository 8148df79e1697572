//! Agents that choose moves, and games between them.

mod agent;
mod game_state;
mod matches;
mod sparring;

pub use agent::{Agent, EngineAgent, GreedyAgent, HumanAgent, MoveDistribution};
pub(crate) use game_state::GameState;
pub use matches::{Match, MatchGame, MatchScore};
pub use sparring::{Ladder, Setting, SparringAgent};
