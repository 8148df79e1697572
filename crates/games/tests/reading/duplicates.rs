use kempelen_games::Reader;

use crate::{Found, clean_text, fixture};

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
