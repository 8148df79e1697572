//! Helped records: real ones with an adviser's moves in place of some of the player's.

use anyhow::Result;
use kempelen::{
    Side,
    analysis::{
        Blunder, CountedPositions, Forecast, GameAnalyser, MoveProbabilities, Outcomes,
        judge::budget,
    },
    curve::Curve,
    screen::{Covariates, GameLikelihood, Stated, TimeEvidence, Weigher},
};
use kempelen_engine::Engine;
use rand::{RngExt, rngs::StdRng, seq::index::sample};

use super::{AdvisedMoves, Bank, Searcher, strength};

/// Several are on purpose not just what a style of the screen expects.
pub(super) const PATTERNS: [&str; 11] = [
    "always",
    "disguised",
    "half",
    "some-games",
    "one game",
    "fifth",
    "rescue",
    "large rescue",
    "signals",
    "delayed hints",
    "hints",
];
/// The most rescues or signals in a game.
const FEW: usize = 3;
/// In centipawns.
const LARGE_LOSS: f64 = 200.0;
/// This share of delayed hints takes at least so many seconds.
const DELAY: (f64, f32) = (0.9, 4.0);

/// One move, as the statistics read it.
#[derive(Clone)]
pub(super) struct Scored {
    pub probabilities: MoveProbabilities,
    pub is_first_choice: bool,
    pub loss: f64,
    pub usual_loss: Curve,
    /// All moves of a game have one, or none has.
    pub delay: Option<f64>,
}

pub(super) struct ScoredTurn {
    pub own: Scored,
    advice: Option<Box<ScoredAdvice>>,
}

struct ScoredAdvice {
    /// The best move and the second, in the player's own think time.
    hints: [Scored; 2],
    delayed: [Scored; 2],
    disguised: Scored,
    stakes: f32,
}

pub(super) type ScoredGame<'a> = (Side<'a>, Vec<ScoredTurn>);

impl Bank {
    /// By the judge of this name. What the bank lacks is searched, if there is an engine.
    pub(super) fn game<'a>(
        &self,
        Weigher { model, help, clock }: Weigher,
        (judge, engine): (&str, Option<&Engine>),
        side: Side<'a>,
    ) -> Result<ScoredGame<'a>> {
        let judged = match self.judged(&Searcher::judge(judge, budget(side)), side)? {
            Some(judged) => judged,
            None => GameAnalyser::new(model, engine).judged(side)?.unwrap_or_default(),
        };
        let (counted, advice) = (CountedPositions::new(model, side), self.advice(side)?);
        let times = counted.think_times();
        let clock = clock.filter(|clock| clock.ratio(side.0, &times).is_some());
        let turn = |outcomes: Outcomes| {
            let forecast = Forecast::new(help, &outcomes);
            let time = times.iter().find(|own| own.ply as usize == outcomes.ply + 1);
            let mut slow = time.copied();
            slow.iter_mut().for_each(|own| own.seconds = own.seconds.max(DELAY.1));
            let [delay, slow] = [time, slow.as_ref()].map(|own| clock.map(|c| c.delay(own)));
            let scored = |m| {
                let outcome = outcomes.of(m)?;
                Some(Scored {
                    probabilities: forecast.of(m)?,
                    is_first_choice: outcome == 0,
                    loss: outcomes.centipawn_loss(outcome).into(),
                    usual_loss: forecast.usual_loss(),
                    delay,
                })
            };
            let advice =
                advice.as_ref().and_then(|all| AdvisedMoves::of(all, &outcomes, strength(side)));
            let advice = advice.and_then(|own| {
                let hints = [scored(own.best)?, scored(own.second)?];
                Some(Box::new(ScoredAdvice {
                    delayed: hints.clone().map(|hint| Scored { delay: slow, ..hint }),
                    hints,
                    disguised: scored(own.disguised)?,
                    stakes: own.stakes,
                }))
            });
            Some(ScoredTurn { own: scored(side.0.moves[outcomes.ply])?, advice })
        };
        let outcomes = counted.outcomes(Some(&judged));
        Ok((side, outcomes.into_iter().filter_map(turn).collect()))
    }
}

pub(super) fn as_played<'a>(games: &'a [ScoredGame<'a>]) -> Vec<(Side<'a>, Vec<&'a Scored>)> {
    games
        .iter()
        .map(|(side, turns)| (*side, turns.iter().map(|turn| &turn.own).collect()))
        .collect()
}

pub(super) fn advised<'a>(games: &'a [ScoredGame<'a>]) -> Vec<&'a ScoredGame<'a>> {
    let has_advice = |(_, turns): &&ScoredGame| {
        turns.is_empty() || turns.iter().any(|turn| turn.advice.is_some())
    };
    games.iter().filter(has_advice).collect()
}

/// Hints are one run of 6 to 18 in half the games, of which three in four are the adviser's choice.
/// Signals come where the most is at stake.
pub(super) fn helped<'a>(
    games: &[&'a ScoredGame<'a>],
    pattern: &str,
    rng: &mut StdRng,
) -> Vec<(Side<'a>, Vec<&'a Scored>)> {
    let count = match pattern {
        "one game" => 1,
        "some-games" => (0.3 * games.len() as f64).round() as usize,
        _ => games.len().div_ceil(2),
    };
    let picked = sample(rng, games.len(), count).into_vec();
    let each = games.iter().enumerate().map(|(number, (side, turns))| {
        let start = rng.random_range(0..turns.len().saturating_sub(6).clamp(1, 16));
        let (run, is_picked) = (start..start + rng.random_range(6..=18), picked.contains(&number));
        let (stakes, mut rescues) = (|| turns.iter().flat_map(|turn| &turn.advice), 0);
        let moves = turns.iter().enumerate().map(|(place, ScoredTurn { own, advice })| {
            let Some(advice) = advice else { return own };
            let (best, is_hinted) = (&advice.hints[0], is_picked && run.contains(&place));
            let mut is_rescued = |is_blunder| {
                rescues += usize::from(is_blunder);
                is_blunder && rescues <= FEW
            };
            match pattern {
                "always" => best,
                "disguised" => &advice.disguised,
                "half" if rng.random_bool(0.5) => best,
                "some-games" | "one game" if is_picked => best,
                "fifth" if rng.random_bool(0.2) => best,
                "rescue" if is_rescued(own.probabilities.blunder(Blunder::Any) > 0.5) => best,
                "large rescue" if is_rescued(own.loss >= LARGE_LOSS) => best,
                "signals" if stakes().filter(|own| own.stakes >= advice.stakes).count() <= FEW => {
                    best
                }
                "delayed hints" if is_hinted && rng.random_bool(DELAY.0) => {
                    &advice.delayed[usize::from(rng.random_bool(0.25))]
                }
                "delayed hints" | "hints" if is_hinted => {
                    &advice.hints[usize::from(rng.random_bool(0.25))]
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
        let delays = moves.iter().filter_map(|m| m.delay).collect();
        let moves = Vec::from_iter(moves.iter().map(|m| &m.probabilities));
        GameLikelihood::of(&moves, &TimeEvidence { even: None, delays }, covariates)
    });
    each.collect()
}
