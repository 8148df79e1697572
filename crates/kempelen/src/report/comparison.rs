use std::io::{self, Write};

use super::{
    row::Row,
    screening::{
        history::listed,
        words::{rarity, tenths},
    },
    writer::{Basis, Format, Report},
};
use crate::{screen::Comparison, text::wrapped};

/// In a table.
const MOST_SHOWN: usize = 10;

pub fn write_comparison(
    out: impl Write,
    format: Format,
    pairs: &[Comparison],
    basis: &Basis,
) -> io::Result<()> {
    let mut report = Report::new(out, format);
    let shown = if format == Format::Table { pairs.len().min(MOST_SHOWN) } else { pairs.len() };
    report.list("comparisons", &pairs[..shown])?;
    if pairs.len() != 1 {
        let meaning = format!(
            "These are the {shown} most alike of {} players who have four games at the same speed. Someone is always first, \
             and strangers can share their openings, so this says only where to look.",
            pairs.len()
        );
        wrapped(&meaning, "").iter().try_for_each(|line| report.say(line))?;
    }
    if let [Comparison { aspects, .. }] = pairs {
        let meaning = if aspects.is_empty() {
            "One person's games often differ as much. That does not show that these are one person's.".into()
        } else {
            format!(
                "One person's games seldom differ as much in {}. People do change, so this is no proof.",
                listed(aspects)
            )
        };
        wrapped(&meaning, "").iter().try_for_each(|line| report.say(line))?;
    }
    basis.notes.iter().try_for_each(|note| report.say(note))?;
    report.json_value("basis", basis)?;
    report.finish()
}

impl Row for Comparison {
    const FIELDS: &[&str] = &[
        "first",
        "second",
        "first_games",
        "second_games",
        "same_player_p_value",
        "aspects",
        "likeness",
    ];
    const HEADINGS: &[&str] =
        &["First", ">Games", "Second", ">Games", "Rarity for one person", ">Likeness"];

    fn cells(&self) -> Vec<String> {
        vec![
            self.first.clone(),
            self.first_games.to_string(),
            self.second.clone(),
            self.second_games.to_string(),
            rarity(self.same_player_p_value, false),
            tenths(self.likeness),
        ]
    }
}
