//! What chooses the moves of `kempelen uci`. It is no stable interface.

mod agent;
mod ladder;

pub use agent::{Agent, HumanAgent, MoveDistribution};
pub use ladder::{Ladder, Rung, Setting, SparringAgent};
