//! What is kept of each side of each game: a few hundred bytes in place of its analysis.

use kempelen_games::Date;
use rusqlite::Params;
use serde::{Deserialize, Serialize};

use crate::{
    error::{Result, StoreError},
    screen::{GameLikelihood, PackedLikelihood},
    store::{Ledger, compression, to_json},
    triage::Surprise,
};

/// A level rests on no more games than this, so that its cost does not grow with an account's age.
pub(super) const WINDOW: usize = 40;

/// With the judge's answers, or without an engine. Each has a column.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Weight {
    Judged,
    Quick,
}

#[derive(Clone)]
pub(super) struct Weighed {
    /// That of its game.
    pub number: usize,
    pub date: Option<Date>,
    pub likelihood: GameLikelihood,
    /// A short hash of each position that counted, which will not count again.
    pub positions: Vec<u32>,
    pub surprise: Surprise,
}

#[derive(Serialize, Deserialize)]
struct Stored(Option<Date>, PackedLikelihood, Vec<[u8; 4]>, Surprise);

impl Weight {
    pub fn column(self) -> &'static str {
        match self {
            Weight::Judged => "judged",
            Weight::Quick => "quick",
        }
    }
}

impl Weighed {
    pub fn to_bytes(&self) -> Vec<u8> {
        let positions = self.positions.iter().map(|own| own.to_le_bytes()).collect();
        compression::pack(&Stored(
            self.date,
            PackedLikelihood::of(&self.likelihood),
            positions,
            self.surprise,
        ))
    }

    fn from_bytes(number: usize, bytes: &[u8]) -> Result<Weighed> {
        let Stored(date, likelihood, positions, surprise) = compression::unpack(bytes)?;
        let likelihood =
            likelihood.unpack().ok_or_else(|| StoreError::Damaged(format!("game {number}")))?;
        Ok(Weighed {
            number,
            date,
            likelihood,
            positions: positions.into_iter().map(u32::from_le_bytes).collect(),
            surprise,
        })
    }
}

impl Ledger<'_> {
    /// An account's latest games of one weight, up to so many, in time order.
    pub(super) fn weighed(
        &self,
        account: i64,
        weight: Weight,
        most: usize,
    ) -> Result<Vec<Weighed>> {
        self.select_weighed(weight, "ORDER BY time DESC LIMIT ?2", (account, most as i64))
    }

    /// The same for those with these numbers.
    pub(super) fn weighed_among(
        &self,
        account: i64,
        weight: Weight,
        numbers: &[usize],
    ) -> Result<Vec<Weighed>> {
        self.select_weighed(
            weight,
            "AND side / 2 IN (SELECT value FROM json_each(?2))",
            (account, to_json(&numbers)),
        )
    }

    fn select_weighed(
        &self,
        weight: Weight,
        which: &str,
        values: impl Params,
    ) -> Result<Vec<Weighed>> {
        let own = weight.column();
        let mut query = self.connection.prepare_cached(&format!(
            "SELECT side / 2, {own} FROM played JOIN (
                SELECT side, time FROM played JOIN summary ON game = side / 2 WHERE account = ?1 AND {own} NOT NULL {which}
            ) USING (side) ORDER BY time"
        ))?;
        let rows = query.query_and_then(values, |row| {
            Weighed::from_bytes(row.get::<_, i64>(0)? as usize, &row.get::<_, Vec<u8>>(1)?)
        })?;
        rows.collect()
    }
}
