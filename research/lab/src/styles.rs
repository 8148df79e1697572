//! Fitting what help and a weakened engine look like.
//!
//! People and helpers are asked in the same real positions, so the weights tell their moves apart
//! and cannot learn where a simulator's games tend to go.

use std::array;

use anyhow::{Result, ensure};
use kempelen::{
    Progress, Side,
    analysis::{
        Analyser, Budget, Chooser, CountedPosition, GRADE_INPUTS, Grade, HelpModel, Helper,
        MoveFeatures, Verdict,
    },
};
use kempelen_engine::{Engine, Limit};
use kempelen_games::{Game, Pool, Speed};
use kempelen_model::{Book, Model, Scale};
use ndarray::{Array2, arr2};
use rand::{SeedableRng, rngs::StdRng};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use shakmaty::{Color, Move};

use crate::{
    logit::{self, Choice},
    lot,
    play::{Agent, HumanAgent},
    simulate::{Assistant, Consultant, weakened},
    stratify::interleaved,
};

const FORMAT: &str = "kempelen-styles 2";
/// An engine that thinks for a moment advises at each of these in turn.
const NODES: [u32; 3] = [10_000, 20_000, 40_000];
const DEEP_NODES: u32 = 250_000;
/// From this rating on, classical games are also graded at the larger budget.
const MASTER: u16 = 2200;

/// Who is asked. The two engines take turns as the helper.
#[derive(Clone, Copy)]
pub struct Panel<'a> {
    pub model: &'a Model,
    /// The one that screens.
    pub engine: &'a Engine,
    pub other: &'a Engine,
}

/// What `lab styles` writes and `lab calibrate` reads.
#[derive(Serialize, Deserialize)]
pub struct Styles {
    format: String,
    with_engine: HelpModel,
    without_engine: HelpModel,
}

/// One chooser's move in a position.
struct Answer {
    chooser: Chooser,
    place: usize,
    /// The smaller budget first.
    verdicts: Vec<(Budget, Verdict)>,
}

/// With the place of a weakened engine's move.
type Answered = (CountedPosition, Vec<Answer>, usize);

impl Styles {
    pub fn parse(text: &str) -> Result<Styles> {
        let styles: Styles = serde_json::from_str(text)?;
        ensure!(
            styles.format == FORMAT,
            "its format is {:?}, and this version reads {FORMAT:?}",
            styles.format
        );
        Ok(styles)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("weights are plain data") + "\n"
    }

    pub fn help(self, with_engine: bool) -> HelpModel {
        if with_engine { self.with_engine } else { self.without_engine }
    }

    /// From one side of some rated games: `most` each of masters, of other players over the board
    /// and of online players, spread evenly over ratings.
    pub fn fit(
        games: &[Game],
        most: usize,
        panel: Panel,
        progress: &dyn Progress,
    ) -> Result<Styles> {
        let sides = games.iter().map(|game| (game, Color::from_white(lot(game).is_multiple_of(2))));
        let sides: Vec<_> = sides
            .filter(|&side @ (game, _)| {
                rating(side) > 0 && !game.is_chess960() && !game.is_correspondence()
            })
            .collect();
        let kind = |side @ (game, _): Side| (game.pool.value == Pool::Fide, is_master(side));
        let sample = [(true, true), (true, false), (false, false)].into_iter().flat_map(|wanted| {
            let own = sides.iter().copied().filter(|&side| kind(side) == wanted);
            let stratum = |&side @ (game, _): &Side| {
                let is_slow = game.speed.value >= Speed::Rapid;
                ((is_slow, (rating(side) / 200).clamp(5, 13)), if is_slow { 4 } else { 1 })
            };
            interleaved(own, stratum, |(game, _)| lot(game)).into_iter().take(most)
        });
        let sample: Vec<_> = sample.collect();
        progress.begin("Asking for advice", sample.len() as u64);
        let asked = sample
            .par_iter()
            .with_max_len(1)
            .map(|&side| panel.ask(side).inspect(|_| progress.advance(1)));
        let all: Vec<_> = asked.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        ensure!(!all.is_empty(), "no game has a rating tag and a move that counts");
        progress.note(&format!("{} positions", all.len()));

        let model = |features: Features, steps| {
            HelpModel::new(
                (choices(&all, features), weakened_choices(&all, features)),
                grades(&all, features, steps),
                losses(&all),
            )
        };
        Ok(Styles {
            format: FORMAT.into(),
            with_engine: model(|position| &position.features, Grade::COUNT - 1),
            without_engine: model(|position| &position.features_without_engine, 1),
        })
    }
}

fn rating((game, side): Side) -> u16 {
    game.players[side].rating.unwrap_or(0)
}

fn is_master(side: Side) -> bool {
    Chooser::is_unhurried(side.0) && rating(side) >= MASTER
}

impl Panel<'_> {
    fn ask(self, side @ (game, _): Side) -> Result<Vec<Answered>> {
        let person = HumanAgent { model: self.model, scale: Scale::of(game), rating: rating(side) };
        let strength = person.scale.strength(person.rating.into()).0;
        let budgets = &[Budget::Club, Budget::Master][..1 + usize::from(is_master(side))];
        let positions = Analyser::new(self.model, Some(self.engine)).counted_positions(side)?;
        let answered = positions.into_iter().map(|position| {
            let own = (
                Chooser::Person { strength, unhurried: Chooser::is_unhurried(game) },
                position.played,
            );
            let helpers = Helper::ALL.map(Chooser::Helper).into_iter().zip(self.advice(
                &position,
                &person,
                is_master(side),
            )?);
            let answers = helpers
                .chain([own])
                .map(|(chooser, m)| self.answer(&position, chooser, m, budgets));
            let answers = answers.collect::<Result<_>>()?;
            let weak = place(&position, self.weakened_move(&position)?);
            Ok((position, answers, weak))
        });
        answered.collect()
    }

    /// The moves of the helpers in their order. A deep engine is slow, and is asked only in half
    /// of masters' positions.
    fn advice(
        self,
        position: &CountedPosition,
        person: &HumanAgent,
        is_master: bool,
    ) -> Result<Vec<Move>> {
        let (situation, key) =
            (&position.situation, Book::key(position.situation.position()) as usize);
        let ask = |player: &dyn Agent| anyhow::Ok(player.weigh(&[situation])?.remove(0));
        let consultant = |nodes| Consultant {
            engine: [self.engine, self.other][key % 2],
            limit: Limit::Nodes(nodes),
        };
        let adviser = &consultant(NODES[key % NODES.len()]);
        let (copied, rng) = (ask(adviser)?.argmax(), &mut StdRng::seed_from_u64(key as u64));
        let disguised = Assistant { adviser, checker: self.engine }.disguise(
            situation.position(),
            &ask(person)?,
            copied,
            rng,
        )?;
        let deep = (is_master && key % 4 < 2).then(|| ask(&consultant(DEEP_NODES))).transpose()?;
        Ok([copied, disguised].into_iter().chain(deep.map(|options| options.argmax())).collect())
    }

    fn weakened_move(self, position: &CountedPosition) -> Result<Move> {
        let position = position.situation.position();
        let key = Book::key(position) as usize;
        let options = weakened(self.engine, position, 1 + key as u8 % 4)?;
        Ok(options.draw(&mut StdRng::seed_from_u64(!key as u64)))
    }

    fn answer(
        self,
        position: &CountedPosition,
        chooser: Chooser,
        m: Move,
        budgets: &[Budget],
    ) -> Result<Answer> {
        let verdict = |&budget| {
            Ok((budget, Verdict::of(self.engine, position.situation.position(), m, budget)?))
        };
        Ok(Answer {
            chooser,
            place: place(position, m),
            verdicts: budgets.iter().map(verdict).collect::<Result<_>>()?,
        })
    }
}

fn place(position: &CountedPosition, m: Move) -> usize {
    position.moves.iter().position(|&legal| legal == m).expect("it is legal")
}

/// A position's features, with an engine or without.
type Features = fn(&CountedPosition) -> &Vec<MoveFeatures>;

fn answers(all: &[Answered]) -> impl Iterator<Item = (&CountedPosition, &Answer)> {
    all.iter()
        .flat_map(|(position, answers, _)| answers.iter().map(move |answer| (position, answer)))
}

fn choices(all: &[Answered], features: Features) -> [MoveFeatures; 3] {
    Helper::ALL.map(|helper| {
        let own = answers(all).filter(|(_, answer)| answer.chooser == Chooser::Helper(helper));
        let own = own.map(|(position, answer)| Choice {
            options: arr2(features(position)),
            chosen: answer.place,
        });
        logit::fit(&own.collect::<Vec<_>>())
    })
}

fn weakened_choices(all: &[Answered], features: Features) -> MoveFeatures {
    let own = all
        .iter()
        .map(|&(ref position, _, chosen)| Choice { options: arr2(features(position)), chosen });
    logit::fit(&own.collect::<Vec<_>>())
}

fn grades(all: &[Answered], features: Features, steps: usize) -> Vec<Vec<f32>> {
    let step = |step: usize| {
        let cases = answers(all).flat_map(|(position, answer)| {
            let left =
                answer.verdicts.iter().filter(move |(_, verdict)| verdict.grade as usize >= step);
            left.map(move |&(budget, verdict)| {
                let inputs = answer.chooser.inputs(&features(position)[answer.place], budget);
                let options: Array2<f32> = arr2(&[inputs, inputs.map(|_| 0.0)]);
                Choice { options, chosen: usize::from(verdict.grade as usize > step) }
            })
        });
        logit::fit::<GRADE_INPUTS>(&cases.collect::<Vec<_>>()).to_vec()
    };
    (0..steps).into_par_iter().map(step).collect()
}

fn losses(all: &[Answered]) -> [f32; Grade::COUNT] {
    array::from_fn(|grade| {
        let people =
            answers(all).filter(|(_, answer)| matches!(answer.chooser, Chooser::Person { .. }));
        let own = people
            .flat_map(|(_, answer)| &answer.verdicts)
            .filter(|(_, verdict)| verdict.grade as usize == grade);
        let losses: Vec<_> = own.map(|(_, verdict)| f32::from(verdict.loss)).collect();
        (losses.iter().sum::<f32>() / losses.len().max(1) as f32).round()
    })
}
