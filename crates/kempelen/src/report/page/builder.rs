use std::collections::BTreeMap;

use kempelen_games::Game;

use crate::{
    analysis::GameAnalyser, note::Note, provenance::Provenance, rating::RatingCalibration,
};

/// What a page is made from, beside the result.
pub(super) struct PageBuilder<'a> {
    /// With the engine only if the result had it.
    pub analyser: GameAnalyser<'a>,
    pub ratings: &'a RatingCalibration,
    /// By their indices, with nothing in them that the page may not show.
    pub games: BTreeMap<usize, Game>,
    pub notes: &'a [Note],
    pub provenance: &'a Provenance,
}

impl PageBuilder<'_> {
    pub fn game(&self, index: usize) -> &Game {
        &self.games[&index]
    }
}
