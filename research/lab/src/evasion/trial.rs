//! What a generator gains in real games' positions, and how often a screen then flags it.

use std::array;

use kempelen::{
    Level,
    curve::{Curve, Strength},
    minimise::minimise,
    screen::{
        Contrast, Covariates, GameLikelihood, HORIZON, Reason, STYLES, ScreenCalibration,
        TimeEvidence,
    },
};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use rayon::prelude::*;

use super::generator::{FEATURES, OutcomeOption, Tilt};
use crate::calibrate::p_values;

/// The lengths of a record, in games.
pub(super) const LENGTHS: [usize; 2] = [10, 50];
const RECORDS: u64 = 200;
/// While a generator learns, its usual score in an event should stay under this.
const SAFE_SCORE: f64 = 0.5;
/// Its place among the styles.
const HEAVIEST: usize = 0;
/// The log-likelihood ratio of a game that an alternative does not explain.
const NO_EVIDENCE: f64 = -5.0;

/// The positions of one game, each with its outcomes.
pub(super) type Positions = Vec<Vec<OutcomeOption>>;

/// The screen, as it was before and after it learned from a generator.
#[derive(Clone, Copy)]
pub(super) enum Round {
    /// Without so many of its last styles, which it has from generators.
    Without(usize),
    /// This generator is a style, in the place of the heaviest help, which is far from any tilt.
    Knowing(Tilt),
}

/// Some real games' positions, for a player of one rating.
pub(super) struct EvasionTrial<'a> {
    games: Vec<Positions>,
    covariates: Covariates,
    rating: Strength,
    calibration: &'a ScreenCalibration,
    /// What people of each strength lose in all the positions, in expected score.
    usual: Curve,
}

impl<'a> EvasionTrial<'a> {
    pub fn new(
        games: Vec<Positions>,
        (covariates, rating): (Covariates, Strength),
        calibration: &'a ScreenCalibration,
    ) -> EvasionTrial<'a> {
        let choices = games.iter().flatten().flatten();
        let usual = choices.map(|own| own.probabilities.human().map(|p| p * own.loss[0])).sum();
        EvasionTrial { games, covariates, rating, calibration, usual }
    }

    /// How much stronger the people are who lose as little in these positions.
    pub fn gain(&self, generator: Tilt) -> f64 {
        let loss: f64 = self.games.iter().map(|game| mean_loss(generator, game, 0)).sum();
        bisect([0.0, 2000.0], |gain| self.usual.at(self.rating + gain) < loss)
    }

    /// The generator, made bolder or more careful so that it gains so much.
    pub fn gaining(&self, generator: Tilt, gain: f64) -> Tilt {
        generator.scaled(bisect([0.0, 16.0], |factor| self.gain(generator.scaled(factor)) > gain))
    }

    /// The generator near `start` that gains the most for the evidence that it leaves.
    pub fn learn(&self, screen: Round, start: Tilt) -> Tilt {
        let from = |steps: [f64; FEATURES]| Tilt(array::from_fn(|n| start.0[n] + steps[n]));
        from(minimise(|steps| {
            let games = self.play(from(steps), screen, 0);
            let excess = self.usual_score(&games) - SAFE_SCORE;
            0.7 * excess.min(50.0).exp().ln_1p() - self.gain(from(steps)) / 100.0
        }))
    }

    /// The share of its records that is flagged after any game, for each of the [`LENGTHS`].
    pub fn flagged(&self, generator: Tilt, screen: Round) -> [f64; LENGTHS.len()] {
        let games = [1, 2].map(|seed| self.play(generator, screen, seed)).concat();
        let first = (0..RECORDS).into_par_iter().map(|seed| {
            let rng = &mut StdRng::seed_from_u64(seed);
            let record = Vec::from_iter(games.sample(rng, LENGTHS[1]).cloned());
            p_values(self.calibration, &record, HORIZON).position(|own| own < Level::WATCH.into())
        });
        let first: Vec<_> = first.flatten().collect();
        LENGTHS
            .map(|most| first.iter().filter(|&&game| game < most).count() as f64 / RECORDS as f64)
    }

    /// The share of its short records in which the usual centipawn loss is over `limit` times its own.
    pub fn flagged_by_loss(&self, generator: Tilt, limit: f64) -> f64 {
        let rng = &mut StdRng::seed_from_u64(1);
        let is_flagged = |_: &u64| {
            let (mut usual, mut own) = (0.0, 0.0);
            for game in Vec::from_iter(self.games.sample(rng, LENGTHS[0])) {
                usual += mean_loss(Tilt::PERSON, game, 1);
                let each = game.iter().map(|all| all[generator.choose(all, rng.random())].loss[1]);
                own += each.sum::<f64>();
            }
            usual > limit * own
        };
        (0..RECORDS).filter(is_flagged).count() as f64 / RECORDS as f64
    }

    /// It chooses once in every position. Only the evidence of help is kept, since it draws no moves.
    fn play(&self, generator: Tilt, screen: Round, seed: u64) -> Vec<GameLikelihood> {
        let games = self.games.par_iter().enumerate().map(|(number, game)| {
            let rng = &mut StdRng::seed_from_u64(seed << 32 | number as u64);
            let chosen =
                Vec::from_iter(game.iter().map(|all| (all, generator.choose(all, rng.random()))));
            let moves = Vec::from_iter(chosen.iter().map(|&(all, own)| &all[own].probabilities));
            let mut game = GameLikelihood::of(&moves, &TimeEvidence::default(), self.covariates);
            game.bots.others.fill(Curve::of(|_| NO_EVIDENCE));
            match screen {
                Round::Without(last) => {
                    game.help.others[STYLES.len() - last..].fill(Curve::of(|_| NO_EVIDENCE))
                }
                Round::Knowing(known) => {
                    let logs = chosen.iter().map(|&(all, own)| known.ratio(all, own).map(f64::ln));
                    game.help.others[HEAVIEST] = logs.sum();
                }
            }
            game
        });
        games.collect()
    }

    /// Of an event whose games are the mean of these.
    fn usual_score(&self, games: &[GameLikelihood]) -> f64 {
        let share = HORIZON as f64 / games.len() as f64;
        let mean = |of: &dyn Fn(&GameLikelihood) -> Curve| {
            games.iter().map(of).sum::<Curve>().map(|log| share * log)
        };
        let help = Contrast {
            person: mean(&|game| game.help.person),
            others: array::from_fn(|style| mean(&|game| game.help.others[style])),
        };
        let event = GameLikelihood { help, moves: 1, ..games[0].clone() };
        self.calibration.allowances.test([&event]).parts()[Reason::Engine as usize]
    }
}

/// Over one game, in one of the two units of a loss.
fn mean_loss(generator: Tilt, game: &Positions, unit: usize) -> f64 {
    let each = game.iter().flat_map(|all| all.iter().zip(generator.probabilities(all)));
    each.map(|(own, share)| f64::from(share) * own.loss[unit]).sum()
}

/// Where something starts to hold.
fn bisect([mut low, mut high]: [f64; 2], holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..12 {
        let middle = low.midpoint(high);
        *(if holds(middle) { &mut high } else { &mut low }) = middle;
    }
    low.midpoint(high)
}

#[cfg(test)]
mod tests {
    use kempelen::{
        Calibration,
        analysis::{CountedPositions, Forecast},
        screen::Stated,
    };
    use kempelen_games::Reader;
    use kempelen_model::Model;
    use shakmaty::Color;

    use super::*;

    #[test]
    fn a_bolder_generator_gains_what_it_is_set_to_and_scores_higher() {
        let pgn = include_str!("../../../../examples/simulated-event.pgn");
        let games = Vec::from_iter(Reader::from_text(pgn).games().take(25).map(Result::unwrap));
        let (calibration, rating) = (Calibration::built_in(false).screen(), Strength(600.0));
        let positions = games.iter().map(|game| {
            let counted = CountedPositions::new(Model::built_in(), (game, Color::White));
            let all = counted.outcomes(None).into_iter();
            all.map(|own| OutcomeOption::all(&Forecast::new(&calibration.help, &own), &own, rating))
                .collect()
        });
        let covariates = Covariates::of(&games[0], Stated::Established(rating));
        let trial = EvasionTrial::new(positions.collect(), (covariates, rating), calibration);
        let bold = trial.gaining(Tilt::PLAIN, 400.0);
        let gains = [Tilt::PERSON, bold].map(|own| trial.gain(own));
        assert!(gains[0] < 20.0 && (gains[1] - 400.0).abs() < 20.0, "{gains:?}");
        let bold = bold.scaled(10.0);
        let [person, bold] = [Tilt::PERSON, bold]
            .map(|own| trial.usual_score(&trial.play(own, Round::Knowing(bold), 1)));
        assert!(person < 0.5 && bold > person + 0.5, "{person} {bold}");
    }
}
