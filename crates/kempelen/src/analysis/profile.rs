//! What one game shows of who played it: the opening, the style, the pace and the strength.
//!
//! Each choice is set against the model's expectation without an engine, so the opponent's moves
//! say little, and the profile is the same with an engine and without.

use std::{array, collections::BTreeMap};

use kempelen_games::Game;
use kempelen_model::{Book, Policy, Strength};
use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Color, File, KnownOutcome, Move, Position, Role};

use super::{
    think::ThinkSample,
    turn::{DECISIVE_MATERIAL, Turn},
};
use crate::{curve::Curve, features::positions, log_curve, material::settled_lead};

const STRENGTH: Strength = Strength(1900.0);
/// A repertoire shows in so many first moves.
const OPENING_MOVES: usize = 12;
/// Rarer moves add nothing to what is expected of an opening.
const RAREST: f32 = 0.01;
/// A loss in so few moves, with no piece down and no mate, was given up.
const QUIT_MOVES: std::ops::RangeInclusive<usize> = 5..=12;

/// A piece of one colour and the square that it goes to.
pub const PLACEMENTS: usize = 2 * 6 * 64;
const TASTES: usize = 16;
/// The places of each kind of measure: of moves, of whole games, of time, and of strength.
pub const MEASURES: [usize; 5] = [0, TASTES, TASTES + 5, TASTES + 9, TASTES + 11];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Profile {
    pub(crate) opening: Vec<OpeningMove>,
    /// For each placement: how often it was played in the opening, and how often it was expected.
    pub(crate) placements: Vec<(u16, u8, f32)>,
    pub measures: [Measure; MEASURES[4]],
    /// Of the moves in open positions.
    #[serde(with = "log_curve")]
    pub(crate) log_likelihood: Curve,
    pub(crate) is_quit: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct OpeningMove {
    pub position: u32,
    pub placement: u16,
    pub probability: f32,
}

/// The total of some quantity, and what it counts for.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Measure {
    pub total: f32,
    pub weight: f32,
}

impl Profile {
    pub(super) fn method() -> String {
        format!("{:?}", (STRENGTH.0, OPENING_MOVES, RAREST, QUIT_MOVES, MEASURES))
    }

    /// The `policies` are the model's without an engine, and `prediction` is the rating head's.
    pub(super) fn new(
        (game, side): (&Game, Color),
        (turns, policies): (&[Turn], &[Policy]),
        think_times: &[ThinkSample],
        prediction: f32,
    ) -> Profile {
        let (mut profile, mut placements) = (Profile::default(), BTreeMap::<_, (u8, f32)>::new());
        let (mut tastes, mut open) = ([Measure::default(); TASTES], 0.0);
        for (number, (turn, policy)) in turns.iter().zip(policies).enumerate() {
            let (position, probabilities) =
                (turn.situation.position(), policy.probabilities(STRENGTH));
            let (options, played) =
                (policy.moves().iter().zip(&probabilities), turn.place_in(policy));
            let likely = options.filter(|&(&m, &p)| p >= RAREST || m == turn.played);
            if number < OPENING_MOVES {
                let (own, probability) = (placement(side, turn.played), probabilities[played]);
                let position = Book::key(position);
                profile.opening.push(OpeningMove { position, placement: own, probability });
                for (&m, p) in likely.clone() {
                    placements.entry(placement(side, m)).or_default().1 += p;
                }
                placements.entry(own).or_default().0 += 1;
            }
            if turn.in_book
                || turn.forced
                || turn.situation.material_lead().abs() >= DECISIVE_MATERIAL
            {
                continue;
            }
            let likely = Vec::from_iter(likely.map(|(&m, &p)| (p, tastes_of(position, m, p))));
            let own = tastes_of(position, turn.played, probabilities[played]);
            for (taste, measure) in tastes.iter_mut().enumerate() {
                let moment =
                    |power| likely.iter().map(|(p, all)| p * all[taste].powi(power)).sum::<f32>();
                let mean = moment(1) / moment(0);
                measure.total += own[taste] - mean;
                measure.weight += 0.01 + (moment(2) / moment(0) - mean * mean).max(0.0);
            }
            let by_strength = policy.at_ratings(Curve::ratings()).probabilities(played);
            profile.log_likelihood +=
                Curve::new(array::from_fn(|point| by_strength[point].ln().into()));
            open += 1.0;
        }
        profile.placements =
            placements.into_iter().map(|(key, (n, usual))| (key, n, usual)).collect();
        profile.log_likelihood = log_curve::rounded(profile.log_likelihood);

        let is_lost = game.result.is_some_and(|result| result.winner() == Some(!side));

        let end = positions(game).pop().unwrap_or_default();
        let is_mate = end.is_checkmate();
        let is_cut_off = game.tag("Termination").is_some_and(|text| {
            ["time", "abandon"].iter().any(|word| text.to_lowercase().contains(word))
        });
        profile.is_quit = is_lost
            && !(is_mate || is_cut_off || end.is_check())
            && game.start == Chess::new()
            && QUIT_MOVES.contains(&turns.len())
            && settled_lead(&end, side) > -2;
        let hopeless = turns
            .iter()
            .filter(|turn| turn.situation.material_lead() <= -DECISIVE_MATERIAL)
            .count();
        let of_game = [
            Measure::of((turns.len() as f32).ln_1p(), 1.0),
            Measure::of(f32::from(game.result == Some(KnownOutcome::Draw)), 1.0),
            Measure::of(is_mate.into(), is_lost.into()),
            Measure::of((hopeless as f32).ln_1p(), is_lost.into()),
            Measure::of((turns.iter().filter(|turn| turn.in_book).count() as f32).ln_1p(), 1.0),
        ];
        let shape = profile.log_likelihood.shape_at(STRENGTH);
        let strength = [
            Measure::of(prediction / 1000.0, (open / 20.0_f32).min(1.0)),
            Measure { total: 1000.0 * shape.slope as f32, weight: 1e6 * shape.bend as f32 },
        ];
        let all = [&tastes[..], &of_game, &pace(think_times), &strength].concat();
        profile.measures.copy_from_slice(&all);
        profile
    }
}

impl Measure {
    fn of(value: f32, weight: f32) -> Measure {
        Measure { total: value * weight, weight }
    }

    pub fn sum(measures: impl Iterator<Item = Measure>) -> Measure {
        measures.fold(Measure::default(), |sum, own| Measure {
            total: sum.total + own.total,
            weight: sum.weight + own.weight,
        })
    }

    pub fn mean(self) -> f64 {
        f64::from(self.total / self.weight)
    }
}

/// Black's squares are mirrored, so that the same set-up differs only in the colour.
fn placement(side: Color, m: Move) -> u16 {
    let square = if side.is_white() { m.to() } else { m.to().flip_vertical() };
    (u16::from(side.is_black()) * 6 + m.role() as u16 - 1) * 64 + square as u16
}

fn tastes_of(position: &Chess, m: Move, probability: f32) -> [f32; TASTES] {
    let (side, mut after) = (position.turn(), position.clone());
    after.play_unchecked(m);
    let [from, to] =
        [m.from().unwrap_or(m.to()), m.to()].map(|at| side.relative_rank(at.rank()) as u8);
    let (is_pawn, king) = (m.role() == Role::Pawn, position.board().king_of(!side));
    let tastes = [
        is_pawn,
        m.role() == Role::Knight,
        m.role() == Role::Bishop,
        m.role() == Role::Rook,
        m.role() == Role::Queen,
        m.role() == Role::King && !m.is_castle(),
        m.is_castle(),
        m.is_capture(),
        m.capture() == Some(m.role()) && !is_pawn,
        after.is_check(),
        to < from,
        to >= 4 && !m.is_capture(),
        is_pawn && matches!(m.to().file(), File::A | File::H),
        is_pawn && to == from + 2,
        king.is_some_and(|king| king.distance(m.to()) <= 3),
    ];
    array::from_fn(|taste| tastes.get(taste).map_or(probability, |&is| is.into()))
}

/// The time in the opening and after it, the share of moves made at once, and the spread.
fn pace(think_times: &[ThinkSample]) -> [Measure; 4] {
    let mean = |is_open: bool, value: &dyn Fn(&ThinkSample) -> f64| {
        let own = think_times.iter().filter(|own| own.is_open == is_open && !own.in_time_trouble);
        let own = own.filter(|own| is_open || own.ply as usize <= 2 * OPENING_MOVES);
        let Measure { total, weight } =
            Measure::sum(own.map(|own| Measure::of(value(own) as f32, 1.0)));
        Measure::of(total / weight.max(1.0), (weight / 8.0).min(1.0))
    };
    let relative = |own: &ThinkSample| own.log_time() - own.log_share();
    let middle = mean(true, &relative);
    let spread = mean(true, &|own| (relative(own) - middle.mean()).abs());
    [mean(false, &relative), middle, mean(true, &|own| (own.seconds < 1.0).into()), spread]
}
