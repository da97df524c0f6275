//! A pattern as a value.

use std::path::PathBuf;

use lifescope::{Cells, PasteMode, Rect, Simulator, Source, Topology, Turn};
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyString, PyType};

use crate::arguments::{Area, Bounds, Count, Whole, bounds_of, cells_of, cells_of_array, choose, point};
use crate::results::{DEFAULT_LIMIT, Grid, Verdict, counts_of, grid_from};
use crate::rule::Rule;
use crate::work::{default_context, exception, run, warn};

const TURNS: &[(&str, &[Turn])] = &[
    ("identity", &[]),
    ("clockwise", &[Turn::Clockwise]),
    ("half", &[Turn::LeftRight, Turn::UpDown]),
    ("anticlockwise", &[Turn::Anticlockwise]),
    ("left-right", &[Turn::LeftRight]),
    ("up-down", &[Turn::UpDown]),
    ("diagonal", &[Turn::Clockwise, Turn::LeftRight]),
    ("antidiagonal", &[Turn::Clockwise, Turn::UpDown]),
];

/// A pattern with more cells than this does not spell them out in its `repr`.
const MOST_CELLS_SPELT_OUT: u64 = 100;
const WORKING: &str = "Working";

/// Cells with a rule, as a value: no method changes a pattern. x grows to the right, and y downward.
///
/// `source` is the text or the bytes of any pattern file, bare RLE, an apgcode, a `pathlib.Path`, or an array of rows whose
/// first cell goes to (0, 0), or to the corner of a bounded grid. `rule` takes the place of its own rule, and the default is Life.
///
/// `|`, `&`, `^`, `-` and `<=` treat patterns as sets of cells. Patterns are equal if their rules and their cells are, in
/// the same place. `pattern[x, y]` is the state of one cell.
#[pyclass(frozen, mapping, module = "lifescope")]
pub struct Pattern(pub lifescope::Pattern);

impl Pattern {
    /// Equal values must behave alike, so a pattern forgets its generation.
    pub fn of(pattern: lifescope::Pattern) -> Self {
        Self(pattern.without_generation())
    }

    pub fn with_cells(cells: Cells, rule: Option<Rule>) -> PyResult<Self> {
        let Rule { rule, grid } = rule.unwrap_or(Rule::LIFE);
        lifescope::Pattern::new(cells, rule, grid.unwrap_or(Topology::OPEN)).map(Self).map_err(exception)
    }

    /// Fails if cells have left a bounded grid.
    fn checked(pattern: lifescope::Pattern) -> PyResult<Self> {
        if pattern.topology() != Topology::OPEN {
            Self::with_cells(pattern.cells().clone(), Some(Rule::on(pattern.rule(), pattern.topology())))?;
        }
        Ok(Self(pattern))
    }

    fn read(py: Python, source: Source, rule: Option<Rule>) -> PyResult<Self> {
        let source = match rule {
            Some(Rule { rule, grid }) => grid.into_iter().fold(source.with_rule(rule), Source::with_topology),
            None => source,
        };
        let pattern = run(py, "Reading", || source.to_pattern())?;
        warn(py, pattern.notices())?;
        Ok(Self::of(pattern))
    }

    /// Does `work` on a simulator that has these cells.
    fn simulate<T: Send>(
        &self,
        py: Python,
        label: &'static str,
        work: impl FnOnce(&mut Simulator) -> lifescope::Result<T> + Send,
    ) -> PyResult<T> {
        let context = default_context();
        let (result, warnings) = run(py, label, || {
            let mut simulator = context.load(&Source::pattern(self.0.clone()))?;
            Ok((work(&mut simulator)?, simulator.take_notices()))
        })?;
        warn(py, warnings).map(|()| result)
    }

    fn check_goes_with(&self, other: &Self) -> PyResult<()> {
        if self.rule() != other.rule() {
            let (own, other) = (self.rule().__str__(), other.rule().__str__());
            return Err(PyValueError::new_err(format!("the patterns have different rules: {own} and {other}")));
        }
        if self.0.generation() != other.0.generation() {
            return Err(PyValueError::new_err("the background flashes, and is lit in only one of the patterns"));
        }
        Ok(())
    }

    fn combined(&self, other: &Self, mode: PasteMode) -> PyResult<Self> {
        self.check_goes_with(other)?;
        self.0.combined(&other.0, mode).map(Self).map_err(exception)
    }
}

#[pymethods]
impl Pattern {
    #[new]
    #[pyo3(signature = (source=None, rule=None))]
    fn new(py: Python, source: Option<&Bound<PyAny>>, rule: Option<Rule>) -> PyResult<Self> {
        let Some(source) = source else { return Self::with_cells(Cells::new(), rule) };
        if let Ok(text) = source.cast::<PyString>() {
            return Self::read(py, Source::bytes(text.to_str()?), rule);
        } else if let Ok(bytes) = source.cast::<PyBytes>() {
            return Self::read(py, Source::bytes(bytes.as_bytes()), rule);
        } else if let Ok(other) = source.cast::<Self>() {
            let other = other.get().0.clone();
            let Some(Rule { rule, grid }) = rule else { return Ok(Self(other)) };
            let rule = Rule { rule, grid: grid.or(Some(Topology::OPEN)) };
            return Self::read(py, Source::pattern(other), Some(rule));
        } else if source.hasattr("__fspath__")? {
            return Self::open(py, source.extract()?, rule);
        }
        let grid = rule.as_ref().and_then(|rule| rule.grid?.grid());
        Self::with_cells(cells_of_array(source, grid)?, rule)
    }

    /// Reads a pattern file. One that would take more than 2 GiB as plain cells needs a `Simulator`.
    #[staticmethod]
    #[pyo3(signature = (path, rule=None))]
    fn open(py: Python, path: PathBuf, rule: Option<Rule>) -> PyResult<Self> {
        Self::read(py, Source::file(path), rule)
    }

    /// Returns one of the built-in classics, by a name such as "gosper-glider-gun".
    #[staticmethod]
    fn preset(name: &str) -> PyResult<Self> {
        lifescope::Pattern::preset(name).map(Self::of).map_err(exception)
    }

    /// Makes a pattern of the cells at these coordinates, which are in state 1 unless `states` are given.
    #[staticmethod]
    #[pyo3(signature = (x, y, states=None, rule=None))]
    fn from_coordinates(
        x: Vec<Whole>,
        y: Vec<Whole>,
        states: Option<Vec<Whole>>,
        rule: Option<Rule>,
    ) -> PyResult<Self> {
        Self::with_cells(cells_of(&x, &y, states.as_deref())?.into_iter().collect(), rule)
    }

    /// The rule, with the grid if that is bounded.
    #[getter]
    fn rule(&self) -> Rule {
        Rule::on(self.0.rule(), self.0.topology())
    }

    /// The number of cells in any state but 0.
    #[getter]
    fn population(&self) -> u64 {
        self.0.cells().population()
    }

    /// The smallest rectangle around the cells, as (x, y, width, height), or None if there are none.
    #[getter]
    fn bounds(&self) -> Option<Bounds> {
        self.0.cells().bounds().map(bounds_of)
    }

    /// Returns the pattern so many generations later.
    #[pyo3(signature = (generations=Count(1)))]
    fn step(&self, py: Python, generations: Count) -> PyResult<Self> {
        self.simulate(py, "Stepping", |simulator| {
            simulator.step(generations.0)?;
            simulator.copy(Rect::EVERYTHING).map(Self::of)
        })
    }

    /// Returns the pattern `dx` cells further right and `dy` further down.
    fn shift(&self, dx: Whole, dy: Whole) -> PyResult<Self> {
        Self::checked(self.0.moved(dx.0, dy.0).map_err(exception)?)
    }

    /// Returns the pattern turned or flipped. The top-left corner of its bounds stays where it is.
    ///
    /// `how` is "clockwise", "anticlockwise", "half", "left-right", "up-down", "diagonal", "antidiagonal" or "identity".
    #[pyo3(signature = (how="clockwise"))]
    fn turn(&self, how: &str) -> PyResult<Self> {
        let mut turns = choose("how", how, TURNS)?.iter();
        Self::checked(turns.try_fold(self.0.clone(), |pattern, &turn| pattern.turned(turn)).map_err(exception)?)
    }

    /// Returns the cells within `area`, which is (x, y, width, height), where they lie.
    fn crop(&self, area: Area) -> Self {
        Self(self.0.cropped(area.0))
    }

    /// Returns so many columns and rows of copies, `dx` and `dy` apart. By default their bounds touch.
    #[pyo3(signature = (columns, rows, dx=None, dy=None))]
    fn tile(&self, py: Python, columns: Count, rows: Count, dx: Option<Whole>, dy: Option<Whole>) -> PyResult<Self> {
        let (_, _, width, height) = self.bounds().unwrap_or_default();
        let spacing = point(dx.map_or(width, |dx| dx.0), dy.map_or(height, |dy| dy.0))?;
        Self::checked(run(py, WORKING, || self.0.tiled([columns.0, rows.0], spacing))?)
    }

    /// Lists each (dx, dy) by which `other` can be shifted to lie within this pattern, row by row.
    ///
    /// No further cell may be within `margin` of its cells. With a margin of 0 it may be a part of something larger.
    #[pyo3(signature = (other, margin=Count(1)))]
    fn find(&self, py: Python, other: &Self, margin: Count) -> PyResult<Vec<(i64, i64)>> {
        let progress = default_context().progress().clone();
        let shifts = run(py, "Finding", || self.0.find(&other.0, margin.0, &progress))?;
        Ok(shifts.into_iter().map(|shift| (shift.x, shift.y)).collect())
    }

    /// Splits the pattern into groups. Cells are in one group if they are at most `distance` apart, across and down.
    #[pyo3(signature = (distance=Count(1)))]
    fn components(&self, py: Python, distance: Count) -> PyResult<Vec<Self>> {
        let progress = default_context().progress().clone();
        Ok(run(py, "Splitting", || self.0.components(distance.0, &progress))?.into_iter().map(Self).collect())
    }

    /// Returns an array with a row of (x, y) for each cell, in reading order.
    fn coordinates<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i64>>> {
        let cells = self.0.cells();
        // NumPy raises a `MemoryError` where a `Vec` would abort.
        let array = py
            .import("numpy")?
            .call_method1("empty", ((cells.population(), 2), "int64"))?
            .cast_into::<PyArray2<i64>>()?;
        for (row, cell) in array.readwrite().as_slice_mut()?.chunks_mut(2).zip(cells.iter()) {
            row.copy_from_slice(&[cell.x, cell.y]);
        }
        Ok(array)
    }

    /// Returns an array with the state of each cell, in the order of `coordinates`.
    fn states<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<u8>> {
        PyArray1::from_iter(py, self.0.cells().iter().map(|cell| self.0.cells().state(cell)))
    }

    /// Returns the states within `area`, or else within the bounds, as an array of rows.
    #[pyo3(signature = (area=None))]
    fn to_array<'py>(&self, py: Python<'py>, area: Option<Area>) -> PyResult<Grid<'py>> {
        let area = area.map(|area| area.0).or_else(|| self.0.cells().bounds());
        let states = run(py, WORKING, || area.map(|area| self.0.cells().states_within(area)).transpose())?;
        grid_from(py, area, states.unwrap_or_default())
    }

    /// Returns RLE with a header, from which an equal pattern is read. With an `area`, the RLE is of that rectangle.
    #[pyo3(signature = (area=None))]
    fn rle(&self, py: Python, area: Option<Area>) -> PyResult<String> {
        run(py, WORKING, || self.0.to_rle(area.map(|area| area.0)))
    }

    /// Returns the code that Catagolue would give the whole pattern, such as "xq4_153".
    ///
    /// It raises a ValueError unless the pattern is a still life, an oscillator or a spaceship.
    fn apgcode(&self, py: Python) -> PyResult<String> {
        self.simulate(py, "Identifying", Simulator::apgcode)
    }

    /// Finds out what the pattern comes to within `limit` generations. Returns None if it cannot tell.
    #[pyo3(signature = (limit=Count(DEFAULT_LIMIT)))]
    fn identify(&self, py: Python, limit: Count) -> PyResult<Option<Verdict>> {
        self.simulate(py, "Identifying", |simulator| Ok(simulator.identify(limit.0)?.map(Verdict::from)))
    }

    /// Separates the cells into objects, as Catagolue does, and counts each apgcode. It warns of cells that are in none.
    fn objects<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        counts_of(py, &self.simulate(py, "Counting", Simulator::objects)?)
    }

    /// Writes a file in the format that its name ends in, such as .rle or .mc.gz.
    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        self.simulate(py, "Saving", |simulator| simulator.save(path))
    }

    /// Returns a `Film` of every `every`th generation up to `generations`, which a notebook plays.
    #[pyo3(signature = (generations, every=Count(1)))]
    fn film<'py>(slf: &Bound<'py, Self>, generations: Count, every: Count) -> PyResult<Bound<'py, PyAny>> {
        slf.py().get_type::<crate::simulator::Simulator>().call1((slf,))?.call_method1("film", (generations.0, every.0))
    }

    fn _repr_png_<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        Self::film(slf, Count(0), Count(1))?.call_method1("to_bytes", ("png",))
    }

    fn __getitem__(&self, cell: (Whole, Whole)) -> PyResult<u8> {
        Ok(self.0.cells().state(point(cell.0.0, cell.1.0)?))
    }

    fn __bool__(&self) -> bool {
        *self.0.cells() != Cells::new()
    }

    fn __or__(&self, other: &Self) -> PyResult<Self> {
        self.combined(other, PasteMode::Or)
    }

    fn __and__(&self, other: &Self) -> PyResult<Self> {
        self.combined(other, PasteMode::And)
    }

    fn __xor__(&self, other: &Self) -> PyResult<Self> {
        self.combined(other, PasteMode::Xor)
    }

    fn __sub__(&self, other: &Self) -> PyResult<Self> {
        self.check_goes_with(other).map(|()| Self(self.0.without(&other.0)))
    }

    fn __le__(&self, other: &Self) -> PyResult<bool> {
        Ok(self.__and__(other)?.0 == self.0)
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    fn __hash__(&self) -> u64 {
        self.0.cells().digest()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (String,))> {
        Ok((py.get_type::<Self>(), (self.rle(py, None)?,)))
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        match self.bounds() {
            Some(bounds) if self.population() > MOST_CELLS_SPELT_OUT || self.0.rule().definition().is_some() => Ok(
                format!("<Pattern of {} cells within {bounds:?} under {}>", self.population(), self.rule().__str__()),
            ),
            _ => Ok(format!("Pattern({})", PyString::new(py, self.rle(py, None)?.trim_end()).repr()?)),
        }
    }
}
