//! What a site's backend asks. The comments here are the text of the OpenAPI description.

use std::sync::Arc;

use axum::{
    Json,
    extract::{FromRequest, Path, Query, Request, State},
    http::{StatusCode, header::CONTENT_TYPE},
};
use kempelen::site::{GameMoves, PostedGame, Receipt, Signal, Standing};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    access::{May, Post, Read},
    service::Service,
};
use crate::error::{Refusal, Result};

pub type Shared = State<Arc<Service>>;

/// In a list: without a `limit`, and with any.
const ROWS: [u16; 2] = [100, 1000];

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct PageQuery {
    /// How many to pass over.
    #[param(maximum = 4294967295_u32)]
    offset: Option<u32>,
    /// 100 unless given, and never more than 1,000.
    #[param(maximum = 65535)]
    limit: Option<u16>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Since {
    /// That of your last answer, or none at first.
    #[param(maximum = 4294967295_u32)]
    cursor: Option<u32>,
    /// 100 unless given, and never more than 1,000.
    #[param(maximum = 65535)]
    limit: Option<u16>,
}

#[derive(Serialize, ToSchema)]
struct Changes {
    players: Vec<Standing>,
    /// For the next request.
    cursor: usize,
}

#[derive(Serialize, ToSchema)]
struct Erasure {
    /// How many had the account.
    games: usize,
}

pub fn routes() -> OpenApiRouter<Arc<Service>> {
    OpenApiRouter::new()
        .routes(routes!(post_games))
        .routes(routes!(game))
        .routes(routes!(post_signals))
        .routes(routes!(player, erase_player))
        .routes(routes!(queue))
        .routes(routes!(changes))
}

/// Post finished games
///
/// It takes up to 2,000, as a list in JSON or as PGN in UTF-8, and answers for each in their order.
/// All that are not refused are on the disk by then. Posting a game again changes nothing. A game in
/// progress is refused.
#[utoipa::path(
    post,
    path = "/v1/games",
    request_body(content((Vec<PostedGame> = "application/json"), (String = "application/x-chess-pgn"))),
    responses((status = OK, description = "What became of each game", body = Vec<Receipt>)),
)]
async fn post_games(
    May(token, ..): May<Post>,
    State(service): Shared,
    request: Request,
) -> Result<Json<Vec<Receipt>>> {
    let kind = request.headers().get(CONTENT_TYPE).map(|own| own.as_bytes().to_ascii_lowercase());
    let receipts = if kind.is_some_and(|own| own.starts_with(b"application/json")) {
        let games = Json::<Vec<PostedGame>>::from_request(request, &()).await;
        let Json(games) = games.map_err(|own| Refusal(own.status(), own.body_text()))?;
        service.with(move |site, _| site.post(&games, &token.name)).await?
    } else {
        let pgn = String::from_request(request, &())
            .await
            .map_err(|own| Refusal(own.status(), own.body_text()))?;
        service.with(move |site, _| site.post_pgn(&pgn, &token.name)).await?
    };
    service.metrics.received(&receipts);
    Ok(Json(receipts))
}

/// Read a game's evidence
///
/// It has a row for each move that counts, and takes about a second.
#[utoipa::path(
    get,
    path = "/v1/games/{id}",
    params(("id" = String, Path, example = "g-1001")),
    responses((status = OK, description = "Each side's moves", body = GameMoves)),
)]
async fn game(
    _: May<Read>,
    State(service): Shared,
    Path(id): Path<String>,
) -> Result<Json<GameMoves>> {
    service.slowly(move |site, analyst| site.game_moves(analyst, &id)).await.map(Json)
}

/// Post reports and other signals
///
/// They are shown beside the evidence, and have no part in a level. If one is wrong, none is kept.
#[utoipa::path(
    post,
    path = "/v1/signals",
    request_body = Vec<Signal>,
    responses((status = NO_CONTENT, description = "All are kept")),
)]
async fn post_signals(
    _: May<Post>,
    State(service): Shared,
    Json(signals): Json<Vec<Signal>>,
) -> Result<StatusCode> {
    service.with(move |site, _| site.signal(&signals)).await.map(|()| StatusCode::NO_CONTENT)
}

/// Read where an account stands
///
/// New games count within seconds, or once the judge has searched them.
#[utoipa::path(
    get,
    path = "/v1/players/{account}",
    params(("account" = String, Path, example = "red_owl")),
    responses((status = OK, description = "Evidence, and never a verdict", body = Standing)),
)]
async fn player(
    _: May<Read>,
    State(service): Shared,
    Path(account): Path<String>,
) -> Result<Json<Standing>> {
    service.with(move |site, _| site.standing(&account)).await.map(Json)
}

/// Erase an account
///
/// Its name, ratings, evidence, signals and cases go for good. Its opponents keep their games.
#[utoipa::path(
    delete,
    path = "/v1/players/{account}",
    params(("account" = String, Path)),
    responses((status = OK, description = "It is erased", body = Erasure)),
)]
async fn erase_player(
    _: May<Post>,
    State(service): Shared,
    Path(account): Path<String>,
) -> Result<Json<Erasure>> {
    service.slowly(move |site, _| site.erase(&account)).await.map(|games| Json(Erasure { games }))
}

/// Read the moderators' queue
///
/// It has the flagged accounts and the pending cases: confirmed ones first, and then by p-value.
#[utoipa::path(
    get,
    path = "/v1/queue",
    params(PageQuery),
    responses((status = OK, description = "The accounts", body = Vec<Standing>)),
)]
async fn queue(
    _: May<Read>,
    State(service): Shared,
    Query(PageQuery { offset, limit }): Query<PageQuery>,
) -> Result<Json<Vec<Standing>>> {
    service
        .with(move |site, _| site.queue(offset.unwrap_or(0) as usize, rows(limit)))
        .await
        .map(Json)
}

/// Ask what has changed
///
/// It has each account whose level, case or place in the queue has changed since the cursor. Ask
/// again until it has none.
#[utoipa::path(
    get,
    path = "/v1/changes",
    params(Since),
    responses((status = OK, description = "The accounts, and the next cursor", body = Changes)),
)]
async fn changes(
    _: May<Read>,
    State(service): Shared,
    Query(Since { cursor, limit }): Query<Since>,
) -> Result<Json<Changes>> {
    let cursor = cursor.unwrap_or(0) as usize;
    let players = service.with(move |site, _| site.changes(cursor, rows(limit))).await?;
    Ok(Json(Changes { cursor: players.last().map_or(cursor, |own| own.cursor), players }))
}

fn rows(limit: Option<u16>) -> usize {
    limit.unwrap_or(ROWS[0]).min(ROWS[1]).into()
}
