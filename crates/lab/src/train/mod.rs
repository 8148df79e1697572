//! Training the human-move model.

mod appraisal;
mod backward;
mod draw;
mod optimiser;
mod people;
mod revision;
mod spool;
mod studied;
#[cfg(test)]
mod tests;
mod trainer;

use std::{path::Path, time::Duration};

use anyhow::{Result, ensure};
use kempelen_core::Progress;
use kempelen_engine::Engine;
use kempelen_games::Game;
use kempelen_model::{file, net::Weights};
use xxhash_rust::xxh3::xxh3_64;

use self::{
    people::{GlanceLesson, SightLesson},
    revision::{CalculationLesson, HunchLesson, Material},
    spool::Spool,
    trainer::Schedule,
};

/// The glance is small, and has learned what it can from this share of sight's examples.
const GLANCE_SHARE: usize = 8;
/// The appraiser's games, as a share of sight's examples.
const EXAMPLES_A_PORTRAIT: usize = 1250;

/// How much work to spend on a model.
#[derive(Clone, Copy, Debug)]
pub struct TrainingPlan {
    /// Moves for sight to learn from, over as many rounds through the games as that takes.
    pub examples: usize,
    /// Games for the engine to analyse. A larger sample contains the smaller.
    pub analysed_games: usize,
    /// One undecided position in this many is also searched deeply, at several times the cost.
    pub deep_every: u32,
    /// How often the later stages go through the analysed moves.
    pub passes: usize,
    pub learning_rate: f32,
    pub seed: u64,
}

/// Where training runs. The same games, plan and thread count give the same weights.
#[derive(Clone, Copy)]
pub struct Workshop<'a> {
    /// The folder for the packed games, and for checkpoints, from which an interrupted run resumes.
    pub checkpoints: &'a Path,
    pub checkpoint_every: Duration,
    pub progress: &'a dyn Progress,
}

impl Workshop<'_> {
    /// Trains each part of the model in turn, and returns the model file.
    pub fn train(
        &self,
        games: impl Iterator<Item = Result<Game>>,
        engine: &Engine,
        plan: TrainingPlan,
    ) -> Result<Vec<u8>> {
        let TrainingPlan { examples, analysed_games, deep_every, passes, learning_rate, seed } =
            plan;
        let over = |examples| Schedule { examples, learning_rate, seed };
        let spool = Spool::new(
            games,
            (analysed_games, examples.div_ceil(EXAMPLES_A_PORTRAIT)),
            self.checkpoints,
        )?;
        self.progress.note(&format!("{} games to learn from", spool.games()));

        let (blank, history) = (Weights::zeros(), &mut { spool.fingerprint });
        let brief = over(examples.div_ceil(GLANCE_SHARE));
        let glance = self.teach(&GlanceLesson(&spool), blank.glance, brief, history)?;
        let sight =
            self.teach(&SightLesson(&spool, &glance), blank.sight, over(examples), history)?;

        let studied = studied::study(&spool, engine, deep_every, self.progress)?;
        let deep = studied.iter().filter(|studied| studied.searched_deeply).count();
        ensure!(
            deep > 0,
            "no position was searched deeply: raise --analysed-games or lower --deep-every, and the run resumes here"
        );
        self.progress.note(&format!("{} analysed moves, {deep} of them deeply", studied.len()));
        *history = xxh3_64(
            format!("{history} {} {analysed_games} {deep_every}", engine.name()).as_bytes(),
        );
        let material = Material { glance: &glance, sight: &sight, studied: &studied };
        let thorough = over(studied.len().saturating_mul(passes));
        let calculation =
            self.teach(&CalculationLesson(material), blank.calculation, thorough, history)?;
        let hunch = self.teach(&HunchLesson(material), blank.hunch, thorough, history)?;
        let appraiser = appraisal::appraiser(&spool, &glance, &sight, self.progress)?;
        Ok(file::write(file::MODEL, &mut Weights { glance, sight, calculation, hunch, appraiser }))
    }
}
