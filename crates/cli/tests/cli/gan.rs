use std::{fs, path::Path};

use tempfile::tempdir;

use crate::{assert_fails, event_games, json, list, run};

const TINY: &str = "blocks = 0\nchannels = 32\nbatch = 16\n";

fn succeed(args: &[&str], input: &str) -> String {
    let done = run(args, input);
    assert_eq!(done.status, 0, "{}", done.err);
    done.out + &done.err
}

fn data_set(games: &[String], path: &str, more: &[&str]) -> String {
    let filters = ["--lowest-rating", "0", "--fewest-seconds", "0", "--depth", "1"];
    succeed(
        &[&["lab", "gan", "data", "-", "-o", path], &filters[..], more].concat(),
        &games.concat(),
    )
}

fn within(folder: &Path) -> impl Fn(&str) -> String {
    move |name| folder.join(name).to_str().unwrap().to_owned()
}

#[test]
fn the_data_set_has_the_papers_filters_and_the_engines_moves() {
    let folder = tempdir().unwrap();
    let path = within(folder.path())("data.pgn");
    let game = |rating: u32, seconds: u32| {
        format!(
            "[Site \"lichess.org\"] [WhiteElo \"{rating}\"] [TimeControl \"{seconds}+0\"] [Round \"{seconds}\"] 1. f3 e5 2. g4 d5 *\n"
        )
    };
    let games = [game(1599, 600), game(1600, 179), game(1600, 180)].concat();
    assert!(succeed(&["lab", "gan", "data", "-", "-o", &path], &games).contains("positions: 4"));
    let text = fs::read_to_string(&path).unwrap();
    assert!(text.contains("[Round \"180\"]") && text.contains(" d8h4\"]"), "{text}");
    assert_fails(&["lab", "gan", "data", "-", "-o", &path], &game(1500, 600), "WhiteElo of 1600");
    assert_eq!(fs::read_to_string(&path).unwrap(), text);
}

#[test]
fn a_trained_generator_plays_matches_and_speaks_uci() {
    let folder = tempdir().unwrap();
    let path = within(folder.path());
    data_set(&event_games()[..3], &path("data.pgn"), &["--no-engine"]);
    fs::write(path("run.toml"), format!("data = 'data.pgn'\nsteps = 5\n{TINY}")).unwrap();
    let said = succeed(&["lab", "gan", "train", &path("run.toml"), "-o", &path("novice-0.1")], "");
    assert!(said.contains("Step 5, generator loss"), "{said}");
    assert_eq!(fs::read_to_string(path("novice-0.1/curves.csv")).unwrap().lines().count(), 6);

    let top_move = |generator: &str| -> f64 {
        let said = succeed(&["lab", "gan", "evaluate", generator, &path("data.pgn")], "");
        said.split_once("%: ").unwrap().1.split(' ').next().unwrap().parse().unwrap()
    };
    let shipped =
        concat!(env!("CARGO_MANIFEST_DIR"), "/../../research/gan/weights/baseline.safetensors");
    assert!(top_move(shipped) > top_move(&path("novice-0.1")) + 10.0);

    let said = succeed(
        &["lab", "play", &path("novice-0.1"), "engine:4", "--games", "2", "-o", &path("match.pgn")],
        "",
    );
    assert!(
        said.contains("novice-0.1 against Stockfish") && said.contains("0 won, 0 drawn, 2 lost"),
        "{said}"
    );
    assert_eq!(list(&json(&["games", &path("match.pgn")], ""), "games")[1]["black"], "novice-0.1");

    let network = path("novice-0.1/generator.safetensors");
    assert_fails(&["lab", "play", &network, "engine", "-o", &network], "", "would be overwritten");

    let mated_then_forced = "position fen 7k/8/8/8/8/8/r5q1/7K w - - 0 1\ngo\nposition fen 7k/8/8/8/8/8/6q1/7K w - - 0 1\ngo\n";
    let said = succeed(
        &["uci", "--generator", &path("novice-0.1/checkpoint.safetensors")],
        mated_then_forced,
    );
    assert!(said.contains("bestmove 0000") && said.ends_with("bestmove h1g2\n"), "{said}");
}

#[test]
fn a_faulty_recipe_is_refused_with_its_cause() {
    let folder = tempdir().unwrap();
    let path = within(folder.path());
    data_set(&event_games()[..3], &path("data.pgn"), &["--no-engine"]);
    for (lines, cause) in [
        ("stepps = 3", "unknown field `stepps`"),
        ("channels = 48", "multiple of 32"),
        ("learning-rate = nan", "`learning-rate` lies between"),
        ("kind = 'pretrained-basic-gan'", "need a `baseline`"),
        ("kind = 'pretrained-basic-gan'\nbaseline = 'data.pgn'", "no whole safetensors file"),
        ("kind = 'stock-gan'", "made without one"),
        ("kind = 'basic-gan'\nratio = 5", "does nothing without `schedule"),
        ("positions = 99999", "the data set holds"),
    ] {
        fs::write(path("run.toml"), format!("data = 'data.pgn'\n{lines}")).unwrap();
        assert_fails(&["lab", "gan", "train", &path("run.toml"), "-o", &path("run")], "", cause);
    }
    assert!(!folder.path().join("run").exists());
}

/// Stockfish with few nodes, for a test in which no level matters. It needs a cache of its own.
fn hasty_engine(folder: &std::path::Path) -> String {
    let real = kempelen_engine::find_stockfish().expect("these tests need Stockfish");
    let script = format!(
        "#!/bin/sh\nwhile read -r line; do
           case $line in go*nodes*) line='go nodes 1000';; esac; echo \"$line\"
         done | '{}'",
        real.display()
    );
    crate::install(folder, &script).display().to_string()
}

#[test]
fn one_command_writes_the_page_and_a_second_run_only_reads_its_work() {
    let folder = tempdir().unwrap();
    let (path, games) = (within(folder.path()), event_games());
    data_set(&games[..4], &path("train.pgn"), &[]);
    data_set(&games[4..], &path("test.pgn"), &[]);
    let recipes =
        ["baseline", "gan", "pretrained-gan", "discriminator", "small-baseline", "small-gan"]
            .map(|name| format!("[{name}]\ndata = 'train.pgn'\nsteps = 4\n{TINY}"));
    let sizes =
        "games = 4\nplayers = 2\ndepth = 1\nreader-steps = 2\nseeds = 2\namounts = [50, 100]";
    let plan = |held_out| {
        fs::write(
            path("plan.toml"),
            format!("held-out = '{held_out}'\n{sizes}\n{}schedule = 'ratio'", recipes.concat()),
        )
        .unwrap()
    };
    let (plan_path, output) = (path("plan.toml"), path("page"));
    let (engine, cache) = (hasty_engine(folder.path()), path("cache"));
    let command = [
        "lab",
        "gan",
        "experiments",
        &plan_path,
        "-o",
        &output,
        "--engine",
        &engine,
        "--cache",
        &cache,
    ];

    plan("train.pgn");
    assert_eq!(run(&command, "").status, 1);
    plan("test.pgn");
    assert!(succeed(&command, "").contains("Step 4"));
    let page = fs::read_to_string(path("page/README.md")).unwrap();
    assert!(!page.contains(['{', '}']) && !page.contains("NaN"), "{page}");
    assert_eq!(page.lines().filter(|line| line.starts_with("| **")).count(), 6);
    assert_eq!(page.matches("| `kempelen screen` |").count(), 2);
    for plot in page.split(['(', ')']).filter(|link| link.ends_with(".svg")) {
        assert!(fs::read_to_string(path(&format!("page/{plot}"))).unwrap().starts_with("<svg"));
    }
    assert!(!succeed(&command, "").contains("Step"));
    assert_eq!(fs::read_to_string(path("page/README.md")).unwrap(), page);
}
