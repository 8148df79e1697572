//! What moderators ask. The comments here are the text of the OpenAPI description.

use std::sync::Arc;

use axum::{
    Json,
    extract::{Path, Query, State},
    http::header::CONTENT_TYPE,
    response::{IntoResponse, Response},
};
use kempelen::{
    Error,
    case::{Act, Case, Letter, Signed, Status},
    report::{Format, Page, write_rows},
    site::{Concordance, Label},
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    access::{May, Moderate, Read},
    api::Shared,
    service::Service,
};
use crate::{error::Result, routes::file};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewStep {
    act: NewAct,
    /// For a decision: `open`, `referred`, `cleared` or `sanctioned`.
    #[schema(value_type = Option<String>, example = "cleared")]
    status: Option<Status>,
    /// Only an opening needs none.
    #[serde(default)]
    text: String,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum NewAct {
    Opening,
    Note,
    Reply,
    Decision,
    Appeal,
}

#[derive(Serialize, ToSchema)]
struct CaseView {
    /// With the fields of `kempelen case show`.
    #[schema(value_type = Object)]
    case: Case,
    /// What the later games show, in words.
    later: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Reply {
    /// Where the player's answer should go.
    reply_to: Option<String>,
    /// The last day for it.
    reply_by: Option<String>,
}

pub fn routes() -> OpenApiRouter<Arc<Service>> {
    OpenApiRouter::new()
        .routes(routes!(page))
        .routes(routes!(case, add_step))
        .routes(routes!(finding))
        .routes(routes!(letter))
        .routes(routes!(labels))
        .routes(routes!(labels_csv))
        .routes(routes!(concordance))
}

/// Read an account's page
///
/// It is the data that the moderators' pages draw, and may change with any release. It takes some seconds.
#[utoipa::path(
    get,
    path = "/v1/players/{account}/page",
    params(("account" = String, Path, example = "red_owl")),
    responses((status = OK, description = "Null before any game is screened", body = serde_json::Value)),
)]
async fn page(
    _: May<Moderate>,
    State(service): Shared,
    Path(account): Path<String>,
) -> Result<Json<Option<Page>>> {
    service.slowly(move |site, analyst| site.page(analyst, &account)).await.map(Json)
}

/// Read an account's latest case
#[utoipa::path(
    get,
    path = "/v1/players/{account}/case",
    params(("account" = String, Path, example = "red_owl")),
    responses((status = OK, description = "The case", body = CaseView)),
)]
async fn case(
    _: May<Moderate>,
    State(service): Shared,
    Path(account): Path<String>,
) -> Result<Json<CaseView>> {
    service.with(move |site, analyst| site.case(analyst, &account)).await.map(view)
}

/// Open a case, or add a step to it
///
/// The token's name is recorded as its author.
#[utoipa::path(
    post,
    path = "/v1/players/{account}/case",
    params(("account" = String, Path, example = "red_owl")),
    request_body = NewStep,
    responses((status = OK, description = "The case", body = CaseView)),
)]
async fn add_step(
    May(token, ..): May<Moderate>,
    State(service): Shared,
    Path(account): Path<String>,
    Json(step): Json<NewStep>,
) -> Result<Json<CaseView>> {
    let done = service.slowly(move |site, analyst| {
        let signed = Signed::new(&token.name, &step.text)?;
        let act = match (step.act, step.status) {
            (NewAct::Opening, None) => return site.open_case(analyst, &account, signed),
            (NewAct::Note, None) => Act::Note,
            (NewAct::Reply, None) => Act::Reply,
            (NewAct::Appeal, None) => Act::Appeal,
            (NewAct::Decision, Some(status)) => Act::Decision(status),
            _ => {
                return Err(Error::Usage("a decision has a status, and no other step does".into()));
            }
        };
        site.add_to_case(analyst, &account, act, signed)
    });
    done.await.map(view)
}

/// Save the case file as it stood when the case was opened
#[utoipa::path(
    get,
    path = "/v1/players/{account}/case/finding",
    params(("account" = String, Path, example = "red_owl")),
    responses((status = OK, description = "A web page", body = String, content_type = "text/html")),
)]
async fn finding(
    _: May<Moderate>,
    State(service): Shared,
    Path(account): Path<String>,
) -> Result<Response> {
    let page =
        service.with(move |site, analyst| site.frozen_case_file(&site.case(analyst, &account)?));
    Ok(file("text/html", page.await?))
}

/// Save a letter to the player
#[utoipa::path(
    get,
    path = "/v1/players/{account}/case/letter",
    params(("account" = String, Path, example = "red_owl"), Reply),
    responses((status = OK, description = "A web page", body = String, content_type = "text/html")),
)]
async fn letter(
    May(token, ..): May<Moderate>,
    State(service): Shared,
    Path(account): Path<String>,
    Query(reply): Query<Reply>,
) -> Result<Response> {
    let page = service.with(move |site, analyst| {
        let [to, by] = [reply.reply_to, reply.reply_by].map(Option::unwrap_or_default);
        Ok(site.case(analyst, &account)?.letter(&Letter::new(&token.name, &to, &by)?))
    });
    Ok(file("text/html", page.await?))
}

/// Export the moderators' decisions as labels
#[utoipa::path(get, path = "/v1/labels", responses((status = OK, description = "One for each closed case", body = Vec<Label>)))]
async fn labels(_: May<Read>, State(service): Shared) -> Result<Json<Vec<Label>>> {
    service.with(|site, _| site.labels()).await.map(Json)
}

/// Export the labels as CSV
#[utoipa::path(
    get,
    path = "/v1/labels.csv",
    responses((status = OK, description = "A row for each closed case", body = String, content_type = "text/csv")),
)]
async fn labels_csv(_: May<Read>, State(service): Shared) -> Result<Response> {
    let csv = service.with(|site, _| {
        let mut csv = Vec::new();
        write_rows(&mut csv, Format::Csv, "labels", &site.labels()?).map(|()| csv)
    });
    Ok(([(CONTENT_TYPE, "text/csv; charset=utf-8")], csv.await?).into_response())
}

/// See how the levels agreed with the decisions
#[utoipa::path(
    get,
    path = "/v1/concordance",
    responses((status = OK, description = "A row for each level at which a case was opened", body = Vec<Concordance>)),
)]
async fn concordance(_: May<Read>, State(service): Shared) -> Result<Json<Vec<Concordance>>> {
    service.with(|site, _| site.concordance()).await.map(Json)
}

fn view(case: Case) -> Json<CaseView> {
    Json(CaseView { later: case.follow_up_sentence(), case })
}
