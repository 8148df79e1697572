//! Downloads finished games from Lichess and Chess.com into a PGN file, and keeps it up to date.
//!
//! ```no_run
//! use kempelen_fetch::{Client, Filter, Source};
//!
//! let source: Source = "https://lichess.org/@/Alder".parse()?;
//! let filter = Filter { max: Some(100), ..Filter::default() };
//! let fetched = Client::with_token(None)?.fetch(&source, &filter, "alder.pgn".as_ref(), &|_| {})?;
//! println!("{} new games, {} in all", fetched.new, fetched.total);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The tests run against a stand-in, never against the sites. It follows Lichess's OpenAPI files
//! and server code, and Chess.com's Published-Data API document. These points are not confirmed:
//!
//! - which User-Agents Lichess accepts, and that a bad token gets status 401;
//! - that Chess.com needs names in lower case, and what it gives for a closed account;
//! - that its PGN has the same ratings as its JSON, and that an arena lists games under its round;
//! - the forms of pasted addresses, which no API document covers.

// Games move one way: site -> lichess, broadcast, chesscom or tournament -> download -> store.
mod address;
mod broadcast;
mod chesscom;
mod client;
mod copies;
mod coverage;
mod download;
mod error;
mod filter;
mod key;
mod lichess;
mod outcome;
mod pgn;
mod server;
mod site;
mod source;
mod store;
mod time;
mod token;
mod tournament;

pub use client::Client;
pub use error::{FetchError, SourceError};
pub use filter::Filter;
pub use outcome::{Fetched, Missing, Notice, Tournament};
pub use source::Source;
pub use token::{TOKEN_PAGE, Token, TokenError};
