//! The main network: scores for the shortlisted moves, from facts about them and about the board.

use super::{
    CURVE, Matrix, Network, Ranker, RankerTrace, named, product, rectified, row, rows_of,
    rows_of_mut,
    simd::{embed, vectorised},
    within,
};
use crate::input::{Batch, Shortlist};

pub const SIGHT_UNITS: usize = 128;
const BOARD_UNITS: usize = 256;
const LAYERS: usize = 3;

/// The output that follows a move's curve: the strength of those who play this move here. Only
/// training reads it, so that the units keep what a [portrait](crate::portrait) needs.
pub const MOVERS_STRENGTH: usize = CURVE;

/// A move starts as `facts + shift + gates × lens`: the board supplies `shift` and `lens`, and the
/// move's gates choose which parts of the lens it looks through.
#[derive(Clone)]
pub struct Sight {
    pub board_table: Matrix,
    pub move_table: Matrix,
    pub gate_table: Matrix,
    pub shift: Matrix,
    pub lens: Matrix,
    pub ranker: Ranker,
}

pub struct SightTrace {
    pub board: Matrix,
    pub lens: Matrix,
    pub gates: Matrix,

    pub ranker: RankerTrace,
}

impl Sight {
    pub fn zeros() -> Sight {
        let vocabulary = crate::input::vocabulary();

        Sight {
            board_table: Matrix::zeros((vocabulary.boards, BOARD_UNITS)),
            move_table: Matrix::zeros((vocabulary.moves, SIGHT_UNITS)),
            gate_table: Matrix::zeros((vocabulary.gates, SIGHT_UNITS)),
            shift: Matrix::zeros((BOARD_UNITS, SIGHT_UNITS)),
            lens: Matrix::zeros((BOARD_UNITS, SIGHT_UNITS)),
            ranker: Ranker::zeros(SIGHT_UNITS, LAYERS, CURVE + 1),
        }
    }

    pub fn forward(&self, batch: &Batch, shortlist: &Shortlist) -> SightTrace {
        let board = embed(&self.board_table, &batch.boards).mapv_into(rectified);
        let (shift, lens) = (product(&board, &self.shift), product(&board, &self.lens));
        let gates = embed(&self.gate_table, &shortlist.gates);
        let mut units = embed(&self.move_table, &shortlist.moves);
        vectorised(
            #[inline(always)]
            || {
                let rows = rows_of_mut(&mut units).zip(rows_of(&gates));
                for ((units, gates), position) in rows.zip(shortlist.groups.owners()) {
                    let board = row(&shift, position).iter().zip(row(&lens, position));
                    for ((unit, gate), (shift, lens)) in units.iter_mut().zip(gates).zip(board) {
                        *unit += shift + gate * lens;
                    }
                }
            },
        );
        SightTrace { board, lens, gates, ranker: self.ranker.forward(units, &shortlist.groups) }
    }
}

impl Network for Sight {
    fn tensors(&mut self) -> Vec<(String, &mut Matrix)> {
        named([
            ("board_table", &mut self.board_table),
            ("move_table", &mut self.move_table),
            ("gate_table", &mut self.gate_table),
            ("shift", &mut self.shift),
            ("lens", &mut self.lens),
        ])
        .chain(within("ranker", self.ranker.tensors()))
        .collect()
    }
}
