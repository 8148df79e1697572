//! A game as the board and its curves need it.

use std::collections::{BTreeMap, BTreeSet};

use kempelen_engine::{EngineError, Score};
use kempelen_games::{
    Game, GameAddress,
    shakmaty::{Color, Position, san::SanPlus},
};
use rayon::prelude::*;
use serde::Serialize;

use super::{
    block::{Cell, game_link},
    builder::PageBuilder,
};
use crate::report::{
    casebook::round,
    row::{count, or_blank},
};

#[derive(Serialize)]
pub(super) struct GameView {
    /// White's, then Black's.
    names: [String; 2],
    about: String,
    result: Option<String>,
    /// The first field of a FEN.
    start: String,
    /// Plies before the first move, for the moves' numbers.
    offset: u32,
    /// Separated by spaces, like `san`.
    uci: String,
    san: String,
    /// Whole seconds left after each move.
    clocks: Vec<Option<u32>>,
    /// What each move took.
    seconds: Vec<Option<u32>>,
    #[serde(flatten)]
    address: GameAddress,
    /// Each a number of plies, and the centipawns for White after them.
    pub evaluations: Vec<(usize, i16)>,
}

impl PageBuilder<'_> {
    /// From the sides that were analysed in each game.
    pub(super) fn views(
        &self,
        sides: BTreeMap<usize, Vec<Color>>,
    ) -> Result<BTreeMap<usize, GameView>, EngineError> {
        sides
            .into_par_iter()
            .map(|(index, sides)| Ok((index, self.view(self.game(index), &sides)?)))
            .collect()
    }

    fn view(&self, game: &Game, sides: &[Color]) -> Result<GameView, EngineError> {
        let for_white = |(plies, score): (usize, Score)| {
            (plies, score.centipawns() * game.mover(plies).fold_wb(1, -1))
        };
        let mut evaluations = Vec::new();
        // No help in a game that is still being played.
        if let Some(engine) = self.analyser.engine.filter(|_| !game.is_in_progress()) {
            let mut known = Vec::new();
            for &side in sides {
                known.extend(self.analyser.first_pass((game, side))?.evaluations);
            }
            evaluations
                .extend(crate::evaluations(engine, game, &known)?.into_iter().map(for_white));
        }
        let mut position = game.start.clone();
        let san = game
            .moves
            .iter()
            .map(|&m| SanPlus::from_move_and_play_unchecked(&mut position, m).to_string());
        let name = |side: Color| {
            let player = &game.players[side];
            format!(
                "{}{}",
                player.name,
                or_blank(player.rating.map(|rating| format!(" ({rating})")))
            )
        };
        let round = round(game).map(|round| format!("round {round}"));
        let about = [
            game.event_name().map(str::to_owned),
            round,
            game.date.map(|date| date.to_string()),
            game.time_control.map(|control| format!("{control} seconds")),
            game.result.map(|result| result.to_string()),
        ];
        Ok(GameView {
            names: Color::ALL.map(name),
            about: about.into_iter().flatten().collect::<Vec<_>>().join(" · "),
            result: game.result.map(|result| result.to_string()),
            start: game.start.board().to_string(),
            offset: (game.start.fullmoves().get() - 1)
                .saturating_mul(2)
                .saturating_add(game.start.turn().fold_wb(0, 1)),
            uci: game.uci_moves().join(" "),
            san: san.collect::<Vec<_>>().join(" "),
            clocks: game.clocks.iter().map(|clock| clock.map(|seconds| seconds as u32)).collect(),
            seconds: (0..game.clocks.len())
                .map(|ply| Some(game.time_spent(ply)?.round() as u32))
                .collect(),
            address: game.address(),
            evaluations,
        })
    }

    /// The cells under [`HEADINGS`] for one of a player's games.
    pub(super) fn game_cells(&self, player: usize, (index, side): (usize, Color)) -> Vec<Cell> {
        let game = self.game(index);
        let result = game.result.map(|result| match result.winner() {
            None => "drew",
            Some(winner) if winner == side => "won",
            Some(_) => "lost",
        });
        vec![
            Cell::count(index),
            or_blank(game.round()).into(),
            Cell::link(&game.players[!side].name, game_link(player, index)),
            or_blank(game.players[!side].rating).into(),
            or_blank(game.date).into(),
            format!("{}{side}", or_blank(result.map(|result| format!("{result} with ")))).into(),
        ]
    }
}

pub(super) const HEADINGS: [&str; 6] = [">Game", ">Round", "Opponent", ">Rated", "Date", "Result"];

/// The events, the number of games and their dates.
pub(super) fn occasion(games: &[&Game]) -> String {
    let events =
        Vec::from_iter(games.iter().filter_map(|game| game.event_name()).collect::<BTreeSet<_>>());
    let events = if events.len() > 2 { count(events.len(), "event") } else { events.join(" and ") };
    let dates = || games.iter().filter_map(|game| game.date);
    let span = dates()
        .min()
        .zip(dates().max())
        .map(|(from, to)| if from == to { from.to_string() } else { format!("{from} to {to}") });
    let parts = [events, count(games.len(), "game"), or_blank(span)];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}
