//! Games that were thrown, or played far below the player's rating.

use serde::Serialize;

use crate::{
    analysis::Profile,
    curve::{Curve, Strength},
};

/// How a player's form is spread about their rating, and how far under it underplay lies.
const FORM: f64 = 200.0;
const FAR_BELOW: f64 = 900.0;
/// The share of games that someone underplays, once they do.
const SHARE: f64 = 0.4;
/// The log likelihood ratio of a game given up for no reason, and the most that any game has.
const QUIT: f64 = 4.0;
const STRONGEST: f64 = 6.0;
/// A game is named from this ratio on.
const NAMED: f64 = 2.0;

/// Play that is weaker than the player's rating explains. Illness, haste and a wrong rating cause
/// it too, so it has no part in the level.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Underplay {
    /// The share of real players with as weak a stretch of games; under 0.01.
    pub p_value: f32,
    /// The indices of the games that show it.
    pub games: Vec<usize>,
}

impl Underplay {
    pub(super) fn method() -> String {
        format!("{:?}", (FORM, FAR_BELOW, SHARE, QUIT, STRONGEST, NAMED))
    }
}

/// The highest of Page's cumulative sums over a record, and the places of the games that carry it.
/// Each game is held against its own rating, and one without an established rating is passed over.
pub fn weakest_stretch<'a>(
    games: impl Iterator<Item = (&'a Profile, Option<Strength>)>,
) -> (f64, Vec<usize>) {
    let (mut sum, mut named, mut best) = (0.0, Vec::new(), (0.0, Vec::new()));
    for (place, (game, stated)) in games.enumerate() {
        let Some(Strength(stated)) = stated else { continue };
        let [usual, weak] = [0.0, FAR_BELOW].map(|gap| {
            let prior = Curve::log_normal(stated - gap, FORM);
            (prior + game.log_likelihood).log_total() - prior.log_total()
        });
        let ratio = if game.is_quit { QUIT } else { (weak - usual).min(STRONGEST) };
        sum += (1.0 - SHARE + SHARE * ratio.exp()).ln();
        named.extend((ratio >= NAMED).then_some(place));
        if sum <= 0.0 {
            (sum, named) = (0.0, Vec::new());
        } else if sum > best.0 {
            best = (sum, named.clone());
        }
    }
    best
}
