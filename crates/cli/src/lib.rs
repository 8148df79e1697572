//! The `kempelen` command. It is a library only so that the Python package can run it, and
//! `kempelen-lab` can share its options. Other programs use `kempelen`.

pub mod args;
mod commands;
pub mod console;

use std::{
    ffi::OsString,
    io::{self, Write},
    panic,
};

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use kempelen::ErrorKind;

pub use crate::commands::uci::UciCommand;
use crate::{
    commands::{
        app, calibrate, case, casebook, coach, compare, evidence, features, fetch, games, lab,
        policy, predict, rate, screen, serve, uci,
    },
    console::Console,
};

/// Tells from chess games how strong a player is, and whether the play is human.
///
/// It gives evidence with a measured false-alarm rate, never a verdict.
///
/// Results go to standard output, and progress and warnings to standard error. The exit status is 0
/// when done, even if games were skipped. It is 1 after a failure or if no game or named player was
/// found, and 2 for wrong usage.
#[derive(Parser)]
#[command(version, args_override_self = true)]
#[command(after_help = "Examples:
  kempelen app
  kempelen screen round-1.pgn --casebook open.casebook --report open.html
  kempelen rate newcomer.pgn --player 'Alder, Ann'
  kempelen coach lichess:alder --max 50 --report alder.html

Each command has more under its own --help.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Open the app for arbiters and coaches in your browser
    App(app::AppCommand),
    /// Rank players by how much their play is like a machine's
    Screen(screen::Screen),
    /// Estimate players' ratings from their moves
    Rate(rate::Rate),
    /// Tell a player what their mistakes come down to and what to work on, with drills
    Coach(coach::CoachCommand),
    /// Test whether two names are one person, or find who plays most like one
    Compare(compare::Compare),
    /// Download finished games from Lichess or Chess.com
    Fetch(fetch::Fetch),
    /// Take a flag to a decision: freeze the finding, test later games, and keep the record
    #[command(subcommand)]
    Case(case::CaseCommand),
    /// List and correct what a casebook holds
    #[command(subcommand)]
    Casebook(casebook::CasebookCommand),
    /// Run fair play for a chess server: an API for its backend, and a queue for its moderators
    Serve(serve::Serve),
    /// Look after the tokens and the games of `serve`
    #[command(subcommand)]
    Site(serve::SiteCommand),
    /// Analyse one part of a large set of games, and save the analyses for `merge`
    Evidence(evidence::Evidence),
    /// Screen the players in files from `evidence`
    Merge(screen::Merge),
    /// Fit the rating scale to your own pool of rated players
    Calibrate(calibrate::CalibrateCommand),
    /// Show what the human-move model expected of each move
    Predict(predict::Predict),
    /// Show how likely each legal move of a position is for a player of some rating
    Policy(policy::PolicyCommand),
    /// Write the 30 features of Tijhuis et al. (2023) for each side of each game
    Features(features::FeaturesCommand),
    /// List the games as they were read, and those that were skipped
    Games(games::GamesCommand),
    /// Be a sparring partner in any chess program, at a rating of your choice
    Uci(uci::UciCommand),
    /// Train and measure models, simulate, and reproduce the two papers; it needs the program kempelen-lab
    Lab(lab::LabCommand),
    /// Print a script that lets your shell complete commands and options
    #[command(after_help = "Examples:
  kempelen completions bash > ~/.local/share/bash-completion/completions/kempelen
  kempelen completions fish > ~/.config/fish/completions/kempelen.fish
  kempelen completions powershell >> $PROFILE")]
    Completions {
        /// Your shell
        #[arg(ignore_case = true)]
        shell: Shell,
    },
}

/// All commands and options, from which the completions and the manual's reference are written.
pub fn command() -> clap::Command {
    Cli::command()
}

/// Runs the command as a program. `arguments` begin with its name, and the exit status is returned.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let mut arguments = Vec::from_iter(arguments);
    let is_command =
        |word: &OsString| word == "help" || Cli::command().find_subcommand(word).is_some();
    let is_from_desktop = !arguments.get(1).is_some_and(is_command) && app::is_meant(&arguments);
    if is_from_desktop {
        arguments.insert(1, "app".into());
    }
    let status = run(arguments, Cli::run);
    if status != 0 && is_from_desktop && cfg!(windows) {
        // The window closes with the program.
        Console::default().tell("Press Enter to close.");
        let _ = io::stdin().read_line(&mut String::new());
    }
    status
}

/// Parses the arguments, does the work and tells of any failure. Returns the exit status.
pub fn run<C: Parser>(
    arguments: impl IntoIterator<Item = OsString>,
    work: impl FnOnce(C, &Console) -> anyhow::Result<()>,
) -> u8 {
    hush_parquet();
    let console = Console::default();
    let outcome =
        C::try_parse_from(arguments).map_err(Into::into).and_then(|own| work(own, &console));
    console.clear();
    let Some(error) = outcome.err().filter(|error| !reader_left(error)) else { return 0 };
    if let Some(usage) = error.downcast_ref::<clap::Error>() {
        // With nobody to read it, the status still tells.
        let _ = usage.print();
        return usage.exit_code() as u8;
    }
    console.tell(format_args!("error: {error:#}"));
    if kind_of(&error) == Some(ErrorKind::Usage) { 2 } else { 1 }
}

impl Cli {
    fn run(self, console: &Console) -> anyhow::Result<()> {
        match self.command {
            Command::App(command) => command.run(console),
            Command::Screen(command) => command.run(console),
            Command::Rate(command) => command.run(console),
            Command::Coach(command) => command.run(console),
            Command::Compare(command) => command.run(console),
            Command::Fetch(command) => command.run(console),
            Command::Serve(command) => command.run(console),
            Command::Site(command) => command.run(console),
            Command::Case(command) => command.run(console),
            Command::Casebook(command) => command.run(console),
            Command::Completions { shell } => complete(shell, console),
            Command::Evidence(command) => command.run(console),
            Command::Merge(command) => command.run(console),
            Command::Calibrate(command) => command.run(console),
            Command::Predict(command) => command.run(console),
            Command::Policy(command) => command.run(console),
            Command::Features(command) => command.run(console),
            Command::Games(command) => command.run(console),
            Command::Uci(command) => command.run(console),
            Command::Lab(command) => command.run(),
        }
    }
}

/// The Parquet library panics at some kinds of damage, which `kempelen` reports as an error.
fn hush_parquet() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let file = panic.location().map_or("", |place| place.file());
        if !["parquet-", "arrow-"].iter().any(|name| file.contains(name)) {
            usual(panic);
        }
    }));
}

fn complete(shell: Shell, console: &Console) -> anyhow::Result<()> {
    // The generator would panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command(), "kempelen", &mut script);
    let mut out = console.results();
    out.write_all(&script)?;
    Ok(out.flush()?)
}

fn kind_of(error: &anyhow::Error) -> Option<ErrorKind> {
    let of_stream = || error.downcast_ref::<io::Error>().map(|error| ErrorKind::File(error.kind()));
    error.downcast_ref().map(kempelen::Error::kind).or_else(of_stream)
}

/// Whether the output's reader, such as `head`, has had enough.
fn reader_left(error: &anyhow::Error) -> bool {
    kind_of(error) == Some(ErrorKind::File(io::ErrorKind::BrokenPipe))
}
