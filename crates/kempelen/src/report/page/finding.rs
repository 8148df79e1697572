//! A screen's result for one player, in two sentences that need no statistics.

use crate::{Findings, GapSide, Level, Reason, Screening, Unmeasured};

use crate::report::screening::{history, words::rarity};

pub(super) fn sentences(player: &Screening) -> [String; 2] {
    let Findings { moves, p_value, extrapolated, level, by_rating_alone, against_rating, .. } =
        player.findings;
    if let Some(reason) = &player.findings.not_measured {
        let advice = match reason {
            Unmeasured::Picked => {
                "Screen all of the player's games, or the next ones that they play, before drawing any conclusion."
            }
            _ => "So no level is given, and the figures say nothing for or against the player.",
        };
        return [reason.to_string(), advice.into()];
    }
    let Some(p_value) = p_value else {
        let lead = format!(
            "Too few of this player's moves count to be weighed: {moves}, where it takes ten."
        );
        return [lead, "That says nothing for or against them.".into()];
    };
    let how_many = match (p_value, extrapolated) {
        (0.5.., _) => "Most honest players show".into(),
        (_, false) => format!("About {} honest players shows", rarity(p_value, false)),
        (_, true) => format!("Fewer than {} honest players show", rarity(p_value, false)),
    };
    let is_above = against_rating.is_some_and(|gap| gap.side == GapSide::Above);
    let meaning = match level {
        _ if by_rating_alone => {
            "A stronger person could play like this, so check the rating before anything else."
        }
        Level::Review => {
            "That is rare enough for a person to review the games, but it is evidence and not proof."
        }
        Level::Watch => {
            "That is a reason to watch the next games and no more, since any large field has honest players here."
        }
        _ if history::change(player).is_some() => {
            "Nothing points to a machine, but the play changes along the way, so check that one person played all the games."
        }
        _ if player.underplay.is_some() => {
            "Nothing points to a machine, but some games are far below the rating."
        }
        _ if is_above => {
            "The play is well above the stated rating, as that of juniors and newcomers often is, and calls for no action."
        }
        _ => "Nothing here calls for action, though help on only a few moves would not show.",
    };
    let what = match player.reasons.first() {
        Some(Reason::Bot) => format!("play as like a weak program's as these {moves} moves are"),
        Some(Reason::Clock) => "think times as even as these".into(),
        _ => format!("play as close to an engine's as these {moves} moves are"),
    };
    [format!("{how_many} {what}."), meaning.into()]
}
