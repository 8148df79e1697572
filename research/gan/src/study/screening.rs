//! What Kempelen's own screen makes of the games that the machines played.

use anyhow::Result;
use kempelen::{
    Calibration, PlayerGames, ScreenOptions, Screening,
    analysis::GameAnalyser,
    screen::{Level, Reason, Screener},
};
use kempelen_games::Game;
use kempelen_lab::markdown::table;
use kempelen_model::Scale;
use rayon::prelude::*;
use shakmaty::Color;

use super::{
    estimate::mean,
    page::{ResultsPage, row},
    setup::GanStudy,
};

pub(super) const GAMES_A_PLAYER: usize = 5;
/// For a player with too few moves: below any threshold.
const NO_SCORE: f64 = f64::MIN;

/// One side of a game.
pub(super) type PlayedSide = (Game, Color);

/// Returns each column's scores: of each game, and of each player.
pub(super) fn report<'a>(
    study: &GanStudy,
    columns: impl Iterator<Item = (&'static str, &'a Vec<PlayedSide>)>,
    page: &mut ResultsPage,
) -> Result<Vec<[Vec<f64>; 2]>> {
    let (mut rows, mut scores) = (Vec::new(), Vec::new());
    for (name, sides) in columns {
        let [games, players] = [screen(study, sides, 1)?, screen(study, sides, GAMES_A_PLAYER)?];
        let shares = [
            mean(games.iter().map(|own| own.findings.score.is_none())),
            mean(players.iter().map(|own| own.findings.level >= Level::Watch)),
            mean(players.iter().map(|own| own.reasons.contains(&Reason::Bot))),
        ];
        rows.push(row(name, shares.map(|share| format!("{:.0}", 100.0 * share))));
        let score = |own: &Screening| own.findings.score.map_or(NO_SCORE, f64::from);
        scores.push([games, players].map(|all| all.iter().map(score).collect()));
    }
    let headings = [
        "Games of",
        "Single games without a score, %",
        "Flagged from five games, %",
        "As a bot, %",
    ];
    page.fill("levels", table(&headings, rows));
    Ok(scores)
}

/// Takes each run of so many games as one player's.
fn screen(study: &GanStudy, sides: &[PlayedSide], games: usize) -> Result<Vec<Screening>> {
    let players = sides.chunks(games).enumerate().map(|(number, sides)| PlayerGames {
        name: format!("{number:09}"),
        fide_id: None,
        scale: Scale::of(&sides[0].0),
        sides: sides.iter().map(|(game, colour)| (game, *colour)).collect(),
    });
    let GanStudy { engine, model, progress, .. } = *study;
    let (players, calibration) = (Vec::from_iter(players), Calibration::built_in(true));
    progress.begin("Analysing", players.iter().map(PlayerGames::moves).sum());
    let analyser = GameAnalyser { progress, ..GameAnalyser::new(model, Some(engine)) };
    let options = ScreenOptions::default();
    let screener = Screener::new(analyser, (calibration.ratings(), calibration.screen()), &options);
    players.par_iter().map(|player| Ok(screener.screen(player, None)?)).collect()
}
