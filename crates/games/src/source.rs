use std::{
    collections::{HashSet, VecDeque},
    sync::Arc,
};

use crate::{
    Entry, Pool, ReadError, Skipped, Warning,
    depth::Bytes,
    interpret::{Context, interpret},
    lexer::{Lexeme, Lexer, PgnToken},
    record::{WrittenGame, begins_moves},
    remark::{Remark, excerpt},
    window::{MAX_GAME, Window},
};

/// How many warnings are remembered, so as not to repeat them.
const MAX_SAID: usize = 1000;

/// One file being read.
pub(crate) struct OpenFile {
    file: Arc<str>,
    window: Window,
    /// What has been found and not yet handed on.
    pub entries: VecDeque<Entry>,
    said: HashSet<String>,
    has_games: bool,
    /// The last game had a result after its moves, so the next one should too.
    ends_games: bool,
    gap: Gap,
}

/// What has been seen since the last game.
#[derive(Clone, Copy, PartialEq)]
enum Gap {
    Clean,
    /// Text that has had its warning.
    Text,
    /// The rest of a game that was too long.
    Overflow,
}

impl OpenFile {
    pub fn new(file: String, text: Bytes) -> Self {
        Self {
            file: file.into(),
            window: Window::new(text),
            entries: VecDeque::new(),
            said: HashSet::new(),
            has_games: false,
            ends_games: false,
            gap: Gap::Clean,
        }
    }

    /// Reads one more game or stretch of other text. False at the end of the file.
    pub fn step(&mut self, games_so_far: &mut usize, pool: Option<Pool>) -> bool {
        self.window.fill();
        let text = self.window.text();
        let mut lexer = Lexer::new(text);
        let Some(Lexeme { token, at, .. }) = lexer.next() else {
            let more = !text.is_empty();
            self.consume(lexer.at);
            return more;
        };
        let is_tagless_game = || self.gap != Gap::Overflow && begins_moves(&text[at..]);
        match token {
            // Start afresh from the token, since the end of the view may have cut it.
            _ if at > MAX_GAME / 2 => self.consume(at),
            PgnToken::Comment(_) | PgnToken::LineComment(_) => self.consume(lexer.at),
            _ if matches!(token, PgnToken::Tag(..)) || is_tagless_game() => {
                self.consume(at);
                *games_so_far += 1;
                self.read_game(*games_so_far, pool);
            }
            _ => {
                if token != PgnToken::UnclosedComment {
                    lexer.skip_line(at);
                }
                let end = lexer.at;
                if self.gap == Gap::Clean {
                    let message =
                        format!("passed over text that is not a game: {}", excerpt(&text[at..end]));
                    self.warn(None, Remark::new(at, message));
                    self.gap = Gap::Text;
                }
                self.consume(end);
            }
        }
        true
    }

    /// The last word on a file that has been read.
    pub fn finish(self) -> Option<Result<Entry, ReadError>> {
        match self.window.error {
            Some(cause) => Some(Err(ReadError::new(self.file, cause))),
            None if self.has_games => None,
            None => Some(Ok(Entry::Warning(Warning::about_file(
                &self.file,
                "no games were found in this file",
            )))),
        }
    }

    fn read_game(&mut self, index: usize, pool: Option<Pool>) {
        self.window.fill();
        let text = self.window.text();
        let mut record = WrittenGame::read(text);
        let (length, ended) = (record.length, record.ending.is_some());
        let runs_off = !ended && length == text.len();
        let too_long = runs_off && !self.window.is_last();
        let last_move = record.words.last().map_or(0, |word| word.at);
        let mid_line = runs_off && !text.trim_end_matches([' ', '\u{1a}']).ends_with('\n');
        // Some writers never end a game with its result, so its absence alone proves nothing.
        let is_cut = self.ends_games && mid_line
            || runs_off && (record.number.is_some() || self.window.error.is_some());
        if !ended {
            let message = "no result follows the moves, so the game may be cut short";
            record
                .warnings
                .push(Remark { once: !self.ends_games, ..Remark::new(last_move, message) });
        }
        let context =
            Context { index, file: self.file.clone(), line: self.window.line_at(0), pool };
        let read = match interpret(record, context) {
            _ if too_long => {
                Err(Remark::new(0, format!("its text is longer than {MAX_GAME} bytes")))
            }
            Ok(_) if is_cut => Err(Remark::new(last_move, "the file is cut short in this game")),
            Err(fault)
                if fault.at >= last_move && (is_cut || mid_line || runs_off && last_move > 0) =>
            {
                Err(Remark::new(fault.at, format!("the file is cut short: {}", fault.text)))
            }
            read => read,
        };
        match read {
            Ok((game, warnings)) => {
                warnings.into_iter().for_each(|remark| self.warn(Some(index), remark));
                self.entries.push_back(Entry::Game(game));
            }
            Err(fault) => self.entries.push_back(Entry::Skipped(Skipped {
                index,
                file: self.file.to_string(),
                line: self.window.line_at(fault.at),
                reason: fault.text,
            })),
        }
        self.consume(length);
        (self.has_games, self.ends_games) = (true, ended);
        self.gap = if too_long { Gap::Overflow } else { Gap::Clean };
    }

    /// Moves on, and warns if the text left behind was not decoded.
    fn consume(&mut self, length: usize) {
        let text = &self.window.text().as_bytes()[..length];
        let mut suspects = memchr::memchr2_iter(0, 0xef, text);
        if let Some(at) =
            suspects.find(|&i| text[i] == 0 || text[i..].starts_with("\u{fffd}".as_bytes()))
        {
            let message = "some bytes could not be decoded as text, so names may be wrong: give \
                the file's encoding with --encoding, such as windows-1252 or utf-16le";
            self.warn(None, Remark::once(at, message));
        }
        self.window.advance(length);
    }

    fn warn(&mut self, index: Option<usize>, remark: Remark) {
        if remark.once && self.said.contains(&remark.text) {
            return;
        }
        if remark.once && self.said.len() < MAX_SAID {
            self.said.insert(remark.text.clone());
        }
        self.entries.push_back(Entry::Warning(Warning {
            file: self.file.to_string(),
            line: Some(self.window.line_at(remark.at)),
            index,
            message: remark.text,
        }));
    }
}
