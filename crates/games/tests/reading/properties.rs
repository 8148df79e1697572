use kempelen_games::{
    shakmaty::{CastlingMode, Chess, Move, Position, fen::Fen},
    write_pgn,
};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};

use crate::{Found, clean_text};

const SCRAPS: [&str; 24] = [
    "{",
    "}",
    "(",
    ")",
    "[",
    "]",
    "\"",
    "\\",
    ";",
    "%",
    "$",
    "*",
    "\n",
    "\n\n",
    "\r",
    "1.",
    "0-0",
    "1-0",
    "--",
    "½",
    "…",
    "♘",
    "\0",
    "4294967295",
];

fn random_moves(start: &Chess, rng: &mut StdRng) -> Vec<Move> {
    let mut position = start.clone();
    let plies = (0..rng.random_range(1..300)).map_while(|_| {
        let m = *position.legal_moves().choose(rng)?;
        position.play_unchecked(m);
        Some(m)
    });
    plies.collect()
}

fn mutate(text: &str, rng: &mut StdRng) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..rng.random_range(1..6) {
        // Half the changes fall among the tags.
        let reach = if rng.random() { bytes.len() } else { bytes.len().min(200) };
        let at = rng.random_range(0..=reach);
        let end = bytes.len().min(at + rng.random_range(0..8));
        match rng.random_range(0..10) {
            0 => bytes.truncate(at),
            1..4 => drop(bytes.splice(at..end, [rng.random()])),
            _ => drop(bytes.splice(at..end, SCRAPS.choose(rng).unwrap().bytes())),
        }
    }
    bytes
}

#[test]
fn what_is_written_is_read_back() {
    let mut rng = StdRng::seed_from_u64(1);
    let starts: [Chess; 3] = [
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", CastlingMode::Standard),
        ("r3k2r/1P4P1/8/8/3pP3/8/1p4p1/R3K2R b KQkq e3 0 31", CastlingMode::Standard),
        ("bqnrkbrn/pppppppp/8/8/8/8/PPPPPPPP/BQNRKBRN w KQkq - 0 1", CastlingMode::Chess960),
    ]
    .map(|(fen, mode)| fen.parse::<Fen>().unwrap().into_position(mode).unwrap());
    for _ in 0..300 {
        let start = starts.choose(&mut rng).unwrap();
        let moves = random_moves(start, &mut rng);
        let scraps: String = (0..4).map(|_| *SCRAPS.choose(&mut rng).unwrap()).collect();
        let name = format!("a{scraps}z");
        let mut pgn = Vec::new();
        write_pgn(&mut pgn, &[("White", &name)], start, &moves).unwrap();
        let pgn = String::from_utf8(pgn).unwrap();
        let found = Found::in_text(&pgn);
        assert_eq!((found.counts(), found.warnings.len()), ((1, 0), 0), "{pgn}");
        let game = &found.games[0];
        assert_eq!((&game.start, &game.moves), (start, &moves), "{pgn}");
        assert_eq!(game.players.white.name, name.replace(char::is_control, " "));
        assert!(pgn.lines().all(|line| line.len() < 80), "{pgn}");
    }
}

#[test]
fn a_mutated_game_never_harms_its_neighbours() {
    let mut rng = StdRng::seed_from_u64(2);
    let text = clean_text();
    let starts: Vec<usize> = text.match_indices("[Event").map(|(at, _)| at).collect();
    let (first, middle, last) =
        (&text[..starts[1]], &text[starts[1]..starts[2]], &text[starts[2]..]);
    let clean = Found::in_text(&text).games;
    for _ in 0..3000 {
        let damaged = mutate(middle, &mut rng);
        let damaged = String::from_utf8_lossy(&damaged);
        let found = Found::in_text(&format!("{first}{damaged}\n\n{last}"));
        for (game, due) in
            [found.games.first(), found.games.last()].into_iter().zip([&clean[0], &clean[2]])
        {
            let game = game.unwrap();
            assert_eq!((&game.moves, &game.clocks), (&due.moves, &due.clocks), "{damaged}");
            assert!(game.tags().eq(due.tags()), "{damaged}");
        }
    }
}

#[test]
fn any_text_gives_only_legal_games_numbered_in_order() {
    let mut rng = StdRng::seed_from_u64(3);
    let words = [
        "[Date \"",
        "[TimeControl \"",
        "[WhiteElo \"",
        "[Result \"",
        "[FEN \"",
        "\"]",
        "\"] 1. e4 ",
        "{[%clk ",
        "{[%emt ",
        "]}",
        "e4 ",
        "e5 ",
        "Ke4",
        "b",
        "N",
        " ",
        "40",
        "2024",
        "/",
        ":",
        "+",
        ".",
        "min",
        "h",
        "é",
        "=",
    ];
    let words = [&words[..], &SCRAPS].concat();
    for _ in 0..10_000 {
        let text: String =
            (0..rng.random_range(0..40)).map(|_| *words.choose(&mut rng).unwrap()).collect();
        let found = Found::in_text(&text);
        let mut indices: Vec<usize> = found.skipped.iter().map(|skipped| skipped.index).collect();
        for game in &found.games {
            indices.push(game.index);
            let end = game
                .moves
                .iter()
                .try_fold(game.start.clone(), |position, &m| position.play(m).ok());
            assert!(end.is_some() && [0, game.moves.len()].contains(&game.clocks.len()), "{text}");
        }
        indices.sort_unstable();
        assert!(indices.iter().copied().eq(1..=indices.len()), "{text}");
    }
}
