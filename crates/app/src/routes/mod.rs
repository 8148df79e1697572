//! The addresses that the page asks. Each answers with JSON, or with a message as plain text.

mod cases;
mod changes;
mod home;
mod views;

use std::sync::Arc;

use axum::{
    Json, Router,
    extract::DefaultBodyLimit,
    http::{
        StatusCode,
        header::{CONTENT_DISPOSITION, CONTENT_TYPE},
    },
    response::{Html, IntoResponse, Response},
    routing::{MethodRouter, get, post},
};
use kempelen::report::{STYLE, VIEWS};
use serde::Serialize;

use crate::{
    app::App,
    error::{FAULT, Refusal, Result},
};

type Shared = axum::extract::State<Arc<App>>;

pub const PAGE: &str = include_str!("../../assets/app.html");
pub const OWN_STYLE: &str = include_str!("../../assets/app.css");
/// The moderators' pages of a site have it too.
pub const SHARED_SCRIPT: &str = concat!(
    include_str!("../../assets/server.js"),
    include_str!("../../assets/forms.js"),
    include_str!("../../assets/case.js"),
);
const OWN_SCRIPT: &str = concat!(
    include_str!("../../assets/home.js"),
    include_str!("../../assets/status.js"),
    include_str!("../../assets/corrections.js"),
    include_str!("../../assets/history.js"),
    include_str!("../../assets/cases.js"),
    include_str!("../../assets/sheet.js"),
    include_str!("../../assets/preview.js"),
    include_str!("../../assets/add.js"),
    include_str!("../../assets/lists.js"),
    include_str!("../../assets/documents.js"),
    include_str!("../../assets/app.js"),
);

pub fn all(base: &str, app: Arc<App>) -> Router {
    let event = Router::new()
        .route("/", get(views::event))
        .route("/status", get(views::status))
        .route("/field", get(views::field))
        .route("/player/{key}", get(views::player))
        .route("/player/{key}/moves.csv", get(cases::moves))
        .route("/player/{key}/alike", get(cases::alike))
        .route("/case/{id}/follow-up", get(cases::follow_up))
        .route("/case/{id}/finding.html", get(cases::finding))
        .route("/case/{id}/letter.html", get(cases::letter))
        .route("/step", post(cases::add_step))
        .route("/game/{number}", get(views::game))
        .route("/pgn/{number}", get(views::pgn))
        .route("/document", get(views::document).post(changes::order))
        .route("/document.html", get(views::document_file))
        .route("/drills.pgn", get(views::drills))
        .route("/preview", post(changes::preview))
        .route("/add", post(changes::add))
        .route("/correct", post(changes::correct))
        .route("/settings", post(changes::settings))
        .route("/seen", post(changes::seen))
        .route("/rename", post(changes::rename))
        .route("/delete", post(changes::delete))
        .route("/analysis", post(changes::analysis));
    let all = Router::new()
        .route("/app.css", asset("css", &[STYLE, OWN_STYLE]))
        .route(
            "/app.js",
            asset("javascript", &["\"use strict\";\n", VIEWS, SHARED_SCRIPT, OWN_SCRIPT]),
        )
        .route("/home", get(home::home))
        .route("/arrival", post(home::arrival))
        .route("/events", post(home::create))
        .route("/upload", post(home::upload).layer(DefaultBodyLimit::max(home::UPLOAD_LIMIT)))
        .route("/download", post(home::download))
        .route("/token", post(home::token))
        .route("/discard", post(home::discard))
        .route("/quit", post(home::quit))
        .nest("/event/{name}", event);
    Router::new().route(&format!("{base}/"), get(Html(PAGE))).nest(base, all).with_state(app)
}

pub fn asset<S: Clone + Send + Sync + 'static>(kind: &str, parts: &[&str]) -> MethodRouter<S> {
    let answer = ([(CONTENT_TYPE, format!("text/{kind}; charset=utf-8"))], parts.concat());
    get(async move || answer)
}

/// One that a browser saves, and does not show.
pub fn file(kind: &str, body: impl IntoResponse) -> Response {
    (
        [
            (CONTENT_TYPE, format!("{kind}; charset=utf-8")),
            (CONTENT_DISPOSITION, "attachment".into()),
        ],
        body,
    )
        .into_response()
}

/// Does work that may take time on a thread of its own, so that other requests go on.
async fn respond(work: impl FnOnce() -> Result<Response> + Send + 'static) -> Response {
    let failed = |_| Err(Refusal(StatusCode::INTERNAL_SERVER_ERROR, FAULT.into()));
    // Boxed, so that the runtime's code is compiled once and not for each route.
    let work: Box<dyn FnOnce() -> _ + Send> = Box::new(work);
    tokio::task::spawn_blocking(work).await.unwrap_or_else(failed).into_response()
}

/// The same for an answer in JSON.
async fn answer<T: Serialize>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Response {
    respond(|| Ok(Json(work()?).into_response())).await
}
