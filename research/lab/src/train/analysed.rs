//! The sample of games that an engine analyses for the heads.

use std::collections::HashMap;

use anyhow::Result;
use kempelen::Progress;
use kempelen_engine::{Analysis, Engine};
use kempelen_model::{Book, DEPTHS, EngineFeatures};
use rayon::prelude::*;
use shakmaty::{Chess, Move, Position};

use super::training_set::{RatedMove, TrainingSet};
use crate::HELPER;

/// One analysed move.
pub(super) struct AnalysedMove {
    pub rated_move: RatedMove,
    analysis: Analysis,
    /// At the player's previous turn, if that was out of book.
    before: Option<Analysis>,
    /// The choice of the deepest search made.
    pub engines_choice: Move,
    pub searched_deeply: bool,
}

impl AnalysedMove {
    pub fn engine_features(&self) -> EngineFeatures<'_> {
        EngineFeatures::new(&self.analysis, self.before.as_ref())
    }
}

/// Analyses the unforced moves in a stretch of each game of the training set's sample. One undecided
/// position out of book in `deep_every` is also searched deeply.
pub(super) fn analyse(
    training_set: &TrainingSet,
    engine: &Engine,
    deep_every: u32,
    progress: &dyn Progress,
) -> Result<Vec<AnalysedMove>> {
    progress.begin("Analysing games", training_set.sample.len() as u64);
    let games = training_set.sample.par_iter().with_max_len(1).map(|&game| {
        let analysed = analyse_game(training_set.read(game)?.stretch()?, engine, deep_every);
        progress.advance(1);
        analysed
    });
    Ok(games.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

fn analyse_game(
    rated_moves: Vec<RatedMove>,
    engine: &Engine,
    deep_every: u32,
) -> Result<Vec<AnalysedMove>> {
    let (mut analysed, mut at_ply) = (Vec::new(), HashMap::new());
    for rated_move in rated_moves {
        let position = rated_move.situation.position();
        let before = rated_move.ply.checked_sub(2).and_then(|ply| at_ply.remove(&ply));
        if position.legal_moves().len() == 1 {
            continue;
        }
        let (analysis, in_book) =
            (engine.analyse(position, DEPTHS)?, Book::built_in().contains(position));
        let open = !in_book && !analysis.best_line().is_empty();
        let searched_deeply = open && Book::key(position).is_multiple_of(deep_every);
        let deeper = searched_deeply.then(|| engine.analyse(position, HELPER)).transpose()?;
        let engines_choice = first_move(position, deeper.as_ref().unwrap_or(&analysis));
        at_ply.extend((!in_book).then(|| (rated_move.ply, analysis.clone())));
        analysed.push(AnalysedMove {
            rated_move,
            analysis,
            before,
            engines_choice,
            searched_deeply,
        });
    }
    Ok(analysed)
}

fn first_move(position: &Chess, analysis: &Analysis) -> Move {
    let best = analysis.best().and_then(|line| line.first.to_move(position).ok());
    best.expect("an analysis names a legal move")
}
