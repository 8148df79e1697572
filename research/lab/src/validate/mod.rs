//! The validation page: a plan's players, screened by the code that users run.

mod altered;
mod page;
mod plan;

use anyhow::Result;
use kempelen::{
    Analyst, Game, Input, PlayerGames, Progress, Scope, ScreenOptions, Screening, Side, Store,
};

pub use self::plan::Group;
use self::plan::Kind;
use crate::evaluate::MoveFigures;

/// One row of a table: with the engine and without, or else without a stand-in and with one.
struct Row<T> {
    kind: Kind,
    title: String,
    results: [T; 2],
}

/// The text of the page. The first analyst has an engine, and the second has none.
pub fn validate(
    plan: &[Group],
    analysts: [&Analyst; 2],
    progress: &dyn Progress,
) -> Result<String> {
    let (mut screens, mut moves) = (Vec::new(), Vec::new());
    for group @ &Group { kind, .. } in plan {
        let mut store = Store::temporary()?;
        store.add(Input::files([&group.file]))?;
        let loaded = store.load(&Scope::players([&group.players]), progress)?;
        for (title, players) in group.rows(loaded.players())? {
            progress.note(&title);
            let few = &players[..group.with_engine.min(players.len())];
            let stand_ins = (kind == Kind::StandIns).then(|| altered::with_stand_ins(&players));
            let [first, second] = match &stand_ins {
                Some(both) => both.each_ref().map(|players| (analysts[1], &players[..])),
                None => [(analysts[0], few), (analysts[1], &players)],
            };
            if kind == Kind::Moves {
                let measure = |(analyst, players)| MoveFigures::measure(analyst, players);
                moves.push(Row { kind, title, results: [measure(first)?, measure(second)?] });
            } else {
                let screen = |(analyst, players)| screen(analyst, players, kind);
                screens.push(Row { kind, title, results: [screen(first)?, screen(second)?] });
            }
        }
    }
    Ok(page::write(analysts, &screens, &moves))
}

fn screen(analyst: &Analyst, players: &[PlayerGames], kind: Kind) -> Result<Vec<Screening>> {
    let mut options = ScreenOptions::default();
    (options.history, options.levels_only) = (true, true);
    let (alter, most): (fn(Side) -> Game, _) = match kind {
        Kind::Underrated => (altered::lowered, usize::MAX),
        Kind::Even => (altered::evenly_timed, altered::EVEN.0),
        _ => return Ok(analyst.screen_players(players, &options)?),
    };
    let players =
        Vec::from_iter(players.iter().filter(|own| kind != Kind::Even || own.sides.len() >= most));
    let games = players.iter().map(|player| {
        Vec::from_iter(player.sides.iter().take(most).map(|&side| (alter(side), side.1)))
    });
    let games = Vec::from_iter(games);
    let players = players.iter().zip(&games).map(|(&player, games)| PlayerGames {
        sides: games.iter().map(|(game, side)| (game, *side)).collect(),
        ..player.clone()
    });
    Ok(analyst.screen_players(&Vec::from_iter(players), &options)?)
}
