//! A screen's findings in sentences, for the lines under its table.

use std::collections::BTreeSet;

use crate::{Agreement, DeepSearch, Findings, GapSide, Level, Reason, Screening, ThinkTime};

use super::by_chance::ByChance;
use crate::{
    report::row::{count, or_blank},
    screen::NotRuledOut,
    text::first_names,
};

/// The summary names no more players of one level.
const MOST_NAMES: usize = 10;

/// Who is flagged, and how many chance alone would flag.
pub(crate) fn summary(players: &[Screening]) -> Vec<String> {
    let named = |level| {
        let own = Vec::from_iter(
            players.iter().filter(|own| own.findings.level == level && own.is_listed()),
        );
        let names: Vec<_> =
            own.iter().take(MOST_NAMES).map(|player| player.name.as_str()).collect();
        let more = if own.len() > MOST_NAMES {
            format!(" and {} more", own.len() - MOST_NAMES)
        } else {
            String::new()
        };
        (!own.is_empty()).then(|| format!("At {level}: {}{more}.", names.join("; ")))
    };
    let mut lines: Vec<_> = [Level::Review, Level::Watch].into_iter().filter_map(named).collect();
    let by_chance = ByChance::among(players);
    if by_chance.players > 0 {
        let is_quiet = !players.iter().any(|own| own.findings.level.is_flagged());
        lines.extend(is_quiet.then(|| "Nobody is at watch or review.".into()));
        let cleared =
            players.iter().filter(|own| own.findings.level.is_flagged() && !own.is_listed());
        let cleared = Vec::from_iter(cleared.map(|own| own.name.clone()));
        if !cleared.is_empty() {
            lines.push(format!(
                "Cleared, with no new evidence: {}.",
                first_names(&cleared, MOST_NAMES)
            ));
        }
        lines.extend((by_chance.players > 1).then(|| by_chance.sentence()));
    }
    let reasons: BTreeSet<_> =
        players.iter().filter_map(|player| player.findings.not_measured.as_ref()).collect();
    lines.extend(reasons.into_iter().map(|reason| format!("No level: {reason}")));
    lines
}

/// With any case that has taken the player off the list.
pub(super) fn level(player: &Screening) -> String {
    let level = player.findings.level;
    if level.is_flagged() && !player.is_listed() {
        format!("{level}, cleared")
    } else {
        level.to_string()
    }
}

/// What carries the evidence on a player at `watch` or `review`.
pub(super) fn evidence(player: &Screening) -> Vec<String> {
    let Findings { by_rating_alone, unlike_a_person, .. } = player.findings;
    let reasons = player.reasons.iter().filter_map(|reason| match reason {
        Reason::Engine if player.is_like_a_stronger_player() => Some("The moves are far better than the rating allows.".into()),
        Reason::Engine => Some("The moves are more like an engine's than a person's.".into()),
        Reason::Bot => Some("The moves are like a bot's: too typical of people, or with mistakes that are not theirs.".into()),
        Reason::Clock => player.think_time.and_then(even_times).or(Some("The think times are more even than a person's.".into())),
    });
    let mut lines = Vec::from_iter(
        reasons
            .chain(super::plain::pattern(player))
            .chain([format!("All moves: {}.", rarity_of(&player.findings))]),
    );
    if player.reasons == [Reason::Clock] {
        return lines;
    }
    if player.after_move_20.p_value.is_some() {
        lines.push(format!(
            "After move 20, beyond most preparation: {}.",
            rarity_of(&player.after_move_20)
        ));
    }
    if let Some(any) = unlike_a_person
        .filter(|_| player.stated_rating.is_some() && !player.provisional && !player.junior)
    {
        let advice = if by_rating_alone { " So check the rating first." } else { "" };
        lines.push(format!(
            "If the player may have any rating: {}.{advice}",
            rarity(any.p_value, any.extrapolated)
        ));
    }
    lines.extend(without_strongest_game(player));
    lines
}

/// For a player who is not flagged.
pub(crate) fn ruled_out(player: &Screening) -> Option<String> {
    let share = player.help_at_most.filter(|_| !player.findings.level.is_flagged())?;
    let unsearched =
        if player.deep_search.is_none() { "Without an engine's search, these" } else { "These" };
    let moves = format!("{unsearched} {} moves", player.findings.moves);
    let percent = |share: f32| (100.0 * share).round();
    let ruled_out = match percent(share) {
        100.0.. => return Some(format!("{moves} rule out no amount of help.")),
        most => format!("{moves} rule out help on more than {most}% of them, with 95% confidence"),
    };
    let Some(NotRuledOut { share, more_games }) = player.not_ruled_out else {
        return Some(ruled_out + ".");
    };
    let outlook = match more_games {
        _ if player.deep_search.is_none() => "A screen with an engine rules out far more.".into(),
        Some(games) => format!("About {} like these would.", count(games, "more game")),
        None => {
            "More games would not soon change that, since honest players differ as much.".into()
        }
    };
    Some(format!("{ruled_out}, but not help on {}%. {outlook}", percent(share)))
}

pub(crate) fn even_times(ThinkTime { games, even_games, .. }: ThinkTime) -> Option<String> {
    let games = count(Some(games).filter(|&games| games > 0)?, "game");
    Some(format!(
        "In {even_games} of {games}, the think times are more even than in 98 of 100 real games."
    ))
}

/// A word for each finding, for a list of players.
pub(crate) fn remarks(player: &Screening) -> Vec<String> {
    let is_changed = player.same_player_p_value.is_some_and(|p_value| p_value < Level::WATCH);
    let others = [(is_changed, "changed"), (player.underplay.is_some(), "far below rating")];
    let others = others.into_iter().filter(|own| own.0).map(|own| own.1.to_owned());
    let case = player.case.as_ref().map(|case| format!("case {}", case.status));
    let reasons = player.reasons.iter().map(|reason| format!("{reason:?}").to_lowercase());
    reasons.chain(others).chain(case).collect()
}

pub(super) fn agreement(player: &Screening) -> Vec<String> {
    let mut lines = Vec::new();
    if let (Some(own), Some(usual), Some(search)) =
        (player.observed, player.expected, player.deep_search)
    {
        let (search, rating) = (searched(search), player.compared_with);
        lines.push(format!("By {search}:"));
        lines.push(format!(
            "  first choice {:.0}% and centipawn loss {:.0}, where {:.0}% and {:.0} are usual at {rating}.",
            100.0 * own.t1, own.centipawn_loss, 100.0 * usual.t1, usual.centipawn_loss,
        ));
    }
    lines
}

fn without_strongest_game(player: &Screening) -> Option<String> {
    let (game, score) = player.key_games.first().zip(player.findings.score)?;
    let (index, opponent, rest) = (game.index, &game.opponent, tenths(game.score_without));
    Some(format!(
        "Without game {index} against {opponent}, the score of {} would be {rest}.",
        tenths(score)
    ))
}

/// What a player's first-choice rate and centipawn loss rest on.
pub(crate) fn searched(DeepSearch { nodes, games, moves, .. }: DeepSearch) -> String {
    format!("a search of {} nodes, over {moves} moves in {}", grouped(nodes), count(games, "game"))
}

/// Those with the most evidence.
pub(super) fn runs(player: &Screening) -> Vec<String> {
    let mut runs = Vec::from_iter(&player.runs);
    runs.sort_by(|a, b| b.evidence.total_cmp(&a.evidence));
    let lead = (!runs.is_empty())
        .then(|| format!("The runs of moves that are most like an engine's, of {}:", runs.len()));
    let runs = runs.iter().take(3).map(|run| {
        let url = or_blank(run.address.url.as_ref().map(|url| format!(", {url}")));
        format!("  {} in game {} against {}{url}", run.notation, run.index, run.opponent)
    });
    lead.into_iter().chain(runs).collect()
}

pub(super) fn key_moves(player: &Screening) -> Vec<String> {
    let rating = player.compared_with;
    let lead = (!player.key_moves.is_empty())
        .then(|| format!("Key moves, and how many people rated {rating} play each:"));
    let moves = player.key_moves.iter().take(5).map(|key| {
        let percent = (key.human_probability * 100.0).max(0.1);
        format!("  {percent:4.1}%  {} in game {} against {}", key.notation, key.index, key.opponent)
    });
    lead.into_iter().chain(moves).collect()
}

/// Blank where nobody knows.
pub(crate) fn rarity_of(findings: &Findings) -> String {
    or_blank(
        findings
            .p_value
            .filter(|_| findings.not_measured.is_none())
            .map(|p| rarity(p, findings.extrapolated)),
    )
}

/// Only for a rating that the estimate's whole interval lies far from. The `performance` is by the results.
pub(crate) fn gap(player: &Screening, performance: Option<i32>) -> Option<&'static str> {
    let loses_less = player
        .observed
        .zip(player.expected)
        .is_none_or(|(own, usual)| own.centipawn_loss < 0.9 * usual.centipawn_loss);
    let scores_more = performance.is_none_or(|own| Some(own) > player.stated_rating.map(i32::from));
    match player.findings.against_rating?.side {
        GapSide::Above if loses_less && scores_more => Some(
            "It is far above the stated rating, as the play of juniors and newcomers often is.",
        ),
        GapSide::Above => Some(
            "It is probably too high here, since the results or the centipawn loss do not bear it out.",
        ),
        GapSide::Below => Some("It is far below the stated rating, which is no sign of help."),
        GapSide::Near => None,
    }
}

pub(super) fn legend(players: &[Screening]) -> [String; 2] {
    let has_marks = players.iter().any(|player| player.provisional || player.junior);
    let marks = if has_marks { " ? marks a provisional rating and J a junior." } else { "" };
    let scales =
        Vec::from_iter(players.iter().map(|player| player.scale.as_str()).collect::<BTreeSet<_>>());
    [
        "Rarity is how many honest players score as high in an event. It is evidence, not a verdict.".into(),
        format!("Rating scale: {}.{marks}", scales.join("; ")),
    ]
}

/// The stated rating, with `?` if it is provisional and `J` for a junior.
pub(crate) fn stated(player: &Screening) -> String {
    let rating = player.stated_rating.map(|rating| rating.to_string()).unwrap_or_default();
    let [provisional, junior] = [(player.provisional, "?"), (player.junior, " J")]
        .map(|(is, mark)| if is { mark } else { "" });
    format!("{rating}{provisional}{junior}").trim_start().to_owned()
}

/// A familiar figure, and in brackets what is expected.
pub(crate) fn beside(
    observed: Option<Agreement>,
    expected: Option<Agreement>,
    figure: fn(Agreement) -> f32,
) -> String {
    or_blank(
        observed
            .zip(expected)
            .map(|(own, usual)| format!("{:.0} ({:.0})", figure(own), figure(usual))),
    )
}

pub(crate) fn tenths(value: f32) -> String {
    // Adding zero turns -0.0 into 0.0.
    format!("{:.1}", (value * 10.0).round() / 10.0 + 0.0)
}

/// "1 in N", with no more than the two digits that the calibration supports.
pub(crate) fn rarity(p_value: f32, is_bound: bool) -> String {
    if p_value > 0.5 {
        return "common".into();
    }
    let exact = 1.0 / f64::from(p_value) + 1e-3;
    let unit = 10f64.powi((exact.log10() as i32 - 1).max(0));
    // Rounding down never claims more than was found, nor a level that was not reached.
    format!(
        "{}1 in {}",
        if is_bound { "rarer than " } else { "" },
        grouped(((exact / unit).floor() * unit) as u32)
    )
}

fn grouped(number: u32) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

#[cfg(test)]
mod tests {
    use super::rarity;

    #[test]
    fn a_rarity_keeps_two_digits_and_is_never_overstated() {
        let shown =
            [0.9, 0.25, 0.0123, 0.01005, 0.001, 0.000_432].map(|p_value| rarity(p_value, false));
        assert_eq!(shown, ["common", "1 in 4", "1 in 81", "1 in 99", "1 in 1,000", "1 in 2,300"]);
        assert_eq!(rarity(1.0 / 1398.0, true), "rarer than 1 in 1,300");
    }
}
