//! A season's work: rounds come in, names are set right, and the evidence adds up.

use kempelen::store::Part;

use crate::*;

fn rounds(numbers: impl IntoIterator<Item = usize>) -> Input {
    Input::text(numbers.into_iter().map(round).collect::<String>())
}

fn screen(store: &Store) -> Value {
    json(QUICK.screen(store, &with_history()))
}

fn games_by(store: &Store, name: &str) -> usize {
    store
        .people()
        .unwrap()
        .iter()
        .find(|person| person.name == name)
        .map_or(0, |person| person.games)
}

fn export(store: &Store) -> String {
    let mut pgn = String::new();
    let visited = store.visit_games(&Scope::default(), &(), |game| {
        pgn += &game.to_pgn();
        Ok(())
    });
    visited.map(|()| pgn).unwrap()
}

fn numbered(numbers: &[usize]) -> Part<'_> {
    Part { events: &[], numbers }
}

#[test]
fn round_by_round_equals_all_at_once_and_a_round_twice_changes_nothing() {
    let folder = Folder::new();
    for number in [1, 2] {
        folder.book().add(rounds([number])).unwrap();
        screen(&folder.book());
    }
    // Organisers publish all rounds so far in one file.
    let added = folder.book().add(rounds(1..=3)).unwrap();
    assert_eq!((added.new, added.known, added.corrected), (5, 10, 0));
    let first = screen(&folder.book());
    assert_eq!(first, screen(&store_of(rounds(1..=3))));

    let (stored, mut book) = (folder.bytes("book"), folder.book());
    book.add(rounds([2])).unwrap();
    book.add(rounds(1..=3)).unwrap();
    assert_eq!(screen(&book), first);
    assert!(folder.bytes("book") == stored);
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 1);
}

#[test]
fn evidence_adds_up_over_events_and_current_lists_only_those_at_hand() {
    let folder = Folder::new();
    folder.book().add(rounds(1..=2).event("League")).unwrap();
    let (mut book, mut options) = (folder.book(), all());
    book.add(Input::text(&games_of("Alder")[4]).event("Cup")).unwrap();
    options.scope.current = true;
    let current = json(QUICK.screen(&book, &options));
    assert_eq!(list(&current, "players").len(), 2);
    let events = list(&player(&current, "Alder, Ann")["history"], "events").iter();
    let mut events =
        Vec::from_iter(events.map(|e| (e["event"].as_str().unwrap(), number(&e["games"]) as u8)));
    events.sort();
    assert_eq!(events, [("Cup", 1), ("League", 2)]);
}

#[test]
fn dates_speeds_events_and_the_latest_games_are_picked_from_all_that_it_holds() {
    let folder = Folder::new();
    let mut book = folder.book();
    for (number, year, speed) in
        [(1, 2024, Speed::Rapid), (2, 2025, Speed::Classical), (3, 2026, Speed::Classical)]
    {
        let pgn = round(number).replace("????.??.??", &format!("{year}.05.01"));
        book.add(Input::text(pgn).speed(speed).event(format!("Season {number}"))).unwrap();
    }
    let picked = |change: &dyn Fn(&mut Scope)| {
        let mut options = only("Alder*");
        change(&mut options.scope);
        QUICK.screen(&book, &options).map(|screen| {
            Vec::from_iter(screen.players[0].sides.iter().map(|side| side.0.div_ceil(5)))
        })
    };
    assert_eq!(picked(&|scope| scope.filter.since = "2026".parse().ok()).unwrap(), [3]);
    assert_eq!(picked(&|scope| scope.filter.until = "2025".parse().ok()).unwrap(), [1, 2]);
    assert_eq!(picked(&|scope| scope.filter.speeds = vec![Speed::Rapid]).unwrap(), [1]);
    assert_eq!(picked(&|scope| scope.filter.max = Some(2)).unwrap(), [2, 3]);
    assert_eq!(picked(&|scope| scope.events = vec!["season 2".into()]).unwrap(), [2]);
    assert_fails(picked(&|scope| scope.events = vec!["Saeson 2".into()]), "did you mean");

    let again = Input::text(round(3).replace("????.??.??", "2026.05.01")).event("Seasn 3");
    assert!(add(&mut book, again).contains("moved 5 games out of the event \"Season 3\""));
}

#[test]
fn a_dropped_game_stays_dropped_until_the_drop_is_undone() {
    let folder = Folder::new();
    let mut book = folder.book();
    book.add(rounds(1..=2)).unwrap();
    let whole = screen(&book);
    assert_eq!(book.drop_games(numbered(&[1])).unwrap(), 1);
    assert_fails(book.drop_games(numbered(&[1])), "it has no game 1");
    let added = book.add(rounds([1])).unwrap();
    assert_eq!((added.new, added.dropped, games_by(&book, "Alder, Ann")), (0, 1, 1));

    book.merge("Oak, Omar", "Oakley, Omar").unwrap();
    assert_eq!(
        [(); 2].map(|()| undo(&mut book).unwrap()),
        ["the merge of Oak, Omar into Oakley, Omar", "the addition of 5 games"]
    );
    assert_eq!(games_by(&book, "Alder, Ann"), 1);
    assert_eq!(undo(&mut book).unwrap(), "the drop of 1 game");
    assert_eq!(screen(&book), whole);
}

#[test]
fn a_game_that_was_still_going_on_is_completed_and_two_versions_in_one_file_are_pointed_out() {
    let game = &event_games()[0].replace("????.??.??", "2025.03.01");
    let live = format!("{}*", &game[..game.find("22. g3").unwrap()]).replace("\"1-0\"", "\"*\"");
    let folder = Folder::new();
    folder.book().add(Input::text(live)).unwrap();
    assert_fails(QUICK.screen(&folder.book(), &all()), "in progress");
    QUICK.rate(&folder.book(), &all()).unwrap();

    let added = folder.book().add(Input::text(game)).unwrap();
    assert_eq!((added.corrected, &*added.revisions[&1][1].from), (1, "ending with 21... Rxf8"));
    assert_eq!(screen(&folder.book()), screen(&store(game)));
    let retyped = game.replace("43. b7 Rbxb7 44. Rxb7", "43. h3");
    let both = Input::text(retyped.clone() + game);
    assert!(add(&mut folder.book(), both).contains("games 1 and 2 may be two versions"));
    let third = Input::text(retyped + game + &game.replace("43. b7 Rbxb7 44. Rxb7", "43. h4"));
    assert_eq!(add(&mut folder.book(), third).matches("two versions").count(), 1);
}

#[test]
fn a_corrected_record_is_taken_over() {
    let game = event_games()[0].replace("????.??.??", "2025.03.01");
    let correct = |first: &str, second: &str| {
        let folder = Folder::new();
        folder.book().add(Input::text(first)).unwrap();
        (add(&mut folder.book(), Input::text(second)), export(&folder.book()))
    };
    let clocked =
        game.replace("\n\n1. c4", "\n[TimeControl \"5400+30\"]\n\n1. c4 {[%clk 1:30:00]}");
    let changed = |game: &str| game.replace("1-0", "0-1").replace("2310", "2130");
    let stored = correct(&game, &changed(&clocked)).1;
    assert!(["0-1", "2130", "%clk", "5400+30"].iter().all(|new| stored.contains(new)), "{stored}");
    // The later record wins, whichever is the fuller.
    let stored = correct(&changed(&clocked), &game).1;
    assert!(
        ["1-0", "2310", "%clk"].iter().all(|new| stored.contains(new)) && !stored.contains("0-1"),
        "{stored}"
    );

    let undated = &event_games()[0];
    let transposed = undated.replace("1. c4 Nc6 2. Nc3 Nf6 3. Nf3", "1. Nf3 Nf6 2. c4 Nc6 3. Nc3");
    let words = undated.replace("1. c4", "Nf3 Nf6 Ng1 Ng8 c4");
    let repeated = Vec::from_iter(words.split_whitespace().filter(|word| !word.ends_with('.')));
    for (first, second, new) in [
        (&game, game.replace("Ann", "Anne"), "Alder, Anne"),
        (&game, game.replace("03.01", "02.28"), "2025.02.28"),
        (undated, transposed, "1. Nf3 Nf6 2. c4"),
        (undated, repeated.join(" "), "2. Ng1 Ng8"),
        (undated, cut(undated, 12, "1-0"), "Qd6 1-0"),
    ] {
        let (warnings, stored) = correct(first, &second);
        assert!(
            warnings.is_empty() && stored.replace('\n', " ").contains(new),
            "{warnings} {stored}"
        );
        assert_eq!(stored.matches("[Event ").count(), 1);
    }
}

#[test]
fn a_merge_holds_for_later_games_and_can_be_withdrawn() {
    let (folder, married) =
        (Folder::new(), |number| round(number).replace("Alder, Ann", "Oakley, Ann"));
    let mut book = folder.book();
    book.add(Input::text(round(1) + &married(2))).unwrap();
    book.merge("oakley ann", "Alder, Ann").unwrap();
    assert_eq!(add(&mut book, Input::text(married(2) + &married(3))), "");
    assert_eq!(book.add(rounds([2])).unwrap().new, 0);
    assert_eq!(screen(&book), screen(&store_of(rounds(1..=3))));
    assert_eq!(QUICK.screen(&book, &only("Oakley, Ann")).unwrap().players[0].name, "Alder, Ann");

    // Her own name has since corrected the game of round 2.
    book.withdraw(&[2]).unwrap();
    assert_eq!([games_by(&book, "Alder, Ann"), games_by(&book, "Oakley, Ann")], [2, 1]);
    assert_fails(book.withdraw(&[2]), "taken back already");
    assert_fails(book.withdraw(&[9]), "does not exist");
    assert_fails(book.merge("Rowan, Rita", "Alder, Ann"), "played each other");
    assert_fails(book.merge("Adler, Ann", "Oak, Omar"), "did you mean \"Alder, Ann\"");
}

#[test]
fn a_split_gives_a_namesake_an_event_with_its_later_games() {
    let folder = Folder::new();
    let mut book = folder.book();
    book.add(rounds([1])).unwrap();
    book.add(rounds([2]).event("Juniors")).unwrap();
    book.split(
        "Alder, Ann",
        Part { events: &["Juniors".into()], numbers: &[] },
        "Alder, Ann (junior)",
    )
    .unwrap();
    book.add(rounds([3]).event("Juniors")).unwrap();
    assert_eq!(["Alder, Ann", "Alder, Ann (junior)"].map(|name| games_by(&book, name)), [1, 2]);
    book.add(rounds([2]).event("Renamed")).unwrap();
    assert_eq!(games_by(&book, "Alder, Ann (junior)"), 2);
    assert_fails(book.split("Alder, Ann", numbered(&[1]), "Rowan, Rita"), "played each other");
    assert_fails(book.split("Birch, Ben", numbered(&[1]), "Other"), "no game 1 of Birch, Ben");
}

#[test]
fn a_split_within_an_event_holds_however_alike_the_two_names_are() {
    let mut store = store_of(rounds(1..=2));
    store.split("Alder, Ann", numbered(&[1]), "Alder, Ann (Leeds)").unwrap();
    assert_eq!(["Alder, Ann", "Alder, Ann (Leeds)"].map(|name| games_by(&store, name)), [1, 1]);
    assert!(!notes(&screen(&store)).contains("Leeds"));
}

#[test]
fn an_erased_player_leaves_no_byte_and_opponents_keep_their_figures() {
    let folder = Folder::new();
    let mut book = folder.book();
    book.add(Input::text(round(1) + &round(2).replace("Alder, Ann", "Oakley, Ann") + &round(3)))
        .unwrap();
    book.merge("Oakley, Ann", "Alder, Ann").unwrap();
    book.add(rounds([1]).event("Ann Alder's Cup")).unwrap();
    book.drop_games(numbered(&[11, 12, 13, 14, 15])).unwrap();
    let before = screen(&book);
    assert_eq!(book.erase("Oakley, Ann").unwrap().games, 3);

    // Adding the round again does not bring her back.
    book.add(rounds([1])).unwrap();
    let (after, stored) = (screen(&book), folder.text("book").to_lowercase());
    assert!(!stored.contains("alder") && !stored.contains("oakley") && stored.contains("rowan"));
    assert!(!export(&book).contains("2310"));
    assert_eq!(list(&after, "players").len(), 9);
    for field in ["games", "moves", "score", "p_value"] {
        assert_eq!(player(&after, "Rowan, Rita")[field], player(&before, "Rowan, Rita")[field]);
    }
    book.erase("Rowan, Rita").unwrap();
    assert_eq!(book.add(rounds([1])).unwrap().new, 0);
}

#[test]
fn an_erasure_finds_other_spellings_in_games_that_do_not_count_and_spares_other_players() {
    let folder = Folder::new();
    let mut book = folder.book();
    let with_id = round(1)
        .replace("[White \"Alder, Ann\"]", "[White \"Alder, Ann\"] [WhiteFideId \"4600123\"]");
    let other = event_games()[11]
        .replace("[White \"", "[White \"Alden, Ann\"]\n[Was \"")
        .replace("Simulated", "Other");
    book.add(Input::files([folder.write("alder-1.pgn", with_id + &other)])).unwrap();
    for (number, spelling) in
        [(2, "Alder, Ann"), (4, "WFM Ann Älder"), (5, "Adler, Ann"), (6, "Alder, A.")]
    {
        let game = games_of("Alder")[number - 1].replace("Alder, Ann", spelling);
        let numbers = Vec::from_iter(book.add(Input::text(game)).unwrap().numbers);
        book.drop_games(numbered(&numbers)).unwrap();
    }
    let erased = book.erase("4600123").unwrap();
    assert_eq!((erased.games, Vec::from_iter(erased.alike)), (5, vec!["Alden, Ann".into()]));
    assert_eq!(games_by(&book, "Alden, Ann"), 1);
    while book.undo().is_ok() {}
    let stored = folder.text("book").to_lowercase();
    assert!(["alder", "lder", "adler", "4600123"].iter().all(|trace| !stored.contains(trace)));
}

#[test]
fn a_wrong_file_is_withdrawn_and_games_that_another_file_has_stay() {
    let folder = Folder::new();
    let mut book = folder.book();
    let wrong = round(1) + &round(5).replace("[Round \"5\"]", "[Round \"1\"]");
    book.add(Input::files([folder.write("wrong.pgn", wrong)])).unwrap();
    let list = folder.write("list.csv", "Name;Rating\nAnn Alder;1750");
    book.add(
        Input::files([1, 2].map(|own| folder.write(&format!("{own}.pgn"), round(own))))
            .ratings(list),
    )
    .unwrap();
    assert_eq!(book.withdraw(&[1]).unwrap()[0].text, "the addition of 10 games from wrong.pgn");
    book.withdraw(&[4]).unwrap();
    assert_eq!(export(&book), export(&store_of(rounds(1..=2))));
    assert_eq!(
        QUICK.screen(&book, &only("Alder*")).unwrap().notes[0],
        Note::Withdrawn { games: 1 }
    );

    let undone = Vec::from_iter(std::iter::from_fn(|| undo(&mut book)));
    let second = "the addition of 5 games from 1.pgn; the addition of 5 games from 2.pgn; the rating list list.csv";
    assert_eq!(undone[..3], ["the withdrawal of entry 4", "the withdrawal of entry 1", second]);
    assert!(book.log().unwrap().iter().all(|entry| !entry.in_force && entry.time.is_some()));
    assert_fails(book.undo(), "nothing to take back");
}

#[test]
fn a_running_screen_writes_back_nothing_of_a_player_who_was_erased_meanwhile() {
    /// Erases her once the screen has read its games and analysed a side.
    struct Eraser(Mutex<Option<Store>>);

    impl Progress for Eraser {
        fn advance(&self, _: u64) {
            self.0.lock().unwrap().take().map(|mut book| book.erase("Alder, Ann").unwrap());
        }
    }

    let folder = Folder::new();
    folder.book().add(Input::text(&event_games()[0])).unwrap();
    let eraser = Arc::new(Eraser(Mutex::new(Some(folder.book()))));
    Analyst::builder().progress(eraser).build().unwrap().screen(&folder.book(), &all()).unwrap();
    let sides = folder
        .database()
        .query_row("SELECT group_concat(side) FROM analysis", [], |row| row.get(0));
    assert_eq!(sides, Ok("2".to_owned()));
}

#[test]
fn a_rating_list_is_kept_with_the_games_that_it_came_with() {
    let folder = Folder::new();
    let list = folder.write("list.csv", "Name;Rating;Typ\nAnn Alder;1750?;U16\nNobody, Ned;1500;");
    assert!(
        add(&mut folder.book(), rounds([1]).ratings(&list))
            .contains("matching no player: Nobody, Ned")
    );
    folder.book().add(rounds([1])).unwrap();
    let mut for_one_run = all();
    for_one_run.scope.ratings = Some((&list).into());
    for screen in [
        screen(&folder.book()),
        screen(&store_of(rounds([1]).ratings(&list))),
        json(QUICK.screen(&store(&round(1)), &for_one_run)),
    ] {
        let alder = player(&screen, "Alder, Ann");
        assert!(
            alder["stated_rating"] == 1750
                && alder["junior"] == true
                && alder["provisional"] == true
        );
    }
    assert!(export(&folder.book()).contains("[WhiteElo \"1750?\"]"));

    // A corrected list reaches the earlier round.
    folder.write("list.csv", "Name;Rating;Junior\nAnn Alder;1900;no");
    folder.book().add(rounds([2]).ratings(&list)).unwrap();
    let alder = player(&screen(&folder.book()), "Alder, Ann").clone();
    assert!(alder["stated_rating"] == 1900 && alder["junior"] == false);

    folder.write("list.csv", "Name;Rating\nNobody, Ned;1500");
    assert_fails(folder.book().add(rounds([3]).ratings(&list)), "nobody in the rating list");
    assert_eq!(games_by(&folder.book(), "Alder, Ann"), 2);
}

#[test]
fn the_chosen_column_of_a_list_outlasts_other_lists_and_serves_a_single_run() {
    let folder = Folder::new();
    let both = folder.write("both.csv", "Name;Elo;DWZ\nAnn Alder;2111;1704");
    let mut chosen = kempelen::RatingFile::from(&both);
    chosen.options.columns = vec!["rating=DWZ".parse().unwrap()];
    folder.book().add(rounds([1]).ratings(chosen)).unwrap();
    let other = folder.write("other.csv", "Name;Rating\nAnn Alder;1750");
    folder.book().add(rounds([2]).ratings(&other)).unwrap();

    let mut for_one_run = all();
    for_one_run.scope.ratings = Some((&both).into());
    let once = json(QUICK.screen(&folder.book(), &for_one_run));
    folder.book().add(rounds([3]).ratings(&both)).unwrap();
    for screen in [once, screen(&folder.book())] {
        assert_eq!(player(&screen, "Alder, Ann")["stated_rating"], 1704);
    }
}

#[test]
fn a_name_that_did_not_decode_stops_the_run_and_changes_nothing() {
    let folder = Folder::new();
    folder.book().add(rounds([1])).unwrap();
    let latin: Vec<_> = round(2).replace("Hazel", "H\u{e4}zel").chars().map(|c| c as u8).collect();
    let (input, stored) = (Input::files([folder.write("2.pgn", latin)]), folder.bytes("book"));
    assert_fails(
        folder.book().add(input.clone()),
        "by itself, and give its encoding with --encoding",
    );
    assert!(folder.bytes("book") == stored);
    assert_eq!(folder.book().add(input.encoding("windows-1252".parse().unwrap())).unwrap().new, 5);
}

#[test]
fn other_files_newer_casebooks_and_slips_of_the_pen_change_nothing() {
    let folder = Folder::new();
    assert_fails(Store::open(folder.write("2.pgn", round(2))), "another kind of file");
    assert_eq!(folder.text("2.pgn"), round(2));
    assert_fails(folder.book().add(Input::files([folder.path("missing.pgn")])), "missing.pgn");
    assert!(!folder.path("book").exists());

    folder.book().add(rounds([1])).unwrap();
    assert_fails(Store::open_existing(folder.path("bok")), "did you mean");
    assert!(
        add(&mut Store::open(folder.path("bok")).unwrap(), rounds([2])).contains("if you meant")
    );
    assert_fails(
        Store::temporary().unwrap().add(Input::files([folder.path("book")])),
        "is a casebook",
    );

    folder.database().pragma_update(None, "user_version", 99).unwrap();
    let stored = folder.bytes("book");
    assert_fails(Store::open(folder.path("book")), "from a newer Kempelen");
    assert!(folder.bytes("book") == stored);
}

#[test]
fn damaged_evidence_is_worked_out_again() {
    let folder = Folder::new();
    folder.book().add(rounds([1])).unwrap();
    let expected = screen(&folder.book());
    let damage = "UPDATE analysis SET analysis = CAST(substr(analysis, 1, 99) || 'x' || substr(analysis, 101) AS BLOB)";
    assert_eq!(folder.database().execute(damage, []).unwrap(), 10);
    assert_eq!(screen(&folder.book()), expected);
}

#[test]
fn two_runs_at_once_store_each_game_once() {
    let folder = &Folder::new();
    std::thread::scope(|scope| {
        for order in [[1, 2], [2, 1]] {
            scope.spawn(move || {
                let mut book = folder.book();
                book.add(rounds(order)).unwrap();
                screen(&book)
            });
        }
    });
    assert_eq!(export(&folder.book()).matches("[Event ").count(), 10);
}
