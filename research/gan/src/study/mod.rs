//! The paper's experiments and its open questions, from training to the page of results.

mod ablation;
mod claim;
mod detection;
mod estimate;
mod evaluator;
mod league;
mod networks;
mod page;
mod plan;
mod prediction;
mod screening;
mod sequence;
mod setup;
mod similarity;

use anyhow::Result;
use kempelen::output::make_folder;

use self::{
    evaluator::Evaluator,
    league::League,
    networks::{Networks, StudyTrainer},
    page::ResultsPage,
};
pub use self::{plan::StudyPlan, prediction::evaluate, setup::GanStudy};
use crate::DataSet;

impl GanStudy<'_> {
    pub fn run(&self) -> Result<()> {
        let measured = &self.work.join("measured");
        for folder in [measured, self.output] {
            make_folder(folder)?;
        }
        // All that can refuse a file comes before the hours of training.
        let held_out = &DataSet::load(&self.plan.held_out)?;
        let evaluator = &Evaluator::new(held_out, self.plan.games, measured, self.progress)?;
        let league = League::new(self, evaluator)?;
        let trainer = StudyTrainer::new(self, held_out)?;

        let (networks, mut page) = (Networks::train(&trainer, None)?, ResultsPage::default());
        networks.describe(&trainer, held_out, &mut page)?;
        similarity::report(&networks, evaluator, &mut page)?;
        detection::report(&networks, evaluator, &mut page)?;
        let mut repeats = Vec::new();
        for small in (1..).zip(ablation::report(&trainer, evaluator, &mut page)?) {
            let (networks, mut own) =
                (Networks::train(&trainer, Some(small))?, ResultsPage::default());
            similarity::report(&networks, evaluator, &mut own)?;
            detection::report(&networks, evaluator, &mut own)?;
            repeats.push(own);
        }
        league.report(&networks, trainer.data(&self.plan.discriminator), &mut page)?;
        page.write(&repeats, self.output)
    }
}
