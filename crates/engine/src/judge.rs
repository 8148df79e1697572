//! One side's turns in a game, searched in their order with the hash table kept.
//!
//! Each search builds on the one before, knows of repetitions, and sees no later move. Several
//! lines are searched at once, so the played move mostly has its value from the same search, and
//! one side's answers never need the other side's positions.

use std::{fmt::Write, iter};

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, EnPassantMode, Move, Position, fen::Fen, uci::UciMove};
use xxhash_rust::xxh3::xxh3_128;

use crate::{
    Fault, Line, Score,
    report::{InfoLine, by_depth},
    uci::{DEEPEST, Uci},
};

// A change to a search needs a new format of the cache, and a new bank.
/// In megabytes. It holds the last few searches, and is quick to clear.
const HASH: usize = 8;
/// A position after a hopeless one gets this part of the nodes, unless it turns out to have hope.
const GLANCE: u32 = 8;

/// The size of the search of one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Budget {
    /// For all lines together.
    pub nodes: u32,
    /// How many of the best moves get a score.
    pub lines: u8,
}

/// What to search in one game.
#[derive(Clone, Copy, Debug)]
pub struct Questions<'a> {
    pub start: &'a Chess,
    /// All legal.
    pub moves: &'a [Move],
    /// The rising places in `moves` of those to judge.
    pub plies: &'a [usize],
    /// Legal moves that were not played, each with one of `plies`. They are valued last, so they
    /// change no other answer.
    pub alternatives: &'a [(usize, Move)],
}

/// What a search found in one position.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Judgement {
    /// The place of its move in the game, from 0.
    pub ply: usize,
    /// The best moves, the engine's choice first. Never empty. Those that the last depth did not
    /// reach keep their earlier scores, which may lie above the first.
    pub lines: Vec<Line>,
    /// The move played and the alternatives, where they are not among `lines`.
    pub others: Vec<Line>,
    /// The engine's choice at each depth from 1 on.
    pub choices: Vec<UciMove>,
}

impl Questions<'_> {
    /// The same for all that get the same answers. The game cannot be read from it.
    pub(crate) fn fingerprint(self) -> String {
        let mode = self.start.castles().mode();
        let asked = &self.moves[..self.plies.last().map_or(0, |last| last + 1)];
        let moves = asked.iter().copied().enumerate().chain(self.alternatives.iter().copied());
        let moves = Vec::from_iter(moves.map(|(ply, m)| (ply, m.to_uci(mode).to_string())));
        let all = (Past::new(self.start).text, mode.is_chess960(), self.plies, moves);
        format!("{:032x}", xxh3_128(&postcard::to_stdvec(&all).expect("it is plain data")))
    }
}

impl Judgement {
    /// Names the constants that shape one, and what is read from it.
    pub fn method() -> String {
        format!(
            "{:?}",
            (HASH, GLANCE, DEEPEST, Score::CAP, Score::HOPELESS, Score::CENTIPAWNS_PER_LOGIT)
        )
    }

    pub fn best(&self) -> Line {
        self.lines[0]
    }

    /// What a move is worth to its player, if it was valued.
    pub fn value(&self, uci: UciMove) -> Option<Score> {
        self.lines.iter().chain(&self.others).find(|line| line.first == uci).map(|line| line.score)
    }
}

/// A position with the moves that led to it.
#[derive(Clone)]
struct Past {
    position: Chess,
    /// What follows `position` in the UCI command of that name.
    text: String,
}

impl Past {
    fn new(start: &Chess) -> Past {
        let text = format!("fen {} moves", Fen::from_position(start, EnPassantMode::Legal));
        Past { position: start.clone(), text }
    }

    fn name(&self, m: Move) -> UciMove {
        m.to_uci(self.position.castles().mode())
    }

    fn after(&self, m: Move) -> Past {
        let mut next = self.clone();
        write!(next.text, " {}", self.name(m)).expect("a string takes any text");
        next.position.play_unchecked(m);
        next
    }

    fn search(&self, uci: &mut Uci, budget: Budget) -> Result<Vec<InfoLine>, Fault> {
        let limit = format!("depth {DEEPEST} nodes {}", budget.nodes.max(1));
        uci.go_from((&self.position, &self.text), budget.lines.into(), limit)
    }

    fn judge(&self, uci: &mut Uci, ply: usize, budget: Budget) -> Result<Judgement, Fault> {
        let reports = self.search(uci, budget)?;
        let firsts = reports.iter().filter(|report| report.rank <= 1);
        let depth = firsts.clone().next_back().ok_or(Fault::NoScore)?.depth;
        let (lines, earlier) =
            (latest(&reports, budget), by_depth(firsts, depth.saturating_sub(1)));
        let choices = earlier.into_iter().flatten().chain([lines[0]]).map(|line| line.first);
        Ok(Judgement { ply, choices: choices.collect(), lines, others: Vec::new() })
    }

    /// Gives a move that has no value yet as many nodes as one line had.
    fn value(
        &self,
        uci: &mut Uci,
        m: Move,
        judgement: &mut Judgement,
        budget: Budget,
    ) -> Result<(), Fault> {
        let (first, next) = (self.name(m), self.after(m));
        if judgement.value(first).is_some() {
            return Ok(());
        }
        let score = if next.position.legal_moves().is_empty() {
            if next.position.is_check() { Score::Mate(0) } else { Score::Centipawns(0) }
        } else {
            let budget = if is_hopeless(judgement) { glance(budget) } else { budget };
            let one = Budget { nodes: budget.nodes / u32::from(budget.lines.max(1)), lines: 1 };
            latest(&next.search(uci, one)?, one).first().ok_or(Fault::NoScore)?.score
        };
        judgement.others.push(Line { first, score: score.one_ply_earlier() });
        Ok(())
    }
}

/// `None` if it is to `stop`.
pub(crate) fn judge(
    uci: &mut Uci,
    Questions { start, moves, plies, alternatives }: Questions,
    budget: Budget,
    stop: &dyn Fn() -> bool,
) -> Result<Option<Vec<Judgement>>, Fault> {
    uci.reset(start.castles().mode(), HASH)?;
    let mut rest = moves.iter();
    let pasts = iter::successors(Some(Past::new(start)), |past| Some(past.after(*rest.next()?)));
    let asked = pasts.enumerate().filter(|(ply, _)| plies.binary_search(ply).is_ok());
    let mut judged = Vec::<(Past, Judgement)>::new();
    for (ply, past) in asked {
        if stop() {
            return Ok(None);
        }
        let was_hopeless = judged.last().is_some_and(|(_, before)| is_hopeless(before));
        let quick = was_hopeless.then(|| past.judge(uci, ply, glance(budget))).transpose()?;
        let mut judgement =
            quick.filter(is_hopeless).map_or_else(|| past.judge(uci, ply, budget), Ok)?;
        past.value(uci, moves[ply], &mut judgement, budget)?;
        judged.push((past, judgement));
    }
    for (past, judgement) in &mut judged {
        let ply = judgement.ply;
        for &(_, m) in alternatives.iter().filter(|alternative| alternative.0 == ply) {
            past.value(uci, m, judgement, budget)?;
        }
    }
    Ok(Some(judged.into_iter().map(|(_, judgement)| judgement).collect()))
}

fn is_hopeless(judgement: &Judgement) -> bool {
    judgement.best().score.is_hopeless()
}

fn glance(budget: Budget) -> Budget {
    Budget { nodes: budget.nodes / GLANCE, ..budget }
}

/// The lines that stand after these reports, in their order.
fn latest(reports: &[InfoLine], budget: Budget) -> Vec<Line> {
    let mut standing = Vec::<&InfoLine>::new();
    for report in reports.iter().rev() {
        let is_replaced =
            |newer: &&InfoLine| newer.rank == report.rank || newer.line.first == report.line.first;
        if !standing.iter().any(is_replaced) {
            standing.push(report);
        }
    }
    standing.sort_by_key(|report| report.rank);
    standing.into_iter().take(budget.lines.max(1).into()).map(|report| report.line).collect()
}
