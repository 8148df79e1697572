use std::fs;

use crate::{Sandbox, assert_fails, json, list, number, run};

#[test]
fn a_match_swaps_colours_labels_its_games_and_follows_its_seed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("match.pgn");
    let path = path.to_str().unwrap();
    let play = |seed| {
        let done = run(
            &[
                "lab",
                "play",
                "human:2400",
                "HUMAN:700",
                "--games",
                "20",
                "--seed",
                seed,
                "-o",
                path,
            ],
            "",
        );
        assert_eq!(done.status, 0, "{}", done.err);
        (done.out, fs::read_to_string(path).unwrap())
    };
    let (other, first, (said, pgn)) = (play("2"), play("1"), play("1"));
    assert!(first.1 == pgn && other.1 != pgn);
    assert_eq!(pgn.matches("[BlackLabel \"human-move model\"]").count(), 20);

    let document = json(&["games", path], "");
    let games = list(&document, "games");
    let results = games.iter().zip([("white", "1-0"), ("black", "0-1")].iter().cycle());
    let wins = results
        .filter(|(game, (side, win))| game[side] == "Kempelen 2400" && game["result"] == *win)
        .count();
    assert!(wins >= 15 && said.contains(&format!(": {wins} won")), "{said}");
    assert_fails(&["lab", "play", "engine", "engine:2", "-o", path], "", "the same games");
}

#[test]
fn without_the_labs_program_the_command_says_how_to_get_it() {
    let folder = tempfile::TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let alone = folder.path().join("kempelen");
    fs::hard_link(env!("CARGO_BIN_EXE_kempelen"), &alone).unwrap();
    for arguments in [&["lab", "--help"][..], &["uci", "--generator", "run"]] {
        let done =
            std::process::Command::new(&alone).args(arguments).env("PATH", "").output().unwrap();
        let said = String::from_utf8_lossy(&done.stderr);
        assert!(done.status.code() == Some(1) && said.contains("cargo install"), "{said}");
    }
}

#[test]
fn a_ladder_is_measured_by_matches_and_by_the_moves() {
    let rung = |strength: u16, sharpness: f64| serde_json::json!({"strength": strength, "sharpness": sharpness, "accuracy": 0, "caution": 0, "by_matches": 0, "by_moves": 0});
    let rungs = [rung(800, 0.6), rung(2000, 2.0)];
    let ladder = serde_json::json!({"format": "kempelen-ladder 2", "rungs": rungs}).to_string();
    let sandbox =
        Sandbox::with(&[("old.json", &ladder), ("new.json", &ladder.replace("r 2", "r 3"))]);
    sandbox.run("lab sparring --ladder old.json --games 6 --no-engine -o out.json");
    let measured = serde_json::from_str(&sandbox.text("out.json")).unwrap();
    for kind in ["by_matches", "by_moves"] {
        let [weak, strong] = [0, 1].map(|place| number(&list(&measured, "rungs")[place][kind]));
        assert!(strong > weak + 300.0, "{measured}");
    }
    sandbox.fails("lab sparring --ladder new.json --no-engine -o out.json", "only the format");
}
