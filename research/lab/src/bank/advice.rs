//! The moves that someone would play who had an adviser's answer.

use kempelen::{
    Strength,
    analysis::{Helper, Outcomes},
};
use kempelen_engine::Judgement;
use shakmaty::{Chess, Move, Position};

use super::Searcher;
use crate::simulate::DISGUISE_COSTS;

/// An adviser with so many nodes is a deep one.
const DEEP: u32 = 100_000;

#[derive(Clone, Copy)]
pub(crate) struct AdvisedMoves {
    /// The kind of engine that gave it.
    pub helper: Helper,
    pub best: Move,
    /// The next best if that is nearly as good, and else the best.
    pub second: Move,
    /// The one that most people would play, of those that are nearly as good.
    pub disguised: Move,
    /// The least that people's likeliest move gives away by the adviser's lines, in expected score.
    pub stakes: f32,
}

impl AdvisedMoves {
    /// For a player of this strength. `None` unless the judge has valued all of these moves.
    pub fn of(
        (adviser, answers): &(&Searcher, Vec<Judgement>),
        outcomes: &Outcomes,
        strength: Strength,
    ) -> Option<AdvisedMoves> {
        let answer = answers.iter().find(|own| own.ply == outcomes.ply)?;
        let good = Vec::from_iter(nearly_as_good(answer, outcomes.situation.position()));
        good.iter().try_for_each(|&m| outcomes.of(m).map(drop))?;
        // Nobody's idea of a natural move is just one of our models', so the two take turns.
        let quick = outcomes.policy.probabilities(strength);
        let slow = outcomes.judged.filter(|_| (outcomes.ply / 2).is_multiple_of(2));
        let people = slow.map_or(&quick, |own| &own.people);
        let share = |m: &Move| people[outcomes.place(*m)];
        let likeliest =
            outcomes.policy.argmax(strength).to_uci(outcomes.game.start.castles().mode());
        let left = answer.value(likeliest).or(answer.lines.last().map(|line| line.score))?;
        Some(AdvisedMoves {
            stakes: answer.best().score.expected() - left.expected(),
            helper: if adviser.budget.nodes >= DEEP { Helper::DeepEngine } else { Helper::Engine },
            best: *good.first()?,
            second: *good.get(1).or(good.first())?,
            disguised: good.into_iter().max_by(|a, b| share(a).total_cmp(&share(b)))?,
        })
    }
}

/// The best first.
pub(super) fn nearly_as_good(answer: &Judgement, position: &Chess) -> impl Iterator<Item = Move> {
    let lowest = answer.best().score.centipawns() - DISGUISE_COSTS;
    let good = answer.lines.iter().filter(move |line| line.score.centipawns() >= lowest);
    good.filter_map(|line| line.first.to_move(position).ok())
}
