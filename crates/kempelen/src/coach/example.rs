//! Positions that show a habit, each confirmed by two deeper searches.

use kempelen_engine::{Depths, Engine, EngineError, Score};
use serde::Serialize;
use shakmaty::{Chess, EnPassantMode, Move, Position, fen::Fen};

use super::{
    candidates::{Candidates, GAP, SLIP_GAP, is_clear_gap},
    count::Lapse,
    explanation,
    habit::{Habit, Habits},
    motif::{Choice, Motif},
    turn::Judge,
};
use crate::{
    curve::Strength,
    notation::{line, notation},
};

/// It passes over most lapses that the deep search would reject, and continues lines.
const DEEPER: Depths = Depths::new(0, 12);
/// Lapses to search for each example wanted.
const TRIES: usize = 5;
/// The plies of a line, and of one that mates.
const PLIES: [usize; 2] = [3, 5];

/// A position from the player's own games, with the better move.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Example {
    pub index: usize,
    /// From 1 within the game.
    pub ply: usize,
    pub opponent: String,
    pub fen: String,
    /// With its number, such as `12... Nxe4`, like `better`.
    pub played: String,
    pub better: String,
    /// In centipawns, with scores capped at five pawns.
    pub loss: u16,
    pub motif: Option<Motif>,
    /// Whether the motif was a chance of the player's own, and not one given to the opponent.
    pub missed: bool,
    /// What went wrong, in a sentence.
    pub explanation: String,
    /// The engine's line after the move played, such as `13. Qa4+ Nc6 14. Qxe4`.
    pub refutation: String,
    /// The same from the better move on.
    pub line: String,
    /// The better move, with its score and the depth of that.
    #[serde(skip)]
    pub(crate) found: (Move, Score, usize),
}

impl Example {
    /// `None` unless both searches, too, find a lapse that `is_wanted`.
    pub(super) fn confirmed(
        engine: &Engine,
        lapse: &Lapse,
        is_wanted: impl Fn(Habits) -> bool,
    ) -> Result<Option<Example>, EngineError> {
        let (position, played) = (&lapse.position, lapse.game.moves[lapse.ply]);
        let Some(judge) = Judge::new(engine, DEEPER, position, None)? else { return Ok(None) };
        if !is_clear(judge.choice(played)?, &is_wanted) {
            return Ok(None);
        }
        let Some(deep) = Candidates::of(engine, (position, played), 1)? else { return Ok(None) };
        Example::of(engine, lapse, &deep, is_wanted)
    }

    /// `None` unless the deep search finds a lapse that `is_wanted`.
    pub(super) fn of(
        engine: &Engine,
        lapse: &Lapse,
        deep: &Candidates,
        is_wanted: impl Fn(Habits) -> bool,
    ) -> Result<Option<Example>, EngineError> {
        let (Lapse { game, ply, position, .. }, (best, score)) = (lapse, deep.best[0]);
        let (chosen, mut after) = (game.moves[*ply], position.clone());
        after.play_unchecked(chosen);
        let reply = next_move(engine, &after)?;
        let choice = Choice { position, chosen, best, reply, scores: [score, deep.played] };
        if !is_clear(choice, is_wanted) {
            return Ok(None);
        }
        let fault = choice.fault();
        Ok(Some(Example {
            index: game.index,
            ply: ply + 1,
            opponent: game.players[!position.turn()].name.clone(),
            fen: fen(lapse),
            played: notation(position, choice.chosen),
            better: notation(position, choice.best),
            loss: choice.loss().unsigned_abs(),
            motif: fault.as_ref().map(|fault| fault.motif),
            missed: fault.is_some_and(|fault| fault.missed),
            explanation: explanation::sentence(choice),
            refutation: continued(engine, &after, choice.reply, choice.scores[1])?,
            line: continued(engine, position, Some(choice.best), choice.scores[0])?,
            found: (best, score, deep.depth),
        }))
    }
}

/// Picks examples for one player, and shows no position twice.
pub(super) struct Picker<'a> {
    pub engine: &'a Engine,
    pub wanted: usize,
    /// The strength that the player aims at.
    pub goal: Strength,
    pub shown: Vec<Example>,
}

impl Picker<'_> {
    /// Prefers costly lapses that a slightly stronger player would have avoided, each from another
    /// game. `None` if the deeper search upholds none. Without a habit, any mistakes will do.
    pub fn pick<'a>(
        &mut self,
        lapses: impl Iterator<Item = &'a Lapse<'a>>,
        habit: Option<Habit>,
    ) -> Result<Option<Vec<Example>>, EngineError> {
        let is_wanted =
            |habits: Habits| habit.map_or(habits.is_mistake(), |habit| habits.has(habit));
        let mut lapses = Vec::from_iter(lapses.filter(|lapse| is_wanted(lapse.habits)));
        let worth = |lapse: &Lapse| lapse.cost * (1.0 - lapse.risk.at(self.goal).min(1.0) / 2.0);
        lapses.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
        lapses.sort_by_key(|lapse| habit.is_some() && lapse.habits.cause() != habit);
        lapses.retain(|lapse| !repeats(lapse, &self.shown));
        let (mut picked, wanted) = (Vec::<Example>::new(), self.wanted.max(1));
        for lapse in lapses.into_iter().take(TRIES * wanted + TRIES) {
            let is_same_game =
                habit.is_some() && picked.iter().any(|own| own.index == lapse.game.index);
            if picked.len() < wanted && !is_same_game && !repeats(lapse, &picked) {
                picked.extend(Example::confirmed(self.engine, lapse, is_wanted)?);
            }
        }
        let is_upheld = !picked.is_empty();
        picked.truncate(self.wanted);
        self.shown.extend_from_slice(&picked);
        Ok(is_upheld.then_some(picked))
    }
}

pub(super) fn repeats<'a>(lapse: &Lapse, examples: impl IntoIterator<Item = &'a Example>) -> bool {
    examples.into_iter().any(|own| is_one_lesson(lapse, (own.index, own.ply), &own.fen))
}

/// The same position again, or a chance that is missed twice running, is one lesson. The `ply` counts from 1.
pub(super) fn is_one_lesson(lapse: &Lapse, (index, ply): (usize, usize), other: &str) -> bool {
    index == lapse.game.index && ply.abs_diff(lapse.ply + 1) <= 4 || fen(lapse) == other
}

fn is_clear(choice: Choice, is_wanted: impl Fn(Habits) -> bool) -> bool {
    let habits = Habits::of(choice, false);
    let gap = if habits.is_mistake() { GAP } else { SLIP_GAP };
    is_clear_gap(choice.scores, gap) && is_wanted(habits)
}

fn next_move(engine: &Engine, position: &Chess) -> Result<Option<Move>, EngineError> {
    Ok(engine.analyse(position, DEEPER)?.best().and_then(|own| own.first.to_move(position).ok()))
}

pub(super) fn fen(lapse: &Lapse) -> String {
    Fen::from_position(&lapse.position, EnPassantMode::Legal).to_string()
}

/// The engine's line that starts with `first`.
fn continued(
    engine: &Engine,
    start: &Chess,
    first: Option<Move>,
    score: Score,
) -> Result<String, EngineError> {
    let (mut position, mut moves, mut next) = (start.clone(), Vec::new(), first);
    while let Some(m) = next {
        position.play_unchecked(m);
        moves.push(m);
        if moves.len() == PLIES[usize::from(matches!(score, Score::Mate(_)))] {
            break;
        }
        next = next_move(engine, &position)?;
    }
    Ok(line(start, &moves))
}

#[cfg(test)]
mod tests {
    use shakmaty::{CastlingMode, san::San};

    use super::*;

    #[test]
    fn a_slip_under_a_pawn_is_an_example_of_its_habit() {
        let fen = "r1bqk1nr/pppp1ppp/2n5/2b1p3/2B1P3/5N2/PPPP1PPP/RNBQK2R w KQkq - 4 4";
        let position: Chess =
            fen.parse::<Fen>().unwrap().into_position(CastlingMode::Standard).unwrap();
        let [chosen, best] =
            ["Kf1", "O-O"].map(|own| own.parse::<San>().unwrap().to_move(&position).unwrap());
        let shown = [[30, -40], [30, -10]].map(|scores| {
            let scores = scores.map(Score::Centipawns);
            let choice = Choice { position: &position, chosen, best, reply: None, scores };
            is_clear(choice, |habits| habits.has(Habit::Castling))
        });
        assert_eq!(shown, [true, false]);
    }
}
