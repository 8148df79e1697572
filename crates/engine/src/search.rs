//! The searches that make up one position's [`Analysis`].

use std::cmp::Reverse;

use shakmaty::{Chess, Move, Position};

use crate::{
    Analysis, Depths, Fault, Limit, Line, MoveScores, Score,
    report::by_depth,
    uci::{DEEPEST, Uci},
};

pub(crate) fn analyse(uci: &mut Uci, position: &Chess, limit: Limit) -> Result<Analysis, Fault> {
    // A larger table would only take longer to clear.
    uci.reset(position.castles().mode(), 1)?;
    match limit {
        Limit::Depths(depths) => to_depths(uci, position, depths),
        Limit::Nodes(nodes) => for_nodes(uci, position, nodes),
    }
}

fn for_nodes(uci: &mut Uci, position: &Chess, nodes: u32) -> Result<Analysis, Fault> {
    let mut reports = uci.go(position, 1, format_args!("depth {DEEPEST} nodes {nodes}"))?;
    reports.retain(|report| report.rank <= 1);
    // The last depth is unfinished, but its move is the one that the engine would play.
    let last = reports.last().ok_or(Fault::NoScore)?;
    let finished = by_depth(reports.iter(), last.depth.saturating_sub(1)).unwrap_or_default();
    Ok(Analysis { moves: Vec::new(), best_line: [finished, vec![last.line]].concat() })
}

fn to_depths(uci: &mut Uci, position: &Chess, depths: Depths) -> Result<Analysis, Fault> {
    let mut analysis = Analysis::default();
    if depths.all_moves > 0 {
        analysis.moves = all_moves(uci, position, depths.all_moves)?;
    }
    if depths.best_line > 0 && !analysis.best().is_some_and(|best| best.score.is_decided()) {
        analysis.best_line = best_line(uci, position, depths.best_line)?;
    }
    Ok(analysis)
}

fn best_line(uci: &mut Uci, position: &Chess, depth: u8) -> Result<Vec<Line>, Fault> {
    let reports = uci.go(position, 1, format_args!("depth {depth}"))?;
    by_depth(reports.iter().filter(|report| report.rank <= 1), depth).ok_or(Fault::NoScore)
}

fn all_moves(uci: &mut Uci, position: &Chess, depth: u8) -> Result<Vec<MoveScores>, Fault> {
    let legal = position.legal_moves();
    let reports = uci.go(position, legal.len(), format_args!("depth {depth}"))?;
    let mut moves = Vec::with_capacity(legal.len());
    for m in legal {
        let name = m.to_uci(position.castles().mode());
        // Lines are matched by move: their numbers shift as they overtake each other.
        let own: Vec<_> = reports.iter().filter(|report| report.line.first == name).collect();
        let by_depth = match by_depth(own.iter().copied(), depth) {
            Some(lines) => lines.iter().map(|line| line.score).collect(),
            None => from_next_position(uci, position, m, depth)?,
        };
        moves.push(MoveScores { uci: name, by_depth });
    }
    moves.sort_by_key(|m| Reverse(m.deepest().order()));
    Ok(moves)
}

/// Scores a move that the engine left out, as one with few lines or none to spare does.
fn from_next_position(
    uci: &mut Uci,
    position: &Chess,
    m: Move,
    depth: u8,
) -> Result<Vec<Score>, Fault> {
    let mut next = position.clone();
    next.play_unchecked(m);
    if next.legal_moves().is_empty() {
        let end = if next.is_check() { Score::Mate(1) } else { Score::Centipawns(0) };
        return Ok(vec![end; depth.into()]);
    }
    let replies = best_line(uci, &next, (depth - 1).max(1))?;
    let reply_at = |depth: usize| replies[depth.saturating_sub(2)].score.one_ply_earlier();
    Ok((1..=depth.into()).map(reply_at).collect())
}
