//! A race of statistics: how much simulated help each finds when it flags 1 real player in 100.
//! Each player is scored by the half of the network that never saw them.

use std::{array, iter};

use anyhow::{Result, ensure};
use kempelen::{
    Level, PlayerGames, Progress, Side,
    curve::Strength,
    screen::{
        Allowances, Composition, HORIZON, HelpShares, Reason, RecordKind, SHORTEST_RECORD, STYLES,
        ScreenCalibration, Weigher,
    },
};
use kempelen_model::Model;
use rand::{SeedableRng, rngs::StdRng};
use rayon::prelude::*;

use super::{
    Bank,
    budgets::{GROUPS, group},
    helped::{PATTERNS, Scored, ScoredGame, advised, as_played, helped, likelihoods},
    planting,
    split::{SPLITS, SplitTest},
    strength,
};
use crate::{
    calibrate::{Observation, stated},
    evaluate::percent,
    markdown::table,
    styles::half_of,
};

/// Each advised player gets each pattern of help so many times, on other moves.
const DRAWS: usize = 5;
pub(super) const FALSE_ALARMS: f64 = 0.01;
/// Real players' bounds are of so many games.
const BOUNDED: usize = 10;
/// After the two plain statistics and each style alone come the [`SPLITS`], the mixture and minus the screen's p-value.
const STYLE: usize = 2;
const SPLIT: usize = STYLE + STYLES.len();
const MIXTURE: usize = SPLIT + SPLITS.len();
const LEVEL: usize = MIXTURE + 1;
const STATISTICS: usize = LEVEL + 1;

/// One player's statistics: as played, rated 300 too low, and with each draw of each pattern.
struct Runner {
    group: usize,
    has_clocks: bool,
    honest: [f64; STATISTICS],
    underrated: [f64; STATISTICS],
    help_at_most: Option<f32>,
    kind: RecordKind,
    games: usize,
    /// With whether the bound on the share of help holds.
    helped: Vec<[([f64; STATISTICS], bool); PATTERNS.len()]>,
}

impl Bank {
    /// Tables in Markdown, from those of the players' games that the bank has.
    pub fn race(
        &self,
        (model, calibration): (&Model, &ScreenCalibration),
        players: &[PlayerGames],
        progress: &dyn Progress,
    ) -> Result<String> {
        let engine = self.main_judge();
        let players = self.judged_by(engine, players, SHORTEST_RECORD);
        let (halves, clock) = (calibration.help.halves(), calibration.behaviour.clock.as_ref());
        progress.begin("Racing", players.len() as u64);
        let entries = players.par_iter().enumerate().with_max_len(1).map(|(place, player)| {
            let weigher = Weigher { model, help: &halves[1 - half_of(player)], clock };
            let games = player
                .sides
                .iter()
                .take(HORIZON)
                .map(|&side| self.game(weigher, (engine, None), side));
            progress.advance(1);
            Ok(Runner::of(calibration, &games.collect::<Result<Vec<_>>>()?, place as u64))
        });
        let mut entries = entries.collect::<Result<Vec<_>>>()?;
        ensure!(
            entries.iter().any(|own| !own.helped.is_empty()),
            "no player has advice in seven games"
        );
        add_splits(&mut entries);
        Ok([detection(&entries), bounds(&entries), planted(&entries)].join("\n\n"))
    }

    /// The loss ratio that flags 1 in 100 of these players, whose games the bank has.
    pub(crate) fn loss_ratio_limit(
        &self,
        weigher: Weigher,
        players: &[PlayerGames],
    ) -> Result<f64> {
        let engine = self.main_judge();
        let ratios = players.par_iter().map(|player| {
            let games = player.sides.iter().map(|&side| self.game(weigher, (engine, None), side));
            Ok(loss_ratio(&as_played(&games.collect::<Result<Vec<_>>>()?), 0.0))
        });
        Ok(threshold(ratios.collect::<Result<_>>()?))
    }
}

impl Runner {
    fn of(calibration: &ScreenCalibration, games: &[ScoredGame], seed: u64) -> Runner {
        let own = as_played(games);
        let (advised, rng) = (&advised(games), &mut StdRng::seed_from_u64(seed));
        let draws = if advised.len() >= SHORTEST_RECORD { DRAWS } else { 0 };
        let draw = |_| {
            PATTERNS.map(|pattern| {
                let games = helped(advised, pattern, rng);
                let turns = advised
                    .iter()
                    .flat_map(|game| &game.1)
                    .zip(games.iter().flat_map(|game| &game.1));
                let is_helped =
                    Vec::from_iter(turns.map(|(turn, &played)| !std::ptr::eq(&turn.own, played)));
                let share =
                    is_helped.iter().filter(|&&is| is).count() as f32 / is_helped.len() as f32;
                (statistics(calibration, &games, 0.0), bound(&games) >= share)
            })
        };
        Runner {
            group: group(games[0].0),
            has_clocks: own.iter().flat_map(|game| &game.1).any(|m| m.delay.is_some()),
            honest: statistics(calibration, &own, 0.0),
            underrated: statistics(calibration, &own, -300.0),
            help_at_most: (own.len() >= BOUNDED).then(|| bound(&own[..BOUNDED])),
            kind: Composition::of(&likelihoods(&own, 0.0)).kind(strength(games[0].0), games.len()),
            games: games.len(),
            helped: (0..draws).map(draw).collect(),
        }
    }
}

fn bound(games: &[(Side, Vec<&Scored>)]) -> f32 {
    let moves = games.iter().map(|(_, moves)| moves.iter().map(|m| &m.probabilities).collect());
    HelpShares::of(&Vec::from_iter(moves), Allowances::default(), true).at_most()
}

/// With so many points added to every rating.
fn statistics(
    calibration: &ScreenCalibration,
    games: &[(Side, Vec<&Scored>)],
    error: f64,
) -> [f64; STATISTICS] {
    let rating = |side| strength(side) + error;
    let runs = games.iter().map(|(side, moves)| plain_runs(moves, rating(*side))).sum();
    let likelihoods = likelihoods(games, error);
    let test = calibration.allowances.test(&likelihoods);
    let kinds = Composition::of(&likelihoods).kinds(stated(&likelihoods), HORIZON);
    let screen =
        [test.parts()[Reason::Engine as usize], -calibration.p_value(test.score(), &kinds)];
    let (plain, splits) = ([loss_ratio(games, error), runs], [0.0; SPLITS.len()]);
    let all = [&plain[..], &test.styles(), &splits, &screen].concat();
    array::from_fn(|n| all[n])
}

/// They rest on all the real players, over the board and online apart.
fn add_splits(entries: &mut [Runner]) {
    let splits = || SPLITS.into_iter().enumerate();
    for (online, (place, (_, test_of))) in
        [false, true].into_iter().flat_map(|own| iter::repeat(own).zip(splits()))
    {
        let mut own = Vec::from_iter(entries.iter_mut().filter(|own| (own.group == 0) == online));
        let honest = Vec::from_iter(own.iter().map(|own| &own.honest[STYLE..SPLIT]));
        let test = SplitTest::fit(test_of, &honest);
        for Runner { honest, underrated, helped, .. } in &mut own {
            let helped = helped.iter_mut().flatten().map(|draw| &mut draw.0);
            for all in [honest, underrated].into_iter().chain(helped) {
                all[SPLIT + place] = test.statistic(&all[STYLE..SPLIT]);
            }
        }
    }
}

/// The usual centipawn loss over the player's.
fn loss_ratio(games: &[(Side, Vec<&Scored>)], error: f64) -> f64 {
    let moves =
        || games.iter().flat_map(|(side, moves)| moves.iter().map(|m| (m, strength(*side))));
    moves().map(|(m, own)| m.usual_loss.at(own + error)).sum::<f64>()
        / moves().map(|(m, _)| m.loss).sum::<f64>()
}

/// From real players' scores.
fn threshold(mut scores: Vec<f64>) -> f64 {
    scores.sort_by(|a, b| b.total_cmp(a));
    scores.get((FALSE_ALARMS * scores.len() as f64) as usize).copied().unwrap_or_default()
}

/// One game's log Bayes factor by a model of runs in which nothing is fitted.
fn plain_runs(moves: &[&Scored], strength: Strength) -> f64 {
    let [alone, helped] = moves.iter().fold([1.0, 0.0], |[alone, helped], m| {
        let share = m.probabilities.unaided().at(strength);
        let ratio = match m.loss {
            _ if m.is_first_choice => 0.6 / share.max(0.01),
            ..30.0 => 0.35 / share.max(0.25),
            ..70.0 => 0.4,
            _ => 0.08,
        };
        [0.95 * alone + 0.1 * helped, (0.05 * alone + 0.9 * helped) * ratio]
    });
    (alone + helped).midpoint(1.0).ln()
}

fn detection(entries: &[Runner]) -> String {
    // Over the board and online each have their own threshold.
    let thresholds = [false, true].map(|online| {
        array::from_fn::<_, STATISTICS, _>(|statistic| {
            let own = entries.iter().filter(|own| (own.group == 0) == online);
            match statistic {
                LEVEL => -f64::from(Level::WATCH),
                _ => threshold(own.map(|own| own.honest[statistic]).collect()),
            }
        })
    });
    let row = |name: &str, statistic: usize, belongs: &dyn Fn(&Runner) -> bool| {
        let own = || entries.iter().filter(|own| belongs(own));
        let found = |scores: &dyn Fn(&Runner) -> Vec<f64>| {
            let all = Vec::from_iter(own().flat_map(|own| {
                let threshold = thresholds[usize::from(own.group == 0)][statistic];
                scores(own).into_iter().map(move |score| score > threshold)
            }));
            percent(all.iter().filter(|&&is| is).count() as f64 / all.len().max(1) as f64)
        };
        let counts =
            format!("{} and {}", own().count(), own().filter(|own| !own.helped.is_empty()).count());
        let patterns = (0..PATTERNS.len()).map(|pattern| {
            found(&|own| own.helped.iter().map(|draw| draw[pattern].0[statistic]).collect())
        });
        [
            name.into(),
            counts,
            found(&|own| vec![own.honest[statistic]]),
            found(&|own| vec![own.underrated[statistic]]),
        ]
        .into_iter()
        .chain(patterns)
        .collect()
    };
    let headings = |first| {
        [&[first, "real and advised players", "as played", "rated 300 too low"][..], &PATTERNS]
            .concat()
    };
    let styles = STYLES.map(|style| format!("only {}", style.name));
    let names = ["the loss ratio", "runs, with nothing fitted"]
        .into_iter()
        .chain(styles.iter().map(String::as_str));
    let all = names
        .chain(SPLITS.map(|(name, _)| name))
        .chain(["the screen's mixture"])
        .enumerate()
        .map(|(statistic, name)| row(name, statistic, &|_| true));
    let groups = GROUPS
        .into_iter()
        .enumerate()
        .filter(|&(group, _)| entries.iter().any(|own| own.group == group))
        .map(|(group, name)| row(name, LEVEL, &|own| own.group == group));
    let groups = groups.chain([
        row("with clocks", LEVEL, &|own| own.has_clocks),
        row("**all**", LEVEL, &|_| true),
    ]);
    format!(
        "{}\n\n{}",
        table(&headings("statistic"), all),
        table(&headings("at the shipped level"), groups)
    )
}

fn planted(entries: &[Runner]) -> String {
    let case = |own: &Runner, all: &[f64; STATISTICS]| {
        (Observation { score: all[MIXTURE], kind: own.kind }, own.games)
    };
    let board = || entries.iter().filter(|own| own.group > 0);
    let honest = Vec::from_iter(board().map(|own| case(own, &own.honest)));
    let helped =
        board().flat_map(|own| own.helped.iter().flatten().map(move |draw| case(own, &draw.0)));
    if honest.is_empty() {
        String::new()
    } else {
        planting::thresholds(&honest, &Vec::from_iter(helped))
    }
}

/// The median of `help_at_most` among real players, and how often it holds for helped ones.
fn bounds(entries: &[Runner]) -> String {
    let rows = GROUPS.into_iter().enumerate().filter_map(|(group, name)| {
        let own = || entries.iter().filter(|own| own.group == group);
        let mut bounds = Vec::from_iter(own().filter_map(|own| own.help_at_most));
        bounds.sort_by(f32::total_cmp);
        let draws = Vec::from_iter(own().flat_map(|own| &own.helped));
        let holds = (0..PATTERNS.len()).map(|pattern| {
            percent(
                draws.iter().filter(|draw| draw[pattern].1).count() as f64
                    / draws.len().max(1) as f64,
            )
        });
        let median = bounds.get(bounds.len() / 2).map(|own| format!("{own}, of {}", bounds.len()));
        own()
            .next()
            .map(|_| [name.into(), median.unwrap_or_default()].into_iter().chain(holds).collect())
    });
    table(
        &[&["the bound, by group", "median for real players after ten games"][..], &PATTERNS]
            .concat(),
        rows,
    )
}
