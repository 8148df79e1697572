//! Which player a listed name means.

use std::collections::{BTreeSet, HashMap};

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::{Player, fold_name};

const TITLES: [&str; 9] = ["gm", "im", "fm", "cm", "wgm", "wim", "wfm", "wcm", "dr"];
/// Letters that are more than a base and an accent, or that are also written as two.
const LETTERS: [(char, &str, &str); 14] = [
    ('ä', "a", "ae"),
    ('ö', "o", "oe"),
    ('ü', "u", "ue"),
    ('å', "a", "aa"),
    ('ø', "o", "oe"),
    ('æ', "ae", "ae"),
    ('œ', "oe", "oe"),
    ('đ', "d", "dj"),
    ('ð', "d", "d"),
    ('þ', "th", "th"),
    ('ł', "l", "l"),
    ('ı', "i", "i"),
    ('\'', "", " "),
    ('’', "", " "),
];

/// A name and a FIDE ID, as some game gives them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NameAndId {
    pub name: String,
    pub fide_id: Option<u64>,
}

impl From<&Player> for NameAndId {
    fn from(player: &Player) -> Self {
        Self { name: player.name.clone(), fide_id: player.fide_id }
    }
}

/// How a row fits a player, from the surest way on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    FideId,
    Name,
    /// In any order, without accents or a title.
    Words,
    /// One of the two has an initial for a given name, or lacks a further name.
    Part,
}

/// The players' names, under each word that they have.
pub(super) struct NameIndex(HashMap<String, BTreeSet<(usize, NameForm)>>);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct NameForm {
    folded: String,
    /// Sorted.
    words: Vec<String>,
}

impl NameIndex {
    pub fn of(players: &[Vec<NameAndId>]) -> Self {
        let mut index = HashMap::<_, BTreeSet<_>>::new();
        for (player, spellings) in players.iter().enumerate() {
            for name in spellings.iter().flat_map(|spelling| NameForm::forms(&spelling.name)) {
                for word in name.keys() {
                    index.entry(word.clone()).or_default().insert((player, name.clone()));
                }
            }
        }
        Self(index)
    }

    /// The players whom a name fits, and how.
    pub fn fits(&self, text: &str) -> Vec<(Fit, usize)> {
        let mut fits = Vec::new();
        for name in NameForm::forms(text) {
            let near = name.keys().filter_map(|word| self.0.get(word)).flatten();
            fits.extend(near.filter_map(|(player, other)| Some((name.fit(other)?, *player))));
        }
        fits
    }
}

impl NameForm {
    /// With `ü` as `u`, and if that differs, as `ue`.
    fn forms(text: &str) -> Vec<NameForm> {
        let folded = fold_name(text);
        let form = |digraphs| {
            let mut words = transliterated(&folded, digraphs);
            if words.len() > 2 {
                words.retain(|word| !TITLES.contains(&word.as_str()));
            }
            words.sort();
            NameForm { folded: folded.clone(), words }
        };
        if is_plain(&folded) { vec![form(false)] } else { vec![form(false), form(true)] }
    }

    /// Any name that fits shares one of these.
    fn keys(&self) -> impl Iterator<Item = &String> {
        self.words.iter().filter(|word| !is_initial(word)).chain([&self.folded])
    }

    fn fit(&self, other: &NameForm) -> Option<Fit> {
        // In a username, every character counts.
        let are_names = [self, other].iter().all(|name| name.folded.contains(' '));
        if self.folded == other.folded {
            Some(Fit::Name)
        } else if are_names && self.words == other.words {
            Some(Fit::Words)
        } else {
            (are_names && (self.shortens(other) || other.shortens(self))).then_some(Fit::Part)
        }
    }

    fn shortens(&self, full: &NameForm) -> bool {
        let rest = || full.words.iter().filter(|word| !self.words.contains(word));
        let is_there = |word: &String| {
            full.words.contains(word) || is_initial(word) && rest().any(|it| it.starts_with(word))
        };
        self.words.len() > 1 && self.words.iter().all(is_there)
    }
}

/// Whether two names share no word.
pub(super) fn are_strangers(name: &str, other: &str) -> bool {
    let others = NameForm::forms(other);
    let is_shared = |word: &String| others.iter().any(|other| other.words.contains(word));
    !NameForm::forms(name).iter().any(|name| name.words.iter().any(is_shared))
}

/// Whether they are two people's names. A username or another script may be anyone's.
pub(super) fn are_two_people(name: &str, other: &str) -> bool {
    let is_latin_name =
        |text: &str| fold_name(text).contains(' ') && words(text).concat().is_ascii();
    let [own, others] = [name, other].map(crate::name::Name::new);
    is_latin_name(name) && is_latin_name(other) && !own.is_similar(&others)
}

fn is_initial(word: &str) -> bool {
    word.chars().count() == 1
}

fn is_plain(text: &str) -> bool {
    text.is_ascii() && !text.contains('\'')
}

/// The runs of letters and digits, in lower case and without accents.
pub(super) fn words(text: &str) -> Vec<String> {
    transliterated(&fold_name(text), false)
}

fn transliterated(folded: &str, digraphs: bool) -> Vec<String> {
    let mut bare = folded.to_owned();
    if !is_plain(folded) {
        for (letter, short, long) in LETTERS {
            bare = bare.replace(letter, if digraphs { long } else { short });
        }
        bare = bare.nfd().filter(|&c| !is_combining_mark(c)).collect();
    }
    let words = bare.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_owned).collect()
}
