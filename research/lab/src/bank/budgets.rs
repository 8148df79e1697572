//! How much evidence one helped move leaves, by the size of the judge's search.
//!
//! Every budget is measured in the same positions and on the same helpers' moves. Each player's
//! likelihood ratios come from logits that were fitted to other players.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use kempelen::{PlayerGames, Progress, Side};
use kempelen_engine::Budget;
use kempelen_games::Pool;
use kempelen_model::{Model, Scale, Situation, net::softmax};
use ndarray::{Array2, arr1};
use rayon::prelude::*;
use shakmaty::{Position, uci::UciMove};

use super::{
    Bank, Searcher,
    outcome::{FEATURES, Outcomes},
};
use crate::{
    logit::{self, Choice},
    markdown::table,
};

const FOLDS: usize = 4;
/// Online players are the first group. Over the board, each next one starts at one of these strengths.
const STRENGTHS: [f64; 3] = [f64::MIN, 2000.0, 2400.0];
const GROUPS: [&str; 4] = [
    "online",
    "over the board, under 2000",
    "over the board, 2000 to 2399",
    "over the board, from 2400",
];
/// An adviser with so many nodes is a deep one.
const DEEP: u32 = 100_000;
/// A disguised player takes the move that most people would, of those within so many centipawns.
const DISGUISE_COSTS: i16 = 40;

const INCOMPLETE: &str = "a judge has not valued all the advice; run `lab bank` with every budget";

const PERSON: usize = 0;
const COPY: usize = 1;
const DISGUISE: usize = 2;

/// One position whose move counts.
struct Case {
    player: usize,
    group: usize,
    is_deep: bool,
    /// For each judge, the features of the outcomes and each chooser's outcome.
    judged: Vec<(Array2<f32>, [usize; 3])>,
}

/// A column of the table.
type Column = (&'static str, usize, fn(&Case) -> bool);

const COLUMNS: [Column; 3] = [
    ("a quick engine's move", COPY, |case| !case.is_deep),
    ("a deep engine's move", COPY, |case| case.is_deep),
    ("a disguised move", DISGUISE, |_| true),
];

impl Bank {
    /// A table in Markdown, from those of the players' games that have advice and every judge's answers.
    pub fn compare_budgets(
        &self,
        model: &Model,
        players: &[PlayerGames],
        progress: &dyn Progress,
    ) -> Result<String> {
        let mut judges = Vec::from_iter(self.contents().map(|(searcher, _)| searcher));
        judges.retain(|searcher| !searcher.is_adviser);
        judges.sort_by_key(|judge| (judge.budget.lines, judge.budget.nodes));
        let of_player = |(place, player): (usize, &PlayerGames)| {
            let each = player.sides.iter().map(|&side| self.cases(model, &judges, place, side));
            Ok(each.collect::<Result<Vec<_>>>()?.into_iter().flatten())
        };
        let cases = players.par_iter().enumerate().map(of_player).collect::<Result<Vec<_>>>()?;
        let cases = Vec::from_iter(cases.into_iter().flatten());
        ensure!(
            !cases.is_empty() && !judges.is_empty(),
            "none of these games has advice and every judge's answers in the bank"
        );
        progress.status("Fitting");
        let ratios: Vec<_> =
            (0..judges.len()).into_par_iter().map(|judge| log_ratios(&cases, judge)).collect();

        let mut rows = Vec::new();
        for (group, name) in GROUPS.into_iter().enumerate() {
            let own = || cases.iter().enumerate().filter(|(_, case)| case.group == group);
            let players = BTreeSet::from_iter(own().map(|(_, case)| case.player)).len();
            for (judge, ratios) in judges.iter().zip(&ratios).filter(|_| players > 0) {
                let cells = COLUMNS.map(|(_, chooser, is_wanted)| {
                    let wanted = own().filter(|(_, case)| is_wanted(case));
                    mean_by_player(wanted.map(|(n, case)| (case.player, ratios[n][chooser])))
                });
                let Budget { nodes, lines } = judge.budget;
                let heads = [name.into(), players.to_string(), format!("{nodes}:{lines}")];
                rows.push([heads, cells].concat());
            }
        }
        Ok(table(&[["group", "players", "budget"], COLUMNS.map(|column| column.0)].concat(), rows))
    }

    fn cases(
        &self,
        model: &Model,
        judges: &[&Searcher],
        player: usize,
        side @ (game, color): Side,
    ) -> Result<Vec<Case>> {
        let answers = judges.iter().map(|judge| self.answers(judge, side));
        let (Some((adviser, advice)), Some(answers), Some(rating)) = (
            self.advice(side)?,
            answers.collect::<Result<Option<Vec<_>>>>()?,
            game.players[color].rating,
        ) else {
            return Ok(Vec::new());
        };
        let strength = Scale::of(game).strength(rating.into());
        let reached = STRENGTHS.iter().filter(|&&least| strength.0 >= least).count();
        let group = if game.pool.value == Pool::Fide { reached } else { 0 };
        let situations = Vec::from_iter(Situation::along(game));
        let turns = Vec::from_iter(advice.iter().map(|own| (&situations[own.ply], None)));

        let mut cases = Vec::new();
        for (advice, policy) in advice.iter().zip(&model.policies(&turns)) {
            let judgements = answers.iter().map(|all| all.iter().find(|own| own.ply == advice.ply));
            let judgements = judgements.collect::<Option<Vec<_>>>().context(INCOMPLETE)?;
            if judgements.iter().chain([&advice]).any(|own| own.best().score.is_hopeless()) {
                continue;
            }
            let position = situations[advice.ply].position();
            let advised = Outcomes { side, strength, position, judgement: advice, policy };
            let played = game.moves[advice.ply].to_uci(position.castles().mode());
            let moves = [played, advice.best().first, disguised(advised)];
            let judged = judgements.into_iter().map(|judgement| {
                let outcomes = Outcomes { judgement, ..advised };
                let [person, copy, disguise] = moves.map(|uci| outcomes.of(uci));
                Some((outcomes.features(), [person?, copy?, disguise?]))
            });
            cases.push(Case {
                player,
                group,
                is_deep: adviser.budget.nodes >= DEEP,
                judged: judged.collect::<Option<_>>().context(INCOMPLETE)?,
            });
        }
        Ok(cases)
    }
}

fn disguised(advised @ Outcomes { judgement, policy, strength, .. }: Outcomes) -> UciMove {
    let lowest = judgement.best().score.centipawns() - DISGUISE_COSTS;
    let good = judgement.lines.iter().filter(|line| line.score.centipawns() >= lowest);
    let people = policy.probabilities(strength);
    let share = |uci: &UciMove| people[advised.place(*uci)];
    let likeliest = good.map(|line| line.first).max_by(|a, b| share(a).total_cmp(&share(b)));
    likeliest.expect("the best move is good enough")
}

/// For each case and chooser: how much likelier the chooser's outcome is for them than for a person.
fn log_ratios(cases: &[Case], judge: usize) -> Vec<[f32; 3]> {
    let fit = |fold: usize, chooser: usize| {
        let others = cases.iter().filter(|case| case.player % FOLDS != fold);
        let choices = others.map(|case| &case.judged[judge]).map(|(options, outcomes)| Choice {
            options: options.clone(),
            chosen: outcomes[chooser],
        });
        arr1(&logit::fit::<FEATURES>(&Vec::from_iter(choices)))
    };
    let choosers = [PERSON, COPY, DISGUISE];
    let weights = Vec::from_iter((0..FOLDS).map(|fold| choosers.map(|own| fit(fold, own))));
    let ratios = cases.iter().map(|case| {
        let (options, outcomes) = &case.judged[judge];
        let shares =
            weights[case.player % FOLDS].each_ref().map(|own| softmax(options.dot(own).to_vec()));
        choosers.map(|own| (shares[own][outcomes[own]] / shares[PERSON][outcomes[own]]).ln())
    });
    ratios.collect()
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
