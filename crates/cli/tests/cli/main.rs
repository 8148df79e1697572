//! The `kempelen` command as users and scripts meet it.

#[cfg(target_os = "linux")]
mod engine;
mod fetch;
mod games;
mod gan;
mod lab;
#[cfg(target_os = "linux")]
mod limits;
mod manual;
mod options;
mod paper;
mod play;
mod samples;
#[path = "../../../fetch/tests/stand_in/mod.rs"]
mod stand_in;
mod uci;

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use serde_json::Value;
use tempfile::TempDir;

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

/// As the program `engine` in a folder.
fn install(folder: &Path, script: &str) -> PathBuf {
    fs::write(folder.join("source"), script).unwrap();
    // Copied by another process: a file that we hold open while a test forks cannot be run.
    let installed = Command::new("install").args(["source", "engine"]).current_dir(folder).status();
    assert!(installed.unwrap().success());
    folder.join("engine")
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
    finish(child)
}

fn finish(child: Child) -> Run {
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

fn round(number: usize) -> String {
    games_of(&format!("[Round \"{number}\"]")).concat()
}

fn player<'a>(document: &'a Value, name: &str) -> &'a Value {
    let found = list(document, "players").iter().find(|player| player["name"] == name);
    found.unwrap_or_else(|| panic!("{name} is not listed"))
}

/// An empty folder in which commands run, typed as in a shell.
struct Sandbox {
    directory: TempDir,
    env: Vec<(String, String)>,
}

impl Sandbox {
    fn with(files: &[(&str, &str)]) -> Sandbox {
        let sandbox = Sandbox { directory: TempDir::new().unwrap(), env: Vec::new() };
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.directory.path().join(name), bytes).unwrap();
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.directory.path().join(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8_lossy(&self.bytes(name)).into()
    }

    fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.directory).unwrap();
        let mut names: Vec<_> =
            entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn start(&self, line: &str) -> Child {
        let mut command = kempelen(&[]);
        command.args(shlex::split(line).unwrap()).envs(self.env.clone());
        command.current_dir(&self.directory).spawn().unwrap()
    }

    #[track_caller]
    fn run(&self, line: &str) -> Run {
        let done = finish(self.start(line));
        assert_eq!(done.status, 0, "{}", done.err);
        done
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --format json")).out).unwrap()
    }

    #[track_caller]
    fn fails(&self, line: &str, cause: &str) {
        let done = finish(self.start(line));
        assert_eq!((done.status, done.out.as_str()), (1, ""), "{}", done.err);
        assert!(done.err.contains(cause), "{}", done.err);
    }
}
