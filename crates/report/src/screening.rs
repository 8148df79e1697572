use std::{
    collections::BTreeSet,
    io::{self, Write},
};

use kempelen_core::{Familiar, Level, Screening};

use crate::{
    Basis, Format,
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
    for player in flagged {
        report.say(&format!("Key moves of {}:", player.name))?;
        for key in player.key_moves.iter().take(5) {
            let share = key.human_probability * 100.0;
            let place = format!("game {}, {}", key.index, key.notation);
            report.say(&format!("  {place}, which {share:.1}% of people of that strength play"))?;
        }
        report.say("")?;
    }
    legend(players).iter().try_for_each(|line| report.say(line))?;
    report.finish_with(basis)
}

fn legend(players: &[Screening]) -> Vec<String> {
    let screened = players.iter().filter(|player| player.score.is_some()).count();
    let scales: BTreeSet<_> = players.iter().map(|player| player.scale.as_str()).collect();
    let mut lines = vec![
        "This is evidence for a person to weigh, not a verdict.".to_owned(),
        "Moves: those that count, so not book, forced, repeated or in a decided position.".into(),
        "Honest: how many honest players with as many moves score as high.".into(),
        format!(
            "Levels: watch is under 1 in 100, review under 1 in 1,000. By chance alone, {:.1} of {screened} honest players reach one.",
            screened as f32 / 100.0
        ),
    ];
    if players.iter().any(|player| player.extrapolated) {
        lines.push("~ marks a figure beyond what was measured on real players.".into());
    }
    if players.iter().any(|player| player.observed.is_some()) {
        lines.push("T1, T2, T3: % of moves among the engine's first one, two, three. CPL: mean centipawn loss.".into());
        lines.push("In brackets: what is expected in the same positions at the stated rating, or else the estimate.".into());
    }
    lines.push(format!("Rating scale: {}.", Vec::from_iter(scales).join("; ")));
    lines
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
        "Player", ">FIDE ID", ">Games", ">Moves", ">Stated", ">Estimate", ">Score", ">Honest",
        "Level", ">T1", ">T2", ">T3", ">CPL",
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
            self.games.to_string(),
            self.moves.to_string(),
            or_blank(self.stated_rating),
            format!("{} ±{:3}", self.estimate.rating, (self.estimate.high - self.estimate.low) / 2),
            or_blank(self.score.map(|score| format!("{score:.1}"))),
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
