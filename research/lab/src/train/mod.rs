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
use kempelen_model::{Model, file, weights::Weights};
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
/// The rating head's games, as a share of the policy net's examples.
const EXAMPLES_AN_EMBEDDING: usize = 1250;

/// How much work to spend on a model.
#[derive(Clone, Copy, Debug)]
pub struct TrainingPlan {
    /// Moves for the policy net to learn from, in as many epochs as that takes.
    pub examples: usize,
    /// Games for the engine to analyse. A larger sample contains the smaller.
    pub analysed_games: usize,
    /// One undecided position in this many is also searched deeply, at several times the cost.
    pub deep_every: u32,
    /// How often the heads go through the analysed moves.
    pub passes: usize,
    pub learning_rate: f32,
    pub seed: u64,
}

impl Trainer<'_> {
    /// Trains each part of the model in turn from random weights, and returns the model file.
    pub fn train(
        &self,
        games: impl Iterator<Item = Result<Game>>,
        engine: &Engine,
        plan: TrainingPlan,
    ) -> Result<Vec<u8>> {
        let draws = (plan.analysed_games, plan.examples.div_ceil(EXAMPLES_AN_EMBEDDING));
        let training_set = self.training_set(games, draws, 0)?;
        let (blank, run_key) = (Weights::zeros(), &mut { training_set.fingerprint });
        let (brief, full) =
            (plan.over(plan.examples.div_ceil(CANDIDATE_SHARE)), plan.over(plan.examples));
        let candidate_net = randomised(blank.candidate_net, plan.seed);
        let candidate_net =
            self.optimise(&CandidateObjective(&training_set), candidate_net, brief, run_key)?;
        let policy_net = randomised(blank.policy_net, plan.seed);
        let policy_net = self.optimise(
            &PolicyObjective(&training_set, &candidate_net),
            policy_net,
            full,
            run_key,
        )?;

        let analysed = self.analyse(&training_set, engine, plan, run_key)?;
        let head_data = HeadData {
            candidate_net: &candidate_net,
            policy_net: &policy_net,
            analysed: &analysed,
        };
        let head_schedule = plan.over(analysed.len().saturating_mul(plan.passes));
        let [engine_conditioned_head, engine_move_head] =
            [blank.engine_conditioned_head, blank.engine_move_head]
                .map(|head| randomised(head, plan.seed));
        let engine_conditioned_head = self.optimise(
            &EngineConditionedObjective(head_data),
            engine_conditioned_head,
            head_schedule,
            run_key,
        )?;
        let engine_move_head = self.optimise(
            &EngineMoveObjective(head_data),
            engine_move_head,
            head_schedule,
            run_key,
        )?;
        let rating_head =
            rating_head::fit(&training_set, &candidate_net, &policy_net, self.progress)?;
        Ok(file::write(
            file::MODEL,
            &mut Weights {
                candidate_net,
                policy_net,
                engine_conditioned_head,
                engine_move_head,
                rating_head,
            },
        ))
    }

    /// Trains only the engine-conditioned head of `model` further, on a new sample of games.
    pub fn fine_tune(
        &self,
        model: &Model,
        games: impl Iterator<Item = Result<Game>>,
        engine: &Engine,
        plan: TrainingPlan,
    ) -> Result<Vec<u8>> {
        let run_key = &mut xxh3_64(model.fingerprint().as_bytes());
        let training_set = self.training_set(games, (plan.analysed_games, 0), *run_key)?;
        *run_key ^= training_set.fingerprint;
        let (analysed, mut weights) =
            (self.analyse(&training_set, engine, plan, run_key)?, model.weights().clone());
        let head_data = HeadData {
            candidate_net: &weights.candidate_net,
            policy_net: &weights.policy_net,
            analysed: &analysed,
        };
        let head_schedule = plan.over(analysed.len().saturating_mul(plan.passes));
        let head = weights.engine_conditioned_head.clone();
        weights.engine_conditioned_head =
            self.optimise(&EngineConditionedObjective(head_data), head, head_schedule, run_key)?;
        Ok(file::write(file::MODEL, &mut weights))
    }

    fn training_set(
        &self,
        games: impl Iterator<Item = Result<Game>>,
        draws: (usize, usize),
        seed: u64,
    ) -> Result<TrainingSet> {
        let training_set = TrainingSet::new(games, draws, seed, self.checkpoints)?;
        self.progress.note(&format!("{} games to learn from", training_set.games()));
        Ok(training_set)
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

impl TrainingPlan {
    fn over(self, examples: usize) -> LearningSchedule {
        LearningSchedule { examples, learning_rate: self.learning_rate, seed: self.seed }
    }
}
