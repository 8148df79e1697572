//! Input past each limit, and writes that fail. A shell's `ulimit` sets the caps.

use std::fs::File;

use crate::{stand_in::StandIn, *};

/// 400 MB of memory, and ten seconds of the processor's time, which other work does not use up.
const CAPS: &str = "ulimit -d 400000; ulimit -t 10";
/// A write beyond the first 512 bytes of a file fails, as on a full disk.
const FULL: &str = "trap '' XFSZ; ulimit -f 1";
/// The same write kills the process.
const KILL: &str = "ulimit -c 0; ulimit -f 1";

impl Sandbox {
    /// The status is `None` if a signal ended it.
    fn under(&self, setup: &str, line: &str) -> (Option<i32>, String) {
        let (program, scratch) = (env!("CARGO_BIN_EXE_kempelen"), env!("CARGO_TARGET_TMPDIR"));
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &format!("{setup}; exec \"$0\" {line}"), program])
            .current_dir(&self.directory);
        let output = shell.env("XDG_CACHE_HOME", scratch).envs(self.env.clone()).output().unwrap();
        (output.status.code(), String::from_utf8_lossy(&output.stderr).into())
    }
}

#[test]
fn a_game_past_a_limit_is_skipped_and_its_neighbours_are_read() {
    let tags: String = (0..600).map(|tag| format!("[Tag{tag} \"x\"]\n")).collect();
    for (game, cause) in [
        (format!("[Event \"{}\"]\n\n1. e4 *", "x".repeat(20_000)), "longer than 16384 bytes"),
        (format!("[Event \"a\"]\n{tags}\n1. e4 *"), "500 tags"),
        (
            format!("[Event \"a\"]\n\n1. e4 {{{}}} *", "x ".repeat(20 << 20)),
            "longer than 1048576 bytes",
        ),
        (
            format!("[Event \"a\"]\n\n1. e4 {} *", "(1. d4 ".repeat(1 << 20)),
            "longer than 1048576 bytes",
        ),
        (format!("[Event \"a\"]\n\n{}*", "Nf3 Nf6 Ng1 Ng8 ".repeat(5001)), "plies"),
    ] {
        let sandbox = Sandbox::with(&[(
            "games.pgn",
            &format!("{}{game}\n\n{}", event_games()[0], event_games()[1]),
        )]);
        let (status, told) = sandbox.under(CAPS, "games games.pgn --format jsonl > list");
        assert!(status == Some(0) && told.contains(cause), "{cause}: {told}");
        assert_eq!(sandbox.text("list").lines().count(), 2, "{cause}");
    }
}

#[test]
fn the_deepest_nesting_and_the_longest_game_within_the_limits_are_screened() {
    let nested = format!("1. e4 {}{} e5 *", "(1. d4 ".repeat(100_000), ")".repeat(100_000));
    let long = format!("{}*", "Nf3 Nf6 Ng1 Ng8 ".repeat(5000));
    let sandbox = Sandbox::with(&[("nested.pgn", &nested), ("long.pgn", &long)]);
    // Writing these out again, as a screen does, takes them past the limits.
    let tags: String = (0..499).map(|tag| format!("[Tag{tag} \"x\"]\n")).collect();
    sandbox.write("tags.pgn", format!("{tags}[Path \"{}\"]\n1. e4 1-0", r"\x".repeat(7000)));
    let (status, told) = sandbox.under(
        CAPS,
        "screen long.pgn nested.pgn tags.pgn --book nested.pgn --no-engine --threads 1",
    );
    assert!(status == Some(0) && !told.contains("skipped"), "{told}");
}

#[test]
fn a_file_that_unpacks_without_end_is_refused() {
    let frame = zstd::encode_all(&vec![b' '; 16 << 20][..], 1).unwrap();
    let bomb = frame.repeat(1000);
    let sandbox = Sandbox::with(&[]);
    sandbox.write("twice.zst", zstd::encode_all(&bomb[..], 1).unwrap());
    sandbox.write("once.zst", bomb);
    for input in ["once.zst", "- < twice.zst"] {
        let (status, told) = sandbox.under(CAPS, &format!("games {input}"));
        assert!(status == Some(1) && told.contains("over 200 times its size"), "{told}");
    }
}

#[test]
fn a_huge_model_calibration_or_book_is_refused_unread() {
    let sandbox = Sandbox::with(&[("game.pgn", &event_games()[0])]);
    File::create(sandbox.directory.path().join("huge.bin")).unwrap().set_len(2 << 30).unwrap();
    for option in ["--model", "--calibration", "--book", "--ratings"] {
        let (status, told) = sandbox
            .under(CAPS, &format!("screen game.pgn --no-engine --threads 1 {option} huge.bin"));
        let cause = if option == "--ratings" { "neither text" } else { "larger than" };
        assert!(status == Some(1) && told.contains(cause), "{option}: {told}");
    }
}

#[test]
fn a_full_disk_or_a_kill_within_any_write_leaves_the_file_as_it_was() {
    let sites = StandIn::start();
    sites.set_games("lichess:alder", &fetch::online(fetch::LICHESS, 3));
    let mut sandbox = Sandbox::with(&[("1.pgn", &round(1))]);
    sandbox.env = sites.env().map(|(name, value)| (name.into(), value.into())).into();
    for (file, first, second) in [
        ("out.html", "rate 1.pgn --no-engine --report out.html", "--player 'A*'"),
        ("out.pgn", "screen 1.pgn --no-engine --annotate out.pgn", "--player 'A*'"),
        ("out.csv", "features 1.pgn --no-engine -o out.csv", "--pool lichess"),
        ("out.parquet", "features 1.pgn --no-engine -o out.parquet", "--pool lichess"),
        ("shard.parquet", "evidence 1.pgn --no-engine -o shard.parquet", "--pool lichess"),
        ("alder.pgn", "fetch lichess:alder -o alder.pgn --max 1", "--max 3"),
    ] {
        sandbox.run(first);
        let (before, files) = (sandbox.bytes(file), sandbox.files());
        let (status, told) = sandbox.under(FULL, &format!("{first} {second}"));
        assert!(status == Some(1) && told.contains(file), "{told}");
        assert_eq!(sandbox.under(KILL, &format!("{first} {second}")).0, None, "{file}");
        assert!(sandbox.bytes(file) == before, "{file}");
        assert_eq!(sandbox.files(), files);
    }
}

#[test]
fn a_casebook_and_a_cache_outlive_a_full_disk_or_a_kill_at_any_page() {
    let sandbox = Sandbox::with(&[("1.pgn", &event_games()[0]), ("2.pgn", &event_games()[1])]);
    let expected = sandbox.run("rate 1.pgn 2.pgn").out;
    sandbox.run("rate 1.pgn --casebook book");
    let stored = sandbox.bytes("book");
    for blocks in [1, 20, stored.len() / 512 + 8] {
        for setup in ["trap '' XFSZ", "ulimit -c 0"] {
            sandbox.write("book", &stored);
            let setup = format!("{setup}; ulimit -f {blocks}");
            assert_ne!(
                sandbox.under(&setup, "screen 2.pgn --casebook book --no-engine --no-cache").0,
                Some(0),
                "{setup}"
            );
            assert_eq!(sandbox.run("rate 2.pgn --casebook book").out, expected, "{setup}");
        }
    }
    for setup in ["trap '' XFSZ; ulimit -f 200", "ulimit -c 0; ulimit -f 200"] {
        assert_ne!(sandbox.under(setup, "rate 1.pgn 2.pgn --cache cache").0, Some(0), "{setup}");
    }
    assert_eq!(sandbox.run("rate 1.pgn 2.pgn --cache cache").out, expected);
}

#[test]
fn a_default_cache_that_is_damaged_unwritable_or_full_costs_no_result() {
    let sandbox = Sandbox::with(&[("1.pgn", &event_games()[0]), ("file", "")]);
    let rate = |setup: &str| sandbox.under(setup, "rate 1.pgn --format csv | cat > out.csv");
    let expected = sandbox.run("rate 1.pgn --format csv").out;
    let assert_survives = |setup: &str| {
        let (_, told) = rate(setup);
        assert!(told.contains("warning") && told.contains("cache"), "{setup}: {told}");
        assert_eq!(sandbox.text("out.csv"), expected, "{setup}");
    };
    // Permissions would not hold root back, but a file in the folder's place does.
    assert_survives("export XDG_CACHE_HOME=$PWD/file");
    assert_survives("export XDG_CACHE_HOME=$PWD; trap '' XFSZ; ulimit -f 200");

    rate("export XDG_CACHE_HOME=$PWD");
    let mut cache = sandbox.bytes("kempelen/analysis.sqlite");
    cache[4096..].fill(0xAB);
    sandbox.write("kempelen/analysis.sqlite", cache);
    assert_survives("export XDG_CACHE_HOME=$PWD");
    sandbox.fails("rate 1.pgn --cache kempelen", "safe to delete");
}

#[test]
fn a_closed_pipe_is_no_error_and_a_full_one_is() {
    let sandbox = Sandbox::with(&[("1.pgn", &round(1))]);
    sandbox.run("evidence 1.pgn --no-engine -o 1.parquet");
    sandbox.run("casebook add book 1.pgn");
    for line in [
        "games 1.pgn",
        "screen 1.pgn --no-engine",
        "merge 1.parquet",
        "predict 1.pgn --no-engine",
        "casebook export book",
        "completions bash",
    ] {
        let mut child = sandbox.start(line);
        drop(child.stdout.take());
        let done = finish(child);
        assert!(done.status == 0 && !done.err.contains("error"), "{line}: {}", done.err);
        let (status, told) = sandbox.under(":", &format!("{line} > /dev/full"));
        assert!(status == Some(1) && told.contains("No space left"), "{line}: {told}");
    }
}
