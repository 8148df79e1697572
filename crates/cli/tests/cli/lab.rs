use crate::*;

#[test]
fn a_model_trained_and_calibrated_from_pgn_can_screen() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name).to_str().unwrap().to_owned();
    let [model, calibration] = ["model", "calibration"].map(path);
    let lab = |args: &[&str], input: &str| {
        let done = run(&[&["lab"], args].concat(), input);
        assert_eq!(done.status, 0, "{}", done.err);
    };
    lab(&["train", EVENT, "--examples", "5000", "--analysed-games", "3", "-o", &model], "");

    let games = json(&["games", EVENT], "");
    let fit = ["calibrate", "-", "--model", &model, "--no-engine", "-o", &calibration];
    assert_fails(
        &[&["lab"], &fit[..]].concat(),
        &event_games().concat(),
        "needs 100 rated players",
    );
    // The same games in many events, under other names and cut ever shorter, are enough players.
    let copy = |copy: usize| {
        let moves = |game: &Value| {
            Vec::from_iter(list(game, "moves").iter().map(|m| m.as_str().unwrap().to_owned()))
        };
        let game = move |game: &Value| {
            let side = |tag: &str| {
                let [name, rating] = ["", "_elo"].map(|end| &game[tag.to_lowercase() + end]);
                format!("[{tag} \"{}{copy}\"] [{tag}Elo \"{rating}\"]", name.as_str().unwrap())
            };
            let moves = moves(game);
            let moves = moves[..moves.len().min(36) - copy].join(" ");
            format!("[Event \"{copy}\"] {} {} {moves} 1-0\n\n", side("White"), side("Black"))
        };
        list(&games, "games").iter().map(game).collect::<String>()
    };
    let likelihoods = path("likelihoods");
    lab(
        &[&fit[..], &["--likelihoods", &likelihoods]].concat(),
        &(0..11).map(copy).collect::<String>(),
    );

    let levels = |more: &[&str]| {
        let document =
            json(&[&["screen", EVENT, "--no-engine", "--model", &model], more].concat(), "");
        Vec::from_iter(list(&document, "players").iter().map(|player| player["level"].clone()))
    };
    assert_eq!(levels(&[]), ["not-measured"; 10]);
    assert!(levels(&["--calibration", &calibration]).iter().all(|level| level != "not-measured"));

    let again = path("again");
    lab(&["recalibrate", &likelihoods, "--calibration", &calibration, "-o", &again], "");
    assert_eq!(levels(&["--calibration", &again]), levels(&["--calibration", &calibration]));
    assert_fails(&["lab", "recalibrate", &likelihoods, "-o", &again], "", "another model");
}

#[test]
fn the_validation_page_counts_the_players_that_screen_flags() {
    let plan = "kind\tfile\tplayers\twith_engine\ttitle
honest\tevent.pgn\t*l*\t2\tsome
underrated\tevent.pgn\tHazel*\t1\tlowered
labelled\tevent.pgn\tTurk*\t1\tsimulated
moves\tevent.pgn\tHazel*\t1\tmoves";
    let labels = format!("name\tstyle\n{HELPED}\talways");
    let sandbox = Sandbox::with(&[
        ("event.pgn", &event_games().concat()),
        ("event.tsv", &labels),
        ("plan.tsv", plan),
    ]);
    sandbox.run("lab validate plan.tsv -o page.md");
    let page = sandbox.text("page.md");
    assert!(page.contains("| simulated: always | 1 | 1 | 1 | 0 | 1 |"), "{page}");
    assert!(page.contains("| lowered | 1 | 0 | 0 | 1 | 0 | 0 |"), "{page}");
    assert!(page.contains("| some | 2 |") && !page.contains(['{', '}']), "{page}");
    sandbox.fails("lab validate plan.tsv -o event.pgn", "event.pgn");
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
fn seasons_are_seeded_labelled_and_told_apart_by_the_evaluation() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path().to_str().unwrap();
    let play = |flags: &[&str]| {
        let done = run(&[&["lab", "seasons", "--players", "1", "-o", path], flags].concat(), "");
        assert_eq!(done.status, 0, "{}", done.err);
        fs::read_to_string(path).unwrap()
    };
    let every_style = ["--games", "2", "--adviser", "engine:6", "--threads"];
    let pgn = play(&[&every_style[..], &["1"]].concat());
    assert_eq!(pgn, play(&[&every_style[..], &["2"]].concat()));
    let helped = |style: &str| {
        let tag = format!("Help \"{style}, ");
        let games = pgn.split(&tag).skip(1);
        let plies = games
            .map(|game| game.split("[HelpedPlies \"").nth(1).unwrap().split('"').next().unwrap());
        plies.map(|plies| plies.split_terminator(',').count()).collect::<Vec<_>>()
    };
    assert_eq!(helped("none"), [0, 0]);
    assert!(matches!(helped("some-games")[..], [0, many] if many > 0));
    assert!(matches!(helped("rescue")[..], [0..=3, 0..=3]) && helped("rescue") != [0, 0]);
    for style in ["always", "half", "critical", "second-best", "disguised"] {
        assert!(helped(style).iter().sum::<usize>() > 0, "{style}");
    }

    play(&["--style", "none", "--style", "always", "--adviser", "engine:9"]);
    let table = run(&["lab", "evaluate", "screening", path, "--games", "1"], "").out;
    let flagged = |style: &str| {
        let row = table.lines().find(|row| row.starts_with(&format!("| {style}, from Stockfish")));
        row.unwrap().rsplit(" | ").nth(1).unwrap()
    };
    assert!(
        flagged("always").starts_with("100.0%") && flagged("none").starts_with("0.0%"),
        "{table}"
    );
    assert_eq!(run(&["lab", "seasons", "--style", "often", "-o", path], "").status, 2);
}

#[test]
fn the_evaluation_of_screening_counts_the_alarms_that_screen_raises() {
    let table =
        run(&["lab", "evaluate", "screening", EVENT, "--games", "1,5", "--rounds", "9"], "").out;
    for name in ["all", "from 5 games", "after any of 9 rounds"] {
        let row = table.lines().find(|row| row.starts_with(&format!("| {name} | 10 |"))).unwrap();
        assert_eq!(row.split(" | ").nth(3), Some("10.0% (1.8 to 40.4)"), "{table}");
    }
}

#[test]
fn styles_learn_that_an_engine_follows_its_search_and_a_disguise_the_player() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (path, other) = (file.path().to_str().unwrap(), kempelen_engine::find_stockfish().unwrap());
    let other = other.to_str().unwrap();
    let done = run(
        &["lab", "styles", "-", "--most-games", "3", "--other-engine", other, "-o", path],
        // A master's positions would be searched ten times as long.
        &event_games().concat().replace("2310", "2110"),
    );
    assert_eq!(done.status, 0, "{}", done.err);
    let styles: Value = serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap();
    let [copy, disguise] =
        [0, 1].map(|helper| [1, 2].map(|n| number(&styles["with_engine"]["choices"][helper][n])));
    assert!(copy[0] > 0.0 && disguise[1] > copy[1], "{copy:?} {disguise:?}");
}

#[test]
fn training_refuses_at_once_what_cannot_work() {
    assert_fails(&["lab", "train", EVENT, "-o", "no/such/folder/model"], "", "no place for a file");
    assert_fails(&["lab", "train", "-", "-o", "model"], "1. e4 e5 *", "WhiteElo");
    assert_fails(
        &["lab", "train", EVENT, "-o", "model", "--model", EVENT],
        "",
        "cannot use the model",
    );
}

#[test]
fn the_model_is_reliable_on_its_own_games() {
    let plot = tempfile::NamedTempFile::new().unwrap();
    let honest: String = event_games().into_iter().filter(|game| !game.contains(HELPED)).collect();
    let done =
        run(&["lab", "evaluate", "moves", "-", "--plot", plot.path().to_str().unwrap()], &honest);
    let rows: Vec<Vec<_>> =
        done.out.lines().skip(2).map(|row| row.split(" | ").collect()).collect();
    assert_eq!(
        rows.iter().map(|row| row[1]).collect::<Vec<_>>(),
        ["1200 to 1599", "1600 to 1999", "2000 to 2399"]
    );
    for row in rows {
        let [found, expected] =
            [3, 4].map(|cell| row[cell].trim_end_matches('%').parse::<f64>().unwrap());
        assert!((found - expected).abs() < 7.0, "{row:?}");
    }
    assert!(fs::read_to_string(plot).unwrap().contains("1600 to 1999"));
}

#[test]
fn the_evaluation_of_ratings_has_the_errors_that_rate_makes() {
    let rated = json(&["rate", EVENT, "--no-engine", "--per-game"], "");
    let stated = json(&["screen", EVENT, "--no-engine"], "");
    let tag = |name| {
        &list(&stated, "players").iter().find(|player| player["name"] == name).unwrap()["stated_rating"]
    };
    let misses = list(&rated, "games")
        .iter()
        .map(|game| number(&game["rating"]) - number(tag(game["name"].clone())));
    let error = misses.map(f64::abs).sum::<f64>() / 90.0;
    let tables = run(&["lab", "evaluate", "ratings", EVENT, "--no-engine"], "").out;
    assert!(tables.contains(&format!("| 1 | any rating | 10 | {error:.0} |")), "{error} {tables}");
}

#[test]
fn the_coachs_norms_are_fitted_and_its_priorities_measured() {
    let online =
        games_of("Oak, Omar")[..2].concat().replace("[Round", "[TimeControl \"600+0\"]\n[Round");
    let online = online
        .lines()
        .map(|line| if line.starts_with("[Site") { "[Site \"lichess.org\"]" } else { line });
    let sandbox = Sandbox::with(&[
        ("online.pgn", &Vec::from_iter(online).join("\n")),
        ("board.pgn", &games_of("Rowan, Rita")[..2].concat()),
    ]);
    sandbox.fails("lab coach board.pgn --games 2 -o norms.json", "Lichess rapid games");
    sandbox.run("lab coach board.pgn online.pgn --games 2 -o norms.json");
    let norms: Value = serde_json::from_str(&sandbox.text("norms.json")).unwrap();
    assert!((0.13..0.5).contains(&number(&norms["spread"])), "{norms}");
    assert!(list(&norms, "corrections").iter().any(|own| own["level"] != 0.0), "{norms}");

    let said = sandbox.run("lab evaluate coaching board.pgn --games 2 --planted 0").out;
    assert!(
        said.contains("| FIDE classical | 1 |") && said.contains("| Lichess rapid | 0 |"),
        "{said}"
    );
}
