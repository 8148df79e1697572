//! Hidden folders beside the casebooks, for copies of files that may hold names.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    time::Duration,
};

use tempfile::TempDir;

use crate::error::{Error, Result};

const PREFIX: &str = ".kempelen-incoming-";
const LOCK: &str = "lock";
/// A folder is locked long before it is this old.
const NEW: Duration = Duration::from_secs(2);

pub(super) struct Scratch {
    /// The system lifts it however the program ends. Windows needs it closed first.
    _lock: File,
    folder: TempDir,
}

impl Scratch {
    pub fn new_in(parent: &Path) -> Result<Scratch> {
        clear_abandoned(parent);
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let made = builder.prefix(PREFIX).tempdir_in(parent).and_then(|folder| {
            let lock = File::create(folder.path().join(LOCK))?;
            lock.lock().map(|()| Scratch { _lock: lock, folder })
        });
        made.map_err(Error::file("write in", parent))
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// Removes the copies of files that a killed program left in a folder of casebooks.
pub fn clear_abandoned(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        let is_held =
            || File::open(entry.path().join(LOCK)).is_ok_and(|own| own.try_lock().is_err());
        if entry.file_name().to_string_lossy().starts_with(PREFIX)
            && age() > Some(NEW)
            && !is_held()
        {
            // What stays is tried again the next time.
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

/// The files in all such folders, whichever program holds them.
pub(super) fn copies(parent: &Path) -> Vec<PathBuf> {
    let entries = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
    let folders =
        entries(parent).filter(|own| own.file_name().to_string_lossy().starts_with(PREFIX));
    let files = folders.flat_map(|folder| entries(&folder.path()));
    files.filter(|file| file.file_name() != LOCK).map(|file| file.path()).collect()
}
