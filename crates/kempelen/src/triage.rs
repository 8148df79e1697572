//! Which players of a screen get the engine, and which keep their levels.

use std::{borrow::Cow, iter::Sum};

use kempelen_engine::EngineError;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    analysis::GameAnalyser,
    calibration::Calibration,
    case::Case,
    note::Note,
    players::{PlayerGames, Side},
    progress::Uncounted,
    screen::{Effort, Level, ScreenOptions, Screener, Screening, Unmeasured},
};

/// Among fewer players, a quarter may really have had help.
pub(crate) const FEWEST_FOR_A_SHARE: usize = 12;
/// An honest field's median p-value is a half, or a third if a quarter of the field had help.
const UNUSUAL: f32 = 0.15;

/// Results stand out from so many standard deviations over what the ratings expect.
const GOOD_RESULTS: f64 = 1.645;
/// One player in so many is taken by lot, which is drawn anew with each game.
const BY_LOT: u64 = 10;

/// The points that a player scored beyond what the ratings expect, with their variance.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Surprise(f32, f32);

impl Surprise {
    pub fn of((game, side): Side) -> Surprise {
        let ratings = game.players[side].rating.zip(game.players[!side].rating);
        let Some(((own, other), result)) = ratings.zip(game.result) else {
            return Surprise::default();
        };
        let expected = 1.0 / (1.0 + 10f32.powf((f32::from(other) - f32::from(own)) / 400.0));
        let points = result.winner().map_or(0.5, |winner| f32::from(winner == side));
        Surprise(points - expected, expected * (1.0 - expected))
    }

    pub fn z_score(self) -> f64 {
        (self.0 / self.1.max(0.25).sqrt()).into()
    }
}

impl Sum for Surprise {
    fn sum<I: Iterator<Item = Surprise>>(all: I) -> Surprise {
        all.fold(Surprise::default(), |sum, own| Surprise(sum.0 + own.0, sum.1 + own.1))
    }
}

/// By their results or by lot. All of such a player's games are judged, so their figures are a whole
/// screen's, and the choice can only spare a flag.
pub(crate) fn stands_out(player: &PlayerGames) -> bool {
    let moves =
        player.sides.last().map(|(game, side)| format!("{side} {}", game.uci_moves().concat()));
    player.sides.iter().copied().map(Surprise::of).sum::<Surprise>().z_score() >= GOOD_RESULTS
        || xxh3_64(moves.unwrap_or_default().as_bytes()).is_multiple_of(BY_LOT)
}

pub(crate) struct Triage<'a> {
    /// Without an engine, if this screen uses none.
    pub analyser: GameAnalyser<'a>,
    calibration: &'a Calibration,
    without_engine: Cow<'a, Calibration>,
    options: &'a ScreenOptions,
}

impl<'a> Triage<'a> {
    pub fn new(
        analyser: GameAnalyser<'a>,
        calibration: &'a Calibration,
        options: &'a ScreenOptions,
    ) -> Triage<'a> {
        let wants_engine = calibration.needs_engine() && options.effort != Effort::Quick;
        let analyser =
            GameAnalyser { engine: analyser.engine.filter(|_| wants_engine), ..analyser };
        Triage { analyser, calibration, without_engine: calibration.without_engine(), options }
    }

    /// The one that goes with the analyser.
    pub fn calibration(&self) -> &Calibration {
        if self.analyser.engine.is_some() { self.calibration } else { &self.without_engine }
    }

    /// The signature of the analyses that every player needs.
    pub fn signature(&self) -> String {
        let is_quick = self.options.triage.is_some();
        let calibration = if is_quick { &self.without_engine } else { self.calibration() };
        let (engine, help) =
            (self.analyser.engine.filter(|_| !is_quick), &calibration.screen().help);
        GameAnalyser { engine, help: Some(help), ..self.analyser }.signature()
    }

    /// Says who got the engine, if not everyone could.
    pub fn note(&self, screened: &[Screening]) -> Option<Note> {
        let limit = self.limit()?.to_string();
        let searched = screened.iter().filter(|player| player.effort != Effort::Quick);
        Some(Note::Triage { limit, players: searched.map(|player| player.name.clone()).collect() })
    }

    fn limit(&self) -> Option<f32> {
        self.options.triage.filter(|_| self.analyser.engine.is_some())
    }

    pub fn screen(
        &self,
        player: &PlayerGames,
        case: Option<&Case>,
    ) -> Result<Screening, EngineError> {
        let screen = |analyser: GameAnalyser, calibration: &Calibration| {
            let calibrations = (calibration.ratings(), calibration.screen());
            Screener::new(analyser, calibrations, self.options).screen(player, case)
        };
        let Some(limit) = self.limit().filter(|_| case.is_none_or(|own| own.status.is_closed()))
        else {
            return screen(self.analyser, self.calibration());
        };
        let quick = screen(GameAnalyser { engine: None, ..self.analyser }, &self.without_engine)?;
        if player.is_anonymous() || !quick.is_in_doubt(limit) {
            return Ok(quick);
        }
        let progress = &Uncounted(self.analyser.progress);
        screen(GameAnalyser { progress, ..self.analyser }, self.calibration)
    }
}

/// Takes the flagged players' levels away if [`many_are_flagged`].
pub(crate) fn withhold_if_many_are_flagged(all: &mut [Screening]) -> Option<Note> {
    let levelled = all.iter().filter(|player| player.findings.level > Level::NotMeasured);
    let note = many_are_flagged(levelled.filter_map(|player| player.findings.p_value))?;
    let flagged = all.iter_mut().filter(|player| player.findings.level.is_flagged());
    flagged.for_each(|player| player.withhold(&Unmeasured::Field));
    Some(note)
}

/// Whether a whole field stands out, by the p-values of all who have a level: a quarter are flagged,
/// and the median player is unusual too. Wrong input shifts everyone, and help only those who took it.
pub(crate) fn many_are_flagged(p_values: impl Iterator<Item = f32>) -> Option<Note> {
    let p_values = Vec::from_iter(p_values);
    let under = |limit| p_values.iter().filter(|&&p_value| p_value < limit).count();
    let (flagged, players) = (under(Level::WATCH), p_values.len());
    let are_many = players >= FEWEST_FOR_A_SHARE && 4 * flagged >= players;
    (are_many && 2 * under(UNUSUAL) > players).then_some(Note::ManyFlagged { flagged, players })
}
