//! Think times as evidence. People take longer where the choice is hard, and their times vary
//! widely. A program's delay does neither.

use kempelen_games::{Game, Platform, Pool, Speed};
use serde::{Deserialize, Serialize};
use statrs::{
    distribution::{ContinuousCDF, Normal},
    statistics::Statistics,
};

use crate::analysis::{ThinkModel, ThinkSample};

/// For a player's correlation, and for evidence from one game.
const FEWEST_MOVES: [usize; 2] = [20, 8];
/// A clock that counts seconds makes quicker play look even.
const SHORTEST_TYPICAL: f64 = 1.5;
/// An opponent whose log times spread less shows that the record is at fault, not the player.
const ARTEFACT: f64 = 0.35;
/// So does one who never moves within so many seconds.
const QUICK: f32 = 3.0;

/// The shares of real games that count as very even, and as even.
pub const EVEN_SHARES: [f64; 2] = [0.002, 0.02];
/// The probability of a very even, an even and any other game, for a program and for a person. A
/// person's are far above the measured shares, since some people are even in game after game.
const OUTCOMES: [[f64; 3]; 2] = [[0.6, 0.25, 0.15], [0.01, 0.1, 0.89]];

/// In ChessFraud (Linich et al., 2026), instant moves vanish during a run of hints. A helped move is taken
/// to come within so many seconds only this part as often as a person's.
const INSTANT: (f64, f64) = (2.5, 0.15);
/// The scale of a logistic distribution with the spread of real log times about the regression.
const SCATTER: f64 = 0.39;

/// What one game's think times say.
#[derive(Clone, Debug, Default)]
pub struct TimeEvidence {
    /// How much likelier they are for a program than for a person, if they are evidence.
    pub even: Option<f64>,
    /// Each counted move's [delay](ClockModel::delay), or nothing if the times are no evidence.
    pub delays: Vec<f64>,
}

/// How real players use their time, as `kempelen lab calibrate` measured it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClockModel {
    pub think: ThinkModel,
    /// The usual [variety](Timing::variety) of a game, as a line in its mean log time.
    pub variety: [f64; 2],
    /// The [shortfalls](ClockModel::shortfall) that only the [`EVEN_SHARES`] of real games exceed.
    pub limits: [f64; 2],
    /// From the fastest speed to the slowest.
    pub paces: Vec<UsualPace>,
}

/// How closely a player's think time follows what people take in the same positions.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ThinkTime {
    pub moves: usize,
    pub correlation: f32,
    /// Of real players at this speed with as many moves, the percentage with a lower correlation.
    pub percentile: f32,
    /// The games whose times count as evidence.
    pub games: usize,
    /// Those of them that are more even than 98 in 100 real games.
    pub even_games: usize,
}

/// The log times of some moves.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    moves: usize,
    pub mean: f64,
    spread: f64,
    /// With the model's times.
    pub correlation: f64,
}

/// How Fisher's transform of the correlation is spread among real players of one speed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct UsualPace {
    speed: Speed,
    players: usize,
    mean: f64,
    /// Apart from the chance in a few moves.
    spread: f64,
}

impl Timing {
    fn new(think: &ThinkModel, samples: &[&ThinkSample]) -> Timing {
        let (times, usual): (Vec<_>, Vec<_>) =
            samples.iter().map(|own| (own.log_time(), think.log_time(own))).unzip();
        let spread = times.iter().std_dev();
        // Someone whose times never vary has no correlation at all.
        let correlation =
            times.iter().covariance(usual.iter()) / (spread * usual.iter().std_dev()).max(1e-3);
        Timing { moves: times.len(), mean: times.mean(), spread, correlation }
    }

    /// Of one player's games at one speed. `None` with too few timed moves.
    pub fn of_player<'a>(
        think: &ThinkModel,
        samples: impl Iterator<Item = &'a ThinkSample>,
    ) -> Option<Timing> {
        let samples = Vec::from_iter(samples.filter(|own| own.is_open && !own.in_time_trouble));
        (samples.len() >= FEWEST_MOVES[0]).then(|| Timing::new(think, &samples))
    }

    /// `None` unless the times are the player's free choice, and a site's server took them. Over the
    /// board they pass through an e-board or an operator, whose faults can look like anything.
    pub fn of_game(think: &ThinkModel, game: &Game, samples: &[ThinkSample]) -> Option<Timing> {
        let samples =
            Vec::from_iter(samples.iter().filter(|own| own.is_open && !own.in_time_trouble));
        let is_online =
            game.pool.value != Pool::Fide && game.players.white.platform != Platform::Other;
        let timing = (is_online && samples.len() >= FEWEST_MOVES[1])
            .then(|| Timing::new(think, &samples))?;
        (timing.mean.exp_m1() >= SHORTEST_TYPICAL && is_sound(game, &samples)).then_some(timing)
    }

    /// Low if the times vary little, or without regard to the position.
    pub fn variety(self) -> f64 {
        (self.spread + 0.05).ln() + self.correlation
    }

    fn fisher(self) -> f64 {
        self.correlation.clamp(-0.99, 0.99).atanh()
    }

    fn chance_variance(self) -> f64 {
        1.0 / (self.moves - 3) as f64
    }
}

/// A faulty record has clocks that stick or are rounded, or gives the opponent times that are even or
/// never short.
fn is_sound(game: &Game, samples: &[&ThinkSample]) -> bool {
    let plies = || samples.iter().map(|own| own.ply as usize - 1);
    let stuck = plies().filter(|&ply| game.clocks[ply] == game.clock_before(ply)).count();
    let is_rounded = game.clocks.iter().flatten().all(|clock| clock % 5.0 == 0.0);
    let opponent = game.plies_of(!game.mover(samples[0].ply as usize - 1)).skip(1);
    let opponents = Vec::from_iter(opponent.filter_map(|ply| game.time_spent(ply)));
    2 * stuck < samples.len()
        && !is_rounded
        && opponents.iter().any(|&seconds| seconds <= QUICK)
        && opponents.iter().map(|seconds| f64::from(seconds.ln_1p())).std_dev() >= ARTEFACT
}

impl ClockModel {
    /// The values of the constants that shape the evidence of think times.
    pub(super) fn method() -> String {
        let usable = (FEWEST_MOVES, SHORTEST_TYPICAL, ARTEFACT, QUICK);
        format!("{:?}", (usable, EVEN_SHARES, OUTCOMES, INSTANT, SCATTER))
    }

    /// How far a game's variety is under the usual one, with less weight for fewer moves.
    pub fn shortfall(&self, timing: Timing) -> f64 {
        let usual = self.variety[0] + self.variety[1] * timing.mean;
        (usual - timing.variety()) / (1.0 + 20.0 / timing.moves as f64).sqrt()
    }

    /// For the moves that count, by their `plies` from 1.
    pub(super) fn evidence(
        &self,
        game: &Game,
        samples: &[ThinkSample],
        plies: impl Iterator<Item = u32>,
    ) -> TimeEvidence {
        let even = self.ratio(game, samples);
        let delay = |ply| self.delay(samples.iter().find(|own| own.ply == ply));
        TimeEvidence { even, delays: plies.filter(|_| even.is_some()).map(delay).collect() }
    }

    /// How much likelier a move is to be instant, or not to be, if it is helped. It must not depend on
    /// the move, or slow players' natural moves would count against them.
    pub fn delay(&self, sample: Option<&ThinkSample>) -> f64 {
        let Some(sample) = sample.filter(|own| !own.in_time_trouble) else { return 1.0 };
        let (limit, part) = (INSTANT.0.ln_1p(), INSTANT.1);
        let odds = ((limit - self.think.log_time(&sample.of_any_move())) / SCATTER).exp();
        if sample.log_time() <= limit { part } else { 1.0 + (1.0 - part) * odds }
    }

    /// How much likelier a game's times are for a program than for a person.
    pub fn ratio(&self, game: &Game, samples: &[ThinkSample]) -> Option<f64> {
        let shortfall = self.shortfall(Timing::of_game(&self.think, game, samples)?);
        let outcome =
            self.limits.iter().position(|&limit| shortfall > limit).unwrap_or(EVEN_SHARES.len());
        Some(OUTCOMES[0][outcome] / OUTCOMES[1][outcome])
    }

    /// The correlation is that at the speed of which the player has the most timed moves.
    pub(super) fn think_time(&self, games: &[(&Game, &[ThinkSample])]) -> Option<ThinkTime> {
        let at = |speed| {
            // The slowest that was measured stands in for all slower speeds.
            let usual = self.paces.iter().rfind(|usual| usual.speed <= speed)?;
            let own = games.iter().filter(|(game, _)| game.speed.value == speed);
            Some((usual, Timing::of_player(&self.think, own.flat_map(|game| game.1))?))
        };
        let (usual, timing) =
            Speed::ALL.into_iter().filter_map(at).max_by_key(|own| own.1.moves)?;
        let z =
            (timing.fisher() - usual.mean) / usual.spread.hypot(timing.chance_variance().sqrt());
        let ratios = || games.iter().filter_map(|(game, samples)| self.ratio(game, samples));
        Some(ThinkTime {
            moves: timing.moves,
            correlation: timing.correlation as f32,
            percentile: 100.0 * Normal::standard().cdf(z) as f32,
            games: ratios().count(),
            even_games: ratios().filter(|&ratio| ratio > 1.0).count(),
        })
    }
}

impl UsualPace {
    pub fn fit(speed: Speed, players: &[Timing]) -> UsualPace {
        let values = || players.iter().map(|timing| timing.fisher());
        let chance = players.iter().map(|timing| timing.chance_variance()).mean();
        let spread = (values().variance() - chance).max(0.0).sqrt();
        UsualPace { speed, players: players.len(), mean: values().mean(), spread }
    }
}
