//! Takes the census of a universe's objects.

use crate::census::{CensusOptions, Field, Inventory, Stepper, name_of, take_census};
use crate::engine::Universe;
use crate::error::{Result, Watch};
use crate::grid::{Bits, Point, Rect, Topology};

/// A pattern has settled once its population repeats, when a last object may still be taking shape. If a census finds
/// unsettled cells there, it is taken again this many generations on.
pub(crate) const TIME_TO_TAKE_SHAPE: u64 = 120;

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
pub(super) fn objects_within(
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

/// An object that the user points at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Label {
    /// This is its common name, or else its code.
    pub text: String,
    pub bounds: Rect,
}

/// Names the object at or beside `cell`, if there is one. It is quick, and so misses large objects and long periods.
pub(crate) fn label_at(universe: &mut Universe, cell: Point) -> Result<Option<Label>> {
    const LONGEST_PERIOD: u64 = 32;
    const SURROUNDINGS: i64 = 40;
    if universe.rule().as_square().is_none_or(|rule| rule.states() > 2) {
        return Ok(None);
    }
    let area = Rect::spanning(cell, cell).grown(SURROUNDINGS);
    let inventory = objects_within(universe, area, LONGEST_PERIOD, &mut |_| Ok(()))?;
    let places = inventory.kinds().into_iter().flat_map(|kind| kind.places.iter().map(move |&bounds| (kind, bounds)));
    let near = places.filter(|(_, bounds)| bounds.grown(1).contains(cell));
    let nearest = near.min_by_key(|(_, bounds)| (!bounds.contains(cell), bounds.area()));
    Ok(nearest.map(|(kind, bounds)| Label {
        text: name_of(&kind.apgcode, universe.rule()).unwrap_or(&kind.apgcode).into(),
        bounds,
    }))
}
