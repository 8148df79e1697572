use std::{collections::BTreeSet, process::Command};

use crate::run;

/// The replies, without those that only repeat the move.
fn talk(requests: &str) -> Vec<String> {
    let done = run(&["uci"], requests);
    assert_eq!((done.status, done.err.as_str()), (0, ""));
    done.out.lines().filter(|line| !line.starts_with("info depth")).map(Into::into).collect()
}

#[test]
fn python_chess_plays_whole_games_against_it() {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
    let mut python = Command::new(format!("{root}/target/python/bin/python"));
    python.args([&format!("{root}/crates/cli/tests/sparring.py"), env!("CARGO_BIN_EXE_kempelen")]);
    let output = python.output().expect("scripts/need-python installs python-chess");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn a_move_is_held_until_its_stop_or_ponderhit_and_isready_is_answered_meanwhile() {
    let first_words =
        |requests| talk(requests).iter().map(|line| &line[..4]).collect::<Vec<_>>().join(" ");
    assert_eq!(
        first_words("go infinite\nisready\nponderhit\nisready\nstop\nstop\nisready\n"),
        "read read best read"
    );
    assert_eq!(
        first_words("go ponder wtime 100 btime -5\nisready\nponderhit\nstop\n"),
        "read best"
    );
    assert_eq!(first_words("go infinite\ngo movetime 1\nquit\ngo\n"), "best best");
    assert_eq!(
        first_words("\u{feff}joho \t isready\r\n\r\ndebug on\nregister later\nstop\n"),
        "read"
    );
}

#[test]
fn a_position_that_cannot_be_played_gets_its_cause_and_the_null_move() {
    for (position, cause) in [
        ("startpos moves e2e4 e2e4", "e2e4 is no legal move"),
        ("fen 8/8/8 w", "FEN cannot be read"),
        ("fen 8/8/8/8/8/8/8/8 w - - 0 1", "illegal position"),
        ("", "neither"),
        ("startpos moves f2f3 e7e5 g2g4 d8h4", "there is no legal move"),
    ] {
        let replies = talk(&format!("position startpos\nposition {position}\ngo\n"));
        assert!(replies[0].starts_with("info string") && replies[0].contains(cause), "{replies:?}");
        assert_eq!(replies.last().unwrap(), "bestmove 0000");
    }
}

#[test]
fn the_options_that_programs_set_by_default_are_offered_and_accepted() {
    let offers = talk("uci\n").concat();
    for name in ["Threads", "Hash", "Move Overhead"] {
        assert!(offers.contains(&format!("option name {name} type spin")));
        assert_eq!(talk(&format!("setoption name {name} value 100\nisready\n")), ["readyok"]);
    }
}

#[test]
fn searchmoves_binds_and_castling_is_written_as_the_variant_asks() {
    let castle = "position fen 4k3/8/8/8/8/8/8/4K2R w K - 0 1\ngo searchmoves e1g1 a1a8 depth 3\n";
    let replies = talk(&format!("{castle}setoption name uci_chess960 value TRUE\n{castle}"));
    assert_eq!(replies, ["bestmove e1g1", "bestmove e1h1"]);
}

#[test]
fn a_board_editors_position_is_played_without_its_stale_castling() {
    let stale = format!(
        "position fen 4k3/8/8/8/8/8/8/R2K3R w KQkq - 0 1\n{}",
        "go searchmoves d1a1 d1h1 d1d2\n".repeat(9)
    );
    assert_eq!(talk(&stale), ["bestmove d1d2"; 9]);
    let queens =
        "position fen rnbqkbnr/pppppppp/8/8/8/3Q4/PPPPPPPP/RNBQKBNR w KQkq\ngo searchmoves d3h7\n";
    assert_eq!(
        run(&["uci"], queens).out,
        "info depth 1 nodes 1 score cp 900 pv d3h7\nbestmove d3h7\n"
    );
}

#[test]
fn moves_vary_unless_a_seed_or_full_strength_fixes_them() {
    let moves = |option: &str| {
        let replies = talk(&format!("setoption name {option}\n{}", "go\n".repeat(60)));
        BTreeSet::from_iter(replies).len()
    };
    assert!(moves("UCI_Elo value 99999") > 1);
    assert_eq!([moves("Seed value 7"), moves("UCI_LimitStrength value false")], [1, 1]);
    let replies =
        talk("setoption name Generator value no  such file\nsetoption name Pool value ecf\ngo\n");
    assert!(replies[0].contains("no  such file") && replies[1].contains("lichess, chesscom, fide"));
    assert_ne!(replies[2], "bestmove 0000");
}
