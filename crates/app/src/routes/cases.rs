//! Requests about cases, and what else an officer needs for one.

use axum::{
    Json,
    extract::{Path, Query, State},
    response::Response,
};
use kempelen::{
    Chosen, Options, Store,
    case::{Act, Case, Letter, Signed},
    report::{Format, PerMove, Tabular},
};
use serde::Deserialize;
use serde_json::json;

use super::{Shared, answer, changes::logged, file, respond};
use crate::{
    app::App,
    error::{Refusal, Result},
    lock,
    open_event::ChangeKind,
};

#[derive(Deserialize)]
pub struct StepForm {
    /// Their handle, or their case's.
    player: String,
    act: Act,
    author: String,
    text: String,
    /// For an opening.
    #[serde(default)]
    complaint: bool,
}

#[derive(Deserialize)]
pub struct Sender {
    author: String,
    reply_to: String,
    reply_by: String,
}

pub async fn add_step(
    State(app): Shared,
    Path(name): Path<String>,
    Json(step): Json<StepForm>,
) -> Response {
    answer(move || {
        let StepForm { player, act, author, text, complaint } = step;
        let (signed, chosen) = (
            Signed::new(&author, &text)?,
            if complaint { Chosen::AfterComplaint } else { Chosen::All },
        );
        app.event(&name)?.change(ChangeKind::Addition, |event| {
            logged(event, |event| {
                let case = match act {
                    Act::Opening => {
                        app.analyst.open_case(&mut event.store, &player, chosen, signed)
                    }
                    _ => event.store.add_to_case(&player, act, signed),
                };
                Ok(case?.id.into())
            })
        })
    })
    .await
}

/// What the later games show, in words.
pub async fn follow_up(State(app): Shared, Path((name, id)): Path<(String, usize)>) -> Response {
    answer(move || {
        let (store, case) = find(&app, &name, id)?;
        Ok(app.analyst.follow_case(&store, case)?.follow_up_sentence())
    })
    .await
}

pub async fn finding(State(app): Shared, Path((name, id)): Path<(String, usize)>) -> Response {
    respond(move || {
        let (store, case) = find(&app, &name, id)?;
        Ok(file("text/html", store.frozen_case_file(&case)?))
    })
    .await
}

pub async fn letter(
    State(app): Shared,
    Path((name, id)): Path<(String, usize)>,
    Query(Sender { author, reply_to, reply_by }): Query<Sender>,
) -> Response {
    respond(move || {
        let letter = Letter::new(&author, &reply_to, &reply_by)?;
        let (store, case) = find(&app, &name, id)?;
        Ok(file("text/html", app.analyst.follow_case(&store, case)?.letter(&letter)))
    })
    .await
}

pub async fn moves(State(app): Shared, Path((name, key)): Path<(String, String)>) -> Response {
    respond(move || {
        let findings = lock(&app.event(&name)?.state).findings.clone();
        let player = findings.as_ref().and_then(|own| own.list.screening(own.table.player(&key)?));
        let (player, mut csv) = (player.ok_or_else(|| Refusal::missing("finding"))?, Vec::new());
        PerMove(std::slice::from_ref(player)).write(&mut csv, Format::Csv)?;
        Ok(file("text/csv", csv))
    })
    .await
}

/// The other players, the most alike first.
pub async fn alike(State(app): Shared, Path((name, key)): Path<(String, String)>) -> Response {
    answer(move || {
        let event = app.event(&name)?;
        let scope = lock(&event.state).table.player(&key).map(|player| player.scope());
        let options = Options {
            scope: scope.ok_or_else(|| Refusal::missing("player"))?,
            ..Options::default()
        };
        Ok(json!(app.analyst.compare(&Store::open_existing(&event.path)?, &options)?.players))
    })
    .await
}

fn find(app: &App, name: &str, id: usize) -> Result<(Store, Case)> {
    let event = app.event(name)?;
    let case = lock(&event.state).table.cases.iter().find(|case| case.id == id).cloned();
    Ok((Store::open_existing(&event.path)?, case.ok_or_else(|| Refusal::missing("case"))?))
}
