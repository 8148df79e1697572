//! Requests that change an event, or start work on it.

use axum::{
    Json,
    extract::{Path, State},
    response::Response,
};
use kempelen::{
    Store,
    event::{Choices, Event, clear_abandoned},
    store::{Mark, Part},
};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Shared, answer};
use crate::{
    app::App,
    document::{Document, Order},
    error::Refusal,
    lock,
    open_event::ChangeKind,
};

/// Players are named by their handles, games by their numbers, and entries by their IDs.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CorrectionForm {
    Merge {
        player: String,
        into: String,
    },
    Split {
        player: String,
        games: Vec<usize>,
        namesake: String,
    },
    Mark {
        player: String,
        mark: Mark,
    },
    Erase {
        player: String,
    },
    Drop {
        games: Vec<usize>,
    },
    Replace {
        game: usize,
        pgn: String,
    },
    /// With the entries that the page takes for the latest change.
    Undo(Vec<usize>),
    Withdraw(Vec<usize>),
    /// With the name of the event that is the other copy.
    Join(String),
}

pub async fn preview(
    State(app): Shared,
    Path(name): Path<String>,
    Json(choices): Json<Choices>,
) -> Response {
    answer(move || {
        let (event, batch) = (app.event(&name)?, lock(&app.batch));
        batch
            .as_ref()
            .map(|batch| event.with(|event| Ok(event.preview(batch, &choices))))
            .transpose()
    })
    .await
}

pub async fn add(
    State(app): Shared,
    Path(name): Path<String>,
    Json(choices): Json<Choices>,
) -> Response {
    answer(move || {
        let (event, mut waiting) = (app.event(&name)?, lock(&app.batch));
        let batch = waiting.as_ref().ok_or_else(|| Refusal::new("no file is waiting"))?;
        let corrects = !choices.players.is_empty() || batch.files().iter().any(|file| file.is_list);
        let change = if corrects { ChangeKind::Correction } else { ChangeKind::Addition };
        let added = event.change(change, |event| {
            logged(event, |event| Ok(json!(event.add(batch, &choices)?)))
        })?;
        *waiting = None;
        event.resume();
        Ok(added)
    })
    .await
}

pub async fn correct(
    State(app): Shared,
    Path(name): Path<String>,
    Json(correction): Json<CorrectionForm>,
) -> Response {
    answer(move || {
        let event = app.event(&name)?;
        let make = |event: &mut Event| correction.make(event, &app);
        let done = event.change(ChangeKind::Correction, |event| logged(event, make))?;
        if matches!(correction, CorrectionForm::Erase { .. }) {
            // The erasure may have deleted some of its copies.
            *lock(&app.batch) = None;
            clear_abandoned(app.folder.path());
        }
        Ok(done)
    })
    .await
}

/// Takes only the fields that change, so that an outdated page cannot set the others back.
pub async fn settings(
    State(app): Shared,
    Path(name): Path<String>,
    Json(changes): Json<Map<String, Value>>,
) -> Response {
    answer(move || {
        let event = app.event(&name)?;
        event.with(|event| {
            let mut settings = json!(event.settings()?);
            changes.into_iter().for_each(|(field, value)| settings[field] = value);
            let wrong = |cause: serde_json::Error| kempelen::Error::Usage(cause.to_string());
            event.save(&serde_json::from_value(settings).map_err(wrong)?)
        })?;
        event.analyse(&mut lock(&event.state));
        Ok(())
    })
    .await
}

/// Takes the revision of the round sheet that the arbiter has seen.
pub async fn seen(
    State(app): Shared,
    Path(name): Path<String>,
    Json(revision): Json<u64>,
) -> Response {
    answer(move || app.event(&name)?.mark_seen(revision)).await
}

/// Answers with the name that the event got.
pub async fn rename(
    State(app): Shared,
    Path(name): Path<String>,
    Json(wanted): Json<String>,
) -> Response {
    answer(move || app.rename(&name, &wanted)).await
}

/// Answers with its folder, if files stay in that.
pub async fn delete(State(app): Shared, Path(name): Path<String>) -> Response {
    answer(move || Ok(app.delete(&name)?.map(|folder| folder.display().to_string()))).await
}

/// Takes whether it is to run.
pub async fn analysis(
    State(app): Shared,
    Path(name): Path<String>,
    Json(runs): Json<bool>,
) -> Response {
    answer(move || app.event(&name).map(|event| if runs { event.resume() } else { event.stop() }))
        .await
}

/// Takes the place of any earlier document. Without an order, it only stops that one.
pub async fn order(
    State(app): Shared,
    Path(name): Path<String>,
    Json(order): Json<Option<Order>>,
) -> Response {
    answer(move || {
        let event = app.event(&name)?;
        let mut state = lock(&event.state);
        let start = |order: Order| {
            let player = state.table.player(&order.key).ok_or_else(|| Refusal::missing("player"));
            player.map(|player| Document::start(order, player.scope(), &event))
        };
        state.document = order.map(start).transpose()?;
        Ok(())
    })
    .await
}

/// What a change answers, with the entries that it made, for an Undo of just those.
pub fn logged(
    event: &mut Event,
    change: impl FnOnce(&mut Event) -> kempelen::Result<Value>,
) -> kempelen::Result<Value> {
    let before = event.store.log()?.last().map(|entry| entry.id);
    let (answer, mut entries) = (change(event)?, event.store.log()?);
    entries.retain(|entry| Some(entry.id) > before);
    Ok(json!({ "answer": answer, "entries": entries }))
}

impl CorrectionForm {
    /// Returns what the page needs to tell what was done.
    fn make(&self, event: &mut Event, app: &App) -> kempelen::Result<Value> {
        let part = |numbers| Part { numbers, events: &[] };
        Ok(match self {
            CorrectionForm::Merge { player, into } => event.store.merge(player, into)?.into(),
            CorrectionForm::Split { games, .. } if games.is_empty() => {
                return Err(kempelen::Error::Usage("tick the namesake's games".into()));
            }
            CorrectionForm::Split { player, games, namesake } => {
                event.store.split(player, part(games), namesake)?.into()
            }
            CorrectionForm::Mark { player, mark } => event.store.mark(player, *mark)?.into(),
            CorrectionForm::Erase { player } => {
                let erased = event.erase(player, &app.caching)?;
                json!({ "games": erased.games, "warnings": erased.warnings() })
            }
            CorrectionForm::Drop { games } if games.is_empty() => {
                return Err(kempelen::Error::Usage("tick the games to drop".into()));
            }
            CorrectionForm::Drop { games } => event.store.drop_games(part(games))?.into(),
            CorrectionForm::Replace { game, pgn } => event.replace(*game, pgn)?.into(),
            CorrectionForm::Undo(ids) => json!(event.take_back(ids)?),
            CorrectionForm::Withdraw(ids) => json!(event.store.withdraw(ids)?),
            CorrectionForm::Join(name) => {
                let path = app
                    .folder
                    .existing(name)
                    .map_err(|Refusal(_, why)| kempelen::Error::Refused(why))?;
                let joined = event.store.join(&Store::open_existing(path)?)?;
                json!({ "entries": joined.entries, "games": joined.games, "conflicts": joined.conflicts })
            }
        })
    }
}
