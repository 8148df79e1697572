//! What the text of one cell says.

use std::time::SystemTime;

use super::names::words;
use crate::{player, tags::is_blank, words::is_in};

/// A junior turns this old at most in the year of the game, as in FIDE's rules.
pub(super) const JUNIOR_AGE: u16 = 20;
/// US Chess counts a rating as provisional up to this many games.
const PROVISIONAL_GAMES: u16 = 25;
const DAYS_A_YEAR: f64 = 365.2425;
const JUNIOR_CLASSES: &str = "junior juniors junioren youth jugend jeugd juvenil cadet cadete \
    infantil alevin minime pupille poussin girls boys";
/// These are also given names, and so count only alone in their cells.
const SHORT_CLASSES: &str = "benjamin jun ppo pou pup ben min cad";
const ADULT_CLASSES: &str = "adult senior veteran open sen sep vet s50 s60 s65";
/// What stands before an age: words for "under", and the initials of girls, boys and juniors.
const BEFORE_AN_AGE: &str = "under unter onder sub do до u j s g b f m w d h c gu bu wu mu fu ju ou \
    ug ub girls boys girlsu boysu girlsunder boysunder openu д м ю";

/// Without the quotes that a space before them kept, and the marks that keep a cell text.
pub(super) fn tidy(cell: &str) -> String {
    let cell = cell.trim_matches(|c| is_blank(c) || c == '\n');
    let cell = cell.strip_prefix("=\"").or(cell.strip_prefix('\'')).unwrap_or(cell);
    cell.trim_matches('"').trim().replace(char::is_control, " ")
}

/// Whether it stands in for a number that is not known.
pub(super) fn is_missing(cell: &str) -> bool {
    let known = " unrated unr ur nr na nc none null nan new unknown";
    !cell.starts_with(|c| matches!(c, '1'..='9'))
        && is_in(known, words(cell).concat().trim_matches('0'))
}

/// Reads `1503014`, `1,503,014` and `1503014.0`.
pub(super) fn number(cell: &str) -> Option<u64> {
    let whole = [".0", ",0", ".00", ",00"].iter().find_map(|zero| cell.strip_suffix(zero));
    whole.unwrap_or(cell).replace([',', '.', ' ', '\u{a0}', '\u{202f}', '\''], "").parse().ok()
}

/// A rating, and whether it is marked as unsettled: as in a tag, or as `1399 E` or `1412/7`.
pub(super) fn rating(cell: &str) -> Option<(u16, bool)> {
    let games = cell.split_once('/').and_then(|(_, games)| games.trim().parse::<u16>().ok());
    let is_provisional = player::is_provisional(cell)
        || cell.ends_with(['E', 'e', '*'])
        || games.is_some_and(|games| games <= PROVISIONAL_GAMES);
    Some((player::rating(cell)?, is_provisional))
}

pub(super) fn yes_or_no(cell: &str) -> Option<bool> {
    let cell = cell.to_lowercase();
    let is_yes = is_in("yes y true t 1 1.0 x j p ja oui si sí wahr vrai ✓ ✔ *", &cell);
    let is_no = is_in("no n false f 0 0.0 - nein nee non falsch faux n/a adult senior", &cell);
    (is_yes || is_no).then_some(is_yes)
}

/// The items of a cell such as `U16; provisional`. Words in a sentence say nothing.
fn items(cell: &str) -> impl Iterator<Item = String> {
    cell.split([',', ';', '/', '|']).map(|item| words(item).concat())
}

/// An item as it stands, and without each mark for a sex, as in `U16w` and `MinF`.
fn classes(item: &str) -> impl Iterator<Item = &str> {
    ["", "girls", "boys", "open", "w", "m", "g", "b", "f", "o", "u", "under", "andunder", "лет"]
        .into_iter()
        .filter_map(|end| item.strip_suffix(end))
}

pub(super) fn says_junior(cell: &str) -> bool {
    let is_alone = items(cell).count() == 1;
    let is_junior = |item: &str, class: &str| {
        let start = class.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_marked = |age| match start {
            // As in `12U` and `14 and under`.
            "" => item.ends_with('u') || item.ends_with("under"),
            // "Open 12", but "over 18".
            "o" => age <= 16,
            _ => is_in(BEFORE_AN_AGE, start),
        };
        let age = class[start.len()..].parse().ok().filter(|age| (6..=JUNIOR_AGE).contains(age));
        is_in(JUNIOR_CLASSES, class)
            || is_alone && is_in(SHORT_CLASSES, class)
            || age.is_some_and(is_marked)
    };
    items(cell).any(|item| classes(&item).any(|class| is_junior(&item, class)))
}

pub(super) fn is_age_class(cell: &str) -> bool {
    says_junior(cell) || items(cell).all(|item| classes(&item).any(|it| is_in(ADULT_CLASSES, it)))
}

pub(super) fn says_provisional(cell: &str) -> bool {
    items(cell).any(|item| is_in("provisional provisionalrating prov", &item))
}

/// The year of a date in any order, or a year alone.
pub(super) fn full_year(cell: &str) -> Option<u16> {
    let years = numbers(cell).flat_map(|part| match part.len() {
        4 => [part, ""],
        8 => [&part[..4], &part[4..]],
        _ => ["", ""],
    });
    years.filter_map(|year| year.parse().ok()).find(|year| (1900..=this_year()).contains(year))
}

pub(super) fn birth_year(cell: &str) -> Option<u16> {
    full_year(cell).or_else(|| match numbers(cell).collect::<Vec<_>>()[..] {
        // A spreadsheet's count of days, and a year with its thousands marked.
        [days] if days.len() == 5 => Some(1900 + (days.parse::<f64>().ok()? / DAYS_A_YEAR) as u16),
        [_, hundreds] if hundreds.len() == 3 => full_year(&number(cell)?.to_string()),
        [_, .., year] if year.len() == 2 => {
            let year = 2000 + year.parse::<u16>().ok()?;
            Some(if year > this_year() { year - 100 } else { year })
        }
        _ => None,
    })
}

fn numbers(cell: &str) -> impl Iterator<Item = &str> {
    cell.split(|c: char| !c.is_ascii_digit()).filter(|part| !part.is_empty())
}

pub(super) fn this_year() -> u16 {
    let days = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64() / 86_400.0;
    1970 + (days / DAYS_A_YEAR) as u16
}
