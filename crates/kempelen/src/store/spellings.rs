//! Finds one person's name in any text.

use std::collections::BTreeSet;

use kempelen_games::{Platform, Selection, fold_name, is_placeholder, search_terms};
use strsim::damerau_levenshtein;

use super::correction::Label;

/// In shorter words, one letter makes another name.
const FEWEST_LETTERS_FOR_A_SLIP: usize = 4;

/// All that one person was called.
#[derive(Default)]
pub(crate) struct Spellings {
    names: Vec<Spelling>,
    ids: BTreeSet<u64>,
    /// Those of other people with similar names. A text that is nearer to them is theirs.
    pub(super) others: Option<Box<Spellings>>,
}

struct Spelling {
    folded: String,
    /// Each in all its transliterations, and without initials.
    words: Vec<Vec<String>>,
    /// `None` for a user name, in which each letter counts.
    personal: Option<Selection>,
}

/// How a text has a name, from the loosest way on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Slip,
    Initials,
    Words,
    Same,
}

impl Spellings {
    pub(super) fn of<'a>(labels: impl IntoIterator<Item = &'a Label>) -> Spellings {
        let mut all = Spellings::default();
        for Label { name, fide_id, platform } in labels {
            all.ids.extend(fide_id);
            let folded = fold_name(name);
            if !is_placeholder(name) && all.names.iter().all(|own| own.folded != folded) {
                let is_personal =
                    *platform == Platform::Other && folded.contains(' ') && !name.contains('*');
                let personal = is_personal.then(|| Selection::matching([name]));
                all.names.push(Spelling { folded, words: words(name), personal });
            }
        }
        all
    }

    /// Whether a player's name and ID may be theirs. With another ID, it is a namesake.
    pub(super) fn fit(&self, name: &str, fide_id: Option<u64>) -> bool {
        let is_taken =
            |id: &u64| !self.ids.is_empty() || self.others.iter().any(|own| own.ids.contains(id));
        match fide_id.filter(is_taken) {
            Some(id) => self.ids.contains(&id),
            None => self.is_nearest(name, true),
        }
    }

    /// Whether a text has their whole name, or is their ID.
    pub fn occur_in(&self, text: &str) -> bool {
        text.trim().parse().is_ok_and(|id| self.ids.contains(&id)) || self.is_nearest(text, false)
    }

    /// Whether a text has any word of their name, which may be chance.
    pub(super) fn touch(&self, text: &str) -> bool {
        let words = words(text).concat();
        let mut own = self.names.iter().flat_map(|own| &own.words).flatten();
        own.any(|word| words.contains(word))
            || self.ids.iter().any(|id| words.contains(&id.to_string()))
    }

    fn is_nearest(&self, text: &str, is_name: bool) -> bool {
        let words = words(text).concat();
        let likeness = |all: &Spellings| {
            all.names.iter().filter_map(|own| own.likeness(text, &words, is_name)).max()
        };
        likeness(self).is_some_and(|own| Some(own) >= self.others.as_deref().and_then(likeness))
    }
}

impl Spelling {
    /// A user name may be a word in a text, but is no part of another player's name.
    fn likeness(&self, text: &str, words: &[String], is_name: bool) -> Option<Likeness> {
        // "Alder, A." would leave only a surname to look for.
        let is_whole = if self.personal.is_some() {
            self.words.len() > 1
        } else {
            !is_name && !self.words.is_empty()
        };
        let is_slip = |own: &String, word: &String| {
            own.len().max(word.len()) >= FEWEST_LETTERS_FOR_A_SLIP
                && damerau_levenshtein(own, word) == 1
        };
        let missing =
            self.words.iter().filter(|forms| !forms.iter().any(|own| words.contains(own)));
        match (&Vec::from_iter(missing)[..], &self.personal) {
            _ if fold_name(text) == self.folded => Some(Likeness::Same),
            ([], _) if is_whole => Some(Likeness::Words),
            (_, Some(name)) if name.includes(text) => Some(Likeness::Initials),
            ([forms], Some(_)) if is_whole => forms
                .iter()
                .any(|own| words.iter().any(|word| is_slip(own, word)))
                .then_some(Likeness::Slip),
            _ => None,
        }
    }
}

fn words(text: &str) -> Vec<Vec<String>> {
    let folded = fold_name(text);
    let words = folded.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 1);
    let forms =
        |word: &str| Vec::from_iter(search_terms(word).into_iter().chain([word.to_owned()]));
    words.map(forms).collect()
}
