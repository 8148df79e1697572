//! How much evidence one helped move leaves, by the size of the judge's search.
//!
//! Every budget is measured in the same positions and on the same helpers' moves. Each player's
//! likelihood ratios come from a network that was fitted to other players.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail, ensure};
use kempelen::{
    PlayerGames, Progress, Side,
    analysis::{Chooser, CountedPositions, Helper, OutcomeNet},
};
use kempelen_engine::Budget;
use kempelen_games::{Pool, Speed};
use kempelen_model::Model;
use rayon::prelude::*;

use super::{AdvisedMoves, Bank, Searcher, strength};
use crate::{
    markdown::table,
    styles::{OutcomeExample, example, network},
};

const FOLDS: usize = 4;
/// Each of the last groups starts at one of these strengths.
const STRENGTHS: [f64; 3] = [2000.0, 2200.0, 2400.0];
pub(super) const GROUPS: [&str; 6] = [
    "online",
    "blitz over the board",
    "over the board, under 2000",
    "over the board, 2000 to 2199",
    "over the board, 2200 to 2399",
    "over the board, from 2400",
];
const COLUMNS: [&str; Helper::ALL.len()] =
    ["a quick engine's move", "a deep engine's move", "a disguised move"];

/// One position whose move counts.
struct JudgedPosition {
    player: usize,
    group: usize,
    /// For each judge.
    judged: Vec<OutcomeExample>,
}

/// A place among the [`GROUPS`].
pub(super) fn group(side @ (game, _): Side) -> usize {
    match game.pool.value {
        Pool::Fide if game.speed.value <= Speed::Blitz => 1,
        Pool::Fide => 2 + STRENGTHS.iter().filter(|&&least| strength(side).0 >= least).count(),
        _ => 0,
    }
}

impl Bank {
    /// A table in Markdown, from those of the players' games that have advice, and the main judge's answers
    /// at each of these `budgets`. With none, it takes all that the bank has.
    pub fn compare_budgets(
        &self,
        model: &Model,
        budgets: &[Budget],
        players: &[PlayerGames],
        progress: &dyn Progress,
    ) -> Result<String> {
        let engine = self.main_judge();
        let held = self.contents().filter(|(own, _)| !own.is_adviser && own.engine == engine);
        let mut judges = Vec::from_iter(held.map(|(own, _)| own));
        if let Some(Budget { nodes, lines }) =
            budgets.iter().find(|&&asked| judges.iter().all(|own| own.budget != asked))
        {
            bail!("the bank has no answers of the size {nodes}:{lines}");
        }
        judges.retain(|own| budgets.is_empty() || budgets.contains(&own.budget));
        judges.sort_by_key(|judge| (judge.budget.lines, judge.budget.nodes));
        let of_player = |(place, player): (usize, &PlayerGames)| {
            let each = player.sides.iter().map(|&side| self.cases(model, &judges, place, side));
            Ok(each.collect::<Result<Vec<_>>>()?.into_iter().flatten())
        };
        let cases = players.par_iter().enumerate().map(of_player).collect::<Result<Vec<_>>>()?;
        let cases = Vec::from_iter(cases.into_iter().flatten());
        ensure!(
            !cases.is_empty(),
            "none of these games has advice and answers of every size that is compared"
        );
        progress.status("Fitting");
        let ratios: Vec<_> =
            (0..judges.len()).into_par_iter().map(|judge| log_ratios(&cases, judge)).collect();

        let mut rows = Vec::new();
        for (group, name) in GROUPS.into_iter().enumerate() {
            let own = || cases.iter().enumerate().filter(|(_, case)| case.group == group);
            let players = BTreeSet::from_iter(own().map(|(_, case)| case.player)).len();
            for (judge, ratios) in judges.iter().zip(&ratios).filter(|_| players > 0) {
                let cells = Helper::ALL.map(|helper| {
                    mean_by_player(own().filter_map(|(n, case)| {
                        let choices = &case.judged[0].choices;
                        let place = choices
                            .iter()
                            .position(|own| own.0 == Chooser::Helper(helper).terms())?;
                        Some((case.player, ratios[n][place]))
                    }))
                });
                let budget = format!("{}:{}", judge.budget.nodes, judge.budget.lines);
                let heads = [name.into(), players.to_string(), budget];
                rows.push([heads, cells].concat());
            }
        }
        Ok(table(&[["group", "players", "budget"], COLUMNS].concat(), rows))
    }

    fn cases(
        &self,
        model: &Model,
        judges: &[&Searcher],
        player: usize,
        side: Side,
    ) -> Result<Vec<JudgedPosition>> {
        let Some(advice) = self.advice(side)? else { return Ok(Vec::new()) };
        let answers = judges.iter().map(|judge| self.judged(judge, side));
        let Some(answers) = answers.collect::<Result<Option<Vec<_>>>>()? else {
            return Ok(Vec::new());
        };
        let (counted, strength) = (CountedPositions::new(model, side), strength(side));
        let mut by_ply = BTreeMap::<_, Vec<_>>::new();
        for judged in &answers {
            for outcomes in counted.outcomes(Some(judged)) {
                let advice = AdvisedMoves::of(&advice, &outcomes, strength);
                let example = advice.map(|_| example(&outcomes, strength, advice));
                by_ply.entry(outcomes.ply).or_default().extend(example);
            }
        }
        let whole = by_ply.into_values().filter(|judged| judged.len() == judges.len());
        Ok(whole.map(|judged| JudgedPosition { player, group: group(side), judged }).collect())
    }
}

/// For each case and chooser: how much likelier the chooser's outcome is for them than for a person.
fn log_ratios(cases: &[JudgedPosition], judge: usize) -> Vec<Vec<f32>> {
    let fit = |fold: usize| -> OutcomeNet {
        let others = cases.iter().filter(|case| case.player % FOLDS != fold);
        network::fit(others.map(|case| &case.judged[judge]).collect()).0
    };
    let nets = Vec::from_iter((0..FOLDS).map(fit));
    cases.iter().map(|case| case.judged[judge].log_ratios(&nets[case.player % FOLDS])).collect()
}

/// With its standard error, for which each player is one observation.
fn mean_by_player(values: impl Iterator<Item = (usize, f32)>) -> String {
    let mut players = BTreeMap::<_, (f32, f32)>::new();
    for (player, value) in values {
        let (total, count) = players.entry(player).or_default();
        (*total, *count) = (*total + value, *count + 1.0);
    }
    if players.is_empty() {
        return String::new();
    }
    let all: f32 = players.values().map(|own| own.1).sum();
    let mean = players.values().map(|own| own.0).sum::<f32>() / all;
    let squares: f32 = players.values().map(|(total, count)| (total - mean * count).powi(2)).sum();
    format!("{mean:.3} ± {:.3}", squares.sqrt() / all)
}
