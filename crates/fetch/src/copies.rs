//! Tells when a broadcast has corrected a game that the file holds.
//!
//! An escape line after each game of a broadcast has the checksum of the text that the site sent.
//! So a change by hand is not taken for one by the site, and stays until the site makes one.

use std::collections::{HashMap, HashSet};

use xxhash_rust::xxh3::xxh3_64;

use crate::{key, pgn::GameText};

const MARK: &str = "% kempelen-checksum ";

/// Games are known by the `id` of their keys.
#[derive(Default)]
pub(crate) struct Copies {
    checksums: HashMap<u64, u64>,
    /// Of the games in the file that the site has not sent again.
    pairings: HashMap<u64, u64>,
    /// Of the games that were added to it.
    new_pairings: HashSet<u64>,
}

impl Copies {
    pub fn note_stored(&mut self, id: u64, game: &GameText) {
        let stated = game.text.lines().find_map(|line| line.strip_prefix(MARK));
        let stated = stated.and_then(|hex| u64::from_str_radix(hex.trim(), 16).ok());
        self.checksums.insert(id, stated.unwrap_or_else(|| checksum(game)));
        self.pairings.extend(pairing(game).map(|pairing| (id, pairing)));
    }

    /// Returns whether the file has another version of the game.
    pub fn note_sent(&mut self, id: u64, game: &GameText) -> bool {
        self.pairings.remove(&id);
        self.checksums.get(&id).is_some_and(|&stored| stored != checksum(game))
    }

    pub fn note_added(&mut self, game: &GameText) {
        self.new_pairings.extend(pairing(game));
    }

    /// The games that have come back under other IDs, as all do when their round is reset.
    pub fn renumbered(&self) -> impl Iterator<Item = u64> {
        let gone = self.pairings.iter();
        gone.filter(|(_, pairing)| self.new_pairings.contains(pairing)).map(|(&id, _)| id)
    }
}

/// The game's text as the file is to hold it.
pub(crate) fn with_checksum(game: &GameText) -> String {
    format!("{}\n\n{MARK}{:016x}", game.text.trim_end(), checksum(game))
}

fn checksum(game: &GameText) -> u64 {
    xxh3_64(game.text.trim_end().as_bytes())
}

/// Stands for a round of a broadcast and two players, whatever their colours.
fn pairing(game: &GameText) -> Option<u64> {
    let (round, _) = key::id_in_broadcast(game)?.split_once('/')?;
    let mut names = [game.tag("White")?, game.tag("Black")?];
    names.sort_unstable();
    Some(key::hash((round, names)))
}
