//! The server for a site's backend and its moderators, over the library's [`Site`](kempelen::site::Site).

// A request moves one way: server -> access -> api, moderation -> service. The worker shares the service.
mod access;
mod api;
mod description;
mod metrics;
mod moderation;
mod server;
mod service;
mod worker;

pub use server::SiteServer;
pub use service::SiteConfig;
