//! The likelihood ratio of help against no help, with the player's true strength unknown.

use serde::Serialize;

use super::counted::{CountedMove, STYLES};
use crate::{
    curve::{Curve, log_sum},
    field::median,
    observation::Observation,
    rating::Prior,
};

/// Shares of moves that are helped, in a game with help.
const RATES: [f64; 6] = [0.1, 0.2, 0.35, 0.5, 0.75, 0.95];
/// Shares of games that are helped.
const GAME_SHARES: [f64; 2] = [1.0, 0.3];
const KEY_MOVES: usize = 10;

/// A move that an engine would play and few people would.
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
}

/// One way of taking help.
#[derive(Clone, Copy)]
struct Help {
    style: usize,
    rate: f64,
    game_share: f64,
}

impl Help {
    /// In every game.
    fn all() -> impl Iterator<Item = Help> {
        (0..STYLES).flat_map(|style| RATES.map(|rate| Help { style, rate, game_share: 1.0 }))
    }

    fn move_ratio(self, m: &CountedMove) -> Curve {
        m.helped[self.style].zip(m.human, |helped, own| 1.0 - self.rate + self.rate * helped / own)
    }

    /// The log ratio of a game's moves if that game is helped.
    fn if_helped(self, game: &Observation) -> Curve {
        // One logarithm serves several moves, whose product cannot overflow.
        let product = |moves: &[CountedMove]| {
            let ratios = moves.iter().map(|m| self.move_ratio(m));
            ratios.fold(Curve::of(|_| 1.0), |product, ratio| product.zip(ratio, |a, b| a * b))
        };
        game.counted.chunks(16).map(|moves| product(moves).map(f64::ln)).sum()
    }

    /// The same, when it may or may not be.
    fn either_way(self, if_helped: f64) -> f64 {
        log_sum(&[self.game_share.ln() + if_helped, (1.0 - self.game_share).ln()])
    }
}

pub struct Evidence {
    pub moves: usize,
    /// The log of the ratio, averaged over all ways of taking help.
    pub score: f64,
    pub(super) stated: Option<f64>,
    likeliest: Help,
    /// The player's strength if they took help in the likeliest way.
    strength: f64,
}

impl Evidence {
    /// Weighs one player's games. `pool` stands in for the stated rating if there is none.
    pub fn new(games: &[Observation], pool: Prior) -> Evidence {
        // The median, so that one mistyped tag changes nothing.
        let stated = median(games.iter().filter_map(|game| game.stated));
        let counted = || games.iter().flat_map(|game| &game.counted);
        let unaided = strength_prior(stated, pool) + counted().map(|m| m.human.map(f64::ln)).sum();

        let aided = Help::all().flat_map(|help| {
            let by_game: Vec<_> = games.iter().map(|game| help.if_helped(game)).collect();
            GAME_SHARES.map(|game_share| {
                let help = Help { game_share, ..help };
                let ratios = by_game.iter().map(|ratio| ratio.map(|ratio| help.either_way(ratio)));
                (help, unaided + ratios.sum())
            })
        });
        let aided: Vec<_> = aided.collect();
        let totals: Vec<_> = aided.iter().map(|(_, curve)| curve.log_total()).collect();
        let best = (0..totals.len()).max_by(|&a, &b| totals[a].total_cmp(&totals[b])).unwrap_or(0);
        Evidence {
            moves: counted().count(),
            score: log_sum(&totals) - (totals.len() as f64).ln() - unaided.log_total(),
            stated,
            likeliest: aided[best].0,
            strength: aided[best].1.quantiles([0.5])[0],
        }
    }

    /// Moves by what they add under the likeliest help, times the chance that their game had it.
    pub(super) fn key_moves(&self, games: &[Observation], shown_at: f64) -> Vec<KeyMove> {
        let (help, strength) = (self.likeliest, self.strength);
        let mut weighed = Vec::new();
        for game in games {
            let if_helped = help.if_helped(game).at(strength);
            let chance = help.game_share * (if_helped - help.either_way(if_helped)).exp();
            let weight = |m| chance * help.move_ratio(m).at(strength).ln();
            let sound = game.counted.iter().filter(|m| m.may_be_an_engines());
            weighed.extend(sound.map(|m| (weight(m), game, m)));
        }
        weighed.retain(|&(weight, ..)| weight > 0.0);
        weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
        let key_moves = weighed.into_iter().take(KEY_MOVES).map(|(_, game, m)| KeyMove {
            index: game.index,
            ply: m.ply,
            notation: m.notation.clone(),
            opponent: game.opponent.clone(),
            human_probability: m.human.at(shown_at) as f32,
        });
        key_moves.collect()
    }
}

/// Near the stated rating, with a long upper tail so that the underrated can explain their play.
fn strength_prior(stated: Option<f64>, pool: Prior) -> Curve {
    let Some(stated) = stated else { return Curve::log_normal(pool.mean, 1.5 * pool.spread) };
    // The calibration cannot vouch for a rating far below all that it saw.
    let stated = stated.max(pool.mean - 3.0 * pool.spread);
    let (usual, underrated) =
        (Curve::log_normal(stated, 200.0), Curve::log_normal(stated + 300.0, 300.0));
    usual.zip(underrated, |usual, underrated| {
        log_sum(&[usual + 0.8f64.ln(), underrated + 0.2f64.ln()])
    })
}
