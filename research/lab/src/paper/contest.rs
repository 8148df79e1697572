//! Kempelen's own rating estimate against the paper's forest, on the paper's tasks.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result};
use kempelen::{
    Analyst, FeatureTable, PlayerGames,
    rating::{Rater, likelihoods},
};
use kempelen_games::Game;
use kempelen_learn::Method;
use rayon::prelude::*;
use shakmaty::Color;

use super::{
    Study,
    folds::Protocol,
    outcome::{BinPrediction, TrialOutcome},
    published::TUNED_FOREST,
    trial::{Task, Trial},
};
use crate::markdown;

const PRIOR_POINTS: usize = 1000;

/// Judges both on the sides of the players that are in the table, from one game each. The
/// forest learns from the games of the table in which none of those players took part.
pub fn contest(analyst: &Analyst, players: &[PlayerGames], table: &FeatureTable) -> Result<String> {
    let study = Study::new(&table.rows, Study::BINS)?;
    let rows = table.rows.iter().filter(|row| row.rating.is_some());
    let keys = rows.map(|row| (row.name.as_str(), row.opponent.as_str(), row.side, row.rating));
    let mut samples = HashMap::new();
    for (key, &sample) in keys.zip(&study.samples) {
        // A rematch at the same rating cannot be told from the first game.
        samples.entry(key).and_modify(|known| *known = None).or_insert(Some(sample));
    }
    let sample_of = |&(game, side): &(&Game, Color)| {
        let (player, opponent) = (&game.players[side], &game.players[!side]);
        *samples.get(&(&player.name, &opponent.name, side, player.rating))?
    };

    let mut players = players.to_vec();
    players.iter_mut().for_each(|player| player.sides.retain(|side| sample_of(side).is_some()));
    let tested: Vec<_> =
        players.iter().flat_map(|player| &player.sides).filter_map(sample_of).collect();
    let judged: BTreeSet<_> = tested.iter().map(|sample| sample.player).collect();
    let others = study
        .samples
        .iter()
        .filter(|s| !judged.contains(&s.player) && !judged.contains(&s.opponent));
    let (train, test) = (study.with(others), study.with(tested.iter()));

    // The forest learns how ratings are spread from its samples, so those are our prior too.
    let mut ratings: Vec<_> = train.samples.iter().map(|sample| f64::from(sample.rating)).collect();
    ratings.sort_by(f64::total_cmp);
    let ratings: Vec<_> =
        ratings.iter().copied().step_by(1 + ratings.len() / PRIOR_POINTS).collect();
    let probabilities = players.par_iter().map(|player| {
        let Rater { transform, pool, .. } = analyst.calibration().ratings().rater(player.scale);
        let by_bin = |game| {
            let (evidence, mut probabilities) = (pool.rating.evidence(game), [0.0; Study::BINS]);
            for &rating in &ratings {
                let log = evidence.smoothly_at(transform.strength(rating));
                probabilities[usize::from(study.bins.of(rating as f32))] += log.exp();
            }
            probabilities
        };
        Ok(likelihoods(analyst.analyser(), player)?.iter().map(by_bin).collect::<Vec<_>>())
    });
    let probabilities = probabilities.collect::<Result<Vec<_>>>()?.concat();

    let row = |task: Task| {
        let predictions =
            tested.iter().zip(&probabilities).filter_map(|(sample, probabilities)| {
                let truth = task.class(study.bins.of(sample.rating))?;
                let classes = (0..)
                    .zip(probabilities)
                    .filter_map(|(bin, chance)| Some((task.class(bin)?, chance)));
                let (prediction, _) = classes.max_by(|a, b| a.1.total_cmp(b.1))?;
                Some(BinPrediction {
                    player: sample.player,
                    speed: sample.speed,
                    truth,
                    prediction,
                })
            });
        let ours = TrialOutcome::of(&predictions.collect::<Vec<_>>(), Study::BINS, &[])?.score;
        let forest = Trial::new(Method::Forest(TUNED_FOREST), task, Protocol::PlayerDisjoint);
        let theirs = forest.transfer(&train, &test)?.score;
        Some(vec![task.to_string(), ours.samples.to_string(), theirs.to_string(), ours.to_string()])
    };
    let rows: Option<Vec<_>> = [Task::EXTREMES, Task::AllBins].into_iter().map(row).collect();
    let rows =
        rows.context("the table needs games of these players, and games of others to learn from")?;
    Ok(markdown::table(&["task", "samples", "the paper's tuned forest", "`kempelen rate`"], rows))
}
