//! The signs that a game was played on a server other than Lichess and Chess.com.

use crate::{
    platform::{has_user_names, is_played_on_site},
    tags::Tags,
    words::{has_stem, is_in, latin_words},
};

/// Only games that were played there have these in their `Site`.
const SERVERS: &str = "fics freechess.org ficsgames.org ficsgames.com chessclub.com chesskid \
    chesskid.com";
/// How servers begin an event's name. `ICS` alone may be a school.
const SERVER_EVENTS: [&str; 5] =
    ["FICS rated ", "FICS unrated ", "ICS rated ", "ICS unrated ", "Rated game, "];
/// Tags that only a server writes.
const SERVER_TAGS: [&str; 2] = ["FICSGamesDBGameNo", "ICCResult"];
/// These may also name a hall or a club, or a site that relays games.
const PLACES: &str = "icc ics online internet server playchess playing chess24 \
    chessarena chesstempo playok pychess";
/// They show games that were played elsewhere, or by correspondence, under real names.
const PUBLISHERS: &str = "365chess chess-results chess24 chessbase chessbomb chessgames \
    chessmanager followchess iccf idchess livechesscloud tornelo";
/// In an address, the ID of a game follows one of these.
const GAME_WORDS: &str =
    "g game gameid games live match partida partie partij partita play spiel watch";

pub(crate) fn is_played_online(tags: &Tags) -> bool {
    let (site, event) =
        (tags.get("Site").unwrap_or_default(), tags.get("Event").unwrap_or_default());
    let place = latin_words(site);
    let is_stated = names_server(site)
        || place.windows(3).any(|words| words == ["internet", "chess", "club"])
        || SERVER_EVENTS.iter().any(|start| event.starts_with(start))
        || is_playchess(event)
        || SERVER_TAGS.iter().any(|name| tags.get(name).is_some())
        || tags.get("Mode").is_some_and(|mode| mode.eq_ignore_ascii_case("ICS"));
    let names = || ["White", "Black"].into_iter().filter_map(|side| tags.known(side));
    let addresses = || {
        let texts = ["Site", "Link", "GameURL"].into_iter().filter_map(|name| tags.get(name));
        texts.filter(|text| is_address(text))
    };
    let is_online = place.iter().any(|word| is_in(PLACES, word))
        || ["FICS ", "ICC ", "ICS "].iter().any(|start| event.starts_with(start))
        || addresses().next().is_some();
    // An organiser's pages may have an address for each game too.
    let has_entrant = names().any(|name| name.contains(','));
    let is_event = tags.known("Round").is_some() && (has_entrant || addresses().any(is_occasion));
    let has_account = !has_entrant && names().any(is_account);
    is_stated
        || is_online && (has_account || has_user_names(tags) && is_played_on_site(tags))
        || !is_event && addresses().any(leads_to_game)
}

/// By whole words and hosts, since `fenchessclub.com` and "Chess Kids" are clubs.
fn names_server(site: &str) -> bool {
    let site = site.to_lowercase();
    let mut hosts = site.split(|c: char| !c.is_alphanumeric() && c != '.' && c != '-');
    hosts.any(|host| {
        is_in(SERVERS, host) || host.split_once('.').is_some_and(|(_, rest)| is_in(SERVERS, rest))
    })
}

/// Whether an address ends in a round or a year, as `live/round3` and `games/open-2025` do.
fn is_occasion(address: &str) -> bool {
    let mut parts = address.trim_end_matches('/').rsplit('/');
    let words = latin_words(parts.next().unwrap_or_default());
    let is_year = |word: &str| word.len() == 4 && ("2000".."2040").contains(&word);
    words.iter().any(|word| is_in("round runde ronde ronda", word))
        || words.last().is_some_and(|word| is_year(word))
            && parts.next().is_some_and(|part| is_in("games live", part))
}

/// Playchess calls an event "Friendly Game, 3m + 2s", in the player's language.
fn is_playchess(event: &str) -> bool {
    let control =
        event.rsplit_once(", ").and_then(|(_, end)| end.strip_suffix('s')?.split_once("m + "));
    let is_game = has_stem("game parti", &event.to_lowercase());
    is_game
        && control
            .is_some_and(|(base, added)| [base, added].iter().all(|it| it.parse::<u8>().is_ok()))
}

/// The likes of `https://host/path` and `host.org`, but not `St.Louis`.
fn is_address(text: &str) -> bool {
    let host = text.split('/').next().unwrap_or_default();
    let is_domain =
        |(_, end): (&str, &str)| end.len() > 1 && end.starts_with(|c: char| c.is_ascii_lowercase());
    !text.contains(' ') && (text.contains("://") || host.rsplit_once('.').is_some_and(is_domain))
}

pub(crate) fn leads_to_game(address: &str) -> bool {
    let after_scheme = address.split_once("://").map_or(address, |(_, rest)| rest);
    let Some((host, path)) = after_scheme.split_once('/') else { return false };
    let parts = Vec::from_iter(path.split(['/', '?', '=', '&', '#']).filter(|it| !it.is_empty()));
    let Some((id, before)) = parts.split_last() else { return false };
    let is_token = id.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-' || b == b'_');
    let has_digit = id.contains(|c: char| c.is_ascii_digit());
    // As `q7ZvsdUF` is, and no word or title.
    let is_random =
        id.len() >= 6 && id.matches(char::is_uppercase).count() > 1 && !id.contains(['-', '_']);
    let is_game = |part: &&str| latin_words(part).iter().any(|word| is_in(GAME_WORDS, word));
    let follows_game = before.iter().any(is_game);
    is_token
        && !has_stem(PUBLISHERS, &host.to_lowercase())
        && (follows_game && (has_digit || is_random) || is_random && id.len() == 8)
}

/// Whether it is one word, and no surname: `redowl`, `RedOwl` or `Ann_99`.
fn is_account(name: &str) -> bool {
    let rest = ["Mc", "Mac", "De", "Di", "La", "Le", "Van"]
        .iter()
        .find_map(|start| name.strip_prefix(start));
    let letters = Vec::from_iter(rest.unwrap_or(name).chars());
    let has_inner_capital =
        letters.windows(2).any(|it| it[0].is_lowercase() && it[1].is_uppercase());
    !name.contains([' ', ','])
        && (name.starts_with(char::is_lowercase)
            || name.contains(|c: char| c.is_ascii_digit() || c == '_')
            || has_inner_capital)
}
