//! The parameters of all five networks.

use crate::{
    curve::CURVE,
    embedding::RatingHead,
    file::{self, ModelError, TensorFile},
    head_input::{ALL_COLUMNS, POLICY_COLUMNS},
    matrix::Matrix,
    net::{CandidateNet, Head, Network, PolicyNet, within},
};

/// The engine-conditioned head's output after a move's curve: its logit as a deeper engine's choice.
pub const ENGINE_LOGIT: usize = CURVE;

/// The whole model.
#[derive(Clone)]
pub struct Weights {
    /// Which moves people consider at all.
    pub candidate_net: CandidateNet,
    /// How they choose among those, from the board alone.
    pub policy_net: PolicyNet,
    /// A correction to the policy net's curves, and the choice of a deeper engine, from an engine's
    /// analysis.
    pub engine_conditioned_head: Head,
    /// The choice of an engine, predicted from the policy net's activations when there is none to
    /// ask.
    pub engine_move_head: Head,
    /// A rating from all of a game's moves.
    pub rating_head: RatingHead,
}

impl Weights {
    /// With so many `layers` in the policy net.
    pub fn zeros(layers: usize) -> Weights {
        Weights {
            candidate_net: CandidateNet::zeros(),
            policy_net: PolicyNet::zeros(layers),
            engine_conditioned_head: Head::zeros(ALL_COLUMNS, 96, 2, CURVE + 1),
            engine_move_head: Head::zeros(POLICY_COLUMNS, 32, 1, 1),
            rating_head: RatingHead::zeros(),
        }
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Weights, ModelError> {
        let stored = TensorFile::open(bytes, &[file::MODEL, file::MODEL_2])?;
        let is_there = |depth: &usize| stored.has(&format!("sight.ranker.{depth}.own"));
        let mut weights = Weights::zeros((0..).take_while(is_there).count());
        let (mut tensors, is_earlier) = (weights.tensors(), stored.format == file::MODEL_2);
        tensors.retain(|(name, _)| !(is_earlier && name.starts_with("appraiser")));
        stored.fill(tensors)?;
        if is_earlier {
            weights.rating_head = RatingHead::of_format_2(&stored)?;
        }
        Ok(weights)
    }
}

impl Network for Weights {
    fn tensors(&mut self) -> Vec<(String, &mut Matrix)> {
        // The stored names are part of the file format.
        within("glance", self.candidate_net.tensors())
            .chain(within("sight", self.policy_net.tensors()))
            .chain(within("calculation", self.engine_conditioned_head.tensors()))
            .chain(within("hunch", self.engine_move_head.tensors()))
            .chain(within("appraiser", self.rating_head.tensors()))
            .collect()
    }
}
