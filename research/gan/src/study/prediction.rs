//! How well a generator predicts people's moves.

use anyhow::Result;
use kempelen::Progress;
use rand::{SeedableRng, rngs::StdRng};
use serde::{Deserialize, Serialize};
use shakmaty::Position;

use super::estimate::{IntervalEstimate, mean};
use crate::{DataSet, Generator, encoding::Squares, generator::BATCH};

/// What a generator makes of a held-out position.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct MovePrediction {
    pub drawn: Squares,
    #[serde(rename = "favourite")]
    pub argmax: Squares,
    /// The probability of the argmax.
    pub confidence: f32,
    /// Minus the log of the probability of the person's move.
    #[serde(rename = "surprise")]
    pub log_loss: f32,
}

/// The share of a data set's positions in which the top move is the person's, and the log loss, in words.
pub fn evaluate(generator: &Generator, data: &DataSet, progress: &dyn Progress) -> Result<String> {
    let all = predictions(generator, data, progress)?;
    let top = average(data, |place| (all[place].argmax == data.triples[place].human).into());
    let log_loss = average(data, |place| all[place].log_loss.into());
    Ok(format!(
        "Positions: {}\nTop move is the person's, %: {}\nLog loss: {}\n",
        all.len(),
        top.percent(),
        log_loss.plain()
    ))
}

/// One for each position.
pub(super) fn predictions(
    generator: &Generator,
    data: &DataSet,
    progress: &dyn Progress,
) -> Result<Vec<MovePrediction>> {
    let (triples, rng) = (&data.triples, &mut StdRng::seed_from_u64(1));
    progress.begin(&format!("Evaluating {}", generator.name), triples.len() as u64);
    let mut predictions = Vec::new();
    for triples in triples.chunks(64 * BATCH) {
        let positions: Vec<_> = triples.iter().map(|triple| &triple.position).collect();
        predictions.extend(generator.options(&positions)?.iter().zip(triples).map(
            |(options, triple)| {
                let squares = |m| Squares::of(m, triple.position.turn());
                let weight = |wanted| {
                    options
                        .0
                        .iter()
                        .find(|option| squares(option.0) == wanted)
                        .map_or(0.0, |option| option.1)
                };
                let argmax = squares(options.argmax());
                MovePrediction {
                    drawn: squares(options.draw(rng)),
                    argmax,
                    confidence: weight(argmax),
                    log_loss: -weight(triple.human).max(f32::MIN_POSITIVE).ln(),
                }
            },
        ));
        progress.advance(triples.len() as u64);
    }
    Ok(predictions)
}

/// The mean of a value of each position, which is given its place.
pub(super) fn average(data: &DataSet, value: impl Fn(usize) -> f64) -> IntervalEstimate {
    let sides = &data.sides;
    IntervalEstimate::of(sides.len(), |places| {
        mean(places.iter().flat_map(|&side| sides[side].triples.clone()).map(&value))
    })
}
