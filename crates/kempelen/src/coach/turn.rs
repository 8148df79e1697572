//! One turn: the move played, and a sample of those that other people would play.
//!
//! The shallow scores of all moves, which the model learned to read, are too erratic to count
//! mistakes by. So moves are searched to the paper's depth, and only a few can be.

use kempelen_engine::{Analysis, Depths, Engine, EngineError, Score};
use kempelen_games::Game;
use kempelen_model::Policy;
use shakmaty::{Chess, EnPassantMode, Move, Position, zobrist::Zobrist64};

use super::motif::Choice;
use crate::{
    curve::{Curve, Strength},
    features::PAPERS_DEPTH,
};

/// A move is sampled with this many times its probability, so a likely one always is.
const DRAWS: f64 = 4.0;

pub(super) struct SampledTurn<'a> {
    pub played: Choice<'a>,
    /// Each with its probability, scaled up to stand for the moves that were not drawn too.
    pub sample: Vec<(Choice<'a>, Curve)>,
}

/// Measures moves against the engine's choice in one position.
pub(super) struct Judge<'a> {
    engine: &'a Engine,
    depths: Depths,
    position: &'a Chess,
    best: Move,
    score: Score,
}

impl<'a> Judge<'a> {
    /// `None` if there is no legal move. An `analysis` with a best line saves a search.
    pub fn new(
        engine: &'a Engine,
        depths: Depths,
        position: &'a Chess,
        analysis: Option<&Analysis>,
    ) -> Result<Option<Judge<'a>>, EngineError> {
        let line = match analysis.and_then(|analysis| analysis.best_line().last()) {
            Some(&line) => Some(line),
            None => engine.analyse(position, depths)?.best(),
        };
        Ok(line.and_then(|line| {
            Some(Judge {
                engine,
                depths,
                position,
                best: line.first.to_move(position).ok()?,
                score: line.score,
            })
        }))
    }

    pub fn choice(&self, chosen: Move) -> Result<Choice<'a>, EngineError> {
        let &Judge { position, best, score, .. } = self;
        let mut after = position.clone();
        after.play_unchecked(chosen);
        if chosen == best || after.is_checkmate() {
            return Ok(Choice { position, chosen, best, reply: None, scores: [score; 2] });
        }
        let line = self.engine.analyse(&after, self.depths)?.best();
        let own = line.map_or(Score::Centipawns(0), |line| line.score.one_ply_earlier());
        let reply = line.and_then(|line| line.first.to_move(&after).ok());
        Ok(Choice { position, chosen, best, reply, scores: [score, own] })
    }
}

impl<'a> SampledTurn<'a> {
    pub fn new(
        engine: &'a Engine,
        (game, ply): (&Game, usize),
        (position, analysis): (&'a Chess, &Analysis),
        policy: &Policy,
        strength: Strength,
    ) -> Result<Option<SampledTurn<'a>>, EngineError> {
        let Some(judge) = Judge::new(engine, PAPERS_DEPTH, position, Some(analysis))? else {
            return Ok(None);
        };
        let played = judge.choice(game.moves[ply])?;
        let human = Curve::strengths().map(|strength| policy.probabilities(Strength(strength)));
        let probabilities: Vec<_> = (0..policy.moves().len())
            .map(|place| Curve::new(human.each_ref().map(|human| human[place].into())))
            .collect();
        // Repeatable, yet different when an opening position comes up in another game.
        let Zobrist64(hash) = position.zobrist_hash(EnPassantMode::Legal);
        let lot = hash.wrapping_mul(2 * game.moves.len() as u64 + 1) as f64 / u64::MAX as f64;
        let sample = draw(&probabilities, strength, lot).map(|(place, weight)| {
            let chosen = policy.moves()[place];
            Ok((if chosen == played.chosen { played } else { judge.choice(chosen)? }, weight))
        });
        Ok(Some(SampledTurn { played, sample: sample.collect::<Result<_, EngineError>>()? }))
    }
}

/// Systematic sampling, with weights whose mean over all lots from 0 to 1 is the probability.
fn draw(
    probabilities: &[Curve],
    strength: Strength,
    lot: f64,
) -> impl Iterator<Item = (usize, Curve)> {
    let mut passed = lot;
    probabilities.iter().enumerate().filter_map(move |(place, probability)| {
        let (before, inclusion) = (passed, (DRAWS * probability.at(strength)).min(1.0));
        passed += inclusion;
        (passed.floor() > before.floor()).then(|| (place, probability.map(|p| p / inclusion)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_is_small_and_right_on_average_at_every_strength() {
        let rising = |strength: f64| 0.3 + strength / 10_000.0;
        let probabilities = [
            Curve::of(|_| 0.02),
            Curve::of(rising),
            Curve::of(|_| 0.2),
            Curve::of(|s| 0.78 - rising(s)),
        ];
        let mut totals = [Curve::default(); 4];
        for lot in 0..1000 {
            let sample: Vec<_> =
                draw(&probabilities, Strength(3000.0), (f64::from(lot) + 0.5) / 1000.0).collect();
            assert!(sample.len() <= 3 && sample.iter().any(|&(place, _)| place == 1));
            sample.into_iter().for_each(|(place, weight)| totals[place] += weight);
        }
        for (total, probability) in totals.iter().zip(&probabilities) {
            assert!(
                [800.0, 3000.0]
                    .iter()
                    .all(|&s| (total.at(Strength(s)) / 1000.0 - probability.at(Strength(s))).abs()
                        < 1e-3)
            );
        }
    }
}
