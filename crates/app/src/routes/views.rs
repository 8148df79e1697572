//! Requests that show an event.

use std::sync::Arc;

use axum::{
    Json,
    extract::{Path, Query, State},
    response::{IntoResponse, Response},
};
use kempelen::{
    Game, Store,
    case::Case,
    event::{Crosstable, Event},
    report::{Detail, Page},
};
use serde::Deserialize;
use serde_json::{Value, json};
use shakmaty::Color;

use super::{Shared, answer, file, respond};
use crate::{
    app::App,
    error::{Refusal, Result},
    lock,
};

#[derive(Deserialize)]
pub struct DetailQuery {
    #[serde(default)]
    full: bool,
}

impl DetailQuery {
    fn detail(&self) -> Detail {
        if self.full { Detail::Full } else { Detail::Outline }
    }
}

/// What the page asks for every second.
pub async fn status(State(app): Shared, Path(name): Path<String>) -> Response {
    answer(move || {
        let event = app.event(&name)?;
        let state = lock(&event.state);
        let document = state.document.as_ref();
        Ok(json!({
            "revision": state.revision,
            "analysis": state.analysis.standing(),
            "document": document.map(|own| json!({ "order": own.order, "standing": own.standing() })),
            "troubles": state.troubles,
        }))
    })
    .await
}

/// The crosstable and the round sheet.
pub async fn event(State(app): Shared, Path(name): Path<String>) -> Response {
    answer(move || {
        let event = app.event(&name)?;
        let state = lock(&event.state);
        let (revision, is_current) = (state.revision, state.has_current_findings());
        let (table, findings, settings) =
            (state.table.clone(), state.findings.clone(), state.settings.clone());
        drop(state);
        Ok(json!({
            "name": name,
            "revision": revision,
            "folder": Event::folder_of(&event.path).to_string_lossy(),
            "settings": settings,
            "players": table.players,
            "games": Vec::from_iter(table.games.iter().map(|game| row(&table, game))),
            "log": table.log,
            "cases": Vec::from_iter(table.cases.iter().map(|own| case(&table, own))),
            "latest_entries": table.latest_entries,
            "sheet": table.round_sheet(),
            "findings": findings.as_ref().map(|findings| &findings.list),
            "is_current": is_current,
        }))
    })
    .await
}

/// Null before there are findings, as for a player.
pub async fn field(State(app): Shared, Path(name): Path<String>) -> Response {
    respond(move || {
        let findings = lock(&app.event(&name)?.state).findings.clone();
        Ok(Json(findings.as_ref().map(|findings| &findings.field)).into_response())
    })
    .await
}

pub async fn player(
    State(app): Shared,
    Path((name, key)): Path<(String, String)>,
    Query(depth): Query<DetailQuery>,
) -> Response {
    answer(move || {
        let event = app.event(&name)?;
        let (table, findings) = {
            let state = lock(&event.state);
            (state.table.clone(), state.findings.clone())
        };
        let participant = table.player(&key).ok_or_else(|| Refusal::missing("player"))?;
        let Some(findings) = findings else { return Ok(None) };
        let store = Store::open_existing(&event.path)?;
        Ok(findings.list.player_page(participant, (&app.analyst, &store), depth.detail())?)
    })
    .await
}

pub async fn game(
    State(app): Shared,
    Path((name, number)): Path<(String, usize)>,
    Query(depth): Query<DetailQuery>,
) -> Response {
    answer(move || {
        Ok(Page::of_game(&find_game(&app, &name, number)?, &app.analyst, depth.detail())?)
    })
    .await
}

pub async fn pgn(State(app): Shared, Path((name, number)): Path<(String, usize)>) -> Response {
    answer(move || Ok(find_game(&app, &name, number)?.to_pgn())).await
}

pub async fn document(State(app): Shared, Path(name): Path<String>) -> Response {
    respond(move || Ok(Json(&*find_document(&app, &name)?).into_response())).await
}

/// The same as a file that opens offline.
pub async fn document_file(State(app): Shared, Path(name): Path<String>) -> Response {
    respond(move || Ok(file("text/html", find_document(&app, &name)?.to_html()))).await
}

pub async fn drills(State(app): Shared, Path(name): Path<String>) -> Response {
    respond(move || {
        Ok(file("application/x-chess-pgn", find_document(&app, &name)?.to_drills_pgn()))
    })
    .await
}

fn find_game(app: &App, name: &str, number: usize) -> Result<Game> {
    let table = lock(&app.event(name)?.state).table.clone();
    table.game(number).cloned().ok_or_else(|| Refusal::missing("game"))
}

fn find_document(app: &App, name: &str) -> Result<Arc<Page>> {
    let page = lock(&app.event(name)?.state).document.as_ref().and_then(|own| own.page());
    page.ok_or_else(|| Refusal::missing("document"))
}

/// With its player's key, which is null if they have no game left.
fn case(table: &Crosstable, case: &Case) -> Value {
    let (mut json, place) = (json!(case), case.sides.first().and_then(|&side| table.place(side)));
    json["key"] = json!(place.map(|place| &table.players[place].key));
    json
}

/// Its players are places in the crosstable, or null for a side without a name.
fn row(table: &Crosstable, game: &Game) -> Value {
    json!({
        "number": game.index,
        "event": game.event_name(),
        "round": game.round(),
        "date": game.date.map(|date| date.to_string()),
        "players": Color::ALL.map(|side| table.place((game.index, side))),
        "result": game.result.map(|result| result.to_string()),
        "moves": game.moves.len().div_ceil(2),
    })
}
