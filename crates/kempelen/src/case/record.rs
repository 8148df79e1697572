use std::collections::BTreeSet;

use kempelen_games::{Date, Pool};
use serde::Serialize;
use shakmaty::Color;

use super::{
    finding::{FollowUpPlan, FrozenFinding, FrozenGame},
    step::{Act, Status, Step},
};
use crate::{calendar::bounds, players::PlayerGames, screen::FollowUp, store::Scope};

/// All that a casebook has on one finding.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Case {
    /// That of the entry that opened it. `case:ID` stands for it in place of its player's name.
    pub id: usize,
    /// The player's, as the casebook has it now.
    pub name: String,
    pub fide_id: Option<u64>,
    pub pool: Pool,
    pub status: Status,
    pub under_appeal: bool,
    pub finding: FrozenFinding,
    /// The earliest first.
    pub steps: Vec<Step>,
    /// Only from [`Analyst::follow_case`](crate::Analyst::follow_case), like the next two.
    pub follow_up: Option<FollowUp>,
    /// What was changed in the player's record, such as games that were dropped, in sentences.
    pub corrections: Vec<String>,
    /// The games of the follow-up.
    #[serde(skip)]
    pub(crate) later: Vec<FrozenGame>,
    /// The player's in that pool now, with the games' numbers.
    #[serde(skip)]
    pub sides: Vec<(usize, Color)>,
    /// The numbers of the player's games when it was opened, and at the latest decision.
    #[serde(skip)]
    pub(crate) known: [BTreeSet<usize>; 2],
    #[serde(skip)]
    pub(crate) plan: FollowUpPlan,
    /// The same in every copy of the casebook.
    #[serde(skip)]
    pub(crate) uid: i64,
}

/// What a screen tells of a player's latest case.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CaseProgress {
    pub status: Status,
    pub under_appeal: bool,
    /// The day, in UTC.
    pub opened: String,
    /// Whether the player was cleared, and the games since then do not stand out alone.
    pub is_settled: bool,
    /// It needs a level, all of the player's games, and an engine if the finding had one.
    pub follow_up: Option<FollowUp>,
}

impl CaseProgress {
    pub(crate) fn is_pending(&self) -> bool {
        self.status.is_pending(self.under_appeal)
    }
}

impl Case {
    /// The day, in UTC.
    pub fn opened(&self) -> &str {
        let opening = self.steps.iter().find(|own| own.id == self.id).unwrap_or(&self.steps[0]);
        opening.time.split('T').next().unwrap_or_default()
    }

    /// Whether it waits for a decision.
    pub fn is_pending(&self) -> bool {
        self.status.is_pending(self.under_appeal)
    }

    /// For a job on its player alone. `None` if they have no game left.
    pub fn scope(&self) -> Option<Scope> {
        Some(Scope { side: Some(*self.sides.last()?), ..Scope::default() })
    }

    pub(crate) fn is_of(&self, player: &PlayerGames) -> bool {
        player.sides.first().is_some_and(|&(game, side)| self.sides.contains(&(game.index, side)))
    }

    /// Whether a game came after the `known` ones. One that was played before the finding's last day
    /// may have been seen, however late it was added.
    pub(crate) fn is_later(
        &self,
        (number, date): (usize, Option<Date>),
        known: &BTreeSet<usize>,
    ) -> bool {
        let dates = date.zip(self.plan.until);
        !known.contains(&number)
            && dates.is_none_or(|(own, until)| bounds(own)[1] >= bounds(until)[0])
    }

    /// `games` are the player's at that time.
    pub(crate) fn take(&mut self, step: Step, games: BTreeSet<usize>) {
        match step.act {
            Act::Decision(status) => {
                (self.status, self.under_appeal, self.known[1]) = (status, false, games)
            }
            Act::Appeal => self.under_appeal = true,
            _ => {}
        }
        self.steps.push(step);
    }
}
