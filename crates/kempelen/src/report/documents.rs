use std::path::PathBuf;

use super::{
    aliases::name_key,
    page::{ANNOTATION, DRILL_EVENT, ToPage},
};
use crate::{
    analyst::Analyst,
    error::Result,
    options::PageKind,
    output::{Guard, write_private, write_whole},
    results::Results,
    store::Store,
};

/// The files to write beside a result. Only their owner may read a case file or a name key.
#[derive(Clone, Debug, Default)]
pub struct Documents {
    /// A web page with the players, their games and key moves.
    pub report: Option<PathBuf>,
    /// Such a page for one player alone.
    pub case_file: Option<PathBuf>,
    /// The games with the findings as comments.
    pub annotated: Option<PathBuf>,
    /// A coach's drills as PGN.
    pub drills: Option<PathBuf>,
    /// A screen's moves as CSV.
    pub moves: Option<PathBuf>,
    /// Which player has which number in an anonymised result, as CSV.
    pub name_key: Option<PathBuf>,
}

impl Documents {
    /// For [`Options::page`](crate::Options::page).
    pub fn page(&self) -> Option<PageKind> {
        let report = [&self.report, &self.annotated, &self.drills]
            .into_iter()
            .flatten()
            .next()
            .map(|_| PageKind::Report);
        self.case_file.as_ref().map(|_| PageKind::CaseFile).or(report)
    }

    /// Checks each of the files, which is for before any work.
    pub fn guard(&self, guard: &mut Guard) -> Result<()> {
        let files = [&self.report, &self.case_file, &self.name_key, &self.moves];
        files.into_iter().flatten().try_for_each(|path| guard.file(path))?;
        self.drills.iter().try_for_each(|path| guard.games(path, DRILL_EVENT))?;
        self.annotated.iter().try_for_each(|path| guard.games(path, ANNOTATION))
    }

    pub fn write<P>(&self, analyst: &Analyst, store: &Store, results: &Results<P>) -> Result<()>
    where
        Results<P>: ToPage,
    {
        if let Some(path) = &self.name_key {
            write_private(path, &name_key(results.name_key())?)?;
        }
        if let Some(path) = &self.moves {
            let mut csv = Vec::new();
            results.write_moves(&mut csv)?;
            write_whole(path, &csv)?;
        }
        if self.page().is_none() {
            return Ok(());
        }
        analyst.analyser().progress.status("Writing the report");
        let page = results.to_page(analyst, store)?;
        self.report.iter().try_for_each(|path| write_whole(path, page.to_html().as_bytes()))?;
        self.case_file
            .iter()
            .try_for_each(|path| write_private(path, page.to_html().as_bytes()))?;
        if let Some(path) = &self.drills {
            match page.to_drills_pgn().as_bytes() {
                [] => analyst
                    .analyser()
                    .progress
                    .warn("these games give no drills, so no file of them is written"),
                pgn => write_whole(path, pgn)?,
            }
        }
        self.annotated
            .iter()
            .try_for_each(|path| write_whole(path, page.to_annotated_pgn().as_bytes()))
    }
}
