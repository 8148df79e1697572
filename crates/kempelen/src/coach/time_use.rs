//! Where a player moves too fast, and where they burn time.

use kempelen_engine::{Engine, EngineError};
use kempelen_model::Phase;
use serde::Serialize;

use super::{
    count::{GameCount, Lapse},
    example::Example,
    habit::Habits,
};
use crate::{
    analysis::{ThinkModel, ThinkSample},
    features::positions,
    notation::notation,
};

const FEWEST_MOVES: usize = 30;
/// A move is hasty or slow if it takes the usual time divided or multiplied by this.
const FACTOR: f32 = 3.0;
/// The least that usual time must be for haste, and that a slow move must take, in seconds.
const LEAST_SECONDS: [f32; 2] = [4.0, 15.0];
/// A position is easy if so many people agree on the move.
const CONSENSUS: f32 = 0.7;
const NAMED: usize = 3;

/// A player's think times, beside what people take in the same positions with the same clock.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TimeUse {
    /// Those that have clocks.
    pub games: usize,
    pub games_in_time_trouble: usize,
    /// The player's typical time over the usual one in each phase. Each needs 30 moves.
    pub opening: Option<f32>,
    pub middlegame: Option<f32>,
    pub endgame: Option<f32>,
    /// In the games with clocks.
    pub mistakes: usize,
    pub mistakes_in_time_trouble: usize,
    /// Mistakes made in a third of the usual time, with time to spare.
    pub hasty_mistakes: usize,
    /// Easy moves that took three times as long as usual.
    pub slow_moves: usize,
    /// The clearest of each kind.
    pub hastiest: Vec<TimedMove>,
    pub slowest: Vec<TimedMove>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TimedMove {
    pub index: usize,
    pub ply: usize,
    /// Such as `12... Nxe4`.
    pub played: String,
    pub seconds: f32,
    pub usual_seconds: f32,
}

struct Timed<'a> {
    game: &'a GameCount<'a>,
    sample: ThinkSample,
    phase: Phase,
    usual: f32,
    mistake: Option<&'a Lapse<'a>>,
}

impl TimeUse {
    /// `None` with too few timed moves.
    pub(super) fn of(
        (think, engine): (&ThinkModel, &Engine),
        games: &[GameCount],
    ) -> Result<Option<TimeUse>, EngineError> {
        let all = games.iter().flat_map(|game| {
            game.think_times.iter().map(move |&(sample, phase)| {
                let mut lapses =
                    game.lapses.iter().filter(|lapse| lapse.ply + 1 == sample.ply as usize);
                let mistake = lapses.find(|lapse| lapse.habits.is_mistake());
                Timed {
                    game,
                    sample,
                    phase,
                    usual: think.log_time(&sample).max(0.0).exp_m1() as f32,
                    mistake,
                }
            })
        });
        let all = Vec::from_iter(all);
        if all.len() < FEWEST_MOVES {
            return Ok(None);
        }
        let free = || all.iter().filter(|own| !own.sample.in_time_trouble);
        let pace = |phase| {
            let own = free().filter(|own| own.phase == phase);
            let logs =
                Vec::from_iter(own.map(|own| own.sample.seconds.ln_1p() - own.usual.ln_1p()));
            (logs.len() >= FEWEST_MOVES)
                .then(|| (logs.iter().sum::<f32>() / logs.len() as f32).exp())
        };
        let hasty = Vec::from_iter(free().filter(|own| {
            own.mistake.is_some() && own.usual >= LEAST_SECONDS[0].max(FACTOR * own.sample.seconds)
        }));
        let slow = Vec::from_iter(free().filter(|own| {
            let is_easy = own.sample.consensus() >= CONSENSUS && own.mistake.is_none();
            is_easy && own.sample.seconds >= LEAST_SECONDS[1].max(FACTOR * own.usual)
        }));
        let mistakes = || all.iter().filter(|own| own.mistake.is_some());
        let games_with = |is: fn(&ThinkSample) -> bool| {
            games
                .iter()
                .filter(|game| game.think_times.iter().any(|(sample, _)| is(sample)))
                .count()
        };
        Ok(Some(TimeUse {
            games: games_with(|_| true),
            games_in_time_trouble: games_with(|sample| sample.in_time_trouble),
            opening: pace(Phase::Opening),
            middlegame: pace(Phase::Middlegame),
            endgame: pace(Phase::Endgame),
            mistakes: mistakes().count(),
            mistakes_in_time_trouble: mistakes().filter(|own| own.sample.in_time_trouble).count(),
            hasty_mistakes: hasty.len(),
            slow_moves: slow.len(),
            hastiest: clearest(engine, hasty)?,
            slowest: clearest(engine, slow)?,
        }))
    }
}

/// A mistake is named only if a deep search upholds it.
fn clearest(engine: &Engine, mut moves: Vec<&Timed>) -> Result<Vec<TimedMove>, EngineError> {
    let gap = |own: &Timed| (own.sample.seconds - own.usual).abs();
    moves.sort_by(|a, b| gap(b).total_cmp(&gap(a)));
    let named = |own: &Timed| {
        let (game, ply) = (own.game.side.0, own.sample.ply as usize);
        let played = notation(&positions(game)[ply - 1], game.moves[ply - 1]);
        let [seconds, usual_seconds] = [own.sample.seconds, own.usual].map(f32::round);
        TimedMove { index: game.index, ply, played, seconds, usual_seconds }
    };
    let upheld = moves.into_iter().filter_map(|own| match own.mistake {
        Some(lapse) => Example::confirmed(engine, lapse, Habits::is_mistake)
            .map(|example| example.map(|_| named(own)))
            .transpose(),
        None => Some(Ok(named(own))),
    });
    upheld.take(NAMED).collect()
}
