//! The linear fits from a game's embedding to the player's strength, one for each pool and speed.

use std::collections::BTreeMap;

use anyhow::Result;
use kempelen::Progress;
use kempelen_model::{
    embedding::{EMBEDDING_SIZE, GameEmbedding, RatingHead, Stratum},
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

/// The ridge's penalty on features of unit variance, as a number of sides.
const PENALTY: f64 = 200.0;
/// In a stratum's fit, all strata together count as so many sides. Their signs differ, so more would do harm.
const BORROWED_SIDES: f64 = 2000.0;
/// The fit gives this much weight to each player's mean over their games, and the rest to single
/// games. Luck averages out over a record and style does not, so the means favour signs that are not style.
const WEIGHT_OF_MEANS: f64 = 0.85;
/// Sites pair like with like, so a free fit would rate the opponent too. A result may rise by at most
/// this share of the opponent's lead in strength.
const OPPONENTS_SHARE: f64 = 0.2;
/// A stratum with fewer takes the fit of the nearest one.
const FEWEST_SIDES: f64 = 100.0;
/// Rows that are summed in single precision.
const BATCH: usize = 512;

/// A side's values are its features, and then the player's strength and the opponent's.
const OWN: usize = EMBEDDING_SIZE;
const OPPONENT: usize = EMBEDDING_SIZE + 1;
const VALUES: usize = (EMBEDDING_SIZE + 2).next_multiple_of(STRIDE);

/// What a stratum's sides add up to.
struct Sums {
    sides: f64,
    means: Array1<f64>,
    /// The sums of the products of the values, each measured from its mean.
    of_games: Array2<f64>,
    /// The same, with each side's values replaced by its player's means.
    of_players: Array2<f64>,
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
    let fits = Stratum::all().zip(&sums).filter_map(|(own, its)| Some((own, its.fit(&sums)?)));
    let (fits, mut rating_head) = (Vec::from_iter(fits), RatingHead::zeros());
    for own in Stratum::all() {
        let distance = |other: Stratum| (other.pool != own.pool, other.speed.abs_diff(own.speed));
        let Some((_, (weights, offset))) = fits.iter().min_by_key(|fit| distance(fit.0)) else {
            progress
                .note("rating head: too few games, so ratings will rest on the likelihood alone");
            break;
        };
        rating_head.weights.row_mut(own.number()).assign(&weights.mapv(|weight| weight as f32));
        rating_head.offsets.row_mut(own.number()).fill(*offset as f32);
    }
    Ok(rating_head)
}

/// The player and the values of each wanted side.
fn embed_sides(
    training_set: &TrainingSet,
    Sides { game, wanted }: Sides,
    weights: &Weights,
) -> Result<Vec<(u64, Array1<f32>)>> {
    let (game, mut sides) = (training_set.read(game)?, Vec::new());
    for side in (0..2).filter(|&side| wanted[side]) {
        sides.extend(embed(&game, side, weights)?.map(|values| (game.players[side], values)));
    }
    Ok(sides)
}

/// `None` if the side has no move, or the opponent no strength.
fn embed(
    game: &PackedGame,
    side: usize,
    Weights { candidate_net, policy_net, .. }: &Weights,
) -> Result<Option<Array1<f32>>> {
    let rated_moves = game.rated_moves(0, |ply| ply % 2 == side)?;
    let (Some(last), Some(opponent)) = (rated_moves.last(), game.strengths[1 - side]) else {
        return Ok(None);
    };
    let situations = Vec::from_iter(rated_moves.iter().map(|own| own.situation.untimed()));
    let mut embedding = GameEmbedding::default();
    let forward = ForwardPass::new(candidate_net, policy_net, ShortlistSize::Narrow, &situations);
    embedding.add(&forward, situations.iter().zip(rated_moves.iter().map(|own| own.played)));
    let mut values = Vec::from_iter(embedding.features(game.endings[side]));
    values.extend([last.strength, opponent].map(|strength| rating_terms(strength)[1]));
    values.resize(VALUES, 0.0);
    Ok(Some(values.into()))
}

/// The sums of the products of the values in some rows.
fn products_of(rows: &[Array1<f32>]) -> Array2<f64> {
    let values = Matrix::from_shape_fn((rows.len(), VALUES), |(row, value)| rows[row][value]);
    let mut products = Matrix::zeros((VALUES, VALUES));
    add_transposed_product(&mut products, &values, &values);
    products.mapv(f64::from)
}

impl Sums {
    fn of(batches: impl Iterator<Item = Result<Vec<(u64, Array1<f32>)>>>) -> Result<Sums> {
        let (mut sides, mut sums, mut players) = (0f64, Array1::zeros(VALUES), BTreeMap::new());
        let [mut of_games, mut of_players] = [(VALUES, VALUES); 2].map(Array2::zeros);
        for batch in batches {
            let (names, rows): (Vec<_>, Vec<_>) = batch?.into_iter().unzip();
            for (player, values) in names.into_iter().zip(&rows) {
                let own = players.entry(player).or_insert_with(|| (0f32, Array1::zeros(VALUES)));
                (sides, own.0) = (sides + 1.0, own.0 + 1.0);
                sums += &values.mapv(f64::from);
                own.1 += values;
            }
            of_games += &products_of(&rows);
        }
        // So scaled, a player's mean counts once for each of their games.
        let rows = Vec::from_iter(players.into_values().map(|(games, sums)| sums / games.sqrt()));
        rows.chunks(BATCH).for_each(|rows| of_players += &products_of(rows));
        let means = &sums / sides.max(1.0);
        let centre = &sums.insert_axis(Axis(1)) * &means;
        Ok(Sums { sides, means, of_games: of_games - &centre, of_players: of_players - centre })
    }

    /// The weights and the offset of a ridge regression, stretched so that its result rises one for one
    /// with strength. `None` if the games tell nothing.
    fn fit(&self, all: &[Sums]) -> Option<(Array1<f64>, f64)> {
        if self.sides < FEWEST_SIDES {
            return None;
        }
        let share = (BORROWED_SIDES / all.iter().map(|own| own.sides).sum::<f64>()).min(1.0);
        let pooled = |part: fn(&Sums) -> &Array2<f64>| {
            all.iter().fold(part(self).clone(), |sum, other| sum + part(other) * share)
        };
        let of_games = pooled(|own| &own.of_games);
        let mixed =
            pooled(|own| &own.of_players) * WEIGHT_OF_MEANS + &of_games * (1.0 - WEIGHT_OF_MEANS);
        let mut products = mixed.slice(s![..EMBEDDING_SIZE, ..EMBEDDING_SIZE]).to_owned();
        let ridge = 1.0 + PENALTY / (self.sides + BORROWED_SIDES);
        products.diag_mut().mapv_inplace(|square| square * ridge + 1e-3);

        let (by_own, by_lead) = slopes(&of_games);
        let excess = by_lead - by_own * OPPONENTS_SHARE;
        let (free, away) =
            (solve(&products, &with_features(&mixed, OWN))?, solve(&products, &excess)?);
        let weights = &free - &away * (free.dot(&excess).max(0.0) / away.dot(&excess).max(1e-9));
        let slope = weights.dot(&with_features(&mixed, OWN)) / mixed[[OWN, OWN]];
        let weights = (slope > 0.01).then(|| weights / slope)?;
        let offset = self.means[OWN] - weights.dot(&self.means.slice(s![..EMBEDDING_SIZE]));
        Some((weights, offset))
    }
}

fn with_features(products: &Array2<f64>, value: usize) -> Array1<f64> {
    products.slice(s![value, ..EMBEDDING_SIZE]).to_owned()
}

/// How the features move with the player's strength, and with the opponent's while the player's stays the same.
fn slopes(products: &Array2<f64>) -> (Array1<f64>, Array1<f64>) {
    let (own, both) = (products[[OWN, OWN]].max(1e-9), products[[OWN, OPPONENT]]);
    let by_own = with_features(products, OWN) / own;
    let unexplained = (products[[OPPONENT, OPPONENT]] - both * both / own).max(1e-9);
    let by_opponent = (with_features(products, OPPONENT) - &by_own * both) / unexplained;
    (by_own, by_opponent)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::StdRng};

    use super::*;

    #[test]
    fn a_sign_of_the_opponents_strength_gets_only_its_share() {
        let mut rng = StdRng::seed_from_u64(1);
        let mut noise = |size: f32| rng.random_range(-size..size);
        let sides = (0..2000).map(|player| {
            let (own, mut values) = (noise(1.0), Array1::zeros(VALUES));
            (values[OWN], values[OPPONENT]) = (own, own + noise(0.2));
            (values[0], values[1]) = (own + noise(0.5), values[OPPONENT] + noise(0.1));
            (player, values)
        });
        let all = [Sums::of([Ok(sides.collect())].into_iter()).unwrap()];
        let (weights, offset) = all[0].fit(&all).unwrap();
        assert!((weights[0] + weights[1] - 1.0).abs() < 0.05 && offset.abs() < 0.05);
        assert!((weights[1] - OPPONENTS_SHARE).abs() < 0.15, "{}", weights[1]);
    }
}
