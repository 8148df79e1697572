//! The game embedding, which pools the networks' activations over a player's moves, and the rating
//! head that reads it.
//!
//! The likelihood asks only how a player chose in each position. Their moves also make the
//! positions: openings, structures, and when to stop. A linear fit over the game picks that up,
//! together with the game's last position.

use kempelen_games::Game;
use serde::{Deserialize, Serialize};
use shakmaty::{Color, Move, Position};

use crate::{
    Book, Phase, Situation,
    curve::{MIDDLE, UNIT, at_rating, softmax},
    forward::ForwardPass,
    input::{pool, speed},
    matrix::{Matrix, row},
    net::{CANDIDATE_WIDTH, Network, POLICY_WIDTH, named},
    tactics::material_lead,
};

const FEATURES_A_PHASE: usize = POLICY_WIDTH + CANDIDATE_WIDTH + 3;
pub const OF_THE_MOVES: usize = 3 * FEATURES_A_PHASE;
const OF_THE_GAME: usize = 11;
pub const EMBEDDING_SIZE: usize = OF_THE_MOVES + OF_THE_GAME;
/// Means are taken as if there were this many more moves, which say nothing.
const PRIOR_MOVES: f32 = 15.0;
/// With those, about the length of a usual game.
const USUAL_MOVES: f32 = 50.0;
/// In pawns.
const CLEAR_LEAD: f32 = 4.0;

/// The pools that each have weights of their own.
pub const FITS: [&str; 3] = ["early Lichess", "today's online pools", "FIDE"];
const STRATA: usize = 4 * 4 * 2;

/// The sums of the networks' last activations over the moves that one side played, by phase.
pub struct GameEmbedding {
    sums: [f32; OF_THE_MOVES],
    moves: usize,
    book_moves: usize,
    /// `None` before the first move.
    stratum: Option<Stratum>,
}

/// How a game ended on the board, for one side. Its result is not read.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Ending {
    /// In pawns.
    material_lead: i32,
    moved_last: bool,
    is_mate: bool,
}

/// The kind of game that an embedding comes from.
#[derive(Clone, Copy)]
pub struct Stratum {
    pub pool: usize,
    pub speed: usize,
    pub clocked: bool,
}

#[derive(Clone)]
pub struct RatingHead {
    /// A row for each fit, for the features of the moves.
    pub weights: Matrix,
    /// The same for those of the game as a whole.
    pub game_weights: Matrix,
    /// For each stratum, so that it alone gives no rating away.
    pub offsets: Matrix,
}

impl Default for GameEmbedding {
    fn default() -> GameEmbedding {
        GameEmbedding { sums: [0.0; OF_THE_MOVES], moves: 0, book_moves: 0, stratum: None }
    }
}

impl GameEmbedding {
    /// Takes a move for each position of a forward pass with the narrow shortlist.
    pub fn add<'a>(
        &mut self,
        forward: &ForwardPass,
        turns: impl Iterator<Item = (&'a Situation, Move)>,
    ) {
        for ((situation, played), legal) in turns.zip(forward.batch.groups.rows()) {
            let place = forward.batch.legal(legal.clone()).position(|m| m == played);
            let place = place.expect("games hold legal moves");
            let (own, probabilities) =
                (legal.start + place, softmax(at_rating(&forward.curves, legal.clone(), MIDDLE)));
            let usual_slope: f32 = legal
                .zip(&probabilities)
                .map(|(m, probability)| probability * forward.curves[[m, 1]])
                .sum();
            let parts: [&[f32]; 3] = [
                row(&forward.policy_net.ranker.last.activations, forward.shortlist.rows[own]),
                row(&forward.candidate_net.activations, own),
                &[forward.curves[[own, 1]] - usual_slope, probabilities[place].ln(), 1.0],
            ];
            let mut start = Phase::of(situation.position()) as usize * FEATURES_A_PHASE;
            for part in parts {
                self.sums[start..].iter_mut().zip(part).for_each(|(sum, value)| *sum += value);
                start += part.len();
            }
            self.moves += 1;
            self.book_moves += usize::from(Book::built_in().contains(situation.position()));
            self.stratum = Some(Stratum::of(situation));
        }
    }

    /// Those of the moves, and then those of the game.
    pub fn features(&self, ending: Ending) -> impl Iterator<Item = f32> {
        let moves = self.moves as f32 + PRIOR_MOVES;
        let length = (moves / USUAL_MOVES).ln();
        let lead = (ending.material_lead as f32 / CLEAR_LEAD).tanh();
        let (last, mate) = (f32::from(ending.moved_last) - 0.5, f32::from(ending.is_mate));
        // Strong players resign long before they are mated, and agree to more draws.
        let of_the_game: [f32; OF_THE_GAME] = [
            self.book_moves as f32 / moves,
            length,
            length * length,
            lead,
            lead * length,
            lead.abs(),
            lead.abs() * length,
            last,
            last * length,
            mate,
            mate * last,
        ];
        self.sums.iter().map(move |sum| sum / moves).chain(of_the_game)
    }
}

impl Ending {
    pub fn of(game: &Game, side: Color) -> Ending {
        let mut last = game.start.clone();
        game.moves.iter().for_each(|&m| last.play_unchecked(m));
        Ending {
            material_lead: material_lead(last.board(), side),
            moved_last: last.turn() != side,
            is_mate: last.is_checkmate(),
        }
    }
}

impl Stratum {
    pub fn of(Situation { conditions, clocks, .. }: &Situation) -> Stratum {
        Stratum { pool: pool(conditions), speed: speed(conditions), clocked: clocks[0].is_some() }
    }

    pub fn all() -> impl Iterator<Item = Stratum> {
        (0..STRATA).map(|n| Stratum { pool: n / 8, speed: n / 2 % 4, clocked: n % 2 == 1 })
    }

    /// Its place among [`Stratum::all`].
    pub fn number(self) -> usize {
        self.pool * 8 + self.speed * 2 + usize::from(self.clocked)
    }

    /// Chess.com has too few games for a fit of its own.
    pub fn fit(self) -> usize {
        [0, 1, 1, 2][self.pool]
    }
}

impl RatingHead {
    pub fn zeros() -> RatingHead {
        RatingHead {
            weights: Matrix::zeros((FITS.len(), OF_THE_MOVES)),
            game_weights: Matrix::zeros((FITS.len(), OF_THE_GAME)),
            offsets: Matrix::zeros((1, STRATA)),
        }
    }

    /// A strength that is right on average for players of any strength, but very noisy.
    pub fn strength(&self, embedding: &GameEmbedding, ending: Ending) -> f32 {
        let Some(stratum) = embedding.stratum else { return 0.0 };
        let weights = [&self.weights, &self.game_weights].map(|all| row(all, stratum.fit()));
        let terms = embedding.features(ending).zip(weights.into_iter().flatten());
        let sum: f32 = terms.map(|(value, weight)| value * weight).sum();
        MIDDLE + UNIT * (sum + self.offsets[[0, stratum.number()]])
    }
}

impl Network for RatingHead {
    fn tensors(&mut self) -> Vec<(String, &mut Matrix)> {
        named([
            ("weights", &mut self.weights),
            ("game_weights", &mut self.game_weights),
            ("offsets", &mut self.offsets),
        ])
        .collect()
    }
}
