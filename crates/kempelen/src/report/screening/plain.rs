//! A finding for a reader who knows no statistics: a panel, or the player. It has one rarity, and
//! explains each term where it stands.

use super::words::{self, tenths};
use crate::{
    Findings, Level, Reason, Screening, Unmeasured,
    case::{CaseProgress, Status},
    screen::{FollowUp, FollowUpOutcome},
    text::count,
};

pub(crate) const NOT_FOLLOWED: &str = "The later games are not tested here, since that takes all of the player's games, a level, and an engine if the finding had one.";

pub(crate) fn rarity(player: &Screening) -> String {
    let Findings { moves, p_value, extrapolated, ref not_measured, .. } = player.findings;
    let how_many = match (not_measured, p_value, extrapolated) {
        (Some(reason), ..) => return reason.to_string(),
        (_, None, _) => {
            return format!(
                "Too few of this player's moves count to be weighed: {moves}, where it takes ten."
            );
        }
        (_, Some(0.5..), _) => "Most honest players show".into(),
        (_, Some(own), false) => {
            format!("About {} honest players shows", words::rarity(own, false))
        }
        (_, Some(own), true) => {
            format!("Fewer than {} honest players show", words::rarity(own, false))
        }
    };
    match player.reasons.first() {
        Some(Reason::Bot) => {
            format!("{how_many} play as like a weak program's as these {moves} moves are.")
        }
        Some(Reason::Clock) => format!("{how_many} think times as even as these."),
        _ if player.is_like_a_stronger_player() => {
            format!("{how_many} play as far above their rating as these {moves} moves are.")
        }
        _ => format!("{how_many} play as close to an engine's as these {moves} moves are."),
    }
}

/// What the level asks of the reader.
pub(crate) fn meaning(player: &Screening) -> &'static str {
    let Findings { level, ref not_measured, .. } = player.findings;
    match level {
        _ if *not_measured == Some(Unmeasured::Picked) => {
            "Screen all of the player's games, or the next ones that they play, before drawing any conclusion."
        }
        Level::NotMeasured => {
            "So no level is given, and the figures say nothing for or against the player."
        }
        Level::TooFewMoves => "That says nothing for or against them.",
        _ if level.is_flagged() && !player.is_listed() => {
            "The player was cleared after a finding like this, and the games since then give no new evidence."
        }
        _ if player.may_be_underrated() => {
            "A stronger person could play like this, so check the rating before anything else."
        }
        Level::Review => {
            "That is rare enough for a person to review the games, but it is evidence and not proof."
        }
        Level::Watch => {
            "That is a reason to watch the next games and no more, since any large field has honest players here."
        }
        _ if player.case.as_ref().is_some_and(|own| own.is_pending()) => {
            "That is ordinary, but it does not undo the finding of the case that is pending."
        }
        _ if super::history::change(player).is_some() => {
            "Nothing points to a machine, but the play changes along the way, so check that one person played all the games."
        }
        _ if player.underplay.is_some() => {
            "Nothing points to a machine, but some games are far below the rating."
        }
        _ => "That is ordinary, and calls for no action.",
    }
}

/// What the moves show, and what they rule out. It names nobody.
pub(crate) fn seen(player: &Screening) -> Vec<String> {
    if player.findings.level < Level::Ordinary {
        return Vec::new();
    }
    let counted = "The moves that count are those outside known openings, where the player had a choice and nobody led by six pawns.";
    let figures = player.observed.zip(player.expected).map(|(own, usual)| {
        format!(
            "{:.0}% of them were the engine's first choice, and they lost {:.0} centipawns (hundredths of a pawn) on average against it. \
             People rated {} usually show {:.0}% and {:.0} in the same positions.",
            100.0 * own.t1, own.centipawn_loss, player.compared_with, 100.0 * usual.t1, usual.centipawn_loss,
        )
    });
    let even = player.think_time.filter(|_| player.reasons.contains(&Reason::Clock));
    let lines = [
        Some(counted.into()),
        figures,
        pattern(player),
        even.and_then(words::even_times),
        words::ruled_out(player),
    ];
    lines.into_iter().flatten().collect()
}

/// The questions that a panel should ask of a flag, each with whether the games still stand out.
pub(crate) fn checks(player: &Screening) -> Vec<String> {
    if player.reasons.iter().all(|&reason| reason == Reason::Clock) {
        return Vec::new();
    }
    let answer =
        |p_value: f32| if p_value < Level::WATCH { "still stand out" } else { "do not stand out" };
    let preparation = player.after_move_20.p_value.map(|own| {
        format!(
            "Could it be preparation? Without the first 20 moves of each game, the rest {}.",
            answer(own)
        )
    });
    let has_rating = player.stated_rating.is_some() && !player.provisional && !player.junior;
    let rating = player.findings.unlike_a_person.filter(|_| has_rating).map(|own| {
        format!("Could the rating be too low? If the player may be as strong as any person, the games {}.", answer(own.p_value))
    });
    let one_game = player.key_games.first().map(|own| {
        let (index, opponent, answer) = (own.index, &own.opponent, answer(own.p_value_without));
        format!("Could it be one lucky game? Without the most telling one, game {index} against {opponent}, the others {answer}.")
    });
    [preparation, rating, one_game].into_iter().flatten().collect()
}

pub(crate) fn pattern(player: &Screening) -> Option<String> {
    let kind = match player.pattern.as_deref()? {
        "nearly all moves" => "an engine's choice on nearly all moves",
        "half the moves" => "an engine's choice on about half of the moves",
        "a few moves" => "an engine's choice on some moves of every game",
        "disguise" => "the most natural of an engine's good moves, on nearly every turn",
        "critical moves" => {
            "an engine's choice in some of the positions where people go wrong most"
        }
        "large rescues" => "an engine's move in place of a few large blunders a game",
        "rescues" => "an engine's move in place of a few blunders a game",
        "some games" => "an engine's choice throughout some of the games",
        "runs" => "an engine's moves in runs, in some of the games",
        "delayed runs" => {
            "an engine's moves in runs that have few instant moves, in some of the games"
        }
        "fewer errors" => "a person's kind of moves, with far fewer errors than the rating allows",
        "a stronger player" => {
            "the moves of a far stronger person, which a rating that is much too low also explains"
        }
        "generator" | "greedy generator" => "a small network that learned from people's moves",
        "imitator" => "a program that plays people's likeliest moves",
        "weakened engine" => "an engine that was turned down",
        _ => return None,
    };
    Some(format!("Of the kinds of help that are tested, the closest fit is {kind}."))
}

pub(crate) fn case(own: &CaseProgress) -> Vec<String> {
    let status = match own.status {
        _ if own.under_appeal => format!("is {}, and under appeal", own.status),
        Status::Cleared if !own.is_settled => {
            "was cleared, but the games since then stand out alone".into()
        }
        Status::Cleared => "was cleared".into(),
        status => format!("is {status}"),
    };
    let later =
        own.is_pending().then(|| own.follow_up.as_ref().map_or(NOT_FOLLOWED.into(), outcome));
    [format!("The case of {} {status}.", own.opened)].into_iter().chain(later).collect()
}

/// With how often such an outcome is wrong.
pub(crate) fn follow_up(own: &FollowUp) -> String {
    let rate = match own.outcome {
        FollowUpOutcome::Confirmed => {
            " The test is set so that about 1 in 20 honest players who were flagged are confirmed."
        }
        FollowUpOutcome::NotRepeated => {
            " The test is set so that at most 1 in 10 players whose help goes on end so."
        }
        FollowUpOutcome::Undecided => "",
    };
    outcome(own) + rate
}

fn outcome(own: &FollowUp) -> String {
    let Some(&now) = own.scores.last() else {
        return "No later game has been added yet. Those will be tested alone, for the kind of help that was seen.".into();
    };
    let end = match own.outcome {
        FollowUpOutcome::Confirmed => "the finding is confirmed".into(),
        FollowUpOutcome::NotRepeated => "the finding is not repeated".into(),
        FollowUpOutcome::Undecided => format!(
            "that test is undecided: it stands at {}, on a scale from {} (not repeated) to {} (confirmed)",
            tenths(now),
            tenths(own.not_repeated_at),
            tenths(own.confirmed_at),
        ),
    };
    let early = match own.before_opening {
        0 => String::new(),
        early => format!(
            " The test has {} from before the case was opened, so it is fair only if no game of that time was left out.",
            count(early, "game")
        ),
    };
    let games = count(own.games.len(), "game");
    format!(
        "The later games are tested alone, for the kind of help that was seen. After {games} {end}.{early}"
    )
}
