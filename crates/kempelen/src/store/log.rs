//! The entries of the log, and which of them are in force.

use std::{
    collections::{BTreeSet, HashSet},
    hash::{BuildHasher, RandomState},
};

use jiff::Timestamp;
use rusqlite::{Connection, Params};
use serde::{Serialize, de::DeserializeOwned};

use super::action::Action;
use crate::{
    error::{Error, Result, StoreError},
    text::count,
};

/// One thing that a store was told.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Entry {
    pub id: usize,
    /// In UTC, as in `2026-03-15T14:05:00Z`. It is unknown for what an earlier format held.
    pub time: Option<String>,
    pub kind: EntryKind,
    /// The file that was added, or the player who was marked or given games.
    pub name: Option<String>,
    /// How many it is about.
    pub games: Option<usize>,
    /// Such as `the drop of 2 games`.
    pub text: String,
    /// False once it is undone or withdrawn.
    pub in_force: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EntryKind {
    Games,
    List,
    Merge,
    Split,
    Mark,
    Drop,
    Replacement,
    Withdrawal,
    Erasure,
    /// The opening of a case, or a later step in it.
    Case,
    Join,
}

pub(super) struct StoredEntry {
    pub id: usize,
    pub action: Action,
    pub in_force: bool,
    pub is_undone: bool,
    pub uid: i64,
    /// In seconds.
    pub time: Option<i64>,
}

impl StoredEntry {
    pub fn timestamp(&self) -> Option<String> {
        Some(Timestamp::from_second(self.time?).ok()?.to_string())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Log<'a>(pub &'a Connection);

impl Log<'_> {
    /// Returns the entry's ID, which is its step too until [`join_step`](Self::join_step).
    pub fn append(self, action: &Action) -> Result<usize> {
        let (id, now) = (self.next_id()?, Timestamp::now());
        let uid = RandomState::new().hash_one(now) as i64;
        self.0
            .prepare_cached(
                "INSERT INTO entry (id, uid, step, time, action) VALUES (?1, ?2, ?1, ?3, ?4)",
            )?
            .execute((id as i64, uid, now.as_second(), to_json(action)))?;
        Ok(id)
    }

    /// Of an entry of another copy of the casebook. Returns its ID here.
    pub fn append_copy(self, entry: &StoredEntry) -> Result<usize> {
        let id = self.append(&entry.action)?;
        let update = "UPDATE entry SET (uid, time, undone) = (?, ?, ?) WHERE id = ?";
        self.0.execute(update, (entry.uid, entry.time, entry.is_undone, id as i64))?;
        Ok(id)
    }

    pub fn next_id(self) -> Result<usize> {
        let mut query = self.0.prepare_cached("SELECT 1 + coalesce(max(id), 0) FROM entry")?;
        Ok(query.query_row([], |row| row.get::<_, i64>(0))? as usize)
    }

    /// Makes the entries from this one on a single step, which one undo takes back.
    pub fn join_step(self, first: usize) -> Result<()> {
        self.0.execute("UPDATE entry SET step = ?1 WHERE id >= ?1", [first as i64])?;
        Ok(())
    }

    /// Those that meet an SQL condition, the earliest first.
    pub fn select(self, condition: &str, values: impl Params) -> Result<Vec<StoredEntry>> {
        let query = format!(
            "SELECT id, action, in_force, time, undone, uid FROM entry WHERE {condition} ORDER BY id"
        );
        let mut query = self.0.prepare_cached(&query)?;
        let entries = query.query_and_then(values, |row| {
            Ok(StoredEntry {
                id: row.get::<_, i64>(0)? as usize,
                action: from_json(&row.get::<_, String>(1)?)?,
                in_force: row.get(2)?,
                time: row.get(3)?,
                is_undone: row.get(4)?,
                uid: row.get(5)?,
            })
        })?;
        entries.collect()
    }

    pub fn all(self) -> Result<Vec<StoredEntry>> {
        self.select("true", [])
    }

    /// The entries that an undo would take back.
    pub fn latest(self) -> Result<Vec<StoredEntry>> {
        // One undo too many must not empty a casebook of an earlier format, whose files may be gone.
        let open =
            "in_force AND kind != 'erasure' AND (time NOT NULL OR kind NOT IN ('games', 'list'))";
        let step = format!("SELECT step FROM entry WHERE {open} ORDER BY id DESC LIMIT 1");
        self.select(&format!("{open} AND step = ({step})"), [])
    }

    /// Returns the entries that it took back. They stay in the log, so that a followed file does not
    /// bring them back.
    pub fn undo(self) -> Result<Vec<StoredEntry>> {
        let latest = self.latest()?;
        if latest.is_empty() {
            return Err(StoreError::Refused("it has nothing to take back").into());
        }
        for entry in &latest {
            // A join may have brought an entry together with its withdrawal.
            let which = if let Action::Join { .. } = entry.action { "step" } else { "id" };
            let update = format!("UPDATE entry SET undone = true WHERE {which} = ?");
            self.0.execute(&update, [entry.id as i64])?;
        }
        Ok(latest)
    }

    pub fn withdraw(self, ids: &[usize]) -> Result<Vec<StoredEntry>> {
        let (entries, mut withdrawn) = (BTreeSet::from_iter(ids.iter().copied()), Vec::new());
        if entries.is_empty() {
            return Err(Error::Usage("name an entry to withdraw".into()));
        }
        for &id in &entries {
            let why = match self.select("id = ?", [id as i64])?.pop() {
                None => "does not exist; `kempelen casebook log` lists the entries",
                Some(StoredEntry { in_force: false, .. }) => "was taken back already",
                Some(StoredEntry { action: Action::Erasure { .. }, .. }) => {
                    "is an erasure, which is for good"
                }
                Some(StoredEntry { action: Action::Join { .. }, .. }) => {
                    "only tells of a join; withdraw the entries that it brought"
                }
                Some(entry) => {
                    withdrawn.push(entry);
                    continue;
                }
            };
            return Err(Error::Refused(format!("entry {id} {why}")));
        }
        self.append(&Action::Withdrawal { entries })?;
        Ok(withdrawn)
    }

    /// Puts in force each entry that is neither undone nor withdrawn by an entry in force, and no
    /// other. Returns those that this changed.
    pub fn settle(self) -> Result<Vec<StoredEntry>> {
        let mut out =
            HashSet::<usize>::from_iter(self.select("undone", [])?.iter().map(|own| own.id));
        let mut changed = Vec::new();
        for entry in self.all()?.into_iter().rev() {
            let in_force = !out.contains(&entry.id);
            if let (Action::Withdrawal { entries }, true) = (&entry.action, in_force) {
                out.extend(entries);
            }
            if in_force != entry.in_force {
                let update = "UPDATE entry SET in_force = ? WHERE id = ?";
                self.0.execute(update, (in_force, entry.id as i64))?;
                changed.push(entry);
            }
        }
        Ok(changed)
    }

    pub fn rewrite(self, id: usize, action: &Action) -> Result<()> {
        self.0.execute("UPDATE entry SET action = ? WHERE id = ?", (to_json(action), id as i64))?;
        Ok(())
    }

    pub fn delete(self, id: usize) -> Result<()> {
        self.0.execute("DELETE FROM entry WHERE id = ?", [id as i64])?;
        Ok(())
    }

    /// It differs for any two logs.
    pub fn digest(self) -> Result<i64> {
        let query = "SELECT coalesce(sum((uid >> 28) * (1 + undone)), 0) FROM entry";
        Ok(self.0.query_row(query, [], |row| row.get(0))?)
    }

    pub fn describe(self, entries: &[StoredEntry]) -> Result<Vec<Entry>> {
        entries.iter().map(|entry| self.entry(entry)).collect()
    }

    fn entry(self, entry: &StoredEntry) -> Result<Entry> {
        let &StoredEntry { id, ref action, in_force, .. } = entry;
        let some = |games: usize| count(games, "game");
        let after = |words: &str, file: &Option<String>| {
            file.as_ref().map_or(String::new(), |file| format!("{words}{file}"))
        };
        let (kind, name, games, text) = match action {
            Action::Games(addition) => {
                let query = "SELECT count(DISTINCT game) FROM told WHERE entry = ?";
                let mut query = self.0.prepare_cached(query)?;
                let games = query.query_row([id as i64], |row| row.get::<_, i64>(0))? as usize;
                let text =
                    format!("addition of {}{}", some(games), after(" from ", &addition.file));
                (EntryKind::Games, addition.file.as_ref(), Some(games), text)
            }
            Action::List(list) => {
                let kind = if list.reach.is_entry_list() { "entry" } else { "rating" };
                let text = format!("{kind} list{}", after(" ", &list.file));
                (EntryKind::List, list.file.as_ref(), None, text)
            }
            Action::Merge(rule) => {
                let text = format!("merge of {} into {}", rule.name, rule.to.name);
                (EntryKind::Merge, Some(&rule.to.name), Some(rule.games.len()), text)
            }
            Action::Split(rule) => {
                let text = format!("split of {} from {}", rule.to.name, rule.name);
                (EntryKind::Split, Some(&rule.to.name), Some(rule.games.len()), text)
            }
            Action::Mark(rule) => {
                (EntryKind::Mark, Some(&rule.to.name), None, format!("mark on {}", rule.to.name))
            }
            Action::Drop { games } => {
                (EntryKind::Drop, None, Some(games.len()), format!("drop of {}", some(games.len())))
            }
            Action::Replacement { game } => {
                (EntryKind::Replacement, None, Some(1), format!("replacement of game {game}"))
            }
            Action::Withdrawal { entries } => {
                let ids = Vec::from_iter(entries.iter().map(usize::to_string)).join(", ");
                let noun = if entries.len() == 1 { "entry" } else { "entries" };
                (EntryKind::Withdrawal, None, None, format!("withdrawal of {noun} {ids}"))
            }
            &Action::Erasure { games } => {
                let text = format!("erasure of a player from {}", some(games));
                (EntryKind::Erasure, None, Some(games), text)
            }
            Action::Case(own) => {
                let text =
                    format!("opening of a case on {} by {}", own.player.name, own.signed.author);
                (EntryKind::Case, Some(&own.player.name), Some(own.finding.games.len()), text)
            }
            Action::Step(own) => (
                EntryKind::Case,
                None,
                None,
                format!("{} in a case, by {}", own.act, own.signed.author),
            ),
            Action::Join { entries } => (
                EntryKind::Join,
                None,
                None,
                format!("join with another copy, which changed {entries} of the entries"),
            ),
        };
        let (time, text) = (entry.timestamp(), format!("the {text}"));
        Ok(Entry { id, time, kind, name: name.cloned(), games, text, in_force })
    }
}

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the log holds plain data")
}

pub(crate) fn from_json<T: DeserializeOwned>(json: &str) -> Result<T> {
    Ok(serde_json::from_str(json).map_err(|error| StoreError::Damaged(error.to_string()))?)
}
