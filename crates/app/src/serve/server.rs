use std::{
    io,
    net::{SocketAddr, TcpListener},
    sync::Arc,
    thread,
};

use axum::{
    Json,
    extract::{DefaultBodyLimit, State},
    http::{HeaderValue, StatusCode, header},
    middleware::map_response_with_state,
    response::{Html, Response},
    routing::get,
};
use kempelen::{
    Error, Note, Result,
    report::{STYLE, VIEWS},
    site::Site,
};

use super::{
    api::{self, Shared},
    description, metrics, moderation,
    service::{Service, SiteConfig},
    worker,
};
use crate::{
    error::Refusal,
    guard::protect,
    routes::{OWN_STYLE, PAGE, SHARED_SCRIPT, asset},
    server::serve,
};

/// In bytes.
const BODY_LIMIT: usize = 16_000_000;
const SCRIPT: &str = include_str!("../../assets/moderator.js");

pub struct SiteServer {
    listener: TcpListener,
    service: Arc<Service>,
}

impl SiteServer {
    pub fn bind(config: SiteConfig) -> Result<SiteServer> {
        let listener = TcpListener::bind(config.address).map_err(|cause| {
            Error::Refused(format!("cannot listen on {}: {cause}", config.address))
        })?;
        Ok(SiteServer { listener, service: Arc::new(Service::start(config)?) })
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    /// What an operator should know of the levels.
    pub fn notes(&self) -> Vec<Note> {
        Site::notes(&self.service.analyst)
    }

    /// Until the program is ended, which loses nothing that was acknowledged.
    pub fn run(self) -> io::Result<()> {
        let SiteServer { listener, service } = self;
        let (router, api) =
            api::routes().merge(moderation::routes()).merge(metrics::routes()).split_for_parts();
        let api = Json(description::completed(api));
        let router = router
            .route("/openapi.json", get(async move || api))
            .route("/", get(Html(PAGE)))
            .route("/app.css", asset("css", &[STYLE, OWN_STYLE]))
            .route(
                "/app.js",
                asset("javascript", &["\"use strict\";\n", VIEWS, SHARED_SCRIPT, SCRIPT]),
            )
            .fallback(async || Refusal::missing("address; /openapi.json lists them"))
            .layer(DefaultBodyLimit::max(BODY_LIMIT))
            .layer(map_response_with_state(service.clone(), finish))
            .with_state(service.clone());
        thread::spawn(move || worker::run(&service));
        serve(listener, router, std::future::pending())
    }
}

async fn finish(State(service): Shared, mut response: Response) -> Response {
    service.metrics.answered(response.status());
    let advice = match response.status() {
        StatusCode::UNAUTHORIZED => Some((header::WWW_AUTHENTICATE, "Bearer")),
        StatusCode::TOO_MANY_REQUESTS => Some((header::RETRY_AFTER, "1")),
        _ => None,
    };
    response
        .headers_mut()
        .extend(advice.map(|(name, value)| (name, HeaderValue::from_static(value))));
    protect(response)
}
