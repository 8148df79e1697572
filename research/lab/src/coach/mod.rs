//! Fitting the coach's norms, and measuring its priorities.

mod measure;
mod norms;
mod planted;

use anyhow::Result;
use kempelen::{
    PlayerGames, Strength,
    coach::{Coach, GameCount, Norms},
};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

pub use self::{measure::coaching_figures, norms::fit_norms};
use crate::stratify::interleaved;

/// How many real players to take of each kind of game that has norms, and how many games of each.
#[derive(Clone, Copy, Debug)]
pub struct Pupils {
    pub players: usize,
    pub games: usize,
}

/// One player's lapses, and the strength that the moves show.
type Counted<'a> = (Strength, Vec<GameCount<'a>>);

impl Pupils {
    /// Spread evenly over ratings.
    fn draw<'a>(self, players: &[PlayerGames<'a>], kind: usize) -> Vec<PlayerGames<'a>> {
        let own = players.iter().filter_map(|player| {
            let mut player = player.rated()?;
            player.sides.retain(|(game, _)| Norms::kind(game) == Some(kind));
            player.sides.truncate(self.games);
            (player.sides.len() == self.games).then_some(player)
        });
        let band = |own: &PlayerGames| {
            (own.sides[0].0.players[own.sides[0].1].rating.map(|rating| rating / 300), 1)
        };
        interleaved(own, band, |own| xxh3_64(own.name.as_bytes()))
            .into_iter()
            .take(self.players)
            .collect()
    }
}

fn count<'a>(coach: Coach, players: &[PlayerGames<'a>]) -> Result<Vec<Counted<'a>>> {
    coach.analyser.progress.begin("Analysing", players.iter().map(PlayerGames::moves).sum());
    let each = players.par_iter().with_max_len(1).map(|player| {
        let (strength, _, games) = coach.count(player)?;
        Ok((strength, games))
    });
    each.collect()
}
