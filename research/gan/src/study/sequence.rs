//! A discriminator that reads a player's moves of a whole game in order.
//!
//! A gated recurrent unit runs over what a trained discriminator's trunk makes of each move.

use anyhow::Result;
use candle_core::{DType, Tensor};
use candle_nn::ops::sigmoid;
use kempelen::Progress;
use rand::{SeedableRng, rngs::StdRng, seq::IndexedRandom};
use rayon::prelude::*;
use shakmaty::Chess;

use crate::{
    Recipe,
    encoding::{Squares, one_hot, planes_of_moves},
    net::{Net, random_weights},
    store::{Tensors, device},
    train::{adam::Adam, loss::binary_cross_entropy},
};

const HIDDEN: usize = 32;
/// Of people, and as many of machines.
const GAMES_A_STEP: usize = 32;
const LEARNING_RATE: f64 = 2e-3;

/// One player's moves in one game.
pub(super) type Sequence = Vec<(Chess, Squares)>;

pub(super) struct SequenceClassifier<'a> {
    trunk: &'a Net,
    weights: Tensors,
}

impl<'a> SequenceClassifier<'a> {
    pub fn train(
        trunk: &'a Net,
        people: &[Sequence],
        machines: &[Sequence],
        steps: usize,
        progress: &dyn Progress,
    ) -> Result<SequenceClassifier<'a>> {
        let (people, machines) =
            (summaries(trunk, people, progress)?, summaries(trunk, machines, progress)?);
        let (rng, inputs) = (&mut StdRng::seed_from_u64(1), people[0].dim(1)?);
        let shapes = [
            ("input", [inputs, 3 * HIDDEN]),
            ("memory", [HIDDEN, 3 * HIDDEN]),
            ("gates", [1, 3 * HIDDEN]),
            ("head", [HIDDEN, 1]),
        ];
        let weights = shapes.map(|(name, shape)| {
            Ok((name.to_owned(), random_weights(&shape, shape[0].max(HIDDEN), rng)?))
        });
        let mut weights = weights.into_iter().collect::<Result<Tensors>>()?;
        let mut adam = Adam::new(&weights)?;
        let recipe = Recipe { learning_rate: LEARNING_RATE, beta1: 0.9, ..Recipe::default() };
        let signs = Tensor::new(&[[-1f32], [1.0]], device())?;
        progress.begin("Learning to read games", steps as u64);
        for _ in 0..steps {
            let sources = [&people, &machines].into_iter().flat_map(|games| [games; GAMES_A_STEP]);
            let batch: Vec<_> = sources.filter_map(|games| games.choose(rng).cloned()).collect();
            let watched = Adam::watch(&weights)?;
            let signed_logits = read(&watched, &batch)?.reshape((2, ()))?.broadcast_mul(&signs)?;
            weights = adam.descend(&watched, &binary_cross_entropy(&signed_logits)?, &recipe)?;
            progress.advance(1);
        }
        Ok(SequenceClassifier { trunk, weights })
    }

    /// For each game, the log odds that a machine played it.
    pub fn machine_logits(&self, games: &[Sequence], progress: &dyn Progress) -> Result<Vec<f32>> {
        let summaries = summaries(self.trunk, games, progress)?;
        let parts =
            summaries.chunks(GAMES_A_STEP).map(|games| Ok(read(&self.weights, games)?.to_vec1()?));
        Ok(parts.collect::<Result<Vec<_>>>()?.concat())
    }
}

/// For each game, a row for each move: the trunk's units on its two squares and over the whole
/// board, and the discriminator's own odds.
fn summaries(trunk: &Net, games: &[Sequence], progress: &dyn Progress) -> Result<Vec<Tensor>> {
    progress.begin("Reading moves", games.len() as u64);
    let summaries = games.par_iter().map(|moves| {
        let units =
            trunk.trunk(&planes_of_moves(moves.iter().map(|(position, m)| (position, *m)))?)?;
        let (odds, units) = (trunk.head(&units)?, units.flatten(1, 2)?);
        let squares = one_hot(&moves.iter().map(|turn| turn.1).collect::<Vec<_>>(), device())?;
        let summary =
            Tensor::cat(&[squares.matmul(&units)?.flatten_from(1)?, units.mean(1)?, odds], 1)?;
        progress.advance(1);
        Ok(summary.contiguous()?)
    });
    summaries.collect()
}

/// A game's log odds are the sum of what the unit says after each move.
fn read(weights: &Tensors, games: &[Tensor]) -> Result<Tensor> {
    let length = |game: &Tensor| game.dims()[0];
    let longest = games.iter().map(length).max().unwrap_or(0);
    let padded = games.iter().map(|game| game.pad_with_zeros(0, 0, longest - length(game)));
    let moves = Tensor::stack(&padded.collect::<Result<Vec<_>, _>>()?, 1)?;

    let mut state = Tensor::zeros((games.len(), HIDDEN), DType::F32, device())?;
    let mut total = state.clone();
    for turn in 0..longest {
        let fresh = moves
            .get(turn)?
            .contiguous()?
            .matmul(&weights["input"])?
            .broadcast_add(&weights["gates"])?
            .chunk(3, 1)?;
        let kept = state.matmul(&weights["memory"])?.chunk(3, 1)?;
        let [reset, update] = [0, 1].map(|gate| sigmoid(&(&fresh[gate] + &kept[gate])?));
        let candidate = (&fresh[2] + (reset? * &kept[2])?)?.tanh()?;
        state = (&candidate + (update? * (&state - &candidate)?)?)?;
        let running = games.iter().map(|game| f32::from(turn < length(game)));
        total =
            (total + state.broadcast_mul(&Tensor::from_iter(running, device())?.unsqueeze(1)?)?)?;
    }
    Ok((total.matmul(&weights["head"])?.flatten_all()? / HIDDEN as f64)?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::net::{NetRole, Size};

    #[test]
    fn it_tells_games_apart_that_differ_in_order_alone() {
        let size = Size { blocks: 0, channels: 32 };
        let trunk =
            Net::random(NetRole::Discriminator, size, &mut StdRng::seed_from_u64(1)).unwrap();
        let [pawn, knight] = [[12, 28], [6, 21]].map(|squares| (Chess::new(), Squares(squares)));
        let people = vec![pawn.clone(), pawn, knight];
        let machine: Sequence = people.iter().rev().cloned().collect();
        let games = [people, machine];
        let classifier =
            SequenceClassifier::train(&trunk, &games[..1], &games[1..], 150, &()).unwrap();
        let odds = classifier.machine_logits(&games, &()).unwrap();
        assert!(odds[0] < 0.0 && odds[1] > 0.0, "{odds:?}");

        // The padding that a longer game brings changes nothing.
        let beside_longer =
            classifier.machine_logits(&[games[0].clone(), games.concat()], &()).unwrap();
        assert!((beside_longer[0] - odds[0]).abs() < 1e-5);
    }
}
