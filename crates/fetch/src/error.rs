use std::{io, path::PathBuf};

use crate::{Source, TOKEN_PAGE, source::SourceKind};

pub(crate) const LICHESS: &str = "Lichess";
const FORMS: &str = "Paste the address of a player, tournament, broadcast or game, or write one of
  lichess:NAME    lichess:arena/ID    lichess:swiss/ID    lichess:broadcast/ID    lichess:section/ID
  lichess:round/ID    lichess:game/ID,ID,...    chesscom:NAME    chesscom:tournament/ID";

/// Text that names no [`Source`]. The message lists the forms that do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot download {text:?}: {reason}. {FORMS}")]
pub struct SourceError {
    pub(crate) text: String,
    pub(crate) reason: &'static str,
}

/// Why a fetch failed. The file is then as it was before.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FetchError {
    #[error("{variable} {problem}: correct it, or unset it")]
    Setting { variable: &'static str, problem: &'static str },
    #[error("{site} does not know {asked}: {}", advice(asked))]
    Unknown { site: &'static str, asked: Source },
    #[error(
        "the account {asked} is closed, and {site} does not give out its games: use a file saved \
        earlier, or fetch the opponents or the tournament"
    )]
    Closed { site: &'static str, asked: Source },
    #[error("Lichess refused the token, which may have expired or lack a scope: {}", new_token())]
    Token,
    #[error("Lichess refused the request ({status}), as broadcasts need a token: {}", new_token())]
    NoToken { status: u16 },
    #[error(
        "{site} says that it gets too many requests: stop other downloads, and try again later{}",
        token_advice(site)
    )]
    TooManyRequests { site: &'static str },
    #[error("cannot reach {site} ({cause}): check the connection and any proxy, and try again")]
    Unreachable { site: &'static str, cause: String },
    #[error("the download from {site} was cut short ({cause}), so nothing was saved: try again")]
    CutShort { site: &'static str, cause: String },
    #[error(
        "{site} sent {found} instead of games, so nothing was saved: check that the site works in \
        a browser, and try again later"
    )]
    Unexpected { site: &'static str, found: String },
    #[error("{} {problem}, so it was left as it is: name another file", file.display())]
    Unusable { file: PathBuf, problem: &'static str },
    #[error("{} changed during the download, so nothing was saved: try again", file.display())]
    Changed { file: PathBuf },
    #[error(
        "cannot update {} ({cause}): check that its folder exists, may be written to and has room",
        file.display()
    )]
    File { file: PathBuf, cause: io::Error },
}

impl FetchError {
    /// In a few words, if the failure is the site's or the connection's and so may pass.
    pub(crate) fn transient_cause(&self) -> Option<String> {
        match self {
            Self::TooManyRequests { site } => Some(format!("{site} gets too many requests")),
            Self::Unreachable { cause, .. } | Self::CutShort { cause, .. } => Some(cause.clone()),
            Self::Unexpected { site, found } => Some(format!("{site} sent {found}")),
            _ => None,
        }
    }
}

fn new_token() -> String {
    format!(
        "make a token with the scope study:read at {TOKEN_PAGE}; put it in the variable LICHESS_TOKEN"
    )
}

fn token_advice(site: &str) -> String {
    let advice =
        || format!(". Without a token it allows few, above all for broadcasts: {}", new_token());
    if site == LICHESS { advice() } else { String::new() }
}

fn advice(source: &Source) -> &'static str {
    match source.kind {
        SourceKind::LichessPlayer | SourceKind::ChessComPlayer => {
            "check the spelling, and the site"
        }
        SourceKind::ChessComTournament => "paste the address of its results page",
        // The API has no way from a group's own page to its tournaments.
        SourceKind::Broadcast => "open any of its rounds in a browser, and paste that address",
        _ => "paste the address of its page, since letter case matters in an ID",
    }
}
