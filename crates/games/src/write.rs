use std::io::{self, Write};

use shakmaty::{
    CastlingMode, Chess, Color, EnPassantMode, Move, Outcome, Position, fen::Fen, san::SanPlus,
};

use crate::{
    Date, Game, Platform, Pool, Speed,
    interpret::{self, DATES, EVENT_DATE},
    outcome,
    pace::{Pace, control_tag},
    tags::{EVALUATED_TAG, Tags},
};

const LINE_WIDTH: usize = 79;

/// Writes one game and an empty line. The moves must be legal from `start`.
///
/// The result after the moves is that of the `Result` tag, or `*`. Where `start` needs `SetUp`,
/// `FEN` or `Variant` tags and `tags` lacks them, they are added.
///
/// ```
/// use kempelen_games::shakmaty::{Chess, san::San};
///
/// let start = Chess::default();
/// let e4 = "e4".parse::<San>()?.to_move(&start)?;
/// let mut pgn = Vec::new();
/// kempelen_games::write_pgn(&mut pgn, &[("Result", "1-0")], &start, &[e4])?;
/// assert_eq!(pgn, b"[Result \"1-0\"]\n\n1. e4 1-0\n\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_pgn(
    out: &mut impl Write,
    tags: &[(&str, &str)],
    start: &Chess,
    moves: &[Move],
) -> io::Result<()> {
    write_commented(out, tags, start, moves, |_| None)
}

impl Game {
    /// The game with its clocks, and with tags that say what its fields now do. Reading the text
    /// gives the same game, without its variations.
    pub fn to_pgn(&self) -> String {
        self.to_commented_pgn(|_| None)
    }

    /// The same with a comment after each number of plies for which `comment` has one, from 0.
    pub fn to_commented_pgn(&self, comment: impl Fn(usize) -> Option<String>) -> String {
        self.write(&self.current_tags(), comment)
    }

    pub(crate) fn write(&self, tags: &Tags, comment: impl Fn(usize) -> Option<String>) -> String {
        let with_clock = |plies: usize| {
            let clock = plies.checked_sub(1).and_then(|ply| *self.clocks.get(ply)?).map(clock);
            match (clock, comment(plies)) {
                (Some(clock), Some(comment)) => Some(format!("{clock} {comment}")),
                (clock, comment) => clock.or(comment),
            }
        };
        let mut text = Vec::new();
        let tags: Vec<_> = tags.iter().collect();
        write_commented(&mut text, &tags, &self.start, &self.moves, with_clock)
            .expect("memory takes any text");
        String::from_utf8(text).expect("only text was written")
    }

    pub(crate) fn current_tags(&self) -> Tags {
        let (mut tags, pool) = (self.tags.clone(), self.pool.value);
        if interpret::date(&tags, &mut Vec::new()) != self.date {
            tags.set(&[&DATES[..], &[EVENT_DATE]].concat(), self.date.map(date));
        }
        Color::ALL.into_iter().for_each(|side| self.players[side].state_in(&mut tags, side, pool));
        if tags.get("Result").and_then(outcome::of_tag).and_then(Outcome::known) != self.result {
            tags.set(&["Result"], Some(self.result.map_or(Outcome::Unknown, Outcome::Known)));
        }
        let platform = self.players.white.platform;
        let pace = |tags: &Tags| Pace::of(tags, platform, pool, &self.clocks);
        if pace(&tags).control != self.time_control {
            let names = ["TimeControl", control_tag(Color::White), control_tag(Color::Black)];
            tags.set(
                &names,
                self.time_control.map(|c| format!("{} s + {} s", c.base, c.increment)),
            );
        }
        if Platform::of(&tags) != platform {
            tags.set(&[Platform::TAG], Some(platform.name()));
        }
        if Pool::infer(&tags, platform) != self.pool {
            tags.state(Pool::TAG, self.pool);
        }
        if pace(&tags).speed != self.speed {
            tags.state(Speed::TAG, self.speed);
        }
        tags.set(&[EVALUATED_TAG], self.evaluated.then_some(1));
        tags
    }
}

fn date(date: Date) -> String {
    let [month, day] =
        [date.month, date.day].map(|part| part.map_or("??".to_owned(), |n| format!("{n:02}")));
    format!("{}.{month}.{day}", date.year)
}

/// With as many decimals as give back the same number.
fn clock(seconds: f32) -> String {
    let (whole, decimal) = (seconds as u64, seconds.to_string());
    let fraction = decimal.find('.').map_or("", |point| &decimal[point..]);
    format!("[%clk {}:{:02}:{:02}{fraction}]", whole / 3600, whole / 60 % 60, whole % 60)
}

fn write_commented(
    out: &mut impl Write,
    tags: &[(&str, &str)],
    start: &Chess,
    moves: &[Move],
    comment: impl Fn(usize) -> Option<String>,
) -> io::Result<()> {
    let given =
        |name: &str| tags.iter().find(|tag| tag.0.eq_ignore_ascii_case(name)).map(|tag| tag.1);
    let fen = Fen::from_position(start, EnPassantMode::Legal);
    let fen_text = fen.to_string();
    let mut implied = Vec::new();
    if start.castles().mode() == CastlingMode::Chess960 {
        implied.push(("Variant", "Chess960"));
    }
    if !implied.is_empty() || fen != Fen::default() {
        implied.extend([("SetUp", "1"), ("FEN", fen_text.as_str())]);
    }
    implied.retain(|(name, _)| given(name).is_none());
    for (name, value) in tags.iter().chain(&implied) {
        let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
        writeln!(out, "[{name} \"{value}\"]")?;
    }

    let result = given("Result").and_then(outcome::of_tag).unwrap_or(Outcome::Unknown);
    let braced = |plies| {
        let text = comment(plies)?.replace('{', "(").replace('}', ")");
        Some(format!("{{{}}}", text.replace(char::is_control, " ")))
    };
    let (mut position, mut words) = (start.clone(), Vec::from_iter(braced(0)));
    for (ply, &m) in moves.iter().enumerate() {
        let (number, turn) = (position.fullmoves(), position.turn());
        let san = SanPlus::from_move_and_play_unchecked(&mut position, m);
        let follows_move = words.last().is_some_and(|word| !word.ends_with('}'));
        words.push(match (turn.is_white(), follows_move) {
            (true, _) => format!("{number}. {san}"),
            (false, false) => format!("{number}... {san}"),
            (false, true) => san.to_string(),
        });
        words.extend(braced(ply + 1));
    }
    let mut column = LINE_WIDTH;
    for word in words.into_iter().chain([result.to_string()]) {
        let fits = column + 1 + word.len() <= LINE_WIDTH;
        write!(out, "{}{word}", if fits { ' ' } else { '\n' })?;
        column = word.len() + if fits { column + 1 } else { 0 };
    }
    out.write_all(b"\n\n")
}
