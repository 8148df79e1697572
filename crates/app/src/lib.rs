//! The app for arbiters and coaches: a web page on the loopback address, over the library's
//! [`Event`](kempelen::event::Event). Its script draws the same views as an offline report.
//! The [`SiteServer`] has the same pages for a chess server's moderators, and an API for its backend.

// A request moves one way: server -> guard -> routes -> app -> open_event -> analysis, document.
mod analysis;
mod app;
mod document;
mod error;
mod folder;
mod guard;
mod open_event;
mod routes;
mod serve;
mod server;
mod tracker;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use app::Config;
pub use guard::Entrance;
pub use opener::open_browser;
pub use serve::{SiteConfig, SiteServer};
pub use server::Server;

/// A panic in one request must not lock the user out of all later ones.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
