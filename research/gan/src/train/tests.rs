use std::{env, path::PathBuf, process::Command};

use candle_core::{Device, Tensor, Var};
use candle_nn::{AdamW, Optimizer, ParamsAdamW};
use kempelen::Selection;
use kempelen_games::Reader;
use rand::{SeedableRng, rngs::StdRng};
use shakmaty::Position;
use tempfile::{TempDir, tempdir};

use super::{
    adam::Adam,
    choice::choose,
    loss::{binary_cross_entropy, cross_entropy, legal_cross_entropy},
    *,
};
use crate::{
    DataFilter, Generator,
    encoding::{Squares, boards, one_hot, with_moves},
    net::{Net, NetRole},
    recipe::{RunKind, TurnSchedule},
    store::Tensors,
};

const EVENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/simulated-event.pgn");

struct Fixture {
    folder: TempDir,
    data: DataSet,
}

impl Fixture {
    fn new() -> Fixture {
        let (folder, players) = (tempdir().unwrap(), Selection::default());
        let filter = DataFilter {
            lowest_white_rating: 0,
            fewest_seconds: 0,
            players,
            positions: 200,
            depth: 1,
        };
        let games = Reader::open(&[PathBuf::from(EVENT)]).unwrap().games().map(|game| Ok(game?));
        let path = folder.path().join("data.pgn");
        fs::write(&path, filter.collect(games, None, &()).unwrap()).unwrap();
        Fixture { data: DataSet::load(&path).unwrap(), folder }
    }

    fn train(&self, name: &str, recipe: &Recipe) -> Result<Vec<StepMetrics>> {
        let folder = &self.folder.path().join(name);
        let checkpoint_every = if name == "often" { Duration::ZERO } else { Duration::MAX };
        TrainingRun { recipe, data: &self.data, folder, checkpoint_every, progress: &() }.steps()
    }

    fn checkpoint(&self, name: &str) -> Vec<u8> {
        fs::read(self.folder.path().join(name).join(CHECKPOINT)).unwrap()
    }
}

fn small(kind: RunKind, steps: usize) -> Recipe {
    Recipe { kind, steps, blocks: 1, channels: 32, batch: 40, ..Recipe::default() }
}

#[test]
fn a_baseline_learns_the_moves_that_it_is_shown() {
    let recipe = Recipe { learning_rate: 1e-3, ..small(RunKind::Baseline, 80) };
    let steps = Fixture::new().train("run", &recipe).unwrap();
    assert!(steps[0].agreement < Some(0.1) && steps[79].agreement > Some(0.6), "{:?}", steps[79]);
}

#[test]
fn the_legal_loss_is_the_log_loss_of_play() {
    let (data, size) = (Fixture::new().data, small(RunKind::Baseline, 1).size());
    let rng = &mut StdRng::seed_from_u64(1);
    let net = Net::random(NetRole::Generator, size, rng).unwrap().with_local_head(rng).unwrap();
    let triples = Vec::from_iter(&data.triples[..40]);
    let positions = Vec::from_iter(triples.iter().map(|triple| &triple.position));
    let scores = net.forward(&boards(&positions, &Device::Cpu).unwrap()).unwrap();
    let found: f32 = legal_cross_entropy(&scores, &triples).unwrap().to_scalar().unwrap();

    let options = Generator { name: String::new(), net }.options(&positions).unwrap();
    let losses = options.iter().zip(triples).map(|(options, triple)| {
        let is_played = |m| Squares::of(m, triple.position.turn()) == triple.human;
        -options.0.iter().find(|option| is_played(option.0)).unwrap().1.ln()
    });
    assert!((found - losses.sum::<f32>() / 40.0).abs() < 1e-4);
}

#[test]
fn a_decaying_rate_warms_up_and_ends_near_nothing() {
    let recipe = Recipe {
        learning_rate: 1.0,
        decay_steps: Some(1000),
        local_head: Some(0.5),
        ..Recipe::default()
    };
    let rates = [("bias", 1), ("bias", 501), ("head", 501), ("bias", 1000)]
        .map(|(tensor, step)| format!("{:.3}", recipe.rate(tensor, step)));
    assert_eq!(rates, ["0.050", "0.500", "0.250", "0.001"]);
}

#[test]
fn each_side_of_a_gan_wins_while_the_other_stands_still() {
    let recipe = Recipe {
        schedule: TurnSchedule::Ratio,
        ratio: 0.01,
        head_start: 60,
        learning_rate: 1e-3,
        ..small(RunKind::BasicGan, 120)
    };
    let steps = Fixture::new().train("run", &recipe).unwrap();
    assert!(steps[59].cleared > Some(0.8) && steps[59].caught > Some(0.8), "{:?}", steps[59]);
    assert!(steps[119].generator_loss < steps[61].generator_loss, "{:?}", [steps[61], steps[119]]);
}

#[test]
fn a_resumed_run_ends_as_an_unbroken_one_and_the_seed_matters() {
    let fixture = Fixture::new();
    let recipe =
        |steps| Recipe { longest_turn: 3, replay_store: 50, ..small(RunKind::BasicGan, steps) };
    for (name, steps) in [("whole", 14), ("parts", 4), ("parts", 9), ("parts", 14), ("often", 14)] {
        fixture.train(name, &recipe(steps)).unwrap();
    }
    fixture.train("other", &Recipe { seed: 2, ..recipe(14) }).unwrap();
    let alike = ["parts", "often", "other"]
        .map(|name| fixture.checkpoint(name) == fixture.checkpoint("whole"));
    assert_eq!(alike, [true, true, false]);

    let refusal = fixture.train("whole", &Recipe { alpha: 1.0, ..recipe(20) }).unwrap_err();
    assert!(format!("{refusal:#}").contains("made with another `alpha`"));
}

#[test]
fn a_diverging_run_stops_and_keeps_its_last_good_checkpoint() {
    let fixture = Fixture::new();
    let recipe = |steps| Recipe {
        learning_rate: 0.06,
        beta2: 0.0,
        beta1: 0.9,
        ..small(RunKind::Baseline, steps)
    };
    let message = fixture.train("often", &recipe(500)).unwrap_err().to_string();
    let kept = TrainingState::from_bytes(&fixture.checkpoint("often")).unwrap().steps.len();
    assert!(message.contains(&format!("diverged at step {}", kept + 2)), "{message}");
    assert!(message.contains(&format!("keeps step {kept}")), "{message}");
    assert!(
        fixture.train("anew", &recipe(kept)).is_ok()
            && fixture.train("anew", &recipe(kept + 1)).is_err()
    );
}

#[test]
fn a_wrecked_generator_stops_a_gan_whose_losses_look_well() {
    let recipe = Recipe {
        generator_rate: Some(10.0),
        schedule: TurnSchedule::Ratio,
        ..small(RunKind::BasicGan, 4)
    };
    let message = Fixture::new().train("run", &recipe).unwrap_err().to_string();
    assert!(message.contains("step 3: the generator's scores"), "{message}");
}

#[test]
fn adam_is_the_librarys() {
    let Recipe { learning_rate: lr, beta1, beta2, .. } = Recipe::default();
    let start = Tensor::new(&[1e-3f32, -2e-4, 0.5], &Device::Cpu).unwrap();
    let (theirs, mut ours) =
        (Var::from_tensor(&start).unwrap(), Tensors::from([("x".into(), start)]));
    let settings = ParamsAdamW { lr, beta1, beta2, eps: 1e-8, weight_decay: 0.0 };
    let (mut library, mut adam) =
        (AdamW::new(vec![theirs.clone()], settings).unwrap(), Adam::new(&ours).unwrap());
    let loss = |x: &Tensor| x.sqr().unwrap().sum_all().unwrap();
    for _ in 0..8 {
        library.backward_step(&loss(&theirs)).unwrap();
        let watched = Adam::watch(&ours).unwrap();
        ours = adam.descend(&watched, &loss(&watched["x"]), &Recipe::default()).unwrap();
    }
    assert!(loss(&(&ours["x"] - theirs.as_tensor()).unwrap()).to_scalar::<f32>().unwrap() < 1e-13);
}

#[test]
#[ignore = "needs PyTorch and safetensors in python3, or in the interpreter that PYTHON names"]
fn outputs_and_gradients_are_pytorchs() -> Result<()> {
    let (fixture, recipe, rng) = (Fixture::new(), Recipe::default(), &mut StdRng::seed_from_u64(1));
    let (positions, moves): (Vec<_>, Vec<_>) =
        fixture.data.triples[..40].iter().map(|triple| (&triple.position, triple.human)).unzip();
    let (boards, moves) = (boards(&positions, &Device::Cpu)?, one_hot(&moves, &Device::Cpu)?);
    let mut watched = |role| {
        let mut net = Net::random(role, recipe.size(), rng)?;
        for tensor in net.tensors.values_mut() {
            // Gains of one and shifts of zero would hide a mix-up of units.
            *tensor = (&*tensor + crate::net::random_weights(tensor.dims(), 2500, rng)?)?;
        }
        anyhow::Ok(Net { tensors: Adam::watch(&net.tensors)?, ..net })
    };
    let (generator, discriminator) =
        (watched(NetRole::Generator)?, watched(NetRole::Discriminator)?);
    let scores = generator.forward(&boards)?;
    let odds = discriminator.forward(&with_moves(&boards, &choose(&scores, &recipe, rng)?.1)?)?;
    let loss = (binary_cross_entropy(&odds)? + (cross_entropy(&scores, &moves)? * recipe.alpha)?)?;

    let gradients = loss.backward()?;
    let results =
        [("boards", boards), ("moves", moves), ("scores", scores), ("odds", odds), ("loss", loss)];
    let mut tensors = Tensors::from(results.map(|(name, tensor)| (name.into(), tensor)));
    for (role, net) in [("generator", generator), ("discriminator", discriminator)] {
        for (name, weights) in net.tensors {
            tensors.insert(
                format!("gradient/{role}/{name}"),
                gradients.get(&weights).unwrap().clone(),
            );
            tensors.insert(format!("{role}/{name}"), weights);
        }
    }
    let path = fixture.folder.path().join("check.safetensors");
    fs::write(&path, crate::store::write("check", &tensors)?)?;
    let mut python = Command::new(env::var_os("PYTHON").unwrap_or("python3".into()));
    let output = python
        .args([concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peer.py"), "check"])
        .arg(path)
        .output()?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let errors: Vec<f64> = String::from_utf8(output.stdout)?.lines().flat_map(str::parse).collect();
    println!("The largest relative error of a result, and of a gradient: {errors:?}");
    // A unit next to LeakyReLU's kink can fall on either side of it, which only a gradient feels.
    assert!(errors[0] < 1e-4 && errors[1] < 1e-2);
    Ok(())
}
