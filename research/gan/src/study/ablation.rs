//! Small networks, several seeds: the amount of data, replay (finding 5), and Gumbel-softmax.

use anyhow::Result;
use kempelen_lab::markdown::table;

use super::{
    claim::Claim,
    estimate::{IntervalEstimate, deviation, mean},
    evaluator::Evaluator,
    networks::{StudyTrainer, Trained},
    page::{ResultsPage, row},
    prediction::MovePrediction,
    similarity::{divergence, drawn},
};
use crate::{
    Generator, Recipe,
    chart::{Chart, Series, side_by_side},
    recipe::{Discretisation, RunKind},
    train::curve::{StepMetrics, smoothed},
};

/// A run's catch rate is averaged over each of so many stretches.
const STRETCHES: usize = 50;

/// What one run of a GAN came to.
struct RunSummary {
    catch_rates: Vec<(f64, f64)>,
    /// Against the baseline that it started from.
    score: f64,
    log_loss: f64,
    divergence: f64,
}

impl RunSummary {
    /// The first half of a run is left out, as the discriminator is still catching up.
    fn swing(&self) -> f64 {
        let later = &self.catch_rates[self.catch_rates.len() / 2..];
        deviation(&later.iter().map(|point| point.1).collect::<Vec<_>>())
    }
}

fn log_loss(predictions: &[MovePrediction]) -> f64 {
    mean(predictions.iter().map(|prediction| prediction.log_loss))
}

/// Returns each seed's baseline.
pub(super) fn report(
    trainer: &StudyTrainer,
    evaluator: &Evaluator,
    page: &mut ResultsPage,
) -> Result<Vec<Trained>> {
    page.fill("seeds", trainer.plan.seeds);
    let baselines = amounts(trainer, evaluator, page)?;
    let template = &Recipe { kind: RunKind::PretrainedBasicGan, ..trainer.plan.small_gan.clone() };
    let learning_rate = Recipe::default().learning_rate;
    let papers = Recipe { learning_rate, generator_rate: None, ..template.clone() };
    let variants = [
        ("replay", "with replay", template.clone()),
        ("no-replay", "without replay", Recipe { replay: 0.0, ..template.clone() }),
        ("papers-rate", "the paper's rate, with replay", papers.clone()),
        ("papers-rate-no-replay", "the paper's rate, without", Recipe { replay: 0.0, ..papers }),
        ("gumbel", "Gumbel-softmax", Recipe { choice: Discretisation::Gumbel, ..template.clone() }),
    ];
    let outcomes = variants.iter().map(|(folder, _, recipe)| {
        let seeds = (1..).zip(&baselines).map(|(seed, baseline)| {
            let recipe = Recipe { seed, ..recipe.clone() };
            outcome(
                &trainer.train(&format!("small-{folder}-{seed}"), recipe, Some(baseline))?,
                baseline,
                evaluator,
            )
        });
        seeds.collect::<Result<Vec<_>>>()
    });
    let outcomes = outcomes.collect::<Result<Vec<_>>>()?;

    let rows = variants.iter().zip(&outcomes).map(|((_, name, _), runs)| {
        let of =
            |value: fn(&RunSummary) -> f64| IntervalEstimate::over_seeds(runs.iter().map(value));
        row(
            name,
            [
                of(RunSummary::swing).percent(),
                of(|run| run.score).percent(),
                of(|run| run.log_loss).plain(),
                of(|run| run.divergence).plain(),
            ],
        )
    });
    page.fill(
        "variants",
        table(&["Pre-trained BasicGAN", "Swing, %", "Score, %", "Log loss", "KL divergence"], rows),
    );
    let charts = variants.iter().zip(&outcomes).map(|((_, name, _), runs)| {
        let lines = (1..)
            .zip(runs)
            .map(|(seed, run)| Series::new(format!("seed {seed}"), run.catch_rates.clone()));
        Chart::new(format!("{name}: share caught"), "step", lines)
    });
    page.plot("replay.svg", side_by_side(&charts.collect::<Vec<_>>())?);

    let claims = outcomes.chunks_exact(2).zip(["replay", "at the paper's rate, it"]).flat_map(
        |(pair, subject)| {
            let gain = |value: fn(&RunSummary) -> f64| {
                IntervalEstimate::over_seeds(
                    pair[0]
                        .iter()
                        .zip(&pair[1])
                        .map(|(with, without)| value(with) - value(without)),
                )
            };
            let about = |effect| format!("{subject} {effect}, by points of percentage");
            [
                Claim::below(
                    0.0,
                    about("lowers the swing"),
                    gain(RunSummary::swing),
                    IntervalEstimate::percent,
                ),
                Claim::above(
                    0.0,
                    about("raises the score"),
                    gain(|run| run.score),
                    IntervalEstimate::percent,
                ),
            ]
        },
    );
    page.finding("5. Replay steadies the discriminator, and improves play", claims);
    Ok(baselines)
}

fn outcome(run: &Trained, baseline: &Trained, evaluator: &Evaluator) -> Result<RunSummary> {
    let (generator, data) = (&Generator::load(&run.folder)?, evaluator.held_out);
    let predictions = evaluator.predictions(generator)?;
    Ok(RunSummary {
        catch_rates: smoothed(
            &run.steps,
            run.steps.len().div_ceil(STRETCHES),
            |step: &StepMetrics| step.caught,
        ),
        score: evaluator
            .score(generator, generator, &Generator::load(&baseline.folder)?)?
            .share()
            .0,
        log_loss: log_loss(&predictions),
        divergence: divergence(data, &Vec::from_iter(0..data.sides.len()), &drawn(&predictions)),
    })
}

/// Returns each seed's baseline from the last amount.
fn amounts(
    trainer: &StudyTrainer,
    evaluator: &Evaluator,
    page: &mut ResultsPage,
) -> Result<Vec<Trained>> {
    let (plan, mut runs, mut curve) = (trainer.plan, Vec::new(), Vec::new());
    for &amount in &plan.amounts {
        runs.clear();
        let (mut losses, mut agreements) = (Vec::new(), Vec::new());
        for seed in 1..=plan.seeds {
            let recipe = Recipe {
                kind: RunKind::Baseline,
                positions: Some(amount),
                seed,
                ..plan.small_baseline.clone()
            };
            let run = trainer.train(&format!("small-baseline-{amount}-{seed}"), recipe, None)?;
            let predictions = evaluator.predictions(&Generator::load(&run.folder)?)?;
            let hits = predictions
                .iter()
                .zip(&evaluator.held_out.triples)
                .map(|(prediction, triple)| prediction.argmax == triple.human);
            agreements.push(mean(hits));
            losses.push(log_loss(&predictions));
            runs.push(run);
        }
        curve.push((amount, [losses, agreements].map(IntervalEstimate::over_seeds)));
    }
    let rows = curve
        .iter()
        .map(|(amount, [loss, agreement])| row(amount, [loss.plain(), agreement.percent()]));
    page.fill("amounts", table(&["Positions", "Log loss", "Top move is the person's, %"], rows));
    let charts = [(0, "Log loss"), (1, "Share of top moves that are the person's")].map(
        |(column, title)| {
            let points = curve
                .iter()
                .map(|(amount, figures)| (*amount as f64 / 1000.0, figures[column].value));
            Chart::new(
                title,
                "thousands of positions",
                [Series::new("small baseline", points.collect())],
            )
        },
    );
    page.plot("amounts.svg", side_by_side(&charts)?);
    Ok(runs)
}
