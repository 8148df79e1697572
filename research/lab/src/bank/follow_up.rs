//! The error rates of the test that a case makes of later games.

use anyhow::{Result, ensure};
use kempelen::{
    Level, PlayerGames, Progress,
    screen::{
        Composition, Explanations, FollowUp, FollowUpOutcome, GameLikelihood, HORIZON,
        SHORTEST_RECORD, ScreenCalibration,
    },
};
use kempelen_engine::Engine;
use kempelen_model::Model;
use rand::{SeedableRng, rngs::StdRng};
use rayon::prelude::*;

use super::{
    Bank,
    helped::{PATTERNS, ScoredGame, advised, as_played, helped, likelihoods},
};
use crate::{
    calibrate::{p_values, stated},
    evaluate::percent,
    markdown::table,
    styles::half_of,
};

/// The most games before a case is opened, and after it.
pub const FOLLOWED: usize = 10;
/// One in so many real players gets a case.
const HIGHEST: usize = 20;
const DRAWS: u64 = 5;

impl Bank {
    /// A table in Markdown. The later games of real players are searched, and stay out of the bank,
    /// since their choice would spoil a calibration.
    pub fn follow_up(
        &self,
        (model, engine, calibration): (&Model, &Engine, &ScreenCalibration),
        players: &[PlayerGames],
        progress: &dyn Progress,
    ) -> Result<String> {
        let halves = calibration.help.halves();
        let games = |player: &PlayerGames, sides: &[_]| {
            let models = (model, &halves[1 - half_of(player)]);
            sides
                .par_iter()
                .map(|&side| self.game(models, (engine.name(), Some(engine)), side))
                .collect::<Result<Vec<ScoredGame>>>()
        };
        let judged = |player: &PlayerGames| {
            player
                .sides
                .iter()
                .take(FOLLOWED)
                .take_while(|&&side| self.has(engine.name(), side))
                .count()
        };
        let players = Vec::from_iter(
            players.iter().map(|own| (own, judged(own))).filter(|own| own.1 >= SHORTEST_RECORD),
        );
        progress.begin("Weighing games", players.len() as u64);
        let all = players.par_iter().with_max_len(1).map(|&(player, first)| {
            let own = games(player, &player.sides[..first])?;
            let (real, advised) = (likelihoods(&as_played(&own), 0.0), advised(&own));
            let draws = (0..DRAWS).filter(|_| advised.len() == first).map(|seed| {
                let rng = &mut StdRng::seed_from_u64(seed ^ (player.sides[0].0.index as u64) << 8);
                PATTERNS.map(|pattern| likelihoods(&helped(&advised, pattern, rng), 0.0))
            });
            progress.advance(1);
            Ok((player, real, Vec::from_iter(draws)))
        });
        let all = all.collect::<Result<Vec<_>>>()?;

        let p_value = |record: &[GameLikelihood]| {
            p_values(calibration, record, HORIZON).last().unwrap_or(1.0)
        };
        let seen = |record: &[GameLikelihood]| calibration.allowances.test(record).explanations();
        let long =
            all.iter().filter(|(player, first, _)| player.sides.len() >= first.len() + FOLLOWED);
        let mut long =
            Vec::from_iter(long.map(|(player, first, _)| (p_value(first), player, first)));
        long.sort_by(|a, b| a.0.total_cmp(&b.0));
        ensure!(
            long.len() >= HIGHEST,
            "the bank has fewer than {HIGHEST} players who have ten more games"
        );
        progress.status("Searching later games");
        let real = long[..long.len() / HIGHEST].iter().map(|(_, player, first)| {
            let later = games(player, &player.sides[first.len()..][..FOLLOWED])?;
            Ok(follow(calibration, &seen(first), &likelihoods(&as_played(&later), 0.0)))
        });
        let title = format!("the highest twentieth of {} real players", long.len());
        let mut rows = vec![row(&title, &real.collect::<Result<Vec<_>>>()?)];

        // The finding is another player's, so that no move is in both stretches.
        let draws = Vec::from_iter(
            (0..DRAWS as usize).flat_map(|draw| all.iter().filter_map(move |own| own.2.get(draw))),
        );
        for (place, pattern) in PATTERNS.into_iter().enumerate() {
            let records = Vec::from_iter(draws.iter().map(|draw| &draw[place]));
            let flagged = records.windows(2).filter(|pair| p_value(pair[0]) < Level::WATCH.into());
            let ends = flagged.map(|pair| follow(calibration, &seen(pair[0]), pair[1]));
            rows.push(row(&format!("help that goes on: {pattern}"), &Vec::from_iter(ends)));
        }
        Ok(table(&["later games of", "cases", "confirmed", "undecided", "not repeated"], rows))
    }
}

fn follow(
    calibration: &ScreenCalibration,
    seen: &Explanations,
    later: &[GameLikelihood],
) -> FollowUpOutcome {
    let kinds = Composition::of(later).extended(HORIZON).kinds(stated(later), HORIZON);
    let plan = (seen, calibration.score_at(Level::WATCH, &kinds));
    FollowUp::of(plan, calibration.allowances.start(), later.iter().enumerate()).outcome
}

fn row(title: &str, ends: &[FollowUpOutcome]) -> Vec<String> {
    let shares =
        [FollowUpOutcome::Confirmed, FollowUpOutcome::Undecided, FollowUpOutcome::NotRepeated].map(
            |outcome| {
                percent(
                    ends.iter().filter(|&&own| own == outcome).count() as f64
                        / ends.len().max(1) as f64,
                )
            },
        );
    [title.into(), ends.len().to_string()].into_iter().chain(shares).collect()
}
