//! Which players a calibration rests on.

use std::collections::{BTreeMap, HashMap};

use kempelen::{PlayerGames, screen::SHORTEST_RECORD};
use kempelen_games::Speed;
use kempelen_model::Scale;
use xxhash_rust::xxh3::xxh3_64;

use crate::stratify::interleaved;

const LONG_RUN: usize = 25;
/// A scale and speed with fewer runs takes others from the spare players.
const FEWEST_OF_A_KIND: usize = 20;

/// How many players and games to take.
#[derive(Clone, Copy, Debug)]
pub struct SampleSize {
    pub players: usize,
    /// Most runs are cut to this, since more players tell more than longer runs do.
    pub season: usize,
    /// How many of those who have a long run keep up to `games` of it.
    pub long_players: usize,
    pub games: usize,
}

/// One player's first rated games at one speed.
pub(super) struct SampledRun<'a> {
    pub player: PlayerGames<'a>,
    /// Whether the model may have learned from these games.
    pub is_spare: bool,
    kind: (Scale, Speed),
    band: u16,
}

/// A larger sample starts with a smaller one.
pub fn draw_players<'a>(
    players: &[PlayerGames<'a>],
    spare: &[PlayerGames<'a>],
    size: SampleSize,
) -> Vec<PlayerGames<'a>> {
    draw(players, spare, size).into_iter().map(|run| run.player).collect()
}

/// Of every player whom a bank may have.
pub fn first_games<'a>(players: &[PlayerGames<'a>], games: usize) -> Vec<PlayerGames<'a>> {
    let size = SampleSize { players: usize::MAX, season: games, long_players: 0, games };
    draw_players(players, &[], size)
}

/// Spread evenly over ratings within each scale and speed, and most of all over the usual ones.
pub(super) fn draw<'a>(
    players: &[PlayerGames<'a>],
    spare: &[PlayerGames<'a>],
    size: SampleSize,
) -> Vec<SampledRun<'a>> {
    let (mut all, mut counts) = (runs(players, false), HashMap::<_, usize>::new());
    all.iter().for_each(|run| *counts.entry(run.kind).or_default() += 1);
    all.extend(
        runs(spare, true)
            .into_iter()
            .filter(|run| counts.get(&run.kind).is_none_or(|&count| count < FEWEST_OF_A_KIND)),
    );
    let stratum = |run: &SampledRun| {
        // Strong players over the board abound in the games, and take the longest to search.
        let weight = match (run.kind, run.band * 200 >= 2000) {
            ((Scale::EarlyFide, Speed::Classical), true) => 3,
            ((Scale::EarlyFide, _), true) => 1,
            ((Scale::EarlyLichess, _), _) => 2,
            _ => 5,
        };
        ((run.kind, run.band), weight)
    };
    // By a hash, since the order of names says something about players.
    let mut sample = interleaved(all, stratum, |run| xxh3_64(run.player.name.as_bytes()));
    sample.truncate(size.players);
    let mut long = 0;
    for SampledRun { player, .. } in &mut sample {
        let is_long = player.sides.len() >= LONG_RUN && long < size.long_players;
        long += usize::from(is_long);
        player.sides.truncate(if is_long { size.games } else { size.season.min(size.games) });
        *player = PlayerGames::new(&player.name, std::mem::take(&mut player.sides));
    }
    sample
}

fn runs<'a>(players: &[PlayerGames<'a>], is_spare: bool) -> Vec<SampledRun<'a>> {
    let of_one = |player: &PlayerGames<'a>| {
        let mut by_kind = BTreeMap::<_, Vec<_>>::new();
        for &side @ (game, color) in &player.sides {
            if game.players[color].rating.is_some() && !game.is_correspondence() {
                by_kind
                    .entry((Scale::of(game).as_learned(), game.speed.value))
                    .or_default()
                    .push(side);
            }
        }
        by_kind.retain(|_, sides| sides.len() >= SHORTEST_RECORD);
        let runs = by_kind.into_iter().map(|(kind, mut sides)| {
            sides.sort_by_key(|(game, _)| game.index);
            let band = sides[0].0.players[sides[0].1].rating.unwrap_or(0) / 200;
            SampledRun {
                player: PlayerGames { name: player.name.clone(), sides, ..*player },
                is_spare,
                kind,
                band,
            }
        });
        runs.collect::<Vec<_>>()
    };
    players.iter().flat_map(of_one).collect()
}
