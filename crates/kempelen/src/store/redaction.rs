//! Takes an erased player out of other players' cases, in which they were an opponent or a witness.

use std::collections::BTreeSet;

use serde_json::Value;

use super::spellings::Spellings;

pub(super) struct Redactor<'a> {
    pub spellings: &'a Spellings,
    /// The IDs and the addresses of their games, which lead to their account.
    pub addresses: &'a BTreeSet<String>,
}

impl Redactor<'_> {
    /// Of every text in it.
    pub fn json(&self, value: &mut Value) {
        match value {
            Value::String(text) if self.addresses.contains(text) && !is_short(text) => text.clear(),
            Value::String(text) => self.text(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.json(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.json(field)),
            _ => {}
        }
    }

    pub fn text(&self, text: &mut String) {
        *text = text.split_inclusive('\n').map(|line| self.line(line)).collect();
    }

    fn line(&self, line: &str) -> String {
        let long = self.addresses.iter().filter(|own| !is_short(own));
        // The longest first, since an ID is a part of its address.
        let mut found = Vec::from_iter(long.filter(|own| line.contains(*own)));
        found.sort_by_key(|own| usize::MAX - own.len());
        let line = found.into_iter().fold(line.to_owned(), |line, own| line.replace(own, "?"));

        let (has_name, is_gap) =
            (self.spellings.may_occur_in(&line), |c: char| !c.is_alphanumeric() && c != '_');
        let words = line.split_inclusive(is_gap).map(|piece| {
            let word = piece.trim_end_matches(is_gap);
            let is_theirs = word.parse().is_ok_and(|id| self.spellings.ids.contains(&id))
                || has_name && !word.is_empty() && self.spellings.touch(word);
            if is_theirs { piece.replacen(word, "?", 1) } else { piece.into() }
        });
        words.collect()
    }
}

/// So short an ID may be any number on the page.
fn is_short(address: &str) -> bool {
    address.len() < 6
}
