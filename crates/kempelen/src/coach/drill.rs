//! The player's own positions as puzzles.

use kempelen_engine::{Depths, Engine, EngineError};
use rayon::prelude::*;
use serde::Serialize;
use shakmaty::{CastlingMode, Chess, Move};

use super::{
    candidates::Candidates,
    count::Lapse,
    example::{Example, fen, is_one_lesson, repeats},
    habit::Habits,
    motif::loss,
    priority::GOAL,
};
use crate::curve::Strength;

const DRILLS: usize = 12;
/// Positions that get a quick search of every move, and those of them that get the deep one.
const TRIES: [usize; 2] = [60, 18];
const ALL_MOVES: Depths = Depths::new(8, 0);
/// In centipawns: the least step between two of the quick search's best moves that may be a clear gap.
const PROMISING: i16 = 75;
/// A position with as many good moves is no puzzle.
const LINES: u8 = 4;

/// A position in which the player went wrong, to try again.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Drill {
    #[serde(flatten)]
    pub example: Example,
    /// The moves that solve it, in UCI notation and the best first.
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

    let mut promising = Vec::<&Lapse>::new();
    for (_, lapse) in lapses.into_iter().take(TRIES[0]) {
        let is_new = promising
            .iter()
            .all(|own| !is_one_lesson(lapse, (own.game.index, own.ply + 1), &fen(own)));
        if promising.len() < TRIES[1] && is_new && is_promising(engine, &lapse.position)? {
            promising.push(lapse);
        }
    }
    let drills = promising.par_iter().with_max_len(1).map(|lapse| {
        let played = lapse.game.moves[lapse.ply];
        let Some(deep) = Candidates::of(engine, (&lapse.position, played), LINES)? else {
            return Ok(None);
        };
        // On the page a move is two squares, whatever it promotes to.
        let is_played = |m: &Move| (m.from(), m.to()) == (played.from(), played.to());
        let Some(good) = deep.solutions().filter(|own| !own.iter().any(is_played)) else {
            return Ok(None);
        };
        let [solved, solved_above] = solved(lapse, &good);
        let solutions = good.iter().map(|m| m.to_uci(CastlingMode::Standard).to_string()).collect();
        let example = Example::of(engine, lapse, &deep, Habits::is_mistake)?;
        Ok(example.map(|example| Drill { example, solutions, solved, solved_above }))
    });
    let drills = drills.collect::<Result<Vec<_>, EngineError>>()?;
    let mut drills = Vec::from_iter(drills.into_iter().flatten().take(DRILLS));
    drills.sort_by(|a, b| (b.solved_above - b.solved).total_cmp(&(a.solved_above - a.solved)));
    Ok(drills)
}

fn is_promising(engine: &Engine, position: &Chess) -> Result<bool, EngineError> {
    let analysis = engine.analyse(position, ALL_MOVES)?;
    let mut scores = Vec::from_iter(analysis.moves().iter().map(|m| m.deepest()));
    scores.sort_by_key(|own| -own.centipawns());
    scores.truncate(LINES.into());
    Ok(scores.windows(2).any(|pair| loss([pair[0], pair[1]]) >= PROMISING))
}
