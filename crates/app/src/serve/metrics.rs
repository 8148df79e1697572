//! The health check, and the metrics for Prometheus.

use std::{
    sync::{Arc, atomic::AtomicU64},
    time::Duration,
};

use axum::{
    extract::State,
    http::{StatusCode, header::CONTENT_TYPE},
    response::IntoResponse,
};
use kempelen::site::Receipt;
use prometheus_client::{
    encoding::text::encode,
    metrics::{counter::Counter, family::Family, gauge::ConstGauge},
    registry::Registry,
};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    access::{May, ReadMetrics},
    api::Shared,
    service::Service,
};
use crate::{
    error::{Refusal, Result},
    lock,
};

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type ByStatus = Family<[(&'static str, String); 1], Counter>;

#[derive(Default)]
pub struct Metrics {
    requests: ByStatus,
    games: ByStatus,
    judged: Counter,
    engine_seconds: Counter<f64, AtomicU64>,
}

impl Metrics {
    pub fn answered(&self, status: StatusCode) {
        self.requests.get_or_create(&[("status", status.as_str().into())]).inc();
    }

    pub fn received(&self, receipts: &[Receipt]) {
        for Receipt { status, .. } in receipts {
            self.games.get_or_create(&[("status", format!("{status:?}").to_lowercase())]).inc();
        }
    }

    pub fn judged(&self, sides: usize, time: Duration) {
        self.judged.inc_by(sides as u64);
        self.engine_seconds.inc_by(time.as_secs_f64());
    }
}

pub fn routes() -> OpenApiRouter<Arc<Service>> {
    OpenApiRouter::new().routes(routes!(health)).routes(routes!(metrics))
}

/// Check that the casebook can be read, and that the work in the background goes on
#[utoipa::path(get, path = "/health", security(), responses((status = OK, description = "All is well", body = String)))]
async fn health(State(service): Shared) -> Result<&'static str> {
    // It needs no token, so it does not tell what is wrong.
    let is_well =
        service.with(|site, _| site.queue(0, 0)).await.is_ok() && lock(&service.trouble).is_none();
    is_well.then_some("ok").ok_or_else(|| {
        Refusal(StatusCode::SERVICE_UNAVAILABLE, "the server's log tells what is wrong".into())
    })
}

/// Read the metrics
#[utoipa::path(
    get,
    path = "/metrics",
    responses((status = OK, description = "For Prometheus", body = String, content_type = "application/openmetrics-text")),
)]
async fn metrics(_: May<ReadMetrics>, State(service): Shared) -> Result<impl IntoResponse> {
    let (counts, own) = (service.with(|site, _| site.counts()).await?, &service.metrics);
    let mut all = Registry::with_prefix("kempelen");
    all.register("requests", "Answers by their HTTP status", own.requests.clone());
    all.register("games_posted", "Games by what became of them", own.games.clone());
    all.register("sides_judged", "Sides of games that the judge has searched", own.judged.clone());
    all.register("engine_seconds", "The judge's time on all cores", own.engine_seconds.clone());
    for (name, help, value) in [
        ("games_stored", "Games in the casebook", counts.games),
        ("sides_unread", "Sides that the model has not read yet", counts.unweighed),
        (
            "sides_urgent",
            "Sides that wait for the judge, of accounts that are reported or stand out",
            counts.urgent,
        ),
        ("queue_length", "Accounts that need a moderator", counts.queue),
        ("casebook_bytes", "The size of the casebook", counts.bytes),
    ] {
        all.register(name, help, ConstGauge::new(value as i64));
    }
    let mut text = String::new();
    encode(&mut text, &all).expect("a string takes any text");
    Ok(([(CONTENT_TYPE, OPEN_METRICS)], text))
}
