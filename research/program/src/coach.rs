use std::sync::LazyLock;

use anyhow::Result;
use clap::{Args, value_parser};
use kempelen::{Analyst, Error, coach::Coach, rating::Fields};
use kempelen_lab::coach::Pupils;

#[derive(Args)]
pub struct PupilArgs {
    /// The most players to take of Lichess rapid games, and of classical ones over the board
    #[arg(long, value_name = "N", default_value_t = 40)]
    most_players: usize,
    /// The games to take from each
    #[arg(long, value_name = "N", default_value_t = 24, value_parser = value_parser!(u16).range(2..))]
    games: u16,
}

impl PupilArgs {
    pub fn pupils(&self) -> Pupils {
        Pupils { players: self.most_players, games: self.games.into() }
    }
}

pub fn coach_of(analyst: &Analyst) -> Result<Coach<'_>> {
    static NO_FIELDS: LazyLock<Fields> = LazyLock::new(Fields::default);
    let analyser = analyst.analyser();
    let engine = analyser.engine.ok_or(Error::NoEngine("coaching"))?;
    Ok(Coach { analyser, engine, calibration: analyst.calibration(), fields: &NO_FIELDS })
}
