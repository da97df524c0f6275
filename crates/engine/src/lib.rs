//! The engines that hold and step cells, behind one interface.

mod backend;
mod batch;
mod checkpoint;
pub mod cpu;
mod expansion;
pub mod gpu;
mod hashlife;

mod pending;
mod progress;
mod reference;
pub mod simulated_card;
mod small;
mod switching;
mod tiled;
mod universe;

use std::time::Duration;

pub use backend::{Backend, EngineKind};
pub use batch::{BatchOutput, Frames, Grids, step_batch};
pub use checkpoint::{Checkpoint, CheckpointSchedule};
use lifescope_core::error::{ProgressFn, Result};
use lifescope_core::grid::{CellData, Cells, Frame, Picture, Point, Rect, Soup, Strip};
use lifescope_core::rule::SquareRule;
pub use pending::{Pending, ready};
pub use progress::{Counters, Sample, Sampling, StepRequest};
pub use reference::Surroundings;
pub use universe::Universe;

/// Better circuits take seconds to find, so they are looked for once a rule has been stepped for this long.
const TIME_ON_PLAIN_CIRCUITS: Duration = Duration::from_millis(300);

/// How many cells are alive, and where.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// The number of cells in any state but 0.
    pub population: u128,
    /// The smallest rectangle around them, or `None` if there are none.
    pub bounds: Option<Rect>,
}

#[doc(hidden)]
impl Census {
    pub fn new(population: u128, bounds: Option<Rect>) -> Self {
        Self { population, bounds }
    }

    pub fn of(contents: &CellData) -> Self {
        Self::new(contents.population(), contents.bounds())
    }

    /// The census of both together, which have no cell in common.
    pub fn merge(self, other: Self) -> Self {
        let bounds = [self.bounds, other.bounds].into_iter().flatten().reduce(Rect::union);
        Self::new(self.population + other.population, bounds)
    }
}

/// What painting does to a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    /// Each cell gets the state that it has among the cells painted.
    Live,
    Dead,
}

/// What a picture shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layer {
    Cells,
    /// The cells that differ one [`stride`](Engine::stride) apart, which settled ones do not.
    Activity,
}

/// Holds cells and steps them. Whatever is read shows one whole generation, [`Counters::generation`],
/// however much of the next has been begun.
///
/// A method that may wait for the hardware is `async`. One that returns a [`Pending`] does not wait for it.
pub(crate) trait Engine {
    fn counters(&self) -> &Counters;

    fn counters_mut(&mut self) -> &mut Counters;

    /// The last rule was of the same family and had as many planes. This one has every state that a cell is in.
    fn set_rule(&mut self, rule: &SquareRule);

    /// Does ahead of time what the first `advance` by `generations` would spend on compiling.
    async fn warm_up(&mut self, _generations: u64) -> Result<()> {
        Ok(())
    }

    /// Stepping is cheapest in multiples of this many generations.
    fn stride(&self) -> u64 {
        1
    }

    /// Steps toward the goal, and may leave work in flight. A huge grid may need several calls to
    /// finish one generation. The progress stays true if this fails.
    async fn advance(&mut self, request: StepRequest) -> Result<()>;

    /// Waits for the work in flight.
    async fn finish(&mut self) -> Result<()> {
        Ok(())
    }

    /// Sets `cells`, which lie inside the universe, to `ink`.
    async fn paint(&mut self, cells: &Cells, ink: Ink) -> Result<()>;

    /// Overwrites the soup's area, which lies inside the universe.
    async fn fill(&mut self, soup: &Soup, on_progress: ProgressFn<'_>) -> Result<()>;

    /// A hint that `area` is about to be filled, so that memory is claimed in one go.
    async fn expect(&mut self, _area: Rect) -> Result<()> {
        Ok(())
    }

    async fn read(&mut self, area: Rect) -> Result<Cells>;

    /// Areas that hold all live cells between them, from top to bottom, and share no row. It fails if
    /// they are too many to read.
    fn strips(&self) -> Result<Vec<Strip>>;

    /// Does the same in any order, and cuts long rows into pieces if it can.
    fn pieces(&self) -> Result<Vec<Strip>> {
        self.strips()
    }

    /// About the bytes that all cells take once they are read.
    fn packed_size(&self) -> u64;

    fn census(&mut self) -> Pending<Census>;

    async fn digest(&mut self) -> Result<u64>;

    /// Asks for a picture. In one of the cells, all states but 0 count alike.
    async fn picture(&mut self, frame: Frame, layer: Layer) -> Result<Pending<Picture>>;

    /// Some cells that have not settled: the next lot in reading order after the one at `after`,
    /// starting over at the end.
    async fn next_activity(&mut self, after: Option<Point>) -> Result<Option<Rect>>;
}

/// One of the engines. It is an enum because a trait with `async` methods cannot be an object.
enum AnyEngine {
    Gpu(Box<tiled::Tiled<gpu::GpuStore>>),
    Cpu(Box<tiled::Tiled<cpu::CpuStore>>),
    Small(Box<small::Small>),
    HashLife(Box<hashlife::HashLife>),
    Reference(Box<reference::Reference>),
}

/// Evaluates an expression for whichever engine an [`AnyEngine`] holds.
macro_rules! with_engine {
    ($any:expr, $engine:ident => $expression:expr) => {
        match $any {
            $crate::AnyEngine::Gpu($engine) => $expression,
            $crate::AnyEngine::Cpu($engine) => $expression,
            $crate::AnyEngine::Small($engine) => $expression,
            $crate::AnyEngine::HashLife($engine) => $expression,
            $crate::AnyEngine::Reference($engine) => $expression,
        }
    };
}
use with_engine;
