//! Chess.com answers in JSON: a player's games by the month in which they ended.
//!
//! Of the links in an answer only the closing numbers are used, so none can lead elsewhere.

use std::collections::BTreeSet;

use kempelen_games::{Date, Speed};
use serde::{Deserialize, de::DeserializeOwned};

use crate::{
    FetchError,
    download::Download,
    pgn::{GameText, Splitter},
    site::ChessSite,
    time::{self, ALWAYS, DAY},
};

/// Answers may be a day old, and the clock here may be off.
pub(crate) const MAX_CACHE_AGE: i64 = 2 * DAY;

#[derive(Deserialize)]
struct AccountProfile {
    status: String,
}

#[derive(Deserialize)]
struct Archives {
    archives: Vec<String>,
}

#[derive(Deserialize)]
pub(crate) struct MonthOfGames {
    pub games: Vec<ListedGame>,
}

#[derive(Deserialize)]
pub(crate) struct ListedGame {
    pgn: Option<String>,
    rules: Option<String>,
    /// The address of its tournament in the API.
    pub tournament: Option<String>,
}

pub(crate) fn player(site: &ChessSite, download: &mut Download) -> Result<(), FetchError> {
    let path = format!("/pub/player/{}", download.source.id);
    let months = months(site, &path, download)?;
    // A daily game, which counts as classical, can end any time after it began.
    let wants_daily = download.filter.speeds().contains(&Speed::Classical);
    // From the start of the first month that failed to the end of the last.
    let mut failed: Option<time::Span> = None;
    for &(year, month) in months.iter().rev() {
        let ends = span(year, month);
        let starts = if wants_daily { ALWAYS.start } else { ends.start - DAY }..ends.end;
        if download.gaps(starts, ends.end).is_empty() {
            continue;
        }
        let path = format!("{path}/games/{year}/{month:02}");
        let part = format!("the month {year}-{month:02}");
        let Some(MonthOfGames { games }) = download.try_part(part, |it| listed(site, &path, it))?
        else {
            failed = Some(ends.start..failed.map_or(ends.end, |later| later.end));
            continue;
        };
        for game in games {
            match game.text() {
                Some(text) => download.add(&text)?,
                None => download.leave_out(),
            }
        }
    }
    // The last month may still grow, and so may one that has only just ended.
    let starts = months.iter().map(|&(year, month)| span(year, month).start);
    if let Some(ended_by) = starts.filter(|start| start + MAX_CACHE_AGE < time::now()).max() {
        let failed = failed.unwrap_or(ALWAYS.end..ALWAYS.end);
        download.mark_complete(ALWAYS.start..failed.end, ended_by.min(failed.start));
        download.mark_complete(failed.end..ALWAYS.end, ended_by);
    }
    Ok(())
}

/// The years and months that have an archive, oldest first.
fn months(
    site: &ChessSite,
    path: &str,
    download: &Download,
) -> Result<BTreeSet<(u16, u8)>, FetchError> {
    let archives: Option<Archives> = site.json(&format!("{path}/games/archives"), download)?;
    if archives.as_ref().is_none_or(|list| list.archives.is_empty()) {
        let profile: Option<AccountProfile> = site.json(path, download)?;
        let is_closed = profile.as_ref().is_some_and(|it| it.status.starts_with("closed"));
        if is_closed || profile.is_none() {
            return Err(site.missing(download, is_closed));
        }
    }
    let list =
        archives.ok_or_else(|| site.unexpected("\"not found\" for an account that exists"))?;
    let month = |link: &String| {
        let (rest, month) = link.rsplit_once('/')?;
        let month = month.parse().ok().filter(|month| (1..=12).contains(month))?;
        Some((rest.rsplit_once('/')?.1.parse().ok()?, month))
    };
    let months: Option<BTreeSet<_>> = list.archives.iter().map(month).collect();
    months.ok_or_else(|| site.unexpected("a list of archives that are not months"))
}

fn span(year: u16, month: u8) -> time::Span {
    time::span(Date { year, month: Some(month), day: None })
}

/// What the site has listed must be there, or games would be lost without a word.
pub(crate) fn listed<T: DeserializeOwned>(
    site: &ChessSite,
    path: &str,
    download: &Download,
) -> Result<T, FetchError> {
    site.json(path, download)?.ok_or_else(|| site.unexpected(format!("\"not found\" for {path}")))
}

impl ListedGame {
    /// `None` for a variant, or a game without a record.
    pub fn text(&self) -> Option<GameText> {
        let is_chess = matches!(self.rules.as_deref(), None | Some("chess" | "chess960"));
        let pgn = self.pgn.as_ref().filter(|_| is_chess)?;
        Splitter::new(pgn.as_bytes()).ok()?.0.next_game().ok()?
    }
}
