//! The state of the screen of an event, which runs in the background after each change.

use std::sync::Arc;

use kempelen::{
    event::{Crosstable, WatchList},
    report::Page,
};

use crate::tracker::{RunState, Tracker};

#[derive(Default)]
pub enum AnalysisState {
    #[default]
    Idle,
    Running(Arc<Tracker>),
    /// By the user, so that it does not start again by itself.
    Stopped,
    Failed(String),
}

/// A screen with the games that it was of, which later ones may have joined.
pub struct LatestScreen {
    pub list: WatchList,
    /// It hashes every game, which is too slow for each visit.
    pub field: Page,
    pub table: Arc<Crosstable>,
}

impl AnalysisState {
    pub fn standing(&self) -> RunState {
        match self {
            AnalysisState::Idle => RunState::Done,
            AnalysisState::Running(tracker) => tracker.standing(),
            AnalysisState::Stopped => RunState::Stopped,
            AnalysisState::Failed(why) => RunState::Failed { why: why.clone() },
        }
    }

    /// Any run ends, and what it found so far stays in the casebook.
    pub fn replace(&mut self, next: AnalysisState) {
        if let AnalysisState::Running(tracker) = std::mem::replace(self, next) {
            tracker.stop();
        }
    }
}
