//! A list of pairings has two players in a row. Each is read from their own columns.

use super::{
    column::ColumnKind as Kind,
    contents::is_same,
    heading::{self, Meaning},
    names::words,
};
use crate::words::is_in;

/// The words that head the first player's columns, and those for the second.
const SIDES: [&str; 2] = [
    "white weiss blancs blanc blancas brancas bianco wit biale bily biely hvit hvid vit valkea \
    beyaz vilagos alb beli bijeli putih белые home heim",
    "black schwarz noirs noir negras pretas nero zwart czarne cerny cierny svart sort musta siyah \
    sotet negru crni hitam черные away gast",
];

/// For each column, the heading as it would be in a list of these players alone, if it is theirs.
pub(super) type Headings = Vec<Option<String>>;

/// One side with all the columns, or the two of a list of pairings.
pub(super) fn of(headings: &[String], rows: &[&[String]]) -> Vec<Headings> {
    let plain = Vec::from_iter(headings.iter().map(|heading| without_side(heading)));
    let share = |at: usize, test: fn(&str) -> bool| {
        let cells = rows.iter().filter_map(|row| row.get(at));
        2 * cells.filter(|cell| test(cell)).count() >= rows.len().max(1)
    };
    let is_headed = |at: usize| {
        heading::meaning(&plain[at].1) == Meaning::Sure(Kind::Name)
            && !share(at, |cell| cell.parse::<u16>().is_ok())
    };
    let named = |side| (0..plain.len()).find(|&at| plain[at].0 == Some(side) && is_headed(at));
    // The teams of a match head their players' columns with their own names.
    let unlabelled = || {
        let is_rating = |at: &usize| match heading::meaning(&headings[*at]) {
            Meaning::Sure(kind) | Meaning::Likely(kind) => kind.is_rating(),
            _ => false,
        };
        (0..headings.len()).filter(is_rating).find(|&at| twins(headings, at).len() == 2)?;
        let is_person = |cell: &str| cell.contains(',') && cell.starts_with(char::is_alphabetic);
        let is_opponent =
            |at: usize| is_in("opponent gegner adversaire rival", &words(&headings[at]).concat());
        let names = (0..headings.len())
            .filter(|&at| is_headed(at) || is_opponent(at) || share(at, is_person));
        let is_foreign = |&at: &usize| {
            heading::meaning(&headings[at]) == Meaning::Unknown
                && share(at, |cell| cell.contains(' ') && cell.starts_with(char::is_alphabetic))
        };
        let candidates = [Vec::from_iter(names), (0..headings.len()).filter(is_foreign).collect()];
        candidates.into_iter().find_map(|columns| <[usize; 2]>::try_from(columns).ok())
    };
    let Some(mut names) = named(0).zip(named(1)).map(<[usize; 2]>::from).or_else(unlabelled) else {
        return vec![headings.iter().cloned().map(Some).collect()];
    };
    let is_reversed = names[0] > names[1];
    names.sort_unstable();
    let owner = |at: usize| match (plain[at].0, &twins(headings, at)[..]) {
        _ if names.contains(&at) => Some(usize::from(at == names[1])),
        (Some(side), _) => Some(side ^ usize::from(is_reversed)),
        (None, &[_, second]) => Some(usize::from(at == second)),
        // What stands before both players, such as their section, holds for both.
        (None, _) => names.iter().rposition(|&name| name < at),
    };
    let side = |side: usize| {
        let heading =
            |at: usize| if names.contains(&at) { "Name".into() } else { plain[at].1.clone() };
        let is_own =
            |at: usize| !headings[at].is_empty() && owner(at).is_none_or(|own| own == side);
        (0..headings.len())
            .map(|at| (at == names[side] || is_own(at)).then(|| heading(at)))
            .collect()
    };
    vec![side(0), side(1)]
}

pub(super) fn names_a_side(heading: &str) -> bool {
    without_side(heading).0.is_some()
}

/// The side that a heading such as `White`, `Black Elo` or `Player 2` names, and its other words.
fn without_side(heading: &str) -> (Option<usize>, String) {
    let words = words(heading);
    let joined = words.concat();
    for (side, (list, number)) in SIDES.into_iter().zip(["1", "2"]).enumerate() {
        let ends =
            list.split(' ').flat_map(|word| [joined.strip_prefix(word), joined.strip_suffix(word)]);
        let numbered = joined.strip_suffix(number).filter(|rest| !rest.is_empty());
        let is_known = |rest: &&str| {
            rest.is_empty() || !matches!(heading::meaning(rest), Meaning::Unknown | Meaning::Other)
        };
        if let Some(rest) = ends.chain([numbered]).flatten().find(is_known) {
            return (Some(side), if rest.is_empty() { "Name" } else { rest }.to_owned());
        } else if words.iter().any(|word| is_in(list, word)) {
            return (Some(side), heading.to_owned());
        }
    }
    (None, heading.to_owned())
}

/// The columns that have the same heading as this one, and itself.
fn twins(headings: &[String], at: usize) -> Vec<usize> {
    (0..headings.len()).filter(|&other| is_same(&headings[other], &headings[at])).collect()
}
