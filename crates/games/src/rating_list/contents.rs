//! Settles what each column holds, from its heading and its first cells.

use std::collections::BTreeSet;

use super::{
    cell,
    column::{Column, ColumnKind as Kind, RatingScale},
    error::ListError,
    heading::{self, Meaning},
    names::words,
    sides::Headings,
};
use crate::{Speed, other_ratings::RatedName, remark::excerpt};

/// Nobody younger is on a list, so a later date is not one of birth.
const YOUNGEST: u16 = 4;
/// So many ratings do not all look like years of birth.
const MANY: usize = 20;

struct Sample<'a> {
    heading: &'a str,
    /// In a list of pairings, whether it is the other player's.
    is_hidden: bool,
    label: String,
    meaning: Meaning,
    /// Those that hold a value.
    cells: Vec<&'a str>,
    /// `None` until it is settled.
    kind: Option<Kind>,
}

/// One for each column of the table. `headings` is empty if it has none.
pub(super) fn columns(
    headings: &[String],
    side: &Headings,
    rows: &[&[String]],
    named: &[Column],
) -> Result<Vec<Column>, ListError> {
    let widest = rows.iter().map(|row| row.len()).max().unwrap_or(0);
    let width = if headings.is_empty() { widest } else { headings.len() };
    let mut samples: Vec<_> =
        (0..width).map(|index| Sample::of(index, headings, side, rows)).collect();
    by_heading(&mut samples);
    by_choice(&mut samples, named)?;
    if !named.iter().any(|column| column.kind == Kind::RATING) {
        likely_ratings(&mut samples)?;
    }
    by_cells(&mut samples)?;
    let has = |test: fn(Kind) -> bool| samples.iter().filter_map(|it| it.kind).any(test);
    let says_who = has(|kind| kind != Kind::GivenName && kind.is_name() || kind == Kind::FideId);
    let says_more = has(|kind| !kind.is_name() && !matches!(kind, Kind::FideId | Kind::Ignored));
    let has_grades = samples.iter().any(|it| words(it.heading) == ["grade"]);
    let is_rated = |it: &Sample| it.mostly(|name| RatedName::of(name).is_some());
    let has_rated_names = samples.iter().any(|it| it.kind == Some(Kind::Name) && is_rated(it));
    if !(says_more || has_grades || has_rated_names) || !says_who && headings.is_empty() {
        return Err(ListError::NoHeadings);
    } else if !says_who {
        return Err(ListError::NoNames(labels(&samples)));
    }
    let column = |it: Sample| Column { kind: it.kind.unwrap_or(Kind::Ignored), heading: it.label };
    Ok(samples.into_iter().map(column).collect())
}

fn by_heading(samples: &mut [Sample]) {
    let (mut left, mut left_meaning) = (None, Meaning::Unknown);
    for sample in samples.iter_mut().filter(|it| !it.is_hidden) {
        let name = words(sample.heading).concat();
        let is_status = left.is_some_and(Kind::is_rating)
            && (name.is_empty() || name.ends_with("category") || name.ends_with("fide"))
            && sample.mostly(|cell| cell.len() == 1 && cell.contains(char::is_uppercase));
        let holds_ids = sample.mostly(|cell| cell::number(cell) >= Some(10_000));
        sample.kind = match sample.meaning {
            _ if is_status => Some(Kind::RatingStatus),
            Meaning::Sure(kind) => Some(kind),
            Meaning::Fide if holds_ids => Some(Kind::FideId),
            Meaning::Fide if sample.holds_ratings() => {
                Some(Kind::Rating(RatingScale::Fide, Speed::Classical))
            }
            Meaning::Other if left_meaning == Meaning::Fide && name == "nr" && holds_ids => {
                Some(Kind::FideId)
            }
            Meaning::Likely(Kind::Birth) => {
                sample.cells.iter().any(|it| cell::birth_year(it).is_some()).then_some(Kind::Birth)
            }
            Meaning::Likely(Kind::Provisional) => {
                let is_mark = |cell: &str| cell::yes_or_no(cell).is_some();
                sample.mostly(is_mark).then_some(Kind::Provisional)
            }
            _ => None,
        };
        (left, left_meaning) = (sample.kind, sample.meaning);
    }
}

fn by_choice(samples: &mut [Sample], named: &[Column]) -> Result<(), ListError> {
    let mut chosen = Vec::new();
    for Column { kind, heading } in named {
        let fitting = (0..samples.len()).filter(|&index| is_same(samples[index].heading, heading));
        let by_text = fitting.min_by_key(|&index| samples[index].is_hidden);
        let by_number = heading.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        let Some(index) = by_text.or(by_number).filter(|&index| index < samples.len()) else {
            let (wanted, headings) = (excerpt(heading), labels(samples));
            return Err(ListError::NoSuchColumn { wanted, headings });
        };
        chosen.extend((!samples[index].is_hidden).then_some((index, *kind)));
    }
    for sample in samples.iter_mut() {
        if sample.kind.is_some_and(|found| chosen.iter().any(|(_, kind)| kind.replaces(found))) {
            sample.kind = Some(Kind::Ignored);
        }
    }
    chosen.into_iter().for_each(|(index, kind)| samples[index].kind = Some(kind));
    Ok(())
}

pub(super) fn is_same(heading: &str, named: &str) -> bool {
    heading == named || !words(named).is_empty() && words(heading) == words(named)
}

/// A heading such as `Rating (Jan 2026)` serves where no plainer one does.
fn likely_ratings(samples: &mut [Sample]) -> Result<(), ListError> {
    let sure: Vec<_> = samples.iter().filter_map(|it| it.kind).collect();
    let mut taken: Vec<(Kind, String)> = Vec::new();
    for sample in samples.iter_mut().filter(|it| it.kind.is_none() && it.holds_ratings()) {
        let Meaning::Likely(kind @ Kind::Rating(scale, speed)) = sample.meaning else { continue };
        let is_plainer = |other: &Kind| {
            *other == kind || scale == RatingScale::Unstated && *other == fide(speed)
        };
        if sure.iter().any(is_plainer) {
            continue;
        }
        if let Some((_, rival)) = taken.iter().find(|(other, _)| *other == kind) {
            return Err(ListError::SeveralRatings(vec![rival.clone(), sample.label.clone()]));
        }
        taken.push((kind, sample.label.clone()));
        sample.kind = Some(kind);
    }
    Ok(())
}

fn fide(speed: Speed) -> Kind {
    Kind::Rating(RatingScale::Fide, speed)
}

/// Looks under the unknown headings for what no known one gave.
fn by_cells(samples: &mut [Sample]) -> Result<(), ListError> {
    let lacks = |samples: &[Sample], test: fn(Kind) -> bool| {
        !samples.iter().filter_map(|it| it.kind).any(test)
    };
    let holding = |samples: &[Sample], test: fn(&Sample) -> bool| -> Vec<usize> {
        let is_open = |it: &Sample| it.kind.is_none() && it.meaning == Meaning::Unknown;
        (0..samples.len()).filter(|&i| is_open(&samples[i]) && test(&samples[i])).collect()
    };
    for index in holding(samples, |it| it.mostly(cell::is_age_class)) {
        samples[index].kind = Some(Kind::Remarks);
    }
    let texts = holding(samples, |it| it.mostly(is_name));
    let is_whole = |it: &Sample| it.mostly(|cell| cell.contains([' ', ',']));
    if lacks(samples, Kind::is_name) {
        // Clubs have no commas in their names, and recur.
        let likeness = |it: &Sample| {
            (it.mostly(|cell| cell.contains(',')), BTreeSet::from_iter(&it.cells).len())
        };
        let whole = texts.iter().filter(|&&index| is_whole(&samples[index]));
        let whole = whole.rev().max_by_key(|&&index| likeness(&samples[index]));
        let unheaded = texts.first().filter(|&&index| samples[index].heading.is_empty());
        if let Some(&index) = whole.or(unheaded) {
            samples[index].kind = Some(Kind::Name);
        }
    }
    // One heading may span the surname and the first name.
    for &index in texts.iter().filter(|&&index| index > 0) {
        let (left, own) = (&samples[index - 1], &samples[index]);
        if left.kind == Some(Kind::Name) && !is_whole(left) && own.heading.is_empty() {
            samples[index].kind = Some(Kind::GivenName);
        }
    }
    if lacks(samples, Kind::is_rating) {
        let ratings = holding(samples, |it| it.holds_ratings() && !it.holds_births());
        let either = holding(samples, |it| it.holds_ratings() && it.cells.len() < MANY);
        match (&ratings[..], &either[..]) {
            (&[index], _) => samples[index].kind = Some(Kind::RATING),
            ([], []) => {}
            // Typed without headings, a name and a number are a name and a rating.
            ([], &[index]) if samples.iter().all(|it| it.heading.is_empty()) => {
                samples[index].kind = Some(Kind::RATING);
            }
            ([], &[index, ..]) => {
                return Err(ListError::RatingsOrYears(samples[index].label.clone()));
            }
            _ => {
                let labels = ratings.iter().map(|&index| samples[index].label.clone());
                return Err(ListError::SeveralRatings(labels.collect()));
            }
        }
    }
    if lacks(samples, |kind| matches!(kind, Kind::Birth | Kind::Age))
        && let [index] = holding(samples, |it| it.holds_births())[..]
    {
        samples[index].kind = Some(Kind::Birth);
    }
    Ok(())
}

impl<'a> Sample<'a> {
    fn of(index: usize, headings: &'a [String], side: &Headings, rows: &[&'a [String]]) -> Self {
        let heading = headings.get(index).map_or("", String::as_str);
        let label = if heading.is_empty() { (index + 1).to_string() } else { excerpt(heading) };
        let cells = rows.iter().filter_map(|row| row.get(index)).map(String::as_str);
        let cells = cells.filter(|cell| !cell::is_missing(cell)).collect();
        let own = side.get(index).map_or(Some(""), Option::as_deref);
        let (is_hidden, meaning) = (own.is_none(), own.map_or(Meaning::Other, heading::meaning));
        Self { heading, is_hidden, label, meaning, cells, kind: is_hidden.then_some(Kind::Ignored) }
    }

    /// Totals and slips of the hand may be among the cells.
    fn mostly(&self, test: impl Fn(&str) -> bool) -> bool {
        3 * self.cells.iter().filter(|cell| test(cell)).count() >= 2 * self.cells.len().max(1)
    }

    fn holds_ratings(&self) -> bool {
        self.mostly(is_rating)
    }

    fn holds_births(&self) -> bool {
        let is_early = |year| year + YOUNGEST <= cell::this_year();
        self.mostly(|it| year(it).is_some())
            && self.cells.iter().all(|it| year(it).map_or(!is_rating(it), is_early))
    }
}

/// A date begins with a number too, but has more of them.
pub(super) fn is_rating(cell: &str) -> bool {
    cell.chars().filter(char::is_ascii_digit).count() <= 6
        && cell::rating(cell).is_some_and(|(rating, _)| (400..=3500).contains(&rating))
}

/// Of a year or a date. A longer number is an ID, unless it reads as `20100314` does.
fn year(cell: &str) -> Option<u16> {
    let is_date = |number: u64| number / 100 % 100 <= 12 && number % 100 <= 31;
    match cell.parse::<u64>() {
        Ok(number) if cell.len() != 4 && !(cell.len() == 8 && is_date(number)) => None,
        _ => cell::birth_year(cell).filter(|_| cell.starts_with(|c: char| c.is_ascii_digit())),
    }
}

fn is_name(cell: &str) -> bool {
    cell.starts_with(char::is_alphabetic) && cell.chars().count() > 2
}

fn labels(samples: &[Sample]) -> Vec<String> {
    samples.iter().map(|it| it.label.clone()).collect()
}
