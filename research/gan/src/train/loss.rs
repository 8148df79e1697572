use std::iter;

use candle_core::{D, Result, Tensor};
use candle_nn::ops::log_softmax;
use shakmaty::Position;

use crate::{data::Triple, encoding::Squares};

/// Cross-entropy of a generator's scores to one-hot moves, summed over both halves.
pub(crate) fn cross_entropy(scores: &Tensor, moves: &Tensor) -> Result<Tensor> {
    (log_softmax(&scores.reshape(moves.shape())?, D::Minus1)? * moves)?.mean_all()? * -128.0
}

/// Cross-entropy to the person's move among the legal ones, weighed as in play.
pub(crate) fn legal_cross_entropy(scores: &Tensor, triples: &[&Triple]) -> Result<Tensor> {
    // The person's move comes first.
    let rows = Vec::from_iter(triples.iter().map(|Triple { position, human, .. }| {
        let all = position.legal_moves().into_iter().map(|m| Squares::of(m, position.turn()));
        Vec::from_iter(iter::once(*human).chain(all.filter(|m| m != human)))
    }));
    let shape = (rows.len(), rows.iter().map(Vec::len).max().unwrap_or(0));
    let cells = || rows.iter().flat_map(|row| (0..shape.1).map(|place| row.get(place)));
    let half = |half: usize| {
        let places = cells().map(|m| m.map_or(0, |m| 64 * half as u32 + u32::from(m.0[half])));
        scores.gather(&Tensor::from_iter(places, scores.device())?.reshape(shape)?, 1)
    };
    let padding = cells().map(|m| if m.is_some() { 0f32 } else { -1e4 });
    let padding = Tensor::from_iter(padding, scores.device())?.reshape(shape)?;
    log_softmax(&((half(0)? + half(1)?)? + padding)?, 1)?.narrow(1, 0, 1)?.mean_all()?.neg()
}

/// Binary cross-entropy of log odds for which "yes" is right, in a form that cannot overflow.
pub(crate) fn binary_cross_entropy(odds: &Tensor) -> Result<Tensor> {
    let tail = (odds.abs()?.neg()?.exp()? + 1.0)?.log()?;
    (((odds.abs()? - odds)? * 0.5)? + tail)?.mean_all()
}
