//! One game's likelihood at each strength: for honest players of each affinity, and for each way of
//! taking help.

use std::array;

use kempelen_games::{Game, Pool, Speed};
use kempelen_model::Scale;
use serde::{Deserialize, Serialize};

use crate::{
    analysis::{Bot, Helper, MoveProbabilities},
    curve::{Curve, Strength},
};

/// The shares of their moves that honest players choose as a deep engine would.
pub(super) const ENGINE_LIKE: [f64; 4] = [0.0, 0.08, 0.17, 0.32];
/// The shares of the rest that they choose as one would who checks each idea. Some people simply
/// err less than their rating says, and would otherwise pass for disguised.
pub(super) const CAREFUL: [f64; 3] = [0.0, 0.25, 0.55];
/// An affinity is one share of each kind.
pub const AFFINITIES: usize = ENGINE_LIKE.len() * CAREFUL.len();

/// A position in which people blunder this often is as critical as can be.
const CRITICAL: f64 = 0.25;

/// What a helped move is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// The helper's choice.
    Copy(Helper),
    /// An engine's choice, the more often the likelier a blunder is.
    Critical,
    /// The player's own move unless it blunders, up to three times a game.
    Rescue,
    /// The choice of a program that is not strong.
    Bot(Bot),
}

/// Each style with the share of moves on which it is used. Lighter help lies within the spread of
/// honest players' affinities, so no number of games could show it.
pub const HELPS: [(Style, f64); WAYS + 4] = [
    (Style::Copy(Helper::Engine), 0.2),
    (Style::Copy(Helper::Engine), 0.35),
    (Style::Copy(Helper::Engine), 0.55),
    (Style::Copy(Helper::Engine), 0.92),
    (Style::Copy(Helper::DeepEngine), 0.55),
    (Style::Copy(Helper::DeepEngine), 0.92),
    (Style::Copy(Helper::Disguise), 0.6),
    (Style::Copy(Helper::Disguise), 0.9),
    (Style::Critical, 0.5),
    (Style::Critical, 0.9),
    (Style::Rescue, 0.6),
    (Style::Rescue, 0.95),
    (Style::Bot(Bot::Imitator), 0.9),
    (Style::Bot(Bot::Weakened), 0.9),
    (Style::Bot(Bot::Generator), 1.0),
    (Style::Bot(Bot::PoorGenerator), 0.95),
];
/// So many of those are ways of taking an engine's help, and the rest are bots.
pub(super) const WAYS: usize = 12;
/// The places there of an engine's help on nearly every move.
pub(super) const NEARLY_ALL: [usize; 2] = [3, 5];
/// Those of the help that an honest game now and then looks like, by preparation or for want of any
/// difficulty: on half the moves, disguised, the two above, and each bot.
pub(super) const LOOKALIKES: [usize; 8] = [4, 7, 3, 5, 12, 13, 14, 15];

/// What a game's tags say of the player's strength.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stated {
    Established(Strength),
    /// That of a junior or a provisional player, which may lag by any amount.
    Unsettled,
    Missing,
}

/// What the null model's parameters depend on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Covariates {
    pub scale: Scale,
    pub speed: Speed,
    pub stated: Stated,
}

pub const TERMS: usize = 10;

/// The curves share one unknown factor.
#[derive(Clone, Debug)]
pub struct GameLikelihood {
    pub covariates: Covariates,
    pub moves: usize,
    pub honest: [Curve; AFFINITIES],
    pub helped: [Curve; HELPS.len()],
    /// How much likelier the think times are for a program than for a person.
    pub clock: f64,
}

impl Stated {
    pub fn established(self) -> Option<Strength> {
        if let Stated::Established(strength) = self { Some(strength) } else { None }
    }
}

impl Style {
    /// The rating points that it adds to a club player, if it is used on every move.
    pub(super) fn worth(self) -> f64 {
        match self {
            Style::Copy(_) => 900.0,
            Style::Critical => 500.0,
            Style::Rescue => 300.0,
            Style::Bot(_) => 0.0,
        }
    }
}

impl Covariates {
    pub(super) fn of(game: &Game, stated: Stated) -> Covariates {
        Covariates { scale: Scale::of(game).as_learned(), speed: game.speed.value, stated }
    }

    /// Numbers of about unit size, in which the parameters are linear. The most telling come first.
    pub fn terms(self, strength: f64) -> [f64; TERMS] {
        let board = f64::from(self.scale.pool() == Pool::Fide);
        let (online, rise) = (1.0 - board, (strength - 1900.0) / 700.0);
        let haste = f64::from(Speed::Classical as u8 - self.speed as u8) / 2.0;
        [
            1.0,
            board,
            rise,
            rise * board,
            rise * rise / 2.0,
            haste * board,
            (haste - 0.5) * online,
            f64::from(self.speed == Speed::Classical) * online,
            (self.scale == Scale::EarlyLichess).into(),
            (self.scale == Scale::ChessCom).into(),
        ]
    }
}

impl GameLikelihood {
    pub fn of<'a>(
        moves: impl Iterator<Item = &'a MoveProbabilities>,
        covariates: Covariates,
    ) -> GameLikelihood {
        let certain = Curve::of(|_| 1.0);
        let (honest, helped) = (array::from_fn(|_| certain), array::from_fn(|_| certain));
        let (mut game, mut blunders) =
            (GameLikelihood { covariates, moves: 0, honest, helped, clock: 1.0 }, Curve::default());
        for m in moves {
            game.add(m, blunders);
            blunders += m.risk();
            if game.moves.is_multiple_of(8) {
                game.rescale();
            }
        }
        game.rescale();
        game
    }

    /// `blunders` is how many were to be expected earlier in the game.
    fn add(&mut self, m: &MoveProbabilities, blunders: Curve) {
        let (own, engine, deep) =
            (m.human(), m.helper(Helper::Engine), m.helper(Helper::DeepEngine));
        let towards =
            |other: Curve, share: Curve| own + share * other.zip(own, |other, own| other - own);
        let critical =
            towards(Curve::of(|_| engine), m.risk().map(|risk| (risk / CRITICAL).min(1.0)));
        // The probability that fewer than three rescues came before, as a Poisson count.
        let rescued = towards(
            m.rescued(),
            blunders.map(|mean| (1.0 + mean + mean * mean / 2.0) * (-mean).exp()),
        );

        let checked =
            CAREFUL.map(|share| own.map(|own| own + share * (m.helper(Helper::Disguise) - own)));
        let shares = checked.iter().flat_map(|own| ENGINE_LIKE.map(|share| (own, share)));
        for (total, (own, share)) in self.honest.iter_mut().zip(shares) {
            *total = *total * own.map(|own| own + share * (deep - own));
        }
        for (total, (style, rate)) in self.helped.iter_mut().zip(HELPS) {
            let helped = match style {
                Style::Copy(helper) => Curve::of(|_| m.helper(helper)),
                Style::Critical => critical,
                Style::Rescue => rescued,
                Style::Bot(bot) => m.bot(bot),
            };
            *total = *total * own.zip(helped, |own, helped| own + rate * (helped - own));
        }
        self.moves += 1;
    }

    /// Brings the largest value to one, and keeps the smallest clear of underflow.
    fn rescale(&mut self) {
        let largest =
            self.honest.iter().chain(&self.helped).flat_map(Curve::values).fold(0.0, f64::max);
        let factor = largest.recip();
        for curve in self.honest.iter_mut().chain(&mut self.helped) {
            *curve = curve.map(|value| (value * factor).max(1e-100));
        }
    }

    /// The same game, if the player may have any rating.
    pub fn at_any_rating(&self) -> GameLikelihood {
        GameLikelihood {
            covariates: Covariates { stated: Stated::Unsettled, ..self.covariates },
            ..self.clone()
        }
    }
}
