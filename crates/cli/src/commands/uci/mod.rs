//! A sparring partner for chess programs, over the Universal Chess Interface.
//!
//! A move takes a few milliseconds. Commands are thus answered in order by one thread, and
//! "thinking" is only a move that is held back.

mod request;
mod session;
mod settings;

use std::{
    env,
    io::{self, BufRead, Write},
    path::PathBuf,
};

use anyhow::{Result, bail};
use clap::Args;
use kempelen::{Analyst, Caching, Pool, load_model};

use self::{
    request::Request,
    session::UciSession,
    settings::{Loader, UciOptions},
};
use super::lab::LabCommand;
use crate::console::Console;

#[derive(Args)]
#[command(
    after_help = "Add `kempelen uci` to a chess program as a UCI engine. It offers each option but --model and the engine \
    in its own settings too.\n\nExample:\n  kempelen uci --rating 1600 --pool fide"
)]
pub struct UciCommand {
    /// The rating to play at, until the chess program sets UCI_Elo
    #[arg(long, default_value_t = 1500, value_parser = clap::value_parser!(u16).range(settings::RATINGS))]
    rating: u16,
    /// The rating's pool: lichess, chesscom or fide
    #[arg(long, default_value = "lichess")]
    pool: Pool,
    /// Play a ChessGAN generator: its file, its checkpoint, or the folder of its run; it needs kempelen-lab
    #[arg(long, value_name = "PATH")]
    generator: Option<PathBuf>,
    /// With any seed but 0, the same position always gets the same move
    #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u32).range(settings::SEEDS))]
    seed: u32,
    /// Other weights for the human-move model, from `kempelen lab train`
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// The UCI engine that shows the model the tactics [default: the installed Stockfish]
    #[arg(long, value_name = "PATH")]
    engine: Option<PathBuf>,
    /// Use the model alone, which cannot play at the highest ratings
    #[arg(long, conflicts_with = "engine")]
    no_engine: bool,
}

impl UciCommand {
    pub fn run(self, console: &Console) -> Result<()> {
        if self.generator.is_some() {
            let arguments = Vec::from_iter(env::args_os().skip_while(|word| word != "uci"));
            return LabCommand { arguments }.run();
        }
        self.play(console, |path| {
            bail!("the generator {} needs `kempelen lab uci`", path.display())
        })
    }

    pub fn play(self, console: &Console, load: Loader) -> Result<()> {
        let builder = Analyst::builder().caching(Caching::Off).progress(console.shared());
        let builder = match &self.engine {
            _ if self.no_engine => builder,
            Some(path) => builder.engine(path),
            None => builder.stockfish_if_installed(),
        };
        let (model, engine) = (load_model(self.model.as_deref())?, builder.start_engine()?);
        let mut session = UciSession::new(
            (&model, engine.as_ref()),
            UciOptions::new(self.rating, self.pool, self.seed, (self.generator, load))?,
        );
        for line in io::stdin().lock().split(b'\n') {
            let line = line?;
            let line = String::from_utf8_lossy(&line);
            let Some(request) = Request::of(&line) else { continue };
            if request == Request::Quit {
                break;
            }
            session
                .answer(request)
                .iter()
                .try_for_each(|reply| writeln!(io::stdout(), "{reply}"))?;
        }
        Ok(())
    }
}
