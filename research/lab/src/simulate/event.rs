//! A round-robin played by the model, in which some players may take an engine's help.

use anyhow::{Context, Result, ensure};
use kempelen::Progress;
use kempelen_engine::{Analysis, Engine};
use kempelen_games::{Speed, write_pgn};
use kempelen_model::{Book, Conditions, DEPTHS, EngineFeatures, Model, Scale, Situation};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use rayon::prelude::*;
use shakmaty::{ByColor, Chess, Color, KnownOutcome, Move, Position};

use super::{FIRST_HELPED_MOVE, HELPED_TAG, LONGEST_GAME, listed};
use crate::{HELPER, play::GameState};

/// A player resigns this far behind, in centipawns.
const HOPELESS: i16 = -700;

/// An invented player.
#[derive(Clone, Debug)]
pub struct Persona {
    pub name: String,
    /// On FIDE's scale of today.
    pub rating: u16,
    /// The share of moves on which the engine chooses.
    pub help: f64,
}

/// Plays everyone against everyone once at a classical pace, and returns the games as PGN.
pub fn round_robin(
    model: &Model,
    engine: &Engine,
    personas: &[Persona],
    seed: u64,
    progress: &dyn Progress,
) -> Result<Vec<u8>> {
    ensure!(personas.len() >= 2, "an event needs two players or more");
    let pairings = pairings(personas.len());
    progress.begin("Playing", pairings.len() as u64);
    let games = pairings.par_iter().enumerate().map(|(number, &(round, pair))| {
        let players = pair.map(|place| &personas[place]);
        let rng = StdRng::seed_from_u64(seed.rotate_left(32) ^ number as u64);
        let game =
            SimulatedTable { model, engine, players, rng, latest: ByColor::default() }.play()?;
        progress.advance(1);
        game.to_pgn(round, players)
    });
    Ok(games.collect::<Result<Vec<_>>>()?.concat())
}

/// Rounds from 1 with their pairs, by the circle method. An odd field has a bye in each round.
fn pairings(players: usize) -> Vec<(usize, ByColor<usize>)> {
    let circle = players.next_multiple_of(2) - 1;
    let mut pairings = Vec::new();
    for round in 0..circle {
        for board in 0..circle.div_ceil(2) {
            let one = (round + board) % circle;
            let other = if board == 0 { circle } else { (round + circle - board) % circle };
            let swap = if board == 0 { round } else { board } % 2 == 1;
            let (white, black) = if swap { (other, one) } else { (one, other) };
            pairings.extend((other < players).then_some((round + 1, ByColor { white, black })));
        }
    }
    pairings
}

struct SimulatedTable<'a> {
    model: &'a Model,
    engine: &'a Engine,
    players: ByColor<&'a Persona>,
    rng: StdRng,
    /// The analysis of each side's last turn, if that was out of book.
    latest: ByColor<Option<Analysis>>,
}

struct PlayedGame {
    moves: Vec<Move>,
    helped_plies: Vec<usize>,
    outcome: KnownOutcome,
}

impl SimulatedTable<'_> {
    fn play(mut self) -> Result<PlayedGame> {
        let conditions = Conditions::new(Scale::Fide, Speed::Classical);
        let (mut game, mut helped_plies) = (GameState::new(conditions), Vec::new());
        let outcome = loop {
            if let Some(outcome) = game.outcome(LONGEST_GAME) {
                break outcome;
            }
            let Some((m, helped)) = self.choose(&game.situation)? else {
                break KnownOutcome::Decisive { winner: !game.situation.position().turn() };
            };
            game.play(m);
            helped_plies.extend(helped.then_some(game.moves.len()));
        };
        Ok(PlayedGame { moves: game.moves, helped_plies, outcome })
    }

    /// A move and whether it was helped, or `None` to resign.
    fn choose(&mut self, situation: &Situation) -> Result<Option<(Move, bool)>> {
        let position = situation.position();
        let player = self.players[position.turn()];
        let analysis = self.engine.analyse(position, DEPTHS)?;
        let kept = (!Book::built_in().contains(position)).then(|| analysis.clone());
        let before = std::mem::replace(&mut self.latest[position.turn()], kept);
        if analysis.best().is_some_and(|best| best.score.centipawns() <= HOPELESS) {
            return Ok(None);
        }
        if position.fullmoves().get() >= FIRST_HELPED_MOVE && self.rng.random_bool(player.help) {
            let best = self.engine.analyse(position, HELPER)?.best().context("no legal move")?;
            return Ok(Some((best.first.to_move(position)?, true)));
        }
        let policy = &self
            .model
            .policies(&[(situation, Some(EngineFeatures::new(&analysis, before.as_ref())))])[0];
        let probabilities = policy.probabilities(Scale::Fide.strength(player.rating.into()));
        let options: Vec<_> = policy.moves().iter().zip(probabilities).collect();
        let &(&m, _) = options.choose_weighted(&mut self.rng, |&(_, chance)| chance)?;
        Ok(Some((m, false)))
    }
}

impl PlayedGame {
    fn to_pgn(&self, round: usize, players: ByColor<&Persona>) -> Result<Vec<u8>> {
        let ratings = players.map(|player| player.rating.to_string());
        let tags = [
            ("Event", "Simulated classical round-robin"),
            ("Site", "Over the board"),
            ("Date", "????.??.??"),
            ("Round", &round.to_string()),
            ("White", &players[Color::White].name),
            ("Black", &players[Color::Black].name),
            ("Result", self.outcome.as_str()),
            ("WhiteElo", &ratings.white),
            ("BlackElo", &ratings.black),
            ("Source", "Played by Kempelen's model; the players are invented"),
            (HELPED_TAG, &listed(&self.helped_plies)),
        ];
        let mut pgn = Vec::new();
        write_pgn(&mut pgn, &tags, &Chess::new(), &self.moves)?;
        Ok(pgn)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    #[test]
    fn everyone_meets_everyone_once_and_plays_at_most_once_a_round() {
        for players in 2..12 {
            let all = super::pairings(players);
            let meetings = all.iter().map(|(_, s)| (s.white.min(s.black), s.white.max(s.black)));
            let sides = all.iter().flat_map(|&(round, s)| [(round, s.white), (round, s.black)]);
            assert_eq!(all.len(), players * (players - 1) / 2);
            assert_eq!(meetings.collect::<BTreeSet<_>>().len(), all.len());
            assert_eq!(sides.collect::<BTreeSet<_>>().len(), 2 * all.len());
        }
    }
}
