//! Whatever a casebook goes through, it holds the newest records of what is in force.

use std::{
    collections::BTreeMap,
    time::{Duration, SystemTime},
};

use kempelen::{
    Game,
    event::{Batch, Choices, Event, Followed, Follower, Settings},
    store::{EntryKind, Mark, Part},
};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};

use crate::*;

const FILES: usize = 6;
const LIST: &str = "Name;Rating;Typ\nAnn Alder;1750;U16\nRita Rowan;1400;";
/// In lower case: the words of the erased player's spellings, and her ID.
const TRACES: [&str; 4] = ["alder", "adler", "oakley", "4600123"];

/// With a time control, and for two of the players an ID.
fn final_versions() -> Vec<String> {
    let complete = |game: &String| {
        let mut game = game.replace("[Result", "[TimeControl \"5400+30\"]\n[Result");
        for (name, id) in [("Alder, Ann", 4_600_123), ("Rowan, Rita", 4_600_456)] {
            for side in ["White", "Black"] {
                let tag = format!("[{side} \"{name}\"]");
                game = game.replace(&tag, &format!("{tag}\n[{side}FideId \"{id}\"]"));
            }
        }
        game
    };
    event_games()[..10].iter().map(complete).collect()
}

fn parsed(pgn: &str) -> Game {
    kempelen_games::Reader::from_text(pgn).games().next().unwrap().unwrap()
}

/// The game with one of the mistakes that boards and their operators make.
fn mistaken(pgn: &str, mistake: usize) -> String {
    use shakmaty::{Color, KnownOutcome, Position};

    let mut game = parsed(pgn);
    match mistake {
        0 => {
            let last = game.moves.pop().unwrap();
            let position =
                game.moves.iter().fold(game.start.clone(), |own, &m| own.play(m).unwrap());
            game.moves.extend(position.legal_moves().into_iter().find(|&other| other != last));
        }
        1 => {
            game.moves.pop();
            let winner = !game.result.unwrap().winner().unwrap_or(Color::White);
            game.result = Some(KnownOutcome::Decisive { winner });
        }
        2 => return pgn.replace("[Round \"", "[Round \"1"),
        3 => game.players.swap(),
        4 => {
            let name = &mut game.players.white.name;
            let (second, third) = (name.remove(1), name.remove(1));
            name.insert_str(1, &format!("{third}{second}"));
        }
        5 => return pgn.replace("5400+30", "180+2"),
        _ => return pgn.replace("\"4600", "\"7600"),
    }
    game.to_pgn()
}

/// Later files have better versions. Each is a game's place and its text.
fn publications(rng: &mut StdRng) -> Vec<Vec<(usize, String)>> {
    let mut files = vec![Vec::new(); FILES];
    for (place, game) in final_versions().into_iter().enumerate() {
        let (mut mistakes, mut times) = (Vec::from_iter(0..7), Vec::from_iter(0..FILES));
        mistakes.shuffle(rng);
        times.shuffle(rng);
        times.truncate(rng.random_range(1..=3));
        times.sort_unstable();
        let mut version = game;
        for (&time, mistake) in times.iter().rev().zip(mistakes) {
            files[time].push((place, version.clone()));
            version = mistaken(&version, mistake);
        }
    }
    files.iter_mut().for_each(|file| file.shuffle(rng));
    files
}

fn write_at(folder: &Folder, name: &str, text: &str, minute: usize) -> PathBuf {
    let path = folder.write(name, text);
    let time = SystemTime::UNIX_EPOCH + Duration::from_secs(1_700_000_000 + 60 * minute as u64);
    fs::File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
    path
}

/// All that a result may rest on, without the games' numbers.
fn state(store: &Store) -> Vec<String> {
    let mut games = Vec::new();
    let visited = store.visit_games(&Scope::default(), &(), |game| {
        let players =
            game.players.as_ref().map(|own| (&own.name, own.fide_id, own.rating, own.junior));
        let tags = (game.event_name(), game.round(), game.result, game.time_control, game.speed);
        games.push(format!("{tags:?} {players:?} {:?}", game.uci_moves()));
        Ok(())
    });
    visited.unwrap();
    games.sort();
    games.extend(store.people().unwrap().iter().map(|person| format!("{person:?}")));
    games
}

/// A change that is soon taken back. It may be refused, or repeat one that is in force.
fn blunder(event: &mut Event, folder: &Folder, rng: &mut StdRng) {
    let (games, store) = (event.crosstable().unwrap().games, &mut event.store);
    let Some(game) = games.get(rng.random_range(0..10)) else { return };
    let (name, part) = (&game.players.white.name, Part { numbers: &[game.index], events: &[] });
    let add_text = |text: &str| {
        let mut batch = Batch::new_in(&folder.path("")).unwrap();
        batch.push("wrong", text.as_bytes()).unwrap();
        Event::open(&folder.path("book.casebook"))
            .unwrap()
            .add(&batch, &Choices::default())
            .unwrap();
    };
    let married = if name.starts_with("Alder") { "Oakley, Ann" } else { "Yew, Yann" };
    match rng.random_range(0..7) {
        0 => drop(store.merge(name, married)),
        1 => drop(store.split(name, part, "Yew, Yara")),
        2 => drop(store.mark(name, Mark { junior: Some(true), rating: Some(1234) })),
        3 => assert_eq!(store.drop_games(part).unwrap(), 1),
        4 => store.replace(game.index, parsed(&mistaken(&game.to_pgn(), 1))).unwrap(),
        5 => add_text(LIST),
        // Another round's games, under this one's number and with another spelling.
        _ => add_text(
            &round(5).replace("[Round \"5\"]", "[Round \"1\"]").replace("Alder, Ann", "Ann ALDER"),
        ),
    }
}

fn follow(event: &mut Event) {
    let (mut follower, settings) = (Follower::default(), event.settings().unwrap());
    for _ in 0..2 {
        follower.look(&settings, event.path());
        follower.add(event);
    }
}

fn assert_no_trace(folder: &Path, seed: u64) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            assert_no_trace(&path, seed);
        } else if path.extension().is_none_or(|end| end != "own") {
            let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).to_lowercase();
            let found = TRACES.iter().find(|trace| text.contains(**trace));
            assert_eq!(found, None, "{}, seed {seed}", path.display());
        }
    }
}

fn play(seed: u64) {
    let (mut rng, folder) = (StdRng::seed_from_u64(seed), Folder::new());
    let (files, path) = (publications(&mut rng), folder.path("book.casebook"));
    let settings = Settings { followed: Some(Followed::Folder), ..Settings::default() };
    let mut event = Event::create(&path, &settings).unwrap();
    let mut unread = Vec::from_iter((0..FILES).filter(|&time| !files[time].is_empty()));
    unread.shuffle(&mut rng);
    // The entries of the files in force by their times, and those of blunders.
    let (mut in_force, mut blunders) = (BTreeMap::new(), Vec::new());
    let last = |event: &Event| event.store.log().unwrap().pop().unwrap().id;

    while !unread.is_empty() || !blunders.is_empty() {
        match rng.random_range(0..6) {
            0 | 1 if !unread.is_empty() => {
                let time = unread.pop().unwrap();
                let text = String::from_iter(files[time].iter().map(|own| own.1.as_str()));
                if rng.random() {
                    write_at(&folder, &format!("book/{time}.pgn"), &text, time);
                    follow(&mut event);
                } else {
                    event
                        .store
                        .add(Input::files([write_at(&folder, &format!("{time}.own"), &text, time)]))
                        .unwrap();
                }
                in_force.insert(time, last(&event));
            }
            2 if !unread.is_empty() => {
                let before = event.revision().unwrap();
                blunder(&mut event, &folder, &mut rng);
                match rng.random() {
                    _ if event.revision().unwrap() == before => {}
                    true => drop(event.store.undo().unwrap()),
                    false => blunders.push(last(&event)),
                }
            }
            3 if !blunders.is_empty() => {
                let entry = blunders.remove(rng.random_range(0..blunders.len()));
                event.store.withdraw(&[entry]).unwrap();
            }
            4 => {
                let time = rng.random_range(0..2 * FILES);
                let Some(&entry) = in_force.get(&time) else { continue };
                event.store.withdraw(&[entry]).unwrap();
                match rng.random() {
                    true => assert_eq!(event.store.undo().unwrap()[0].kind, EntryKind::Withdrawal),
                    false => drop(in_force.remove(&time)),
                }
            }
            5 => {
                let before = event.revision().unwrap();
                event = Event::open(&path).unwrap();
                follow(&mut event);
                assert_eq!(
                    event.revision().unwrap(),
                    before,
                    "a restart adds nothing, seed {seed}"
                );
            }
            _ => {}
        }
    }
    let newest = BTreeMap::from_iter(in_force.keys().flat_map(|&time| files[time].clone()));
    let expected = store_of(Input::text(String::from_iter(newest.into_values())).allow_empty(true));
    assert_eq!(state(&event.store), state(&expected), "seed {seed}");

    fs::create_dir_all(folder.path("cache/downloads")).unwrap();
    folder.write("cache/downloads/lichess-broadcast-AbCd1234.pgn", round(1));
    // Where a mistake is left, it may have made two players of her.
    let cache = Caching::Folder(folder.path("cache"));
    let names = ["4600123", "7600123", "Alder, Ann", "Adler, Ann"];
    assert!(names.map(|name| event.erase(name, &cache).is_ok()).contains(&true), "seed {seed}");
    assert_no_trace(&folder.path(""), seed);
    follow(&mut event);
    for own in (0..FILES).map(|time| folder.path(&format!("{time}.own"))).filter(|own| own.exists())
    {
        event.store.add(Input::files([own])).unwrap();
    }
    while event.store.undo().is_ok() {}
    assert_no_trace(&folder.path(""), seed);
}

#[test]
fn any_history_ends_as_its_final_versions_do_and_an_erasure_leaves_no_spelling() {
    // A longer search takes their number from this variable.
    let seeds = std::env::var("KEMPELEN_HISTORIES").map_or(20, |seeds| seeds.parse().unwrap());
    let failed = (0..seeds).filter(|&seed| std::panic::catch_unwind(|| play(seed)).is_err());
    assert_eq!(Vec::from_iter(failed), Vec::<u64>::new());
}

#[test]
fn each_correction_in_a_live_file_is_the_same_game_and_can_be_reverted() {
    let folder = Folder::new();
    let settings = Settings { followed: Some(Followed::Folder), ..Settings::default() };
    let mut event = Event::create(&folder.path("book.casebook"), &settings).unwrap();
    let right = final_versions()[..5].to_vec();
    for (minute, mistake) in (0..7).flat_map(|own| [Some(own), None]).enumerate() {
        let wrong = |game: &String| mistake.map_or(game.clone(), |own| mistaken(game, own));
        let text = String::from_iter(right.iter().map(wrong));
        write_at(&folder, "book/live.pgn", &text, minute);
        follow(&mut event);
        assert_eq!(state(&event.store), state(&store(&text)), "{mistake:?}");
        let numbers = event.crosstable().unwrap().games.into_iter().map(|game| game.index);
        assert_eq!(Vec::from_iter(numbers), [1, 2, 3, 4, 5]);
    }
}

#[test]
fn a_correction_in_a_second_file_outlasts_the_live_file_as_that_grows_and_is_copied() {
    let folder = Folder::new();
    let settings = Settings { followed: Some(Followed::Folder), ..Settings::default() };
    let mut event = Event::create(&folder.path("book.casebook"), &settings).unwrap();
    let right = final_versions();
    let wrong = mistaken(&right[0], 1);
    let annotated = wrong.replace("[Result", "[Annotator \"Board\"]\n[Result");
    for (minute, (name, text)) in [
        ("live", wrong.clone() + &right[1]),
        ("corrected", right[0].clone()),
        ("live", wrong.clone() + &right[1..3].concat()),
        ("live", annotated + &right[1..4].concat()),
        ("copy", wrong + &right[1..].concat()),
    ]
    .into_iter()
    .enumerate()
    {
        write_at(&folder, &format!("book/{name}.pgn"), &text, minute);
        follow(&mut event);
        let result = event.crosstable().unwrap().games[0].result;
        assert_eq!(result == parsed(&right[0]).result, minute > 0, "{minute}");
    }
    assert_eq!(state(&event.store), state(&store(&right.concat())));
}

#[test]
fn boards_that_were_mixed_up_get_their_own_moves_and_another_section_corrects_nothing() {
    let on_board = |place: usize, board: usize| {
        final_versions()[place].replace("[Round \"1\"]", &format!("[Round \"1.{board}\"]"))
    };
    let (one, other) = (on_board(0, 1), on_board(1, 2));
    let with_players = |game: &str, of: &str| {
        let mut game = parsed(game);
        game.players = parsed(of).players;
        game.to_pgn()
    };
    let folder = Folder::new();
    let mut book = folder.book();
    book.add(Input::text(with_players(&one, &other) + &with_players(&other, &one))).unwrap();
    assert_eq!(book.add(Input::text(one.clone() + &other)).unwrap().corrected, 2);
    assert_eq!(book.add(Input::text(on_board(2, 1))).unwrap().new, 1);
    assert_eq!(state(&book), state(&store(&(one + &other + &on_board(2, 1)))));
}

#[test]
fn a_copy_without_ids_is_the_same_game_of_the_same_players() {
    let (folder, right) = (Folder::new(), final_versions());
    let dated = |game: &str, day: &str| game.replace("????.??.??", day);
    let mut book = folder.book();
    book.add(Input::text(dated(&right.concat(), "2025.03.01"))).unwrap();
    let added = book.add(Input::text(dated(&round(1), "2025.03.02"))).unwrap();
    assert_eq!((added.new, book.people().unwrap().len()), (0, 10));
    assert_eq!(book.people().unwrap()[0].fide_id, Some(4_600_123));

    // One file has both, so they stay two games.
    let both = store(
        &(right.concat() + &mistaken(&event_games()[0], 0) + &mistaken(&event_games()[1], 0)),
    );
    assert_eq!(both.people().unwrap().len(), 10);
}

#[test]
fn a_mark_outlasts_a_corrected_id() {
    let (folder, right) = (Folder::new(), &final_versions()[0]);
    let mut book = folder.book();
    book.add(Input::text(mistaken(right, 6))).unwrap();
    book.mark("Alder, Ann", Mark { junior: Some(true), rating: None }).unwrap();
    book.add(Input::text(right)).unwrap();
    let alder = book.load(&Scope::default(), &()).unwrap().games()[0].players.white.clone();
    assert_eq!((alder.fide_id, alder.junior), (Some(4_600_123), true));
}

#[test]
fn a_screen_after_one_more_round_analyses_that_round_alone() {
    let folder = Folder::new();
    let analyses = || {
        let database = folder.database();
        let mut query = database.prepare("SELECT rowid, game FROM analysis").unwrap();
        let rows = query.query_map([], |row| Ok((row.get::<_, u32>(0)?, row.get::<_, u32>(1)?)));
        Vec::from_iter(rows.unwrap().map(Result::unwrap))
    };
    // An analysis that is made again gets a new row.
    let analysed = |text: String| {
        folder.book().add(Input::text(text)).unwrap();
        let before = analyses();
        QUICK.screen(&folder.book(), &all()).unwrap();
        let new = analyses().into_iter().filter(|row| !before.contains(row));
        std::collections::BTreeSet::from_iter(new.map(|row| row.1))
    };
    assert_eq!(analysed(round(1) + &round(2)), (1..=10).collect());
    assert_eq!(analysed(round(1) + &round(2) + &round(3)), (11..=15).collect());
    assert_eq!(analysed(mistaken(&event_games()[6], 1)), [7].into());
    assert_eq!(analysed(mistaken(&event_games()[7], 4)), [].into());
}

/// The first game, with the moves and the result of another.
fn replayed(place: usize) -> String {
    let (mut game, other) = (parsed(&event_games()[0]), parsed(&event_games()[place]));
    (game.moves, game.result) = (other.moves, other.result);
    game.to_pgn()
}

fn tagged(game: &str, tags: &str) -> String {
    game.replace("[Result", &format!("{tags}\n[Result"))
}

fn in_round(game: &str, round: usize) -> String {
    game.replace("[Round \"1\"]", &format!("[Round \"{round}\"]"))
}

/// Adds a file that was written at this minute, and returns the warnings.
fn add_at(folder: &Folder, text: &str, minute: usize) -> String {
    let file = write_at(folder, &format!("{minute}.pgn"), text, minute);
    add(&mut folder.book(), Input::files([file]))
}

fn stored(folder: &Folder) -> Vec<Game> {
    let mut games = Vec::new();
    let visited = folder.book().visit_games(&Scope::default(), &(), |game| {
        games.push(game);
        Ok(())
    });
    visited.map(|()| games).unwrap()
}

fn drop_first(folder: &Folder) {
    folder.book().drop_games(Part { numbers: &[1], events: &[] }).unwrap();
}

#[test]
fn another_game_of_one_pairing_is_kept_beside_the_first_with_a_warning() {
    let (game, draw) = (&event_games()[0], cut(&event_games()[0], 13, "1/2-1/2"));
    let parting = cut(game, 12, "1-0").replace(" 1-0\n", " 12. h3 h6 13. Be3 b6 14. a4 1-0\n");
    let mut pairs =
        vec![[game.clone(), replayed(1)], [game.clone(), parting], [game.clone(), draw.clone()]];
    for tags in [
        ["[TimeControl \"5400+30\"]", "[TimeControl \"180+2\"]"],
        ["[UTCTime \"18:00:00\"]", "[UTCTime \"18:20:00\"]"],
        ["[Section \"A\"]", "[Section \"B\"]"],
        [
            "[WhiteFideId \"111111\"] [BlackFideId \"222222\"]",
            "[WhiteFideId \"333333\"] [BlackFideId \"444444\"]",
        ],
    ] {
        pairs.push([tagged(&draw, tags[0]), tagged(&draw.replace("Na5", "Ne7"), tags[1])]);
    }
    for pair in pairs {
        let (apart, together) = (Folder::new(), Folder::new());
        let files = [0, 1].map(|own| write_at(&together, &format!("{own}.pgn"), &pair[own], own));
        for warnings in [
            add_at(&apart, &pair[0], 0) + &add_at(&apart, &pair[1], 1),
            add(&mut together.book(), Input::files(files)),
        ] {
            assert!(warnings.contains("games 1 and 2 may be"), "{warnings} {}", pair[1]);
        }
        assert_eq!([stored(&apart).len(), stored(&together).len()], [2, 2]);
    }

    // So it is if one file is used again, but a broadcast's ID of the game is proof.
    for (tags, games) in [("", 2), ("[GameURL \"https://lichess.org/broadcast/a/b/AbCd1234\"]", 1)]
    {
        let folder = Folder::new();
        add_at(&folder, &tagged(game, tags), 0);
        add_at(&folder, &tagged(&replayed(1), tags), 0);
        assert_eq!(stored(&folder).len(), games);
    }
}

#[test]
fn a_correction_among_the_files_of_one_input_is_pointed_out() {
    let (folder, game) = (Folder::new(), &event_games()[0]);
    let files = [write_at(&folder, "a", &mistaken(game, 0), 0), write_at(&folder, "b", game, 1)];
    assert!(add(&mut folder.book(), Input::files(files)).contains("two versions of game 1"));
    assert_eq!(state(&folder.book()), state(&store(game)));
}

#[test]
fn a_corrected_round_is_free_for_its_real_game_in_any_order_of_reading() {
    let texts = [event_games()[0].clone(), in_round(&event_games()[0], 2), replayed(1)];
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        let folder = Folder::new();
        let warnings = order.map(|minute| add_at(&folder, &texts[minute], minute));
        assert_eq!(state(&folder.book()), state(&store(&texts[1..].concat())), "{order:?}");
        assert!(!warnings[2].contains("two versions"), "{order:?}");
    }
}

#[test]
fn a_short_draw_that_is_played_again_in_another_round_is_another_game() {
    let (folder, draw) = (Folder::new(), cut(&event_games()[0], 13, "1/2-1/2"));
    add_at(&folder, &draw, 0);
    add_at(&folder, &in_round(&draw, 3), 1);
    assert_eq!(stored(&folder).len(), 2);
}

#[test]
fn a_short_win_stays_one_game_whatever_is_corrected() {
    let win = cut(&event_games()[0], 13, "1-0").replace("????.??.??", "2025.03.01");
    let players = parsed(&win).players;
    let (white, black) = (players.white.name, players.black.name);
    let (redated, renamed) = (win.replace("03.01", "03.02"), win.replace(&white, "Yew, Yara"));
    for (later, minute, games) in [
        (redated.clone(), 1, 1),
        (in_round(&redated, 2), 1, 1),
        (renamed.replace(&black, "Zelkova, Zoe"), 0, 1),
        // A trap may work twice.
        (in_round(&renamed, 2), 1, 2),
    ] {
        let folder = Folder::new();
        add_at(&folder, &win, 0);
        add_at(&folder, &later, minute);
        assert_eq!(stored(&folder).len(), games, "{later}");
    }
}

#[test]
fn a_board_that_still_shows_its_last_game_takes_it_from_nobody() {
    let game = &event_games()[0];
    let next = |game: &str| in_round(game, 2).replace("Alder, Ann", "Yew, Yara");
    for stale in [next(game), next(&cut(game, 40, "*"))] {
        let folder = Folder::new();
        add_at(&folder, game, 0);
        let warnings = add_at(&folder, &stale, 0);
        assert_eq!(stale == next(game), warnings.contains("games 1 and 2 may be"), "{warnings}");
        add_at(&folder, &next(&replayed(1)), 0);
        let first = &stored(&folder)[0];
        assert_eq!((&*first.players.white.name, first.round()), ("Alder, Ann", Some(1)));
    }
}

#[test]
fn a_short_game_stays_one_when_its_file_corrects_the_event_or_the_date() {
    let draw = cut(&event_games()[0], 13, "1/2-1/2").replace("????.??.??", "2025.03.01");
    let renamed = draw.replace("[Event \"", "[Event \"Second ");
    let redated = |game: &str| game.replace("2025.03.01", "2026.03.01");
    // With both changed, it is another year's game.
    for (later, games) in [(renamed.clone(), 1), (redated(&draw), 1), (redated(&renamed), 2)] {
        let folder = Folder::new();
        add_at(&folder, &draw, 0);
        add_at(&folder, &later, 0);
        assert_eq!(stored(&folder).len(), games, "{later}");
    }
}

#[test]
fn a_correction_during_a_game_leaves_no_game_in_progress_behind() {
    let right = &event_games()[0];
    let misnamed = right.replace("Alder, Ann", "Yew, Yara");
    for wrong in [in_round(right, 2), mistaken(right, 3), misnamed] {
        let folder = Folder::new();
        for text in [cut(&wrong, 3, "*"), cut(right, 12, "*"), right.clone()] {
            add_at(&folder, &text, 0);
        }
        assert_eq!(state(&folder.book()), state(&store(right)), "{wrong}");
    }
}

#[test]
fn the_right_record_counts_after_the_wrong_one_was_dropped_and_the_wrong_one_never_again() {
    let right = &final_versions()[0];
    let misnamed = right.replace("Alder, Ann", "Cedar, Cleo").replace("4600123", "4600789");
    for wrong in (0..5).map(|mistake| mistaken(right, mistake)).chain([misnamed]) {
        let folder = Folder::new();
        add_at(&folder, &wrong, 1);
        drop_first(&folder);
        add_at(&folder, &tagged(&wrong, "[Annotator \"Board\"]"), 2);
        add_at(&folder, &cut(&wrong, 30, "*"), 3);
        assert!(stored(&folder).is_empty(), "{wrong}");

        // Even from an older file.
        add_at(&folder, right, 0);
        add_at(&folder, &wrong, 4);
        assert_eq!(state(&folder.book()), state(&store(right)), "{wrong}");
        drop_first(&folder);
        add_at(&folder, right, 5);
        assert!(stored(&folder).is_empty(), "{wrong}");
    }
}

#[test]
fn a_dropped_game_stays_so_when_a_file_corrects_its_result_or_tags() {
    let right = &final_versions()[0];
    for wrong in [right.replace("1-0", "1/2-1/2"), mistaken(right, 5), mistaken(right, 6)] {
        let folder = Folder::new();
        add_at(&folder, &wrong, 0);
        drop_first(&folder);
        add_at(&folder, right, 1);
        assert!(wrong != *right && stored(&folder).is_empty(), "{wrong}");
    }
}

#[test]
fn an_erased_side_is_not_just_anybody() {
    let (folder, game) = (Folder::new(), &event_games()[0]);
    let by = |game: &str, name: &str| game.replace("Alder, Ann", name);
    let whites = || Vec::from_iter(stored(&folder).into_iter().map(|own| own.players.white.name));
    add_at(&folder, &(game.clone() + &event_games()[2]), 0);
    folder.book().erase("Alder, Ann").unwrap();
    add_at(&folder, &by(&replayed(1), "Yew, Yara"), 1);
    assert_eq!(whites(), ["?", "Cedar, Cleo", "Yew, Yara"]);

    // Cedar was there before the erasure, so she is someone else.
    add_at(&folder, &by(game, "Cedar, Cleo"), 2);
    add_at(&folder, &mistaken(&by(game, "Cedar, Cleo"), 0), 3);
    add_at(&folder, game, 4);
    assert_eq!(whites(), ["Cedar, Cleo", "Cedar, Cleo", "Yew, Yara"]);
    assert!(!folder.text("book").contains("Alder"));
}

#[test]
fn one_players_screen_tells_what_files_have_changed() {
    let (folder, games) = (Folder::new(), games_of("Alder"));
    add_at(&folder, &games[..5].concat(), 0);
    let changed = [
        mistaken(&games[0], 0),
        mistaken(&games[1], 1),
        games[2].replace("Alder, Ann", "Yew, Yara"),
        tagged(&games[3], "[Annotator \"Board\"]"),
    ];
    add_at(&folder, &changed.concat(), 1);
    let notes = QUICK.screen(&folder.book(), &only("Alder*")).unwrap().notes;
    assert_eq!(notes[0], Note::Corrected { games: 3 });
}

#[test]
fn only_a_file_that_is_newer_than_a_casebook_of_an_earlier_format_corrects_it() {
    let (folder, game) = (Folder::new(), &event_games()[0]);
    let book = folder.write("book", include_bytes!("../stored/casebook-1.sqlite"));
    let time = SystemTime::UNIX_EPOCH + Duration::from_secs(1_700_000_030);
    fs::File::options().write(true).open(book).unwrap().set_modified(time).unwrap();
    assert!(add_at(&folder, &mistaken(game, 1), 0).contains("game 1 stays as it is"));
    assert_eq!(stored(&folder)[0].moves, parsed(game).moves);
    add_at(&folder, &mistaken(game, 0), 1);
    assert_eq!(stored(&folder)[0].moves, parsed(&mistaken(game, 0)).moves);
}
