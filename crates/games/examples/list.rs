//! Prints a line for each game in the files given: `cargo run --example list -- games.pgn`.

use std::{
    error::Error,
    io::{self, Write},
    path::PathBuf,
};

use kempelen_games::{Entry, Reader};

fn main() -> Result<(), Box<dyn Error>> {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let mut out = io::BufWriter::new(io::stdout().lock());
    for entry in Reader::open(&paths)? {
        match entry? {
            Entry::Game(game) => {
                for player in game.players.iter() {
                    write!(out, "{}\t{}\t", player.name, or_unknown(player.rating))?;
                }
                writeln!(
                    out,
                    "{}\t{}\t{}\t{} {}\t{} plies\t{} clocks",
                    or_unknown(game.result),
                    or_unknown(game.date.and_then(|date| date.iso())),
                    or_unknown(game.time_control),
                    game.pool.value,
                    game.speed.value,
                    game.moves.len(),
                    game.clocks.iter().flatten().count(),
                )?;
            }
            Entry::Skipped(skipped) => eprintln!("{skipped}"),
            Entry::Warning(warning) => eprintln!("{warning}"),
        }
    }
    Ok(out.flush()?)
}

fn or_unknown(value: Option<impl ToString>) -> String {
    value.map_or_else(|| "?".to_owned(), |value| value.to_string())
}
