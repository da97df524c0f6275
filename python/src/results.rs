//! What measuring a pattern gives.

use lifescope::{Inventory, Rect};
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use crate::rule::Rule;
use crate::work::warn;

/// A pattern is followed for so many generations, unless another limit is given.
pub const DEFAULT_LIMIT: u64 = 100_000;

pub type Grid<'py> = Bound<'py, PyArray2<u8>>;

/// What a pattern comes to in the long run. As a str it is a sentence.
#[pyclass(frozen, eq, module = "lifescope")]
#[derive(PartialEq)]
pub struct Verdict(pub lifescope::Verdict);

#[pymethods]
impl Verdict {
    /// One of "died", "still", "oscillator", "spaceship", "settled", "gun", "puffer" and "rake".
    #[getter]
    fn kind(&self) -> &'static str {
        self.0.behaviour.name()
    }

    /// The generations after which it repeats. If it has only settled, that is true of its population.
    #[getter]
    fn period(&self) -> u64 {
        self.0.period
    }

    /// The first generation from which it has that period.
    #[getter]
    fn since(&self) -> u64 {
        self.0.since
    }

    /// How far it moves in a period, as (dx, dy).
    #[getter]
    fn displacement(&self) -> (i64, i64) {
        self.0.behaviour.shift().unwrap_or_default()
    }

    /// Its speed, such as "c/4", if it moves.
    #[getter]
    fn speed(&self) -> Option<String> {
        self.0.speed()
    }

    /// Whether it is certain to hold for ever. A gun, a puffer or a rake is always a judgement.
    #[getter]
    fn proved(&self) -> bool {
        self.0.is_proved()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Verdict: {}>", self.0)
    }
}

/// Returns the common name of the object with this apgcode, such as "block", if it has one. Only Life's objects do.
#[pyfunction]
#[pyo3(signature = (apgcode, rule=None))]
pub fn name_of(apgcode: &str, rule: Option<Rule>) -> Option<&'static str> {
    lifescope::name_of(apgcode, &rule.unwrap_or(Rule::LIFE).rule)
}

/// Returns the count of each apgcode, and warns of cells that are in none of them.
pub fn counts_of<'py>(py: Python<'py>, inventory: &Inventory) -> PyResult<Bound<'py, PyDict>> {
    warn(py, inventory.unsettled_in_words().into_iter().chain(inventory.edges_in_words()))?;
    inventory.kinds().into_iter().map(|kind| (&kind.apgcode, kind.count)).into_py_dict(py)
}

/// Returns an array with the states of `area`, which is empty if there is none.
pub fn grid_from(py: Python, area: Option<Rect>, states: Vec<u8>) -> PyResult<Grid> {
    let shape = area.map_or([0, 0], |area| [area.height() as usize, area.width() as usize]);
    PyArray1::from_vec(py, states).reshape(shape)
}
