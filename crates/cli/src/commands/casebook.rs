use std::{io::Write, path::PathBuf};

use anyhow::Result;
use clap::{Args, Subcommand};
use kempelen::{
    Caching, Input, Store, add_to_casebook, count,
    event::Event,
    report::FiledGame,
    store::{Entry, Joined, Part},
};

use crate::{
    args::{FormatArgs, InputArgs, PlayerArgs, RecordArgs},
    console::Console,
};

#[derive(Subcommand)]
#[command(after_help = "Examples:
  kempelen casebook add league.casebook season-1.zip --ratings members.csv
  kempelen casebook players league.casebook
  kempelen casebook merge league.casebook 'Alder, A.' --into 'Alder, Ann'
  kempelen casebook split league.casebook 'Lee, Kim' --event 'Junior Open' --as 'Lee, Kim (junior)'
  kempelen casebook log league.casebook
  kempelen casebook withdraw league.casebook 4
  kempelen casebook erase league.casebook 'Birch, Ben'

Where a name fits two players, give the FIDE ID, or the site as in lichess:NAME.
`screen`, `rate` and `coach` add to a casebook and work on it with --casebook FILE.")]
pub enum CasebookCommand {
    /// Add games, without analysing them yet
    #[command(mut_arg("files", |files| files.required(false).required_unless_present("game_list").help("PGN files, folders, or sources as for `kempelen fetch`")))]
    Add {
        /// The casebook, which is made if need be
        casebook: PathBuf,
        #[command(flatten)]
        input: InputArgs,
        #[command(flatten)]
        records: RecordArgs,
    },
    /// List the players
    Players {
        #[command(flatten)]
        book: CasebookArg,
        #[command(flatten)]
        format: FormatArgs,
    },
    /// List the games, with their numbers and events
    Games {
        #[command(flatten)]
        book: CasebookArg,
        #[command(flatten)]
        players: PlayerArgs,
        #[command(flatten)]
        format: FormatArgs,
    },
    /// Print the games as PGN, with the names and ratings that the casebook has for them
    Export {
        #[command(flatten)]
        book: CasebookArg,
        #[command(flatten)]
        players: PlayerArgs,
    },
    /// Count all games under one name, including later ones, as another player's
    Merge {
        #[command(flatten)]
        book: CasebookArg,
        /// The name to give up
        name: String,
        /// The name to keep, which may be new
        #[arg(long, value_name = "NAME")]
        into: String,
    },
    /// Give some of a player's games to another person of the same name
    Split {
        #[command(flatten)]
        book: CasebookArg,
        /// The name that two players share
        name: String,
        /// What to call the namesake
        #[arg(long = "as", value_name = "NAME")]
        namesake: String,
        #[command(flatten)]
        games: SomeGames,
    },
    /// Take in the games, corrections and cases that another officer's copy has
    Join {
        #[command(flatten)]
        book: CasebookArg,
        /// The other copy, which gains nothing
        other: PathBuf,
    },
    /// List all that was added and corrected, with the entries' numbers
    Log {
        #[command(flatten)]
        book: CasebookArg,
        #[command(flatten)]
        format: FormatArgs,
    },
    /// Take back entries of the log, such as a wrong file or list, however old they are
    Withdraw {
        #[command(flatten)]
        book: CasebookArg,
        /// Their numbers, as `casebook log` gives them
        #[arg(required = true, value_name = "ENTRY", value_delimiter = ',')]
        entries: Vec<usize>,
    },
    /// Take back the latest addition, correction or withdrawal
    Undo {
        #[command(flatten)]
        book: CasebookArg,
    },
    /// Remove a player's names, ratings and evidence for good; opponents keep their games
    Erase {
        #[command(flatten)]
        book: CasebookArg,
        /// The player's whole name
        name: String,
        /// The cache folder whose downloads may have the name [default: the usual one]
        #[arg(long, value_name = "DIR")]
        cache: Option<PathBuf>,
    },
    /// Leave games out from now on, even if they are added again
    Drop {
        #[command(flatten)]
        book: CasebookArg,
        #[command(flatten)]
        games: SomeGames,
    },
}

#[derive(Args)]
pub struct CasebookArg {
    /// The casebook's file
    casebook: PathBuf,
}

#[derive(Args)]
#[group(required = true)]
pub struct SomeGames {
    /// The games of this event; may be repeated
    #[arg(long, value_name = "NAME")]
    event: Vec<String>,
    /// The games with these numbers, such as 12,40
    #[arg(long, value_name = "N", value_delimiter = ',')]
    game: Vec<usize>,
}

impl CasebookCommand {
    pub fn run(self, console: &Console) -> Result<()> {
        let done = match self {
            CasebookCommand::Add { casebook, input, records } => {
                input
                    .guard(records.ratings.iter().chain(&records.game_list))
                    .casebook(&casebook)?;
                let files = Input::files(records.files(&input)?);
                let files = records.applied_to(files, &input, console);
                console.tell_notes(&add_to_casebook(&casebook, files)?.1.notes);
                return Ok(());
            }
            CasebookCommand::Players { book, format } => {
                return format.print(&book.open()?.people()?, console);
            }
            CasebookCommand::Games { book, players, format } => {
                let mut games = Vec::new();
                book.open()?.visit_games(&players.scope(), console, |game| {
                    games.push(FiledGame::of(&game));
                    Ok(())
                })?;
                return format.print(&games, console);
            }
            CasebookCommand::Export { book, players } => {
                let mut out = console.results();
                book.open()?.visit_games(&players.scope(), console, |game| {
                    Ok(out.write_all(game.to_pgn().as_bytes())?)
                })?;
                return Ok(out.flush()?);
            }
            CasebookCommand::Merge { book, name, into } => {
                let games = count(book.open()?.merge(&name, &into)?, "game");
                format!("Gave {games} of {name} to {into}. {UNDO}")
            }
            CasebookCommand::Split { book, name, namesake, games } => {
                let games = count(book.open()?.split(&name, games.part(), &namesake)?, "game");
                format!("Gave {games} of {name} to {namesake}. {UNDO}")
            }
            CasebookCommand::Join { book, other } => {
                match book.open()?.join(&Store::open_existing(other)?)? {
                    Joined { entries: 0, .. } => "The other copy has nothing new.".into(),
                    Joined { entries, games, conflicts, .. } => {
                        conflicts.iter().for_each(|own| console.warn(own));
                        format!(
                            "The other copy brought {}, and changed {entries} of the entries. {UNDO}",
                            count(games, "new game")
                        )
                    }
                }
            }
            CasebookCommand::Log { book, format } => {
                return format.print(&book.open()?.log()?, console);
            }
            CasebookCommand::Withdraw { book, entries } => {
                format!("Withdrew {}. {UNDO}", texts(&book.open()?.withdraw(&entries)?))
            }
            CasebookCommand::Undo { book } => {
                format!("Took back {}.", texts(&book.open()?.undo()?))
            }
            CasebookCommand::Erase { book, name, cache } => {
                let caching = cache.map_or(Caching::Usual, Caching::Folder);
                let erased = Event::open(&book.casebook)?.erase(&name, &caching)?;
                erased.warnings().into_iter().for_each(|warning| console.warn(warning));
                let games = count(erased.games, "game");
                format!(
                    "Erased {name} from {games}. Your own files, reports and copies of the casebook still have the name."
                )
            }
            CasebookCommand::Drop { book, games } => {
                format!("Dropped {}. {UNDO}", count(book.open()?.drop_games(games.part())?, "game"))
            }
        };
        console.tell(done);
        Ok(())
    }
}

const UNDO: &str = "`kempelen casebook undo` takes that back.";

fn texts(entries: &[Entry]) -> String {
    Vec::from_iter(entries.iter().map(|entry| entry.text.as_str())).join(", and ")
}

impl CasebookArg {
    fn open(&self) -> kempelen::Result<Store> {
        Store::open_existing(&self.casebook)
    }
}

impl SomeGames {
    fn part(&self) -> Part<'_> {
        Part { events: &self.event, numbers: &self.game }
    }
}
