//! Helped records: real ones with an adviser's moves in place of some of the player's.

use anyhow::Result;
use kempelen::{
    Side,
    analysis::{
        CountedPositions, Forecast, HelpModel, MoveProbabilities,
        judge::{self, budget},
    },
    curve::Curve,
    screen::{Covariates, GameLikelihood, Stated},
};
use kempelen_engine::Engine;
use kempelen_model::Model;
use rand::{RngExt, rngs::StdRng, seq::index::sample};

use super::{AdvisedMoves, Bank, Searcher, strength};

pub(super) const PATTERNS: [&str; 7] =
    ["always", "disguised", "half", "some-games", "fifth", "rescue", "hints"];

/// One move, as the statistics read it.
pub(super) struct Scored {
    pub probabilities: MoveProbabilities,
    pub is_first_choice: bool,
    pub loss: f64,
    pub usual_loss: Curve,
}

/// The player's move, and any advice: the best, the second and the disguised move.
pub(super) type ScoredTurn = (Scored, Option<[Scored; 3]>);
pub(super) type ScoredGame<'a> = (Side<'a>, Vec<ScoredTurn>);

impl Bank {
    /// By the judge of this name. What the bank lacks is searched, if there is an engine.
    pub(super) fn game<'a>(
        &self,
        (model, help): (&Model, &HelpModel),
        (judge, engine): (&str, Option<&Engine>),
        side: Side<'a>,
    ) -> Result<ScoredGame<'a>> {
        let answers = match (self.answers(&Searcher::judge(judge, budget(side)), side)?, engine) {
            (None, Some(engine)) => judge::judge(engine, side, &())?,
            (answers, _) => answers.unwrap_or_default(),
        };
        let (counted, advice) = (CountedPositions::new(model, side), self.advice(side)?);
        let turns =
            counted.outcomes(Some((&answers, budget(side)))).into_iter().filter_map(|outcomes| {
                let forecast = Forecast::new(help, &outcomes);
                let scored = |m| {
                    let outcome = outcomes.of(m)?;
                    Some(Scored {
                        probabilities: forecast.of(m)?,
                        is_first_choice: outcome == 0,
                        loss: outcomes.centipawn_loss(outcome).into(),
                        usual_loss: forecast.usual_loss(),
                    })
                };
                let advice = advice
                    .as_ref()
                    .and_then(|all| AdvisedMoves::of(all, &outcomes, strength(side)));
                let advice = advice.and_then(|own| {
                    Some([scored(own.best)?, scored(own.second)?, scored(own.disguised)?])
                });
                Some((scored(side.0.moves[outcomes.ply])?, advice))
            });
        Ok((side, turns.collect()))
    }
}

pub(super) fn as_played<'a>(games: &'a [ScoredGame<'a>]) -> Vec<(Side<'a>, Vec<&'a Scored>)> {
    games.iter().map(|(side, turns)| (*side, turns.iter().map(|turn| &turn.0).collect())).collect()
}

pub(super) fn advised<'a>(games: &'a [ScoredGame<'a>]) -> Vec<&'a ScoredGame<'a>> {
    let has_advice =
        |(_, turns): &&ScoredGame| turns.is_empty() || turns.iter().any(|turn| turn.1.is_some());
    games.iter().filter(has_advice).collect()
}

/// `hints` is one run of 6 to 18 in half the games, of which three in four are the adviser's choice.
pub(super) fn helped<'a>(
    games: &[&'a ScoredGame<'a>],
    pattern: &str,
    rng: &mut StdRng,
) -> Vec<(Side<'a>, Vec<&'a Scored>)> {
    let share = if pattern == "hints" { 0.5 } else { 0.3 };
    let picked = sample(rng, games.len(), (share * games.len() as f64).round() as usize).into_vec();
    let each = games.iter().enumerate().map(|(number, (side, turns))| {
        let (start, mut rescues) =
            (rng.random_range(0..turns.len().saturating_sub(6).clamp(1, 16)), 0);
        let (run, is_picked) = (start..start + rng.random_range(6..=18), picked.contains(&number));
        let moves = turns.iter().enumerate().map(|(place, (own, advice))| {
            let Some([best, second, disguised]) = advice else { return own };
            match pattern {
                "always" => best,
                "disguised" => disguised,
                "half" if rng.random_bool(0.5) => best,
                "some-games" if is_picked => best,
                "fifth" if rng.random_bool(0.2) => best,
                "rescue" if own.probabilities.is_blunder && rescues < 3 => {
                    rescues += 1;
                    best
                }
                "hints" if is_picked && run.contains(&place) => {
                    if rng.random_bool(0.75) {
                        best
                    } else {
                        second
                    }
                }
                _ => own,
            }
        });
        (*side, moves.collect())
    });
    each.collect()
}

/// With so many points added to every rating.
pub(super) fn likelihoods(games: &[(Side, Vec<&Scored>)], error: f64) -> Vec<GameLikelihood> {
    let each = games.iter().map(|(side, moves)| {
        let covariates = Covariates::of(side.0, Stated::Established(strength(*side) + error));
        GameLikelihood::of(
            &Vec::from_iter(moves.iter().map(|m| &m.probabilities)),
            None,
            covariates,
        )
    });
    each.collect()
}
