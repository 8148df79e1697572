//! A cheap first look at every legal move, which picks the few that sight considers.

use super::{
    CURVE, Matrix, Network, named, rows_of_mut,
    simd::{dots, embed, vectorised},
};
use crate::input::Batch;

pub const GLANCE_UNITS: usize = 64;

/// One layer: `relu(the move's facts + the board's facts)`.
#[derive(Clone)]
pub struct Glance {
    pub board_table: Matrix,
    pub move_table: Matrix,
    pub output: Matrix,
}

/// A row for each legal move.
pub struct GlanceTrace {
    pub units: Matrix,
    pub curves: Matrix,
}

impl Glance {
    pub fn zeros() -> Glance {
        let vocabulary = crate::input::vocabulary();
        Glance {
            board_table: Matrix::zeros((vocabulary.boards, GLANCE_UNITS)),
            move_table: Matrix::zeros((vocabulary.glances, GLANCE_UNITS)),
            output: Matrix::zeros((CURVE, GLANCE_UNITS)),
        }
    }

    pub fn forward(&self, batch: &Batch) -> GlanceTrace {
        let boards = embed(&self.board_table, &batch.boards);
        let mut units = embed(&self.move_table, &batch.moves);
        vectorised(
            #[inline(always)]
            || {
                for (row, position) in rows_of_mut(&mut units).zip(batch.groups.owners()) {
                    for (unit, shift) in row.iter_mut().zip(super::row(&boards, position)) {
                        *unit = super::rectified(*unit + shift);
                    }
                }
            },
        );
        GlanceTrace { curves: dots(&units, &self.output), units }
    }
}

impl Network for Glance {
    fn tensors(&mut self) -> Vec<(String, &mut Matrix)> {
        named([
            ("board_table", &mut self.board_table),
            ("move_table", &mut self.move_table),
            ("output", &mut self.output),
        ])
        .collect()
    }
}
