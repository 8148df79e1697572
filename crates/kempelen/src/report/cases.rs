//! A list of cases, and one case with all its steps.

use std::io::Write;

use arrow_array::RecordBatch;

use super::{
    arrow,
    row::{Row, or_blank},
    screening::{plain, words::rarity},
    tabular::Tabular,
    writer::{Format, Report},
};
use crate::{
    case::{Case, Step},
    error::Result,
    text::wrapped,
};

impl Tabular for Vec<Case> {
    fn write(&self, out: &mut dyn Write, format: Format) -> Result<()> {
        let mut report = Report::new(out, format);
        report.list("cases", self)?;
        if self.is_empty() {
            report.say("No case has been opened.")?;
        }
        Ok(report.finish()?)
    }

    fn to_arrow(&self) -> Result<RecordBatch> {
        arrow::batch(arrow::CASE, self)
    }
}

impl Tabular for Case {
    fn write(&self, out: &mut dyn Write, format: Format) -> Result<()> {
        let mut report = Report::new(out, format);
        match format {
            Format::Json => report.json_value("case", self)?,
            Format::Table => self.lines().iter().try_for_each(|line| report.say(line))?,
            Format::Csv | Format::JsonLines => report.list("steps", &self.steps)?,
        }
        Ok(report.finish()?)
    }

    fn to_arrow(&self) -> Result<RecordBatch> {
        arrow::batch(arrow::CASE, &[self])
    }
}

impl Case {
    /// What the later games show, and what was changed in the record, in words.
    pub fn follow_up_sentence(&self) -> Option<String> {
        let all =
            self.follow_up.iter().map(plain::follow_up).chain(self.corrections.iter().cloned());
        all.reduce(|before, own| format!("{before} {own}"))
    }

    fn standing(&self) -> String {
        format!("{}{}", self.status, if self.under_appeal { ", under appeal" } else { "" })
    }

    fn lines(&self) -> Vec<String> {
        let found = format!("The finding of {}, at {}:", self.opened(), self.finding.level);
        let mut lines = vec![
            format!("The case on {} is {}.", self.name, self.standing()),
            String::new(),
            found,
        ];
        let indented = |text: &str| wrapped(&format!("  {text}"), "  ");
        lines.extend(self.finding.sentences.iter().flat_map(|own| indented(own)));
        lines.extend(self.follow_up_sentence().iter().flat_map(|own| wrapped(own, "")));
        for Step { id, time, act, signed } in &self.steps {
            lines.extend([String::new(), format!("{time}, {}: {act} [entry {id}]", signed.author)]);
            lines.extend(signed.text.lines().flat_map(indented));
        }
        lines
    }
}

impl Row for Case {
    #[rustfmt::skip]
    const FIELDS: &[&str] = &[
        "id", "name", "fide_id", "pool", "status", "under_appeal", "steps/0/time", "finding/level",
        "finding/p_value", "finding/score",
    ];
    const HEADINGS: &[&str] =
        &[">Case", "Player", "Status", "Opened", "Level then", "Rarity then", ">Steps"];

    fn cells(&self) -> Vec<String> {
        vec![
            self.id.to_string(),
            self.name.clone(),
            self.standing(),
            self.opened().into(),
            self.finding.level.clone(),
            or_blank(self.finding.p_value.map(|own| rarity(own, self.finding.extrapolated))),
            self.steps.len().to_string(),
        ]
    }
}

impl Row for Step {
    const FIELDS: &[&str] = &["id", "time", "author", "act", "status", "text"];
    const HEADINGS: &[&str] = &["Time", "Author", "What", "Text"];

    fn cells(&self) -> Vec<String> {
        let Step { time, act, signed, .. } = self;
        vec![time.clone(), signed.author.clone(), act.to_string(), signed.text.clone()]
    }
}
