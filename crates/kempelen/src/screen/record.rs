//! One player's games, folded in time order. Nothing in a later game bears on an earlier one.

use std::collections::HashSet;

use kempelen_engine::EngineError;
use kempelen_games::{Player, Speed};
use serde::{Deserialize, Serialize};

use super::{
    clock::ClockModel,
    likelihood::{Covariates, GameLikelihood, Stated},
    options::ScreenOptions,
    sequential::{Hypotheses, SequentialTest},
};
use crate::{
    analysis::{Analyser, Budget, GameAnalysis, MoveAnalysis, Search},
    players::Side,
    scale::ScaleTransform,
};

/// When a game gets the second-stage search.
///
/// The rule reads the earlier games and this game's first pass. A grade's likelihood is conditional
/// on all of that, so the Bayes factor stays a martingale whatever the rule is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Escalation {
    /// The scores for an engine's help between which a deep search could change the level.
    pub scores: [f64; 2],
    /// The lower of those for a master, of whom the first pass tells less.
    pub master_score: f64,
    /// From this strength on, slow games get the larger budget.
    pub master: f64,
}

/// All that a fold needs.
#[derive(Clone, Copy)]
pub struct Fold<'a> {
    pub analyser: Analyser<'a>,
    pub hypotheses: &'a Hypotheses,
    pub escalation: Escalation,
    pub clock: Option<&'a ClockModel>,
    pub transform: ScaleTransform<'a>,
    pub options: &'a ScreenOptions,
    /// Whether the ratings of juniors and provisional players count as established.
    pub ignores_marks: bool,
}

pub struct FoldedGame<'a> {
    pub side: Side<'a>,
    /// Without the moves that the options or the player's earlier games set aside.
    pub analysis: GameAnalysis,
    pub likelihood: GameLikelihood,
    /// Of this game and all before it.
    pub score: f64,
    /// What this game added to that.
    pub gain: f64,
    /// The deep search that suits the play so far.
    pub budget: Budget,
}

impl Default for Escalation {
    fn default() -> Escalation {
        Escalation { scores: [0.3, 14.0], master_score: -0.2, master: 2250.0 }
    }
}

impl Escalation {
    fn budget(self, test: &SequentialTest, speed: Speed) -> Budget {
        if speed >= Speed::Rapid && test.strength() >= self.master {
            Budget::Master
        } else {
            Budget::Club
        }
    }
}

impl Fold<'_> {
    /// Takes each side with its first pass, the earliest first.
    pub fn run<'a>(
        &self,
        games: impl Iterator<Item = (Side<'a>, GameAnalysis)>,
    ) -> Result<Vec<FoldedGame<'a>>, EngineError> {
        let (mut test, mut seen) = (self.hypotheses.start(), HashSet::new());
        let fold = |(side @ (game, _), mut analysis): (Side<'a>, GameAnalysis)| {
            let is_prepared =
                |ply| analysis.moves.iter().any(|m| m.ply == ply && !self.options.counts(m));
            analysis
                .think_times
                .retain(|own| own.number(game) >= self.options.from_move && !is_prepared(own.ply));
            // What a player has met before may be remembered, or was prepared.
            analysis.moves.retain(|m| self.options.counts(m) && seen.insert(m.position));
            let (before, covariates) = (test.clone(), self.covariates(side));
            let clock = self.clock.and_then(|clock| clock.ratio(game, &analysis.think_times));
            let timed = |analysis: &GameAnalysis| GameLikelihood {
                clock: clock.unwrap_or(1.0),
                ..likelihood_of(&analysis.moves, covariates)
            };
            let mut likelihood = timed(&analysis);
            test.add(&likelihood);

            let ([low, high], budget) =
                (self.escalation.scores, self.escalation.budget(&test, game.speed.value));
            let low = if budget == Budget::Master { self.escalation.master_score } else { low };
            if self.analyser.engine.is_some()
                && likelihood.moves > 0
                && test.engine_score() >= low
                && before.score() < high
            {
                analysis = deepened(self.analyser, side, &analysis, Search::SecondStage(budget))?;
                likelihood = timed(&analysis);
                test = before.clone();
                test.add(&likelihood);
            }
            let (score, gain) = (test.score(), test.score() - before.score());
            Ok(FoldedGame { side, analysis, likelihood, score, gain, budget })
        };
        games.map(fold).collect()
    }

    fn covariates(&self, (game, color): Side) -> Covariates {
        let is_marked = is_marked(&game.players[color]) && !self.ignores_marks;
        // How far a user's own ratings stray from the play was never measured.
        let is_unsettled = is_marked || self.transform.own.is_some();
        let stated = match self.transform.stated(game, color) {
            _ if is_unsettled => Stated::Unsettled,
            Some(strength) => Stated::Established(strength),
            None => Stated::Missing,
        };
        Covariates::of(game, stated)
    }
}

/// Whether the player may have any rating, whatever the tag says.
pub(super) fn is_marked(player: &Player) -> bool {
    player.provisional || player.junior
}

/// A deeper analysis of the moves that count in `shallow`.
pub(super) fn deepened(
    analyser: Analyser,
    side: Side,
    shallow: &GameAnalysis,
    search: Search,
) -> Result<GameAnalysis, EngineError> {
    let mut deep = analyser.analyse(side, search)?;
    deep.moves.retain(|m| shallow.moves.binary_search_by_key(&m.ply, |own| own.ply).is_ok());
    deep.think_times.clone_from(&shallow.think_times);
    Ok(deep)
}

pub(super) fn likelihood_of<'a>(
    moves: impl IntoIterator<Item = &'a MoveAnalysis>,
    covariates: Covariates,
) -> GameLikelihood {
    GameLikelihood::of(moves.into_iter().map(|m| &m.probabilities), covariates)
}
