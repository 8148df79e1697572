use std::cmp::Ordering::{Equal, Greater, Less};

use kempelen_games::{
    Game, Reader,
    Relation::{self, *},
    Signature,
    shakmaty::Color,
};

use crate::{Found, case, clean_text, fixture, only_game, records};

fn draw(tags: &str) -> String {
    format!("[White \"Ann\"] [Black \"Ben\"] {tags} 1. e4 e5 1/2-1/2\n")
}

#[test]
fn a_copy_in_another_file_and_form_names_the_first() {
    let paths = ["forms/clean.pgn", "forms/uci-moves.pgn"].map(fixture);
    let found = Found::by(Reader::open(&paths).unwrap());
    assert_eq!(found.counts(), (3, 3));
    let copy = &found.skipped[1];
    assert_eq!(copy.index, 5);
    assert!(copy.reason.contains("game 2") && copy.reason.ends_with("clean.pgn:52)"), "{copy}");
}

#[test]
fn a_long_game_is_known_under_another_event_name() {
    let other = clean_text().replace("Invented Club", "Club").replace("Alder, Ann", "ALDER,ANN");
    assert_eq!(Found::in_text(&(clean_text() + &other)).counts(), (3, 3));
}

#[test]
fn a_long_game_with_its_address_is_known_under_another_date() {
    let game = Reader::from_text(&clean_text())
        .games()
        .map(Result::unwrap)
        .max_by_key(|own| own.moves.len());
    let moves = game.unwrap().uci_moves().join(" ");
    let on = |day| {
        format!(
            "[White \"ann\"] [Black \"ben\"] [Site \"https://lichess.org/abcdefgh\"] [Date \"2024.03.{day}\"] {moves} 1-0\n"
        )
    };
    assert_eq!(Found::in_text(&(on(15) + &on(16))).counts(), (1, 1));
}

#[test]
fn the_same_draw_on_another_occasion_is_another_game() {
    for (name, one, other) in [
        ("Round", "1", "2"),
        ("Round", "1.1", "1.2"),
        ("Date", "2024.03.15", "2024.03.16"),
        ("Event", "Spring", "Autumn"),
        ("UTCTime", "10:00:00", "10:01:00"),
        ("Site", "https://lichess.org/a", "https://lichess.org/b"),
    ] {
        let pgn =
            [one, other, other, one].map(|value| draw(&format!("[{name} \"{value}\"]"))).concat();
        assert_eq!(Found::in_text(&pgn).counts(), (2, 2), "{name}");
    }
}

#[test]
fn short_games_of_unknown_players_are_all_kept() {
    assert_eq!(Found::in_text("1. e4 e5 *\n1. e4 e5 *").counts(), (2, 0));
}

#[test]
fn only_recent_games_are_remembered() {
    let game = |n: usize| format!("[White \"{n}\"] 1. e4 *\n");
    let pgn: String = (0..=200_000).chain([0, 100_001]).map(game).collect();
    assert_eq!(Reader::from_text(&pgn).games().count(), 200_002);
}

/// The relation, checked to be symmetric and to be found through the keys.
#[track_caller]
fn relation(one: &Game, other: &Game) -> Relation {
    let [a, b] = [one, other].map(Signature::of);
    let relation = a.relation(&b);
    assert_eq!(
        b.relation(&a),
        if let Same(fuller) = relation { Same(fuller.reverse()) } else { relation }
    );
    assert!(relation == Different || a.keys().iter().any(|key| b.keys().contains(key)));
    if let Same(_) = relation {
        assert_eq!(one.combine(other).to_pgn(), other.combine(one).to_pgn());
    }
    relation
}

fn changed(game: &Game, changes: &[(&str, &str)]) -> Game {
    only_game(&changes.iter().fold(game.to_pgn(), |pgn, (from, to)| pgn.replace(from, to)))
}

#[test]
fn a_live_record_of_any_length_is_the_final_game() {
    let [live, last] = &case("growing")[..] else { panic!() };
    for plies in 1..=live.moves.len() {
        let mut live = live.clone();
        live.moves.truncate(plies);
        assert_eq!(relation(&live, last), Same(Less));
        assert_eq!(live.combine(last).to_pgn(), last.to_pgn());
    }
    assert_eq!(Found::in_text(&(last.to_pgn() + &live.to_pgn())).counts(), (1, 1));
    Found::at(&fixture("cases/growing.pgn")).assert_warns("continues game 1");
}

#[test]
fn king_moves_that_signal_the_result_make_no_second_game() {
    let game = |end| {
        let tags = r#"[White "Ann"] [Black "Ben"] [Round "1"]"#;
        only_game(&format!("{tags} 1. e3 e6 2. Ke2 Ke7 3. Kd3 Kd6 {end} 1-0"))
    };
    assert_eq!(relation(&game(""), &game("4. Ke4")), Same(Greater));
    assert_eq!(relation(&game("4. Kd4"), &game("4. Ke4")), Same(Equal));
    assert_eq!(game("4. Ke4").combine(&game("")).moves.len(), 6);
}

#[test]
fn the_same_moves_under_other_names() {
    let [game, swapped] = &case("swapped")[..] else { panic!() };
    assert_eq!(relation(game, swapped), SwappedColours);
    assert_eq!(Found::at(&fixture("cases/swapped.pgn")).counts(), (1, 1));
    for (changes, due) in [
        (&[("Alder, Ann", "Ann Alder"), ("Birch, Ben", "FM Birch,B")][..], Same(Equal)),
        (&[("Alder, Ann", "Ald\u{fffd}r, Ann"), ("Fen Open", "Fen")], Same(Equal)),
        (&[("Alder, Ann", "Oak, Omar"), ("Birch, Ben", "Elm, Emil")], OtherBoard),
        (&[("Birch, Ben", "Elm, Emil")], OtherBoard),
        (&[("Round \"1\"", "Round \"2\"")], Different),
    ] {
        assert_eq!(relation(game, &changed(game, changes)), due, "{changes:?}");
    }
    let mut cut = game.clone();
    cut.moves.truncate(30);
    assert_eq!(relation(game, &cut), Rival);
}

#[test]
fn an_erased_side_matches_anyone_and_stays_erased() {
    let [live, last] = &case("growing")[..] else { panic!() };
    let mut erased = live.clone();
    erased.moves.truncate(6);
    erased.erase(Color::White);
    assert_eq!(relation(&erased, last), Same(Less));
    let combined = erased.combine(last);
    assert_eq!(combined.moves, last.moves);
    assert!(combined.is_erased(Color::White) && !combined.to_pgn().contains("Alder"));
}

#[test]
fn each_record_supplies_what_the_other_lacks() {
    let games = records(
        r#"[White "Alder,A"] [Black "Birch, Ben"] [Date "2025.03.01"] [Round "1"] [WhiteElo "1900"]
           [TimeControl "900+10"] 1. e4 {[%clk 0:15:00]} *
           [White "Alder, Ann"] [Black "Birch, Ben"] [Date "2025.03.01"] [Round "1"] 1. e4 e5 1-0"#,
    );
    assert_eq!(relation(&games[0], &games[1]), Same(Less));
    let game = games[1].combine(&games[0]);
    assert_eq!((game.index, game.moves.len(), &game.clocks[..]), (1, 2, &[Some(900.0), None][..]));
    assert_eq!((&*game.players.white.name, game.players.white.rating), ("Alder, Ann", Some(1900)));
    assert_eq!(game.speed.value, kempelen_games::Speed::Rapid);
}

#[test]
fn keys_stay_as_stores_have_them() {
    assert_eq!(
        Signature::of(&case("growing")[1]).keys(),
        [8088291671466472234, 9096823762633891791, 13610229157946682475, 13864638000568685277]
    );
}

#[test]
fn a_short_live_record_is_known_under_another_event_name_and_with_a_board() {
    let moves = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1";
    let game = |tags: &str, end: &str| {
        only_game(&format!("[White \"Alder, Ann\"] [Black \"Birch, Ben\"] {tags} {moves} {end}"))
    };
    let last = game(r#"[Event "Fen Open"] [Round "1"]"#, "b5 1-0");
    for (tags, due) in [
        (r#"[Event "Fen Open"] [Round "1.4"]"#, Same(Less)),
        (r#"[Event "Fen Live"] [Round "1"]"#, Same(Less)),
        (r#"[Event "Fen Open"] [Round "2"]"#, Different),
    ] {
        assert_eq!(relation(&game(tags, "*"), &last), due, "{tags}");
    }
}
