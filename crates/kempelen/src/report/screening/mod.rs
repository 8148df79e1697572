mod by_chance;
pub(crate) mod history;
pub(crate) mod moves;
pub(crate) mod plain;
pub(crate) mod words;

use std::io::{self, Write};

use crate::{Level, Reason, Screening, text::wrapped};

use self::{by_chance::ByChance, words::tenths};
use crate::report::{
    Basis, Format,
    ratings::rating,
    row::{Row, or_blank},
    writer::Report,
};

/// With this, a table fits 100 columns.
const LONGEST_NAME: usize = 26;

pub fn write_screening(
    out: impl Write,
    format: Format,
    players: &[Screening],
    basis: &Basis,
) -> io::Result<()> {
    let mut report = Report::new(out, format);
    report.list("players", players)?;
    report.json_value("by_chance", &ByChance::among(players))?;

    if let [player] = players {
        history::say_events(&mut report, player)?;
        if player.findings.level >= Level::Ordinary && !player.breakdown.is_empty() {
            let rows = Vec::from_iter(player.breakdown.iter().map(moves::breakdown_cells));
            report.say_table(moves::BREAKDOWN, &rows).and_then(|()| report.say(""))?;
        }
        let mut lines = words::ruled_out(player).into_iter().flat_map(|own| wrapped(&own, ""));
        lines.try_for_each(|line| report.say(&line))?;
    }
    let mut lines = Vec::new();
    for player in players.iter().filter(|player| player.is_listed()) {
        let who = player.fide_id.map_or(player.pool.to_string(), |id| format!("FIDE ID {id}"));
        lines.push(format!("{} ({who}), at {}:", player.name, player.findings.level));
        let mut details = words::evidence(player);
        if player.reasons.contains(&Reason::Engine) {
            details.extend(
                [words::agreement(player), words::runs(player), words::key_moves(player)].concat(),
            );
        }
        let details = details.iter().flat_map(|line| wrapped(&format!("  {line}"), "    "));
        lines.extend(details.chain([String::new()]));
    }
    for (player, case) in players.iter().filter_map(|own| Some((own, own.case.as_ref()?))) {
        lines.extend(wrapped(&format!("{}: {}", player.name, plain::case(case).join(" ")), "  "));
    }
    lines.extend(players.iter().flat_map(history::notes).flat_map(|note| wrapped(&note, "  ")));
    lines.extend(words::summary(players).into_iter().chain(words::legend(players)));
    lines.iter().try_for_each(|line| report.say(line))?;
    report.finish_with(basis)
}

impl Row for Screening {
    #[rustfmt::skip]
    const FIELDS: &[&str] = &[
        "name", "fide_id", "games", "moves", "stated_rating", "rating", "low", "high", "pool",
        "scale", "score", "p_value", "extrapolated", "level",
        "observed/t1", "observed/t2", "observed/t3", "observed/centipawn_loss",
        "expected/t1", "expected/t2", "expected/t3", "expected/centipawn_loss",
        "z_score", "by_rating_alone", "effort", "closer_look", "think_time/percentile",
        "unlike_a_person/score", "unlike_a_person/p_value",
        "against_rating/points", "against_rating/low", "against_rating/high", "against_rating/footing",
        "after_move_20/moves", "after_move_20/score", "after_move_20/p_value",
        "after_move_20/unlike_a_person/p_value", "after_move_20/against_rating/points",
        "provisional", "junior", "reasons", "not_measured", "deep_search/nodes",
        "same_player_p_value", "underplay/p_value", "help_at_most",
        "pattern", "case/status", "case/is_settled", "case/follow_up/outcome",
    ];
    const HEADINGS: &[&str] =
        &["Player", "Level", "Rarity", ">Score", ">Games", ">Moves", ">Stated", ">Estimate"];

    fn cells(&self) -> Vec<String> {
        let findings = &self.findings;
        let name = match self.name.char_indices().nth(LONGEST_NAME - 1) {
            Some((end, _)) if self.name.chars().count() > LONGEST_NAME => {
                format!("{}…", &self.name[..end])
            }
            _ => self.name.clone(),
        };
        vec![
            name,
            words::level(self),
            words::rarity_of(findings).replace("rarer than", "under"),
            or_blank(findings.score.map(tenths)),
            self.games.to_string(),
            findings.moves.to_string(),
            words::stated(self),
            format!("{}{}", if self.rough { "roughly " } else { "" }, rating(self.estimate)),
        ]
    }
}
