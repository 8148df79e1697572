//! FIDE's Tournament Report File. Since 2026 a player may have further lines with national ratings,
//! which begin with a federation's code in place of `001`, and have the same starting rank.

use std::{collections::HashMap, ops::Range};

use super::{
    cell,
    error::{ListError, MAX_ROWS},
    fixed_width::slice,
    table::NumberedCells,
};

const FIELDS: [(&str, Range<usize>); 4] =
    [("Name", 14..47), ("Rating", 48..52), ("FIDE ID", 57..68), ("Birth date", 69..79)];
/// Where the decimal point of the score stands in a player's line.
const POINT: usize = 82;

pub(super) fn is_player(line: &str) -> bool {
    matches!(code_and_rank(line), Some(("001", _)))
}

/// A row of headings, and one for each player.
pub(super) fn records(
    lines: impl Iterator<Item = Result<(u64, String), ListError>>,
) -> Result<Vec<NumberedCells>, ListError> {
    let lines = lines.take(MAX_ROWS + 1).collect::<Result<Vec<_>, _>>()?;
    if lines.len() > MAX_ROWS {
        return Err(ListError::TooLarge);
    }
    // The reports of several sections may be joined, and each counts its ranks from 1.
    let sections = lines.chunk_by(|_, (_, next)| !next.starts_with("012"));
    let mut records = Vec::from_iter(sections.flat_map(players));
    let mut headings = Vec::from(FIELDS.map(|(heading, _)| heading.to_owned()));
    if records.iter().any(|(_, cells)| cells.len() > FIELDS.len()) {
        headings.push("National rating".into());
    }
    records.insert(0, (0, headings));
    Ok(records)
}

fn players(lines: &[(u64, String)]) -> Vec<NumberedCells> {
    let texts = || lines.iter().map(|(_, text)| text.as_str());
    // Some programs pad a name with accents to its length in bytes.
    let is_padded = |text: &str| text.as_bytes().get(POINT) == Some(&b'.');
    let counts_bytes = texts().any(|text| is_player(text) && !text.is_ascii() && is_padded(text));
    let host =
        ["172 ", "032 "].iter().find_map(|code| texts().find_map(|it| it.strip_prefix(code)));
    let mut national = HashMap::new();
    for (text, (code, rank)) in texts().filter_map(|text| Some((text, code_and_rank(text)?))) {
        // Pairing programs have codes of their own, which begin with XX.
        let is_federation = code.bytes().all(|b| b.is_ascii_uppercase()) && !code.starts_with("XX");
        let [_, rating, _, born] = fields(text, counts_bytes);
        let is_hosts = host.is_some_and(|host| host.starts_with(code));
        if is_federation
            && cell::rating(&rating).is_some()
            && (is_hosts || !national.contains_key(&rank))
        {
            national.insert(rank, (rating, born));
        }
    }
    let player = |(line, text): &(u64, String)| {
        let (_, rank) = code_and_rank(text).filter(|_| is_player(text))?;
        let mut cells = Vec::from(fields(text, is_padded(text)));
        if let Some((rating, born)) = national.get(&rank) {
            if cell::is_missing(&cells[3]) {
                cells[3].clone_from(born);
            }
            cells.push(rating.clone());
        }
        Some((*line, cells))
    };
    lines.iter().filter_map(player).collect()
}

fn code_and_rank(line: &str) -> Option<(&str, u16)> {
    let rank = line.get(3..8)?.strip_prefix(' ')?.trim_start().parse().ok()?;
    Some((line.get(..3)?, rank))
}

fn fields(line: &str, counts_bytes: bool) -> [String; 4] {
    let letters: Vec<char> = line.chars().collect();
    FIELDS.map(|(_, range)| match line.get(range.clone()) {
        Some(text) if counts_bytes => cell::tidy(text),
        _ => slice(&letters, range),
    })
}
