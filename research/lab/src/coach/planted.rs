//! Simulated pupils with one weakness each. It is planted by a rule about the board alone, and the
//! coach has to find it from an engine's lines.

use anyhow::Result;
use kempelen::{
    Habit,
    coach::{exchange, is_sacrifice},
};
use kempelen_model::{Phase, Situation};
use shakmaty::{Chess, Move, Position};

use crate::play::{Agent, MoveDistribution};

pub(super) const WEAKNESSES: [Habit; 5] = [
    Habit::HangingPieces,
    Habit::MissedCaptures,
    Habit::Sacrifices,
    Habit::AllowedMates,
    Habit::Endgame,
];

pub(super) struct Pupil<'a> {
    pub person: &'a dyn Agent,
    pub weakness: Habit,
}

impl Pupil<'_> {
    /// What the probability of a move becomes, up to a factor.
    fn weight(&self, position: &Chess, m: Move, probability: f32) -> f32 {
        let mut after = position.clone();
        after.play_unchecked(m);
        let wins_a_piece = |reply: &Move| exchange(&after, *reply) >= 2;
        let mates = |reply: &Move| after.clone().play(*reply).is_ok_and(|end| end.is_checkmate());
        let factor = match self.weakness {
            Habit::HangingPieces
                if !m.is_capture() && after.capture_moves().iter().any(wins_a_piece) =>
            {
                5.0
            }
            Habit::MissedCaptures if m.is_capture() && exchange(position, m) >= 2 => 0.08,
            Habit::Sacrifices if is_sacrifice(position, m) => 25.0,
            Habit::AllowedMates if after.legal_moves().iter().any(mates) => 30.0,
            Habit::Endgame if Phase::of(position) == Phase::Endgame => probability.powf(-0.6),
            _ => 1.0,
        };
        probability * factor
    }
}

impl Agent for Pupil<'_> {
    fn name(&self) -> String {
        format!("{} with a weakness", self.person.name())
    }

    fn kind(&self) -> &'static str {
        self.person.kind()
    }

    fn weigh(&self, situations: &[&Situation]) -> Result<Vec<MoveDistribution>> {
        let all = self.person.weigh(situations)?.into_iter().zip(situations);
        Ok(all
            .map(|(own, situation)| own.reweighted(|m, p| self.weight(situation.position(), m, p)))
            .collect())
    }
}
