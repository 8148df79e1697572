//! Compares the names of people, which no two sources spell alike.

use deunicode::deunicode_with_tofu;

use crate::{fold_name, other_ratings::BIRTH_YEARS};

const TITLES: [&str; 16] = [
    "gm", "im", "fm", "cm", "nm", "wgm", "wim", "wfm", "wcm", "wnm", "agm", "aim", "afm", "acm",
    "dr", "prof",
];
/// Titles that are also names, unless they are in capitals.
const TITLES_OR_NAMES: [&str; 2] = ["im", "aim"];
/// A text of more words or bytes is no person's name, and is compared only as a whole.
const MAX_WORDS: usize = 10;
const MAX_BYTES: usize = 200;

/// Years of birth this far apart may be a parent's and a child's. Nearer numbers are one rating.
const GENERATION: u16 = 18;

/// A name in words, without titles.
#[derive(Clone, Debug, Default)]
pub(crate) struct Name {
    words: Vec<NameWord>,
    /// What was added to the name, such as a club in brackets.
    addition: String,
    /// An addition that may be a rating or a year of birth.
    number: Option<u16>,
}

#[derive(Clone, Debug)]
struct NameWord {
    /// With `u` for `ü`.
    plain: String,
    /// With `ue` for `ü`.
    expanded: String,
    /// The same for all of `ü`, `ue` and `u`.
    key: String,
    /// Whether it stands before a comma.
    is_surname: bool,
}

impl Name {
    pub fn new(text: &str) -> Self {
        if text.len() > MAX_BYTES {
            return Self::default();
        }
        let (text, mut addition) = split_brackets(text);
        let (surname, given) = text.split_once(',').unwrap_or(("", &text));
        let mut words = Vec::new();
        for (part, is_surname) in [(surname, true), (given, false)] {
            let written: Vec<_> = part.split([' ', ',', '.']).filter(|w| !w.is_empty()).collect();
            let may_be_title = !is_surname || written.len() > 1;
            for word in written.into_iter().filter(|word| !(may_be_title && is_title(word))) {
                words.push((fold_name(word), is_surname));
            }
        }
        let is_number = |word: &str| word.len() > 2 && word.bytes().all(|b| b.is_ascii_digit());
        if words.len() > 2 {
            addition.extend(words.pop_if(|(word, _)| is_number(word)).map(|(word, _)| word));
        }
        // In a user name, a hyphen parts no words.
        let is_user_name = words.len() == 1;
        let words = words.iter().flat_map(|(word, is_surname)| {
            let parts = word.split(move |c| !is_user_name && matches!(c, '-' | '–' | '‐' | ' '));
            parts.map(|part| NameWord::new(part, *is_surname)).filter(|word| !word.plain.is_empty())
        });
        let words: Vec<_> = words.collect();
        let number = addition.parse().ok().filter(|number| BIRTH_YEARS.contains(number));
        if number.is_some() {
            addition.clear();
        }
        if words.len() > MAX_WORDS { Self::default() } else { Self { words, addition, number } }
    }

    /// Whether the numbers added to these names can be one player's rating over time.
    pub fn share_a_rating<'a>(names: impl IntoIterator<Item = &'a Self>) -> bool {
        let mut numbers = Vec::from_iter(names.into_iter().filter_map(|name| name.number));
        numbers.sort_unstable();
        numbers.dedup();
        // Three namesakes are far rarer than three ratings.
        !matches!(numbers[..], [low, high] if high - low >= GENERATION)
    }

    /// Whether it has several words. A single word may be a user name, in which each letter counts.
    pub fn is_personal(&self) -> bool {
        self.words.len() > 1 && self.whole_words().next().is_some()
    }

    pub fn has_initials(&self) -> bool {
        self.words.iter().any(NameWord::is_initial)
    }

    /// The number of letters.
    pub fn length(&self) -> usize {
        self.words.iter().map(|word| word.key.len()).sum()
    }

    /// Equal for all names that are [the same](Self::is_same).
    pub fn key(&self) -> String {
        let mut keys: Vec<_> = self.words.iter().map(|word| word.key.as_str()).collect();
        keys.sort_unstable();
        keys.join(" ")
    }

    /// Each whole word with the initial of another. A name shares one with its abbreviations.
    pub fn blocking_keys(&self) -> Vec<String> {
        let mut keys = Vec::new();
        for (i, word) in self.words.iter().enumerate().filter(|(_, word)| !word.is_initial()) {
            let others = self.words.iter().enumerate().filter(|&(j, _)| j != i);
            keys.extend(others.map(|(_, other)| format!("{} {}", word.key, &other.key[..1])));
        }
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    /// Whether they differ only in accents and their transliterations, order and titles.
    pub fn is_same(&self, other: &Self) -> bool {
        self.is_same_but_for_number(other) && Self::share_a_rating([self, other])
    }

    pub fn is_same_but_for_number(&self, other: &Self) -> bool {
        self.is_personal()
            && self.words.len() == other.words.len()
            && !self.contradicts(other)
            && self.pairs_with(other, NameWord::is_same)
    }

    /// Whether this is the other name with initials for given names.
    pub fn abbreviates(&self, full: &Self) -> bool {
        let stands_for = |own: &NameWord, other: &NameWord| {
            own.is_same(other)
                || own.is_initial() && !other.is_surname && other.plain.starts_with(&own.plain)
        };
        self.is_personal()
            && self.has_initials()
            && self.whole_words().count() < full.whole_words().count()
            && !self.contradicts(full)
            && Self::share_a_rating([self, full])
            && full.surname().all(|word| self.words.iter().any(|own| own.is_same(word)))
            && self.pairs_with(full, stands_for)
    }

    /// Whether both mark their surnames, or both have additions, and these differ. The first words
    /// of a surname may follow the given name, as in "Berg, Jan van der".
    pub fn contradicts(&self, other: &Self) -> bool {
        let [own, others] =
            [self, other].map(|name| Vec::from_iter(name.surname().map(|w| &w.key)));
        let [added, other_added] = [self, other].map(|name| &name.addition);
        !own.ends_with(&others) && !others.ends_with(&own)
            || !added.is_empty() && !other_added.is_empty() && added != other_added
    }

    /// Whether they may be one name, allowing for typing errors and for words that are left out.
    pub fn is_similar(&self, other: &Self) -> bool {
        let run_together = |name: &Self| String::from_iter(name.words.iter().map(|w| &*w.key));
        let shares_word =
            self.whole_words().any(|own| other.whole_words().any(|word| own.is_similar(word)));
        let all_pair = || {
            self.pairs_with(other, NameWord::is_similar)
                || other.pairs_with(self, NameWord::is_similar)
        };
        shares_word && all_pair() || self.length() > 0 && run_together(self) == run_together(other)
    }

    /// The name as wildcards see it: in both transliterations, and beginning with each word.
    pub fn spellings(&self, in_any_order: bool) -> Vec<String> {
        let forms: [fn(&NameWord) -> &str; 2] = [|word| &word.plain, |word| &word.expanded];
        let starts = 0..if in_any_order { self.words.len() } else { 1 };
        let spell = |start: usize, form: fn(&NameWord) -> &str| {
            let (first, last) = self.words.split_at(start);
            Vec::from_iter(last.iter().chain(first).map(form)).join(" ")
        };
        starts.flat_map(|start| forms.map(|form| spell(start, form))).collect()
    }

    fn whole_words(&self) -> impl Iterator<Item = &NameWord> {
        self.words.iter().filter(|word| !word.is_initial())
    }

    fn surname(&self) -> impl Iterator<Item = &NameWord> {
        self.words.iter().filter(|word| word.is_surname)
    }

    /// Whether each word fits a different word of the other name. Whole words choose first.
    fn pairs_with(&self, other: &Self, fits: impl Fn(&NameWord, &NameWord) -> bool) -> bool {
        let mut free: Vec<_> = other.words.iter().collect();
        let initials = self.words.iter().filter(|word| word.is_initial());
        self.whole_words().chain(initials).all(|own| {
            let exact = free.iter().position(|word| own.is_same(word));
            let place = exact.or_else(|| free.iter().position(|word| fits(own, word)));
            place.map(|place| free.remove(place)).is_some()
        })
    }
}

impl NameWord {
    fn new(folded: &str, is_surname: bool) -> Self {
        let plain = to_ascii(folded);
        let expanded = if folded.is_ascii() {
            plain.clone()
        } else {
            let umlauts = [('ä', "ae"), ('ö', "oe"), ('ø', "oe"), ('ü', "ue"), ('å', "aa")];
            let expand = |text: String, (from, to): (char, &str)| text.replace(from, to);
            to_ascii(&umlauts.into_iter().fold(folded.replace('đ', "dj"), expand))
        };
        let digraphs = [("ae", "a"), ("oe", "o"), ("ue", "u"), ("aa", "a"), ("dj", "d")];
        let key = digraphs.iter().fold(plain.clone(), |text, (from, to)| text.replace(from, to));
        Self { plain, expanded, key, is_surname }
    }

    fn is_initial(&self) -> bool {
        matches!(self.plain.as_bytes(), [b'a'..=b'z'])
    }

    fn is_same(&self, other: &Self) -> bool {
        // Mueller is Muller, but Yue is not Yu, and Michael is not Michal.
        let contract = |word: &Self| word.plain.replace("oe", "o").replace("ue", "u");
        self.key == other.key
            && (self.plain == other.plain
                || self.expanded == other.expanded
                || self.key.len() > 4 && contract(self) == contract(other))
    }

    fn is_similar(&self, other: &Self) -> bool {
        let (own, other) = (&self.key, &other.key);
        if [own, other].iter().any(|key| key.contains(|c: char| c.is_ascii_digit())) {
            return own == other;
        }
        own.starts_with(other)
            || other.starts_with(own)
            || own.len().max(other.len()) > 4
                && strsim::normalized_damerau_levenshtein(own, other) > 0.65
    }
}

/// Whether two names differ only in accents, order and titles, or in what one of them adds in brackets.
///
/// ```
/// assert!(kempelen_games::is_same_name("Müller, Ann (ENG)", "Ann Mueller"));
/// assert!(!kempelen_games::is_same_name("Lee, Kim (1960)", "Lee, Kim (2001)"));
/// ```
pub fn is_same_name(one: &str, other: &str) -> bool {
    Name::new(one).is_same(&Name::new(other))
}

/// The words of a name in each transliteration, for a search that knows no others.
///
/// ```
/// assert_eq!(kempelen_games::search_terms("Jörg"), ["joerg", "jorg"]);
/// ```
pub fn search_terms(name: &str) -> Vec<String> {
    let words = Name::new(name).words.into_iter();
    let mut terms = Vec::from_iter(words.flat_map(|word| [word.plain, word.expanded, word.key]));
    terms.sort_unstable();
    terms.dedup();
    terms
}

/// The letters and digits of a word in the Latin alphabet, and the wildcard `*`.
pub(crate) fn to_ascii(word: &str) -> String {
    let latin = deunicode_with_tofu(word, "").to_ascii_lowercase();
    latin.chars().filter(|&c| c.is_ascii_alphanumeric() || c == '*').collect()
}

pub(crate) fn is_title(word: &str) -> bool {
    let is_among = |titles: &[&str]| titles.iter().any(|title| title.eq_ignore_ascii_case(word));
    is_among(&TITLES) && !(is_among(&TITLES_OR_NAMES) && word.contains(char::is_lowercase))
}

/// The text outside brackets, and what they add. "Jr" and "Sr" are part of the name.
fn split_brackets(text: &str) -> (String, String) {
    let (mut outside, mut addition) = (String::new(), String::new());
    for (i, part) in text.split(['(', ')', '[', ']']).enumerate() {
        let is_generation = || {
            ["jr", "sr", "jun", "sen", "junior", "senior", "ii", "iii"].contains(&&*fold_name(part))
        };
        if i % 2 == 0 || is_generation() {
            outside.extend(part.chars().map(|c| if c.is_whitespace() { ' ' } else { c }));
            outside.push(' ');
        } else if !is_title(part) {
            addition += &fold_name(part);
        }
    }
    (outside, addition)
}

/// A total order on spellings, so that the choice does not depend on the order of the games.
pub(crate) fn tidiness(text: &str) -> impl Ord + use<'_> {
    let is_readable = !crate::is_placeholder(text) && !text.contains(char::REPLACEMENT_CHARACTER);
    let is_bare = !text.contains(['(', '[']) && !text.split([' ', ',', '.']).any(is_title);
    let mixed_case = text.contains(char::is_lowercase) && text.starts_with(char::is_uppercase);
    let well_spaced = !text.contains("  ") && !text.contains(" ,");
    let whole_words = Name::new(text).whole_words().count();
    let form = (is_bare, mixed_case, well_spaced, text.contains(", "), !text.is_ascii());
    (is_readable, whole_words.min(2), form, fold_name(text).len(), text)
}
