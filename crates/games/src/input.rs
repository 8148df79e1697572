use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;
use wildmatch::WildMatch;

use crate::{
    Encoding, ReadError, Warning,
    depth::Bytes,
    file_name::{is_hidden, may_hold_games},
    remark::excerpt,
    unpack::{Unpacked, ZipMember, unpack_file, unpack_stream},
};

/// Something still to be read.
pub(crate) enum Unread {
    Path(PathBuf),
    Stdin,
    Text(String),
    Member(ZipMember),
    /// Files of other kinds, in a folder or an archive.
    PassedOver(Warning),
}

pub(crate) enum Opened {
    /// A name for messages, and UTF-8.
    Text(String, Bytes),
    Archive(Vec<Unread>),
    PassedOver(Warning),
}

impl Unread {
    /// What a path stands for, in reading order.
    pub fn list(path: &Path) -> Result<Vec<Self>, ReadError> {
        if path == Path::new("-") {
            return Ok(vec![Self::Stdin]);
        }
        let metadata = match (path.metadata(), expand(path)) {
            (Ok(metadata), _) => metadata,
            (Err(cause), None) => return Err(ReadError::new(path.display(), cause)),
            (Err(_), Some(paths)) if paths.is_empty() => {
                let cause = io::Error::new(io::ErrorKind::NotFound, "no file has such a name");
                return Err(ReadError::new(path.display(), cause));
            }
            (Err(_), Some(paths)) => {
                let lists =
                    paths.iter().map(|path| Self::list(path)).collect::<Result<Vec<_>, _>>();
                return Ok(lists?.into_iter().flatten().collect());
            }
        };
        if !metadata.is_dir() {
            return Ok(vec![Self::Path(path.to_owned())]);
        }
        let (mut inputs, mut others) = (Vec::new(), Vec::new());
        let walk =
            WalkDir::new(path).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| !is_hidden(&entry.file_name().to_string_lossy())) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry)
                    if entry.file_type().is_file()
                        && may_hold_games(&entry.file_name().to_string_lossy()) =>
                {
                    inputs.push(Self::Path(entry.into_path()));
                }
                Ok(entry) => others.push(entry.file_name().to_string_lossy().into_owned()),
                Err(error) => {
                    let warning = Warning::about_file(
                        &path.to_string_lossy(),
                        format!("passed over: {error}"),
                    );
                    inputs.push(Self::PassedOver(warning));
                }
            }
        }
        inputs.extend(Self::passed_over(&path.to_string_lossy(), &others));
        Ok(inputs)
    }

    fn passed_over(container: &str, names: &[String]) -> Option<Self> {
        let first = excerpt(names.first()?);
        let more = match names.len() - 1 {
            0 => String::new(),
            n => format!(" and {n} more"),
        };
        let message = format!("passed over {first}{more}: not named as PGN");
        Some(Self::PassedOver(Warning::about_file(container, message)))
    }

    pub fn open(self, encoding: Encoding) -> Result<Opened, ReadError> {
        let (name, unpacked) = match self {
            Self::PassedOver(warning) => return Ok(Opened::PassedOver(warning)),
            Self::Text(text) => {
                return Ok(Opened::Text("<text>".to_owned(), Box::new(io::Cursor::new(text))));
            }
            Self::Stdin => ("<stdin>".to_owned(), unpack_stream(io::stdin(), "<stdin>")),
            Self::Member(member) => (member.name.clone(), member.unpack()),
            Self::Path(path) => {
                let name = path.display().to_string();
                let unpacked = File::open(path).and_then(|file| unpack_file(file, &name));
                (name, unpacked)
            }
        };
        match unpacked.map_err(|cause| ReadError::new(&name, cause))? {
            Unpacked::Plain(bytes) => Ok(Opened::Text(name, Box::new(encoding.decode(bytes)))),
            Unpacked::Archive { members, others } => {
                let members = members.into_iter().map(Self::Member);
                Ok(Opened::Archive(members.chain(Self::passed_over(&name, &others)).collect()))
            }
        }
    }
}

/// What a path with `*` or `?` stands for, in any letter case, since no shell on Windows expands it.
fn expand(pattern: &Path) -> Option<Vec<PathBuf>> {
    let (parent, name) = (pattern.parent()?, pattern.file_name()?.to_str()?);
    let folders = match expand(parent) {
        None if !name.contains(['*', '?']) => return None,
        folders => folders.unwrap_or_else(|| vec![parent.to_owned()]),
    };
    let (name, mut paths) = (WildMatch::new_case_insensitive(name), Vec::new());
    for folder in folders {
        let entries = Path::new(".").join(&folder).read_dir().into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let fitting = names.filter(|own| name.matches(own) && !is_hidden(own));
        paths.extend(fitting.map(|own| folder.join(own)).filter(|path| path.exists()));
    }
    paths.sort();
    Some(paths)
}
