//! The side lines of a game, which only a book of openings needs played out.

use shakmaty::{Chess, Position};

use crate::{
    Game,
    alphabet::Alphabet,
    game::Variations,
    lexer::{Lexer, PgnToken},
    notation::resolve,
    spelling::is_annotation,
};

/// A variation is given up where its brackets go deeper, so that memory stays small.
const DEEPEST: usize = 200;

/// A line being played out.
#[derive(Clone)]
struct OpenLine {
    /// Before its last move, which a variation replaces.
    before: Chess,
    /// `None` after a move that cannot be played.
    now: Option<Chess>,
}

impl Game {
    /// Visits each position in which the main line or a variation has a move. Returns how many
    /// variations were cut short by a move that cannot be played.
    ///
    /// ```
    /// let game = kempelen_games::Reader::from_text("1. e4 e5 (1... c5 2. Nf3) *").games().next();
    /// let mut positions = 0;
    /// assert_eq!(game.unwrap()?.visit_all_lines(|_| positions += 1), 0);
    /// assert_eq!(positions, 4);
    /// # Ok::<(), kempelen_games::ReadError>(())
    /// ```
    pub fn visit_all_lines(&self, mut visit: impl FnMut(&Chess)) -> usize {
        let Variations { alphabet, texts } = &self.variations;
        let (mut position, mut texts, mut broken) =
            (self.start.clone(), texts.iter().peekable(), 0);
        for (played, &m) in (1..).zip(&self.moves) {
            visit(&position);
            while let Some((_, text)) = texts.next_if(|(after, _)| *after <= played) {
                broken += play_out(text, *alphabet, &position, &mut visit);
            }
            position.play_unchecked(m);
        }
        broken
    }
}

fn play_out(text: &str, alphabet: Alphabet, from: &Chess, visit: &mut impl FnMut(&Chess)) -> usize {
    let mut lines = vec![OpenLine { before: from.clone(), now: Some(from.clone()) }];
    let mut broken = 0;
    for lexeme in Lexer::new(text) {
        let depth = lines.len();
        let Some(line) = lines.last_mut() else { break };
        match lexeme.token {
            PgnToken::Open if depth > DEEPEST => return broken + 1,
            PgnToken::Open => {
                let before = line.before.clone();
                let now = line.now.is_some().then(|| before.clone());
                lines.push(OpenLine { before, now });
            }
            PgnToken::Close => drop(lines.pop()),
            PgnToken::Word(word) if !is_annotation(word) => {
                let Some(now) = line.now.take() else { continue };
                visit(&now);
                line.now =
                    resolve(word, alphabet, &now).ok().and_then(|m| now.clone().play(m).ok());
                line.before = now;
                broken += usize::from(line.now.is_none());
            }
            _ => {}
        }
    }
    broken
}
