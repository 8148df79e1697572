//! Searching what a bank lacks.

use std::{
    collections::HashSet,
    sync::Mutex,
    time::{Duration, Instant},
};

use anyhow::Result;
use kempelen::{PlayerGames, Progress, Side};
use kempelen_engine::{Budget, Engine, Judgement, Questions};
use kempelen_games::Pool;
use kempelen_model::{Book, Scale};
use rayon::prelude::*;
use shakmaty::{Chess, Move, Position};

use super::{Bank, Searcher, packing::positions};

const SMALL: Budget = Budget { nodes: 20_000, lines: 4 };
const LARGE: Budget = Budget { nodes: 100_000, lines: 4 };
const STRONG: f64 = 2000.0;
/// An adviser's moves get the judge's value if they lie within so many centipawns of its choice.
/// Someone who hides their help picks among those.
const NEAR: i16 = 50;
const SAVE_EVERY: Duration = Duration::from_secs(120);

/// What a bank is to hold.
#[derive(Clone, Copy)]
pub struct Filling<'a> {
    pub players: &'a [PlayerGames<'a>],
    pub judge: &'a Engine,
    /// Each is searched in every game. With none, a game gets the one that suits its player.
    pub budgets: &'a [Budget],
    /// They take turns from one player to the next.
    pub advisers: &'a [(Engine, Budget)],
    /// So many of the first players get advice, in so many of their first games.
    pub advised: (usize, usize),
}

impl Bank {
    /// Works through the players in their order, and saves as it goes.
    pub fn fill(&mut self, filling: Filling, progress: &dyn Progress) -> Result<()> {
        let Filling { players, advisers, advised, .. } = filling;
        let sides = players.iter().enumerate().flat_map(|(place, player)| {
            let adviser = advisers.get(place % advisers.len().max(1)).filter(|_| place < advised.0);
            let games = player.sides.iter().enumerate();
            games.map(move |(number, &side)| (side, adviser.filter(|_| number < advised.1)))
        });
        progress.begin("Searching games", sides.clone().count() as u64);
        let (bank, saved) = (Mutex::new(self), Mutex::new(Instant::now()));
        let outcome = sides.par_bridge().try_for_each(|(side, adviser)| {
            filling.search(&bank, side, adviser)?;
            progress.advance(1);
            let mut saved = saved.lock().expect("no thread has panicked");
            if saved.elapsed() >= SAVE_EVERY {
                *saved = Instant::now();
                bank.lock().expect("no thread has panicked").save()?;
            }
            Ok(())
        });
        bank.into_inner().expect("no thread has panicked").save().and(outcome)
    }
}

impl Filling<'_> {
    fn search(
        self,
        bank: &Mutex<&mut Bank>,
        side @ (game, _): Side,
        adviser: Option<&(Engine, Budget)>,
    ) -> Result<()> {
        let bank = || bank.lock().expect("no thread has panicked");
        let positions = positions(game);
        let plies = &open_plies(side, &positions);
        let questions =
            Questions { start: &game.start, moves: &game.moves, plies, alternatives: &[] };
        let searcher = |is_adviser, engine: &Engine, budget| Searcher {
            is_adviser,
            engine: engine.name().into(),
            budget,
        };

        let mut advice = bank().advice(side)?.map(|(_, advice)| advice);
        if let (None, Some((engine, budget))) = (&advice, adviser) {
            let advice = advice.insert(engine.judge(questions, *budget)?);
            bank().put(&searcher(true, engine, *budget), side, advice);
        }
        let advice = advice.unwrap_or_default();
        let alternatives = Vec::from_iter(advice.iter().flat_map(|own| near(own, &positions)));
        let has_values = |judgements: Vec<Judgement>| {
            alternatives.iter().all(|&(ply, m)| {
                let uci = m.to_uci(game.start.castles().mode());
                judgements.iter().any(|own| own.ply == ply && own.value(uci).is_some())
            })
        };
        for budget in
            self.budgets.iter().copied().chain(self.budgets.is_empty().then(|| suited(side)))
        {
            let judge = searcher(false, self.judge, budget);
            if !bank().answers(&judge, side)?.is_some_and(has_values) {
                let questions = Questions { alternatives: &alternatives, ..questions };
                let judgements = self.judge.judge(questions, budget)?;
                bank().put(&judge, side, &judgements);
            }
        }
        Ok(())
    }
}

/// A smaller search misses much among strong players over the board, and little elsewhere.
fn suited((game, color): Side) -> Budget {
    let strength = game.players[color].rating.map(|tag| Scale::of(game).strength(tag.into()));
    let is_strong = strength.is_none_or(|strength| strength.0 >= STRONG);
    if is_strong && game.pool.value == Pool::Fide { LARGE } else { SMALL }
}

/// Where the player had a choice, in a position that is neither in the book nor a repetition.
fn open_plies((game, color): Side, positions: &[Chess]) -> Vec<usize> {
    let mut seen = HashSet::new();
    let is_open = |&ply: &usize| {
        let position = &positions[ply];
        position.legal_moves().len() > 1
            && !Book::built_in().contains(position)
            && seen.insert(position)
    };
    game.plies_of(color).filter(is_open).collect()
}

fn near(advice: &Judgement, positions: &[Chess]) -> impl Iterator<Item = (usize, Move)> {
    let lowest = advice.best().score.centipawns() - NEAR;
    let near = advice.lines.iter().filter(move |line| line.score.centipawns() >= lowest);
    near.filter_map(|line| Some((advice.ply, line.first.to_move(&positions[advice.ply]).ok()?)))
}
