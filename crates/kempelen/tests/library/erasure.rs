//! An erasure takes all that is surely one person's, and names what may be another's.

use kempelen::{
    event::{Event, Followed, Settings},
    store::{Erased, Part},
};

use crate::*;

const ANN: &str = "Alder, Ann";
const ID: &str = "[WhiteFideId \"1234567\"]";

/// The moves, the opponent and the rating differ with the round.
fn game(round: usize, white: &str, tags: &str) -> String {
    let moves = event_games()[round].split_once("\n\n").unwrap().1.trim().to_owned();
    let event = if tags.contains("[Event ") { "" } else { "[Event \"Open\"]\n" };
    format!(
        "{event}{tags}\n[Round \"{round}\"]\n[White \"{white}\"]\n[Black \"rival{round}\"]\n\
         [WhiteElo \"{}\"]\n[Result \"{}\"]\n\n{moves}\n\n",
        1500 + 100 * round,
        moves.rsplit([' ', '\n']).next().unwrap()
    )
}

/// Erases the player of the first game while the others are dropped. Returns White's names after an undo.
fn erase_beside_dropped(name: &str, games: &[String], list: Option<&str>) -> (Erased, Vec<String>) {
    let folder = Folder::new();
    let (mut book, input) = (folder.book(), Input::text(&games[0]));
    match list {
        Some(list) => book.add(input.ratings(folder.write("list.csv", list))).unwrap(),
        None => book.add(input).unwrap(),
    };
    book.add(Input::text(games[1..].concat())).unwrap();
    book.drop_games(Part { numbers: &Vec::from_iter(2..=games.len()), events: &[] }).unwrap();
    let erased = book.erase(name).unwrap();
    book.undo().unwrap();
    (erased, whites(&book))
}

fn whites(book: &Store) -> Vec<String> {
    let mut names = Vec::new();
    let visited = book.visit_games(&Scope::default(), &(), |game| {
        names.push(game.players.white.name.clone());
        Ok(())
    });
    visited.map(|_| names).unwrap()
}

fn alike(erased: &Erased) -> Vec<&str> {
    erased.alike.iter().map(String::as_str).collect()
}

fn following(folder: &Folder) -> Event {
    let settings = Settings { followed: Some(Followed::Folder), ..Settings::default() };
    Event::create(&folder.path("open.casebook"), &settings).unwrap()
}

#[test]
fn similar_players_of_dropped_games_stay_and_are_named() {
    for [name, one, other] in [
        ["Smith, J.", "Smith, Jane", "Smith, Joe"],
        ["Smith, John", "Smith, J.", "Smith, Joan"],
        [ANN, "Alder", "Ann Alder-Smith"],
    ] {
        let games = [game(1, name, ""), game(2, one, ""), game(3, other, "")];
        let (erased, names) = erase_beside_dropped(name, &games, None);
        assert_eq!(names, ["?", one, other]);
        assert_eq!(alike(&erased), [one, other]);
    }
}

#[test]
fn a_name_with_a_club_or_a_year_in_brackets_goes_too() {
    for other in ["Alder, Ann (ENG)", "Ann Alder (2001)"] {
        let (_, names) = erase_beside_dropped(ANN, &[game(1, ANN, ""), game(2, other, "")], None);
        assert_eq!(names, ["?", "?"]);
    }
}

#[test]
fn a_mistyped_id_and_a_name_without_spaces_go_but_a_namesake_stays() {
    let games = [
        game(1, ANN, ID),
        game(2, ANN, "[WhiteFideId \"1234576\"]"),
        game(3, "AlderAnn", ""),
        game(4, "Birch, Ben", ID),
    ];
    let (erased, names) = erase_beside_dropped(ANN, &games, None);
    assert_eq!(names, ["?", "?", "?", "Birch, Ben"]);
    assert_eq!(alike(&erased), ["Birch, Ben"]);

    let games = [game(1, ANN, ID), game(2, ANN, "[WhiteFideId \"7654321\"]"), game(3, ANN, "")];
    let (erased, names) = erase_beside_dropped(ANN, &games, None);
    assert_eq!(names, ["?", ANN, ANN]);
    assert_eq!(alike(&erased), [ANN, "Alder, Ann (FIDE ID 7654321)"]);
}

#[test]
fn an_id_that_only_a_list_gives_leads_to_another_surname() {
    let list = "Name;Rating;FIDE ID\nAlder, Ann;1900;1234567";
    let games = [game(1, ANN, ""), game(2, "Maiden, Ann", ID)];
    let (erased, names) = erase_beside_dropped(ANN, &games, Some(list));
    assert_eq!((names, erased.warnings()), (vec!["?".to_owned(); 2], vec![]));
}

#[test]
fn namesakes_whose_games_are_all_dropped_must_be_told_apart() {
    let mut book = store(&(game(1, ANN, ID) + &game(2, ANN, "[WhiteFideId \"7654321\"]")));
    book.drop_games(Part { numbers: &[1, 2], events: &[] }).unwrap();
    assert_fails(book.erase(ANN), "7654321");
    assert_eq!(book.erase("7654321").unwrap().games, 1);
}

#[test]
fn a_list_keeps_the_row_of_a_similar_name() {
    let folder = Folder::new();
    let mut event = following(&folder);
    event.store.add(Input::text(game(1, ANN, ""))).unwrap();
    let mut batch = kempelen::event::Batch::new_in(&folder.path("")).unwrap();
    batch.push("list.csv", &b"Name;Rating\nAlder, Ann;1900\nAlder, Anna;1500"[..]).unwrap();
    event.add(&batch, &Default::default()).unwrap();
    assert_eq!(alike(&event.store.erase(ANN).unwrap()), ["Alder, Anna"]);
    assert!(folder.text("open.casebook").contains("Alder, Anna"));
    event.store.erase("Alder, Anna").unwrap();
    assert!(!folder.text("open.casebook").contains("Alder"));
}

#[test]
fn a_followed_file_loses_only_what_is_surely_the_player() {
    let folder = Folder::new();
    let mut event = following(&folder);
    let own = game(1, "Smith, John", ID);
    event.store.add(Input::text(&own)).unwrap();
    let others = game(2, "Smith, Joan", "[WhiteFideId \"7654321\"] [Annotator \"J. Smith\"]")
        + &game(3, "Smith, John", "[WhiteFideId \"5550001\"] [Annotator \"John Smith\"]");
    let unbegun = "[White \"?\"]\n[Black \"John SMITH\"]\n\n*\n";
    let file = folder.write("open/live.pgn", own.clone() + &others + unbegun);

    let erased = event.erase("Smith, John", &Caching::Folder(folder.path("cache"))).unwrap();
    let blanked = own.replace("Smith, John", "?").replace("1234567", "?");
    assert_eq!(
        folder.text("open/live.pgn"),
        blanked + &others + &unbegun.replace("John SMITH", "?")
    );
    assert_eq!(alike(&erased), ["Smith, Joan", "Smith, John (FIDE ID 5550001)"]);
    assert_eq!(erased.files, [file]);
}

#[test]
fn a_followed_file_keeps_a_name_that_was_split() {
    let folder = Folder::new();
    let mut event = following(&folder);
    let pgn = game(1, ANN, "") + &game(2, ANN, "");
    let file = folder.write("open/live.pgn", &pgn);
    event.store.add(Input::text(&pgn)).unwrap();
    event.store.split(ANN, Part { numbers: &[2], events: &[] }, "Alder, Ann (Leeds)").unwrap();
    let erased = event.erase(ANN, &Caching::Folder(folder.path("cache"))).unwrap();
    assert_eq!((folder.text("open/live.pgn"), erased.files), (pgn, vec![file]));
    assert_eq!(whites(&event.store), ["?", "Alder, Ann (Leeds)"]);
}

#[test]
fn an_account_that_is_a_common_word_takes_no_event_or_download_of_others() {
    let folder = Folder::new();
    let mut event = following(&folder);
    let online = |round, name, event: &str| {
        game(
            round,
            name,
            &format!("[Event \"{event}\"] [Site \"https://lichess.org/abcdefg{round}\"]"),
        )
    };
    let games = [
        online(1, "Blitz", "Rated blitz game"),
        online(2, "cleo", "Rated blitz game"),
        online(3, "Blitz", "Blitz vs rival3"),
    ];
    event.store.add(Input::text(games.concat())).unwrap();
    fs::create_dir_all(folder.path("cache/downloads")).unwrap();
    let downloads =
        [0, 1].map(|own| folder.write(&format!("cache/downloads/{own}.pgn"), &games[own]));

    let erased = event.erase("Blitz", &Caching::Folder(folder.path("cache"))).unwrap();
    assert_eq!(downloads.map(|file| file.exists()), [false, true]);
    assert_eq!(Vec::from_iter(erased.events), ["Rated blitz game"]);
    let stored = folder.text("open.casebook");
    assert!(stored.matches("Rated blitz game").count() >= 2 && !stored.contains("Blitz vs"));
}

#[test]
fn games_that_come_again_bring_back_no_name_of_a_file_or_an_event() {
    let folder = Folder::new();
    let mut book = folder.book();
    book.add(Input::text(game(1, ANN, ""))).unwrap();
    book.erase(ANN).unwrap();
    for (round, name) in [(2, "alder-ann.pgn"), (3, "AnnAlder.pgn"), (4, "round.pgn")] {
        let file = folder.write(name, game(round, "Cedar, Cleo", "") + &game(1, ANN, ""));
        book.add(Input::files([file]).event("Ann Alder's Cup")).unwrap();
    }
    let stored = folder.text("book").to_lowercase();
    assert!(!stored.contains("alder") && stored.contains("round.pgn"));
}
