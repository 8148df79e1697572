//! Results by opening, and early mistakes that come again.

use std::collections::BTreeMap;

use kempelen_engine::{Engine, EngineError};
use serde::Serialize;
use shakmaty::{Chess, Color, Position, san::San};

use super::{
    count::{GameCount, Lapse},
    example::Example,
    habit::{Habit, Habits},
};
use crate::notation::line;

const DEEPEST: usize = 6;
/// A line is listed apart if it has so many games, and a sixth of those with its colour.
const FEWEST_GAMES: usize = 3;
const MOST_REPEATS: usize = 5;

/// The games of one colour that began alike, other than those listed under a longer line.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct OpeningResult {
    /// The player's: `white` or `black`.
    pub colour: String,
    /// Such as `1. e4 c5`; empty for the games that fit no line.
    pub moves: String,
    /// From the `Opening` tags, if they agree.
    pub name: Option<String>,
    /// Those that have a result.
    pub games: usize,
    pub points: f32,
    /// Moves up to move 12 that lost a pawn or more.
    pub mistakes: usize,
}

/// A move that was a mistake by move 12 in several games.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RepeatedMistake {
    /// With its number in the latest of them, like `better`.
    pub played: String,
    pub better: String,
    /// The indices of the games.
    pub games: Vec<usize>,
}

pub(super) fn results(games: &[GameCount]) -> Vec<OpeningResult> {
    let of_colour = |colour: Color| {
        let own = games.iter().filter(|own| {
            let (game, side) = own.side;
            side == colour && game.result.is_some() && game.start == Chess::new()
        });
        let own = Vec::from_iter(own);
        split(&own, 0, FEWEST_GAMES.max(own.len() / 6))
    };
    Color::ALL.into_iter().flat_map(of_colour).collect()
}

/// The games share their first `plies`.
fn split(games: &[&GameCount], plies: usize, fewest: usize) -> Vec<OpeningResult> {
    let mut lines = BTreeMap::<_, Vec<_>>::new();
    for &own in games {
        let next = own.side.0.moves.get(plies).filter(|_| plies < DEEPEST);
        lines.entry(next.map(ToString::to_string)).or_default().push(own);
    }
    let (mut long, rest): (Vec<_>, Vec<_>) =
        lines.into_iter().partition(|(next, games)| next.is_some() && games.len() >= fewest);
    long.sort_by_key(|(_, games)| std::cmp::Reverse(games.len()));
    let rest = Vec::from_iter(rest.into_iter().flat_map(|(_, games)| games));
    let longer = Vec::from_iter(long.iter().flat_map(|(_, games)| split(games, plies + 1, fewest)));
    // A line is not split for the sake of a game or two.
    if plies > 0 && longer.len() == 1 && (1..FEWEST_GAMES).contains(&rest.len()) {
        return Vec::from_iter(result(games, plies));
    }
    longer.into_iter().chain(result(&rest, plies)).collect()
}

fn result(games: &[&GameCount], plies: usize) -> Option<OpeningResult> {
    let (first, side) = games.first()?.side;
    let names = || games.iter().map(|own| own.side.0.tag("Opening")?.split([':', ',']).next());
    let points = |own: &&GameCount| match own.side.0.result.and_then(|result| result.winner()) {
        Some(winner) => f32::from(winner == side),
        None => 0.5,
    };
    Some(OpeningResult {
        colour: side.to_string(),
        moves: line(&first.start, &first.moves[..plies]),
        name: names()
            .reduce(|a, b| a.filter(|_| a == b))?
            .filter(|&own| own != "?")
            .map(str::to_owned),
        games: games.len(),
        points: games.iter().map(points).sum(),
        mistakes: games.iter().flat_map(|own| early(own)).count(),
    })
}

fn early<'a>(game: &'a GameCount) -> impl Iterator<Item = &'a Lapse<'a>> {
    game.lapses.iter().filter(|lapse| lapse.habits.has(Habit::Opening))
}

/// The commonest first, if a deep search upholds the latest time that each was made.
pub(super) fn repeated_mistakes(
    engine: &Engine,
    games: &[GameCount],
) -> Result<Vec<RepeatedMistake>, EngineError> {
    let mut by_move = BTreeMap::<_, Vec<&Lapse>>::new();
    for lapse @ Lapse { game, ply, position, .. } in games.iter().flat_map(early) {
        let played = game.moves[*ply];
        // Other than a sacrifice, a move is the same mistake only if the same move was better.
        let better = (!lapse.habits.has(Habit::Sacrifices)).then(|| lapse.best.to_string());
        let key =
            (position.turn().is_white(), San::from_move(position, played).to_string(), better);
        by_move.entry(key).or_default().push(lapse);
    }
    let repeated = by_move.into_values().filter_map(|lapses| {
        let mut games = Vec::from_iter(lapses.iter().map(|lapse| lapse.game.index));
        games.dedup();
        (games.len() > 1).then_some((*lapses.last()?, games))
    });
    let mut all = Vec::from_iter(repeated);
    all.sort_by_key(|(_, games)| std::cmp::Reverse(games.len()));
    let confirmed = all.into_iter().filter_map(|(lapse, games)| {
        let example = Example::confirmed(engine, lapse, Habits::is_mistake).transpose()?;
        Some(example.map(|Example { played, better, .. }| RepeatedMistake {
            played,
            better,
            games,
        }))
    });
    confirmed.take(MOST_REPEATS).collect()
}
