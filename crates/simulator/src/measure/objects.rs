//! Takes the census of a universe's objects.

use lifescope_core::error::{ProgressFn, Result};
use lifescope_core::grid::{Bits, Point, Rect, Strip, Topology};
use lifescope_core::memory::MemoryBudget;
use lifescope_engine::Universe;

use super::live_cells::{live_cells, walls};
use crate::census::{CensusOptions, Field, Inventory, Stepper, name_of, take_census};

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

    fn strips(&self) -> Result<Vec<Strip>> {
        if self.area == Rect::EVERYTHING {
            self.universe.strip_areas()
        } else {
            Ok(vec![Strip { area: self.area, bytes: 0 }])
        }
    }

    fn read(&mut self, area: Rect) -> Result<Bits> {
        live_cells(self.universe, area)
    }

    fn read_walls(&mut self, area: Rect) -> Result<Bits> {
        walls(self.universe, area)
    }

    fn memory(&self) -> MemoryBudget {
        self.universe.backend().memory().clone()
    }
}

/// Lists the objects that begin in `area`. It fails if the rule has no census.
pub(super) fn objects_within(
    universe: &mut Universe,
    area: Rect,
    options: CensusOptions,
    on_progress: ProgressFn,
) -> Result<Inventory> {
    let stepper = Stepper::new(universe.rule())?;
    let threads = universe.backend().cpu_options().threads.get();
    take_census(&mut Within { universe, area }, &stepper, CensusOptions { threads, ..options }, on_progress)
}

pub(super) fn with_periods_up_to(longest_period: u64) -> CensusOptions {
    CensusOptions { longest_period, ..CensusOptions::default() }
}

/// Lists all objects.
pub(crate) fn objects_of(universe: &mut Universe, on_progress: ProgressFn) -> Result<Inventory> {
    objects_within(universe, Rect::EVERYTHING, CensusOptions::default(), on_progress)
}

/// What the user points at: an object, or a cell under a rule table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pointed {
    /// This is the object's common name or its code, or the line that decides the cell.
    pub text: String,
    pub bounds: Rect,
}

/// Names the object at or beside `cell`, if there is one. It is quick, and so misses large objects and long periods.
pub fn object_at(universe: &mut Universe, cell: Point) -> Result<Option<Pointed>> {
    const LONGEST_PERIOD: u64 = 32;
    const SURROUNDINGS: i64 = 40;
    if universe.rule().as_square().is_none_or(|rule| rule.states() > 2) && universe.rule().plain().is_none() {
        return Ok(None);
    }
    let area = Rect::spanning(cell, cell).grown(SURROUNDINGS);
    let inventory = objects_within(universe, area, with_periods_up_to(LONGEST_PERIOD), &mut |_| Ok(()))?;
    let places = inventory.kinds().into_iter().flat_map(|kind| kind.places.iter().map(move |&bounds| (kind, bounds)));
    let near = places.filter(|(_, bounds)| bounds.grown(1).contains(cell));
    let nearest = near.min_by_key(|(_, bounds)| (!bounds.contains(cell), bounds.area()));
    Ok(nearest.map(|(kind, bounds)| Pointed {
        text: name_of(&kind.apgcode, universe.rule()).unwrap_or(&kind.apgcode).into(),
        bounds,
    }))
}
