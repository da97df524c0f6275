//! The compiled part of the Python package. It turns arguments into calls of the public library, and holds no algorithm.
//!
//! The comments on what Python sees are its docstrings. The types are in `lifescope/_native.pyi`.

mod arguments;
mod batch;
mod pattern;
mod results;
mod rule;
mod search;
mod simulator;
mod work;

use pyo3::prelude::*;

#[pymodule(name = "_native")]
mod native {
    use std::path::PathBuf;

    use pyo3::prelude::*;

    #[pymodule_export]
    use super::batch::Batch;
    #[pymodule_export]
    use super::pattern::Pattern;
    #[pymodule_export]
    use super::results::{Verdict, name_of};
    #[pymodule_export]
    use super::rule::Rule;
    #[pymodule_export]
    use super::search::{Haul, Search};
    #[pymodule_export]
    use super::simulator::Simulator;
    #[pymodule_export]
    use super::work::LifescopeWarning;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Describes each graphics adapter that can run the GPU engine.
    #[pyfunction]
    fn adapters(py: Python) -> Vec<String> {
        py.detach(lifescope::adapters)
    }

    /// Lists the folders in which an installed Golly may be.
    #[pyfunction]
    fn golly_folders() -> Vec<PathBuf> {
        lifescope::golly_folders()
    }

    /// Writes a file completely or not at all.
    #[pyfunction]
    fn write_file(py: Python, path: PathBuf, contents: &[u8]) -> PyResult<()> {
        super::work::run(py, "Saving", || lifescope::write_atomically(&path, |file| Ok(file.write_all(contents)?)))
    }

    /// Returns the folder in which Lifescope keeps the user's data.
    #[pyfunction]
    fn data_folder() -> Option<PathBuf> {
        lifescope::data_folder()
    }
}
