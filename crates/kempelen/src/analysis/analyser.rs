use std::collections::HashSet;

use kempelen_engine::{Engine, EngineError};
use kempelen_games::Game;
use kempelen_model::{Book, DEPTHS, Model, Policy, PolicyGrid, Situation};
use rayon::prelude::*;
use shakmaty::{Move, Position};

use super::{
    agreement::MoveAgreement,
    cache::{self, AnalysisCache, Slot},
    game::{GameAnalysis, MoveAnalysis, Search},
    grade::{Budget, Verdict},
    help_model::{Chooser, HelpModel},
    move_features::{self, MoveFeatures},
    probabilities::{Alternatives, POWERS},
    profile::Profile,
    think,
    turn::{Openings, Turn, for_model},
};
use crate::{
    curve::Curve, log_curve::LogCurve, model_and_engine::ModelAndEngine, players::Side,
    progress::Progress, repertoire::polyglot_key,
};

/// Raise it with any change to what an analysis finds or how it is stored: which moves count, a
/// feature, a grade. Stored analyses are then made again, and a calibration has to be.
const METHOD: u32 = 6;

/// The second stage leaves out a move that an engine is at least this likely to choose: a deep
/// search mostly agrees with it, whoever played it.
const EXPECTED: f32 = 0.45;

/// Analyses games with a model and, if there is one, an engine.
#[derive(Clone, Copy)]
pub struct Analyser<'a> {
    pub model: &'a Model,
    pub engine: Option<&'a Engine>,
    /// Without one, an analysis holds only what a rating needs, is far quicker, and is not kept.
    pub help: Option<&'a HelpModel>,
    pub cache: Option<&'a dyn AnalysisCache>,
    /// Advances by a side's moves when its first pass is done.
    pub progress: &'a dyn Progress,
}

/// A position whose move counts, as a [`HelpModel`] sees it.
pub struct CountedPosition {
    pub situation: Situation,
    pub moves: Vec<Move>,
    pub played: Move,
    /// For each of `moves`.
    pub features: Vec<MoveFeatures>,
    pub features_without_engine: Vec<MoveFeatures>,
}

impl<'a> Analyser<'a> {
    pub fn new(model: &'a Model, engine: Option<&'a Engine>) -> Analyser<'a> {
        Analyser { model, engine, help: None, cache: None, progress: &() }
    }

    pub fn model_and_engine(&self) -> ModelAndEngine {
        ModelAndEngine {
            model: self.model.fingerprint().into(),
            engine: self.engine.map(|engine| engine.name().into()),
        }
    }

    /// Names all that shapes an analysis, other than the models and the engine.
    pub fn method() -> String {
        let nodes = [Budget::Club, Budget::Master].map(Budget::nodes);
        format!(
            "method {METHOD} {DEPTHS:?} {nodes:?} {EXPECTED} {POWERS:?}, book {:016x}",
            Book::built_in().fingerprint()
        )
    }

    /// A stored analysis serves an analyser with the same signature as its maker.
    pub fn signature(&self) -> String {
        let (model, help) = (self.model.fingerprint(), self.help.map_or(0, HelpModel::fingerprint));
        let engine = self.engine.map_or("no engine", Engine::identity);
        format!("{}, model {model}, help {help:016x}, {engine}", Analyser::method())
    }

    /// From the cache, if it is there. Without an engine every search comes down to the first pass.
    pub fn analyse(
        &self,
        side @ (game, color): Side,
        search: Search,
    ) -> Result<GameAnalysis, EngineError> {
        self.heed_stop()?;
        let slot = Slot { game: game.index, side: color, search: self.engine.map(|_| search) };
        let cache =
            self.cache.filter(|_| self.help.is_some()).map(|cache| (cache, self.signature()));
        let stored = cache
            .as_ref()
            .and_then(|(cache, signature)| cache::unpack(&cache.get(slot)?, game, signature));
        let analysis = match stored {
            Some(analysis) => analysis,
            None => {
                let analysis = self.analyse_afresh(side, slot.search.unwrap_or_default())?;
                cache.inspect(|(cache, signature)| {
                    cache.put(slot, cache::pack(&analysis, game, signature))
                });
                analysis
            }
        };
        if search == Search::FirstPass {
            self.progress.advance(game.plies_of(color).count() as u64);
        }
        Ok(analysis)
    }

    /// The first pass over each of some sides, in their order.
    pub fn first_pass(&self, sides: &[Side]) -> Result<Vec<GameAnalysis>, EngineError> {
        // Tasks of one game, so that no core idles while another has a backlog.
        sides
            .par_iter()
            .with_max_len(1)
            .map(|&side| self.analyse(side, Search::FirstPass))
            .collect()
    }

    /// What a [`HelpModel`] is fitted on.
    pub fn counted_positions(&self, side: Side) -> Result<Vec<CountedPosition>, EngineError> {
        let turns = self.turns(side, Openings::Passed)?;
        let (with, without) =
            (self.policies(&turns, true).0, self.policies_without_engine(&turns, true));
        let counted = turns.iter().zip(with.iter().zip(&without)).filter(|(turn, _)| turn.counts());
        let positions = counted.map(|(turn, (with, without))| CountedPosition {
            situation: turn.situation.clone(),
            moves: with.moves().to_vec(),
            played: turn.played,
            features: move_features::of_moves(
                turn.situation.position(),
                with,
                turn.analysis.as_ref(),
            ),
            features_without_engine: move_features::of_moves(
                turn.situation.position(),
                without,
                None,
            ),
        });
        Ok(positions.collect())
    }

    fn analyse_afresh(
        &self,
        side @ (game, _): Side,
        search: Search,
    ) -> Result<GameAnalysis, EngineError> {
        let turns = self.turns(side, Openings::Passed)?;
        let (policies, predicted_rating) = self.policies(&turns, self.help.is_some());
        let mut analysis = GameAnalysis { search, ..GameAnalysis::default() };
        let (mut seen, mut counted) = (HashSet::new(), Vec::new());
        for ((number, turn), policy) in
            turns.iter().enumerate().zip(&policies).filter(|((_, turn), _)| !turn.forced)
        {
            let repeated = !seen.insert(polyglot_key(turn.situation.position()));
            let grid = policy.at_ratings(Curve::ratings());
            analysis.likelihoods.add_move((turn, repeated), turns.get(number + 1), (policy, &grid));
            counted.extend((!repeated && turn.counts()).then_some((number, grid)));
        }
        analysis.likelihoods.finish(predicted_rating);
        let Some(help) = self.help else { return Ok(analysis) };

        let unaided = self.engine.map(|_| self.policies_without_engine(&turns, false));
        // Only deep searches are worth sharing among threads.
        let moves = counted.par_iter().with_min_len(if search == Search::FirstPass {
            usize::MAX
        } else {
            1
        });
        let moves = moves.map(|&(number, ref grid)| {
            let unaided = unaided.as_ref().map(|all| &all[number]);
            self.analyse_move(
                help,
                (game, &turns[number]),
                (&policies[number], grid, unaided),
                search,
            )
        });
        analysis.moves = moves.collect::<Result<_, _>>()?;
        analysis.evaluations = turns.iter().filter_map(Turn::evaluation).collect();
        let unaided = unaided.as_ref().unwrap_or(&policies);
        analysis.think_times = think::samples(game, &turns, unaided);
        analysis.profile =
            Profile::new(side, (&turns, unaided), &analysis.think_times, predicted_rating);
        Ok(analysis)
    }

    fn analyse_move(
        &self,
        help: &HelpModel,
        (game, turn): (&Game, &Turn),
        (policy, grid, unaided): (&Policy, &PolicyGrid, Option<&Policy>),
        search: Search,
    ) -> Result<MoveAnalysis, EngineError> {
        let (position, played) = (turn.situation.position(), turn.place_in(policy));
        let is_complete = matches!(search, Search::Complete(_));
        let deep = search.budget().filter(|_| is_complete || policy.engine()[played] < EXPECTED);
        let verdict = self.engine.zip(deep).map(|(engine, budget)| {
            self.heed_stop().and_then(|()| Verdict::of(engine, position, turn.played, budget))
        });
        let verdict = verdict.transpose()?;
        let unaided = unaided.map(|policy| policy.at_ratings(Curve::ratings()));
        let alternatives = Alternatives {
            help,
            features: &move_features::of_moves(position, policy, turn.analysis.as_ref()),
            policy: grid,
            tempered: &Alternatives::tempered(policy),
            unaided: unaided.as_ref(),
            unhurried: Chooser::is_unhurried(game),
            budget: search.budget().unwrap_or(Budget::Club),
        };
        // Figures from a deep search of only some moves would compare with nothing.
        let agreement = turn.analysis.as_ref().map(|analysis| {
            MoveAgreement::new(
                &alternatives,
                (policy.moves(), played),
                analysis,
                verdict.filter(|_| is_complete),
            )
        });
        let grade = verdict.map(|verdict| verdict.grade);
        Ok(MoveAnalysis {
            ply: turn.ply as u32 + 1,
            number: position.fullmoves().get(),
            position: polyglot_key(position),
            grade,
            policy: LogCurve::of(&grid.probabilities(played)),
            probabilities: alternatives.probabilities(played, grade),
            agreement: agreement.map(Box::new),
        })
    }

    fn policies(&self, turns: &[Turn], engine_moves: bool) -> (Vec<Policy>, f32) {
        let played: Vec<_> = turns.iter().map(|turn| turn.played).collect();
        self.model.side_policies(&for_model(turns), &played, engine_moves)
    }

    pub(crate) fn policies_without_engine(
        &self,
        turns: &[Turn],
        engine_moves: bool,
    ) -> Vec<Policy> {
        let (questions, played): (Vec<_>, Vec<_>) =
            turns.iter().map(|turn| ((&turn.situation, None), turn.played)).unzip();
        self.model.side_policies(&questions, &played, engine_moves).0
    }

    pub(crate) fn turns(
        &self,
        (game, side): Side,
        openings: Openings,
    ) -> Result<Vec<Turn>, EngineError> {
        let own = Situation::along(game).enumerate().filter(|&(ply, _)| game.mover(ply) == side);
        own.map(|(ply, situation)| self.turn(game, ply, situation, openings)).collect()
    }

    pub(crate) fn turn(
        &self,
        game: &Game,
        ply: usize,
        situation: Situation,
        openings: Openings,
    ) -> Result<Turn, EngineError> {
        self.heed_stop()?;
        let position = situation.position();
        let (forced, in_book) =
            (position.legal_moves().len() == 1, Book::built_in().contains(position));
        let engine =
            self.engine.filter(|_| !forced && (!in_book || openings == Openings::Analysed));
        let analysis = engine.map(|engine| engine.analyse(position, DEPTHS)).transpose()?;
        Ok(Turn { ply, situation, played: game.moves[ply], forced, in_book, analysis })
    }

    fn heed_stop(&self) -> Result<(), EngineError> {
        if self.progress.should_stop() { Err(EngineError::Stopped) } else { Ok(()) }
    }
}
