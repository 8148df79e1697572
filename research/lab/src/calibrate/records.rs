//! The per-game likelihoods that a calibration is fitted to, as a small file. They hold no name and
//! no move, and let the fit be repeated without the games or an engine.

use std::array;

use anyhow::{Context, Result};
use kempelen::{
    curve::{Curve, POINTS, Strength},
    screen::{AFFINITIES, Covariates, GameLikelihood, HELPS},
};
use serde::{Deserialize, Serialize};

const FORMAT: &[u8] = b"kempelen-likelihoods 2\n";
/// In one unit of a log. Rounding moves a season's score by a few hundredths.
const STEPS: f64 = 16.0;
/// So far below its game's best, a likelihood might as well be zero.
const LOWEST_LOG: f64 = -30.0;
const CURVES: usize = AFFINITIES + HELPS.len();

/// One player's games in time order.
pub type Record = Vec<GameLikelihood>;

#[derive(Default)]
pub struct Records {
    /// The [method](kempelen::screen::ScreenCalibration::method) that they were made by.
    pub method: String,
    /// Real players, by each engine's name. The first has all of them, and each other the first few.
    pub honest: Vec<(Option<String>, Vec<Record>)>,
    /// Simulated players who took help.
    pub helped: Vec<Record>,
}

#[derive(Serialize, Deserialize)]
struct StoredGame {
    covariates: Covariates,
    moves: usize,
    clock: f32,
    /// Each curve's differences along the strengths, less those of the curve before.
    steps: Vec<i32>,
}

type Stored = (String, Vec<(Option<String>, Vec<Vec<StoredGame>>)>, Vec<Vec<StoredGame>>);

impl Records {
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let pack = |records: &[Record]| {
            records.iter().map(|games| games.iter().map(StoredGame::of).collect()).collect()
        };
        let honest =
            self.honest.iter().map(|(engine, records)| (engine.clone(), pack(records))).collect();
        let stored: Stored = (self.method.clone(), honest, pack(&self.helped));
        Ok([FORMAT, &zstd::encode_all(&postcard::to_stdvec(&stored)?[..], 15)?].concat())
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Records> {
        let body = bytes
            .strip_prefix(FORMAT)
            .context("it is no file of likelihoods that this version reads")?;
        let (method, honest, helped): Stored = postcard::from_bytes(&zstd::decode_all(body)?)?;
        let unpack = |records: Vec<Vec<StoredGame>>| -> Result<Vec<Record>> {
            records.iter().map(|games| games.iter().map(StoredGame::restore).collect()).collect()
        };
        let honest: Vec<_> = honest
            .into_iter()
            .map(|(engine, records)| Ok((engine, unpack(records)?)))
            .collect::<Result<_>>()?;
        honest.first().context("it holds no players")?;
        Ok(Records { method, honest, helped: unpack(helped)? })
    }
}

/// The median of a record's established strengths.
pub fn stated(record: &Record) -> Option<Strength> {
    let mut all: Vec<_> =
        record.iter().filter_map(|game| game.covariates.stated.established()).collect();
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    all.get(all.len() / 2).copied()
}

impl StoredGame {
    fn of(game: &GameLikelihood) -> StoredGame {
        let values = game.honest.iter().chain(&game.helped).flat_map(Curve::values);
        let mut steps: Vec<_> =
            values.map(|value| (value.ln().max(LOWEST_LOG) * STEPS).round() as i32).collect();
        for lag in [POINTS, 1] {
            (lag..steps.len()).rev().for_each(|n| steps[n] -= steps[n - lag]);
        }
        StoredGame {
            covariates: game.covariates,
            moves: game.moves,
            clock: game.clock as f32,
            steps,
        }
    }

    fn restore(&self) -> Result<GameLikelihood> {
        let mut steps =
            <[i32; CURVES * POINTS]>::try_from(&self.steps[..]).context("a game is damaged")?;
        for lag in [1, POINTS] {
            (lag..steps.len()).for_each(|n| steps[n] = steps[n].wrapping_add(steps[n - lag]));
        }
        let curve = |place: usize| {
            Curve::new(array::from_fn(|point| {
                (f64::from(steps[place * POINTS + point]) / STEPS).exp()
            }))
        };
        let (honest, helped) =
            (array::from_fn(curve), array::from_fn(|help| curve(AFFINITIES + help)));
        Ok(GameLikelihood {
            covariates: self.covariates,
            moves: self.moves,
            honest,
            helped,
            clock: self.clock.into(),
        })
    }
}
