use std::sync::{
    Mutex, PoisonError,
    atomic::{AtomicBool, Ordering},
};

use kempelen_engine::EngineError;

/// Hears how long work is going, and can stop it. `()` ignores it all, and an [`AtomicBool`] stops
/// the work once it is set.
pub trait Progress: Send + Sync {
    /// A task of `steps` steps starts.
    fn begin(&self, _task: &str, _steps: u64) {}

    /// More steps are done.
    fn advance(&self, _steps: u64) {}

    /// What is going on in a task of unknown length.
    fn status(&self, _text: &str) {}

    /// Something worth telling happened on the way.
    fn note(&self, _text: &str) {}

    /// Something was passed over or looks wrong. Unlike a result's notes, a warning may name any
    /// player or file.
    fn warn(&self, _text: &str) {}

    /// Asked before each game that is read and each move that is analysed. Once it is true, the
    /// work ends with an error of the kind [`Stopped`](crate::ErrorKind::Stopped).
    fn should_stop(&self) -> bool {
        false
    }
}

impl Progress for () {}

impl Progress for AtomicBool {
    fn should_stop(&self) -> bool {
        self.load(Ordering::Relaxed)
    }
}

/// Keeps the warnings that it hears.
#[derive(Default)]
pub struct Warnings(Mutex<Vec<String>>);

impl Warnings {
    pub fn to_vec(&self) -> Vec<String> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Progress for Warnings {
    fn warn(&self, text: &str) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(text.into());
    }
}

/// For work that another task's count of steps covers: only a wish to stop gets through.
pub(crate) struct Uncounted<'a>(pub &'a dyn Progress);

impl Progress for Uncounted<'_> {
    fn should_stop(&self) -> bool {
        self.0.should_stop()
    }
}

pub(crate) fn heed_stop(progress: &dyn Progress) -> Result<(), EngineError> {
    if progress.should_stop() { Err(EngineError::Stopped) } else { Ok(()) }
}
