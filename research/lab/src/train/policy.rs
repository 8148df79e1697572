//! The objectives that need no engine: people's moves from the board alone.

use anyhow::Result;
use kempelen_model::{
    forward::ForwardPass,
    input::{Batch, ShortlistSize},
    net::{
        CURVE, CandidateNet, MOVERS_STRENGTH, Matrix, PolicyNet, at_rating, rating_terms, row,
        softmax,
    },
};

use super::{
    backward,
    trainer::{BatchSpec, ItemIndex, LossSum, Objective},
    training_set::{RatedMove, TrainingSet},
};

/// How much the guess at the mover's strength counts beside the guess at the move.
const STRENGTH_WEIGHT: f32 = 0.25;

pub(super) struct CandidateObjective<'a>(pub &'a TrainingSet);

pub(super) struct PolicyObjective<'a>(pub &'a TrainingSet, pub &'a CandidateNet);

impl TrainingSet {
    fn batch_spec(&self, name: &'static str, stored_name: &'static str) -> BatchSpec {
        let (items, examples_an_item) = (self.games(), self.moves_an_epoch);
        BatchSpec {
            name,
            stored_name,
            items,
            examples_an_item,
            batch: 512,
            micro_batch: 12,
            weight_decay: 0.04,
        }
    }

    fn rated_moves(&self, indices: &[ItemIndex]) -> Result<Vec<RatedMove>> {
        let mut rated_moves = Vec::new();
        for index in indices {
            rated_moves.append(&mut self.read(index.item)?.subsample(index.epoch)?);
        }
        Ok(rated_moves)
    }
}

impl Objective for CandidateObjective<'_> {
    type Network = CandidateNet;

    fn batch_spec(&self) -> BatchSpec {
        self.0.batch_spec("candidate net", "glance")
    }

    fn add_gradient(
        &self,
        network: &CandidateNet,
        indices: &[ItemIndex],
        gradient: &mut CandidateNet,
    ) -> Result<LossSum> {
        let rated_moves = self.0.rated_moves(indices)?;
        let batch = Batch::of(rated_moves.iter().map(|rated_move| &rated_move.situation));
        let trace = network.forward(&batch);
        let (losses, grads) = human_loss(&trace.curves, &batch, &rated_moves);
        backward::candidate_net(network, &trace, &batch, &grads, gradient);
        Ok(losses)
    }
}

impl Objective for PolicyObjective<'_> {
    type Network = PolicyNet;

    fn batch_spec(&self) -> BatchSpec {
        self.0.batch_spec("policy net", "sight")
    }

    fn add_gradient(
        &self,
        network: &PolicyNet,
        indices: &[ItemIndex],
        gradient: &mut PolicyNet,
    ) -> Result<LossSum> {
        let rated_moves = self.0.rated_moves(indices)?;
        // Two micro-batches in five, since the wide shortlist has more to teach.
        let shortlist_size = if (indices[0].item + indices[0].epoch) % 5 < 2 {
            ShortlistSize::Narrow
        } else {
            ShortlistSize::Wide
        };
        let forward = ForwardPass::new(
            self.1,
            network,
            shortlist_size,
            rated_moves.iter().map(|rated_move| &rated_move.situation),
        );
        let (mut losses, grad_curves) = human_loss(&forward.curves, &forward.batch, &rated_moves);
        let (rows, logits) = (&forward.shortlist.rows, &forward.policy_net.ranker.logits);
        let mut grad_logits = Matrix::zeros(logits.dim());
        for (m, &own) in rows.iter().enumerate() {
            (0..CURVE).for_each(|term| grad_logits[[own, term]] += row(&grad_curves, m)[term]);
        }
        for (rated_move, legal) in rated_moves.iter().zip(forward.batch.groups.rows()) {
            let own = [
                rows[legal.start + rated_move.place_among(forward.batch.legal(legal))],
                MOVERS_STRENGTH,
            ];
            let miss = logits[own] - rating_terms(rated_move.strength)[1];
            grad_logits[own] = 2.0 * STRENGTH_WEIGHT * miss;
            losses.other_loss += STRENGTH_WEIGHT * miss * miss;
        }
        backward::policy_net(network, &forward, &grad_logits, gradient);
        Ok(losses)
    }
}

/// The log loss of the moves played, each at its player's strength, and its gradient with respect
/// to the curves.
pub(super) fn human_loss<'a>(
    curves: &Matrix,
    batch: &Batch,
    rated_moves: impl IntoIterator<Item = &'a RatedMove>,
) -> (LossSum, Matrix) {
    let (mut losses, mut grads) = (LossSum::default(), Matrix::zeros(curves.dim()));
    for (rated_move, legal) in rated_moves.into_iter().zip(batch.groups.rows()) {
        let logits = at_rating(curves, legal.clone(), rated_move.strength);
        let played = rated_move.place_among(batch.legal(legal.clone()));
        let (loss, grad_logits) = cross_entropy(logits, played);
        let terms = rating_terms(rated_move.strength);
        for (m, grad) in legal.zip(grad_logits) {
            (0..CURVE).for_each(|term| grads[[m, term]] = grad * terms[term]);
        }
        losses.add(loss);
    }
    (losses, grads)
}

/// The log loss of choosing `target` by these logits, and its gradient with respect to each logit.
pub(super) fn cross_entropy(logits: Vec<f32>, target: usize) -> (f32, Vec<f32>) {
    let mut grads = softmax(logits);
    let loss = -grads[target].ln();
    grads[target] -= 1.0;
    (loss, grads)
}
