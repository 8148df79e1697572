use std::{
    fs::File,
    io::{self, Write},
    path::PathBuf,
};

use anyhow::Result;
use clap::Args;
use kempelen::{
    Source, count,
    input::{download, read_game_list},
    output::Guard,
};

use crate::{args::FilterArgs, console::Console};

#[derive(Args)]
#[command(after_help = "Examples:
  kempelen fetch lichess:alder --since 2025 --speeds blitz,rapid
  kempelen fetch chesscom:alder --max 100 -o pupil.pgn
  kempelen fetch https://lichess.org/swiss/AbCd1234

LICHESS_TOKEN may hold a personal token, with which Lichess sends games faster. Broadcasts need one with study:read.")]
pub struct Fetch {
    /// The address of a player, tournament or broadcast, or a short name such as lichess:NAME or chesscom:NAME
    #[arg(required_unless_present = "game_list", value_name = "SOURCE")]
    sources: Vec<Source>,
    /// A file that lists Lichess games by their addresses or IDs, as a league's spreadsheet does
    #[arg(long, value_name = "FILE")]
    game_list: Option<PathBuf>,
    /// The PGN file to make or bring up to date, or - for standard output [default: named after the source]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    filter: FilterArgs,
}

impl Fetch {
    pub fn run(mut self, console: &Console) -> Result<()> {
        self.sources.extend(self.game_list.as_deref().map(read_game_list).transpose()?);
        if self.output.as_ref().is_some_and(|path| path.as_os_str() == "-") {
            return self.print(console);
        }
        for source in &self.sources {
            let file =
                self.output.clone().unwrap_or_else(|| format!("{}.pgn", source.file_stem()).into());
            // Any games that the file has stay in it.
            Guard::reading(&self.game_list).games(&file, "")?;
            let fetched = download(source, &self.filter.filter(), &file, console)?;
            let (new, total) = (fetched.new, count(fetched.total, "game"));
            let updated = match fetched.updated {
                0 => String::new(),
                games => format!(", {games} updated"),
            };
            console.tell(format_args!(
                "{source}: {new} new{updated}; {} now has {total}.",
                file.display()
            ));
        }
        Ok(())
    }

    /// Nothing is printed until all has arrived.
    fn print(&self, console: &Console) -> Result<()> {
        let folder = tempfile::tempdir()?;
        let file = folder.path().join("games.pgn");
        for source in &self.sources {
            download(source, &self.filter.filter(), &file, console)?;
        }
        let mut out = console.results();
        io::copy(&mut File::open(file)?, &mut out)?;
        Ok(out.flush()?)
    }
}
