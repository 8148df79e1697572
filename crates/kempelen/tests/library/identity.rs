//! Who is who, and which game is which.

use kempelen::report::GameList;
use kempelen_games::Finding;

use crate::*;

fn names(store: &Store, pattern: &str) -> Vec<(String, usize)> {
    let players = QUICK.rate(store, &only(pattern)).unwrap().players;
    let mut names = Vec::from_iter(players.into_iter().map(|player| (player.name, player.games)));
    names.sort();
    names
}

#[test]
fn players_are_known_by_id_or_by_name_in_any_spelling() {
    let store = store(
        r#"[White "Älder, Ann"] [Black "Birch"] [BlackFideId "1"] 1. e4 e5 *
           [White "ÄLDER,ANN"] [Black "Birch"] [BlackFideId "2"] 1. d4 d5 *"#,
    );
    for pattern in ["älder ann", "Ann Aelder", "Alder, A."] {
        assert_eq!(names(&store, pattern), [("Älder, Ann".into(), 2)], "{pattern}");
    }
    assert_eq!((names(&store, "B*").len(), names(&store, "2").len()), (2, 1));
    assert_fails(QUICK.rate(&store, &only("Cedar")), "matches nobody;");
    assert_fails(QUICK.rate(&store, &only("Adler, Ann")), "did you mean \"Älder, Ann\"");
}

#[test]
fn spellings_are_joined_within_an_event_and_only_suggested_across_events() {
    let (first, second) = (round(1), round(2).replace("Alder, Ann", "Alder, A."));
    let findings = |store: &Store| {
        let notes = QUICK.rate(store, &only("Alder*")).unwrap().notes.into_iter();
        Vec::from_iter(notes.filter_map(|note| {
            if let Note::Identity(finding) = note { Some(finding) } else { None }
        }))
    };
    let joined = store(&(first.clone() + &second));
    assert_eq!(names(&joined, "Alder, A."), [("Alder, Ann".into(), 2)]);
    assert!(matches!(findings(&joined)[..], [Finding::Joined { .. }]));

    let apart = store(&(first + &second.replace("Simulated", "Another")));
    assert_eq!(names(&apart, "Alder, Ann"), [("Alder, Ann".into(), 1)]);
    assert!(matches!(findings(&apart)[..], [Finding::SuggestedMerge { .. }]));
}

#[test]
fn a_slip_in_a_name_is_suggested_as_a_merge_if_the_rating_and_the_rounds_fit() {
    let suggests = |second: String| {
        let pgn = round(1) + &second + &round(3);
        notes(&json(QUICK.rate(&store(&pgn), &only("Cedar*")))).contains("may be one player")
    };
    let slip = round(2).replace("Cedar, Cleo", "Cedar, Cloe");
    assert!(suggests(slip.clone()) && suggests(slip.replace("Cedar, Cloe", "Cloe Cedar")));
    assert!(!suggests(
        slip.replace("Elo \"", "Elo \"1")
            .replace("Elo \"11", "Elo \"2")
            .replace("Elo \"12", "Elo \"1")
    ));
    assert!(!suggests(slip.replace("[Round \"2\"]", "[Round \"1\"]")));
}

#[test]
fn two_games_in_a_round_are_pointed_out() {
    let pgn = round(1).replace("Oak, Omar", "Alder, Ann").replace("1600", "2310") + &round(2);
    assert!(
        notes(&json(QUICK.screen(&store(&pgn), &all())))
            .contains("Alder, Ann has two games in round 1")
    );
}

#[test]
fn a_game_from_two_sources_counts_once_however_the_name_is_spelled() {
    let long = games_of(HELPED).into_iter().max_by_key(String::len).unwrap();
    let dated = long.replace("????.??.??", "2025.01.01");
    let ratings =
        QUICK.rate(&store(&(dated.clone() + &dated.replace(HELPED, "Turk,M"))), &all()).unwrap();
    assert!(ratings.players.iter().all(|player| player.games == 1));
    assert!(ratings.notes.contains(&Note::Skipped { games: 1 }));

    let with_id = long.replace("[Round", "[WhiteFideId \"1\"] [BlackFideId \"2\"]\n[Round");
    let both = GameList::read(
        Input::text(with_id.clone() + &with_id.replace(", ", ",X")),
        &Scope::default(),
    );
    assert_eq!(list(&json(both), "games").len(), 1);
}

#[test]
fn nobody_is_scored_on_a_game_whose_colours_are_disputed_until_the_wrong_record_is_dropped() {
    let swapped =
        event_games()[0].replace("[White \"", "[black \"").replace("[Black \"", "[White \"");
    let mut temporary = Store::temporary().unwrap();
    assert!(
        add(&mut temporary, Input::text(round(1) + &swapped)).contains("with the colours swapped")
    );

    let folder = Folder::new();
    let mut book = folder.book();
    assert!(
        add(&mut book, Input::text(round(1) + &swapped)).contains("game 6 has the moves of game 1")
    );
    for store in [&temporary, &book] {
        let screen = QUICK.screen(store, &all()).unwrap();
        assert!(screen.players.len() == 8 && screen.notes.contains(&Note::Disputed { games: 2 }));
    }
    book.drop_games(kempelen::store::Part { events: &[], numbers: &[6] }).unwrap();
    assert_eq!(
        json(QUICK.screen(&book, &all())),
        json(QUICK.screen(&store(&round(1)), &with_history()))
    );
}

#[test]
fn nameless_sides_of_different_inputs_are_different_players() {
    let mut store = store("1. e4 e5 *");
    store.add(Input::text("1. d4 d5 *")).unwrap();
    assert_eq!(QUICK.rate(&store, &all()).unwrap().players.len(), 4);
}

#[test]
fn accounts_that_differ_only_in_case_are_corrected_apart() {
    let game =
        |name| format!(r#"[Site "FICS freechess.org"] [White "{name}"] [Black "ben"] 1. e4 1-0 "#);
    let mut store = store(&(game("Ann") + &game("ann").replace("e4", "d4")));
    store.merge("ann", "anna").unwrap();
    store.erase("Ann").unwrap();
    let names = store.people().unwrap().into_iter().map(|person| person.name);
    assert_eq!(Vec::from_iter(names), ["anna", "ben"]);
}
