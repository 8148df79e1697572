//! A Lichess token that outlasts a restart. It lies among the user's own settings, and not among the
//! events, which get copied to other computers.

use std::{fs, io, path::PathBuf};

use kempelen_fetch::Token;

use super::download::set_lichess_token;
use crate::{
    error::{Error, Result},
    output::{make_folder, write_private},
};

/// Uses it for all later downloads, and keeps it in a file that only this user may read.
pub fn save_lichess_token(text: &str) -> Result<()> {
    let token: Token = text.parse()?;
    let file = file().ok_or(Error::Refused("this user has no folder for settings".into()))?;
    file.parent().map(make_folder).transpose()?;
    write_private(&file, text.trim().as_bytes())?;
    set_lichess_token(Some(token));
    Ok(())
}

/// Uses the saved one, if there is any.
pub fn load_lichess_token() {
    set_lichess_token(file().and_then(|file| fs::read_to_string(file).ok()?.parse().ok()));
}

pub fn forget_lichess_token() -> Result<()> {
    set_lichess_token(None);
    let Some(file) = file() else { return Ok(()) };
    match fs::remove_file(&file) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed.map_err(Error::file("delete", &file)),
    }
}

fn file() -> Option<PathBuf> {
    Some(dirs::config_local_dir()?.join("kempelen").join("lichess-token"))
}
