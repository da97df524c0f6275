//! Where a format's reader puts cells. It enforces the limits and passes them on in chunks.

use super::Halftone;
use super::fault::{Fault, Parsed, malformed};
use super::input::Odometer;
use crate::error::Result;
use crate::grid::{Cells, Point, Rect, Topology};

/// Cells are passed on when they fill this many blocks of 64×64, which is 8 MiB.
const CHUNK_BLOCKS: usize = 1 << 14;
/// A chunk cannot be passed on within 64 rows, and may reach this many blocks (256 MiB) and one
/// more for every eight bytes read. So a few bytes cannot ask for all of memory at once.
const FREE_BLOCKS: u64 = 1 << 19;

/// Takes each chunk of cells, with the share of the file read so far.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(Cells, f64) -> Result<()>;

pub(super) struct Canvas<'a> {
    pub topology: Topology,
    pub corner: Point,
    /// How many states the file's rule has. The odd ones are alive.
    pub states: u32,
    pub halftone: Halftone,
    pub cells: Cells,
    pub odometer: Odometer,
    pub length: u64,
    pub sink: Sink<'a>,
}

impl Canvas<'_> {
    /// Brings a run of cells to life. `start` counts from the pattern's corner.
    pub fn run(&mut self, start: Point, length: i64) -> Parsed<()> {
        let start = Point::new(self.corner.x + start.x, self.corner.y + start.y);
        if !self.topology.extent().encloses(Rect::new(start.x, start.y, length, 1)) {
            let x = if self.topology.extent().contains(start) { self.topology.extent().right } else { start.x };
            return Err(malformed!("the live cell at ({x}, {}) lies outside the {}", start.y, self.topology));
        }
        let blocks = self.cells.block_count() as u64 + length as u64 / 64;
        let most = FREE_BLOCKS + self.odometer.get() / 8;
        if blocks > most {
            return Err(malformed!(
                "the pattern is too large: 64 of its rows span more than {most} blocks of 64x64 cells"
            ));
        }
        self.cells.insert_run(start, length);
        Ok(())
    }

    pub fn has_state(&self, state: u32) -> bool {
        state < self.states
    }

    pub fn run_of_state(&mut self, start: Point, length: i64, state: u32) -> Parsed<()> {
        if !self.has_state(state) {
            return Err(malformed!("{state} is a state that the rule does not have"));
        }
        if state % 2 == 1 { self.run(start, length) } else { Ok(()) }
    }

    /// To be called between rows, so that a chunk ends with a whole row of blocks.
    pub fn move_down(&mut self, from: i64, to: i64) -> Parsed<()> {
        if (self.corner.y + from) >> 6 == (self.corner.y + to) >> 6 { Ok(()) } else { self.pass_on_if_full() }
    }

    pub fn pass_on_if_full(&mut self) -> Parsed<()> {
        if self.cells.block_count() >= CHUNK_BLOCKS { self.pass_on() } else { Ok(()) }
    }

    pub fn pass_on(&mut self) -> Parsed<()> {
        let share = (self.odometer.get() as f64 / self.length.max(1) as f64).min(1.0);
        (self.sink)(std::mem::take(&mut self.cells), share).map_err(Fault::Sink)
    }
}
