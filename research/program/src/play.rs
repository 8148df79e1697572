use std::{io::Write, path::PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use kempelen::{
    output::{Guard, write_whole},
    printable,
};
use kempelen_lab::{
    play::{EngineAgent, Match, MatchScore},
    simulate::SIMULATED,
};

use super::player::{PlayerSpec, player_spec};
use kempelen_cli::{args::AnalystArgs, console::Console};

#[derive(Args)]
#[command(after_help = "A PLAYER is one of:
  a generator's file, or the folder of its run
  human:RATING    the human-move model, at a Lichess rapid rating
  engine[:DEPTH]  Stockfish or the UCI engine that --engine names, at depth 8 unless given

Example:
  kempelen lab play human:1900 engine:2 --games 100 -o match.pgn")]
pub struct Play {
    /// Has White in the first game; colours then alternate
    #[arg(value_name = "PLAYER", value_parser = player_spec)]
    first: PlayerSpec,
    /// The opponent
    #[arg(value_name = "PLAYER", value_parser = player_spec)]
    second: PlayerSpec,
    /// The PGN file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 400, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    games: u32,
    /// The same seed gives the same games
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    analyst: AnalystArgs,
}

impl Play {
    pub fn run(self, console: &Console) -> Result<()> {
        let Play { first, second, output, games, seed, analyst } = self;
        analyst.threads.start()?;

        let players = [first, second];
        let inputs = players.iter().filter_map(PlayerSpec::path).chain(analyst.paths());
        Guard::reading(inputs).games(&output, SIMULATED)?;
        let engines = players.iter().filter(|spec| matches!(spec, PlayerSpec::Engine(_))).count();
        ensure!(engines < 2, "two engines would play the same games again and again");
        let engine = (engines > 0).then(|| analyst.required_engine(console)).transpose()?;
        let model = &analyst.model()?;
        let [first, second] = players.map(|spec| {
            spec.player(model, |depth| {
                Ok(EngineAgent { engine: engine.as_ref().context("no engine")?, depth })
            })
        });
        let (first, second) = (first?, second?);
        let contest = Match {
            players: [&*first, &*second],
            games: games as usize,
            longest: Match::LONGEST,
            seed,
        };
        let played = contest.play(console)?;
        write_whole(&output, &contest.to_pgn(&played)?)?;

        let score @ MatchScore { wins, draws, losses } = MatchScore::of(&played);
        let (share, [low, high]) = score.share();
        let [share, low, high] = [share, low, high].map(|share| 100.0 * share);
        let (first, second) =
            (printable(&first.name()).to_string(), printable(&second.name()).to_string());
        let mut results = console.results();
        writeln!(results, "{first} against {second}: {wins} won, {draws} drawn, {losses} lost")?;
        writeln!(results, "Score {share:.1}% (95% interval {low:.1} to {high:.1})")?;
        Ok(results.flush()?)
    }
}
