//! The training games, packed into a temporary file so that memory need not hold them.

use std::{
    fs::File,
    io::{BufWriter, Read, Seek, SeekFrom, Write},
    path::Path,
    sync::{Mutex, PoisonError},
};

use anyhow::{Context, Result, ensure};
use kempelen_games::{Game, Pool, Speed, TimeControl};
use kempelen_model::{
    Conditions, Scale, Situation,
    embedding::{Ending, STRATA, Stratum},
};
use serde::{Deserialize, Serialize};
use shakmaty::{CastlingMode, Chess, Color, Move, packed::PackedUciMove};
use xxhash_rust::xxh3::{Xxh3, xxh3_64, xxh3_64_with_seed};

use super::reservoir::Reservoir;
use crate::game_counts::GameCounts;

/// A few people have thousands of games, and the model is not to be a model of them.
const GAMES_A_PLAYER: u32 = 400;
const MASTER: f32 = 2500.0;
const EMBEDDINGS_A_PLAYER: u32 = 20;
/// The first moves repeat so often that a share of them teaches as much.
const OPENING_PLIES: usize = 10;
const OPENING_SHARE: f64 = 0.3;
/// An epoch takes this share of a game's moves, times its sampling weight.
const SHARE_AN_EPOCH: f64 = 1.0 / 16.0;
/// The engine gets this share of a game. Its positions are alike, so more games teach more than whole ones.
const ANALYSED_SHARE: f64 = 1.0 / 3.0;
/// Users' games may lack any optional input, so training drops each this often: the time control
/// and the clocks of a game, and the moves before a position.
const DROPPED: [f64; 3] = [0.15, 0.15, 0.02];

pub(super) struct TrainingSet {
    file: Mutex<File>,
    /// Where each record starts, and where the last ends.
    bounds: Vec<u64>,
    /// The games for the engine to analyse.
    pub sample: Vec<usize>,
    /// For each stratum, the sides that the rating head learns from.
    pub embedded_sides: [Vec<Sides>; STRATA],
    /// The mean number of moves that an epoch takes from a game.
    pub moves_an_epoch: f64,
    /// Changes with anything in the games that the model reads.
    pub fingerprint: u64,
}

/// Either or both sides of a game.
#[derive(Clone, Copy)]
pub(super) struct Sides {
    pub game: usize,
    pub wanted: [bool; 2],
}

#[derive(Serialize, Deserialize)]
pub(super) struct PackedGame {
    key: u64,
    scale: Scale,
    speed: Speed,
    time_control: Option<(u32, u32)>,
    /// The hashes of White's and Black's names.
    pub players: [u64; 2],
    pub endings: [Ending; 2],
    /// White's and Black's; `None` for a side not to learn from.
    pub strengths: [Option<f32>; 2],
    moves: Vec<PackedUciMove>,
    /// The mover's clock before each ply, and before one more.
    clocks: Vec<Option<f32>>,
}

/// One move by a rated player.
pub(super) struct RatedMove {
    pub ply: usize,
    pub situation: Situation,
    pub played: Move,
    pub strength: f32,
}

/// How much a kind of game counts for the policy net, and in the engine's sample.
///
/// Slow online games are scarce beside those over the board, and bullet is rarely screened.
fn sampling_weights(scale: Scale, speed: Speed) -> (f64, f64) {
    match (scale, speed) {
        (Scale::EarlyFide | Scale::Fide, _) => (1.0, 1.0),
        (_, Speed::Bullet) => (0.8, 0.3),
        (Scale::EarlyLichess, _) => (1.3, 0.6),
        (_, Speed::Blitz) => (1.8, 1.5),
        _ => (2.8, 4.0),
    }
}

/// From 0 up to 1.
fn fraction(hash: u64) -> f64 {
    (hash >> 11) as f64 / (1u64 << 53) as f64
}

impl TrainingSet {
    /// Packs the rated games from the usual start into a file in `folder`. Draws `sample` of them
    /// for the engine, and up to `embedded_sides` of each stratum for the rating head. Another
    /// `seed` draws another sample.
    pub fn new(
        games: impl Iterator<Item = Result<Game>>,
        (sample, embedded_sides): (usize, usize),
        seed: u64,
        folder: &Path,
    ) -> Result<TrainingSet> {
        let unwritable = || format!("cannot write to {}", folder.display());
        let mut out = BufWriter::new(tempfile::tempfile_in(folder).with_context(unwritable)?);
        let (mut bounds, mut moves, mut hasher) = (vec![0], 0.0, Xxh3::new());
        let (mut sample, mut embedded_sides) =
            (Reservoir::of(sample), [(); STRATA].map(|()| Reservoir::of(embedded_sides)));
        let mut games_played = GameCounts::default();
        for game in games {
            let game = game?;
            let Some(counts) = games_played.add(&game) else { continue };
            let players = [&game.players.white, &game.players.black];
            let strengths = [0, 1].map(|side| {
                let rating = players[side].rating.filter(|_| counts[side] <= GAMES_A_PLAYER);
                rating.map(|rating| Scale::of(&game).strength(rating.into()).0 as f32)
            });
            if strengths == [None; 2] {
                continue;
            }
            let packed_game = PackedGame::new(&game, strengths);
            moves += (0..game.moves.len()).map(|ply| packed_game.share(ply)).sum::<f64>();
            let number = bounds.len() - 1;
            // Games with both sides to learn from come first.
            sample.offer(
                packed_game.sample_priority(seed) + f64::from(strengths.contains(&None)) * 10.0,
                number,
            );
            let wanted =
                [0, 1].map(|side| strengths[side].is_some() && counts[side] <= EMBEDDINGS_A_PLAYER);
            if wanted.contains(&true) {
                let sides = &mut embedded_sides[Stratum::of(&Conditions::of(&game)).number()];
                sides.offer(fraction(packed_game.key), Sides { game: number, wanted });
            }
            let bytes = postcard::to_stdvec(&packed_game)?;
            out.write_all(&bytes).with_context(unwritable)?;
            hasher.update(&bytes);
            bounds.push(bounds[bounds.len() - 1] + bytes.len() as u64);
        }
        ensure!(
            moves > 0.0,
            "no game from the usual start has a WhiteElo or BlackElo tag to learn from"
        );
        Ok(TrainingSet {
            file: Mutex::new(out.into_inner().with_context(unwritable)?),
            sample: sample.into_items(),
            embedded_sides: embedded_sides.map(Reservoir::into_items),
            moves_an_epoch: moves / (bounds.len() - 1) as f64,
            fingerprint: hasher.digest(),
            bounds,
        })
    }

    pub fn games(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn read(&self, game: usize) -> Result<PackedGame> {
        let mut bytes = vec![0; (self.bounds[game + 1] - self.bounds[game]) as usize];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.bounds[game]))?;
        file.read_exact(&mut bytes)?;
        drop(file);
        Ok(postcard::from_bytes(&bytes)?)
    }
}

impl PackedGame {
    fn new(game: &Game, strengths: [Option<f32>; 2]) -> PackedGame {
        let [white, black] = [&game.players.white, &game.players.black]
            .map(|player| format!("{} {}", player.name, player.rating.unwrap_or(0)));
        let timed = if game.clocks.is_empty() { 0 } else { game.moves.len() + 1 };
        PackedGame {
            key: xxh3_64(format!("{white} {black}").as_bytes()),
            scale: Scale::of(game),
            speed: game.speed.value,
            time_control: game.time_control.map(|control| (control.base, control.increment)),
            players: [&game.players.white, &game.players.black]
                .map(|player| xxh3_64(player.name.as_bytes())),
            endings: Color::ALL.map(|side| Ending::of(game, side)),
            strengths,
            moves: game.moves.iter().map(|m| m.to_uci(CastlingMode::Standard).into()).collect(),
            clocks: (0..timed).map(|ply| game.clock_before(ply)).collect(),
        }
    }

    /// The lowest priorities are drawn for the engine. Masters are few, and their play is the
    /// hardest to tell from an engine's, so they are drawn more often.
    fn sample_priority(&self, seed: u64) -> f64 {
        let are_masters = self.scale.pool() == Pool::Fide
            && self.strengths.iter().all(|strength| strength.is_some_and(|own| own >= MASTER));
        let sampling_weights =
            sampling_weights(self.scale, self.speed).1 * if are_masters { 4.0 } else { 1.0 };
        fraction(xxh3_64_with_seed(&self.key.to_le_bytes(), seed)) / sampling_weights
    }

    /// The probability that an epoch takes this ply.
    fn share(&self, ply: usize) -> f64 {
        let stage = if ply < OPENING_PLIES { OPENING_SHARE } else { 1.0 };
        let rated = f64::from(self.strengths[ply % 2].is_some());
        SHARE_AN_EPOCH * sampling_weights(self.scale, self.speed).0 * stage * rated
    }

    /// Some of the game's moves. Later epochs take others, until all have had their turn.
    pub fn subsample(&self, epoch: usize) -> Result<Vec<RatedMove>> {
        self.rated_moves(epoch, |ply| {
            let place = fraction(xxh3_64_with_seed(&(ply as u64).to_le_bytes(), self.key));
            let ahead = place - epoch as f64 * self.share(ply);
            ahead - ahead.floor() < self.share(ply)
        })
    }

    /// Some moves in a row, which go on from the game's start if they reach its end.
    pub fn stretch(&self) -> Result<Vec<RatedMove>> {
        let start = fraction(xxh3_64(&self.key.to_be_bytes()));
        let place = |ply| start + ply as f64 / self.moves.len() as f64;
        self.rated_moves(0, |ply| place(ply).fract() < ANALYSED_SHARE)
    }

    /// The rated players' moves at the wanted plies, without the inputs that this epoch drops.
    pub fn rated_moves(
        &self,
        epoch: usize,
        wanted: impl Fn(usize) -> bool,
    ) -> Result<Vec<RatedMove>> {
        let is_kept = |input: usize, ply: usize| {
            let draw = [epoch, input, ply].map(|number| (number as u64).to_le_bytes());
            fraction(xxh3_64_with_seed(draw.as_flattened(), self.key)) >= DROPPED[input]
        };
        let mut conditions = Conditions::new(self.scale, self.speed);
        conditions.time_control = (self.time_control.filter(|_| is_kept(0, 0)))
            .map(|(base, increment)| TimeControl { base, increment });
        let clocks = if is_kept(1, 0) { &self.clocks[..] } else { &[] };
        let clock = |ply: usize| clocks.get(ply).copied().flatten();
        let (mut running, mut rated_moves) = (Situation::new(Chess::new(), conditions), Vec::new());
        for (ply, packed) in self.moves.iter().enumerate() {
            let played = packed.unpack().to_move(running.position())?;
            if let Some(strength) = self.strengths[ply % 2].filter(|_| wanted(ply)) {
                let mut situation = match is_kept(2, ply) {
                    true => running.clone(),
                    false => Situation::new(running.position().clone(), conditions),
                };
                situation.set_clocks(clock(ply), clock(ply + 1));
                rated_moves.push(RatedMove { ply, situation, played, strength });
            }
            running.play(played);
        }
        Ok(rated_moves)
    }
}

impl RatedMove {
    /// Which of the legal moves was played.
    pub fn place_among(&self, mut legal: impl Iterator<Item = Move>) -> usize {
        legal.position(|m| m == self.played).expect("games hold legal moves")
    }
}
