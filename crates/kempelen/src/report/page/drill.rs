//! A drill as the page's puzzle needs it, and as PGN.

use kempelen_games::{Game, write_pgn};
use serde::Serialize;
use shakmaty::{CastlingMode, Position};

use crate::{
    coach::{Drill, Example},
    features::{BLUNDER, positions},
    notation::notation,
    report::coaching::words,
};

/// How the event of each exported drill begins.
pub(crate) const DRILL_EVENT: &str = "Kempelen drill";

#[derive(Serialize)]
pub(super) struct DrillView {
    game: usize,
    /// From 1 within the game.
    ply: usize,
    /// In UCI notation, like the next two.
    legal: Vec<String>,
    /// The best comes first.
    solutions: Vec<String>,
    played: String,
    answer: String,
    #[serde(skip)]
    pub pgn: String,
}

impl DrillView {
    /// `number` counts from 1.
    pub fn new(number: usize, (drill, goal_rating): (&Drill, u16), game: &Game) -> DrillView {
        let Example { index, ply, played, better, loss, explanation, refutation, line, .. } =
            &drill.example;
        let position = &positions(game)[ply - 1];
        let uci = |m: &shakmaty::Move| m.to_uci(CastlingMode::Standard).to_string();
        let (legal, solutions) = (position.legal_moves(), drill.solutions.clone());

        let tags = [
            ("Event", &*format!("{DRILL_EVENT} {number}")),
            ("Site", "?"),
            ("Date", "????.??.??"),
            ("Round", &number.to_string()),
            ("White", &game.players.white.name),
            ("Black", &game.players.black.name),
            ("Result", "*"),
        ];
        let mut head = Vec::new();
        write_pgn(&mut head, &tags, position, &[]).expect("memory takes any text");
        let head = String::from_utf8_lossy(&head);
        let (mark, rest) =
            (if *loss >= BLUNDER as u16 { "$4" } else { "$2" }, line[better.len()..].trim());
        // After a side line, Black's move needs its number again.
        let again = if position.turn().is_white() && !rest.is_empty() {
            format!("{}... ", position.fullmoves())
        } else {
            String::new()
        };
        let (arrow, side) = (&solutions[0][..4], position.turn().fold_wb("White", "Black"));
        let others = legal.iter().filter(|m| solutions[1..].contains(&uci(m)));
        let others = String::from_iter(
            others.map(|&m| format!("({} {{This is as good.}}) ", notation(position, m))),
        );
        let solved = words::solved(drill, goal_rating);
        let pgn = format!(
            "{}{{{side} to play.}} {better} $1 {{[%cal G{arrow}] {solved}}}\n{others}({played} {mark} {{{explanation}}} {refutation})\n{again}{rest} *\n\n",
            head.trim_end().trim_end_matches('*'),
        );
        DrillView {
            game: *index,
            ply: *ply,
            legal: legal.iter().map(uci).collect(),
            solutions,
            played: uci(&game.moves[ply - 1]),
            answer: format!("Best is {line}. In the game, {explanation} {solved}"),
            pgn,
        }
    }
}
