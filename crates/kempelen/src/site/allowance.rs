//! A steady allowance of anything, such as engine time or requests.

use std::time::Duration;

use jiff::Timestamp;

use super::handle::Site;
use crate::{
    error::Result,
    store::{Setting, from_json, to_json},
};

/// The generic cell rate algorithm: each use moves a time on, and nothing is allowed while that time
/// lies ahead.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// In seconds since 1970.
    paid_until: f64,
    /// Units a second.
    rate: f64,
    /// The seconds for which an unused allowance is saved.
    saving: f64,
}

impl Allowance {
    /// So many units a second, of which those of some time can be saved up. It starts full.
    pub fn new(rate: f64, saving: Duration) -> Allowance {
        Allowance { paid_until: 0.0, rate, saving: saving.as_secs_f64() }
    }

    pub fn is_left(&self, now: Timestamp) -> bool {
        self.rate > 0.0 && self.paid_until <= seconds(now)
    }

    pub fn spend(&mut self, units: f64, now: Timestamp) {
        if self.rate > 0.0 {
            self.paid_until = self.paid_until.max(seconds(now) - self.saving) + units / self.rate;
        }
    }
}

impl Site {
    /// The judge's, in seconds of one core. What was spent is kept in the casebook, so a restart gains nothing.
    pub fn engine_allowance(&self, hours_a_day: f64) -> Result<Allowance> {
        let stored = self
            .store
            .setting(Setting::EngineTime)?
            .map(|own| from_json(&String::from_utf8_lossy(&own)));
        let paid_until = stored.transpose()?.unwrap_or_default();
        Ok(Allowance { paid_until, ..Allowance::new(hours_a_day / 24.0, Duration::from_hours(1)) })
    }

    pub fn keep_engine_allowance(&self, allowance: &Allowance) -> Result<()> {
        self.store.set(Setting::EngineTime, Some(to_json(&allowance.paid_until).as_bytes()))
    }
}

fn seconds(time: Timestamp) -> f64 {
    time.as_millisecond() as f64 / 1000.0
}
