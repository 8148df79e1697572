use std::{
    collections::BTreeSet,
    io::{self, Write},
};

use kempelen_core::{Familiar, Level, Screening};

use crate::{
    Basis, Format,
    ratings::interval,
    report::Report,
    row::{Row, or_blank},
};

pub fn write_screening(
    out: impl Write,
    format: Format,
    players: &[Screening],
    basis: &Basis,
) -> io::Result<()> {
    let mut report = Report::new(out, format);
    report.list("players", players)?;
    let flagged = players.iter().filter(|p| matches!(p.level, Level::Watch | Level::Review));
    for player in flagged.filter(|player| !player.key_moves.is_empty()) {
        key_moves(player).iter().try_for_each(|line| report.say(line))?;
    }
    legend(players).iter().try_for_each(|line| report.say(line))?;
    report.finish_with(basis)
}

fn key_moves(player: &Screening) -> Vec<String> {
    let who = player.fide_id.map_or(player.pool.to_string(), |id| format!("FIDE ID {id}"));
    let unchecked = if player.observed.is_none() { ", which no engine has checked" } else { "" };
    let rating = player.stated_rating.unwrap_or(player.estimate.rating);
    let heading = format!(
        "Key moves of {} ({who}){unchecked}, with the model's chance of each at {rating}:",
        player.name
    );
    let moves = player.key_moves.iter().take(5).map(|key| {
        let chance = (key.human_probability * 100.0).max(0.1);
        format!("  {chance:4.1}%  {} in game {} against {}", key.notation, key.index, key.opponent)
    });
    [heading].into_iter().chain(moves).chain([String::new()]).collect()
}

fn legend(players: &[Screening]) -> Vec<String> {
    let scales: BTreeSet<_> = players.iter().map(|player| player.scale.as_str()).collect();
    let scales = format!("Rating scale: {}.", Vec::from_iter(scales).join("; "));
    let mut lines = vec![
        "This is evidence for a person to weigh, not a verdict.",
        "Moves: those that count, so not book, forced, repeated or in a decided position.",
        "Rarity: how many honest players score as high. It is not the chance that this player is honest.",
        "Level: by chance alone, 1 in 100 honest players reaches watch, and 1 in 1,000 review.",
    ];
    if players.iter().any(|player| player.extrapolated) {
        lines.push("~ marks a figure beyond what was measured on real players.");
    }
    if players.iter().any(|player| player.observed.is_some()) {
        lines.push("T1, T2, T3: % of moves among the engine's first one, two, three. CPL: mean centipawn loss.");
        lines.push("In brackets: what is expected in the same positions at the stated rating, or else the estimate.");
    }
    lines.into_iter().map(str::to_owned).chain([scales]).collect()
}

/// "1 in N", with no more than the two digits that the calibration supports.
fn odds(p_value: f32) -> String {
    if p_value > 0.5 {
        return "most".into();
    }
    let exact = 1.0 / f64::from(p_value);
    let unit = 10f64.powi((exact.log10() as i32 - 1).max(0));
    format!("1 in {}", (exact / unit).round() * unit)
}

impl Row for Screening {
    #[rustfmt::skip]
    const FIELDS: &[&str] = &[
        "name", "fide_id", "games", "moves", "stated_rating", "rating", "low", "high", "pool",
        "scale", "score", "p_value", "extrapolated", "level",
        "observed/t1", "observed/t2", "observed/t3", "observed/centipawn_loss",
        "expected/t1", "expected/t2", "expected/t3", "expected/centipawn_loss",
    ];
    #[rustfmt::skip]
    const HEADINGS: &[&str] = &[
        "Player", ">FIDE ID", "Pool", ">Games", ">Moves", ">Stated", ">Estimate", ">90% interval",
        ">Score", ">Rarity", "Level", ">T1", ">T2", ">T3", ">CPL",
    ];

    fn cells(&self) -> Vec<String> {
        let beside = |figure: fn(Familiar) -> f32| {
            let both = self.observed.map(figure).zip(self.expected.map(figure));
            or_blank(both.map(|(observed, expected)| format!("{observed:.0} ({expected:.0})")))
        };
        let about = if self.extrapolated { "~" } else { "" };
        vec![
            self.name.clone(),
            or_blank(self.fide_id),
            self.pool.to_string(),
            self.games.to_string(),
            self.moves.to_string(),
            or_blank(self.stated_rating),
            self.estimate.rating.to_string(),
            interval(self.estimate),
            // Adding zero turns -0.0 into 0.0.
            or_blank(self.score.map(|score| format!("{:.1}", (score * 10.0).round() / 10.0 + 0.0))),
            or_blank(self.p_value.map(|p_value| format!("{about}{}", odds(p_value)))),
            self.level.to_string(),
            beside(|figures| figures.t1 * 100.0),
            beside(|figures| figures.t2 * 100.0),
            beside(|figures| figures.t3 * 100.0),
            beside(|figures| figures.centipawn_loss),
        ]
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn odds_keep_two_digits() {
        let shown = [0.9, 0.25, 0.0123, 0.000_432, 1e-6].map(super::odds);
        assert_eq!(shown, ["most", "1 in 4", "1 in 81", "1 in 2300", "1 in 1000000"]);
    }
}
