//! Reading and replaying on one core, against python-chess and `pgn-extract -r`.
//!
//! `cargo bench -p kempelen-games --bench reading -- /absolute/path/to/plain.pgn`
//!
//! Each reader runs as a process of its own, and is charged its user and system time.

use std::{env, error::Error, process::Command};

use kempelen_games::Reader;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Prints the plies of the first games only, since the whole file would take minutes.
const PYTHON: &str = "
import sys, time, chess.pgn
source, plies, start = open(sys.argv[1], errors='replace'), 0, time.process_time()
for _ in range(1000):
    if game := chess.pgn.read_game(source):
        plies += sum(1 for _ in game.mainline_moves())
print(plies, time.process_time() - start)
";

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).filter(|a| a != "--bench").collect();
    match &arguments[..] {
        [flag, file] if flag == "--count" => println!("{}", count_plies(file)?),
        [file] if file.ends_with(".pgn") => compare(file)?,
        _ => println!("Give this benchmark the absolute path of a plain .pgn file."),
    }
    Ok(())
}

fn count_plies(file: &str) -> Result<usize> {
    Reader::open(&[file.into()])?.games().map(|game| Ok(game?.moves.len())).sum()
}

fn compare(file: &str) -> Result<()> {
    let this = env::current_exe()?;
    let (printed, ours) = best_of_three(&[&this.to_string_lossy(), "--count", file])?;
    let plies: f64 = printed.parse()?;
    let (_, extract) = best_of_three(&["pgn-extract", "-r", "--quiet", file])?;
    let (printed, _) = timed(&["python3", "-c", PYTHON, file])?;
    let (python_plies, python) = printed.split_once(' ').ok_or("python-chess printed nothing")?;

    let rates = [
        ("kempelen", plies / ours),
        ("pgn-extract -r", plies / extract),
        ("python-chess", python_plies.parse::<f64>()? / python.parse::<f64>()?),
    ];
    println!("{plies} plies in {ours:.2} s");
    for (name, rate) in rates {
        println!(
            "{name:15} {rate:10.0} plies/s   kempelen is {:.1} times as fast",
            rates[0].1 / rate
        );
    }
    Ok(())
}

fn best_of_three(command: &[&str]) -> Result<(String, f64)> {
    let (printed, first) = timed(command)?;
    Ok((printed, first.min(timed(command)?.1).min(timed(command)?.1)))
}

/// A command's first line of output, and its CPU seconds as the shell's `times` gives them.
fn timed(command: &[&str]) -> Result<(String, f64)> {
    let script = r#"PATH="$PATH:/usr/games"; "$@" && times"#;
    let output = Command::new("sh").args(["-c", script, "sh"]).args(command).output()?;
    if !output.status.success() {
        return Err(format!("{}: {}", command[0], String::from_utf8_lossy(&output.stderr)).into());
    }
    let printed = String::from_utf8(output.stdout)?;
    let mut total = 0.0;
    for time in printed.lines().last().unwrap_or_default().split_whitespace() {
        let (minutes, seconds) = time.trim_end_matches('s').split_once('m').ok_or("no time")?;
        total += minutes.parse::<f64>()? * 60.0 + seconds.parse::<f64>()?;
    }
    Ok((printed.lines().next().unwrap_or_default().to_owned(), total))
}
