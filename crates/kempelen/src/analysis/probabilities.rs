//! One move's probability for a person of each strength, for each kind of helper and for each bot.

use kempelen_model::net::flat;
use serde::{Deserialize, Serialize};

use super::{
    bots::{Bot, move_features},
    choice_net::choice_probabilities,
    help_model::{Chooser, HelpModel, Helper},
    outcomes::Outcomes,
};
use crate::{
    curve::{Curve, POINTS, Strength},
    log_curve::LogCurve,
};

/// What people's probabilities are raised to for an imitator. A bot's model is not ours, so even its
/// first choice is a draw from ours.
pub(super) const POWER: f32 = 2.5;
/// A tilted person's probabilities fall by a factor of e for each twelfth of a point that a move loses,
/// which about halves their losses.
pub(super) const TILT: f32 = 12.0;

/// People and helpers are compared by the move's outcome, and people and bots by the move itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MoveProbabilities {
    human: LogCurve,
    helpers: [f32; Helper::ALL.len()],
    /// The probability that it counts as each kind of [`Blunder`].
    blunders: [f32; Blunder::ALL.len()],
    risks: [LogCurve; Blunder::ALL.len()],
    tilt: LogCurve,
    unaided: LogCurve,
    imitator: LogCurve,
    bots: [f32; Bot::FITTED.len()],
}

/// What someone may take help to avoid.
#[derive(Clone, Copy, Debug, Serialize)]
pub enum Blunder {
    /// A move that gives away much of a point.
    Any,
    /// One that gives away about two pawns or more.
    Large,
}

/// Each chooser's probability of every outcome of one position.
pub struct Forecast<'a> {
    pub(super) outcomes: &'a Outcomes<'a>,
    people: [Vec<f32>; POINTS],
    helpers: [Vec<f32>; Helper::ALL.len()],
    /// Of each legal move.
    bots: [Vec<f32>; Bot::FITTED.len()],
}

impl Blunder {
    const ALL: [Blunder; 2] = [Blunder::Any, Blunder::Large];

    fn probability(self, outcomes: &Outcomes, outcome: usize) -> f32 {
        match self {
            Blunder::Any => outcomes.is_blunder(outcome).into(),
            Blunder::Large => outcomes.large_blunder(outcome),
        }
    }
}

impl MoveProbabilities {
    /// Of the outcome, for a person of each strength.
    pub fn human(&self) -> Curve {
        self.human.values()
    }

    pub fn helper(&self, helper: Helper) -> f64 {
        self.helpers[helper as usize].into()
    }

    /// That the move counts as such a blunder.
    pub fn blunder(&self, kind: Blunder) -> f64 {
        self.blunders[kind as usize].into()
    }

    /// That a person makes one in this position, with any move.
    pub fn risk(&self, kind: Blunder) -> Curve {
        self.risks[kind as usize].values()
    }

    /// How much likelier the outcome is if a person's choices are tilted towards the judge's better moves.
    pub fn tilt(&self) -> Curve {
        self.tilt.values()
    }

    /// Of the move, for a person of each strength, by the model without an engine.
    pub fn unaided(&self) -> Curve {
        self.unaided.values()
    }

    /// Of the move, for a bot that stands for people of each strength.
    pub fn bot(&self, bot: Bot) -> Curve {
        match bot {
            Bot::Imitator => self.imitator.values(),
            fitted => Curve::of(|_| self.bots[fitted as usize].into()),
        }
    }
}

impl<'a> Forecast<'a> {
    pub fn new(help: &HelpModel, outcomes: &'a Outcomes<'a>) -> Forecast<'a> {
        let (_, outputs) = help.outcomes.forward(&outcomes.features());
        let by = |chooser: Chooser| choice_probabilities(flat(&outputs), &chooser.terms());
        let (_, moves) = help.bots.forward(&move_features(outcomes.situation, outcomes.policy));
        Forecast {
            outcomes,
            bots: Bot::FITTED.map(|bot| choice_probabilities(flat(&moves), &bot.terms())),
            people: Curve::strengths().map(|strength| by(Chooser::Person(Strength(strength)))),
            helpers: Helper::ALL.map(|helper| by(Chooser::Helper(helper))),
        }
    }

    pub fn played(&self) -> MoveProbabilities {
        let Outcomes { game, ply, .. } = *self.outcomes;
        self.of(game.moves[ply]).expect("the judge values the move played")
    }

    /// Of any legal move that the judge has valued.
    pub fn of(&self, m: shakmaty::Move) -> Option<MoveProbabilities> {
        Some(self.of_outcome(self.outcomes.of(m)?, self.outcomes.place(m)))
    }

    /// Of any outcome, with the move at this place among the policy's.
    pub fn of_outcome(&self, outcome: usize, place: usize) -> MoveProbabilities {
        let (outcomes, policy) = (self.outcomes, self.outcomes.policy);
        let [unaided, imitator] = [policy, &policy.tempered(POWER)]
            .map(|own| LogCurve::of(&own.at_ratings(Curve::ratings()).probabilities(place)));
        let weight = |own| (-TILT * outcomes.expected_loss(own)).exp();
        let own = weight(outcome);
        MoveProbabilities {
            human: self.mean(|other| (other == outcome).into()),
            helpers: self.helpers.each_ref().map(|own| own[outcome]),
            blunders: Blunder::ALL.map(|kind| kind.probability(outcomes, outcome)),
            risks: Blunder::ALL.map(|kind| self.mean(|other| kind.probability(outcomes, other))),
            tilt: self.mean(|other| weight(other) / own).reciprocal(),
            unaided,
            imitator,
            bots: self.bots.each_ref().map(|own| own[place]),
        }
    }

    /// How many outcomes the position has.
    pub fn outcomes(&self) -> usize {
        self.helpers[0].len()
    }

    /// In centipawns, for a person of each strength.
    pub fn usual_loss(&self) -> Curve {
        self.mean(|outcome| self.outcomes.centipawn_loss(outcome)).values()
    }

    /// The mean of some value over the outcomes of people of each strength.
    pub(super) fn mean(&self, value: impl Fn(usize) -> f32) -> LogCurve {
        let values = Vec::from_iter((0..self.outcomes()).map(value));
        let mean = |shares: &Vec<f32>| shares.iter().zip(&values).map(|(p, x)| p * x).sum();
        LogCurve::of(&self.people.each_ref().map(mean))
    }
}

#[cfg(test)]
mod tests {
    use kempelen_engine::{Engine, Questions, find_stockfish};
    use kempelen_games::Reader;
    use kempelen_model::Model;
    use shakmaty::{Color, Position};

    use super::*;
    use crate::{
        Calibration,
        analysis::{CountedPositions, Judged, judge},
        features::positions,
    };

    #[test]
    fn each_hypothesis_sums_to_one() {
        let pgn = include_str!("../../../../examples/simulated-event.pgn");
        let game = Reader::from_text(pgn).games().next().unwrap().unwrap();
        let (side, budget) = ((&game, Color::Black), judge::BUDGETS[0]);
        let plies = &judge::open_plies(side)[4..5];
        let legal = positions(&game)[plies[0]].legal_moves();
        let alternatives = &Vec::from_iter(legal.iter().map(|&m| (plies[0], m)));
        let questions = Questions { start: &game.start, moves: &game.moves, plies, alternatives };
        let engine = Engine::start(&find_stockfish().expect("this test needs Stockfish")).unwrap();
        let answers = (engine.judge(questions, budget).unwrap(), budget);
        let all = Judged::all(side, answers, None).unwrap();
        let counted = CountedPositions::new(Model::built_in(), side);

        for judged in [None, Some(&all[..])] {
            let outcomes =
                counted.outcomes(judged).into_iter().find(|own| own.ply == plies[0]).unwrap();
            let forecast =
                Forecast::new(&Calibration::built_in(judged.is_some()).screen().help, &outcomes);
            let moves = Vec::from_iter(
                legal.iter().map(|&m| (outcomes.of(m).unwrap(), forecast.of(m).unwrap())),
            );
            let is_one = |total: f64| (total - 1.0).abs() < 2e-3;
            let is_whole = |all: Curve| all.values().into_iter().all(is_one);
            assert!(is_whole(moves.iter().map(|(_, m)| m.unaided()).sum()));
            for bot in Bot::ALL {
                assert!(is_whole(moves.iter().map(|(_, m)| m.bot(bot)).sum()));
            }
            let tilted = (0..forecast.outcomes()).map(|own| forecast.of_outcome(own, 0));
            assert!(is_whole(tilted.map(|own| own.human() * own.tilt()).sum()));
            for kind in Blunder::ALL {
                let each = (0..forecast.outcomes()).map(|own| forecast.of_outcome(own, 0));
                let risk: Curve = each.map(|m| m.human().map(|p| p * m.blunder(kind))).sum();
                assert!(is_whole(risk.zip(moves[0].1.risk(kind), |sum, own| 1.0 + sum - own)));
            }
            let all = forecast.people.iter().chain(&forecast.helpers);
            assert!(all.map(|shares| shares.iter().sum::<f32>().into()).all(is_one));
            for (outcome, m) in &moves {
                assert!(is_one(m.human().values()[9] / f64::from(forecast.people[9][*outcome])));
            }
        }
    }
}
