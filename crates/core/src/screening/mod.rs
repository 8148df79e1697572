//! Screening: how much likelier a player's moves are with an engine's help than without.

mod counted;
mod evidence;
mod familiar;
mod honest;

use std::fmt;

use kempelen_engine::EngineError;
use kempelen_games::Pool;
use serde::Serialize;

pub(crate) use counted::CountedMove;
pub use evidence::{Evidence, KeyMove};
pub use familiar::Familiar;
pub use honest::HonestScores;

use crate::{
    Analyst, Estimate, Field,
    field::Entrant,
    observation::{Observation, Purpose},
    rating::Rater,
};

/// Under this many counted moves, a player gets no score.
pub const FEWEST_MOVES: usize = 20;

/// How much attention a player's games call for. None of these is a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "String")]
#[non_exhaustive]
pub enum Level {
    TooFewMoves,
    Ordinary,
    /// Under 1 in 100 honest players scores as high.
    Watch,
    /// Under 1 in 1,000 does.
    Review,
}

/// The evidence on one player.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Screening {
    pub name: String,
    pub fide_id: Option<u64>,
    pub games: usize,
    /// The moves that count: not book, forced, repeated or in a decided position.
    pub moves: usize,
    /// The median of the player's rating tags, on `scale`.
    pub stated_rating: Option<u16>,
    #[serde(flatten)]
    pub estimate: Estimate,
    pub pool: Pool,
    /// What the ratings mean, such as `FIDE since March 2024`.
    pub scale: String,
    /// The log of how much likelier the moves are with help than without.
    pub score: Option<f32>,
    /// The share of honest players with as many moves who score as high.
    pub p_value: Option<f32>,
    /// Whether `p_value` lies beyond what the calibration players can show.
    pub extrapolated: bool,
    pub level: Level,
    /// Needs an engine, like `expected`.
    pub observed: Option<Familiar>,
    /// What a person of the stated rating, or else the estimated one, would show in the same
    /// positions.
    pub expected: Option<Familiar>,
    /// The moves that add most to the score, the most telling first.
    pub key_moves: Vec<KeyMove>,
}

impl Analyst<'_> {
    /// Screens each player on their own games alone. The highest score comes first, and players
    /// with too few moves last.
    pub fn screen(&self, field: &Field) -> Result<Vec<Screening>, EngineError> {
        let mut players = self
            .survey(field, Purpose::Screening, |entrant, games| self.conclude(entrant, &games))?;
        let score = |player: &Screening| player.score.unwrap_or(f32::MIN);
        players.sort_by(|a, b| score(b).total_cmp(&score(a)));
        Ok(players)
    }

    fn conclude(&self, entrant: &Entrant, games: &[Observation]) -> Screening {
        let rater @ Rater { gauge, pool } = self.calibration.rater(entrant.scale);
        let evidence = Evidence::new(games, pool.prior);
        let estimate = rater.estimate(games);
        let score = (evidence.moves >= FEWEST_MOVES).then_some(evidence.score);
        let rarity = score.map(|score| honest::rarity(&pool.honest, score, evidence.moves));
        let p_value = rarity.as_ref().map(|rarity| rarity.p_value as f32);
        let strength = evidence.stated.unwrap_or(gauge.strength(estimate.rating.into()));
        let (observed, expected) = familiar::compare(games, strength).unzip();
        Screening {
            name: entrant.name.clone(),
            fide_id: entrant.fide_id,
            games: games.len(),
            moves: evidence.moves,
            stated_rating: evidence.stated.map(|strength| gauge.rating(strength)),
            estimate,
            pool: entrant.scale.pool(),
            scale: gauge.to_string(),
            score: score.map(|score| score as f32),
            p_value,
            extrapolated: rarity.is_some_and(|rarity| rarity.extrapolated),
            level: p_value.map_or(Level::TooFewMoves, Level::of),
            observed,
            expected,
            key_moves: if score.is_some() {
                evidence.key_moves(games, strength)
            } else {
                Vec::new()
            },
        }
    }
}

impl Level {
    fn of(p_value: f32) -> Level {
        match p_value {
            ..0.001 => Level::Review,
            ..0.01 => Level::Watch,
            _ => Level::Ordinary,
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Level::TooFewMoves => "too-few-moves",
            Level::Ordinary => "ordinary",
            Level::Watch => "watch",
            Level::Review => "review",
        })
    }
}

impl From<Level> for String {
    fn from(level: Level) -> String {
        level.to_string()
    }
}
