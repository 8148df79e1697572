use kempelen_engine::EngineError;

use super::{
    assessment::Assessment,
    bound::HelpShares,
    breakdown::breakdown,
    calibration::{ScreenCalibration, Unmeasured},
    change::Split,
    explain::{self, KeyGame},
    findings::{Findings, Level, RatingGap},
    history::{self, EventEvidence, History},
    moves,
    options::{Effort, ScreenOptions},
    record::{self, CountedGame},
    result::{DeepSearch, Screening},
    sequential::Reason,
    underplay::{Underplay, weakest_stretch},
};
use crate::{
    analysis::{Agreement, GameAnalyser, GameAnalysis, judge::budget},
    case::Case,
    players::PlayerGames,
    rating::{Estimate, RatingCalibration},
    triage::stands_out,
};

/// Each finding is also given from this move on, where preparation seldom reaches.
const AFTER_OPENING: u32 = 21;

/// Screens one player at a time, on their own games alone.
#[derive(Clone, Copy)]
pub struct Screener<'a> {
    analyser: GameAnalyser<'a>,
    ratings: &'a RatingCalibration,
    calibration: &'a ScreenCalibration,
    options: &'a ScreenOptions,
}

/// What some games come to.
struct Decision<'a, 'b> {
    games: Vec<CountedGame<'b>>,
    estimate: Option<Estimate>,
    assessment: Assessment<'a>,
    after_opening: Findings,
}

impl<'a> Screener<'a> {
    /// The calibrations are for an engine if and only if the analyser has one.
    pub fn new(
        analyser: GameAnalyser<'a>,
        (ratings, calibration): (&'a RatingCalibration, &'a ScreenCalibration),
        options: &'a ScreenOptions,
    ) -> Screener<'a> {
        let analyser = GameAnalyser { help: Some(&calibration.help), ..analyser };
        Screener { analyser, ratings, calibration, options }
    }

    /// With any `case` that is open or closed on the player.
    pub fn screen(
        &self,
        player: &PlayerGames,
        case: Option<&Case>,
    ) -> Result<Screening, EngineError> {
        let (rater, analyses) =
            (self.ratings.rater(player.scale), self.analyser.analyse_all(&player.sides)?);
        let events = if self.options.history { self.events(player, &analyses) } else { Vec::new() };
        let Decision { games, estimate, assessment, after_opening } = self.weigh(player, analyses);
        let case = case.map(|case| {
            let dated =
                games.iter().map(|own| (own.side.0.index, own.side.0.date, &own.likelihood));
            assessment.follow(case, &Vec::from_iter(dated))
        });
        let Assessment { reference, findings, reasons, explanations, key_games, .. } = assessment;
        let stated = reference.stated;
        let nodes =
            self.analyser.engine.and(games.iter().map(|game| budget(game.side).nodes).max());
        let deep_search =
            nodes.map(|nodes| DeepSearch { nodes, games: games.len(), moves: findings.moves });

        let guess = rater.estimate(games.iter().map(|game| &game.analysis.likelihoods));
        let strength = stated.unwrap_or(rater.transform.strength(guess.rating.into()));
        let moves = games.iter().flat_map(|game| &game.analysis.moves);
        let (observed, expected) =
            Agreement::over(moves.filter_map(|m| m.agreement.as_deref()), strength).unzip();
        // No engine has a part in these findings, so any will do.
        let is_measured = self.calibration.is_of(&self.analyser)
            && is_live(&games).is_ok()
            && self.calibration.covers(games.iter().map(|game| &game.likelihood), stated).is_ok();
        let is_of_engine = reasons.is_empty() || reasons.contains(&Reason::Engine);
        let mut moves = moves::moves(&games, strength);
        let has_runs = deep_search.is_some() && reasons.contains(&Reason::Engine);
        let runs = if has_runs { moves::mark_runs(&games, &mut moves) } else { Vec::new() };
        let shares = (findings.level >= Level::Ordinary).then(|| {
            let moves = games
                .iter()
                .map(|game| game.analysis.moves.iter().map(|m| &m.probabilities).collect());
            HelpShares::of(
                &Vec::from_iter(moves),
                self.calibration.allowances,
                self.analyser.engine.is_some(),
            )
        });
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
            rough: estimate.is_some_and(|own| own.is_rough(rater.transform)),
            compared_with: rater.transform.rating(strength),
            pool: player.scale.pool(),
            scale: rater.transform.to_string(),
            help_at_most: shares.as_ref().map(HelpShares::at_most),
            not_ruled_out: shares
                .filter(|_| reasons.is_empty())
                .and_then(|own| own.not_ruled_out()),
            pattern: explanations.likeliest().filter(|_| !reasons.is_empty()).map(str::to_owned),
            case,
            reasons,
            explanations,
            same_player_p_value,
            underplay: self.underplay(player, &games).filter(|_| is_measured),
            covered: findings.not_measured.is_none(),
            effort: if self.analyser.engine.is_some() {
                self.options.effort.max(Effort::Standard)
            } else {
                Effort::Quick
            },
            closer_look: deep_search.is_some(),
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
                explain::key_moves(&games, &moves)
            } else {
                Vec::new()
            },
            breakdown: breakdown(&games, &moves, strength),
            runs,
            counted_moves: if self.options.moves { moves.concat() } else { Vec::new() },
            key_games: key_games
                .into_iter()
                .map(|(place, score, p_value)| KeyGame::of(games[place].side, (score, p_value)))
                .collect(),
            stands_out: stands_out(player),
            findings,
            after_move_20: after_opening,
            history: (self.options.history || split.is_some()).then(|| {
                History::new(
                    (&games, player.stated_by_game(rater.transform)),
                    (events, split),
                    (reference, rater),
                    strength,
                )
            }),
            sides: player.indices(),
        })
    }

    fn weigh<'b>(&self, player: &PlayerGames<'b>, analyses: Vec<GameAnalysis>) -> Decision<'a, 'b> {
        let (calibration, rater) = (self.calibration, self.ratings.rater(player.scale));
        let sides = player.sides.iter().copied().zip(analyses);
        let games = record::count(sides, self.options, rater.transform, calibration);
        let estimate =
            rater.estimate_of_player(&games.iter().map(|game| &game.analysis.likelihoods).sum());
        let (all, stated) = (
            Vec::from_iter(games.iter().map(|game| &game.likelihood)),
            player.stated(rater.transform),
        );
        let mut assessment = Assessment::of(
            &all,
            stated,
            (calibration, &self.analyser),
            (rater.transform.excess(), is_live(&games).err()),
        );

        let later = Vec::from_iter(games.iter().map(
            |CountedGame { side, analysis, likelihood, .. }| {
                record::likelihood_from(
                    AFTER_OPENING,
                    (*side, analysis),
                    likelihood.covariates,
                    calibration.behaviour.clock.as_ref(),
                )
            },
        ));
        let mut after_opening = assessment
            .reference
            .findings(&Vec::from_iter(&later), calibration.allowances.test(&later).score());
        assessment.unmeasured.iter().for_each(|reason| after_opening.withhold(reason));
        for findings in [&mut assessment.findings, &mut after_opening] {
            let both = stated.filter(|_| findings.score.is_some()).zip(estimate);
            findings.against_rating = both
                .map(|(stated, estimate)| RatingGap::new(estimate, rater.transform.rating(stated)));
        }
        Decision { games, estimate, assessment, after_opening }
    }

    fn underplay(&self, player: &PlayerGames, games: &[CountedGame]) -> Option<Underplay> {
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

    /// Each event as a screen of its games alone would have it; nothing if there is only one.
    fn events(&self, player: &PlayerGames, analyses: &[GameAnalysis]) -> Vec<EventEvidence> {
        let (events, transform) =
            (history::events(&player.sides), self.ratings.rater(player.scale).transform);
        let evidence = events.iter().filter(|_| events.len() > 1).map(|places| {
            let (sides, analyses) =
                places.iter().map(|&place| (player.sides[place], analyses[place].clone())).unzip();
            let part = PlayerGames { name: String::new(), sides, ..*player };
            let Decision { estimate, assessment: Assessment { reference, findings, .. }, .. } =
                self.weigh(&part, analyses);
            EventEvidence::new(
                &part.sides,
                reference.stated.map(|strength| transform.rating(strength)),
                estimate,
                findings,
            )
        });
        evidence.collect()
    }
}

/// People who have days for a move, and may move the pieces about, play far above the model.
fn is_live(games: &[CountedGame]) -> Result<(), Unmeasured> {
    let is_daily = |game: &CountedGame| game.side.0.is_correspondence();
    if games.iter().any(is_daily) { Err(Unmeasured::Correspondence) } else { Ok(()) }
}
