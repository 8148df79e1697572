//! Lichess streams PGN, a player's and an arena's with the newest game first.

use std::collections::BTreeSet;

use serde::Deserialize;

use crate::{
    FetchError, Missing,
    download::Download,
    key,
    pgn::{GameText, SplitError, Splitter},
    site::ChessSite,
    time::{ALWAYS, Span},
};

/// The API takes no earlier time than the first second of 2013.
const EARLIEST: i64 = 1_356_998_401;
/// An arena is in the order of its pairings, which may differ a little from that of the starts.
const PAIRING_SLACK: i64 = 60;
const IDS_PER_REQUEST: usize = 300;

#[derive(Deserialize)]
struct Account {
    #[serde(default)]
    disabled: bool,
}

#[derive(Deserialize)]
struct Swiss {
    status: String,
}

pub(crate) fn player(site: &ChessSite, download: &mut Download) -> Result<(), FetchError> {
    let (mut below, mut newest) = (ALWAYS.end, ALWAYS.start);
    while let Some(gap) = download.gaps(ALWAYS.start..below, ALWAYS.end).pop() {
        let path = export_path(&download.source.id, &gap);
        let seen =
            stream(site, &path, download, |download, start| start < download.wanted().start)?;
        if seen.is_none() || download.is_empty() {
            let account = site.json(&format!("/api/user/{}", download.source.id), download)?;
            match (account, seen) {
                (Some(Account { disabled: false }), Some(_)) => {}
                (Some(Account { disabled: false }), None) => {
                    return Err(site.unexpected("\"not found\" for an account that exists"));
                }
                (account, _) => return Err(site.missing(download, account.is_some())),
            }
        }
        (below, newest) = (gap.start, newest.max(seen.unwrap_or(newest)));
    }
    // Games yet to be played begin no earlier than the newest, whatever our own clock says.
    download.mark_complete(ALWAYS.start..newest, ALWAYS.end);
    Ok(())
}

/// `since` and `until` go by a game's start, so games still going on must be seen to be asked for
/// again. `perfType` is answered from a search index that has lost games, and `max` would count
/// games that are not kept.
fn export_path(name: &str, gap: &Span) -> String {
    let mut path = format!("/api/games/user/{name}?clocks=true&ongoing=true&sort=dateDesc");
    if gap.start >= EARLIEST {
        // Both bounds are exclusive, and in milliseconds.
        path += &format!("&since={}", gap.start * 1000 - 1);
    }
    if gap.end < ALWAYS.end {
        path += &format!("&until={}", gap.end.max(EARLIEST) * 1000);
    }
    path
}

pub(crate) fn arena(site: &ChessSite, download: &mut Download) -> Result<(), FetchError> {
    let Some(gap) = download.gaps(ALWAYS, ALWAYS.end).into_iter().next() else { return Ok(()) };
    let path = format!("/api/tournament/{}/games?clocks=true", download.source.id);
    let is_enough =
        |download: &Download, start| start + PAIRING_SLACK < gap.start.max(download.wanted().start);
    let newest = stream(site, &path, download, is_enough)?;
    let newest = newest.ok_or_else(|| site.missing(download, false))?;
    download.mark_complete(ALWAYS.start..newest - PAIRING_SLACK, ALWAYS.end);
    Ok(())
}

pub(crate) fn swiss(site: &ChessSite, download: &mut Download) -> Result<(), FetchError> {
    if download.gaps(ALWAYS, ALWAYS.end).is_empty() {
        return Ok(());
    }
    let path = format!("/api/swiss/{}", download.source.id);
    let swiss: Swiss = site.json(&path, download)?.ok_or_else(|| site.missing(download, false))?;
    whole(site, &format!("{path}/games?clocks=true"), download)?;
    if swiss.status == "finished" {
        download.mark_complete(ALWAYS, ALWAYS.end);
    }
    Ok(())
}

pub(crate) fn games(site: &ChessSite, download: &mut Download) -> Result<(), FetchError> {
    let wanted: Vec<_> = download.source.id.split(',').filter(|id| !download.has(id)).collect();
    let mut unseen = BTreeSet::from_iter(wanted.iter().copied());
    for ids in wanted.chunks(IDS_PER_REQUEST) {
        let path = "/api/games/export/_ids?clocks=true";
        each_game(site, path, Some(&ids.join(",")), download, |download, game| {
            unseen.remove(key::id_on_site(game).unwrap_or_default());
            download.add(game).map(|()| true)
        })?;
    }
    if download.is_empty() {
        return Err(site.missing(download, false));
    }
    // The export passes over an unknown ID without a word.
    download.missing.extend(unseen.into_iter().map(|id| Missing {
        part: format!("the game {id}"),
        cause: "Lichess has none with that ID, in which letter case matters".into(),
        will_retry: true,
    }));
    Ok(())
}

pub(crate) fn whole(
    site: &ChessSite,
    path: &str,
    download: &mut Download,
) -> Result<(), FetchError> {
    stream(site, path, download, |_, _| false)?
        .map(drop)
        .ok_or_else(|| site.missing(download, false))
}

/// Reads games up to the end, or up to one whose start shows that no more are needed.
/// Gives the latest start, or `None` if the site has nothing at this path.
fn stream(
    site: &ChessSite,
    path: &str,
    download: &mut Download,
    is_enough: impl Fn(&Download, i64) -> bool,
) -> Result<Option<i64>, FetchError> {
    let mut newest = ALWAYS.start;
    let exists = each_game(site, path, None, download, |download, game| {
        if let Some(start) = key::start(game) {
            newest = newest.max(start);
            if is_enough(download, start) {
                return Ok(false);
            }
        }
        download.add(game).map(|()| true)
    })?;
    Ok(exists.then_some(newest))
}

/// Goes on while `take` gives `true`. Gives `false` if the site has nothing at this path.
pub(crate) fn each_game(
    site: &ChessSite,
    path: &str,
    body: Option<&str>,
    download: &mut Download,
    mut take: impl FnMut(&mut Download, &GameText) -> Result<bool, FetchError>,
) -> Result<bool, FetchError> {
    let explain = |error| match error {
        SplitError::NotPgn => site.unexpected("text that is not PGN"),
        SplitError::TooLong => site.unexpected("a text too long for a game"),
        SplitError::OpenComment => site.cut_short("it stops in the middle of a game"),
        SplitError::Io(cause) => site.broken(cause),
    };
    let Some(body) = site.pgn(path, body, download)? else { return Ok(false) };
    let (mut games, _) = Splitter::new(body).map_err(explain)?;
    while let Some(game) = games.next_game().map_err(explain)? {
        if games.is_at_end() && !game.is_whole() {
            return Err(site.cut_short("it stops in the middle of a game"));
        }
        if !take(download, &game)? {
            break;
        }
    }
    Ok(true)
}
