use kempelen_fetch::{Filter, Source};
use kempelen_games::{Date, Reader, Speed};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};

const FORMS: [(&str, &[&str]); 11] = [
    (
        "lichess:alder",
        &[
            " Lichess:Alder\n",
            "lichess.org/@/Alder",
            "HTTPS://WWW.LICHESS.ORG/@/alder/",
            "http://lichess.org/@/alder/all?page=2#top",
            "https://lichess.org/@/alder/perf/blitz",
            "https://de.lichess.org/@/alder",
            "https://lichess.org/pt-BR/@/alder",
            "https://lichess.org/api/games/user/alder?clocks=true",
            "https://lichess.org/games/export/alder",
        ],
    ),
    (
        "lichess:arena/AbCd1234",
        &["https://lichess.org/tournament/AbCd1234#x", "lichess.org/api/tournament/AbCd1234/games"],
    ),
    (
        "lichess:swiss/AbCd1234",
        &[
            "lichess.org/Swiss/AbCd1234/",
            "lichess.org/api/swiss/AbCd1234/games",
            "lichess.org/swiss/AbCd1234.trf",
        ],
    ),
    (
        "lichess:broadcast/AbCd1234",
        &[
            "https://lichess.org/broadcast/spring-open/AbCd1234#players",
            "lichess.org/api/broadcast/AbCd1234.pgn",
            "https://lichess.org/broadcast/spring-open/round-3/AbCd1234",
            "lichess.org/broadcast/spring-open/round-3/AbCd1234.pgn",
        ],
    ),
    ("lichess:section/AbCd1234", &[]),
    (
        "lichess:round/AbCd1234",
        &[
            "lichess.org/api/broadcast/round/AbCd1234.pgn?clocks=true",
            "lichess.org/api/stream/broadcast/round/AbCd1234.pgn",
        ],
    ),
    ("lichess:round/AbCd1234/EfGh5678", &["lichess.org/broadcast/open/round-3/AbCd1234/EfGh5678"]),
    (
        "lichess:game/AbCd1234",
        &[
            "https://lichess.org/AbCd1234/black#12",
            "lichess.org/AbCd1234WxYz",
            "lichess.org/game/export/AbCd1234.pgn",
            "lichess.org/embed/game/AbCd1234",
        ],
    ),
    ("lichess:game/AbCd1234,EfGh5678", &["lichess:games/EfGh5678, AbCd1234,EfGh5678,"]),
    (
        "chesscom:alder",
        &[
            "Chess.com:Alder",
            "https://www.chess.com/member/Alder",
            "chess.com/es/member/alder/stats/blitz",
            "https://www.chess.com/games/archive/alder?gameType=live",
            "https://www.chess.com/stats/live/rapid/alder/0",
            "https://www.chess.com/stats/daily/chess/alder",
            "https://www.chess.com/stats/overview/alder/30",
            "https://api.chess.com/pub/player/alder/games/2024/01",
        ],
    ),
    (
        "chesscom:tournament/-3rd-open-17",
        &[
            "https://www.chess.com/tournament/-3rd-Open-17",
            "https://www.chess.com/tournament/-3rd-open-17/pairings/1",
            "https://www.chess.com/tournament/live/-3rd-open-17?round=2",
            "https://www.chess.com/tournament/live/arena/-3rd-open-17",
        ],
    ),
];

#[test]
fn pasted_addresses_and_short_names_are_understood() {
    for (short, forms) in FORMS {
        for form in forms.iter().chain([&short]) {
            assert!(Source::is_meant(form), "{form}");
            assert_eq!(form.parse::<Source>().unwrap().to_string(), short);
        }
    }
    let [player, arena] = [FORMS[0].0, FORMS[1].0].map(|name| name.parse::<Source>().unwrap());
    assert_eq!((player.player(), player.file_stem().as_str()), (Some("alder"), "lichess-alder"));
    assert_eq!((arena.player(), arena.file_stem().as_str()), (None, "lichess-arena-AbCd1234"));
}

#[test]
fn other_addresses_are_refused_with_the_forms_that_work() {
    for (text, reason) in [
        ("lichess:game/AbCd1234,short", "no name or ID"),
        ("https://www.chess.com/game/live/123", "single game"),
        ("https://lichess.org/team/club", "a team"),
        ("https://lichess.org/study/AbCd1234", "a study"),
        ("https://lichess.org/tournament/calendar", "names no player"),
        ("https://www.chess.com/play/arena/123", "results page"),
        ("https://example.org/@/alder", "not on Lichess"),
        ("https://lichess.org.example.org/@/alder", "not on Lichess"),
        ("https://lichess.org@example.org/@/alder", "not on Lichess"),
        ("lichess:", "names no player"),
        ("lichess:..", "no name or ID"),
        ("lichess:alder?max=1", "no name or ID"),
        ("lichess:arena/short", "no name or ID"),
        ("chesscom:al%2Fder", "no name or ID"),
    ] {
        let message = text.parse::<Source>().unwrap_err().to_string();
        assert!(Source::is_meant(text), "{text}");
        assert!(message.contains(reason) && message.contains("lichess:swiss/ID"), "{message}");
    }
}

#[test]
fn a_list_of_games_is_read_as_people_keep_it() {
    for list in [
        "AbCd1234\nEfGh5678",
        "\u{feff}Game ID\r\n\r\n\"EfGh5678\";AbCd1234\r\n",
        "White,Black,Link\nAlderAnn,BirchBen,https://lichess.org/AbCd1234\nAlderAnn,CedarCyr,\nEfGh5678",
    ] {
        let source = Source::from_game_list(list).unwrap();
        assert_eq!(source.to_string(), "lichess:game/AbCd1234,EfGh5678", "{list}");
    }
    for (list, reason) in [
        ("", "lists no game"),
        ("AbCd1234\nEfGh567", "\"EfGh567\": it is neither"),
        ("lichess.org/@/alder", "not a game"),
    ] {
        let message = Source::from_game_list(list).unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn paths_are_not_sources() {
    for path in ["", "-", "lichess", "lichess.org.pgn", "./chess.com/a.pgn", r"C:\chess.com"] {
        assert!(!Source::is_meant(path), "{path}");
    }
}

#[test]
fn whatever_parses_is_safe_and_survives_its_short_name() {
    let mut rng = StdRng::seed_from_u64(1);
    let forms: Vec<&str> =
        FORMS.iter().flat_map(|(short, forms)| forms.iter().chain([short])).copied().collect();
    let noise =
        ["", "/", "..", "?", "#", "&", "%2f", "@", ":", " ", "\\", "é", "\u{212a}", "\n", "x"];
    for _ in 0..20_000 {
        let mut text = forms.choose(&mut rng).unwrap().to_string();
        let at = rng.random_range(0..text.len());
        let end = text.len().min(at + rng.random_range(0..4));
        text.replace_range(at..end, noise.choose(&mut rng).unwrap());
        if let Ok(source) = text.parse::<Source>() {
            let is_safe = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
            assert!(Source::is_meant(&text) && source.file_stem().chars().all(is_safe), "{text}");
            assert_eq!(source.to_string().parse(), Ok(source));
        }
    }
}

#[test]
fn a_filter_admits_only_what_is_shown_to_fit() {
    let admits = |filter: &Filter, date: &str| {
        let pgn = format!("[Date \"{date}\"]\n[TimeControl \"300+0\"]\n\n1. e4 *");
        filter.admits(&Reader::from_text(&pgn).games().next().unwrap().unwrap())
    };
    let filter = Filter {
        since: Some(Date { year: 2024, month: None, day: None }),
        until: Some(Date { year: 2024, month: Some(2), day: Some(29) }),
        ..Filter::default()
    };
    for date in ["2024.01.01", "2024.02.29", "2024.02.??"] {
        assert!(admits(&filter, date), "{date}");
    }
    for date in ["2023.12.31", "2024.03.01", "2024.??.??", "????.??.??"] {
        assert!(!admits(&filter, date), "{date}");
    }
    let at = |speed| Filter { speeds: vec![speed], ..Filter::default() };
    assert!(admits(&at(Speed::Blitz), "????.??.??") && !admits(&at(Speed::Rapid), "2024.01.01"));
}
