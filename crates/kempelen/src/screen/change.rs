//! Whether one person played a whole record, and where it changed if not.

use serde::Serialize;

use super::{
    calibration::ScreenCalibration,
    record::CountedGame,
    stylometry::{Aspect, SHORTEST_TESTED, splits},
};
use crate::{
    players::PlayerGames,
    rating::{Estimate, Rater},
};

/// Where a player's games change most. People learn openings and improve, so it has no part in the
/// level.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The first game after it. The true start may lie a few games either way.
    pub index: usize,
    pub date: Option<String>,
    /// The share of real players whose record changes as much; under 0.01.
    pub p_value: f32,
    /// What changed, the most telling first.
    pub aspects: Vec<Aspect>,
    pub before: Stretch,
    pub after: Stretch,
}

/// The games on one side of a change.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Stretch {
    pub games: usize,
    #[serde(flatten)]
    pub estimate: Estimate,
    /// The mean of the games' own scores.
    pub mean_score: f32,
}

/// The likeliest point of change, however ordinary it is.
pub(super) struct Split {
    pub p_value: f32,
    /// How many games come before it.
    games: usize,
    aspects: Vec<Aspect>,
}

impl Split {
    /// `None` for a short record, or one of a kind that was not measured.
    pub fn find(
        calibration: &ScreenCalibration,
        player: &PlayerGames,
        games: &[CountedGame],
    ) -> Option<Split> {
        let model =
            calibration.behaviour.stylometry(player).filter(|_| games.len() >= SHORTEST_TESTED)?;
        let profiles = Vec::from_iter(games.iter().map(|game| &game.analysis.profile));
        let (score, split) = model.scan(&profiles, &player.sides)?;
        let p_value = model.scanned.p_value_of_record(score, player, model.players);
        let (compared, _) = splits(&profiles).find(|own| own.1 == split)?;
        let aspects = model.contrast(compared, split, &player.sides).aspects();
        Some(Split { p_value, games: split, aspects })
    }

    /// `scores` are each game's own.
    pub fn change(self, games: &[CountedGame], scores: &[f32], rater: Rater) -> Change {
        let [before, after] = [0..self.games, self.games..games.len()].map(|range| Stretch {
            games: range.len(),
            estimate: rater
                .estimate(games[range.clone()].iter().map(|game| &game.analysis.likelihoods)),
            mean_score: scores[range.clone()].iter().sum::<f32>() / range.len() as f32,
        });
        let (first, Split { p_value, aspects, .. }) = (games[self.games].side.0, self);
        let date = first.date.map(|date| date.to_string());
        Change { index: first.index, date, p_value, aspects, before, after }
    }
}
