use kempelen_games::{Exclusion::*, Pool, shakmaty::Color};

use crate::{Found, case, fixture, only_game, with_tags};

#[test]
fn sides_that_are_not_screened() {
    for (name, due) in [
        ("coach-game", [[Some(AgainstComputer); 2], [None; 2]]),
        ("declared-bot", [[None, Some(Bot)], [None; 2]]),
        ("in-progress", [[None; 2], [Some(InProgress); 2]]),
    ] {
        let found = Vec::from_iter(case(name).iter().map(|g| Color::ALL.map(|s| g.exclusion(s))));
        assert_eq!(found, due, "{name}");
    }
    let game = with_tags(r#"[Black "lichess AI level 3"]"#);
    assert_eq!(game.exclusion(Color::White), Some(AgainstComputer));
    assert_eq!(case("penalised")[0].exclusion(Color::White), None);
}

#[test]
fn a_missing_result_alone_is_no_game_in_progress() {
    for (tags, due) in [
        (r#"[Result "*"] [Date "2025.03.01"] [Round "?"]"#, false),
        (r#"[TimeControl "5400+30"]"#, false),
        (r#"[Result "*"] [TimeControl "600"] [Termination "Time forfeit"]"#, false),
        (r#"[Result "*"] [Date "2025.03.01"] [Round "2"]"#, true),
        (r#"[Result "*"] [Site "lichess.org"]"#, true),
        (r#"[Termination "Unterminated"]"#, true),
        (r#"[BroadcastName "Fen Open"]"#, true),
    ] {
        assert_eq!(with_tags(tags).is_in_progress(), due, "{tags}");
    }
    assert!(
        !only_game(r#"[Result "*"] [TimeControl "600"] 1. f3 e5 2. g4 Qh4 *"#).is_in_progress()
    );
}

#[test]
fn casual_games() {
    assert!(with_tags(r#"[Event "Casual blitz game"] [Site "lichess.org"]"#).is_casual());
    assert!(!with_tags(r#"[Event "Rated blitz game"] [Site "lichess.org"]"#).is_casual());
}

#[test]
fn an_events_name_leaves_out_round_and_pairing() {
    for tags in [
        r#"[Event "Round 3: Ann - Ben"] [BroadcastName "Fen Open"]"#,
        r#"[Event "Round 3: Ann - Ben"] [Site "Fen Open"] [Round "?"]"#,
        r#"[Event "Fen Open: Round 3: Ann - Ben"]"#,
        r#"[Event "Fen Open | Round 3"]"#,
        r#"[Event "Fen Open (Rd. 3)"]"#,
        r#"[Event "Final: Ann - Ben"] [White "Ann"] [Black "Ben"] [BroadcastName "Fen Open"] [Round "3"]"#,
        r#"[Event "FEN OPEN"] [Round "3.12"]"#,
    ] {
        let game = with_tags(tags);
        assert_eq!(
            (game.event_key().as_deref(), game.round()),
            (Some("fen open"), Some(3)),
            "{tags}"
        );
    }
    let tags = r#"[Event "Round 1: A - B"] [Site "https://lichess.org/broadcast/fen/round-1/a"]"#;
    assert_eq!(with_tags(tags).event_name(), Some("fen"));
    assert_eq!(with_tags(r#"[Event "Playground 3"]"#).event_name(), Some("Playground 3"));
}

#[test]
fn pools_and_ratings() {
    assert!(case("titled-online").iter().all(|game| game.pool.value == Pool::Lichess));
    assert_eq!(case("imported")[0].pool.value, Pool::Fide);
    assert!(case("old-grades")[0].players.iter().all(|player| player.rating.is_none()));
    Found::at(&fixture("cases/old-grades.pgn")).assert_warns("under 1000");
    assert_eq!(with_tags(r#"[WhiteElo "1000"]"#).players.white.rating, Some(1000));
    assert_eq!(with_tags(r#"[Site "Chess.com"] [WhiteElo "300"]"#).players.white.rating, Some(300));
    for game in case("new-account") {
        assert_eq!(Color::ALL.map(|side| game.players[side].provisional), [true, false]);
    }
}

#[test]
fn text_that_did_not_decode_or_that_steers_a_terminal() {
    let games = Found::at(&fixture("odd/windows-1252-name.pgn")).games;
    assert_eq!(games[0].undecoded_tag(), Some("Black"));
    assert_eq!(case("spellings")[0].undecoded_tag(), None);
    assert_eq!(with_tags("[White \"A\u{202e}nn\"]").players.white.name, "Ann");
}
