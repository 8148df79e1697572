use kempelen_engine::EngineError;

use super::{
    calibration::{ScreenCalibration, Unmeasured},
    change::Split,
    clock::ClockModel,
    explain::{self, KeyGame},
    findings::{Findings, Level, RatingGap, Reference},
    history::{self, EventEvidence, History, Look},
    likelihood::GameLikelihood,
    options::{Effort, ScreenOptions},
    record::{Fold, FoldedGame, deepened, is_marked, likelihood_of},
    result::{DeepSearch, Screening},
    sequential::Reason,
    underplay::{Underplay, weakest_stretch},
};
use crate::{
    analysis::{Agreement, Analyser, GameAnalysis, Search},
    players::PlayerGames,
    rating::{Estimate, RatingCalibration},
};

/// Each finding is also given from this move on, where preparation seldom reaches.
const AFTER_OPENING: u32 = 21;
/// The complete deep search is of no more than so many of the latest games.
const DEEP_GAMES: usize = 30;

/// Screens one player at a time, on their own games alone.
#[derive(Clone, Copy)]
pub struct Screener<'a> {
    analyser: Analyser<'a>,
    ratings: &'a RatingCalibration,
    calibration: &'a ScreenCalibration,
    options: &'a ScreenOptions,
}

/// What a fold of some games comes to.
struct Decision<'a, 'b> {
    games: Vec<FoldedGame<'b>>,
    estimate: Option<Estimate>,
    reasons: Vec<Reason>,
    reference: Reference<'a>,
    looks: Vec<Look>,
    findings: Findings,
    after_opening: Findings,
    key_games: Vec<KeyGame>,
}

impl<'a> Screener<'a> {
    /// The calibrations are for an engine if and only if the analyser has one.
    pub fn new(
        analyser: Analyser<'a>,
        (ratings, calibration): (&'a RatingCalibration, &'a ScreenCalibration),
        options: &'a ScreenOptions,
    ) -> Screener<'a> {
        let analyser = Analyser { help: Some(&calibration.help), ..analyser };
        Screener { analyser, ratings, calibration, options }
    }

    pub fn screen(&self, player: &PlayerGames) -> Result<Screening, EngineError> {
        let (rater, first_pass) =
            (self.ratings.rater(player.scale), self.analyser.first_pass(&player.sides)?);
        let events =
            if self.options.history { self.events(player, &first_pass)? } else { Vec::new() };
        let Decision {
            mut games,
            estimate,
            reasons,
            reference,
            looks,
            findings,
            after_opening,
            key_games,
        } = self.decide(player, first_pass)?;
        let stated = reference.stated;
        let closer_look = games.iter().any(|game| game.analysis.search != Search::FirstPass);
        let wants_figures = self.options.effort == Effort::Deep
            || reasons.contains(&Reason::Engine) && !self.options.levels_only;
        let deep_search = if wants_figures { self.complete(&mut games)? } else { None };

        let guess = rater.estimate(games.iter().map(|game| &game.analysis.likelihoods));
        let strength = stated.unwrap_or(rater.transform.strength(guess.rating.into()));
        let compared = &games[games.len() - deep_search.map_or(games.len(), |deep| deep.games)..];
        let moves = compared.iter().flat_map(|game| &game.analysis.moves);
        let (observed, expected) =
            Agreement::over(moves.filter_map(|m| m.agreement.as_deref()), strength).unzip();
        // No engine has a part in these findings, so any will do.
        let is_measured = self.calibration.is_of(&self.analyser)
            && is_live(&games).is_ok()
            && self.calibration.covers(games.iter().map(|game| &game.likelihood), stated).is_ok();
        let is_of_engine = reasons.is_empty() || reasons.contains(&Reason::Engine);
        let split = Split::find(self.calibration, player, &games).filter(|_| is_measured);
        let same_player_p_value = split.as_ref().map(|split| split.p_value);
        let split = split.filter(|split| split.p_value < Level::WATCH);
        let timed =
            Vec::from_iter(games.iter().map(|own| (own.side.0, &own.analysis.think_times[..])));
        Ok(Screening {
            name: player.name.clone(),
            fide_id: player.fide_id,
            games: games.len(),
            stated_rating: stated.map(|strength| rater.transform.rating(strength)),
            provisional: player.is_provisional(),
            junior: player.tags().any(|tags| tags.junior),
            estimate,
            compared_with: rater.transform.rating(strength),
            pool: player.scale.pool(),
            scale: rater.transform.to_string(),
            reasons,
            same_player_p_value,
            underplay: self.underplay(player, &games).filter(|_| is_measured),
            covered: findings.not_measured.is_none(),
            effort: if self.analyser.engine.is_some() {
                self.options.effort.max(Effort::Standard)
            } else {
                Effort::Quick
            },
            closer_look,
            deep_search,
            think_time: self
                .calibration
                .behaviour
                .clock
                .as_ref()
                .and_then(|own| own.think_time(&timed)),
            observed,
            expected,
            key_moves: if findings.score.is_some() && is_of_engine {
                explain::key_moves(&games, strength)
            } else {
                Vec::new()
            },
            key_games,
            findings,
            after_move_20: after_opening,
            history: (self.options.history || split.is_some()).then(|| {
                History::new(
                    (&games, &looks),
                    (events, split),
                    (&self.calibration.hypotheses, rater),
                    strength,
                )
            }),
            sides: player.indices(),
        })
    }

    /// A player who may have any rating may also have the stated one. The weaker finding counts, so
    /// that a mark can only be in the player's favour.
    fn decide<'b>(
        &self,
        player: &PlayerGames<'b>,
        first_pass: Vec<GameAnalysis>,
    ) -> Result<Decision<'a, 'b>, EngineError> {
        let has_both = player.tags().any(|tags| is_marked(tags) && tags.rating.is_some());
        let unmarked =
            has_both.then(|| self.weigh(player, first_pass.clone(), true)).transpose()?;
        let marked = self.weigh(player, first_pass, false)?;
        Ok(unmarked.into_iter().fold(marked, Decision::or_weaker))
    }

    fn weigh<'b>(
        &self,
        player: &PlayerGames<'b>,
        first_pass: Vec<GameAnalysis>,
        ignores_marks: bool,
    ) -> Result<Decision<'a, 'b>, EngineError> {
        let (calibration @ ScreenCalibration { hypotheses, escalation, .. }, rater) =
            (self.calibration, self.ratings.rater(player.scale));
        let fold = Fold {
            analyser: self.analyser,
            hypotheses,
            escalation: *escalation,
            clock: calibration.behaviour.clock.as_ref(),
            transform: rater.transform,
            options: self.options,
            ignores_marks,
        };
        let games = fold.run(player.sides.iter().copied().zip(first_pass))?;
        let (estimate, stated) = (
            rater.estimate_of_player(&games.iter().map(|game| &game.analysis.likelihoods).sum()),
            player.stated(rater.transform),
        );
        let excess = calibration.excess(&self.analyser);
        let reference = Reference { calibration, stated, excess: *excess.as_ref().unwrap_or(&0.0) };

        let all: Vec<_> = games.iter().map(|game| &game.likelihood).collect();
        let mut findings = reference.findings(&all, games.last().map_or(0.0, |game| game.score));
        let key_games = if findings.score.is_some() {
            explain::key_games(&games, hypotheses)
        } else {
            Vec::new()
        };
        // One game may be preparation from end to end, so the others must call for attention too.
        let rests_on_one =
            |game: &KeyGame| reference.of(&all).p_value(game.score_without.into()) >= Level::WATCH;
        if findings.level == Level::Review && key_games.first().is_some_and(rests_on_one) {
            findings.set_p_value(Level::REVIEW, false);
        }
        let clock = calibration.behaviour.clock.as_ref();
        let later: Vec<_> = games.iter().map(|game| after_opening(game, clock)).collect();
        let mut after_opening =
            reference.findings(&Vec::from_iter(&later), hypotheses.test(&later).score());

        let measured = excess
            .and_then(|_| is_live(&games))
            .and_then(|()| calibration.covers(all.iter().copied(), stated));
        for findings in [&mut findings, &mut after_opening] {
            let stated = stated.filter(|_| findings.score.is_some());
            findings.against_rating = stated
                .zip(estimate)
                .map(|(stated, estimate)| RatingGap::new(estimate, rater.transform.rating(stated)));
            measured.as_ref().err().inspect(|reason| findings.withhold(reason));
        }
        let is_enough = |score| reference.of(&all).p_value(score) < Level::WATCH;
        let reasons = match findings.level.is_flagged() {
            true => hypotheses.test(all.iter().copied()).reasons(is_enough),
            false => Vec::new(),
        };
        findings.by_rating_alone &= reasons.contains(&Reason::Engine);
        let looks = Look::after_each(&games, player.stated_by_game(rater.transform), reference);
        Ok(Decision {
            games,
            estimate,
            reasons,
            reference,
            looks,
            findings,
            after_opening,
            key_games,
        })
    }

    fn underplay(&self, player: &PlayerGames, games: &[FoldedGame]) -> Option<Underplay> {
        let (distribution, players) = self.calibration.behaviour.underplay.as_ref()?;
        let rated = games
            .iter()
            .map(|game| (&game.analysis.profile, game.likelihood.covariates.stated.established()));
        let (score, places) = weakest_stretch(rated);
        let p_value = distribution.p_value_of_record(score, player, *players);
        let games = Vec::from_iter(places.into_iter().map(|place| games[place].side.0.index));
        // Anyone has one dreadful game.
        (p_value < Level::WATCH && games.len() > 1).then_some(Underplay { p_value, games })
    }

    /// Searches every move of the latest games deeply, whatever they added to the score, so that
    /// the figures rest on no choice of games.
    fn complete(&self, games: &mut [FoldedGame]) -> Result<Option<DeepSearch>, EngineError> {
        let Some(budget) = self.analyser.engine.and(games.last()).map(|game| game.budget) else {
            return Ok(None);
        };
        let (mut searched, mut moves) = (0, 0);
        for game in games.iter_mut().rev().take(DEEP_GAMES) {
            game.analysis =
                deepened(self.analyser, game.side, &game.analysis, Search::Complete(budget))?;
            (searched, moves) = (searched + 1, moves + game.analysis.moves.len());
        }
        Ok(Some(DeepSearch { nodes: budget.nodes(), games: searched, moves }))
    }

    /// Each event as a screen of its games alone would have it; nothing if there is only one.
    fn events(
        &self,
        player: &PlayerGames,
        first_pass: &[GameAnalysis],
    ) -> Result<Vec<EventEvidence>, EngineError> {
        let (events, transform) =
            (history::events(&player.sides), self.ratings.rater(player.scale).transform);
        let evidence = events.iter().filter(|_| events.len() > 1).map(|places| {
            let (sides, analyses) = places
                .iter()
                .map(|&place| (player.sides[place], first_pass[place].clone()))
                .unzip();
            let part = PlayerGames { name: String::new(), sides, ..*player };
            let Decision { estimate, reference, findings, .. } = self.decide(&part, analyses)?;
            Ok(EventEvidence::new(
                &part.sides,
                reference.stated.map(|strength| transform.rating(strength)),
                estimate,
                findings,
            ))
        });
        evidence.collect()
    }
}

impl Decision<'_, '_> {
    fn or_weaker(self, other: Self) -> Self {
        let is_weaker = other.findings.p_value > self.findings.p_value;
        let (mut weaker, stronger) = if is_weaker { (other, self) } else { (self, other) };
        for (look, other) in weaker.looks.iter_mut().zip(stronger.looks) {
            *look = if other.p_value > look.p_value { other } else { *look };
        }
        if stronger.after_opening.p_value > weaker.after_opening.p_value {
            weaker.after_opening = stronger.after_opening;
        }
        weaker
    }
}

fn after_opening(folded: &FoldedGame, clock: Option<&ClockModel>) -> GameLikelihood {
    let FoldedGame { side: (game, _), analysis, likelihood, .. } = folded;
    let moves = analysis.moves.iter().filter(|m| m.number >= AFTER_OPENING);
    let times = analysis.think_times.iter().filter(|own| own.number(game) >= AFTER_OPENING);
    let clock = clock.and_then(|clock| clock.ratio(game, &Vec::from_iter(times.copied())));
    GameLikelihood { clock: clock.unwrap_or(1.0), ..likelihood_of(moves, likelihood.covariates) }
}

/// People who have days for a move, and may move the pieces about, play far above the model.
fn is_live(games: &[FoldedGame]) -> Result<(), Unmeasured> {
    let is_daily = |game: &FoldedGame| game.side.0.is_correspondence();
    if games.iter().any(is_daily) { Err(Unmeasured::Correspondence) } else { Ok(()) }
}
