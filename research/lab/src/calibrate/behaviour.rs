//! Fitting how real players use their time, keep their habits and vary in form.

use std::{array, collections::HashSet};

use anyhow::Result;
use kempelen::{
    PlayerGames, ScaleTransform, Side,
    analysis::{GameAnalyser, MEASURES, Measure, Profile, THINK_INPUTS, ThinkModel, ThinkSample},
    screen::{
        Behaviour, ClockModel, EVEN_SHARES, LONGEST_MEASURED, Level, NullDistribution, RecordKind,
        SHORTEST_RECORD, SHORTEST_TESTED, STRETCH, Stylometry, Timing, UsualPace, pause, splits,
        weakest_stretch,
    },
};
use kempelen_games::{Pool, Speed};
use kempelen_model::Scale;
use ndarray::{Array1, Array2, arr2, aview1};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::screen::{FEWEST_PLAYERS, Observation, distribution};
use crate::{
    linear::solve,
    logit::{self, LogitChoice},
    stratify::interleaved,
};

/// For think times: the most players at each speed, and the most games of each.
const TIMED: (usize, usize) = (2500, 10);
const FEWEST_WITH_CLOCKS: usize = 50;
/// The most long records to take over the board, and online.
const MOST_RECORDS: usize = 900;
/// A record is measured at each of these lengths that it reaches.
const LENGTHS: [usize; 4] = [SHORTEST_TESTED, 18, 27, LONGEST_MEASURED];
/// The share of players above the threshold of a tail. Only p-values near 0.01 matter here.
const TAIL: f64 = 0.06;

/// Some of a player's games, with what each shows.
struct ProfiledGames<'a> {
    player: PlayerGames<'a>,
    profiles: Vec<Profile>,
    think_times: Vec<Vec<ThinkSample>>,
}

/// The `analyser` has no engine. Think times come from the `timed` players, and so does the weight
/// of a change in pace.
pub fn fit(
    analyser: GameAnalyser,
    players: &[PlayerGames],
    timed: &[PlayerGames],
) -> Result<Behaviour> {
    let is_timed = |(game, _): &Side| !game.clocks.is_empty() && game.pool.value != Pool::Fide;
    let at_speed = |speed| {
        let own = timed.iter().filter_map(|player| {
            part(
                player,
                player
                    .sides
                    .iter()
                    .filter(|side| is_timed(side) && side.0.speed.value == speed)
                    .take(TIMED.1),
            )
        });
        // Players of several games show how often even times come again.
        interleaved(own, |own| (own.sides.len().ilog2(), 1), lot).into_iter().take(TIMED.0)
    };
    let clock =
        clock(&analyse(analyser, Speed::ALL.into_iter().flat_map(at_speed).collect())?, analyser);

    let known = HashSet::<_>::from_iter(players.iter().map(|own| &own.name));
    let with_clocks = timed.iter().filter(|own| {
        own.sides.len() >= SHORTEST_TESTED
            && own.sides.iter().all(is_timed)
            && !known.contains(&own.name)
    });
    let long = players.iter().filter(|own| own.sides.len() >= SHORTEST_TESTED).chain(with_clocks);
    let long =
        Vec::from_iter(long.filter_map(|player| {
            part(player, player.rated()?.sides.iter().take(LONGEST_MEASURED))
        }));
    let (mut stylometries, mut weakest) = (Vec::new(), Vec::new());
    for online in [false, true] {
        let own = long.iter().filter(|own| (own.scale.pool() != Pool::Fide) == online).cloned();
        let stratum = |own: &PlayerGames| {
            (
                (own.scale, is_timed(&own.sides[0])),
                1 + 2 * u32::from(own.scale == Scale::Lichess && !is_timed(&own.sides[0])),
            )
        };
        let records = analyse(
            analyser,
            interleaved(own, stratum, lot).into_iter().take(MOST_RECORDS).collect(),
        )?;
        weakest.extend(records.iter().filter_map(weakest_peak));
        stylometries.extend(
            (records.len() >= FEWEST_PLAYERS).then(|| stylometry(records, online, analyser)),
        );
    }
    let underplay =
        (weakest.len() >= FEWEST_PLAYERS).then(|| (distribution(&weakest, TAIL), weakest.len()));
    Ok(Behaviour { clock, stylometries, underplay })
}

fn lot(player: &PlayerGames) -> u64 {
    xxh3_64(player.name.as_bytes())
}

fn part<'a: 'b, 'b>(
    player: &PlayerGames<'a>,
    sides: impl Iterator<Item = &'b Side<'a>>,
) -> Option<PlayerGames<'a>> {
    let sides = Vec::from_iter(sides.copied());
    (!sides.is_empty()).then(|| PlayerGames { name: player.name.clone(), sides, ..*player })
}

fn analyse<'a>(
    analyser: GameAnalyser,
    players: Vec<PlayerGames<'a>>,
) -> Result<Vec<ProfiledGames<'a>>> {
    analyser.progress.begin("Analysing", players.iter().map(PlayerGames::moves).sum());
    let records = players.into_par_iter().map(|player| {
        let games = analyser.analyse_all(&player.sides)?.into_iter();
        let (profiles, think_times) = games.map(|game| (game.profile, game.think_times)).unzip();
        Ok(ProfiledGames { player, profiles, think_times })
    });
    records.collect()
}

fn clock(records: &[ProfiledGames], analyser: GameAnalyser) -> Option<ClockModel> {
    let samples = records.iter().flat_map(|own| own.think_times.iter().flatten());
    let think = ThinkModel(least_squares::<THINK_INPUTS>(
        samples.map(|own| (own.inputs(), own.log_time())),
    )?);
    let pace = |speed| {
        let own = records.iter().filter(|own| own.player.sides[0].0.speed.value == speed);
        let each = Vec::from_iter(
            own.filter_map(|own| Timing::of_player(&think, own.think_times.iter().flatten())),
        );
        (each.len() >= FEWEST_WITH_CLOCKS).then(|| UsualPace::fit(speed, &each))
    };
    let paces = Vec::from_iter(Speed::ALL.into_iter().filter_map(pace));
    let games = records.iter().flat_map(|own| own.player.sides.iter().zip(&own.think_times));
    let games = Vec::from_iter(
        games.filter_map(|((game, _), samples)| Timing::of_game(&think, game, samples)),
    );
    if paces.is_empty() || (games.len() as f64) < 1.0 / EVEN_SHARES[0] {
        return None;
    }
    let variety = least_squares(games.iter().map(|own| ([1.0, own.mean], own.variety())))?;
    let mut model = ClockModel { think, variety, limits: [0.0; 2], paces };
    let mut shortfalls = Vec::from_iter(games.iter().map(|&own| model.shortfall(own)));
    shortfalls.sort_by(|a, b| b.total_cmp(a));
    model.limits =
        EVEN_SHARES.map(|share| rounded(shortfalls[(share * games.len() as f64) as usize]));
    analyser.progress.note(&format!("Think times of {} games", games.len()));
    Some(model)
}

fn least_squares<const N: usize>(cases: impl Iterator<Item = ([f64; N], f64)>) -> Option<[f64; N]> {
    let (mut squares, mut products) = (Array2::<f64>::eye(N), Array1::zeros(N));
    for (inputs, target) in cases {
        squares
            .rows_mut()
            .into_iter()
            .zip(inputs)
            .for_each(|(mut row, input)| row.scaled_add(input, &aview1(&inputs)));
        products.scaled_add(target, &aview1(&inputs));
    }
    solve(&squares, &products).map(|weights| array::from_fn(|n| rounded(weights[n])))
}

fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4
}

fn weakest_peak(ProfiledGames { player, profiles, .. }: &ProfiledGames) -> Option<Observation> {
    // Short records are screened too, so every other one is cut.
    let games = if lot(player).is_multiple_of(2) { SHORTEST_RECORD } else { profiles.len() };
    let player = part(player, player.sides.iter().take(games))?;
    let transform = ScaleTransform { scale: player.scale, own: None };
    let stated = player.sides.iter().map(|&(game, side)| transform.stated(game, side));
    Some(Observation {
        score: weakest_stretch(profiles.iter().zip(stated)).0,
        kind: RecordKind::of(&player),
    })
}

/// Learns from each record as it is, and with its last third taken from the next player of its kind.
/// That is mostly the next in rating, and now and then anyone.
fn stylometry(mut records: Vec<ProfiledGames>, online: bool, analyser: GameAnalyser) -> Stylometry {
    let kind = |own: &ProfiledGames| {
        (own.player.scale, own.player.sides[0].0.speed.value, own.think_times[0].is_empty())
    };
    let rating = |ProfiledGames { player, .. }: &ProfiledGames| {
        player.sides[0].0.players[player.sides[0].1].rating
    };
    records.sort_by_key(|own| (kind(own), rating(own)));
    let blank = NullDistribution::default;
    let variances = array::from_fn::<_, { MEASURES[4] }, _>(|place| variances(&records, place));
    let mut model = Stylometry {
        online,
        variances,
        weights: [0.0; _],
        players: records.len(),
        scanned: blank(),
        given: blank(),
    };

    let pairs = records.chunk_by(|a, b| kind(a) == kind(b)).flat_map(|alike| {
        let other = move |place: usize| {
            place + if place.is_multiple_of(5) { alike.len() / 3 } else { 0 } + 1
        };
        alike
            .iter()
            .enumerate()
            .filter(|_| alike.len() > 3)
            .map(move |(place, own)| (own, &alike[other(place) % alike.len()]))
    });
    let cases = pairs.map(|(own, other)| {
        let games = own.profiles.len().min(25);
        let split = games - STRETCH[0].max(games / 3);
        let swapped = own.profiles[..split]
            .iter()
            .chain(other.profiles.iter().rev().take(games - split).rev());
        (own, split, [Vec::from_iter(&own.profiles[..games]), swapped.collect()])
    });
    let cases = Vec::from_iter(cases);
    // One person's record has to pass at every split, so each is a case.
    let choices = cases.par_iter().flat_map_iter(|(own, split, [whole, swapped])| {
        let all = splits(whole).map(|case| (case, 0)).chain([((&swapped[..], *split), 1)]);
        all.map(|((games, split), chosen)| {
            let contrasts = model
                .contrasts(games, split, pause(&own.player.sides, split))
                .map(|value| value as f32);
            LogitChoice { options: arr2(&[contrasts.map(|_| 0.0), contrasts]), chosen }
        })
    });
    model.weights = logit::fit(&choices.collect::<Vec<_>>());

    let peaks = |score: &(dyn Fn(&[&Profile], &[Side]) -> f64 + Sync)| -> Vec<Observation> {
        let peak = |own: &ProfiledGames, games: usize| {
            let player = part(&own.player, own.player.sides.get(..games)?.iter())?;
            let score = score(&Vec::from_iter(&own.profiles[..games]), &player.sides);
            Some(Observation { score, kind: RecordKind::of(&player) })
        };
        records
            .par_iter()
            .flat_map_iter(|own| LENGTHS.map(|games| peak(own, games)))
            .flatten()
            .collect()
    };
    let scan = |model: &Stylometry, games: &[&Profile], sides: &[Side]| {
        model.scan(games, sides).map_or(f64::MIN, |(score, _)| score)
    };
    let scanned = distribution(&peaks(&|games, sides| scan(&model, games, sides)), TAIL);
    let given = distribution(
        &peaks(&|games, sides| model.contrast(games, games.len() / 2, sides).score()),
        TAIL,
    );
    let [alarms, found] = [0, 1].map(|case| {
        let is_rare = |(own, _, both): &&(&ProfiledGames, usize, [Vec<&Profile>; 2])| {
            let player = PlayerGames {
                sides: own.player.sides[..both[case].len()].to_vec(),
                ..own.player.clone()
            };
            scanned.p_value_of_record(
                scan(&model, &both[case], &player.sides),
                &player,
                records.len(),
            ) < Level::WATCH
        };
        cases.par_iter().filter(is_rare).count()
    });
    analyser.progress.note(&format!(
        "Of {} records, {alarms} change as they are, and {found} with a stand-in",
        cases.len()
    ));
    Stylometry { scanned, given, ..model }
}

/// Within players and between them, by a weighted analysis of variance.
fn variances(records: &[ProfiledGames], place: usize) -> [f64; 2] {
    let games = |own: &ProfiledGames| {
        Vec::from_iter(
            own.profiles.iter().map(|game| game.measures[place]).filter(|game| game.weight > 0.0),
        )
    };
    let players = Vec::from_iter(records.iter().map(games).filter(|games| games.len() > 1));
    let sums = Vec::from_iter(players.iter().map(|games| Measure::sum(games.iter().copied())));
    if players.len() < FEWEST_WITH_CLOCKS {
        return [0.0; 2];
    }
    let squares = players.iter().zip(&sums).flat_map(|(games, sum)| {
        games.iter().map(|game| f64::from(game.weight) * (game.mean() - sum.mean()).powi(2))
    });
    let within =
        squares.sum::<f64>() / players.iter().map(|games| games.len() - 1).sum::<usize>() as f64;
    let mean = |of: &dyn Fn(&Measure) -> f64| sums.iter().map(of).sum::<f64>() / sums.len() as f64;
    let centre = mean(&|sum| sum.mean());
    let between = mean(&|sum| (sum.mean() - centre).powi(2) - within / f64::from(sum.weight));
    [within, between.max(0.0)].map(|variance| (variance * 1e6).round() / 1e6)
}
