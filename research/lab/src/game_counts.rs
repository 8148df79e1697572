//! How many games each player has had so far, so that nobody's games crowd out the others' in training.

use std::collections::HashMap;

use kempelen_games::Game;
use shakmaty::Chess;
use xxhash_rust::xxh3::xxh3_64;

#[derive(Default)]
pub(crate) struct GameCounts(HashMap<u64, u32>);

impl GameCounts {
    /// White's and Black's rated games, with this one. `None` for a game that does not start as usual.
    pub fn add(&mut self, game: &Game) -> Option<[u32; 2]> {
        (game.start == Chess::new() && !game.is_chess960()).then(|| {
            [&game.players.white, &game.players.black].map(|player| {
                let count = self.0.entry(xxh3_64(player.name.as_bytes())).or_default();
                *count += u32::from(!player.is_anonymous() && player.rating.is_some());
                *count
            })
        })
    }
}
