//! The linear fit from a game's embedding to the player's strength.

use std::collections::BTreeMap;

use anyhow::Result;
use kempelen::Progress;
use kempelen_model::{
    embedding::{EMBEDDING_SIZE, FITS, GameEmbedding, OF_THE_MOVES, RatingHead, Stratum},
    forward::ForwardPass,
    input::ShortlistSize,
    net::{
        Matrix, rating_terms,
        simd::{STRIDE, add_transposed_product},
    },
    weights::Weights,
};
use ndarray::{Array1, Array2, Axis, s};
use rayon::prelude::*;

use super::training_set::{PackedGame, Sides, TrainingSet};
use crate::linear::solve;

/// The ridge's penalty on features of unit variance, as a number of games.
const PENALTY: f64 = 400.0;
/// The fit gives this much weight to each player's mean over their games, and the rest to single
/// games. Luck averages out over a record and style does not, so the means favour signs that are not style.
const WEIGHT_OF_MEANS: f64 = 0.85;
/// A time control says who tends to choose it, and nothing of how someone played. So one game in
/// this many is also read without its times, and any change in the result is penalised.
const UNTIMED_EVERY: usize = 4;
/// That change's square counts as this many errors' do.
const TIMES_PENALTY: f64 = 10.0;
/// For a fit, and for a stratum to have an offset of its own.
const FEWEST_SIDES: f64 = 100.0;
/// Rows that are summed in single precision.
const BATCH: usize = 512;

struct EmbeddedSide {
    player: u64,
    stratum: Stratum,
    /// The features, and then the player's strength and the opponent's.
    values: Array1<f32>,
    /// How far the time control and the clocks move them, where that was measured.
    effect_of_times: Option<Array1<f32>>,
}

const OWN: usize = EMBEDDING_SIZE;
const OPPONENT: usize = EMBEDDING_SIZE + 1;
const VALUES: usize = (EMBEDDING_SIZE + 2).next_multiple_of(STRIDE);

/// What one fit's sides add up to.
struct Sums {
    /// For each stratum, its sides and the sums of their values.
    strata: Vec<(f64, Array1<f64>)>,
    /// The sums of the products of the values, each measured from its stratum's mean, and the
    /// penalty on the effect of times.
    products: Array2<f64>,
}

pub(super) fn fit(
    training_set: &TrainingSet,
    weights: &Weights,
    progress: &dyn Progress,
) -> Result<RatingHead> {
    progress.begin(
        "Fitting ratings",
        training_set.embedded_sides.iter().map(|games| games.len() as u64).sum(),
    );
    let sums = training_set.embedded_sides.iter().map(|games| {
        Sums::of(games.chunks(BATCH).map(|games| {
            progress.advance(games.len() as u64);
            let embed_sides =
                games.par_iter().map(|&sides| embed_sides(training_set, sides, weights));
            Ok(embed_sides.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
        }))
    });
    let sums = sums.collect::<Result<Vec<_>>>()?;
    // Today's sites pair like with like, which hides what is the opponent's. Early Lichess did not.
    let online = sums[0].opponent_direction() + sums[1].opponent_direction();
    let confounders = [online.clone(), online, sums[2].opponent_direction()];

    let mut rating_head = RatingHead::zeros();
    for (fit, (sums, confounder)) in sums.iter().zip(&confounders).enumerate() {
        let Some(weights) = sums.weights(confounder) else {
            progress.note(&format!(
                "rating head: too few games of {}, whose ratings will rest on the likelihood alone",
                FITS[fit]
            ));
            continue;
        };
        let stored = weights.mapv(|weight| weight as f32);
        rating_head.weights.row_mut(fit).assign(&stored.slice(s![..OF_THE_MOVES]));
        rating_head.game_weights.row_mut(fit).assign(&stored.slice(s![OF_THE_MOVES..]));
        for stratum in Stratum::all().filter(|stratum| stratum.fit() == fit) {
            let means = sums.means_near(stratum);
            rating_head.offsets[[0, stratum.number()]] =
                (means[OWN] - weights.dot(&means.slice(s![..EMBEDDING_SIZE]))) as f32;
        }
    }
    Ok(rating_head)
}

fn embed_sides(
    training_set: &TrainingSet,
    Sides { game, wanted }: Sides,
    weights: &Weights,
) -> Result<Vec<EmbeddedSide>> {
    let (packed_game, mut sides) = (training_set.read(game)?, Vec::new());
    let untimed = packed_game.untimed().filter(|_| game.is_multiple_of(UNTIMED_EVERY));
    for side in (0..2).filter(|&side| wanted[side]) {
        let Some((stratum, values)) = embed(&packed_game, side, weights)? else { continue };
        let bare = untimed.as_ref().map(|own| embed(own, side, weights)).transpose()?.flatten();
        let effect_of_times = bare.map(|(_, bare)| &values - bare);
        sides.push(EmbeddedSide {
            player: packed_game.players[side],
            stratum,
            values,
            effect_of_times,
        });
    }
    Ok(sides)
}

/// `None` if the side has no move, or the opponent no strength.
fn embed(
    game: &PackedGame,
    side: usize,
    Weights { candidate_net, policy_net, .. }: &Weights,
) -> Result<Option<(Stratum, Array1<f32>)>> {
    let rated_moves = game.rated_moves(0, |ply| ply % 2 == side)?;
    let (Some(last), Some(opponent)) = (rated_moves.last(), game.strengths[1 - side]) else {
        return Ok(None);
    };
    let situations = || rated_moves.iter().map(|rated_move| &rated_move.situation);
    let mut embedding = GameEmbedding::default();
    let forward = ForwardPass::new(candidate_net, policy_net, ShortlistSize::Narrow, situations());
    embedding
        .add(&forward, situations().zip(rated_moves.iter().map(|rated_move| rated_move.played)));
    let mut values = Vec::from_iter(embedding.features(game.endings[side]));
    values.extend([last.strength, opponent].map(|strength| rating_terms(strength)[1]));
    values.resize(VALUES, 0.0);
    Ok(Some((Stratum::of(&last.situation), values.into())))
}

/// The sums of the products of the values in some rows.
fn products_of(rows: &[Array1<f32>]) -> Array2<f64> {
    let values = Matrix::from_shape_fn((rows.len(), VALUES), |(row, value)| rows[row][value]);
    let mut products = Matrix::zeros((VALUES, VALUES));
    add_transposed_product(&mut products, &values, &values);
    products.mapv(f64::from)
}

impl Sums {
    fn of(batches: impl Iterator<Item = Result<Vec<EmbeddedSide>>>) -> Result<Sums> {
        let mut strata: Vec<_> = Stratum::all().map(|_| (0.0, Array1::zeros(VALUES))).collect();
        let (mut products, mut players) = (Array2::zeros((VALUES, VALUES)), BTreeMap::new());
        for batch in batches {
            let (mut rows, mut effects) = (Vec::new(), Vec::new());
            for EmbeddedSide { player, stratum, values, effect_of_times } in batch? {
                let (sides, sums) = &mut strata[stratum.number()];
                *sides += 1.0;
                *sums += &values.mapv(f64::from);
                let own = players.entry((player, stratum.number()));
                let (games, sums) = own.or_insert_with(|| (0f32, Array1::zeros(VALUES)));
                *games += 1.0;
                *sums += &values;
                rows.push(values);
                effects.extend(effect_of_times);
            }
            products.scaled_add(TIMES_PENALTY * UNTIMED_EVERY as f64, &products_of(&effects));
            products.scaled_add(1.0 - WEIGHT_OF_MEANS, &products_of(&rows));
        }
        // So scaled, a player's mean counts once for each of their games.
        let means = Vec::from_iter(players.into_values().map(|(games, sums)| sums / games.sqrt()));
        means
            .chunks(BATCH)
            .for_each(|rows| products.scaled_add(WEIGHT_OF_MEANS, &products_of(rows)));
        for (sides, sums) in strata.iter().filter(|(sides, _)| *sides > 0.0) {
            products -= &(&sums.view().insert_axis(Axis(1)) * sums / *sides);
        }
        Ok(Sums { strata, products })
    }

    fn with_features(&self, value: usize) -> Array1<f64> {
        self.products.slice(s![value, ..EMBEDDING_SIZE]).to_owned()
    }

    /// How the features move with the opponent's strength while the player's stays the same.
    fn opponent_direction(&self) -> Array1<f64> {
        let pairing = self.products[[OWN, OPPONENT]] / self.products[[OWN, OWN]].max(1e-9);
        self.with_features(OPPONENT) - self.with_features(OWN) * pairing
    }

    /// Ridge regression among the weights that are blind to the opponent's `confounder`, stretched so that
    /// its result rises one for one with strength. `None` if the games tell nothing.
    fn weights(&self, confounder: &Array1<f64>) -> Option<Array1<f64>> {
        let sides: f64 = self.strata.iter().map(|(sides, _)| sides).sum();
        if sides < FEWEST_SIDES {
            return None;
        }
        let mut products = self.products.slice(s![..EMBEDDING_SIZE, ..EMBEDDING_SIZE]).to_owned();
        products.diag_mut().mapv_inplace(|square| square * (1.0 + PENALTY / sides) + 1e-3);
        let (free, away) =
            (solve(&products, &self.with_features(OWN))?, solve(&products, confounder)?);
        let weights = &free - &away * (free.dot(confounder) / away.dot(confounder).max(1e-9));
        let slope = weights.dot(&self.with_features(OWN)) / self.products[[OWN, OWN]];
        (slope > 0.01).then(|| weights / slope)
    }

    /// The mean values in this stratum, or in the nearest that has enough sides.
    fn means_near(&self, own: Stratum) -> Array1<f64> {
        let distance = |other: &Stratum| {
            let (sides, _) = self.strata[other.number()];
            let apart = (
                other.pool != own.pool,
                other.speed.abs_diff(own.speed),
                other.clocked != own.clocked,
            );
            (sides == 0.0, sides < FEWEST_SIDES, apart)
        };
        let (sides, sums) =
            &self.strata[Stratum::all().min_by_key(distance).unwrap_or(own).number()];
        sums / *sides
    }
}
