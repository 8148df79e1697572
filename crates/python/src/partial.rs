//! What a scheduler needs beside an analyst, to make one screen from shares of the players, or to
//! judge a site's games.

use std::path::PathBuf;

use kempelen::{
    load_calibration,
    output::{Guard, write_whole},
    report::PartialScreen,
    site::Site,
};
use pyo3::prelude::*;

use crate::{
    call::{call, exception},
    outcome::Outcome,
};

/// Refuses an output that would replace something of the user's.
#[pyfunction]
pub fn check_output(output: PathBuf, inputs: Vec<PathBuf>) -> PyResult<()> {
    Guard::reading(inputs).file(&output).map_err(exception)
}

/// Writes the calibration that a triage uses for its pass without an engine.
#[pyfunction]
pub fn calibration_without_engine(path: PathBuf, output: PathBuf) -> PyResult<()> {
    let json = load_calibration(&path).map_err(exception)?.without_engine().to_json();
    write_whole(&output, json.as_bytes()).map_err(exception)
}

/// For each player whom a triage would give to the engine, a side's number and a count of games.
#[pyfunction]
pub fn in_doubt(py: Python<'_>, files: Vec<PathBuf>, limit: f32) -> PyResult<Vec<(usize, usize)>> {
    Ok(call(py, 1, |_| Ok(PartialScreen::load(&files)?.in_doubt(limit)))?.0)
}

/// Writes the saved screens as one list.
#[pyfunction]
pub fn join(py: Python<'_>, files: Vec<PathBuf>, output: PathBuf) -> PyResult<Outcome> {
    Outcome::of_call(py, 1, |progress| {
        let basis = PartialScreen::load(&files)?.finish(&output)?;
        let engine = basis.engine.as_deref().unwrap_or("none");
        progress.note(&format!("Engine: {engine}. Model: {}.", basis.model));
        Ok(Outcome::noting(&basis.notes))
    })
}

/// The PGN of each game that a site's judge would take next.
#[pyfunction]
pub fn waiting_games(py: Python<'_>, site: PathBuf, most: usize) -> PyResult<Vec<String>> {
    Ok(call(py, 1, |_| Site::open_existing(&site)?.waiting_games(most))?.0)
}

/// Returns for how many sides the site had use.
#[pyfunction]
pub fn add_evidence(py: Python<'_>, site: PathBuf, files: Vec<PathBuf>) -> PyResult<usize> {
    Ok(call(py, 1, |_| Site::open_existing(&site)?.add_evidence(&files))?.0)
}
