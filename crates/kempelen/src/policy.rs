//! The whole distribution over the legal moves of any position.

use kempelen_games::{Pool, Speed};
use kempelen_model::{Conditions, DEPTHS, EngineFeatures, Scale, Situation};
use rayon::prelude::*;
use serde::Serialize;
use shakmaty::{CastlingMode, Chess, Position, fen::Fen, san::SanPlus};

use crate::{
    analysis::GameAnalyser,
    error::{Error, Result},
    progress::heed_stop,
    rating::RatingCalibration,
};

/// A position, and the person who is to move in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PolicyQuery {
    pub fen: String,
    /// On today's scale of the pool.
    pub rating: u16,
    pub pool: Pool,
    pub speed: Speed,
}

/// How likely one legal move is.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PolicyMove {
    /// The query's number, from 1.
    pub index: usize,
    pub fen: String,
    pub rating: u16,
    pub pool: Pool,
    pub speed: Speed,
    pub uci: String,
    pub san: String,
    pub probability: f32,
}

/// Each query's moves, the likeliest first.
pub(crate) fn policies(
    analyser: GameAnalyser,
    ratings: &RatingCalibration,
    queries: &[PolicyQuery],
) -> Result<Vec<Vec<PolicyMove>>> {
    // A fault in the last query should not wait for the engine's work on the others.
    let positions: Vec<_> = (1..).zip(queries).map(position).collect::<Result<_>>()?;
    analyser.progress.begin("Analysing", queries.len() as u64);
    let answer = |(place, (query, position)): (usize, (&PolicyQuery, Chess))| {
        heed_stop(analyser.progress)?;
        analyser.progress.advance(1);
        if position.legal_moves().is_empty() {
            return Ok(Vec::new());
        }
        let (&PolicyQuery { rating, pool, speed, .. }, scale) =
            (query, Scale::at(query.pool, None));
        let analysis =
            analyser.engine.map(|engine| engine.analyse(&position, DEPTHS)).transpose()?;
        let situation = Situation::new(position.clone(), Conditions::new(scale, speed));
        let features = analysis.as_ref().map(|analysis| EngineFeatures::new(analysis, None));
        let policy = analyser.model.policies(&[(&situation, features)]).remove(0);
        let strength = ratings.rater(scale).transform.strength(rating.into());
        let moves = policy.moves().iter().zip(policy.probabilities(strength));
        let mut moves = Vec::from_iter(moves.map(|(&m, probability)| PolicyMove {
            index: place + 1,
            fen: query.fen.trim().to_owned(),
            rating,
            pool,
            speed,
            uci: m.to_uci(CastlingMode::Standard).to_string(),
            san: SanPlus::from_move(position.clone(), m).to_string(),
            probability,
        }));
        moves.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        Ok(moves)
    };
    queries.par_iter().zip(positions).enumerate().map(answer).collect()
}

fn position((number, PolicyQuery { fen, .. }): (usize, &PolicyQuery)) -> Result<Chess> {
    let refuse = |cause: String| {
        let shown: String = fen.trim().chars().take(100).collect();
        Error::Refused(format!("position {number}, \"{shown}\", cannot be used: {cause}"))
    };
    // EPD has operations where FEN has its two counters.
    let fields = fen.split_whitespace().enumerate();
    let fields = fields.take_while(|(place, field)| *place < 4 || field.parse::<u32>().is_ok());
    let text = Vec::from_iter(fields.map(|(_, field)| field)).join(" ");
    let fen = text.parse::<Fen>().map_err(|error| refuse(error.to_string()))?;
    fen.into_position(CastlingMode::Standard).map_err(|error| refuse(error.to_string()))
}
