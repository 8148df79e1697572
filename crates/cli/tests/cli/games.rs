use serde_json::json;

use crate::*;

const THREE: &str = r#"[White "Alder"] [Black "=1+1"] [WhiteElo "1500"] [Date "2024.03.15"]
[TimeControl "900+10"] [Site "lichess.org"]
1. e4 {[%clk 0:15:07]} e5 2. Nf3 {[%clk 0:15:04.5]} 1-0

[White "Birch"] 1. e4 e5 2. Qh8 *

[White "Cedar"] 1. d4 *"#;

#[test]
fn json_has_the_promised_fields() {
    let document = json(&["games", "-", "--no-engine"], THREE);
    let [first, third] = list(&document, "games") else { panic!("{document}") };
    let promised = json!({
        "index": 1, "white": "Alder", "black": "=1+1", "white_elo": 1500, "black_elo": null,
        "result": "1-0", "date": "2024-03-15", "time_control": "900+10",
        "moves": ["e2e4", "e7e5", "g1f3"], "clocks": [907, null, 904.5],
        "pool": "lichess", "pool_assumed": false, "speed": "rapid",
    });
    promised.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&first[key], value));
    assert_eq!([&third["index"], &third["clocks"]], [&json!(3), &json!(null)]);

    let [skipped] = list(&document, "skipped") else { panic!("{document}") };
    assert_eq!([&skipped["index"], &skipped["line"]], [2, 5]);
    assert!(skipped["reason"].as_str().unwrap().contains("2. Qh8"));
}

#[test]
fn a_skipped_game_is_reported_and_is_no_failure() {
    let done = run(&["games", "-"], THREE);
    assert_eq!(done.status, 0);
    assert!(done.err.contains("2. Qh8") && done.out.contains("Cedar"));
    assert!(done.out.contains("fide?"), "{}", done.out);
}

#[test]
fn names_stay_text_in_a_spreadsheet_and_a_terminal() {
    for command in ["games", "rate", "screen", "predict"] {
        let csv = run(&[command, "-", "--no-engine", "--format", "csv"], THREE).out;
        assert!(csv.contains("'=1+1") && !csv.contains(",=") && !csv.contains("\n="), "{csv}");
        let table = run(&[command, "-", "--no-engine"], "[White \"A\u{9b}2J\u{1b}[2J\"] 1. e4 *");
        assert!(table.out.contains("2J") && !table.out.contains(['\u{1b}', '\u{9b}']));
    }
}

#[test]
fn exit_statuses() {
    let nothing = run(&["games", "-"], "");
    assert!(nothing.status == 1 && nothing.err.contains("no games were found"));
    assert_fails(&["screen", "-"], "", "no games were found");
    assert_fails(&["games", "missing.pgn"], "", "missing.pgn");
    assert_eq!(run(&["games"], "").status, 2);
    assert_eq!(run(&["rate", "-", "--pool", "moon"], "").status, 2);
}

#[test]
fn a_damaged_file_fails_the_run_but_the_list_is_whole() {
    let folder = tempfile::tempdir().unwrap();
    let cut = folder.path().join("cut.pgn.gz");
    fs::write(&cut, b"\x1f\x8b\x08\x00\x00").unwrap();
    let done = run(&["games", cut.to_str().unwrap(), "-", "--format", "json"], THREE);
    assert!(done.status == 1 && done.err.contains("cut.pgn.gz"));
    assert_eq!(list(&serde_json::from_str(&done.out).unwrap(), "games").len(), 2);
    assert_fails(&["rate", cut.to_str().unwrap(), "-"], THREE, "cut.pgn.gz");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    for format in ["table", "json", "csv"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let done = kempelen(&["games", EVENT, "--format", format]).stdout(writer).output().unwrap();
        assert!(done.status.success() && done.stderr.is_empty());
    }
}
