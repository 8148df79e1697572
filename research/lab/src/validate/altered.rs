//! Real records with one thing changed.

use kempelen::{Game, PlayerGames, Side};

/// What an underrated player's tags are lowered by.
const UNDERRATED: u16 = 300;
/// The games with even think times, and the seconds of each move in them.
pub(super) const EVEN: (usize, f32) = (5, 3.0);
/// The games of a record, and how many of the last a stand-in plays.
pub(super) const STAND_IN: (usize, usize) = (25, 8);

pub(super) fn lowered((game, _): Side) -> Game {
    let mut game = game.clone();
    for player in game.players.iter_mut() {
        player.rating = player.rating.map(|rating| rating.saturating_sub(UNDERRATED));
    }
    game
}

pub(super) fn evenly_timed((game, side): Side) -> Game {
    let (mut even, mut saved) = (game.clone(), 0.0);
    for ply in game.plies_of(side).skip(1).filter(|&ply| ply < game.clocks.len()) {
        saved += game.time_spent(ply).map_or(0.0, |seconds| seconds - EVEN.1);
        even.clocks[ply] = game.clocks[ply].map(|clock| (clock + saved).max(0.0));
    }
    even
}

/// The records as they were played, and with their last games from the next player up in rating.
pub(super) fn with_stand_ins<'a>(players: &[PlayerGames<'a>]) -> [Vec<PlayerGames<'a>>; 2] {
    let mut whole =
        Vec::from_iter(players.iter().filter(|own| own.sides.len() >= STAND_IN.0).cloned());
    whole.iter_mut().for_each(|player| player.sides.truncate(STAND_IN.0));
    let split = STAND_IN.0 - STAND_IN.1;
    whole.sort_by_key(|player| player.sides[split].0.players[player.sides[split].1].rating);
    let mixed = whole.windows(2).map(|pair| PlayerGames {
        sides: [&pair[0].sides[..split], &pair[1].sides[split..]].concat(),
        ..pair[0].clone()
    });
    let mixed = mixed.collect();
    [whole, mixed]
}
