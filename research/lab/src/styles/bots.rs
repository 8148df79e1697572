//! What a league of bots would play in real people's positions.

use anyhow::Result;
use kempelen::{
    PlayerGames,
    analysis::{Bot, BotNet, CountedPositions, move_features},
};
use kempelen_engine::Engine;
use kempelen_model::{Book, Model};
use rand::{SeedableRng, rngs::StdRng};
use rayon::prelude::*;

use super::network::{self, Example};
use crate::{play::Agent, simulate::weakened};

/// The bots are asked in the first game of so many players.
const GAMES: usize = 1000;

/// In each position the choice of a weakened engine, and then each generator's draw and top move.
pub(crate) struct LeagueChoices(Vec<Example<{ Bot::FITTED.len() }>>);

impl LeagueChoices {
    pub fn ask(
        (model, engine): (&Model, &Engine),
        generators: &[&dyn Agent],
        players: &[PlayerGames],
    ) -> Result<LeagueChoices> {
        let asked = players.par_iter().take(GAMES).map(|player| {
            let counted = CountedPositions::new(model, player.sides[0]);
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
                    choices: moves
                        .into_iter()
                        .map(|(bot, m)| (bot.terms(), own.place(m)))
                        .collect(),
                })
            });
            examples.collect()
        });
        Ok(LeagueChoices(asked.collect::<Result<Vec<Vec<_>>>>()?.into_iter().flatten().collect()))
    }

    pub fn positions(&self) -> usize {
        self.0.len()
    }

    /// Without any generator that is `left_out`, by its place.
    pub fn fit(&self, left_out: Option<usize>) -> BotNet {
        let mut examples = self.0.clone();
        for (own, place) in examples.iter_mut().filter_map(|own| Some((own, left_out?))) {
            own.choices.drain(1 + 2 * place..3 + 2 * place);
        }
        network::fit(examples.iter().collect()).0
    }
}
