//! Cuts one game out of the text, without looking at a board.

use shakmaty::Outcome;

use crate::{
    clock,
    lexer::{Lexeme, Lexer, PgnToken},
    remark::{Remark, excerpt},
    spelling,
    tags::{MAX_TAG, Tags},
    word::Word,
};

const MAX_TAGS: usize = 500;
/// The rules allow no game this long.
const MAX_PLIES: usize = 20_000;

/// A game as written.
#[derive(Default)]
pub(crate) struct WrittenGame<'a> {
    pub tags: Tags,
    pub words: Vec<Word<'a>>,
    /// Each outermost variation with its brackets, after this many words.
    pub variations: Vec<(usize, Box<str>)>,
    /// The result after the moves.
    pub ending: Option<Outcome>,
    /// The first flaw that rules the game out.
    pub fault: Option<Remark>,
    pub warnings: Vec<Remark>,
    /// Where a comment holds a second `{`, and so may have swallowed moves.
    pub doubtful_comment: Option<usize>,
    /// A move number that still waits for its move.
    pub number: Option<u32>,
    /// Whether a comment on the main line holds an `%eval` command.
    pub evaluated: bool,
    /// Bytes of text.
    pub length: usize,
    /// Writing a game adds tags and escapes, so our own text is not held to the limits on tags.
    is_own: bool,
}

/// Whether a game with no tags starts here, rather than prose or a table of standings.
pub(crate) fn begins_moves(text: &str) -> bool {
    let lexer = Lexer::new(&text[..text.floor_char_boundary(64)]);
    let mut tokens = lexer
        .map(|lexeme| lexeme.token)
        .filter(|token| !matches!(token, PgnToken::Close | PgnToken::Comment(_)));
    let is_move =
        |token| matches!(token, Some(PgnToken::Word(word)) if spelling::looks_like_move(word));
    let first = tokens.next();
    (first == Some(PgnToken::Number(1)) || is_move(first)) && is_move(tokens.next())
}

impl<'a> WrittenGame<'a> {
    /// Reads the game with which `text` begins.
    pub fn read(text: &'a str) -> Self {
        Self::read_as(text, false)
    }

    /// The same for a game that we wrote.
    pub fn read_own(text: &'a str) -> Self {
        Self::read_as(text, true)
    }

    fn read_as(text: &'a str, is_own: bool) -> Self {
        let mut record = Self { words: Vec::with_capacity(128), is_own, ..Self::default() };
        let mut lexer = Lexer::new(text);
        record.read_tags(text, &mut lexer);
        record.read_moves(text, &mut lexer);
        record.length = lexer.at;
        record
    }

    fn read_tags(&mut self, text: &str, lexer: &mut Lexer<'a>) {
        let (mut passed_over, mut double_spaced) = (false, false);
        while let Some(Lexeme { token, at, after_empty_line }) = lexer.next() {
            match token {
                PgnToken::Tag(name, _)
                    if self.is_of_next_game(name, after_empty_line, double_spaced) =>
                {
                    return lexer.at = at;
                }
                PgnToken::Tag(name, value) => {
                    double_spaced = after_empty_line && !self.tags.is_empty();
                    self.add_tag(name, value, at);
                }
                PgnToken::Comment(_) | PgnToken::LineComment(_) => {}
                PgnToken::Number(_) | PgnToken::Result(_) | PgnToken::UnclosedComment => {
                    return lexer.at = at;
                }
                PgnToken::Word(word) if spelling::looks_like_move(word) => return lexer.at = at,
                PgnToken::Word(_) | PgnToken::Open | PgnToken::Close => {
                    if !std::mem::replace(&mut passed_over, true) {
                        let message =
                            format!("passed over text before the moves: {}", excerpt(&text[at..]));
                        self.warnings.push(Remark::new(at, message));
                    }
                    lexer.skip_line(at);
                }
            }
        }
    }

    /// A forfeit may have no move text at all, so only its tags show where it ends.
    fn is_of_next_game(&self, name: &str, after_empty_line: bool, double_spaced: bool) -> bool {
        let is = |other: &str| name.eq_ignore_ascii_case(other);
        let has = |name: &str| self.tags.get(name).is_some();
        let has_players = || has("White") && has("Black");
        if after_empty_line {
            has(name) || is("Event") && (has_players() || !double_spaced && !self.tags.is_empty())
        } else {
            (is("Event") || is("White")) && has(name) && has_players()
        }
    }

    fn add_tag(&mut self, name: &str, value: &str, at: usize) {
        if name.len() + value.len() > MAX_TAG && !self.is_own {
            self.fail(at, format!("the tag {} is longer than {MAX_TAG} bytes", excerpt(name)));
        }
        if self.tags.len() == MAX_TAGS && !self.is_own {
            self.fail(at, format!("it has more than {MAX_TAGS} tags"));
        } else {
            if self.tags.get(name).is_some_and(|first| first != value) {
                self.warnings.push(Remark::once(
                    at,
                    format!("two {} tags: the first counts", excerpt(name)),
                ));
            }
            self.tags.push(name, value);
        }
    }

    fn read_moves(&mut self, text: &str, lexer: &mut Lexer<'a>) {
        let (mut depth, mut opened_at, mut follows_result) = (0_usize, 0, false);
        while let Some(Lexeme { token, at, after_empty_line }) = lexer.next() {
            let may_be_over = follows_result || depth == 0 && self.words.len() > 1;
            let starts_afresh = may_be_over && after_empty_line && token == PgnToken::Number(1);
            if starts_afresh || matches!(token, PgnToken::Tag(..)) {
                lexer.at = at;
                break;
            }
            follows_result = matches!(token, PgnToken::Result(_));
            match token {
                PgnToken::UnclosedComment => return self.fail(at, "a comment is never closed"),
                PgnToken::Open if depth == 0 => (depth, opened_at) = (1, at),
                PgnToken::Open => depth += 1,
                PgnToken::Close if depth == 1 => {
                    depth = 0;
                    self.variations.push((self.words.len(), text[opened_at..lexer.at].into()));
                }
                PgnToken::Close if depth > 0 => depth -= 1,
                _ if depth > 0 => {}
                // Some number their moves "1) e4".
                PgnToken::Close if self.number.is_some() => {}
                PgnToken::Close => self.fail(at, "a bracket closes that was never opened"),
                PgnToken::Number(number) => self.number = Some(number),
                PgnToken::Word(text) => self.add_word(text, at),
                PgnToken::Comment(comment) => {
                    if comment.contains('{') {
                        self.doubtful_comment.get_or_insert(at);
                    }
                    self.add_commands(comment);
                }
                PgnToken::LineComment(comment)
                    if begins_with_move(comment, self.words.len() / 2 + 1) =>
                {
                    self.warnings.push(Remark::once(
                        at,
                        "moves after a semicolon are a comment, and are not read",
                    ));
                }
                PgnToken::LineComment(comment) => self.add_commands(comment),
                PgnToken::Result(outcome) => return self.ending = Some(outcome),
                PgnToken::Tag(..) => {}
            }
        }
        if depth > 0 {
            self.fail(opened_at, "a variation is never closed");
        }
        self.end_double_forfeit();
    }

    fn add_word(&mut self, text: &'a str, at: usize) {
        if self.words.len() == MAX_PLIES {
            self.fail(at, format!("it has more than {MAX_PLIES} plies"));
        } else if !spelling::is_annotation(text) {
            self.words.push(Word {
                text,
                at,
                number: self.number.take(),
                clock: None,
                elapsed: None,
            });
        }
    }

    fn add_commands(&mut self, comment: &str) {
        self.evaluated = self.evaluated || comment.contains("%eval");
        if self.number.is_none()
            && let Some(word) = self.words.last_mut()
        {
            word.clock = word.clock.or_else(|| clock::command(comment, "clk"));
            if word.clock.is_none() {
                word.elapsed = word.elapsed.or_else(|| clock::command(comment, "emt"));
            }
        }
    }

    /// A last `0-0` is a result where the tag agrees, or where it stands alone.
    fn end_double_forfeit(&mut self) {
        let is_result = self.tags.get("Result") == Some("0-0")
            || self.words.len() == 1 && self.tags.get("FEN").is_none();
        if self.words.pop_if(|last| is_result && last.text == "0-0").is_some() {
            self.ending = Some(Outcome::Unknown);
        }
    }

    fn fail(&mut self, at: usize, reason: impl Into<String>) {
        self.fault.get_or_insert_with(|| Remark::new(at, reason));
    }
}

fn begins_with_move(comment: &str, number: usize) -> bool {
    comment.trim_start().starts_with(&format!("{number}."))
}
