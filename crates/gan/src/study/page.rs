//! The page of results: `page.md`, with its blanks filled.

use std::{fmt::Display, path::Path, slice};

use anyhow::Result;
use kempelen_lab::{markdown::table, write_whole};

use super::claim::{Claim, verdict};

pub const PAGE: &str = "README.md";

#[derive(Default)]
pub(super) struct Page {
    blanks: Vec<(&'static str, String)>,
    plots: Vec<(&'static str, String)>,
    findings: Vec<Vec<String>>,
}

impl Page {
    pub fn fill(&mut self, blank: &'static str, text: impl Display) {
        self.blanks.push((blank, text.to_string()));
    }

    pub fn plot(&mut self, file: &'static str, svg: String) {
        self.plots.push((file, svg));
    }

    pub fn finding(&mut self, finding: &str, claims: &[Claim]) {
        self.findings.push(vec![
            format!("**{finding}**"),
            String::new(),
            format!("**{}**", verdict(claims)),
        ]);
        self.findings.extend(claims.iter().map(|claim| {
            vec![claim.about.clone(), claim.figure.clone(), verdict(slice::from_ref(claim)).into()]
        }));
    }

    pub fn write(mut self, folder: &Path) -> Result<()> {
        let findings = std::mem::take(&mut self.findings);
        self.fill(
            "findings",
            table(&["Finding, and its claims", "Our figure", "Verdict"], findings),
        );
        for (file, svg) in &self.plots {
            write_whole(&folder.join(file), svg.as_bytes())?;
        }
        let text = (self.blanks.iter())
            .fold(include_str!("page.md").to_owned(), |text, (blank, filling)| {
                text.replace(&format!("{{{blank}}}"), filling)
            });
        write_whole(&folder.join(PAGE), text.as_bytes())
    }
}

/// A table's row from its name and its other cells.
pub(super) fn row(
    name: impl Display,
    cells: impl IntoIterator<Item = impl Display>,
) -> Vec<String> {
    [name.to_string()].into_iter().chain(cells.into_iter().map(|cell| cell.to_string())).collect()
}
