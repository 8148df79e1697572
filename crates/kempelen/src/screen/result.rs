//! What a screen says of one player.

use std::cmp::Ordering;

use kempelen_games::Pool;
use serde::Serialize;
use shakmaty::Color;

use super::{
    bound::NotRuledOut,
    breakdown::Breakdown,
    calibration::Unmeasured,
    clock::ThinkTime,
    explain::{KeyGame, KeyMove},
    findings::Findings,
    follow_up::Explanations,
    history::History,
    moves::{MoveEvidence, Run},
    options::Effort,
    sequential::Reason,
    underplay::Underplay,
};
use crate::{analysis::Agreement, case::CaseProgress, rating::Estimate};

/// The judge's search of every move that counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DeepSearch {
    /// In each position, or the most if the games differ.
    pub nodes: u32,
    pub games: usize,
    pub moves: usize,
}

/// The evidence on one player.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Screening {
    pub name: String,
    pub fide_id: Option<u64>,
    pub games: usize,
    /// The median of the player's rating tags, on `scale`.
    pub stated_rating: Option<u16>,
    /// Whether all of those are provisional, so that the player was screened as of any rating.
    pub provisional: bool,
    /// Whether the player was a junior in any of the games. In a stretch that has such a game, play far
    /// above the rating does not count against them.
    pub junior: bool,
    /// `None` with too few moves.
    #[serde(flatten, serialize_with = "Estimate::or_nulls")]
    pub estimate: Option<Estimate>,
    /// Whether its interval is so wide that it leans much on the usual player.
    #[serde(skip)]
    pub rough: bool,
    /// The rating whose usual play this player's is set beside: the stated one, or else an estimate.
    #[serde(skip)]
    pub compared_with: u16,
    pub pool: Pool,
    /// What the ratings mean, such as `FIDE since March 2024`.
    pub scale: String,
    #[serde(flatten)]
    pub findings: Findings,
    /// What raised the level. Empty unless the player is flagged.
    pub reasons: Vec<Reason>,
    /// The upper 95% bound on the share of the counted moves that came from an engine. It needs a level.
    pub help_at_most: Option<f32>,
    pub not_ruled_out: Option<NotRuledOut>,
    /// The [style of help](super::STYLES), the bot or `clock`: whichever explains a flagged player's
    /// games best.
    pub pattern: Option<String>,
    /// Needs a casebook that has one on this player.
    pub case: Option<CaseProgress>,
    /// The share of real players whose record changes as much at any point. Under 0.01, the
    /// `history` says where. It needs 12 games.
    pub same_player_p_value: Option<f32>,
    /// Needs an established rating.
    pub underplay: Option<Underplay>,
    /// The same findings without moves 1 to 20, from the same searches.
    pub after_move_20: Findings,
    /// Whether false alarms were measured at this rating and speed, and with these tools.
    pub covered: bool,
    pub effort: Effort,
    /// Whether the score rests on the judge's search, as it does with an engine.
    pub closer_look: bool,
    /// What the score, `observed`, `expected` and `key_moves` rest on; `None` without an engine.
    pub deep_search: Option<DeepSearch>,
    /// Needs clocks.
    pub think_time: Option<ThinkTime>,
    /// Needs an engine, like `expected`.
    pub observed: Option<Agreement>,
    /// What a person of the stated rating, or else the estimated one, would show in the same
    /// positions.
    pub expected: Option<Agreement>,
    /// The games that add most to the score, the most telling first.
    pub key_games: Vec<KeyGame>,
    /// The same for moves. It needs an engine, like the next two.
    pub key_moves: Vec<KeyMove>,
    pub breakdown: Vec<Breakdown>,
    /// Only of a player who is flagged for an engine's help.
    pub runs: Vec<Run>,
    /// Only if the options ask for them. The earliest comes first.
    #[serde(skip)]
    pub counted_moves: Vec<MoveEvidence>,
    #[serde(skip)]
    pub(crate) explanations: Explanations,
    /// Whether a triage takes the player for their results, or by lot.
    #[serde(skip)]
    pub(crate) stands_out: bool,
    /// Only if the options ask for it, or the play changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub history: Option<History>,
    /// The index of each game and the player's colour in it, the earliest first.
    #[serde(skip)]
    pub sides: Vec<(usize, Color)>,
}

impl Screening {
    /// Whether the closest fit is a person who is stronger than the rating allows.
    pub(crate) fn is_like_a_stronger_player(&self) -> bool {
        self.pattern.as_deref() == Some(super::style::STRONGER.name)
    }

    /// Whether a rating that is too low would explain the finding.
    pub(crate) fn may_be_underrated(&self) -> bool {
        self.findings.by_rating_alone || self.is_like_a_stronger_player()
    }

    /// Whether the player is flagged, and was not cleared of the same evidence.
    pub fn is_listed(&self) -> bool {
        self.findings.level.is_flagged() && self.case.as_ref().is_none_or(|case| !case.is_settled)
    }

    /// Whether a triage at this p-value gives the player to the engine.
    pub(crate) fn is_in_doubt(&self, limit: f32) -> bool {
        self.findings.p_value.is_some_and(|p_value| p_value < limit || self.stands_out)
    }

    /// The order of a list: [listed](Self::is_listed) players first, and then by p-value and score. It rests on the
    /// two players alone, so that lists can be merged.
    pub fn rank(&self, other: &Screening) -> Ordering {
        let [who, whom] = [self, other].map(|p| {
            (&p.name, p.fide_id, p.pool.name(), p.games, p.sides.first().map(|side| side.0))
        });
        let evidence =
            [self, other].map(|own| (own.is_listed(), own.findings.p_value, own.findings.score));
        strongest_first(evidence).then_with(|| who.cmp(&whom))
    }

    /// Takes every level away, for a reason that lies outside the player's moves.
    pub fn withhold(&mut self, reason: &Unmeasured) {
        let events = self
            .history
            .iter_mut()
            .flat_map(|history| &mut history.events)
            .map(|event| &mut event.findings);
        events
            .chain([&mut self.findings, &mut self.after_move_20])
            .for_each(|findings| findings.withhold(reason));
        if *reason == Unmeasured::Picked {
            self.history
                .iter_mut()
                .flat_map(|history| &mut history.games)
                .for_each(|game| game.running_p_value = None);
            self.history.iter_mut().for_each(|history| history.change = None);
            (self.same_player_p_value, self.underplay) = (None, None);
        }
        (self.reasons, self.covered, self.help_at_most) = (Vec::new(), false, None);
        (self.not_ruled_out, self.pattern, self.runs) = (None, None, Vec::new());
        self.counted_moves.iter_mut().for_each(|m| m.in_run = false);
        self.case.iter_mut().for_each(|case| case.follow_up = None);
    }
}

/// For each of two players: whether they are flagged, their p-value and their score.
pub(crate) fn strongest_first(evidence: [(bool, Option<f32>, Option<f32>); 2]) -> Ordering {
    let [(is_flagged, p_value, score), other] = evidence.map(|(is_flagged, p_value, score)| {
        (is_flagged, p_value.unwrap_or(f32::MAX), score.unwrap_or(f32::MIN))
    });
    other.0.cmp(&is_flagged).then(p_value.total_cmp(&other.1)).then(other.2.total_cmp(&score))
}
