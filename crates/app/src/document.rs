//! A case file, a rating or a coaching report for one player, made in the background.

use std::{
    fmt::Display,
    path::Path,
    str::FromStr,
    sync::{Arc, OnceLock},
};

use kempelen::{
    AnalystBuilder, Chosen, Options, PageKind, Scope, Store,
    report::{Page, ToPage},
};
use serde::{Deserialize, Serialize};

use crate::{
    open_event::OpenEvent,
    tracker::{RunState, Tracker, outcome},
};

#[derive(Clone, Deserialize, Serialize)]
pub struct Order {
    pub kind: DocumentKind,
    /// The player's.
    pub key: String,
    /// Whether someone had complained, which a case file must say.
    #[serde(default)]
    complaint: bool,
    #[serde(default)]
    anonymise: bool,
    /// The kind of player, such as `beginners`.
    field: Option<String>,
    /// The first day of the later of a pupil's two periods.
    progress_from: Option<String>,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum DocumentKind {
    Case,
    Rating,
    Coaching,
}

/// Dropping it stops the work.
pub struct Document {
    pub order: Order,
    tracker: Arc<Tracker>,
    page: Arc<OnceLock<Result<Arc<Page>, String>>>,
}

impl Document {
    pub fn start(order: Order, scope: Scope, event: &OpenEvent) -> Document {
        let document =
            Document { order: order.clone(), tracker: Arc::default(), page: Arc::default() };
        let builder = event.jobs.clone().progress(document.tracker.clone());
        let (page, path) = (document.page.clone(), event.path.clone());
        event.spawn(move || {
            page.get_or_init(|| outcome(|| make(&order, scope, &path, builder)).map(Arc::new));
        });
        document
    }

    pub fn standing(&self) -> RunState {
        match self.page.get() {
            None => self.tracker.standing(),
            Some(Ok(_)) => RunState::Done,
            Some(Err(why)) => RunState::Failed { why: why.clone() },
        }
    }

    pub fn page(&self) -> Option<Arc<Page>> {
        self.page.get()?.clone().ok()
    }
}

impl Drop for Document {
    fn drop(&mut self) {
        self.tracker.stop();
    }
}

fn make(
    order: &Order,
    scope: Scope,
    casebook: &Path,
    builder: AnalystBuilder,
) -> kempelen::Result<Page> {
    let (analyst, store) = (builder.build()?, Store::open_existing(casebook)?);
    let mut options = Options {
        field: parsed(&order.field)?,
        scope,
        anonymise: order.anonymise,
        page: Some(PageKind::CaseFile),
        chosen: Some(if order.complaint { Chosen::AfterComplaint } else { Chosen::All }),
        ..Options::default()
    };
    options.coaching.progress_from = parsed(&order.progress_from)?;
    match order.kind {
        DocumentKind::Case => analyst.screen(&store, &options)?.to_page(&analyst, &store),
        DocumentKind::Rating => analyst.rate(&store, &options)?.to_page(&analyst, &store),
        DocumentKind::Coaching => analyst.coach(&store, &options)?.to_page(&analyst, &store),
    }
}

fn parsed<T: FromStr<Err: Display>>(text: &Option<String>) -> kempelen::Result<Option<T>> {
    let parsed = text.as_deref().map(str::parse::<T>).transpose();
    parsed.map_err(|why| kempelen::Error::Usage(why.to_string()))
}
