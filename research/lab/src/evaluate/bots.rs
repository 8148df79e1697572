//! How often the screen flags bots that play whole games, also if it never learned from them.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use kempelen::{
    Calibration, Game, Level, PlayerGames, Progress,
    analysis::HelpModel,
    screen::{HORIZON, Stated, Weigher},
};
use kempelen_engine::Engine;
use kempelen_model::{Model, Scale};
use rayon::prelude::*;
use shakmaty::Color;

use crate::{
    calibrate::p_values,
    markdown::table,
    play::{Agent, GreedyAgent, HumanAgent, Match},
    styles::bots::LeagueChoices,
};

const ACCOUNTS: usize = 20;
const GAMES: usize = 10;
/// That of every account, and of its opponent.
const RATING: u16 = 1200;
/// People's games seldom last longer.
const LONGEST: usize = 120;

/// A table in Markdown. The screen has no engine, and a left-out generator's network learns in the
/// `players`' first games.
pub fn bot_figures(
    (model, engine): (&Model, &Engine),
    generators: &[&dyn Agent],
    players: &[PlayerGames],
    progress: &dyn Progress,
) -> Result<String> {
    ensure!(generators.len() > 1, "it takes two generators to leave one out");
    let (shipped, opponent) = (
        &Calibration::built_in(false).screen().help,
        HumanAgent { model, scale: Scale::Lichess, rating: RATING },
    );
    let play = |agent: &dyn Agent| -> Result<Vec<(Game, Color)>> {
        let contest = Match {
            players: [agent, &opponent],
            games: ACCOUNTS * GAMES,
            longest: LONGEST,
            seed: 1,
        };
        let played = contest.play(progress)?;
        Ok(contest.to_games(&played)?.into_iter().zip(played.iter().map(|own| own.first)).collect())
    };
    let league = LeagueChoices::ask((model, engine), generators, players)?;
    let mut rows = Vec::new();
    for (place, &agent) in generators.iter().chain(&[&opponent as &dyn Agent]).enumerate() {
        let unseen = (place < generators.len()).then(|| shipped.with_bots(league.fit(Some(place))));
        for agent in [agent, &GreedyAgent(agent)] {
            let games = play(agent)?;
            let [with, without] = [Some(shipped), unseen.as_ref()]
                .map(|help| help.map_or(String::new(), |help| flagged(model, help, &games)));
            rows.push(vec![agent.name(), with, without]);
        }
    }
    Ok(table(&["bot", "flagged from ten games", "if it was left out of the league"], rows))
}

fn flagged(model: &Model, help: &HelpModel, games: &[(Game, Color)]) -> String {
    let (weigher, calibration) =
        (Weigher { model, help, clock: None }, Calibration::built_in(false).screen());
    let stated = Stated::Established(Scale::Lichess.strength(RATING.into()));
    let flagged = games.par_chunks(GAMES).filter(|games| {
        let mut seen = HashSet::new();
        let record = games.iter().map(|(game, side)| {
            weigher.weigh(((game, *side), stated), None, |key| seen.insert(key))
        });
        let last = p_values(calibration, &Vec::from_iter(record), HORIZON).last();
        last.is_some_and(|own| own < Level::WATCH.into())
    });
    format!("{} of {ACCOUNTS}", flagged.count())
}
