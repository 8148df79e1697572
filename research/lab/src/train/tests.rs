use std::{
    collections::BTreeSet,
    fs, panic,
    path::Path,
    sync::atomic::{AtomicU64, Ordering},
    time::Duration,
};

use kempelen::Progress;
use kempelen_engine::find_stockfish;
use kempelen_games::Reader;
use kempelen_model::{
    Model, Strength,
    net::{Matrix, Network, Ranker, flat_mut},
};

use super::{
    analysed::{AnalysedMove, analyse},
    optimiser::zeros_like,
    trainer::{ItemIndex, LossSum, Objective, randomised},
    training_set::RatedMove,
    *,
};

const EVENT: &str = include_str!("../../../../examples/simulated-event.pgn");

fn games(pgn: &str) -> impl Iterator<Item = Result<Game>> {
    Reader::from_text(pgn).games().map(|game| Ok(game?))
}

fn training_set(pgn: &str) -> TrainingSet {
    TrainingSet::new(games(pgn), (1, 0), 0, &std::env::temp_dir()).unwrap()
}

fn engine() -> Engine {
    Engine::start(&find_stockfish().expect("this test needs Stockfish")).unwrap()
}

fn indices(items: impl IntoIterator<Item = usize>) -> Vec<ItemIndex> {
    items.into_iter().map(|item| ItemIndex { item, epoch: 0 }).collect()
}

fn losses<L: Objective>(objective: &L, network: &L::Network, indices: &[ItemIndex]) -> LossSum {
    objective.add_gradient(network, indices, &mut zeros_like(network)).unwrap()
}

/// Compares each tensor's largest gradient with a central difference of the loss.
fn check_gradient<L: Objective>(
    objective: &L,
    blank: L::Network,
    output: fn(&mut L::Network) -> &mut Matrix,
    indices: &[ItemIndex],
) {
    const DELTA: f32 = 1e-3;

    let mut network = randomised(blank, 1);
    // Large enough for the gradients to stand clear of rounding.
    *output(&mut network) *= 20.0;
    let mut gradient = zeros_like(&network);
    objective.add_gradient(&network, indices, &mut gradient).unwrap();
    for (number, (name, grads)) in gradient.tensors().into_iter().enumerate() {
        let grads = flat_mut(grads).iter().copied().enumerate();
        let (place, grad) = grads.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())).unwrap();
        let [above, below] = [DELTA, -DELTA].map(|delta| {
            let mut perturbed = network.clone();
            flat_mut(perturbed.tensors()[number].1)[place] += delta;
            let LossSum { loss, other_loss, .. } = losses(objective, &perturbed, indices);
            loss + other_loss
        });
        let measured = (above - below) / (2.0 * DELTA);
        assert!((measured / grad - 1.0).abs() < 0.05, "{name}: {grad} against {measured}");
    }
}

fn output(ranker: &mut Ranker) -> &mut Matrix {
    &mut ranker.output
}

fn head_data(analysed: &[AnalysedMove]) -> HeadData<'_> {
    let Weights { candidate_net, policy_net, .. } = Model::built_in().weights();
    HeadData { candidate_net, policy_net, analysed }
}

#[test]
fn each_gradient_matches_finite_differences() {
    let (training_set, blank) = (training_set(EVENT), Weights::zeros(3));
    let analysed = analyse(&training_set, &engine(), 4, &()).unwrap();
    let deep = analysed.iter().position(|analysed| analysed.searched_deeply).unwrap();
    let (head_data, games, moves) =
        (head_data(&analysed), indices([2, 3]), indices([deep, 20, 21, 30, 31]));
    check_gradient(
        &CandidateObjective(&training_set),
        blank.candidate_net,
        |net| &mut net.output,
        &games,
    );
    check_gradient(
        &PolicyObjective(&training_set, head_data.candidate_net),
        blank.policy_net,
        |net| output(&mut net.ranker),
        &games,
    );
    check_gradient(
        &EngineConditionedObjective(head_data),
        blank.engine_conditioned_head,
        |net| output(&mut net.ranker),
        &moves,
    );
    check_gradient(
        &EngineMoveObjective(head_data),
        blank.engine_move_head,
        |net| output(&mut net.ranker),
        &moves,
    );
}

#[test]
fn training_and_inference_agree() {
    let (training_set, model) = (training_set(EVENT), Model::built_in());
    let analysed = analyse(&training_set, &engine(), u32::MAX, &()).unwrap();
    let (head_data, weights) = (head_data(&analysed), model.weights());
    let loss_in_use = |analysed @ AnalysedMove { rated_move, .. }: &AnalysedMove| {
        let policy =
            &model.policies(&[(&rated_move.situation, Some(analysed.engine_features()))])[0];
        -policy.probability(rated_move.played, Strength(rated_move.strength.into())).ln()
    };
    let assert_agree = |in_training: LossSum, in_use: f32| {
        assert!(in_training.examples > 0 && (in_training.loss - in_use).abs() < 1e-3, "{in_use}");
    };

    // The first game's first epoch has the narrow shortlist, as rating without an engine does.
    let rated_moves = training_set.read(0).unwrap().subsample(0).unwrap();
    let quick = |RatedMove { situation, played, strength, .. }: &RatedMove| {
        -model.quick_policies(&[situation])[0]
            .probability(*played, Strength((*strength).into()))
            .ln()
    };
    let in_use = rated_moves.iter().map(quick).sum();
    assert_agree(
        losses(
            &PolicyObjective(&training_set, &weights.candidate_net),
            &weights.policy_net,
            &indices([0]),
        ),
        in_use,
    );

    let all = indices(0..analysed.len());
    let in_use = analysed.iter().map(loss_in_use).sum();
    assert_agree(
        losses(&EngineConditionedObjective(head_data), &weights.engine_conditioned_head, &all),
        in_use,
    );

    let engine_move_head = |AnalysedMove { rated_move, engines_choice, .. }: &AnalysedMove| {
        let policy = &model.policies(&[(&rated_move.situation, None)])[0];
        -policy.engine()[policy.moves().iter().position(|m| m == engines_choice).unwrap()].ln()
    };
    assert_agree(
        losses(&EngineMoveObjective(head_data), &weights.engine_move_head, &all),
        analysed.iter().map(engine_move_head).sum(),
    );
}

#[test]
fn the_training_set_gives_back_the_situations_and_samples_each_move_once() {
    let pgn = r#"[WhiteElo "1500"] [Site "lichess.org"] [TimeControl "180+2"]
        1. e4 {[%clk 0:03:00]} e5 {[%clk 0:03:00]} 2. Nf3 {[%clk 0:02:51]} Nc6 {[%clk 0:00:09]} 3. Bb5 {[%clk 0:02:40]} *"#;
    let (game, packed_game) =
        (games(pgn).next().unwrap().unwrap(), training_set(pgn).read(0).unwrap());
    let whites: Vec<_> = kempelen_model::Situation::along(&game).step_by(2).collect();
    let packed: Vec<_> = packed_game
        .rated_moves(0, |_| true)
        .unwrap()
        .into_iter()
        .map(|rated_move| rated_move.situation)
        .collect();
    assert_eq!(format!("{packed:?}"), format!("{whites:?}"));

    let packed_game = training_set(EVENT).read(0).unwrap();
    let sampled = (0..16)
        .flat_map(|epoch| packed_game.subsample(epoch).unwrap())
        .map(|rated_move| rated_move.ply);
    let later: Vec<_> = sampled.filter(|&ply| ply >= 10).collect();
    assert_eq!(later.len(), packed_game.rated_moves(0, |ply| ply >= 10).unwrap().len());
    assert_eq!(later.len(), BTreeSet::from_iter(&later).len());
}

#[test]
fn each_optional_input_is_dropped_now_and_then() {
    let pgn = r#"[BlackElo "1500"] [Site "lichess.org"] [TimeControl "180+2"] 1. e4 {[%clk 0:03:00]} e5 *"#;
    let game = training_set(pgn).read(0).unwrap();
    let seen = (0..1000)
        .map(|epoch| format!("{:?}", game.rated_moves(epoch, |_| true).unwrap()[0].situation));
    let seen = Vec::from_iter(seen);
    for lack in ["time_control: None", "clocks: [None, None]", "recent: [None"] {
        assert!((5..200).contains(&seen.iter().filter(|own| own.contains(lack)).count()), "{lack}");
    }
}

#[test]
fn one_player_cannot_fill_the_training_set() {
    let game = |n| format!("[White \"Busy\"] [WhiteElo \"1500\"] [Black \"{n}\"] 1. e4 e5 *\n");
    assert_eq!(training_set(&(0..450).map(game).collect::<String>()).games(), 400);
}

/// Counts steps, and can pull the plug after some.
struct Interrupter {
    steps: AtomicU64,
    limit: u64,
}

impl Progress for Interrupter {
    fn advance(&self, _: u64) {
        assert!(self.steps.fetch_add(1, Ordering::Relaxed) < self.limit, "the run is interrupted");
    }
}

#[test]
fn an_interrupted_run_resumes_to_the_same_weights_and_they_have_learned() {
    let plan = TrainingPlan {
        examples: 24_000,
        layers: 3,
        analysed_games: 3,
        deep_every: 10,
        passes: 2,
        learning_rate: 0.01,
        head_learning_rate: 0.01,
        seed: 1,
    };
    let run = |folder: &Path, limit| {
        let interrupter = Interrupter { steps: AtomicU64::new(0), limit };
        let trainer = Trainer {
            checkpoints: folder,
            checkpoint_every: Duration::ZERO,
            progress: &interrupter,
        };
        (
            trainer.train(None, games(EVENT), &engine(), plan).unwrap(),
            interrupter.steps.into_inner(),
        )
    };
    let [first, second] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let (straight, steps) = run(first.path(), u64::MAX);
    assert!(panic::catch_unwind(|| run(second.path(), 5)).is_err());
    assert!(run(second.path(), u64::MAX) == (straight.clone(), steps - 5));

    let path = first.path().join("model");
    fs::write(&path, straight).unwrap();
    let model = Model::load(&path).unwrap();
    let rated_moves = training_set(EVENT).read(0).unwrap().rated_moves(0, |_| true).unwrap();
    let gain_over_chance = rated_moves.iter().map(|rated_move| {
        let policy = &model.policies(&[(&rated_move.situation, None)])[0];
        (policy.probability(rated_move.played, Strength(rated_move.strength.into()))
            * policy.moves().len() as f32)
            .ln()
    });
    assert!(gain_over_chance.sum::<f32>() / rated_moves.len() as f32 > 0.5);
}

#[test]
fn a_stored_checkpoint_opens() {
    let stored = include_bytes!("../../../../crates/kempelen/tests/stored/checkpoint-2.zst");
    let mut optimiser = optimiser::Optimiser::new(Weights::zeros(3).engine_move_head);
    let bytes = zstd::decode_all(&stored[..]).unwrap();
    kempelen_model::file::read(&bytes, trainer::CHECKPOINT, &mut optimiser).unwrap();
    assert!(optimiser.steps() > 0);
}
