//! Renames and deletes an event. It must not be open meanwhile.

use std::{fs, path::Path};

use super::{handle::Event, settings::Followed};
use crate::error::{Error, Result};

impl Event {
    /// Its folder goes with it. Refuses a name that is taken.
    pub fn rename(from: &Path, to: &Path) -> Result<()> {
        let refuse = |why: &str| Err(Error::Refused(why.into()));
        let [old, new] = [from, to].map(Event::folder_of);
        if Event::settings_of(from)?.followed == Some(Followed::Folder) {
            return refuse("the boards save to a folder of this name, so stop following it first");
        } else if is_other(to, from) {
            return refuse("there is an event of that name already");
        } else if is_other(&new, &old) {
            return refuse("there is a folder of that name already");
        }
        fs::rename(from, to).map_err(Error::file("rename", from))?;
        if let Some(Err(cause)) = old.is_dir().then(|| fs::rename(&old, &new)) {
            fs::rename(to, from).map_err(Error::file("rename", to))?;
            return Err(Error::file("rename", &old)(cause));
        }
        Ok(())
    }

    /// Files that others saved in its folder may be the only copies, so they stay. Returns whether
    /// there are any.
    pub fn delete(casebook: &Path) -> Result<bool> {
        // Reading it clears away any journal of a killed program. A damaged one is deleted too.
        let _ = Event::settings_of(casebook);
        fs::remove_file(casebook).map_err(Error::file("delete", casebook))?;
        let folder = Event::folder_of(casebook);
        Ok(folder.is_dir() && fs::remove_dir(folder).is_err())
    }
}

/// Where letter case does not matter, two spellings name one file.
fn is_other(path: &Path, own: &Path) -> bool {
    path.symlink_metadata().is_ok() && path.canonicalize().ok() != own.canonicalize().ok()
}
