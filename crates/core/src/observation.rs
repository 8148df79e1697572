//! One side of one game, seen through the model.

use std::collections::HashSet;

use kempelen_engine::{Analysis, EngineError};
use kempelen_games::Game;
use kempelen_model::{Book, Scale, Situation};
use shakmaty::{Color, EnPassantMode, Move, Position, zobrist::Zobrist64};

use crate::{
    Analyst,
    curve::Curve,
    field::stated,
    rating::{Likelihoods, Stage},
    screening::CountedMove,
};

/// Without an engine, a lead of this many pawns stands for a decided game.
const DECISIVE_MATERIAL: i32 = 6;
const LAST_MIDDLEGAME_MOVE: u32 = 28;

pub struct Observation {
    pub(crate) index: usize,
    pub(crate) opponent: String,
    /// The player's rating tag, as a strength.
    pub stated: Option<f64>,
    pub likelihoods: Likelihoods,
    /// The moves that count as evidence.
    pub(crate) counted: Vec<CountedMove>,
}

/// A move that the player had to choose.
pub(crate) struct Turn {
    pub ply: usize,
    pub situation: Situation,
    pub played: Move,
    pub analysis: Option<Analysis>,
    stage: Stage,
}

impl Analyst<'_> {
    /// `usual` is the scale of the player's other games, which stands in if this has no date.
    pub(crate) fn observe(
        &self,
        game: &Game,
        color: Color,
        usual: Scale,
    ) -> Result<Observation, EngineError> {
        let turns = self.turns(game, color)?;
        let inputs: Vec<_> = turns.iter().map(|t| (&t.situation, t.analysis.as_ref())).collect();
        let (mut likelihoods, mut counted) = (Likelihoods::default(), Vec::new());
        for (turn, forecast) in turns.iter().zip(self.model.forecast(&inputs)) {
            let probability = if matches!(turn.stage, Stage::Middlegame | Stage::Late) {
                counted.push(CountedMove::new(turn, &forecast));
                counted[counted.len() - 1].human
            } else {
                Curve::of(|strength| forecast.probability(turn.played, strength as f32).into())
            };
            likelihoods.add_move(turn.stage, probability);
        }
        let stated = stated(game, color, usual);
        let opponent = game.players[!color].name.clone();
        Ok(Observation { index: game.index, opponent, stated, likelihoods, counted })
    }

    fn turns(&self, game: &Game, color: Color) -> Result<Vec<Turn>, EngineError> {
        let (mut turns, mut seen) = (Vec::new(), HashSet::new());
        let own = Situation::along(game).enumerate().filter(|&(ply, _)| game.mover(ply) == color);
        for (ply, situation) in own {
            self.progress.advance(1);
            let position = situation.position();
            if position.legal_moves().len() == 1 {
                continue;
            }
            let in_book = Book::built_in().contains(position);
            let repeated = !seen.insert(position.zobrist_hash::<Zobrist64>(EnPassantMode::Legal));
            let analysis = if in_book { None } else { self.consult(&situation)? };
            let decided = match analysis.as_ref().and_then(Analysis::best) {
                Some(best) => best.score.is_decided(),
                None => situation.material_lead().abs() >= DECISIVE_MATERIAL,
            };
            let stage = match position.fullmoves().get() {
                _ if in_book => Stage::Book,
                _ if decided || repeated => Stage::Settled,
                ..=LAST_MIDDLEGAME_MOVE => Stage::Middlegame,
                _ => Stage::Late,
            };
            turns.push(Turn { ply, situation, played: game.moves[ply], analysis, stage });
        }
        Ok(turns)
    }
}
