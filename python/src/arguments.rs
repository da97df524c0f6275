//! The arguments that many calls share.

use std::num::NonZeroUsize;

use lifescope::{Cells, Edges, EngineChoice, EngineOptions, Point, Rect};
use numpy::{PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::exceptions::{PyOverflowError, PyValueError};
use pyo3::prelude::*;

use crate::work::run;

const MAX_THREADS: u64 = 4096;

const ENGINES: &[(&str, EngineChoice)] = &[
    ("auto", EngineChoice::Auto),
    ("cpu", EngineChoice::Cpu),
    ("gpu", EngineChoice::Gpu),
    ("hashlife", EngineChoice::HashLife),
    ("reference", EngineChoice::Reference),
];

const EDGES: &[(&str, Edges)] = &[
    ("wrap", Edges::Wrap),
    ("dead", Edges::Dead),
    ("open", Edges::Open),
    ("klein-bottle", Edges::KleinBottle),
    ("cross-surface", Edges::CrossSurface),
    ("sphere", Edges::Sphere),
];

/// A number of generations, of soups or the like. PyO3 would raise an `OverflowError` for a negative one.
#[derive(Clone, Copy)]
pub struct Count(pub u64);

impl FromPyObject<'_, '_> for Count {
    type Error = PyErr;

    fn extract(number: Borrowed<PyAny>) -> PyResult<Self> {
        number.extract().map(Self).or_else(|error: PyErr| {
            let number: i128 = number.extract().map_err(|_: PyErr| error)?;
            Err(PyValueError::new_err(format!("expected a number from 0 to 2**64 - 1, and not {number}")))
        })
    }
}

/// A coordinate, a distance or a state. PyO3 would raise an `OverflowError` for a huge one, and refuse NumPy's booleans.
#[derive(Clone, Copy)]
pub struct Whole(pub i64);

impl FromPyObject<'_, '_> for Whole {
    type Error = PyErr;

    fn extract(number: Borrowed<PyAny>) -> PyResult<Self> {
        number.extract().map(Self).or_else(|error: PyErr| {
            if error.is_instance_of::<PyOverflowError>(number.py()) {
                return Err(PyValueError::new_err(format!("{} is more than 2**60 from 0", *number)));
            }
            number.extract::<bool>().map(|truth| Self(truth.into())).map_err(|_| error)
        })
    }
}

/// A rectangle as Python has it: x, y, width and height.
pub type Bounds = (i64, i64, i64, i64);

pub struct Area(pub Rect);

impl FromPyObject<'_, '_> for Area {
    type Error = PyErr;

    fn extract(numbers: Borrowed<PyAny>) -> PyResult<Self> {
        let [left, top, width, height] = numbers.extract::<[Whole; 4]>()?.map(|number| number.0);
        let area = Rect { left, top, right: left.saturating_add(width), bottom: top.saturating_add(height) };
        if width <= 0 || height <= 0 {
            return Err(PyValueError::new_err(format!("an area's sides must be at least 1, and not {width}x{height}")));
        }
        point(left, top)?;
        point(area.right - 1, area.bottom - 1)?;
        Ok(Self(area))
    }
}

pub fn bounds_of(area: Rect) -> Bounds {
    (area.left, area.top, area.width(), area.height())
}

pub fn point(x: i64, y: i64) -> PyResult<Point> {
    let point = Point::new(x, y);
    if !Rect::EVERYTHING.contains(point) {
        return Err(PyValueError::new_err(format!("({x}, {y}) lies more than 2**60 from the origin")));
    }
    Ok(point)
}

/// Returns what `word` stands for, or says which words there are for this `subject`.
pub fn choose<T: Copy>(subject: &str, word: &str, choices: &[(&str, T)]) -> PyResult<T> {
    choices.iter().find(|(known, _)| *known == word).map(|&(_, choice)| choice).ok_or_else(|| {
        let words = Vec::from_iter(choices.iter().map(|(known, _)| format!("'{known}'"))).join(", ");
        PyValueError::new_err(format!("{subject} must be one of {words}, and not '{word}'"))
    })
}

pub fn edges_named(word: &str) -> PyResult<Edges> {
    choose("edges", word, EDGES)
}

pub fn engine_options(engine: &str, threads: Option<Count>) -> PyResult<EngineOptions> {
    if threads.is_some_and(|Count(threads)| !(1..=MAX_THREADS).contains(&threads)) {
        return Err(PyValueError::new_err(format!("threads must be from 1 to {MAX_THREADS}")));
    }
    let mut options = EngineOptions::default();
    options.engine = choose("engine", engine, ENGINES)?;
    options.threads = threads.and_then(|Count(threads)| NonZeroUsize::new(threads as usize));
    Ok(options)
}

/// Turns anything that NumPy takes for one grid into cells. The first goes to the corner of a bounded `grid`, or to (0, 0).
pub fn cells_of_array(array: &Bound<PyAny>, grid: Option<Rect>) -> PyResult<Cells> {
    let rows: PyReadonlyArray2<u8> =
        array.py().import("lifescope._states")?.call_method1("one_grid", (array,))?.extract()?;
    let corner = grid.map_or(Point::new(0, 0), |grid| grid.corner());
    let area = Rect::new(corner.x, corner.y, rows.shape()[1] as i64, rows.shape()[0] as i64);
    let states = rows.as_slice()?;
    run(array.py(), "Reading", || Cells::from_states(area, states))
}

/// Pairs each cell with its state, which is 1 if there are no `states`.
pub fn cells_of(xs: &[Whole], ys: &[Whole], states: Option<&[Whole]>) -> PyResult<Vec<(Point, u8)>> {
    if xs.len() != ys.len() || states.is_some_and(|states| states.len() != xs.len()) {
        return Err(PyValueError::new_err("there must be as many values of y, and as many states, as values of x"));
    }
    let cell =
        |index: usize| Ok((point(xs[index].0, ys[index].0)?, state_of(states.map_or(1, |states| states[index].0))?));
    (0..xs.len()).map(cell).collect()
}

pub fn state_of(number: i64) -> PyResult<u8> {
    number.try_into().map_err(|_| PyValueError::new_err(format!("no rule has the state {number}")))
}
