//! A simulator, which changes in place and holds patterns of any size.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, TryLockError};

use lifescope::{Edges, Point, Rect, Source, Topology};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyString, PyType};

use crate::arguments::{
    Area, Bounds, Count, Whole, bounds_of, cells_of, cells_of_array, edges_named, engine_options, point, state_of,
};
use crate::pattern::Pattern;
use crate::results::{DEFAULT_LIMIT, Grid, Verdict, counts_of, grid_from};
use crate::rule::Rule;
use crate::work::{context, exception, run, warn};

const EDITING: &str = "Editing";
const READING: &str = "Reading";
const STEPPING: &str = "Stepping";

/// A universe that changes in place, on whichever engine suits it: HashLife, the CPU or a graphics card.
///
/// `source` is the path or the bytes of a pattern file, a `Pattern`, an array of rows, or None for no cells. With a
/// `density` from 0 to 1, it is a soup made from `seed`. A grid is centred on (0, 0), and an array begins in its corner.
/// `size` is (width, height), and `edges` is "wrap", "dead", "open", "klein-bottle", "cross-surface" or
/// "sphere". These and `rule` take the place of the source's own. `engine` is "auto", "cpu", "gpu", "hashlife" or
/// "reference". `max_memory` is in bytes. `simulator[x, y]` reads and writes one cell.
///
/// After Ctrl+C or a MemoryError it is at a whole generation. Only one thread can use it at a time. A pickle keeps
/// what a file would, and goes on with the engine "auto".
#[pyclass(frozen, mapping, module = "lifescope")]
pub struct Simulator(Mutex<lifescope::Simulator>);

impl Simulator {
    /// Waiting would never end if the caller is the function that shows this simulator's progress.
    fn inner(&self) -> PyResult<MutexGuard<'_, lifescope::Simulator>> {
        match self.0.try_lock() {
            Ok(simulator) => Ok(simulator),
            Err(TryLockError::Poisoned(lock)) => Ok(lock.into_inner()),
            Err(TryLockError::WouldBlock) => Err(PyRuntimeError::new_err("the simulator is busy with another call")),
        }
    }

    fn work<T: Send>(
        &self,
        py: Python,
        label: &'static str,
        work: impl FnOnce(&mut lifescope::Simulator) -> lifescope::Result<T> + Send,
    ) -> PyResult<T> {
        let (result, notices) = {
            let simulator = &mut *self.inner()?;
            (run(py, label, || work(simulator)), simulator.take_notices())
        };
        let warned = warn(py, notices);
        result.and_then(|result| warned.map(|()| result))
    }
}

fn source_of(source: &Bound<PyAny>, rule: Option<&Rule>, size: Option<[Count; 2]>) -> PyResult<Source> {
    if let Ok(pattern) = source.cast::<Pattern>() {
        return Ok(Source::pattern(pattern.get().0.clone()));
    } else if let Ok(bytes) = source.cast::<PyBytes>() {
        return Ok(Source::bytes(bytes.as_bytes()));
    } else if source.is_instance_of::<PyString>() || source.hasattr("__fspath__")? {
        return Ok(Source::file(source.extract::<PathBuf>()?));
    }
    let sized = size.map(|[width, height]| Topology::new(width.0, height.0, Edges::Wrap)).transpose();
    let grid = sized.map_err(exception)?.or(rule.and_then(|rule| rule.grid)).and_then(|grid| grid.grid());
    let rule = rule.map(|rule| Rule { rule: rule.rule.clone(), grid: None });
    Ok(Source::pattern(Pattern::with_cells(cells_of_array(source, grid)?, rule)?.0))
}

#[pymethods]
impl Simulator {
    #[new]
    #[pyo3(signature = (
        source=None, *, rule=None, size=None, edges=None, density=None, seed=Count(0), rule_folder=None, engine="auto",
        threads=None, max_memory=None
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        py: Python,
        source: Option<&Bound<PyAny>>,
        rule: Option<Rule>,
        size: Option<[Count; 2]>,
        edges: Option<&str>,
        density: Option<f64>,
        seed: Count,
        rule_folder: Option<PathBuf>,
        engine: &str,
        threads: Option<Count>,
        max_memory: Option<Count>,
    ) -> PyResult<Self> {
        let mut source = match (source, density) {
            (Some(_), Some(_)) => return Err(PyValueError::new_err("give a source or a density, and not both")),
            (Some(source), None) => source_of(source, rule.as_ref(), size)?,
            (None, Some(density)) => Source::soup(density, seed.0),
            (None, None) if size.is_some() => Source::default(),
            (None, None) => Source::empty(),
        };
        if let Some(Rule { rule, grid }) = rule {
            source = grid.into_iter().fold(source.with_rule(rule), Source::with_topology);
        }
        if let Some([Count(width), Count(height)]) = size {
            source = source.with_size(width, height);
        }
        source = edges.map(edges_named).transpose()?.into_iter().fold(source, Source::with_edges);
        source = rule_folder.into_iter().fold(source, Source::with_rule_folder);
        let mut options = engine_options(engine, threads)?;
        options.max_memory = max_memory.map(|bytes| bytes.0);
        let context = context(&options);
        let mut simulator = run(py, "Loading", || context.load(&source))?;
        warn(py, simulator.take_notices())?;
        Ok(Self(Mutex::new(simulator)))
    }

    /// The generation that the cells are in. It can be set.
    #[getter]
    fn generation(&self) -> PyResult<u64> {
        Ok(self.inner()?.generation())
    }

    #[setter]
    fn set_generation(&self, py: Python, generation: Count) -> PyResult<()> {
        self.work(py, EDITING, |simulator| simulator.set_generation(generation.0))
    }

    /// The rule, with the grid if that is bounded. It can be set, and the grid stays unless the new rule names one.
    /// The cells must fit that. Those in a state that the new rule lacks die.
    #[getter]
    fn rule(&self) -> PyResult<Rule> {
        let simulator = self.inner()?;
        Ok(Rule::on(simulator.rule(), simulator.topology()))
    }

    #[setter]
    fn set_rule(&self, py: Python, rule: Rule) -> PyResult<()> {
        self.work(py, EDITING, |simulator| {
            if let Some(grid) = rule.grid.filter(|&grid| grid != simulator.topology()) {
                simulator.census()?.bounds.map_or(Ok(()), |bounds| grid.check_fits(bounds))?;
                simulator.set_topology(grid)?;
            }
            simulator.set_rule(&rule.rule)
        })
    }

    /// The engine in use: "cpu", "gpu", "hashlife" or "reference".
    #[getter]
    fn engine(&self) -> PyResult<&'static str> {
        Ok(self.inner()?.engine())
    }

    /// The name that the file gives the pattern.
    #[getter]
    fn name(&self) -> PyResult<Option<String>> {
        Ok(self.inner()?.name().map(String::from))
    }

    /// The author that the file names.
    #[getter]
    fn author(&self) -> PyResult<Option<String>> {
        Ok(self.inner()?.author().map(String::from))
    }

    /// The lines of the file's comments.
    #[getter]
    fn comments(&self) -> PyResult<Vec<String>> {
        Ok(self.inner()?.comments().into())
    }

    /// The number of cells in any state but 0.
    #[getter]
    fn population(&self, py: Python) -> PyResult<u128> {
        self.work(py, READING, |simulator| Ok(simulator.census()?.population))
    }

    /// The smallest rectangle around the cells, as (x, y, width, height), or None if there are none.
    #[getter]
    fn bounds(&self, py: Python) -> PyResult<Option<Bounds>> {
        self.work(py, READING, |simulator| Ok(simulator.census()?.bounds.map(bounds_of)))
    }

    /// Steps exactly this many generations.
    #[pyo3(signature = (generations=Count(1)))]
    fn step(&self, py: Python, generations: Count) -> PyResult<()> {
        self.work(py, STEPPING, |simulator| simulator.step(generations.0))
    }

    /// Steps, and lists (generation, population) for the present generation, each `every`th after it, and the last.
    #[pyo3(signature = (generations, every=Count(1)))]
    fn step_counting(&self, py: Python, generations: Count, every: Count) -> PyResult<Vec<(u64, u128)>> {
        let samples = self.work(py, STEPPING, |simulator| simulator.step_counting(generations.0, every.0))?;
        Ok(samples.into_iter().map(|sample| (sample.generation, sample.population)).collect())
    }

    /// Steps to the generation from which the pattern repeats. If that is not within `limit`, it stops there and returns None.
    #[pyo3(signature = (limit=Count(DEFAULT_LIMIT)))]
    fn run_until_stable(&self, py: Python, limit: Count) -> PyResult<Option<Verdict>> {
        self.work(py, STEPPING, |simulator| Ok(simulator.run_until_stable(limit.0)?.map(Verdict::from)))
    }

    /// Finds out what the pattern comes to within `limit` generations, and leaves it as it is. Returns None if it cannot tell.
    #[pyo3(signature = (limit=Count(DEFAULT_LIMIT)))]
    fn identify(&self, py: Python, limit: Count) -> PyResult<Option<Verdict>> {
        self.work(py, "Identifying", |simulator| Ok(simulator.identify(limit.0)?.map(Verdict::from)))
    }

    /// Separates the cells into objects, as Catagolue does, and counts each apgcode. It warns of cells that are in none.
    fn objects<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        counts_of(py, &self.work(py, "Counting", lifescope::Simulator::objects)?)
    }

    /// Returns the cells as a `Pattern`, or only those within `area`, which is (x, y, width, height).
    #[pyo3(signature = (area=None))]
    fn pattern(&self, py: Python, area: Option<Area>) -> PyResult<Pattern> {
        self.work(py, READING, |simulator| {
            simulator.copy(area.map_or(Rect::EVERYTHING, |area| area.0)).map(Pattern::of)
        })
    }

    /// Returns the states within `area` as an array of rows. The default is a bounded grid, or else the bounds.
    #[pyo3(signature = (area=None))]
    fn to_array<'py>(&self, py: Python<'py>, area: Option<Area>) -> PyResult<Grid<'py>> {
        let (area, states) = self.work(py, READING, |simulator| {
            let area = match area.map(|area| area.0).or(simulator.topology().grid()) {
                None => simulator.census()?.bounds,
                area => area,
            };
            Ok((area, area.map(|area| simulator.read_states(area)).transpose()?))
        })?;
        grid_from(py, area, states.unwrap_or_default())
    }

    /// Returns a picture of `area` that fits into `max_side` pixels each way, and the cells along a pixel's side.
    ///
    /// A pixel is 0 if it is empty, and 255 if it is full. A single cell is 255 in state 1, 254 in state 2, and so on.
    fn picture<'py>(&self, py: Python<'py>, area: Area, max_side: u32) -> PyResult<(Grid<'py>, u64)> {
        let picture = self.work(py, READING, |simulator| simulator.picture(area.0, max_side))?;
        let size = Rect::new(0, 0, picture.width.into(), picture.height.into());
        Ok((grid_from(py, Some(size), picture.pixels)?, picture.cells_per_pixel))
    }

    /// Returns a `Film` of every `every`th generation up to `generations` from now, and leaves the cells as they are.
    #[pyo3(signature = (generations, every=Count(1)))]
    fn film<'py>(slf: &Bound<'py, Self>, generations: Count, every: Count) -> PyResult<Bound<'py, PyAny>> {
        slf.py().import("lifescope._film")?.call_method1("film_of", (slf, generations.0, every.0))
    }

    /// Adds the cells of a pattern, shifted by `dx` and `dy`.
    #[pyo3(signature = (pattern, dx=Whole(0), dy=Whole(0)))]
    fn insert(&self, py: Python, pattern: &Pattern, dx: Whole, dy: Whole) -> PyResult<()> {
        self.work(py, EDITING, |simulator| simulator.insert(pattern.0.cells(), Point::new(dx.0, dy.0)))
    }

    /// Sets the cells at these coordinates to their `states`, which may be 0, or else to 1.
    #[pyo3(signature = (x, y, states=None))]
    fn set_cells(&self, py: Python, x: Vec<Whole>, y: Vec<Whole>, states: Option<Vec<Whole>>) -> PyResult<()> {
        let cells = cells_of(&x, &y, states.as_deref())?;
        self.work(py, EDITING, |simulator| simulator.set_cells(cells))
    }

    /// Kills the cells within `area`, or all.
    #[pyo3(signature = (area=None))]
    fn clear(&self, py: Python, area: Option<Area>) -> PyResult<()> {
        self.work(py, EDITING, |simulator| simulator.clear(area.map_or(Rect::EVERYTHING, |area| area.0)))
    }

    /// Returns another simulator with the present cells.
    fn copy(&self, py: Python) -> PyResult<Self> {
        self.work(py, "Copying", |simulator| Ok(Self(Mutex::new(simulator.duplicate()?))))
    }

    /// Writes a file in the format that its name ends in: .rle, .cells, .lif or .mc, each also with .gz, or .lifescope.
    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        self.work(py, "Saving", |simulator| simulator.save(path))
    }

    /// Raises what `save` would for this name, so that a long run need not be wasted.
    fn check_save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        self.work(py, "Saving", |simulator| simulator.check_save(path))
    }

    /// Returns what `save` would write to a file with this ending, such as "rle" or "mc.gz".
    fn to_bytes(&self, py: Python, ending: &str) -> PyResult<Vec<u8>> {
        self.work(py, "Saving", |simulator| simulator.to_bytes(ending))
    }

    fn _repr_png_<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        Self::film(slf, Count(0), Count(1))?.call_method1("to_bytes", ("png",))
    }

    fn __getitem__(&self, py: Python, cell: (Whole, Whole)) -> PyResult<u8> {
        self.work(py, READING, |simulator| simulator.cell(Point::new(cell.0.0, cell.1.0)))
    }

    fn __setitem__(&self, py: Python, cell: (Whole, Whole), state: Whole) -> PyResult<()> {
        let cell = (point(cell.0.0, cell.1.0)?, state_of(state.0)?);
        self.work(py, EDITING, |simulator| simulator.set_cells([cell]))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (Vec<u8>,))> {
        Ok((py.get_type::<Self>(), (self.to_bytes(py, "lifescope")?,)))
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        let (population, rule) = (self.population(py)?, self.rule()?.__str__());
        Ok(format!("<Simulator of {population} cells in generation {} under {rule}>", self.generation()?))
    }
}
