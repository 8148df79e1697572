//! One side's judgements as small numbers. Moves are places in a list of the legal ones, so the
//! numbers say nothing without the game.

use kempelen_engine::{Judgement, Line, Score};
use kempelen_games::Game;
use shakmaty::{Chess, Position, uci::UciMove};

use crate::features::positions;

/// A mate in so many moves is stored as this much, less the moves.
const MATE: i32 = 3000;
/// No mate is longer, and no other score lies as near to one.
const LONGEST_MATE: i32 = 500;

/// Numbers of one kind stand together, because they compress better so.
pub type Packed = [Vec<i32>; 4];
const SHAPES: usize = 0;
const MOVES: usize = 1;
/// The change of the best score, from one judgement to the next.
const CHANGES: usize = 2;
/// Each other score, below the one before it.
const GAPS: usize = 3;

/// The legal moves, with the one that was last named in front. A search names few, and often.
struct MoveToFront(Vec<UciMove>);

impl MoveToFront {
    fn new(position: &Chess) -> MoveToFront {
        let mode = position.castles().mode();
        let mut legal = Vec::from_iter(position.legal_moves().iter().map(|m| m.to_uci(mode)));
        legal.sort_by_cached_key(UciMove::to_string);
        MoveToFront(legal)
    }

    fn place(&mut self, uci: UciMove) -> i32 {
        let place = self.0.iter().position(|&legal| legal == uci).expect("judged moves are legal");
        self.0[..=place].rotate_right(1);
        place as i32
    }

    fn at(&mut self, place: i32) -> Option<UciMove> {
        self.0.get_mut(..=usize::try_from(place).ok()?)?.rotate_right(1);
        Some(self.0[0])
    }
}

pub fn pack(game: &Game, judgements: &[Judgement]) -> Packed {
    let (mut packed, positions) = (Packed::default(), positions(game));
    let (mut last_ply, mut last_best) = (0, 0);
    for judgement @ Judgement { ply, lines, others, choices } in judgements {
        let shape = [ply - last_ply, lines.len(), others.len(), choices.len()];
        packed[SHAPES].extend(shape.map(|count| count as i32));
        let (mut legal, best) =
            (MoveToFront::new(&positions[*ply]), number(judgement.best().score));
        packed[CHANGES].push(best - last_best);
        for group in [lines, others] {
            let mut above = best;
            for line in group {
                packed[MOVES].push(legal.place(line.first));
                packed[GAPS].push(above - number(line.score));
                above = number(line.score);
            }
        }
        packed[MOVES].extend(choices.iter().map(|&uci| legal.place(uci)));
        (last_ply, last_best) = (*ply, best);
    }
    packed
}

/// `None` if they do not fit the game.
pub fn unpack(game: &Game, packed: &Packed) -> Option<Vec<Judgement>> {
    let (mut columns, positions) = (packed.each_ref().map(|all| all.iter()), positions(game));
    let mut next = |column: usize| columns[column].next().copied();
    let (mut ply, mut best) = (0usize, 0i32);
    let judgements = packed[CHANGES].iter().map(|&change| {
        let [step, lines, others, choices] = [(); 4].map(|()| next(SHAPES));
        (ply, best) = (ply.checked_add_signed(step? as isize)?, best.checked_add(change)?);
        let mut legal = MoveToFront::new(positions.get(ply)?);
        let [lines, others] = [lines, others].map(|count| {
            let mut value = best;
            let group = (0..count?).map(|_| {
                value = value.checked_sub(next(GAPS)?)?;
                Some(Line { first: legal.at(next(MOVES)?)?, score: score(value) })
            });
            group.collect::<Option<Vec<_>>>()
        });
        let choices = (0..choices?).map(|_| legal.at(next(MOVES)?)).collect::<Option<_>>()?;
        let lines = lines.filter(|lines| !lines.is_empty())?;
        Some(Judgement { ply, lines, others: others?, choices })
    });
    judgements.collect()
}

fn number(score: Score) -> i32 {
    match score {
        Score::Centipawns(value) => {
            i32::from(value).clamp(LONGEST_MATE - MATE, MATE - LONGEST_MATE)
        }
        Score::Mate(moves @ 1..) => MATE - i32::from(moves).min(LONGEST_MATE - 1),
        Score::Mate(moves) => -MATE - i32::from(moves).max(1 - LONGEST_MATE),
    }
}

fn score(number: i32) -> Score {
    match number.unsigned_abs() <= (MATE - LONGEST_MATE) as u32 {
        true => Score::Centipawns(number as i16),
        false => Score::Mate((number.signum() * MATE - number) as i16),
    }
}

#[cfg(test)]
mod tests {
    use kempelen_games::Reader;
    use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};

    use super::*;

    fn games() -> impl Iterator<Item = Game> {
        let pgn = include_str!("../../../../examples/simulated-event.pgn");
        Reader::from_text(pgn).games().map(Result::unwrap)
    }

    fn invented(game: &Game, rng: &mut StdRng) -> Vec<Judgement> {
        let judgement = |(ply, position): (usize, &Chess)| {
            let mut lines = |fewest| {
                let line = |_| Line {
                    first: UciMove::from_standard(*position.legal_moves().choose(rng).unwrap()),
                    score: match rng.random_bool(0.2) {
                        true => Score::Mate(rng.random_range(-60..=60)),
                        false => Score::Centipawns(rng.random_range(-2500..=2500)),
                    },
                };
                Vec::from_iter((0..fewest + ply % 4).map(line))
            };
            let choices = lines(1).into_iter().map(|line| line.first).collect();
            Judgement { ply, lines: lines(1), others: lines(0), choices }
        };
        positions(game)[..game.moves.len()].iter().enumerate().step_by(3).map(judgement).collect()
    }

    #[test]
    fn any_judgements_come_back_as_they_were() {
        let rng = &mut StdRng::seed_from_u64(1);
        for game in games() {
            let judgements = invented(&game, rng);
            assert_eq!(unpack(&game, &pack(&game, &judgements)).unwrap(), judgements);
        }
    }

    #[test]
    fn a_number_out_of_all_range_is_noticed() {
        let (rng, game) = (&mut StdRng::seed_from_u64(2), games().next().unwrap());
        let packed = pack(&game, &invented(&game, rng));
        for (column, wrong) in [(SHAPES, i32::MAX), (SHAPES, -1), (MOVES, 300), (MOVES, -1)] {
            let mut damaged = packed.clone();
            damaged[column][0] = wrong;
            assert!(unpack(&game, &damaged).is_none());
        }
    }
}
