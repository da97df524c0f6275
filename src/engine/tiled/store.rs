//! What the CPU and the GPU each provide to the tiled engine.

use std::ops::Range;

use super::{Bands, Change, Directory, Slot, TILE_HEIGHT, TileCensus};
use crate::engine::{Ink, Layer};
use crate::error::Result;
use crate::grid::{Soup, Tally};
use crate::rule::Rule;

/// The fixed properties of a store.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    /// A multiple of 8.
    pub tile_width: i64,
    /// Generations in a full pass. Even, and as a rule a multiple of 6, so that periods 2 and 3
    /// look unchanged.
    pub stride: u64,
    /// How far, in cells, one spreading of wakefulness goes: a multiple of `stride` and of 8, and
    /// less than half a tile.
    pub reach: i64,
    /// The cell updates below which a round is not worth what it costs to start one.
    pub worthwhile_round: u64,
    /// The fewest jobs that keep the hardware busy.
    pub parallel_jobs: usize,
    /// The bits of a state, each of which is stored like a grid of its own.
    pub planes: usize,
    /// Both sides together.
    pub bytes_per_tile: u64,
    pub max_slots: usize,
}

impl Shape {
    pub fn words_per_row(&self) -> usize {
        (self.tile_width as usize).div_ceil(64)
    }

    /// The length of a tile as a plain bitmap.
    pub fn words_per_tile(&self) -> usize {
        self.words_per_row() * TILE_HEIGHT as usize
    }
}

/// Rows of one tile to step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Job {
    pub slot: Slot,
    pub bands: Bands,
}

/// What the last pass did to the rows of a job.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Outcome {
    pub change: Change,
    pub occupied: Bands,
}

/// A share of a round, small enough to finish in a time slice.
pub(crate) struct Batch<'a> {
    /// All jobs of the round, in order of slot.
    pub jobs: &'a [Job],
    /// Those to do now. A pass is complete when the last job is done.
    pub range: Range<usize>,
    /// More than one only if `range` is all of them.
    pub passes: u64,
    /// That of the current side.
    pub generation: u64,
    /// Generations per pass.
    pub stride: u64,
    /// Whether [`Store::outcomes`] will be asked about the last of these passes.
    pub watched: bool,
}

/// Which bit to read of each cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reading {
    /// Activity is where the two sides differ.
    Layer(Layer),
    Plane(usize),
}

/// Holds every tile twice. A pass reads the current side and writes the other; when it is
/// complete the sides swap. Rows that a pass leaves out are equal on both.
pub(crate) trait Store: Send {
    fn shape(&self) -> Shape;

    /// Makes room for slots up to `slots`, and at most `limit`, all dead. Returns how many there
    /// are now, which is fewer if memory ran out.
    fn reserve(&mut self, slots: usize, limit: usize) -> Result<usize>;

    /// The rule has as many planes as the last. The shape's stride may change.
    fn set_rule(&mut self, rule: &Rule) -> Result<()>;

    /// The generations that the next pass takes when `remaining` are left.
    fn stride_for(&self, remaining: u64) -> u64;

    /// Compiles whatever passes of this stride need, from this generation.
    fn warm_up(&mut self, _tiles: &Directory, _generation: u64, _stride: u64) -> Result<()> {
        Ok(())
    }

    /// Announces the jobs of a round, of which there is at least one.
    fn begin(&mut self, tiles: &Directory, jobs: &[Job]) -> Result<()>;

    /// Starts a batch. It may still be running on return.
    fn step(&mut self, tiles: &Directory, batch: Batch) -> Result<()>;

    fn swap_sides(&mut self);

    /// Waits for the batches started.
    fn wait(&mut self) -> Result<()> {
        Ok(())
    }

    /// Waits, and reports on the last pass, job by job.
    fn outcomes(&mut self) -> Result<Vec<Outcome>>;

    /// Sets the cells of one bitmap per slot to `ink`, in one plane of both sides.
    fn paint(&mut self, slots: &[Slot], plane: usize, bitmaps: &[u64], ink: Ink) -> Result<()>;

    /// Overwrites the soup's area in these tiles, in one plane of both sides. The slots are in order.
    fn fill(&mut self, tiles: &Directory, slots: &[Slot], plane: usize, soup: &Soup) -> Result<()>;

    /// One bitmap per slot.
    fn read(&mut self, slots: &[Slot], reading: Reading) -> Result<Vec<u64>>;

    fn census(&mut self, slots: &[Slot]) -> Result<Vec<TileCensus>>;

    /// Counts these tiles into `tally` without reading them out. Returns false, having done
    /// nothing, if that is no quicker at the tally's level.
    fn count_in_place(
        &mut self,
        _tiles: &Directory,
        _slots: &[Slot],
        _layer: Layer,
        _tally: &mut Tally,
    ) -> Result<bool> {
        Ok(false)
    }
}
