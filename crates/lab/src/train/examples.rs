//! Which moves of the games to learn from.

use std::{collections::HashMap, hash::Hash};

use anyhow::{Result, ensure};
use kempelen_games::{Game, Pool, Speed};
use kempelen_model::{Conditions, Scale, Situation};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};
use shakmaty::{Color, Move};
use xxhash_rust::xxh3::Xxh3;

/// A few people have thousands of games, and the model is not to be a model of them.
const GAMES_A_PLAYER: f64 = 400.0;
/// The first moves repeat so often that a share of them teaches as much.
const OPENING_PLIES: usize = 10;
const OPENING_SHARE: f64 = 0.3;
/// Bullet is rarely screened, and over-the-board games would outnumber all others.
const BULLET_SHARE: f64 = 0.5;
const FIDE_SHARE: f64 = 0.7;

/// One move by a rated player.
#[derive(Clone, Copy)]
pub(super) struct Example {
    game: u32,
    ply: u32,
}

pub(super) struct Choice {
    pub situation: Situation,
    pub played: Move,
    pub strength: f32,
}

impl Example {
    pub fn choice(self, games: &[Game]) -> Choice {
        let (game, ply) = (&games[self.game as usize], self.ply as usize);
        let rating = game.players[game.mover(ply)].rating.expect("examples have a rating");
        Choice {
            situation: Situation::along(game).nth(ply).expect("the game has this ply"),
            played: game.moves[ply],
            strength: Scale::of(game).strength(rating.into()),
        }
    }
}

/// The moves to learn from, shuffled.
pub(super) fn sample(games: &[Game], seed: u64) -> Result<Vec<Example>> {
    let mut games_played = HashMap::<&str, f64>::new();
    for player in games.iter().flat_map(|game| &game.players) {
        *games_played.entry(&player.name).or_default() += 1.0;
    }
    let mut rng = StdRng::seed_from_u64(seed);
    let mut examples = Vec::new();
    for (number, game) in games.iter().enumerate().filter(|(_, game)| !game.is_chess960()) {
        let share = match (game.pool.value, game.speed.value) {
            (Pool::Fide, _) => FIDE_SHARE,
            (_, Speed::Bullet) => BULLET_SHARE,
            _ => 1.0,
        };
        for color in Color::ALL.into_iter().filter(|&color| game.players[color].rating.is_some()) {
            let own = &game.players[color];
            let cap =
                if own.is_anonymous() { 1.0 } else { GAMES_A_PLAYER / games_played[&*own.name] };
            for ply in game.plies_of(color) {
                let stage = if ply < OPENING_PLIES { OPENING_SHARE } else { 1.0 };
                if rng.random_bool(share * stage * cap.min(1.0)) {
                    examples.push(Example { game: number as u32, ply: ply as u32 });
                }
            }
        }
    }
    ensure!(!examples.is_empty(), "no game has a WhiteElo or BlackElo tag to learn from");
    examples.shuffle(&mut rng);
    Ok(examples)
}

impl Choice {
    /// Which of the legal moves was played.
    pub fn place_among(&self, legal: &[Move]) -> usize {
        legal.iter().position(|&m| m == self.played).expect("games hold legal moves")
    }
}

/// Changes with anything in the games that the model reads.
pub(super) fn fingerprint(games: &[Game]) -> u64 {
    let mut hasher = Xxh3::new();
    for game in games {
        let players = game.players.as_ref().map(|player| (&player.name, player.rating));
        (format!("{:?}", Conditions::of(game)), players, &game.start, &game.moves)
            .hash(&mut hasher);
        game.clocks.iter().for_each(|clock| clock.map(f32::to_bits).hash(&mut hasher));
    }
    hasher.digest()
}
