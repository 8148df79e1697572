use std::collections::{BTreeMap, BTreeSet};

use kempelen_engine::{Engine, EngineError};
use kempelen_games::Date;
use rayon::prelude::*;
use shakmaty::Position;

use super::{
    count::{GameCount, Lapse, Tally},
    drill::drills,
    example::Picker,
    facts::Facts,
    habit::Habit,
    norms::Norms,
    openings,
    periods::{self, CoachedPeriod, HabitTrend},
    priority::{GOAL, Prospect, prospects},
    result::{Coaching, HabitFinding, Priority},
    standing::{HALF_BAND, Standing, judge},
    time_use::TimeUse,
};
use crate::{
    analysis::{GameAnalyser, Likelihoods},
    calibration::Calibration,
    curve::Strength,
    note::Note,
    players::PlayerGames,
    rating::{self, Estimate, Fields, Rater},
};

/// From less, nothing is called a habit.
const FEWEST_GAMES: usize = 5;
const FEWEST_MOVES: usize = 100;
const PRIORITIES: usize = 3;
/// The share by which an expectation may be off, where the norms were measured and elsewhere.
const DOUBT: [f64; 2] = [0.1, 0.25];

/// Options for [`Analyst::coach`](crate::Analyst::coach).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CoachingPlan {
    /// The player's rating. By default the median of their tags, or else an estimate.
    pub rating: Option<u16>,
    /// The most positions to show for a habit; 3 by default. With none, there are no drills either.
    pub positions: usize,
    /// The first day of the later of two periods. By default each has half of the games.
    pub progress_from: Option<Date>,
}

impl Default for CoachingPlan {
    fn default() -> CoachingPlan {
        CoachingPlan { rating: None, positions: 3, progress_from: None }
    }
}

#[derive(Clone, Copy)]
pub struct Coach<'a> {
    pub analyser: GameAnalyser<'a>,
    pub engine: &'a Engine,
    pub calibration: &'a Calibration,
    pub fields: &'a Fields,
}

impl Coach<'_> {
    pub(crate) fn notes(&self, player: &PlayerGames) -> impl Iterator<Item = Note> + use<> {
        let rough = (!self.is_measured(player)).then_some(Note::RoughCoaching);
        [rough, self.fields.note(self.rater(player)), player.unrated_note()].into_iter().flatten()
    }

    /// If not, the comparison with a band may be rougher for this player.
    fn is_measured(&self, player: &PlayerGames) -> bool {
        Norms::built_in().made_with == self.analyser.model_and_engine()
            && self.rater(player).transform.own.is_none()
            && player.sides.iter().all(|(game, _)| Norms::kind(game).is_some())
    }

    /// The strength that the moves show, with its estimate, and the lapses. If they are too few for an
    /// estimate, any rating tag stands in.
    pub fn count<'a>(
        &self,
        player: &PlayerGames<'a>,
    ) -> Result<(Strength, Option<Estimate>, Vec<GameCount<'a>>), EngineError> {
        let (quiet, rater) = (GameAnalyser { progress: &(), ..self.analyser }, self.rater(player));
        let all: Likelihoods = rating::likelihoods(quiet, player)?.iter().sum();
        let (estimate, [median]) =
            (rater.estimate_of_player(&all), rater.posterior(&all).quantiles([0.5]));
        let shown = player.stated(rater.transform).filter(|_| estimate.is_none()).unwrap_or(median);
        let sides = player.sides.par_iter().with_max_len(1);
        let games = sides.map(|&side| GameCount::of((self.analyser, self.engine), side, shown));
        Ok((shown, estimate, games.collect::<Result<_, _>>()?))
    }

    pub(crate) fn coach(
        &self,
        player: &PlayerGames,
        plan: CoachingPlan,
    ) -> Result<Coaching, EngineError> {
        let (norms, transform) = (Norms::built_in(), self.rater(player).transform);
        let stated =
            plan.rating.map(|own| transform.strength(own.into())).or(player.stated(transform));
        let (shown, estimate, games) = self.count(player)?;
        let (strength, tallies) = (stated.unwrap_or(shown), norms.tallies(&games));
        let moves = games.iter().map(|game| game.moves).sum();
        let enough = games.len() >= FEWEST_GAMES && moves >= FEWEST_MOVES;

        let doubt = DOUBT[usize::from(stated.is_none() || !self.is_measured(player))];
        let periods = periods::split(&games, plan.progress_from);
        let by_period = periods.map(|both| both.map(|games| norms.tallies(games)));
        let finding = |habit| {
            let Tally { lapses, cost, expected, .. } = Tally::of(&tallies, habit);
            let (standing, beyond) = if enough {
                judge(lapses, &expected, strength, doubt)
            } else {
                (Standing::TooFew, None)
            };
            let both =
                by_period.as_ref().map(|both| both.each_ref().map(|own| Tally::of(own, habit)));
            HabitFinding {
                habit,
                lapses,
                expected: expected.at(strength) as f32,
                cost: cost as f32,
                standing,
                beyond: beyond.map(|strength| transform.rating(strength)),
                trend: both.map(|both| HabitTrend::new(both, strength)),
            }
        };
        let mut habits = Habit::ALL.map(finding).to_vec();

        let lapses = || games.iter().flat_map(|game| &game.lapses);
        let (engine, goal) = (self.engine, shown + GOAL);
        let mut picker = Picker { engine, wanted: plan.positions, goal, shown: Vec::new() };
        let mut priorities = Vec::new();
        for prospect in prospects(&tallies, shown, norms.spread).into_iter().filter(|_| enough) {
            let finding = &mut habits[prospect.habit as usize];
            if priorities.len() < PRIORITIES
                && let Some(priority) = priority(prospect, finding.standing, &games, &mut picker)?
            {
                priorities.push(priority);
                // It only looks like a strength because the rating lags behind the play.
                if finding.standing == Standing::Higher {
                    (finding.standing, finding.beyond) = (Standing::Undecided, None);
                }
            }
        }
        let is_rated = stated.is_some() || estimate.is_some();
        let costliest = if priorities.is_empty() { picker.pick(lapses(), None)? } else { None };
        let clock = self.calibration.screen().behaviour.clock.as_ref();
        Ok(Coaching {
            name: player.name.clone(),
            games: games.len(),
            moves,
            enough,
            rating: is_rated.then(|| transform.rating(strength)),
            compared_with: transform.rating(strength),
            rating_estimated: stated.is_none(),
            estimate,
            rough: estimate.is_some_and(|own| own.is_rough(transform)),
            goal_rating: transform.rating(goal),
            band: is_rated
                .then(|| [-HALF_BAND, HALF_BAND].map(|step| transform.rating(strength + step))),
            scale: transform.to_string(),
            facts: Facts::of(&games),
            habits,
            priorities,
            costliest: costliest.unwrap_or_default(),
            openings: openings::results(&games),
            repeated_mistakes: openings::repeated_mistakes(engine, &games)?,
            time_use: clock
                .map_or(Ok(None), |clock| TimeUse::of((&clock.think, engine), &games))?,
            drills: drills(engine, lapses().filter(|_| plan.positions > 0), shown, &picker.shown)?,
            periods: periods.into_iter().flatten().map(CoachedPeriod::of).collect(),
            dated: player.sides.iter().filter(|(game, _)| game.date.is_some()).count(),
            sides: player.indices(),
        })
    }

    fn rater(&self, player: &PlayerGames) -> Rater<'_> {
        self.fields.rater(self.calibration.ratings(), player)
    }
}

/// `None` if a deeper search upholds none of its lapses.
fn priority(
    Prospect { habit, gain, confidence, goal, .. }: Prospect,
    standing: Standing,
    games: &[GameCount],
    picker: &mut Picker,
) -> Result<Option<Priority>, EngineError> {
    let own = || games.iter().flat_map(|game| &game.lapses).filter(|lapse| lapse.habits.has(habit));
    let (squares, on_squares) =
        favourite_squares(own()).filter(|_| habit == Habit::Sacrifices).unzip();
    Ok(picker.pick(own(), Some(habit))?.map(|examples| Priority {
        habit,
        gain: (10.0 * gain / games.len() as f64) as f32,
        goal: goal as f32,
        confidence: confidence as f32,
        proven: standing == Standing::Lower,
        games: BTreeSet::from_iter(own().map(|lapse| lapse.game.index)).len(),
        squares,
        on_squares: on_squares.unwrap_or(0),
        examples,
    }))
}

/// The square to which a third of the moves or more went, with its mirror for the other colour.
fn favourite_squares<'a>(lapses: impl Iterator<Item = &'a Lapse<'a>>) -> Option<(String, usize)> {
    let mut by_square = BTreeMap::<_, Vec<_>>::new();
    for Lapse { game, ply, position, .. } in lapses {
        let to = game.moves[*ply].to();
        by_square.entry(position.turn().fold_wb(to, to.flip_vertical())).or_default().push(to);
    }
    let all: usize = by_square.values().map(Vec::len).sum();
    let most = by_square
        .into_values()
        .max_by_key(Vec::len)
        .filter(|most| most.len() >= all.div_ceil(3).max(3))?;
    let names =
        Vec::from_iter(BTreeSet::from_iter(&most).into_iter().rev().map(ToString::to_string));
    Some((names.join(" or "), most.len()))
}
