use std::collections::HashMap;

use kempelen_games::{Game, Inferred, Pool, Speed};

use super::{
    aliases::Aliases, catalogue::Listing, correction::Corrections, games::StoredGame, lists::Lists,
};

/// How one job's games differ from the stored ones.
#[derive(Clone, Debug)]
pub(crate) struct View {
    pool: Option<Pool>,
    /// By the games' numbers.
    speeds: HashMap<usize, Inferred<Speed>>,
    pub(super) lists: Lists,
    pub aliases: Option<Aliases>,
    /// Whether tags over the board are on a user's own scale, which may reach under 1000.
    pub has_own_scale: bool,
}

impl View {
    pub(super) fn new(pool: Option<Pool>, listings: &[Listing], lists: Lists) -> View {
        let changed = listings.iter().filter(|listing| listing.has_other_speed);
        let speeds = changed.map(|listing| (listing.number, listing.traits.speed)).collect();
        View { pool, speeds, lists, aliases: None, has_own_scale: false }
    }

    /// The names stay, since they have a part in the order of games.
    pub(super) fn show(&self, stored: StoredGame, corrections: &Corrections) -> Game {
        let mut game = stored.under_its_event();
        game.pool = self.pool.map_or(game.pool, Inferred::known);
        game.speed = *self.speeds.get(&game.index).unwrap_or(&game.speed);
        let marks = corrections.apply(&mut game);
        self.lists.apply(&mut game);
        game.players.iter_mut().zip(marks).for_each(|(player, mark)| mark.give_to(player));
        if self.has_own_scale {
            game.accept_low_ratings();
        }
        game
    }
}
