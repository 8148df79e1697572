use serde::Serialize;

use crate::{Level, Screening};

/// How many would reach each level in an event, on average, if all who have a level were honest.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct ByChance {
    pub players: usize,
    watch_or_review: f32,
    review: f32,
}

impl ByChance {
    pub fn among(players: &[Screening]) -> ByChance {
        let scored =
            players.iter().filter(|player| player.findings.level >= Level::Ordinary).count();
        let [watch_or_review, review] =
            [Level::WATCH, Level::REVIEW].map(|share| scored as f32 / (1.0 / share).round());
        ByChance { players: scored, watch_or_review, review }
    }

    pub fn sentence(self) -> String {
        let ByChance { players, watch_or_review, .. } = self;
        match watch_or_review {
            ..1.0 => "By chance alone, up to 1 honest player in 100 is flagged.".into(),
            many => format!(
                "By chance alone, about {many:.0} of {players} honest players would be flagged."
            ),
        }
    }
}
