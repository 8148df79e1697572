//! How near rating estimates come to the tags, and whether their intervals hold.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use kempelen::{Analyst, Estimate, PlayerGames, analysis::Likelihoods, rating::likelihoods};
use kempelen_games::Game;
use rayon::prelude::*;
use shakmaty::Color;

use super::{Band, percent};
use crate::markdown;

const RUN_LENGTHS: [usize; 4] = [1, 10, 30, 100];
const FEWEST_PLAYERS: usize = 10;
const MISMATCH: f64 = 200.0;

/// Consecutive games of one player.
struct RatedRun {
    scale: String,
    games: usize,
    estimate: Estimate,
    rating: f64,
    /// The opponents' mean rating less the player's.
    gap: Option<f64>,
}

/// Three tables: by the number of games, by rating band, and by the opponent's strength.
pub fn rating_figures(analyst: &Analyst, players: &[PlayerGames]) -> Result<String> {
    let players: Vec<_> = players.iter().filter_map(PlayerGames::rated).collect();
    let enough = |scale| {
        players.iter().filter(|other| other.scale == scale).nth(FEWEST_PLAYERS - 1).is_some()
    };
    let enough = players.iter().any(|player| enough(player.scale));
    ensure!(enough, "this needs {FEWEST_PLAYERS} players with a rating tag on one scale");
    let players = players
        .par_iter()
        .map(|player| Ok(runs(analyst, player, &likelihoods(analyst.analyser(), player)?)));
    let players: Vec<_> = players.collect::<Result<_>>()?;
    let by_band = |run: &RatedRun| (run.games <= 10).then(|| Band::of(run.rating));
    let by_opponent = |run: &RatedRun| match run.gap.filter(|_| run.games == 1)? {
        gap if gap < -MISMATCH => Some("over 200 weaker"),
        gap if gap > MISMATCH => Some("over 200 stronger"),
        _ => Some("within 200"),
    };
    let tables = [
        table(&players, "players of", |_| Some("any rating")),
        table(&players, "players rated", by_band),
        table(&players, "opponent", by_opponent),
    ];
    Ok(tables.join("\n\n"))
}

fn runs(analyst: &Analyst, player: &PlayerGames, games: &[Likelihoods]) -> Vec<RatedRun> {
    let rater = analyst.calibration().ratings().rater(player.scale);
    let run = |games: &[Likelihoods], sides: &[(&Game, Color)]| {
        let gaps = sides.iter().map(|&(game, side)| {
            Some(f64::from(game.players[!side].rating?) - f64::from(game.players[side].rating?))
        });
        let gap = gaps.sum::<Option<f64>>().map(|total| total / sides.len() as f64);
        let tags = sides.iter().map(|&(game, side)| {
            Some(rater.transform.exact_rating(rater.transform.stated(game, side)?))
        });
        let (rating, scale) =
            (tags.sum::<Option<f64>>()? / sides.len() as f64, rater.transform.to_string());
        let estimate = rater.estimate(games);
        Some(RatedRun { scale, games: games.len(), estimate, rating, gap })
    };
    let stretches = RUN_LENGTHS
        .into_iter()
        .flat_map(|n| games.chunks_exact(n).zip(player.sides.chunks_exact(n)));
    stretches.filter_map(|(games, sides)| run(games, sides)).collect()
}

/// A row for each scale, length of run and `group`, in which each player counts once.
fn table<G: Ord + ToString>(
    players: &[Vec<RatedRun>],
    heading: &str,
    group: impl Fn(&RatedRun) -> Option<G>,
) -> String {
    let mut groups = BTreeMap::<_, BTreeMap<usize, Vec<&RatedRun>>>::new();
    for (player, run) in
        players.iter().enumerate().flat_map(|(n, runs)| runs.iter().map(move |run| (n, run)))
    {
        if let Some(group) = group(run) {
            groups
                .entry((&run.scale, run.games, group))
                .or_default()
                .entry(player)
                .or_default()
                .push(run);
        }
    }
    groups.retain(|_, players| players.len() >= FEWEST_PLAYERS);
    let rows = groups.into_iter().map(|((scale, games, group), players)| {
        let mean = |figure: &dyn Fn(&RatedRun) -> f64| {
            let own = |runs: &Vec<&RatedRun>| {
                runs.iter().map(|run| figure(run)).sum::<f64>() / runs.len() as f64
            };
            players.values().map(own).sum::<f64>() / players.len() as f64
        };
        let miss = |run: &RatedRun| f64::from(run.estimate.rating) - run.rating;
        let covers = |run: &RatedRun| {
            (run.estimate.low.into()..=run.estimate.high.into()).contains(&run.rating)
        };
        let centre = mean(&|run| run.rating);
        vec![
            scale.clone(),
            games.to_string(),
            group.to_string(),
            players.len().to_string(),
            format!("{:.0}", mean(&|run| miss(run).abs())),
            format!("{:.0}", mean(&|run| (run.rating - centre).abs())),
            format!("{:+.0}", mean(&miss)),
            percent(mean(&|run| covers(run).into())),
            format!("{:.0}", mean(&|run| (run.estimate.high - run.estimate.low).into())),
        ]
    });
    let headings = [
        "scale",
        "games",
        heading,
        "players",
        "error",
        "error of their mean",
        "bias",
        "90% interval covers",
        "its width",
    ];
    markdown::table(&headings, rows)
}
