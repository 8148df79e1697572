//! The first stage: people's moves from the board alone.

use anyhow::Result;
use kempelen_games::Game;
use kempelen_model::{
    file,
    input::Batch,
    net::{CURVE, Matrix, Sight, Weights, at_rating, rating_terms},
};
use ndarray::{ArrayView2, ArrayViewMut2, s};

use super::{
    Schedule, Workshop, backward,
    examples::{self, Example},
    trainer::Lesson,
};

pub(super) struct SightLesson<'a> {
    pub games: &'a [Game],
    pub examples: Vec<Example>,
}

impl Workshop<'_> {
    /// Trains sight, and returns a model file whose later stages are blank.
    pub fn train_sight(&self, games: &[Game], schedule: Schedule) -> Result<Vec<u8>> {
        let lesson = SightLesson { games, examples: examples::sample(games, schedule.seed)? };
        self.progress.note(&format!("sight: {} positions to learn from", lesson.examples.len()));
        let sight = self.train(&lesson, Sight::zeros(), schedule)?;
        Ok(file::write(file::MODEL, &mut Weights { sight, ..Weights::zeros() }))
    }
}

impl Lesson for SightLesson<'_> {
    type Network = Sight;
    type Example = Example;

    fn name(&self) -> &str {
        "sight"
    }

    fn examples(&self) -> &[Example] {
        &self.examples
    }

    fn identity(&self) -> String {
        examples::fingerprint(self.games).to_string()
    }

    fn learn(&self, network: &Sight, examples: &[&Example], gradient: &mut Sight) -> f32 {
        let choices: Vec<_> = examples.iter().map(|example| example.choice(self.games)).collect();
        let batch = Batch::of(choices.iter().map(|choice| &choice.situation));
        let trace = network.forward(&batch);
        let curves = &trace.ranker.scores;
        let mut slopes = Matrix::zeros(curves.dim());
        let mut loss = 0.0;
        for ((choice, legal), rows) in choices.iter().zip(&batch.legal).zip(batch.groups.rows()) {
            let own = s![rows, ..];
            let played = choice.place_among(legal);
            loss += human_loss(curves.slice(own), choice.strength, played, slopes.slice_mut(own));
        }
        backward::sight(network, &trace, &batch, &slopes, gradient);
        loss
    }
}

/// The log loss of the move played, at the player's strength. Writes its slope in each curve.
pub(super) fn human_loss(
    curves: ArrayView2<f32>,
    strength: f32,
    played: usize,
    mut slopes: ArrayViewMut2<f32>,
) -> f32 {
    let (loss, in_scores) = backward::cross_entropy(at_rating(curves, strength), played);
    let terms = rating_terms(strength);
    for (row, slope) in in_scores.into_iter().enumerate() {
        (0..CURVE).for_each(|term| slopes[[row, term]] = slope * terms[term]);
    }
    loss
}
