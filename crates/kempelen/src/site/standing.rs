//! Where each account stands, kept up to date so that the queue needs no analysis.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    expiry::Expired,
    handle::Site,
    played::{WINDOW, Weighed},
    work::Tools,
};
use crate::{
    case::{Case, CaseProgress, Status},
    error::{Error, Result},
    players::median,
    screen::{Assessment, FollowUpOutcome, Level, Stated},
    store::{Ledger, from_json, to_json},
};

/// A case's test reads no more of the latest games.
pub(super) const MOST_FOLLOWED: usize = 400;

/// The evidence on one account. It is never a verdict.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Standing {
    pub account: String,
    /// `too-few-moves`, `not-measured`, `ordinary`, `watch` or `review`. A flag stays until a case is
    /// opened, or a stronger one takes its place.
    pub level: String,
    /// The share of honest players who score as high in twelve games.
    pub p_value: Option<f32>,
    pub score: Option<f32>,
    /// `engine`, `bot` or `clock`, for a flagged account.
    pub reasons: Vec<String>,
    /// Why there is no level.
    pub not_measured: Option<String>,
    /// All that are stored.
    pub games: usize,
    /// The casebook's numbers of those that the level rests on, which are at most 40.
    pub screened: Vec<usize>,
    pub reports: usize,
    pub case: Option<CaseStanding>,
    pub in_queue: bool,
    /// What is left of games that expired.
    pub expired: Option<Expired>,
    /// It rises over all accounts whenever a level, a case or a place in the queue changes.
    pub cursor: usize,
}

/// An account's latest case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct CaseStanding {
    /// `open`, `referred`, `cleared` or `sanctioned`.
    pub status: String,
    pub under_appeal: bool,
    /// The test of the later games: `undecided`, `confirmed` or `not-repeated`.
    pub follow_up: Option<String>,
}

impl CaseStanding {
    pub(super) fn is_pending(&self) -> bool {
        self.status.parse().is_ok_and(|status: Status| status.is_pending(self.under_appeal))
    }

    pub(super) fn awaits_games(&self) -> bool {
        self.is_pending() && self.follow_up.as_deref().is_none_or(|own| own == "undecided")
    }
}

impl Site {
    pub fn standing(&self, account: &str) -> Result<Standing> {
        self.store.read_ledger(|ledger| ledger.standing(ledger.account(account)?))
    }

    /// Up to `most` of the accounts that need a moderator, after so many: confirmed cases first, and
    /// then by p-value.
    pub fn queue(&self, after: usize, most: usize) -> Result<Vec<Standing>> {
        self.standings("rank NOT NULL ORDER BY rank, id LIMIT ?2 OFFSET ?1", after, most)
    }

    /// Up to `most` of the accounts whose [`cursor`](Standing::cursor) is higher than this one, in its order.
    pub fn changes(&self, cursor: usize, most: usize) -> Result<Vec<Standing>> {
        self.standings("cursor > ?1 ORDER BY cursor LIMIT ?2", cursor, most)
    }

    fn standings(&self, which: &str, first: usize, most: usize) -> Result<Vec<Standing>> {
        let values = [first, most].map(|own| i64::try_from(own).unwrap_or(i64::MAX));
        self.store.read_ledger(|ledger| {
            let ids = ledger.numbers(&format!("SELECT id FROM account WHERE {which}"), values)?;
            ids.into_iter().map(|id| ledger.standing(id as i64)).collect()
        })
    }
}

impl Ledger<'_> {
    pub(super) fn standing(&self, account: i64) -> Result<Standing> {
        let mut query =
            self.connection.prepare_cached("SELECT name, standing FROM account WHERE id = ?")?;
        let mut rows = query.query([account])?;
        let row = rows.next()?.ok_or(Error::Unknown("account"))?;
        let first =
            || Ok(Standing { level: Level::TooFewMoves.to_string(), ..Standing::default() });
        let stored = row.get::<_, Option<String>>(1)?.as_deref().map_or_else(first, from_json)?;
        Ok(Standing { account: row.get(0)?, ..stored })
    }

    /// Has the next round of work look at its standing.
    pub(super) fn outdate(&self, account: i64) -> Result<()> {
        self.run("UPDATE account SET is_outdated = true WHERE id = ?", [account]).map(drop)
    }

    /// Works a standing out again from what is weighed.
    pub(super) fn restate(&self, account: i64, tools: &Tools) -> Result<()> {
        let before = self.standing(account)?;
        let case = self.cases(Some(&before.account))?.pop();
        let all = self.weighed(
            account,
            tools.weight(),
            if case.is_some() { MOST_FOLLOWED } else { WINDOW },
        )?;
        let mut window = &all[all.len().saturating_sub(WINDOW)..];
        let mut now = tools.assess(window);

        // An account that goes on playing must not leave the queue before anyone has looked.
        let held;
        if case.is_none() && before.in_queue {
            held = self.weighed_among(account, tools.weight(), &before.screened)?;
            let then = tools.assess(&held);
            if then.findings.level.is_flagged() && then.findings.score > now.findings.score {
                (window, now) = (&held, then);
            }
        }
        let progress = case.map(|case| tools.follow(&case, &all));
        let case = progress.as_ref().map(|own| CaseStanding {
            status: own.status.to_string(),
            under_appeal: own.under_appeal,
            follow_up: own.follow_up.as_ref().map(|own| word(&own.outcome)),
        });
        let rank = rank(&now, progress.as_ref());
        let now = Standing {
            level: now.findings.level.to_string(),
            p_value: now.findings.p_value,
            score: now.findings.score,
            reasons: now.reasons.iter().map(word).collect(),
            not_measured: now.findings.not_measured.as_ref().map(ToString::to_string),
            games: self
                .number("SELECT count(*) FROM played WHERE account = ?", [account])?
                .unwrap_or(0),
            screened: window.iter().map(|own| own.number).collect(),
            reports: self.reports(account)?,
            case,
            in_queue: rank.is_some(),
            ..before.clone()
        };
        let has_changed =
            (&now.level, &now.case, now.in_queue) != (&before.level, &before.case, before.in_queue);
        let cursor = if has_changed { self.next_cursor()? } else { before.cursor };
        self.put_standing(account, &Standing { cursor, ..now })?;
        self.run("UPDATE account SET rank = ?, is_outdated = false WHERE id = ?", (rank, account))
            .map(drop)
    }

    pub(super) fn put_standing(&self, account: i64, standing: &Standing) -> Result<()> {
        let update = "UPDATE account SET standing = ?, cursor = ? WHERE id = ?";
        self.run(update, (to_json(standing), standing.cursor as i64, account)).map(drop)
    }

    /// It is kept apart, since the account with the highest may be erased.
    fn next_cursor(&self) -> Result<usize> {
        let next = "INSERT INTO setting VALUES ('cursor', 1) ON CONFLICT DO UPDATE SET value = value + 1 RETURNING value";
        Ok(self.number(next, [])?.unwrap_or(0))
    }
}

impl<'a> Tools<'a> {
    /// A game that had come by the opening or the decision is no later game, however late it is judged.
    pub(super) fn follow(&self, case: &Case, games: &[Weighed]) -> CaseProgress {
        let known = [Some(&case.plan.last_number), case.known[1].last()].map(|last| {
            games.iter().map(|own| own.number).filter(|number| Some(number) <= last).collect()
        });
        let dated = Vec::from_iter(games.iter().map(|own| (own.number, own.date, &own.likelihood)));
        self.assess(&games[games.len().saturating_sub(WINDOW)..])
            .follow(&Case { known, ..case.clone() }, &dated)
    }

    fn assess(&self, games: &[Weighed]) -> Assessment<'a> {
        let games = Vec::from_iter(games.iter().map(|own| &own.likelihood));
        let tags = games.iter().map(|game| game.covariates.stated).filter_map(Stated::tag);
        let mut tags = Vec::from_iter(tags.map(|tag| tag.0));
        tags.sort_by(f64::total_cmp);
        let stated = median(&tags).map(crate::Strength);
        Assessment::of(
            &games,
            stated,
            (self.calibration, &self.analyser),
            (self.transform.excess(), None),
        )
    }
}

/// The lowest comes first in the queue. `None` if no moderator is needed.
fn rank(now: &Assessment, case: Option<&CaseProgress>) -> Option<f32> {
    let (p_value, is_flagged) =
        (now.findings.p_value.unwrap_or(1.0), now.findings.level.is_flagged());
    match case {
        Some(case) if case.is_pending() => {
            let is_confirmed = case
                .follow_up
                .as_ref()
                .is_some_and(|own| own.outcome == FollowUpOutcome::Confirmed);
            Some(if is_confirmed { -1.0 } else { p_value })
        }
        Some(case) if case.is_settled || case.status == Status::Sanctioned => None,
        _ => is_flagged.then_some(p_value),
    }
}

/// As JSON has it.
fn word(value: &impl Serialize) -> String {
    to_json(value).trim_matches('"').into()
}
