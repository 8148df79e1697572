//! One side of one game, seen through the model.

use std::collections::HashSet;

use kempelen_engine::{Analysis, EngineError};
use kempelen_games::{Date, Game};
use kempelen_model::Phase;
use shakmaty::{Color, EnPassantMode, Position, zobrist::Zobrist64};

use crate::{
    Analyst,
    gauge::Gauge,
    rating::{Likelihoods, Stage},
    screening::CountedMove,
    turn::{Openings, Turn, for_model},
};

/// Without an engine, a lead of this many pawns stands for a decided game.
const DECISIVE_MATERIAL: i32 = 6;

/// Rating needs only a part of what screening does, and is far quicker.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Rating,
    Screening,
}

pub struct Observation {
    pub(crate) index: usize,
    pub(crate) date: Option<Date>,
    pub(crate) opponent: String,
    /// The player's rating tag, as a strength.
    pub stated: Option<f64>,
    pub likelihoods: Likelihoods,
    /// The moves that count as evidence, if the purpose is screening.
    pub(crate) counted: Vec<CountedMove>,
}

impl Analyst<'_> {
    pub(crate) fn observe(
        &self,
        (game, side): (&Game, Color),
        gauge: Gauge,
        purpose: Purpose,
    ) -> Result<Observation, EngineError> {
        let turns = self.turns((game, side), Openings::Passed)?;
        let played: Vec<_> = turns.iter().map(|turn| turn.played).collect();
        let (forecasts, impression) =
            self.model.review(&for_model(&turns), &played, purpose == Purpose::Screening);
        let (mut likelihoods, mut counted) = (Likelihoods::default(), Vec::new());
        let mut seen = HashSet::with_capacity(turns.len());
        for ((number, turn), forecast) in
            turns.iter().enumerate().zip(&forecasts).filter(|((_, turn), _)| !turn.forced)
        {
            let key: Zobrist64 = turn.situation.position().zobrist_hash(EnPassantMode::Legal);
            let stage = stage(turn, !seen.insert(key));
            likelihoods.add_move(stage, turn, turns.get(number + 1), forecast);
            if purpose == Purpose::Screening && matches!(stage, Stage::Open(_)) {
                counted.push(CountedMove::new(turn, forecast));
            }
        }
        likelihoods.finish(impression);
        let (stated, opponent) = (gauge.stated(game, side), game.players[!side].name.clone());
        Ok(Observation {
            index: game.index,
            date: game.date,
            opponent,
            stated,
            likelihoods,
            counted,
        })
    }
}

fn stage(turn: &Turn, repeated: bool) -> Stage {
    let decided = match turn.analysis.as_ref().and_then(Analysis::best) {
        Some(best) => best.score.is_decided(),
        None => turn.situation.material_lead().abs() >= DECISIVE_MATERIAL,
    };
    if turn.in_book {
        Stage::Book
    } else if decided || repeated {
        Stage::Settled
    } else {
        Stage::Open(Phase::of(turn.situation.position()))
    }
}
