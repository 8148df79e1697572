use serde::Serialize;
use shakmaty::Position;

use super::{count::GameCount, habit::Habit};
use crate::features::Features;

/// What happened in a player's games, in the rating paper's terms. These compare with nobody.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Facts {
    pub games_castled: usize,
    /// The mean move number, in the games where it happened, like `first_mistake`.
    pub castling_move: Option<f32>,
    /// Games in which all knights and bishops moved before the queen and rooks.
    pub games_minor_pieces_first: usize,
    pub games_with_a_mistake: usize,
    pub first_mistake: Option<f32>,
    /// Games with isolated or doubled pawns of the player's own at half way.
    pub games_with_weak_pawns: usize,
    /// Games with a result in which the player was winning for several moves, and those of them won.
    pub games_winning: usize,
    pub games_converted: usize,
}

impl Facts {
    pub(super) fn of(games: &[GameCount]) -> Facts {
        let all: Vec<_> =
            games.iter().map(|own| Features::without_engine(own.side.0, own.side.1)).collect();
        let games_with = |names: &[&str]| {
            all.iter().filter(|game| names.iter().any(|name| game.get(name) > Some(0))).count()
        };
        let castling = |game: &Features| {
            let before = game.get("moves_before_castling")?;
            (before < game.get("game_length")?).then_some(before as f32 + 1.0)
        };
        let castlings: Vec<_> = all.iter().filter_map(castling).collect();
        let lapses = games.iter().flat_map(|game| &game.lapses);
        let mistakes = lapses
            .filter(|lapse| lapse.habits.has(Habit::FirstMistakes))
            .map(|lapse| lapse.position.fullmoves().get() as f32);
        let mistakes: Vec<_> = mistakes.collect();
        let winning = games.iter().filter(|game| game.was_winning);
        let winning = Vec::from_iter(
            winning.filter_map(|own| Some(own.side.0.result?.winner() == Some(own.side.1))),
        );
        Facts {
            games_winning: winning.len(),
            games_converted: winning.iter().filter(|&&is_won| is_won).count(),
            games_castled: castlings.len(),
            castling_move: mean(&castlings),
            games_minor_pieces_first: games_with(&["knights_or_bishops"]),
            games_with_a_mistake: mistakes.len(),
            first_mistake: mean(&mistakes),
            games_with_weak_pawns: games_with(&[
                "isolated_pawns_50",
                "doubled_pawns_50",
                "tripled_pawns_50",
            ]),
        }
    }
}

fn mean(values: &[f32]) -> Option<f32> {
    (!values.is_empty()).then(|| values.iter().sum::<f32>() / values.len() as f32)
}
