//! The game embedding, which pools the networks' activations over a player's moves, and the rating
//! head that reads it.
//!
//! The likelihood asks only how a player chose in each position. Their moves also make the
//! positions: openings, structures, and when to stop. A linear fit over the game picks that up,
//! together with the game's last position.

use kempelen_games::Game;
use ndarray::s;
use serde::{Deserialize, Serialize};
use shakmaty::{Color, Move, Position};

use crate::{
    Book, Conditions, ModelError, Phase, Situation,
    curve::{MIDDLE, UNIT, at_rating, softmax},
    file::TensorFile,
    forward::ForwardPass,
    input::{pool, speed},
    matrix::{Matrix, flat_mut, row},
    net::{CANDIDATE_WIDTH, Network, POLICY_WIDTH, named},
    tactics::material_lead,
};

const FEATURES_A_PHASE: usize = POLICY_WIDTH + CANDIDATE_WIDTH + 3;
const OF_THE_MOVES: usize = 3 * FEATURES_A_PHASE;
const OF_THE_GAME: usize = 11;
pub const EMBEDDING_SIZE: usize = OF_THE_MOVES + OF_THE_GAME;
/// Means are taken as if there were this many more moves, which say nothing.
const PRIOR_MOVES: f32 = 15.0;
/// With those, about the length of a usual game.
const USUAL_MOVES: f32 = 50.0;
/// In pawns.
const CLEAR_LEAD: f32 = 4.0;

pub const STRATA: usize = 4 * 4;

/// The sums of the networks' last activations over the moves that one side played, by phase.
pub struct GameEmbedding {
    sums: [f32; OF_THE_MOVES],
    moves: usize,
    book_moves: usize,
    /// `None` before the first move.
    stratum: Option<Stratum>,
    is_clocked: bool,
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
}

/// A linear fit for each stratum.
#[derive(Clone)]
pub struct RatingHead {
    /// A row for each stratum.
    pub weights: Matrix,
    /// The same, for games without clocks and with them.
    pub offsets: Matrix,
    /// One if it was fitted with time controls and clocks in view, as those of format 2 were.
    timed: Matrix,
}

impl Default for GameEmbedding {
    fn default() -> GameEmbedding {
        let sums = [0.0; OF_THE_MOVES];
        GameEmbedding { sums, moves: 0, book_moves: 0, stratum: None, is_clocked: false }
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
            self.stratum = Some(Stratum::of(&situation.conditions));
            self.is_clocked = situation.clocks[0].is_some();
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
    pub fn of(conditions: &Conditions) -> Stratum {
        Stratum { pool: pool(conditions), speed: speed(conditions) }
    }

    pub fn all() -> impl Iterator<Item = Stratum> {
        (0..STRATA).map(|n| Stratum { pool: n / 4, speed: n % 4 })
    }

    /// Its place among [`Stratum::all`].
    pub fn number(self) -> usize {
        self.pool * 4 + self.speed
    }
}

impl RatingHead {
    pub fn zeros() -> RatingHead {
        RatingHead {
            weights: Matrix::zeros((STRATA, EMBEDDING_SIZE)),
            offsets: Matrix::zeros((STRATA, 2)),
            timed: Matrix::zeros((1, 1)),
        }
    }

    /// That format has one fit for Lichess and Chess.com, and none reads the game as a whole.
    pub(crate) fn of_format_2(file: &TensorFile) -> Result<RatingHead, ModelError> {
        let [mut fits, mut offsets] = [(3, OF_THE_MOVES), (1, 2 * STRATA)].map(Matrix::zeros);
        let tensors =
            named([("appraiser.weights", &mut fits), ("appraiser.offsets", &mut offsets)]);
        file.fill(tensors.collect())?;
        let mut head = RatingHead { timed: Matrix::ones((1, 1)), ..RatingHead::zeros() };
        for stratum in Stratum::all() {
            let fit = fits.row([0, 1, 1, 2][stratum.pool]);
            head.weights.slice_mut(s![stratum.number(), ..OF_THE_MOVES]).assign(&fit);
        }
        flat_mut(&mut head.offsets).copy_from_slice(row(&offsets, 0));
        Ok(head)
    }

    /// What it is told of a situation. A time control and clocks say who tends to choose such games,
    /// and nothing of how someone played.
    pub(crate) fn input(&self, situation: &Situation) -> Situation {
        if self.timed[[0, 0]] == 0.0 { situation.untimed() } else { situation.clone() }
    }

    /// A strength that is right on average for players of any strength, but very noisy.
    pub fn strength(&self, embedding: &GameEmbedding, ending: Ending) -> f32 {
        let Some(stratum) = embedding.stratum.map(Stratum::number) else { return 0.0 };
        let terms = embedding.features(ending).zip(row(&self.weights, stratum));
        let sum: f32 = terms.map(|(value, weight)| value * weight).sum();
        MIDDLE + UNIT * (sum + self.offsets[[stratum, usize::from(embedding.is_clocked)]])
    }
}

impl Network for RatingHead {
    fn tensors(&mut self) -> Vec<(String, &mut Matrix)> {
        let RatingHead { weights, offsets, timed } = self;
        named([("weights", weights), ("offsets", offsets), ("timed", timed)]).collect()
    }
}

#[cfg(test)]
mod tests {
    use kempelen_games::{Speed, TimeControl};
    use shakmaty::Chess;

    use super::*;
    use crate::{Scale, file};

    #[derive(Clone)]
    struct Earlier([Matrix; 2]);

    impl Network for Earlier {
        fn tensors(&mut self) -> Vec<(String, &mut Matrix)> {
            let [weights, offsets] = &mut self.0;
            named([("appraiser.weights", weights), ("appraiser.offsets", offsets)]).collect()
        }
    }

    #[test]
    fn a_head_of_format_2_keeps_its_fits_its_offsets_and_its_view_of_the_times() {
        let fits = Matrix::from_shape_fn((3, OF_THE_MOVES), |(fit, _)| fit as f32);
        let offsets = Matrix::from_shape_fn((1, 32), |(_, place)| place as f32);
        let bytes = file::write(file::MODEL_2, &mut Earlier([fits, offsets]));
        let head = RatingHead::of_format_2(&TensorFile::open(&bytes, &[file::MODEL_2]).unwrap());
        let (head, mut conditions) =
            (head.unwrap(), Conditions::new(Scale::ChessCom, Speed::Blitz));
        let stratum = Stratum::of(&conditions).number();
        assert_eq!(row(&head.weights, stratum)[OF_THE_MOVES - 1..][..2], [1.0, 0.0]);
        assert_eq!(row(&head.offsets, stratum), [18.0, 19.0]);

        conditions.time_control = Some(TimeControl { base: 180, increment: 2 });
        let situation = Situation::new(Chess::new(), conditions);
        assert_eq!(head.input(&situation).conditions, conditions);
        assert_eq!(RatingHead::zeros().input(&situation).conditions.time_control, None);
    }
}
