//! Text whose cells stand at fixed positions under headings, as in FIDE's lists.

use std::ops::Range;

use super::{
    cell,
    column::ListOptions,
    table::{self, MAX_COLUMNS, NumberedCells},
};

/// Where the columns begin: in each gap between headings that the rows below leave blank too.
pub(super) fn starts(top: &[&str], options: &ListOptions) -> Option<Vec<usize>> {
    let words = |line: &&str| {
        line.split(' ').filter(|word| !word.is_empty()).take(MAX_COLUMNS).map(cell::tidy).collect()
    };
    let records: Vec<NumberedCells> = top.iter().map(|line| (0, words(line))).collect();
    let (index, _) = table::best_headings(&records, options)?;
    // Padding sets headings apart, where one of several words in a separated file has none.
    if !top[index].contains("  ") || top[index].contains([';', '|', '\t']) {
        return None;
    }
    let rows = top[index + 1..].iter().filter(|line| line.contains(char::is_numeric));
    let rows: Vec<Vec<char>> = rows.map(|line| line.chars().collect()).collect();
    let is_blank = |&at: &usize| {
        10 * rows.iter().filter(|row| row.get(at).is_some_and(|&c| c != ' ')).count() <= rows.len()
    };
    let headings: Vec<char> = top[index].trim_end().chars().collect();
    let (mut starts, mut gap) = (vec![0], None);
    for at in 1..headings.len() {
        match (headings[at - 1] == ' ', headings[at] == ' ') {
            (false, true) => gap = Some(at),
            (true, false) => starts.extend(gap.and_then(|gap| (gap..at).rev().find(is_blank))),
            _ => {}
        }
    }
    starts.truncate(MAX_COLUMNS);
    Some(starts)
}

pub(super) fn cells(line: &str, starts: &[usize]) -> Vec<String> {
    let letters: Vec<char> = line.chars().collect();
    let ends = starts[1..].iter().copied().chain([usize::MAX]);
    starts.iter().zip(ends).map(|(&start, end)| slice(&letters, start..end)).collect()
}

pub(super) fn slice(letters: &[char], range: Range<usize>) -> String {
    let within = range.start.min(letters.len())..range.end.min(letters.len());
    cell::tidy(&String::from_iter(&letters[within]))
}
