//! One step of learning from one batch, for each kind of network.

use anyhow::Result;
use candle_core::Tensor;
use rand::{RngExt, rngs::StdRng};
use shakmaty::Position;

use super::{
    choice::{choose, largest},
    curve::StepMetrics,
    divergence::sound_scores,
    loss::{binary_cross_entropy, cross_entropy, legal_cross_entropy},
    replay::{ReplayBuffer, ReplayMove},
    state::Learner,
};
use crate::{
    Generator, Recipe,
    data::Triple,
    encoding::{Squares, boards, one_hot, planes_of_moves, with_moves},
    net::Net,
    store::device,
};

/// Whose moves a discriminator alone learns to catch.
pub(super) enum Opponent {
    Engine,
    Generator(Generator),
}

pub(super) struct Minibatch<'a> {
    pub recipe: &'a Recipe,
    pub triples: &'a [Triple],
    /// Places among the triples.
    pub batch: &'a [usize],
    pub rng: StdRng,
}

impl Minibatch<'_> {
    pub fn cloning_step(self, generator: &mut Learner) -> Result<StepMetrics> {
        let (boards, people) = (self.boards(self.batch)?, self.moves(|triple| Ok(triple.human))?);
        let mut agreement = None;
        let loss = generator.learn(self.recipe, |net| {
            let scores = net.forward(&boards)?;
            agreement = self.agreement(&largest(&scores)?);
            let loss = cross_entropy(&scores, &people)?;
            let Some(share) = self.recipe.legal_loss else { return Ok(loss) };
            let triples = Vec::from_iter(self.batch.iter().map(|&place| &self.triples[place]));
            Ok(((loss * (1.0 - share))? + (legal_cross_entropy(&scores, &triples)? * share)?)?)
        })?;
        Ok(StepMetrics { generator_loss: Some(loss), agreement, ..StepMetrics::default() })
    }

    pub fn generator_step(
        mut self,
        generator: &mut Learner,
        discriminator: &Net,
    ) -> Result<StepMetrics> {
        let (boards, mut step) = (self.boards(self.batch)?, StepMetrics::default());
        let learning_rate = self.recipe.generator_rate.unwrap_or(self.recipe.learning_rate);
        let loss = generator.learn(&Recipe { learning_rate, ..self.recipe.clone() }, |net| {
            let scores = sound_scores(net.forward(&boards)?)?;
            let (moves, planes) = choose(&scores, self.recipe, &mut self.rng)?;
            let odds = discriminator.forward(&with_moves(&boards, &planes)?)?.flatten_all()?;
            step.agreement = self.agreement(&moves);
            step.caught = share(odds.to_vec1::<f32>()?.iter().map(|&odds| odds < 0.0));
            if !self.recipe.kind.imitates_engine() {
                return Ok(binary_cross_entropy(&odds)?);
            }
            let pull = cross_entropy(&scores, &self.moves(Triple::engine)?)?;
            Ok((binary_cross_entropy(&odds)? + (pull * self.recipe.alpha)?)?)
        })?;
        Ok(StepMetrics { generator_loss: Some(loss), ..step })
    }

    /// Against a generator that is learning too.
    pub fn discriminator_step(
        mut self,
        discriminator: &mut Learner,
        generator: &Net,
        replay: &mut ReplayBuffer,
    ) -> Result<StepMetrics> {
        let recalled =
            replay.recall((self.recipe.replay * self.batch.len() as f64) as usize, &mut self.rng);
        let places = &self.batch[..self.batch.len() - recalled.len()];
        let scores = sound_scores(generator.forward(&self.boards(places)?)?)?;
        let (moves, _) = choose(&scores, self.recipe, &mut self.rng)?;
        let agreement = self.agreement(&moves);
        let fresh: Vec<_> = places.iter().copied().zip(moves).collect();
        if self.recipe.replay > 0.0 {
            replay.keep(&fresh, self.recipe.replay_store, &mut self.rng);
        }
        Ok(StepMetrics { agreement, ..self.discriminate(discriminator, &fresh, &recalled)? })
    }

    /// Against opponents who play legal moves, drawn as in a match.
    pub fn fixed_opponent_step(
        mut self,
        discriminator: &mut Learner,
        opponents: &[Opponent],
    ) -> Result<StepMetrics> {
        let mut places = vec![Vec::new(); opponents.len()];
        for &place in self.batch {
            places[self.rng.random_range(0..opponents.len())].push(place);
        }
        let mut fresh = Vec::new();
        for (opponent, places) in opponents.iter().zip(places) {
            let triples = places.iter().map(|&place| &self.triples[place]);
            let moves: Vec<_> = match opponent {
                Opponent::Engine => triples.map(Triple::engine).collect::<Result<_>>()?,
                Opponent::Generator(generator) => {
                    let positions: Vec<_> = triples.map(|triple| &triple.position).collect();
                    (generator.options(&positions)?.iter().zip(positions))
                        .map(|(options, position)| {
                            Squares::of(options.draw(&mut self.rng), position.turn())
                        })
                        .collect()
                }
            };
            fresh.extend(places.into_iter().zip(moves));
        }
        self.discriminate(discriminator, &fresh, &[])
    }

    /// From the batch's own moves, and as many generated ones.
    fn discriminate(
        &self,
        discriminator: &mut Learner,
        fresh: &[ReplayMove],
        recalled: &[ReplayMove],
    ) -> Result<StepMetrics> {
        let people = self.batch.iter().map(|&place| (place, self.triples[place].human));
        let samples = people.chain(fresh.iter().chain(recalled).copied());
        let planes = planes_of_moves(samples.map(|(place, m)| (&self.triples[place].position, m)))?;
        let signs = Tensor::new(&[[1f32], [-1.0]], device())?;
        let mut step = StepMetrics::default();
        let loss = discriminator.learn(self.recipe, |net| {
            let signed_logits = net.forward(&planes)?.reshape((2, ()))?.broadcast_mul(&signs)?;
            let odds: Vec<Vec<f32>> = signed_logits.to_vec2()?;
            [step.cleared, step.caught] = [&odds[0], &odds[1][..fresh.len()]]
                .map(|odds| share(odds.iter().map(|&odds| odds > 0.0)));
            Ok(binary_cross_entropy(&signed_logits)?)
        })?;
        Ok(StepMetrics { discriminator_loss: Some(loss), ..step })
    }

    fn boards(&self, places: &[usize]) -> Result<Tensor> {
        let positions: Vec<_> = places.iter().map(|&place| &self.triples[place].position).collect();
        Ok(boards(&positions, device())?)
    }

    fn moves(&self, whose: fn(&Triple) -> Result<Squares>) -> Result<Tensor> {
        let moves = self.batch.iter().map(|&place| whose(&self.triples[place]));
        Ok(one_hot(&moves.collect::<Result<Vec<_>>>()?, device())?)
    }

    fn agreement(&self, moves: &[Squares]) -> Option<f32> {
        share(moves.iter().zip(self.batch).map(|(&m, &place)| m == self.triples[place].human))
    }
}

fn share(answers: impl ExactSizeIterator<Item = bool>) -> Option<f32> {
    let count = answers.len();
    (count > 0).then(|| answers.filter(|&yes| yes).count() as f32 / count as f32)
}
