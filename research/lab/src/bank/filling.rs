//! Searching what a bank lacks.

use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

use anyhow::Result;
use kempelen::{
    PlayerGames, Progress, Side,
    analysis::judge::{budget, open_plies},
    features::positions,
};
use kempelen_engine::{Budget, Engine, Judgement, Questions};
use rayon::prelude::*;
use shakmaty::Position;

use super::{Bank, Searcher, advice::nearly_as_good};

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
    /// One player in so many gets advice, in so many of their first games.
    pub advised: (usize, usize),
}

impl Bank {
    /// Works through the players in their order, and saves as it goes.
    pub fn fill(&mut self, filling: Filling, progress: &dyn Progress) -> Result<()> {
        let Filling { players, advisers, advised, .. } = filling;
        let sides = players.iter().enumerate().flat_map(|(place, player)| {
            let adviser = advisers.get(place / advised.0 % advisers.len().max(1));
            let adviser = adviser.filter(|_| place.is_multiple_of(advised.0));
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
        let plies = &open_plies(side);
        let questions =
            Questions { start: &game.start, moves: &game.moves, plies, alternatives: &[] };

        let mut advice = bank().advice(side)?.map(|(_, advice)| advice);
        if let (None, Some((engine, budget))) = (&advice, adviser) {
            let advice = advice.insert(engine.judge(questions, *budget)?);
            bank().put(
                &Searcher { is_adviser: true, ..Searcher::judge(engine.name(), *budget) },
                side,
                advice,
            );
        }
        let advice = advice.unwrap_or_default();
        let alternatives = Vec::from_iter(
            advice
                .iter()
                .flat_map(|own| nearly_as_good(own, &positions[own.ply]).map(|m| (own.ply, m))),
        );
        let has_values = |judgements: Vec<Judgement>| {
            alternatives.iter().all(|&(ply, m)| {
                let uci = m.to_uci(game.start.castles().mode());
                judgements.iter().any(|own| own.ply == ply && own.value(uci).is_some())
            })
        };
        for budget in
            self.budgets.iter().copied().chain(self.budgets.is_empty().then(|| budget(side)))
        {
            let judge = Searcher::judge(self.judge.name(), budget);
            if !bank().answers(&judge, side)?.is_some_and(has_values) {
                let questions = Questions { alternatives: &alternatives, ..questions };
                let judgements = self.judge.judge(questions, budget)?;
                bank().put(&judge, side, &judgements);
            }
        }
        Ok(())
    }
}
