use std::fmt;

use serde::{Deserialize, Serialize};
use shakmaty::uci::UciMove;

use crate::Score;

/// How far to search a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Depths {
    pub(crate) all_moves: u8,
    pub(crate) best_line: u8,
}

impl Depths {
    /// Every legal move to one depth, then the best line alone to another. Zero leaves a search
    /// out. So does the second when the first finds the position [decided](Score::is_decided).
    pub const fn new(all_moves: u8, best_line: u8) -> Depths {
        Depths { all_moves, best_line }
    }
}

/// When a search ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    Depths(Depths),
    /// The best line alone, for this many nodes. Unlike a depth, that is about the same work for
    /// every version of an engine.
    Nodes(u32),
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Limit::Depths(depths) => write!(f, "depth {}", depths.all_moves.max(depths.best_line)),
            Limit::Nodes(nodes) => write!(f, "{nodes} nodes"),
        }
    }
}

impl From<Depths> for Limit {
    fn from(depths: Depths) -> Limit {
        Limit::Depths(depths)
    }
}

/// The first move of a line, and where it leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    pub first: UciMove,
    pub score: Score,
}

/// How one move's score changes with depth.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MoveScores {
    pub uci: UciMove,
    /// From depth 1 on; never empty.
    pub by_depth: Vec<Score>,
}

impl MoveScores {
    /// The score at the greatest depth.
    pub fn deepest(&self) -> Score {
        self.by_depth[self.by_depth.len() - 1]
    }
}

/// What an engine made of one position. Its fields are also the cache's stored format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Analysis {
    pub(crate) moves: Vec<MoveScores>,
    pub(crate) best_line: Vec<Line>,
}

impl Analysis {
    /// Every legal move, best first. Empty if that search was left out or the game is over.
    pub fn moves(&self) -> &[MoveScores] {
        &self.moves
    }

    /// The best line at each depth from 1 on. Empty if that search was left out.
    pub fn best_line(&self) -> &[Line] {
        &self.best_line
    }

    /// The engine's choice in its deepest search; `None` when there is no legal move.
    pub fn best(&self) -> Option<Line> {
        let shallow = self.moves.first().map(|m| Line { first: m.uci, score: m.deepest() });
        self.best_line.last().copied().or(shallow)
    }

    /// The best move's score and this move's, from the search of all moves. The engine's
    /// [choice](Analysis::best) falls short of nothing, whatever that shallower search said.
    pub fn shortfall(&self, uci: UciMove) -> Option<(Score, Score)> {
        let top = self.moves.first()?.deepest();
        let own = self.moves.iter().find(|m| m.uci == uci)?.deepest();
        Some((top, if self.best()?.first == uci { top } else { own }))
    }
}
