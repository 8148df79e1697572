use serde::{Deserialize, Serialize};
use shakmaty::Color;

use crate::{fold_name, server, tags::Tags};

/// Where a name means one person.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Platform {
    Lichess,
    ChessCom,
    /// Over the board, or nowhere that the tags show.
    Other,
    /// Any other place online, such as FICS or a club's own server.
    Server,
}

impl Platform {
    /// The tag that keeps the platform where changed names would suggest another.
    pub(crate) const TAG: &str = "KempelenPlatform";

    pub const ALL: [Self; 4] = [Self::Lichess, Self::ChessCom, Self::Other, Self::Server];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Lichess => "lichess",
            Self::ChessCom => "chesscom",
            Self::Other => "other",
            Self::Server => "server",
        }
    }

    /// Equal for the ways to write one name here. Nothing is known of another server's rules for
    /// accounts, so there every character counts.
    ///
    /// ```
    /// use kempelen_games::Platform;
    ///
    /// assert_eq!(Platform::Other.name_key("Ann A"), Platform::Other.name_key("ann.a"));
    /// assert_ne!(Platform::Server.name_key("Ann A"), Platform::Server.name_key("ann.a"));
    /// ```
    pub fn name_key(self, name: &str) -> String {
        if self == Self::Server { name.to_owned() } else { fold_name(name) }
    }

    /// Broadcasts, studies and imported games hold real names, whichever site shows them.
    pub(crate) fn of(tags: &Tags) -> Self {
        let mut all = Self::ALL.into_iter();
        if let Some(stated) = all.find(|platform| tags.get(Self::TAG) == Some(platform.name())) {
            return stated;
        }
        let addresses =
            ["Site", "Link", "LichessURL"].into_iter().filter_map(|name| tags.get(name));
        let place = addresses.collect::<Vec<_>>().join(" ").to_lowercase();
        let mut hosts = place.split(|c: char| !c.is_alphanumeric() && c != '.' && c != '-');
        let host = hosts.find_map(|host| match host.trim_start_matches("www.") {
            "lichess" | "lichess.org" => Some(Self::Lichess),
            "chess.com" | "chesscom" => Some(Self::ChessCom),
            host => host.ends_with(".lichess.org").then_some(Self::Lichess),
        });
        let is_relayed = host.is_some()
            && ["/study/", "/events/"].iter().any(|path| place.contains(path))
            || place.ends_with(" int") && (host.is_some() || !has_user_names(tags))
            || is_said_to_be_over_the_board(tags);
        let has_entrants = || has_fide_id(tags) && !has_user_names(tags);
        let is_uploaded = || {
            let has_page = ["lichess.org/", "/analysis/"].iter().any(|path| place.contains(path));
            has_page && looks_imported(tags) || has_entrants()
        };
        match host {
            _ if is_relayed => Self::Other,
            Some(site) if is_played_on_site(tags) || !is_uploaded() => site,
            None if !has_entrants() && server::is_played_online(tags) => Self::Server,
            _ => Self::Other,
        }
    }
}

/// Whether the tags of a game that was not played online show that its ratings are FIDE's.
pub(crate) fn is_over_the_board(tags: &Tags) -> bool {
    is_said_to_be_over_the_board(tags) || has_fide_id(tags)
}

pub(crate) fn fide_id(tags: &Tags, side: Color) -> Option<u64> {
    fide_tags(side).into_iter().find_map(|name| tags.get(name)?.parse().ok().filter(|&id| id > 0))
}

pub(crate) fn fide_tags(side: Color) -> [&'static str; 2] {
    side.fold_wb(["WhiteFideId", "WhiteFide"], ["BlackFideId", "BlackFide"])
}

fn is_said_to_be_over_the_board(tags: &Tags) -> bool {
    let site = tags.get("Site").unwrap_or_default();
    site.contains("/broadcast/")
        || ["over the board", "otb"].iter().any(|words| site.eq_ignore_ascii_case(words))
        || ["BroadcastName", "BroadcastURL"].iter().any(|name| tags.known(name).is_some())
}

fn has_fide_id(tags: &Tags) -> bool {
    Color::ALL.into_iter().any(|side| fide_id(tags, side).is_some())
}

/// Whether the tags have wording that a site gives only to its own games.
pub(crate) fn is_played_on_site(tags: &Tags) -> bool {
    let event = tags.get("Event").unwrap_or_default().to_lowercase();
    ["rated ", "casual ", "live chess"].iter().any(|start| event.starts_with(start))
        || ["WhiteRatingDiff", "BlackRatingDiff"].iter().any(|name| tags.get(name).is_some())
}

/// A site gives an imported game its own address, and no clock or starting time.
fn looks_imported(tags: &Tags) -> bool {
    let is_timed = tags.known("TimeControl").is_some() && tags.known("UTCTime").is_some();
    let has_real_name = names(tags).any(|name| name.is_some_and(|name| !is_user_name(name)));
    has_real_name && !is_timed
        || tags.get("TimeControl") == Some("-") && tags.known("Event").is_some()
}

pub(crate) fn has_user_names(tags: &Tags) -> bool {
    names(tags).all(|name| name.is_some_and(is_user_name))
}

fn names(tags: &Tags) -> impl Iterator<Item = Option<&str>> {
    ["White", "Black"].into_iter().map(|side| tags.known(side))
}

fn is_user_name(name: &str) -> bool {
    name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_' || b == b'-')
}
