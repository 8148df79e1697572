#![allow(dead_code, reason = "each test program uses a part")]

use std::{cell::RefCell, fs, path::PathBuf, time::Duration};

use kempelen_fetch::{Client, FetchError, Fetched, Filter, Notice};
use kempelen_games::{Date, Entry, Reader};
use tempfile::TempDir;

use crate::stand_in::StandIn;

pub const LICHESS: &str = "lichess:alder";
pub const CHESSCOM: &str = "chesscom:alder";

/// A game of Alder's as a site writes it. Its number is Black's name.
#[derive(Clone, Debug)]
pub struct Played {
    pub number: usize,
    pub date: String,
    pub time: String,
    pub control: &'static str,
    pub result: &'static str,
    pub tags: Vec<(&'static str, String)>,
}

pub fn played(number: usize, date: &str) -> Played {
    let time = format!("12:{:02}:00", number % 60);
    Played { number, date: date.into(), time, control: "180+2", result: "1-0", tags: Vec::new() }
}

impl Played {
    pub fn at(self, control: &'static str) -> Self {
        Self { control, ..self }
    }

    pub fn going_on(self) -> Self {
        Self { result: "*", ..self }
    }

    pub fn tag(mut self, name: &'static str, value: &str) -> Self {
        self.tags.push((name, value.to_owned()));
        self
    }

    pub fn pgn(&self, source: &str) -> String {
        let Self { number, date, time, control, result, tags } = self;
        let site = match source.starts_with("lichess") {
            true => format!("[Site \"https://lichess.org/{number:08}\"]"),
            false => {
                format!("[Site \"Chess.com\"]\n[Link \"https://www.chess.com/game/live/{number}\"]")
            }
        };
        let tags: String =
            tags.iter().map(|(name, text)| format!("[{name} \"{text}\"]\n")).collect();
        format!(
            "[Event \"Game\"]\n{site}\n[Date \"{date}\"]\n[White \"Alder\"]\n[Black \"{number}\"]\n\
            [Result \"{result}\"]\n[UTCTime \"{time}\"]\n[TimeControl \"{control}\"]\n{tags}\n\
            1. e4 {{ [%clk 0:01:00] }} 1... e5 {{ [%clk 0:01:00] }} {result}\n\n"
        )
    }
}

/// Games 1 to `count`, one on the 15th of each month of 2024.
pub fn monthly(count: usize) -> Vec<Played> {
    (1..=count).map(|month| played(month, &format!("2024.{month:02}.15"))).collect()
}

pub fn month(month: u8) -> Option<Date> {
    Some(Date { year: 2024, month: Some(month), day: None })
}

pub fn latest(max: usize) -> Filter {
    Filter { max: Some(max), ..Filter::default() }
}

pub fn client(site: &StandIn, token: Option<&str>, patience: Duration) -> Client {
    let token = token.map(|text| text.parse().unwrap());
    Client::with(site.url(), site.url(), token, patience, |_| {}).unwrap()
}

/// A stand-in, a client that knows only it, and a file to fetch into.
pub struct Bench {
    pub site: StandIn,
    pub client: Client,
    pub folder: TempDir,
    pub file: PathBuf,
    pub notices: RefCell<Vec<Notice>>,
}

impl Bench {
    pub fn with(source: &str, games: &[Played]) -> Self {
        let (site, folder) = (StandIn::start(), tempfile::tempdir().unwrap());
        let client = client(&site, None, Duration::from_secs(60));
        let file = folder.path().join("games.pgn");
        let bench = Self { site, client, folder, file, notices: RefCell::default() };
        bench.set(source, games);
        bench
    }

    pub fn set(&self, source: &str, games: &[Played]) {
        self.site.set_games(source, &games.iter().map(|game| game.pgn(source)).collect::<String>());
    }

    pub fn try_fetch(&self, source: &str, filter: &Filter) -> Result<Fetched, FetchError> {
        self.site.take_requests();
        self.notices.take();
        let tell = |notice| self.notices.borrow_mut().push(notice);
        self.client.fetch(&source.parse().unwrap(), filter, &self.file, &tell)
    }

    pub fn fetch(&self, source: &str) -> Fetched {
        self.try_fetch(source, &Filter::default()).unwrap()
    }

    /// The message of a fetch that must fail and leave the folder as it was.
    pub fn failure(&self, source: &str) -> String {
        let state = || (fs::read(&self.file).ok(), fs::read_dir(&self.folder).unwrap().count());
        let before = state();
        let message = self.try_fetch(source, &Filter::default()).unwrap_err().to_string();
        assert_eq!(state(), before, "{message}");
        message
    }

    /// How many games the last fetch took in.
    pub fn received(&self) -> usize {
        self.notices.borrow().iter().filter(|notice| matches!(notice, Notice::Games(_))).count()
    }

    pub fn paths(&self) -> Vec<String> {
        self.site.take_requests().into_iter().map(|request| request.path).collect()
    }

    pub fn text(&self) -> String {
        fs::read_to_string(&self.file).unwrap()
    }

    /// The games in the file, which must read without a warning.
    pub fn numbers(&self) -> Vec<usize> {
        let entries = Reader::open(std::slice::from_ref(&self.file)).into_iter().flatten();
        let number = |entry| match entry {
            Ok(Entry::Game(game)) => game.players.black.name.parse().unwrap(),
            other => panic!("{other:?}"),
        };
        entries.map(number).collect()
    }
}
