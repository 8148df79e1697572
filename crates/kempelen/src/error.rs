use std::{
    io,
    path::{Path, PathBuf},
};

use kempelen_engine::{CacheError, EngineError};
use kempelen_fetch::{FetchError, SourceError, TokenError};
use kempelen_games::ReadError;
use rusqlite::ErrorCode;

use crate::{rating::PoolFitError, text::near_names};

pub type Result<T, E = Error> = std::result::Result<T, E>;

pub(crate) const HOW_TO_INSTALL: &str = "Install it with `sudo apt install stockfish` or `brew \
    install stockfish`, or download it from stockfishchess.org and put it beside this program or \
    pass --engine PATH.";

/// Why a job was not done. Its text is a whole message for the user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The options cannot work, whatever the games are.
    #[error("{0}")]
    Usage(String),
    /// The job cannot be done with these games or files.
    #[error("{0}")]
    Refused(String),
    #[error("cannot {action} {}: {cause}", path.display())]
    File { action: &'static str, path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Read(#[from] ReadError),
    /// Results could not be written to a stream.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// `path` is `None` for a temporary store.
    #[error("cannot use {}: {cause}", store_name(path.as_deref()))]
    Store { path: Option<PathBuf>, cause: StoreError },
    #[error(transparent)]
    Source(#[from] SourceError),
    #[error(transparent)]
    Token(#[from] TokenError),
    #[error("cannot download {name}: {cause}")]
    Download { name: String, cause: Box<FetchError> },
    /// Such as an account of a site.
    #[error("there is no such {0}")]
    Unknown(&'static str),
    #[error("no games were found")]
    NoGames,
    #[error(
        "--player matches nobody{}; `kempelen games` lists the names, and * stands for any text",
        near_names(near)
    )]
    NoPlayer { near: Vec<String> },
    #[error("{0} needs an engine, such as Stockfish. {HOW_TO_INSTALL}")]
    NoEngine(&'static str),
    #[error(transparent)]
    Engine(EngineError),
    #[error("{0}. A cache is safe to delete, and --no-cache runs without one.")]
    Cache(CacheError),
    #[error(transparent)]
    Fit(PoolFitError),
}

/// What a caller can do about an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Change the options.
    Usage,
    /// A file is missing, may not be used, or holds something else, which is
    /// [`InvalidData`](io::ErrorKind::InvalidData).
    File(io::ErrorKind),
    /// The caller's [`Progress`](crate::Progress) asked for it.
    Stopped,
    Other,
}

/// Why a store cannot be read or changed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    #[error(
        "there is no such file{}; a casebook is made when games are first added to it",
        near_names(near)
    )]
    Missing { near: Vec<String> },
    #[error("it is another kind of file; name a casebook, or a file that does not exist yet")]
    Foreign,
    #[error("it has format {0}, from a newer Kempelen; install that version to read it")]
    Newer(u32),
    #[error("it is damaged ({0}); go back to a copy of it")]
    Damaged(String),
    #[error("another program is using it; try again when that has finished")]
    Busy,
    #[error("{0}; check that its folder exists, may be written to and has room")]
    Storage(String),
    #[error(
        "nobody in it is called \"{name}\"{}; `kempelen casebook players` lists the names",
        near_names(near)
    )]
    Nobody { name: String, near: Vec<String> },
    #[error("\"{0}\" fits several players; name one of them as {names}", names = .1.join(" or "))]
    Several(String, Vec<String>),
    #[error("it has no {0}; `kempelen casebook games` lists them")]
    NoSuchGames(String),
    #[error("{0}")]
    Refused(&'static str),
}

impl Error {
    pub fn kind(&self) -> ErrorKind {
        match self {
            Error::Usage(_) => ErrorKind::Usage,
            Error::File { cause, .. } | Error::Read(ReadError { cause, .. }) | Error::Io(cause) => {
                ErrorKind::File(cause.kind())
            }
            Error::Store { cause, .. } => match cause {
                StoreError::Missing { .. } => ErrorKind::File(io::ErrorKind::NotFound),
                StoreError::Foreign | StoreError::Newer(_) | StoreError::Damaged(_) => {
                    ErrorKind::File(io::ErrorKind::InvalidData)
                }
                StoreError::Storage(_) => ErrorKind::File(io::ErrorKind::Other),
                _ => ErrorKind::Other,
            },
            Error::Engine(EngineError::Stopped) => ErrorKind::Stopped,
            _ => ErrorKind::Other,
        }
    }

    /// Whether the disk, the engine or another program is in the way, so that the same request may work later.
    pub fn is_of_the_machine(&self) -> bool {
        use StoreError::{Busy, Damaged, Missing, Storage};
        matches!(
            self,
            Error::Store { cause: Busy | Damaged(_) | Missing { .. } | Storage(_), .. }
                | Error::Engine(_)
                | Error::File { .. }
                | Error::Io(_)
        )
    }

    /// The message for a user who knows which casebook it is about.
    pub fn reason(&self) -> String {
        use StoreError::{NoSuchGames, Nobody, Refused, Several};
        match self {
            Error::Store { cause: cause @ (Refused(_) | Several(..)), .. } => cause.to_string(),
            Error::Store { cause: Nobody { name, near }, .. } => {
                format!("nobody is called \"{name}\"{}", near_names(near))
            }
            Error::Store { cause: NoSuchGames(what), .. } => format!("the event has no {what}"),
            error => error.to_string(),
        }
    }

    /// For `map_err`. The `action` ends with what the file is, as in `use the model`.
    pub(crate) fn file(action: &'static str, path: &Path) -> impl Fn(io::Error) -> Error {
        move |cause| Error::File { action, path: path.to_owned(), cause }
    }
}

/// For a file that can be read, but holds something else than it should.
pub(crate) fn invalid(cause: impl ToString) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.to_string())
}

fn store_name(path: Option<&Path>) -> String {
    let temporary = || "a temporary file for the games, in the folder that TMPDIR names".into();
    path.map_or_else(temporary, |path| format!("the casebook {}", path.display()))
}

impl From<EngineError> for Error {
    fn from(error: EngineError) -> Error {
        match error {
            EngineError::Cache(error) => Error::Cache(error),
            error => Error::Engine(error),
        }
    }
}

impl From<PoolFitError> for Error {
    fn from(error: PoolFitError) -> Error {
        match error {
            PoolFitError::Engine(error) => error.into(),
            error => Error::Fit(error),
        }
    }
}

/// The store adds its path on the way out.
impl From<StoreError> for Error {
    fn from(cause: StoreError) -> Error {
        Error::Store { path: None, cause }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Error {
        let cause = match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => StoreError::Foreign,
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => StoreError::Busy,
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::Unknown) | None => {
                StoreError::Damaged(error.to_string())
            }
            Some(_) => StoreError::Storage(error.to_string()),
        };
        cause.into()
    }
}
