use crate::*;

#[test]
fn without_an_engine_the_screen_runs_and_says_that_it_is_weaker() {
    let document = json(&["screen", EVENT, "--no-engine"], "");
    assert!(list(&document, "players").iter().all(|player| number(&player["p_value"]) > 0.0));
    assert!(document["players"][0]["observed"].is_null() && document["basis"]["engine"].is_null());
    assert!(run(&["screen", EVENT, "--no-engine"], "").out.contains("weaker"));
}

#[test]
fn ratings_follow_the_moves_and_never_the_tags() {
    let text = event_games().concat();
    let untagged: Vec<_> = text.lines().filter(|line| !line.contains("Elo ")).collect();
    let args = ["rate", "-", "--per-game", "--no-engine"];
    let document = json(&args, &text);
    assert_eq!(document, json(&args, &untagged.join("\n")));
    assert_eq!(list(&document, "games").len(), 2 * event_games().len());
    for row in [list(&document, "players"), list(&document, "games")].concat() {
        assert!(number(&row["low"]) < number(&row["rating"]));
        assert!(number(&row["rating"]) < number(&row["high"]));
    }

    let screened = json(&["screen", EVENT, "--no-engine"], "");
    let mut honest = list(&screened, "players").to_vec();
    honest.retain(|player| player["name"] != HELPED);
    honest.sort_by_key(|player| player["stated_rating"].as_u64());
    let total = |players: &[Value]| players.iter().map(|p| number(&p["rating"])).sum::<f64>();
    assert!(total(&honest[honest.len() - 3..]) - total(&honest[..3]) > 3.0 * 150.0);
}

#[test]
fn a_prediction_knows_nothing_of_the_move_or_what_follows() {
    let opening = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5";
    let [one, other] = ["4. c3 Nf6 1-0", "4. Ba6 bxa6 5. Nxe5 0-1"]
        .map(|rest| json(&["predict", "-"], &format!("{opening} {rest}")));
    let (one, other) = (list(&one, "moves"), list(&other, "moves"));
    assert_eq!((one.len(), &one[..6]), (8, &other[..6]));
    assert_eq!((&one[6]["ply"], &one[6]["top"]), (&7.into(), &other[6]["top"]));
    assert!(number(&one[6]["probability"]) > 20.0 * number(&other[6]["probability"]));
}

#[test]
fn players_are_known_by_id_or_by_name_in_any_spelling() {
    let pgn = r#"[White "Alder, Ann"] [Black "Birch"] [BlackFideId "1"] 1. e4 e5 *
                 [White "ALDER,ANN"] [Black "Birch"] [BlackFideId "2"] 1. d4 d5 *"#;
    let games = |pattern| {
        let document = json(&["screen", "-", "--no-engine", "--player", pattern], pgn);
        let players = list(&document, "players");
        assert!(players.iter().all(|p| p["level"] == "too-few-moves" && p["p_value"].is_null()));
        players.iter().map(|player| number(&player["games"])).collect::<Vec<_>>()
    };
    assert_eq!((games("alder ann"), games("B*")), (vec![2.0], vec![1.0, 1.0]));
    assert_fails(&["rate", "-", "--no-engine", "--player", "Cedar"], pgn, "matches nobody");
}

#[test]
fn assumptions_are_stated_until_the_user_settles_them() {
    let notes = |flags: &[&str]| {
        json(&[&["rate", "-", "--no-engine"], flags].concat(), "1. e4 e5 *")["basis"]["notes"]
            .to_string()
    };
    assert!(notes(&[]).contains("pool fide") && notes(&[]).contains("speed classical"));
    assert_eq!(notes(&["--pool", "lichess", "--speed", "rapid"]), "[]");
    assert!(notes(&["--pool", "lichess", "--speed", "bullet"]).contains("few or no bullet games"));
}

#[test]
fn chess960_is_left_out_with_its_reason() {
    let pgn = r#"[Variant "Chess960"] [FEN "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w HFhf - 0 1"]
                 1. e4 e5 *"#;
    assert_fails(&["screen", "-", "--no-engine"], pgn, "Chess960");
    assert_eq!(list(&json(&["predict", "-"], pgn), "moves").len(), 2);
}

#[test]
fn a_wrong_model_or_calibration_is_named() {
    assert_fails(&["rate", EVENT, "--model", EVENT], "", "cannot use the model");
    assert_fails(&["rate", EVENT, "--calibration", EVENT], "", "cannot use the calibration");
}

#[test]
fn one_mistyped_rating_changes_nothing_but_the_notes() {
    let screen = |pgn: &str| json(&["screen", "-", "--no-engine", "--player", HELPED], pgn);
    let clean = games_of(HELPED).concat();
    let (right, wrong) = (screen(&clean), screen(&clean.replacen("\"1560\"", "\"156\"", 1)));
    assert_eq!(right["players"], wrong["players"]);
    assert!(wrong["basis"]["notes"].to_string().contains("over 400 apart"));
}

#[test]
fn a_game_from_two_sources_counts_once_however_the_name_is_spelled() {
    let long = games_of(HELPED).into_iter().max_by_key(String::len).unwrap();
    let dated = long.replace("????.??.??", "2025.01.01");
    let document =
        json(&["rate", "-", "--no-engine"], &(dated.clone() + &dated.replace(HELPED, "Turk,M")));
    assert!(list(&document, "players").iter().all(|player| player["games"] == 1));
    assert!(document["basis"]["notes"].to_string().contains("Skipped 1 game;"));

    let with_id = long.replace("[Round", "[WhiteFideId \"1\"] [BlackFideId \"2\"]\n[Round");
    let both = with_id.clone() + &with_id.replace(", ", ",X");
    assert_eq!(list(&json(&["games", "-"], &both), "games").len(), 1);
}

#[test]
fn an_undated_rating_is_on_the_scale_of_the_dated_ones() {
    let pgn = r#"[White "A"] [WhiteElo "1600"] [Date "2019.05.01"] 1. e4 * [White "A"] [WhiteElo "1600"] 1. d4 *"#;
    let document = json(&["screen", "-", "--no-engine", "--player", "A"], pgn);
    assert_eq!(document["players"][0]["stated_rating"], 1600);
}
