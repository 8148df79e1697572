//! The steps of a case that need the model.

use std::path::PathBuf;

use kempelen::{
    Chosen, Store,
    case::{Letter, Signed},
    output::{Guard, write_private},
};
use pyo3::prelude::*;

use crate::{analyst::Analyst, keywords::Keywords, outcome::Outcome};

/// Takes the player's name, the author's, and a note.
#[pyfunction]
pub fn open_case(
    py: Python<'_>,
    analyst: &Analyst,
    casebook: PathBuf,
    texts: [String; 3],
    options: Keywords,
) -> PyResult<Outcome> {
    let [name, by, note] = texts;
    let chosen = if options.flag("complaint")? { Chosen::AfterComplaint } else { Chosen::All };
    Outcome::of_call(py, options.finish()?, |progress| {
        let (signed, mut store) = (Signed::new(&by, &note)?, Store::open_existing(casebook)?);
        Outcome::of(&analyst.heard_by(progress).open_case(&mut store, &name, chosen, signed)?, None)
    })
}

#[pyfunction]
pub fn follow_case(
    py: Python<'_>,
    analyst: &Analyst,
    casebook: PathBuf,
    name: &str,
    options: Keywords,
) -> PyResult<Outcome> {
    let (output, text) = (options.path("letter")?, |name| {
        options.one::<String>(name).map(Option::unwrap_or_default)
    });
    let [by, reply_to, reply_by] = [text("by")?, text("reply_to")?, text("reply_by")?];
    Outcome::of_call(py, options.finish()?, |progress| {
        let letter = output.map(|path| {
            Guard::default().file(&path)?;
            Letter::new(&by, &reply_to, &reply_by).map(|letter| (path, letter))
        });
        let (letter, store) = (letter.transpose()?, Store::open_existing(casebook)?);
        let case = analyst.heard_by(progress).follow_case(&store, store.case(name)?)?;
        if let Some((path, letter)) = letter {
            write_private(&path, case.letter(&letter).as_bytes())?;
        }
        Outcome::of(&case, None)
    })
}
