//! The player's own positions as puzzles.

use kempelen_engine::{Depths, Engine, EngineError};
use serde::Serialize;
use shakmaty::{CastlingMode, Move};

use super::{
    count::Lapse,
    example::{Example, repeats},
    habit::Habits,
    priority::GOAL,
};
use crate::{curve::Strength, notation::notation};

const DRILLS: usize = 12;
/// Positions to search for those.
const TRIES: usize = 30;
const ALL_MOVES: Depths = Depths::new(8, 0);
/// A move within so many centipawns of the best solves a drill too.
const MARGIN: i16 = 50;
/// A position with more good moves is no puzzle.
const MOST_SOLUTIONS: usize = 4;

/// A position in which the player went wrong, to try again.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Drill {
    #[serde(flatten)]
    pub example: Example,
    /// The moves that solve it, in UCI notation.
    pub solutions: Vec<String>,
    /// By the model, the share of players at the strength that the moves show who solve it in a game.
    pub solved: f32,
    /// The same for players who are 200 points stronger.
    pub solved_above: f32,
}

/// First those that stronger players solve and the player's peers do not. None is among the `shown`.
pub(super) fn drills<'a>(
    engine: &Engine,
    lapses: impl Iterator<Item = &'a Lapse<'a>>,
    strength: Strength,
    shown: &[Example],
) -> Result<Vec<Drill>, EngineError> {
    let solved = |lapse: &Lapse, moves: &[Move]| {
        [strength, strength + GOAL]
            .map(|own| moves.iter().map(|&m| lapse.policy.probability(m, own)).sum::<f32>())
    };
    let lapses = lapses.filter(|lapse| lapse.habits.is_mistake() && !repeats(lapse, shown));
    let mut lapses = Vec::from_iter(lapses.map(|lapse| (solved(lapse, &[lapse.best]), lapse)));
    lapses.sort_by(|(a, _), (b, _)| (b[1] - b[0]).total_cmp(&(a[1] - a[0])));

    let mut drills = Vec::<Drill>::new();
    for (_, lapse) in lapses.into_iter().take(TRIES) {
        if drills.len() == DRILLS || repeats(lapse, drills.iter().map(|drill| &drill.example)) {
            continue;
        }
        let analysis = engine.analyse(&lapse.position, ALL_MOVES)?;
        let Some(top) = analysis.best().map(|best| best.score.centipawns()) else { continue };
        let good = analysis.moves().iter().filter(|m| m.deepest().centipawns() >= top - MARGIN);
        let good = Vec::from_iter(good.filter_map(|m| m.uci.to_move(&lapse.position).ok()));
        // On the page a move is two squares, whatever it promotes to.
        let played = lapse.game.moves[lapse.ply];
        let is_played = |m: &Move| (m.from(), m.to()) == (played.from(), played.to());
        if good.len() > MOST_SOLUTIONS || good.iter().any(is_played) {
            continue;
        }
        // The two searches must agree, or a right answer could be called wrong.
        let is_solution =
            |own: &Example| good.iter().any(|&m| notation(&lapse.position, m) == own.better);
        if let Some(example) =
            Example::confirmed(engine, lapse, Habits::is_mistake)?.filter(is_solution)
        {
            let [solved, solved_above] = solved(lapse, &good);
            let solutions =
                good.iter().map(|m| m.to_uci(CastlingMode::Standard).to_string()).collect();
            drills.push(Drill { example, solutions, solved, solved_above });
        }
    }
    drills.sort_by(|a, b| (b.solved_above - b.solved).total_cmp(&(a.solved_above - a.solved)));
    Ok(drills)
}
