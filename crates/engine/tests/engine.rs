//! Real Stockfish, alone or behind a script that makes it misbehave.
#![cfg(unix)]

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    thread,
    time::Duration,
};

use kempelen_engine::{
    Analysis, Budget, Cache, Depths, Engine, EngineError, Judgement, Questions, Score,
    find_stockfish,
};
use rand::{SeedableRng, rngs::StdRng, seq::IndexedRandom};
use shakmaty::{CastlingMode, Chess, Move, Position, fen::Fen, uci::UciMove};
use tempfile::{TempDir, tempdir};

const DEPTHS: Depths = Depths::new(3, 6);

fn stockfish() -> Engine {
    Engine::start(&find_stockfish().expect("these tests need Stockfish")).unwrap()
}

fn position(fen: &str) -> Chess {
    let setup = fen.parse::<Fen>().unwrap().into_setup();
    let mode = CastlingMode::detect(&setup);
    setup.position(mode).unwrap()
}

fn random_game(plies: usize) -> Vec<Chess> {
    let mut rng = StdRng::seed_from_u64(7);
    let step = |now: &Chess| now.clone().play(*now.legal_moves().choose(&mut rng)?).ok();
    std::iter::successors(Some(Chess::new()), step).take(plies).collect()
}

fn analyse_all(engine: &Engine, positions: &[Chess]) -> Vec<Analysis> {
    positions.iter().map(|position| engine.analyse(position, DEPTHS).unwrap()).collect()
}

/// A shell script that runs in its own folder, with `$real` naming Stockfish.
struct Script(TempDir);

impl Script {
    fn new(body: &str) -> Script {
        let script = Script(tempdir().unwrap());
        let (folder, real) = (script.0.path().display(), find_stockfish().unwrap());
        let text = format!("#!/bin/sh\ncd '{folder}'\nreal='{}'\n{body}\n", real.display());
        fs::write(script.file("source"), text).unwrap();
        // Copied by another process: a file that we hold open while a test forks cannot be run.
        let mut install = Command::new("install");
        assert!(
            install.args(["source", "engine"]).current_dir(&script.0).status().unwrap().success()
        );
        script
    }

    /// Stockfish, with `on_command` run first for each command, which is in `$line`.
    fn intercepting(on_command: &str) -> Script {
        Script::new(&format!("while read -r line; do {on_command}; echo \"$line\"; done | $real"))
    }

    /// An engine that answers every search with `reply`.
    fn answering(reply: &str) -> Script {
        Script::new(&format!(
            "while read -r line; do case $line in uci) echo uciok;; isready) echo readyok;; \
             go*) {reply};; esac; done"
        ))
    }

    fn file(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn start(&self) -> Result<Engine, EngineError> {
        Engine::start(&self.file("engine"))
    }

    fn lines(&self, name: &str) -> Vec<String> {
        fs::read_to_string(self.file(name)).unwrap_or_default().lines().map(Into::into).collect()
    }
}

fn failure(engine: &Engine) -> String {
    engine.analyse(&Chess::new(), DEPTHS).unwrap_err().to_string()
}

#[test]
fn every_move_has_a_score_at_every_depth() {
    let positions = random_game(40);
    for (position, analysis) in positions.iter().zip(analyse_all(&stockfish(), &positions)) {
        assert_eq!(analysis.moves().len(), position.legal_moves().len());
        assert!(analysis.moves().iter().all(|m| m.by_depth.len() == 3));
        assert!(analysis.moves().is_sorted_by_key(|m| -m.deepest().centipawns()));
        let decided = analysis.moves()[0].deepest().is_decided();
        assert_eq!(analysis.best_line().len(), if decided { 0 } else { 6 });
    }
}

#[test]
fn answers_depend_on_neither_order_nor_threads_nor_cache() {
    let positions = random_game(30);
    let expected = analyse_all(&stockfish(), &positions);
    let folder = tempdir().unwrap();
    // Two engines race to make one cache and to fill it, from opposite ends.
    thread::scope(|scope| {
        for backwards in [false, true] {
            let (positions, expected, folder) = (&positions, &expected, &folder);
            scope.spawn(move || {
                let engine = stockfish().with_cache(Cache::open(folder.path()).unwrap());
                let mut pairs: Vec<_> = positions.iter().zip(expected).collect();
                if backwards {
                    pairs.reverse();
                }
                for (position, expected) in pairs {
                    assert_eq!(&engine.analyse(position, DEPTHS).unwrap(), expected);
                }
            });
        }
    });
    let cached = stockfish().with_cache(Cache::open(folder.path()).unwrap());
    assert_eq!(analyse_all(&cached, &positions), expected);
}

const BUDGET: Budget = Budget { nodes: 4_000, lines: 3 };

fn line_of(start: &Chess, names: &str) -> Vec<Move> {
    let moves = names.split(' ').scan(start.clone(), |position, name| {
        let m = name.parse::<UciMove>().unwrap().to_move(position).unwrap();
        position.play_unchecked(m);
        Some(m)
    });
    moves.collect()
}

fn judged(engine: &Engine, start: &Chess, names: &str, plies: &[usize]) -> Vec<Judgement> {
    let moves = &line_of(start, names);
    engine.judge(Questions { start, moves, plies, alternatives: &[] }, BUDGET).unwrap()
}

#[test]
fn a_judgement_rests_on_no_later_move_no_alternative_and_no_other_search() {
    let (engine, start, names) = (stockfish(), &Chess::new(), "e2e4 e7e5 d1h5 b8c6 h5f7 e8f7 a2a3");
    let whole = judged(&engine, start, names, &[0, 2, 4, 6]);
    assert!(whole.iter().all(|own| own.lines.len() == 3));
    assert!(whole[2].value("h5f7".parse().unwrap()).unwrap().is_decided());
    analyse_all(&engine, &random_game(3));
    assert_eq!(judged(&engine, start, &names[..24], &[0, 2, 4]), whole[..3]);

    let (moves, alternatives) = (&line_of(start, names), &[(0, line_of(start, "g2g4")[0])]);
    let questions = Questions { start, moves, plies: &[0, 2, 4, 6], alternatives };
    let mut more = engine.judge(questions, BUDGET).unwrap();
    assert_eq!(more[0].others.pop().unwrap().first.to_string(), "g2g4");
    assert_eq!(more, whole);
}

#[test]
fn a_judgement_knows_of_repetitions_and_of_the_end_of_a_game() {
    let (engine, lost) = (stockfish(), &position("7k/8/8/8/8/8/1q6/6K1 w - -"));
    let shuffle = "g1h1 h8g8 h1g1 g8h8 g1h1 h8g8 h1g1 g8h8 g1h1";
    let best = |ply| judged(&engine, lost, shuffle, &[ply])[0].best().score;
    let [first, third] = [0, 8].map(|ply| best(ply).centipawns());
    assert!(first < -200 && third.abs() < 10, "{first} {third}");

    let stalemate = judged(&engine, &position("k7/8/8/1Q6/8/8/8/4K3 w - -"), "b5b6", &[0]);
    assert_eq!(stalemate[0].value("b5b6".parse().unwrap()), Some(Score::Centipawns(0)));
}

#[test]
fn an_engine_is_told_to_quit_before_it_is_killed() {
    let script = Script::intercepting("echo \"$line\" >> log");
    drop(script.start().unwrap());
    assert_eq!(script.lines("log").last().unwrap(), "quit");
}

#[test]
fn the_cache_keeps_engines_and_depths_apart() {
    let folder = tempdir().unwrap();
    let searches = |script: &Script, depths| {
        let engine = script.start().unwrap().with_cache(Cache::open(folder.path()).unwrap());
        engine.analyse(&Chess::new(), depths).unwrap();
        script.lines("log").iter().filter(|line| line.starts_with("go")).count()
    };
    let logged = Script::intercepting("echo \"$line\" >> log");
    assert_eq!(searches(&logged, DEPTHS), 2);
    assert_eq!(searches(&logged, DEPTHS), 2);
    assert_eq!(searches(&logged, Depths::new(0, 6)), 3);
    let other = Script::answering(
        "echo go >> log; echo info depth 1 score cp 1 pv a2a3; echo bestmove a2a3",
    );
    assert_eq!(searches(&other, Depths::new(0, 6)), 1);
}

#[test]
fn a_judgement_is_kept_for_the_same_questions_and_budget() {
    let (folder, start) = (tempdir().unwrap(), Chess::new());
    let logged = Script::intercepting("echo \"$line\" >> log");
    let is_searched = |names, plies: &[usize], nodes| {
        let engine = logged.start().unwrap().with_cache(Cache::open(folder.path()).unwrap());
        let (moves, before) = (&line_of(&start, names), logged.lines("log").len());
        let questions = Questions { start: &start, moves, plies, alternatives: &[] };
        let budget = Budget { nodes, lines: 2 };
        assert_eq!(
            engine.judge(questions, budget).unwrap(),
            stockfish().judge(questions, budget).unwrap()
        );
        logged.lines("log").len() > before
    };
    assert!(is_searched("e2e4 e7e5 g1f3", &[0, 2], 500));
    assert!(!is_searched("e2e4 e7e5 g1f3 b8c6", &[0, 2], 500));
    assert!(is_searched("e2e4 e7e5 b1c3", &[0, 2], 500));
    assert!(is_searched("e2e4 e7e5 g1f3", &[2], 500));
    assert!(is_searched("e2e4 e7e5 g1f3", &[0, 2], 600));

    let questions = Questions {
        start: &start,
        moves: &line_of(&start, "d2d4"),
        plies: &[0],
        alternatives: &[],
    };
    let stopped = stockfish().judge_until(questions, Budget { nodes: 500, lines: 2 }, &|| true);
    assert!(matches!(stopped, Err(EngineError::Stopped)));
}

#[test]
fn a_foreign_or_newer_cache_is_refused_and_left_alone() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("analysis.sqlite");
    drop(Cache::open(folder.path()).unwrap());
    rusqlite::Connection::open(&path).unwrap().pragma_update(None, "user_version", 99).unwrap();
    assert!(Cache::open(folder.path()).err().unwrap().to_string().contains("newer Kempelen"));

    fs::write(&path, "notes ".repeat(100)).unwrap();
    assert!(Cache::open(folder.path()).err().unwrap().to_string().contains("analysis.sqlite"));
    assert_eq!(fs::read_to_string(&path).unwrap(), "notes ".repeat(100));
}

#[test]
fn mates_and_finished_positions() {
    let engine = stockfish();
    let best = |fen| engine.analyse(&position(fen), Depths::new(8, 0)).unwrap().best();
    let mate = best("6k1/5ppp/8/8/8/8/8/R3K3 w - -").unwrap();
    assert_eq!((mate.first.to_string(), mate.score), ("a1a8".into(), Score::Mate(1)));
    assert_eq!(best("k7/8/1K6/8/8/8/8/7R b - -").unwrap().score, Score::Mate(-1));
    assert_eq!(best("R5k1/5ppp/8/8/8/8/8/4K3 b - -"), None);
    assert_eq!(best("k7/8/1Q6/8/8/8/8/4K3 b - -"), None);
}

#[test]
fn chess960_castling_is_scored() {
    let start = position("1r1k3r/pppppppp/8/8/8/8/PPPPPPPP/1R1K3R w HBhb -");
    let analysis = stockfish().analyse(&start, DEPTHS).unwrap();
    assert!(analysis.moves().iter().any(|m| m.uci.to_string() == "d1h1"));
}

#[test]
fn an_engine_with_one_line_still_scores_every_move() {
    let script = Script::intercepting("case $line in *MultiPV*) continue;; esac");
    let start = position("6k1/5ppp/8/8/1r6/8/5PPP/R5K1 w - -");
    let analysis = script.start().unwrap().analyse(&start, DEPTHS).unwrap();
    let score = |uci: &str| analysis.shortfall(uci.parse().unwrap()).unwrap().1;
    assert_eq!(analysis.moves().len(), start.legal_moves().len());
    assert!(matches!(score("a1a8"), Score::Mate(1..)));
    assert!(matches!(score("a1b1"), Score::Mate(..0)));
}

#[test]
fn an_engine_that_dies_now_and_then_gives_the_same_answers() {
    let script = Script::intercepting(
        "case $line in ucinewgame) n=$((n + 1)); [ $n -le 3 ] || { echo >> deaths; exit; };; esac",
    );
    let positions = random_game(10);
    assert_eq!(
        analyse_all(&script.start().unwrap(), &positions),
        analyse_all(&stockfish(), &positions)
    );
    assert_eq!(script.lines("deaths").len(), 3);
}

#[test]
fn a_hung_engine_is_killed_with_its_children_and_then_given_up() {
    let script = Script::answering("sleep 600 & echo $! >> sleepers; wait");
    let engine = Engine::start_with_patience(&script.file("engine"), Duration::from_secs(1));
    assert!(failure(&engine.unwrap()).contains("no answer within"));
    assert!(!script.lines("sleepers").is_empty());
    for pid in script.lines("sleepers") {
        let is_gone = |_: &_| {
            thread::sleep(Duration::from_millis(50));
            let stat = fs::read_to_string(format!("/proc/{pid}/stat"));
            !stat.is_ok_and(|stat| !stat.contains(") Z"))
        };
        assert!((0..200).find(is_gone).is_some(), "process {pid} lives on");
    }
}

#[test]
fn an_own_book_is_turned_off_or_named() {
    let polite = Script::new("echo 'option name OwnBook type check default true'; tee log | $real");
    let _engine = polite.start().unwrap();
    let stubborn = Script::answering("echo bestmove e2e4");
    let error = stubborn.start().unwrap().analyse(&Chess::new(), Depths::new(0, 6)).unwrap_err();
    assert!(error.to_string().contains("own book"));
    assert!(polite.lines("log").contains(&"setoption name OwnBook value false".to_owned()));
}

#[test]
fn an_illegal_answer_is_an_error() {
    let script = Script::answering("echo bestmove e2e5");
    assert!(failure(&script.start().unwrap()).contains("illegal move \"e2e5\""));
}

#[test]
fn a_program_that_is_no_engine_is_refused() {
    let refusal = |path: &Path| {
        Engine::start_with_patience(path, Duration::from_millis(200)).err().unwrap().to_string()
    };
    assert!(refusal(Path::new("/no/such/engine")).contains("could not be started"));
    for body in ["exit 0", "exec cat", "exec yes", "exec yes info", "exec cat /dev/zero"] {
        let message = refusal(&Script::new(body).file("engine"));
        assert!(message.contains("does not work as a UCI chess engine"), "{body}: {message}");
    }
}
