use std::{
    io::{self, Write},
    net::SocketAddr,
    path::PathBuf,
    sync::Arc,
};

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};
use kempelen::{
    Progress,
    report::write_rows,
    site::{Role, Site},
};
use kempelen_app::{SiteConfig, SiteServer};

use crate::{
    args::{AnalystArgs, FormatArgs},
    console::Console,
};

#[derive(Args)]
#[command(after_help = "Examples:
  kempelen serve site.casebook
  kempelen serve site.casebook --engine-hours 8 --keep-days 180 --calibration site.json

The first run prints a token for an admin. Moderators sign in at the address, and /openapi.json
describes the API. It has no TLS, so put it behind a proxy before others reach it.")]
#[command(mut_args = hide_cache)]
pub struct Serve {
    /// The site's casebook, which is made if need be
    casebook: PathBuf,
    /// The address and port to listen on
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:1770")]
    listen: SocketAddr,
    /// The judge's time a day, in hours of one core
    #[arg(long, value_name = "HOURS", default_value_t = 12.0, value_parser = hours)]
    engine_hours: f64,
    /// Delete games so many days after they came, unless a pending case needs them [default: keep them]
    #[arg(long, value_name = "DAYS", value_parser = clap::value_parser!(u16).range(1..))]
    keep_days: Option<u16>,
    #[command(flatten)]
    analyst: AnalystArgs,
    /// The site's own calibration, from `kempelen calibrate --pool site`
    #[arg(long, value_name = "FILE")]
    calibration: Option<PathBuf>,
}

#[derive(Subcommand)]
#[command(after_help = "Examples:
  kempelen site add-token site.casebook web-backend --role backend
  kempelen site add-token site.casebook 'C. Cedar' --role moderator
  kempelen site revoke site.casebook 'C. Cedar'

All of these work while `kempelen serve` is running.")]
pub enum SiteCommand {
    /// Print a new token, which is not shown again
    AddToken {
        /// The site's casebook, which is made if need be
        casebook: PathBuf,
        /// Whose it is, which signs all that they do
        name: String,
        /// backend, moderator, monitor or admin
        #[arg(long)]
        role: Role,
    },
    /// List the tokens
    Tokens {
        /// The site's casebook
        casebook: PathBuf,
        #[command(flatten)]
        format: FormatArgs,
    },
    /// Make a token stop working at once
    Revoke {
        /// The site's casebook
        casebook: PathBuf,
        /// The token's name
        name: String,
    },
    /// Print all games but those of sanctioned accounts, for `kempelen calibrate`
    Export {
        /// The site's casebook
        casebook: PathBuf,
    },
    /// Print the games that the judge would take next, for `kempelen evidence` on other machines
    Waiting {
        /// The site's casebook
        casebook: PathBuf,
        /// The most games
        #[arg(long, value_name = "N", default_value_t = 10_000)]
        max: usize,
    },
    /// Take in the files that `kempelen evidence` made of those games
    AddEvidence {
        /// The site's casebook
        casebook: PathBuf,
        /// Files of evidence, or folders of them
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
}

/// A server's log has warnings, and no progress bar.
struct ServerLog(Console);

impl Progress for ServerLog {
    fn warn(&self, text: &str) {
        self.0.warn(text);
    }
}

impl Serve {
    pub fn run(self, console: &Console) -> Result<()> {
        let Serve { casebook, listen, engine_hours, keep_days, analyst, calibration } = self;
        let log = Arc::new(ServerLog(console.clone()));
        let server = SiteServer::bind(SiteConfig {
            casebook: casebook.clone(),
            address: listen,
            analyst: analyst.builder(console).calibration(calibration).progress(log.clone()),
            engine_hours,
            keep_days,
            threads: analyst.threads.count(),
            log,
        })?;
        console.tell_notes(&server.notes());
        if keep_days.is_none() {
            console.tell("note: Games are kept for good; --keep-days lets them expire.");
        }
        if !listen.ip().is_loopback() {
            console.warn("other machines can reach this address, and tokens travel unencrypted unless a proxy adds TLS");
        }
        let (site, mut out) = (Site::open_existing(&casebook)?, io::stdout());
        writeln!(out, "http://{}/", server.address()?)?;
        if site.tokens()?.is_empty() {
            console.tell("This is an admin's token, which is not shown again. `kempelen site add-token` makes others.");
            writeln!(out, "{}", site.add_token("admin", Role::Admin)?)?;
        }
        drop(site);
        Ok(server.run()?)
    }
}

impl SiteCommand {
    pub fn run(self, console: &Console) -> Result<()> {
        let mut out = console.results();
        match self {
            SiteCommand::AddToken { casebook, name, role } => {
                writeln!(out, "{}", Site::open(&casebook)?.add_token(&name, role)?)?
            }
            SiteCommand::Tokens { casebook, format } => write_rows(
                &mut out,
                format.format(),
                "tokens",
                &Site::open_existing(&casebook)?.tokens()?,
            )?,
            SiteCommand::Revoke { casebook, name } => {
                Site::open_existing(&casebook)?.revoke_token(&name)?
            }
            SiteCommand::Export { casebook } => Site::open_existing(&casebook)?
                .visit_unsanctioned(|game| Ok(out.write_all(game.to_pgn().as_bytes())?))?,
            SiteCommand::Waiting { casebook, max } => {
                write!(out, "{}", Site::open_existing(&casebook)?.waiting_games(max)?.concat())?
            }
            SiteCommand::AddEvidence { casebook, files } => {
                let sides = Site::open_existing(&casebook)?.add_evidence(&files)?;
                console.tell(format!("The server will take the analyses of {sides} sides."))
            }
        }
        Ok(out.flush()?)
    }
}

fn hours(text: &str) -> Result<f64> {
    let hours = text.parse()?;
    ensure!((0.0..=1e5).contains(&hours), "it must be a number of hours, such as 4 or 0.5");
    Ok(hours)
}

/// The casebook keeps the judge's answers.
fn hide_cache(option: clap::Arg) -> clap::Arg {
    let is_unused = ["cache", "no_cache"].contains(&option.get_id().as_str());
    option.hide(is_unused)
}
