use std::{
    env,
    ffi::OsString,
    io::{self, BufRead, IsTerminal, Write},
    path::{Path, PathBuf},
    thread,
};

use anyhow::{Context, Result};
use clap::Args;
use kempelen::Caching;
use kempelen_app::{Config, Server};

use crate::{args::AnalystArgs, console::Console};

#[derive(Args)]
#[command(after_help = "Examples:
  kempelen app
  kempelen app round-4.pgn entrants.csv
  kempelen app --folder events

A double-click on the program does the same, and so do files that are dropped on it.")]
pub struct AppCommand {
    /// Games and an entry list to add to an event, or a casebook to open
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The folder that holds the events [default: Kempelen in the home folder]
    #[arg(long, value_name = "DIR")]
    folder: Option<PathBuf>,
    /// The port on this computer [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, which lets one browser in
    #[arg(long)]
    no_browser: bool,
    #[command(flatten)]
    analyst: AnalystArgs,
    /// Another calibration, such as your own pool's from `kempelen calibrate`
    #[arg(long, value_name = "FILE")]
    calibration: Option<PathBuf>,
}

impl AppCommand {
    pub fn run(self, console: &Console) -> Result<()> {
        let home = || Some(env::home_dir()?.join("Kempelen"));
        let folder =
            self.folder.or_else(home).context("there is no home folder; name one with --folder")?;
        let mut builder = self.analyst.builder(console).calibration(self.calibration);
        if self.analyst.no_cache {
            // A page asks again for some of what the analysis has searched.
            builder = builder.caching(Caching::Memory);
        }
        if self.analyst.names_engine() {
            builder.start_engine()?;
        }
        let server = Server::bind(Config {
            folder,
            files: self.files,
            port: self.port.unwrap_or(0),
            analyst: builder,
            caching: self.analyst.caching(),
            threads: self.analyst.threads.count(),
        })?;

        let (entrance, console) = (server.entrance(), console.clone());
        console.tell("Kempelen is running. Keep this window open while you work.");
        thread::spawn(move || {
            let invite = || {
                let address = entrance.new_address();
                // With nobody to read it, the browser still gets it.
                let _ = writeln!(io::stdout(), "{address}");
                if !self.no_browser && kempelen_app::open_browser(&address).is_err() {
                    console.tell("No browser could be started. Open that address in one.");
                }
            };
            invite();
            if io::stdin().is_terminal() {
                console.tell("That address works once. Press Enter for another, if you have closed the page.");
            }
            io::stdin().lock().lines().map_while(Result::ok).for_each(|_| invite());
        });
        Ok(server.run()?)
    }
}

/// Whether the program's arguments are those of a double-click, or of files that were dropped on it.
/// Without a desktop they are a slip in a command.
pub fn is_meant(arguments: &[OsString]) -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    let has_desktop = cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY", "BROWSER"].into_iter().any(is_set);
    has_desktop
        && arguments
            .split_first()
            .is_some_and(|(_, files)| files.iter().all(|file| Path::new(file).exists()))
}
