//! Free text in tags and headings, and lists of words with spaces between them.

use crate::name::to_ascii;

/// The runs of letters and the runs of digits, in lower case and in the Latin alphabet.
pub(crate) fn latin_words(text: &str) -> Vec<String> {
    let letters = Vec::from_iter(crate::fold_name(text).chars());
    let runs = letters.chunk_by(|a, b| {
        (a.is_alphabetic(), a.is_ascii_digit()) == (b.is_alphabetic(), b.is_ascii_digit())
    });
    runs.filter(|run| run[0].is_alphanumeric())
        .map(|run| to_ascii(&String::from_iter(run)))
        .collect()
}

pub(crate) fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

/// Whether any word of the list is a part of the text.
pub(crate) fn has_stem(list: &str, text: &str) -> bool {
    list.split(' ').any(|stem| text.contains(stem))
}
