//! Games between a generator and an honest player.
//!
//! Both draw the judge's outcomes and then find a move to fit, so the honest one errs as often as real
//! people do. One that drew moves from the model alone would be far weaker than its rating.

use anyhow::{Context, Result};
use kempelen::{
    Game, Progress,
    analysis::{Forecast, HelpModel, Judged, Outcomes, judge::BUDGETS},
    curve::Strength,
};
use kempelen_engine::{Engine, Limit, Line, Questions, Score};
use kempelen_model::{Book, Conditions, Model, Policy, Situation};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use rayon::prelude::*;
use shakmaty::{CastlingMode, Chess, Color, KnownOutcome, Move, Position};

use super::generator::{OutcomeOption, Tilt};
use crate::play::{GameState, MatchGame, MatchScore, MoveDistribution};

/// A game is drawn after this many plies.
const LONGEST: usize = 160;
/// So many of the moves outside the judge's lines are tried for a class of loss.
const TRIES: usize = 5;

#[derive(Clone, Copy)]
pub(super) struct MatchSetup<'a> {
    pub model: &'a Model,
    pub help: &'a HelpModel,
    pub engine: &'a Engine,
    /// A game of the pool and the speed that they play at.
    pub like: &'a Game,
    /// The generator's, and its opponent's.
    pub ratings: [Strength; 2],
}

impl MatchSetup<'_> {
    pub fn play(
        self,
        generator: Tilt,
        games: usize,
        progress: &dyn Progress,
    ) -> Result<MatchScore> {
        progress.begin("Playing a match", games as u64);
        let games = (0..games).into_par_iter().with_max_len(1).map(|number| {
            let (first, rng) =
                (Color::from_white(number % 2 == 0), &mut StdRng::seed_from_u64(number as u64));
            let mut game = GameState::new(Conditions::of(self.like));
            let outcome = loop {
                let turn = game.situation.position().turn();
                if let Some(outcome) = game.outcome(LONGEST) {
                    break outcome;
                }
                let own = [(generator, self.ratings[0]), (Tilt::PERSON, self.ratings[1])];
                match self.choose(own[usize::from(turn != first)], &game, rng)? {
                    Ok(m) => game.play(m),
                    Err(is_won) => break KnownOutcome::Decisive { winner: turn ^ !is_won },
                }
            };
            progress.advance(1);
            Ok(MatchGame { first, moves: game.moves, outcome })
        });
        Ok(MatchScore::of(&games.collect::<Result<Vec<_>>>()?))
    }

    /// A move, or else whether the side to move has won a game that is hopeless for one side.
    fn choose(
        self,
        (generator, rating): (Tilt, Strength),
        game: &GameState,
        rng: &mut StdRng,
    ) -> Result<Result<Move, bool>> {
        let (situation, position) = (&game.situation, game.situation.position());
        let legal = position.legal_moves();
        let policy = &self.model.quick_policies(&[situation])[0];
        if legal.len() == 1 || Book::built_in().contains(position) {
            return Ok(Ok(MoveDistribution::of(policy, rating).draw(rng)));
        }
        let moves = [&game.moves[..], &[policy.argmax(rating)]].concat();
        let (start, plies) = (&Chess::new(), &[game.moves.len()]);
        let questions = Questions { start, moves: &moves, plies, alternatives: &[] };
        let judgement = self.engine.judge(questions, BUDGETS[0])?.remove(0);
        if judgement.best().score.is_hopeless() {
            return Ok(Err(judgement.best().score.centipawns() > 0));
        }
        let mut judged = Judged::new(situation, judgement, BUDGETS[0]);
        let outcomes = self.outcomes((situation, policy), &judged);
        let choices = OutcomeOption::all(&Forecast::new(self.help, &outcomes), &outcomes, rating);
        let wanted = generator.choose(&choices, rng.random());
        if let Some(line) = judged.judgement.lines.get(wanted) {
            return Ok(Ok(line.first.to_move(position)?));
        }
        let mut tried = Vec::new();
        for m in others(MoveDistribution::of(policy, rating), &judged.judgement.lines, rng) {
            judged.judgement.others.push(self.value(position, m)?);
            let outcomes = self.outcomes((situation, policy), &judged);
            let miss = outcomes.of(m).map_or(usize::MAX, |own| own.abs_diff(wanted));
            tried.push((miss, m));
            if miss == 0 {
                break;
            }
        }
        Ok(Ok(tried.into_iter().min_by_key(|own| own.0).context("a class has a move")?.1))
    }

    fn outcomes<'b>(&'b self, turn: (&'b Situation, &'b Policy), own: &'b Judged) -> Outcomes<'b> {
        Outcomes::new((self.like, 0), turn, Some(own))
    }

    /// As the judge would, with one line's share of the nodes.
    fn value(self, position: &Chess, m: Move) -> Result<Line> {
        let (first, mut next) = (m.to_uci(CastlingMode::Standard), position.clone());
        next.play_unchecked(m);
        let limit = Limit::Nodes(BUDGETS[0].nodes / u32::from(BUDGETS[0].lines));
        let best =
            if next.is_game_over() { None } else { self.engine.analyse(&next, limit)?.best() };
        let score = best.map_or(Score::Centipawns(0), |own| own.score);
        Ok(Line { first, score: score.one_ply_earlier() })
    }
}

/// A few moves outside the lines, drawn as a person would.
fn others(
    MoveDistribution(mut all): MoveDistribution,
    lines: &[Line],
    rng: &mut StdRng,
) -> Vec<Move> {
    all.retain(|own| lines.iter().all(|line| line.first != own.0.to_uci(CastlingMode::Standard)));
    // The order of exponential waiting times is that of draws without replacement.
    all.iter_mut().for_each(|own| own.1 = -rng.random::<f32>().ln() / own.1);
    all.sort_by(|a, b| a.1.total_cmp(&b.1));
    all.into_iter().take(TRIES).map(|own| own.0).collect()
}

#[cfg(test)]
mod tests {
    use kempelen::Calibration;
    use kempelen_engine::find_stockfish;
    use kempelen_games::Reader;

    use super::*;

    #[test]
    fn a_bold_generator_beats_a_beginner_with_either_colour() {
        let pairing = MatchSetup {
            model: Model::built_in(),
            help: &Calibration::built_in(true).screen().help,
            engine: &Engine::start(&find_stockfish().expect("this test needs Stockfish")).unwrap(),
            like: &Reader::from_text("1. e4 1-0").games().next().unwrap().unwrap(),
            ratings: [Strength(2000.0), Strength(600.0)],
        };
        assert_eq!(pairing.play(Tilt::PLAIN.scaled(10.0), 2, &()).unwrap().wins, 2);
    }
}
