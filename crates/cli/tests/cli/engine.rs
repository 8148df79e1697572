//! What happens to engines and to their work when things go wrong.

use std::{thread, time::Duration};

use tempfile::{TempDir, tempdir};

use crate::*;

/// Stockfish behind a script that logs its searches, and hangs at the 30th while `hang` exists.
fn logging_engine() -> TempDir {
    let folder = tempdir().unwrap();
    let real = kempelen_engine::find_stockfish().expect("these tests need Stockfish");
    let script = format!(
        "#!/bin/sh\ncd '{}'\nwhile read -r line; do
           case $line in go*) echo >> searches; n=$((n + 1))
             if [ $n = 30 ] && [ -e hang ]; then sleep 600 & echo $! > sleeper; wait; fi;;
           esac; echo \"$line\"
         done | '{}'",
        folder.path().display(),
        real.display()
    );
    install(folder.path(), &script);
    folder
}

/// Players from 2000 would be searched five times as long.
fn club_games() -> String {
    event_games()[..2].concat().replace("Elo \"2", "Elo \"1")
}

fn eventually<T>(mut check: impl FnMut() -> Option<T>) -> T {
    let tries = (0..1200).inspect(|_| thread::sleep(Duration::from_millis(25)));
    tries.into_iter().find_map(|_| check()).expect("it never happened")
}

fn searches(folder: &Path) -> usize {
    let count = fs::read(folder.join("searches")).unwrap_or_default().len();
    fs::write(folder.join("searches"), "").unwrap();
    count
}

#[test]
fn a_kill_leaves_no_engine_behind_and_the_next_run_resumes() {
    let scratch = logging_engine();
    let folder = scratch.path();
    fs::write(folder.join("games.pgn"), club_games()).unwrap();
    let screen = |cache: &str| {
        let mut command = kempelen(&["screen", "games.pgn", "--engine", "./engine", "--threads=1"]);
        command.arg(cache).current_dir(folder).spawn().unwrap()
    };
    let expected = screen("--no-cache").wait_with_output().unwrap();
    let in_full = searches(folder);
    assert!(expected.status.success());

    fs::write(folder.join("hang"), "").unwrap();
    let mut victim = screen("--cache=cache");
    let sleeper: u32 =
        eventually(|| fs::read_to_string(folder.join("sleeper")).ok()?.trim().parse().ok());
    victim.kill().unwrap();
    victim.wait().unwrap();
    let state = || fs::read_to_string(format!("/proc/{sleeper}/stat"));
    eventually(|| (!state().is_ok_and(|state| !state.contains(") Z"))).then_some(()));

    fs::remove_file(folder.join("hang")).unwrap();
    searches(folder);
    assert_eq!(screen("--cache=cache").wait_with_output().unwrap(), expected);
    assert!(searches(folder) <= in_full - 28);
    assert_eq!(screen("--cache=cache").wait_with_output().unwrap(), expected);
    assert_eq!(searches(folder), 0);
}

#[test]
fn two_runs_at_once_share_a_new_cache() {
    let (cache, games) = (tempdir().unwrap(), club_games());
    let args = ["screen", "-", "--cache", cache.path().to_str().unwrap()];
    let [one, other] = thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| json(&args, &games))).map(|run| run.join().unwrap())
    });
    assert!(one == other && one == json(&args, &games));
}

#[test]
fn a_named_engine_or_cache_that_does_not_work_is_an_error() {
    assert_fails(&["screen", EVENT, "--engine", "true"], "", "does not work as a UCI chess engine");
    assert_fails(&["screen", EVENT, "--cache", EVENT], "", "cannot use the analysis cache");
}

#[test]
fn a_default_cache_that_does_not_work_is_only_a_warning() {
    let mut command = kempelen(&["predict", EVENT, "--player", HELPED]);
    let done = command.env("XDG_CACHE_HOME", EVENT).output().unwrap();
    assert!(done.status.success());
    assert!(String::from_utf8(done.stderr).unwrap().contains("this run keeps no analysis"));
}

#[test]
fn a_casebook_outlives_a_kill_and_spares_the_engine_its_old_games() {
    let sandbox = Sandbox { directory: logging_engine(), env: Vec::new() };
    let folder = sandbox.directory.path();
    sandbox.write("old.pgn", &event_games()[0]);
    sandbox.write("new.pgn", &event_games()[1]);
    let rate = |files| format!("rate {files} --engine ./engine --no-cache --threads 1");
    let expected = sandbox.run(&rate("old.pgn new.pgn")).out;
    let both = searches(folder);
    sandbox.run(&rate("old.pgn --casebook book"));
    let old = searches(folder);

    sandbox.write("hang", "");
    let mut victim = sandbox.start(&rate("new.pgn --casebook book"));
    eventually(|| folder.join("sleeper").exists().then_some(()));
    victim.kill().unwrap();
    victim.wait().unwrap();
    fs::remove_file(folder.join("hang")).unwrap();
    searches(folder);

    assert_eq!(sandbox.run(&rate("--casebook book")).out, expected);
    assert!(old > 0 && searches(folder) <= both - old);
    assert_eq!(sandbox.run(&rate("old.pgn new.pgn --casebook book")).out, expected);
    assert_eq!(searches(folder), 0);
}

#[test]
fn a_stored_cache_spares_every_search() {
    let sandbox = Sandbox { directory: logging_engine(), env: Vec::new() };
    sandbox.write("analysis.sqlite", samples::sample("cache-1.sqlite"));
    sandbox.write("game.pgn", "1. a4 h5 2. Ra3 Rh6 3. Rb3 Rg6 *");
    // The answers are to count as those of whichever Stockfish is installed.
    let engine =
        kempelen_engine::Engine::start(&kempelen_engine::find_stockfish().unwrap()).unwrap();
    let cache =
        rusqlite::Connection::open(sandbox.directory.path().join("analysis.sqlite")).unwrap();
    assert!(cache.execute("UPDATE analysis SET engine = ?", [engine.identity()]).unwrap() > 0);
    sandbox.run("rate game.pgn --engine ./engine --cache .");
    assert_eq!(searches(sandbox.directory.path()), 0);
}
