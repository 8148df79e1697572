use std::{path::Path, sync::LazyLock};

use ndarray::s;
use shakmaty::Move;
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    EngineFeatures, ModelError, Policy, Situation,
    curve::{CURVE, softmax},
    embedding::GameEmbedding,
    file,
    forward::ForwardPass,
    input::ShortlistSize,
    weights::{ENGINE_LOGIT, Weights},
};

/// Positions in one pass: enough for matrix products to be quick, few enough to stay in cache.
const POSITIONS_A_PASS: usize = 48;

/// The human-move model.
#[derive(Clone)]
pub struct Model {
    weights: Weights,
    fingerprint: String,
}

impl Model {
    /// The model that ships with Kempelen.
    pub fn built_in() -> &'static Model {
        static MODEL: LazyLock<Model> = LazyLock::new(|| {
            Model::from_bytes(include_bytes!("../weights/human.safetensors"))
                .expect("the built-in weights are whole")
        });
        &MODEL
    }

    /// Reads weights written by `kempelen lab`.
    pub fn load(path: &Path) -> Result<Model, ModelError> {
        Model::from_bytes(&file::load(path)?)
    }

    fn from_bytes(bytes: &[u8]) -> Result<Model, ModelError> {
        let weights = Weights::from_bytes(bytes)?;
        Ok(Model { weights, fingerprint: format!("{:016x}", xxh3_64(bytes)) })
    }

    /// A short name for exactly these weights.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    #[doc(hidden)]
    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    /// A policy for each situation, sharper where it comes with engine features.
    ///
    /// # Panics
    /// If a situation has no legal move.
    pub fn policies(&self, turns: &[(&Situation, Option<EngineFeatures>)]) -> Vec<Policy> {
        let policies = passes(turns).flat_map(|turns| {
            self.engine_conditioned(turns).unwrap_or_else(|| {
                let engine =
                    self.engine_logits(&self.forward(situations(turns), ShortlistSize::Narrow));
                policies(&self.forward(situations(turns), ShortlistSize::Full), Some(engine))
            })
        });
        policies.collect()
    }

    /// What a rating reads: policies for one side's turns in a game, and the embedding of the moves
    /// `played`. Without engine features they are quicker and rougher, and have no [`Policy::engine`]
    /// unless `with_engine_move` is set.
    #[doc(hidden)]
    pub fn side_policies(
        &self,
        turns: &[Query],
        played: &[Move],
        with_engine_move: bool,
    ) -> (Vec<Policy>, GameEmbedding) {
        let (mut embedding, mut all) = (GameEmbedding::default(), Vec::with_capacity(turns.len()));
        for turns in passes(turns) {
            let inputs = turns.iter().map(|(own, _)| self.weights.rating_head.input(own));
            let inputs = Vec::from_iter(inputs);
            let forward = self.forward(&inputs, ShortlistSize::Narrow);
            embedding.add(&forward, inputs.iter().zip(played[all.len()..].iter().copied()));
            let without_engine =
                || policies(&forward, with_engine_move.then(|| self.engine_logits(&forward)));
            let turns = Vec::from_iter(inputs.iter().zip(turns.iter().map(|turn| turn.1)));
            all.append(&mut self.engine_conditioned(&turns).unwrap_or_else(without_engine));
        }
        (all, embedding)
    }

    /// The quicker and rougher policies that a screen reads.
    #[doc(hidden)]
    pub fn quick_policies(&self, situations: &[&Situation]) -> Vec<Policy> {
        let each = situations.chunks(POSITIONS_A_PASS).flat_map(|situations| {
            let forward = self.forward(situations.iter().copied(), ShortlistSize::Narrow);
            policies(&forward, Some(self.engine_logits(&forward)))
        });
        each.collect()
    }

    fn forward<'a>(
        &self,
        situations: impl IntoIterator<Item = &'a Situation>,
        shortlist_size: ShortlistSize,
    ) -> ForwardPass<'a> {
        ForwardPass::new(
            &self.weights.candidate_net,
            &self.weights.policy_net,
            shortlist_size,
            situations,
        )
    }

    /// `None` without engine features.
    fn engine_conditioned(&self, turns: &[Query]) -> Option<Vec<Policy>> {
        let engine_features: Vec<_> = turns.iter().map(usable_features).collect::<Option<_>>()?;
        let mut forward = self.forward(situations(turns), ShortlistSize::Full);
        let columns = forward.columns(Some(&engine_features));
        let outputs =
            self.weights.engine_conditioned_head.forward(&columns, &forward.batch.groups).logits;
        forward.curves += &outputs.slice(s![.., ..CURVE]);
        Some(policies(&forward, Some(outputs.column(ENGINE_LOGIT).to_vec())))
    }

    /// Each move's logit as an engine's choice, from a forward pass with the narrow shortlist.
    fn engine_logits(&self, forward: &ForwardPass) -> Vec<f32> {
        self.weights
            .engine_move_head
            .forward(&forward.columns(None), &forward.batch.groups)
            .logits
            .column(0)
            .to_vec()
    }
}

fn policies(forward: &ForwardPass, engine: Option<Vec<f32>>) -> Vec<Policy> {
    let policies = forward.batch.groups.rows().map(|rows| Policy {
        moves: forward.batch.legal(rows.clone()).collect(),
        curves: forward.curves.slice(s![rows.clone(), ..]).to_owned(),
        engine: engine.as_ref().map_or(Vec::new(), |all| softmax(all[rows].to_vec())),
    });
    policies.collect()
}

type Query<'a> = (&'a Situation, Option<EngineFeatures<'a>>);

fn situations<'a>(turns: &[Query<'a>]) -> impl Iterator<Item = &'a Situation> {
    turns.iter().map(|&(situation, _)| situation)
}

/// An analysis that scores no moves is of no use.
fn usable_features<'a>(&(_, engine_features): &Query<'a>) -> Option<EngineFeatures<'a>> {
    engine_features.filter(|engine_features| !engine_features.now.moves().is_empty())
}

/// In each, either all turns have engine features or none has.
fn passes<'a, 'b>(turns: &'b [Query<'a>]) -> impl Iterator<Item = &'b [Query<'a>]> {
    let runs = turns.chunk_by(|a, b| usable_features(a).is_some() == usable_features(b).is_some());
    runs.flat_map(|run| run.chunks(run.len().div_ceil(run.len().div_ceil(POSITIONS_A_PASS))))
}

#[cfg(test)]
mod tests {
    use kempelen_engine::{Engine, find_stockfish};
    use kempelen_games::Reader;
    use pulp::Arch;

    use super::*;
    use crate::{DEPTHS, embedding::Ending, simd::CHOSEN};

    #[test]
    fn every_fast_path_of_this_processor_agrees_with_the_scalar_one() {
        let pgn = include_str!("../../../examples/simulated-event.pgn");
        let game = Reader::from_text(pgn).games().next().unwrap().unwrap();
        let engine = Engine::start(&find_stockfish().expect("this test needs Stockfish")).unwrap();
        let situations: Vec<_> = Situation::along(&game).take(40).collect();
        let analyses: Vec<_> = situations[..20]
            .iter()
            .map(|s| engine.analyse(s.position(), DEPTHS).unwrap())
            .collect();
        let engine_features =
            (0..).map(|ply| analyses.get(ply).map(|now| EngineFeatures::new(now, None)));
        let turns: Vec<_> = situations.iter().zip(engine_features).collect();
        let answers = |arch| {
            CHOSEN.set(arch);
            let (policies, embedding) = Model::built_in().side_policies(&turns, &game.moves, true);
            let ending = Ending::of(&game, shakmaty::Color::White);
            let strength = Model::built_in().weights.rating_head.strength(&embedding, ending);
            let answers = policies.iter().flat_map(|policy| {
                let likelihoods = policy.at_ratings([1000.0; 32]).probabilities(0);
                assert!(
                    (likelihoods[0] / policy.probabilities(crate::Strength(1000.0))[0] - 1.0).abs()
                        < 1e-3
                );
                [
                    policy.probabilities(crate::Strength(2000.0)),
                    policy.engine().to_vec(),
                    likelihoods.to_vec(),
                ]
                .concat()
            });
            answers.chain([strength / 10_000.0]).collect::<Vec<_>>()
        };

        let narrower = cfg_select! {
            target_arch = "x86_64" => pulp::x86::V3::try_new().map(Arch::V3),
            _ => None,
        };
        let scalar = answers(Arch::Scalar);
        for fast in narrower.into_iter().chain([Arch::new()]).map(answers) {
            assert!(
                fast.len() == scalar.len()
                    && fast.iter().zip(&scalar).all(|(a, b)| (a - b).abs() < 1e-4)
            );
        }
    }
}
