//! A broadcast on Lichess has rounds of at most 100 games. So a large event is a group of
//! tournaments, each with its own rounds, and the address in a browser is that of one round.

use serde::Deserialize;

use crate::{
    FetchError, Missing, Source, Tournament,
    download::Download,
    lichess::{each_game, whole},
    site::ChessSite,
    source::SourceKind,
};

/// What the API tells of a tournament, and of a round.
#[derive(Deserialize)]
struct Overview {
    tour: Tour,
    group: Option<BroadcastGroup>,
}

#[derive(Deserialize)]
struct BroadcastGroup {
    tours: Vec<Tour>,
}

#[derive(Deserialize)]
struct Tour {
    id: String,
    name: String,
}

/// All the tournaments of the event to which a round or a tournament belongs.
pub(crate) fn event(site: &ChessSite, download: &mut Download) -> Result<(), FetchError> {
    let id = &download.source.id;
    let mut tournaments = group_at(site, &format!("/api/broadcast/-/-/{id}"), download)?;
    if tournaments.is_empty() {
        tournaments = group_at(site, &format!("/api/broadcast/{id}"), download)?;
    }
    match &tournaments[..] {
        [] => tournament(site, id, download)?,
        [only] => tournament(site, &only.source.id, download)?,
        several => {
            for Tournament { name, source } in several {
                let part = format!("the tournament \"{name}\"");
                download.try_part(part, |download| {
                    match tournament(site, &source.id, download) {
                        Err(FetchError::Unknown { .. }) => Err(site.unexpected("\"not found\"")),
                        outcome => outcome,
                    }
                })?;
            }
        }
    }
    download.tournaments = tournaments;
    Ok(())
}

pub(crate) fn tournament(
    site: &ChessSite,
    id: &str,
    download: &mut Download,
) -> Result<(), FetchError> {
    whole(site, &format!("/api/broadcast/{id}.pgn?clocks=true"), download)
}

pub(crate) fn round(site: &ChessSite, download: &mut Download) -> Result<(), FetchError> {
    let id = &download.source.id;
    whole(site, &round_export(id), download)?;
    let path = format!("/api/broadcast/-/-/{id}");
    let group = download.try_part("the round's group".into(), |it| group_at(site, &path, it))?;
    if let Some(others @ 1..) = group.map(|all| all.len().saturating_sub(1)) {
        download.missing.push(Missing {
            part: "the whole event".into(),
            cause: format!(
                "the round is of one of {} tournaments, and lichess:broadcast/{id} takes them all",
                others + 1
            ),
            will_retry: false,
        });
    }
    Ok(())
}

/// Only the round has a documented export.
pub(crate) fn game(site: &ChessSite, download: &mut Download) -> Result<(), FetchError> {
    let id = download.source.id.as_str();
    let mut is_found = false;
    each_game(site, &round_export(&id[..8]), None, download, |download, game| {
        is_found =
            ["GameURL", "Site"].iter().filter_map(|tag| game.tag(tag)).any(|url| url.ends_with(id));
        if is_found {
            download.add(game)?;
        }
        Ok(!is_found)
    })?;
    if is_found { Ok(()) } else { Err(site.missing(download, false)) }
}

fn round_export(id: &str) -> String {
    format!("/api/broadcast/round/{id}.pgn?clocks=true")
}

/// The tournament that this path tells of, with the others of its group. Empty if there is none.
fn group_at(
    site: &ChessSite,
    path: &str,
    download: &Download,
) -> Result<Vec<Tournament>, FetchError> {
    let Some(Overview { tour, group }) = site.json(path, download)? else { return Ok(Vec::new()) };
    let mut tours = group.map_or(Vec::new(), |group| group.tours);
    // A group does not list its private tournaments.
    if tours.iter().all(|other| other.id != tour.id) {
        tours.push(tour);
    }
    let checked = |Tour { id, name }| {
        let source = Source::new(SourceKind::BroadcastTournament, &id)?;
        Some(Tournament { name, source })
    };
    let tournaments: Option<_> = tours.into_iter().map(checked).collect();
    tournaments.ok_or_else(|| site.unexpected("a tournament with a malformed ID"))
}
