//! A player's lapses, beside those that people of every rating would make in the same positions.

use std::collections::BTreeMap;

use kempelen_engine::{Engine, EngineError};
use kempelen_games::Game;
use kempelen_model::{Phase, Policy};
use shakmaty::{Chess, Move};

use super::{
    habit::{Habit, Habits},
    motif::WON,
    turn::SampledTurn,
};
use crate::{
    analysis::{GameAnalyser, Openings, ThinkSample, for_model, think},
    curve::{Curve, Strength},
    players::Side,
};

/// The lapses in one side of one game.
pub struct GameCount<'a> {
    pub side: Side<'a>,
    /// Unforced moves.
    pub(super) moves: usize,
    /// Whether the player was three pawns ahead for several turns.
    pub(super) was_winning: bool,
    pub(super) lapses: Vec<Lapse<'a>>,
    /// By the model alone.
    pub tallies: Tallies,
    pub(super) think_times: Vec<(ThinkSample, Phase)>,
}

pub(super) struct Lapse<'a> {
    pub game: &'a Game,
    pub ply: usize,
    pub position: Chess,
    pub best: Move,
    pub habits: Habits,
    /// The share of a point that it gave away.
    pub cost: f64,
    /// Roughly, the chance of any mistake here.
    pub risk: Curve,
    pub policy: Policy,
}

/// A tally for each combination of habits.
pub type Tallies = BTreeMap<Habits, Tally>;

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub lapses: usize,
    pub cost: f64,
    pub expected: Curve,
    pub expected_cost: Curve,
}

impl<'a> GameCount<'a> {
    /// The counts are most exact near `strength`.
    pub(super) fn of(
        (analyser, engine): (GameAnalyser, &Engine),
        side @ (game, _): Side<'a>,
        strength: Strength,
    ) -> Result<GameCount<'a>, EngineError> {
        let turns = analyser.turns(side, Openings::Analysed)?;
        let (mut lapses, mut tallies) = (Vec::<Lapse>::new(), Tallies::new());
        for (turn, policy) in turns.iter().zip(analyser.model.policies(&for_model(&turns))) {
            let (Some(analysis), ply) = (&turn.analysis, turn.ply) else { continue };
            let position = turn.situation.position();
            let turn =
                SampledTurn::new(engine, (game, ply), (position, analysis), &policy, strength)?;
            let Some(SampledTurn { played, sample }) = turn else { continue };
            let is_faultless = !lapses.iter().any(|lapse| lapse.habits.is_mistake());
            let mut risk = Curve::default();
            for (choice, weight) in sample {
                let habits = Habits::of(choice, is_faultless);
                let tally = tallies.entry(habits).or_default();
                tally.expected += weight;
                tally.expected_cost += weight.map(|probability| probability * choice.cost());
                risk += weight.map(|probability| probability * f64::from(habits.is_mistake()));
            }
            let (habits, cost) = (Habits::of(played, is_faultless), played.cost());
            if habits != Habits::default() {
                *tallies.entry(habits).or_default() +=
                    Tally { lapses: 1, cost, ..Tally::default() };
                let (position, best) = (position.clone(), played.best);
                lapses.push(Lapse { game, ply, position, best, habits, cost, risk, policy });
            }
        }
        tallies.remove(&Habits::default());
        let mut think_times = Vec::new();
        if !game.clocks.is_empty() {
            let samples = think::samples(game, &turns, &analyser.policies_without_engine(&turns));
            let phase = |ply: u32| Phase::of(turns[(ply as usize - 1) / 2].situation.position());
            think_times.extend(samples.into_iter().map(|sample| (sample, phase(sample.ply))));
        }
        analyser.progress.advance(turns.len() as u64);
        let moves = turns.iter().filter(|turn| !turn.forced).count();
        let best = turns.iter().filter_map(|turn| turn.analysis.as_ref()?.best());
        let was_winning = best.filter(|best| best.score.centipawns() >= WON[0]).count() > 2;
        Ok(GameCount { side, moves, was_winning, lapses, tallies, think_times })
    }
}

impl Tally {
    /// Of all lapses in one habit.
    pub fn of(tallies: &Tallies, habit: Habit) -> Tally {
        let mut sum = Tally::default();
        tallies.iter().filter(|(habits, _)| habits.has(habit)).for_each(|(_, &own)| sum += own);
        sum
    }
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Tally) {
        (self.lapses, self.cost) = (self.lapses + other.lapses, self.cost + other.cost);
        self.expected += other.expected;
        self.expected_cost += other.expected_cost;
    }
}
