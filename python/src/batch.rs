//! Steps arrays. `lifescope/_arrays.py` brings them into the form that this takes.

use lifescope::Context;
use numpy::{PyReadonlyArray1, PyReadwriteArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arguments::{Count, edges_named, engine_options};
use crate::rule::Rule;
use crate::work::{context, exception, run};

const STEPPING: &str = "Stepping";

#[pyclass(frozen, module = "lifescope._native")]
pub struct Batch {
    batch: lifescope::Batch,
    context: Context,
    /// The most states that any of its rules has.
    #[pyo3(get)]
    states: u16,
}

#[pymethods]
impl Batch {
    /// There is one rule for all grids, or one for each.
    #[new]
    fn new(
        size: (usize, usize),
        rules: Vec<Rule>,
        edges: &str,
        start: Count,
        engine: &str,
        threads: Option<Count>,
    ) -> PyResult<Self> {
        if engine == "hashlife" {
            return Err(PyValueError::new_err("HashLife runs only on the open plane, so it steps no arrays"));
        }
        let rules: Vec<lifescope::Rule> = rules.into_iter().map(Rule::without_grid).collect::<PyResult<_>>()?;
        let states = rules.iter().map(lifescope::Rule::states).max().unwrap_or(2);
        let batch = lifescope::Batch::new(size.0, size.1, edges_named(edges)?).map_err(exception)?.starting_at(start.0);
        let batch = match &rules[..] {
            [rule] => batch.with_rule(rule.clone()),
            _ => batch.with_rules(rules),
        };
        Ok(Self { batch, context: context(&engine_options(engine, threads)?), states })
    }

    fn check_room(&self, grids: usize, bytes_per_grid: Count) -> PyResult<()> {
        lifescope::Batch::check_room(&self.context, grids, bytes_per_grid.0).map_err(exception)
    }

    /// Gives the last generation, or with `every` a trajectory.
    fn step(
        &self,
        py: Python,
        cells: PyReadonlyArray1<u8>,
        generations: Count,
        every: Option<Count>,
        mut output: PyReadwriteArray1<u8>,
    ) -> PyResult<()> {
        let (cells, output) = (cells.as_slice()?, output.as_slice_mut()?);
        run(py, STEPPING, || match every {
            Some(every) => self.batch.trajectory_into(&self.context, cells, generations.0, every.0, output),
            None => self.batch.step_into(&self.context, cells, generations.0, output),
        })
    }

    fn populations<'py>(
        &self,
        py: Python<'py>,
        cells: PyReadonlyArray1<u8>,
        generations: Count,
        every: Count,
    ) -> PyResult<Bound<'py, numpy::PyArray1<u64>>> {
        let cells = cells.as_slice()?;
        let populations = run(py, STEPPING, || self.batch.populations(&self.context, cells, generations.0, every.0))?;
        Ok(numpy::PyArray1::from_vec(py, populations))
    }
}
