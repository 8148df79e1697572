use std::io::Write;

use arrow_array::RecordBatch;
use kempelen_games::{Game, Inferred, Pool, ReadError, Skipped, Speed, Warning};
use serde::{Serialize, Serializer};
use shakmaty::{Chess, EnPassantMode, fen::Fen};

use super::{
    arrow,
    row::{Row, or_blank},
    tabular::Tabular,
    writer::{Format, Report},
};
use crate::{
    error::{Error, Result},
    input::{Input, InputItem},
    note::Note,
    store::{Cohort, Purpose, Scope, Store},
};

/// An input's games as they were read, each of them once, and all that was passed over.
pub struct GameList {
    store: Store,
    cohort: Cohort,
    pub skipped: Vec<Skipped>,
    pub warnings: Vec<Warning>,
    /// Each ended one file, and the others were read on.
    pub failures: Vec<ReadError>,
    notes: Vec<Note>,
}

impl GameList {
    pub fn read(input: Input, scope: &Scope) -> Result<GameList> {
        let (input, mut store) = (input.allow_empty(true), Store::temporary()?);
        let (mut skipped, mut warnings, mut failures) = (Vec::new(), Vec::new(), Vec::new());
        store.add_observed(&input, &mut |record| {
            match record {
                InputItem::Unreadable(failure) => {
                    failures.push(failure);
                    return Ok(());
                }
                InputItem::Skipped(ref game) => skipped.push(game.clone()),
                InputItem::Warning(ref warning) => warnings.push(warning.clone()),
                InputItem::Game(..) => {}
            }
            record.tell(&input)
        })?;
        let cohort = store.select(scope, Purpose::List, false, &*input.progress)?;
        // The rows show the rest.
        let mut notes = cohort.notes.clone().sorted();
        notes.retain(|note| matches!(note, Note::Identity(_) | Note::IncompleteDownload { .. }));
        Ok(GameList { store, cohort, skipped, warnings, failures, notes })
    }

    /// Fails if a file could not be read to its end, or if there is no game.
    pub fn check(&self) -> Result<()> {
        match &self.failures[..] {
            [] if self.cohort.numbers.is_empty() => Err(Error::NoGames),
            [] => Ok(()),
            failures => {
                let failures = Vec::from_iter(failures.iter().map(ReadError::to_string));
                Err(Error::Refused(format!("the list is incomplete: {}", failures.join("; "))))
            }
        }
    }
}

impl Tabular for GameList {
    fn write(&self, out: &mut dyn Write, format: Format) -> Result<()> {
        let (mut report, mut any_guess) = (Report::new(out, format), false);
        report.open_list::<GameRow>("games")?;
        self.store.visit(&self.cohort, |game| {
            any_guess |= game.pool.guessed || game.speed.guessed;
            Ok(report.push(&GameRow::new(&game))?)
        })?;
        report.close_list()?;
        report.json_value("skipped", &self.skipped)?;
        report.json_value("warnings", &self.warnings)?;
        if any_guess {
            report.say("A pool or speed with ? is assumed; --pool and --speed set them.")?;
        }
        Ok(report.finish()?)
    }

    fn to_arrow(&self) -> Result<RecordBatch> {
        let games = self.store.load_games(&self.cohort.view, &self.cohort.numbers)?;
        arrow::batch(arrow::LISTED_GAME, &Vec::from_iter(games.iter().map(GameRow::new)))
    }

    fn notes(&self) -> &[Note] {
        &self.notes
    }

    fn notes_to_tell(&self, _: Format) -> &[Note] {
        &self.notes
    }
}

#[derive(Serialize)]
struct GameRow<'a> {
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
    #[serde(flatten)]
    address: crate::GameAddress,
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

impl GameRow<'_> {
    fn new(game: &Game) -> GameRow<'_> {
        let (white, black) = (&game.players.white, &game.players.black);
        let Inferred { value: pool, guessed: pool_assumed } = game.pool;
        let Inferred { value: speed, guessed: speed_assumed } = game.speed;
        let fen = || Fen::from_position(&game.start, EnPassantMode::Legal).to_string();
        let clocks = || game.clocks.iter().map(|clock| clock.map(Seconds)).collect();
        GameRow {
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
            address: game.address(),
        }
    }
}

impl Row for GameRow<'_> {
    #[rustfmt::skip]
    const FIELDS: &'static [&'static str] = &[
        "index", "file", "line", "white", "black", "white_elo", "black_elo", "white_fide_id",
        "black_fide_id", "result", "date", "time_control", "pool", "pool_assumed", "speed",
        "speed_assumed", "chess960", "fen", "moves", "clocks", "game_id", "url",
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
