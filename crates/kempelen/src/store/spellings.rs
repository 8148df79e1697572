//! Finds one person's name in any text.

use std::{collections::BTreeSet, slice::from_ref};

use kempelen_games::{Platform, Selection, fold_name, is_placeholder, is_same_name, search_terms};
use strsim::damerau_levenshtein;

use super::correction::Label;

/// In shorter words, one letter makes another name.
const FEWEST_LETTERS_FOR_A_SLIP: usize = 4;

/// All that one person was called.
#[derive(Default)]
pub(crate) struct Spellings {
    names: Vec<FoldedLabel>,
    pub(super) ids: BTreeSet<u64>,
    /// Those of other people with similar names, to whom a text may also belong.
    pub(super) others: Option<Box<Spellings>>,
}

struct FoldedLabel {
    label: Label,
    text: FoldedText,
    /// `None` for a user name, in which each letter counts.
    personal: Option<Selection>,
}

struct FoldedText {
    written: String,
    folded: String,
    /// Each in all its transliterations, and without initials and titles.
    words: Vec<Vec<String>>,
}

/// How a text has a name, from the loosest way on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    /// With its words apart, or with words for its initials.
    Loose,
    Slip,
    /// With initials, or as one of its words.
    Short,
    /// Whole, but among other words.
    Within,
    /// But for accents, order, titles and spaces.
    Same,
}

impl Spellings {
    pub(super) fn of<'a>(labels: impl IntoIterator<Item = &'a Label>) -> Spellings {
        let mut all = Spellings::default();
        for label @ Label { name, fide_id, platform } in labels {
            all.ids.extend(fide_id);
            if !is_placeholder(name) {
                let text = FoldedText::new(name);
                let is_personal = *platform == Platform::Other
                    && text.folded.contains(' ')
                    && !name.contains('*');
                let personal = is_personal.then(|| Selection::matching([name]));
                all.names.push(FoldedLabel { label: label.clone(), text, personal });
            }
        }
        all
    }

    /// Whether a player's name and ID are surely theirs. With another ID, it may be a namesake.
    pub(super) fn fit(&self, label: &Label) -> bool {
        let (name, others) = (&label.name, self.others.as_deref());
        let is_taken = || others.is_some_and(|others| others.include(label));
        match label.fide_id {
            None => self.include(label) && !is_taken(),
            Some(id) if !self.ids.contains(&id) => false,
            Some(id) if is_placeholder(name) => others.is_none_or(|own| !own.ids.contains(&id)),
            // A name may change, but one that has nothing of theirs tells of a mistyped ID.
            Some(_) => self.include(label) || self.touch(name) && !is_taken(),
        }
    }

    /// Whether a text surely has their whole name, or is their ID.
    pub fn occur_in(&self, text: &str) -> bool {
        let others = self.others.as_deref();
        if let Ok(id) = text.trim().parse() {
            return self.ids.contains(&id) && others.is_none_or(|own| !own.ids.contains(&id));
        }
        let text = FoldedText::new(text);
        let has =
            |text: &FoldedText, name: &FoldedLabel| name.likeness(text) >= Some(Likeness::Within);
        self.names.iter().filter(|own| own.is_distinctive() && has(&text, own)).any(|own| {
            let mut others = others.iter().flat_map(|others| &others.names);
            !others.any(|other| has(&other.text, own) && has(&text, other))
        })
    }

    /// Whether a text has something like their name, which is no nearer to another person's.
    pub fn may_occur_in(&self, text: &str) -> bool {
        let others = || self.others.as_ref().and_then(|others| others.likeness(text));
        self.occur_in(text) || self.likeness(text).is_some_and(|own| Some(own) >= others())
    }

    /// Whether a text has any word of their name, which may be chance.
    pub fn touch(&self, text: &str) -> bool {
        let text = FoldedText::new(text);
        let words = text.words.concat();
        let mut own = self.names.iter().flat_map(|own| &own.text.words).flatten();
        own.any(|word| words.contains(word))
            || self.ids.iter().any(|id| words.contains(&id.to_string()))
            || self.names.iter().any(|own| own.likeness(&text).is_some())
    }

    pub(super) fn likeness(&self, text: &str) -> Option<Likeness> {
        let text = FoldedText::new(text);
        self.names.iter().filter_map(|own| own.likeness(&text)).max()
    }

    /// Whether another person's name is as near to this label as theirs is.
    pub(super) fn have_rival_for(&self, label: &Label) -> bool {
        let (text, own) = (FoldedText::new(&label.name), self.likeness(&label.name));
        let is_itself = |other: &Label| {
            other.folded() == label.folded()
                || other.fide_id.is_some() && other.fide_id == label.fide_id
        };
        let mut others = self.others.iter().flat_map(|others| &others.names);
        others.any(|other| other.likeness(&text) >= own && !is_itself(&other.label))
    }

    /// The same user name on another site is another account.
    fn include(&self, label: &Label) -> bool {
        let text = FoldedText::new(&label.name);
        let mut names = self.names.iter().filter(|own| own.label.platform == label.platform);
        names.any(|own| match own.personal {
            // A club or a year in brackets makes no other person, unless both names have one.
            Some(_) => {
                own.likeness(&text) == Some(Likeness::Same)
                    || is_same_name(&own.label.name, &label.name)
            }
            None => own.label.folded().name == label.folded().name,
        })
    }
}

impl FoldedLabel {
    /// A user name of letters alone, such as "Blitz", may be just a word.
    fn is_distinctive(&self) -> bool {
        self.personal.is_some() || self.text.folded.contains(|c: char| c == '_' || c.is_numeric())
    }

    fn likeness(&self, text: &FoldedText) -> Option<Likeness> {
        let (own, words) = (&self.text.words, &text.words);
        if text.folded == self.text.folded {
            return Some(Likeness::Same);
        }
        let Some(name) = &self.personal else {
            return text.has_user_name(&self.text.folded).then_some(Likeness::Within);
        };
        let lacks = |words: &[Vec<String>], forms: &[String]| {
            !words.iter().flatten().any(|word| forms.contains(word))
        };
        let is_slip = |own: &String, word: &String| {
            own.len().max(word.len()) >= FEWEST_LETTERS_FOR_A_SLIP
                && damerau_levenshtein(own, word) == 1
        };
        let missing = Vec::from_iter(own.iter().filter(|forms| lacks(words, forms)));
        // "Alder, A." would leave only a surname to look for.
        let is_whole = own.len() > 1;
        let is_run_together = |word: &Vec<String>| {
            let from = |start| own[start..].iter().chain(&own[..start]).map(|own| own[0].as_str());
            is_whole && (0..own.len()).any(|start| word.contains(&from(start).collect()))
        };
        let is_in_a_row = |row: &[Vec<String>]| own.iter().all(|forms| !lacks(row, forms));
        let fits = name.includes(&text.written);
        if fits && words.len() == own.len() || words.len() == 1 && is_run_together(&words[0]) {
            Some(Likeness::Same)
        } else if is_whole && words.windows(own.len()).any(is_in_a_row)
            || words.iter().any(is_run_together)
        {
            Some(Likeness::Within)
        } else if fits && words.len() < own.len() || !lacks(own, from_ref(&text.folded)) {
            Some(Likeness::Short)
        } else if let ([forms], true) = (&missing[..], is_whole)
            && forms.iter().any(|own| words.iter().flatten().any(|word| is_slip(own, word)))
        {
            Some(Likeness::Slip)
        } else {
            (fits || is_whole && missing.is_empty()).then_some(Likeness::Loose)
        }
    }
}

impl FoldedText {
    fn new(written: &str) -> FoldedText {
        let folded = fold_name(written);
        let is_title = |word: &str| word.len() < 5 && search_terms(&word.to_uppercase()).is_empty();
        let words = folded.split(|c: char| !c.is_alphanumeric());
        let words = words.filter(|word| word.len() > 1);
        let forms =
            |word: &str| Vec::from_iter(search_terms(word).into_iter().chain([word.to_owned()]));
        let words = words.filter(|word| !is_title(word)).map(forms).collect();
        FoldedText { written: written.into(), folded, words }
    }

    fn has_user_name(&self, name: &str) -> bool {
        let goes_on = |c: char| c.is_alphanumeric() || c == '_';
        self.folded.match_indices(name).any(|(start, _)| {
            !self.folded[..start].ends_with(goes_on)
                && !self.folded[start + name.len()..].starts_with(goes_on)
        })
    }
}
