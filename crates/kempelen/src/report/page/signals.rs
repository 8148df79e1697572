//! A site's own signals on an account's page.

use std::collections::{BTreeMap, HashSet};

use super::{Page, block::Block};
use crate::{Screening, report::or_blank, screen::MoveEvidence, site::Marked};

const HEADINGS: [&str; 5] = [
    "Signal",
    ">Times",
    ">On moves that count here",
    ">Engine's choice, %",
    ">On the other moves, %",
];

impl Page {
    /// For a page of this one player.
    pub(crate) fn add_signals(&mut self, player: &Screening, signals: &[Marked]) {
        let (view, mut kinds) = (&mut self.players[0], BTreeMap::<_, Vec<_>>::new());
        for Marked { kind, game, ply } in signals {
            kinds.entry(kind).or_default().push((*game, *ply));
            if *ply > 0 && self.games.contains_key(game) {
                view.signals.entry(*game).or_default().push((*ply, kind.clone()));
            }
        }
        let share = |moves: &[&MoveEvidence]| {
            let first = moves.iter().filter(|m| m.engine_rank == Some(1)).count();
            or_blank(
                (100 * first).checked_div(moves.len()).filter(|_| player.deep_search.is_some()),
            )
        };
        let rows = kinds.iter().map(|(kind, all)| {
            let marked = HashSet::<_>::from_iter(all);
            let (own, others): (Vec<_>, Vec<_>) =
                player.counted_moves.iter().partition(|m| marked.contains(&(m.index, m.ply)));
            let others = if own.is_empty() { &own } else { &others };
            vec![
                kind.to_string(),
                all.len().to_string(),
                own.len().to_string(),
                share(&own),
                share(others),
            ]
        });
        if !signals.is_empty() {
            let lead = "They have no part in the level. A game's chart marks each signal on a move with ▲.";
            let place = view
                .blocks
                .iter()
                .position(|own| matches!(own, Block::Break(())))
                .unwrap_or(view.blocks.len());
            view.blocks.splice(
                place..place,
                [
                    Block::heading("The site's own signals"),
                    Block::aside(lead),
                    Block::table(&HEADINGS, rows),
                ],
            );
        }
    }
}
