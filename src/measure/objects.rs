//! Takes the census of a universe's objects.

use crate::census::{CensusOptions, Field, Inventory, Stepper, take_census};
use crate::engine::Universe;
use crate::error::{Result, Watch};
use crate::grid::{Bits, Rect, Topology};

/// The part of a universe that lies in an area.
struct Within<'a> {
    universe: &'a mut Universe,
    area: Rect,
}

impl Field for Within<'_> {
    fn topology(&self) -> Topology {
        self.universe.topology()
    }

    fn generation(&self) -> u64 {
        self.universe.generation()
    }

    fn strips(&self) -> Result<Vec<Rect>> {
        if self.area == Rect::EVERYTHING { self.universe.strip_areas() } else { Ok(vec![self.area]) }
    }

    fn read(&mut self, area: Rect) -> Result<Bits> {
        Ok(self.universe.read(area)?.into_positions())
    }
}

/// Lists the objects that begin in `area`, with periods of up to `longest_period`. It fails if the rule has no census.
pub(crate) fn objects_within(
    universe: &mut Universe,
    area: Rect,
    longest_period: u64,
    watch: Watch,
) -> Result<Inventory> {
    let stepper = Stepper::new(universe.rule())?;
    let threads = universe.backend().cpu_options().threads.get();
    let options = CensusOptions { threads, longest_period, ..CensusOptions::default() };
    take_census(&mut Within { universe, area }, &stepper, options, watch)
}

/// Lists all objects.
pub(crate) fn objects_of(universe: &mut Universe, watch: Watch) -> Result<Inventory> {
    objects_within(universe, Rect::EVERYTHING, u64::MAX, watch)
}
