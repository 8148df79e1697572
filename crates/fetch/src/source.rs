use std::{collections::BTreeSet, fmt};

use kempelen_games::{Game, Platform};

/// A player, an event or a list of games that can be downloaded.
///
/// ```
/// use kempelen_fetch::Source;
///
/// let source: Source = "https://www.chess.com/member/Alder".parse()?;
/// assert_eq!(source.to_string(), "chesscom:alder");
/// assert_eq!(source.file_stem(), "chesscom-alder");
/// # Ok::<(), kempelen_fetch::SourceError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub(crate) kind: SourceKind,
    /// Its parts have only letters, digits, `-` and `_`, so it is safe in a URL.
    pub(crate) id: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SourceKind {
    LichessPlayer,
    Arena,
    Swiss,
    /// A whole event. Its id is that of any of its tournaments or rounds.
    Broadcast,
    BroadcastTournament,
    BroadcastRound,
    /// Its id is the round's and the game's, with a slash between.
    BroadcastGame,
    /// Its id is the games', in order and with commas between.
    LichessGames,
    ChessComPlayer,
    ChessComTournament,
}

impl Source {
    /// The name in lower case, if the source is a player.
    pub fn player(&self) -> Option<&str> {
        matches!(self.kind, SourceKind::LichessPlayer | SourceKind::ChessComPlayer)
            .then_some(&self.id)
    }

    /// A name that any file system takes, such as `lichess-alder`.
    pub fn file_stem(&self) -> String {
        match self.id.split_once(',') {
            Some((first, _)) => {
                // FNV-1a, which stays the same from one version to the next.
                let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
                format!(
                    "lichess-games-{first}-{:016x}",
                    self.id.bytes().fold(0xcbf2_9ce4_8422_2325, step)
                )
            }
            None => self.to_string().replace([':', '/'], "-"),
        }
    }

    pub(crate) fn new(kind: SourceKind, id: &str) -> Option<Self> {
        let is_made_of =
            |marks: &str| id.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c));
        let word =
            |most| (is_made_of("-_") && (2..=most).contains(&id.len())).then(|| id.to_lowercase());
        // In these, letter case matters.
        let is_id = |id: &str| id.len() == 8 && id.bytes().all(|b| b.is_ascii_alphanumeric());
        let id = match kind {
            SourceKind::LichessPlayer => word(30),
            SourceKind::ChessComPlayer => word(50),
            SourceKind::ChessComTournament => word(200),
            SourceKind::Arena
            | SourceKind::Swiss
            | SourceKind::Broadcast
            | SourceKind::BroadcastTournament
            | SourceKind::BroadcastRound => is_id(id).then(|| id.to_owned()),
            SourceKind::BroadcastGame => id.split('/').all(is_id).then(|| id.to_owned()),
            SourceKind::LichessGames => {
                // A player's own link has four more characters, which are private.
                let public =
                    |id| Some(id).filter(|id: &&str| [8, 12].contains(&id.len()))?.get(..8);
                let ids = id.split(',').map(str::trim).filter(|id| !id.is_empty());
                let ids: BTreeSet<_> =
                    ids.map(|id| public(id).filter(|id| is_id(id))).collect::<Option<_>>()?;
                (!ids.is_empty()).then(|| Vec::from_iter(ids).join(","))
            }
        };
        Some(Self { kind, id: id? })
    }

    pub(crate) fn platform(&self) -> Platform {
        match self.kind {
            SourceKind::ChessComPlayer | SourceKind::ChessComTournament => Platform::ChessCom,
            _ => Platform::Lichess,
        }
    }

    /// Whether its games were played elsewhere, so that their records may be corrected.
    pub(crate) fn is_broadcast(&self) -> bool {
        use SourceKind::{Broadcast, BroadcastGame, BroadcastRound, BroadcastTournament};
        matches!(self.kind, Broadcast | BroadcastTournament | BroadcastRound | BroadcastGame)
    }

    /// Whether the source is a player who played this game.
    pub(crate) fn played(&self, game: &Game) -> bool {
        self.player().is_some_and(|name| {
            let mut players = game.players.iter();
            players.any(|it| it.platform == self.platform() && it.name.eq_ignore_ascii_case(name))
        })
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = match self.kind {
            SourceKind::LichessPlayer => "lichess:",
            SourceKind::Arena => "lichess:arena/",
            SourceKind::Swiss => "lichess:swiss/",
            SourceKind::Broadcast => "lichess:broadcast/",
            SourceKind::BroadcastTournament => "lichess:section/",
            SourceKind::BroadcastRound | SourceKind::BroadcastGame => "lichess:round/",
            SourceKind::LichessGames => "lichess:game/",
            SourceKind::ChessComPlayer => "chesscom:",
            SourceKind::ChessComTournament => "chesscom:tournament/",
        };
        write!(f, "{prefix}{}", self.id)
    }
}
