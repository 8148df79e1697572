//! The Bayes factor of a machine's part in some games against none, game by game.
//!
//! It mixes over the game at which that began, as the Shiryaev-Roberts statistic does, over the form
//! that it took, and over when it ended. Under the null it is a martingale.

use std::array;

use serde::{Deserialize, Serialize};

use super::{
    clock::OUTCOMES,
    likelihood::{
        AFFINITIES, CAREFUL, ENGINE_LIKE, GameLikelihood, HELPS, LOOKALIKES, NEARLY_ALL, WAYS,
    },
    null::{NullFilter, NullModel, Row, States, Step, mix, product, scale, total, weigh},
};
use crate::curve::log_sum;

/// Each way of taking an engine's help in nearly every game, and the heaviest in only some games.
pub const REGIMES: usize = WAYS + NEARLY_ALL.len();

/// What explains a player's games better than a person alone does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Reason {
    /// The moves are more like an engine's than a person's.
    Engine,
    /// The moves are like those of a program that is not strong.
    Bot,
    /// The think times are more even than a person's.
    Clock,
}

/// The hypotheses that a screen weighs against each other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hypotheses {
    pub null: NullModel,
    /// The prior of each regime of an engine's help.
    pub regimes: [f64; REGIMES],
}

/// The prior of each reason, in their order. Bots and clocks leave so much evidence that a little will do.
const PRIOR: [f64; 3] = [0.9, 0.05, 0.05];
/// The prior of the first three bots. Real beginners play like the fourth, a poor generator, so that
/// is only a kind of honest game.
const BOTS: [f64; 3] = [0.5, 0.25, 0.25];
/// The share of the prior for a start with the first game.
const FROM_THE_START: f64 = 0.5;
/// Half of the rest is for a start within this many games.
const LATER_START: f64 = 20.0;
/// The probability of an end, before each game. Honest games then cannot wash the others out.
const END: f64 = 0.02;
/// The share of games that have help, in the two kinds of regime.
const GAMES_HELPED: [f64; 2] = [0.97, 0.3];
/// The probability that help has already lifted the stated rating above the player's own strength.
const LIFTED: f64 = 0.6;
/// Of two explanations of the same moves, one with a smaller share of the evidence is not named.
const LEAST_SHARE: f64 = 0.1;

#[derive(Clone)]
pub struct SequentialTest {
    model: NullModel,
    null: NullFilter,
    engine: Alternative,
    bot: Alternative,
    /// The logs of the parts of the clocks' Bayes factor in which a program goes on, and has ended.
    clock: [f64; 2],
    /// The prior of a start that is still to come, under which the games so far are honest.
    waiting: f64,
    games: usize,
    moves: usize,
}

/// The part of a Bayes factor in which one kind of machine has begun to choose moves.
#[derive(Clone)]
struct Alternative {
    /// The states in which it goes on, and those in which it has ended. They sum to one.
    regimes: Vec<(Regime, Row)>,
    ended: States,
    log: f64,
}

#[derive(Clone, Copy)]
struct Regime {
    /// A place in [`HELPS`].
    help: usize,
    games: f64,
    prior: f64,
}

impl Default for Hypotheses {
    fn default() -> Hypotheses {
        Hypotheses { null: NullModel::default(), regimes: [1.0 / REGIMES as f64; REGIMES] }
    }
}

impl Hypotheses {
    /// Names the constants that shape a score.
    pub(super) fn method() -> String {
        let numbers = (PRIOR, FROM_THE_START, LATER_START, END, GAMES_HELPED, LIFTED, OUTCOMES);
        format!("{ENGINE_LIKE:?} {CAREFUL:?} {HELPS:?} {LOOKALIKES:?} {numbers:?}")
    }

    pub fn start(&self) -> SequentialTest {
        let [always, sometimes] = GAMES_HELPED;
        let helps =
            (0..WAYS).map(|help| (help, always)).chain(NEARLY_ALL.map(|help| (help, sometimes)));
        let bots = (WAYS..HELPS.len()).map(|help| (help, always));
        SequentialTest {
            model: self.null.clone(),
            null: NullFilter::default(),
            engine: Alternative::new(helps.zip(self.regimes)),
            bot: Alternative::new(bots.zip(BOTS)),
            clock: [f64::NEG_INFINITY; 2],
            waiting: 1.0,
            games: 0,
            moves: 0,
        }
    }

    /// The test after some games in time order.
    pub fn test<'a>(&self, games: impl IntoIterator<Item = &'a GameLikelihood>) -> SequentialTest {
        let mut test = self.start();
        games.into_iter().for_each(|game| test.add(game));
        test
    }
}

impl SequentialTest {
    /// The log Bayes factor.
    pub fn score(&self) -> f64 {
        let [engine, bot, clock] = self.parts();
        log_sum(&[engine, bot, clock, self.waiting.ln()])
    }

    /// The same, if an engine's help were the only alternative.
    pub fn engine_score(&self) -> f64 {
        log_sum(&[self.engine.log, self.waiting.ln()])
    }

    /// What carries the score, the strongest first. The clocks and the moves are separate evidence, so the weaker of
    /// them is named too if it `is_enough` alone.
    pub fn reasons(&self, is_enough: impl Fn(f64) -> bool) -> Vec<Reason> {
        let [engine, bot, clock] = self.parts();
        let moves = log_sum(&[engine, bot]);
        let by_moves =
            |own: f64| (moves >= clock || is_enough(moves)) && own - moves >= LEAST_SHARE.ln();
        let named = [by_moves(engine), by_moves(bot), clock > moves || is_enough(clock)];
        let reasons = [Reason::Engine, Reason::Bot, Reason::Clock].into_iter().zip(named);
        let mut reasons =
            Vec::from_iter(reasons.filter_map(|(reason, is_named)| is_named.then_some(reason)));
        reasons.sort_by(|&a, &b| self.parts()[b as usize].total_cmp(&self.parts()[a as usize]));
        reasons
    }

    /// How many have counted so far.
    pub fn moves(&self) -> usize {
        self.moves
    }

    /// The strength that the play shows, if it is honest.
    pub fn strength(&self) -> f64 {
        self.null.strength()
    }

    pub fn add(&mut self, game: &GameLikelihood) {
        if game.moves == 0 {
            return;
        }
        let (step, is_first) = (self.null.predict(&self.model, game), self.games == 0);
        let hazard =
            if is_first { FROM_THE_START } else { 1.0 / (LATER_START + self.games as f64) };
        let starting = self.waiting * hazard;
        let known = (!is_first).then(|| total(&self.null.states));
        let honest = self.null.update(&step);
        for alternative in [&mut self.engine, &mut self.bot] {
            alternative.predict(&step, starting, known);
            alternative.update(&step, game, honest);
        }
        let [going, ended] = self.clock;
        self.clock = [
            log_sum(&[going + (1.0 - END).ln(), starting.ln()]) + game.clock.ln(),
            log_sum(&[ended, going + END.ln()]),
        ];
        self.waiting -= starting;
        (self.games, self.moves) = (self.games + 1, self.moves + game.moves);
    }

    fn parts(&self) -> [f64; 3] {
        let logs = [self.engine.log, self.bot.log, log_sum(&self.clock)];
        array::from_fn(|reason| logs[reason] + PRIOR[reason].ln())
    }
}

impl Alternative {
    /// From each regime's place in [`HELPS`], share of games, and prior.
    fn new(regimes: impl Iterator<Item = ((usize, f64), f64)>) -> Alternative {
        let regimes =
            regimes.map(|((help, games), prior)| (Regime { help, games, prior }, [0.0; _]));
        Alternative { regimes: regimes.collect(), ended: [[0.0; _]; _], log: f64::NEG_INFINITY }
    }

    /// Moves on to just before a game, with which it starts for a share `starting` of the prior.
    /// Any honest games before it make the player's residual `known`.
    fn predict(&mut self, step: &Step, starting: f64, known: Option<Row>) {
        let log = log_sum(&[self.log, starting.ln()]);
        let (kept, new) = ((self.log - log).exp(), (starting.ln() - log).exp());
        let mut ending = [0.0; _];
        for (Regime { help, games, prior }, row) in &mut self.regimes {
            let (style, share) = HELPS[*help];
            let residuals =
                mix(step.residuals, step.lowered(*games * share * style.worth()), LIFTED);
            step.drift(row, residuals);
            ending = total(&[ending, row.map(|mass| mass * END)]);
            let begun = known.unwrap_or(residuals).map(|mass| mass * new * *prior);
            *row = total(&[row.map(|mass| mass * (1.0 - END) * kept), begun]);
        }
        step.drift_honest(&mut self.ended);
        for (row, &shares) in self.ended.iter_mut().zip(&step.affinities) {
            *row = total(&[*row, product(shares, ending)]).map(|mass| mass * kept);
        }
        self.log = log;
    }

    /// Takes in a game that has the likelihood `honest` under the null.
    fn update(&mut self, step: &Step, game: &GameLikelihood, honest: f64) {
        let unhelped = total(&array::from_fn::<_, AFFINITIES, _>(|level| {
            product(step.affinities[level], step.honest[level])
        }));
        let mut likelihood = weigh(&mut self.ended, &step.honest);
        for (Regime { help, games, .. }, row) in &mut self.regimes {
            *row = product(*row, mix(unhelped, step.over_form(game.helped[*help]), *games));
            likelihood += row.iter().sum::<f64>();
        }
        scale(&mut self.ended, likelihood.recip());
        self.regimes.iter_mut().for_each(|(_, row)| *row = row.map(|mass| mass / likelihood));
        self.log += (likelihood / honest).ln();
    }
}
