//! Where a format's reader puts cells. It enforces the limits and passes them on in chunks.

use std::cell::Cell;

use super::fault::{Fault, Parsed, malformed};
use super::input::BytesRead;
use crate::error::Result;
use crate::grid::tree::{Centred, Forest, Memory, Tree};
use crate::grid::{Cells, Contents, Point, Rect, Run, Topology, bit_span};
use crate::platform::machine::available_memory;
use crate::platform::threads::take_turns;
use crate::rule::Bookkeeping;

/// Cells are passed on when they fill this many blocks of 64×64, which is 8 MiB.
const CHUNK_BLOCKS: usize = 1 << 14;
/// A chunk cannot be passed on within 64 rows, and may reach this many blocks (256 MiB) and one
/// more for every eight bytes read. So a few bytes cannot ask for all of memory at once.
const FREE_BLOCKS: u64 = 1 << 19;
/// A reader's list of a file's nodes takes at most this many bytes for each, and a quarter of the memory in all.
const BYTES_PER_LISTED_NODE: u64 = 32;
/// A run of this many cells takes long enough for a web page to need a turn after it.
const LONG_RUN: i64 = 1 << 12;

/// Takes each chunk of cells, with the share of the file read so far.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(Contents, f64) -> Result<()>;

/// Says how the greys of a picture become cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Halftone {
    /// A cell is alive where the brightness, from 0 to 1, is below this.
    Threshold(f64),
    /// The darker a part of the picture is, the more of its cells are alive.
    Dither,
}

impl Default for Halftone {
    fn default() -> Self {
        Self::Threshold(0.5)
    }
}

/// Says how many states a file may use, and what they mean.
#[derive(Clone, Copy)]
pub(super) enum States {
    Own(u32),
    /// The odd states are alive, and the rest is bookkeeping.
    Annotated(u32),
}

impl States {
    fn count(self) -> u32 {
        let (Self::Own(count) | Self::Annotated(count)) = self;
        count
    }
}

pub(super) struct Canvas<'a> {
    pub topology: Topology,
    pub corner: Point,
    pub states: States,
    pub halftone: Halftone,
    pub has_dropped_a_wall: Cell<bool>,
    /// This becomes true when the first run is painted.
    pub has_cells: bool,
    /// These tell the user of anything doubtful in how the cells were read.
    pub notices: Vec<String>,
    pub cells: Cells,
    /// The latest live cells wait here, as the first cell of a word and its bits. Most runs are
    /// short, and looking up their block would take longer than reading them.
    pub pending: (Point, u64),
    pub bytes_read: BytesRead,
    pub length: u64,
    pub sink: Sink<'a>,
}

impl Canvas<'_> {
    /// Brings a run of cells to life. `start` counts from the pattern's corner.
    #[inline]
    pub fn run(&mut self, start: Point, length: i64) -> Parsed<()> {
        self.put(start, length, 1)
    }

    pub fn has_state(&self, state: u32) -> bool {
        state < self.states.count()
    }

    /// Returns the state that a file's `state` stands for.
    pub fn own_state(&self, state: u32) -> Parsed<u8> {
        if !self.has_state(state) {
            return Err(malformed!("{state} is a state that the rule does not have"));
        }
        let States::Annotated(_) = self.states else { return Ok(state as u8) };
        if state == u32::from(Bookkeeping::WALL) {
            self.has_dropped_a_wall.set(true);
        }
        Ok(state as u8 % 2)
    }

    pub fn run_of_state(&mut self, start: Point, length: i64, state: u32) -> Parsed<()> {
        let state = self.own_state(state)?;
        if state == 0 { Ok(()) } else { self.put(start, length, state) }
    }

    #[inline]
    fn put(&mut self, start: Point, length: i64, state: u8) -> Parsed<()> {
        let start = Point::new(self.corner.x + start.x, self.corner.y + start.y);
        let (word, bits) = &mut self.pending;
        let end = start.x + length;
        // The word holds a cell inside the grid, so only the grid's sides can cut it.
        let grid = self.topology.extent();
        if state == 1
            && *bits != 0
            && start.y == word.y
            && start.x >= word.x.max(grid.left)
            && end <= grid.right.min(word.x + 64)
        {
            *bits |= bit_span(start.x - word.x, end - word.x);
            return Ok(());
        }
        self.put_elsewhere(Run { start, length, state })
    }

    fn put_elsewhere(&mut self, run: Run) -> Parsed<()> {
        let Run { start, length, state } = run;
        self.has_cells = true;
        let grid = self.topology.extent();
        if !grid.encloses(Rect::new(start.x, start.y, length, 1)) {
            let x = if grid.contains(start) { grid.right } else { start.x };
            return Err(malformed!("the live cell at ({x}, {}) lies outside the {}", start.y, self.topology));
        }
        // A state takes one plane for being there, and one for each bit in which it differs from 1.
        let planes = u64::from(1 + (state ^ 1).count_ones());
        let blocks = self.cells.block_count() as u64 + length as u64 / 64 * planes;
        let most = FREE_BLOCKS + self.bytes_read.get() / 8;
        if blocks > most {
            return Err(malformed!(
                "the pattern is too large: 64 of its rows span more than {most} blocks of 64x64 cells"
            ));
        }
        let first_bit = start.x & 63;
        if state == 1 && first_bit + length < 64 {
            self.flush();
            let word = Point::new(start.x - first_bit, start.y);
            self.pending = (word, bit_span(0, length) << first_bit);
        } else {
            self.cells.set(run);
        }
        if length >= LONG_RUN {
            take_turns();
        }
        Ok(())
    }

    fn flush(&mut self) {
        let (start, bits) = std::mem::take(&mut self.pending);
        self.cells.insert_word(start, bits);
    }

    /// Takes cells that are packed and placed already.
    pub fn add(&mut self, cells: Cells) -> Parsed<()> {
        self.check_takes(cells.bounds(), cells.fits_states(self.states.count() as u16))?;
        self.cells.absorb(cells);
        self.pass_on_if_full()
    }

    /// Returns a forest for the rule's states.
    pub fn new_forest(&self) -> Forest {
        let states = if let States::Own(count) = self.states { count } else { 2 };
        Forest::new(
            states.next_power_of_two().ilog2() as usize,
            Memory { limit: available_memory(), ..Memory::UNLIMITED },
        )
    }

    /// A small compressed file can repeat one node without end, and a reader has to list every repeat.
    pub fn check_node_count(&self, count: usize) -> Parsed<()> {
        let most = available_memory() / 4 / BYTES_PER_LISTED_NODE;
        if count as u64 > most {
            return Err(malformed!("the pattern is too large: there is memory for only {most} nodes"));
        }
        Ok(())
    }

    /// Takes all of the cells, as a branch around the plane's middle.
    pub fn add_tree(&mut self, forest: Forest, branch: Centred) -> Parsed<()> {
        let tree = Tree::with_root(forest, branch).map_err(Fault::Sink)?;
        let tree = tree.ok_or_else(|| malformed!("a cell lies more than 2^60 from the origin"))?;
        self.check_takes(tree.bounds(), tree.fits_states(self.states.count() as u16).map_err(Fault::Sink)?)?;
        (self.sink)(tree.into(), 1.0).map_err(Fault::Sink)
    }

    fn check_takes(&self, bounds: Option<Rect>, fits_states: bool) -> Parsed<()> {
        if let Some(bounds) = bounds {
            self.topology.check_fits(bounds).map_err(|error| malformed!("{error}"))?;
        }
        if fits_states { Ok(()) } else { Err(malformed!("some cells are in a state that the rule does not have")) }
    }

    /// A reader calls this between rows, so that a chunk ends with a whole row of blocks.
    pub fn move_down(&mut self, from: i64, to: i64) -> Parsed<()> {
        let row_of_blocks = |y: i64| (self.corner.y + y) >> 6;
        if row_of_blocks(from) == row_of_blocks(to) { Ok(()) } else { self.pass_on_if_full() }
    }

    pub fn pass_on_if_full(&mut self) -> Parsed<()> {
        if self.cells.block_count() >= CHUNK_BLOCKS { self.pass_on() } else { Ok(()) }
    }

    pub fn pass_on(&mut self) -> Parsed<()> {
        self.flush();
        let share = (self.bytes_read.get() as f64 / self.length.max(1) as f64).min(1.0);
        let chunk = std::mem::take(&mut self.cells);
        (self.sink)(chunk.into(), share).map_err(Fault::Sink)
    }
}
