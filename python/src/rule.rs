//! A rule as Python has it, which may name a grid too.

use std::path::PathBuf;

use lifescope::{Source, Topology};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::pattern::Pattern;
use crate::work::exception;

/// A rule in any of Golly's notations, by its name, or as the text of a rule file. It may end in a grid, as in "B3/S23:T30,20".
///
/// Every call that takes a rule also takes that text. A rule file is looked for in `folder`, and then where the program
/// looks. It is compiled each time, so a loop is quicker with a `Rule`. A rule equals its text as Golly spells it.
#[pyclass(frozen, module = "lifescope")]
#[derive(Clone, PartialEq)]
pub struct Rule {
    pub rule: lifescope::Rule,
    pub grid: Option<Topology>,
}

impl Rule {
    pub const LIFE: Self = Self { rule: lifescope::Rule::LIFE, grid: None };

    pub fn on(rule: &lifescope::Rule, topology: Topology) -> Self {
        Self { rule: rule.clone(), grid: Some(topology).filter(|&topology| topology != Topology::OPEN) }
    }

    /// For work that has its own grid, or none.
    pub fn without_grid(self) -> PyResult<lifescope::Rule> {
        if self.grid.is_some() {
            return Err(PyValueError::new_err(format!(
                "the rule {} names a grid, which it cannot here",
                self.__str__()
            )));
        }
        Ok(self.rule)
    }

    fn find(text: &str, folder: Option<PathBuf>) -> lifescope::Result<Self> {
        if text.contains("@RULE") {
            return Ok(Self { rule: lifescope::Rule::from_file_text(text)?, grid: None });
        }
        let (name, suffix) = text.split_once(':').map_or((text, None), |(name, suffix)| (name, Some(suffix)));
        let source = folder.into_iter().fold(Source::empty(), Source::with_rule_folder);
        Ok(Self { rule: source.find_rule(name)?, grid: suffix.map(str::parse).transpose()? })
    }
}

impl FromPyObject<'_, '_> for Rule {
    type Error = PyErr;

    fn extract(rule: Borrowed<PyAny>) -> PyResult<Self> {
        if let Ok(text) = rule.cast::<PyString>() {
            return Self::new(text.to_str()?, None);
        }
        let refusal = |_| PyTypeError::new_err(format!("a rule must be a str or a Rule, and not {}", rule.get_type()));
        Ok(rule.cast::<Self>().map_err(refusal)?.get().clone())
    }
}

#[pymethods]
impl Rule {
    #[new]
    #[pyo3(signature = (text, folder=None))]
    fn new(text: &str, folder: Option<PathBuf>) -> PyResult<Self> {
        Self::find(text, folder).map_err(exception)
    }

    /// How many states a cell can have.
    #[getter]
    fn states(&self) -> u16 {
        self.rule.states()
    }

    /// The cells of the grid that it names, as (x, y, width, height), or None for the open plane.
    #[getter]
    fn grid(&self) -> Option<crate::arguments::Bounds> {
        self.grid.filter(|&grid| grid != Topology::OPEN).map(|grid| crate::arguments::bounds_of(grid.extent()))
    }

    pub fn __str__(&self) -> String {
        format!("{}{}", self.rule, self.grid.map(|grid| grid.suffix()).unwrap_or_default())
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        Ok(format!("Rule({})", PyString::new(py, &self.__str__()).repr()?))
    }

    fn __eq__(&self, other: &Bound<PyAny>) -> PyResult<bool> {
        match other.cast::<Self>() {
            Ok(other) => Ok(self.rule == other.get().rule && self.__str__() == other.get().__str__()),
            Err(_) => other.eq(self.__str__()),
        }
    }

    fn __hash__(&self, py: Python) -> PyResult<isize> {
        PyString::new(py, &self.__str__()).hash()
    }

    /// A pattern's pickle carries its rule file, so an empty pattern stands for the rule.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Pattern,))> {
        let rule_of = py.import("operator")?.call_method1("attrgetter", ("rule",))?;
        Ok((rule_of, (Pattern::with_cells(lifescope::Cells::new(), Some(self.clone()))?,)))
    }
}
