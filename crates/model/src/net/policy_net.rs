//! The policy net, which gives the shortlisted moves their logits from sparse features of them and
//! of the board.

use super::{
    network::{Network, named, within},
    ranker::{Ranker, RankerTrace},
};
use crate::{
    curve::CURVE,
    input::{Batch, Shortlist},
    matrix::{Matrix, relu, row, rows_of, rows_of_mut},
    simd::{embed, product, vectorised},
};

pub const POLICY_WIDTH: usize = 128;
const BOARD_WIDTH: usize = 256;

/// The output that follows a move's curve: the strength of those who play this move here. Only
/// training reads it, so that the activations keep what a [game embedding](crate::embedding) needs.
pub const MOVERS_STRENGTH: usize = CURVE;

/// A move starts as `features + shift + gates × board_gate`: the board supplies `shift` and
/// `board_gate`, and the move's gates weight the elements of `board_gate`.
#[derive(Clone)]
pub struct PolicyNet {
    pub board_table: Matrix,
    pub move_table: Matrix,
    pub gate_table: Matrix,
    pub shift: Matrix,
    pub board_gate: Matrix,
    pub ranker: Ranker,
}

pub struct PolicyTrace {
    pub board: Matrix,
    pub board_gate: Matrix,
    pub gates: Matrix,

    pub ranker: RankerTrace,
}

impl PolicyNet {
    pub fn zeros(layers: usize) -> PolicyNet {
        let vocabulary = crate::input::vocabulary();
        PolicyNet {
            board_table: Matrix::zeros((vocabulary.boards, BOARD_WIDTH)),
            move_table: Matrix::zeros((vocabulary.moves, POLICY_WIDTH)),
            gate_table: Matrix::zeros((vocabulary.gates, POLICY_WIDTH)),
            shift: Matrix::zeros((BOARD_WIDTH, POLICY_WIDTH)),
            board_gate: Matrix::zeros((BOARD_WIDTH, POLICY_WIDTH)),
            ranker: Ranker::zeros(POLICY_WIDTH, layers, CURVE + 1),
        }
    }

    pub fn forward(&self, batch: &Batch, shortlist: &Shortlist) -> PolicyTrace {
        let board = embed(&self.board_table, &batch.boards).mapv_into(relu);
        let (shift, board_gate) = (product(&board, &self.shift), product(&board, &self.board_gate));
        let gates = embed(&self.gate_table, &shortlist.gates);
        let mut activations = embed(&self.move_table, &shortlist.moves);
        vectorised(
            #[inline(always)]
            || {
                let rows = rows_of_mut(&mut activations).zip(rows_of(&gates));
                for ((activations, gates), position) in rows.zip(shortlist.groups.owners()) {
                    let board = row(&shift, position).iter().zip(row(&board_gate, position));
                    for ((activation, gate), (shift, board_gate)) in
                        activations.iter_mut().zip(gates).zip(board)
                    {
                        *activation += shift + gate * board_gate;
                    }
                }
            },
        );
        PolicyTrace {
            board,
            board_gate,
            gates,
            ranker: self.ranker.forward(activations, &shortlist.groups),
        }
    }
}

impl Network for PolicyNet {
    fn tensors(&mut self) -> Vec<(String, &mut Matrix)> {
        named([
            ("board_table", &mut self.board_table),
            ("move_table", &mut self.move_table),
            ("gate_table", &mut self.gate_table),
            ("shift", &mut self.shift),
            // The stored name is part of the file format.
            ("lens", &mut self.board_gate),
        ])
        .chain(within("ranker", self.ranker.tensors()))
        .collect()
    }
}
