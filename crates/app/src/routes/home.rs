//! Requests that are about no one event.

use axum::{
    Json,
    body::Bytes,
    extract::{Query, State, rejection::BytesRejection},
    http::StatusCode,
    response::Response,
};
use kempelen::{
    Source, Warnings,
    event::{Batch, Event, Settings},
    input::{TOKEN_PAGE, forget_lichess_token, has_lichess_token, save_lichess_token},
};
use serde::Deserialize;
use serde_json::json;

use super::{Shared, answer};
use crate::{
    error::{Refusal, Result},
    folder::ENDING,
    lock,
};

/// In bytes, for all files that wait together. The page states it.
pub const UPLOAD_LIMIT: usize = 100_000_000;
/// Of a player's games on a site, so many of the latest are taken.
const LATEST_GAMES: usize = 100;

#[derive(Deserialize)]
pub struct NewEvent {
    name: String,
    #[serde(default)]
    unscreened: bool,
}

#[derive(Deserialize)]
pub struct Upload {
    name: String,
}

pub async fn home(State(app): Shared) -> Response {
    answer(move || {
        Ok(json!({
            "folder": app.folder.path().to_string_lossy(),
            "events": app.folder.events()?,
            "engine": app.analyst.analyser().engine.map(|engine| engine.name()),
            "engine_trouble": app.engine_trouble,
            "program": std::env::current_exe().ok().and_then(|path| Some(path.parent()?.display().to_string())),
            "system": std::env::consts::OS,
            "waiting": lock(&app.batch).as_ref().map_or(&[][..], Batch::files),
            "upload_limit": UPLOAD_LIMIT,
            "latest_games": LATEST_GAMES,
            "has_token": has_lichess_token(),
            "token_page": TOKEN_PAGE,
        }))
    })
    .await
}

pub async fn arrival(State(app): Shared) -> Response {
    answer(move || Ok(std::mem::take(&mut *lock(&app.arrival)))).await
}

/// Answers with the name that the event got.
pub async fn create(State(app): Shared, Json(new): Json<NewEvent>) -> Response {
    answer(move || {
        let (name, path) = app.folder.vacant(&new.name, None)?;
        Event::create(&path, &Settings { unscreened: new.unscreened, ..Settings::default() })?;
        Ok(name)
    })
    .await
}

/// For a casebook, it answers with the name of its event.
pub async fn upload(
    State(app): Shared,
    Query(Upload { name }): Query<Upload>,
    body: std::result::Result<Bytes, BytesRejection>,
) -> Response {
    answer(move || match body {
        Err(cause) if cause.status() == StatusCode::PAYLOAD_TOO_LARGE => Err(too_large()),
        Err(_) => Err(Refusal::new(format!("{name} did not arrive whole"))),
        Ok(bytes) if name.ends_with(ENDING) => app.folder.import(&name, &bytes[..]).map(Some),
        Ok(bytes) => app.change_batch(|batch| push(batch, &name, &bytes)).map(|()| None),
    })
    .await
}

/// Answers with what was left out.
pub async fn download(State(app): Shared, Json(address): Json<String>) -> Response {
    answer(move || {
        let source: Source = address.trim().parse()?;
        let warnings = Warnings::default();
        let games = Batch::fetch(&source, LATEST_GAMES, &warnings)?;
        app.change_batch(|batch| push(batch, &format!("{}.pgn", source.file_stem()), &games))?;
        Ok(warnings.to_vec())
    })
    .await
}

/// Takes a Lichess token, or null to forget it. No answer ever holds it.
pub async fn token(State(app): Shared, Json(token): Json<Option<String>>) -> Response {
    answer(move || {
        token.map_or_else(forget_lichess_token, |token| save_lichess_token(&token))?;
        app.follow_afresh();
        Ok(())
    })
    .await
}

/// Takes the IDs of files that wait.
pub async fn discard(State(app): Shared, Json(ids): Json<Vec<usize>>) -> Response {
    answer(move || {
        app.change_batch(|batch| {
            ids.into_iter().for_each(|id| batch.remove(id));
            Ok(())
        })
    })
    .await
}

pub async fn quit(State(app): Shared) -> Response {
    answer(move || {
        *lock(&app.batch) = None;
        app.quit.notify_one();
        Ok(())
    })
    .await
}

fn push(batch: &mut Batch, name: &str, bytes: &[u8]) -> Result<()> {
    let others = batch.files().iter().filter(|file| file.name != name).map(|file| file.bytes);
    if others.sum::<usize>() + bytes.len() > UPLOAD_LIMIT {
        return Err(too_large());
    }
    Ok(batch.push(name, bytes)?)
}

fn too_large() -> Refusal {
    let why = format!("the app takes up to {} MB at a time", UPLOAD_LIMIT / 1_000_000);
    Refusal(StatusCode::PAYLOAD_TOO_LARGE, why)
}
