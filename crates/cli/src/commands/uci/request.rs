//! What a chess program says. Unknown words are skipped, as the protocol asks.

use anyhow::{Context, Result, bail, ensure};
use shakmaty::{ByColor, CastlingMode, Chess, PositionError, fen::Fen, uci::UciMove};

/// Of one side. Many more could have more moves than a list of moves holds.
const MOST_PIECES: usize = 18;

#[derive(Debug, PartialEq)]
pub enum Request<'a> {
    Uci,
    IsReady,
    SetOption { name: String, value: &'a str },
    NewGame,
    Position { start: Vec<&'a str>, moves: Vec<&'a str> },
    Go(Go),
    Stop,
    PonderHit,
    Quit,
}

#[derive(Debug, Default, PartialEq)]
pub struct Go {
    /// Seconds left, and seconds added with each move.
    pub clocks: ByColor<Option<f32>>,
    pub increments: ByColor<Option<f32>>,
    pub only: Vec<UciMove>,
    pub infinite: bool,
    pub ponder: bool,
}

impl Request<'_> {
    pub fn of(line: &str) -> Option<Request<'_>> {
        let words: Vec<_> = line.trim_start_matches('\u{feff}').split_whitespace().collect();
        words.iter().enumerate().find_map(|(place, &word)| {
            let rest = &words[place + 1..];
            Some(match word {
                "uci" => Request::Uci,
                "isready" => Request::IsReady,
                "setoption" => {
                    let (name, value) = around(around(rest, "name").1, "value");
                    // A path keeps its own spacing.
                    let start = value
                        .first()
                        .map_or(line.len(), |word| word.as_ptr().addr() - line.as_ptr().addr());
                    Request::SetOption { name: name.join(" "), value: line[start..].trim_end() }
                }
                "ucinewgame" => Request::NewGame,
                "position" => {
                    let (start, moves) = around(rest, "moves");
                    Request::Position { start: start.to_vec(), moves: moves.to_vec() }
                }
                "go" => Request::Go(Go::of(rest)),
                "stop" => Request::Stop,
                "ponderhit" => Request::PonderHit,
                "quit" => Request::Quit,
                _ => return None,
            })
        })
    }
}

/// The words before a keyword, and those after it.
fn around<'a, 'b>(words: &'a [&'b str], keyword: &str) -> (&'a [&'b str], &'a [&'b str]) {
    let place = words.iter().position(|&word| word == keyword).unwrap_or(words.len());
    (&words[..place], words.get(place + 1..).unwrap_or_default())
}

impl Go {
    /// Limits on depth, nodes and time need no heed, as the move comes at once.
    fn of(words: &[&str]) -> Go {
        let seconds = |keyword| {
            let milliseconds: i64 = around(words, keyword).1.first()?.parse().ok()?;
            Some(milliseconds.max(0) as f32 / 1000.0)
        };
        Go {
            clocks: ByColor { white: seconds("wtime"), black: seconds("btime") },
            increments: ByColor { white: seconds("winc"), black: seconds("binc") },
            only: around(words, "searchmoves")
                .1
                .iter()
                .map_while(|word| word.parse().ok())
                .collect(),
            infinite: words.contains(&"infinite"),
            ponder: words.contains(&"ponder"),
        }
    }
}

pub fn start_of(words: &[&str], mode: CastlingMode) -> Result<Chess> {
    if words.contains(&"startpos") {
        return Ok(Chess::new());
    } else if !words.contains(&"fen") {
        bail!("it has neither `startpos` nor `fen`");
    }
    let fen: Fen = around(words, "fen").1.join(" ").parse().context("its FEN cannot be read")?;
    let board = &fen.as_setup().board;
    let most = board.white().count().max(board.black().count());
    ensure!(most <= MOST_PIECES, "a side has over {MOST_PIECES} pieces");
    // Board editors allow much that no game can reach.
    let position = (fen.into_position(mode))
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square)
        .or_else(PositionError::ignore_impossible_check)
        .or_else(PositionError::ignore_too_much_material);
    Ok(position?)
}
