use std::{
    env, fmt,
    path::Path,
    sync::{Mutex, PoisonError},
    thread,
    time::Duration,
};

use crate::{
    FetchError, Fetched, Filter, Notice, Source, Token, broadcast, chesscom, download::Download,
    error::LICHESS, lichess, server::RemoteServer, site::ChessSite, source::SourceKind, tournament,
};

const LICHESS_VARIABLE: &str = "KEMPELEN_LICHESS_URL";
const CHESSCOM_VARIABLE: &str = "KEMPELEN_CHESSCOM_URL";
const TOKEN_VARIABLE: &str = "LICHESS_TOKEN";
/// How long a site may stay silent.
const READ_TIMEOUT: Duration = Duration::from_secs(90);

/// Both sites ask for one request at a time, so all clients of a process take turns.
static FETCH_LOCK: Mutex<()> = Mutex::new(());

/// Talks to Lichess and Chess.com.
pub struct Client {
    lichess: ChessSite,
    chesscom: ChessSite,
}

impl Client {
    /// Without a `token`, it takes one from `LICHESS_TOKEN`. Other addresses for the APIs come from
    /// `KEMPELEN_LICHESS_URL` and `KEMPELEN_CHESSCOM_URL`. None of them is needed.
    pub fn with_token(token: Option<Token>) -> Result<Self, FetchError> {
        Self::with(
            setting(LICHESS_VARIABLE).as_deref().unwrap_or("https://lichess.org"),
            setting(CHESSCOM_VARIABLE).as_deref().unwrap_or("https://api.chess.com"),
            if token.is_some() { token } else { Token::from_env()? },
            READ_TIMEOUT,
            thread::sleep,
        )
    }

    /// For tests, which should not wait.
    #[doc(hidden)]
    pub fn with(
        lichess: &str,
        chesscom: &str,
        token: Option<Token>,
        timeout: Duration,
        sleep: fn(Duration),
    ) -> Result<Self, FetchError> {
        let site = |name, server| ChessSite { name, server, sleep };
        Ok(Self {
            lichess: site(LICHESS, RemoteServer::new(LICHESS_VARIABLE, lichess, token, timeout)?),
            chesscom: site(
                "Chess.com",
                RemoteServer::new(CHESSCOM_VARIABLE, chesscom, None, timeout)?,
            ),
        })
    }

    /// Adds to `file` the finished games of `source` that `filter` wants and the file lacks,
    /// oldest first. A game that a broadcast has corrected takes the place of its old copy.
    /// On an error the file stays as it was. Its folder must exist.
    /// If only a part of the source fails, the rest is saved: see [`Fetched::missing`].
    ///
    /// Other fetches wait until this one is over, so `progress` must not start one.
    pub fn fetch(
        &self,
        source: &Source,
        filter: &Filter,
        file: &Path,
        progress: &dyn Fn(Notice),
    ) -> Result<Fetched, FetchError> {
        let _lock = FETCH_LOCK.lock().unwrap_or_else(PoisonError::into_inner);
        let mut download = Download::new(source, filter, file, progress)?;
        match source.kind {
            SourceKind::LichessPlayer => lichess::player(&self.lichess, &mut download),
            SourceKind::Arena => lichess::arena(&self.lichess, &mut download),
            SourceKind::Swiss => lichess::swiss(&self.lichess, &mut download),
            SourceKind::Broadcast => broadcast::event(&self.lichess, &mut download),
            SourceKind::BroadcastTournament => {
                broadcast::tournament(&self.lichess, &source.id, &mut download)
            }
            SourceKind::BroadcastRound => broadcast::round(&self.lichess, &mut download),
            SourceKind::BroadcastGame => broadcast::game(&self.lichess, &mut download),
            SourceKind::LichessGames => lichess::games(&self.lichess, &mut download),
            SourceKind::ChessComPlayer => chesscom::player(&self.chesscom, &mut download),
            SourceKind::ChessComTournament => tournament::fetch(&self.chesscom, &mut download),
        }?;
        download.finish()
    }
}

impl Token {
    /// The one in `LICHESS_TOKEN`, if that is set.
    pub fn from_env() -> Result<Option<Self>, FetchError> {
        let problem = "may hold only letters, digits and underscores";
        let token = setting(TOKEN_VARIABLE).map(|text| text.parse()).transpose();
        token.map_err(|_| FetchError::Setting { variable: TOKEN_VARIABLE, problem })
    }
}

fn setting(variable: &str) -> Option<String> {
    let value = env::var_os(variable)?.to_string_lossy().trim().to_owned();
    (!value.is_empty()).then_some(value)
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").finish_non_exhaustive()
    }
}
