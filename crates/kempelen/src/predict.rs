use kempelen_engine::EngineError;

use kempelen_model::{Scale, Strength};
use rayon::prelude::*;
use serde::Serialize;
use shakmaty::{Move, Position};

use crate::{
    analysis::{GameAnalyser, Openings, for_model},
    players::Side,
    rating::RatingCalibration,
};

/// What the model expected of one move.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Prediction {
    pub index: usize,
    /// From 1 within the game.
    pub ply: usize,
    pub name: String,
    /// In UCI notation, like `top`.
    pub played: String,
    /// The model's first choice.
    pub top: String,
    /// The model's probability for the move played.
    pub probability: f32,
}

/// Every legal move's probability at one turn, at the player's rating tag.
pub struct Expectation {
    pub ply: usize,
    pub moves: Vec<Move>,
    pub probabilities: Vec<f32>,
    /// Places among `moves`.
    pub played: usize,
    pub top: usize,
}

/// The sides are in the order of their games.
pub(crate) fn predict(
    analyser: GameAnalyser,
    ratings: &RatingCalibration,
    sides: &[Side],
) -> Result<Vec<Prediction>, EngineError> {
    let moves = sides.iter().map(|&(game, side)| game.plies_of(side).count() as u64);
    analyser.progress.begin("Analysing", moves.sum());
    let by_game: Vec<_> = sides.chunk_by(|a, b| std::ptr::eq(a.0, b.0)).collect();
    let by_game = by_game.into_par_iter().with_max_len(1).map(|sides| {
        let both = sides.iter().map(|&side| predict_side(analyser, ratings, side));
        let mut predictions = both.collect::<Result<Vec<_>, _>>()?.concat();
        predictions.sort_by_key(|prediction| prediction.ply);
        Ok(predictions)
    });
    Ok(by_game.collect::<Result<Vec<_>, EngineError>>()?.concat())
}

fn predict_side(
    analyser: GameAnalyser,
    ratings: &RatingCalibration,
    (game, side): Side,
) -> Result<Vec<Prediction>, EngineError> {
    let name = |m: Move| m.to_uci(game.start.castles().mode()).to_string();
    let predictions =
        expectations(analyser, ratings, (game, side))?.into_iter().map(|expected| Prediction {
            index: game.index,
            ply: expected.ply + 1,
            name: game.players[side].name.clone(),
            played: name(expected.moves[expected.played]),
            top: name(expected.moves[expected.top]),
            probability: expected.probabilities[expected.played],
        });
    Ok(predictions.collect())
}

pub fn expectations(
    analyser: GameAnalyser,
    ratings: &RatingCalibration,
    (game, side): Side,
) -> Result<Vec<Expectation>, EngineError> {
    let rater = ratings.rater(Scale::of(game));
    let strength = rater.transform.stated(game, side).unwrap_or(Strength(rater.pool.prior.mean));
    let turns = analyser.turns((game, side), Openings::Analysed)?;
    let policies = analyser.model.policies(&for_model(&turns));
    let expectations = turns.iter().zip(policies).map(|(turn, policy)| {
        let (moves, probabilities) = (policy.moves().to_vec(), policy.probabilities(strength));
        let top = (0..moves.len())
            .max_by(|&a, &b| probabilities[a].total_cmp(&probabilities[b]))
            .unwrap_or(0);
        Expectation { ply: turn.ply, played: turn.place_in(&policy), top, moves, probabilities }
    });
    analyser.progress.advance(turns.len() as u64);
    Ok(expectations.collect())
}
