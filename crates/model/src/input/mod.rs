//! What the networks read.

mod bags;
mod board;
mod columns;
mod moves;
mod tension;

use std::sync::LazyLock;

use kempelen_games::Speed;
use shakmaty::{Chess, Color, MoveList, Position, Role, Square};

pub use bags::Bags;
pub use columns::{CALCULATION_READS, FORESIGHT_READS, HUNCH_READS, columns};
pub(crate) use tension::material_lead;

use crate::{Conditions, Scale, Situation, net::Groups};

/// The facts about some positions and all their legal moves.
#[derive(Default)]
pub struct Batch {
    /// A bag for each position.
    pub boards: Bags,
    /// A bag for each move.
    pub moves: Bags,
    /// A second bag for each move, which picks the parts of the board that matter to it.
    pub gates: Bags,
    /// Which moves belong to which position.
    pub groups: Groups,
    pub legal: Vec<MoveList>,
}

impl Batch {
    /// Describes situations, each of which must have a legal move.
    pub fn of<'a>(situations: impl IntoIterator<Item = &'a Situation>) -> Batch {
        let mut batch = Batch::default();
        for situation in situations {
            let legal = situation.position.legal_moves();
            let tension = tension::Tension::of(situation.position.board());
            batch.boards.push(|bag| board::describe(bag, situation, &tension, legal.len()));
            for &m in &legal {
                let candidate = moves::Candidate::new(situation, &tension, m);
                batch.moves.push(|bag| candidate.describe(bag));
                batch.gates.push(|bag| candidate.describe_gates(bag));
            }
            batch.groups.push(legal.len());
            batch.legal.push(legal);
        }
        batch
    }

    /// How many different facts there are for boards, moves and gates.
    pub fn vocabularies() -> [usize; 3] {
        static SIZES: LazyLock<[usize; 3]> = LazyLock::new(|| {
            let any = Situation::new(Chess::new(), Conditions::new(Scale::Fide, Speed::Classical));
            let batch = Batch::of([&any]);
            [batch.boards, batch.moves, batch.gates].map(|bags| bags.vocabulary())
        });
        *SIZES
    }
}

/// A square's number as `us` sees it, so that both colours play up the board.
fn seen_by(us: Color, square: Square) -> Square {
    us.fold_wb(square, square.flip_vertical())
}

/// 0 for a pawn to 5 for a king.
fn kind(role: Role) -> usize {
    usize::from(role) - 1
}

/// 0 for nothing, 1 for a pawn to 6 for a king.
fn kind_or_none(role: Option<Role>) -> usize {
    role.map_or(0, usize::from)
}

/// How many of the rising `steps` the value reaches.
fn grade<T: PartialOrd>(value: T, steps: &[T]) -> usize {
    steps.iter().filter(|&step| value >= *step).count()
}
