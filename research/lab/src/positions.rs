//! Positions for the transformer's training, as `research/transformer/positions.py` reads them.

use std::io::Write;

use anyhow::{Result, ensure};
use kempelen_games::{Game, Speed};
use kempelen_model::{Scale, Situation, transformer::Encoded};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use shakmaty::Position;

use crate::game_counts::GameCounts;

const HEADER: &str = "kempelen-positions 1";
/// It tells the reader that the writing did not fail part way.
const END: &[u8] = b"end\n";
const MOST_GAMES_A_PLAYER: u32 = 1500;
/// Earlier plies recur, and seldom count in a screen, so only some are taken.
const OPENING: usize = 14;

/// Of the rated players in finished games, other than bullet.
pub fn write_positions(
    games: impl Iterator<Item = Result<Game>>,
    mut output: impl Write,
) -> Result<()> {
    let (mut counts, mut rng) = (GameCounts::default(), StdRng::seed_from_u64(0));
    let mut is_empty = true;
    writeln!(output, "{HEADER}")?;
    for (number, game) in (0u32..).zip(games) {
        let game = game?;
        let Some(result) = game.result.filter(|_| game.speed.value > Speed::Bullet) else {
            continue;
        };
        let Some([white, black]) = counts.add(&game) else { continue };
        for (ply, (situation, &m)) in Situation::along(&game).zip(&game.moves).enumerate() {
            let turn = situation.position().turn();
            let is_wanted = turn.fold_wb(white, black) <= MOST_GAMES_A_PLAYER;
            let Some(rating) = game.players[turn].rating.filter(|_| is_wanted) else {
                continue;
            };
            if ply < OPENING && !rng.random_bool(0.02 + 0.03 * ply as f64) {
                continue;
            }
            let Encoded { planes, context, legal } =
                Encoded::new(&situation, Scale::of(&game).strength(rating.into()));
            let half_points = result.winner().map_or(1, |winner| 2 * u16::from(winner == turn));
            let mut targets = [0; 64];
            for place in legal.into_iter().map(|m| Encoded::place(m, turn)) {
                targets[place / 64] |= 1 << (place % 64);
            }
            let row = (planes.iter().map(|own| own.0).chain(targets).flat_map(u64::to_le_bytes))
                .chain(context.into_iter().flat_map(f32::to_le_bytes))
                .chain((Encoded::place(m, turn) as u16).to_le_bytes())
                .chain(half_points.to_le_bytes())
                .chain(number.to_le_bytes());
            output.write_all(&Vec::from_iter(row))?;
            is_empty = false;
        }
    }
    ensure!(!is_empty, "no finished game of a rated player was found, other than bullet");
    output.write_all(END)?;
    Ok(output.flush()?)
}

#[cfg(test)]
mod tests {
    use kempelen_games::Reader;

    use super::*;

    #[test]
    fn each_row_has_a_legal_move_and_its_players_result() {
        let pgn = include_str!("../../../examples/simulated-event.pgn");
        let games = Vec::from_iter(Reader::from_text(pgn).games().take(5).map(Result::unwrap));
        let mut bytes = Vec::new();
        write_positions(games.iter().cloned().map(Ok), &mut bytes).unwrap();
        let (rows, rest) = bytes[HEADER.len() + 1..].as_chunks::<984>();
        let plies: usize = games.iter().map(|game| game.moves.len()).sum();
        assert!(rest == END && (plies - games.len() * OPENING..plies).contains(&rows.len()));
        for row in rows {
            let (legal, m) = (&row[352..864], usize::from(row[976]) + 256 * usize::from(row[977]));
            assert_eq!(legal[m / 8] >> (m % 8) & 1, 1);
            let turn = shakmaty::Color::from_white(row[956..960] == 1f32.to_le_bytes());
            let winner = games[usize::from(row[980])].result.unwrap().winner();
            assert_eq!([Some(!turn), None, Some(turn)][usize::from(row[978])], winner);
        }
        assert!(write_positions(std::iter::empty(), Vec::new()).is_err());
    }
}
