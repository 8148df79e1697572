//! What a page is built of.

use crate::{Estimate, Level};
use serde::Serialize;

use super::drill::DrillView;

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Block {
    Heading(String),
    Text(String),
    List(Vec<String>),
    /// Smaller print.
    Aside(String),
    /// Not to be missed.
    Caution(String),
    /// Terms, and what they mean.
    Terms(Vec<(String, String)>),
    Table(Table),
    Plot(Plot),
    /// Ratings on one ruler.
    Ruler(Vec<RulerMark>),
    /// Diagrams of the player's moments, from the first place up to the second.
    Moments(usize, usize),
    /// Puzzles to solve on the page.
    Drills(Vec<DrillView>),
    /// The moves of the player's games, for a reader who has only paper.
    Moves(()),
    /// In print, what follows starts on a new page.
    Break(()),
    /// Left out in print.
    Unprinted(Vec<Block>),
}

#[derive(Serialize)]
pub(super) struct Table {
    /// As in the terminal, one that starts with `>` is aligned right.
    pub headings: Vec<&'static str>,
    pub rows: Vec<Vec<Cell>>,
    /// Whether it can be searched and sorted.
    pub live: bool,
}

#[derive(Default, Serialize)]
pub(super) struct Cell {
    pub text: String,
    /// What it sorts by, if not by its text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<Link>,
    /// A game's page on its site.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<Level>,
    /// From -1 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bar: Option<f32>,
}

/// To a player by their place, or to one of their games by its index.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Link {
    player: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    game: Option<usize>,
    /// How many to show as played.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ply: Option<usize>,
}

#[derive(Default, Serialize)]
pub(super) struct Plot {
    pub x_label: &'static str,
    pub y_label: &'static str,
    pub points: Vec<Point>,
    /// Named heights, in place of round numbers.
    pub ticks: Vec<(f32, &'static str)>,
    /// A shaded range of heights, with its name.
    pub band: Option<(f32, f32, &'static str)>,
    /// Dashed lines, across and down.
    pub across: Vec<(f32, &'static str)>,
    pub down: Vec<(f32, &'static str)>,
    pub joined: bool,
}

#[derive(Serialize)]
pub(super) struct Point {
    pub x: f32,
    pub y: f32,
    pub label: String,
    pub link: Link,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<Level>,
}

#[derive(Serialize)]
pub(super) struct RulerMark {
    label: &'static str,
    rating: u16,
    interval: Option<[u16; 2]>,
}

impl Block {
    pub fn heading(text: impl Into<String>) -> Block {
        Block::Heading(text.into())
    }

    pub fn aside(text: impl Into<String>) -> Block {
        Block::Aside(text.into())
    }

    pub fn terms<'a>(terms: impl IntoIterator<Item = (&'a str, &'a str)>) -> Block {
        Block::Terms(terms.into_iter().map(|(term, text)| (term.into(), text.into())).collect())
    }

    pub fn table<C: Into<Cell>>(
        headings: &[&'static str],
        rows: impl IntoIterator<Item = Vec<C>>,
    ) -> Block {
        let rows = rows.into_iter().map(|row| row.into_iter().map(Into::into).collect()).collect();
        Block::Table(Table { headings: headings.to_vec(), rows, live: false })
    }

    pub fn live_table(headings: &[&'static str], rows: Vec<Vec<Cell>>) -> Block {
        Block::Table(Table { headings: headings.to_vec(), rows, live: true })
    }
}

impl Cell {
    pub fn link(text: impl Into<String>, link: Link) -> Cell {
        Cell { link: Some(link), ..Cell::from(text.into()) }
    }

    pub fn number(value: f32, text: impl ToString) -> Cell {
        Cell { value: Some(value), ..Cell::from(text.to_string()) }
    }

    pub fn whole(value: impl Into<f64>) -> Cell {
        let value = value.into();
        Cell::number(value as f32, value)
    }

    pub fn rating(estimate: Option<Estimate>) -> Cell {
        estimate.map_or_else(Cell::default, |own| Cell::whole(own.rating))
    }

    pub fn count(count: usize) -> Cell {
        Cell::whole(count as f64)
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Cell {
        Cell { text, ..Cell::default() }
    }
}

impl From<Level> for Cell {
    fn from(level: Level) -> Cell {
        Cell { level: Some(level), ..Cell::number(f32::from(level as u8), level) }
    }
}

impl RulerMark {
    pub fn stated(rating: u16) -> RulerMark {
        RulerMark { label: "Stated", rating, interval: None }
    }

    pub fn estimate(
        label: &'static str,
        Estimate { rating, low, high, .. }: Estimate,
    ) -> RulerMark {
        RulerMark { label, rating, interval: Some([low, high]) }
    }
}

pub(super) fn player_link(player: usize) -> Link {
    Link { player, game: None, ply: None }
}

pub(super) fn game_link(player: usize, index: usize) -> Link {
    Link { player, game: Some(index), ply: None }
}
