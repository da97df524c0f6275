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
pub struct Verdict {
    /// One of "died", "still", "oscillator", "spaceship", "settled", "gun", "puffer" and "rake".
    #[pyo3(get)]
    kind: String,
    /// The generations after which it repeats. If it has only settled, that is true of its population.
    #[pyo3(get)]
    period: u64,
    /// The first generation from which it has that period.
    #[pyo3(get)]
    since: u64,
    /// How far it moves in a period, as (dx, dy).
    #[pyo3(get)]
    displacement: (i64, i64),
    /// Its speed, such as "c/4", if it moves.
    #[pyo3(get)]
    speed: Option<String>,
    /// Whether it is certain to hold for ever. A gun, a puffer or a rake is always a judgement.
    #[pyo3(get)]
    proved: bool,
    sentence: String,
}

/// A verdict's fields, as they are pickled.
type Fields = (String, u64, u64, (i64, i64), Option<String>, bool, String);

impl From<lifescope::Verdict> for Verdict {
    fn from(verdict: lifescope::Verdict) -> Self {
        Self {
            kind: verdict.behaviour.name().into(),
            period: verdict.period,
            since: verdict.since,
            displacement: verdict.behaviour.shift().unwrap_or_default(),
            speed: verdict.speed(),
            proved: verdict.is_proved(),
            sentence: verdict.to_string(),
        }
    }
}

#[pymethods]
impl Verdict {
    #[staticmethod]
    fn _unpickled(fields: Fields) -> Self {
        let (kind, period, since, displacement, speed, proved, sentence) = fields;
        Self { kind, period, since, displacement, speed, proved, sentence }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Fields,))> {
        let Self { kind, period, since, displacement, speed, proved, sentence } = self;
        let fields = (kind.clone(), *period, *since, *displacement, speed.clone(), *proved, sentence.clone());
        Ok((py.get_type::<Self>().getattr("_unpickled")?, (fields,)))
    }

    fn __str__(&self) -> &str {
        &self.sentence
    }

    fn __repr__(&self) -> String {
        format!("<Verdict: {}>", self.sentence)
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
