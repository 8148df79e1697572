//! Finds one person's name in any text.

use std::collections::BTreeSet;

use kempelen_games::{Platform, Selection, fold_name, is_placeholder, search_terms};
use strsim::damerau_levenshtein;

use super::correction::Label;

/// In shorter words, one letter makes another name.
const FEWEST_LETTERS_FOR_A_SLIP: usize = 4;

/// All that one person was called.
#[derive(Clone, Default)]
pub(crate) struct Spellings {
    names: Vec<Spelling>,
    ids: BTreeSet<u64>,
    /// The folded names of other people that are like theirs.
    pub(super) spared: BTreeSet<String>,
}

#[derive(Clone)]
struct Spelling {
    selection: Option<Selection>,
    folded: String,
    /// Each in all its transliterations, and without initials.
    words: Vec<Vec<String>>,
    /// Whether it is a person's name and not a user name, in which each letter counts.
    is_personal: bool,
}

impl Spellings {
    pub(super) fn of<'a>(labels: impl IntoIterator<Item = &'a Label>) -> Spellings {
        let mut all = Spellings::default();
        for Label { name, fide_id, platform } in labels {
            all.ids.extend(fide_id);
            let (folded, words) = (fold_name(name), words(name));
            if !is_placeholder(name) && all.names.iter().all(|own| own.folded != folded) {
                let is_personal = *platform == Platform::Other && folded.contains(' ');
                let selection =
                    (is_personal && !name.contains('*')).then(|| Selection::matching([name]));
                all.names.push(Spelling { selection, folded, words, is_personal });
            }
        }
        all
    }

    /// Whether a player's name and ID may be theirs. With another ID, it is a namesake.
    pub(super) fn fit(&self, name: &str, fide_id: Option<u64>) -> bool {
        match fide_id.filter(|_| !self.ids.is_empty()) {
            Some(id) => self.ids.contains(&id),
            None => {
                let (folded, words) = (fold_name(name), words(name).concat());
                self.names.iter().any(|own| {
                    own.folded == folded
                        || own.selection.as_ref().is_some_and(|own| own.includes(name))
                        || own.is_personal && own.words.len() > 1 && own.is_among(&words)
                })
            }
        }
    }

    /// Whether a text has their whole name or their ID.
    pub fn occur_in(&self, text: &str) -> bool {
        if self.spared.contains(&fold_name(text)) {
            return false;
        }
        let words = words(text).concat();
        // "Alder, A." would leave only a surname to look for.
        let is_whole = |own: &&Spelling| !own.is_personal || own.words.len() > 1;
        self.names.iter().filter(is_whole).any(|own| own.is_among(&words))
            || self.ids.iter().any(|id| text.trim() == id.to_string())
            || self.fit(text, None)
    }

    /// Whether a text has any word of their name, which may be chance.
    pub fn touch(&self, text: &str) -> bool {
        let words = words(text).concat();
        let mut own = self.names.iter().flat_map(|own| &own.words).flatten();
        own.any(|word| words.contains(word))
            || self.ids.iter().any(|id| words.contains(&id.to_string()))
    }
}

impl Spelling {
    /// A personal name may have one slip of the keys.
    fn is_among(&self, words: &[String]) -> bool {
        let is_slip = |own: &String, word: &String| {
            own.len().max(word.len()) >= FEWEST_LETTERS_FOR_A_SLIP
                && damerau_levenshtein(own, word) == 1
        };
        let missing =
            self.words.iter().filter(|forms| !forms.iter().any(|own| words.contains(own)));
        match Vec::from_iter(missing)[..] {
            [] => !self.words.is_empty(),
            [forms] => {
                self.is_personal
                    && forms.iter().any(|own| words.iter().any(|word| is_slip(own, word)))
            }
            _ => false,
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
