//! Proves that a pattern on the open plane is only objects, of which no two will ever meet.

use std::ops::Range;

use lifescope_core::error::{ProgressFn, Result};
use lifescope_core::grid::{Rect, Topology, Trajectory};
use lifescope_engine::Universe;

use super::live_cells::wall_areas;
use super::objects::objects_within;
use crate::census::{CensusOptions, Inventory, Stepper};

/// The objects are stepped through their common period, if that is no longer than this.
const MAX_COMMON_PERIOD: u64 = 1 << 16;

pub(super) enum Dispersal {
    /// Not all of it is objects, or all of it is one spaceship.
    Unproved,
    /// Nothing travels, so the cells themselves repeat, if later than their number does.
    AtRest,
    /// Until these generations from now, every object goes its own way. Then two may meet.
    Until(Range<u64>),
    /// From now on, the population goes through these numbers again and again.
    Proved(Vec<u128>),
}

pub(super) fn dispersal_of(universe: &mut Universe, longest_period: u64, on_progress: ProgressFn) -> Result<Dispersal> {
    let Some(stepper) = Stepper::new(universe.rule()).ok().filter(|_| universe.topology() == Topology::OPEN) else {
        return Ok(Dispersal::Unproved);
    };
    let options = CensusOptions { longest_period, keeps_sweeps: true, ..CensusOptions::default() };
    let mut inventory = objects_within(universe, Rect::EVERYTHING, options, on_progress)?;
    if inventory.is_settled() && inventory.spaceships.is_empty() {
        return Ok(Dispersal::AtRest);
    }
    let mut resting = inventory.resting_sweeps.take().unwrap_or_default();
    resting.extend(wall_areas(universe)?.0);
    let flies_as_one = resting.is_empty() && inventory.spaceships_keep_formation();
    if !inventory.is_settled() || flies_as_one || inventory.period() > MAX_COMMON_PERIOD {
        return Ok(Dispersal::Unproved);
    }
    match first_encounter(&inventory, &resting, stepper.linking_distance()) {
        Some(encounter) => Ok(Dispersal::Until(encounter)),
        None => step_through_a_period(universe, &inventory, on_progress),
    }
}

fn first_encounter(inventory: &Inventory, resting: &[Rect], distance: i64) -> Option<Range<u64>> {
    let all_resting = resting.iter().copied().reduce(Rect::union).map(Trajectory::at_rest);
    let encounters = inventory.spaceships.iter().enumerate().flat_map(|(index, ship)| {
        // Most spaceships have left the ash, and need not be tried against each of its objects.
        let is_near_ash = all_resting.is_some_and(|all| ship.encounter(&all, distance).is_some());
        let obstacles = if is_near_ash { resting } else { &[] }.iter().copied().map(Trajectory::at_rest);
        let others = inventory.spaceships[..index].iter().copied().chain(obstacles);
        others.filter_map(move |other| ship.encounter(&other, distance))
    });
    encounters.min_by_key(|encounter| encounter.start)
}

/// The census tries close neighbours together for only a few generations. So the objects must still be the same after
/// they have been through every combination of their phases.
fn step_through_a_period(universe: &mut Universe, inventory: &Inventory, on_progress: ProgressFn) -> Result<Dispersal> {
    let mut copy = universe.copied(on_progress)?;
    let mut populations = Vec::new();
    for _ in 0..inventory.period() {
        populations.push(copy.census()?.population);
        copy.advance_with_progress(1, on_progress)?;
    }
    let options = CensusOptions { longest_period: inventory.longest_period, ..CensusOptions::default() };
    let later = objects_within(&mut copy, Rect::EVERYTHING, options, on_progress)?;
    let counts = |inventory: &Inventory| {
        Vec::from_iter(inventory.kinds().into_iter().map(|kind| (kind.apgcode.clone(), kind.count)))
    };
    if !later.is_settled() || counts(&later) != counts(inventory) {
        return Ok(Dispersal::Unproved);
    }
    let repeats_after = |&period: &usize| populations.chunks(period).all(|part| part == &populations[..period]);
    let period = (1..=populations.len()).find(repeats_after).unwrap_or(populations.len());
    populations.truncate(period);
    Ok(Dispersal::Proved(populations))
}
