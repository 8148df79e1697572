//! How well a model and its calibration do on rated players, as tables in Markdown.

mod bots;
mod moves;
mod ratings;
mod screening;
mod share;

use std::fmt;

pub use bots::bot_figures;
pub use moves::MoveFigures;
pub use ratings::rating_figures;
pub use screening::{ScreeningTrial, screening_figures};
pub(crate) use share::{percent, share};

/// A range of 400 rating points; the outer ones are open.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Band(u16);

impl Band {
    fn of(rating: f64) -> Band {
        Band((rating as u16 / 400 * 400).clamp(800, 2400))
    }
}

impl fmt::Display for Band {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            800 => f.write_str("under 1200"),
            2400 => f.write_str("2400 and over"),
            low => write!(f, "{low} to {}", low + 399),
        }
    }
}

pub fn mean(values: impl IntoIterator<Item = impl Into<f64>>) -> f64 {
    let (sum, count) = values
        .into_iter()
        .fold((0.0, 0.0), |(sum, count), value| (sum + value.into(), count + 1.0));
    sum / count
}
