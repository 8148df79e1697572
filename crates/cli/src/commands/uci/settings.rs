//! The options that a chess program can set.

use std::{
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use kempelen_games::Pool;
use kempelen_sparring::{Agent, HumanAgent};
use shakmaty::CastlingMode;

/// Reads a ChessGAN generator.
pub type Loader = fn(&Path) -> Result<Box<dyn Agent>>;

pub const RATINGS: RangeInclusive<i64> =
    *HumanAgent::RATINGS.start() as i64..=*HumanAgent::RATINGS.end() as i64;
pub const SEEDS: RangeInclusive<i64> = 0..=i32::MAX as i64;
/// Those whose ratings the model knows.
const POOLS: [Pool; 3] = [Pool::Lichess, Pool::ChessCom, Pool::Fide];
/// How the protocol writes an empty text.
const EMPTY: &str = "<empty>";

/// Chess programs set these by default. A move needs one thread, no memory and no time, so they
/// change nothing.
const IGNORED: [(&str, &str); 5] = [
    ("Threads", "spin default 1 min 1 max 1024"),
    ("Hash", "spin default 16 min 1 max 33554432"),
    ("Move Overhead", "spin default 10 min 0 max 60000"),
    ("SyzygyPath", "string default <empty>"),
    ("UCI_ShowWDL", "check default false"),
];

pub struct UciOptions {
    pub rating: u16,
    /// Without a limit, it plays its likeliest move at the highest rating.
    pub is_limited: bool,
    pub pool: Pool,
    pub seed: u32,
    pub castling: CastlingMode,
    /// Plays in place of the human-move model.
    pub generator: Option<(PathBuf, Box<dyn Agent>)>,
    load: Loader,
}

impl UciOptions {
    pub fn new(
        rating: u16,
        pool: Pool,
        seed: u32,
        (path, load): (Option<PathBuf>, Loader),
    ) -> Result<UciOptions> {
        Ok(UciOptions {
            rating,
            is_limited: true,
            pool,
            seed,
            castling: CastlingMode::Standard,
            generator: loaded(path, load)?,
            load,
        })
    }

    pub fn offers(&self) -> Vec<String> {
        let UciOptions { rating, is_limited, pool, seed, castling, generator, .. } = self;
        let spin = |value: i64, range: RangeInclusive<i64>| {
            format!("spin default {value} min {} max {}", range.start(), range.end())
        };
        let path = generator.as_ref().map_or(EMPTY.into(), |(path, _)| path.to_string_lossy());
        [
            ("UCI_LimitStrength", format!("check default {is_limited}")),
            ("UCI_Elo", spin((*rating).into(), RATINGS)),
            ("Pool", format!("combo default {pool} var {}", POOLS.map(Pool::name).join(" var "))),
            ("Generator", format!("string default {path}")),
            ("Seed", spin((*seed).into(), SEEDS)),
            ("UCI_Chess960", format!("check default {}", castling.is_chess960())),
        ]
        .into_iter()
        .chain(IGNORED.map(|(name, kind)| (name, kind.into())))
        .map(|(name, kind)| format!("option name {name} type {kind}"))
        .collect()
    }

    /// A value that cannot be used changes nothing.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let switch = || {
            value.to_lowercase().parse().ok().with_context(|| format!("{name} is true or false"))
        };
        let within = |range: RangeInclusive<i64>| {
            let number =
                value.parse::<i64>().ok().with_context(|| format!("{name} is a whole number"))?;
            anyhow::Ok(number.clamp(*range.start(), *range.end()))
        };
        match name.to_lowercase().as_str() {
            "uci_limitstrength" => self.is_limited = switch()?,
            "uci_elo" => self.rating = within(RATINGS)? as u16,
            "pool" => self.pool = value.parse()?,
            "generator" => {
                self.generator =
                    loaded((!["", EMPTY].contains(&value)).then(|| value.into()), self.load)?
            }
            "seed" => self.seed = within(SEEDS)? as u32,
            "uci_chess960" => self.castling = CastlingMode::from_chess960(switch()?),
            _ if IGNORED.iter().any(|(own, _)| own.eq_ignore_ascii_case(name)) => {}
            _ => bail!("there is no option {name}"),
        }
        Ok(())
    }
}

fn loaded(path: Option<PathBuf>, load: Loader) -> Result<Option<(PathBuf, Box<dyn Agent>)>> {
    path.map(|path| load(&path).map(|player| (path, player))).transpose()
}
