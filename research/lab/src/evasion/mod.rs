//! How many rating points a disguised engine can gain and still seldom be flagged.
//!
//! A generator learns against the screen in the positions of half the bank's players, and is measured
//! in those of the other half. It has no UCI mode, and its weights are kept nowhere.

mod generator;
mod matches;
mod report;
mod trial;

use anyhow::{Result, ensure};
use kempelen::{
    PlayerGames, Pool, Progress, Side, Speed,
    analysis::{CountedPositions, Forecast, judge::budget},
    curve::Strength,
    screen::{Covariates, SHORTEST_RECORD, ScreenCalibration, Stated, Weigher},
};
use kempelen_engine::Engine;
use kempelen_model::Model;
use rayon::prelude::*;

pub use self::report::Evasion;
use self::{
    generator::{OutcomeOption, Tilt},
    matches::MatchSetup,
    report::{AtRating, Detection, GAINS},
    trial::{EvasionTrial, LENGTHS, Positions, Round},
};
use crate::{
    bank::{Bank, Searcher, strength},
    styles::half_of,
};

/// On FIDE's earlier scale. The positions are of players who are rated up to so much higher.
const RATINGS: [f64; 3] = [1500.0, 2000.0, 2400.0];
const BAND: f64 = 200.0;
/// Of each half of the players.
const MOST_GAMES: usize = 250;

/// What the measurement works with.
#[derive(Clone, Copy)]
pub struct EvasionStudy<'a> {
    pub model: &'a Model,
    pub engine: &'a Engine,
    pub calibration: &'a ScreenCalibration,
    pub bank: &'a Bank,
    /// In each match.
    pub games: usize,
    pub progress: &'a dyn Progress,
}

impl EvasionStudy<'_> {
    /// From those of the players' games that the bank has.
    pub fn run(self, players: &[PlayerGames]) -> Result<Evasion> {
        let mut players = self.bank.judged_by(self.engine.name(), players, SHORTEST_RECORD);
        players.retain(|own| own.scale.pool() == Pool::Fide);
        ensure!(!players.is_empty(), "the bank has none of these players' games over the board");
        let weigher = Weigher { model: self.model, help: &self.calibration.help, clock: None };
        let limit = self.bank.loss_ratio_limit(weigher, &players)?;
        let each = RATINGS.map(|rating| self.at(Strength(rating), &players, limit));
        Ok(Evasion(each.into_iter().collect::<Result<_>>()?))
    }

    fn at(self, rating: Strength, players: &[PlayerGames], limit: f64) -> Result<AtRating> {
        self.progress.status(&format!("Learning at {}", rating.0));
        let [(training, like), (test, _)] =
            [self.trial(rating, players, 0)?, self.trial(rating, players, 1)?];
        let scaled = |generator| (generator, GAINS.map(|gain| test.gaining(generator, gain)));
        let fixed = Tilt::STARTS.map(scaled);
        let against = |screen| {
            let learned = Tilt::STARTS.map(|start| scaled(training.learn(screen, start)));
            let each = fixed.into_iter().chain(learned).map(|(generator, at_each_gain)| {
                (generator, at_each_gain.map(|own| test.flagged(own, screen)))
            });
            Detection(each.collect())
        };
        let [first, second, shipped] = [2, 1, 0].map(|last| against(Round::Without(last)));
        let (best, gain) = (shipped.best(), shipped.unseen_gain(0));
        let next = against(Round::Knowing(training.gaining(best, gain)));
        let by_loss =
            GAINS.map(|gain| test.flagged_by_loss(test.gaining(Tilt::PLAIN, gain), limit));
        let EvasionStudy { model, engine, calibration, .. } = self;
        let ratings = [rating, rating + gain];
        let pairing = MatchSetup { model, help: &calibration.help, engine, like: like.0, ratings };
        let score = pairing.play(test.gaining(best, gain), self.games, self.progress)?;
        Ok(AtRating { rating, by_loss, rounds: [first, second, shipped, next], score })
    }

    /// Of one half of the players, with one of its sides.
    fn trial<'b>(
        &self,
        rating: Strength,
        players: &[PlayerGames<'b>],
        half: usize,
    ) -> Result<(EvasionTrial<'_>, Side<'b>)> {
        let is_near = |&side: &Side| {
            (0.0..BAND).contains(&(strength(side).0 - rating.0))
                && side.0.speed.value == Speed::Classical
        };
        let own = players.iter().filter(|own| half_of(own) == half).flat_map(|own| &own.sides);
        let sides = Vec::from_iter(own.copied().filter(is_near).take(MOST_GAMES));
        ensure!(
            sides.len() >= LENGTHS[1],
            "the bank has too few games of players rated {}",
            rating.0
        );
        let positions = |&side: &Side| -> Result<Positions> {
            let judge = Searcher::judge(self.engine.name(), budget(side));
            let judged = self.bank.judged(&judge, side)?.unwrap_or_default();
            let counted = CountedPositions::new(self.model, side);
            let all = counted.outcomes(Some(&judged));
            let help = &self.calibration.help;
            Ok(all
                .iter()
                .map(|own| OutcomeOption::all(&Forecast::new(help, own), own, rating))
                .collect())
        };
        let games = sides.par_iter().map(positions).collect::<Result<_>>()?;
        let covariates = Covariates::of(sides[0].0, Stated::Established(rating));
        Ok((EvasionTrial::new(games, (covariates, rating), self.calibration), sides[0]))
    }
}
