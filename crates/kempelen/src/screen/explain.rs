//! The games and moves that carry a score.

use kempelen_engine::Score;
use serde::Serialize;
use shakmaty::Position;

use super::{record::CountedGame, sequential::Allowances};
use crate::{
    analysis::{Helper, MoveAnalysis, judge::budget},
    curve::{Strength, logistic},
    notation::notation,
    players::Side,
};

const KEY_MOVES: usize = 10;
const KEY_GAMES: usize = 5;
/// A game that adds less to the score is not named.
const LEAST_GAIN: f64 = 0.5;
/// A move that more people play than this share is no key move.
const FEW_PEOPLE: f64 = 0.35;

/// A move that the engine prefers and few people play.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct KeyMove {
    pub index: usize,
    /// From 1 within the game.
    pub ply: usize,
    /// Such as `23... Nxe4`.
    pub notation: String,
    pub opponent: String,
    /// The model's probability for it at the stated rating, or else at the estimated one.
    pub human_probability: f32,
    /// The size of the search that prefers it. Without an engine, it is only the model's guess.
    pub nodes: Option<u32>,
    /// That search's score and depth.
    #[serde(skip)]
    pub(crate) found: Option<(Score, u8)>,
}

/// A game that adds much to a player's score.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct KeyGame {
    pub index: usize,
    pub opponent: String,
    /// The player's score if this game is left out.
    pub score_without: f32,
}

/// The most telling first.
pub(super) fn key_games(games: &[CountedGame], score: f64, allowances: Allowances) -> Vec<KeyGame> {
    // Leaving a game out takes a whole new test, so only those that score most alone are tried.
    let mut places = Vec::from_iter((0..games.len()).filter(|_| score > 0.0));
    places.sort_by(|&a, &b| games[b].score.total_cmp(&games[a].score));
    let without = |place: usize| {
        let others = games[..place].iter().chain(&games[place + 1..]);
        let score_without = allowances.test(others.map(|game| &game.likelihood)).score() as f32;
        KeyGame {
            index: games[place].side.0.index,
            opponent: opponent(games[place].side),
            score_without,
        }
    };
    let mut key: Vec<_> = places.into_iter().take(KEY_GAMES).map(without).collect();
    key.retain(|game| score - f64::from(game.score_without) >= LEAST_GAIN);
    key.sort_by(|a, b| a.score_without.total_cmp(&b.score_without));
    key
}

/// By how much likelier each is for an engine than for a person of `strength`, and by its game's score.
pub(super) fn key_moves(games: &[CountedGame], strength: Strength) -> Vec<KeyMove> {
    let is_key = |m: &&MoveAnalysis| m.rank == Some(0) && m.policy.at(strength) < FEW_PEOPLE;
    let mut weighed = Vec::new();
    for game in games {
        let weight = logistic(game.score);
        for m in game.analysis.moves.iter().filter(is_key) {
            let engine = m
                .probabilities
                .helper(Helper::Engine)
                .midpoint(m.probabilities.helper(Helper::DeepEngine));
            weighed.push((weight * (engine / m.probabilities.human().at(strength)).ln(), game, m));
        }
    }
    weighed.retain(|&(weight, ..)| weight > 0.0);
    weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
    let key_moves = weighed.into_iter().take(KEY_MOVES).map(|(_, counted, m)| {
        let (game, ply, mut position) =
            (counted.side.0, m.ply as usize, counted.side.0.start.clone());
        game.moves[..ply - 1].iter().for_each(|&earlier| position.play_unchecked(earlier));
        KeyMove {
            index: game.index,
            ply,
            notation: notation(&position, game.moves[ply - 1]),
            opponent: opponent(counted.side),
            human_probability: m.policy.at(strength) as f32,
            nodes: m.agreement.as_ref().map(|_| budget(counted.side).nodes),
            found: m.agreement.as_ref().map(|own| (own.score, own.depth)),
        }
    });
    key_moves.collect()
}

pub(super) fn opponent((game, color): Side) -> String {
    game.players[!color].name.clone()
}
