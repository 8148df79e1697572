//! Real records with one thing changed.

use kempelen::{Game, PlayerGames, Side};
use shakmaty::Color;

/// What an underrated player's tags are lowered by.
const UNDERRATED: u16 = 300;
/// The games with even think times, and the seconds of each move in them.
pub(super) const EVEN: (usize, f32) = (5, 3.0);
/// The games of a record, and how many of the last a stand-in plays.
pub(super) const STAND_IN: (usize, usize) = (25, 8);

/// Other games under a real player's name.
pub(super) struct Altered<'a> {
    player: &'a PlayerGames<'a>,
    games: Vec<(Game, Color)>,
}

impl<'a> Altered<'a> {
    /// The player's first games, up to the `most`.
    pub fn new(player: &'a PlayerGames, most: usize, alter: fn(Side) -> Game) -> Altered<'a> {
        let games = player.sides.iter().take(most).map(|&side| (alter(side), side.1));
        Altered { player, games: games.collect() }
    }

    pub fn player(&self) -> PlayerGames<'_> {
        let sides = self.games.iter().map(|(game, side)| (game, *side));
        PlayerGames { sides: sides.collect(), ..self.player.clone() }
    }
}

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
pub(super) fn with_stand_ins<'a>(players: &'a [PlayerGames<'a>]) -> [Vec<Altered<'a>>; 2] {
    let mut long = Vec::from_iter(players.iter().filter(|own| own.sides.len() >= STAND_IN.0));
    let split = STAND_IN.0 - STAND_IN.1;
    long.sort_by_key(|player| player.sides[split].0.players[player.sides[split].1].rating);
    let record = |player: &'a PlayerGames, last: &PlayerGames| {
        let played = player.sides[..split].iter().chain(&last.sides[split..STAND_IN.0]);
        let games = played.zip(&player.sides).map(|(&(game, side), (own, _))| {
            let mut game = game.clone();
            game.date = own.date;
            (game, side)
        });
        Altered { player, games: games.collect() }
    };
    let mixed = long.windows(2).map(|pair| record(pair[0], pair[1]));
    [long.iter().map(|own| record(own, own)).collect(), mixed.collect()]
}
