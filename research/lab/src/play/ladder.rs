//! How strongly the sparring partner plays at each of its settings.

use anyhow::Result;
use kempelen::{Analyst, PlayerGames, Progress, rating::likelihoods};
use kempelen_model::Scale;
use kempelen_sparring::{Ladder, Rung, SparringAgent};

use super::{Match, MatchScore};

/// The same settings, measured by so many `games` between each rung and the next. Matches give
/// only differences, so their mean is set to that of the estimates.
pub fn measure_ladder(
    ladder: &Ladder,
    analyst: &Analyst,
    games: usize,
    progress: &dyn Progress,
) -> Result<Ladder> {
    let (analyser, mut rungs) = (analyst.analyser(), ladder.rungs.clone());
    let agent = |rung: Rung| SparringAgent {
        model: analyser.model,
        engine: analyser.engine,
        setting: rung.setting,
    };
    let mut estimates = vec![Vec::new(); rungs.len()];
    for above in 1..rungs.len() {
        let agents = [agent(rungs[above]), agent(rungs[above - 1])];
        let contest = Match {
            players: [&agents[0], &agents[1]],
            games,
            longest: Match::LONGEST,
            seed: above as u64,
        };
        let played = contest.play(progress)?;
        let share = (MatchScore::of(&played).share().0 * games as f64 + 0.5) / (games + 1) as f64;
        rungs[above].by_matches =
            rungs[above - 1].by_matches + 400.0 * (share / (1.0 - share)).log10();
        let games = contest.to_games(&played)?;
        for (place, is_first) in [(above, true), (above - 1, false)] {
            let sides = games.iter().zip(&played).map(|(game, own)| (game, own.first ^ !is_first));
            let each = likelihoods(analyser, &PlayerGames::new("", sides.collect()))?;
            estimates[place].push(f64::from(
                analyst.calibration().ratings().rater(Scale::Lichess).estimate(&each).rating,
            ));
        }
    }
    for (rung, own) in rungs.iter_mut().zip(estimates) {
        rung.by_moves = (own.iter().sum::<f64>() / own.len() as f64).round();
    }
    let shift =
        rungs.iter().map(|rung| rung.by_moves - rung.by_matches).sum::<f64>() / rungs.len() as f64;
    rungs.iter_mut().for_each(|rung| rung.by_matches = (rung.by_matches + shift).round());
    Ok(Ladder::new(rungs))
}
