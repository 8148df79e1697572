//! The validation page: a plan's players, screened by the code that users run.

mod altered;
mod checkpoint;
mod page;
mod plan;
mod tally;

use anyhow::Result;
use kempelen::{Analyst, Game, Input, PlayerGames, Progress, Scope, ScreenOptions, Side, Store};
use serde::{Deserialize, Serialize};

use self::{altered::Altered, plan::GroupKind, tally::Tally};
pub use self::{checkpoint::Checkpoint, plan::Group};
use crate::evaluate::MoveFigures;

/// One row of a table.
#[derive(Clone, Deserialize, Serialize)]
struct Row {
    kind: GroupKind,
    title: String,
    /// With the engine and without, or else without a stand-in and with one.
    tallies: [Tally; 2],
}

/// The text of the page, with the table of [`evasion`](crate::evasion) if there is one. The first
/// analyst has an engine, and the second has none.
pub fn validate(
    (plan, checkpoint): (&[Group], Checkpoint),
    analysts: [&Analyst; 2],
    evasion: Option<&str>,
    progress: &dyn Progress,
) -> Result<String> {
    let rows = checkpoint.rows(plan, analysts, |group| measure(group, analysts, progress))?;
    let page = page::write(analysts, &rows);
    Ok(page.replace("{evasion}", evasion.map_or("It was not measured for this page.", str::trim)))
}

fn measure(
    group @ &Group { kind, .. }: &Group,
    [with, without]: [&Analyst; 2],
    progress: &dyn Progress,
) -> Result<Vec<Row>> {
    let mut store = Store::temporary()?;
    store.add(Input::files([&group.file]))?;
    let loaded = store.load(&Scope::players([&group.players]), progress)?;
    let rows = group.rows(loaded.players())?.into_iter().map(|(title, players)| {
        progress.note(&title);
        let few = &players[..group.with_engine.unwrap_or(usize::MAX).min(players.len())];
        let [first, second] = if kind == GroupKind::StandIns {
            altered::with_stand_ins(&players).map(|own| screen_altered(without, &own))
        } else {
            [(with, few), (without, &players)].map(|(analyst, own)| tally(kind, analyst, own))
        };
        Ok(Row { kind, title, tallies: [first?, second?] })
    });
    rows.collect()
}

fn tally(kind: GroupKind, analyst: &Analyst, players: &[PlayerGames]) -> Result<Tally> {
    let (alter, most): (fn(Side) -> Game, _) = match kind {
        GroupKind::Underrated => (altered::lowered, usize::MAX),
        GroupKind::Even => (altered::evenly_timed, altered::EVEN.0),
        GroupKind::Moves => return Ok(Tally::of_moves(&MoveFigures::measure(analyst, players)?)),
        _ => return screen(analyst, players),
    };
    let players = players.iter().filter(|own| kind != GroupKind::Even || own.sides.len() >= most);
    screen_altered(analyst, &Vec::from_iter(players.map(|own| Altered::new(own, most, alter))))
}

fn screen_altered(analyst: &Analyst, records: &[Altered]) -> Result<Tally> {
    screen(analyst, &Vec::from_iter(records.iter().map(Altered::player)))
}

fn screen(analyst: &Analyst, players: &[PlayerGames]) -> Result<Tally> {
    let mut options = ScreenOptions::default();
    options.history = true;
    Ok(Tally::of_players(&analyst.screen_players(players, &options)?))
}
