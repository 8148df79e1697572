//! PGN's tokens. The lexer is ours, because `pgn-reader` silently drops what it cannot parse.

use shakmaty::Outcome;

use crate::{
    outcome,
    tags::{self, is_blank},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PgnToken<'a> {
    /// A name, and a value that is still escaped.
    Tag(&'a str, &'a str),
    Comment(&'a str),
    /// From a `;` to the end of its line.
    LineComment(&'a str),
    /// A `{` without its `}`. It reaches to the next game.
    UnclosedComment,
    Open,
    Close,
    Number(u32),
    Result(Outcome),
    /// A move, a sign, or anything else.
    Word(&'a str),
}

#[derive(Clone, Copy)]
pub(crate) struct Lexeme<'a> {
    pub token: PgnToken<'a>,
    pub at: usize,
    pub after_empty_line: bool,
}

pub(crate) struct Lexer<'a> {
    text: &'a str,
    pub at: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    /// Goes to the end of the line that `from` is on, or to a tag on it.
    pub fn skip_line(&mut self, from: usize) {
        let bytes = &self.text.as_bytes()[from..];
        let mut stops = memchr::memchr2_iter(b'\n', b'[', bytes).map(|i| from + i);
        let stop = stops.find(|&i| {
            self.text.as_bytes()[i] == b'\n' || tags::opening(&self.text[i..], true).is_some()
        });
        self.at = stop.unwrap_or(self.text.len());
    }

    /// Among moves, `[White resigns]` is a remark and no tag.
    fn may_start_tag(&self) -> bool {
        let before = self.text[..self.at].trim_end_matches(is_blank);
        before.is_empty() || before.ends_with(['\n', ']'])
    }

    /// Skips what means nothing, and counts the line ends in it.
    fn skip_spacing(&mut self) -> usize {
        let mut line_ends = 0;
        while let Some(c) = self.text[self.at..].chars().next() {
            self.at += match c {
                ' ' | ',' => 1,
                '\n' => {
                    line_ends += 1;
                    1
                }
                '%' if line_ends > 0 || self.at == 0 => line(&self.text[self.at..]).len(),
                '$' => 1 + digits(&self.text[self.at + 1..]),
                '.' | '…' => c.len_utf8(),
                _ if !c.is_ascii_graphic() && is_blank(c) => c.len_utf8(),
                _ => break,
            };
        }
        line_ends
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Lexeme<'a>;

    fn next(&mut self) -> Option<Lexeme<'a>> {
        let after_empty_line = self.skip_spacing() > 1;
        let (at, text) = (self.at, &self.text[self.at..]);
        let (token, length) = match text.as_bytes().first()? {
            b'a'..=b'z' | b'A'..=b'Z' => word(text),
            b'{' => comment(text),
            b';' => (PgnToken::LineComment(&line(text)[1..]), line(text).len()),
            b'(' => (PgnToken::Open, 1),
            b')' | b']' => (PgnToken::Close, 1),
            b'*' => (PgnToken::Result(Outcome::Unknown), 1),
            // Printed games put variations in square brackets.
            b'[' => tags::opening(text, !self.may_start_tag()).map_or(
                (PgnToken::Open, 1),
                |(name, rest)| {
                    let (value, rest) = tags::value(rest);
                    (PgnToken::Tag(name, value), text.len() - rest.len())
                },
            ),
            _ => number_or_result(text),
        };
        self.at += length;
        Some(Lexeme { token, at, after_empty_line })
    }
}

fn line(text: &str) -> &str {
    &text[..memchr::memchr(b'\n', text.as_bytes()).unwrap_or(text.len())]
}

fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

fn number_or_result(text: &str) -> (PgnToken<'_>, usize) {
    let length = digits(text);
    let number = text[..length].parse().ok().filter(|&n| n > 0);
    let is_plain_number = number.is_some() && text[length..].starts_with('.');
    if !is_plain_number && let Some((outcome, length)) = outcome::leading(text) {
        return (PgnToken::Result(outcome), length);
    }
    number.map_or_else(|| word(text), |number| (PgnToken::Number(number), length))
}

fn word(text: &str) -> (PgnToken<'_>, usize) {
    let mut previous = ' ';
    let mut end = text
        .find(|c: char| {
            let first = std::mem::replace(&mut previous, c);
            match c {
                'a'..='z' | 'A'..='Z' => false,
                '0'..='9' => matches!(first, '#' | '+' | '!' | '?'),
                _ if first == ' ' => false,
                '{' | '}' | '(' | ')' | '[' | ']' | ';' | ',' | '$' | '*' | '\n' | ' ' => true,
                _ => is_blank(c),
            }
        })
        .unwrap_or(text.len());
    if let [.., b'1' | b'8' | b'='] = text.as_bytes()[..end]
        && let [b'(', b'A'..=b'Z' | b'q' | b'r' | b'b' | b'n', b')', ..] = text.as_bytes()[end..]
    {
        end += "(Q)".len();
    }
    (PgnToken::Word(&text[..end]), end)
}

/// A comment may quote a game, but one that was left open must not swallow the next game.
fn comment(text: &str) -> (PgnToken<'_>, usize) {
    let bytes = text.as_bytes();
    let mut closes = None;
    for at in memchr::memchr3_iter(b'}', b'[', b'\n', bytes) {
        let (before, after) = text.split_at(at);
        if bytes[at] == b'}' {
            return (PgnToken::Comment(&before[1..]), at + 1);
        }
        let is_tag = !after.starts_with("[%") && tags::opening(after, true).is_some();
        if is_tag || after.starts_with("\n\n1.") {
            let closes = *closes.get_or_insert_with(|| {
                memchr::memchr2(b'{', b'}', after.as_bytes()).is_some_and(|i| bytes[at + i] == b'}')
            });
            let follows_result =
                ["1-0", "0-1", "1/2", "*"].iter().any(|result| before.trim_end().ends_with(result));
            let is_next_game =
                if closes { is_tag && follows_result } else { is_tag || follows_result };
            if is_next_game {
                return (PgnToken::UnclosedComment, at);
            }
        }
    }
    (PgnToken::UnclosedComment, text.len())
}
