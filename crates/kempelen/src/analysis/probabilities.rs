//! One move's probability for a person of each strength, and for each kind of helper.

use std::array;

use kempelen_model::{Policy, PolicyGrid};
use serde::{Deserialize, Serialize};

use super::{
    grade::{Budget, Grade},
    help_model::{Chooser, HelpModel, Helper},
    move_features::MoveFeatures,
};
use crate::{
    curve::{Curve, POINTS},
    log_curve::LogCurve,
};

/// Given its move, a weakened engine's grade is taken to be that of a person of this strength.
const WEAKENED_STRENGTH: f64 = 1400.0;
/// What people's probabilities are raised to for an imitator, and for a poor generator. A bot's
/// model is not ours, so even its first choice is a draw from ours.
pub(super) const POWERS: [f32; 2] = [2.5, 0.6];

/// A program that is not strong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bot {
    /// It plays people's likeliest moves, more often than any person does.
    Imitator,
    /// An engine that was turned down, whose mistakes are not a person's.
    Weakened,
    /// It draws from a good model of people, which does not search.
    Generator,
    /// It draws from a poor model, so it plays people's unlikely moves too often.
    PoorGenerator,
}

/// Each is of the move and of its grade together, if it has one. So the moves that get a deep
/// search can be picked by the move played, and each hypothesis still sums to one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MoveProbabilities {
    human: LogCurve,
    /// The part of `human` in which the move is no blunder.
    sound: LogCurve,
    /// That a person blunders here, with any move.
    risk: LogCurve,
    helpers: [f32; Helper::ALL.len()],
    weakened: f32,
    /// `human` at each of the [`POWERS`].
    tempered: [LogCurve; POWERS.len()],
    /// Without an engine, a generator cannot be told from a person.
    generator: Option<LogCurve>,
}

/// The legal moves of one position, as the models see them.
pub(super) struct Alternatives<'a> {
    pub help: &'a HelpModel,
    pub features: &'a [MoveFeatures],
    pub policy: &'a PolicyGrid,
    pub tempered: &'a [PolicyGrid; POWERS.len()],
    /// The policy without the engine, if there is one.
    pub unaided: Option<&'a PolicyGrid>,
    pub unhurried: bool,
    pub budget: Budget,
}

impl MoveProbabilities {
    /// For a person of each strength.
    pub fn human(&self) -> Curve {
        self.human.values()
    }

    pub fn helper(&self, helper: Helper) -> f64 {
        self.helpers[helper as usize].into()
    }

    /// For a bot that stands for people of each strength.
    pub fn bot(&self, bot: Bot) -> Curve {
        match bot {
            Bot::Imitator => self.tempered[0].values(),
            Bot::PoorGenerator => self.tempered[1].values(),
            Bot::Weakened => Curve::of(|_| self.weakened.into()),
            Bot::Generator => self.generator.unwrap_or(self.human).values(),
        }
    }

    /// The probability that a person blunders in this position.
    pub fn risk(&self) -> Curve {
        self.risk.values()
    }

    /// For a person who plays an engine's move in place of each blunder.
    pub fn rescued(&self) -> Curve {
        self.sound
            .values()
            .zip(self.risk(), |sound, risk| sound + risk * self.helper(Helper::Engine))
    }
}

impl Alternatives<'_> {
    pub fn tempered(policy: &Policy) -> [PolicyGrid; POWERS.len()] {
        POWERS.map(|power| policy.tempered(power).at_ratings(Curve::ratings()))
    }

    pub fn probabilities(&self, played: usize, grade: Option<Grade>) -> MoveProbabilities {
        let (own, mut human) = (&self.features[played], self.policy.probabilities(played));
        let (mut helpers, mut weakened) = self.help.choice(self.features, played);
        let mut tempered = self.tempered.each_ref().map(|policy| policy.probabilities(played));
        let mut generator = self.unaided.map(|policy| policy.probabilities(played));
        let sound: [f32; POINTS] = match grade {
            None => {
                let blunder = self.help.blunder(own, self.unhurried, self.budget);
                array::from_fn(|point| human[point] * (1.0 - blunder[point]))
            }
            Some(grade) => {
                let given = |chooser| self.help.grades(own, chooser, self.budget)[grade as usize];
                let people = self.people().map(given);
                for curve in generator.iter_mut().chain(&mut tempered).chain([&mut human]) {
                    curve.iter_mut().zip(people).for_each(|(p, share)| *p *= share);
                }
                weakened *=
                    given(Chooser::Person { strength: WEAKENED_STRENGTH, unhurried: false });
                helpers
                    .iter_mut()
                    .zip(Helper::ALL)
                    .for_each(|(p, one)| *p *= given(Chooser::Helper(one)));
                array::from_fn(|point| if grade == Grade::Blunder { 0.0 } else { human[point] })
            }
        };
        let risk = self.mean(|m| self.help.blunder(m, self.unhurried, self.budget));
        MoveProbabilities {
            human: LogCurve::of(&human),
            sound: LogCurve::of(&sound),
            risk: LogCurve::of(&risk),
            helpers,
            weakened,
            tempered: tempered.map(|curve| LogCurve::of(&curve)),
            generator: generator.map(|curve| LogCurve::of(&curve)),
        }
    }

    /// A person of each strength.
    pub fn people(&self) -> [Chooser; POINTS] {
        Curve::strengths().map(|strength| Chooser::Person { strength, unhurried: self.unhurried })
    }

    /// The mean of some value over the moves that people of each strength play.
    pub fn mean(&self, value: impl Fn(&MoveFeatures) -> [f32; POINTS]) -> [f32; POINTS] {
        let mut sums = [0.0; POINTS];
        for (place, m) in self.features.iter().enumerate() {
            let (shares, values) = (self.policy.probabilities(place), value(m));
            (0..POINTS).for_each(|point| sums[point] += shares[point] * values[point]);
        }
        sums
    }
}

#[cfg(test)]
mod tests {
    use kempelen_engine::{Engine, find_stockfish};
    use kempelen_games::Reader;
    use kempelen_model::Model;
    use shakmaty::Color;

    use super::*;
    use crate::{
        Calibration,
        analysis::{Analyser, Openings, for_model, move_features},
    };

    #[test]
    fn each_hypothesis_sums_to_one_over_moves_and_grades() {
        use Grade::*;

        let game = Reader::from_text(include_str!("../../../../examples/simulated-event.pgn"))
            .games()
            .next()
            .unwrap()
            .unwrap();
        let engine = Engine::start(&find_stockfish().expect("this test needs Stockfish")).unwrap();
        let turns = Analyser::new(Model::built_in(), Some(&engine))
            .turns((&game, Color::White), Openings::Passed)
            .unwrap();
        let policies = Model::built_in().policies(&for_model(&turns));
        let grades = [Blunder, SteadyChoice, Choice, AsGood, SmallLoss, Loss, LargeLoss].map(Some);
        for (turn, policy) in turns.iter().zip(&policies).filter(|(turn, _)| turn.counts()) {
            let alternatives = Alternatives {
                help: &Calibration::built_in(true).screen().help,
                features: &move_features::of_moves(
                    turn.situation.position(),
                    policy,
                    turn.analysis.as_ref(),
                ),
                policy: &policy.at_ratings(Curve::ratings()),
                tempered: &Alternatives::tempered(policy),
                unaided: Some(&policy.at_ratings(Curve::ratings().map(|rating| rating - 300.0))),
                unhurried: turn.ply % 4 == 0,
                budget: if turn.ply % 3 == 0 { Budget::Master } else { Budget::Club },
            };
            // As in the second stage, whether a move is graded depends on the move.
            let outcomes = (0..policy.moves().len()).flat_map(|m| {
                let own = if m % 3 == 0 { &[None][..] } else { &grades };
                own.iter().map(move |&grade| (m, grade))
            });
            let all: Vec<_> =
                outcomes.map(|(m, grade)| alternatives.probabilities(m, grade)).collect();
            let curves = [MoveProbabilities::human, MoveProbabilities::rescued]
                .map(|of| all.iter().map(of).sum::<Curve>());
            let helpers =
                Helper::ALL.map(|helper| all.iter().map(|m| m.helper(helper)).sum::<f64>());
            let bots = [Bot::Imitator, Bot::Weakened, Bot::Generator, Bot::PoorGenerator]
                .map(|bot| all.iter().map(|m| m.bot(bot)).sum::<Curve>());
            let mut totals = curves.iter().chain(&bots).flat_map(Curve::values).chain(helpers);
            assert!(
                totals.all(|total| (total - 1.0).abs() < 2e-3),
                "ply {}: {curves:?} {helpers:?}",
                turn.ply
            );
        }
    }
}
