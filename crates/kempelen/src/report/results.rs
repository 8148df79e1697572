//! The analyst's results as lists of rows.

use std::io::Write;

use arrow_array::RecordBatch;

use super::{
    arrow,
    coaching::write_coaching,
    comparison::write_comparison,
    moves::{write_policies, write_predictions},
    ratings::{write_pool_fit, write_ratings},
    screening::{moves, write_screening},
    tabular::Tabular,
    writer::{Basis, Format},
};
use crate::{
    coach::Coaching,
    error::Result,
    note::Note,
    policy::PolicyMove,
    predict::Prediction,
    rating::PlayerRating,
    results::{MoveResults, PoolFit, Results},
    screen::{Comparison, Screening},
};

/// More would bury the findings.
const NOTES_UNDER_A_SCREEN: usize = 3;

/// Ratings, with each game's own as the main list.
pub struct PerGame<'a>(pub &'a Results<PlayerRating>);

/// A screen whose [options](crate::ScreenOptions::moves) asked for it, with a row for each move that counts.
pub struct PerMove<'a>(pub &'a [Screening]);

impl Tabular for PerMove<'_> {
    fn write(&self, out: &mut dyn Write, format: Format) -> Result<()> {
        Ok(moves::write(out, format, self.0)?)
    }

    fn to_arrow(&self) -> Result<RecordBatch> {
        arrow::batch(arrow::COUNTED_MOVE, &Vec::from_iter(moves::rows(self.0)))
    }
}

impl Tabular for Results<Screening> {
    fn write(&self, out: &mut dyn Write, format: Format) -> Result<()> {
        let left_out = if format == Format::Table { self.notes_to_tell(format).len() } else { 0 };
        let basis = Basis::new(&self.provenance, &self.notes[..self.notes.len() - left_out]);
        Ok(write_screening(out, format, &self.players, &basis)?)
    }

    fn to_arrow(&self) -> Result<RecordBatch> {
        arrow::batch(arrow::SCREENING, &self.players)
    }

    fn notes(&self) -> &[Note] {
        &self.notes
    }

    fn notes_to_tell(&self, format: Format) -> &[Note] {
        let shown = if format == Format::Table { NOTES_UNDER_A_SCREEN } else { 0 };
        self.notes.get(shown..).unwrap_or_default()
    }
}

impl Tabular for Results<PlayerRating> {
    fn write(&self, out: &mut dyn Write, format: Format) -> Result<()> {
        Ok(write_ratings(out, format, self, false, &Basis::new(&self.provenance, &self.notes))?)
    }

    fn to_arrow(&self) -> Result<RecordBatch> {
        arrow::batch(arrow::PLAYER_RATING, &self.players)
    }

    fn notes(&self) -> &[Note] {
        &self.notes
    }
}

impl Tabular for PerGame<'_> {
    fn write(&self, out: &mut dyn Write, format: Format) -> Result<()> {
        Ok(write_ratings(out, format, self.0, true, &Basis::new(&self.0.provenance, self.notes()))?)
    }

    fn to_arrow(&self) -> Result<RecordBatch> {
        arrow::batch(arrow::GAME_RATING, &self.0.games())
    }

    fn notes(&self) -> &[Note] {
        &self.0.notes
    }
}

impl Tabular for PoolFit {
    fn write(&self, out: &mut dyn Write, format: Format) -> Result<()> {
        Ok(write_pool_fit(out, format, self, &Basis::new(&self.provenance, &self.notes))?)
    }

    fn to_arrow(&self) -> Result<RecordBatch> {
        arrow::batch(arrow::ACCURACY, &self.accuracy)
    }

    fn notes(&self) -> &[Note] {
        &self.notes
    }
}

/// For a result whose writer needs only its list.
macro_rules! tabular {
    ($result:ty, $rows:ident, $write:ident, $layout:expr) => {
        impl Tabular for $result {
            fn write(&self, out: &mut dyn Write, format: Format) -> Result<()> {
                Ok($write(out, format, &self.$rows, &Basis::new(&self.provenance, &self.notes))?)
            }

            fn to_arrow(&self) -> Result<RecordBatch> {
                arrow::batch($layout, &self.$rows)
            }

            fn notes(&self) -> &[Note] {
                &self.notes
            }
        }
    };
}

tabular!(Results<Coaching>, players, write_coaching, arrow::COACHING);
tabular!(Results<Comparison>, players, write_comparison, arrow::COMPARISON);
tabular!(MoveResults<Prediction>, moves, write_predictions, arrow::PREDICTION);
tabular!(MoveResults<PolicyMove>, moves, write_policies, arrow::POLICY_MOVE);
