//! Sparse features of a position and the conditions of play.

use kempelen_games::Speed;
use shakmaty::{Bitboard, CastlingSide, Position, Role};

use super::{
    buckets::{bucket, kind, kind_or_none, seen_by},
    context::PositionContext,
};
use crate::{Conditions, Scale, Situation, bags::Bag};

const SECONDS_LEFT: [f32; 11] = [3., 6., 10., 15., 25., 40., 60., 100., 180., 300., 600.];
const SECONDS_A_GAME: [u32; 11] = [25, 50, 100, 170, 250, 340, 480, 700, 1000, 1500, 3000];

pub(super) fn encode(bag: &mut Bag, context: &PositionContext, choices: usize) {
    pieces(bag, context, choices);
    conditions(bag, context.situation);
}

fn pieces(
    bag: &mut Bag,
    PositionContext { situation, attack_map, hanging_before, .. }: &PositionContext,
    choices: usize,
) {
    let Situation { position, recent, .. } = situation;
    let (board, us) = (position.board(), position.turn());
    let placed = |squares: Bitboard| {
        squares.into_iter().filter_map(move |square| {
            let piece = board.piece_at(square)?;
            Some([usize::from(piece.color == us), kind(piece.role), seen_by(us, square).into()])
        })
    };
    bag.each([2, 6, 64], placed(board.occupied()));
    bag.each([2, 6, 64], placed(attack_map.hanging));
    bag.each(
        [2, 6],
        placed(attack_map.hanging & *hanging_before).map(|[ours, kind, _]| [ours, kind]),
    );

    let count = |role, color| (board.by_role(role) & board.by_color(color)).count();
    let material = Role::ALL.map(|role| [kind(role), count(role, us), count(role, !us)]);
    bag.each([5, 9, 9], material.into_iter().take(5));
    let lead = bucket(situation.material_lead(), &[-8, -5, -3, -1, 0, 1, 2, 4, 6, 9]);
    bag.one([11, 8], [lead, (board.occupied() & !board.pawns()).count() / 2]);
    let rights = |color| CastlingSide::ALL.map(|side| position.castles().has(color, side).into());
    let ([a, b], [c, d]) = (rights(us), rights(!us));
    bag.one([2, 2, 2, 2], [a, b, c, d]);
    bag.one([2, 12], [position.is_check().into(), choices / 4]);
    let number = bucket(position.fullmoves().get(), &[2, 3, 4, 6, 8, 11, 15, 20, 26, 33, 41, 60]);
    bag.one([2, 13], [us.is_white().into(), number]);

    let moves = || recent.iter().enumerate().filter_map(|(age, m)| Some((age, (*m)?)));
    let arrivals = moves().map(|(age, m)| [age, kind(m.role()), seen_by(us, m.to()).into()]);
    bag.each([2, 6, 64], arrivals.filter(|&[age, ..]| age < 2));
    bag.each([4, 6, 6], moves().map(|(age, m)| [age, kind(m.role()), kind_or_none(m.capture())]));
}

fn conditions(bag: &mut Bag, Situation { conditions, clocks, .. }: &Situation) {
    bag.one([4], [pool(conditions)]);
    bag.one([4], [speed(conditions)]);
    let control = conditions.time_control;
    let length = control.map(|c| c.base.saturating_add(c.increment.saturating_mul(40)));
    bag.each([12], length.map(|seconds| [bucket(seconds, &SECONDS_A_GAME)]));
    let increment = usize::from(control.is_some_and(|control| control.increment > 0));
    for clock in clocks {
        bag.each([12, 2], clock.map(|seconds| [bucket(seconds, &SECONDS_LEFT), increment]));
    }
}

/// The pool, the speed and time trouble, for a network that reads numbers.
pub(crate) fn condition_columns(Situation { conditions, clocks, .. }: &Situation) -> [f32; 10] {
    let mut columns = [0.0; 10];
    columns[pool(conditions)] = 1.0;
    columns[4 + speed(conditions)] = 1.0;
    columns[8] = speed(conditions) as f32 - 2.0;
    columns[9] = clocks[0].map_or(0.0, |seconds| (-seconds.max(0.0) / 30.0).exp());
    columns
}

pub(crate) fn pool(conditions: &Conditions) -> usize {
    match conditions.scale {
        Scale::EarlyLichess => 0,
        Scale::Lichess | Scale::Site => 1,
        Scale::ChessCom => 2,
        Scale::EarlyFide | Scale::Fide => 3,
    }
}

pub(crate) fn speed(conditions: &Conditions) -> usize {
    match conditions.speed {
        Speed::Bullet => 0,
        Speed::Blitz => 1,
        Speed::Rapid => 2,
        Speed::Classical => 3,
    }
}
