//! The one thread that weighs, judges and expires, so that no request waits for any of it.

use std::{
    thread,
    time::{Duration, Instant},
};

use jiff::Timestamp;
use kempelen::{
    Analyst, Result,
    site::{Allowance, Site},
};

use super::service::Service;
use crate::{lock, tracker::outcome};

/// How long it rests when there is nothing to do, and after a failure.
const RESTS: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(30)];
const EXPIRE_EVERY: Duration = Duration::from_hours(1);

struct Worker<'a> {
    service: &'a Service,
    site: Site,
    analyst: Analyst,
    allowance: Allowance,
    expired: Option<Instant>,
}

pub fn run(service: &Service) {
    loop {
        let why = outcome(|| Worker::start(service)?.work()).err();
        why.iter().for_each(|why| {
            service
                .config
                .log
                .warn(&format!("the analysis has stopped, and will start again: {why}"))
        });
        *lock(&service.trouble) = why;
        thread::sleep(RESTS[1]);
    }
}

impl Worker<'_> {
    fn start(service: &Service) -> Result<Worker<'_>> {
        let (config, site) = (&service.config, Site::open_existing(&service.config.casebook)?);
        let builder = config.analyst.clone().threads(config.threads);
        // An engine that is installed during the run must not give other results than the pages have.
        let builder =
            if service.analyst.analyser().engine.is_some() { builder } else { builder.no_engine() };
        Ok(Worker {
            service,
            analyst: builder.build()?,
            allowance: site.engine_allowance(config.engine_hours)?,
            site,
            expired: None,
        })
    }

    /// Until something fails.
    fn work(mut self) -> Result<()> {
        loop {
            if self.expired.is_none_or(|last| last.elapsed() >= EXPIRE_EVERY) {
                self.site.expire(self.service.config.keep_days, Timestamp::now())?;
                self.expired = Some(Instant::now());
            }
            // The model comes first, since it tells the judge whose games matter.
            let is_busy = self.site.weigh(&self.analyst)? > 0 || self.judge()? > 0;
            *lock(&self.service.trouble) = None;
            if !is_busy {
                thread::sleep(RESTS[0]);
            }
        }
    }

    fn judge(&mut self) -> Result<usize> {
        let most =
            if self.allowance.is_left(Timestamp::now()) { 2 * self.analyst.threads() } else { 0 };
        let (sides, time) = self.site.judge(&self.analyst, most)?;
        if sides > 0 {
            self.allowance.spend(time.as_secs_f64(), Timestamp::now());
            self.site.keep_engine_allowance(&self.allowance)?;
            self.service.metrics.judged(sides, time);
        }
        Ok(sides)
    }
}
