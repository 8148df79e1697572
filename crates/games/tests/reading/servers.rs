use kempelen_games::{
    Exclusion, IdentityResolver, Platform, Pool, Selection, Speed, shakmaty::Color,
};

use crate::{case, only_game, with_tags};

const ACCOUNTS: &str = r#"[White "redowl"] [Black "BlueFox"]"#;
const PEOPLE: &str = r#"[White "Ann Alder"] [Black "Ben Birch"]"#;
const ENTRANTS: &str = r#"[White "Alder, Ann"] [Black "Birch, Ben"] [Round "3"]"#;
const SURNAMES: &str = r#"[White "Alder"] [Black "McBirch"]"#;

#[test]
fn other_servers_count_seconds_and_low_ratings() {
    for (tags, names) in [
        (r#"[Site "FICS freechess.org"]"#, SURNAMES),
        (r#"[Site "FICS, San Jose, California USA"]"#, SURNAMES),
        (r#"[Event "FICS rated blitz game"]"#, SURNAMES),
        (r#"[Site "Internet Chess Club"]"#, SURNAMES),
        (r#"[Site "chessclub.com"]"#, SURNAMES),
        (r#"[Site "https://www.freechess.org/"]"#, SURNAMES),
        (r#"[Site "https://school.example/game/2025"] [Round "1"]"#, PEOPLE),
        (r#"[Event "ICS rated blitz match"]"#, SURNAMES),
        (r#"[Event "Wertungspartie, 2m + 12s"]"#, SURNAMES),
        (r#"[Event "ICC 2 12"]"#, ACCOUNTS),
        (r#"[Site "ICC"]"#, ACCOUNTS),
        (r#"[Site "ICC INT"]"#, ACCOUNTS),
        (r#"[Site "ChessKid.com"]"#, SURNAMES),
        (r#"[Site "Main Playing Hall"]"#, ACCOUNTS),
        (r#"[Site "school.example"]"#, ACCOUNTS),
        (r#"[Site "https://school.example/"]"#, ACCOUNTS),
        (r#"[Site "https://school.example/game/500"]"#, PEOPLE),
        (r#"[Site "https://school.example/events/3/games/500"]"#, PEOPLE),
        (r#"[Site "http://10.0.0.5:8080/q7ZvsdUF"]"#, PEOPLE),
        (r#"[Site "https://club.example/view_game.php?id=77"]"#, PEOPLE),
        (r#"[Site "Fen School"] [Link "https://club.example/partie/a81f"]"#, PEOPLE),
    ] {
        let game = with_tags(&format!(r#"{tags} {names} [WhiteElo "850"] [TimeControl "120+12"]"#));
        let white = &game.players.white;
        assert_eq!((white.platform, white.rating), (Platform::Server, Some(850)), "{tags}");
        assert!(game.pool.guessed && game.pool.value != Pool::Fide, "{tags}");
        assert_eq!((game.time_control.unwrap().base, game.speed.value), (120, Speed::Rapid));
    }
}

#[test]
fn an_organisers_address_or_a_hall_is_no_server() {
    for (tags, names) in [
        (r#"[Site "https://www.fenchess.example"]"#, PEOPLE),
        (r#"[Site "www.fenchess.example"]"#, SURNAMES),
        (r#"[Site "www.fenchess.example"] [Event "Rated Quads"]"#, PEOPLE),
        (r#"[Site "https://fenchess.example/open-2025"]"#, PEOPLE),
        (r#"[Site "https://fenchess.example/games/round1.pgn"]"#, PEOPLE),
        (r#"[Site "https://fenchess.example/game/17"]"#, ENTRANTS),
        (r#"[Site "https://fenchess.example/game/17"] [WhiteFideId "4"]"#, PEOPLE),
        (r#"[Site "https://chess-results.com/tnr123456.aspx"]"#, PEOPLE),
        (r#"[Site "https://www.365chess.com/game.php?gid=17"]"#, PEOPLE),
        (r#"[Site "ICC Birmingham"] [Event "ICC Open"]"#, ENTRANTS),
        (r#"[Site "Playing Hall 2"]"#, SURNAMES),
        (r#"[Site "ICC INT"]"#, ENTRANTS),
        (r#"[Site "St.Louis"]"#, ACCOUNTS),
        (r#"[Site "www.fenchessclub.com"]"#, ENTRANTS),
        (r#"[Site "Fen Chess Club Community Hall"]"#, ENTRANTS),
        (r#"[Site "Chess Kids Academy"]"#, PEOPLE),
        (r#"[Site "Free Chess Club"]"#, PEOPLE),
        (r#"[Event "ICS School Championship"]"#, PEOPLE),
        (r#"[Site "https://fenchess.example/live/2025"] [Round "3"]"#, PEOPLE),
        (r#"[Site "https://fenchess.example/games/round-3"] [Round "3"]"#, PEOPLE),
        (r#"[Site "www.fenchess.example"]"#, r#"[White "Alder, Ann"] [Black "guest"]"#),
        (r#"[Site "www.fenchess.example"]"#, r#"[White "Alder"] [Black "LeBirch"]"#),
    ] {
        let game = with_tags(&format!(r#"{tags} {names} [TimeControl "90+30"]"#));
        let found = (game.players.white.platform, game.pool.value, game.speed.value);
        assert_eq!(found, (Platform::Other, Pool::Fide, Speed::Classical), "{tags}");
    }
}

#[test]
fn accounts_whose_names_differ_are_different_people() {
    let names = ["ann.a", "a.ann", "Ann A", "ann a", "ann_a", "Änn A"];
    let account =
        |name| with_tags(&format!(r#"[Site "https://school.example/game/1"] [White "{name}"]"#));
    let players = names.map(|name| account(name).players.white);
    let resolver = IdentityResolver::of(&players);
    assert_eq!(players.each_ref().map(|player| resolver.name(&resolver.id(player))), names);
    let selected = |pattern| {
        let selection = Selection::matching([pattern]);
        players.iter().filter(|player| selection.includes_player(player)).count()
    };
    assert_eq!(["ann.a", "server:A.Ann", "ann*"].map(selected), [1, 1, 4]);
}

#[test]
fn a_servers_game_stays_one_when_its_names_are_concealed() {
    let mut game = case("own-site").remove(0);
    Color::ALL.into_iter().for_each(|side| game.conceal(side, "Player"));
    let again = only_game(&game.to_pgn());
    assert_eq!((again.players.white.platform, again.pool), (Platform::Server, game.pool));
}

#[test]
fn a_game_against_a_sites_computer_is_not_screened() {
    let exclusion = |tags: &str| with_tags(tags).exclusion(Color::White);
    for name in [
        "Computer",
        "COMPUTER",
        "Computer (Level 3)",
        "Computer - Easy",
        "Ordinateur niveau 2",
        "Компьютер",
        "Stockfish level 5",
        "AI level 1",
        "Computer4-Impossible",
        "Komodo15",
        "ChessKid Bot",
        "Martin (Bot)",
    ] {
        let tags = format!(r#"[Site "ChessKid"] [Black "{name}"]"#);
        assert_eq!(exclusion(&tags), Some(Exclusion::AgainstComputer), "{name}");
    }
    for event in ["Play vs. Bot", "vs Computer", "Game against the computer"] {
        assert_eq!(exclusion(&format!(r#"[Event "{event}"]"#)), Some(Exclusion::AgainstComputer));
    }
    for name in
        ["computer99", "ComputerKid", "Computer Club", "Ai, Ling", "Fritz", "Bot, Ben", "komodo88"]
    {
        assert_eq!(exclusion(&format!(r#"[Site "ChessKid"] [Black "{name}"]"#)), None, "{name}");
    }
    assert_eq!(exclusion(r#"[Site "lichess.org"] [Black "Computer"]"#), None);
    assert_eq!(exclusion(r#"[Site "FICS"] [White "oak(C)"]"#), Some(Exclusion::Bot));
}
