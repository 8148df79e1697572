//! What an entry of the log says. It is stored as JSON, so a new field needs a default.

use std::collections::BTreeSet;

use kempelen_games::{Column, Pool, Speed};
use serde::{Deserialize, Serialize};

use super::{
    cases::{Opening, StoredStep},
    correction::Rule,
};

/// Games go by their numbers.
#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(super) enum Action {
    Games(Addition),
    List(ListAddition),
    Merge(Rule),
    Split(Rule),
    Mark(Rule),
    Drop {
        games: BTreeSet<usize>,
    },
    /// Its record outranks those of all files.
    Replacement {
        game: usize,
    },
    Withdrawal {
        entries: BTreeSet<usize>,
    },
    /// It tells only that there was one.
    Erasure {
        games: usize,
    },
    Case(Box<Opening>),
    Step(StoredStep),
    /// So many of another copy's follow it, in the same step.
    Join {
        entries: usize,
    },
}

/// The records of one file.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Addition {
    /// For people.
    pub file: Option<String>,
    /// A hash of the file's path, by which it is known when it has changed.
    pub source: i64,
    /// When the file was written, in milliseconds. It tells which record of a game is the newest.
    pub modified: i64,
    /// The first entry of the files that were read with it. It decides where the times are equal.
    pub input: usize,
    /// Whether it holds only what had changed in a file that is followed.
    pub is_followed: bool,
    /// Whether its ratings are from a list, as an earlier format stored them. They outrank later tags.
    pub is_listed: bool,
    pub labels: Labels,
}

/// What a user said of a file's games. It outranks their tags, also those of later records.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Labels {
    pub event: Option<String>,
    pub round: Option<u32>,
    pub speed: Option<Speed>,
    pub pool: Option<Pool>,
}

/// A rating list, whose rows have a table of their own.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct ListAddition {
    pub file: Option<String>,
    /// Those that the user named.
    pub columns: Vec<Column>,
    pub reach: Reach,
}

/// The games that a list holds for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Reach {
    Only(BTreeSet<usize>),
    /// An event's entry list also holds for games to come, and takes the place of the one before.
    AllBut(BTreeSet<usize>),
}

impl Labels {
    /// These, and where they say nothing the earlier ones.
    pub fn or(&self, earlier: Labels) -> Labels {
        Labels {
            event: self.event.clone().or(earlier.event),
            round: self.round.or(earlier.round),
            speed: self.speed.or(earlier.speed),
            pool: self.pool.or(earlier.pool),
        }
    }
}

impl Reach {
    pub fn has(&self, game: usize) -> bool {
        match self {
            Reach::Only(games) => games.contains(&game),
            Reach::AllBut(games) => !games.contains(&game),
        }
    }

    pub fn is_entry_list(&self) -> bool {
        matches!(self, Reach::AllBut(_))
    }
}
