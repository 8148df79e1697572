//! The options that say which games to read, and the reading itself.

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use kempelen_core::{Field, Selection};
use kempelen_games::{Encoding, Entry, Game, Inferred, Pool, ReadError, Reader, Speed};

use crate::console::Console;

#[derive(Args)]
pub struct Input {
    /// PGN files (plain, .gz, .bz2, .zst or .zip), folders, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The rating pool: lichess, chesscom or fide [default: from each game's tags]
    #[arg(long)]
    pool: Option<Pool>,
    /// The speed: bullet, blitz, rapid or classical [default: from each game's tags]
    #[arg(long)]
    speed: Option<Speed>,
    /// The text encoding, such as windows-1252 [default: UTF-8, or what a byte order mark says]
    #[arg(long)]
    encoding: Option<Encoding>,
}

#[derive(Args)]
pub struct Players {
    /// Only this player; may be repeated, and * stands for any text
    #[arg(long = "player", value_name = "NAME")]
    patterns: Vec<String>,
}

impl Input {
    /// All that the files hold. Skipped games and warnings are told to the user on the way.
    pub fn entries(
        &self,
        console: &Console,
    ) -> Result<impl Iterator<Item = Result<Entry, ReadError>>> {
        let mut reader = Reader::open(&self.files)?;
        if let Some(pool) = self.pool {
            reader = reader.pool(pool);
        }
        if let Some(encoding) = self.encoding {
            reader = reader.encoding(encoding);
        }
        Ok(reader.map(move |mut entry| {
            match &mut entry {
                Ok(Entry::Game(game)) => {
                    game.speed = self.speed.map_or(game.speed, Inferred::known)
                }
                Ok(Entry::Skipped(skipped)) => console.warn(skipped),
                Ok(Entry::Warning(warning)) => console.warn(warning),
                Err(_) => {}
            }
            entry
        }))
    }

    pub fn games(&self, console: &Console) -> Result<Vec<Game>> {
        let mut games = Vec::new();
        for entry in self.entries(console)? {
            if let Entry::Game(game) = entry? {
                games.push(game);
            }
        }
        ensure!(!games.is_empty(), NO_GAMES);
        Ok(games)
    }
}

pub const NO_GAMES: &str = "no games were found";

impl Players {
    pub fn selection(&self) -> Selection {
        Selection::matching(&self.patterns)
    }

    /// The selection, after a warning for each pattern that fits nobody.
    pub fn among(&self, games: &[Game], console: &Console) -> Result<Selection> {
        let anyone = |selection: &Selection| games.iter().any(|game| selection.played_in(game));
        for pattern in self.patterns.iter().filter(|&p| !anyone(&Selection::matching([p]))) {
            console.warn(format_args!("no player is called \"{pattern}\""));
        }
        let selection = self.selection();
        ensure!(anyone(&selection), NO_PLAYER);
        Ok(selection)
    }

    pub fn field<'a>(&self, games: &'a [Game], console: &Console) -> Result<Field<'a>> {
        let selection = self.among(games, console)?;
        for game in games.iter().filter(|game| game.is_chess960() && selection.played_in(game)) {
            let place = format!("{}:{}: game {}", game.file, game.line, game.index);
            console.warn(format_args!(
                "{place} is left out: the model is not calibrated for Chess960"
            ));
        }
        let field = Field::new(games, &selection);
        ensure!(!field.is_empty(), "no game of standard chess is left to analyse");
        Ok(field)
    }
}

pub const NO_PLAYER: &str =
    "--player matches nobody; `kempelen games` lists the names, and * stands for any text";

/// A sentence for each pool and speed that had to be guessed.
pub fn assumptions(games: &[Game], selection: &Selection) -> Vec<String> {
    let mut counts = BTreeMap::<_, usize>::new();
    for game in games.iter().filter(|game| selection.played_in(game)) {
        let pool = game.pool.guessed.then_some(("pool", game.pool.value.name()));
        let speed = game.speed.guessed.then_some(("speed", game.speed.value.name()));
        pool.into_iter().chain(speed).for_each(|guess| *counts.entry(guess).or_default() += 1);
    }
    let sentence = |((what, value), count)| {
        let games = if count == 1 { "game" } else { "games" };
        format!(
            "Assumed the {what} {value} for {count} {games} whose tags do not say; --{what} sets it."
        )
    };
    counts.into_iter().map(sentence).collect()
}
