use anyhow::{Result, ensure};
use kempelen::{
    Habit, PlayerGames,
    coach::{Coach, Correction, Factor, Norms, Tally},
    minimise::minimise,
};

use super::{Counted, Pupils, count};
use crate::bhhh;

/// The corrections are fitted to the same few players and take up some of their differences, so the
/// spread that is left is too small.
const NARROWEST: f64 = 0.13;

/// The text of the file of norms.
pub fn fit_norms(coach: Coach, players: &[PlayerGames], pupils: Pupils) -> Result<String> {
    let [online, board] = [0, 1].map(|kind| pupils.draw(players, kind));
    ensure!(
        !online.is_empty() && !board.is_empty(),
        "this needs rated players who have {} Lichess rapid games, and others with as many classical ones over the board",
        pupils.games
    );
    let counted = [count(coach, &online)?, count(coach, &board)?];
    let corrections = counted.each_ref().map(|players| correction(players));
    let norms = Norms { made_with: coach.analyser.model_and_engine(), corrections, spread: 0.0 };

    let counts = counted.iter().flatten().flat_map(|(strength, games)| {
        let tallies = norms.tallies(games);
        let causes = Habit::ALL.into_iter().filter(|habit| habit.is_cause());
        causes
            .map(move |habit| Tally::of(&tallies, habit))
            .map(|own| (own.lapses, own.expected.at(*strength)))
    });
    let (counts, spread) = (Vec::from_iter(counts), |wider: f64| NARROWEST + 0.1 * wider.exp());
    let [wider] = minimise(|[wider]| {
        let each = counts
            .iter()
            .map(|&(lapses, usual)| Factor::new(lapses, usual, spread(wider)).evidence);
        wider * wider / 2.0 - each.sum::<f64>()
    });
    let spread = (1e3 * spread(wider)).round() / 1e3;
    Ok(serde_json::to_string_pretty(&Norms { spread, ..norms })? + "\n")
}

fn correction(players: &[Counted]) -> Correction {
    let games = players
        .iter()
        .flat_map(|(strength, games)| games.iter().map(move |game| (*strength, game)));
    bhhh::fit(
        Correction::default(),
        Correction::parameters,
        &Vec::from_iter(games),
        |model, &(strength, game)| {
            let each = game.tallies.iter().map(|(&habits, tally)| {
                let log = model.log(habits, strength.0);
                tally.lapses as f64 * log - tally.expected.at(strength) * log.exp()
            });
            each.sum()
        },
    )
}
