//! The page of results: `page.md`, with its blanks filled.

use std::{fmt::Display, iter, path::Path};

use anyhow::Result;
use kempelen::output::write_whole;
use kempelen_lab::{markdown::table, paper::PAGE};

use super::claim::{Claim, verdict};

#[derive(Default)]
pub(super) struct ResultsPage {
    blanks: Vec<(&'static str, String)>,
    plots: Vec<(&'static str, String)>,
    findings: Vec<PaperFinding>,
    open_questions: Vec<PaperFinding>,
}

struct PaperFinding {
    title: String,
    claims: Vec<Claim>,
}

impl ResultsPage {
    pub fn fill(&mut self, blank: &'static str, text: impl Display) {
        self.blanks.push((blank, text.to_string()));
    }

    pub fn plot(&mut self, file: &'static str, svg: String) {
        self.plots.push((file, svg));
    }

    pub fn finding(&mut self, title: &str, claims: impl IntoIterator<Item = Claim>) {
        self.findings.push(PaperFinding { title: title.into(), claims: Vec::from_iter(claims) });
    }

    /// Stands after the paper's findings.
    pub fn open_question(&mut self, answer: &str, claims: impl IntoIterator<Item = Claim>) {
        let title = format!("Beyond the paper: {answer}");
        self.open_questions.push(PaperFinding { title, claims: Vec::from_iter(claims) });
    }

    /// The `repeats` hold the first findings again, from other runs.
    pub fn write(mut self, repeats: &[ResultsPage], folder: &Path) -> Result<()> {
        let again =
            |place| Vec::from_iter(repeats.iter().filter_map(|own| own.findings.get(place)));
        let findings = self.findings.iter().chain(&self.open_questions).enumerate();
        let rows = Vec::from_iter(findings.flat_map(|(place, own)| own.rows(&again(place))));
        let each = self.findings.iter().chain(&self.open_questions);
        let summary = Vec::from_iter(each.map(|own| row(&own.title, [verdict(&own.claims)])));
        self.fill("summary", table(&["Finding", "Result"], summary));
        let headings = ["Finding, and its claims", "Our figure", "Result", "With each seed"];
        self.fill("findings", table(&headings, rows));
        for (file, svg) in &self.plots {
            write_whole(&folder.join(file), svg.as_bytes())?;
        }
        let text = (self.blanks.iter())
            .fold(include_str!("page.md").to_owned(), |text, (blank, filling)| {
                text.replace(&format!("{{{blank}}}"), filling)
            });
        Ok(write_whole(&folder.join(PAGE), text.as_bytes())?)
    }
}

impl PaperFinding {
    fn rows(&self, repeats: &[&PaperFinding]) -> Vec<Vec<String>> {
        let again = |judge: &dyn Fn(&PaperFinding) -> &'static str| {
            Vec::from_iter(repeats.iter().map(|own| judge(own))).join(", ")
        };
        let claims = self.claims.iter().enumerate().map(|(place, claim)| {
            let again = again(&|own| verdict([&own.claims[place]]));
            row(&claim.about, [&claim.estimate, verdict([claim]), &again])
        });
        let whole =
            ["", &format!("**{}**", verdict(&self.claims)), &again(&|own| verdict(&own.claims))];
        iter::once(row(format!("**{}**", self.title), whole)).chain(claims).collect()
    }
}

/// A table's row from its name and its other cells.
pub(super) fn row(
    name: impl Display,
    cells: impl IntoIterator<Item = impl Display>,
) -> Vec<String> {
    [name.to_string()].into_iter().chain(cells.into_iter().map(|cell| cell.to_string())).collect()
}
