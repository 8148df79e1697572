//! Keeps the analysis of each side of each game, so that none is made twice.

use kempelen_engine::{Engine, Judgement};
use kempelen_games::Game;
use kempelen_model::Scale;
use shakmaty::{Color, Position};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{
    game::GameAnalysis,
    judge::{budget, open_plies},
    packing,
};
use crate::{players::Side, store::compression};

/// A store of bytes. They can always be worked out again, so it may lose any.
pub trait AnalysisCache: Sync {
    fn get(&self, slot: Slot) -> Option<Vec<u8>>;
    fn put(&self, slot: Slot, bytes: Vec<u8>);

    /// The judge's answers, for a store that keeps those in place of whole analyses.
    fn answers(&self, _: Slot) -> Option<Vec<u8>> {
        None
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    /// The game's index.
    pub game: usize,
    pub side: Color,
    pub with_engine: bool,
}

/// The bytes end in a checksum of themselves and of all that they were made from.
pub(super) fn pack(analysis: &GameAnalysis, game: &Game, signature: &str) -> Vec<u8> {
    let mut bytes = postcard::to_stdvec(analysis).expect("an analysis is plain data");
    bytes.extend(checksum(&bytes, game, signature));
    bytes
}

/// `None` for bytes that are damaged, or were made with other tools or from other moves.
pub(super) fn unpack(bytes: &[u8], game: &Game, signature: &str) -> Option<GameAnalysis> {
    let (body, stored) = bytes.split_last_chunk()?;
    (checksum(body, game, signature) == *stored).then(|| postcard::from_bytes(body).ok())?
}

pub(crate) fn pack_answers(
    answers: &[Judgement],
    side @ (game, _): Side,
    engine: &Engine,
) -> Vec<u8> {
    let mut bytes = compression::pack(&packing::pack(game, answers));
    bytes.extend(checksum(&bytes, game, &search_of(side, engine)));
    bytes
}

pub(super) fn unpack_answers(
    bytes: &[u8],
    side @ (game, _): Side,
    engine: &Engine,
) -> Option<Vec<Judgement>> {
    let (body, stored) = bytes.split_last_chunk()?;
    let fits = checksum(body, game, &search_of(side, engine)) == *stored;
    fits.then(|| packing::unpack(game, &compression::unpack(body).ok()?))?
}

fn search_of(side: Side, engine: &Engine) -> String {
    format!(
        "{} {} {:?} {:?}",
        engine.identity(),
        Judgement::method(),
        budget(side),
        open_plies(side)
    )
}

fn checksum(body: &[u8], game: &Game, signature: &str) -> [u8; 8] {
    let control = game.time_control.map(|control| control.to_string());
    let result = game.result.map(|result| result.as_str());
    let berserks = Color::ALL.map(|side| game.is_berserk(side));
    let play = (
        game.start.board().to_string(),
        game.uci_moves(),
        result,
        &game.clocks,
        berserks,
        control,
        Scale::of(game),
        game.speed.value,
    );
    let origin = postcard::to_stdvec(&(signature, play)).expect("both are plain data");
    xxh3_64_with_seed(body, xxh3_64(&origin)).to_le_bytes()
}
