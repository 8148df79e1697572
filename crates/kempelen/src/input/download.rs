use std::{
    path::Path,
    sync::{Mutex, PoisonError},
};

use kempelen_fetch::{Client, Fetched, Filter, Notice, Source, Token};

use super::settings::read_text;
use crate::{
    error::{Error, Result, invalid},
    progress::Progress,
    text::{count, printable},
};

static LICHESS_TOKEN: Mutex<Option<Token>> = Mutex::new(None);

/// Sets the token for all later downloads of this process, in place of the variable
/// `LICHESS_TOKEN`. It stays in memory, and `None` forgets it.
pub fn set_lichess_token(token: Option<Token>) {
    *LICHESS_TOKEN.lock().unwrap_or_else(PoisonError::into_inner) = token;
}

/// Whether a token was set, or stands in the variable.
pub fn has_lichess_token() -> bool {
    lichess_token().is_some() || matches!(Token::from_env(), Ok(Some(_)))
}

fn lichess_token() -> Option<Token> {
    LICHESS_TOKEN.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

/// Brings a PGN file up to date with a source, and warns of all that it left out or could not get.
/// It is an error if the file then has no game.
pub fn download(
    source: &Source,
    filter: &Filter,
    file: &Path,
    progress: &dyn Progress,
) -> Result<Fetched> {
    let tell = |notice| match notice {
        Notice::Games(games) => progress.status(&format!("{source}: {}", count(games, "game"))),
        Notice::Waiting(pause) => progress.note(&format!(
            "The site has had too many requests; waiting {} seconds.",
            pause.as_secs()
        )),
    };
    let fetched = Client::with_token(lichess_token())
        .and_then(|client| client.fetch(source, filter, file, &tell))
        .map_err(|cause| Error::Download { name: source.to_string(), cause: cause.into() })?;
    if fetched.left_out > 0 {
        let games = count(fetched.left_out, "game");
        progress.warn(&format!("{source}: left out {games}: unfinished, aborted or of a variant"));
    }
    if fetched.tournaments.len() > 1 {
        let each = fetched.tournaments.iter().map(|it| format!("{} ({})", it.name, it.source));
        let each = Vec::from_iter(each).join(", ");
        progress.note(&format!("{source} is a group of tournaments: {}.", printable(&each)));
    }
    for missing in &fetched.missing {
        progress.warn(&printable(&format!("{source}: {missing}")));
    }
    if fetched.total == 0 {
        let hint = if *filter == Filter::default() { "" } else { " of these dates and speeds" };
        return Err(Error::Refused(format!("{source} has no finished games{hint}")));
    }
    Ok(fetched)
}

/// The Lichess games whose addresses or IDs a file lists, as a league's spreadsheet does.
pub fn read_game_list(path: &Path) -> Result<Source> {
    let source = Source::from_game_list(&read_text(path)?);
    source.map_err(invalid).map_err(Error::file("use the list of games", path))
}
