//! What a board diagram shows beside the moves: the choices at one turn.

use kempelen_engine::{EngineError, Score};
use kempelen_games::Game;
use kempelen_model::Situation;
use shakmaty::Move;

use crate::{
    analysis::{GameAnalyser, Openings, for_model},
    curve::Strength,
    notation::notation,
};

/// How many of people's likeliest moves are named.
const CANDIDATES: usize = 3;

/// One turn: what was played, what people play, and what the engine prefers.
#[derive(Clone, Debug)]
pub struct Moment {
    pub played: Candidate,
    /// The likeliest first.
    pub people: Vec<Candidate>,
    pub engine: Preference,
}

#[derive(Clone, Debug)]
pub struct Candidate {
    pub m: Move,
    /// Such as `23... Nxe4`.
    pub notation: String,
    /// With people of the rating asked for.
    pub probability: f32,
}

#[derive(Clone, Debug)]
pub struct Preference {
    pub choice: Candidate,
    /// For the side to move.
    pub score: Score,
    pub depth: usize,
}

impl Moment {
    /// The turn of `game.moves[ply]`, with the move that a search has found, its score and its depth.
    pub fn of(
        analyser: GameAnalyser,
        (game, ply): (&Game, usize),
        strength: Strength,
        (best, score, depth): (Move, Score, usize),
    ) -> Result<Moment, EngineError> {
        // The model also reads the analysis of the player's turn before.
        let own = Situation::along(game).enumerate();
        let own = own.filter(|&(other, _)| other == ply || other + 2 == ply);
        let turns =
            own.map(|(ply, situation)| analyser.turn(game, ply, situation, Openings::Analysed));
        let turns = turns.collect::<Result<Vec<_>, _>>()?;
        let (turn, questions) = (&turns[turns.len() - 1], for_model(&turns));
        let policy = analyser.model.policies(&questions[turns.len() - 1..]).remove(0);

        let position = turn.situation.position();
        let candidate = |m| Candidate {
            m,
            notation: notation(position, m),
            probability: policy.probability(m, strength),
        };
        let mut people: Vec<_> = policy.moves().iter().map(|&m| candidate(m)).collect();
        people.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        people.truncate(CANDIDATES);

        let engine = Preference { choice: candidate(best), score, depth };
        Ok(Moment { played: candidate(turn.played), people, engine })
    }
}
