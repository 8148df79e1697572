use crate::*;

fn player(pgn: &str, name: &str, flags: &[&str]) -> Value {
    json(&[&["screen", "-", "--player", name], flags].concat(), pgn)["players"][0].take()
}

fn helped(flags: &[&str]) -> Value {
    player(&games_of(HELPED).concat(), HELPED, flags)
}

fn notes(pgn: &str, flags: &[&str]) -> String {
    json(&[&["screen", "-"], flags].concat(), pgn)["basis"]["notes"].to_string()
}

/// Rated 1900, and never helped.
const HONEST: &str = "Hazel, Hana";

fn honest_rated(tag: &str) -> String {
    games_of(HONEST).concat().replace("\"1900\"", &format!("\"{tag}\""))
}

#[test]
fn the_helped_player_of_the_example_stands_out_alone() {
    let document = json(&["screen", EVENT], "");
    let (first, others) = list(&document, "players").split_first().unwrap();
    assert_eq!([&first["name"], &first["level"]], [HELPED, "review"]);
    assert!(number(&first["z_score"]) > 3.09 && number(&first["p_value"]) < 0.001);
    assert!(number(&first["unlike_a_person"]["p_value"]) < 0.01);
    assert_eq!(first["against_rating"]["footing"], "above");
    assert!(others.iter().all(|player| player["level"] == "ordinary"), "{others:?}");
    assert!(others.is_sorted_by_key(|player| -number(&player["score"])));
    assert!(first["closer_look"] == true && others.iter().any(|p| p["closer_look"] == false));
    assert!(number(&first["observed"]["t1"]) > number(&first["expected"]["t1"]));
    assert!(
        number(&first["observed"]["centipawn_loss"]) < number(&first["expected"]["centipawn_loss"])
    );
    let by_chance =
        ["players", "watch_or_review", "review"].map(|n| number(&document["by_chance"][n]));
    assert_eq!(by_chance, [10.0, 0.1, 0.01]);

    let games = event_games();
    let was_helped = |key: &&Value| {
        let game = &games[number(&key["index"]) as usize - 1];
        let plies = game.split("[HelpedPlies \"").nth(1).unwrap().split('"').next().unwrap();
        plies.split(',').any(|ply| ply.parse() == Ok(number(&key["ply"])))
    };
    assert!(list(first, "key_moves")[..5].iter().filter(was_helped).count() >= 4);

    // The model's honest players are what the model expects.
    let excess = |p: &Value| number(&p["observed"]["t1"]) - number(&p["expected"]["t1"]);
    assert!((others.iter().map(excess).sum::<f64>() / others.len() as f64).abs() < 0.04);

    let table = run(&["screen", EVENT], "").out;
    assert!(table.contains("not a verdict") && !table.to_lowercase().contains("cheat"));
    assert!(table.contains("Of 10 honest players, chance alone brings 0.1 to watch"), "{table}");
}

#[test]
fn figures_depend_on_neither_company_nor_order_nor_threads() {
    let figures = |args: &[&str], games: &[String]| {
        let mut player =
            json(&[&["screen", "-"], args].concat(), &games.concat())["players"][0].take();
        // These name games by their place in the file.
        player["key_moves"].take();
        player["key_games"].take();
        player
    };
    let backwards: Vec<_> = games_of(HELPED).into_iter().rev().collect();
    let alone = figures(&["--player", "turk*", "--threads", "3", "--no-cache"], &backwards);
    assert_eq!(alone, figures(&["--threads", "1"], &event_games()));
}

#[test]
fn help_in_some_games_is_traced_to_them() {
    let others = games_of(HONEST).into_iter().filter(|game| !game.contains(HELPED));
    let mut longest = games_of(HELPED);
    longest.retain(|game| !game.contains(HONEST));
    longest.sort_by_key(|game| std::cmp::Reverse(game.len()));
    let borrowed =
        longest[..3].iter().map(|game| game.replace(HELPED, HONEST).replace("1560", "1900"));
    let pgn: String = borrowed.chain(others).collect();
    let found = player(&pgn, HONEST, &[]);
    let (games, moves) = (list(&found, "key_games"), &list(&found, "key_moves")[..5]);
    assert!(games[..2].iter().chain(moves).all(|key| number(&key["index"]) <= 3.0));

    let most = number(&games[0]["index"]) as usize;
    let rest: String = pgn
        .split("[Event ")
        .enumerate()
        .filter(|&(n, _)| n != 0 && n != most)
        .map(|(_, game)| format!("[Event {game}"))
        .collect();
    let without = player(&rest, HONEST, &[]);
    assert!((number(&without["score"]) - number(&games[0]["score_without"])).abs() < 1e-3);
}

#[test]
fn a_wrong_rating_is_a_finding_of_its_own() {
    let [right, low, absurd, high] = ["1900", "1600", "700", "2700"]
        .map(|tag| player(&honest_rated(tag), HONEST, &["--effort", "quick"]));
    let footings = [&right, &absurd, &high].map(|player| &player["against_rating"]["footing"]);
    assert_eq!(footings, ["near", "above", "below"]);
    assert_eq!(
        [&right, &low, &absurd, &high].map(|p| &p["level"]),
        ["ordinary", "ordinary", "watch", "ordinary"]
    );
    let gap = |player: &Value| number(&player["against_rating"]["points"]);
    assert!((gap(&low) - gap(&right) - 300.0).abs() < 2.0);
    assert_eq!(absurd["unlike_a_person"]["score"], right["unlike_a_person"]["score"]);
    assert_eq!([&right["by_rating_alone"], &absurd["by_rating_alone"]], [false, true]);
    let table = run(&["screen", "-", "--no-engine"], &honest_rated("2700")).out;
    assert!(table.contains("Hazel, Hana plays far below their rating"), "{table}");
}

#[test]
fn unrated_and_provisional_players_are_screened_as_of_any_rating() {
    let unrated = player(&honest_rated("?"), HONEST, &[]);
    assert!(unrated["against_rating"].is_null() && unrated["level"] == "ordinary");
    assert_eq!(unrated["p_value"], unrated["unlike_a_person"]["p_value"]);
    for tag in ["700?", "700P12", "(700)"] {
        let provisional = player(&honest_rated(tag), HONEST, &[]);
        assert_eq!(provisional["p_value"], unrated["p_value"], "{tag}");
        assert_eq!(provisional["against_rating"]["footing"], "above");
    }
    let settled = player(&honest_rated("700?").replacen("700?", "1900", 1), HONEST, &[]);
    assert_eq!((&settled["stated_rating"], &settled["level"]), (&1900.into(), &"ordinary".into()));
    let helped = player(&games_of(HELPED).concat().replace("1560", "?"), HELPED, &[]);
    assert!(number(&helped["p_value"]) < 0.01);
}

#[test]
fn preparation_counts_for_nothing() {
    let (all, later) = (helped(&[]), helped(&["--from-move", "21"]));
    assert!(number(&later["moves"]) < number(&all["moves"]));
    assert!(
        ["moves", "score", "p_value", "against_rating"]
            .iter()
            .all(|&n| later[n] == all["after_move_20"][n])
    );
    assert!(list(&later, "key_moves").iter().all(|key| number(&key["ply"]) > 40.0));

    let known = helped(&["--book", EVENT]);
    assert_eq!((&known["moves"], &known["level"]), (&0.into(), &"too-few-moves".into()));
    assert!(list(&known, "key_moves").is_empty() && known["z_score"].is_null());

    // A whole game as a side line of another.
    let book = tempfile::NamedTempFile::new().unwrap();
    let games = games_of(HELPED);
    let (moves, _) = games[0].split("\n\n").nth(1).unwrap().rsplit_once([' ', '\n']).unwrap();
    fs::write(&book, format!("1. h4 ({moves}) 1... h5 *")).unwrap();
    let partly = helped(&["--book", book.path().to_str().unwrap()]);
    let others = player(&games[1..].concat(), HELPED, &[]);
    assert!(["moves", "score"].iter().all(|&n| partly[n] == others[n] && partly[n] != all[n]));
}

#[test]
fn a_line_played_again_counts_once() {
    let game = games_of(HELPED).into_iter().max_by_key(String::len).unwrap();
    let on = |day| game.replace("????.??.??", &format!("2025.01.{day:02}"));
    let [once, often] =
        [1, 20].map(|days| player(&(1..=days).map(on).collect::<String>(), HELPED, &[]));
    assert!(often["games"] == 20 && once["score"].is_number());
    assert!(["moves", "score", "p_value"].iter().all(|&n| once[n] == often[n]));
}

#[test]
fn a_bad_book_is_named_with_its_fault() {
    let folder = tempfile::tempdir().unwrap();
    for (name, cause) in [("book.BIN", "not a whole Polyglot book"), ("book.pgn", "a book is PGN")]
    {
        let path = folder.path().join(name);
        fs::write(&path, "no book at all").unwrap();
        assert_fails(&["screen", EVENT, "--book", path.to_str().unwrap()], "", cause);
    }
    assert_fails(
        &["screen", EVENT, "--book", "missing.bin"],
        "",
        "cannot use the book missing.bin",
    );
}

#[test]
fn a_decided_game_adds_no_moves() {
    let pgn = r#"[White "A"] [FEN "4k3/8/8/8/8/8/PPP5/RQ2K3 w - - 0 40"]
                 40. a4 Ke7 41. a5 Ke6 42. b4 Ke5 43. c3 Ke6 44. Kd2 Ke5 45. a6 Kd6 *"#;
    assert!([&[][..], &["--no-engine"]].iter().all(|flags| player(pgn, "A", flags)["moves"] == 0));
}

#[test]
fn each_effort_says_what_it_did() {
    let [quick, standard, deep] = ["quick", "standard", "DEEP"].map(|e| helped(&["--effort", e]));
    assert_eq!([&quick, &standard, &deep].map(|p| &p["effort"]), ["quick", "standard", "deep"]);
    assert_eq!((&quick, &standard), (&helped(&["--no-engine"]), &helped(&[])));
    assert!(quick["observed"].is_null() && number(&quick["score"]) < number(&standard["score"]));
    assert!(deep["score"] != standard["score"] && deep["level"] == "review");

    let done = run(&["screen", EVENT, "--effort", "quick", "--engine", "no-such-engine"], "");
    assert!(done.status == 0 && done.out.contains("weaker"), "{}", done.err);
    assert!(
        run(&["screen", EVENT, "--effort", "deep", "--no-engine"], "").err.contains("is quick")
    );
}

#[test]
fn figures_beyond_the_calibration_are_marked() {
    let (pgn, quick) = (games_of(HONEST).concat(), ["--effort", "quick"]);
    assert_eq!(player(&pgn, HONEST, &quick)["extrapolated"], false);
    let bullet = ["--effort", "quick", "--speed", "bullet"];
    assert_eq!(player(&pgn, HONEST, &bullet)["extrapolated"], true);
    assert!(notes(&pgn, &bullet).contains("few or no bullet games"));
    assert!(notes(&pgn, &["--no-engine", "--pool", "chesscom"]).contains("not of Chess.com"));
    assert!(
        notes(&honest_rated("2850"), &quick).contains("rated as high or as low as these: Hazel")
    );
}

#[test]
fn think_time_is_shown_and_never_moves_a_level() {
    let pgn = games_of(HONEST).concat();
    let (games, guesses) =
        (json(&["games", "-"], &pgn), json(&["predict", "-", "--no-engine"], &pgn));
    // Every move takes five seconds, or some more where the model expected it little.
    let timed = |more: f64| {
        let mut chances = list(&guesses, "moves").iter().map(|m| number(&m["probability"]));
        let games = list(&games, "games").iter().map(|game| {
            let mut clocks = [1500.0; 2];
            let moves = list(game, "moves").iter().enumerate().map(|(ply, m)| {
                clocks[ply % 2] += 5.0 - (more * (1.0 - chances.next().unwrap())).round();
                let left = clocks[ply % 2] as u32;
                format!("{} {{[%clk 0:{:02}:{:02}]}} ", m.as_str().unwrap(), left / 60, left % 60)
            });
            let moves: String = moves.collect();
            format!(
                "[White {}] [Black {}] [TimeControl \"1500+10\"] {moves} *\n",
                game["white"], game["black"]
            )
        });
        player(&games.collect::<String>(), HONEST, &["--no-engine"])
    };
    let (even, thoughtful) = (timed(0.0), timed(25.0));
    let percentile = |player: &Value| number(&player["think_time"]["percentile"]);
    assert!(percentile(&even) < 10.0 && percentile(&thoughtful) > 90.0, "{even} {thoughtful}");
    assert_eq!([&even["level"], &thoughtful["level"]], ["ordinary"; 2]);
    assert!(player(&pgn, HONEST, &["--no-engine"])["think_time"].is_null());
}
