//! A list of players' ratings, as federations, pairing programs and spreadsheets save it.

// Data moves one way: file -> text, trf, xml or workbook -> table -> row -> matches.
mod cell;
mod column;
mod contents;
mod error;
mod file;
mod fixed_width;
mod heading;
mod matches;
mod names;
mod row;
mod sides;
mod table;
mod text;
mod trf;
mod workbook;
mod xml;

use std::{
    collections::{BTreeSet, HashMap},
    io::Read,
};

use serde::{Deserialize, Serialize};

pub(crate) use self::heading::rating_named;
pub use self::{
    column::{Column, ColumnKind, ListOptions, RatingScale},
    error::ListError,
    matches::Matches,
    names::NameAndId,
};
use self::{matches::Matcher, row::ListRow};
use crate::{Encoding, Game, IdentityResolver};

/// Ratings that take the place of those in the tags, and marks for juniors and provisional players.
///
/// It holds every row. [`Matches::read`] keeps only the rows of given players.
///
/// ```
/// use kempelen_games::{Encoding, RatingList, Reader};
///
/// let csv = "Name;Rtg;Typ\nAnn Alder;1850;U16\nCedar, Cy;1400;";
/// let list = RatingList::read(csv.as_bytes(), Encoding::default())?;
/// let pgn = r#"[White "Alder, Ann"] [Black "Birch, Ben"] 1. e4 *"#;
/// let mut games = Reader::from_text(pgn).games().collect::<Result<Vec<_>, _>>()?;
/// assert_eq!(list.apply(&mut games)?.unmatched, ["Cedar, Cy"]);
/// assert_eq!((games[0].players.white.rating, games[0].players.white.junior), (Some(1850), true));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RatingList {
    rows: Vec<ListRow>,
    columns: Vec<Column>,
}

impl RatingList {
    /// Reads CSV, fixed-width text, TRF, XML, an Excel workbook, or a zip of those.
    /// `encoding` is for text without a byte order mark.
    pub fn read(bytes: impl Read + Send, encoding: Encoding) -> Result<RatingList, ListError> {
        Self::read_with(bytes, &ListOptions { encoding, ..ListOptions::default() })
    }

    /// Reads as [`read`](Self::read) does, with columns that the caller names.
    pub fn read_with(
        mut bytes: impl Read + Send,
        options: &ListOptions,
    ) -> Result<RatingList, ListError> {
        let mut rows = Vec::new();
        let columns = file::read(&mut bytes, options, &mut |row| rows.push(row))?;
        Ok(RatingList { rows, columns })
    }

    /// All the headings of a list, for a user to choose among. A file that is no table has none.
    pub fn headings(mut bytes: impl Read + Send, encoding: Encoding) -> Vec<String> {
        // Asking for a column that no list has ends the reading at the headings.
        let columns = vec![Column { kind: ColumnKind::Ignored, heading: "\0".into() }];
        match file::read(&mut bytes, &ListOptions { encoding, columns }, &mut drop) {
            Err(ListError::NoSuchColumn { headings, .. }) => headings,
            _ => Vec::new(),
        }
    }

    /// Without the rows that cannot be read, so that matching it never fails.
    #[must_use]
    pub fn readable(mut self) -> RatingList {
        self.rows.retain(|row| row.fault.is_none());
        self
    }

    /// Removes the rows that `is_meant` tells by a name and the FIDE ID. Returns whether there were any.
    pub fn remove(&mut self, is_meant: impl Fn(&str, Option<u64>) -> bool) -> bool {
        let rows = self.rows.len();
        self.rows.retain(|row| {
            // A row may have only an ID, and a cell that could not be read may hold a name.
            let texts = row.names.iter().map(String::as_str).chain(row.fault.as_deref());
            !texts.chain([""]).any(|text| is_meant(text, row.fide_id))
        });
        self.rows.len() < rows
    }

    /// Finds each player's row. A player is given as all their spellings, the best one first.
    /// A row that cannot be read is an error if it names one of them.
    pub fn match_players(&self, players: &[Vec<NameAndId>]) -> Result<Matches, ListError> {
        let mut matcher = Matcher::new(players);
        self.rows.iter().for_each(|row| matcher.offer(row));
        matcher.finish(self.columns.clone())
    }

    /// Gives each listed player their rating and marks, in all of these games. A row that cannot be
    /// read is an error if it names one of their players, and then no game changes.
    pub fn apply(&self, games: &mut [Game]) -> Result<Matches, ListError> {
        let mut matches = self.match_players(&players_of(games))?;
        games.iter_mut().for_each(|game| matches.apply(game));
        Ok(matches)
    }
}

fn players_of(games: &[Game]) -> Vec<Vec<NameAndId>> {
    let sides = || games.iter().flat_map(|game| &game.players);
    let resolver = IdentityResolver::of(sides());
    let (mut players, mut indices) = (Vec::new(), HashMap::new());
    for side in sides().filter(|side| !side.is_anonymous()) {
        let index = *indices.entry(resolver.id(side)).or_insert_with_key(|id| {
            players.push((resolver.name(id), BTreeSet::new()));
            players.len() - 1
        });
        players[index].1.insert(NameAndId::from(side));
    }
    let best_first = |(best, spellings): (&str, BTreeSet<NameAndId>)| {
        let mut spellings = Vec::from_iter(spellings);
        spellings.sort_by_key(|spelling| spelling.name != best);
        spellings
    };
    players.into_iter().map(best_first).collect()
}
