//! The folder of events. It alone turns a name from a request into a path.

use std::{
    cmp::Reverse,
    fs::{self, DirBuilder},
    io::{self, Read},
    path::{Path, PathBuf},
    time::UNIX_EPOCH,
};

use kempelen::{Error, Store, printable};
use serde::Serialize;

use crate::error::{Refusal, Result};

pub const ENDING: &str = ".casebook";
const LONGEST_NAME: usize = 60;

pub struct Folder(PathBuf);

#[derive(Serialize)]
pub struct ListedEvent {
    pub name: String,
    /// In seconds since 1970.
    changed: u64,
    #[serde(skip)]
    pub path: PathBuf,
}

impl Folder {
    /// A new one is for its owner alone.
    pub fn open(path: &Path) -> kempelen::Result<Folder> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let made = builder.recursive(true).create(path).and_then(|()| std::path::absolute(path));
        made.map(Folder).map_err(|cause| Error::File {
            action: "use the folder",
            path: path.into(),
            cause,
        })
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The one that was changed last comes first. Links are left out, since they may lead anywhere.
    pub fn events(&self) -> io::Result<Vec<ListedEvent>> {
        let listed = |entry: fs::DirEntry| {
            let name = entry.file_name().to_str()?.strip_suffix(ENDING)?.to_owned();
            let data = entry.metadata().ok().filter(|data| data.is_file())?;
            let changed = data.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
            (!name.is_empty() && !name.starts_with('.')).then_some((changed, name))
        };
        let mut events = Vec::from_iter(fs::read_dir(&self.0)?.flatten().filter_map(listed));
        events.sort_by_key(|event| Reverse(event.0));
        Ok(events
            .into_iter()
            .map(|(changed, name)| ListedEvent {
                path: self.file(&name),
                name,
                changed: changed.as_secs(),
            })
            .collect())
    }

    pub fn existing(&self, name: &str) -> Result<PathBuf> {
        let is_listed = self.events()?.iter().any(|event| event.name == name);
        is_listed.then(|| self.file(name)).ok_or_else(|| Refusal::missing("event"))
    }

    /// The nearest name to the wanted one that every system takes for a file, and that file. It
    /// may be like that of the event that is `renamed`.
    pub fn vacant(&self, wanted: &str, renamed: Option<&str>) -> Result<(String, PathBuf)> {
        let name = printable(wanted).replace(['/', '\\', ':', '*', '?', '"', '<', '>', '|'], "-");
        let name = name.trim_matches(|c: char| c == '.' || c.is_whitespace());
        let stem = name.split('.').next().unwrap_or_default().trim_end().to_uppercase();
        let is_port = |kind| {
            stem.strip_prefix(kind)
                .is_some_and(|rest| rest.len() == 1 && rest.parse::<u8>().is_ok())
        };
        if ["CON", "PRN", "AUX", "NUL"].contains(&&*stem) || is_port("COM") || is_port("LPT") {
            Err(Refusal::new("Windows keeps that name for itself; choose another"))
        } else if !(1..=LONGEST_NAME).contains(&name.chars().count()) {
            Err(Refusal::new(format!("an event needs a name of 1 to {LONGEST_NAME} letters")))
        } else if self
            .events()?
            .iter()
            .filter(|event| Some(&*event.name) != renamed)
            .any(|event| event.name.to_lowercase() == name.to_lowercase())
        {
            Err(Refusal::new(format!("there is an event called {name} already")))
        } else {
            Ok((name.into(), self.file(name)))
        }
    }

    /// Copies a casebook in, and returns the name of its event.
    pub fn import(&self, file_name: &str, mut bytes: impl Read) -> Result<String> {
        let wanted = file_name.strip_suffix(ENDING).unwrap_or(file_name);
        let numbered =
            || (2..100).find_map(|number| self.vacant(&format!("{wanted} ({number})"), None).ok());
        let (name, path) =
            self.vacant(wanted, None).or_else(|refusal| numbered().ok_or(refusal))?;
        let mut copy = tempfile::NamedTempFile::new_in(&self.0)?;
        if io::copy(&mut bytes, &mut copy)? == 0 {
            return Err(Refusal::new(format!("{file_name} is empty")));
        }
        if let Err(error) = Store::open(copy.path()) {
            return Err(Refusal::new(
                error.to_string().replace(&*copy.path().to_string_lossy(), file_name),
            ));
        }
        copy.persist_noclobber(path).map_err(io::Error::from)?;
        Ok(name)
    }

    fn file(&self, name: &str) -> PathBuf {
        self.0.join(format!("{name}{ENDING}"))
    }
}
