//! What the CPU and the GPU each provide to the tiled engine.

use std::ops::{Range, RangeInclusive};

use lifescope_core::error::Result;
use lifescope_core::grid::{Frame, Point, Rect, Soup};
use lifescope_core::rule::SquareRule;

use super::{Bands, ChangedBands, Directory, Slot, TILE_HEIGHT};
use crate::{Census, Ink, Layer, Pending, ready};

/// What the tiled engine needs to know of a store.
#[derive(Clone)]
pub struct Properties {
    /// The cells across a tile, which are a multiple of 8.
    pub tile_width: i64,
    /// The generations in a full pass. They are a multiple of 6, so that periods 2 and 3 look unchanged,
    /// unless the kernel steps only one at a time.
    pub stride: u64,
    /// An outcome tells apart the changes that are within this many cells of either side of a tile.
    pub edge_width: i64,
    /// The generations that a round may have, if a change spreads by one cell in each. Both ends are multiples of `stride`.
    pub round_lengths: RangeInclusive<u64>,
    /// Whether the store has hardware of its own, which works while the host goes on.
    pub works_beside_host: bool,
    /// The fewest jobs that keep the hardware busy.
    pub parallel_jobs: usize,
    /// The bits of a state, each of which is stored like a grid of its own.
    pub planes: usize,
    /// The memory that a tile takes, on both sides together.
    pub bytes_per_tile: u64,
    pub max_slots: usize,
}

impl Properties {
    pub fn words_per_row(&self) -> usize {
        (self.tile_width as usize).div_ceil(64)
    }

    /// Returns the round lengths in which a change spreads about as far under a rule with this `reach`.
    pub fn round_lengths_for(&self, reach: i64) -> RangeInclusive<u64> {
        let shortened = |generations: &u64| (generations / reach as u64).max(1);
        shortened(self.round_lengths.start())..=shortened(self.round_lengths.end())
    }

    /// The length of a tile as a plain bitmap.
    pub fn words_per_tile(&self) -> usize {
        self.words_per_row() * TILE_HEIGHT as usize
    }

    /// How many submissions may be left in flight while the host prepares another.
    pub fn queue_length(&self) -> usize {
        if self.works_beside_host { 2 } else { 0 }
    }
}

/// Some rows of one tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Job {
    pub slot: Slot,
    pub bands: Bands,
}

/// What the last pass did to the rows of a job.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outcome {
    pub changed: ChangedBands,
    pub occupied: Bands,
}

/// A share of a round, small enough to finish in a time slice.
pub struct Batch<'a> {
    /// All jobs of the round, in order of slot.
    pub jobs: &'a [Job],
    /// The jobs to do now. A pass is complete when the last job is done.
    pub range: Range<usize>,
    /// There is more than one pass only if `range` is all the jobs.
    pub passes: u64,
    /// The generation of the current side.
    pub generation: u64,
    /// The generations in each pass.
    pub stride: u64,
    /// Whether to find the outcomes of the last pass. All parts of a split pass agree on this.
    pub compares: bool,
    /// The passes after which to count the live cells in the jobs' tiles, in order and numbered from 1.
    pub counted_passes: &'a [u64],
}

impl Batch<'_> {
    pub fn completes_a_pass(&self) -> bool {
        self.range.end == self.jobs.len()
    }
}

/// What a batch was asked to find out.
#[derive(Default)]
pub struct Findings {
    /// One for each job, if the batch compared and completed a pass.
    pub outcomes: Vec<Outcome>,
    /// One for each counted pass.
    pub populations: Vec<u64>,
}

/// A [`Census`] of one tile, counted from its corner, small enough to keep for each.
#[derive(Clone, Copy, Default)]
pub struct TileCensus {
    pub population: u32,
    /// The left, top, right and bottom of the live cells.
    pub bounds: [u16; 4],
}

impl TileCensus {
    pub(super) fn placed_at(self, corner: Point) -> Census {
        let [left, top, right, bottom] = self.bounds.map(i64::from);
        let bounds = (self.population > 0).then(|| Rect { left, top, right, bottom }.moved(corner.x, corner.y));
        Census::new(self.population.into(), bounds)
    }
}

/// Which bit to read of each cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reading {
    /// Activity is where the two sides differ.
    Layer(Layer),
    Plane(usize),
}

/// The words of the digest that one tile accounts for: every 64 cells from `offset` to its right side.
#[derive(Clone, Copy)]
pub struct DigestPart {
    pub slot: Slot,
    /// How far to the right of the tile's corner the first word begins. Cells left of the corner are dead.
    pub offset: i64,
    /// The tile that the last word reaches into.
    pub east: Slot,
}

/// Holds every tile twice. A pass reads the current side and writes the other; when it is
/// complete the sides swap. Rows that a pass leaves out are equal on both.
///
/// Work is carried out in the order in which it is given, but perhaps after the call has returned.
pub trait Store {
    fn properties(&self) -> Properties;

    /// Makes room for slots up to `slots`, and at most `limit`, all dead. Returns how many there
    /// are now, which is fewer if memory ran out.
    async fn reserve(&mut self, slots: usize, limit: usize) -> Result<usize>;

    /// Growing holds this much twice for a moment.
    fn bytes_copied_to_grow(&self) -> u64 {
        0
    }

    /// The rule has as many planes as the last. The stride may change.
    fn set_rule(&mut self, rule: &SquareRule);

    /// Looks for better circuits for the rule, without waiting for them. Returns whether it has
    /// taken new ones, with which the stride may change.
    fn improve_circuits(&mut self) -> bool {
        false
    }

    /// The generations that the next pass takes when `remaining` are left.
    fn stride_for(&self, remaining: u64) -> u64;

    /// Compiles whatever passes of this stride need, from this generation on.
    async fn warm_up(&mut self, _tiles: &Directory, _generation: u64, _stride: u64) -> Result<()> {
        Ok(())
    }

    /// Goes to the hardware and back with no work, so that the trip can be timed.
    fn ping(&mut self) -> Pending<()> {
        ready(())
    }

    /// Announces the jobs of all batches from now on. There is at least one.
    fn set_jobs(&mut self, tiles: &Directory, jobs: &[Job]);

    fn step(&mut self, tiles: &Directory, batch: Batch) -> Pending<Findings>;

    fn swap_sides(&mut self);

    /// Sets the cells of one bitmap per slot to `ink`, in one plane of both sides.
    fn paint(&mut self, slots: &[Slot], plane: usize, bitmaps: &[u64], ink: Ink) -> Pending<()>;

    /// Overwrites the soup's area in these tiles, in one plane of both sides. The slots are in order.
    fn fill(&mut self, tiles: &Directory, slots: &[Slot], plane: usize, soup: &Soup) -> Pending<()>;

    /// Gives one bitmap per slot.
    fn read(&mut self, slots: &[Slot], reading: Reading) -> Pending<Vec<u64>>;

    fn census(&mut self, tiles: &Directory, slots: &[Slot]) -> Pending<Vec<TileCensus>>;

    fn digest(&mut self, tiles: &Directory, parts: &[DigestPart]) -> Pending<u64>;

    /// Counts the cells of these tiles in each sample of `frame`, without reading them out. Gives
    /// `None` if that is no quicker at the frame's level.
    fn count_samples(
        &mut self,
        _tiles: &Directory,
        _slots: &[Slot],
        _frame: Frame,
        _layer: Layer,
    ) -> Option<Pending<Vec<u32>>> {
        None
    }
}
