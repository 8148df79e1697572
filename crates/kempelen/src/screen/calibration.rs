//! What turns moves into scores and scores into p-values, and for whom that was measured.

use std::fmt;

use kempelen_games::{Pool, Speed};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    behaviour::Behaviour,
    findings::Findings,
    likelihood::GameLikelihood,
    sequential::{Allowances, SequentialTest},
    stylometry::Stylometry,
    tail::{LONGEST_MEASURED, NullDistribution, RecordKind, SHORTEST_RECORD},
    underplay::Underplay,
};
use crate::{
    analysis::{GameAnalyser, HelpModel},
    curve::Strength,
};

/// Looks count in full from this share of the event on, since most opens end after nine rounds. An
/// earlier one counts this power of its share of that. As with O'Brien and Fleming's boundary, most
/// of the false alarms are kept for the later looks, which can find more.
const SPENDING: (f64, f64) = (0.75, 0.5);

/// All that shapes a score or a p-value, as `kempelen lab calibrate` measured it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ScreenCalibration {
    /// The [fingerprint](ScreenCalibration::method) of what lies in the program and its model.
    pub method: String,
    pub help: HelpModel,
    pub allowances: Allowances,
    /// How many real players the tail rests on. No p-value is under one in so many.
    pub players: usize,
    pub tail: NullDistribution,
    pub coverage: Vec<Coverage>,
    /// The first is the one that all was fitted with. Empty for a screen without an engine.
    pub engines: Vec<MeasuredEngine>,
    pub behaviour: Behaviour,
}

/// The games and players of one pool that false alarms were measured on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Coverage {
    pub pool: Pool,
    pub speeds: Vec<Speed>,
    pub strengths: [f64; 2],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MeasuredEngine {
    pub name: String,
    pub players: usize,
    /// How much higher the same honest players score with it. That is taken off before the p-value.
    pub excess: f64,
}

/// Why a player gets no level.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "String")]
#[non_exhaustive]
pub enum Unmeasured {
    Model,
    Engine(String),
    Speed(Speed),
    Correspondence,
    Rating,
    /// The games were picked by someone who had seen them.
    Picked,
    /// So many of a field stand out that its tags are more likely wrong than its players helped.
    Field,
}

impl ScreenCalibration {
    /// Changes with the model's weights, the opening book, the searches and the hypotheses.
    pub fn method(analyser: &GameAnalyser) -> String {
        let all = format!(
            "{} {:?} {SPENDING:?} {SHORTEST_RECORD} {LONGEST_MEASURED} {:?} {}",
            GameAnalyser::method(),
            SequentialTest::method(),
            [Findings::method(), Stylometry::method(), Underplay::method()],
            analyser.model.fingerprint()
        );
        format!("{:016x}", xxh3_64(all.as_bytes()))
    }

    /// Changes with anything in it.
    pub fn fingerprint(&self) -> String {
        format!("{:016x}", xxh3_64(&serde_json::to_vec(self).expect("a calibration is plain data")))
    }

    /// Against whichever of some kinds of record score highest, and before the floor.
    pub fn p_value(&self, score: f64, kinds: &[RecordKind]) -> f64 {
        let weight = |kind: RecordKind| (kind.progress / SPENDING.0).min(1.0).powf(SPENDING.1);
        let share = |&kind| self.tail.survival(score, kind).powf(weight(kind));
        // A score that is no number must not count against anyone.
        let highest = kinds.iter().map(share).reduce(f64::max).filter(|own| !own.is_nan());
        highest.unwrap_or(1.0).powf(1.0 - self.allowances.looks)
    }

    /// The score at which the p-value falls to `limit`, by bisection.
    pub fn score_at(&self, limit: f32, kinds: &[RecordKind]) -> f64 {
        let (mut low, mut high) = (self.tail.lowest, self.tail.threshold + 1000.0);
        while high - low > 0.01 {
            let middle = low.midpoint(high);
            *(if self.p_value(middle, kinds) < limit.into() { &mut high } else { &mut low }) =
                middle;
        }
        high
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.behaviour.tails().chain([&self.tail]).all(NullDistribution::is_sound)
            && (0.0..=1.0).contains(&self.allowances.persistence)
            && (0.0..1.0).contains(&self.allowances.looks)
            && self.allowances.bots >= 0.0
            && self.help.is_sound()
            && self.players > 1
    }

    /// Whether it was made with this analyser's model and method.
    pub(super) fn is_of(&self, analyser: &GameAnalyser) -> bool {
        self.method == ScreenCalibration::method(analyser)
    }

    /// What to take off a score. A release of Stockfish between two that were measured counts as
    /// the worse of the two.
    pub(super) fn excess(&self, analyser: &GameAnalyser) -> Result<f64, Unmeasured> {
        if !self.is_of(analyser) {
            return Err(Unmeasured::Model);
        }
        let Some(name) = analyser.engine.map(|engine| engine.name()) else { return Ok(0.0) };
        self.excess_of(name).ok_or_else(|| Unmeasured::Engine(name.into()))
    }

    fn excess_of(&self, name: &str) -> Option<f64> {
        if let Some(same) = self.engines.iter().find(|engine| engine.name == name) {
            return Some(same.excess);
        }
        let own = release(name)?;
        let known = || {
            self.engines.iter().filter_map(|engine| Some((release(&engine.name)?, engine.excess)))
        };
        let older = known().filter(|&(other, _)| other <= own).max_by_key(|&(other, _)| other)?;
        let newer = known().filter(|&(other, _)| other >= own).min_by_key(|&(other, _)| other)?;
        Some(older.1.max(newer.1))
    }

    /// A few games of another speed among many do not take a player's level away.
    pub(super) fn covers<'a>(
        &self,
        games: impl Iterator<Item = &'a GameLikelihood>,
        stated: Option<Strength>,
    ) -> Result<(), Unmeasured> {
        let (mut all, mut outside, mut reason) = (0, 0, Unmeasured::Rating);
        for &GameLikelihood { covariates, moves, .. } in games {
            let pool = covariates.scale.pool();
            let known = self
                .coverage
                .iter()
                .find(|known| known.pool == pool && known.speeds.contains(&covariates.speed));
            all += moves;
            match known.map(|known| known.strengths) {
                None => (outside, reason) = (outside + moves, Unmeasured::Speed(covariates.speed)),
                Some([low, high]) if stated.is_some_and(|own| own.0 < low || own.0 > high) => {
                    outside += moves
                }
                Some(_) => {}
            }
        }
        if 5 * outside > all { Err(reason) } else { Ok(()) }
    }
}

/// The version of a release of Stockfish. Its builds for JavaScript search as the native ones do.
fn release(name: &str) -> Option<(u16, u16)> {
    let version = name
        .strip_prefix("Stockfish ")?
        .trim_end_matches(" Multithreaded")
        .trim_end_matches(" WASM");
    let (major, minor) = version.split_once('.').unwrap_or((version, "0"));
    major.parse().ok().zip(minor.parse().ok())
}

impl fmt::Display for Unmeasured {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let lead = "False alarms were not measured";
        match self {
            Unmeasured::Model => write!(f, "{lead} with this model; `kempelen lab calibrate` measures them."),
            Unmeasured::Engine(name) => write!(f, "{lead} with {name}; use Stockfish 17.1."),
            Unmeasured::Speed(speed) => write!(f, "{lead} on {speed} games of this pool."),
            Unmeasured::Correspondence => write!(f, "{lead} on correspondence games."),
            Unmeasured::Rating => write!(f, "{lead} at this rating; check that it is right."),
            Unmeasured::Picked => f.write_str("The games were picked by someone who had seen them, so nobody can tell how rare they are."),
            Unmeasured::Field => f.write_str("So much of the field stands out that the input is probably wrong; check its speed, pool and ratings."),
        }
    }
}

impl From<Unmeasured> for String {
    fn from(reason: Unmeasured) -> String {
        reason.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Calibration, screen::Composition};

    #[test]
    fn a_score_that_is_no_number_is_ordinary() {
        let kinds = Composition::default().kinds(Some(Strength(1900.0)), 12);
        assert_eq!(Calibration::built_in(true).screen().p_value(f64::NAN, &kinds), 1.0);
    }

    #[test]
    fn only_releases_among_the_measured_ones_get_a_level() {
        let mut calibration = Calibration::built_in(true).screen().clone();
        let measured =
            [("Stockfish 17.1", 0.0), ("Stockfish 15.1", 0.4), ("Stockfish 19 WASM", 0.1)];
        calibration.engines = measured
            .map(|(name, excess)| MeasuredEngine { name: name.into(), players: 1, excess })
            .into();
        for (name, excess) in [("17.1", 0.0), ("16", 0.4), ("17", 0.4), ("18", 0.1), ("19", 0.1)] {
            assert_eq!(calibration.excess_of(&format!("Stockfish {name}")), Some(excess));
        }
        for name in [
            "Stockfish 14.1",
            "Stockfish 190",
            "Stockfish 19 Lite WASM",
            "Stockfish dev-2025",
            "Toga II 3.0",
        ] {
            assert_eq!(calibration.excess_of(name), None);
        }
    }
}
