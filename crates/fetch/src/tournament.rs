//! A Chess.com tournament, by round and group. A live Swiss often lists only its last round, and
//! the others are then gathered from the archives of its players.

use std::collections::{BTreeSet, HashSet};

use serde::Deserialize;

use crate::{
    FetchError, Missing, Source,
    chesscom::{ListedGame, MAX_CACHE_AGE, MonthOfGames, listed},
    download::Download,
    key::{self, GameKey},
    site::ChessSite,
    source::SourceKind,
    time::{self, ALWAYS, DAY},
};

/// Some stored files claim a tournament up to `ALWAYS.end` though rounds are missing. This later
/// time is a stronger claim, so those are fetched again.
const ALL_ROUNDS: i64 = ALWAYS.end + 1;
const MAX_PLAYERS: usize = 20_000;

#[derive(Deserialize)]
struct TournamentAnswer {
    status: String,
    start_time: Option<i64>,
    finish_time: Option<i64>,
    #[serde(default)]
    settings: TournamentRules,
    #[serde(default)]
    players: Vec<ListedPlayer>,
    #[serde(default)]
    rounds: Vec<String>,
}

#[derive(Default, Deserialize)]
struct TournamentRules {
    #[serde(rename = "type")]
    system: Option<String>,
    time_class: Option<String>,
    total_rounds: Option<u32>,
}

#[derive(Deserialize)]
struct ListedPlayer {
    username: Option<String>,
}

/// An arena's round has its games directly, any other has groups.
#[derive(Deserialize)]
struct ListedRound {
    #[serde(default)]
    groups: Vec<String>,
    #[serde(default)]
    games: Vec<ListedGame>,
    #[serde(default)]
    players: Vec<ListedPlayer>,
}

/// What the answers so far have shown of the event.
#[derive(Default)]
struct EventSoFar {
    games: HashSet<u64>,
    players: BTreeSet<String>,
    /// The players whose archives have not been read.
    unread: Vec<String>,
    months: BTreeSet<(u16, u8)>,
}

pub(crate) fn fetch(site: &ChessSite, download: &mut Download) -> Result<(), FetchError> {
    if download.gaps(ALWAYS, ALL_ROUNDS).is_empty() {
        return Ok(());
    }
    let path = format!("/pub/tournament/{}", download.source.id);
    let event: TournamentAnswer =
        site.json(&path, download)?.ok_or_else(|| site.missing(download, false))?;
    let (mut seen, mut filled, mut last) = (EventSoFar::default(), 0, 0);
    seen.add_participants(&event.players);
    for link in &event.rounds {
        let number = closing_number(site, link)?;
        let (path, part) = (format!("{path}/{number}"), format!("round {number}"));
        let round = download.try_part(part, |it| round(site, &path, it))?;
        last = last.max(number);
        if let Some(ListedRound { games, players, .. }) = round {
            filled += u32::from(!games.is_empty());
            seen.add_participants(&players);
            games.iter().try_for_each(|game| seen.add_game(game, download))?;
        }
    }
    if event.lacks_rounds(filled, last) {
        // A live event is over within a day.
        let start = event.start_time.or(event.finish_time.map(|end| end - DAY));
        seen.months
            .extend([start, event.finish_time].into_iter().flatten().filter_map(time::month));
        let failed_rounds = download.missing.len();
        if from_archives(site, &mut seen, download)? && download.missing.len() == failed_rounds {
            download.missing.clear();
        }
    }
    let is_over = event.finish_time.is_some_and(|end| end < time::now() - MAX_CACHE_AGE);
    if event.status == "finished" && is_over && !download.missing.iter().any(|it| it.will_retry) {
        download.mark_complete(ALWAYS, ALL_ROUNDS);
    }
    Ok(())
}

impl TournamentAnswer {
    /// Given how many rounds had games, and the highest that was listed.
    fn lacks_rounds(&self, filled: u32, last: u32) -> bool {
        let TournamentRules { system, time_class, total_rounds } = &self.settings;
        let is_short = |total| filled < total && self.status == "finished";
        let is_swiss = system.as_deref() == Some("swiss") && filled > 0;
        time_class.as_deref() != Some("daily")
            && (filled < last || total_rounds.map_or(is_swiss, is_short))
    }
}

/// With the games of all its groups.
fn round(site: &ChessSite, path: &str, download: &Download) -> Result<ListedRound, FetchError> {
    let mut round: ListedRound = listed(site, path, download)?;
    for link in &round.groups {
        let path = format!("{path}/{}", closing_number(site, link)?);
        round.games.extend(listed::<MonthOfGames>(site, &path, download)?.games);
    }
    Ok(round)
}

fn closing_number(site: &ChessSite, link: &str) -> Result<u32, FetchError> {
    let number = link.rsplit('/').next().and_then(|number| number.parse().ok());
    number.ok_or_else(|| site.unexpected("a link that is no round or group"))
}

/// The list of players may be cut short too, so each opponent's archive is read in turn.
/// Gives whether any archive had a game of the event.
fn from_archives(
    site: &ChessSite,
    seen: &mut EventSoFar,
    download: &mut Download,
) -> Result<bool, FetchError> {
    let (mut closed, mut has_games) = (Vec::new(), false);
    let months: Vec<_> = seen.months.iter().rev().take(2).copied().collect();
    while let Some(name) = seen.unread.pop() {
        if seen.players.len() > MAX_PLAYERS {
            return Err(site.unexpected(format!("a tournament of over {MAX_PLAYERS} players")));
        }
        let mut is_closed = true;
        for (year, month) in &months {
            let path = format!("/pub/player/{name}/games/{year}/{month:02}");
            let part = format!("the games of {name} in {year}-{month:02}");
            let archive = download.try_part(part, |it| site.json::<MonthOfGames>(&path, it))?;
            is_closed &= matches!(archive, Some(None));
            for game in archive.flatten().map_or(Vec::new(), |archive| archive.games) {
                if is_of(&game, &download.source.id) {
                    has_games = true;
                    seen.add_game(&game, download)?;
                }
            }
        }
        closed.extend(is_closed.then_some(name));
    }
    let mut note = |part: String, cause: &str, will_retry| {
        download.missing.push(Missing { part, cause: cause.into(), will_retry });
    };
    if !has_games {
        note("the rounds that Chess.com does not list".into(), "no archive has them", true);
    } else if closed.len() > 1 {
        // One closed account loses nothing, since each of its games has an opponent.
        closed.sort();
        note(format!("any games among {}", closed.join(", ")), "they have no archives", false);
    }
    Ok(has_games)
}

fn is_of(game: &ListedGame, tournament: &str) -> bool {
    let names_it =
        |link: &str| link.rsplit('/').next().is_some_and(|id| id.eq_ignore_ascii_case(tournament));
    match &game.tournament {
        Some(link) => names_it(link),
        None => game.text().is_some_and(|text| text.tag("Tournament").is_some_and(names_it)),
    }
}

impl EventSoFar {
    fn add_participants(&mut self, participants: &[ListedPlayer]) {
        participants
            .iter()
            .filter_map(|it| it.username.as_deref())
            .for_each(|it| self.add_player(it));
    }

    /// A name goes into a path, so it must be one that an account can have.
    fn add_player(&mut self, name: &str) {
        if let Some(Source { id, .. }) = Source::new(SourceKind::ChessComPlayer, name)
            && self.players.insert(id.clone())
        {
            self.unread.push(id);
        }
    }

    fn add_game(&mut self, game: &ListedGame, download: &mut Download) -> Result<(), FetchError> {
        let Some(text) = game.text() else {
            download.leave_out();
            return Ok(());
        };
        ["White", "Black"]
            .iter()
            .filter_map(|side| text.tag(side))
            .for_each(|it| self.add_player(it));
        self.months.extend(key::start(&text).and_then(time::month));
        if self.games.insert(GameKey::of(&text).id) { download.add(&text) } else { Ok(()) }
    }
}
