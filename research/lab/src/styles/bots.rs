//! Fitting what a league of bots would play in real people's positions.

use anyhow::Result;
use kempelen::{
    Side,
    analysis::{Bot, BotNet, CountedPositions, move_features},
};
use kempelen_engine::Engine;
use kempelen_model::{Book, Model};
use rand::{SeedableRng, rngs::StdRng};
use rayon::prelude::*;

use super::network::{self, Example};
use crate::{play::Agent, simulate::weakened};

/// With the number of positions that it learned from.
pub(super) fn fit(
    (model, engine): (&Model, &Engine),
    generators: &[&dyn Agent],
    sides: &[Side],
) -> Result<(BotNet, usize)> {
    let asked = sides.par_iter().map(|&side| {
        let counted = CountedPositions::new(model, side);
        let turns = counted.outcomes(None);
        let situations = Vec::from_iter(turns.iter().map(|own| own.situation));
        let weighed =
            generators.iter().map(|own| own.weigh(&situations)).collect::<Result<Vec<_>>>()?;
        let examples = turns.iter().enumerate().map(|(turn, own)| {
            let position = own.situation.position();
            let key = Book::key(position);
            let rng = &mut StdRng::seed_from_u64(key.into());
            let mut moves =
                vec![(Bot::Weakened, weakened(engine, position, 1 + key as u8 % 4)?.draw(rng))];
            for options in weighed.iter().map(|all| &all[turn]) {
                moves.push((Bot::Generator, options.draw(rng)));
                moves.push((Bot::GreedyGenerator, options.argmax()));
            }
            Ok(Example {
                features: move_features(own.situation, own.policy),
                choices: moves.into_iter().map(|(bot, m)| (bot.terms(), own.place(m))).collect(),
            })
        });
        examples.collect()
    });
    let examples = asked.collect::<Result<Vec<Vec<_>>>>()?;
    let examples = Vec::from_iter(examples.iter().flatten());
    let positions = examples.len();
    Ok((network::fit(examples).0, positions))
}
