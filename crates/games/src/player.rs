use shakmaty::Color;
use unicode_normalization::UnicodeNormalization;

use crate::{
    Platform, Pool, other_ratings,
    platform::{fide_id, fide_tags},
    tags::{Tags, is_blank},
};

/// FIDE has never rated anyone lower, so over the board a lower number is a national grade.
const LOWEST_FIDE_RATING: u16 = 1000;
/// One game moves a settled Lichess rating by less, and a provisional one mostly by more.
const PROVISIONAL_CHANGE: u16 = 30;

/// One side of one game. A [`IdentityResolver`](crate::IdentityResolver) tells which of them are the same person.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Player {
    /// As written, or `?` where the tag is missing or empty.
    pub name: String,
    pub rating: Option<u16>,
    /// Whether the rating is marked as unsettled, as in `1500?`, `1500P12` or `(1500)`, or on
    /// Lichess changes by 30 or more.
    pub provisional: bool,
    /// By a [`RatingList`](crate::RatingList), or a tag such as `[WhiteJunior "1"]`.
    pub junior: bool,
    pub fide_id: Option<u64>,
    pub platform: Platform,
    /// Unique to this side of this game: all that is known of a player with no name.
    pub(crate) side_index: usize,
}

impl Player {
    pub(crate) fn of(
        tags: &Tags,
        side: Color,
        (platform, pool): (Platform, Pool),
        index: usize,
    ) -> Player {
        let read =
            |name| tags.get(name).and_then(|text| Some((rating(text)?, is_provisional(text))));
        let is_on_scale = |&(rating, _): &_| pool != Pool::Fide || rating >= LOWEST_FIDE_RATING;
        let tagged = || rating_tags(side).into_iter().filter_map(read).find(is_on_scale);
        let rated = read(low_rating_tag(side)).or_else(tagged);
        let change = tags.get(change_tag(side)).and_then(|text| text.parse::<i16>().ok());
        let is_moving = platform == Platform::Lichess
            && change.is_some_and(|change| change.unsigned_abs() >= PROVISIONAL_CHANGE);
        let name = tags.get(side_tag(side)).filter(|name| !name.is_empty());
        Player {
            name: name.unwrap_or("?").to_owned(),
            rating: rated.map(|(rating, _)| rating),
            provisional: rated.is_some_and(|(_, provisional)| provisional || is_moving),
            junior: tags.get(junior_tag(side)) == Some("1"),
            fide_id: fide_id(tags, side),
            platform,
            side_index: side_index(index, side),
        }
    }

    /// Changes the tags that say something else of this side.
    pub(crate) fn state_in(&self, tags: &mut Tags, side: Color, pool: Pool) {
        let tagged = Player::of(tags, side, (self.platform, pool), 0);
        if tagged.name != self.name {
            tags.set(&[side_tag(side)], Some(&self.name));
        }
        if (tagged.rating, tagged.provisional) != (self.rating, self.provisional) {
            let mark = if self.provisional { "?" } else { "" };
            let text = self.rating.map(|rating| format!("{rating}{mark}"));
            let is_low = pool == Pool::Fide && self.rating < Some(LOWEST_FIDE_RATING);
            tags.set(&rating_tags(side), text.as_ref());
            tags.set(&[low_rating_tag(side), change_tag(side)], text.filter(|_| is_low));
        }
        if tagged.fide_id != self.fide_id {
            tags.set(&fide_tags(side), self.fide_id);
        }
        if tagged.junior != self.junior {
            tags.set(&[junior_tag(side)], self.junior.then_some(1));
        }
        other_ratings::settle(tags, side);
    }

    /// Whether neither the name (`?`, `NN`, `Anonymous`) nor a FIDE ID tells who this is.
    pub fn is_anonymous(&self) -> bool {
        self.fide_id.is_none() && is_placeholder(&self.name)
    }
}

#[doc(hidden)]
pub fn is_placeholder(name: &str) -> bool {
    let placeholders = ["", "nn", "n n", "n/a", "anonymous", "unknown", "white", "black", "bye"];
    placeholders.contains(&fold_name(name).trim_matches(['?', '-', '*', ' ']))
}

pub(crate) fn side_index(index: usize, side: Color) -> usize {
    2 * index + side.fold_wb(0, 1)
}

/// The tag of a side's name, with which its other tags begin.
pub(crate) fn side_tag(side: Color) -> &'static str {
    side.fold_wb("White", "Black")
}

/// Keeps a rating that a user gave, and that would otherwise be taken for a grade.
fn low_rating_tag(side: Color) -> &'static str {
    side.fold_wb("KempelenWhiteElo", "KempelenBlackElo")
}

fn change_tag(side: Color) -> &'static str {
    side.fold_wb("WhiteRatingDiff", "BlackRatingDiff")
}

fn junior_tag(side: Color) -> &'static str {
    side.fold_wb("WhiteJunior", "BlackJunior")
}

pub(crate) fn is_provisional(rating: &str) -> bool {
    rating.contains(['?', 'P', 'p', '(', '~'])
}

pub(crate) fn rating_tags(side: Color) -> [&'static str; 2] {
    side.fold_wb(["WhiteElo", "WhiteRating"], ["BlackElo", "BlackRating"])
}

/// Reads `1500`, `1500?`, `(1500)`, `1500P12`, `1,500` and `1500.0`.
pub(crate) fn rating(text: &str) -> Option<u16> {
    let mut numbers = text.trim_start_matches(['(', '~']).split(|c: char| !c.is_ascii_digit());
    let first: u16 = numbers.next()?.parse().ok()?;
    let rating = match numbers.next() {
        Some(hundreds) if first < 10 && hundreds.len() == 3 => {
            first * 1000 + hundreds.parse::<u16>().ok()?
        }
        _ => first,
    };
    (100..=4500).contains(&rating).then_some(rating)
}

/// A name without the differences that make no second person: letter case, spacing, commas,
/// full stops, Unicode composition, and letters that are written either way, such as ё and е.
///
/// ```
/// use kempelen_games::fold_name;
///
/// assert_eq!(fold_name("ALDER,Ann "), fold_name("Alder, Ann"));
/// assert_eq!(fold_name("Ald*"), "ald*");
/// ```
pub fn fold_name(name: &str) -> String {
    let lower = if name.is_ascii() {
        name.to_ascii_lowercase()
    } else {
        // Going through upper case makes ß meet SS, and ς meet σ.
        name.nfkd()
            .flat_map(char::to_uppercase)
            .flat_map(char::to_lowercase)
            .nfc()
            .filter_map(usual_form)
            .collect()
    };
    let words = lower.split(|c| is_blank(c) || matches!(c, '\n' | ',' | '.'));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// One of the forms that a language's keyboards and writers use at will. None for optional marks.
fn usual_form(letter: char) -> Option<char> {
    Some(match letter {
        'ё' | 'ѐ' => 'е',
        'ș' => 'ş',
        'ț' => 'ţ',
        '’' | '‘' | 'ʼ' => '\'',
        'أ' | 'إ' | 'آ' => 'ا',
        'ی' | 'ى' => 'ي',
        'ک' => 'ك',
        'ة' => 'ه',
        // Stress marks, the dot of a lowered İ, Hebrew and Arabic vowel points, and the tatweel.
        '\u{301}' | '\u{307}' | '\u{5b0}'..='\u{5bc}' | '\u{64b}'..='\u{652}' | '\u{640}' => {
            return None;
        }
        _ => letter,
    })
}
