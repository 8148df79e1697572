//! The native half of the Python package. It turns keywords into the library's values, calls the
//! library without the GIL, and hands the results over as Arrow.

mod analyst;
mod call;
mod casebook;
mod cases;
mod games;
mod keywords;
mod outcome;
mod partial;

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        analyst::Analyst,
        call::Error,
        casebook::Casebook,
        cases::{follow_case, open_case},
        games::{fetch, files_in, read},
        outcome::Outcome,
        partial::{
            add_evidence, calibration_without_engine, check_output, in_doubt, join, waiting_games,
        },
    };

    #[pymodule_export]
    #[expect(non_upper_case_globals, reason = "Python names it")]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command as a program, and returns its exit status.
    #[pyfunction]
    fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| kempelen_cli::main(arguments))
    }
}
