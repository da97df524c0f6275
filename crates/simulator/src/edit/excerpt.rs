//! Steps a part of the cells apart from the universe, such as a selection or a paste.

use std::num::NonZeroUsize;

use lifescope_core::error::Result;
use lifescope_core::grid::{CellData, Rect, Topology};
use lifescope_engine::Universe;

/// Returns the generations by which a part is stepped. A flashing background takes two to be as it was.
pub(super) fn beat_of(universe: &Universe) -> u64 {
    1 + u64::from(universe.rule().alternates())
}

/// Returns what `contents` become in one beat, alone on the open plane and under the rule of `universe`.
pub(crate) fn stepped_alone(contents: &CellData, universe: &Universe) -> Result<CellData> {
    let mut alone = empty_like(universe, Topology::OPEN)?;
    alone.add(contents, &mut |_| Ok(()))?;
    alone.advance(beat_of(universe))?;
    alone.contents_within(Rect::EVERYTHING)
}

/// Makes an empty universe with the same rule and phase, which steps on the calling thread.
pub(crate) fn empty_like(universe: &Universe, topology: Topology) -> Result<Universe> {
    let backend = universe.backend().on_auto().with_threads(NonZeroUsize::MIN);
    let mut empty = Universe::new(&backend, topology, universe.rule())?;
    empty.set_generation(universe.phase());
    Ok(empty)
}
