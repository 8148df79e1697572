use std::io::{self, Write};

use kempelen_games::{
    Game, Inferred, Pool, Skipped, Speed, Warning,
    shakmaty::{Chess, EnPassantMode, fen::Fen},
};
use serde::{Serialize, Serializer};

use crate::{
    Format,
    report::Report,
    row::{Row, or_blank},
    spool::Spool,
};

/// The list of games, written as they are read.
pub struct GameList<W> {
    report: Report<W>,
    skipped: Spool,
    warnings: Spool,
    any_guess: bool,
}

impl<W: Write> GameList<W> {
    pub fn new(out: W, format: Format) -> io::Result<GameList<W>> {
        let mut report = Report::new(out, format);
        report.open_list::<Listed>("games")?;
        Ok(GameList { report, skipped: Spool::new(), warnings: Spool::new(), any_guess: false })
    }

    pub fn game(&mut self, game: &Game) -> io::Result<()> {
        self.any_guess |= game.pool.guessed || game.speed.guessed;
        self.report.push(&Listed::new(game))
    }

    pub fn skipped(&mut self, skipped: &Skipped) -> io::Result<()> {
        self.skipped.push(skipped)
    }

    pub fn warning(&mut self, warning: &Warning) -> io::Result<()> {
        self.warnings.push(warning)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.report.close_list()?;
        self.report.json_list("skipped", self.skipped)?;
        self.report.json_list("warnings", self.warnings)?;
        if self.any_guess {
            self.report.say("A pool or speed with ? is assumed; --pool and --speed set them.")?;
        }
        self.report.finish()
    }
}

#[derive(Serialize)]
struct Listed<'a> {
    index: usize,
    file: &'a str,
    line: u64,
    white: &'a str,
    black: &'a str,
    white_elo: Option<u16>,
    black_elo: Option<u16>,
    white_fide_id: Option<u64>,
    black_fide_id: Option<u64>,
    result: &'static str,
    date: Option<String>,
    time_control: Option<String>,
    pool: Pool,
    pool_assumed: bool,
    speed: Speed,
    speed_assumed: bool,
    chess960: bool,
    /// The starting position, unless it is the usual one.
    fen: Option<String>,
    moves: Vec<String>,
    clocks: Option<Vec<Option<Seconds>>>,
}

struct Seconds(f32);

impl Serialize for Seconds {
    /// Whole seconds, as most clocks give them, have no decimal point.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 {
            (self.0 as i64).serialize(serializer)
        } else {
            self.0.serialize(serializer)
        }
    }
}

impl Listed<'_> {
    fn new(game: &Game) -> Listed<'_> {
        let (white, black) = (&game.players.white, &game.players.black);
        let Inferred { value: pool, guessed: pool_assumed } = game.pool;
        let Inferred { value: speed, guessed: speed_assumed } = game.speed;
        let fen = || Fen::from_position(&game.start, EnPassantMode::Legal).to_string();
        let clocks = || game.clocks.iter().map(|clock| clock.map(Seconds)).collect();
        Listed {
            index: game.index,
            file: &game.file,
            line: game.line,
            white: &white.name,
            black: &black.name,
            white_elo: white.rating,
            black_elo: black.rating,
            white_fide_id: white.fide_id,
            black_fide_id: black.fide_id,
            result: game.result.map_or("*", |result| result.as_str()),
            date: game.date.and_then(|date| date.iso()),
            time_control: game.time_control.map(|control| control.to_string()),
            pool,
            pool_assumed,
            speed,
            speed_assumed,
            chess960: game.is_chess960(),
            fen: (game.start != Chess::new()).then(fen),
            moves: game.uci_moves(),
            clocks: (!game.clocks.is_empty()).then(clocks),
        }
    }
}

impl Row for Listed<'_> {
    #[rustfmt::skip]
    const FIELDS: &'static [&'static str] = &[
        "index", "file", "line", "white", "black", "white_elo", "black_elo", "white_fide_id",
        "black_fide_id", "result", "date", "time_control", "pool", "pool_assumed", "speed",
        "speed_assumed", "chess960", "fen", "moves", "clocks",
    ];
    #[rustfmt::skip]
    const HEADINGS: &'static [&'static str] = &[
        ">Game", "White", ">Elo", "Black", ">Elo", "Result", "Date", "Time", "Pool", "Speed",
        ">Plies", "Clocks",
    ];

    fn cells(&self) -> Vec<String> {
        let mark = |assumed| if assumed { "?" } else { "" };
        vec![
            self.index.to_string(),
            self.white.into(),
            or_blank(self.white_elo),
            self.black.into(),
            or_blank(self.black_elo),
            self.result.into(),
            or_blank(self.date.as_ref()),
            or_blank(self.time_control.as_ref()),
            format!("{}{}", self.pool, mark(self.pool_assumed)),
            format!("{}{}", self.speed, mark(self.speed_assumed)),
            self.moves.len().to_string(),
            or_blank(self.clocks.as_ref().map(|_| "yes")),
        ]
    }
}
