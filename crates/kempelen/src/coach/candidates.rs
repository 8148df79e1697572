//! The deep search behind every position that a pupil is shown.

use kempelen_engine::{Budget, Engine, EngineError, Questions, Score};
use shakmaty::{Chess, Move, Position};

use super::motif::{capped, loss};

/// For each move that gets a score.
const NODES: u32 = 250_000;
/// In centipawns: a move within so many of the best is as good, and one so many under another is clearly not.
const MARGIN: i16 = 30;
pub(super) const GAP: i16 = 100;
/// A slip in castling, development or the pawns costs less. Engines disagree about less than this.
pub(super) const SLIP_GAP: i16 = 60;
/// Each centipawn of a gap must also cost this share of a point, which it does not in a game that is decided anyway.
const POINTS_A_CENTIPAWN: f32 = 0.001;

/// The best moves of a position, and the one that was played.
pub(super) struct Candidates {
    /// The engine's choice first.
    pub best: Vec<(Move, Score)>,
    pub played: Score,
    pub depth: usize,
}

impl Candidates {
    /// With up to so many best moves. `None` if the engine names one that is not legal.
    pub fn of(
        engine: &Engine,
        (position, played): (&Chess, Move),
        lines: u8,
    ) -> Result<Option<Candidates>, EngineError> {
        let questions =
            Questions { start: position, moves: &[played], plies: &[0], alternatives: &[] };
        let found =
            engine.judge(questions, Budget { nodes: NODES * u32::from(lines), lines })?.remove(0);
        let best =
            found.lines.iter().map(|own| Some((own.first.to_move(position).ok()?, own.score)));
        let played = found.value(played.to_uci(position.castles().mode()));
        let both = best.collect::<Option<_>>().zip(played);
        Ok(both.map(|(best, played)| Candidates { best, played, depth: found.choices.len() }))
    }

    /// The moves that are as good as the best, if a clear gap parts them from all others.
    pub fn solutions(&self) -> Option<Vec<Move>> {
        let top = self.best[0].1;
        let (good, others): (Vec<_>, Vec<_>) =
            self.best.iter().copied().partition(|&(_, own)| loss([top, own]) <= MARGIN);
        let is_clear = |other: Score| good.iter().all(|&(_, own)| is_clear_gap([own, other], GAP));
        let is_puzzle = !others.is_empty() && others.iter().all(|own| is_clear(own.1));
        (is_puzzle && is_clear(self.played)).then(|| good.iter().map(|own| own.0).collect())
    }
}

/// Whether engines can be trusted to agree that the first score is the better one.
pub(super) fn is_clear_gap(scores: [Score; 2], gap: i16) -> bool {
    let [better, worse] = scores.map(|own| Score::Centipawns(capped(own)).expected());
    loss(scores) >= gap && better - worse >= POINTS_A_CENTIPAWN * f32::from(gap)
}

#[cfg(test)]
mod tests {
    use shakmaty::{CastlingMode, fen::Fen, san::San};

    use super::*;
    use crate::Analyst;

    fn searched<const N: usize>(fen: &str, moves: [&str; N], lines: u8) -> (Candidates, [Move; N]) {
        let builder = Analyst::builder().stockfish().caching(crate::Caching::Off);
        let engine = builder.start_engine().unwrap().unwrap();
        let position: Chess =
            fen.parse::<Fen>().unwrap().into_position(CastlingMode::Standard).unwrap();
        let moves = moves.map(|own| own.parse::<San>().unwrap().to_move(&position).unwrap());
        (Candidates::of(&engine, (&position, moves[0]), lines).unwrap().unwrap(), moves)
    }

    #[test]
    fn a_gap_is_clear_only_while_the_game_is_open() {
        let is_clear = |scores: [i16; 2]| is_clear_gap(scores.map(Score::Centipawns), GAP);
        assert!(is_clear([0, -100]) && is_clear([600, 200]));
        assert!(!is_clear([40, -50]) && !is_clear([-310, -900]) && !is_clear([900, 350]));
    }

    #[test]
    fn no_good_move_is_refused_and_none_that_loses_a_win_is_accepted() {
        let accepted = |fen, moves| {
            let (candidates, [_, others @ ..]) = searched::<3>(fen, moves, 4);
            candidates.solutions().map(|all| others.map(|own| all.contains(&own)))
        };
        let check = "r3kb1r/pp3pp1/3pbn1p/q1pN4/2Q1PB2/3B1P2/PPP2P1P/R3K2R w";
        assert_eq!(accepted(check, ["Kd1", "b4", "Bd2"]).unwrap_or([true; 2]), [true; 2]);
        let ending = "8/p7/1p1K1p2/6p1/1P2k3/P5PP/8/8 w";
        assert_eq!(accepted(ending, ["Kc7", "g4", "h4"]), Some([false, true]));
    }

    #[test]
    fn a_move_that_only_a_shallow_search_likes_is_not_named_as_better() {
        // At depth 25 the two are level, and several quiet moves are a pawn better than either.
        let position = "2r5/p3kppp/1prp2qn/1Q6/4PP2/P3B3/1PP3PP/2KR3R w";
        let (deep, [_, no_better]) = searched(position, ["Rd2", "Bd4"], 1);
        assert_ne!(deep.best[0].0, no_better);
        assert!(loss([deep.best[0].1, deep.played]) < 140, "{:?}", (deep.best, deep.played));
    }
}
