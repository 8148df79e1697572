use kempelen_engine::EngineError;
use kempelen_games::Game;
use kempelen_model::{Scale, Situation};
use rayon::prelude::*;
use serde::Serialize;
use shakmaty::Position;

use crate::{Analyst, Selection};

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

impl Analyst<'_> {
    /// Predicts each move of the selected players from their rating tag and from what was known
    /// before it. A player without a tag is taken to be typical of the pool.
    pub fn predict(
        &self,
        games: &[Game],
        selection: &Selection,
    ) -> Result<Vec<Prediction>, EngineError> {
        self.progress.begin("Analysing", games.iter().map(|game| game.moves.len() as u64).sum());
        let by_game =
            games.par_iter().with_max_len(1).map(|game| self.predict_game(game, selection));
        Ok(by_game.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    fn predict_game(
        &self,
        game: &Game,
        selection: &Selection,
    ) -> Result<Vec<Prediction>, EngineError> {
        let selected = game.players.as_ref().map(|player| selection.includes(&player.name));
        let mut turns = Vec::new();
        for (ply, situation) in Situation::along(game).enumerate() {
            self.progress.advance(1);
            if selected[game.mover(ply)] {
                turns.push((ply, self.consult(&situation)?, situation));
            }
        }
        let inputs: Vec<_> =
            turns.iter().map(|(_, analysis, situation)| (situation, analysis.as_ref())).collect();
        let (scale, mode) = (Scale::of(game), game.start.castles().mode());
        let typical = self.calibration.of(scale).prior.mean as f32;
        let predictions =
            turns.iter().zip(self.model.forecast(&inputs)).map(|(&(ply, ..), forecast)| {
                let (player, played) = (&game.players[game.mover(ply)], game.moves[ply]);
                let strength = player.rating.map_or(typical, |tag| scale.strength(tag.into()));
                Prediction {
                    index: game.index,
                    ply: ply + 1,
                    name: player.name.clone(),
                    played: played.to_uci(mode).to_string(),
                    top: forecast.favourite(strength).to_uci(mode).to_string(),
                    probability: forecast.probability(played, strength),
                }
            });
        Ok(predictions.collect())
    }
}
