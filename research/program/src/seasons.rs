use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, value_parser};
use kempelen::output::{Guard, write_whole};
use kempelen_engine::Depths;
use kempelen_lab::simulate::{Assistant, Consultant, SIMULATED, Seasons, SimulatedStyle};

use super::player::{PlayerSpec, player_spec};
use kempelen_cli::{args::AnalystArgs, console::Console};

#[derive(Args)]
#[command(after_help = "A STYLE is a share of moves, such as 0.3, or one of:
  none, fifth, half, always  the advice on that many moves, at random
  some-games                 the advice on every move of three games in ten
  critical                   the advice where the player's own ideas would lose much
  second-best                the next best move, if it is nearly as good
  disguised                  the player's likeliest idea that is nearly as good as the advice
  rescue                     the advice in place of a blunder, three times a game at most

The adviser is engine[:DEPTH], human:RATING or a generator's file, as for `lab play`.

Example:
  kempelen lab seasons --style half --adviser engine:9 --adviser-engine toga2 -o half.pgn")]
pub struct Simulate {
    /// How help is taken; may be repeated [default: every named style]
    #[arg(long = "style", value_name = "STYLE")]
    styles: Vec<SimulatedStyle>,
    /// Who gives it
    #[arg(long, value_name = "PLAYER", value_parser = player_spec, default_value = "engine:12")]
    adviser: PlayerSpec,
    /// The adviser's UCI engine [default: the one that checks moves and ends games]
    #[arg(long, value_name = "PATH")]
    adviser_engine: Option<PathBuf>,
    /// Players for each style
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u16).range(1..=1000))]
    players: u16,
    /// Games for each player
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u16).range(1..=200))]
    games: u16,
    /// The same seed gives the same games
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The PGN file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    analyst: AnalystArgs,
}

impl Simulate {
    pub fn run(self, console: &Console) -> Result<()> {
        let Simulate { styles, adviser, adviser_engine, players, games, seed, output, analyst } =
            self;
        analyst.threads.start()?;
        Guard::reading(analyst.paths().chain(adviser.path()).chain(&adviser_engine))
            .games(&output, SIMULATED)?;
        let (model, checker) = (&analyst.model()?, &analyst.required_engine(console)?);
        let other = adviser_engine.map(|path| analyst.start(&path, console)).transpose()?;
        let engine = other.as_ref().unwrap_or(checker);
        let adviser = &*adviser.player(model, |depth| {
            Ok(Consultant { engine, limit: Depths::new(0, depth).into() })
        })?;
        let styles = &if styles.is_empty() { SimulatedStyle::named().collect() } else { styles };
        let (helper, players, games) =
            (Assistant { adviser, checker }, players.into(), games.into());
        let seasons = Seasons { model, helper, styles, players, games, seed };
        Ok(write_whole(&output, &seasons.play(console)?)?)
    }
}
