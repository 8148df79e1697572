//! An event, round by round. The way through the app is tested in browsers.

use kempelen::{
    event::{Batch, Choices, Event, Followed, Follower, Settings},
    store::{Mark, Part, Undone},
};

use crate::*;

fn new_event(folder: &Folder) -> Event {
    Event::create(&folder.path("open.casebook"), &Settings::default()).unwrap()
}

fn add_file(event: &mut Event, text: &str) {
    let folder = Folder::new();
    let mut batch = Batch::new_in(&folder.path("")).unwrap();
    batch.push("file", text.as_bytes()).unwrap();
    event.add(&batch, &Choices::default()).unwrap();
}

fn marks(event: &Event, key: &str) -> (Option<u16>, bool) {
    let player = event.crosstable().unwrap().player(key).cloned().unwrap();
    (player.rating, player.junior)
}

#[test]
fn a_player_is_newly_flagged_until_the_arbiter_has_seen_it() {
    let (folder, games) = (Folder::new(), games_of(HELPED));
    let mut event = new_event(&folder);
    let screen = |event: &Event| event.screen(&STOCKFISH, &event.crosstable().unwrap()).unwrap();
    add_file(&mut event, &games[..4].concat());
    assert!(screen(&event).players[0].is_new);

    // A later round, in which the player has no game, comes before the arbiter looks.
    add_file(&mut event, r#"[Round "5"] [White "Eve"] [Black "Fay"] 1. e4 e5 1-0"#);
    let list = screen(&event);
    let player = &list.players[0];
    assert_eq!((&*player.name, player.is_new, player.before), (HELPED, true, None));

    event.mark_seen(&list).unwrap();
    let later = screen(&Event::open(&folder.path("open.casebook")).unwrap());
    assert_eq!((later.players[0].is_new, later.players[0].before), (false, Some(player.level)));

    event.store.erase(HELPED).unwrap();
    assert!(!folder.text("open.casebook").contains(&player.key));
}

#[test]
fn the_watch_list_names_those_whom_it_cannot_judge() {
    let folder = Folder::new();
    let mut event = new_event(&folder);
    add_file(&mut event, &round(1));
    add_file(
        &mut event,
        r#"[White "Eve"] [Black "Fay"] [Variant "Chess960"] [FEN "nrkbbqrn/pppppppp/8/8/8/8/PPPPPPPP/NRKBBQRN w KQkq - 0 1"] 1. e4 e5 1-0"#,
    );
    event.store.mark("Alder, Ann", Mark { junior: None, rating: Some(4000) }).unwrap();
    let list = event.screen(&QUICK, &event.crosstable().unwrap()).unwrap();
    let [rating, variant] = &list.unjudged[..] else { panic!("{:?}", list.unjudged) };
    assert!(rating.why.contains("at this rating") && variant.why.contains("None of their games"));
    assert_eq!([rating.keys.join(" "), variant.keys.join(" ")], ["alder-ann", "eve fay"]);
}

#[test]
fn a_mark_outranks_the_list_in_later_rounds_and_can_be_taken_back() {
    let folder = Folder::new();
    let mut event = new_event(&folder);
    add_file(&mut event, "Name,Rating\nAnn Alder,1800\nRita Rowan,1600");
    add_file(&mut event, &round(1));
    assert_eq!(marks(&event, "alder-ann"), (Some(1800), false));

    event.store.mark("Alder, Ann", Mark { junior: Some(true), rating: Some(1900) }).unwrap();
    add_file(&mut event, &round(2));
    add_file(&mut event, "Name,Rating\nAnn Alder,1810\nRita Rowan,1610");
    assert_eq!(marks(&event, "alder-ann"), (Some(1900), true));
    assert_eq!(event.store.undo().unwrap(), Undone::Mark("Alder, Ann".into()));
    assert_eq!(marks(&event, "alder-ann"), (Some(1810), false));

    assert!(event.store.erase("Rowan, Rita").unwrap().entry_list);
    assert!(!folder.text("open.casebook").contains("Rowan"));
}

#[test]
fn a_replacement_outlasts_the_old_file_and_can_be_taken_back() {
    let (folder, old) = (Folder::new(), &event_games()[0]);
    let mut event = new_event(&folder);
    let games = |event: &Event| {
        let games = event.crosstable().unwrap().games;
        Vec::from_iter(games.iter().map(|game| format!("{} {}", game.index, game.result.unwrap())))
    };
    add_file(&mut event, old);
    assert_fails(event.replace(1, &round(1)), "exactly one game");
    assert_fails(event.replace(1, &old.replacen("1-0", "0-1", 1)), "Result tag says");
    event.replace(1, &old.replace("1-0", "0-1")).unwrap();
    add_file(&mut event, old);
    assert_eq!(games(&event), ["2 0-1"]);
    assert_eq!(event.store.undo().unwrap(), Undone::Replacement(1));
    assert_eq!(games(&event), ["1 1-0"]);
}

#[test]
fn a_wrong_round_is_set_right_by_adding_the_file_again_and_stays_so() {
    let (folder, wrong) = (Folder::new(), round(2).replace("[Round \"2\"]", "[Round \"1\"]"));
    let (mut event, mut batch) = (new_event(&folder), Batch::new_in(&folder.path("")).unwrap());
    add_file(&mut event, &(round(1) + &wrong));
    batch.push("2.pgn", wrong.as_bytes()).unwrap();
    let id = batch.files()[0].id;
    let mut choices =
        Choices { rounds: [(id, 2)].into(), files: Some([].into()), ..Choices::default() };
    assert_fails(event.add(&batch, &choices), "files have changed");
    choices.files = Some([id].into());
    event.add(&batch, &choices).unwrap();
    for text in [round(1), wrong.clone(), round(2), wrong] {
        add_file(&mut event, &text);
        let rounds = event.crosstable().unwrap().games.into_iter().filter_map(|game| game.round());
        assert_eq!(Vec::from_iter(rounds), [[1; 5], [2; 5]].concat());
    }
}

#[test]
fn one_players_screen_tells_what_was_changed_by_hand() {
    let folder = Folder::new();
    let mut event = new_event(&folder);
    add_file(&mut event, &games_of(HELPED).concat());
    event.store.drop_games(Part { numbers: &[1, 2], events: &[] }).unwrap();
    event.replace(3, &games_of(HELPED)[2]).unwrap();
    event.store.mark(HELPED, Mark { junior: None, rating: Some(2400) }).unwrap();
    let notes = QUICK.screen(&event.store, &only(HELPED)).unwrap().notes;
    assert_eq!(notes[..3], [Note::Dropped { games: 2 }, Note::Replaced { games: 1 }, Note::Marked]);
}

#[test]
fn only_the_copies_that_no_program_holds_are_cleared_away() {
    let folder = Folder::new();
    let _waiting = Batch::new_in(&folder.path("")).unwrap();
    fs::create_dir(folder.path(".kempelen-incoming-left")).unwrap();
    folder.write(".kempelen-incoming-left/lock", "");
    std::thread::sleep(std::time::Duration::from_millis(2100));
    kempelen::event::clear_abandoned(&folder.path(""));
    assert!(!folder.path(".kempelen-incoming-left").exists());
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[test]
fn the_round_sheet_finds_what_is_missing_or_doubled() {
    let folder = Folder::new();
    let mut event = new_event(&folder);
    let game = |(round, white, black, m): (u32, &str, &str, &str)| {
        format!(
            "[Event \"Cup\"] [Round \"{round}\"] [White \"{white}\"] [Black \"{black}\"] 1. {m} 1-0\n"
        )
    };
    // Eve and Fay leave after round 1, and Ann and Ben play a double round.
    let games = [
        (1, "Ann", "Ben", "e4"),
        (1, "Ben", "Ann", "d4"),
        (1, "Eve", "Fay", "c4"),
        (3, "Cy", "Dan", "b4"),
        (3, "Ann", "Ben", "a4"),
        (4, "Ann", "Cy", "g4"),
        (4, "Ann", "Dan", "h4"),
    ];
    add_file(&mut event, &games.map(game).concat());
    let sheet = event.crosstable().unwrap().round_sheet();
    let absences = Vec::from_iter(sheet.absences.iter().map(|own| (own.round, &own.players[..])));
    assert_eq!((sheet.round, sheet.games, &sheet.empty_rounds[..]), (Some(4), 2, &[2][..]));
    assert_eq!(absences, [(4, &[1][..]), (1, &[2, 3])]);
    assert_eq!(Vec::from_iter(sheet.doubled.iter().map(|own| own.games)), [[6, 7]]);
}

#[test]
#[cfg(unix)]
fn a_follower_takes_settled_files_and_finished_games_from_its_own_folder() {
    let (folder, mut follower) = (Folder::new(), Follower::default());
    let settings = Settings { followed: Some(Followed::Folder), ..Settings::default() };
    let mut event = Event::create(&folder.path("open.casebook"), &settings).unwrap();
    let mut look = || {
        follower.look(&settings, &folder.path("open.casebook"));
        follower.add(&mut event);
        (event.crosstable().unwrap().games.len(), follower.troubles().len())
    };
    let outside = folder.write("outside.pgn", round(9));
    std::os::unix::fs::symlink(outside, folder.path("open/link.pgn")).unwrap();
    folder.write("open/1.pgn", event_games()[1].clone() + &cut(&event_games()[0], 12, "*"));
    assert_eq!([look(), look()], [(0, 0), (1, 0)]);

    folder.write("open/1.pgn", round(1));
    folder.write("open/2.pgn", b"[White \"M\xfcller\"] 1. e4 1-0");
    assert_eq!([look(), look()], [(1, 0), (5, 1)]);

    // An illegal move loses a game, and a board that has not begun does not.
    let boards = "[White \"Eve\"] 1. e4 Ke7 1-0\n\n[White \"Fay\"] *\n\n";
    folder.write("open/2.pgn", boards.to_owned() + &round(2));
    assert_eq!([look(), look()], [(5, 0), (10, 1)]);
}
