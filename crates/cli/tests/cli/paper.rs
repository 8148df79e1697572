use std::{
    io::{BufRead, BufReader},
    path::Path,
};

use kempelen::{FeatureRow, FeatureTable};
use kempelen_games::{Pool, Speed, shakmaty::Color};
use tempfile::TempDir;

use crate::*;

const BLUNDERS: usize = 17;

/// 40 players with 10 games each, who blunder less as their number and rating rise.
fn table() -> FeatureTable {
    let row = |n: usize| {
        let (player, mut values) =
            (n % 40, std::array::from_fn(|f| Some(((n * 7 + f * n / 3) % 5 + 1) as i32)));
        (values[0], values[BLUNDERS]) = (Some(30), Some(40 - player as i32));
        FeatureRow {
            index: n + 1,
            side: Color::White,
            name: format!("P{player}"),
            opponent: format!("Q{n}"),
            rating: Some(1000 + 25 * player as u16),
            pool: Pool::Lichess,
            speed: [Speed::Blitz, Speed::Rapid][n / 40 % 2],
            values,
        }
    };
    FeatureTable {
        rows: (0..400).map(row).collect(),
        engine: Some("<Fish>".into()),
        ..FeatureTable::default()
    }
}

/// Short games between 12 players, no two with the same ratings.
fn games(count: usize) -> String {
    let game = |n: usize| {
        let moves = ["e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#", "d4 d5 c4 e6", "f3 e5 g4 Qh4#"][n % 3];
        let (white, black, elo) = (n % 12, (n + 1 + n / 12) % 12, 1200 + 10 * n);
        format!(
            "[White \"P{white}\"] [Black \"P{black}\"] [WhiteElo \"{elo}\"] [BlackElo \"{}\"] [Round \"{n}\"] 1. {moves} *\n\n",
            elo + 5
        )
    };
    (0..count).map(game).collect()
}

struct Folder(TempDir);

impl Folder {
    fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> String {
        fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }

    fn table(&self, change: impl Fn(&mut FeatureTable)) -> String {
        let mut table = table();
        change(&mut table);
        self.write("table.parquet", table.to_parquet().unwrap())
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }
}

fn lab(args: &[&str], input: &str) -> Run {
    let done = run(&[&["lab"], args].concat(), input);
    assert_eq!(done.status, 0, "{}", done.err);
    done
}

fn classify(table: &str, classifier: &str, players: [&str; 2]) -> Value {
    let players = players.map(|name| ["--player", name]).concat();
    json(&[&["lab", "classify", table, "--classifier", classifier], &players[..]].concat(), "")
}

#[test]
fn a_table_survives_parquet() {
    let (folder, mut table) = (Folder::new(), table());
    (table.rows[0].rating, table.rows[1].values[18], table.origin) =
        (None, None, Some("Made up.".into()));
    let file = folder.write("t", table.to_parquet().unwrap());
    assert_eq!(FeatureTable::read_parquet(file.as_ref()).unwrap(), table);
}

#[test]
fn both_classifiers_are_saved_and_place_players() {
    let folder = Folder::new();
    let (table, file) = (folder.table(|_| {}), folder.path("classifier"));
    for options in [
        &["--trees", "50"][..],
        &["--kind", "svm"],
        &["--trees", "20", "--search"],
        &["--kind", "SVM", "--search"],
    ] {
        lab(&[&["classifier", &table, "--bins", "2", "-o", &file], options].concat(), "");
        let document = classify(&table, &file, ["p2", "P37"]);
        let placed = list(&document, "players")
            .iter()
            .map(|p| format!("{} {} {} {}", p["name"], p["games"], p["bin"], p["low"]));
        assert_eq!(
            placed.collect::<Vec<_>>(),
            [r#""P37" 10 2 1500"#, r#""P2" 10 1 1000"#],
            "{options:?}"
        );
        let strong = document["players"][0]["probabilities"][1].as_f64();
        assert_eq!(strong.map(|p| p > 0.7), (options[0] == "--trees").then_some(true));
    }

    let new_games = ["lab", "classify", "-", "--classifier", &file, "--per-game"];
    let document = json(&new_games, "1. e4 e5 *\n\n1. d4 d5 *");
    assert_eq!(
        list(&document, "players").iter().map(|p| p["index"].clone()).collect::<Vec<_>>(),
        [1, 1, 2, 2]
    );
    assert!(document["basis"]["notes"].to_string().contains("learned from <Fish>"));
}

#[test]
fn a_classifier_of_another_kind_or_version_is_refused_by_name() {
    let folder = Folder::new();
    let (table, file) = (folder.table(|_| {}), folder.path("classifier"));
    lab(&["classifier", &table, "--trees", "3", "-o", &file], "");
    let whole = fs::read(&file).unwrap();
    let changed =
        |place: usize| [&whole[..place], &[whole[place] ^ 3], &whole[place + 1..]].concat();
    let shipped = |path| fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap();
    for (bytes, cause) in [
        (changed(24), "\"kempelen-bin-classifier 2\""),
        (shipped("../model/weights/human.safetensors"), "\"kempelen-human-model 3\""),
        (shipped("../kempelen/calibration/no-engine.json"), "\"kempelen-calibration 9\""),
        (Vec::new(), "no file of the format"),
        (changed(whole.len() / 2), "damaged"),
        (whole[..whole.len() - 1].to_vec(), "cut short"),
    ] {
        assert_fails(
            &["lab", "classify", &table, "--classifier", &folder.write("other", bytes)],
            "",
            cause,
        );
    }
}

#[test]
fn data_that_cannot_fill_the_bins_is_refused_with_the_cause() {
    let folder = Folder::new();
    let refuses = |file: &str, input: &str, cause| {
        assert_fails(&["lab", "experiments", file, "-o", &folder.path("out")], input, cause);
        assert_fails(&["lab", "classifier", file, "-o", &folder.path("model")], input, cause);
    };
    let each_row =
        |change: fn(&mut FeatureRow)| folder.table(|table| table.rows.iter_mut().for_each(change));
    refuses(
        &folder.table(|table| table.rows.truncate(99)),
        "",
        "need 100 rated sides, and there are 99",
    );
    refuses(&each_row(|row| row.rating = None), "", "no player has a rating");
    refuses(&each_row(|row| row.rating = Some(1500)), "", "too few different ratings");
    refuses(&each_row(|row| row.name.truncate(1)), "", "too few players");
    refuses(&each_row(|row| row.values[BLUNDERS] = None), "", "without an engine");
    refuses(&each_row(|row| row.values[BLUNDERS + 1] = Some(0)), "", "first_blunder before move 1");
    refuses(&folder.table(|table| table.rows[0].pool = Pool::Fide), "", "several pools");
    refuses(
        &folder.write("cut.parquet", &table().to_parquet().unwrap()[..900]),
        "",
        "not a whole Parquet file",
    );
    refuses(&folder.write("table.csv", table().to_csv().unwrap()), "", "is CSV");
    refuses("-", &games(20), "no player has 11 games");
    refuses("-", &games(90).replace("Elo", "Age"), "90 that lack a rating");
}

#[test]
fn an_input_is_never_overwritten() {
    let folder = Folder::new();
    let (table, games) = (folder.table(|_| {}), folder.write("games.pgn", games(3)));
    assert_fails(
        &["lab", "classifier", &table, "-o", &folder.path("./table.parquet")],
        "",
        "is an input",
    );
    assert_fails(&["lab", "openings", &games, "-o", &games], "", "is an input");
}

#[test]
fn experiments_find_what_was_planted_and_resume() {
    let folder = Folder::new();
    let (table, out) = (folder.table(|_| {}), folder.path(""));
    let experiments = || lab(&["experiments", &table, "--trees", "20", "-o", &out], "").err;
    assert!(experiments().lines().count() > 80);
    let page = folder.read("README.md");
    assert!(page.contains("| 1 v 10 | 80 | 79.29 | 100.0 ± 0.0 | **+20.7** |"), "{page}");
    assert!(
        page.contains("| ten bins, 20 games |  | 25.1 | too few games |")
            && page.contains(r"\<Fish\>")
    );
    assert!(
        page.split("our rank").skip(1).all(|table| table
            .lines()
            .nth(2)
            .unwrap()
            .contains("`blunders`"))
    );
    for plot in page.lines().filter_map(|line| line.strip_prefix("![")?.split(['(', ')']).nth(1)) {
        assert!(folder.read(plot).starts_with("<svg"));
    }

    let mut journal: Value = serde_json::from_str(&folder.read("outcomes.json")).unwrap();
    journal["outcomes"].as_object_mut().unwrap().retain(|trial, _| !trial.contains("5 v 6 "));
    folder.write("outcomes.json", journal.to_string());
    folder.write("README.md", format!("My notes.\n\n{page}"));
    assert_eq!(experiments().lines().filter(|line| line.contains('±')).count(), 2);
    assert_eq!(folder.read("README.md"), format!("My notes.\n\n{page}"));
}

#[test]
fn experiments_start_from_games_and_keep_their_tables() {
    let folder = Folder::new();
    let (recent, out) = (
        folder.write("recent.pgn", games(60).replace("[White \"", "[White \"New ")),
        folder.path("out"),
    );
    assert_fails(
        &["lab", "experiments", "-", "--recent", &recent, "--recent-games", "9", "-o", &out],
        &games(90),
        "recent games: too few games",
    );

    let recent = folder.table(|_| {});
    lab(
        &["experiments", "-", "--recent", &recent, "--games", "70", "--trees", "5", "-o", &out],
        &games(90),
    );
    let page = folder.read("out/README.md");
    assert!(
        page.contains("**140 samples** of 12 players") && page.contains("## Recent games"),
        "{page}"
    );

    // Everyone in the older games also plays in the recent ones, so nobody is left to learn from.
    assert!(page.trim_end().ends_with("| too few games |"), "{page}");

    let again = folder.path("again");
    lab(
        &[
            "experiments",
            &folder.path("out/features.parquet"),
            "--recent",
            &recent,
            "--trees",
            "5",
            "-o",
            &again,
        ],
        "",
    );
    assert_eq!(folder.read("again/README.md"), page);
}

#[test]
fn the_shipped_page_follows_from_the_shipped_tables_and_outcomes() {
    let (folder, shipped) =
        (Folder::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../../research/rating-paper"));
    let [table, recent, page, outcomes] =
        ["features.parquet", "recent.parquet", "README.md", "outcomes.json"]
            .map(|name| folder.write(name, fs::read(shipped.join(name)).unwrap()));
    // Without an outcome for this very table, the command would start an hour's work.
    let args = ["lab", "experiments", &table, "--recent", &recent, "-o", &folder.path("")];
    let mut child = kempelen(&args).spawn().unwrap();
    let first_line = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(first_line.starts_with("The results are in"), "{first_line}");
    for (path, name) in [(page, "README.md"), (outcomes, "outcomes.json")] {
        assert_eq!(
            fs::read_to_string(path).unwrap(),
            fs::read_to_string(shipped.join(name)).unwrap()
        );
    }
}

#[test]
fn the_contest_judges_both_models_on_the_same_sides() {
    let renamed = |(copy, year)| {
        event_games()
            .concat()
            .replace("????.??.??", &format!("{year}.??.??"))
            .replace("[White \"", &format!("[White \"{copy}"))
            .replace("[Black \"", &format!("[Black \"{copy}"))
    };
    let (folder, pgn) =
        (Folder::new(), [("a", 2025), ("b", 2026), ("t", 2027)].map(renamed).concat());
    let games: Vec<_> =
        kempelen_games::Reader::from_text(&pgn).games().map(Result::unwrap).collect();
    let table = folder.table(|table| {
        // Features that tell nothing.
        let blank = table.rows[0].clone();
        let sides = games.iter().flat_map(|game| Color::ALL.map(|side| (game, side)));
        let row = |(game, side): (&kempelen_games::Game, Color)| {
            let (player, opponent) = (game.players[side].clone(), game.players[!side].name.clone());
            FeatureRow { side, name: player.name, opponent, rating: player.rating, ..blank.clone() }
        };
        table.rows = sides.map(row).collect();
    });
    let out =
        lab(&["evaluate", "paper", "-", "--no-engine", "--table", &table, "--player", "t*"], &pgn)
            .out;
    assert!(
        out.contains("| 1 v 10 | 18 | 50.0 ±") && out.contains("| ten bins | 90 | 10.0 ±"),
        "{out}"
    );
    let ours = out.lines().nth(2).unwrap().split(" | ").nth(3).unwrap();
    assert!(ours.split(' ').next().unwrap().parse::<f64>().unwrap() > 60.0, "{out}");
    let args = ["lab", "evaluate", "paper", "-", "--no-engine", "--table", &table];
    assert_fails(&args, &pgn, "games of others to learn from");
}

/// They learned two bins from every third row of `table`.
#[test]
fn classifiers_stored_in_format_1_still_open() {
    let folder = Folder::new();
    let table = folder.table(|_| {});
    for kind in ["forest", "svm"] {
        let file = format!("{}/../kempelen/tests/stored/{kind}-1.bins", env!("CARGO_MANIFEST_DIR"));
        let document = classify(&table, &file, ["P0", "P39"]);
        let placed =
            list(&document, "players").iter().map(|p| format!("{} {}", p["name"], p["bin"]));
        assert_eq!(placed.collect::<Vec<_>>(), [r#""P39" 2"#, r#""P0" 1"#]);
    }
}
