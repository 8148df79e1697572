//! Calibration on real players whom the model never saw.

pub mod behaviour;
mod rating;
mod records;
mod sample;
mod screen;

use anyhow::{Result, ensure};
use kempelen::{
    Calibration, PlayerGames, ScaleTransform, ScreenOptions,
    analysis::{Analyser, GameAnalysis, HelpModel},
    screen::{ClockModel, Escalation, Fold, Hypotheses, NullDistribution, ScreenCalibration},
};
use kempelen_engine::Engine;
use rayon::prelude::*;

pub use self::{
    records::{Record, Records, stated},
    sample::{SampleSize, draw_players},
    screen::refit,
};

/// What a calibration is made from.
#[derive(Clone, Copy)]
pub struct CalibrationPlan<'a> {
    /// Real players whom the model never saw.
    pub players: &'a [PlayerGames<'a>],
    /// Real players whom it may have seen, for the scales and speeds that the others lack.
    pub spare: &'a [PlayerGames<'a>],
    /// Simulated players who took help.
    pub helped: &'a [PlayerGames<'a>],
    /// The players whose think times are measured.
    pub with_clocks: &'a [PlayerGames<'a>],
    pub size: SampleSize,
    pub help: &'a HelpModel,
    /// The fit starts from these, and they pick the games for the second stage. So where the fit
    /// ends far from them, it is best made again from its own result.
    pub start: &'a Hypotheses,
    /// More engines, and on how many of the players each is measured.
    pub other_engines: (&'a [Engine], usize),
    /// Keep this one's rating intervals, and fit only what screening needs.
    pub ratings_from: Option<&'a Calibration>,
    /// Keep this one's think times, stand-ins and underplay, in which no engine has a part.
    pub behaviour_from: Option<&'a Calibration>,
}

/// A calibration, and the likelihoods from which [`refit`] can fit its screen again.
pub fn calibrate(analyser: Analyser, plan: CalibrationPlan) -> Result<(Calibration, Records)> {
    let (analyser, progress) = (Analyser { help: Some(plan.help), ..analyser }, analyser.progress);
    ensure!(
        plan.ratings_from
            .is_none_or(|other| other.ratings().made_with == analyser.model_and_engine()),
        "the ratings to keep were calibrated with another model or engine"
    );
    ensure!(
        plan.behaviour_from
            .is_none_or(|other| other.screen().method == ScreenCalibration::method(&analyser)),
        "the behaviour to keep was measured with another model or method"
    );
    let runs = sample::draw(plan.players, plan.spare, plan.size);
    ensure!(
        runs.len() >= screen::FEWEST_PLAYERS,
        "calibration needs {} rated players who have seven games at one speed",
        screen::FEWEST_PLAYERS
    );
    let players: Vec<_> = runs.iter().map(|run| run.player.clone()).collect();
    let analyses = first_pass(analyser, &players)?;
    let seasons = runs.iter().zip(&analyses).map(|(run, games)| (run, &games[..]));
    let ratings = match plan.ratings_from {
        Some(other) => other.ratings().clone(),
        None => rating::calibrate(
            analyser.model_and_engine(),
            plan.players,
            &seasons.collect::<Vec<_>>(),
        )?,
    };

    let behaviour = match plan.behaviour_from {
        Some(other) => other.screen().behaviour.clone(),
        None => {
            behaviour::fit(Analyser { engine: None, ..analyser }, plan.players, plan.with_clocks)?
        }
    };
    let (hypotheses, clock) = (plan.start.clone(), behaviour.clock.as_ref());
    let (engine, (others, few)) = (analyser.model_and_engine().engine, plan.other_engines);
    let mut honest = vec![(engine, fold(analyser, (&hypotheses, clock), &players, analyses)?)];
    let from_scratch = |analyser, players: &[PlayerGames]| {
        fold(analyser, (&hypotheses, clock), players, first_pass(analyser, players)?)
    };
    for engine in others {
        let records = from_scratch(
            Analyser { engine: Some(engine), ..analyser },
            &players[..few.min(players.len())],
        )?;
        honest.push((Some(engine.name().into()), records));
    }
    let method = ScreenCalibration::method(&analyser);
    let records =
        Records { method: method.clone(), honest, helped: from_scratch(analyser, plan.helped)? };
    // The fit reads what is stored, so that it comes out the same from the file.
    let records = Records::from_bytes(&records.to_bytes()?)?;

    let base = ScreenCalibration {
        method,
        help: plan.help.clone(),
        hypotheses,
        escalation: Escalation::default(),
        players: 0,
        rated: NullDistribution::default(),
        unrated: NullDistribution::default(),
        coverage: Vec::new(),
        engines: Vec::new(),
        behaviour,
    };
    Ok((Calibration::new(ratings, Some(refit(&base, &records, progress)?)), records))
}

fn first_pass(analyser: Analyser, players: &[PlayerGames]) -> Result<Vec<Vec<GameAnalysis>>> {
    let sides = players.iter().flat_map(|player| &player.sides);
    analyser
        .progress
        .begin("Analysing", sides.map(|&(game, side)| game.plies_of(side).count() as u64).sum());
    Ok(players
        .par_iter()
        .with_max_len(1)
        .map(|player| analyser.first_pass(&player.sides))
        .collect::<Result<_, _>>()?)
}

/// By the very fold that a screen makes.
fn fold(
    analyser: Analyser,
    (hypotheses, clock): (&Hypotheses, Option<&ClockModel>),
    players: &[PlayerGames],
    analyses: Vec<Vec<GameAnalysis>>,
) -> Result<Vec<Record>> {
    analyser.progress.begin("Folding games", players.len() as u64);
    let (options, escalation) = (&ScreenOptions::default(), Escalation::default());
    let records = players.par_iter().zip(analyses).with_max_len(1).map(|(player, analyses)| {
        let fold = Fold {
            analyser,
            hypotheses,
            escalation,
            clock,
            transform: ScaleTransform { scale: player.scale, own: None },
            options,
            ignores_marks: false,
        };
        let games = fold.run(player.sides.iter().copied().zip(analyses))?;
        analyser.progress.advance(1);
        Ok(games.into_iter().map(|game| game.likelihood).collect())
    });
    records.collect()
}
