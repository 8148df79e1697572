//! Training the human-move model.

mod analysed;
mod backward;
mod heads;
mod optimiser;
mod policy;
mod rating_head;
mod reservoir;
#[cfg(test)]
mod tests;
mod trainer;
mod training_set;

use anyhow::{Result, ensure};
use kempelen_engine::Engine;
use kempelen_games::Game;
use kempelen_model::{
    Model, file,
    net::{POLICY_WIDTH, PolicyNet, Ranker},
    weights::Weights,
};
use xxhash_rust::xxh3::xxh3_64;

pub(crate) use self::optimiser::{Optimiser, zeros_like};
pub use self::trainer::Trainer;
use self::{
    analysed::AnalysedMove,
    heads::{EngineConditionedObjective, EngineMoveObjective, HeadData},
    policy::{CandidateObjective, PolicyObjective},
    trainer::{LearningSchedule, randomised},
    training_set::TrainingSet,
};
use crate::HELPER;

/// The candidate net is small, and has learned what it can from this share of the policy net's
/// examples.
const CANDIDATE_SHARE: usize = 8;
/// The rating head's games in one stratum, as a share of the policy net's examples.
const EXAMPLES_AN_EMBEDDING: usize = 1000;
const NEW_BLOCK_SCALE: f32 = 0.2;

/// How much work to spend on a model.
#[derive(Clone, Copy, Debug)]
pub struct TrainingPlan {
    /// Moves for the policy net to learn from, in as many epochs as that takes. With none, only the
    /// engine-conditioned head learns, which adapts a model to another engine.
    pub examples: usize,
    /// The residual blocks of the policy net, unless it has more.
    pub layers: usize,
    /// Games for the engine to analyse. A larger sample contains the smaller.
    pub analysed_games: usize,
    /// One undecided position in this many is also searched deeply, at several times the cost.
    pub deep_every: u32,
    /// How often the heads go through the analysed moves.
    pub passes: usize,
    pub learning_rate: f32,
    pub head_learning_rate: f32,
    pub seed: u64,
}

impl Trainer<'_> {
    /// Trains each part in turn, from those of `start` or from random weights, and returns the model file.
    pub fn train(
        &self,
        start: Option<&Model>,
        games: impl Iterator<Item = Result<Game>>,
        engine: &Engine,
        plan: TrainingPlan,
    ) -> Result<Vec<u8>> {
        ensure!(start.is_some() || plan.examples > 0, "a new model needs --examples to learn from");
        let blocks = start.map_or(0, |model| model.weights().policy_net.ranker.layers.len());
        ensure!(
            blocks >= plan.layers || plan.examples > 0,
            "new --layers need --examples to learn from"
        );
        let draws = (plan.analysed_games, plan.examples.div_ceil(EXAMPLES_AN_EMBEDDING));
        let training_set = TrainingSet::new(games, draws, plan.seed, self.checkpoints)?;
        self.progress.note(&format!("{} games to learn from", training_set.games()));
        let run = (training_set.fingerprint, start.map(Model::fingerprint), plan.layers);
        let run_key = &mut xxh3_64(format!("{run:?}").as_bytes());
        let mut weights = match start {
            Some(model) => model.weights().clone(),
            None => randomised(Weights::zeros(plan.layers), plan.seed),
        };
        if plan.examples > 0 {
            self.train_nets(&mut weights, &training_set, plan, run_key)?;
        }
        let analysed = self.analyse(&training_set, engine, plan, run_key)?;
        self.train_heads(&mut weights, (&training_set, &analysed), plan, run_key)?;
        Ok(file::write(file::MODEL, &mut weights))
    }

    fn train_nets(
        &self,
        Weights { candidate_net, policy_net, .. }: &mut Weights,
        training_set: &TrainingSet,
        plan: TrainingPlan,
        run_key: &mut u64,
    ) -> Result<()> {
        deepen(policy_net, plan);
        let brief = plan.over(plan.examples.div_ceil(CANDIDATE_SHARE));
        self.optimise(&CandidateObjective(training_set), candidate_net, brief, run_key)?;
        let objective = PolicyObjective(training_set, candidate_net);
        self.optimise(&objective, policy_net, plan.over(plan.examples), run_key)
    }

    fn train_heads(
        &self,
        weights: &mut Weights,
        (training_set, analysed): (&TrainingSet, &[AnalysedMove]),
        plan: TrainingPlan,
        run_key: &mut u64,
    ) -> Result<()> {
        let Weights {
            candidate_net, policy_net, engine_conditioned_head, engine_move_head, ..
        } = weights;
        let data = HeadData { candidate_net, policy_net, analysed };
        let schedule = LearningSchedule {
            learning_rate: plan.head_learning_rate,
            ..plan.over(analysed.len().saturating_mul(plan.passes))
        };
        self.optimise(
            &EngineConditionedObjective(data),
            engine_conditioned_head,
            schedule,
            run_key,
        )?;
        // The other two read no engine, so they change only with the nets.
        if plan.examples > 0 {
            self.optimise(&EngineMoveObjective(data), engine_move_head, schedule, run_key)?;
            weights.rating_head = rating_head::fit(training_set, weights, self.progress)?;
        }
        Ok(())
    }

    fn analyse(
        &self,
        training_set: &TrainingSet,
        engine: &Engine,
        plan: TrainingPlan,
        run_key: &mut u64,
    ) -> Result<Vec<AnalysedMove>> {
        let TrainingPlan { analysed_games, deep_every, .. } = plan;
        let analysed = analysed::analyse(training_set, engine, deep_every, self.progress)?;
        let deep = analysed.iter().filter(|analysed| analysed.searched_deeply).count();
        ensure!(
            deep > 0,
            "no position was searched deeply: raise --analysed-games or lower --deep-every, and the run resumes here"
        );
        self.progress.note(&format!("{} analysed moves, {deep} of them deeply", analysed.len()));
        let run = format!("{run_key} {} {analysed_games} {deep_every} {HELPER:?}", engine.name());
        *run_key = xxh3_64(run.as_bytes());
        Ok(analysed)
    }
}

/// Adds the residual blocks that the plan has and the net lacks. They start small, so that it keeps
/// what it knows.
fn deepen(net: &mut PolicyNet, plan: TrainingPlan) {
    let mut spare = randomised(Ranker::zeros(POLICY_WIDTH, plan.layers, 0), plan.seed).layers;
    spare.iter_mut().for_each(|block| block.own *= NEW_BLOCK_SCALE);
    net.ranker.layers.extend(spare.into_iter().skip(net.ranker.layers.len()));
}

impl TrainingPlan {
    fn over(self, examples: usize) -> LearningSchedule {
        LearningSchedule { examples, learning_rate: self.learning_rate, seed: self.seed }
    }
}
