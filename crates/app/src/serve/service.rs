use std::{
    net::SocketAddr,
    path::PathBuf,
    sync::{Arc, Mutex},
};

use axum::http::StatusCode;
use kempelen::{Analyst, AnalystBuilder, Caching, Progress, site::Site};
use tokio::sync::Semaphore;

use super::{access::Rates, metrics::Metrics};
use crate::{
    error::{FAULT, Refusal, Result},
    lock,
};

/// So many requests use the casebook at once, and so many of them the engine. Others wait.
const AT_ONCE: [usize; 2] = [16, 2];

pub struct SiteConfig {
    /// It is made if need be.
    pub casebook: PathBuf,
    pub address: SocketAddr,
    pub analyst: AnalystBuilder,
    /// The judge's, in hours of one core a day.
    pub engine_hours: f64,
    /// After so many, a game is deleted.
    pub keep_days: Option<u16>,
    /// For the work in the background. With 0 it has every core.
    pub threads: usize,
    /// It hears of troubles in the background.
    pub log: Arc<dyn Progress>,
}

/// All that one run holds.
pub struct Service {
    pub config: SiteConfig,
    /// For requests. The worker has its own, so that none waits behind it.
    pub analyst: Analyst,
    pub metrics: Metrics,
    pub rates: Rates,
    /// Why the work in the background has stopped, if it has.
    pub trouble: Mutex<Option<String>>,
    idle: Mutex<Vec<Site>>,
    turns: [Semaphore; 2],
}

impl Service {
    pub fn start(config: SiteConfig) -> kempelen::Result<Service> {
        // The casebook keeps the judge's answers, and lets them expire. A cache would not.
        let config = SiteConfig { analyst: config.analyst.caching(Caching::Off), ..config };
        let (analyst, site) = (config.analyst.clone().build()?, Site::open(&config.casebook)?);
        site.prepare(&analyst)?;
        let (metrics, rates, trouble) = Default::default();
        Ok(Service {
            config,
            analyst,
            metrics,
            rates,
            trouble,
            idle: vec![site].into(),
            turns: AT_ONCE.map(Semaphore::new),
        })
    }

    /// Does some work on a thread and a connection of its own.
    pub async fn with<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Site, &Analyst) -> kempelen::Result<T> + Send + 'static,
    ) -> Result<T> {
        let (_turn, service) = (self.turns[0].acquire().await, self.clone());
        let done = tokio::task::spawn_blocking(move || {
            let idle = lock(&service.idle).pop();
            let site = idle.map_or_else(|| Site::open_existing(&service.config.casebook), Ok)?;
            let done = work(&site, &service.analyst);
            lock(&service.idle).push(site);
            done
        });
        let done =
            done.await.map_err(|_| Refusal(StatusCode::INTERNAL_SERVER_ERROR, FAULT.into()))?;
        done.map_err(|error| {
            let status = match error {
                kempelen::Error::Unknown(_) => StatusCode::NOT_FOUND,
                _ if error.is_of_the_machine() => StatusCode::SERVICE_UNAVAILABLE,
                _ => StatusCode::UNPROCESSABLE_ENTITY,
            };
            Refusal(status, error.reason())
        })
    }

    /// The same for work that takes seconds, which must not take every turn.
    pub async fn slowly<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Site, &Analyst) -> kempelen::Result<T> + Send + 'static,
    ) -> Result<T> {
        let _turn = self.turns[1].acquire().await;
        self.with(work).await
    }
}
