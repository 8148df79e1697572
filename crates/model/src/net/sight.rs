//! The first stage: scores for moves from facts about them and about the board.

use multiversion::multiversion;

use super::{
    CURVE, Matrix, Network, Ranker, RankerTrace, SIGHT_UNITS, flat, flat_mut, product, within,
};
use crate::input::{Bags, Batch};

/// As many sums as stay in vector registers.
pub const LANES: usize = 64;
const BOARD_UNITS: usize = 3 * LANES;
const MOVE_UNITS: usize = 2 * LANES;

/// A move's first layer is `relu(facts + shift + gates × lens)`: the board supplies `shift` and
/// `lens`, and the move's gates choose which parts of the lens it looks through.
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
        let [boards, moves, gates] = Batch::vocabularies();
        Sight {
            board_table: Matrix::zeros((boards, BOARD_UNITS)),
            move_table: Matrix::zeros((moves, MOVE_UNITS)),
            gate_table: Matrix::zeros((gates, MOVE_UNITS)),
            shift: Matrix::zeros((BOARD_UNITS, MOVE_UNITS)),
            lens: Matrix::zeros((BOARD_UNITS, MOVE_UNITS)),
            ranker: Ranker::zeros(&[MOVE_UNITS, 64, SIGHT_UNITS], CURVE),
        }
    }

    pub fn forward(&self, batch: &Batch) -> SightTrace {
        let board = embed(&self.board_table, &batch.boards).mapv_into(|unit| unit.max(0.0));
        let shift = product(board.view(), self.shift.view());
        let lens = product(board.view(), self.lens.view());
        let gates = embed(&self.gate_table, &batch.gates);
        let mut units = embed(&self.move_table, &batch.moves);
        let rows = flat_mut(&mut units).chunks_exact_mut(MOVE_UNITS);
        for ((row, gates), position) in
            rows.zip(flat(&gates).chunks_exact(MOVE_UNITS)).zip(batch.groups.owners())
        {
            let [shift, lens] = [&shift, &lens].map(|of| &flat(of)[position * MOVE_UNITS..]);
            for (((unit, gate), shift), lens) in row.iter_mut().zip(gates).zip(shift).zip(lens) {
                *unit = (*unit + shift + gate * lens).max(0.0);
            }
        }
        SightTrace { board, lens, gates, ranker: self.ranker.forward(units, &batch.groups) }
    }
}

impl Network for Sight {
    fn tensors(&mut self) -> Vec<(String, &mut Matrix)> {
        let own = [
            ("board_table", &mut self.board_table),
            ("move_table", &mut self.move_table),
            ("gate_table", &mut self.gate_table),
            ("shift", &mut self.shift),
            ("lens", &mut self.lens),
        ];
        let own = own.into_iter().map(|(name, tensor)| (name.to_owned(), tensor));
        own.chain(within("ranker", self.ranker.tensors())).collect()
    }
}

/// For each bag, the sum of its facts' rows in `table`.
#[multiversion(targets = "simd")]
fn embed(table: &Matrix, bags: &Bags) -> Matrix {
    let blocks = table.ncols() / LANES;
    let mut sums = Matrix::zeros((bags.rows().len(), table.ncols()));
    let (table, _) = flat(table).as_chunks::<LANES>();
    let (all, _) = flat_mut(&mut sums).as_chunks_mut::<LANES>();
    for (facts, row) in bags.rows().zip(all.chunks_exact_mut(blocks)) {
        for (block, result) in row.iter_mut().enumerate() {
            let mut sum = [0.0; LANES];
            for &fact in facts {
                let vector = &table[usize::from(fact) * blocks + block];
                sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += value);
            }
            *result = sum;
        }
    }
    sums
}
