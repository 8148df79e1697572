//! One thing that someone does in a case.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{
    error::{Error, Result},
    text::printable,
};

/// In characters: of an author's name, and of a text.
const LONGEST: [usize; 2] = [200, 50_000];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Open,
    /// It is with a panel, or with a site.
    Referred,
    Cleared,
    Sanctioned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "act", content = "status", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Act {
    /// Only [`Analyst::open_case`](crate::Analyst::open_case) makes one.
    Opening,
    Note,
    /// The player's.
    Reply,
    Decision(Status),
    /// It is pending until the next decision.
    Appeal,
}

/// Some text, and who records it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Signed {
    pub author: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// Of its entry in the log.
    pub id: usize,
    /// In UTC, as in `2026-03-15T14:05:00Z`.
    pub time: String,
    #[serde(flatten)]
    pub act: Act,
    #[serde(flatten)]
    pub signed: Signed,
}

impl Status {
    pub const ALL: [Status; 4] =
        [Status::Open, Status::Referred, Status::Cleared, Status::Sanctioned];

    pub fn name(self) -> &'static str {
        match self {
            Status::Open => "open",
            Status::Referred => "referred",
            Status::Cleared => "cleared",
            Status::Sanctioned => "sanctioned",
        }
    }

    pub fn is_closed(self) -> bool {
        matches!(self, Status::Cleared | Status::Sanctioned)
    }

    /// Whether a case waits for a decision.
    pub(crate) fn is_pending(self, under_appeal: bool) -> bool {
        !self.is_closed() || under_appeal
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Status {
    type Err = Error;

    fn from_str(text: &str) -> Result<Status> {
        let found =
            Status::ALL.into_iter().find(|own| own.name().eq_ignore_ascii_case(text.trim()));
        found.ok_or_else(|| Error::Usage("a case is open, referred, cleared or sanctioned".into()))
    }
}

impl fmt::Display for Act {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Act::Opening => f.write_str("opening"),
            Act::Note => f.write_str("note"),
            Act::Reply => f.write_str("player's reply"),
            Act::Decision(status) => write!(f, "decision ({status})"),
            Act::Appeal => f.write_str("appeal"),
        }
    }
}

impl Signed {
    /// It needs an author. The text keeps its lines.
    pub fn new(author: &str, text: &str) -> Result<Signed> {
        let lines = Vec::from_iter(
            text.trim().lines().map(|line| printable(&line.replace('\t', " ")).into_owned()),
        );
        let own = Signed { author: printable(author.trim()).into(), text: lines.join("\n") };
        if own.author.is_empty() {
            return Err(Error::Usage("each step of a case needs its author's name".into()));
        }
        for ((text, what), most) in
            [(&own.author, "name"), (&own.text, "text")].into_iter().zip(LONGEST)
        {
            if text.chars().count() > most {
                return Err(Error::Usage(format!("a {what} has up to {most} characters")));
            }
        }
        Ok(own)
    }
}
