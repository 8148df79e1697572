//! One move that deserves a diagram.

use crate::{Candidate, KeyMove, Moment};
use kempelen_engine::{EngineError, Score};
use kempelen_games::shakmaty::{CastlingMode, Color, Move};
use kempelen_model::Scale;
use serde::Serialize;

use super::builder::PageBuilder;

#[derive(Serialize)]
pub(super) struct MomentView {
    pub game: usize,
    /// From 1 within the game.
    pub ply: usize,
    pub opponent: String,
    pub rating: u16,
    pub played: MoveView,
    pub people: Vec<MoveView>,
    pub engine: (MoveView, String),
    pub remark: Option<String>,
}

#[derive(Clone, Serialize)]
pub(super) struct MoveView {
    pub notation: String,
    uci: String,
    probability: f32,
    /// The chance, in words.
    pub share: String,
}

/// Whose moments they are.
#[derive(Clone, Copy)]
pub(super) struct Viewpoint<'a> {
    pub sides: &'a [(usize, Color)],
    pub rating: u16,
}

impl PageBuilder<'_> {
    /// The engine's move is the one played, as the judge found it.
    pub(super) fn key_moment(
        &self,
        viewpoint: Viewpoint,
        key: &KeyMove,
    ) -> Result<MomentView, EngineError> {
        let played = self.game(key.index).moves[key.ply - 1];
        self.moment(viewpoint, (key.index, key.ply), (played, key.found.0, key.found.1.into()))
    }

    /// `ply` counts from 1.
    pub(super) fn moment(
        &self,
        viewpoint: Viewpoint,
        (index, ply): (usize, usize),
        found: (Move, Score, usize),
    ) -> Result<MomentView, EngineError> {
        let (game, Viewpoint { sides, rating }) = (self.game(index), viewpoint);
        let latest = sides.iter().filter_map(|&(index, _)| self.game(index).date).max();
        let scale = Scale::at(game.pool.value, latest);
        let Moment { played, people, engine } = Moment::of(
            self.analyser,
            (game, ply - 1),
            self.ratings.rater(scale).transform.strength(rating.into()),
            found,
        )?;
        let mover = game.mover(ply - 1);
        Ok(MomentView {
            game: index,
            ply,
            opponent: game.players[!mover].name.clone(),
            rating,
            played: played.into(),
            people: people.into_iter().map(MoveView::from).collect(),
            engine: (engine.choice.into(), worth(engine.score, engine.depth, mover)),
            remark: None,
        })
    }
}

impl From<Candidate> for MoveView {
    fn from(Candidate { m, notation, probability }: Candidate) -> MoveView {
        let share = match 100.0 * probability {
            ..0.1 => "under 0.1%".into(),
            percent @ ..9.95 => format!("{percent:.1}%"),
            percent => format!("{percent:.0}%"),
        };
        MoveView { notation, uci: m.to_uci(CastlingMode::Standard).to_string(), probability, share }
    }
}

fn worth(score: Score, depth: usize, mover: Color) -> String {
    let score = match score {
        Score::Centipawns(value) => format!("{:+.2} for {mover}", f32::from(value) / 100.0),
        Score::Mate(moves) => format!("{} mates in {}", mover ^ (moves <= 0), moves.unsigned_abs()),
    };
    format!("{score} at depth {depth}")
}
