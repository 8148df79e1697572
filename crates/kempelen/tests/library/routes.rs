//! Files at once, a casebook by rounds, shards, parts and triage, each against one run.

use kempelen::{Effort, Level, report::PartialScreen, store::Share, write_evidence};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};

use crate::*;

/// Online and over the board, with a duplicate, a broken game, a second spelling and a nameless side.
fn mixed_games() -> Vec<String> {
    let mut games = event_games()[..16].to_vec();
    for game in &mut games[..9] {
        *game = game.replace("Over the board", "lichess.org");
    }
    games[10] = games[10].replace("[Result", "[WhiteFideId \"77\"]\n[Result");
    games[11] = games[11].replace("[White \"", "[White \"?\"]\n[Was \"");
    games[5] = games[5].replace("Alder, Ann", "ALDER,ANN");
    games.insert(4, "[Event \"Broken\"]\n\n1. e4 Ke7 *\n\n".into());
    games.push(games[1].clone());
    games
}

fn split(games: &[String], rng: &mut StdRng) -> Vec<String> {
    let (mut rest, mut parts) = (games, Vec::new());
    while !rest.is_empty() {
        parts.push(rest.split_off(..rng.random_range(1..=rest.len())).unwrap().concat());
    }
    parts
}

fn shards(
    analyst: &Analyst,
    texts: &[String],
    folder: &Folder,
    parts: Option<u16>,
) -> Vec<PathBuf> {
    let shard = |(number, text): (usize, &String)| {
        let path = folder.path(&format!("{number:02}.parquet"));
        write_evidence(analyst, &Input::text(text).allow_empty(true), &path, parts)
            .map(|()| path)
            .unwrap()
    };
    texts.iter().enumerate().map(shard).collect()
}

/// The named players' rows, without the games' numbers, which follow the order of the input.
fn figures(analyst: &Analyst, store: &Store) -> Vec<Value> {
    fn forget_numbers(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(forget_numbers),
            Value::Object(fields) => {
                fields.remove("index");
                fields.values_mut().for_each(forget_numbers);
            }
            _ => {}
        }
    }
    let results = [json(analyst.screen(store, &with_history())), json(analyst.rate(store, &all()))];
    let mut rows =
        Vec::from_iter(results.iter().flat_map(|document| list(document, "players")).cloned());
    rows.retain(|row| !row["name"].as_str().unwrap().starts_with('?'));
    rows.iter_mut().for_each(forget_numbers);
    rows
}

fn assert_all_routes_agree(
    builder: AnalystBuilder,
    mut games: Vec<String>,
    trials: u64,
) -> Vec<Value> {
    let expected = figures(&builder.clone().build().unwrap(), &store(&games.concat()));
    for seed in 0..trials {
        let (mut rng, folder) = (StdRng::seed_from_u64(seed), Folder::new());
        games.shuffle(&mut rng);
        let (texts, analyst) = (
            split(&games, &mut rng),
            builder.clone().threads(rng.random_range(1..=4)).build().unwrap(),
        );

        let files = texts
            .iter()
            .enumerate()
            .map(|(number, text)| folder.write(&format!("{number}.pgn"), text));
        assert_eq!(
            figures(&analyst, &store_of(Input::files(files))),
            expected,
            "files, seed {seed}"
        );

        for text in &texts {
            let mut book = folder.book();
            book.add(Input::text(text).allow_empty(true)).unwrap();
            analyst.screen(&book, &all()).unwrap();
        }
        assert_eq!(figures(&analyst, &folder.book()), expected, "casebook, seed {seed}");

        let merged = store_of(Input::shards(shards(&analyst, &texts, &folder, None)));
        assert_eq!(figures(&analyst, &merged), expected, "shards, seed {seed}");
    }
    expected
}

#[test]
fn any_split_order_thread_count_and_route_gives_the_same_figures() {
    let mut games = mixed_games();
    // A snapshot of a game in progress, and a player under an initial.
    games.push(cut(&games[13], 15, "*"));
    games[15..17].iter_mut().for_each(|game| *game = game.replace("Birch, Ben", "Birch, B."));
    assert!(assert_all_routes_agree(Analyst::builder(), games, 3).len() > 30);
}

#[test]
fn with_an_engine_too() {
    let mut games =
        Vec::from_iter(games_of(HELPED)[..4].iter().map(|game| cut(game, 19, "1/2-1/2")));
    games.push(games[0].clone());
    let rows = assert_all_routes_agree(stockfish(), games, 2);
    assert!(rows.iter().any(|row| row["closer_look"] == true));
}

#[test]
fn shards_in_order_give_the_very_answer_of_one_run_and_need_no_analysis() {
    let (games, warnings) = (mixed_games(), Arc::new(Warnings::default()));
    let analyst = Analyst::builder().progress(warnings.clone()).build().unwrap();
    let folder = Folder::new();
    let list = folder.write("list.csv", "Name,Rating,Junior\nBirch Ben,1500,yes");
    let paths = shards(&analyst, &split(&games, &mut StdRng::seed_from_u64(8)), &folder, None);
    let screen =
        |input: Input| json(analyst.screen(&store_of(input.ratings(&list)), &with_history()));
    assert_eq!(screen(Input::shards(paths)), screen(Input::text(games.concat())));
    assert_eq!(*warnings.0.lock().unwrap(), "");
}

#[test]
fn parts_are_merged_apart_and_together_list_everyone_once() {
    let (games, folder) = (mixed_games(), Folder::new());
    shards(&QUICK, &[games[..7].concat(), games[7..].concat()], &folder, Some(3));
    let lines =
        |input| written(&QUICK.screen(&store_of(input), &all()).unwrap(), Format::JsonLines);
    let parts = [1, 2, 3].map(|part| folder.path(&format!("part-{part}")));
    let (apart, whole) = (
        parts.each_ref().map(|part| lines(Input::shards([part]))).concat(),
        lines(Input::text(games.concat())),
    );
    let [apart, whole] = [&apart, &whole].map(|text| {
        let mut lines = Vec::from_iter(text.lines());
        lines.sort_unstable();
        lines
    });
    assert_eq!(apart, whole);
    assert_fails(
        Store::temporary().unwrap().add(Input::shards(parts)),
        "merge each part by itself",
    );

    let board = Folder::new();
    shards(&QUICK, &event_games()[..1], &board, Some(2));
    assert_eq!(lines(Input::shards([board.path("part-2")])), "");
}

#[test]
fn shares_are_joined_into_one_screen_whose_whole_field_decides_whether_many_are_flagged() {
    let (store, folder) = (store(&mixed_games().concat()), Folder::new());
    let joined = |are_flagged: bool| {
        let files = Vec::from_iter((0..3).map(|place| {
            let (mut options, file) = (all(), folder.path(&place.to_string()));
            options.scope.share = Some(Share::Even { place, of: 3.try_into().unwrap() });
            let mut screen = QUICK.screen(&store, &options).unwrap();
            for player in screen.players.iter_mut().filter(|_| are_flagged) {
                (player.findings.level, player.findings.p_value) = (Level::Watch, Some(0.005));
            }
            PartialScreen::of(&screen).save(&file).map(|()| file).unwrap()
        }));
        let output = folder.path("players.jsonl");
        let basis = PartialScreen::load(&files).unwrap().finish(&output).unwrap();
        (fs::read_to_string(output).unwrap(), basis.notes)
    };
    assert_eq!(joined(false).0, written(&QUICK.screen(&store, &all()).unwrap(), Format::JsonLines));

    let (lines, notes) = joined(true);
    assert!(notes[0].contains("the input is probably wrong"), "{notes:?}");
    let level = |line| serde_json::from_str::<Value>(line).unwrap()["level"].clone();
    assert!(lines.lines().all(|line| level(line) == "not-measured"));
}

#[test]
fn evidence_of_another_kind_is_made_again() {
    let (games, folder, warnings) =
        (games_of(HELPED)[..1].to_vec(), Folder::new(), Arc::new(Warnings::default()));
    let analyst = stockfish().progress(warnings.clone()).build().unwrap();
    let merged =
        analyst.screen(&store_of(Input::shards(shards(&QUICK, &games, &folder, None))), &all());
    assert_eq!(json(merged), json(STOCKFISH.screen(&store(&games[0]), &all())));
    assert!(warnings.0.lock().unwrap().contains("analysed again"));
}

#[test]
fn triage_gives_the_engines_figures_to_those_in_doubt_and_quick_ones_to_the_rest() {
    let store = store(&games_of(HELPED).concat());
    let screen = |effort, triage| {
        let mut options = all();
        (options.screen.effort, options.screen.triage) = (effort, triage);
        json(STOCKFISH.screen(&store, &options))
    };
    let (quick, standard) = (screen(Effort::Quick, None), screen(Effort::Standard, None));
    let limit = 1.01 * number(&player(&quick, HELPED)["p_value"]);
    let triaged = screen(Effort::Standard, Some(limit as f32));
    for first in list(&quick, "players") {
        let name = first["name"].as_str().unwrap();
        let in_doubt = first["p_value"].as_f64().is_some_and(|p_value| p_value < limit);
        // Good results and the lot also bring the engine.
        let own = player(&triaged, name);
        assert!(own == player(&standard, name) || !in_doubt && own == first, "{name}");
    }
    assert_eq!(player(&triaged, HELPED)["effort"], "standard");
    assert!(list(&triaged, "players").iter().any(|player| player["effort"] == "quick"));
}

#[test]
fn a_damaged_shard_is_refused_or_gives_the_same_answer() {
    let folder = Folder::new();
    let merge = |path: PathBuf| {
        let mut store = Store::temporary()?;
        store.add(Input::shards([path]))?;
        QUICK.screen(&store, &all()).map(|screen| screen.players)
    };
    let path = shards(&QUICK, &event_games()[..1], &folder, None).remove(0);
    let (sound, expected) = (fs::read(&path).unwrap(), merge(path).unwrap());
    assert_fails(merge(folder.write("1.pgn", round(1))), "`kempelen evidence`");
    let mut rng = StdRng::seed_from_u64(9);
    for trial in 0..40 {
        let (mut bytes, at) = (sound.clone(), rng.random_range(0..sound.len()));
        if trial % 8 == 0 {
            bytes.truncate(at)
        } else {
            bytes[at] ^= 1 << rng.random_range(0..8)
        }
        assert!(
            merge(folder.write("damaged.parquet", bytes))
                .ok()
                .is_none_or(|players| players == expected),
            "at {at}"
        );
    }
}

/// No shell on Windows does it.
#[test]
fn a_wildcard_stands_for_the_files_that_it_fits() {
    let folder = Folder::new();
    for (name, number) in [("round-2.pgn", 2), ("Round-1.PGN", 1), ("other.pgn", 3)] {
        folder.write(name, round(number));
    }
    let add = |pattern| Store::temporary().unwrap().add(Input::files([folder.path(pattern)]));
    assert_eq!(["round-*.pgn", "round-?.*"].map(|pattern| add(pattern).unwrap().new), [10, 10]);
    assert_fails(add("runde-*.pgn"), "no file has such a name");
}
