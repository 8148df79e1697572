use std::{collections::HashMap, sync::Arc};

use arrow_array::{RecordBatch, RecordBatchIterator, ffi_stream::FFI_ArrowArrayStream};
use kempelen::{
    Note, Progress, Provenance, printable,
    report::{Basis, Tabular},
};
use pyo3::{prelude::*, types::PyCapsule};
use serde_json::json;

use crate::call::{Error, call};

/// What a call gives to Python. Any Arrow library can take its rows, without a copy.
#[pyclass(frozen, module = "kempelen._native")]
#[derive(Default)]
pub struct Outcome {
    rows: Option<RecordBatch>,
    /// For the table's schema.
    #[pyo3(get)]
    pub metadata: HashMap<&'static str, String>,
    /// The lines that the command would print on standard error.
    #[pyo3(get)]
    pub messages: Vec<String>,
}

#[pymethods]
impl Outcome {
    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        // The interface lets a producer keep its own schema.
        drop(requested_schema);
        let rows = self.rows.clone().ok_or_else(|| Error::new_err("this call gives no table"))?;
        let schema = rows.schema();
        let stream = Box::new(RecordBatchIterator::new([Ok(rows)], schema));
        PyCapsule::new_with_value(py, FFI_ArrowArrayStream::new(stream), c"arrow_array_stream")
    }
}

impl Outcome {
    /// A [`call`] that gives an outcome.
    pub fn of_call(
        py: Python<'_>,
        threads: usize,
        work: impl FnOnce(Arc<dyn Progress>) -> kempelen::Result<Outcome> + Send,
    ) -> PyResult<Outcome> {
        let (mut outcome, messages) = call(py, threads, work)?;
        outcome.messages.splice(..0, messages);
        Ok(outcome)
    }

    /// `provenance` is `None` if the model has no part in the results.
    pub fn of(results: &dyn Tabular, provenance: Option<&Provenance>) -> kempelen::Result<Outcome> {
        Ok(Outcome::of_rows(results.to_arrow()?, results.notes(), provenance))
    }

    pub fn of_rows(rows: RecordBatch, notes: &[Note], provenance: Option<&Provenance>) -> Outcome {
        let mut outcome = Outcome::noting(notes).with_rows(rows);
        if let Some(provenance) = provenance {
            let basis = serde_json::to_string(&Basis::new(provenance, notes));
            outcome.metadata.insert("basis", basis.expect("a basis is plain data"));
        }
        outcome
    }

    pub fn noting(notes: &[impl ToString]) -> Outcome {
        let notes = Vec::from_iter(notes.iter().map(ToString::to_string));
        Outcome {
            rows: None,
            messages: notes.iter().map(|note| format!("note: {}", printable(note))).collect(),
            metadata: [("basis", json!({ "notes": notes }).to_string())].into(),
        }
    }

    pub fn with_rows(self, rows: RecordBatch) -> Outcome {
        Outcome { rows: Some(rows), ..self }
    }
}
