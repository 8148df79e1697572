//! A mistake in one sentence.

use kempelen_engine::Score;
use shakmaty::{Position, Role, Square};

use super::motif::{BoardMotif, Choice, Motif};
use crate::notation::notation;

pub(super) fn sentence(choice: Choice) -> String {
    let Choice { position, chosen, best, scores: [before, after], .. } = choice;
    let mut next = position.clone();
    next.play_unchecked(chosen);
    let (played, better) = (notation(position, chosen), notation(position, best));
    let reply = choice.reply.map_or(String::new(), |reply| notation(&next, reply));
    let (before, now) = (standing(before), standing(after));
    if next.is_stalemate() {
        return format!("{played} stalemates, where {better} would leave you {before}.");
    }
    let Some(BoardMotif { motif, missed, tactic }) = choice.fault() else {
        return match choice.scores.map(Score::centipawns) {
            _ if matches!(after, Score::Mate(..=0)) => format!("{played} allows a forced mate."),
            [high, low] if high <= 500 && low >= -500 => {
                let pawns = f32::from(high - low) / 100.0;
                format!("{played} is {pawns:.1} pawns worse than {better}, and leaves you {now}.")
            }
            _ => format!("{played} is far worse than {better}, and leaves you {now}."),
        };
    };
    let (whose, targets) = (if missed { "the" } else { "your" }, tactic.map(|own| own.targets));
    let man = |place: usize| {
        let man = targets.as_ref().and_then(|all| all.get(place));
        man.map_or(String::new(), |&(role, square)| format!("{whose} {}", name(role, square)))
    };
    let lead = |pattern: &str| match missed {
        true => format!("{played} misses {pattern}: {better}"),
        false => format!("{played} allows {pattern}: {reply}"),
    };
    let mate = |score| match score {
        Score::Mate(moves) => format!("mate in {}", moves.abs().max(1)),
        Score::Centipawns(_) => "mate".into(),
    };
    match motif {
        Motif::HangingPiece => format!("{played} leaves {} to be taken by {reply}.", man(0)),
        Motif::MissedCapture => format!("{played} misses {better}, which wins {}.", man(0)),
        Motif::AllowedMate => format!("{}.", lead(&mate(after))),
        Motif::MissedMate => format!("{}.", lead(&mate(choice.scores[0]))),
        Motif::Fork => format!("{} attacks both {} and {}.", lead("a fork"), man(0), man(1)),
        Motif::Pin => {
            format!("{} works because {} is pinned to {}.", lead("a pin"), man(0), man(1))
        }
        Motif::Skewer => {
            format!("{} attacks {}, with {} behind it.", lead("a skewer"), man(0), man(1))
        }
        Motif::DiscoveredAttack => {
            format!("{} uncovers an attack on {}.", lead("a discovered attack"), man(0))
        }
        Motif::UnsoundSacrifice => {
            let [given, taken] = [chosen.role(), chosen.capture().unwrap_or(Role::Pawn)].map(role);
            format!("{played} gives a {given} for a {taken}, and after {reply} you are {now}.")
        }
        Motif::Conversion => {
            format!("{played} lets the win slip: you are now {now}, and {better} keeps it.")
        }
        Motif::Exchange if missed => {
            format!("{played} passes over the capture {better}, and leaves you {now}.")
        }
        Motif::Exchange => format!("{played} is the wrong capture: after {reply} you are {now}."),
        Motif::Ending if before == now => {
            format!("{played} misplays the ending, where {better} is clearly stronger.")
        }
        Motif::Ending => format!(
            "{played} misplays the ending: you are {now}, and after {better} you would be {before}."
        ),
    }
}

fn standing(score: Score) -> &'static str {
    match score.centipawns() {
        ..=-300 => "losing",
        -299..=-80 => "worse",
        -79..=79 => "about level",
        80..=299 => "better",
        _ => "winning",
    }
}

fn name(man: Role, square: Square) -> String {
    if man == Role::King { "king".into() } else { format!("{} on {square}", role(man)) }
}

fn role(role: Role) -> &'static str {
    ["pawn", "knight", "bishop", "rook", "queen", "king"][usize::from(role) - 1]
}
