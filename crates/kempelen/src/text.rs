//! Small pieces of text for people.

use std::borrow::Cow;

use kempelen_games::is_direction_mark;
use sha2::{Digest, Sha256};

/// Text from a file, without the control and direction characters that could steer a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |c: char| c.is_control() || is_direction_mark(c);
    if text.contains(steers) { text.replace(steers, "\u{fffd}").into() } else { text.into() }
}

/// Such as `1 game` or `2 games`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first of some names, and how many more there are.
pub(crate) fn first_names(names: &[String], most: usize) -> String {
    match names.split_at(names.len().min(most)) {
        (all, []) => all.join("; "),
        (first, rest) => format!("{} and {} more", first.join("; "), rest.len()),
    }
}

/// The end of a message about a name that fits nothing.
pub(crate) fn near_names(names: &[String]) -> String {
    match names {
        [] => String::new(),
        _ => format!(" (did you mean \"{}\"?)", names.join("\" or \"")),
    }
}

/// Quoted for a POSIX shell, so that a name stays a name. Windows reads it too, unless a word has a
/// sign that acts within double quotes.
pub fn command_line<'a>(words: impl IntoIterator<Item = &'a String>) -> String {
    let quoter = shlex::Quoter::new().allow_nul(true);
    let quoted = |word: &'a String| match quoter.quote(word).expect("only a nul is refused") {
        quoted if quoted == **word || word.contains(['"', '$', '`', '\\', '!', '%', '\n']) => {
            quoted
        }
        _ if word.chars().all(|c| c.is_ascii_alphanumeric() || "-=".contains(c))
            && !word.is_empty() =>
        {
            word.into()
        }
        _ => format!("\"{word}\"").into(),
    };
    Vec::from_iter(words.into_iter().map(quoted)).join(" ")
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// Lines of at most 100 columns, of which all but the first start with `indent`.
pub(crate) fn wrapped(text: &str, indent: &str) -> Vec<String> {
    let options = textwrap::Options::new(100).subsequent_indent(indent).break_words(false);
    textwrap::wrap(text, options).into_iter().map(Cow::into_owned).collect()
}
