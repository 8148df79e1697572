//! What a fetch tells its caller.

use std::{fmt, time::Duration};

use crate::Source;

/// How a fetch is getting on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notice {
    /// This many games have arrived so far, wanted or not.
    Games(usize),
    /// The site has had too many requests, and this pause begins now.
    Waiting(Duration),
}

/// What a fetch has done.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fetched {
    /// Games added to the file.
    pub new: usize,
    /// Games that a broadcast has changed, and whose new copies took the place of the old.
    pub updated: usize,
    /// Games now in the file, of any source. If it is 0, no file was made.
    pub total: usize,
    /// Games that arrived but were unfinished, aborted, of a variant or unreadable.
    pub left_out: usize,
    /// What the site did not give, while the rest was saved. The user must be told of each.
    pub missing: Vec<Missing>,
    /// Those that make up a broadcast.
    pub tournaments: Vec<Tournament>,
}

/// A tournament of a broadcast, such as a section or a hundred boards.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tournament {
    /// As the site gives it, unchecked.
    pub name: String,
    /// Fetches this tournament alone.
    pub source: Source,
}

/// A part of a source whose games the file may lack.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Missing {
    /// Such as `the month 2024-03`.
    pub part: String,
    pub cause: String,
    /// Whether the next fetch asks for it again.
    pub will_retry: bool,
}

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let advice = if self.will_retry { "; the next fetch tries again" } else { "" };
        write!(f, "could not get {} ({}){advice}", self.part, self.cause)
    }
}
