//! How much of a sample of players a bank holds.

use std::collections::BTreeMap;

use anyhow::Result;
use kempelen::{PlayerGames, Side};
use kempelen_games::Pool;
use kempelen_model::Scale;

use super::{Bank, strength};
use crate::markdown::table;

/// FIDE's lowest title of a master takes this rating.
const MASTER: f64 = 2200.0;
const LONG_RECORD: usize = 50;

impl Bank {
    /// A table in Markdown. A player counts once this engine has judged all their games.
    pub fn census(&self, engine: &str, players: &[PlayerGames]) -> Result<String> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for player in players {
            let (game, _) = player.sides[0];
            groups
                .entry((Scale::of(game).as_learned(), game.speed.value))
                .or_default()
                .push(player);
        }
        let is_master = |side: Side| side.0.pool.value == Pool::Fide && strength(side).0 >= MASTER;
        let masters = players.iter().filter(|player| is_master(player.sides[0])).collect();
        let rows = groups
            .into_iter()
            .map(|((scale, speed), own)| (format!("{scale}, {speed}"), own))
            .chain([(format!("over the board, from {MASTER}"), masters)])
            .chain([("**all**".into(), players.iter().collect())])
            .map(|(name, own)| self.row(engine, name, &own));
        let long = format!("records of {LONG_RECORD} games");
        let headings = ["group", "players", "games", &long, "advised positions"];
        Ok(table(&headings, rows.collect::<Result<Vec<_>>>()?))
    }

    fn row(&self, engine: &str, name: String, players: &[&PlayerGames]) -> Result<Vec<String>> {
        let is_whole =
            |player: &&PlayerGames| player.sides.iter().all(|&own| self.has(engine, own));
        let sides = || players.iter().flat_map(|player| &player.sides).copied();
        let long = players.iter().filter(|player| player.sides.len() >= LONG_RECORD);
        let advised = sides().map(|side| Ok(self.advice(side)?.map_or(0, |own| own.1.len())));
        Ok(vec![
            name,
            held(players.iter().map(is_whole)),
            held(sides().map(|side| self.has(engine, side))),
            held(long.map(is_whole)),
            advised.sum::<Result<usize>>()?.to_string(),
        ])
    }
}

fn held(each: impl Iterator<Item = bool>) -> String {
    let each = Vec::from_iter(each);
    match each.iter().filter(|&&is_held| is_held).count() {
        all if all == each.len() => all.to_string(),
        some => format!("{some} of {}", each.len()),
    }
}
