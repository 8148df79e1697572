//! The error rates of the test that a case makes of later games.

use anyhow::{Result, ensure};
use kempelen::{
    Level, PlayerGames, Progress,
    screen::{
        Composition, Explanations, FollowUp, FollowUpOutcome, GameLikelihood, HORIZON,
        SHORTEST_RECORD, ScreenCalibration, Stated, Weigher,
    },
};
use kempelen_engine::Engine;
use kempelen_model::Model;
use rand::{SeedableRng, rngs::StdRng};
use rayon::prelude::*;

use super::{
    Bank,
    budgets::{GROUPS, group},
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
/// So far underrated, a good part of honest players is flagged.
const UNDERRATED: f64 = 800.0;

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
            let clock = calibration.behaviour.clock.as_ref();
            let weigher = Weigher { model, help: &halves[1 - half_of(player)], clock };
            sides
                .par_iter()
                .map(|&side| self.game(weigher, (engine.name(), Some(engine)), side))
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

        // The finding is another player's of the same group, so that no move is in both stretches.
        let mut all = Vec::from_iter(&all);
        all.sort_by_key(|own| group(own.0.sides[0]));
        let underrated = Vec::from_iter(all.iter().map(|own| underrated(&own.1)));
        let flagged = underrated.windows(2).filter(|pair| p_value(&pair[0]) < Level::WATCH.into());
        let ends =
            Vec::from_iter(flagged.map(|pair| follow(calibration, &seen(&pair[0]), &pair[1])));
        rows.push(row(&format!("real players, rated {UNDERRATED} too low"), &ends));

        let advised = Vec::from_iter(all.into_iter().filter(|own| !own.2.is_empty()));
        let ends = |pattern: usize, wanted: Option<usize>| {
            let pairs = advised.windows(2).filter(|pair| {
                let [first, second] = [0, 1].map(|own| group(pair[own].0.sides[0]));
                first == second && wanted.is_none_or(|own| own == first)
            });
            let draws = pairs.flat_map(|pair| (0..DRAWS as usize).map(move |draw| (pair, draw)));
            let ends = draws.filter_map(|(pair, draw)| {
                let [first, later] = [0, 1].map(|own| {
                    // A shorter record goes on with its first games, which have help on other moves.
                    let each = pair[own].2.iter().cycle().skip(draw);
                    Vec::from_iter(each.flat_map(|all| &all[pattern]).take(FOLLOWED).cloned())
                });
                (p_value(&first) < Level::WATCH.into())
                    .then(|| follow(calibration, &seen(&first), &later))
            });
            Vec::from_iter(ends)
        };
        let each = PATTERNS.into_iter().enumerate();
        rows.extend(
            each.map(|(place, name)| {
                row(&format!("help that goes on: {name}"), &ends(place, None))
            }),
        );
        let hints = GROUPS.into_iter().enumerate();
        rows.extend(hints.map(|(own, name)| {
            row(&format!("hints, {name}"), &ends(PATTERNS.len() - 1, Some(own)))
        }));
        Ok(table(&["later games of", "cases", "confirmed", "undecided", "not repeated"], rows))
    }
}

fn underrated(record: &[GameLikelihood]) -> Vec<GameLikelihood> {
    let tag = stated(record).map(|own| Stated::Established(own + -UNDERRATED));
    record.iter().map(|game| game.with(tag.unwrap_or(Stated::Missing))).collect()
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
