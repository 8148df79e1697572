//! The one search that every move gets before it counts.

use std::collections::HashSet;

use kempelen_engine::{Budget, Engine, EngineError, Judgement, Questions};
use kempelen_games::Pool;
use kempelen_model::{Book, Scale};
use shakmaty::Position;

use crate::{features::positions, players::Side, progress::Progress};

/// The usual one, and the one for strong players over the board.
pub const BUDGETS: [Budget; 2] =
    [Budget { nodes: 20_000, lines: 4 }, Budget { nodes: 60_000, lines: 3 }];
/// From this strength on, a smaller search misses much over the board.
pub const STRONG: f64 = 2000.0;

/// It follows from the pool and the rating tag, and never from the moves.
pub fn budget((game, color): Side) -> Budget {
    let strength = game.players[color].rating.map(|tag| Scale::of(game).strength(tag.into()));
    let is_strong = strength.is_some_and(|strength| strength.0 >= STRONG);
    BUDGETS[usize::from(is_strong && game.pool.value == Pool::Fide)]
}

/// Where the player had a choice, in a position that is neither in the book nor a repetition.
pub fn open_plies((game, color): Side) -> Vec<usize> {
    let (positions, mut seen) = (positions(game), HashSet::new());
    let is_open = |&ply: &usize| {
        let position = &positions[ply];
        position.legal_moves().len() > 1
            && !Book::built_in().contains(position)
            && seen.insert(position)
    };
    game.plies_of(color).filter(is_open).collect()
}

/// Of a side's [open plies](open_plies).
pub fn judge(
    engine: &Engine,
    side @ (game, _): Side,
    progress: &dyn Progress,
) -> Result<Vec<Judgement>, EngineError> {
    let (start, moves, plies) = (&game.start, &game.moves, &open_plies(side));
    let questions = Questions { start, moves, plies, alternatives: &[] };
    engine.judge_until(questions, budget(side), &|| progress.should_stop())
}
