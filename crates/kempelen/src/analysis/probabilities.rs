//! One move's probability for a person of each strength, for each kind of helper and for each bot.

use kempelen_model::net::flat;
use serde::{Deserialize, Serialize};

use super::{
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

/// A program that is not strong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bot {
    /// It plays people's likeliest moves, more often than any person does.
    Imitator,
    /// An engine that was turned down, whose mistakes are not a person's.
    Weakened,
}

/// People and helpers are compared by the move's outcome, and people and bots by the move itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MoveProbabilities {
    human: LogCurve,
    helpers: [f32; Helper::ALL.len()],
    pub is_blunder: bool,
    risk: LogCurve,
    unaided: LogCurve,
    imitator: LogCurve,
    weakened: f32,
}

/// Each chooser's probability of every outcome of one position.
pub struct Forecast<'a> {
    pub(super) outcomes: &'a Outcomes<'a>,
    help: &'a HelpModel,
    people: [Vec<f32>; POINTS],
    helpers: [Vec<f32>; Helper::ALL.len()],
}

impl Bot {
    pub fn name(self) -> &'static str {
        match self {
            Bot::Imitator => "imitator",
            Bot::Weakened => "weakened engine",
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

    /// That a person blunders in this position, with any move.
    pub fn risk(&self) -> Curve {
        self.risk.values()
    }

    /// Of the move, for a person of each strength, by the model without an engine.
    pub fn unaided(&self) -> Curve {
        self.unaided.values()
    }

    /// Of the move, for a bot that stands for people of each strength.
    pub fn bot(&self, bot: Bot) -> Curve {
        match bot {
            Bot::Imitator => self.imitator.values(),
            Bot::Weakened => Curve::of(|_| self.weakened.into()),
        }
    }
}

impl<'a> Forecast<'a> {
    pub fn new(help: &'a HelpModel, outcomes: &'a Outcomes<'a>) -> Forecast<'a> {
        let (_, outputs) = help.outcomes.forward(&outcomes.features());
        let by = |chooser: Chooser| chooser.probabilities(flat(&outputs));
        Forecast {
            outcomes,
            help,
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
        let (outcomes, policy) = (self.outcomes, self.outcomes.policy);
        let (outcome, place) = (outcomes.of(m)?, outcomes.place(m));
        let [unaided, imitator] = [policy, &policy.tempered(POWER)]
            .map(|own| LogCurve::of(&own.at_ratings(Curve::ratings()).probabilities(place)));
        Some(MoveProbabilities {
            human: self.mean(|other| (other == outcome).into()),
            helpers: self.helpers.each_ref().map(|own| own[outcome]),
            is_blunder: outcomes.is_blunder(outcome),
            risk: self.mean(|other| outcomes.is_blunder(other).into()),
            unaided,
            imitator,
            weakened: self.help.weakened(policy, place),
        })
    }

    /// In centipawns, for a person of each strength.
    pub fn usual_loss(&self) -> Curve {
        self.mean(|outcome| self.outcomes.centipawn_loss(outcome)).values()
    }

    /// The mean of some value over the outcomes of people of each strength.
    pub(super) fn mean(&self, value: impl Fn(usize) -> f32) -> LogCurve {
        let values = Vec::from_iter((0..self.helpers[0].len()).map(value));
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
        analysis::{CountedPositions, judge},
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
        let (answers, counted) = (
            engine.judge(questions, budget).unwrap(),
            CountedPositions::new(Model::built_in(), side),
        );

        for judged in [None, Some((&answers[..], budget))] {
            let outcomes =
                counted.outcomes(judged).into_iter().find(|own| own.ply == plies[0]).unwrap();
            let forecast =
                Forecast::new(&Calibration::built_in(judged.is_some()).screen().help, &outcomes);
            let moves = Vec::from_iter(
                legal.iter().map(|&m| (outcomes.of(m).unwrap(), forecast.of(m).unwrap())),
            );
            let is_one = |total: f64| (total - 1.0).abs() < 2e-3;
            let of_moves: [fn(&MoveProbabilities) -> Curve; 3] =
                [|m| m.unaided(), |m| m.bot(Bot::Imitator), |m| m.bot(Bot::Weakened)];
            for of in of_moves {
                assert!(
                    moves
                        .iter()
                        .map(|(_, m)| of(m))
                        .sum::<Curve>()
                        .values()
                        .into_iter()
                        .all(is_one)
                );
            }
            let all = forecast.people.iter().chain(&forecast.helpers);
            assert!(all.map(|shares| shares.iter().sum::<f32>().into()).all(is_one));
            for (outcome, m) in &moves {
                assert!(is_one(m.human().values()[9] / f64::from(forecast.people[9][*outcome])));
            }
        }
    }
}
