//! The lessons of the later stages, each a ranker over some columns of an analysed position.

use kempelen_model::{
    input::{CALCULATION_READS, FORESIGHT_READS, HUNCH_READS},
    net::{Groups, Matrix, Ranker},
};
use ndarray::{aview1, s};

use super::{backward, calculation::Studied, sight::human_loss, trainer::Lesson};

#[derive(Clone, Copy)]
pub(super) enum Stage {
    Calculation,
    Foresight,
    Hunch,
}

pub(super) struct RankingLesson<'a> {
    pub stage: Stage,
    pub examples: &'a [&'a Studied],
    pub identity: &'a str,
}

impl<'a> Lesson for RankingLesson<'a> {
    type Network = Ranker;
    type Example = &'a Studied;

    fn name(&self) -> &str {
        match self.stage {
            Stage::Calculation => "calculation",
            Stage::Foresight => "foresight",
            Stage::Hunch => "hunch",
        }
    }

    fn examples(&self) -> &[&'a Studied] {
        self.examples
    }

    fn identity(&self) -> String {
        self.identity.to_owned()
    }

    fn learn(&self, network: &Ranker, examples: &[&&Studied], gradient: &mut Ranker) -> f32 {
        let reads = match self.stage {
            Stage::Calculation => CALCULATION_READS,
            Stage::Foresight => FORESIGHT_READS,
            Stage::Hunch => HUNCH_READS,
        };
        let groups: Groups = examples.iter().map(|example| example.columns.nrows()).collect();
        let mut input = Matrix::zeros((groups.owners().count(), reads.len()));
        for (example, rows) in examples.iter().zip(groups.rows()) {
            input.slice_mut(s![rows, ..]).assign(&example.columns.slice(s![.., reads.clone()]));
        }
        let trace = network.forward(input, &groups);
        let mut all_slopes = Matrix::zeros(trace.scores.dim());
        let mut total = 0.0;
        for (example, rows) in examples.iter().zip(groups.rows()) {
            let own = s![rows, ..];
            let (scores, mut slopes) = (trace.scores.slice(own), all_slopes.slice_mut(own));
            total += if let Stage::Calculation = self.stage {
                let curves = &example.sight_curves + &scores;
                human_loss(curves.view(), example.strength, example.played, slopes)
            } else {
                let scores = scores.column(0).to_vec();
                let (loss, in_scores) = backward::cross_entropy(scores, example.engine_choice);
                slopes.column_mut(0).assign(&aview1(&in_scores));
                loss
            };
        }
        backward::ranker(network, &trace, &groups, &all_slopes, gradient);
        total
    }
}
