use std::{io::Write, num::NonZeroUsize, path::PathBuf, time::Duration};

use anyhow::{Context, Result, ensure};
use clap::Args;
use kempelen::{PlayerGames, Scope, output::make_folder};
use kempelen_engine::{Budget, Engine};
use kempelen_lab::{
    bank::{Bank, Filling, Searcher},
    calibrate::{SampleSize, draw_players},
    markdown::table,
};

use kempelen_cli::{
    args::{InputArgs, PlayerArgs, Threads},
    console::Console,
};

/// An adviser may search for seconds, and the machine may be busy.
const PATIENCE: Duration = Duration::from_secs(120);

/// Which players and games of the files to take.
#[derive(Args)]
#[group(skip)]
pub struct SampleArgs {
    #[command(flatten)]
    pub players: PlayerArgs,
    /// More games, which the model may have seen, for scales and speeds that the others lack; may be repeated
    #[arg(long, value_name = "FILE")]
    pub spare: Vec<PathBuf>,
    /// The most players to take, spread over scales, speeds and ratings
    #[arg(long, value_name = "N", default_value = "2000")]
    most_players: NonZeroUsize,
    /// The games to take from most players
    #[arg(long, value_name = "N", default_value = "10")]
    season: NonZeroUsize,
    /// The most games to take from a long record
    #[arg(long, value_name = "N", default_value = "50")]
    most_games: NonZeroUsize,
    /// How many players keep a long record
    #[arg(long, value_name = "N", default_value_t = 400)]
    long_players: usize,
}

#[derive(Args)]
#[group(skip)]
pub struct Fill {
    #[command(flatten)]
    input: InputArgs,
    /// The bank's folder
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    sample: SampleArgs,
    /// The UCI engine that judges
    #[arg(long, value_name = "PATH")]
    engine: PathBuf,
    /// Its search of each position, as NODES:LINES; may be repeated [default: by pool and rating]
    #[arg(long, value_name = "SIZE", value_parser = budget)]
    budget: Vec<Budget>,
    /// An engine that stands for a helper's, as NODES:LINES:PATH; several take turns
    #[arg(long, value_name = "ADVISER", value_parser = adviser)]
    adviser: Vec<(PathBuf, Budget)>,
    /// One player in so many gets advice
    #[arg(long, value_name = "N", default_value = "11")]
    advise_every: NonZeroUsize,
    /// Search nothing, and only count what the bank has
    #[arg(long)]
    count: bool,
    #[command(flatten)]
    threads: Threads,
}

impl SampleArgs {
    /// Does some work with the players that are drawn from the input.
    pub fn draw<T>(
        &self,
        input: &InputArgs,
        console: &Console,
        work: impl FnOnce(&[PlayerGames]) -> Result<T>,
    ) -> Result<T> {
        let games = input.load(&self.players.scope(), console)?;
        let spare = input.with_files(self.spare.clone());
        let spare =
            (!self.spare.is_empty()).then(|| spare.load(&Scope::default(), console)).transpose()?;
        let spare = spare.as_ref().map_or(Vec::new(), |games| games.players());
        let players = draw_players(&games.players(), &spare, self.size());
        ensure!(!players.is_empty(), "no rated player has seven games at one speed");
        work(&players)
    }

    pub fn size(&self) -> SampleSize {
        SampleSize {
            players: self.most_players.get(),
            season: self.season.get(),
            long_players: self.long_players,
            games: self.most_games.get(),
        }
    }
}

impl Fill {
    pub fn run(self, console: &Console) -> Result<()> {
        self.threads.start()?;
        let start = |path: &PathBuf| Engine::start_with_patience(path, PATIENCE);
        let asked = self.adviser.iter().filter(|_| !self.count);
        let advisers = asked.map(|(path, budget)| Ok((start(path)?, *budget)));
        let (judge, advisers) = (start(&self.engine)?, advisers.collect::<Result<Vec<_>>>()?);
        make_folder(&self.output)?;
        let mut bank = Bank::open(&self.output)?;
        let advised = (self.advise_every.get(), self.sample.season.get());
        let filling = Filling {
            players: &[],
            judge: &judge,
            budgets: &self.budget,
            advisers: &advisers,
            advised,
        };
        let census = self.sample.draw(&self.input, console, |players| {
            if !self.count {
                bank.fill(Filling { players, ..filling }, console)?;
            }
            bank.census(judge.name(), players)
        })?;
        let rows = bank.contents().map(|(Searcher { is_adviser, engine, budget }, sides)| {
            let role = if *is_adviser { "adviser" } else { "judge" };
            let cells: [&dyn ToString; 5] = [&role, engine, &budget.nodes, &budget.lines, &sides];
            cells.map(ToString::to_string).into()
        });
        let table = table(&["role", "engine", "nodes", "lines", "games"], rows);
        Ok(writeln!(console.results(), "{table}\n\n{census}")?)
    }
}

pub fn budget(text: &str) -> Result<Budget> {
    let numbers = text.split_once(':').and_then(|(a, b)| a.parse().ok().zip(b.parse().ok()));
    let (nodes, lines) = numbers
        .filter(|&(nodes, lines)| nodes > 0 && lines > 0)
        .context("a search's size is written as NODES:LINES, such as 20000:4")?;
    Ok(Budget { nodes, lines })
}

fn adviser(text: &str) -> Result<(PathBuf, Budget)> {
    let (end, _) = text
        .match_indices(':')
        .nth(1)
        .context("an adviser is written as NODES:LINES:PATH, such as 40000:4:stockfish")?;
    Ok((text[end + 1..].into(), budget(&text[..end])?))
}
