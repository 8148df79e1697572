//! Ratings that stand in a name, or in a tag other than the usual one, to which they are moved.

use std::ops::RangeInclusive;

use shakmaty::Color;

use crate::{
    Platform, RatingScale, Speed,
    name::is_title,
    player::{self, side_tag},
    rating_list::rating_named,
    remark::{Remark, excerpt},
    tags::Tags,
    words::is_in,
};

/// Arbiters tell namesakes apart by their years of birth, which look like these ratings.
pub(crate) const BIRTH_YEARS: RangeInclusive<u16> = 1935..=2030;
/// A number this near the rating tag is that rating, from another month.
const DRIFT: u16 = 50;
const UNRATED: &str = "0 0000 unrated unr unr.";

/// A name such as `Alder, Ann (1900)`, taken apart.
pub(crate) struct RatedName {
    pub name: String,
    /// As written, with any mark for a provisional one.
    pub rating: String,
    pub may_be_year: bool,
}

impl RatedName {
    pub fn of(text: &str) -> Option<Self> {
        Self::bracketed(text).or_else(|| Self::trailing(text)).filter(|it| !it.name.is_empty())
    }

    /// Also `[1900]`, `(Elo 1900)` and `(ENG, 1900)`, before the name or after it.
    fn bracketed(text: &str) -> Option<Self> {
        text.match_indices(['(', '[']).find_map(|(open, _)| {
            let (inner, after) = text[open + 1..].split_once([')', ']'])?;
            let mut items = Vec::from_iter(inner.split([',', ';']).map(str::trim));
            let (at, found) =
                items.iter().enumerate().find_map(|(at, item)| Some((at, Self::item(item)?)))?;
            items.remove(at);
            let kept =
                if items.is_empty() { String::new() } else { format!("({})", items.join(", ")) };
            let parts = [text[..open].trim(), &kept, after.trim()];
            let name = Vec::from_iter(parts.into_iter().filter(|it| !it.is_empty())).join(" ");
            Some(Self { name, ..found })
        })
    }

    /// Without brackets it takes two words, since `Player 1001` is a name. So may `Test Player 1001` be,
    /// and without a comma the number needs another sign, as a year does.
    fn trailing(text: &str) -> Option<Self> {
        let (name, last) = text.rsplit_once(' ')?;
        let name = name.trim_end_matches([' ', ',', '-', '–', '/']);
        let found = Self::item(last).filter(|_| last.len() >= 4 && name.contains([',', ' ']))?;
        let may_be_year = found.may_be_year || !name.contains(',');
        Some(Self { name: name.to_owned(), may_be_year, ..found })
    }

    /// A rating, with no other word than a title, a federation or the rating's kind.
    fn item(text: &str) -> Option<Self> {
        let is_label = |word: &&str| {
            is_title(word) || rating_named(word).is_some() || word.eq_ignore_ascii_case("fide")
        };
        let is_code = |word: &&str| {
            word.len() == 3 && *word != "UNR" && word.bytes().all(|b| b.is_ascii_uppercase())
        };
        let words = text.split([' ', ':']).filter(|word| !word.is_empty());
        let (labels, rest): (Vec<_>, Vec<_>) = words.partition(is_label);
        let (codes, rest): (Vec<_>, Vec<_>) = rest.into_iter().partition(is_code);
        let [rating] = rest[..] else { return None };
        // Marks for a provisional or an estimated rating, and the games that it rests on.
        let digits = rating.trim_end_matches(['?', 'p', '*', 'E']).split(['P', '/']).next()?;
        let number = digits.parse().ok().filter(|number| (100..=3500).contains(number));
        // `ENG 1900` has a rating, but `TSV 1860` is a club.
        let is_like_a_year =
            !codes.is_empty() || number.is_some_and(|it| BIRTH_YEARS.contains(&it));
        let is_bare = labels.is_empty() && rating.split('/').next() == Some(digits);
        (number.is_some() || is_in(UNRATED, &rating.to_lowercase())).then(|| Self {
            name: String::new(),
            rating: rating.to_owned(),
            may_be_year: is_bare && is_like_a_year,
        })
    }
}

/// Such a rating changes from game to game, and would make a new player each time.
pub(crate) fn take_from_names(tags: &mut Tags, warnings: &mut Vec<Remark>) {
    let found = Color::ALL.map(|side| {
        RatedName::of(tags.get(side_tag(side))?).filter(|_| tags.get(exact_tag(side)).is_none())
    });
    let has_ratings = found.iter().flatten().any(|it| !it.may_be_year);
    for (side, found) in Color::ALL.into_iter().zip(found) {
        let Some(RatedName { name, rating, may_be_year }) = found else { continue };
        let tagged = tagged(tags, side);
        let is_rating = match (player::rating(&rating), tagged) {
            (Some(number), Some(tagged)) => {
                number.abs_diff(tagged) <= DRIFT || number >= 1000 && !may_be_year
            }
            _ => !may_be_year || has_ratings,
        };
        if is_rating {
            tags.set(&[side_tag(side)], Some(name));
            if tagged.is_none() {
                tags.set(&player::rating_tags(side), Some(rating));
            }
        } else if tagged.is_none() {
            let message = "a number after a name may be a rating or a year of birth, so it stays in \
                the name: write a rating as (Elo 1950), or give a rating list";
            warnings.push(Remark::once(0, message));
        }
    }
}

/// Tags such as `WhiteUSCF` and `BlackDWZ` serve as a rating list's columns would.
pub(crate) fn take_from_tags(tags: &mut Tags, platform: Platform, warnings: &mut Vec<Remark>) {
    for side in Color::ALL {
        if tagged(tags, side).is_some() {
            continue;
        }
        let usable = others(tags, side).filter(|&(_, text, scale, _)| {
            let is_over_the_board = matches!(scale, RatingScale::Fide | RatingScale::National);
            player::rating(text).is_some() && (platform == Platform::Other || !is_over_the_board)
        });
        let rank = |&(_, _, scale, speed): &_| {
            (!matches!(scale, RatingScale::Fide | RatingScale::Unstated), speed != Speed::Classical)
        };
        if let Some((name, text, ..)) = usable.min_by_key(rank) {
            let kind = excerpt(&name[side_tag(side).len()..]);
            let message = format!("where a player has no Elo tag, the {kind} tag gives the rating");
            warnings.push(Remark::once(0, message));
            let text = text.to_owned();
            tags.set(&player::rating_tags(side), Some(text));
        }
    }
}

/// Sees to it that reading the tags moves nothing.
pub(crate) fn settle(tags: &mut Tags, side: Color) {
    if tags.get(side_tag(side)).and_then(RatedName::of).is_some() {
        tags.set(&[exact_tag(side)], Some(1));
    }
    if tagged(tags, side).is_none() {
        let rated = others(tags, side).filter(|(_, text, ..)| player::rating(text).is_some());
        let names = Vec::from_iter(rated.map(|(name, ..)| name.to_owned()));
        tags.retain(|name| names.iter().all(|other| other != name));
    }
}

fn tagged(tags: &Tags, side: Color) -> Option<u16> {
    player::rating_tags(side).into_iter().find_map(|name| player::rating(tags.get(name)?))
}

/// The name and text of each tag for a rating of this side, and the kind of that rating.
fn others(tags: &Tags, side: Color) -> impl Iterator<Item = (&str, &str, RatingScale, Speed)> {
    tags.iter().filter_map(move |(name, text)| {
        let (start, kind) = name.split_at_checked(side_tag(side).len())?;
        let (scale, speed) =
            rating_named(start.eq_ignore_ascii_case(side_tag(side)).then_some(kind)?)?;
        Some((name, text, scale, speed))
    })
}

/// Keeps a number in a name that a user gave, or that is no rating.
fn exact_tag(side: Color) -> &'static str {
    side.fold_wb("KempelenWhiteExactName", "KempelenBlackExactName")
}
