//! The UCI conversation with one engine process.

use std::{collections::HashMap, fmt::Display, path::Path, time::Duration};

use shakmaty::{CastlingMode, Chess, EnPassantMode, Position, fen::Epd, uci::UciMove};

use crate::{
    Fault, Score,
    process::Process,
    report::{InfoLine, by_depth},
};

/// Ends a search for nodes too, as engines race through the depths of a dead draw or a short mate.
pub(crate) const DEEPEST: u8 = 40;

pub(crate) struct Uci {
    process: Process,
    pub name: String,
    /// The name and every option with its default, which tells builds and networks apart.
    pub introduction: String,
    options: HashMap<String, UciOption>,
}

struct UciOption {
    name: String,
    min: Option<usize>,
    max: Option<usize>,
    /// What it was last set to.
    value: Option<String>,
}

impl UciOption {
    fn parse(line: &str) -> Option<UciOption> {
        let (name, kind) = line.strip_prefix("option name ")?.split_once(" type ")?;
        let number = |key| kind.split(' ').skip_while(|word| *word != key).nth(1)?.parse().ok();
        let (min, max) = (number("min"), number("max"));
        Some(UciOption { name: name.to_owned(), min, max, value: None })
    }
}

impl Uci {
    pub fn start(program: &Path, patience: Duration) -> Result<Uci, Fault> {
        const MOST_OPTIONS: usize = 1000;

        let mut process = Process::spawn(program, patience).map_err(Fault::Spawn)?;
        process.send("uci")?;
        let mut name = program.display().to_string();
        let (mut options, mut declarations) = (HashMap::new(), String::new());
        loop {
            let line = process.receive()?;
            if line == "uciok" {
                break;
            } else if let Some(own_name) = line.strip_prefix("id name ") {
                name = own_name.to_owned();
            } else if let Some(option) = UciOption::parse(&line)
                && options.len() < MOST_OPTIONS
                && options.insert(option.name.to_lowercase(), option).is_none()
            {
                declarations += &line;
            }
        }
        let introduction = format!("{name}\n{declarations}");
        let mut uci = Uci { process, name, introduction, options };
        // More threads would make results vary.
        uci.set_number("threads", 1)?;
        uci.set("ownbook", false)?;
        uci.set("ponder", false)?;
        uci.synchronise()?;
        Ok(uci)
    }

    /// Makes the engine forget all earlier searches, and gives it a `hash` table of so many megabytes.
    pub fn reset(&mut self, mode: CastlingMode, hash: usize) -> Result<(), Fault> {
        if mode.is_chess960() && !self.options.contains_key("uci_chess960") {
            return Err(Fault::NoChess960);
        }
        self.set("uci_chess960", mode.is_chess960())?;
        self.set_number("hash", hash)?;
        self.process.send("ucinewgame")?;
        self.synchronise()
    }

    /// Searches for up to `lines` lines, and returns the reports on legal moves, oldest first.
    pub fn go(
        &mut self,
        position: &Chess,
        lines: usize,
        limit: impl Display,
    ) -> Result<Vec<InfoLine>, Fault> {
        self.go_from((position, &format!("fen {} 0 1", epd(position))), lines, limit)
    }

    /// The same for a position with the words that set it up.
    pub fn go_from(
        &mut self,
        (position, setup): (&Chess, &str),
        lines: usize,
        limit: impl Display,
    ) -> Result<Vec<InfoLine>, Fault> {
        /// Several times what the most moves at the greatest depth need.
        const MOST_REPORTS: usize = 200_000;

        self.set_number("multipv", lines)?;
        self.process.send(&format!("position {setup}\ngo {limit}"))?;
        let mode = position.castles().mode();
        let legal: Vec<_> = position.legal_moves().iter().map(|m| m.to_uci(mode)).collect();
        let mut reports = Vec::new();
        loop {
            let line = self.process.receive()?;
            if let Some(rest) = line.strip_prefix("bestmove") {
                let choice = rest.split_ascii_whitespace().next().unwrap_or_default();
                return match choice.parse::<UciMove>() {
                    Ok(choice) if legal.contains(&choice) => Ok(reports),
                    _ => Err(Fault::IllegalMove(choice.to_owned())),
                };
            }
            if reports.len() < MOST_REPORTS {
                reports.extend(InfoLine::parse(&line).filter(|r| legal.contains(&r.line.first)));
            }
        }
    }

    fn synchronise(&mut self) -> Result<(), Fault> {
        self.process.send("isready")?;
        while self.process.receive()? != "readyok" {}
        Ok(())
    }

    /// Sets an option, named in lower case, if the engine has it.
    fn set(&mut self, name: &str, value: impl Display) -> Result<(), Fault> {
        let Some(option) = self.options.get_mut(name) else { return Ok(()) };
        // Some options cost much to set, even to the value that they have.
        if option.value.replace(value.to_string()) == option.value {
            return Ok(());
        }
        self.process.send(&format!("setoption name {} value {value}", option.name))
    }

    /// Sets an option as near to `value` as the engine allows.
    fn set_number(&mut self, name: &str, value: usize) -> Result<(), Fault> {
        let Some(option) = self.options.get(name) else { return Ok(()) };
        self.set(name, value.max(option.min.unwrap_or(0)).min(option.max.unwrap_or(usize::MAX)))
    }
}

/// Takes any text as an engine's output, for fuzzing.
pub fn read_output(text: &str) {
    let reports: Vec<_> = text.lines().filter_map(InfoLine::parse).collect();
    let scores =
        by_depth(reports.iter(), 8).into_iter().flatten().map(|line| line.score.one_ply_earlier());
    assert!(scores.map(Score::expected).all(|expected| (0.0..=1.0).contains(&expected)));
    assert!(text.lines().filter_map(UciOption::parse).all(|option| text.contains(&option.name)));
}

/// The position without move counters or history, so that transpositions share one analysis.
pub(crate) fn epd(position: &Chess) -> Epd {
    Epd::from_position(position, EnPassantMode::Legal)
}
