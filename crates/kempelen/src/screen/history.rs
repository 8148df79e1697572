//! How a player's evidence adds up, game by game and event by event.

use std::collections::HashMap;

use kempelen_games::{Date, Game, GameAddress};
use serde::Serialize;

use super::{
    change::{Change, Split},
    explain::opponent,
    findings::{FEWEST_MOVES, Findings, Reference},
    record::CountedGame,
    tail::Composition,
};
use crate::{
    analysis::Agreement,
    curve::Strength,
    players::Side,
    rating::{Estimate, Rater},
};

/// After a pause of more months than this, an event of the same name is its next edition.
const LONGEST_PAUSE: u32 = 4;

/// One player's evidence over time. The lists begin with the earliest.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct History {
    pub games: Vec<GameEvidence>,
    /// Empty if all the games are of one event.
    pub events: Vec<EventEvidence>,
    pub change: Option<Change>,
}

/// What one game adds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GameEvidence {
    pub index: usize,
    #[serde(flatten)]
    pub address: GameAddress,
    pub opponent: String,
    /// Those that count.
    pub moves: usize,
    /// Of this game alone.
    pub score: f32,
    /// Of this game and all before it.
    pub running_score: f32,
    /// That score's p-value. Unlike a finding's, it may be under that of `review` by one game alone.
    pub running_p_value: Option<f32>,
    /// From this game alone; `None` with too few moves.
    #[serde(flatten, serialize_with = "Estimate::or_nulls")]
    pub estimate: Option<Estimate>,
    /// Needs an engine, like `expected`.
    pub observed: Option<Agreement>,
    pub expected: Option<Agreement>,
}

/// A screen of one event's games. Among several events, chance has several tries.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EventEvidence {
    pub event: Option<String>,
    /// The first game's date, such as `2024-03-15`, `2024-03` or `2024`.
    pub from: Option<String>,
    pub to: Option<String>,
    pub games: usize,
    pub stated_rating: Option<u16>,
    #[serde(flatten, serialize_with = "Estimate::or_nulls")]
    pub estimate: Option<Estimate>,
    #[serde(flatten)]
    pub findings: Findings,
}

impl History {
    /// `stated` is the player's strength as it was after each game. The engine's figures are
    /// expected at `strength`.
    pub(super) fn new(
        (games, stated): (&[CountedGame], impl Iterator<Item = Option<Strength>>),
        (events, split): (Vec<EventEvidence>, Option<Split>),
        (reference, rater): (Reference, Rater),
        strength: Strength,
    ) -> History {
        let allowances = reference.calibration.allowances;
        let (mut test, mut so_far) = (allowances.start(), Composition::default());
        let by_game = Vec::from_iter(games.iter().zip(stated).map(|(game, stated)| {
            test.add(&game.likelihood);
            so_far.add(&game.likelihood);
            let peers = Reference { stated, ..reference }.of_composition(&so_far);
            let agreement = game.analysis.moves.iter().filter_map(|m| m.agreement.as_deref());
            let (observed, expected) = Agreement::over(agreement, strength).unzip();
            GameEvidence {
                index: game.side.0.index,
                address: game.side.0.address(),
                opponent: opponent(game.side),
                moves: game.likelihood.moves,
                score: game.score as f32,
                running_score: test.score() as f32,
                running_p_value: (test.moves() >= FEWEST_MOVES)
                    .then(|| peers.p_value(test.score())),
                estimate: rater.estimate_of_game(&game.analysis.likelihoods),
                observed,
                expected,
            }
        }));
        let scores: Vec<_> = by_game.iter().map(|game| game.score).collect();
        let change = split.map(|split| split.change(games, &scores, rater));
        History { change, games: by_game, events }
    }
}

impl EventEvidence {
    pub(super) fn new(
        sides: &[Side],
        stated_rating: Option<u16>,
        estimate: Option<Estimate>,
        findings: Findings,
    ) -> EventEvidence {
        let dates = || sides.iter().filter_map(|(game, _)| game.date);
        EventEvidence {
            event: sides[0].0.event_name().map(str::to_owned),
            from: dates().min().map(|date| date.to_string()),
            to: dates().max().map(|date| date.to_string()),
            games: sides.len(),
            stated_rating,
            estimate,
            findings,
        }
    }
}

/// The places of each event's games.
pub(super) fn events(sides: &[Side]) -> Vec<Vec<usize>> {
    let month = |game: &Game| {
        let Date { year, month, .. } = game.date?;
        Some(12 * u32::from(year) + u32::from(month.unwrap_or(1)))
    };
    let (mut events, mut latest) = (Vec::<Vec<usize>>::new(), HashMap::new());
    for (place, &(game, _)) in sides.iter().enumerate() {
        let (event, last) = latest.entry(game.event_key()).or_insert((events.len(), None));
        if last.zip(month(game)).is_some_and(|(last, now)| now.abs_diff(last) > LONGEST_PAUSE) {
            *event = events.len();
        }
        *last = month(game).or(*last);
        events.resize(events.len().max(*event + 1), Vec::new());
        events[*event].push(place);
    }
    events
}
