//! Data that goes: old games, and the accounts of people who ask for it.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{handle::Site, moderation::handle, standing::Standing};
use crate::{error::Result, store::Ledger};

/// So many go in one transaction.
const MOST_AT_ONCE: i64 = 20_000;

/// A summary of an account's games that have expired.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Expired {
    pub games: usize,
    /// The account's highest when some of them went, with its p-value.
    pub level: String,
    pub p_value: Option<f32>,
}

impl Site {
    /// Deletes the games and reports that came more than so many days ago, other than the games of
    /// accounts with a case that is pending, and frees their room. Returns how many games went.
    pub fn expire(&self, days: Option<u16>, now: Timestamp) -> Result<usize> {
        self.give_up_waiting(now)?;
        let Some(days) = days else { return Ok(0) };
        let (limit, mut all) =
            ((now - SignedDuration::from_hours(24 * i64::from(days))).as_second(), 0);
        while let some @ 1.. = self.store.change_ledger(|ledger| ledger.expire(limit))? {
            all += some;
        }
        self.store.shrink().map(|()| all)
    }

    /// Removes an account's name, ratings, evidence, signals and cases for good. Its opponents keep
    /// their games. Returns from how many.
    pub fn erase(&self, account: &str) -> Result<usize> {
        let games = self.store.read_ledger(|ledger| {
            ledger.numbers(
                "SELECT side / 2 FROM played WHERE account = ?",
                [ledger.account(account)?],
            )
        })?;
        if !games.is_empty() {
            self.store_of(games.iter().copied())?.erase(&handle(account))?;
        }
        self.store.change_ledger(|ledger| {
            ledger.delete_cases(account)?;
            ledger.run("DELETE FROM account WHERE name = ?", [account])
        })?;
        self.store.shrink().map(|()| games.len())
    }
}

impl Ledger<'_> {
    fn expire(&self, limit: i64) -> Result<usize> {
        let pending = self.cases(None)?.into_iter().filter(|case| case.is_pending());
        let spared = serde_json::json!(Vec::from_iter(pending.map(|case| case.name))).to_string();
        let spared_accounts =
            "SELECT id FROM account WHERE name IN (SELECT value FROM json_each(?2))";
        let old = format!(
            "SELECT game FROM posted WHERE time < ?1
             AND game NOT IN (SELECT side / 2 FROM played WHERE account IN ({spared_accounts})) LIMIT ?3"
        );
        let games = BTreeSet::from_iter(self.numbers(&old, (limit, &spared, MOST_AT_ONCE))?);
        let reports = format!(
            "DELETE FROM signal WHERE game = 0 AND time < ?1 AND account NOT IN ({spared_accounts})"
        );
        self.run(&reports, (limit, &spared))?;

        let mut lost = BTreeMap::<usize, usize>::new();
        for game in games.iter().map(|&game| game as i64) {
            for account in self.numbers(
                "DELETE FROM played WHERE side IN (2 * ?1, 2 * ?1 + 1) RETURNING account",
                [game],
            )? {
                self.run(
                    "DELETE FROM signal WHERE account = ? AND game = ?",
                    (account as i64, game),
                )?;
                *lost.entry(account).or_default() += 1;
            }
            self.run("DELETE FROM posted WHERE game = ?", [game])?;
        }
        for (account, games) in lost {
            let before = self.standing(account as i64)?;
            let mut summary = before.expired.clone().unwrap_or_default();
            summary.games += games;
            if summary.level.is_empty()
                || before.p_value.is_some_and(|own| summary.p_value.is_none_or(|least| own < least))
            {
                (summary.level, summary.p_value) = (before.level.clone(), before.p_value);
            }
            self.put_standing(account as i64, &Standing { expired: Some(summary), ..before })?;
            self.outdate(account as i64)?;
        }
        if !games.is_empty() {
            self.delete_games(&games)?;
        }
        Ok(games.len())
    }
}
