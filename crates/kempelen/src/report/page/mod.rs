//! A result as one web page that needs nothing else.
//!
//! All words and figures are chosen here, as blocks. The script in `assets` only draws them, and
//! never treats text as markup.

// Data moves one way: builder -> game, moment, record -> document -> screen, rate, coach -> results -> event.
mod annotate;
mod block;
mod builder;
mod case;
mod coach;
mod document;
mod drill;
mod event;
mod game;
mod moment;
mod rate;
mod record;
mod results;
mod screen;
mod signals;

pub(super) use annotate::ANNOTATION;
use block::{game_link, player_link};
use builder::PageBuilder;
pub use document::{Page, STYLE, VIEWS};
use document::{Parts, PlayerView, colours};
pub(super) use drill::DRILL_EVENT;
pub use results::{Detail, ToPage};

use crate::provenance::Chosen;
