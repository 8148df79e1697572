//! From what people type or paste to a [`Source`].

use std::str::FromStr;

use kempelen_games::Platform;

use crate::{Source, SourceError, source::SourceKind};

/// A kind of source and the position of its id in the path, or why there is none.
type Recognised = Result<(SourceKind, usize), &'static str>;

const OTHER_PAGE: &str = "it names no player, tournament, broadcast or game";
const ONE_GAME: &str =
    "Chess.com's API gives no single game: save its PGN from the page, or fetch a player";

impl Source {
    /// Whether an argument looks like a source, good or bad, rather than the path of a file.
    pub fn is_meant(text: &str) -> bool {
        let text = text.trim();
        short_name(text).is_some() || after_scheme(text).is_some() || page(text).is_some()
    }

    /// The Lichess games whose addresses or IDs a text lists, as a league's spreadsheet does.
    ///
    /// ```
    /// use kempelen_fetch::Source;
    ///
    /// let list = "Round 1\nAlder;Birch;https://lichess.org/EfGh5678/black\nAbCd1234";
    /// assert_eq!(Source::from_game_list(list)?.to_string(), "lichess:game/AbCd1234,EfGh5678");
    /// # Ok::<(), kempelen_fetch::SourceError>(())
    /// ```
    pub fn from_game_list(text: &str) -> Result<Self, SourceError> {
        game_list(text)
    }
}

impl FromStr for Source {
    type Err = SourceError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        parse(text).map_err(|reason| SourceError { text: text.trim().to_owned(), reason })
    }
}

fn parse(text: &str) -> Result<Source, &'static str> {
    let text = text.trim();
    let short = short_name(text);
    let (platform, path) =
        short.or_else(|| page(text)).ok_or("it is not on Lichess or Chess.com")?;
    let path = [".pgn", ".trf"]
        .iter()
        .find_map(|end| path.strip_suffix(end))
        .filter(|_| short.is_none())
        .unwrap_or(path);
    let mut parts: Vec<&str> = path.split('/').filter(|part| !part.is_empty()).collect();
    if short.is_none() && parts.first().is_some_and(|part| is_language(part)) {
        parts.remove(0);
    }
    let lowered: Vec<String> = parts.iter().map(|part| part.to_ascii_lowercase()).collect();
    let words: Vec<&str> = lowered.iter().map(String::as_str).collect();
    let (kind, at) = match platform {
        _ if short.is_some() => in_short_name(platform, &words),
        Platform::Lichess => on_lichess(&words),
        _ => on_chesscom(&words),
    }?;
    let id = parts[at..=at + usize::from(kind == SourceKind::BroadcastGame)].join("/");
    Source::new(kind, id.trim()).ok_or("the site has no name or ID of that form")
}

/// Beside addresses, other words are passed over. Without any, all below the title are IDs.
fn game_list(text: &str) -> Result<Source, SourceError> {
    let error = |text: &str, reason| SourceError { text: text.chars().take(80).collect(), reason };
    let has_addresses = text.contains("lichess.org/");
    let mut ids = Vec::new();
    for line in text.split(['\n', '\r']) {
        let words = line.split(|c: char| c.is_whitespace() || ",;|\"'<>()\u{feff}".contains(c));
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        let bare = Source::new(SourceKind::LichessGames, &words.join(","));
        if words.iter().any(|word| page(word).is_some()) {
            for word in words.into_iter().filter(|word| page(word).is_some()) {
                match parse(word).map_err(|reason| error(word, reason))? {
                    Source { kind: SourceKind::LichessGames, id } => ids.push(id),
                    _ => return Err(error(word, "it is not a game played on Lichess")),
                }
            }
        } else if let Some(bare) = bare.filter(|_| !has_addresses || words.len() == 1) {
            ids.push(bare.id);
        } else if !(has_addresses || ids.is_empty() || words.is_empty()) {
            return Err(error(line, "it is neither the address nor the ID of a game"));
        }
    }
    Source::new(SourceKind::LichessGames, &ids.join(","))
        .ok_or_else(|| error(text, "it lists no game"))
}

fn short_name(text: &str) -> Option<(Platform, &str)> {
    let (site, rest) = text.split_once(':')?;
    match site.to_ascii_lowercase().as_str() {
        "lichess" | "lichess.org" => Some((Platform::Lichess, rest)),
        "chesscom" | "chess.com" => Some((Platform::ChessCom, rest)),
        _ => None,
    }
}

fn after_scheme(text: &str) -> Option<&str> {
    let (scheme, rest) = text.split_once("://")?;
    ["http", "https"].iter().any(|known| scheme.eq_ignore_ascii_case(known)).then_some(rest)
}

/// The site and the path of a URL.
fn page(text: &str) -> Option<(Platform, &str)> {
    let url = after_scheme(text).unwrap_or(text).split(['?', '#']).next()?;
    let (host, path) = url.split_once('/').unwrap_or((url, ""));
    let host = host.to_ascii_lowercase();
    let domain = match host.split_once('.')? {
        (first, rest) if ["www", "m", "api"].contains(&first) || is_language(first) => rest,
        _ => &host,
    };
    match domain {
        "lichess.org" => Some((Platform::Lichess, path)),
        "chess.com" => Some((Platform::ChessCom, path)),
        _ => None,
    }
}

/// The likes of `de` and `pt-BR`.
fn is_language(word: &str) -> bool {
    word.splitn(2, '-').all(|part| part.len() == 2 && part.bytes().all(|b| b.is_ascii_alphabetic()))
}

fn in_short_name(platform: Platform, words: &[&str]) -> Recognised {
    match (platform, words) {
        (Platform::Lichess, [_]) => Ok((SourceKind::LichessPlayer, 0)),
        (Platform::Lichess, ["arena" | "tournament", _]) => Ok((SourceKind::Arena, 1)),
        (Platform::Lichess, ["swiss", _]) => Ok((SourceKind::Swiss, 1)),
        (Platform::Lichess, ["broadcast", _]) => Ok((SourceKind::Broadcast, 1)),
        (Platform::Lichess, ["section", _]) => Ok((SourceKind::BroadcastTournament, 1)),
        (Platform::Lichess, ["round", _]) => Ok((SourceKind::BroadcastRound, 1)),
        (Platform::Lichess, ["round", _, _]) => Ok((SourceKind::BroadcastGame, 1)),
        (Platform::Lichess, ["game" | "games", _]) => Ok((SourceKind::LichessGames, 1)),
        (Platform::ChessCom, [_]) => Ok((SourceKind::ChessComPlayer, 0)),
        (Platform::ChessCom, ["tournament", _]) => Ok((SourceKind::ChessComTournament, 1)),
        _ => Err(OTHER_PAGE),
    }
}

fn on_lichess(words: &[&str]) -> Recognised {
    match words {
        ["api" | "embed" | "stream", rest @ ..] => {
            on_lichess(rest).map(|(kind, at)| (kind, at + 1))
        }
        ["@" | "user", _, ..] => Ok((SourceKind::LichessPlayer, 1)),
        ["games", "export", "_ids"] => Err("it lacks the IDs of the games"),
        ["games", "user" | "export", _] => Ok((SourceKind::LichessPlayer, 2)),
        ["game", "export", _] => Ok((SourceKind::LichessGames, 2)),
        ["game", _] => Ok((SourceKind::LichessGames, 1)),
        ["tournament" | "swiss" | "broadcast", "calendar" | "featured" | "by" | "new", ..] => {
            Err(OTHER_PAGE)
        }
        ["tournament", _, ..] => Ok((SourceKind::Arena, 1)),
        ["swiss", _, ..] => Ok((SourceKind::Swiss, 1)),
        ["broadcast", _] => Ok((SourceKind::Broadcast, 1)),
        ["broadcast", "round", _] => Ok((SourceKind::BroadcastRound, 2)),
        ["broadcast", _, _] => Ok((SourceKind::Broadcast, 2)),
        // A browser shows a round's address for the whole event.
        ["broadcast", _, _, _] => Ok((SourceKind::Broadcast, 3)),
        ["broadcast", _, _, _, _] => Ok((SourceKind::BroadcastGame, 3)),
        ["study", ..] => Err("it is a study, which its own page exports as a PGN file"),
        ["team", ..] => Err("it is a team, and one of its tournaments or players is needed"),
        ["training" | "analysis" | "practice" | "streamer", ..] => Err(OTHER_PAGE),
        [id] | [id, "white" | "black"] if [8, 12].contains(&id.len()) => {
            Ok((SourceKind::LichessGames, 0))
        }
        _ => Err(OTHER_PAGE),
    }
}

fn on_chesscom(words: &[&str]) -> Recognised {
    let player = |at| Ok((SourceKind::ChessComPlayer, at));
    let tournament = |at| Ok((SourceKind::ChessComTournament, at));
    match words {
        ["member", _, ..] => player(1),
        ["games", "archive", _, ..] | ["pub", "player", _, ..] => player(2),
        ["stats", "live" | "daily", _, _, ..] => player(3),
        ["stats", "overview" | "daily" | "puzzles", _, ..] => player(2),
        ["tournament", "live"] | ["tournament", "live", "arena"] => Err(OTHER_PAGE),
        ["tournament", "live", "arena", _, ..] => tournament(3),
        ["tournament", "live", _, ..] | ["pub", "tournament", _, ..] => tournament(2),
        ["tournament", _, ..] => tournament(1),
        ["play", "arena" | "tournament", ..] => {
            Err("it lacks the tournament's name, which the address of its results page has")
        }
        ["game", ..] | ["live" | "daily" | "analysis", "game", ..] => Err(ONE_GAME),
        ["club", ..] => Err("it is a club, and one of its tournaments or players is needed"),
        _ => Err(OTHER_PAGE),
    }
}
