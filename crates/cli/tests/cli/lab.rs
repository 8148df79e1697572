use crate::*;

#[test]
fn a_model_trained_and_calibrated_from_pgn_can_screen() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name).to_str().unwrap().to_owned();
    let [sight, model, calibration] = ["sight", "model", "calibration"].map(path);
    let lab = |args: &[&str], input: &str| {
        let done = run(&[&["lab"], args].concat(), input);
        assert_eq!(done.status, 0, "{}", done.err);
    };
    lab(&["sight", EVENT, "--examples", "5000", "-o", &sight], "");
    lab(&["calculation", EVENT, "--model", &sight, "--positions", "100", "-o", &model], "");

    let fit = ["calibrate", "-", "--model", &model, "--no-engine", "-o", &calibration];
    assert_fails(
        &[&["lab"], &fit[..]].concat(),
        &event_games().concat(),
        "needs 100 rated players",
    );
    // The same games under many names are enough players.
    let games = event_games().into_iter().cycle().take(150).enumerate();
    let renamed = games.map(|(n, game)| {
        game.replace("[White \"", &format!("[White \"{n}"))
            .replace("[Black \"", &format!("[Black \"{n}"))
    });
    lab(&fit, &renamed.collect::<String>());

    let screen = ["screen", EVENT, "--no-engine", "--model", &model];
    assert!(json(&screen, "")["basis"]["notes"].to_string().contains("other model weights"));
    let document = json(&[&screen[..], &["--calibration", &calibration]].concat(), "");
    assert!(!document["basis"]["notes"].to_string().contains("other model weights"));
    assert!(list(&document, "players").iter().all(|player| player["p_value"].as_f64() > Some(0.0)));
}

#[test]
fn simulation_is_seeded_and_labels_the_help() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path().to_str().unwrap();
    let play = |threads| {
        let args = ["lab", "simulate", "A:1500", "B:1500:1", "--threads", threads, "-o", path];
        assert_eq!(run(&args, "").status, 0);
        fs::read_to_string(path).unwrap()
    };
    let pgn = play("1");
    assert_eq!(pgn, play("2"));
    let plies = list(&json(&["games", path], "")["games"][0], "moves").len();
    let blacks: Vec<_> = (14..=plies).step_by(2).map(|ply| ply.to_string()).collect();
    assert!(!blacks.is_empty());
    assert!(pgn.contains(&format!("[HelpedPlies \"{}\"]", blacks.join(","))), "{pgn}");
}

#[test]
fn training_refuses_at_once_what_cannot_work() {
    assert_fails(&["lab", "sight", EVENT, "-o", "no/such/folder/model"], "", "no place for a file");
    assert_fails(&["lab", "sight", "-", "-o", "model"], "1. e4 e5 *", "WhiteElo");
}
