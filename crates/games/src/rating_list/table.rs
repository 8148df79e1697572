//! Finds the headings among a table's first rows, and reads the rows below them.

use std::cmp::Reverse;

use super::{
    cell,
    column::{Column, ColumnKind as Kind, ListOptions},
    contents,
    error::{ListError, MAX_ROWS},
    heading::{self, Meaning},
    row::ListRow,
    sides,
};
use crate::remark::excerpt;

/// The headings and the cells that show what a column holds are among this many rows.
pub(super) const TOP: usize = 300;
/// Titles and remarks take no more rows than this above the headings.
const ABOVE: usize = 100;
/// Columns beyond these are passed over.
pub(super) const MAX_COLUMNS: usize = 256;

/// A line's number and its cells.
pub(super) type NumberedCells = (u64, Vec<String>);

/// Takes the tables of one file, and hands on their rows.
pub(super) struct Tables<'a> {
    pub options: &'a ListOptions,
    pub take: &'a mut dyn FnMut(ListRow),
    pub columns: Vec<Column>,
    pub rows: usize,
}

impl Tables<'_> {
    /// `splits_names` tells that a comma in a name may have been taken for a separator.
    pub fn read(
        &mut self,
        records: &mut dyn Iterator<Item = Result<NumberedCells, ListError>>,
        splits_names: bool,
    ) -> Result<(), ListError> {
        let mut records = records.filter(|it| !it.as_ref().is_ok_and(|it| filled(&it.1) == 0));
        let mut top = records.by_ref().take(TOP).collect::<Result<Vec<_>, _>>()?;
        let undecoded = top.iter().find_map(|(line, cells)| check_decoded(*line, cells).err());
        let mut headings = Vec::new();
        if let Some(index) = heading_row(&top, self.options) {
            let (line, cells) = top.drain(..=index).next_back().unwrap_or_default();
            check_decoded(line, &cells)?;
            headings = cells;
        }
        let sure = |heading: &String| match heading::meaning(heading) {
            Meaning::Sure(kind) => kind,
            Meaning::Likely(Kind::Birth) | Meaning::Fide => Kind::Birth,
            _ => Kind::Ignored,
        };
        let headed: Vec<_> = headings.iter().map(sure).collect();
        let rejoined = |(line, mut cells): NumberedCells| {
            if splits_names {
                rejoin_name(&headed, &mut cells);
            }
            (line, cells)
        };
        let top: Vec<_> = top.into_iter().map(rejoined).collect();
        let sample = top.iter().map(|(_, cells)| &cells[..]);
        let sample: Vec<_> = sample.filter(|it| filled(it) > 1 && *it != headings).collect();
        let columns = |side| contents::columns(&headings, &side, &sample, &self.options.columns);
        let sides = sides::of(&headings, &sample).into_iter().map(columns);
        let sides =
            sides.collect::<Result<Vec<_>, _>>().map_err(|error| undecoded.unwrap_or(error))?;
        let kinds = |columns: &Vec<Column>| Vec::from_iter(columns.iter().map(|it| it.kind));
        let (kinds, before) = (Vec::from_iter(sides.iter().map(kinds)), self.rows);
        for record in top.into_iter().map(Ok).chain(records.map(|record| record.map(rejoined))) {
            let (line, cells) = record?;
            let rows = kinds.iter().filter_map(|kinds| ListRow::read(line, kinds, &cells));
            for row in rows.filter(|row| cells != headings && !row.is_bye()) {
                check_decoded(line, &row.names)?;
                self.rows += 1;
                if self.rows > MAX_ROWS {
                    return Err(ListError::TooLarge);
                }
                (self.take)(row);
            }
        }
        if self.rows == before {
            return Err(ListError::Empty);
        }
        for columns in sides {
            let is_new = |it: &Column| it.kind != Kind::Ignored && !self.columns.contains(it);
            let new: Vec<_> = columns.into_iter().filter(is_new).collect();
            self.columns.extend(new);
        }
        Ok(())
    }
}

/// How well some way of cutting a text into cells gives a table. Higher is better.
pub(super) fn quality(top: &[NumberedCells], options: &ListOptions) -> (usize, usize) {
    let known = best_headings(top, options).map_or(0, |(_, known)| known);
    (known, top.iter().filter(|(_, cells)| is_entry(cells)).count())
}

/// The first row with the most known headings, and their number, if that is two or more.
pub(super) fn best_headings(
    top: &[NumberedCells],
    options: &ListOptions,
) -> Option<(usize, usize)> {
    let is_known = |cell: &&String| {
        !matches!(heading::meaning(cell), Meaning::Unknown | Meaning::Other)
            || sides::names_a_side(cell)
            || options.columns.iter().any(|named| contents::is_same(cell, &named.heading))
    };
    let is_candidate = |cells: &[String]| {
        !is_entry(cells) || cells.iter().any(|it| heading::meaning(it) == Meaning::Sure(Kind::Name))
    };
    let rows = top.iter().take(ABOVE).enumerate().filter(|(_, (_, cells))| is_candidate(cells));
    let counts = rows.map(|(index, (_, cells))| (index, cells.iter().filter(is_known).count()));
    counts.filter(|&(_, known)| known > 1).min_by_key(|&(_, known)| Reverse(known))
}

/// Unknown headings are the row of words above the first entry.
fn heading_row(top: &[NumberedCells], options: &ListOptions) -> Option<usize> {
    best_headings(top, options).map(|(index, _)| index).or_else(|| {
        let first = top.iter().position(|(_, cells)| is_entry(cells))?;
        let is_full = |(_, cells): &NumberedCells| {
            filled(cells) >= filled(&top[first].1)
                && !cells.iter().any(|it| cell::is_missing(it) && !it.is_empty())
        };
        top[..first].iter().position(is_full)
    })
}

fn is_entry(cells: &[String]) -> bool {
    filled(cells) > 1 && cells.iter().any(|it| it.len() < 12 && cell::rating(it).is_some())
}

fn filled(cells: &[String]) -> usize {
    cells.iter().filter(|cell| !cell.is_empty()).count()
}

fn check_decoded(line: u64, cells: &[String]) -> Result<(), ListError> {
    let undecoded = cells.iter().find(|cell| cell.contains(char::REPLACEMENT_CHARACTER));
    undecoded.map_or(Ok(()), |text| Err(ListError::Undecodable { line, text: excerpt(text) }))
}

/// People type `Alder, Ann,1850` without quotes.
fn rejoin_name(kinds: &[Kind], cells: &mut Vec<String>) {
    let kinds =
        if kinds.is_empty() && cells.len() == 3 { &[Kind::Name, Kind::RATING] } else { kinds };
    let Some(name) = kinds.iter().position(|&kind| kind == Kind::Name) else { return };
    let Some(next) = cells.get(name + 1) else { return };
    let wants_number = kinds.get(name + 1).is_some_and(|kind| kind.is_number());
    let is_misplaced = cells.len() > kinds.len() && cells.last().is_some_and(|c| !c.is_empty())
        || wants_number && !cell::is_missing(next);
    let is_name = next.starts_with(char::is_alphabetic) && !next.contains(char::is_numeric);
    if is_misplaced && is_name && !cells[name].contains(',') && cell::number(&cells[name]).is_none()
    {
        let given = cells.remove(name + 1);
        cells[name] += &format!(", {given}");
    }
}
