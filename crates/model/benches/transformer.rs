//! The time that the transformer and the model take for one position, on one core.

use std::{hint::black_box, time::Instant};

use kempelen_games::Reader;
use kempelen_model::{Model, Situation, Strength, transformer::Transformer};

fn main() {
    let pgn = include_str!("../../../examples/simulated-event.pgn");
    let games = Reader::from_text(pgn).games().take(10).map(|game| game.expect("it is legal"));
    let all = Vec::from_iter(games.flat_map(|game| Vec::from_iter(Situation::along(&game))));
    let (plain, unaided) =
        (Vec::from_iter(&all), Vec::from_iter(all.iter().map(|own| (own, None))));
    let (transformer, model) = (Transformer::built_in(), Model::built_in());
    let time = |name: &str, work: &dyn Fn() -> usize| {
        let (start, positions) = (Instant::now(), black_box(work()));
        println!("{name}: {:.2?} a position", start.elapsed() / positions as u32);
    };
    time("the model", &|| model.policies(&unaided).len());
    time("the transformer", &|| transformer.probabilities(&plain, Strength(2000.0)).len());
}
