//! The positions of one side whose moves count in a screen.

use kempelen_model::{Model, Policy};

use super::{
    analyser::GameAnalyser,
    judge::open_plies,
    judged::Judged,
    outcomes::Outcomes,
    think::{self, ThinkSample},
    turn::{DECISIVE_MATERIAL, Openings, Turn},
};
use crate::players::Side;

/// One side's turns as the model sees them without an engine. With a judge's answers that were kept,
/// they give a screen's evidence and need no search.
pub struct CountedPositions<'a> {
    side: Side<'a>,
    turns: Vec<Turn>,
    policies: Vec<Policy>,
}

impl<'a> CountedPositions<'a> {
    pub fn new(model: &Model, side: Side<'a>) -> CountedPositions<'a> {
        let analyser = GameAnalyser::new(model, None);
        let turns = analyser.turns(side, Openings::Passed).expect("only an engine can fail");
        CountedPositions { side, policies: analyser.policies_without_engine(&turns), turns }
    }

    pub fn outcomes<'b>(&'b self, judged: Option<&'b [Judged]>) -> Vec<Outcomes<'b>> {
        counted(self.side, (&self.turns, &self.policies), judged)
    }

    pub fn think_times(&self) -> Vec<ThinkSample> {
        think::samples(self.side.0, &self.turns, &self.policies)
    }
}

/// The open positions in which neither side leads by six pawns.
pub(super) fn counted<'a>(
    side @ (game, _): Side<'a>,
    (turns, policies): (&'a [Turn], &'a [Policy]),
    judged: Option<&'a [Judged]>,
) -> Vec<Outcomes<'a>> {
    // A side's first turn is the first ply or the second.
    let at = |ply: usize| (&turns[ply / 2].situation, &policies[ply / 2]);
    let outcomes = |ply, judged| Outcomes::new((game, ply), at(ply), judged);
    match judged {
        Some(all) => all.iter().map(|own| outcomes(own.judgement.ply, Some(own))).collect(),
        None => {
            let is_open = |&ply: &usize| at(ply).0.material_lead().abs() < DECISIVE_MATERIAL;
            open_plies(side).into_iter().filter(is_open).map(|ply| outcomes(ply, None)).collect()
        }
    }
}
