//! The Bayes factor of a machine's part in some games against none, game by game.
//!
//! Up to an event's length it is that of all the games. A longer record has two parts of equal
//! weight: the mean over its stretches of that length, which finds help that began or ended, and
//! the whole, which finds light help that went on.

use std::{array, collections::VecDeque};

use kempelen_games::Speed;
use serde::{Deserialize, Serialize};

use super::{
    clock::ClockModel,
    covariates::Stated,
    follow_up::Explanations,
    likelihood::{BOT_SHARES, Contrast, GameLikelihood},
    style::STYLES,
};
use crate::{
    analysis::Bot,
    curve::{Curve, log_sum},
};

/// The games of an event. The p-value holds for a record that is looked at after each of so many.
pub const HORIZON: usize = 12;
/// A person may be so much stronger than their rating. Only a rating shows more than the second figure.
const CEILING: (f64, f64) = (100.0, 2850.0);
/// Beyond that, the prior falls as Student's t with so many degrees of freedom.
const FREEDOM: f64 = 20.0;
/// Its scale is this part of the way from the rating to this one, since low ratings lag the most.
const FALL: (f64, f64) = (0.1, 3400.0);
/// The prior of each reason, in their order. Bots and clocks leave so much evidence that a little will do.
const PRIOR: [f64; 3] = [0.9, 0.05, 0.05];
/// Of two explanations of the same moves, one with a smaller share of the evidence is not named.
const LEAST_SHARE: f64 = 0.1;

/// A log Bayes factor for each style, then for each bot and for the clocks, and last for a wrong rating.
type Ratios = [f64; STYLES.len() + Bot::ALL.len() + 2];

/// What explains a player's games better than a person alone does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Reason {
    /// The moves are more like an engine's than like those of a person with that rating.
    Engine,
    /// The moves are like those of a program that is not strong.
    Bot,
    /// The think times are more even than a person's.
    Clock,
}

/// How far honest players stray from the model, as `kempelen lab calibrate` measured it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Allowances {
    /// The correlation of one player's scores in two events. What lasts in a style is no new evidence.
    pub persistence: f64,
    /// What is taken off the bots' score, since some people play a little like them.
    pub bots: f64,
    /// The part of a p-value's log that pays for a look after every game.
    pub looks: f64,
}

/// One way in which a machine may have had a part.
pub(super) struct Alternative {
    pub name: &'static str,
    reason: Reason,
    prior: f64,
    /// Its log Bayes factor.
    pub ratio: f64,
}

pub struct SequentialTest<'a> {
    allowances: Allowances,
    /// At most an event's.
    latest: VecDeque<&'a GameLikelihood>,
    /// The total of the Bayes factors of all stretches so far.
    stretches: Ratios,
    /// The product of those of the stretches that follow one another from the first game on.
    blocks: Ratios,
    now: Ratios,
    games: usize,
    moves: usize,
}

impl Allowances {
    /// How many times less so many games tell than if each event were another player's (Kish).
    pub(super) fn design_effect(self, games: usize) -> f64 {
        1.0 + self.persistence * (games as f64 / HORIZON as f64 - 1.0).max(0.0)
    }

    pub fn start<'a>(self) -> SequentialTest<'a> {
        SequentialTest {
            allowances: self,
            latest: VecDeque::new(),
            stretches: [f64::NEG_INFINITY; _],
            blocks: [0.0; _],
            now: [0.0; _],
            games: 0,
            moves: 0,
        }
    }

    /// The test after some games in time order.
    pub fn test<'a>(
        self,
        games: impl IntoIterator<Item = &'a GameLikelihood>,
    ) -> SequentialTest<'a> {
        let mut test = self.start();
        games.into_iter().for_each(|game| test.add(game));
        test
    }
}

impl<'a> SequentialTest<'a> {
    /// The values of the constants that shape a score.
    pub(super) fn method() -> Vec<u8> {
        let (bots, clock) = (Bot::ALL.map(Bot::name), ClockModel::method());
        let all = (STYLES, bots, BOT_SHARES, clock, HORIZON, CEILING, FREEDOM, FALL, PRIOR);
        postcard::to_stdvec(&all).expect("constants are plain data")
    }

    /// The log Bayes factor.
    pub fn score(&self) -> f64 {
        log_sum(&self.parts())
    }

    /// The same for each of the [`STYLES`] alone.
    pub fn styles(&self) -> [f64; STYLES.len()] {
        array::from_fn(|style| self.now[style])
    }

    /// The same for an honest player whose rating is much too low. It has no part in the score.
    pub(super) fn underrated(&self) -> f64 {
        self.now[self.now.len() - 1]
    }

    /// What each [`Reason`] adds to the Bayes factor, as a log.
    pub fn parts(&self) -> [f64; 3] {
        [Reason::Engine, Reason::Bot, Reason::Clock].map(|reason| {
            let own = self.alternatives().filter(|own| own.reason == reason);
            log_sum(&Vec::from_iter(own.map(|own| own.prior.ln() + own.ratio)))
        })
    }

    /// Each alternative's share of the Bayes factor.
    pub fn explanations(&self) -> Explanations {
        let score = self.score();
        let share = |own: Alternative| (own.name.into(), own.prior * (own.ratio - score).exp());
        Explanations(self.alternatives().map(share).collect())
    }

    pub(super) fn alternatives(&self) -> impl Iterator<Item = Alternative> {
        let total: f64 = STYLES.iter().map(|style| style.weight).sum();
        let styles = STYLES.map(|style| (style.name, Reason::Engine, style.weight / total, 0.0));
        let even = 1.0 / Bot::ALL.len() as f64;
        let bots = Bot::ALL.map(|bot| (bot.name(), Reason::Bot, even, self.allowances.bots));
        let all = styles.into_iter().chain(bots).chain([("clock", Reason::Clock, 1.0, 0.0)]);
        all.zip(self.now).map(|((name, reason, share, allowance), ratio)| Alternative {
            name,
            reason,
            prior: PRIOR[reason as usize] * share,
            ratio: ratio - allowance,
        })
    }

    /// What carries the score, the strongest first. The clocks and the moves are separate evidence, so the weaker of
    /// them is named too if it `is_enough` alone.
    pub fn reasons(&self, is_enough: impl Fn(f64) -> bool) -> Vec<Reason> {
        let parts @ [engine, bot, clock] = self.parts();
        let moves = log_sum(&[engine, bot]);
        let by_moves =
            |own: f64| (moves >= clock || is_enough(moves)) && own - moves >= LEAST_SHARE.ln();
        let named = [by_moves(engine), by_moves(bot), clock > moves || is_enough(clock)];
        let reasons = [Reason::Engine, Reason::Bot, Reason::Clock].into_iter().zip(named);
        let mut reasons =
            Vec::from_iter(reasons.filter_map(|(reason, is_named)| is_named.then_some(reason)));
        reasons.sort_by(|&a, &b| parts[b as usize].total_cmp(&parts[a as usize]));
        reasons
    }

    /// How many have counted so far.
    pub fn moves(&self) -> usize {
        self.moves
    }

    pub fn add(&mut self, game: &'a GameLikelihood) {
        if game.moves == 0 {
            return;
        }
        (self.games, self.moves) = (self.games + 1, self.moves + game.moves);
        if self.latest.len() == HORIZON {
            self.latest.pop_front();
        }
        self.latest.push_back(game);
        let latest = self.latest.make_contiguous();
        let stretch = ratios(latest);
        if self.games < HORIZON {
            return self.now = stretch;
        }
        self.stretches = array::from_fn(|n| log_sum(&[self.stretches[n], stretch[n]]));
        let rest = &latest[HORIZON - self.games % HORIZON..];
        if rest.is_empty() {
            self.blocks = array::from_fn(|n| self.blocks[n] + stretch[n]);
        }
        let (rest, stretches) = (ratios(rest), (self.games - HORIZON + 1) as f64);
        let design_effect = self.allowances.design_effect(self.games);
        self.now = array::from_fn(|n| {
            let whole = (self.blocks[n] + rest[n]) / design_effect;
            log_sum(&[self.stretches[n] - stretches.ln(), whole]) - 2f64.ln()
        });
    }
}

/// A player has one strength at each speed.
fn ratios(games: &[&GameLikelihood]) -> Ratios {
    let each = Speed::ALL.map(|speed| {
        Vec::from_iter(games.iter().copied().filter(|game| game.covariates.speed == speed))
    });
    let each = each.iter().filter(|games| !games.is_empty()).map(|games| at_one_strength(games));
    each.fold([0.0; _], |sums, own| array::from_fn(|n| sums[n] + own[n]))
}

/// A player who may have any rating may also have the stated one, and the weaker evidence counts, so
/// a mark can only be in their favour.
fn at_one_strength(games: &[&GameLikelihood]) -> Ratios {
    let stated = || games.iter().map(|game| game.covariates.stated);
    let highest = stated().filter_map(Stated::tag).map(|own| own.0).reduce(f64::max);
    let (help, rated) = (Contrast::together(games.iter().map(|game| &game.help)), priors(highest));
    let mut styles = help.ratios(rated);
    if stated().any(|own| matches!(own, Stated::Unsettled(_))) {
        styles.iter_mut().zip(help.ratios(priors(None))).for_each(|(own, any)| *own = own.min(any));
    }
    let any = prior(None);
    let bots = Contrast::together(games.iter().map(|game| &game.bots)).ratios((any, [any; _]));
    let clock = games.iter().map(|game| game.clock).sum();
    // As for the style of a stronger player, but only at the strengths that people reach.
    let style = STYLES.iter().position(|style| style.is_stronger).expect("there is such a style");
    let underrated = help.under(style, rated.1[style] + any) - help.alone(rated.0);
    let all = [&styles[..], &bots, &[clock, underrated]].concat();
    all.try_into().expect("each alternative has a ratio")
}

/// A person's [`prior`], and that of each style. A stronger player's is what a person's lacks of its
/// flat top, scaled down where it would have more mass.
pub(super) fn priors(rating: Option<f64>) -> (Curve, [Curve; STYLES.len()]) {
    let own = prior(rating);
    let above = own.map(|log| (-log.exp_m1()).max(1e-12).ln());
    let excess = (above.log_total() - own.log_total()).max(0.0);
    let above = above.map(|log| log - excess);
    (own, STYLES.map(|style| if style.is_stronger { above } else { own }))
}

/// The logs of the prior of a player's own strength. It is flat under the ceiling, because anyone
/// may play badly, and help may have lifted the rating.
pub(super) fn prior(rating: Option<f64>) -> Curve {
    let rating = rating.unwrap_or(CEILING.1);
    let ceiling = CEILING.1.min(rating + CEILING.0).max(rating);
    let scale = FALL.0 * (FALL.1 - rating.min(CEILING.1));
    Curve::of(|strength| {
        let excess = (strength - ceiling).max(0.0) / scale;
        -(FREEDOM + 1.0) / 2.0 * (excess * excess / FREEDOM).ln_1p()
    })
}
