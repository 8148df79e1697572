//! A page's findings as comments in PGN, for ChessBase or a Lichess study.

use std::collections::BTreeMap;

use super::{Page, block::Block, moment::MomentView};
use crate::report::row::count;

/// How the first comment of each game begins.
pub(crate) const ANNOTATION: &str = "Kempelen on";

impl Page {
    /// The page's games. Comments name colours and not people, so that no name can pass for a command.
    pub fn to_annotated_pgn(&self) -> String {
        let mut comments = BTreeMap::<_, Vec<String>>::new();
        for (&index, view) in &self.games {
            // The start has no move to carry one.
            for &(plies, centipawns) in view.evaluations.iter().filter(|&&(plies, _)| plies > 0) {
                let command = format!("[%eval {:.2}]", f32::from(centipawns) / 100.0);
                comments.entry((index, plies)).or_default().push(command);
            }
        }
        for player in &self.players {
            let cautions = player.blocks.iter().filter_map(|block| match block {
                Block::Caution(text) => Some(text.as_str()),
                _ => None,
            });
            let sentences: Vec<_> =
                player.finding.iter().map(String::as_str).chain(cautions).collect();
            let (games, sentences) = (count(player.games.len(), "game"), sentences.join(" "));
            for &(index, white) in &player.games {
                let side = if white { "White" } else { "Black" };
                let finding = format!("{ANNOTATION} {side}, from {games}: {sentences}");
                comments.entry((index, 0)).or_default().push(finding);
            }
            for moment in &player.moments {
                comments.entry((moment.game, moment.ply)).or_default().push(moment.comment());
            }
        }
        let pgn = |&index: &usize| {
            self.originals[&index]
                .to_commented_pgn(|plies| Some(comments.get(&(index, plies))?.join(" ")))
        };
        self.games.keys().map(pgn).collect()
    }
}

impl MomentView {
    fn comment(&self) -> String {
        let MomentView { rating, played, people, engine: (best, score), remark, .. } = self;
        let people: Vec<_> =
            people.iter().map(|m| format!("{} ({})", m.notation, m.share)).collect();
        format!(
            "{} By the model, {} of players rated {rating} play this; their likeliest moves are {}. The engine prefers {} ({score}).",
            remark.as_deref().unwrap_or("Key move."),
            played.share,
            people.join(", "),
            best.notation
        )
    }
}
