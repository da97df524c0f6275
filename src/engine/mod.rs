//! The engines that hold and step cells, behind one interface.
//!
//! May import `grid`, `rule` and `gpu`. Knows nothing of files, colours, winit or egui.

mod backend;
mod checkpoint;
pub(crate) mod cpu;
pub(crate) mod gpu;
mod reference;
#[cfg(test)]
mod tests;
mod tiled;
mod universe;

use std::time::Duration;

pub use backend::Backend;
pub(crate) use backend::{EngineKind, processor_name};
pub(crate) use checkpoint::{Cadence, Checkpoint, MAX_CHECKPOINT_BYTES};
pub use universe::Universe;

use crate::error::{Result, Watch};
use crate::grid::{Cells, Frame, Picture, Point, Rect, Soup};
use crate::rule::Rule;

/// How many cells are alive, and where.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// The number of cells in any state but 0.
    pub population: u64,
    /// The smallest rectangle around them, or `None` if there are none.
    pub bounds: Option<Rect>,
}

impl Census {
    fn merge(self, other: Self) -> Self {
        let bounds = self.bounds.into_iter().chain(other.bounds).reduce(Rect::union);
        Self { population: self.population + other.population, bounds }
    }
}

/// What painting does to a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ink {
    /// Gives it the state that it has among the cells painted.
    Live,
    Dead,
}

/// What a picture shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Layer {
    Cells,
    /// The cells that differ one [`stride`](Engine::stride) apart, which settled ones do not.
    Activity,
}

/// Running totals of finished work.
#[derive(Clone, Copy, Debug, Default)]
struct Progress {
    generation: u64,
    /// Cell updates really computed: sleeping and empty regions do not count.
    updates: u128,
}

/// Between calls an engine shows one whole generation, whatever it has begun of the next.
trait Engine: Send {
    /// The rule has as many planes as the last, and every state that a cell is in.
    fn set_rule(&mut self, rule: &Rule) -> Result<()>;

    /// Does ahead of time what the first `advance` by `generations` would spend on compiling.
    fn warm_up(&mut self, _generation: u64, _generations: u64) -> Result<()> {
        Ok(())
    }

    /// Stepping is cheapest in multiples of this many generations.
    fn stride(&self) -> u64 {
        1
    }

    /// Steps toward generation `goal` for about `budget`. A huge grid may need several calls to
    /// finish one generation. `progress` stays true if this fails.
    fn advance(&mut self, progress: &mut Progress, goal: u64, budget: Duration) -> Result<()>;

    /// Sets `cells`, which lie inside the universe, to `ink`.
    fn paint(&mut self, cells: &Cells, ink: Ink) -> Result<()>;

    /// Overwrites the soup's area, which lies inside the universe.
    fn fill(&mut self, soup: &Soup, watch: Watch) -> Result<()>;

    /// A hint that `area` is about to be filled, so that memory is claimed in one go.
    fn expect(&mut self, _area: Rect) -> Result<()> {
        Ok(())
    }

    fn read(&mut self, area: Rect) -> Result<Cells>;

    /// Areas that hold all live cells between them, from top to bottom, and share no row.
    fn strips(&self) -> Vec<Rect>;

    /// About the bytes that all cells take once they are read.
    fn packed_size(&self) -> u64;

    fn census(&mut self) -> Result<Census>;

    /// Finds out what has not settled, which a picture of the activity then shows.
    fn look_ahead(&mut self, generation: u64) -> Result<()>;

    /// Counts the cells in any state but 0.
    fn picture(&mut self, frame: Frame, layer: Layer) -> Result<Picture>;

    /// Some cells that have not settled: the next lot in reading order after the one at `after`,
    /// starting over at the end.
    fn next_activity(&mut self, generation: u64, after: Option<Point>) -> Result<Option<Rect>>;
}
