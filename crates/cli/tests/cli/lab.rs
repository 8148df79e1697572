use kempelen::{
    Calibration, Strength,
    analysis::{GameAnalyser, HelpModel, Helper},
};
use kempelen_games::{Reader, shakmaty::Color};
use kempelen_model::Model;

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
    lab(&["train", EVENT, "--examples", "5000", "--analysed-games", "9", "-o", &model], "");
    let deeper = ["lab", "train", EVENT, "--model", &model, "--layers", "8", "-o", &path("deeper")];
    assert_fails(&deeper, "", "new --layers need --examples");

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
labelled\tevent.pgn\tTurk*\t\tsimulated
moves\tevent.pgn\tHazel*\t1\tmoves";
    let labels = format!("name\tstyle\n{HELPED}\talways");
    let sandbox = Sandbox::with(&[
        ("event.pgn", &event_games().concat()),
        ("event.tsv", &labels),
        ("plan.tsv", plan),
    ]);
    sandbox.run("lab validate plan.tsv --checkpoint figures.json -o page.md");
    let page = sandbox.text("page.md");
    assert!(page.contains("| simulated: always | 1 | 1 | 1 | 0 | 1 |"), "{page}");
    assert!(page.contains("| lowered | 1 | 0 | 0 | 0 | 0% | 1 | 0 | 0 | 0 | 0% |"), "{page}");
    assert!(page.contains("| some | 2 |") && !page.contains(['{', '}']), "{page}");
    sandbox.fails("lab validate plan.tsv -o event.pgn", "event.pgn");
    sandbox
        .fails("lab validate plan.tsv --checkpoint page.md -o other.md", "no file of the format");

    // A mark in the checkpoint shows which groups are taken from it.
    sandbox.write(
        "figures.json",
        sandbox.text("figures.json").replace("\"title\":\"", "\"title\":\"kept "),
    );
    sandbox.write("event.tsv", labels.replace("always", "half"));
    sandbox.write("plan.tsv", plan.replace("*l*\t2", "*l*\t1"));
    sandbox.run("lab validate plan.tsv --checkpoint figures.json -o page.md");
    let page = sandbox.text("page.md");
    for row in ["| kept lowered | 1 |", "| kept moves |", "| simulated: half | 1 |", "| some | 1 |"]
    {
        assert!(page.contains(row), "{row} {page}");
    }
    assert!(!sandbox.text("figures.json").contains("always"));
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
    // The others would be searched five times as long.
    let club = ["Elm*", "Hazel*", "Larch*", "Maple*", "Oak*", "Rowan*", HELPED];
    let club = club.map(|name| ["--player", name]).concat();
    let command = ["lab", "evaluate", "screening", EVENT, "--games", "1,5", "--rounds", "9"];
    let table = run(&[&command[..], &club].concat(), "").out;
    let flagged = |name: &str| {
        let row = table.lines().find(|row| row.starts_with(&format!("| {name} | 7 |"))).unwrap();
        row.split(" | ").nth(3).unwrap()
    };
    assert_eq!(["all", "from 5 games"].map(flagged), ["14.3% (2.6 to 51.3)"; 2], "{table}");
    let was_flagged = |player: &&Value| {
        let mut looks = list(&player["history"], "games").iter();
        looks.any(|game| game["running_p_value"].as_f64().is_some_and(|p_value| p_value < 0.01))
    };
    let screen = json(&[&["screen", EVENT, "--history"][..], &club].concat(), "");
    let ever = list(&screen, "players").iter().filter(was_flagged).count();
    let share = format!("{:.1}%", 100.0 * ever as f64 / 7.0);
    assert!(flagged("after any of 9 rounds").starts_with(&share), "{table}");
}

#[test]
fn styles_and_a_race_are_made_from_a_bank() {
    // Few moves and low ratings keep the searches short.
    let cut = |game: &String| {
        let end = game.find(" 15. ").or(game.find("\n15. "));
        let start = end.map_or(game.clone(), |end| format!("{} *\n\n", &game[..end]));
        start.replace("Elo \"2", "Elo \"1")
    };
    let sandbox =
        Sandbox::with(&[("event.pgn", &String::from_iter(event_games().iter().map(cut)))]);
    let engine = kempelen_engine::find_stockfish().unwrap().display().to_string();
    sandbox
        .run(&format!("lab bank event.pgn -o bank --engine {engine} --season 1 --most-players 1"));
    sandbox.fails("lab styles event.pgn --bank bank -o styles", "no advice");
    sandbox.run(&format!(
        "lab bank event.pgn -o bank --engine {engine} --adviser 5000:2:{engine} --advise-every 1 \
         --season 7 --most-players 2"
    ));

    let generator =
        concat!(env!("CARGO_MANIFEST_DIR"), "/../../research/gan/weights/baseline.safetensors");
    sandbox.write("generator", std::fs::read(generator).unwrap());
    sandbox.run("lab styles event.pgn --bank bank --generator generator -o styles");
    let styles: Value = serde_json::from_str(&sandbox.text("styles")).unwrap();
    let help: HelpModel = serde_json::from_value(styles["with_engine"].clone()).unwrap();
    let engine = kempelen_engine::Engine::start(engine.as_ref()).unwrap();
    let analyser =
        GameAnalyser { help: Some(&help), ..GameAnalyser::new(Model::built_in(), Some(&engine)) };
    let game = Reader::from_text(&event_games()[1]).games().next().unwrap().unwrap();
    let moves = analyser.analyse((&game, Color::White)).unwrap().moves;
    let log_ratio = |is_first: bool| -> f64 {
        let own =
            moves.iter().filter(|m| (m.rank == Some(0)) == is_first).map(|m| &m.probabilities);
        own.map(|m| (m.helper(Helper::Engine) / m.human().at(Strength(1500.0))).ln()).sum()
    };
    assert!(log_ratio(true) > 0.0 && log_ratio(false) < 0.0);
    assert_ne!(help.bots().input, Calibration::built_in(true).screen().help.bots().input);

    let tables = sandbox.run("lab evaluate race event.pgn --bank bank --no-engine").out;
    let row =
        tables.lines().find(|row| row.starts_with("| the loss ratio | 2 and 2 |")).expect(&tables);
    assert_ne!(row.split(" | ").nth(4), Some("0.0%"), "{tables}");
    sandbox.fails("lab evaluate long-records event.pgn --bank bank --no-engine", "has 50 games");
}

#[test]
fn long_records_are_counted_at_each_length_that_they_reach() {
    let games = json(&["games", EVENT], "");
    let game = |(number, game): (usize, &Value)| {
        let moves = list(game, "moves").iter().take(30 + number % 7);
        let moves = Vec::from_iter(moves.map(|m| m.as_str().unwrap())).join(" ");
        format!("[White \"Long\"] [WhiteElo \"2000\"] [Black \"P{number}\"] {moves} 1-0\n\n")
    };
    let record: String =
        list(&games, "games").iter().cycle().take(70).enumerate().map(game).collect();
    let table = run(&["lab", "evaluate", "long-records", "-", "--no-engine"], &record).out;
    let starts = Vec::from_iter(table.lines().skip(2).map(|row| row.split('%').next().unwrap()));
    assert_eq!(starts, ["| over the board | 12 | 1 | 0.0", "| over the board | 50 | 1 | 0.0"]);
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
    // The example event will not do, as it was played with one version of the engine.
    let sandbox = Sandbox::with(&[]);
    sandbox.run("lab simulate A:1500 B:1550 C:1700 D:1900 E:2100 F:2300 -o event.pgn");
    // The two strongest would be searched five times as long.
    let screen = sandbox.json("screen event.pgn --player A --player B --player C --player D");
    let excess = |own: &Value| number(&own["observed"]["t1"]) - number(&own["expected"]["t1"]);
    let mean = list(&screen, "players").iter().map(excess).sum::<f64>() / 4.0;
    // The expectation is fitted to people, who see more than the model's first pass does. Over three
    // seeds its games fell 0.034 to 0.059 short of it, and 210 real players were within 0.01 on average.
    assert!((-0.09..0.0).contains(&mean), "{mean}");

    let done = sandbox.run("lab evaluate moves event.pgn --plot plot.svg");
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
    assert!(sandbox.text("plot.svg").contains("1600 to 1999"));
}

#[test]
fn the_evaluation_of_ratings_has_the_errors_that_rate_makes() {
    // It measures the moves alone, which is all that `rate` has for games without rounds.
    let games = event_games().concat().replace("[Round ", "[Was ");
    let rated = json(&["rate", "-", "--no-engine", "--per-game"], &games);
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
    // A fit takes no step that gains too little, so two games that are as expected correct nothing.
    assert!(list(&norms, "corrections").iter().any(|own| own["level"] != 0.0), "{norms}");

    let said = sandbox.run("lab evaluate coaching board.pgn --games 2 --planted 0").out;
    assert!(
        said.contains("| FIDE classical | 1 |") && said.contains("| Lichess rapid | 0 |"),
        "{said}"
    );
}

#[test]
fn a_bank_grows_by_what_it_lacks_and_compares_budgets() {
    let sandbox = Sandbox::with(&[("event.pgn", &event_games().concat())]);
    let engine = kempelen_engine::find_stockfish().unwrap().display().to_string();
    let bank = format!("lab bank event.pgn -o bank --engine {engine} --season 1");
    let fill = |players: usize| {
        let said = sandbox.run(&format!(
            "{bank} --budget 200:2 --budget 2000:2 --adviser 2000:3:{engine} --advise-every 1 \
             --most-players {players}"
        ));
        assert_eq!(said.out.matches(&format!("| {players} |\n")).count(), 3, "{}", said.out);
        let files = fs::read_dir(sandbox.directory.path().join("bank")).unwrap();
        let mut paths = Vec::from_iter(files.map(|file| file.unwrap().path()));
        paths.sort();
        Vec::from_iter(paths.into_iter().map(|path| (fs::read(&path).unwrap(), path)))
    };
    let (few, again, all) = (fill(4), fill(4), fill(10));
    assert_eq!(few, again);
    assert!(few.iter().zip(&all).all(|((old, _), (new, _))| new.starts_with(old) && new != old));

    let compare = "lab evaluate budgets event.pgn --bank bank --no-engine";
    let tables = sandbox.run(compare).out;
    let evidence = |budget: &str| -> f64 {
        let start = format!("| over the board, under 2000 | 7 | {budget} | ");
        let row = tables.lines().find_map(|row| row.strip_prefix(&start)).expect(&tables);
        row.split(' ').next().unwrap().parse().unwrap()
    };
    // The larger search is nearly the adviser's own.
    assert!(evidence("2000:2") > evidence("200:2").max(0.0), "{tables}");
    let one = sandbox.run(&format!("{compare} --budget 200:2")).out;
    assert!(one.contains("| 200:2 |") && !one.contains("| 2000:2 |"), "{one}");
    sandbox
        .fails(&format!("{compare} --budget 200:2 --budget 300:2"), "no answers of the size 300:2");

    // Only games at the screen's own budget count.
    sandbox.run(&format!("{bank} --most-players 1"));
    let counts = sandbox.run(&format!("{bank} --most-players 3 --count")).out;
    assert!(counts.contains("| **all** | 1 of 3 | 1 of 3 | 0 | "), "{counts}");

    let (bytes, path) = &all[0];
    fs::write(path, &bytes[..bytes.len() - 9]).unwrap();
    sandbox.fails(compare, &path.file_name().unwrap().to_string_lossy());
}
