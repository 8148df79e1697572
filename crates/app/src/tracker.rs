use std::{
    collections::VecDeque,
    panic::{self, AssertUnwindSafe},
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use kempelen::Progress;
use serde::Serialize;

use crate::{error::FAULT, lock};

/// Stored analyses go by in no time, so the time left is judged by the latest stretch alone.
const WINDOW: Duration = Duration::from_secs(30);
const SHORTEST: Duration = Duration::from_secs(2);

/// Follows one job in the background, and can stop it.
#[derive(Default)]
pub struct Tracker {
    is_stopped: AtomicBool,
    steps: Mutex<Steps>,
}

#[derive(Default)]
struct Steps {
    /// Of the job's first task, which is nearly all of it.
    total: Option<u64>,
    done: u64,
    /// What was done at each moment in the window.
    recent: VecDeque<(Instant, u64)>,
}

/// How a job stands, for the page.
#[derive(Serialize)]
#[serde(tag = "state", rename_all = "lowercase")]
pub enum RunState {
    /// `share` is 1 during any last part whose length is not known.
    Running {
        share: f32,
        seconds_left: Option<u64>,
    },
    Done,
    Stopped,
    Failed {
        why: String,
    },
}

impl Tracker {
    pub fn stop(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
    }

    pub fn standing(&self) -> RunState {
        let Steps { total, done, ref recent } = *lock(&self.steps);
        let left = total.unwrap_or(0).saturating_sub(done);
        let seconds_left = recent.front().and_then(|&(since, then)| {
            let time = Some(since.elapsed())
                .filter(|&time| time >= SHORTEST && done > then && left > 0)?;
            Some((time.as_secs_f64() * left as f64 / (done - then) as f64).ceil() as u64)
        });
        let share = total.map_or(0.0, |total| 1.0 - left as f32 / total.max(1) as f32);
        RunState::Running { share, seconds_left }
    }
}

impl Progress for Tracker {
    fn begin(&self, _task: &str, steps: u64) {
        lock(&self.steps).total.get_or_insert(steps);
    }

    fn advance(&self, more: u64) {
        let steps = &mut *lock(&self.steps);
        steps.done += more;
        steps.recent.push_back((Instant::now(), steps.done));
        while steps.recent.pop_front_if(|(at, _)| at.elapsed() > WINDOW).is_some() {}
    }

    fn should_stop(&self) -> bool {
        self.is_stopped.load(Ordering::Relaxed)
    }
}

/// A job that panics must not look as if it ran for ever.
pub fn outcome<T>(job: impl FnOnce() -> kempelen::Result<T>) -> Result<T, String> {
    let done = panic::catch_unwind(AssertUnwindSafe(job));
    done.map_err(|_| FAULT)?.map_err(|error| error.reason())
}
