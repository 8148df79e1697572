//! The first step: screens the games of some files, with Stockfish if it is installed.
//!
//! `cargo run --release -p kempelen --example 1_screen -- examples/simulated-event.pgn`

use kempelen::{Analyst, Input, Options, Store};

fn main() -> kempelen::Result<()> {
    let analyst = Analyst::builder().stockfish_if_installed().build()?;
    let mut store = Store::temporary()?;
    store.add(Input::files(std::env::args_os().skip(1)))?;

    let screen = analyst.screen(&store, &Options::default())?;
    for player in &screen.players {
        let rating = player.estimate.map_or("?".into(), |estimate| estimate.rating.to_string());
        println!("{:30} {rating:>5} {}", player.name, player.findings.level);
    }
    screen.notes.iter().for_each(|note| println!("{note}"));
    Ok(())
}
