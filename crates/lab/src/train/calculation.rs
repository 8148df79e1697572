//! The later stages, which learn from a sample of positions that an engine has analysed.

use anyhow::{Result, ensure};
use kempelen_engine::{Analysis, Engine};
use kempelen_games::Game;
use kempelen_model::{
    Book, DEPTHS, Model, file,
    input::{Batch, columns},
    net::{Matrix, Sight, Weights},
};
use rayon::prelude::*;
use shakmaty::{Chess, Move, Position};

use super::{
    Schedule, Workshop,
    examples::{self, Choice},
    ranking::{RankingLesson, Stage},
};
use crate::HELPER;

/// Foresight has few examples, so it needs more passes and longer steps than the other stages.
const FORESIGHT_PASSES: usize = 100;
const FORESIGHT_HASTE: f32 = 3.0;

/// How much engine time to spend.
#[derive(Clone, Copy, Debug)]
pub struct CalculationPlan {
    /// Positions to analyse. A larger sample with the same seed contains the smaller.
    pub positions: usize,
    /// One undecided position in this many is also searched deeply, at several times the cost.
    pub deep_every: usize,
}

/// One analysed position, with its moves numbered as the rows.
pub(super) struct Studied {
    pub columns: Matrix,
    pub sight_curves: Matrix,
    pub strength: f32,
    pub played: usize,
    /// The choice of the deepest search made.
    pub engine_choice: usize,
    pub searched_deeply: bool,
}

impl Workshop<'_> {
    /// Trains the later stages on top of `model`'s sight, and returns the model file.
    pub fn train_calculation(
        &self,
        model: &Model,
        engine: &Engine,
        games: &[Game],
        plan: CalculationPlan,
        schedule: Schedule,
    ) -> Result<Vec<u8>> {
        let sight = model.weights().sight.clone();
        let sample = examples::sample(games, schedule.seed)?;
        let choices: Vec<_> = (sample.iter().map(|example| example.choice(games)))
            .filter(|choice| choice.situation.position().legal_moves().len() > 1)
            .take(plan.positions)
            .collect();
        self.progress.begin("Analysing", choices.len() as u64);
        // Bridged, so that threads work in order and an interrupted run has cached a whole prefix.
        let mut studied: Vec<_> = (choices.iter().enumerate().par_bridge())
            .map(|(number, choice)| {
                self.progress.advance(1);
                Ok((number, study(&sight, engine, choice, number % plan.deep_every == 0)?))
            })
            .collect::<Result<_>>()?;
        studied.sort_by_key(|&(number, _)| number);
        let all: Vec<_> = studied.iter().map(|(_, studied)| studied).collect();
        let deep: Vec<_> = all.iter().copied().filter(|studied| studied.searched_deeply).collect();
        ensure!(!deep.is_empty(), "too few positions are out of book and undecided to learn from");

        let identity = &format!(
            "{:?}",
            (model.fingerprint(), engine.name(), examples::fingerprint(games), plan, deep.len())
        );
        let train = |stage, examples, blank, schedule| {
            self.train(&RankingLesson { stage, examples, identity }, blank, schedule)
        };
        let brief = Schedule {
            examples: deep.len() * FORESIGHT_PASSES,
            learning_rate: schedule.learning_rate * FORESIGHT_HASTE,
            ..schedule
        };
        let blank = Weights::zeros();
        let mut weights = Weights {
            calculation: train(Stage::Calculation, &all, blank.calculation, schedule)?,
            foresight: train(Stage::Foresight, &deep, blank.foresight, brief)?,
            hunch: train(Stage::Hunch, &all, blank.hunch, schedule)?,
            sight,
        };
        Ok(file::write(file::MODEL, &mut weights))
    }
}

pub(super) fn study(
    sight: &Sight,
    engine: &Engine,
    choice: &Choice,
    deep: bool,
) -> Result<Studied> {
    let (situation, position) = (&choice.situation, choice.situation.position());
    let analysis = engine.analyse(position, DEPTHS)?;
    let deep = deep && !analysis.best_line().is_empty() && !Book::built_in().contains(position);
    let deeper = deep.then(|| engine.analyse(position, HELPER)).transpose()?;
    let batch = Batch::of([situation]);
    let (legal, trace) = (&batch.legal[0], sight.forward(&batch).ranker);
    let (units, curves) = (trace.last_units().view(), trace.scores.view());
    Ok(Studied {
        columns: columns(situation, legal, units, curves, Some(&analysis)),
        sight_curves: trace.scores,
        strength: choice.strength,
        played: choice.place_among(legal),
        engine_choice: place_of_best(position, legal, deeper.as_ref().unwrap_or(&analysis)),
        searched_deeply: deep,
    })
}

fn place_of_best(position: &Chess, legal: &[Move], analysis: &Analysis) -> usize {
    let best = analysis.best().and_then(|line| line.first.to_move(position).ok());
    legal.iter().position(|&m| Some(m) == best).expect("an analysis names a legal move")
}
