//! Many grids of one size, which are stepped together and go in and out as a byte for each cell.

use lifescope_core::error::{Error, Result, invalid};
use lifescope_core::grid::{Edges, Topology};
use lifescope_core::memory::Reservation;
use lifescope_core::rule::Rule;
use lifescope_core::text::grouped;
use lifescope_engine::{Backend, BatchOutput, Frames, Grids, step_batch};

use crate::{Context, EngineChoice};

/// The size, the edges and the rules of many grids that are stepped together.
///
/// Its methods take the cells as one byte each: row after row, and grid after grid. Any number of grids may be given,
/// unless each has its own rule.
#[derive(Clone, Debug, PartialEq)]
pub struct Batch {
    topology: Topology,
    rules: Vec<Rule>,
    /// Whether each grid has its own rule, even if there is only one.
    has_own_rules: bool,
    generation: u64,
}

impl Batch {
    /// No side may be shorter than this.
    pub const LEAST_SIDE: usize = 3;

    /// Describes grids under Life. The edges wrap, or are dead.
    pub fn new(width: usize, height: usize, edges: Edges) -> Result<Self> {
        if !matches!(edges, Edges::Wrap | Edges::Dead) {
            return Err(invalid!("the edges of a batch's grids must wrap or be dead"));
        }
        if width.min(height) < Self::LEAST_SIDE || width.checked_mul(height).is_none() {
            return Err(invalid!(
                "a batch's grids cannot be {width}x{height}: each side must be at least {}",
                Self::LEAST_SIDE
            ));
        }
        let topology = Topology::new(width as u64, height as u64, edges)?;
        Ok(Self { topology, rules: vec![Rule::LIFE], has_own_rules: false, generation: 0 })
    }

    /// Gives all grids this rule.
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rules: vec![rule], has_own_rules: false, ..self }
    }

    /// Gives each grid its own rule. That is far quicker if all are Life-like.
    #[must_use]
    pub fn with_rules(self, rules: Vec<Rule>) -> Self {
        Self { rules, has_own_rules: true, ..self }
    }

    /// Says which generation the cells are in. That matters only under a rule whose background flashes.
    #[must_use]
    pub fn starting_at(self, generation: u64) -> Self {
        Self { generation, ..self }
    }

    /// Returns the grids so many generations later.
    pub fn step(&self, context: &Context, cells: &[u8], generations: u64) -> Result<Vec<u8>> {
        let frames = Frames { first: generations, interval: 0, count: 1 };
        self.collect(context, cells, frames, self.cells_in_a_grid(), |cells| BatchOutput::Cells(cells))
    }

    /// Does the same into `output`, which is as long as `cells`.
    pub fn step_into(&self, context: &Context, cells: &[u8], generations: u64, output: &mut [u8]) -> Result<()> {
        self.fill(context, cells, Frames { first: generations, interval: 0, count: 1 }, output)
    }

    /// Returns all grids as they are given, then all of them `every` generations later, and so on up to `generations`.
    pub fn trajectory(&self, context: &Context, cells: &[u8], generations: u64, every: u64) -> Result<Vec<u8>> {
        let frames = frames_of(generations, every)?;
        self.collect(context, cells, frames, self.cells_in_a_grid(), |cells| BatchOutput::Cells(cells))
    }

    /// Does the same into `output`, which is `generations / every + 1` times as long as `cells`.
    pub fn trajectory_into(
        &self,
        context: &Context,
        cells: &[u8],
        generations: u64,
        every: u64,
        output: &mut [u8],
    ) -> Result<()> {
        self.fill(context, cells, frames_of(generations, every)?, output)
    }

    /// Returns only the population of each grid that a [trajectory](Self::trajectory) would have.
    pub fn populations(&self, context: &Context, cells: &[u8], generations: u64, every: u64) -> Result<Vec<u64>> {
        self.collect(context, cells, frames_of(generations, every)?, 1, |populations| {
            BatchOutput::Populations(populations)
        })
    }

    /// Fails, with the number of grids that would fit, if a result of this size exceeds the memory budget. That is for
    /// a caller who makes room for the result.
    pub fn check_room(context: &Context, grids: usize, bytes_per_grid: u64) -> Result<()> {
        reserve(context, grids, bytes_per_grid, 0).map(drop)
    }

    fn cells_in_a_grid(&self) -> usize {
        self.topology.extent().area() as usize
    }

    /// A grid takes so many `items` of the result in each frame.
    fn collect<T: Clone + Default>(
        &self,
        context: &Context,
        cells: &[u8],
        frames: Frames,
        items: usize,
        output: fn(&mut [T]) -> BatchOutput,
    ) -> Result<Vec<T>> {
        let grids = self.count_grids(cells)?;
        let bytes_per_grid = (frames.count as u64).saturating_mul((items * size_of::<T>()) as u64);
        let _memory = reserve(context, grids, bytes_per_grid, overhead_of(frames, context))?;
        let mut result = vec![T::default(); frames.count * grids * items];
        self.run(context, cells, frames, &mut result, output)?;
        Ok(result)
    }

    fn fill(&self, context: &Context, cells: &[u8], frames: Frames, output: &mut [u8]) -> Result<()> {
        self.count_grids(cells)?;
        if cells.len().checked_mul(frames.count) != Some(output.len()) {
            return Err(invalid!(
                "the output has {} cells, and not {} times {}",
                output.len(),
                frames.count,
                cells.len()
            ));
        }
        let _memory = context.cpu().memory().buffer_of(overhead_of(frames, context), "the frames of the batch")?;
        self.run(context, cells, frames, output, |cells| BatchOutput::Cells(cells))
    }

    fn count_grids(&self, cells: &[u8]) -> Result<usize> {
        let size = self.cells_in_a_grid();
        let grids = cells.len() / size;
        if grids * size != cells.len() {
            return Err(invalid!("{} cells are no whole number of grids of {size}", cells.len()));
        }
        if self.has_own_rules && self.rules.len() != grids {
            return Err(invalid!("there are {grids} grids and {} rules", self.rules.len()));
        }
        Ok(grids)
    }

    fn check_states(&self, cells: &[u8]) -> Result<()> {
        let size = self.cells_in_a_grid();
        let under_one_rule = cells.len() / self.rules.len();
        for (index, (cells, rule)) in cells.chunks(under_one_rule).zip(&self.rules).enumerate() {
            let is_foreign = |state: u8| u16::from(state) >= rule.states();
            // Finding the highest takes vector instructions, and searching does not.
            if is_foreign(cells.iter().copied().fold(0, u8::max))
                && let Some(found) = cells.iter().position(|&state| is_foreign(state))
            {
                let cell = index * under_one_rule + found;
                let width = self.topology.extent().width() as usize;
                let (grid, y, x) = (cell / size, cell % size / width, cell % width);
                return Err(invalid!(
                    "grid {grid} has state {} in row {y} and column {x}, which the rule {rule} lacks",
                    cells[found]
                ));
            }
        }
        Ok(())
    }

    fn run<T>(
        &self,
        context: &Context,
        cells: &[u8],
        frames: Frames,
        result: &mut [T],
        output: fn(&mut [T]) -> BatchOutput,
    ) -> Result<()> {
        if cells.is_empty() {
            return Ok(());
        }
        self.check_states(cells)?;
        let grids = Grids { topology: self.topology, rules: &self.rules, generation: self.generation };
        let mut run_on = |backend: &Backend| {
            step_batch(backend, grids, cells, frames, output(result), &mut |share| context.progress().report(share))
        };
        let backend = context.batch_backend(cells.len() as u128, frames)?;
        match run_on(&backend) {
            // The input is still there, so nothing is lost with a card that the user did not ask for.
            Err(Error::Gpu(_))
                if context.options().engine == EngineChoice::Auto && !context.options().names_a_gpu() =>
            {
                run_on(context.cpu())
            }
            outcome => outcome,
        }
    }
}

fn reserve(context: &Context, grids: usize, bytes_per_grid: u64, overhead: u64) -> Result<Reservation> {
    let mut memory = context.cpu().memory().buffer();
    let bytes = bytes_per_grid.saturating_mul(grids as u64).saturating_add(overhead);
    memory.resize_for(bytes, "the result of the batch").map_err(|error| {
        let fitting = memory.room().saturating_sub(overhead) / bytes_per_grid.max(1);
        Error::TooLarge(format!("{error}. There is room for {} of its {} grids.", grouped(fitting), grouped(grids)))
    })?;
    Ok(memory)
}

fn frames_of(generations: u64, every: u64) -> Result<Frames> {
    let later =
        generations.checked_div(every).ok_or_else(|| invalid!("there cannot be a frame every 0 generations"))?;
    Ok(Frames { first: 0, interval: every, count: usize::try_from(later).unwrap_or(usize::MAX).saturating_add(1) })
}

/// Each thread keeps track of where its part of each frame goes.
fn overhead_of(frames: Frames, context: &Context) -> u64 {
    (frames.count as u64).saturating_mul(size_of::<BatchOutput>() as u64 * (context.threads().get() as u64 + 1))
}
