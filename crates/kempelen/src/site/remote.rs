//! The judge's work on other machines: games go out as PGN, and come back as files of evidence.

use std::{collections::HashSet, path::PathBuf};

use shakmaty::Color;

use super::handle::Site;
use crate::{
    analysis::Slot,
    error::{Error, Result},
    input::{Shard, shard::ShardAnalyses},
    store::{Ledger, side_number},
};

/// The server waits for each change, so they are kept short.
const GAMES_A_CHANGE: usize = 200;

impl Site {
    /// The PGN of the games of up to so many sides that wait for the judge, in its order.
    pub fn waiting_games(&self, most: usize) -> Result<Vec<String>> {
        self.store.read_ledger(|ledger| {
            let (sides, mut seen) = (ledger.waiting(most)?.into_iter(), HashSet::new());
            let numbers = sides.map(|side| side / 2).filter(|&number| seen.insert(number));
            let games = numbers.filter_map(|number| ledger.game(number).transpose());
            games.map(|game| Ok(game?.to_pgn())).collect()
        })
    }

    /// Keeps the analyses of the sides that still wait, and returns how many. [`judge`](Self::judge)
    /// then takes those that were made with its own engine, model and calibration.
    pub fn add_evidence(&self, paths: &[PathBuf]) -> Result<usize> {
        let (shards, mut kept) = (Shard::list(paths)?, 0);
        if let Some(shard) = shards.iter().find(|shard| !shard.with_engine) {
            let name = shard.path.display();
            return Err(Error::Refused(format!("{name} was made without an engine")));
        }
        for shard in shards {
            let mut games = Vec::new();
            shard.read(0, |game, analyses| {
                games.push((game.address().game_id.unwrap_or_default(), analyses));
                Ok(())
            })?;
            for some in games.chunks(GAMES_A_CHANGE) {
                kept += self.store.change_ledger(|ledger| {
                    some.iter().map(|(id, own)| ledger.keep_waiting(id, own)).sum::<Result<usize>>()
                })?;
            }
        }
        Ok(kept)
    }
}

impl Ledger<'_> {
    /// Returns how many of the game's sides waited for these analyses.
    fn keep_waiting(&self, id: &str, analyses: &ShardAnalyses) -> Result<usize> {
        let Some(game) = self.posted(id)? else { return Ok(0) };
        let mut kept = 0;
        for side in Color::ALL {
            let query = "SELECT side FROM played WHERE side = ? AND priority NOT NULL";
            let waiting = self.number(query, [side_number((game, side)) as i64])?;
            if let Some(bytes) = waiting.and(analyses.sides[side].as_ref()) {
                self.keep_analysis(Slot { game, side, with_engine: true }, bytes)?;
                kept += 1;
            }
        }
        Ok(kept)
    }
}
