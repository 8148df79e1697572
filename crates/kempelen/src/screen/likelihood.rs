//! One game's likelihood at each strength: for a person alone, and with a machine's part in it.

use std::array;

use super::{
    clock::TimeEvidence,
    covariates::{Covariates, Stated},
    style::{Runs, STYLES, in_some_games},
};
use crate::{
    analysis::{Bot, MoveProbabilities},
    curve::Curve,
};

/// The shares of a bot's moves and of its games that show it.
pub(super) const BOT_SHARES: (f64, f64) = (0.9, 0.8);

/// Logs, at each strength.
#[derive(Clone, Debug)]
pub struct GameLikelihood {
    pub covariates: Covariates,
    pub moves: usize,
    /// Of the moves' outcomes, for each of the [`STYLES`].
    pub help: Contrast<{ STYLES.len() }>,
    /// Of the moves themselves, for each of [`Bot::ALL`].
    pub bots: Contrast<{ Bot::ALL.len() }>,
    /// Of how much likelier the think times are for a program than for a person.
    pub clock: f64,
}

/// A person's log-likelihood up to a constant, and what each alternative adds to it.
#[derive(Clone, Debug)]
pub struct Contrast<const N: usize> {
    pub person: Curve,
    pub others: [Curve; N],
}

impl GameLikelihood {
    pub fn of(
        moves: &[&MoveProbabilities],
        times: &TimeEvidence,
        covariates: Covariates,
    ) -> GameLikelihood {
        let human = Vec::from_iter(moves.iter().map(|m| m.human()));
        let both = Vec::from_iter(moves.iter().copied().zip(human.iter().copied()));
        let helped = STYLES.map(|style| style.ratio(&both, &times.delays));
        let (unaided, (share, games)) =
            (Vec::from_iter(moves.iter().map(|m| m.unaided())), BOT_SHARES);
        let bots = Bot::ALL.map(|bot| {
            let ratios = moves
                .iter()
                .zip(&unaided)
                .map(|(m, &own)| m.bot(bot).zip(own, |bot, own| bot / own));
            in_some_games(games, Runs::scattered(share).ratio(ratios))
        });
        GameLikelihood {
            covariates,
            moves: moves.len(),
            help: Contrast::of(&human, helped),
            bots: Contrast::of(&unaided, bots),
            clock: times.even.map_or(0.0, |ratio| (1.0 - games + games * ratio).ln()),
        }
    }

    /// The same game, with something else said of the player's strength.
    pub fn with(&self, stated: Stated) -> GameLikelihood {
        GameLikelihood { covariates: Covariates { stated, ..self.covariates }, ..self.clone() }
    }
}

impl<const N: usize> Contrast<N> {
    /// From a person's probability of each move, and each alternative's likelihood ratio.
    fn of(moves: &[Curve], ratios: [Curve; N]) -> Contrast<N> {
        let logs: Curve = moves.iter().map(|m| m.map(f64::ln)).sum();
        let total = logs.log_total();
        let others = ratios.map(|ratio| ratio.map(f64::ln));
        Contrast { person: logs.map(|log| log - total), others }
    }

    /// Of some games that are played at one strength.
    pub(super) fn together<'a>(games: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let others = array::from_fn(|other| games.clone().map(|game| game.others[other]).sum());
        Contrast { person: games.map(|game| game.person).sum(), others }
    }

    /// Each alternative's log Bayes factor. The strength's prior has these logs, for a person and
    /// under each alternative.
    pub(super) fn ratios(&self, (own, others): (Curve, [Curve; N])) -> [f64; N] {
        let alone = self.alone(own);
        array::from_fn(|other| self.under(other, others[other]) - alone)
    }

    /// A person's log marginal likelihood.
    pub(super) fn alone(&self, prior: Curve) -> f64 {
        (prior + self.person).log_total()
    }

    /// The same for an alternative.
    pub(super) fn under(&self, other: usize, prior: Curve) -> f64 {
        (prior + self.person + self.others[other]).log_total()
    }
}
