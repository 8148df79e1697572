use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use kempelen::{
    Encoding, Error, FeatureRow, Game, Input, Pool, Scope, Speed, Store,
    output::{Guard, has_extension},
    store::Loaded,
};

use crate::console::Console;

/// Which games to read.
#[derive(Args)]
pub struct InputArgs {
    /// PGN files (plain, .gz, .bz2, .zst or .zip), folders, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The rating pool: lichess, chesscom, fide, or site for a server of your own [default: from each game's tags]
    #[arg(long)]
    pub pool: Option<Pool>,
    /// The speed: bullet, blitz, rapid or classical [default: from each game's tags]
    #[arg(long)]
    pub speed: Option<Speed>,
    /// The text encoding, such as windows-1252 [default: UTF-8, or what a byte order mark says]
    #[arg(long)]
    pub encoding: Option<Encoding>,
}

impl InputArgs {
    /// Other files, read with the same options.
    pub fn with_files(&self, files: Vec<PathBuf>) -> InputArgs {
        InputArgs { files, ..*self }
    }

    pub fn input(&self, console: &Console) -> Input {
        self.applied_to(Input::files(&self.files), console)
    }

    pub fn applied_to(&self, input: Input, console: &Console) -> Input {
        input
            .pool(self.pool)
            .speed(self.speed)
            .encoding(self.encoding.unwrap_or_default())
            .progress(console.shared())
    }

    /// For the outputs of a command that reads these files, and some others.
    pub fn guard<'a>(&'a self, others: impl IntoIterator<Item = &'a PathBuf>) -> Guard {
        Guard::reading(self.files.iter().chain(others))
    }

    /// Gives a table's row the pool and speed that the options set.
    pub fn relabel(&self, row: &mut FeatureRow) {
        (row.pool, row.speed) = (self.pool.unwrap_or(row.pool), self.speed.unwrap_or(row.speed));
    }

    /// The first file with this extension, in any letter case.
    pub fn named(&self, extension: &str) -> Option<&PathBuf> {
        self.files.iter().find(|path| has_extension(path, extension))
    }

    /// The players of the files, as a screen would take them.
    pub fn load(&self, scope: &Scope, console: &Console) -> Result<Loaded> {
        let mut store = Store::temporary()?;
        store.add(self.input(console))?;
        Ok(store.load(scope, console)?)
    }

    /// The games one at a time, for work that need not hold them all.
    pub fn stream(&self, console: &Console) -> Result<impl Iterator<Item = Result<Game>>> {
        Ok(self.input(console).stream()?.map(|game| Ok(game?)))
    }

    pub fn games(&self, console: &Console) -> Result<Vec<Game>> {
        let games: Vec<_> = self.stream(console)?.collect::<Result<_>>()?;
        ensure!(!games.is_empty(), Error::NoGames);
        Ok(games)
    }
}
