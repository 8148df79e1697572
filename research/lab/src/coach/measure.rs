//! Whether the first priority finds a planted weakness, and holds in a real player's other games.

use anyhow::Result;
use kempelen::{
    Habit, PlayerGames, Strength,
    coach::{Coach, GameCount, Norms, Tally, prospects},
};

use super::{
    Pupils, count,
    planted::{Pupil, WEAKNESSES},
};
use crate::{
    markdown::table,
    play::{Agent, Match, Setting, SparringAgent},
};

/// The strength, sharpness and accuracy of pupils who are rated about 1500, 1200, 1800 and 1350.
/// They stand apart from the sparring ladder, so that a new ladder leaves the figures as they are.
const PUPILS: [[f64; 3]; 4] =
    [[1280.04, 0.992, 0.08], [1132.4, 1.0, -0.038], [1401.0, 0.962, 0.201], [1210.63, 1.0, 0.02]];
const PLANTED_GAMES: usize = 30;
/// About when a lost game is given up.
const LONGEST: usize = 120;

/// Two tables. There are `planted` simulated pupils for each weakness.
pub fn coaching_figures(
    coach: Coach,
    players: &[PlayerGames],
    pupils: Pupils,
    planted: usize,
) -> Result<String> {
    let found = WEAKNESSES
        .into_iter()
        .filter(|_| planted > 0)
        .map(|weakness| found(coach, weakness, planted));
    let halves = ["Lichess rapid", "FIDE classical"].into_iter().enumerate().map(|(kind, name)| {
        Ok([vec![name.into()], confirmed(coach, &pupils.draw(players, kind))?].concat())
    });
    let tables = [
        table(
            &[
                "planted weakness",
                "pupils",
                "lapses over the usual ones",
                "first priority",
                "among the three",
            ],
            found.collect::<Result<Vec<_>>>()?,
        ),
        table(
            &[
                "real players",
                "number",
                "first again",
                "among the three",
                "among another player's three",
            ],
            halves.collect::<Result<Vec<_>>>()?,
        ),
    ];
    Ok(tables.join("\n\n"))
}

fn priorities(games: &[GameCount], strength: Strength) -> Vec<Habit> {
    let norms = Norms::built_in();
    prospects(&norms.tallies(games), strength, norms.spread)
        .iter()
        .take(3)
        .map(|own| own.habit)
        .collect()
}

fn found(coach: Coach, weakness: Habit, pupils: usize) -> Result<Vec<String>> {
    let (mut first, mut listed, mut lapses, mut usual) = (0, 0, 0, 0.0);
    for (seed, &[strength, sharpness, accuracy]) in (0..pupils as u64).zip(PUPILS.iter().cycle()) {
        // Without the engine, the model overlooks tactics of every kind, which is a weakness itself.
        let setting = Setting { strength, sharpness, accuracy, caution: 0.0 };
        let person =
            &SparringAgent { model: coach.analyser.model, engine: Some(coach.engine), setting };
        let pupil = &Pupil { person, weakness };
        let contest =
            Match { players: [pupil, person], games: PLANTED_GAMES, longest: LONGEST, seed };
        let games = contest.to_games(&contest.play(&())?)?;
        let sides = games.iter().filter_map(|game| {
            Some((game, game.players.as_ref().find(|own| own.name == pupil.name())?))
        });
        for (strength, games) in count(coach, &[PlayerGames::new("", sides.collect())])? {
            let (own, tally) = (
                priorities(&games, strength),
                Tally::of(&Norms::built_in().tallies(&games), weakness),
            );
            (first, listed) = (
                first + usize::from(own.first() == Some(&weakness)),
                listed + usize::from(own.contains(&weakness)),
            );
            (lapses, usual) = (lapses + tally.lapses, usual + tally.expected.at(strength));
        }
    }
    let name = serde_json::to_value(weakness)?.as_str().unwrap_or_default().replace('-', " ");
    Ok(vec![
        name,
        pupils.to_string(),
        format!("{:.1}", lapses as f64 / usual),
        first.to_string(),
        listed.to_string(),
    ])
}

/// Each half of a player's games is coached alone. Another player's half shows what chance gives.
fn confirmed(coach: Coach, players: &[PlayerGames]) -> Result<Vec<String>> {
    let halves = players.iter().flat_map(|player| {
        let (earlier, later) = player.sides.split_at(player.sides.len() / 2);
        [earlier, later].map(|sides| PlayerGames { sides: sides.to_vec(), ..player.clone() })
    });
    let lists = Vec::from_iter(
        count(coach, &Vec::from_iter(halves))?
            .iter()
            .map(|(strength, games)| priorities(games, *strength)),
    );
    let holds = |later: usize, places: usize| {
        let pairs = (0..lists.len())
            .step_by(2)
            .map(|n| (lists[n].first(), &lists[(n + later) % lists.len()]));
        pairs
            .filter(|(first, list)| list.iter().take(places).any(|own| Some(own) == *first))
            .count()
    };
    Ok([players.len(), holds(1, 1), holds(1, 3), holds(3, 3)].map(|count| count.to_string()).into())
}
