use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{Args, value_parser};
use kempelen::{PolicyQuery, Pool, Speed, input::read_text};

use crate::{
    args::{AnalystArgs, FormatArgs},
    console::Console,
};

#[derive(Args)]
#[command(after_help = "Examples:
  kempelen policy 'rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1' --rating 1100,1900
  kempelen policy positions.txt --rating 2000 --pool fide --speed classical --no-engine --format csv")]
pub struct PolicyCommand {
    /// Positions as FEN in quotes, files with one on each line, or - for standard input
    #[arg(required = true, value_name = "FEN")]
    positions: Vec<String>,
    /// The rating of the player to move, or several
    #[arg(long, value_name = "N,...", value_delimiter = ',', default_value = "1500", value_parser = value_parser!(u16).range(100..=3500))]
    rating: Vec<u16>,
    /// The rating's pool: lichess, chesscom or fide
    #[arg(long, default_value = "lichess")]
    pool: Pool,
    /// The speed: bullet, blitz, rapid or classical
    #[arg(long, default_value = "rapid")]
    speed: Speed,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    analyst: AnalystArgs,
    /// Another calibration, such as your own pool's from `kempelen calibrate`
    #[arg(long, value_name = "FILE")]
    calibration: Option<PathBuf>,
}

impl PolicyCommand {
    pub fn run(self, console: &Console) -> Result<()> {
        let (pool, speed, mut queries) = (self.pool, self.speed, Vec::new());
        for argument in self.positions {
            let is_fen = argument.matches('/').count() > 1
                && !argument.contains('.')
                && !Path::new(&argument).exists();
            let text = if is_fen { argument } else { read_text(argument.as_ref())? };
            for fen in text.split(['\n', '\r']).filter(|line| !line.trim().is_empty()) {
                queries.extend(self.rating.iter().map(|&rating| PolicyQuery {
                    fen: fen.into(),
                    rating,
                    pool,
                    speed,
                }));
            }
        }
        ensure!(!queries.is_empty(), "no position was found");
        self.format
            .print(&self.analyst.build(self.calibration, console)?.policies(&queries)?, console)
    }
}
