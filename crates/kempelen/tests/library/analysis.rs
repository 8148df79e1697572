use std::sync::atomic::AtomicBool;

use kempelen::{ErrorKind, Level, report::PerGame};

use crate::*;

#[test]
fn without_an_engine_the_screen_runs_and_says_that_it_is_weaker() {
    let screen = QUICK.screen(&store(EVENT), &all()).unwrap();
    assert!(screen.players.iter().all(|player| player.findings.p_value > Some(0.0)));
    assert!(screen.players[0].observed.is_none() && screen.provenance.engine.is_none());
    assert!(written(&screen, Format::Table).contains("weaker"));
}

#[test]
fn ratings_follow_the_moves_and_never_the_tags() {
    // Games with rounds are an event, whose other games' tags say what kind of field it has.
    let without = |tags: &[&str]| {
        Vec::from_iter(EVENT.lines().filter(|own| !tags.iter().any(|tag| own.contains(tag))))
            .join("\n")
    };
    let rate = |pgn: &str| json(Ok(PerGame(&QUICK.rate(&store(pgn), &all()).unwrap())));
    let document = rate(&without(&["[Round "]));
    assert_eq!(document, rate(&without(&["[Round ", "Elo "])));
    assert_eq!(list(&document, "games").len(), 2 * event_games().len());
    for row in [list(&document, "players"), list(&document, "games")].concat() {
        assert!(number(&row["low"]) < number(&row["rating"]));
        assert!(number(&row["rating"]) < number(&row["high"]));
    }
    let total = |names: [&str; 3]| {
        names.map(|name| number(&player(&document, name)["rating"])).iter().sum::<f64>()
    };
    assert!(
        total(["Alder, Ann", "Birch, Ben", "Cedar, Cleo"])
            - total(["Rowan, Rita", "Oak, Omar", "Maple, Mia"])
            > 3.0 * 150.0
    );
}

#[test]
fn a_prediction_knows_nothing_of_the_move_or_what_follows() {
    let [one, other] = ["4. c3 Nf6 1-0", "4. Ba6 bxa6 5. Nxe5 0-1"].map(|rest| {
        STOCKFISH
            .predict(&store(&format!("1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 {rest}")), &all())
            .unwrap()
            .moves
    });
    assert_eq!((one.len(), &one[..6]), (8, &other[..6]));
    assert_eq!((one[6].ply, &one[6].top), (7, &other[6].top));
    assert!(one[6].probability > 20.0 * other[6].probability);
}

#[test]
fn assumptions_are_stated_until_the_user_settles_them() {
    let notes = |pool: Option<Pool>, speed: Option<Speed>| {
        QUICK
            .rate(&store_of(Input::text("1. e4 e5 1-0").pool(pool).speed(speed)), &all())
            .unwrap()
            .notes
    };
    let assumed = [
        Note::AssumedPool { pool: Pool::Fide, games: 1 },
        Note::AssumedSpeed { speed: Speed::Classical, games: 1 },
    ];
    assert_eq!(notes(None, None)[..2], assumed);
    assert_eq!(notes(Some(Pool::Lichess), Some(Speed::Rapid)), []);
    assert!(
        notes(Some(Pool::Lichess), Some(Speed::Bullet))[0]
            .to_string()
            .contains("few or no bullet games")
    );
}

#[test]
fn chess960_is_left_out_with_its_reason() {
    let store = store(
        r#"[Variant "Chess960"] [FEN "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w HFhf - 0 1"] 1. e4 e5 *"#,
    );
    assert_fails(QUICK.screen(&store, &all()), "Chess960");
    assert_eq!(STOCKFISH.predict(&store, &all()).unwrap().moves.len(), 2);
}

#[test]
fn errors_name_their_file_and_tell_their_kind() {
    use std::io::ErrorKind::{InvalidData, NotFound};

    let folder = Folder::new();
    let (games, missing) = (folder.write("games.pgn", round(1)), folder.path("missing"));
    assert_fails(Analyst::builder().model(games.clone()).build(), "cannot use the model");
    assert_fails(
        Analyst::builder().calibration(games.clone()).build(),
        "cannot use the calibration",
    );

    let stopped = Analyst::builder().progress(Arc::new(AtomicBool::new(true))).build().unwrap();
    let mut contradictory = all();
    (contradictory.screen.triage, contradictory.screen.effort) =
        (Some(0.1), kempelen::Effort::Quick);
    let one = store(&round(1));
    for (error, kind) in [
        (Analyst::builder().model(games).build().err(), ErrorKind::File(InvalidData)),
        (Analyst::builder().model(missing.clone()).build().err(), ErrorKind::File(NotFound)),
        (
            Store::temporary().unwrap().add(Input::files([&missing])).err(),
            ErrorKind::File(NotFound),
        ),
        (Store::open_existing(&missing).err(), ErrorKind::File(NotFound)),
        (stopped.screen(&one, &all()).err(), ErrorKind::Stopped),
        (QUICK.screen(&one, &contradictory).err(), ErrorKind::Usage),
        (QUICK.screen(&one, &only("Nobody")).err(), ErrorKind::Other),
    ] {
        assert_eq!(error.unwrap().kind(), kind);
    }
}

#[test]
fn a_mistyped_rating_is_pointed_out_and_raises_no_level() {
    let screen = |pgn: &str| QUICK.screen(&store(pgn), &only("Hazel*")).unwrap();
    let clean = games_of("Hazel").concat();
    let (right, wrong) = (screen(&clean), screen(&clean.replacen("\"1900\"", "\"1090\"", 1)));
    assert_eq!(
        [&right, &wrong].map(|own| (own.players[0].stated_rating, own.players[0].findings.level)),
        [(Some(1900), Level::Ordinary); 2]
    );
    assert_eq!(wrong.notes[0], Note::RatingsFarApart { players: vec!["Hazel, Hana".into()] });
}

#[test]
fn an_undated_rating_is_on_the_scale_of_the_dated_ones() {
    let pgn = r#"[White "A"] [WhiteElo "1600"] [Date "2019.05.01"] 1. e4 * [White "A"] [WhiteElo "1600"] 1. d4 *"#;
    assert_eq!(QUICK.screen(&store(pgn), &only("A")).unwrap().players[0].stated_rating, Some(1600));
}

#[test]
fn correspondence_games_are_left_out_beside_live_ones_and_get_no_level_alone() {
    let daily = |game: &String| game.replace("[Result", "[TimeControl \"1/86400\"]\n[Result");
    let (games, screen) =
        (games_of("Hazel"), |pgn: String| QUICK.screen(&store(&pgn), &only("Hazel*")).unwrap());
    let mixed = screen(games[..3].concat() + &daily(&games[3]));
    assert_eq!(mixed.players, screen(games[..3].concat()).players);
    assert!(mixed.notes.contains(&Note::Correspondence { games: 1 }));
    assert_eq!(
        screen(games[..3].iter().map(daily).collect()).players[0].findings.level,
        Level::NotMeasured
    );
}

#[test]
fn casual_games_are_counted_in_a_note() {
    let casual = event_games()[0].replace("Simulated classical round-robin", "Casual rapid game");
    assert!(
        QUICK.screen(&store(&casual), &all()).unwrap().notes.contains(&Note::Casual { games: 1 })
    );
}

#[test]
fn levels_are_withheld_only_if_the_median_of_the_field_stands_out_too() {
    // Copies of the helped player's record, each under another name, and nine honest opponents.
    let copy = |n: usize| {
        let own = games_of(HELPED)
            .into_iter()
            .map(|game| game.replace("????.??.??", &format!("2025.{n:02}.01")));
        own.collect::<String>().replace(HELPED, &format!("Turk{n}")).replace("\"1560\"", "\"1400\"")
    };
    let screen = |store: &Store, options: Options| STOCKFISH.screen(store, &options).unwrap();
    let few = screen(&store(&(1..=4).map(copy).collect::<String>()), all());
    let flagged = few.players.iter().filter(|player| player.findings.level.is_flagged());
    assert_eq!((flagged.count(), few.players.len()), (4, 13));

    let store = store(&(1..=10).map(copy).collect::<String>());
    let [whole, named] = [all(), only("Turk*")].map(|options| screen(&store, options));
    assert!(named.players.iter().all(|player| player.findings.level.is_flagged()));
    assert!(matches!(whole.notes[0], Note::ManyFlagged { flagged: 10.., .. }), "{:?}", whole.notes);
    for player in &whole.players {
        assert!(!player.findings.level.is_flagged());
        assert!(!player.name.starts_with("Turk") || player.findings.level == Level::NotMeasured);
    }
    let case = Options { page: Some(kempelen::PageKind::CaseFile), ..only("Turk1") };
    let case = STOCKFISH.screen(&store, &case).unwrap();
    assert_eq!(
        (case.players[0].findings.level, &case.notes[0]),
        (Level::NotMeasured, &whole.notes[0])
    );
}

#[test]
fn the_rounds_of_a_day_correct_a_guessed_speed() {
    let on_days = |rounds_a_day: usize| {
        let dated = |n: usize| {
            round(n).replace("????.??.??", &format!("2025.03.0{}", 1 + (n - 1) / rounds_a_day))
        };
        let pgn = (1..=9)
            .map(dated)
            .collect::<String>()
            .replace("Simulated classical round-robin", "Open");
        store(&pgn).load(&Scope::default(), &()).unwrap().games()[0].speed.value
    };
    assert_eq!([on_days(1), on_days(5)], [Speed::Classical, Speed::Rapid]);
}
