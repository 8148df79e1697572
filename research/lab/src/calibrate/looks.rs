//! What false alarms come to in records that are longer than an event, with a look after every game.

use anyhow::{Result, ensure};
use kempelen::{
    Level, PlayerGames,
    analysis::GameAnalyser,
    screen::{HORIZON, ScreenCalibration},
};
use rayon::prelude::*;

use super::{first_games, records::Recorder, screen::smallest_p_value};
use crate::{bank::Bank, evaluate::share, markdown::table};

const LENGTHS: [usize; 4] = [HORIZON, 50, 100, 300];

/// A table in Markdown, from the players who have 50 games at one speed. With a bank, it takes the
/// games that its main judge has searched, and else it uses no engine.
pub fn long_record_figures(
    (analyser, calibration): (GameAnalyser, &ScreenCalibration),
    bank: Option<&Bank>,
    players: &[PlayerGames],
) -> Result<String> {
    let [_, fewest, .., games] = LENGTHS;
    let bank = bank.map(|bank| (bank, bank.main_judge()));
    let mut players = first_games(players, games);
    players.retain(|player| player.sides.len() >= fewest);
    if let Some((bank, engine)) = bank {
        players = bank.judged_by(engine, &players, fewest);
    }
    ensure!(!players.is_empty(), "no rated player has {fewest} games at one speed");
    let (help, clock) = (&calibration.help, calibration.behaviour.clock.as_ref());
    let records = Recorder { analyser, help, clock, bank }.records(&players)?;
    let smallest = |(length, online): (usize, bool)| -> Vec<f64> {
        let long = records.par_iter().filter(|own| own.len() >= length);
        long.filter(|own| own[0].covariates.is_online() == online)
            .map(|own| smallest_p_value(calibration, &own[..length], HORIZON))
            .collect()
    };
    let kinds = [false, true].into_iter().flat_map(|online| LENGTHS.map(|own| (own, online)));
    let rows = kinds.filter_map(|kind @ (length, online)| {
        let all = smallest(kind);
        let under = |limit: f32| share(all.iter().map(|&own| own < limit.into()));
        let place = if online { "online" } else { "over the board" };
        let first = [place.into(), length.to_string(), all.len().to_string()];
        (!all.is_empty()).then(|| [&first[..], &[Level::WATCH, Level::REVIEW].map(under)].concat())
    });
    let headings = ["played", "games", "players", "ever flagged", "ever a p-value under 0.001"];
    Ok(table(&headings, rows))
}
