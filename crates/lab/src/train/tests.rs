use std::{
    fs,
    sync::atomic::{AtomicU64, Ordering},
};

use kempelen_engine::{Engine, find_stockfish};
use kempelen_games::{Game, Reader};
use kempelen_model::{
    DEPTHS, Model,
    net::{Network, Sight, Weights, flat_mut},
};

use super::{
    adam::zeros_like,
    calculation::study,
    examples::sample,
    ranking::{RankingLesson, Stage},
    sight::SightLesson,
    trainer::{Lesson, randomised},
    *,
};

fn games() -> Vec<Game> {
    let pgn = include_str!("../../../../examples/simulated-event.pgn");
    Reader::from_text(pgn).games().take(4).map(Result::unwrap).collect()
}

/// Nudges the weight with the steepest slope in each tensor, and watches the loss.
fn check_gradient<L: Lesson>(lesson: &L, network: L::Network) {
    const NUDGE: f32 = 1e-3;

    let examples: Vec<_> = lesson.examples().iter().take(6).collect();
    let mut gradient = zeros_like(&network);
    lesson.learn(&network, &examples, &mut gradient);
    for (number, (name, slopes)) in gradient.tensors().into_iter().enumerate() {
        let slopes = flat_mut(slopes).iter().copied().enumerate();
        let (place, slope) = slopes.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())).unwrap();
        let [above, below] = [NUDGE, -NUDGE].map(|nudge| {
            let mut nudged = network.clone();
            flat_mut(nudged.tensors()[number].1)[place] += nudge;
            lesson.learn(&nudged, &examples, &mut zeros_like(&network))
        });
        let measured = (above - below) / (2.0 * NUDGE);
        assert!((measured / slope - 1.0).abs() < 0.1, "{name}: {slope} against {measured}");
    }
}

#[test]
fn sights_gradient_is_the_slope_of_its_loss() {
    let games = games();
    let lesson = SightLesson { games: &games, examples: sample(&games, 1).unwrap() };
    let mut network = randomised(Sight::zeros(), 1);
    // Large enough for the slopes to stand clear of rounding.
    network.ranker.output *= 10.0;
    check_gradient(&lesson, network);
}

#[test]
fn later_stages_have_the_right_gradient_and_the_same_loss_in_training_as_in_use() {
    let (games, model) = (games(), Model::built_in());
    let engine = Engine::start(&find_stockfish().expect("this test needs Stockfish")).unwrap();
    let choices: Vec<_> =
        sample(&games, 1).unwrap()[..6].iter().map(|e| e.choice(&games)).collect();
    let weights = model.weights();
    let studied =
        choices.iter().map(|choice| study(&weights.sight, &engine, choice, false).unwrap());
    let studied: Vec<_> = studied.collect();
    let examples: Vec<_> = studied.iter().collect();
    let lesson = |stage| RankingLesson { stage, examples: &examples, identity: "" };

    let Weights { calculation, foresight, hunch, .. } = Weights::zeros();
    for (stage, blank) in
        [(Stage::Calculation, calculation), (Stage::Foresight, foresight), (Stage::Hunch, hunch)]
    {
        let mut network = randomised(blank, 1);
        network.output *= 10.0;
        check_gradient(&lesson(stage), network);
    }

    for (choice, studied) in choices.iter().zip(&studied) {
        let network = &weights.calculation;
        let in_training =
            lesson(Stage::Calculation).learn(network, &[&studied], &mut zeros_like(network));
        let analysis = engine.analyse(choice.situation.position(), DEPTHS).unwrap();
        let forecast = &model.forecast(&[(&choice.situation, Some(&analysis))])[0];
        let in_use = -forecast.probability(choice.played, choice.strength).ln();
        assert!((in_training - in_use).abs() < 1e-4);
    }
}

/// Counts steps, and can pull the plug after some.
struct Fuse {
    steps: AtomicU64,
    limit: u64,
}

impl Progress for Fuse {
    fn advance(&self, _: u64) {
        assert!(self.steps.fetch_add(1, Ordering::Relaxed) < self.limit, "the machine is gone");
    }
}

#[test]
fn an_interrupted_run_resumes_to_the_same_weights_and_they_have_learned() {
    let (games, schedule) = (games(), Schedule { examples: 12_000, learning_rate: 0.005, seed: 1 });
    let run = |folder: &Path, limit| {
        let fuse = Fuse { steps: AtomicU64::new(0), limit };
        let workshop =
            Workshop { checkpoints: folder, checkpoint_every: Duration::ZERO, progress: &fuse };
        (workshop.train_sight(&games, schedule).unwrap(), fuse.steps.into_inner())
    };
    let [first, second] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let (straight, steps) = run(first.path(), u64::MAX);
    assert!(std::panic::catch_unwind(|| run(second.path(), 2)).is_err());
    assert!(run(second.path(), u64::MAX) == (straight.clone(), steps - 2));

    let path = first.path().join("model");
    fs::write(&path, straight).unwrap();
    let model = Model::load(&path).unwrap();
    let examples = sample(&games, 1).unwrap();
    let gain_over_chance = examples.iter().map(|example| {
        let choice = example.choice(&games);
        let forecast = &model.forecast(&[(&choice.situation, None)])[0];
        (forecast.probability(choice.played, choice.strength) * forecast.moves().len() as f32).ln()
    });
    assert!(gain_over_chance.sum::<f32>() / examples.len() as f32 > 0.5);
}
