use std::{collections::BTreeSet, fs, io, path::Path, sync::LazyLock};

use kempelen_engine::Engine;
use kempelen_games::Speed;
use kempelen_model::{Model, Scale};
use serde::{Deserialize, Serialize};

use crate::{
    Field,
    rating::{Prior, RatingFit},
    screening::HonestScores,
};

const FORMAT: &str = "kempelen-calibration 1";

/// What real players whom the model never saw look like through one model and one engine.
///
/// It turns likelihoods into rating intervals, and scores into p-values.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Calibration {
    format: String,
    /// The model's fingerprint.
    model: String,
    engine: Option<String>,
    /// Never empty. The first stands in for scales that have none of their own.
    pools: Vec<PoolCalibration>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PoolCalibration {
    pub scale: Scale,
    /// The scale whose `rating` and `honest` these are, if this one had too few players.
    pub borrowed_from: Option<Scale>,
    /// The speeds that make up a fair share of the games.
    pub speeds: Vec<Speed>,
    pub prior: Prior,
    pub rating: RatingFit,
    /// From short runs of games to long ones; never empty.
    pub honest: Vec<HonestScores>,
}

/// Why a calibration file cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CalibrationError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a whole calibration file ({0})")]
    Unreadable(String),
    #[error("its format is {0:?}, and this version of Kempelen reads {FORMAT:?}")]
    Format(String),
}

impl Calibration {
    /// The built-in model's calibration, for use with Stockfish or without an engine.
    pub fn built_in(with_engine: bool) -> &'static Calibration {
        static BOTH: LazyLock<[Calibration; 2]> = LazyLock::new(|| {
            [
                include_str!("../calibration/no-engine.json"),
                include_str!("../calibration/stockfish.json"),
            ]
            .map(|text| Calibration::parse(text).expect("the built-in calibrations are whole"))
        });
        &BOTH[usize::from(with_engine)]
    }

    /// Reads a file written by `kempelen lab calibrate`.
    pub fn load(path: &Path) -> Result<Calibration, CalibrationError> {
        // Windows editors add a byte order mark.
        Calibration::parse(fs::read_to_string(path)?.trim_start_matches('\u{feff}'))
    }

    fn parse(text: &str) -> Result<Calibration, CalibrationError> {
        #[derive(Deserialize)]
        struct Header {
            format: String,
        }

        let unreadable = |error: serde_json::Error| CalibrationError::Unreadable(error.to_string());
        let Header { format } = serde_json::from_str(text).map_err(unreadable)?;
        if format != FORMAT {
            return Err(CalibrationError::Format(format));
        }
        let calibration: Calibration = serde_json::from_str(text).map_err(unreadable)?;
        if calibration.pools.is_empty() || !calibration.pools.iter().all(PoolCalibration::is_sound)
        {
            return Err(CalibrationError::Unreadable("a table is empty or out of range".into()));
        }
        Ok(calibration)
    }

    #[doc(hidden)]
    pub fn new(model: &Model, engine: Option<&Engine>, pools: Vec<PoolCalibration>) -> Calibration {
        let engine = engine.map(|engine| engine.name().to_owned());
        Calibration { format: FORMAT.into(), model: model.fingerprint().into(), engine, pools }
    }

    pub(crate) fn of(&self, scale: Scale) -> &PoolCalibration {
        let own = self.pools.iter().find(|pool| pool.scale == scale.as_learned());
        let sibling = || self.pools.iter().find(|pool| pool.scale.pool() == scale.pool());
        own.or_else(sibling).unwrap_or(&self.pools[0])
    }

    /// Whether it was measured with this model and an engine of this name.
    pub(crate) fn is_for(&self, model: &Model, engine: Option<&Engine>) -> bool {
        self.model == model.fingerprint() && self.engine.as_deref() == engine.map(Engine::name)
    }

    pub(crate) fn caveats(
        &self,
        model: &Model,
        engine: Option<&Engine>,
        field: &Field,
    ) -> Vec<String> {
        let mut differences = BTreeSet::new();
        if self.model != model.fingerprint() {
            differences.insert("with other model weights than these".to_owned());
        }
        let (then, now) = (self.engine.as_deref(), engine.map(Engine::name));
        if then != now {
            let [then, now] = [then, now].map(|name| name.unwrap_or("no engine"));
            differences.insert(format!("with {then}, and this run has {now}"));
        }
        for entrant in &field.entrants {
            let (scale, pool) = (entrant.scale, self.of(entrant.scale));
            let source = pool.borrowed_from.unwrap_or(pool.scale);
            if source != scale.as_learned() {
                differences.insert(format!("on players of {source}, not of {scale}"));
            }
            let speeds = entrant.sides.iter().map(|(game, _)| game.speed.value);
            for speed in speeds.filter(|speed| !pool.speeds.contains(speed)) {
                differences.insert(format!("on few or no {speed} games of {scale}"));
            }
        }
        let caveat = |how| {
            format!("Intervals and p-values are rougher than stated: they were measured {how}.")
        };
        differences.into_iter().map(caveat).collect()
    }
}

impl PoolCalibration {
    fn is_sound(&self) -> bool {
        let sound =
            |table: &HonestScores| table.moves > 0 && table.tail > 0.0 && table.scores.is_sorted();
        self.prior.spread > 0.0
            && self.rating.stages.iter().all(|trust| trust.half_life > 0.0)
            && !self.honest.is_empty()
            && self.honest.iter().all(sound)
            && self.honest.is_sorted_by_key(|table| table.moves)
    }
}
