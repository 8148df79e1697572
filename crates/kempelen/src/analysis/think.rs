//! How long each move took, beside what makes people think.

use std::array;

use kempelen_games::Game;
use kempelen_model::{Policy, Strength, net::entropy};
use serde::{Deserialize, Serialize};
use shakmaty::Position;

use super::turn::{DECISIVE_MATERIAL, Turn};

/// Difficulty is judged for this one strength, so that no tag has a part in it.
const STRENGTH: Strength = Strength(1700.0);
/// Time is measured against an even share of the clock over this many moves.
const MOVES_TO_COME: f32 = 30.0;
/// A clock under this many increments, or this share of its start, dictates the pace.
const TIME_TROUBLE: (f32, f32) = (10.0, 0.15);
const FEATURES: usize = 14;
pub const THINK_INPUTS: usize = 2 * FEATURES;

/// One move whose time is known.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ThinkSample {
    /// From 1 within the game.
    pub ply: u32,
    pub seconds: f32,
    /// Whether the position is out of book and undecided.
    pub is_open: bool,
    pub in_time_trouble: bool,
    /// The first is the log of the time to hand, and the second the likeliest move's probability.
    features: [f32; FEATURES],
}

/// A linear regression of the [log of a move's time](ThinkSample::log_time).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ThinkModel(pub [f64; THINK_INPUTS]);

impl ThinkSample {
    /// The values of the constants that shape a sample.
    pub(super) fn method() -> String {
        format!("{:?}", (STRENGTH.0, MOVES_TO_COME, TIME_TROUBLE))
    }

    /// The move's number on the score sheet.
    pub(crate) fn number(&self, game: &Game) -> u32 {
        let before = self.ply - 1 + u32::from(game.start.turn().is_black());
        game.start.fullmoves().get().saturating_add(before / 2)
    }

    pub fn log_time(&self) -> f64 {
        self.seconds.ln_1p().into()
    }

    /// The same for the time to hand.
    pub fn log_share(&self) -> f64 {
        self.features[0].into()
    }

    /// How many people play the likeliest move.
    pub fn consensus(&self) -> f32 {
        self.features[1]
    }

    /// The same without what the move played tells: its log probability is the expected one, and it is
    /// no recapture.
    pub(crate) fn of_any_move(mut self) -> ThinkSample {
        let [_, _, _, entropy, played, _, _, _, recapture, ..] = &mut self.features;
        (*played, *recapture) = (-*entropy, 0.0);
        self
    }

    /// Each feature, and then its product with the time to hand.
    pub fn inputs(&self) -> [f64; THINK_INPUTS] {
        let share = self.log_share() / 3.0;
        array::from_fn(|n| f64::from(self.features[n / 2]) * if n % 2 == 0 { 1.0 } else { share })
    }
}

impl ThinkModel {
    pub fn log_time(&self, sample: &ThinkSample) -> f64 {
        self.0.iter().zip(sample.inputs()).map(|(weight, input)| weight * input).sum()
    }
}

/// The `policies` are the model's without an engine.
pub(crate) fn samples(game: &Game, turns: &[Turn], policies: &[Policy]) -> Vec<ThinkSample> {
    // A wrong tag, or a berserk that nothing marks, would add an increment to every time.
    let rises = |turn: &Turn| {
        game.clock_before(turn.ply)
            .zip(game.clock_before(turn.ply + 2))
            .is_some_and(|(now, next)| next > now)
    };
    let has_increment = turns.iter().any(rises);
    turns
        .iter()
        .zip(policies)
        .filter_map(|(turn, policy)| sample(game, (turn, policy), has_increment))
        .collect()
}

fn sample(
    game: &Game,
    (turn, policy): (&Turn, &Policy),
    has_increment: bool,
) -> Option<ThinkSample> {
    // The clocks of some sites start only after each side's first move.
    let before = turn.ply.checked_sub(2)? + 1;
    let (seconds, clock) = (game.time_spent(turn.ply)?, game.clock_before(turn.ply)?);
    let [base, increment] = game.time_control.map(|own| [own.base as f32, own.increment as f32])?;
    let (seconds, increment) =
        if has_increment { (seconds, increment) } else { (clock - game.clocks[turn.ply]?, 0.0) };
    let (position, lead) = (turn.situation.position(), turn.situation.material_lead());
    let (probabilities, last) = (policy.probabilities(STRENGTH), game.moves[before]);
    let (share, number) = ((clock / MOVES_TO_COME + increment).ln_1p(), turn.ply as f32 / 2.0);
    let features = [
        share,
        probabilities.iter().copied().fold(0.0, f32::max),
        1.0,
        entropy(&probabilities),
        probabilities[turn.place_in(policy)].ln().max(-5.0),
        turn.in_book.into(),
        (-number / 6.0).exp(),
        number.min(60.0) / 30.0,
        (last.is_capture() && last.to() == turn.played.to()).into(),
        position.is_check().into(),
        (probabilities.len() as f32).ln(),
        (lead as f32 / 10.0).clamp(0.0, 1.0),
        increment.ln_1p(),
        game.time_spent(before).map_or(0.0, |opponents| opponents.ln_1p() - share),
    ];
    Some(ThinkSample {
        ply: turn.ply as u32 + 1,
        seconds,
        is_open: !turn.in_book && lead.abs() < DECISIVE_MATERIAL,
        in_time_trouble: clock
            < (TIME_TROUBLE.0 * increment).min(base / 2.0).max(TIME_TROUBLE.1 * base),
        features,
    })
}
