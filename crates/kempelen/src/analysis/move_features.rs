//! The numbers about each legal move from which the [`HelpModel`](super::HelpModel) tells who would play it.

use kempelen_engine::{Analysis, Score};
use kempelen_model::{Policy, Strength};
use shakmaty::{CastlingMode, Chess, Position};

pub const FEATURES: usize = 26;

/// Each of about unit size. The first three are 1, and the logs of the move's probabilities with an
/// engine and with a person.
pub type MoveFeatures = [f32; FEATURES];

/// In the order of the policy's moves.
pub(super) fn of_moves(
    position: &Chess,
    policy: &Policy,
    analysis: Option<&Analysis>,
) -> Vec<MoveFeatures> {
    let (engine, [weak, human, strong]) =
        (policy.engine(), [1200.0, 1900.0, 2600.0].map(|own| policy.probabilities(Strength(own))));
    let names: Vec<_> = policy.moves().iter().map(|m| m.to_uci(CastlingMode::Standard)).collect();
    let (scored, line) = analysis.map_or((&[][..], &[][..]), |a| (a.moves(), a.best_line()));
    // Scores at one depth are erratic, so the last few are averaged.
    let value = |uci| match scored.iter().find(|m| m.uci == uci).map(|m| &m.by_depth[..]) {
        Some(&[.., two, three, four]) => (damped(two) + damped(three) + 2.0 * damped(four)) / 4.0,
        _ => 0.0,
    };
    let values: Vec<_> = names.iter().map(|&uci| value(uci)).collect();
    let mean =
        |probabilities: &[f32]| probabilities.iter().zip(&values).map(|(p, v)| p * v).sum::<f32>();
    let engines_value = mean(engine);

    let best = analysis.and_then(Analysis::best).map_or(0.0, |best| damped(best.score));
    let (lead, unsearched) = (best / 200.0, f32::from(line.is_empty()));
    let entropy = -engine.iter().map(|chance| chance * chance.ln()).sum::<f32>();
    let usual_loss = (0.1 + (engines_value - mean(&human)).max(0.0) / 100.0).ln();
    let men = (position.board().occupied().count() as f32 - 20.0) / 10.0;

    let features = |m: usize| {
        let [e, h] = [engine[m], human[m]].map(|chance| chance.ln().max(-9.0) / 2.0);
        let rise = (strong[m] / weak[m]).ln().clamp(-6.0, 6.0) / 2.0;
        let gap = ((engines_value - values[m]) / 50.0).asinh();
        let chosen = |last: usize| {
            let depths = line.iter().rev().take(last);
            depths.filter(|line| line.first == names[m]).count() as f32 / last as f32
        };
        #[rustfmt::skip]
        let features = [
            1.0, e, h, engine[m], human[m], e * e / 4.0, h * h / 4.0, rise,
            gap, gap.max(0.0), chosen(1), chosen(4), ((best - values[m]) / 50.0).asinh(),
            lead, usual_loss, men,
            lead.abs(), lead.abs() * e, lead.abs() * h,
            entropy, entropy * e, entropy * h,
            unsearched, unsearched * e, unsearched * h, unsearched * gap,
        ];
        features
    };
    (0..names.len()).map(features).collect()
}

/// Centipawns that count for less the more one side leads.
pub fn damped(score: Score) -> f32 {
    200.0 * (f32::from(score.centipawns()) / 200.0).asinh()
}
