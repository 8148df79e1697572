//! Thresholds for a site of one's own. A thousand players cannot refit the tail, but they settle how
//! much higher or lower its honest players score than those of the pool that it borrows.

use std::collections::HashSet;

use kempelen_engine::EngineError;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    calibration::ScreenCalibration,
    covariates::Stated,
    findings::FEWEST_MOVES,
    likelihood::GameLikelihood,
    record::stated,
    sequential::HORIZON,
    tail::{Composition, SHORTEST_RECORD},
    weighing::Weigher,
};
use crate::{analysis::GameAnalyser, players::PlayerGames, scale::ScaleTransform};

pub const PLAYERS_FOR_THRESHOLDS: usize = 1000;
/// They are matched at this share of the players, which is steadier than that of `watch`.
const MATCHED: f32 = 0.02;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OwnThresholds {
    /// The [fingerprint](ScreenCalibration::fingerprint) of the screen that they hold for.
    pub screen: String,
    pub players: usize,
    /// What is taken off a score.
    pub excess: f64,
}

impl OwnThresholds {
    /// `None` with too few players, or with an engine or a model that gives no levels.
    pub(crate) fn fit(
        (calibration, analyser): (&ScreenCalibration, GameAnalyser),
        players: &[PlayerGames],
        transform: ScaleTransform,
    ) -> Result<Option<OwnThresholds>, EngineError> {
        let rated = players.iter().filter(|own| !own.is_anonymous()).filter_map(PlayerGames::rated);
        let mut players = Vec::from_iter(rated.filter(|own| own.sides.len() >= SHORTEST_RECORD));
        let (Ok(engines), true) =
            (calibration.excess(&analyser), players.len() >= PLAYERS_FOR_THRESHOLDS)
        else {
            return Ok(None);
        };
        players.sort_by_cached_key(|own| xxhash_rust::xxh3::xxh3_64(own.name.as_bytes()));
        players.truncate(PLAYERS_FOR_THRESHOLDS);

        analyser.progress.begin("Measuring the thresholds", players.len() as u64);
        let weigher = Weigher {
            model: analyser.model,
            help: &calibration.help,
            clock: calibration.behaviour.clock.as_ref(),
        };
        let records = players.par_iter().with_max_len(1).map(|player| {
            let mut seen = HashSet::new();
            let games = player.sides.iter().take(HORIZON).map(|&side| {
                let judged = analyser.judged(side)?;
                Ok(weigher.weigh((side, stated(side, transform)), judged.as_deref(), |key| {
                    seen.insert(key)
                }))
            });
            games.collect::<Result<Vec<_>, _>>().inspect(|_| analyser.progress.advance(1))
        });
        let excess =
            excess(calibration, &records.collect::<Result<Vec<_>, EngineError>>()?) - engines;
        Ok(Some(OwnThresholds {
            screen: calibration.fingerprint(),
            players: players.len(),
            excess,
        }))
    }
}

/// What leaves just the [`MATCHED`] share of the records beyond that p-value at some look.
pub(super) fn excess(calibration: &ScreenCalibration, records: &[Vec<GameLikelihood>]) -> f64 {
    let highest = records.par_iter().map(|record| {
        let (mut test, mut so_far) = (calibration.allowances.start(), Composition::default());
        let strength = record.iter().map(|game| game.covariates.stated).find_map(Stated::tag);
        let looks = record.iter().filter_map(|game| {
            test.add(game);
            so_far.add(game);
            let threshold = calibration.score_at(MATCHED, &so_far.kinds(strength, HORIZON));
            (test.moves() >= FEWEST_MOVES).then(|| test.score() - threshold)
        });
        looks.fold(f64::MIN, f64::max)
    });
    let mut highest: Vec<_> = highest.collect();
    highest.sort_by(|a, b| b.total_cmp(a));
    (100.0 * highest[(MATCHED * highest.len() as f32) as usize].max(-1.0)).round() / 100.0
}
