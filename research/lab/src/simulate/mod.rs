//! Games of invented players, some of whom take help.

mod event;
mod help;
mod seasons;

pub use event::{Persona, round_robin};
pub(crate) use help::DISGUISE_COSTS;
pub use help::{Assistant, Consultant, SimulatedStyle, weakened};
pub use seasons::{STYLE_TAGS, Seasons};

/// Nobody needs help with the first moves.
const FIRST_HELPED_MOVE: u32 = 7;
/// A game that lasts this long is drawn.
const LONGEST_GAME: usize = 140;
/// Lists the plies, from 1, whose move came from help.
pub(crate) const HELPED_TAG: &str = "HelpedPlies";

fn listed(plies: &[usize]) -> String {
    plies.iter().map(usize::to_string).collect::<Vec<_>>().join(",")
}

/// How the event of each game that the lab plays begins.
pub const SIMULATED: &str = "[Event \"Simulated ";
