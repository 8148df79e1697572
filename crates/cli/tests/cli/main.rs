//! The `kempelen` command as users and scripts meet it.

mod analysis;
mod coach;
#[cfg(target_os = "linux")]
mod engine;
mod features;
mod games;
#[cfg(feature = "gan")]
mod gan;
mod lab;
mod paper;
mod play;
mod rating;
mod screen;
mod uci;

use std::{
    fs,
    io::Write,
    process::{Command, Stdio},
};

use serde_json::Value;

/// Played by the model. `HELPED` took the engine's move often; nobody else ever did.
const EVENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/simulated-event.pgn");
const HELPED: &str = "Turk, Mechanical";

fn event_games() -> Vec<String> {
    let text = fs::read_to_string(EVENT).unwrap();
    text.split("[Event ").skip(1).map(|game| format!("[Event {game}")).collect()
}

/// The command, with a default cache that the tests share and the user's own is safe from.
fn kempelen(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kempelen"));
    let scratch = env!("CARGO_TARGET_TMPDIR");
    command.args(args).env("HOME", scratch).env("XDG_CACHE_HOME", scratch);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

struct Run {
    status: i32,
    out: String,
    err: String,
}

fn run(args: &[&str], input: &str) -> Run {
    let mut child = kempelen(args).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.to_owned());
    // The command may fail before it reads anything.
    std::thread::spawn(move || stdin.write_all(input.as_bytes()).ok());
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code().unwrap(), out, err }
}

fn json(args: &[&str], input: &str) -> Value {
    let done = run(&[args, &["--format", "json"]].concat(), input);
    assert_eq!(done.status, 0, "{}", done.err);
    serde_json::from_str(&done.out).unwrap()
}

fn list<'a>(document: &'a Value, name: &str) -> &'a [Value] {
    document[name].as_array().unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn games_of(name: &str) -> Vec<String> {
    event_games().into_iter().filter(|game| game.contains(name)).collect()
}

fn assert_fails(args: &[&str], input: &str, cause: &str) {
    let done = run(args, input);
    assert_eq!((done.status, done.out.as_str()), (1, ""), "{}", done.err);
    assert!(done.err.contains(cause), "{}", done.err);
}
