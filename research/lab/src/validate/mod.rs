//! The validation page: a plan's players, screened by the code that users run.

mod altered;
mod page;
mod plan;

use anyhow::Result;
use kempelen::{
    Analyst, Game, Input, PlayerGames, Progress, Scope, ScreenOptions, Screening, Side, Store,
};

use self::altered::Altered;
pub use self::plan::Group;
use self::plan::GroupKind;
use crate::evaluate::MoveFigures;

/// One row of a table: with the engine and without, or else without a stand-in and with one.
struct GroupResults<T> {
    kind: GroupKind,
    title: String,
    results: [T; 2],
}

/// The text of the page, with the table of [`evasion`](crate::evasion) if there is one. The first
/// analyst has an engine, and the second has none.
pub fn validate(
    plan: &[Group],
    analysts: [&Analyst; 2],
    evasion: Option<&str>,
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
            let [first, second] = [(analysts[0], few), (analysts[1], &players)];
            if kind == GroupKind::Moves {
                let measure = |(analyst, players)| MoveFigures::measure(analyst, players);
                moves.push(GroupResults {
                    kind,
                    title,
                    results: [measure(first)?, measure(second)?],
                });
                continue;
            }
            let [first, second] = if kind == GroupKind::StandIns {
                altered::with_stand_ins(&players).map(|own| screen_altered(analysts[1], &own))
            } else {
                [first, second].map(|(analyst, players)| screen_as(kind, analyst, players))
            };
            screens.push(GroupResults { kind, title, results: [first?, second?] });
        }
    }
    let page = page::write(analysts, &screens, &moves);
    Ok(page.replace("{evasion}", evasion.map_or("It was not measured for this page.", str::trim)))
}

fn screen_as(
    kind: GroupKind,
    analyst: &Analyst,
    players: &[PlayerGames],
) -> Result<Vec<Screening>> {
    let (alter, most): (fn(Side) -> Game, _) = match kind {
        GroupKind::Underrated => (altered::lowered, usize::MAX),
        GroupKind::Even => (altered::evenly_timed, altered::EVEN.0),
        _ => return screen(analyst, players),
    };
    let players = players.iter().filter(|own| kind != GroupKind::Even || own.sides.len() >= most);
    screen_altered(analyst, &Vec::from_iter(players.map(|own| Altered::new(own, most, alter))))
}

fn screen_altered(analyst: &Analyst, records: &[Altered]) -> Result<Vec<Screening>> {
    screen(analyst, &Vec::from_iter(records.iter().map(Altered::player)))
}

fn screen(analyst: &Analyst, players: &[PlayerGames]) -> Result<Vec<Screening>> {
    let mut options = ScreenOptions::default();
    options.history = true;
    Ok(analyst.screen_players(players, &options)?)
}
