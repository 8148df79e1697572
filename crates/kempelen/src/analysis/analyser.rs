use std::collections::HashSet;

use kempelen_engine::{Engine, EngineError, Judgement};
use kempelen_games::Game;
use kempelen_model::{Book, DEPTHS, Model, Policy, Situation, embedding::Ending};
use rayon::prelude::*;
use shakmaty::Position;
use xxhash_rust::xxh3::xxh3_64;

use super::{
    agreement::MoveAgreement,
    bots,
    cache::{self, AnalysisCache, Slot},
    counted::counted,
    game::{GameAnalysis, MoveAnalysis},
    help_model::HelpModel,
    judge::{self, BUDGETS, STRONG},
    judged::Judged,
    likelihoods::{Likelihoods, REFERENCE, TELLING_GAME},
    outcomes::Outcomes,
    probabilities::{Forecast, POWER, TILT},
    profile::Profile,
    think::{self, ThinkSample},
    turn::{DECISIVE_MATERIAL, Openings, Turn, for_model},
};
use crate::{
    curve::Curve,
    log_curve::{self, LogCurve},
    model_and_engine::ModelAndEngine,
    players::Side,
    progress::Progress,
    repertoire::polyglot_key,
};

/// Raise it with any change to what an analysis finds, to how it is stored, or to a score's
/// formula. Stored analyses are then made again, and a calibration has to be.
const METHOD: u32 = 12;

/// Analyses games with a model and, if there is one, an engine.
#[derive(Clone, Copy)]
pub struct GameAnalyser<'a> {
    pub model: &'a Model,
    pub engine: Option<&'a Engine>,
    /// Without one, an analysis holds only what a rating needs, and the cache is not used.
    pub help: Option<&'a HelpModel>,
    pub cache: Option<&'a dyn AnalysisCache>,
    /// Advances by a side's moves when it is done.
    pub progress: &'a dyn Progress,
}

impl<'a> GameAnalyser<'a> {
    pub fn new(model: &'a Model, engine: Option<&'a Engine>) -> GameAnalyser<'a> {
        GameAnalyser { model, engine, help: None, cache: None, progress: &() }
    }

    pub fn model_and_engine(&self) -> ModelAndEngine {
        ModelAndEngine {
            model: self.model.fingerprint().into(),
            engine: self.engine.map(|engine| engine.name().into()),
        }
    }

    /// Names all that shapes an analysis, other than the models and the engine.
    pub fn method() -> String {
        let constants =
            (DEPTHS, Judgement::method(), BUDGETS, STRONG, DECISIVE_MATERIAL, POWER, TILT);
        let book = Book::built_in().fingerprint();
        let (outcomes, transformer) = (Outcomes::method(), Judged::method());
        let inputs =
            (ThinkSample::method(), Profile::method(), bots::PEOPLE, REFERENCE.0, TELLING_GAME);
        let curves = (Curve::strengths(), log_curve::STEPS);
        let all = format!("{constants:?} {inputs:?} {curves:?} {outcomes}");
        let all = xxh3_64(all.as_bytes());
        format!("method {METHOD} {all:016x}, {transformer}, book {book:016x}")
    }

    /// A stored analysis serves an analyser with the same signature as its maker.
    pub fn signature(&self) -> String {
        let (model, help) = (self.model.fingerprint(), self.help.map_or(0, HelpModel::fingerprint));
        let engine = self.engine.map_or("no engine", Engine::identity);
        format!("{}, model {model}, help {help:016x}, {engine}", GameAnalyser::method())
    }

    /// From the cache, if it is there.
    pub fn analyse(&self, side: Side) -> Result<GameAnalysis, EngineError> {
        self.recall_or_make(side, self.help)
    }

    /// Spares the judge's search: only an analysis from the cache has more than a rating needs.
    pub fn first_pass(&self, side: Side) -> Result<GameAnalysis, EngineError> {
        self.recall_or_make(side, None)
    }

    /// Of each of some sides, in their order.
    pub fn analyse_all(&self, sides: &[Side]) -> Result<Vec<GameAnalysis>, EngineError> {
        // Tasks of one game, so that no core idles while another has a backlog.
        sides.par_iter().with_max_len(1).map(|&side| self.analyse(side)).collect()
    }

    /// A whole analysis, only if the cache has it.
    pub(crate) fn recall(&self, side: Side) -> Option<GameAnalysis> {
        self.stored(side, &[&self.whole(side)])
    }

    /// `None` without an engine.
    #[doc(hidden)]
    pub fn judged(&self, side: Side) -> Result<Option<Vec<Judged>>, EngineError> {
        self.heed_stop()?;
        let Some(engine) = self.engine else { return Ok(None) };
        let answers = (self.answers(engine, side)?, judge::budget(side));
        Ok(Some(Judged::all(side, answers, engine.cache())?))
    }

    /// The judge's, from the cache if it has them.
    pub(crate) fn answers(
        &self,
        engine: &Engine,
        side: Side,
    ) -> Result<Vec<Judgement>, EngineError> {
        let stored = self.cache.and_then(|cache| cache.answers(self.slot(side)));
        let stored = stored.and_then(|bytes| cache::unpack_answers(&bytes, side, engine));
        stored.map_or_else(|| judge::judge(engine, side, self.progress), Ok)
    }

    fn slot(&self, (game, side): Side) -> Slot {
        Slot { game: game.index, side, with_engine: self.engine.is_some() }
    }

    /// Names the kind of a whole analysis.
    fn whole(&self, side: Side) -> String {
        format!("{:?}", self.engine.map(|_| judge::budget(side)))
    }

    fn stored(&self, side: Side, kinds: &[&str]) -> Option<GameAnalysis> {
        let (bytes, signature) =
            (self.help.and(self.cache)?.get(self.slot(side))?, self.signature());
        kinds.iter().find_map(|kind| cache::unpack(&bytes, side.0, &format!("{signature}, {kind}")))
    }

    fn recall_or_make(
        &self,
        side @ (game, color): Side,
        help: Option<&HelpModel>,
    ) -> Result<GameAnalysis, EngineError> {
        self.heed_stop()?;
        // A whole analysis also serves where a first pass would do.
        let whole = self.whole(side);
        let kind = if help.is_some() { &whole } else { "first pass" };
        let mut analysis = match self.stored(side, &[kind, &whole]) {
            Some(analysis) => analysis,
            None => {
                let analysis = self.make(side, help)?;
                if let Some(cache) = self.help.and(self.cache) {
                    cache.put(
                        self.slot(side),
                        cache::pack(&analysis, game, &format!("{}, {kind}", self.signature())),
                    );
                }
                analysis
            }
        };
        if !Likelihoods::are_told_by(game) {
            analysis.likelihoods = Likelihoods::default();
        }
        self.progress.advance(game.plies_of(color).count() as u64);
        Ok(analysis)
    }

    fn make(
        &self,
        side @ (game, color): Side,
        help: Option<&HelpModel>,
    ) -> Result<GameAnalysis, EngineError> {
        let turns = self.turns(side, Openings::Passed)?;
        let played = Vec::from_iter(turns.iter().map(|turn| turn.played));
        // A rating leaves out the times, so its pass serves the screen only where there are none.
        let is_timed = turns.iter().any(|turn| turn.situation.is_timed());
        let is_plain = self.engine.is_none() && !is_timed;
        let (policies, embedding) =
            self.model.side_policies(&for_model(&turns), &played, is_plain && help.is_some());
        let predicted_rating =
            self.model.weights().rating_head.strength(&embedding, Ending::of(game, color));
        let (mut analysis, mut seen) = (GameAnalysis::default(), HashSet::new());
        for ((number, turn), policy) in
            turns.iter().enumerate().zip(&policies).filter(|((_, turn), _)| !turn.forced)
        {
            let repeated = !seen.insert(polyglot_key(turn.situation.position()));
            let grid = policy.at_ratings(Curve::ratings());
            analysis.likelihoods.add_move((turn, repeated), turns.get(number + 1), (policy, &grid));
        }
        analysis.likelihoods.finish(predicted_rating);
        analysis.evaluations = turns.iter().filter_map(Turn::evaluation).collect();
        let Some(help) = help else { return Ok(analysis) };

        let unaided = (!is_plain).then(|| self.policies_without_engine(&turns));
        let unaided = unaided.as_ref().unwrap_or(&policies);
        let best = match (self.engine, is_timed) {
            (None, _) => unaided,
            (Some(_), false) => &policies,
            (Some(_), true) => &self.model.policies(&for_model(&turns)),
        };
        let judged = self.judged(side)?;
        let moves = counted(side, (&turns, unaided), judged.as_deref()).into_iter();
        analysis.moves = moves.map(|own| analyse_move(help, &own, &best[own.ply / 2])).collect();
        analysis.think_times = think::samples(game, &turns, unaided);
        analysis.profile =
            Profile::new(side, (&turns, unaided), &analysis.think_times, predicted_rating);
        Ok(analysis)
    }

    pub(crate) fn policies_without_engine(&self, turns: &[Turn]) -> Vec<Policy> {
        self.model.quick_policies(&Vec::from_iter(turns.iter().map(|turn| &turn.situation)))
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

/// The `policy` is the whole model's.
fn analyse_move(help: &HelpModel, outcomes: &Outcomes, policy: &Policy) -> MoveAnalysis {
    let (position, forecast) = (outcomes.situation.position(), Forecast::new(help, outcomes));
    let place = outcomes.place(outcomes.game.moves[outcomes.ply]);
    MoveAnalysis {
        ply: outcomes.ply as u32 + 1,
        number: position.fullmoves().get(),
        position: polyglot_key(position),
        rank: outcomes.rank(outcomes.played()).map(|rank| rank as u8),
        policy: LogCurve::of(&policy.at_ratings(Curve::ratings()).probabilities(place)),
        probabilities: forecast.played(),
        agreement: MoveAgreement::new(&forecast).map(Box::new),
    }
}
