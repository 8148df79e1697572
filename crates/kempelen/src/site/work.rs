//! The work in the background: the model reads every game, and the judge as many as time allows.

use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

use jiff::{SignedDuration, Timestamp};
use kempelen_model::Scale;
use rayon::prelude::*;
use shakmaty::Color;

use super::{
    handle::Site,
    played::{WINDOW, Weighed, Weight},
    priority::{Grounds, RECENT},
    standing::Standing,
};
use crate::{
    Game,
    analysis::{AnalysisCache, GameAnalyser, Judged, judge::budget, pack_answers},
    analyst::Analyst,
    calibration::Calibration,
    error::{Error, Result},
    note::Note,
    players::Side,
    scale::ScaleTransform,
    screen::{self, Covariates, GameLikelihood, ScreenCalibration, Weigher},
    store::{Ledger, Setting},
    triage::Surprise,
};

/// The most accounts in one round, and the most games of each. They keep a transaction short.
const ROUND: [i64; 2] = [64, 32];
/// A game that has waited so long for the judge is not judged.
const PATIENCE: SignedDuration = SignedDuration::from_hours(7 * 24);

/// What gives a site its levels.
pub(super) struct Tools<'a> {
    pub analyser: GameAnalyser<'a>,
    pub calibration: &'a ScreenCalibration,
    pub transform: ScaleTransform<'a>,
}

/// An account with games that the model has not read.
struct Backlog {
    account: i64,
    standing: Standing,
    /// The latest side from before a report, and how many games it still puts first.
    report: (usize, usize),
    earlier: usize,
    recent: Vec<Weighed>,
    /// Each side, with its game unless that was dropped.
    sides: Vec<(usize, Option<Game>)>,
}

/// A side for the judge, with the positions of its account's earlier games.
type JudgeTask = (usize, i64, Game, HashSet<u32>);

impl<'a> Tools<'a> {
    pub fn of(analyst: &'a Analyst) -> Tools<'a> {
        Tools::with(analyst.analyser(), analyst.calibration())
    }

    fn with(analyser: GameAnalyser<'a>, calibration: &'a Calibration) -> Tools<'a> {
        let (engine, screen) =
            (analyser.engine.filter(|_| calibration.needs_engine()), calibration.screen());
        let analyser = GameAnalyser { engine, help: Some(&screen.help), ..analyser };
        Tools {
            analyser,
            calibration: screen,
            transform: calibration.ratings().rater(Scale::Site).transform,
        }
    }

    /// That of the games which count.
    pub fn weight(&self) -> Weight {
        if self.analyser.engine.is_some() { Weight::Judged } else { Weight::Quick }
    }

    fn weigh(&self, side: Side, judged: Option<&[Judged]>, seen: &HashSet<u32>) -> Weighed {
        let (help, clock) = (&self.calibration.help, self.calibration.behaviour.clock.as_ref());
        let (weigher, stated) = (
            Weigher { model: self.analyser.model, help, clock },
            screen::stated(side, self.transform),
        );
        weighed(side, seen, |is_new| weigher.weigh((side, stated), judged, is_new))
    }

    /// From what is stored of the side if that will do. Else it also returns the answers to keep.
    fn judge(
        &self,
        side @ (game, _): Side,
        seen: &HashSet<u32>,
        cache: &dyn AnalysisCache,
    ) -> Result<(Weighed, Option<Vec<u8>>)> {
        let analyser = GameAnalyser { cache: Some(cache), ..self.analyser };
        if let Some(mut analysis) = analyser.recall(side) {
            let (covariates, clock) = (
                Covariates::of(game, screen::stated(side, self.transform)),
                self.calibration.behaviour.clock.as_ref(),
            );
            let own = weighed(side, seen, |is_new| {
                analysis.moves.retain(|m| is_new(m.position));
                screen::likelihood_from(0, (side, &analysis), covariates, clock)
            });
            return Ok((own, None));
        }
        let engine = analyser.engine.expect("only an engine judges");
        let answers = analyser.answers(engine, side)?;
        let packed = pack_answers(&answers, side, engine);
        let judged =
            Judged::all(side, (answers, budget(side)), engine.cache()).map_err(Error::Cache)?;
        Ok((self.weigh(side, Some(&judged), seen), Some(packed)))
    }
}

impl Site {
    /// What an operator should know of the levels that an analyst gives.
    pub fn notes(analyst: &Analyst) -> Vec<Note> {
        let is_unused =
            analyst.analyser().engine.is_some() && !analyst.calibration().needs_engine();
        Tools::of(analyst)
            .transform
            .note()
            .into_iter()
            .chain(is_unused.then_some(Note::CalibratedWithoutEngine))
            .collect()
    }

    /// One round of the model's work, which gives new games their priority and brings standings up to
    /// date. Returns how many accounts it was about, which is zero when nothing is left.
    pub fn weigh(&self, analyst: &Analyst) -> Result<usize> {
        let (tools, without) = (Tools::of(analyst), analyst.calibration().without_engine());
        let quick = Tools::with(GameAnalyser { engine: None, ..analyst.analyser() }, &without);
        let backlogs = self.store.read_ledger(|ledger| ledger.backlogs())?;
        let done: Vec<_> =
            analyst.run(|| backlogs.into_par_iter().map(|own| own.work_off(&quick)).collect());
        self.store.change_ledger(|ledger| {
            for (backlog, sides) in &done {
                ledger.keep_weighed(backlog, sides, &tools)?;
            }
            Ok(done.len())
        })
    }

    /// Judges up to so many sides, those of the highest priority first, and any number whose analyses
    /// came from elsewhere. Returns how many, and the time that they took on all cores together.
    pub fn judge(&self, analyst: &Analyst, most: usize) -> Result<(usize, Duration)> {
        let tools = Tools::of(analyst);
        if tools.weight() != Weight::Judged {
            return Ok((0, Duration::ZERO));
        }
        // A store of its own, as the cache is read within the transaction.
        let other = self.store_of([])?;
        let cache = other.analyses();
        let is_analysed = |side: Side| {
            GameAnalyser { cache: Some(&cache), ..tools.analyser }.recall(side).is_some()
        };
        let tasks = self.store.change_ledger(|ledger| ledger.tasks(most, is_analysed))?;
        let judged = tasks.par_iter().with_max_len(1).map(|(side, _, game, seen)| {
            let start = Instant::now();
            Ok((tools.judge((game, color_of(*side)), seen, &cache)?, start.elapsed()))
        });
        let judged = analyst.run(|| judged.collect::<Result<Vec<_>>>())?;
        cache.flush()?;
        self.store.change_ledger(|ledger| {
            for ((side, account, game, _), ((weighed, answers), _)) in tasks.iter().zip(&judged) {
                // The game may have been corrected or erased meanwhile.
                if ledger.game(game.index)?.is_some_and(|now| now.to_pgn() == game.to_pgn()) {
                    let update = "UPDATE played SET (judged, answers, priority) = (?, ?, NULL) WHERE side = ?";
                    ledger.run(update, (weighed.to_bytes(), answers, *side as i64))?;
                    ledger.restate(*account, &tools)?;
                }
            }
            Ok((tasks.len(), judged.iter().map(|own| own.1).sum()))
        })
    }

    /// Has all games weighed again if they were weighed with another model, engine or calibration.
    /// The judge's answers are used again if the engine is the same.
    pub fn prepare(&self, analyst: &Analyst) -> Result<()> {
        let method = format!(
            "{} {}",
            Tools::of(analyst).analyser.signature(),
            analyst.calibration().fingerprint()
        );
        self.store.change_ledger(|ledger| {
            if ledger.setting(Setting::Site)?.as_deref() != Some(method.as_bytes()) {
                ledger.connection.execute_batch(
                    "UPDATE played SET state = 'new', priority = iif(judged NOT NULL OR answers NOT NULL, 1e9, NULL), quick = NULL, judged = NULL
                        WHERE state != 'excluded';
                    UPDATE account SET is_outdated = true",
                )?;
                ledger.set(Setting::Site, method.as_bytes())?;
            }
            Ok(())
        })
    }

    /// Games that have waited a week for the judge wait no more.
    pub(super) fn give_up_waiting(&self, now: Timestamp) -> Result<()> {
        let update = "UPDATE played SET priority = NULL WHERE priority < 1e9 AND (SELECT time FROM posted WHERE game = side / 2) < ?";
        self.store
            .change_ledger(|ledger| ledger.run(update, [(now - PATIENCE).as_second()]).map(drop))
    }
}

impl Backlog {
    /// Each side with its priority, which is set before its moves are read.
    fn work_off(mut self, quick: &Tools) -> (Backlog, Vec<(f64, Option<Weighed>)>) {
        let mut done = Vec::new();
        for (side, game) in &self.sides {
            let is_reported = *side > self.report.0 && self.report.1 > 0;
            let grounds = Grounds {
                standing: &self.standing,
                is_reported,
                recent: &self.recent,
                earlier: self.earlier,
            };
            let priority = grounds.priority(quick.calibration.allowances);
            let seen = positions(&self.recent[self.recent.len().saturating_sub(WINDOW)..]);
            let weighed =
                game.as_ref().map(|game| quick.weigh((game, color_of(*side)), None, &seen));
            (self.report.1, self.earlier) =
                (self.report.1 - usize::from(is_reported), self.earlier + 1);
            self.recent.extend(weighed.clone());
            done.push((priority, weighed));
        }
        (self, done)
    }
}

impl Ledger<'_> {
    fn backlogs(&self) -> Result<Vec<Backlog>> {
        let accounts =
            self.numbers("SELECT id FROM account WHERE is_outdated LIMIT ?", [ROUND[0]])?;
        let backlog = |account: i64| {
            let own = |query: &str| self.number(query, [account]).map(Option::unwrap_or_default);
            let sides = self.numbers(
                "SELECT side FROM played WHERE account = ? AND state = 'new' ORDER BY side LIMIT ?",
                [account, ROUND[1]],
            )?;
            let standing = self.standing(account)?;
            Ok(Backlog {
                account,
                earlier: own("SELECT count(*) FROM played WHERE account = ? AND state != 'new'")?
                    + standing.expired.as_ref().map_or(0, |own| own.games),
                standing,
                report: (
                    own("SELECT reported_at FROM account WHERE id = ?")?,
                    own("SELECT reported_for FROM account WHERE id = ?")?,
                ),
                recent: self.weighed(account, Weight::Quick, WINDOW)?,
                sides: sides
                    .into_iter()
                    .map(|side| Ok((side, self.game(side / 2)?)))
                    .collect::<Result<_>>()?,
            })
        };
        accounts.into_iter().map(|account| backlog(account as i64)).collect()
    }

    fn keep_weighed(
        &self,
        backlog: &Backlog,
        sides: &[(f64, Option<Weighed>)],
        tools: &Tools,
    ) -> Result<()> {
        let (account, has_judge) = (backlog.account, tools.weight() == Weight::Judged);
        if self.number("SELECT id FROM account WHERE id = ?", [account])?.is_none() {
            return Ok(());
        }
        for ((side, game), (priority, weighed)) in backlog.sides.iter().zip(sides) {
            // A game that was corrected meanwhile stays for the next round.
            if self.game(side / 2)?.map(|own| own.to_pgn()) == game.as_ref().map(Game::to_pgn) {
                let update = "UPDATE played SET (state, quick, priority) = ('weighed', ?, coalesce(priority, ?)) WHERE side = ?";
                let priority = Some(priority).filter(|_| has_judge && weighed.is_some());
                self.run(
                    update,
                    (weighed.as_ref().map(Weighed::to_bytes), priority, *side as i64),
                )?;
            }
        }
        let update = "UPDATE account SET reported_for = ? WHERE id = ? AND reported_at = ?";
        self.run(update, (backlog.report.1 as i64, account, backlog.report.0 as i64))?;
        if has_judge {
            let older = "SELECT side FROM played JOIN summary ON game = side / 2
                WHERE account = ?1 AND quick NOT NULL ORDER BY time DESC LIMIT -1 OFFSET ?2";
            self.run(
                &format!("UPDATE played SET quick = NULL WHERE side IN ({older})"),
                (account, RECENT as i64),
            )?;
        }
        // A part of the games would give a level that the next round takes back.
        let rest = "SELECT side FROM played WHERE account = ? AND state = 'new'";
        if self.number(rest, [account])?.is_none() { self.restate(account, tools) } else { Ok(()) }
    }

    pub(super) fn waiting(&self, most: usize) -> Result<Vec<usize>> {
        let query =
            "SELECT side FROM played WHERE priority NOT NULL ORDER BY priority DESC, side LIMIT ?";
        self.numbers(query, [i64::try_from(most).unwrap_or(i64::MAX)])
    }

    /// It also stops a side from waiting if its game is gone, and deletes an analysis that will not do.
    fn tasks(&self, most: usize, is_analysed: impl Fn(Side) -> bool) -> Result<Vec<JudgeTask>> {
        let analysed = "SELECT played.side FROM analysis CROSS JOIN played ON played.side = 2 * game + analysis.side - 1
            WHERE search AND priority NOT NULL LIMIT ?";
        let (analysed, mut tasks) = (self.numbers(analysed, [ROUND[0]])?, Vec::<JudgeTask>::new());
        // More than it takes, since several may be one account's.
        for (place, &side) in
            analysed.iter().chain(&self.waiting(most * ROUND[1] as usize)?).enumerate()
        {
            let account = self
                .number("SELECT account FROM played WHERE side = ?", [side as i64])?
                .unwrap_or(0) as i64;
            // One game of an account at a time, so that each knows the positions of the one before.
            if tasks.iter().any(|own| own.1 == account) {
                continue;
            } else if place >= analysed.len() && tasks.len() >= most {
                break;
            }
            match self.game(side / 2)? {
                None => drop(
                    self.run("UPDATE played SET priority = NULL WHERE side = ?", [side as i64])?,
                ),
                Some(game) if place < analysed.len() && !is_analysed((&game, color_of(side))) => {
                    self.run(
                        "DELETE FROM analysis WHERE 2 * game + side - 1 = ?1 AND game = ?1 / 2",
                        [side as i64],
                    )?;
                }
                Some(game) => tasks.push((
                    side,
                    account,
                    game,
                    positions(&self.weighed(account, Weight::Judged, WINDOW)?),
                )),
            }
        }
        Ok(tasks)
    }
}

fn weighed(
    side @ (game, _): Side,
    seen: &HashSet<u32>,
    likelihood: impl FnOnce(&mut dyn FnMut(u64) -> bool) -> GameLikelihood,
) -> Weighed {
    let mut positions = Vec::new();
    let likelihood = likelihood(&mut |key| {
        let is_new = !seen.contains(&(key as u32));
        positions.extend(is_new.then_some(key as u32));
        is_new
    });
    Weighed {
        number: game.index,
        date: game.date,
        likelihood,
        positions,
        surprise: Surprise::of(side),
    }
}

fn positions(games: &[Weighed]) -> HashSet<u32> {
    games.iter().flat_map(|own| &own.positions).copied().collect()
}

fn color_of(side: usize) -> Color {
    Color::from_white(side.is_multiple_of(2))
}
