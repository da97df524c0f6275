//! A soup search and its result. `lifescope/_search.py` shares the soups out.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Instant;

use lifescope::{Error, HaulSaver, SearchOutcome, SearchSpec};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use crate::arguments::{Count, engine_options};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::work::{context, exception, run, warn};

/// The result of a search. Its soups are numbered, and a soup's seed is the root followed by its number.
#[pyclass(frozen, eq, module = "lifescope")]
#[derive(PartialEq)]
pub struct Haul(lifescope::Haul);

#[pymethods]
impl Haul {
    /// Reads a result that `search` or `lifescope search -o` has written.
    #[staticmethod]
    fn open(path: PathBuf) -> PyResult<Self> {
        lifescope::Haul::open(path).map(Self).map_err(exception)
    }

    /// Reads the text of such a file.
    #[staticmethod]
    fn from_json(text: &str) -> PyResult<Self> {
        lifescope::Haul::from_json(text).map(Self).map_err(exception)
    }

    /// Returns the text of such a file.
    fn to_json(&self, py: Python) -> String {
        py.detach(|| self.0.to_json())
    }

    /// Writes such a file, completely or not at all.
    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        run(py, "Saving", || self.0.save(path))
    }

    /// Returns the sum of two results of one search, which have no soup in common.
    fn merge(&self, other: &Self) -> PyResult<Self> {
        let mut sum = self.0.clone();
        sum.merge(&other.0).map(|()| Self(sum)).map_err(exception)
    }

    /// The beginning of every seed.
    #[getter]
    fn root(&self) -> &str {
        &self.0.spec.root
    }

    /// The symmetry of the soups, as Catagolue names it.
    #[getter]
    fn symmetry(&self) -> String {
        self.0.spec.symmetry.to_string()
    }

    /// The rule that was searched.
    #[getter]
    fn rule(&self) -> Rule {
        Rule { rule: self.0.spec.rule.clone(), grid: None }
    }

    /// How many soups have been done.
    #[getter]
    fn soups(&self) -> u64 {
        self.0.soups()
    }

    /// The numbers of those soups, as pairs of the first and one past the last.
    #[getter]
    fn ranges(&self) -> Vec<(u64, u64)> {
        self.0.ranges().iter().map(|range| (range.start, range.end)).collect()
    }

    /// The time that the search has taken.
    #[getter]
    fn seconds(&self) -> f64 {
        self.0.time.as_secs_f64()
    }

    /// The count of each apgcode, commonest first.
    #[getter]
    fn objects<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.0.objects().into_iter().map(|(apgcode, find)| (apgcode, find.count)).into_py_dict(py)
    }

    /// The numbers of the first ten soups that have made each apgcode.
    #[getter]
    fn first_soups(&self) -> HashMap<&str, Vec<u64>> {
        self.0.objects().into_iter().map(|(apgcode, find)| (apgcode, find.soups().into())).collect()
    }

    /// The soups that took longest to settle, as pairs of the number and the generations, longest first.
    #[getter]
    fn longest_lived(&self) -> Vec<(u64, u64)> {
        self.0.longest_lived().iter().map(|life| (life.soup, life.generations)).collect()
    }

    /// How many soups did not settle. None of their objects is counted.
    #[getter]
    fn unsettled(&self) -> u64 {
        self.0.unsettled().map_or(0, |find| find.count)
    }

    /// Returns the soup with this number, as it began.
    fn soup(&self, number: Count) -> PyResult<Pattern> {
        self.0.spec.source(number.0).to_pattern().map(Pattern::of).map_err(exception)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        Ok((py.get_type::<Self>().getattr("from_json")?, (self.to_json(py),)))
    }

    fn __repr__(&self) -> String {
        format!(
            "<Haul of {} soups, with {} objects of {} kinds>",
            self.0.soups(),
            self.0.total(),
            self.0.objects().len()
        )
    }
}

/// A result that grows, and the file that it is kept in.
#[pyclass(module = "lifescope._native")]
pub struct Search {
    haul: lifescope::Haul,
    saver: Option<HaulSaver>,
    last_change: Instant,
}

#[pymethods]
impl Search {
    #[new]
    fn new(root: String, symmetry: &str, rule: Rule, path: Option<PathBuf>) -> PyResult<Self> {
        let spec = SearchSpec { root, symmetry: symmetry.parse().map_err(exception)?, rule: rule.without_grid()? };
        let (saver, haul) = path.map(|path| HaulSaver::open(path, &spec)).transpose().map_err(exception)?.unzip();
        Ok(Self { haul: haul.unwrap_or_else(|| lifescope::Haul::new(spec)), saver, last_change: Instant::now() })
    }

    #[getter]
    fn haul(&self) -> Haul {
        Haul(self.haul.clone())
    }

    fn missing(&self, first: Count, end: Count) -> Vec<(u64, u64)> {
        self.haul.missing(first.0..end.0).into_iter().map(|gap| (gap.start, gap.end)).collect()
    }

    /// Searches here, and returns the warnings. After so many `seconds` it stops, once it has done a soup.
    fn run(
        &mut self,
        py: Python,
        soups: (Count, Count),
        seconds: f64,
        engine: &str,
        threads: Option<Count>,
    ) -> PyResult<Vec<String>> {
        let context = context(&engine_options(engine, threads)?);
        let earlier_soups = self.haul.soups();
        let started = Instant::now();
        let mut warnings = Vec::new();
        let searched = run(py, "Searching", || {
            let mut on_report = |so_far: &SearchOutcome| {
                self.saver.as_mut().map_or(Ok(()), |saver| saver.save_if_due(&so_far.haul, Some(so_far)))?;
                let is_over = started.elapsed().as_secs_f64() > seconds && so_far.haul.soups() > earlier_soups;
                if is_over { Err(Error::Cancelled) } else { Ok(()) }
            };
            let outcome = context.continue_search(self.haul.clone(), soups.0.0..soups.1.0, &mut on_report)?;
            self.saver.as_ref().map_or(Ok(()), |saver| saver.save(&outcome.haul, Some(&outcome)))?;
            self.haul = outcome.haul;
            warnings = outcome.warnings.iter().map(ToString::to_string).collect();
            outcome.ending.or_else(|error| if error == Error::Cancelled { Ok(()) } else { Err(error) })
        });
        if searched.is_err() {
            warn(py, &warnings)?;
        }
        searched.map(|()| warnings)
    }

    /// Adds what a worker has found. The time is that of the clock, so the rate is that of all workers together.
    fn add(&mut self, py: Python, part: &Haul) -> PyResult<()> {
        let time = self.haul.time + std::mem::replace(&mut self.last_change, Instant::now()).elapsed();
        run(py, "Merging", || {
            self.haul.merge(&part.0)?;
            self.haul.time = time;
            self.saver.as_mut().map_or(Ok(()), |saver| saver.save_if_due(&self.haul, None))
        })
    }

    fn save(&self, py: Python) -> PyResult<()> {
        run(py, "Saving", || self.saver.as_ref().map_or(Ok(()), |saver| saver.save(&self.haul, None)))
    }
}
