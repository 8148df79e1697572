//! The curve of the engine's scores along a game.
//!
//! A shallow score is now and then wrong by pawns, which would draw a blunder and a missed reply
//! that never happened. So every swing is searched again, and no position is left worth less than
//! the move that was played in it, or more if that move was the engine's own.

use kempelen_engine::{Depths, Engine, EngineError, Limit, Line, Score};
use kempelen_games::Game;
use shakmaty::Position;

use crate::{analysis::Evaluation, features::positions};

const SHALLOW: Depths = Depths::new(0, 8);
const CHECK: Limit = Limit::Nodes(15_000);
/// In expected score.
const VISIBLE_SWING: f32 = 0.12;

#[derive(Clone, Copy)]
struct Evaluated {
    score: Score,
    checked: Option<Line>,
}

/// A score for each position that has a move. Those in `known` need no shallow search.
pub fn evaluations(
    engine: &Engine,
    game: &Game,
    known: &[Evaluation],
) -> Result<Vec<Evaluation>, EngineError> {
    let (positions, mut curve) = (positions(game), Vec::<Evaluated>::new());
    for (plies, position) in positions.iter().enumerate() {
        let score = match known.iter().find(|&&(own, _)| own == plies) {
            Some(&(_, score)) => Some(score),
            None => engine.analyse(position, SHALLOW)?.best().map(|line| line.score),
        };
        curve.extend(score.map(|score| Evaluated { score, checked: None }));
    }
    while let Some(plies) = unchecked_swing(&curve) {
        let best =
            engine.analyse(&positions[plies], CHECK)?.best().expect("the position has a move");
        curve[plies] = Evaluated { score: best.score, checked: Some(best) };
    }
    for ply in (0..curve.len().saturating_sub(1)).rev() {
        let (value, before) = (curve[ply + 1].score.one_ply_earlier(), &mut curve[ply]);
        let played = game.moves[ply].to_uci(game.start.castles().mode());
        if value.expected() > before.score.expected()
            || before.checked.is_some_and(|best| best.first == played)
        {
            before.score = value;
        }
    }
    Ok(curve.into_iter().map(|point| point.score).enumerate().collect())
}

/// The first position at either end of a visible swing that has had no second search.
fn unchecked_swing(curve: &[Evaluated]) -> Option<usize> {
    let swings = |&plies: &usize| {
        (curve[plies - 1].score.expected() + curve[plies].score.expected() - 1.0).abs()
            >= VISIBLE_SWING
    };
    (1..curve.len())
        .filter(swings)
        .flat_map(|plies| [plies - 1, plies])
        .find(|&plies| curve[plies].checked.is_none())
}
