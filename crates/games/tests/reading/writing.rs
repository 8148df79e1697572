use kempelen_games::{Game, Inferred, Pool, Speed, shakmaty::Color};

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};

use crate::{Found, case, fixture, only_game, with_tags};

/// All that analysis reads of a game.
fn substance(game: &Game) -> String {
    let players = game
        .players
        .iter()
        .map(|p| (&p.name, p.rating, p.provisional, p.junior, p.fide_id, p.platform));
    let occasion = (game.event(), game.date, game.result, game.time_control, game.pool, game.speed);
    let spent = (0..game.moves.len()).map(|ply| (game.clock_before(ply), game.time_spent(ply)));
    let sides = Color::ALL.map(|side| (game.exclusion(side), game.is_berserk(side)));
    let kind = (game.evaluated, game.is_casual(), game.is_correspondence(), game.round(), sides);
    format!(
        "{:?}",
        (
            Vec::from_iter(players),
            occasion,
            kind,
            Vec::from_iter(spent),
            &game.start,
            &game.moves,
            &game.clocks
        )
    )
}

#[test]
fn every_sample_game_reads_back_as_it_was_written() {
    let files = ["forms", "odd", "cases"].map(|folder| std::fs::read_dir(fixture(folder)).unwrap());
    let files = files.into_iter().flatten().map(|entry| entry.unwrap().path());
    let games: Vec<_> = files.flat_map(|path| Found::at(&path).games).collect();
    assert!(games.len() > 100);
    for game in games {
        let again = only_game(&game.to_pgn());
        assert_eq!(substance(&again), substance(&game));
        assert_eq!(again.to_pgn(), game.to_pgn());
    }
}

#[test]
fn what_a_user_changed_is_written_too() {
    let mut game = with_tags("[White \"Alder\"] [WhiteElo \"1500\"] [TimeControl \"180+2\"]");
    (game.pool, game.speed) = (Inferred::known(Pool::ChessCom), Inferred::known(Speed::Rapid));
    let white = &mut game.players.white;
    (white.rating, white.provisional, white.junior) = (Some(1710), true, true);
    white.name = r#"O'Neil "Rook" \ [x] {y}"#.into();
    assert_eq!(substance(&only_game(&game.to_pgn())), substance(&game));
}

#[test]
fn a_comment_cannot_end_itself_and_add_moves() {
    let game = with_tags("");
    let pgn = game.to_commented_pgn(|_| Some("} 2. Qh5 {\n\n[Event \"x\"]".into()));
    assert_eq!(only_game(&pgn).moves, game.moves);
}

#[test]
fn a_concealed_side_leaves_no_trace_but_its_rating() {
    let mut game = with_tags(
        r#"[Site "https://lichess.org/AbCd1234"] [White "alder"] [Black "birch"] [WhiteElo "1850"]
           [WhiteTitle "FM"] [BlackTitle "CM"] [Annotator "alder"] [UTCTime "12:01:02"]"#,
    );
    game.conceal(Color::White, "Player 1");
    let pgn = game.to_pgn();
    assert!(["alder", "AbCd1234", "FM"].iter().all(|trace| !pgn.contains(trace)), "{pgn}");
    assert!(["Player 1", "1850", "birch", "CM"].iter().all(|kept| pgn.contains(kept)), "{pgn}");
    assert_eq!(only_game(&pgn).pool, game.pool);
}

#[test]
fn any_tags_clocks_and_changes_read_back_exactly() {
    let tags: [(&str, &[&str]); 15] = [
        ("Event", &["Rapid City", "Blitz", "casual blitz game", "Round 2: a - b", "Play vs Coach"]),
        (
            "Site",
            &[
                "https://lichess.org/abcd1234",
                "Chess.com",
                "Over the board",
                "Fenton",
                "ICCF",
                "club.example",
            ],
        ),
        ("Date", &["2025.03.01", "2025.??.??", "05/03/2024"]),
        ("White", &["alder", "Alder, Ann", "?", "Alder, Ann (1900)", "Alder, Ann (1985)"]),
        ("WhiteUSCF", &["850", "1700"]),
        ("EventDate", &["2019.03.01"]),
        ("EventType", &["swiss (blitz)", "swiss"]),
        ("Result", &["*", "1-0", "1/2-0", "0-0"]),
        ("WhiteElo", &["182", "1500", "1500?"]),
        ("WhiteRatingDiff", &["+5", "-200"]),
        ("WhiteFideId", &["123"]),
        ("BlackTitle", &["BOT"]),
        ("WhiteBerserk", &["true"]),
        ("BlackTimeControl", &["420+0"]),
        ("TimeControl", &["120+0", "60+1", "90+30", "600+0.1", "40/2, SD/1", "1/86400", "-"]),
    ];
    let times = ["0:00:00.0001", "0:00:03.3", "0:00:30", "0:05:00", "1:30:00.7", "2000:00:00.5"];
    let times = [&times[..], &["99999999999999999999999:00:00"]].concat();
    let mut rng = StdRng::seed_from_u64(4);
    for _ in 0..2000 {
        let mut pgn = String::new();
        for (name, values) in tags {
            if rng.random() {
                pgn += &format!("[{name} \"{}\"]\n", values.choose(&mut rng).unwrap());
            }
        }
        for m in ["1. e4", "e5", "2. Nf3", "Nc6", "3. Bb5"] {
            let command = ["clk", "emt", "emt", "eval", "none"].choose(&mut rng).unwrap();
            pgn += &format!("{m} {{[%{command} {}]}} ", times.choose(&mut rng).unwrap());
        }
        let mut game = only_game(&(pgn.clone() + "*"));
        match rng.random_range(0..8) {
            0 => game.conceal(Color::White, "Player 1"),
            1 => game.strip(Color::Black),
            2 => game.set_event("Season 3"),
            3 => game.players.white.rating = Some(850),
            4 => game.speed = Inferred::guess(Speed::Rapid),
            5 => game.players.white.name = "Oak, Omar".into(),
            _ => {}
        }
        let text = game.to_pgn();
        let again = Game::from_pgn(&text, game.index, game.file.clone()).unwrap();
        assert_eq!(substance(&again), substance(&game), "{pgn}\n{text}");
        assert_eq!(again.to_pgn(), text);
    }
}

#[test]
fn a_stripped_game_has_no_free_text_and_no_junior_mark_but_the_subjects() {
    let mut game = with_tags(
        r#"[Event "Round 3: Alder, Ann - Birch, Ben"] [BroadcastName "Fen Open"] [Site "secret hall"]
           [White "Alder, Ann"] [Black "Birch, Ben"] [WhiteJunior "1"] [BlackJunior "1"]
           [BlackTeam "secret"] [BlackElo "1500 secret"] [Termination "secret won"] [Note "secret"]"#,
    );
    let mut concealed = game.clone();
    game.strip(Color::White);
    let again = only_game(&game.to_pgn());
    assert!(!game.to_pgn().contains("secret"), "{}", game.to_pgn());
    assert_eq!((again.players.white.junior, again.players.black.junior), (true, false));
    assert_eq!((again.players.black.rating, again.round()), (Some(1500), Some(3)));

    concealed.conceal(Color::White, "Player 1");
    let pgn = concealed.to_pgn();
    assert!(["secret", "Alder", "WhiteJunior"].iter().all(|trace| !pgn.contains(trace)), "{pgn}");
}

#[test]
fn concealing_does_not_make_a_game_fit_to_screen() {
    for name in ["coach-game", "declared-bot", "in-progress", "daily"] {
        for mut game in case(name) {
            let kind = |game: &Game| (game.exclusion(Color::Black), game.is_correspondence());
            let before = kind(&game);
            Color::ALL.into_iter().for_each(|side| game.conceal(side, "Player"));
            assert_eq!(kind(&only_game(&game.to_pgn())), before, "{name}");
        }
    }
}

#[test]
fn a_concealed_game_keeps_its_time_control_without_the_remarks_in_it() {
    let mut game = with_tags(r#"[White "Alder, Ann"] [TimeControl "90 min (Alder came late)"]"#);
    let control = game.time_control;
    game.conceal(Color::White, "Player 1");
    let pgn = game.to_pgn();
    assert!(control.is_some() && !pgn.contains("Alder"), "{pgn}");
    assert_eq!(only_game(&pgn).time_control, control);
}
