//! Programs that are not strong, and the numbers that tell their moves from people's.
//!
//! People look where the last moves were, and their mistakes have reasons. A network that sees only
//! the board, or an engine that was turned down, errs in other places.

use kempelen_model::{Policy, Situation, Strength, net::Matrix};
use shakmaty::{Bitboard, Move, Position, Role, Square};

use super::choice_net::ChoiceNet;

const FEATURES: usize = 35;
/// People's probabilities are read at these strengths, since bots are nearest to weak players.
pub(super) const PEOPLE: [f64; 3] = [500.0, 1200.0, 1900.0];

/// It has an output for each of [`Bot::FITTED`].
pub type BotNet = ChoiceNet<FEATURES, { Bot::FITTED.len() }>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bot {
    /// An engine that was turned down.
    Weakened,
    /// A small network that learned from people's moves, and draws its own by their weights.
    Generator,
    /// The same, which always plays its top move.
    GreedyGenerator,
    /// It plays people's likeliest moves, more often than any person does.
    Imitator,
}

impl Bot {
    pub const ALL: [Bot; 4] = [Bot::Weakened, Bot::Generator, Bot::GreedyGenerator, Bot::Imitator];
    pub const FITTED: [Bot; 3] = [Bot::Weakened, Bot::Generator, Bot::GreedyGenerator];

    pub fn name(self) -> &'static str {
        ["weakened engine", "generator", "greedy generator", "imitator"][self as usize]
    }

    /// What each output counts for in its logits.
    pub fn terms(self) -> [f32; Bot::FITTED.len()] {
        Bot::FITTED.map(|other| (other == self).into())
    }
}

/// A row for each legal move, from a policy without an engine.
pub fn move_features(situation: &Situation, policy: &Policy) -> Matrix {
    let [weak, usual, strong] = PEOPLE.map(|own| policy.probabilities(Strength(own)));
    let log = |share: f32| share.ln().max(-9.0) / 2.0;
    let row = |(place, (&m, &engine)): (usize, (&Move, &f32))| {
        let (rise, usual) =
            ((log(strong[place]) - log(weak[place])).clamp(-3.0, 3.0), usual[place]);
        let by_model = [log(usual), rise, log(engine), usual, engine, 1.0];
        let roles = Role::ALL.map(|role| f32::from(m.role() == role));
        by_model.into_iter().chain(roles).chain(on_the_board(situation, m))
    };
    let values = policy.moves().iter().zip(policy.engine()).enumerate().flat_map(row).collect();
    Matrix::from_shape_vec((policy.moves().len(), FEATURES), values).expect("the rows are whole")
}

fn on_the_board(situation: &Situation, m: Move) -> impl Iterator<Item = f32> {
    let (position, [last, own, _, earlier]) = (situation.position(), situation.recent_moves());
    let (us, from, to, mut next) =
        (position.turn(), m.from().unwrap_or(m.to()), m.to(), position.clone());
    next.play_unchecked(m);
    let (before, after) = (position.board(), next.board());
    let threats = before.attacks_to(from, !us, before.occupied());
    let attackers = after.attacks_to(to, !us, after.occupied());
    let has_cheaper = |pieces: Bitboard| {
        pieces.into_iter().any(|at| before.role_at(at).is_some_and(|role| role < m.role()))
    };
    let rank = |at: Square| f32::from(us.relative_rank(at.rank()) as u8);
    let distance = |other: Option<Move>| other.map_or(0.0, |m| m.to().distance(to) as f32 / 3.0);
    let facts = [
        m.is_capture(),
        m.is_castle(),
        next.is_check(),
        position.is_check(),
        attackers.any(),
        has_cheaper(attackers),
        after.attacks_to(to, us, after.occupied()).any(),
        threats.any(),
        has_cheaper(threats),
        (after.attacks_from(to) & after.by_color(!us) & !after.pawns()).any(),
        last.is_some_and(|last| last.to() == to),
        last.is_some_and(|last| threats.contains(last.to())),
        own.is_some_and(|own| own.to() == from),
        own.is_some_and(|own| own.to() == from && own.from() == Some(to)),
        earlier.is_some_and(|own| own.to() == from),
    ];
    let sizes = [
        m.capture().map_or(0.0, |role| f32::from(role as u8) / 3.0),
        from.distance(to) as f32 / 3.0,
        (rank(to) - rank(from)) / 3.0,
        rank(to) / 4.0,
        (f32::from(to.file() as u8) - 3.5).abs() / 2.0,
        distance(last),
        distance(own),
        before.occupied().count() as f32 / 10.0 - 2.0,
    ];
    facts.map(f32::from).into_iter().chain(sizes)
}
