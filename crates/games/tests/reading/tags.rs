use kempelen_games::{Date, Platform, Pool, Reader, Speed};

use crate::{Found, only_game, with_tags};

#[test]
fn tags_as_people_type_them() {
    for (tags, name) in [
        (r#"[Event "x"][White "Ann"] [Black "y"]"#, "Ann"),
        ("  [ white  \" Ann \" ]", "Ann"),
        ("[White\"Ann\"]", "Ann"),
        ("[White “Ann”]", "Ann"),
        ("[White 'Ann']", "Ann"),
        ("[White Ann]", "Ann"),
        ("[Black \"y\"]\n\n[Date \"?\"]\n\n[Event \"x\"]\n\n[White \"Ann\"]", "Ann"),
        ("[White \"Ann\"", "Ann"),
        ("[White \"Ann]", "Ann"),
        ("[Event \"Two\nlines\"]\n; note\n{note}\n[White \"Ann\"]", "Ann"),
        (r#"[White "Ann "Rook" O'Neil"]"#, r#"Ann "Rook" O'Neil"#),
        (r#"[White "Ann [club] {1} (2); 3"]"#, "Ann [club] {1} (2); 3"),
        (r#"[White "a\\b\c\"]"#, r"a\b\c\"),
        ("[White \"A\u{1b}[2Jnn\"]", "A [2Jnn"),
        ("[White \"\"]", "?"),
    ] {
        assert_eq!(with_tags(tags).players.white.name, name, "{tags}");
    }
    assert_eq!(with_tags("[ECO \"C20\"]").tag("eco"), Some("C20"));
}

#[test]
fn ratings_and_ids() {
    let rating = |text| with_tags(&format!("[WhiteElo \"{text}\"]")).players.white.rating;
    for text in ["1500", " 1500 ", "1500?", "(1500)", "1500P12", "1,500", "1.500", "1500.0"] {
        assert_eq!(rating(text), Some(1500), "{text}");
    }
    for text in ["0", "0000", "-", "-1", "?", "unrated", "15000", "999999"] {
        assert_eq!(rating(text), None, "{text}");
    }
    Found::in_text("[WhiteElo \"15000\"] 1. e4 *").assert_warns("WhiteElo \"15000\"");
    let players = with_tags("[WhiteFideId \"0\"] [BlackFIDEID \"1503014\"]").players;
    assert_eq!((players.white.fide_id, players.black.fide_id), (None, Some(1_503_014)));
}

#[test]
fn dates() {
    let date = |text| with_tags(&format!("[Date \"{text}\"]")).date;
    for text in [
        "2024.11.15",
        "2024/11/15",
        "20241115",
        "2024-11-15T18:30:00",
        "15.11.2024",
        "15/11/2024",
        "11/15/2024",
        "15 Nov 2024",
        "November 15th, 2024",
    ] {
        assert_eq!(date(text).unwrap().iso().unwrap(), "2024-11-15", "{text}");
    }
    assert_eq!(date("5.3.2024").unwrap().iso().unwrap(), "2024-03-05");
    assert_eq!(date("2024.03.??"), Some(Date { year: 2024, month: Some(3), day: None }));
    for text in ["2024", "2024.??.??", "2024.00.00", "05/03/2024"] {
        assert_eq!(date(text), Some(Date { year: 2024, month: None, day: None }), "{text}");
    }
    for text in ["????.??.??", "", "2023.02.29", "2024.13.01", "05.03.24"] {
        assert_eq!(date(text), None, "{text}");
    }
    Found::in_text("[Date \"05/03/2024\"] 1. e4 *").assert_warns("day or month first");
    assert_eq!(
        with_tags("[Date \"????.??.??\"] [UTCDate \"2020.01.02\"]").date.unwrap().year,
        2020
    );
}

#[test]
fn the_events_date_gives_an_undated_game_its_year() {
    let year = Some(Date { year: 2019, month: None, day: None });
    for tags in [r#"[Date "????.??.??"] [EventDate "2019.03.01"]"#, r#"[EventDate "05/03/2019"]"#] {
        assert_eq!(with_tags(tags).date, year, "{tags}");
    }
    let game = |tags| format!(r#"[White "Ann"] [Black "Ben"] [Round "3"] {tags} 1. e4 1-0 "#);
    let [dated, undated] = [r#"[Date "2020.01.02"]"#, r#"[EventDate "2019.12.28"]"#].map(game);
    assert_eq!(Found::in_text(&format!("{dated}\n\n{undated}")).counts(), (1, 1));
    assert_eq!(
        with_tags(r#"[Date "2020.01.02"] [EventDate "2019.12.28"]"#).date.unwrap().year,
        2020
    );
}

#[test]
fn results() {
    let result = |pgn: String| only_game(&pgn).result.map(|result| result.to_string());
    for (due, anywhere, in_tags) in [
        (Some("1-0"), &["1-0", "1–0", "1:0", "1 - 0", "+:-"][..], &["+/-", "1-0 ff"][..]),
        (Some("0-1"), &["0-1", "0—1", "0 : 1", "-:+"], &["-/+", "0F-1F"]),
        (Some("1/2-1/2"), &["½–½", "1/2", "½", "0.5-0.5", "0,5:0,5", "1/2 - 1/2"], &["=", "Draw"]),
        (None, &["*", "-:-", "1/2-0", "0-1/2", "½-0", "0-½", "0.5-0", "1-1"], &["?", "0-0"]),
    ] {
        for text in anywhere {
            assert_eq!(result(format!("1. e4 e5 {text}")).as_deref(), due, "{text}");
        }
        for text in anywhere.iter().chain(in_tags) {
            assert_eq!(result(format!("[Result \"{text}\"] 1. e4 e5 *")).as_deref(), due, "{text}");
        }
    }
    assert_eq!(result("1. f3 e5 2. g4 Qh4#0-1".into()).unwrap(), "0-1");
    assert_eq!(result("1. f3 e5 2. g4 Qh4 *".into()).unwrap(), "0-1");
    let castles_then_forfeits = "[Result \"0-0\"] 1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 4. 0-0 0-0\n";
    assert_eq!(only_game(castles_then_forfeits).moves.len(), 7);
}

#[test]
fn pools_and_platforms() {
    use {Platform as At, Pool::*};
    for (tags, platform, pool, guessed) in [
        (r#"[Site "https://lichess.org/abcd1234"]"#, At::Lichess, Lichess, false),
        (r#"[Site "Chess.com"]"#, At::ChessCom, ChessCom, false),
        (r#"[Link "https://www.chess.com/game/live/1"]"#, At::ChessCom, ChessCom, false),
        (r#"[Site "https://lichess.org/broadcast/open/round-1/a"]"#, At::Other, Fide, false),
        (r#"[Site "Chess.com"] [WhiteFideId "12"]"#, At::Other, Fide, false),
        (r#"[Site "https://lichess.org/study/a/b"]"#, At::Other, Fide, true),
        (r#"[Site "chess.com INT"]"#, At::Other, Fide, true),
        (
            r#"[Site "Chess.com"] [White "a"] [Black "b"] [WhiteFideId "1"]"#,
            At::ChessCom,
            ChessCom,
            false,
        ),
        (r#"[Site "https://lichess.org/abcd1234"] [White "Alder, Ann"]"#, At::Other, Fide, true),
        (r#"[Site "playchess.com"]"#, At::Other, Fide, true),
        (r#"[Site "Oslo NOR"]"#, At::Other, Fide, true),
        (r#"[Event "Rated Blitz game"]"#, At::Other, Lichess, true),
    ] {
        let game = with_tags(tags);
        let found = (game.players.white.platform, game.pool.value, game.pool.guessed);
        assert_eq!(found, (platform, pool, guessed), "{tags}");
    }
}

#[test]
fn speeds() {
    use {Pool::*, Speed::*};
    for (pool, tag, value, speed, guessed) in [
        (Lichess, "TimeControl", "120+1", Bullet, false),
        (Lichess, "TimeControl", "300+3", Blitz, false),
        (Lichess, "TimeControl", "300+5", Rapid, false),
        (Lichess, "TimeControl", "1800+0", Classical, false),
        (ChessCom, "TimeControl", "300+5", Blitz, false),
        (ChessCom, "TimeControl", "1800", Rapid, false),
        (ChessCom, "TimeControl", "1/259200", Classical, true),
        (Fide, "TimeControl", "600", Blitz, false),
        (Fide, "TimeControl", "1500+10", Rapid, false),
        (Fide, "TimeControl", "1800+30", Classical, false),
        (Fide, "TimeControl", "90+30", Classical, true),
        (Fide, "Event", "City Rapid 2024", Rapid, true),
        (Fide, "Event", "Blitz tournament", Blitz, true),
        (Fide, "Event", "Classical tournament", Classical, false),
        (Fide, "Event", "Rapid City Open", Classical, true),
        (Fide, "Event", "SK Rapid Wien Meisterschaft", Classical, true),
        (Fide, "Event", "Open of SK Rapid", Classical, true),
        (Fide, "Event", "Bullet Train Open", Classical, true),
        (Fide, "Event", "World Rapid Championship", Rapid, true),
        (Fide, "Event", "Rapid & Blitz", Rapid, true),
        (Fide, "Event", "Grand Rapids Open", Classical, true),
        (Lichess, "Event", "Arena", Rapid, true),
    ] {
        let found =
            Found::by(Reader::from_text(&format!("[{tag} \"{value}\"] 1. e4 *")).pool(pool));
        let game = &found.games[0];
        assert_eq!((game.speed.value, game.speed.guessed), (speed, guessed), "{pool} {value}");
        assert_eq!((game.pool.value, game.pool.guessed), (pool, false));
    }
}

#[test]
fn names_of_pools_and_speeds_round_trip() {
    for pool in Pool::ALL {
        assert_eq!(pool.to_string().parse(), Ok(pool));
        assert_eq!(serde_json::to_value(pool).unwrap(), pool.name());
    }
    for speed in Speed::ALL {
        assert_eq!(speed.to_string().parse(), Ok(speed));
        assert_eq!(serde_json::to_value(speed).unwrap(), speed.name());
    }
    assert!(
        "uscf".parse::<Pool>().unwrap_err().to_string().contains("lichess, chesscom, fide or site")
    );
}

#[test]
fn a_game_has_its_own_id_and_address() {
    let lichess = "https://lichess.org/abcdefgh";
    let chess_com = "https://www.chess.com/game/live/1234567";
    for (tags, id, url) in [
        (format!("[Site \"{lichess}\"]"), "abcdefgh", lichess.to_owned()),
        (
            "[Site \"lichess.org/abcdefgh/black#12\"]".into(),
            "abcdefgh",
            format!("{lichess}/black#12"),
        ),
        (format!("[Site \"Chess.com\"] [Link \"{chess_com}\"]"), "1234567", chess_com.into()),
        (
            "[Link \"http://club.example/view?gameId=42\"]".into(),
            "42",
            "http://club.example/view?gameId=42".into(),
        ),
        ("[Site \"School\"] [GameId \"77\"]".into(), "77", String::new()),
        ("[Site \"https://club.example/open\"]".into(), "", String::new()),
        (
            "[Site \"https://lichess.org\"] [Link \"javascript://a/alert(1)\"]".into(),
            "",
            String::new(),
        ),
    ] {
        let mut game = kempelen_games::Reader::from_text(&format!("{tags} 1. e4 e5 1-0"))
            .games()
            .next()
            .unwrap()
            .unwrap();
        let own = game.address();
        assert_eq!(
            (own.game_id.as_deref().unwrap_or_default(), own.url.clone().unwrap_or_default()),
            (id, url)
        );
        game.strip(kempelen_games::shakmaty::Color::White);
        assert_eq!(game.address(), own);
        game.remove_address();
        assert_eq!(game.address(), Default::default());
    }
}
