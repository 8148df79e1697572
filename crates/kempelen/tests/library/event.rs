//! An event, round by round. The way through the app is tested in browsers.

use kempelen::{
    event::{Batch, Choices, Event, Followed, Follower, Reading, Settings},
    store::{Mark, Part},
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
    assert_eq!(event.store.withdraw(&[3]).unwrap()[0].text, "the mark on Alder, Ann");
    assert_eq!(marks(&event, "alder-ann"), (Some(1810), false));

    // The lists lose only her row.
    event.store.erase("Rowan, Rita").unwrap();
    assert!(!folder.text("open.casebook").contains("Rowan"));
    assert_eq!(marks(&event, "alder-ann"), (Some(1810), false));
}

#[test]
fn a_list_that_is_forgotten_takes_its_ratings_and_marks_along() {
    let folder = Folder::new();
    let mut event = new_event(&folder);
    add_file(&mut event, &round(1));
    add_file(&mut event, "Name,Rating,Junior\nAnn Alder,1800,yes\nNed Nobody,1500,no");
    assert_eq!(marks(&event, "alder-ann"), (Some(1800), true));
    event.save(&Settings { list: None, ..event.settings().unwrap() }).unwrap();
    assert_eq!(marks(&event, "alder-ann"), (Some(2310), false));
    event.store.undo().unwrap();
    assert!(marks(&event, "alder-ann").1 && event.settings().unwrap().list.is_some());

    // Someone who entered and never played can be erased too.
    event.store.erase("Ned Nobody").unwrap();
    assert!(!folder.text("open.casebook").contains("Nobody"));
}

#[test]
fn an_updated_list_keeps_the_chosen_columns_and_the_preview_shows_what_changes() {
    let folder = Folder::new();
    let (mut event, mut batch) = (new_event(&folder), Batch::new_in(&folder.path("")).unwrap());
    add_file(&mut event, &round(1));
    batch.push("list", b"Name;Rating;Club\nAnn Alder;1400;1807").unwrap();
    let mut choices = Choices::default();
    choices.list.reading.columns.push("rating=3".into());
    event.add(&batch, &choices).unwrap();

    batch.push("list", b"Club;Name;Rating\n1820;Ann Alder;1400").unwrap();
    batch.push("1.pgn", round(1).replacen("1-0", "0-1", 2).as_bytes()).unwrap();
    let preview = serde_json::json!(event.preview(&batch, &Choices::default()));
    assert_eq!(preview["list"]["chosen"], serde_json::json!(["rating=1"]));
    let (game, rating) = (list(&preview, "games"), list(&preview, "ratings"));
    assert!(game.len() == 1 && game[0]["number"] == 1 && game[0]["differences"][0]["to"] == "0-1");
    assert!(
        rating.len() == 1
            && rating[0]["from"]["rating"] == 1807
            && rating[0]["to"]["rating"] == 1820
    );

    event.add(&batch, &Choices::default()).unwrap();
    assert_eq!(event.store.undo().unwrap().len(), 2);
    assert_eq!(marks(&event, "alder-ann").0, Some(1807));
}

#[test]
fn a_speed_and_an_encoding_belong_to_their_file() {
    let folder = Folder::new();
    let (mut event, mut batch) = (new_event(&folder), Batch::new_in(&folder.path("")).unwrap());
    let accented = |number| round(number).replace("Hazel", "H\u{e4}zel");
    batch.push("1.pgn", &Vec::from_iter(accented(1).chars().map(|c| c as u8))).unwrap();
    batch.push("2.pgn", accented(2).as_bytes()).unwrap();
    let reading =
        Reading { speed: Some(Speed::Blitz), pool: None, encoding: Some("latin1".into()) };
    let readings = [(batch.files()[0].id, reading)].into();
    event.add(&batch, &Choices { readings, ..Choices::default() }).unwrap();
    add_file(&mut event, &accented(3));
    let table = event.crosstable().unwrap();
    let speeds = Vec::from_iter(table.games.iter().map(|game| game.speed.value == Speed::Blitz));
    assert_eq!((table.players.len(), speeds), (10, [[true; 5], [false; 5], [false; 5]].concat()));
    assert_eq!(event.settings().unwrap(), Settings::default());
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
    assert_eq!(games(&event), ["1 0-1"]);
    assert_eq!(undo(&mut event.store).unwrap(), "the replacement of game 1");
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
    event.store.split(HELPED, Part { numbers: &[4, 5], events: &[] }, "Yew, Yara").unwrap();
    let notes = |name| QUICK.screen(&event.store, &only(name)).unwrap().notes;
    let split = Note::Split { games: 2 };
    assert!(notes("Yew, Yara").contains(&split));
    assert_eq!(
        notes(HELPED)[..4],
        [Note::Dropped { games: 2 }, Note::Replaced { games: 1 }, Note::Marked, split]
    );

    let options = Options { page: Some(kempelen::PageKind::CaseFile), ..only(HELPED) };
    let screen = QUICK.screen(&event.store, &options).unwrap();
    let page = serde_json::json!(
        kempelen::report::ToPage::to_page(&screen, &QUICK, &event.store).unwrap()
    );
    assert!(page["players"][0]["blocks"].to_string().contains("which moved 2 games"));
    assert!(!page.to_string().contains("Yew"));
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

#[test]
fn a_live_file_that_never_rests_gives_its_finished_games_but_none_that_is_half_written() {
    let (folder, mut follower) = (Folder::new(), Follower::default());
    let settings = Settings { followed: Some(Followed::Folder), ..Settings::default() };
    let mut event = Event::create(&folder.path("open.casebook"), &settings).unwrap();
    // As on a second laptop.
    fs::remove_dir(folder.path("open")).unwrap();
    follower.look(&settings, event.path());
    let games = event_games();
    let counts = [12, 13, 14].map(|number| {
        let half = &games[0][..games[0].find(&format!(" {number}. ")).unwrap()];
        folder.write("open/live.pgn", games[1].clone() + half);
        follower.look(&settings, event.path());
        follower.add(&mut event);
        event.crosstable().unwrap().games.len()
    });
    assert_eq!(counts, [0, 1, 1]);
    assert!(matches!(&follower.troubles()[..], [half] if half.starts_with("live.pgn:")));
}

#[test]
fn an_erasure_blanks_the_followed_files_and_deletes_only_the_copies_that_have_the_name() {
    let (folder, mut settings) = (Folder::new(), Settings::default());
    (settings.followed, settings.reading.encoding) =
        (Some(Followed::Folder), Some("latin1".into()));
    let mut event = Event::create(&folder.path("open.casebook"), &settings).unwrap();
    let pgn = round(1)
        .replace("Alder", "\u{c4}lder")
        .replace("2. Nc3", "{Ann \u{c4}lder thinks} 2. Nc3 {fine}");
    let latin = |text: &str| Vec::from_iter(text.chars().map(|c| c as u8));
    folder.write("open/1.pgn", latin(&pgn));
    let packed = folder.write("open/2.pgn.zst", zstd::encode_all(pgn.as_bytes(), 0).unwrap());
    fs::create_dir_all(folder.path("cache/downloads")).unwrap();
    let downloads = [("a", &pgn), ("b", &event_games()[1])]
        .map(|(name, text)| folder.write(&format!("cache/downloads/{name}.pgn"), text));
    let mut batch = Batch::new_in(&folder.path("")).unwrap();
    batch.push("waiting.pgn", pgn.as_bytes()).unwrap();
    add_file(&mut event, &pgn);

    let erased = event.erase("\u{c4}lder, Ann", &Caching::Folder(folder.path("cache"))).unwrap();
    assert_eq!((erased.files, downloads.map(|file| file.exists())), (vec![packed], [false, true]));
    let blanked = pgn.replace("\u{c4}lder, Ann", "?").replace("Ann \u{c4}lder thinks", "?");
    assert!(folder.bytes("open/1.pgn") == latin(&blanked));
    assert!(event.preview(&batch, &Choices::default()).problem.unwrap().contains("waiting.pgn"));
}
