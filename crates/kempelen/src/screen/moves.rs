//! The evidence move by move, and the runs of moves that carry it.

use kempelen_games::GameAddress;
use kempelen_model::Phase;
use serde::Serialize;
use utoipa::ToSchema;

use super::{
    explain::opponent,
    record::CountedGame,
    sequential::priors,
    style::{ENGINE, HINTS, IN_RUNS, RUNS, STYLES},
};
use crate::{
    analysis::{Blunder, MoveAnalysis},
    curve::{Curve, Strength, logistic},
    features::positions,
    notation::notation,
};

/// A position is critical if at least this share of people make a blunder in it.
const CRITICAL: f64 = 0.1;
/// In centipawns. It is the limit of an undecided position in PGN-Spy.
const LEVEL: i16 = 100;
/// A move is quick or slow if its time is so many times under or over the game's median.
const TIME_FACTOR: f32 = 2.0;
const SHORTEST_RUN: usize = 4;

/// One move that counts.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct MoveEvidence {
    pub index: usize,
    /// From 1 within the game.
    pub ply: usize,
    /// Such as `23... Nxe4`.
    pub notation: String,
    /// Among the judge's lines, from 1. It needs an engine, like the next two.
    pub engine_rank: Option<u8>,
    /// Capped at 300.
    pub centipawn_loss: Option<u16>,
    /// Of the position, in centipawns for the player.
    pub evaluation: Option<i16>,
    /// The model's probability for it at the stated rating, or else at the estimated one.
    pub human_probability: f32,
    pub seconds: Option<f32>,
    /// The log of how much likelier such a move is for an engine than for a person of that rating.
    pub evidence: f32,
    /// The kinds of position and of think time that it belongs to.
    pub circumstances: Vec<Circumstance>,
    /// Whether it lies in one of a flagged player's runs.
    pub in_run: bool,
}

/// A kind of position, or of think time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Circumstance {
    Opening,
    Middlegame,
    Endgame,
    /// At least 1 in 10 people of the player's rating makes a blunder here.
    Critical,
    Quiet,
    /// By more than a pawn.
    Losing,
    Level,
    Winning,
    /// It took under half of the player's median time in that game.
    QuickMove,
    UsualTime,
    /// It took over twice that time.
    LongThink,
}

/// Moves in a row that are likelier helped than not, if the player takes help in runs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Run {
    pub index: usize,
    #[serde(flatten)]
    pub address: GameAddress,
    pub opponent: String,
    pub first_ply: usize,
    pub last_ply: usize,
    /// Such as `17. Nf5 to 28. Rxe7`.
    pub notation: String,
    /// Those that count.
    pub moves: usize,
    /// The total of its moves'.
    pub evidence: f32,
}

/// Each game's moves, with the figures of a person of `strength`.
pub(super) fn moves(games: &[CountedGame], strength: Strength) -> Vec<Vec<MoveEvidence>> {
    games.iter().map(|game| moves_of(game, strength)).collect()
}

fn moves_of(counted: &CountedGame, strength: Strength) -> Vec<MoveEvidence> {
    let (game, moves) = (counted.side.0, &counted.analysis.moves);
    let (positions, seconds) =
        (positions(game), |m: &MoveAnalysis| game.time_spent(m.ply as usize - 1));
    let mut times = Vec::from_iter(moves.iter().filter_map(seconds));
    times.sort_by(f32::total_cmp);
    let median = times.get(times.len() / 2).copied().filter(|&median| median > 0.0);
    let row = |m: &MoveAnalysis| {
        let (ply, judged) = (m.ply as usize, m.agreement.as_deref());
        let (position, evaluation) =
            (&positions[ply - 1], judged.map(|own| own.score.centipawns()));
        let phase = match Phase::of(position) {
            Phase::Opening => Circumstance::Opening,
            Phase::Middlegame => Circumstance::Middlegame,
            Phase::Endgame => Circumstance::Endgame,
        };
        let risk = judged.map(|_| match m.probabilities.risk(Blunder::Any).at(strength) {
            CRITICAL.. => Circumstance::Critical,
            _ => Circumstance::Quiet,
        });
        let lead = evaluation.map(|lead| match lead {
            _ if lead < -LEVEL => Circumstance::Losing,
            _ if lead > LEVEL => Circumstance::Winning,
            _ => Circumstance::Level,
        });
        let pace = seconds(m).zip(median).map(|(own, median)| match own {
            _ if own * TIME_FACTOR < median => Circumstance::QuickMove,
            _ if own > TIME_FACTOR * median => Circumstance::LongThink,
            _ => Circumstance::UsualTime,
        });
        let ratio = ENGINE.ratio(&m.probabilities, m.probabilities.human());
        MoveEvidence {
            index: game.index,
            ply,
            notation: notation(position, game.moves[ply - 1]),
            engine_rank: judged.and(m.rank).map(|rank| rank + 1),
            centipawn_loss: judged.map(|own| own.centipawn_loss() as u16),
            evaluation,
            human_probability: m.policy.at(strength) as f32,
            seconds: seconds(m),
            evidence: ratio.map(f64::ln).at(strength) as f32,
            circumstances: [Some(phase), risk, lead, pace].into_iter().flatten().collect(),
            in_run: false,
        }
    };
    moves.iter().map(row).collect()
}

/// Marks the runs among the games' `moves`, and returns them in time order.
pub(super) fn mark_runs(games: &[CountedGame], moves: &mut [Vec<MoveEvidence>]) -> Vec<Run> {
    let (strength, mut runs) = (strength_between_runs(games), Vec::new());
    for (game, moves) in games.iter().zip(moves) {
        let ratios = game.analysis.moves.iter().map(|m| &m.probabilities);
        let ratios = Vec::from_iter(ratios.map(|m| HINTS.ratio(m, m.human())));
        let odds = IN_RUNS.games / (1.0 - IN_RUNS.games);
        let is_helped = logistic((odds * RUNS.ratio(ratios.iter().copied()).at(strength)).ln());
        let helped = RUNS.posterior(&Vec::from_iter(ratios.iter().map(|own| own.at(strength))));
        moves.iter_mut().zip(helped).for_each(|(m, helped)| m.in_run = is_helped * helped > 0.5);

        for row in moves.chunk_by_mut(|one, next| one.in_run == next.in_run) {
            let is_run = row[0].in_run && row.len() >= SHORTEST_RUN;
            row.iter_mut().for_each(|m| m.in_run = is_run);
            let (first, last) = (&row[0], &row[row.len() - 1]);
            runs.extend(is_run.then(|| Run {
                index: first.index,
                address: game.side.0.address(),
                opponent: opponent(game.side),
                first_ply: first.ply,
                last_ply: last.ply,
                notation: format!("{} to {}", first.notation, last.notation),
                moves: row.len(),
                evidence: row.iter().map(|m| m.evidence).sum(),
            }));
        }
    }
    runs
}

/// The rating would not do, since help may have lifted it.
fn strength_between_runs(games: &[CountedGame]) -> Strength {
    let likelihoods = || games.iter().map(|game| &game.likelihood);
    let tags = likelihoods().filter_map(|game| game.covariates.stated.established());
    let (_, priors) = priors(tags.map(|tag| tag.0).reduce(f64::max));
    let posterior = |style: usize| {
        let each = likelihoods().map(|game| game.help.person + game.help.others[style]);
        priors[style] + each.sum::<Curve>()
    };
    // By the likeliest style: runs alone would take help on nearly all moves for strength.
    let posteriors = (0..STYLES.len()).map(posterior);
    let likeliest = posteriors.max_by(|a, b| a.log_total().total_cmp(&b.log_total()));
    let [median] = likeliest.expect("there are styles").quantiles([0.5]);
    median
}
