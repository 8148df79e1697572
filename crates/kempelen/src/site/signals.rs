//! What a site noticed by itself. It is shown beside the evidence, and has no part in a level.

use std::num::NonZeroU16;

use jiff::Timestamp;
use serde::Deserialize;
use shakmaty::Color;
use utoipa::ToSchema;

use super::{
    handle::Site,
    priority::{AFTER_A_REPORT, FIRST},
};
use crate::{
    Game,
    error::{Error, Result},
    store::{Ledger, side_number},
};

const REPORT: &str = "report";
const LONGEST_KIND: usize = 40;

/// A signal on one move of a posted game.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct MoveSignal {
    /// Your own word for it, of letters, digits, `-` and `_`.
    #[schema(example = "tab-switch")]
    pub kind: String,
    /// From 1 within the game.
    #[schema(value_type = u16, minimum = 1, maximum = 65535)]
    pub ply: NonZeroU16,
}

/// A signal about an account, one of its games, or one of its moves.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Signal {
    #[schema(example = "red_owl")]
    pub account: String,
    /// Your own word for it. After a `report`, the judge takes the account's next games first.
    #[schema(example = "report")]
    pub kind: String,
    pub game_id: Option<String>,
    /// From 1 within the game.
    #[schema(minimum = 1, maximum = 65535)]
    pub ply: Option<u16>,
}

/// A stored signal. Zero stands for no game, and for no move.
pub(crate) struct Marked {
    pub kind: String,
    pub game: usize,
    pub ply: usize,
}

impl MoveSignal {
    pub(super) fn check(&self, game: &Game) -> Result<(), String> {
        check_kind(&self.kind)?;
        match usize::from(self.ply.get()) {
            ply if (1..=game.moves.len()).contains(&ply) => Ok(()),
            ply => Err(format!("a signal is on ply {ply}, which the game lacks")),
        }
    }
}

impl Site {
    /// Keeps all of them or, if one is wrong, none. Sending one again changes nothing.
    pub fn signal(&self, signals: &[Signal]) -> Result<()> {
        self.store.change_ledger(|ledger| signals.iter().try_for_each(|own| ledger.signal(own)))
    }
}

impl Ledger<'_> {
    fn signal(&self, Signal { account: name, kind, game_id, ply }: &Signal) -> Result<()> {
        check_kind(kind).map_err(Error::Refused)?;
        let (account, refuse) = (self.account(name)?, |why: &str| Err(Error::Refused(why.into())));
        let Some(id) = game_id else {
            return if ply.is_some() {
                refuse("a ply needs its game_id")
            } else {
                self.keep(account, (0, 0), kind)
            };
        };
        let game = self.posted(id)?.map(|number| self.game(number)).transpose()?.flatten();
        let game = game.ok_or(Error::Unknown("game"))?;
        let Some(side) = game.players.find(|own| own.name == *name) else {
            return refuse("the account did not play that game");
        };
        match ply.map(usize::from) {
            Some(ply) if !game.plies_of(side).any(|own| own + 1 == ply) => {
                refuse("that ply is not the account's")
            }
            ply => self.keep(account, (game.index, ply.unwrap_or(0)), kind),
        }
    }

    pub(super) fn mark(
        &self,
        side @ (number, _): (usize, Color),
        signal: &MoveSignal,
    ) -> Result<()> {
        let (side, ply, kind) = (side_number(side) as i64, signal.ply.get().into(), &signal.kind);
        let account = self.number("SELECT account FROM played WHERE side = ?", [side])?;
        account.map_or(Ok(()), |account| self.keep(account as i64, (number, ply), kind))
    }

    fn keep(&self, account: i64, (game, ply): (usize, usize), kind: &str) -> Result<()> {
        let row = (account, game as i64, ply as i64, kind, Timestamp::now().as_second());
        let is_new = self.run("INSERT OR IGNORE INTO signal VALUES (?, ?, ?, ?, ?)", row)? > 0;
        // A report of no game cannot be told from an earlier one, so it always counts.
        if kind == REPORT && (is_new || game == 0) {
            let update = "UPDATE account SET reported_at = (SELECT coalesce(max(side), 0) FROM played), reported_for = ? WHERE id = ?";
            self.run(update, (AFTER_A_REPORT, account))?;
            self.outdate(account)?;
        }
        if kind == REPORT && is_new && game > 0 {
            // The reporter's own games were seen, and may have been chosen for their moves.
            let update = "UPDATE played SET priority = max(priority, ?4) WHERE side IN (
                SELECT side FROM played AS own WHERE account = ?1 AND priority NOT NULL AND side / 2 != ?2 AND NOT EXISTS (
                    SELECT 1 FROM played WHERE side = 4 * (own.side / 2) + 1 - own.side
                    AND account IN (SELECT account FROM played WHERE side IN (2 * ?2, 2 * ?2 + 1))
                ) ORDER BY side DESC LIMIT ?3)";
            self.run(update, (account, game as i64, AFTER_A_REPORT, FIRST))?;
        }
        Ok(())
    }

    pub(super) fn signals(&self, account: i64) -> Result<Vec<Marked>> {
        let mut query = self
            .connection
            .prepare_cached("SELECT kind, game, ply FROM signal WHERE account = ?")?;
        let marked = query.query_and_then([account], |row| {
            let [game, ply] = [row.get::<_, i64>(1)?, row.get(2)?].map(|own| own as usize);
            Ok(Marked { kind: row.get(0)?, game, ply })
        })?;
        marked.collect()
    }

    pub(super) fn reports(&self, account: i64) -> Result<usize> {
        let query = "SELECT count(*) FROM signal WHERE account = ? AND kind = ?";
        Ok(self.number(query, (account, REPORT))?.unwrap_or(0))
    }
}

fn check_kind(kind: &str) -> Result<(), String> {
    let is_plain = kind.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    match (1..=LONGEST_KIND).contains(&kind.len()) && is_plain {
        true => Ok(()),
        false => Err(format!(
            "a signal's kind is a word of up to {LONGEST_KIND} letters, digits, - and _"
        )),
    }
}
