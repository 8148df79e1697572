//! `forms/` holds the same three games written in many ways, and `odd/` games that differ.

use std::fs::read_to_string;

use kempelen_games::{Reader, shakmaty::Color};
use serde_json::Value;

use crate::{Found, fixture};

fn rows(name: &str) -> Vec<Vec<String>> {
    let table = read_to_string(fixture(name)).unwrap();
    table.lines().skip(1).map(|row| row.split('\t').map(str::to_owned).collect()).collect()
}

fn odd(name: &str) -> Found {
    Found::at(&fixture(&format!("odd/{name}.pgn")))
}

#[test]
fn every_form_reads_as_the_clean_file() {
    let expected: Vec<Value> =
        serde_json::from_str(&read_to_string(fixture("forms/expected.json")).unwrap()).unwrap();
    let mut forms = rows("forms/MANIFEST.tsv");
    forms.push(["clean.pgn", "", "-"].map(str::to_owned).into());
    for row in forms {
        let (file, loose) = (&row[0], row[2].as_str());
        let found = Found::at(&fixture(&format!("forms/{file}")));
        assert_eq!(found.counts(), (3, 0), "{file}");
        let warns = ["title-line.pgn", "missing-result-token.pgn"].contains(&file.as_str());
        assert_eq!(found.warnings.len(), usize::from(warns), "{:?}", found.warnings);
        for (game, due) in found.games.iter().zip(&expected) {
            let due = |name: &str| due[name].as_str().unwrap();
            for (player, side) in game.players.iter().zip(["White", "Black"]) {
                let rated = loose != "elo" || !player.name.starts_with("Alder");
                let rating = due(&format!("{side}Elo")).parse().ok().filter(|_| rated);
                assert_eq!((player.name.as_str(), player.rating), (due(side), rating), "{file}");
            }
            assert_eq!(game.result.unwrap().to_string(), due("Result"), "{file}");
            assert_eq!(game.uci_moves().join(" "), due("uci"), "{file}");
            assert_eq!(game.time_control.unwrap().to_string(), due("TimeControl"), "{file}");
            let date = (loose != "date").then(|| due("Date").replace('.', "-"));
            assert_eq!(game.date.unwrap().iso(), date, "{file}");
            assert_eq!(game.clocks.len(), game.moves.len(), "{file}");
            for (clock, due) in game.clocks.iter().zip(due("clock_seconds").split(' ')) {
                assert!(
                    clock.map_or(loose == "clocks", |c| (c as u32).to_string() == due),
                    "{file}"
                );
            }
        }
    }
}

#[test]
fn odd_files_give_the_expected_counts() {
    for row in rows("odd/expected.tsv") {
        let counts = Found::at(&fixture(&format!("odd/{}", row[0]))).counts();
        assert_eq!(counts, (row[1].parse().unwrap(), row[2].parse().unwrap()), "{}", row[0]);
    }
}

#[test]
fn a_skipped_game_has_its_place_and_reason() {
    for (name, index, line, reason) in [
        ("illegal-move-game2", 2, 71, "12. Qh8 is not a legal move"),
        ("unreadable-move-game2", 2, 91, "37... Bg9 cannot be read"),
        ("null-move", 2, 90, "36. -- is a null move"),
        ("crazyhouse", 2, 52, "variant Crazyhouse"),
        ("forfeit-plus-minus", 2, 52, "forfeit win for White"),
        ("forfeit-tags-only", 2, 52, "no moves"),
        ("double-forfeit", 2, 52, "double forfeit"),
        ("truncated-last-game", 3, 123, "cut short: 25. a"),
        ("duplicate-game", 4, 136, "duplicate of game 1"),
    ] {
        let skipped = &odd(name).skipped[0];
        assert_eq!((skipped.index, skipped.line), (index, line), "{skipped}");
        assert!(skipped.file.contains(name) && skipped.reason.contains(reason), "{skipped}");
    }
}

#[test]
fn repairs_come_with_a_warning() {
    let found = odd("dgt-trailing-king-move");
    found.assert_warns("38. Ke4");
    assert_eq!((found.games[2].moves.len(), found.games[2].clocks.len()), (74, 74));

    let found = odd("result-mismatch");
    found.assert_warns("using 0-1");
    assert_eq!(found.games[1].result.unwrap().winner(), Some(Color::Black));

    odd("empty").assert_warns("no games were found");
}

#[test]
fn other_starting_positions_are_read() {
    let games = odd("chess960").games;
    assert_eq!((games[0].is_chess960(), games[1].is_chess960()), (false, true));
    assert_eq!(games[1].uci_moves()[4..6], ["e1g1", "e8d8"]);
    assert_eq!(games[1].moves.len(), 61);

    let game = &odd("from-fen").games[1];
    assert_eq!((game.moves.len(), game.mover(0), game.clocks[0]), (53, Color::Black, Some(873.0)));
    assert_eq!((game.clock_before(0), game.clock_before(2)), (None, Some(873.0)));
}

#[test]
fn berserk_halves_the_clock_and_forgoes_the_increment() {
    let game = &odd("berserk").games[1];
    assert_eq!((game.is_berserk(Color::White), game.is_berserk(Color::Black)), (true, false));
    assert_eq!([0, 1].map(|ply| game.clock_before(ply).unwrap()), [450.0, 900.0]);
    assert_eq!([0, 1, 2].map(|ply| game.time_spent(ply).unwrap()), [0.0, 6.0, 2.0]);
}

#[test]
fn names_are_kept_as_written() {
    assert_eq!(odd("escaped-quote").games[0].players.black.name, "Birch, Ben \"Blitz\" Jr");
    assert_eq!(odd("name-script").games[0].players.black.name, "<script>alert(1)</script>");
}

#[test]
fn a_legacy_encoding_needs_its_name() {
    odd("windows-1252-name").assert_warns("--encoding");
    let latin = |name| {
        let reader = Reader::open(&[fixture(name)]).unwrap();
        Found::by(reader.encoding("windows-1252".parse().unwrap()))
    };
    let found = latin("odd/windows-1252-name.pgn");
    assert_eq!(found.games[0].players.black.name, "Bjørk, Zoë Š.");
    assert!(found.warnings.is_empty());
    assert_eq!(latin("forms/utf16le-bom.pgn").counts(), (3, 0), "a byte order mark comes first");
}
