//! Trends, phases, notes on scales, and scales of one's own.

use kempelen::{Field, report::ToPage};

use crate::*;

fn rate(name: &str, pgn: &str) -> Value {
    json(QUICK.rate(&store(pgn), &only(name)))
}

/// The games of some of the event's players as one person's, a week apart.
fn career(names: &[&str]) -> Vec<String> {
    let games = names.iter().flat_map(|name| {
        let own = games_of(name).into_iter().filter(|game| !game.contains(HELPED));
        own.map(move |game| game.replace(name, "Pupil"))
    });
    let date = |week: usize| format!("2025.{:02}.{:02}", 1 + week / 4, 1 + week % 4 * 7);
    games.enumerate().map(|(week, game)| game.replace("????.??.??", &date(week))).collect()
}

#[test]
fn a_trend_follows_the_dates_and_not_the_order_of_the_file() {
    let pupil = |games: &[String]| rate("Pupil", &games.concat())["players"][0].take();
    let mut games = career(&["Rowan, Rita", "Oak, Omar", "Birch, Ben", "Alder, Ann"]);
    let rising = pupil(&games);
    let trend = &rising["trend"];
    assert!(
        number(&trend["low"]) > 0.0 && number(&trend["high"]) > number(&trend["change"]),
        "{trend}"
    );
    assert_eq!([&trend["from"], &trend["to"]], ["2025-01-01", "2025-08-22"]);
    let periods = list(&rising, "periods");
    assert_eq!(periods.iter().map(|period| number(&period["games"])).sum::<f64>(), 32.0);
    assert!(number(&periods[0]["rating"]) < number(&periods[periods.len() - 1]["rating"]));
    assert!(
        written(&QUICK.rate(&store(&games.concat()), &only("Pupil")).unwrap(), Format::Table)
            .contains("2025-08-22")
    );

    games.reverse();
    assert_eq!(pupil(&games)["trend"], *trend);
    let falling = pupil(&career(&["Alder, Ann", "Birch, Ben", "Oak, Omar", "Rowan, Rita"]));
    assert!(number(&falling["trend"]["high"]) < 0.0);
}

#[test]
fn few_games_or_one_day_give_no_trend() {
    let games = career(&["Rowan, Rita", "Alder, Ann"]);
    let one_day =
        games.iter().map(|game| game.replace("[Date \"2025.", "[Date \"2025.01.01\"] [Was \""));
    let one_day: String = one_day.collect();
    let vague = one_day.replacen("2025.01.01", "2025.??.??", 3);
    let forfeit = format!("{one_day}[Black \"Pupil\"] [Date \"2025.06.01\"] 1. e4 1-0");
    for pgn in [games[..9].concat(), one_day, vague, forfeit] {
        let pupil = &rate("Pupil", &pgn)["players"][0];
        assert!(pupil["trend"].is_null() && list(pupil, "periods").is_empty());
    }
}

#[test]
fn a_phase_played_at_random_is_rated_under_the_others() {
    use kempelen_games::shakmaty::{CastlingMode, Position};
    use rand::{SeedableRng, rngs::StdRng, seq::IndexedRandom};

    // Each game's first twelve moves, and then five on which nobody thinks.
    let mut rng = StdRng::seed_from_u64(1);
    let text = event_games().concat();
    let spoilt = kempelen_games::Reader::from_text(&text).games().map(|game| {
        let (game, mut moves) = (game.unwrap(), String::new());
        let mut position = game.start.clone();
        for ply in 0..34 {
            let thoughtless = position.legal_moves().choose(&mut rng).copied();
            let next = if ply < 24 { game.moves.get(ply).copied() } else { thoughtless };
            let Some(m) = next else { break };
            moves += &format!("{} ", m.to_uci(CastlingMode::Standard));
            position.play_unchecked(m);
        }
        format!("[White \"Pupil\"] [Black \"{}\"] {moves}1-0\n", game.index)
    });
    let phases = &rate("Pupil", &spoilt.collect::<String>())["players"][0]["phases"];
    assert!(
        number(&phases["middlegame"]["rating"]) < number(&phases["opening"]["rating"]) - 100.0,
        "{phases}"
    );
    assert!(phases["endgame"].is_null());
}

#[test]
fn the_scale_is_named_with_where_it_rests_on_little_data() {
    let games = games_of("Elm, Emil").concat();
    let today = rate("Elm*", &games);
    assert_eq!(today["players"][0]["scale"], "FIDE since March 2024");
    assert!(notes(&today).contains("converts") && !notes(&today).contains("little data"));
    let earlier = rate("Elm*", &games.replace("????.??.??", "2024.02.29"));
    assert_eq!(earlier["players"][0]["scale"], "FIDE before March 2024");
    assert!(!notes(&earlier).contains("converts"));

    let wanderings = "1. h4 e5 2. Rh3 d5 3. Ra3 Nf6 4. f3 Nc6 5. Kf2 Bc5+ 6. Kg3 O-O 7. Rxa7 Rxa7 \
                      8. Kh2 Be6 9. g4 Qd7 10. Nh3 Re8 11. Ng5 h6 12. Nh7 0-1";
    let game = |n| format!("[White \"Novice\"] [Black \"{n}\"] {wanderings}\n");
    let novice = rate("Novice", &(0..20).map(game).collect::<String>());
    assert_eq!(novice["players"][0]["extrapolated"], true);
    assert!(notes(&novice).contains("little data") && notes(&novice).contains("Novice"));
}

/// The event twice over as sixty players of three games, rated on another scale.
fn league(rescale: fn(u32) -> u32) -> String {
    let line = |line: &str, suffix: usize| match line.split('"').collect::<Vec<_>>()[..] {
        [tag @ ("[White " | "[Black "), name, _] => format!("{tag}\"{name} {suffix}\"]\n"),
        [tag @ ("[WhiteElo " | "[BlackElo "), rating, _] => {
            format!("{tag}\"{}\"]\n", rescale(rating.parse().unwrap()))
        }
        ["[Event ", ..] => format!("[Event \"League {suffix}\"]\n"),
        _ => format!("{line}\n"),
    };
    let games = event_games().into_iter().cycle().take(90).enumerate();
    let honest = games.filter(|(_, game)| !game.contains(HELPED));
    honest
        .map(|(n, game)| game.lines().map(|text| line(text, n / 15)).collect::<String>())
        .collect()
}

#[test]
fn a_pool_of_ones_own_gets_its_scale_and_an_honest_error() {
    let (folder, halved) = (Folder::new(), league(|rating| rating / 2 - 300));
    let [plain, fit] = [&league(|rating| rating), &halved]
        .map(|pgn| QUICK.calibrate(&store(pgn), &all(), "School").unwrap());
    let (plain, school) = (plain.accuracy[1], fit.accuracy[1]);
    assert!((school.error - plain.error / 2.0).abs() < 2.0, "{plain:?} {school:?}");
    assert!(school.error < 0.9 * school.error_of_mean, "{school:?}");
    assert!(school.error_before > 1000.0 && school.coverage > 0.75, "{school:?}");

    let path = folder.write("school.json", fit.calibration.to_json());
    let analyst = Analyst::builder().calibration(path.clone()).build().unwrap();
    let screened = analyst.screen(&store(&halved), &all()).unwrap().players;
    assert!(
        screened
            .iter()
            .all(|player| player.scale == "School"
                && player.findings.level != kempelen::Level::Review)
    );
    assert!(screened.iter().any(|player| player.stated_rating == Some(855)));
    let rated = analyst.rate(&store(EVENT), &all()).unwrap().players;
    assert!(rated.iter().all(|player| (300..1000).contains(&player.estimate.unwrap().rating)));

    let (game, informed) = (&event_games()[0], stockfish().calibration(path).build().unwrap());
    let online = store_of(Input::text(game).pool(Pool::Lichess));
    for other in [json(analyst.rate(&online, &all())), json(analyst.screen(&online, &all()))] {
        assert_eq!(other["players"][0]["scale"], "Lichess");
        assert!(notes(&other).contains("School is for games of the pool fide"));
    }
    assert!(
        notes(&json(informed.rate(&store(game), &all())))
            .contains("School may be off: it was fitted with no engine")
    );
    let screen = informed.screen(&store(game), &all()).unwrap();
    assert!(
        screen.notes.contains(&Note::CalibratedWithoutEngine) && screen.provenance.engine.is_none()
    );
    assert_fails(
        analyst.calibrate(&store(&halved), &all(), "Again"),
        "has the scale School already",
    );
}

#[test]
fn a_pool_that_gives_no_scale_is_refused() {
    let fit = |pgn: &str| QUICK.calibrate(&store(pgn), &all(), "School");
    assert_fails(fit(EVENT), "90 ratings of 10 players");
    assert_fails(fit(&league(|_| 1500)), "same rating");
    assert_fails(
        fit(&league(|rating| rating).replacen("Over the board", "lichess.org", 9)),
        "--pool",
    );
}

#[test]
fn a_calibration_that_weighs_an_engines_findings_is_refused_without_one() {
    let built_in = Path::new(env!("CARGO_MANIFEST_DIR")).join("calibration/stockfish.json");
    assert_fails(Analyst::builder().calibration(built_in).build(), "made with an engine");
}

#[test]
fn too_few_moves_give_no_number_and_what_is_missing_is_said() {
    let fools_mate = r#"[White "Alder"] [Black "Birch"] 1. f3 e5 2. g4 Qh4# 0-1"#;
    for document in
        [rate("Alder", fools_mate), json(QUICK.screen(&store(fools_mate), &only("Alder")))]
    {
        let player = document["players"][0].as_object().unwrap();
        assert!(
            ["rating", "low", "high"].iter().all(|&field| player[field].is_null()),
            "{player:?}"
        );
    }
    let table =
        |pgn: &str, name| written(&QUICK.rate(&store(pgn), &only(name)).unwrap(), Format::Table);
    assert!(table(fools_mate, "Alder").contains("games of 12 moves or more; there are 0."));
    let short = table(&cut(&games_of("Elm, Emil")[0], 18, "1-0"), "Elm*");
    assert!(
        [" rough ", "the endgame has 0", "A trend takes 10 dated games"]
            .iter()
            .all(|words| short.contains(words)),
        "{short}"
    );
}

#[test]
fn miniatures_exercises_and_games_without_a_result_give_no_number() {
    let games = games_of("Elm, Emil");
    let miniatures = games.iter().map(|game| cut(game, 11, "0-1")).collect();
    let unfinished = games.iter().map(|game| cut(game, 20, "*")).collect();
    let exercise = r#"[White "Elm, Emil"] [FEN "8/8/8/4k3/8/8/8/R3K2R w - - 0 1"] 1. Ra4 Kd5 2. Rh5+ Kc6
        3. Ra6+ Kb7 4. Rg6 Kc7 5. Rh7+ Kd8 6. Kd2 Ke8 7. Kd3 Kf8 8. Ra6 Kg8 9. Rb7 Kf8 10. Kd4 Ke8
        11. Kd5 Kd8 12. Ke5 Kc8 13. Rg7 Kb8 14. Rh6 Ka8 15. Rh8# 1-0"#;
    for (pgn, is_noted) in [(miniatures, false), (unfinished, true), (exercise.to_owned(), true)] {
        let rated = rate("Elm*", &pgn);
        let player = &rated["players"][0];
        let parts = [&player["rating"], &player["phases"]["opening"], &player["trend"]];
        assert!(parts.iter().all(|part| part.is_null()), "{pgn}");
        for document in [rated, json(QUICK.screen(&store(&pgn), &only("Elm*")))] {
            assert_eq!(notes(&document).contains("no part in a rating: Elm, Emil"), is_noted);
        }
    }
}

#[test]
fn each_speed_has_an_estimate_of_its_own_games() {
    let [slow, mut quick] = ["Alder, Ann", "Rowan, Rita"].map(|name| career(&[name]));
    quick.retain(|game| !game.contains("Alder, Ann"));
    let quick = quick
        .concat()
        .replace("classical", "blitz")
        .replace("[Round", "[TimeControl \"180+2\"] [Round");
    let both = format!("{}{quick}", slow.concat());
    let speeds = rate("Pupil", &both)["players"][0]["speeds"].take();
    for (own, alone) in speeds.as_array().unwrap().iter().zip([quick, slow.concat()]) {
        let alone = &rate("Pupil", &alone)["players"][0];
        assert!(own["rating"] == alone["rating"] && list(alone, "speeds").is_empty());
    }
    assert_eq!([&speeds[0]["speed"], &speeds[1]["speed"]], ["blitz", "classical"]);
    let table = written(&QUICK.rate(&store(&both), &only("Pupil")).unwrap(), Format::Table);
    assert!(table.contains("blitz"), "{table}");
}

#[test]
fn other_peoples_ratings_in_an_event_draw_an_estimate_and_those_of_its_own_games_do_not() {
    let rerated = |is_changed: fn(&str) -> bool| {
        let line = |line: &str| match line.split_once("Elo ") {
            Some((side, _)) => format!("{side}Elo \"1450\"]\n"),
            None => format!("{line}\n"),
        };
        let games = event_games().into_iter();
        let games =
            games.map(|own| if is_changed(&own) { own.lines().map(line).collect() } else { own });
        rate("Elm*", &games.collect::<String>())
    };
    let rating = |rated: &Value| number(&rated["players"][0]["rating"]);
    let (whole, alone) = (rerated(|_| false), rate("Elm*", &games_of("Elm, Emil").concat()));
    assert_eq!(rerated(|game| game.contains("Elm, Emil"))["players"], whole["players"]);
    assert!(rating(&rerated(|game| !game.contains("Elm, Emil"))) < rating(&whole) - 30.0);
    assert!(notes(&whole).contains("same events") && !notes(&alone).contains("same events"));
    let hidden = json(QUICK.rate(&store(EVENT), &Options { anonymise: true, ..only("Elm*") }));
    assert_eq!(rating(&hidden), rating(&whole));
    assert_eq!(*player(&json(QUICK.rate(&store(EVENT), &all())), "Elm, Emil"), whole["players"][0]);
}

#[test]
fn an_events_field_does_not_depend_on_the_order_of_its_games() {
    let backwards = String::from_iter(event_games().into_iter().rev().map(|game| game + "\n"));
    let [forwards, backwards] = [EVENT, &backwards].map(|pgn| {
        let rated = QUICK.rate(&store(pgn), &all()).unwrap().players;
        Vec::from_iter(rated.into_iter().map(|own| (own.name, own.estimate)))
    });
    assert_eq!(forwards, backwards);
}

#[test]
fn many_short_games_leave_the_interval_open() {
    let games = event_games();
    let short = games[1..].iter().map(|game| {
        let short = cut(game, 12, "1/2-1/2");
        let (_, moves) = short.split_once("\n\n").unwrap();
        format!("[White \"Alder, Ann\"] [Black \"Rival\"]\n\n{moves}")
    });
    let input = Input::text(String::from_iter(short) + &games[0]).pool(Pool::Fide);
    let rated = QUICK.rate(&store_of(input), &only("Alder*")).unwrap();
    let estimate = rated.players[0].estimate.unwrap();
    assert!(rated.players[0].games > 40 && estimate.high - estimate.low > 400, "{estimate:?}");
}

#[test]
fn a_field_draws_the_estimate_towards_its_players() {
    let store = store(&games_of("Elm, Emil")[..2].concat());
    let ratings = [Field::Beginners, Field::Club, Field::Strong, Field::Masters].map(|field| {
        let results = json(QUICK.rate(&store, &Options { field: Some(field), ..only("Elm*") }));
        assert!(notes(&results).contains(&field.to_string()));
        number(&results["players"][0]["rating"])
    });
    assert!(ratings.is_sorted() && ratings[3] > ratings[0] + 200.0, "{ratings:?}");
}

#[test]
fn the_page_draws_the_latest_tag_on_the_scale_of_the_estimate_whatever_is_undated() {
    let game = |n: usize, date, tag: &str| {
        games_of("Elm, Emil")[n].replace("????.??.??", date).replace("\"1990\"", tag)
    };
    let pgn = [
        game(0, "2023.05.01", "\"1300\""),
        game(1, "????.??.??", "\"1200\""),
        game(2, "2025.05.01", "\"?\""),
    ];
    let store = store(&pgn.concat());
    let results = QUICK.rate(&store, &only("Elm*")).unwrap();
    assert_eq!(Vec::from_iter(results.players[0].by_game.iter().map(|own| own.index)), [2, 1, 3]);
    assert!(
        results
            .to_page(&QUICK, &store)
            .unwrap()
            .to_html()
            .contains(r#""label":"Stated","rating":1580"#)
    );
}

#[test]
fn quick_losses_do_not_raise_an_estimate() {
    let game = &games_of("Elm, Emil")[0];
    let mate =
        |n| format!("[White \"Elm, Emil\"] [Black \"Rival {n}\"] 1. f3 e5 2. g4 Qh4# 0-1\n\n");
    let [alone, among] = [0, 6].map(|mates| {
        let input = Input::text(String::from_iter((0..mates).map(mate)) + game).pool(Pool::Fide);
        QUICK.rate(&store_of(input), &only("Elm*")).unwrap().players[0].estimate.unwrap()
    });
    assert!(among.rating < alone.rating && among.low <= alone.low, "{alone:?} {among:?}");
}

#[test]
fn the_master_of_a_simul_is_not_its_field() {
    let board = |(board, game): (usize, String)| {
        let (_, moves) = game.split_once("\n\n").unwrap();
        format!(
            "[Event \"Simul\"] [Round \"1\"] [White \"Master, Max\"] [WhiteElo \"2600\"] [Black \"guest{board}\"]\n\n{moves}"
        )
    };
    let simul: String = event_games().into_iter().take(36).enumerate().map(board).collect();
    assert!(!notes(&rate("guest1", &simul)).contains("same events"));
}
