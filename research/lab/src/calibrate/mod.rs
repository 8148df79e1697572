//! Calibration on real players.

pub mod behaviour;
mod empirical_null;
mod looks;
mod rating;
mod records;
mod sample;
mod screen;

use anyhow::{Result, ensure};
use kempelen::{
    Calibration, PlayerGames, Side,
    analysis::{GameAnalyser, GameAnalysis, HelpModel},
    screen::{Allowances, NullDistribution, SHORTEST_RECORD, ScreenCalibration},
};
use kempelen_engine::Engine;
use rayon::prelude::*;

use self::records::Recorder;
pub(crate) use self::{
    empirical_null::{ObservedRecord, TwoGroups},
    screen::Observation,
};
pub use self::{
    looks::long_record_figures,
    records::{Record, Records, origin, stated},
    sample::{SampleSize, draw_players, first_games},
    screen::{p_values, refit},
};
use crate::bank::{Bank, Filling};

/// With fewer players, an engine does not count as measured.
const FEWEST_BY_ANOTHER_ENGINE: usize = 10;

/// What a calibration is made from.
#[derive(Clone, Copy)]
pub struct CalibrationPlan<'a> {
    /// Real players whom the model never saw.
    pub players: &'a [PlayerGames<'a>],
    /// Real players whom it may have seen, for the scales and speeds that the others lack.
    pub spare: &'a [PlayerGames<'a>],
    /// The players whose think times are measured.
    pub with_clocks: &'a [PlayerGames<'a>],
    pub size: SampleSize,
    pub help: &'a HelpModel,
    /// The judges' answers. Only the games that it has are taken, and every judge in it is measured.
    pub bank: Option<&'a Bank>,
    /// Without a bank: more engines, and on how many of the players each is measured.
    pub other_engines: (&'a [Engine], usize),
    /// Keep this one's rating intervals, and fit only what screening needs.
    pub ratings_from: Option<&'a Calibration>,
    /// Keep this one's think times, stand-ins and underplay, in which no engine has a part.
    pub behaviour_from: Option<&'a Calibration>,
}

/// A calibration, and the likelihoods from which [`refit`] can fit its screen again.
pub fn calibrate(analyser: GameAnalyser, plan: CalibrationPlan) -> Result<(Calibration, Records)> {
    let (analyser, progress) =
        (GameAnalyser { help: Some(plan.help), ..analyser }, analyser.progress);
    ensure!(
        plan.ratings_from
            .is_none_or(|other| other.ratings().made_with == analyser.model_and_engine()),
        "the ratings to keep were calibrated with another model or engine"
    );
    ensure!(
        plan.behaviour_from
            .is_none_or(|other| other.ratings().made_with.model == analyser.model.fingerprint()),
        "the behaviour to keep was measured with another model"
    );
    let runs = sample::draw(plan.players, plan.spare, plan.size);
    ensure!(
        runs.len() >= screen::FEWEST_PLAYERS,
        "calibration needs {} rated players who have seven games at one speed",
        screen::FEWEST_PLAYERS
    );
    let players: Vec<_> = runs.iter().map(|run| run.player.clone()).collect();
    let ratings = match plan.ratings_from {
        Some(other) => other.ratings().clone(),
        None => {
            let analyses = first_pass(analyser, &players)?;
            let seasons = runs.iter().zip(&analyses).map(|(run, games)| (run, &games[..]));
            rating::calibrate(analyser.model_and_engine(), plan.players, &Vec::from_iter(seasons))?
        }
    };
    let behaviour = match plan.behaviour_from {
        Some(other) => other.screen().behaviour.clone(),
        None => behaviour::fit(
            GameAnalyser { engine: None, ..analyser },
            plan.players,
            plan.with_clocks,
        )?,
    };

    let recorder =
        Recorder { analyser, help: plan.help, clock: behaviour.clock.as_ref(), bank: None };
    let records = match (analyser.engine, plan.bank) {
        (None, _) => Records { honest: recorder.records(&players)?, ..Records::default() },
        (Some(engine), Some(bank)) => judged(recorder, (bank, engine.name()), &players)?,
        (Some(engine), None) => {
            let (folder, (others, few)) = (tempfile::tempdir()?, plan.other_engines);
            let mut bank = Bank::open(folder.path())?;
            let others = others.iter().map(|other| (other, &players[..few.min(players.len())]));
            for (judge, players) in [(engine, &players[..])].into_iter().chain(others) {
                bank.fill(
                    Filling { players, judge, budgets: &[], advisers: &[], advised: (1, 0) },
                    progress,
                )?;
            }
            judged(recorder, (&bank, engine.name()), &players)?
        }
    };
    // The bots' test is the same without an engine, and then rests on more players.
    let bots = analyser
        .engine
        .and(plan.behaviour_from)
        .map_or(0.0, |other| other.screen().allowances.bots);
    let base = ScreenCalibration {
        method: ScreenCalibration::method(&analyser),
        help: plan.help.clone(),
        allowances: Allowances { bots, ..Allowances::default() },
        players: 0,
        tail: NullDistribution::default(),
        coverage: Vec::new(),
        engines: Vec::new(),
        behaviour,
    };
    // The fit reads what is stored, so that it comes out the same from the file.
    let records = Records::from_bytes(&Records { origin: origin(&base), ..records }.to_bytes()?)?;
    Ok((Calibration::new(ratings, Some(refit(&base, &records, progress)?)), records))
}

fn first_pass(analyser: GameAnalyser, players: &[PlayerGames]) -> Result<Vec<Vec<GameAnalysis>>> {
    analyser.progress.begin("Analysing", players.iter().map(PlayerGames::moves).sum());
    let of_one = |sides: &[Side]| sides.iter().map(|&side| analyser.first_pass(side)).collect();
    Ok(players
        .par_iter()
        .with_max_len(1)
        .map(|own| of_one(&own.sides))
        .collect::<Result<_, _>>()?)
}

/// Of those players whom the bank has, by this engine and by its other judges.
fn judged(
    recorder: Recorder,
    (bank, engine): (&Bank, &str),
    players: &[PlayerGames],
) -> Result<Records> {
    let by = |engine, players| Recorder { bank: Some((bank, engine)), ..recorder }.records(players);
    let players = bank.judged_by(engine, players, SHORTEST_RECORD);
    let shared = bank
        .judges()
        .into_iter()
        .map(|other| (other, bank.judged_by(other, &players, SHORTEST_RECORD)));
    let shared =
        Vec::from_iter(shared.filter(|(other, players)| {
            *other != engine && players.len() >= FEWEST_BY_ANOTHER_ENGINE
        }));
    let others = shared.iter().map(|(other, players)| {
        let pairs = by(other, players)?.into_iter().zip(by(engine, players)?);
        Ok((other.to_string(), pairs.map(<[_; 2]>::from).collect()))
    });
    let (honest, others) = (by(engine, &players)?, others.collect::<Result<_>>()?);
    Ok(Records { origin: String::new(), engine: Some(engine.into()), honest, others })
}
