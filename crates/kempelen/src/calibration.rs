use std::{borrow::Cow, io, path::Path, sync::LazyLock};

use serde::{Deserialize, Serialize};

use crate::{
    rating::{PoolCalibration, RatingCalibration},
    screen::ScreenCalibration,
};

const FORMAT: &str = "kempelen-calibration 9";
/// Their ratings and scales are read as they are. Their p-values are of another statistic.
const EARLIER_FORMATS: [&str; 6] = [
    "kempelen-calibration 3",
    "kempelen-calibration 4",
    "kempelen-calibration 5",
    "kempelen-calibration 6",
    "kempelen-calibration 7",
    "kempelen-calibration 8",
];

/// What real players look like through one model and one engine.
///
/// It turns likelihoods into rating intervals, and scores into p-values.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Calibration {
    format: String,
    #[serde(flatten)]
    ratings: RatingCalibration,
    /// `None` stands for the built-in one, so a user's own scale gains by every later release.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    screen: Option<ScreenCalibration>,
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

    /// Reads a file written by `kempelen calibrate` or `kempelen lab calibrate`.
    pub fn load(path: &Path) -> Result<Calibration, CalibrationError> {
        // Windows editors add a byte order mark.
        Calibration::parse(
            String::from_utf8_lossy(&kempelen_model::file::load(path)?)
                .trim_start_matches('\u{feff}'),
        )
    }

    fn parse(text: &str) -> Result<Calibration, CalibrationError> {
        #[derive(Deserialize)]
        struct Header {
            format: String,
        }

        let unreadable = |error: serde_json::Error| CalibrationError::Unreadable(error.to_string());
        let Header { format } = serde_json::from_str(text).map_err(unreadable)?;
        let Calibration { ratings, screen, .. } = if format == FORMAT {
            serde_json::from_str(text).map_err(unreadable)?
        } else if EARLIER_FORMATS.contains(&format.as_str()) {
            Calibration::new(serde_json::from_str(text).map_err(unreadable)?, None)
        } else {
            return Err(CalibrationError::Format(format));
        };
        let fits = |screen: &ScreenCalibration| {
            screen.is_sound() && screen.engines.is_empty() == ratings.made_with.engine.is_none()
        };
        if !ratings.is_sound() || !screen.as_ref().is_none_or(fits) {
            return Err(CalibrationError::Unreadable("a table is empty or out of range".into()));
        }
        Ok(Calibration::new(ratings, screen))
    }

    pub fn new(ratings: RatingCalibration, screen: Option<ScreenCalibration>) -> Calibration {
        let mut own = Calibration { format: FORMAT.into(), ratings, screen };
        own.drop_foreign_thresholds();
        own
    }

    /// Whether it weighs an engine's findings. Without an engine, its ratings would be too high.
    pub fn needs_engine(&self) -> bool {
        self.ratings.made_with.engine.is_some()
    }

    /// The text of a file for [`Calibration::load`].
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a calibration is plain data") + "\n"
    }

    /// A short name for all that shapes a rating, a score or a p-value.
    pub fn fingerprint(&self) -> String {
        format!(
            "{:016x}",
            xxhash_rust::xxh3::xxh3_64(
                serde_json::to_string(&(&self.ratings, self.screen()))
                    .expect("a calibration is plain data")
                    .as_bytes()
            )
        )
    }

    pub fn ratings(&self) -> &RatingCalibration {
        &self.ratings
    }

    pub fn screen(&self) -> &ScreenCalibration {
        let built_in = || Calibration::built_in(self.needs_engine()).screen.as_ref();
        self.screen.as_ref().or_else(built_in).expect("the built-in calibrations have a screen")
    }

    /// Those that were measured for another screen, such as an earlier release's.
    fn drop_foreign_thresholds(&mut self) {
        if self.ratings.pools.iter().any(|pool| pool.own_scale.is_some()) {
            let screen = self.screen().fingerprint();
            for own in self.ratings.pools.iter_mut().filter_map(|pool| pool.own_scale.as_mut()) {
                own.thresholds.take_if(|own| own.screen != screen || !own.excess.is_finite());
            }
        }
    }

    /// With `new` for every scale of its pool.
    pub(crate) fn with_pool(&self, new: PoolCalibration) -> Calibration {
        let (mut ratings, built_in) =
            (self.ratings.clone(), Calibration::built_in(self.needs_engine()));
        ratings.replace(new);
        Calibration::new(
            ratings,
            self.screen.clone().filter(|_| self.fingerprint() != built_in.fingerprint()),
        )
    }

    /// For a run without an engine. A user's own scales carry over to the built-in calibration.
    pub fn without_engine(&self) -> Cow<'_, Calibration> {
        if !self.needs_engine() {
            return Cow::Borrowed(self);
        }
        let mut quick = Cow::Borrowed(Calibration::built_in(false));
        for own in self.ratings.pools.iter().filter(|pool| pool.own_scale.is_some()) {
            let rating = Calibration::built_in(false).ratings.rater(own.scale).pool.rating.clone();
            quick.to_mut().ratings.replace(PoolCalibration { rating, ..own.clone() });
            quick.to_mut().drop_foreign_thresholds();
        }
        quick
    }
}

#[cfg(test)]
mod tests {
    use kempelen_model::Model;

    use super::*;
    use crate::analysis::GameAnalyser;

    #[test]
    fn the_built_in_calibrations_are_of_this_model_and_method() {
        for calibration in [false, true].map(Calibration::built_in) {
            assert_eq!(calibration.ratings.made_with.model, Model::built_in().fingerprint());
            assert_eq!(
                calibration.screen().method,
                ScreenCalibration::method(&GameAnalyser::new(Model::built_in(), None))
            );
        }
    }

    #[test]
    fn an_earlier_format_keeps_its_ratings_and_gets_the_built_in_screen() {
        let built_in = Calibration::built_in(false);
        let mut earlier = serde_json::to_value(built_in).unwrap();
        earlier["format"] = "kempelen-calibration 4".into();
        earlier["screen"]["help"] = serde_json::json!({"bots": []});
        let read = Calibration::parse(&earlier.to_string()).unwrap();
        assert_eq!(read.fingerprint(), built_in.fingerprint());
    }

    #[test]
    fn numbers_that_would_spoil_a_score_are_refused() {
        let whole = Calibration::built_in(true).to_json();
        assert_eq!(Calibration::parse(&whole).unwrap().to_json(), whole);
        for (field, wrong) in [
            ("allowances/persistence", 1e200),
            ("allowances/bots", -1.0),
            ("tail/threshold", -1e9),
            ("help/outcomes/0/0", 1e9),
        ] {
            let mut edited: serde_json::Value = serde_json::from_str(&whole).unwrap();
            *edited.pointer_mut(&format!("/screen/{field}")).unwrap() = wrong.into();
            assert!(Calibration::parse(&edited.to_string()).is_err(), "{field}");
        }
    }
}
