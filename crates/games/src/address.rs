//! How a game is found again on the site that has it.

use serde::{Deserialize, Serialize};

use crate::{Game, Platform, server::leads_to_game};

/// Tags that hold only a game's own page.
const LINKS: [&str; 3] = ["GameURL", "Link", "LichessURL"];
pub(crate) const IDS: [&str; 2] = ["GameId", "FICSGamesDBGameNo"];

/// What a game's tags say of where it is kept.
///
/// ```
/// let pgn = r#"[Site "https://lichess.org/q7ZvsdUF"] 1. e4 e5 1-0"#;
/// let address = kempelen_games::Reader::from_text(pgn).games().next().unwrap()?.address();
/// assert_eq!(address.game_id.as_deref(), Some("q7ZvsdUF"));
/// # Ok::<(), kempelen_games::ReadError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameAddress {
    pub game_id: Option<String>,
    /// It always begins with `http://` or `https://`.
    pub url: Option<String>,
}

impl Game {
    pub fn address(&self) -> GameAddress {
        let is_on_lichess = self.players.white.platform == Platform::Lichess;
        let site = self.tags.known("Site").filter(|site| {
            leads_to_game(site) || is_on_lichess && path(site).is_some_and(is_lichess_id)
        });
        let links = LINKS.into_iter().filter_map(|name| self.tags.known(name));
        let url = links.chain(site).find_map(url);
        let tagged = IDS.into_iter().find_map(|name| self.tags.known(name));
        let game_id = tagged.or_else(|| last_word(url.as_deref()?)).map(str::to_owned);
        GameAddress { game_id, url }
    }

    /// For a result in which no game may be traced to its players.
    pub fn remove_address(&mut self) {
        self.keeping_kinds(|game| {
            for name in LINKS.into_iter().chain(IDS).chain(["Site"]) {
                game.tags.set(&[name], None::<&str>);
            }
        });
    }
}

/// Only of a web page, so that a link to it runs no script.
fn url(text: &str) -> Option<String> {
    let (scheme, rest) = text.split_once("://").unwrap_or(("https", text));
    let (scheme, (host, path)) = (scheme.to_lowercase(), rest.split_once('/')?);
    let is_plain = !text.contains(|c: char| c.is_whitespace() || c.is_control());
    (matches!(&*scheme, "http" | "https") && !host.is_empty() && !path.is_empty() && is_plain)
        .then(|| format!("{scheme}://{rest}"))
}

fn path(address: &str) -> Option<&str> {
    Some(address.split_once("://").map_or(address, |(_, rest)| rest).split_once('/')?.1)
}

fn is_lichess_id(path: &str) -> bool {
    last_word(path).is_some_and(|id| path.starts_with(id) && matches!(id.len(), 8 | 12))
}

/// A site may add the side to show, or the move.
fn last_word(url: &str) -> Option<&str> {
    let (page, query) =
        url.split('#').next().map(|own| own.split_once('?').unwrap_or((own, "")))?;
    let mut pairs = query.split('&').filter_map(|pair| pair.split_once('='));
    let named = pairs.find(|(name, _)| name.to_lowercase().ends_with("id") || *name == "game");
    let mut words = page.rsplit('/').filter(|word| !matches!(*word, "" | "white" | "black"));
    named.map(|(_, id)| id).or_else(|| words.next())
}
