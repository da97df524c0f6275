//! Where a format's reader puts cells. It enforces the limits and passes them on in chunks.

use lifescope_core::error::Result;
use lifescope_core::grid::tree::{Centred, Forest, Tree};
use lifescope_core::grid::{BYTES_PER_BLOCK, CellData, Cells, Point, Rect, Run, Topology, bit_span};
use lifescope_core::memory::Reservation;
use lifescope_core::platform::threads::yield_now;
use lifescope_core::warning::WarningKind;

use super::fault::{Parsed, malformed};
use super::input::BytesRead;
use super::{Metadata, ReadOptions};

/// Cells are passed on when they fill this many blocks of 64×64, which is about 4 MiB.
const CHUNK_BLOCKS: usize = 1 << 13;
/// A chunk cannot be passed on within 64 rows, and may reach this many blocks (256 MiB) and one
/// more for every eight bytes read. So a few bytes cannot ask for all of memory at once.
const FREE_BLOCKS: u64 = 1 << 19;

/// A run of this many cells takes long enough for a web page to need a turn after it.
const LONG_RUN: i64 = 1 << 12;

/// Takes each chunk of cells, with the share of the file read so far.
pub type Sink<'a> = &'a mut dyn FnMut(CellData, f64) -> Result<()>;

/// A reader calls `pass_on_if_full` or `move_down` as it goes, so that a large file is never held whole.
pub(super) struct Canvas<'a> {
    pub topology: Topology,
    pub corner: Point,
    /// The file may use this many states.
    pub states: u16,
    /// Whether the states above 1 are dying ones.
    pub has_ageing: bool,
    pub options: &'a ReadOptions,
    /// A reader adds what it finds among the cells.
    pub metadata: Metadata,
    /// This becomes true when the first run is painted.
    pub has_cells: bool,
    /// Progress is told by these two. The length is 0 if it is unknown.
    pub bytes_read: BytesRead,
    pub length: u64,
    cells: Cells,
    /// The latest live cells wait here, as the first cell of a word and its bits. Most runs are
    /// short, and looking up their block would take longer than reading them.
    pending: (Point, u64),
    chunk_memory: Reservation,
    list_memory: Reservation,
    sink: Sink<'a>,
}

impl<'a> Canvas<'a> {
    /// Makes one for the open plane, which takes any state.
    pub fn new(options: &'a ReadOptions, sink: Sink<'a>) -> Self {
        Self {
            topology: Topology::OPEN,
            corner: Point::default(),
            states: 256,
            has_ageing: true,
            options,
            metadata: Metadata::default(),
            has_cells: false,
            bytes_read: BytesRead::default(),
            length: 0,
            cells: Cells::new(),
            pending: Default::default(),
            chunk_memory: options.memory.buffer(),
            list_memory: options.memory.buffer(),
            sink,
        }
    }

    /// Refuses a file that is incomplete for this `cause`. A paste goes on with a warning.
    pub fn note_cut_off(&mut self, cause: &str) -> Parsed<()> {
        if !self.options.is_paste {
            return Err(malformed!("the pattern is cut off: {cause}"));
        }
        self.metadata.warn(WarningKind::CutOff, format!("The pattern is cut off: {cause}."));
        Ok(())
    }

    /// Brings a run of cells to life. `start` counts from the pattern's corner.
    #[inline]
    pub fn run(&mut self, start: Point, length: i64) -> Parsed<()> {
        self.put(start, length, 1)
    }

    pub fn has_state(&self, state: u32) -> bool {
        state < self.states.into()
    }

    pub fn checked_state(&self, state: u32) -> Parsed<u8> {
        if !self.has_state(state) {
            return Err(malformed!("{state} is a state that the rule does not have"));
        }
        Ok(state as u8)
    }

    pub fn run_of_state(&mut self, start: Point, length: i64, state: u32) -> Parsed<()> {
        let state = self.checked_state(state)?;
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
        if blocks > CHUNK_BLOCKS as u64 {
            self.chunk_memory.resize_for(blocks * BYTES_PER_BLOCK, "reading 64 rows of the pattern")?;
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
            yield_now();
        }
        Ok(())
    }

    fn flush(&mut self) {
        let (start, bits) = std::mem::take(&mut self.pending);
        self.cells.insert_word(start, bits);
    }

    /// Takes cells that are packed and placed already.
    pub fn add(&mut self, cells: Cells) -> Parsed<()> {
        self.check_takes(cells.bounds(), cells.fits_states(self.states))?;
        self.cells.absorb(cells);
        self.pass_on_if_full()
    }

    /// Returns a forest for the rule's states.
    pub fn new_forest(&self) -> Forest {
        Forest::new(self.states.next_power_of_two().ilog2() as usize, self.options.memory.reservation())
    }

    /// Adds to a reader's list of nodes. A small compressed file can repeat one without end, and each repeat is listed.
    pub fn add_to_list<T>(&mut self, list: &mut Vec<T>, item: T) -> Parsed<()> {
        const BATCH: usize = 1 << 12;
        if list.len().is_multiple_of(BATCH) {
            self.list_memory
                .resize_for(((list.len() + BATCH) * size_of::<T>()) as u64, "listing the pattern's nodes")?;
        }
        list.push(item);
        Ok(())
    }

    /// Takes all of the cells, as a branch around the plane's middle.
    pub fn add_tree(&mut self, forest: Forest, branch: Centred) -> Parsed<()> {
        let tree = Tree::with_root(forest, branch)?;
        let tree = tree.ok_or_else(|| malformed!("a cell lies more than 2^60 from the origin"))?;
        self.check_takes(tree.bounds(), tree.fits_states(self.states))?;
        self.list_memory.set(0);
        Ok((self.sink)(tree.into(), 1.0)?)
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
        (self.sink)(chunk.into(), share)?;
        self.chunk_memory.set(0);
        Ok(())
    }
}
