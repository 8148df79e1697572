//! One player's games in time order, each with what counts in it. No later game bears on an earlier one.

use std::collections::HashSet;

use super::{
    calibration::ScreenCalibration,
    clock::ClockModel,
    covariates::{Covariates, Stated},
    likelihood::GameLikelihood,
    options::ScreenOptions,
};
use crate::{analysis::GameAnalysis, players::Side, scale::ScaleTransform};

pub(super) struct CountedGame<'a> {
    pub side: Side<'a>,
    /// Without the moves that the options or the player's earlier games set aside.
    pub analysis: GameAnalysis,
    pub likelihood: GameLikelihood,
    /// Of this game alone.
    pub score: f64,
}

/// Takes each side with its analysis, the earliest first.
pub(super) fn count<'a>(
    games: impl Iterator<Item = (Side<'a>, GameAnalysis)>,
    options: &ScreenOptions,
    transform: ScaleTransform,
    calibration: &ScreenCalibration,
) -> Vec<CountedGame<'a>> {
    let (mut seen, clock) = (HashSet::new(), calibration.behaviour.clock.as_ref());
    let count = |(side @ (game, _), mut analysis): (Side<'a>, GameAnalysis)| {
        let is_prepared = |ply| analysis.moves.iter().any(|m| m.ply == ply && !options.counts(m));
        analysis
            .think_times
            .retain(|own| own.number(game) >= options.from_move && !is_prepared(own.ply));
        // What a player has met before may be remembered, or was prepared.
        analysis.moves.retain(|m| options.counts(m) && seen.insert(m.position));
        let covariates = Covariates::of(game, stated(side, transform));
        let likelihood = likelihood_from(0, (side, &analysis), covariates, clock);
        let score = calibration.allowances.test([&likelihood]).score();
        CountedGame { side, analysis, likelihood, score }
    };
    games.map(count).collect()
}

/// Of the moves from the one with this number on.
pub(crate) fn likelihood_from(
    number: u32,
    ((game, _), analysis): (Side, &GameAnalysis),
    covariates: Covariates,
    clock: Option<&ClockModel>,
) -> GameLikelihood {
    let moves = || analysis.moves.iter().filter(|m| m.number >= number);
    let times = analysis.think_times.iter().filter(|own| own.number(game) >= number);
    let (times, plies) = (Vec::from_iter(times.copied()), moves().map(|m| m.ply));
    let times = clock.map(|clock| clock.evidence(game, &times, plies)).unwrap_or_default();
    GameLikelihood::of(&Vec::from_iter(moves().map(|m| &m.probabilities)), &times, covariates)
}

pub fn stated((game, color): Side, transform: ScaleTransform) -> Stated {
    let (player, tag) = (&game.players[color], transform.stated(game, color));
    match tag {
        _ if !transform.is_measured() => Stated::Unsettled(None),
        _ if player.provisional || player.junior => Stated::Unsettled(tag),
        Some(strength) => Stated::Established(strength),
        None => Stated::Missing,
    }
}
