//! What earlier versions stored still opens whole.

use kempelen::{
    FeatureTable,
    event::{Event, Followed, Settings},
};

use crate::*;

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(name)
}

fn folder_with_book(name: &str) -> Folder {
    let folder = Folder::new();
    folder.write("book", fs::read(sample(name)).unwrap());
    folder
}

fn two_games() -> Store {
    store(&event_games()[..2].concat())
}

#[test]
fn a_casebook_keeps_its_games_ratings_events_and_merges() {
    let folder = folder_with_book("casebook-1.sqlite");
    let screen = json(QUICK.screen(&folder.book(), &all()));
    let alder = player(&screen, "Alder, Ann");
    assert!(
        alder["stated_rating"] == 1850 && alder["junior"] == true && number(&alder["moves"]) > 10.0
    );
    assert_eq!(player(&screen, "Oakley, Omar")["games"], 1);
    assert_eq!(folder.book().load(&Scope::default(), &()).unwrap().games()[1].event(), Some("Cup"));
}

/// Both hold two rounds, the first with a list and the second filed under Cup. Then came a merge, a
/// split, an erasure, and the drop of game 10.
#[test]
fn a_casebook_keeps_its_splits_erasures_lists_and_numbers() {
    let folder = folder_with_book("casebook-1-corrected.sqlite");
    let mut book = folder.book();
    let screen = json(QUICK.screen(&book, &all()));
    let games = ["Oak, Omar", "Birch, Ben", "Birch, Ben (Leeds)", HELPED]
        .map(|name| number(&player(&screen, name)["games"]));
    assert_eq!((list(&screen, "players").len(), games), (10, [2.0, 1.0, 1.0, 1.0]));

    // The tags of the first round bring back neither the erased player nor the listed ones' ratings.
    assert_eq!(book.add(Input::text(round(1) + &games_of("Alder")[2])).unwrap().new, 1);
    assert!(!folder.text("book").contains("Rowan"));
    let loaded = book.load(&Scope::default(), &()).unwrap();
    let games = loaded.games();
    assert_eq!(
        Vec::from_iter(games.iter().map(|game| game.index)),
        [1, 2, 3, 4, 5, 6, 7, 8, 9, 11]
    );
    let (alder, elm) = (&games[0].players.white, &games[3].players.black);
    assert_eq!((alder.rating, alder.junior, elm.rating), (Some(1850), true, Some(900)));

    // The games that it came with are never undone.
    let undone = Vec::from_iter(std::iter::from_fn(|| undo(&mut book)));
    assert!(
        undone[1].contains("split of Birch, Ben (Leeds)") && undone[2].ends_with("into Oak, Omar")
    );
    assert_eq!((undone.len(), book.load(&Scope::default(), &()).unwrap().games().len()), (3, 9));
}

/// It holds two games and a list. Then came a mark, and the replacement of game 2.
#[test]
fn an_event_keeps_its_settings_list_marks_and_replacements() {
    let folder = folder_with_book("casebook-2.sqlite");
    let mut event = Event::open(&folder.path("book")).unwrap();
    let Settings { unscreened, reading, followed, .. } = event.settings().unwrap();
    assert_eq!(
        (unscreened, reading.speed, followed),
        (true, Some(Speed::Rapid), Some(Followed::Folder))
    );

    event.replace(3, &event_games()[2]).unwrap();
    let table = event.crosstable().unwrap();
    let [alder, cedar] = ["alder-ann", "cedar-cleo"].map(|key| table.player(key).unwrap());
    assert_eq!((alder.junior, alder.rating, cedar.rating), (true, Some(1900), Some(1777)));
    let undone = Vec::from_iter(std::iter::from_fn(|| undo(&mut event.store)));
    assert_eq!(undone[1..], ["the replacement of game 3", "the mark on Alder, Ann"]);
    assert_eq!(
        event.crosstable().unwrap().game(3).unwrap().uci_moves(),
        two_games().load(&Scope::default(), &()).unwrap().games()[1].uci_moves()
    );
}

/// It follows its folder, and holds an entry list and two rounds. Then came a corrected result in game
/// 1, a third round that was withdrawn, a merge, a split, a mark, the drop of game 10, the replacement
/// of game 2, and an erasure.
#[test]
fn a_casebook_keeps_its_log() {
    let folder = folder_with_book("casebook-3.sqlite");
    let mut event = Event::open(&folder.path("book")).unwrap();
    assert_eq!(event.settings().unwrap().followed, Some(Followed::Folder));
    let table = event.crosstable().unwrap();
    let results = Vec::from_iter(table.games[..2].iter().map(|game| game.result.unwrap().as_str()));
    assert_eq!((table.games.len(), results), (9, vec!["0-1", "1/2-1/2"]));
    let [alder, cedar] = ["alder-ann", "cedar-cleo"].map(|key| table.player(key).unwrap());
    assert_eq!((alder.junior, alder.rating, cedar.rating), (true, Some(1900), Some(1777)));
    assert!(["oakley-omar", "birch-ben-leeds"].iter().all(|key| table.player(key).is_some()));
    assert_eq!(QUICK.screen(&event.store, &all()).unwrap().players.len(), 10);

    assert_eq!(event.store.add(Input::text(round(1))).unwrap().outranked, [1, 2].into());
    assert!(!folder.text("book").contains("Rowan"));
    let undone = Vec::from_iter(std::iter::from_fn(|| undo(&mut event.store)));
    assert_eq!((undone.len(), undone[6].as_str()), (12, "the withdrawal of entry 5"));
    assert!(event.crosstable().unwrap().games.is_empty());
}

/// It holds four games of the helped player, and a case with a reply, a decision and an appeal.
#[test]
fn a_casebook_keeps_its_cases() {
    let folder = folder_with_book("casebook-4.sqlite");
    let mut book = folder.book();
    let case = book.case(HELPED).unwrap();
    assert_eq!((case.status.name(), case.under_appeal, case.steps.len()), ("sanctioned", true, 4));
    assert!(book.frozen_case_file(&case).unwrap().contains(&case.finding.sentences[0]));
    book.add(Input::text(games_of(HELPED).concat())).unwrap();
    let later = QUICK.follow_case(&book, book.case(HELPED).unwrap()).unwrap().follow_up.unwrap();
    assert_eq!(later.games[..2], [5, 6]);
}

#[test]
fn evidence_gives_the_screen_of_its_games() {
    let fresh = QUICK.screen(&two_games(), &all()).unwrap().players;
    for name in ["evidence-1.parquet", "evidence-2.parquet"] {
        let stored =
            QUICK.screen(&store_of(Input::shards([sample(name)])), &all()).unwrap().players;
        assert_eq!(stored.len(), 4);
        for (stored, fresh) in stored.iter().zip(&fresh) {
            // Another kind of processor rounds differently.
            let [own, other] = [stored, fresh].map(|player| player.findings.score.unwrap());
            assert!(stored.name == fresh.name && (own - other).abs() < 0.05, "{name}");
        }
    }
}

#[test]
fn a_model_a_calibration_and_a_table_of_features_are_used() {
    let folder = Folder::new();
    for name in ["model-2.safetensors.zst", "model-3.safetensors.zst"] {
        let model = zstd::decode_all(&fs::read(sample(name)).unwrap()[..]).unwrap();
        let analyst = Analyst::builder().model(folder.write("model", model)).build().unwrap();
        let first = analyst.predict(&two_games(), &all()).unwrap().moves[0].probability;
        assert!((first - 1.0 / 20.0).abs() < 1e-3, "{name}");
    }

    let school = Analyst::builder().calibration(sample("calibration-3.json")).build().unwrap();
    assert_eq!(school.rate(&two_games(), &all()).unwrap().players[0].scale, "School");
    let screened = &school.screen(&two_games(), &only("Alder*")).unwrap().players[0];
    assert!(screened.scale == "School" && screened.findings.score.is_some());

    let earlier = Analyst::builder().calibration(sample("calibration-5.json")).build().unwrap();
    let [own, usual] =
        [&earlier, &*QUICK].map(|own| own.screen(&two_games(), &all()).unwrap().players);
    assert!(own.iter().zip(&usual).all(|(own, usual)| own.findings.score == usual.findings.score));

    for name in ["calibration-7.json", "calibration-8.json", "calibration-9.json"] {
        let league = Analyst::builder().calibration(sample(name)).build().unwrap();
        assert_eq!(league.rate(&two_games(), &all()).unwrap().players[0].scale, "League");
    }

    let rows = FeatureTable::read_parquet(&sample("features-1.parquet")).unwrap().rows;
    assert_eq!((rows.len(), rows[1].name.as_str(), rows[1].rating), (4, "Rowan, Rita", Some(1520)));
}
