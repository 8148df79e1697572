use anyhow::{Context, Result};
use kempelen_engine::{Depths, Engine};
use kempelen_model::Situation;
use kempelen_sparring::{Agent, MoveDistribution};
use rayon::prelude::*;

/// A UCI engine's choice at a fixed depth.
pub struct EngineAgent<'a> {
    pub engine: &'a Engine,
    pub depth: u8,
}

impl Agent for EngineAgent<'_> {
    fn name(&self) -> String {
        format!("{} at depth {}", self.engine.name(), self.depth)
    }

    fn kind(&self) -> &'static str {
        "engine"
    }

    fn weigh(&self, situations: &[&Situation]) -> Result<Vec<MoveDistribution>> {
        let options = situations.par_iter().map(|situation| {
            let analysis = self.engine.analyse(situation.position(), Depths::new(0, self.depth))?;
            let best = analysis.best().context("the engine named no move")?;
            Ok(MoveDistribution(vec![(best.first.to_move(situation.position())?, 1.0)]))
        });
        options.collect()
    }
}

/// Always plays the likeliest move of another agent.
pub struct GreedyAgent<'a>(pub &'a dyn Agent);

impl Agent for GreedyAgent<'_> {
    fn name(&self) -> String {
        format!("{}, top move", self.0.name())
    }

    fn kind(&self) -> &'static str {
        self.0.kind()
    }

    fn weigh(&self, situations: &[&Situation]) -> Result<Vec<MoveDistribution>> {
        let all = self.0.weigh(situations)?;
        Ok(all.iter().map(|options| MoveDistribution(vec![(options.argmax(), 1.0)])).collect())
    }
}
