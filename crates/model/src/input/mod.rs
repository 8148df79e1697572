//! What the networks read.

mod bags;
mod board;
mod columns;
mod outlook;
mod plain;
mod scene;
mod shortlist;
mod tension;

use std::{ops::Range, sync::LazyLock};

use kempelen_games::Speed;
use shakmaty::{Chess, Color, Move, Position, Role, Square};

pub use bags::Bags;
pub(crate) use board::{pool, speed};
pub use columns::{ALL_COLUMNS, SIGHT_COLUMNS};
pub use shortlist::{Breadth, Shortlist};
pub(crate) use tension::material_lead;

use self::scene::{Candidate, Scene};
use crate::{
    Conditions, Scale, Situation,
    net::{CURVE, Groups, Matrix},
};

/// The facts about some positions, and the plain ones about all their legal moves.
pub struct Batch<'a> {
    /// A bag for each position.
    pub boards: Bags,
    /// A bag for each move.
    pub moves: Bags,
    /// Which moves belong to which position.
    pub groups: Groups,
    scenes: Vec<Scene<'a>>,
    candidates: Vec<Candidate>,
}

impl<'a> Batch<'a> {
    /// Describes situations, each of which must have a legal move.
    pub fn of(situations: impl IntoIterator<Item = &'a Situation>) -> Batch<'a> {
        let scenes: Vec<_> = situations.into_iter().map(Scene::of).collect();
        let mut boards = Bags::with_capacity(scenes.len(), 64);
        let mut moves = Bags::with_capacity(scenes.len() * 40, 16);
        let (mut groups, mut candidates) =
            (Groups::default(), Vec::with_capacity(scenes.len() * 40));
        for scene in &scenes {
            let legal = scene.situation.position.legal_moves();
            assert!(!legal.is_empty(), "a finished game has no next move");
            boards.push(|bag| board::describe(bag, scene, legal.len()));
            groups.push(legal.len());
            for &m in &legal {
                let candidate = scene.candidate(m);
                moves.push(|bag| scene.describe_plainly(bag, &candidate));
                candidates.push(candidate);
            }
        }
        Batch { boards, moves, groups, scenes, candidates }
    }

    /// The moves that these rows stand for.
    pub fn legal(&self, rows: Range<usize>) -> impl Iterator<Item = Move> {
        self.candidates[rows].iter().map(|candidate| candidate.m)
    }
}

/// How many different facts there are of each kind.
#[derive(Clone, Copy)]
pub struct Vocabulary {
    pub boards: usize,
    pub glances: usize,
    pub moves: usize,
    pub gates: usize,
}

pub fn vocabulary() -> Vocabulary {
    static SIZES: LazyLock<Vocabulary> = LazyLock::new(|| {
        let any = Situation::new(Chess::new(), Conditions::new(Scale::Fide, Speed::Classical));
        let batch = Batch::of([&any]);
        let shortlist =
            Shortlist::new(&batch, &Matrix::zeros((batch.candidates.len(), CURVE)), Breadth::Wide);
        let [boards, glances, moves, gates] =
            [&batch.boards, &batch.moves, &shortlist.moves, &shortlist.gates].map(Bags::vocabulary);
        Vocabulary { boards, glances, moves, gates }
    });
    *SIZES
}

/// A square's number as `us` sees it, so that both colours play up the board.
fn seen_by(us: Color, square: Square) -> Square {
    us.fold_wb(square, square.flip_vertical())
}

/// Files apart, and ranks forward plus seven.
fn offset(from: Square, to: Square) -> [usize; 2] {
    let up = usize::from(to.rank()) + 7 - usize::from(from.rank());
    [from.file().distance(to.file()) as usize, up]
}

/// 0 for a pawn to 5 for a king.
fn kind(role: Role) -> usize {
    usize::from(role) - 1
}

/// 0 for nothing, 1 for a pawn to 6 for a king.
fn kind_or_none(role: Option<Role>) -> usize {
    role.map_or(0, usize::from)
}

/// 0 for a move that loses material, 1 for an even one, 2 for one that wins some.
fn verdict(exchange: i32) -> usize {
    grade(exchange, &[0, 1])
}

/// 0 for nothing, then a pawn, the exchange, a piece, a rook, a queen.
fn size(material: i32) -> usize {
    grade(material, &[1, 2, 3, 4, 6])
}

/// How many of the rising `steps` the value reaches.
#[inline(always)]
fn grade<T: PartialOrd>(value: T, steps: &[T]) -> usize {
    steps.iter().filter(|&step| value >= *step).count()
}
