//! What reports hold. How they look and behave is tested in a browser.

use kempelen::{
    Chosen, Level, PageKind,
    output::Guard,
    report::{Documents, ToPage},
};

use crate::*;

fn three_rounds() -> String {
    [round(1), round(2), round(3)].concat()
}

fn data(html: &str) -> Value {
    let data = html.split_once("type=\"application/json\">").unwrap().1;
    serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap()
}

fn case_file(store: &Store, options: Options) -> kempelen::Result<Value> {
    let screen = QUICK.screen(store, &Options { page: Some(PageKind::CaseFile), ..options })?;
    Ok(data(&screen.to_page(&QUICK, store)?.to_html()))
}

/// With free text, an opponent who is a junior, and a name that is much like the helped player's.
fn telling_games() -> String {
    let tags = "[Annotator \"Gossip\"]\n[WhiteJunior \"1\"]\n[Result";
    let other = event_games()[20].replace("Simulated", "Another");
    let name = other.split("[White \"").nth(1).unwrap().split('"').next().unwrap();
    round(1).replace("[Result", tags) + &round(2) + &other.replace(name, "Turk, Mechanic")
}

#[test]
fn a_case_file_tells_of_one_player_and_nobody_else() {
    let store = store(&telling_games());
    assert_fails(case_file(&store, all()), "pick one with --player");
    assert!(notes(&json(QUICK.screen(&store, &only(HELPED)))).contains("\\\"Turk, Mechanic\\\""));
    let case = case_file(&store, only(HELPED)).unwrap();
    assert_eq!((list(&case, "players").len(), &case["overview"]), (1, &Value::Null));
    let text = case.to_string();
    assert!(text.contains("Hazel") && text.contains("kept apart"));
    for secret in ["Gossip", "Junior", "Mechanic\\\""] {
        assert!(!text.contains(secret), "{secret}");
    }
}

#[test]
fn picked_games_have_no_level_or_rarity_in_any_format() {
    let (store, options) =
        (store(&three_rounds()), Options { chosen: Some(Chosen::Picked), ..only(HELPED) });
    let screen = QUICK.screen(&store, &options).unwrap();
    assert_eq!(
        (screen.players[0].findings.level, screen.players[0].findings.p_value),
        (Level::NotMeasured, None)
    );
    assert!(written(&screen, Format::Table).contains("voids"));
    let lines = written(&screen, Format::Json).replace(' ', "");
    assert_eq!(lines.matches("p_value\":").count(), lines.matches("p_value\":null").count());
    assert!(
        [Format::Table, Format::Csv, Format::Json]
            .iter()
            .all(|&format| written(&screen, format).contains("not-measured"))
    );
    let turk = case_file(&store, options).unwrap()["players"][0].to_string();
    assert!(turk.contains("voids every p-value") && !turk.contains("1 in "), "{turk}");
}

#[test]
fn anonymised_results_have_the_same_figures_and_no_names() {
    let (folder, store, mut options) = (Folder::new(), store(&telling_games()), with_history());
    options.scope = Scope::players(["Alder*", HELPED]);
    options.add_book(&folder.write("alder.pgn", round(9)), &Input::text("")).unwrap();
    let open = json(QUICK.screen(&store, &options));

    let [report, annotated, name_key] =
        ["r.html", "a.pgn", "key.csv"].map(|name| Some(folder.path(name)));
    let documents = Documents { report, annotated, name_key, ..Documents::default() };
    let screen = QUICK
        .screen(&store, &Options { anonymise: true, page: documents.page(), ..options })
        .unwrap();
    documents.write(&QUICK, &store, &screen).unwrap();
    let hidden = json(Ok(screen));
    assert!(folder.text("key.csv").contains("Player 1,\"Alder, Ann\""));
    for field in ["score", "p_value", "junior", "stated_rating"] {
        assert_eq!(player(&hidden, "Player 1")[field], player(&open, "Alder, Ann")[field]);
    }
    assert_eq!(list(&hidden, "players").len(), 2);
    for text in [hidden.to_string(), folder.text("r.html"), folder.text("a.pgn")] {
        for name in ["alder", "turk", "rowan", "round-robin", "gossip"] {
            assert!(!text.to_lowercase().contains(name), "{name}");
        }
    }
    // Alder's mark stays, and that of the helped player's opponent goes.
    assert_eq!(folder.text("a.pgn").matches("Junior \"1\"").count(), 1);
}

#[test]
fn annotated_games_are_the_same_games_with_the_evidence_as_comments() {
    let games = store(&games_of(HELPED)[..2].concat());
    let screen = STOCKFISH
        .screen(&games, &Options { page: Some(PageKind::Report), ..only(HELPED) })
        .unwrap();
    let pgn = screen.to_page(&STOCKFISH, &games).unwrap().to_annotated_pgn();
    let moves = |store: &Store| {
        Vec::from_iter(
            store.load(&Scope::default(), &()).unwrap().games().iter().map(|game| game.uci_moves()),
        )
    };
    assert_eq!(moves(&store(&pgn)), moves(&games));
    let (pgn, key_moves) = (pgn.replace('\n', " "), screen.players[0].key_moves.len());
    assert!(key_moves > 0 && pgn.matches("Key move.").count() == key_moves);
    assert!(pgn.matches("[%eval ").count() > 80 && pgn.contains("The engine prefers"));
}

#[test]
fn a_page_finds_players_by_any_spelling_and_by_id() {
    let pgn = r#"[White "Grünwald, Jörg"] [WhiteFideId "4600123"] [Black "Birch"] 1. e4 e5 *"#;
    let store = store(pgn);
    let page =
        data(&QUICK.rate(&store, &all()).unwrap().to_page(&QUICK, &store).unwrap().to_html());
    assert!(
        list(&page, "search").contains(&"4600123 gruenwald grunwald joerg jorg".into()),
        "{}",
        page["search"]
    );
}

#[test]
fn a_screens_table_has_the_three_gravest_notes() {
    let (mut options, pgn) =
        (all(), round(1).replace("classical", "open") + "[Event \"Broken\"] 1. e4 Ke7 *");
    (options.chosen, options.screen.from_move) = (Some(Chosen::AfterComplaint), 5);
    let screen = QUICK.screen(&store(&pgn), &options).unwrap();
    let (table, told) = (written(&screen, Format::Table), screen.notes_to_tell(Format::Table));
    let shown =
        Vec::from_iter(screen.notes.iter().filter(|note| table.contains(&note.to_string())));
    assert_eq!(
        shown,
        [&Note::Chosen(Chosen::AfterComplaint), &Note::Skipped { games: 1 }, &Note::FromMove(5)]
    );
    assert!(!told.is_empty() && told == &screen.notes[3..]);
}

#[test]
fn formulas_and_direction_marks_in_names_stay_text() {
    let (folder, mut store) = (Folder::new(), store(&round(1).replace("Alder, Ann", "=1+1")));
    store.merge("Oak, Omar", "@x\u{202e}\u{1b}").unwrap();
    let documents = Documents { name_key: Some(folder.path("key.csv")), ..Documents::default() };
    let hidden = QUICK.screen(&store, &Options { anonymise: true, ..all() }).unwrap();
    documents.write(&QUICK, &store, &hidden).unwrap();
    let lists: [&dyn Tabular; 2] =
        [&QUICK.screen(&store, &all()).unwrap(), &store.people().unwrap()];
    for csv in
        lists.map(|list| written(list, Format::Csv)).into_iter().chain([folder.text("key.csv")])
    {
        assert!(
            csv.contains("'=1+1") && csv.contains("'@x") && !csv.contains(['\u{202e}', '\u{1b}']),
            "{csv}"
        );
    }
}

#[test]
fn an_output_replaces_no_input_games_or_casebook_and_needs_a_place() {
    let folder = Folder::new();
    let (list, games) = (folder.write("list.csv", "Name"), folder.write("games.txt", round(1)));
    folder.book().add(Input::files([&games])).unwrap();
    let mut guard = Guard::reading([&list]);
    assert_fails(guard.file(&folder.path("./list.csv")), "is an input");
    assert_fails(guard.file(&folder.path("missing/out")), "no place for a file");
    let wide = format!("\u{feff}{}", round(1));
    let wide =
        folder.write("wide.txt", Vec::from_iter(wide.encode_utf16().flat_map(u16::to_le_bytes)));
    let lower = folder.write("lower.txt", round(1).to_lowercase());
    for path in [games, wide, lower, folder.path("book"), folder.write("games.zst", "x")] {
        assert_fails(guard.file(&path), "would be overwritten");
    }
    guard.file(&folder.path("out")).unwrap();
    assert_fails(guard.casebook(&folder.path("./out")), "named twice");

    let (book, [report, annotated]) =
        (folder.book(), ["out.html", "out.pgn"].map(|name| Some(folder.path(name))));
    let documents = Documents { report, annotated, ..Documents::default() };
    for _ in 0..2 {
        documents.guard(&mut Guard::default()).unwrap();
        documents.write(&QUICK, &book, &QUICK.rate(&book, &only("Alder*")).unwrap()).unwrap();
    }
}

#[test]
#[cfg(unix)]
fn casebooks_name_keys_and_case_files_are_for_their_owner_alone() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::new();
    let mut book = folder.book();
    book.add(Input::text(round(1))).unwrap();
    let [case_file, name_key] =
        ["case.html", "key.csv"].map(|name| Some(folder.write(name, "an earlier one")));
    let screen = QUICK.screen(&book, &Options { anonymise: true, ..only(HELPED) }).unwrap();
    Documents { case_file, name_key, ..Documents::default() }
        .write(&QUICK, &book, &screen)
        .unwrap();
    for name in ["book", "case.html", "key.csv"] {
        assert_eq!(
            fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777,
            0o600,
            "{name}"
        );
    }
}

#[test]
fn namesakes_get_a_case_file_each() {
    let games = games_of("White \"Alder");
    let with_id =
        |game: &String, id| game.replace("[Result", &format!("[WhiteFideId \"{id}\"]\n[Result"));
    let store = store(&(with_id(&games[0], 111) + &with_id(&games[1], 222)));
    assert_fails(case_file(&store, only("Alder*")), "FIDE ID");
    let about = &case_file(&store, only("222")).unwrap()["players"][0]["about"];
    assert!(about.as_str().unwrap().starts_with("FIDE ID 222 · 1 game"));
}
