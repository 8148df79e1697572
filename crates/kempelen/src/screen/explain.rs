//! The games and moves that carry a score.

use kempelen_engine::Score;
use kempelen_games::GameAddress;
use serde::Serialize;

use super::{moves::MoveEvidence, record::CountedGame};
use crate::{
    analysis::{BLUNDER, judge::budget},
    curve::logistic,
    players::Side,
};

const KEY_MOVES: usize = 10;
/// A move that more people play than this share is no key move.
const FEW_PEOPLE: f32 = 0.35;
/// Of a move in a helped game.
const HELPED_ODDS: f64 = 0.25;

/// A move that the engine prefers and few people play.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct KeyMove {
    pub index: usize,
    #[serde(flatten)]
    pub address: GameAddress,
    /// From 1 within the game.
    pub ply: usize,
    /// Such as `23... Nxe4`.
    pub notation: String,
    pub opponent: String,
    /// The model's probability for it at the stated rating, or else at the estimated one.
    pub human_probability: f32,
    /// The size of the search that prefers it.
    pub nodes: Option<u32>,
    /// That search's score and depth.
    #[serde(skip)]
    pub(crate) found: (Score, u8),
}

/// A game that adds much to a player's score.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct KeyGame {
    pub index: usize,
    #[serde(flatten)]
    pub address: GameAddress,
    pub opponent: String,
    /// The player's score if this game is left out.
    pub score_without: f32,
    pub p_value_without: f32,
}

impl KeyGame {
    pub(super) fn of(side: Side, (score_without, p_value_without): (f32, f32)) -> KeyGame {
        KeyGame {
            index: side.0.index,
            address: side.0.address(),
            opponent: opponent(side),
            score_without,
            p_value_without,
        }
    }
}

/// Those in runs first, and then by the probability that they were helped. There are none without an
/// engine, whose guessed choice may be a blunder.
pub(super) fn key_moves(games: &[CountedGame], moves: &[Vec<MoveEvidence>]) -> Vec<KeyMove> {
    let mut weighed = Vec::new();
    for (game, moves) in games.iter().zip(moves) {
        let judged = game.analysis.moves.iter().filter_map(|m| m.agreement.as_deref());
        let nexts = judged.clone().skip(1).map(Some).chain([None]);
        for ((m, judged), next) in moves.iter().zip(judged).zip(nexts) {
            // The judge may see only at the next turn what its choice gave away.
            let holds =
                next.is_none_or(|next| judged.score.expected() - next.score.expected() < BLUNDER);
            let is_key = m.engine_rank == Some(1) && m.human_probability < FEW_PEOPLE && holds;
            let weight = logistic(game.score) * logistic(f64::from(m.evidence) + HELPED_ODDS.ln());
            weighed.extend((is_key && m.evidence > 0.0).then_some((weight, game.side, m, judged)));
        }
    }
    weighed.sort_by(|a, b| b.2.in_run.cmp(&a.2.in_run).then(b.0.total_cmp(&a.0)));
    let key_moves = weighed.into_iter().take(KEY_MOVES).map(|(_, side, m, judged)| KeyMove {
        index: m.index,
        address: side.0.address(),
        ply: m.ply,
        notation: m.notation.clone(),
        opponent: opponent(side),
        human_probability: m.human_probability,
        nodes: Some(budget(side).nodes),
        found: (judged.score, judged.depth),
    });
    key_moves.collect()
}

pub(super) fn opponent((game, color): Side) -> String {
    game.players[!color].name.clone()
}
