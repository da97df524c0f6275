//! Steps one soup until it is proved to have settled: until it is all objects, of which no two will ever meet.

use std::ops::Range;

use lifescope_core::error::Result;
use lifescope_core::grid::{SmallBitmaps, Topology};
use lifescope_core::text::common_period;
use lifescope_engine::cpu::{SmallKernel, SmallPlane};

use super::growth::growth_codes;
use crate::census::{AshSorter, CensusOptions, Inventory, LooseCells, Stepper, stepped_bitmaps, take_census};

/// The population is looked at this often. Nearly every period in a soup divides it.
pub(super) const REVIEW: u64 = 120;

/// A soup that is still changing is examined for endless growth in these generations. The first is about when
/// apgsearch does so, which makes the counts of a switch engine's trail comparable.
const GROWTH_CHECKS: [u64; 2] = [300 * REVIEW, 600 * REVIEW];

// A soup is given up at either of these.
const MAX_GENERATION: u64 = 1000 * REVIEW;
const MAX_POPULATION: u64 = 1 << 17;

const LONGEST_PERIOD: u64 = 256;

/// One soup can take many seconds, so this is called now and then. It ends the work by failing.
pub(super) type KeepGoing<'a> = &'a mut dyn FnMut() -> Result<()>;

pub(super) enum Ending {
    /// The objects are in the settler's sorter, unless there is an inventory.
    Settled {
        inventory: Option<Box<Inventory>>,
        period: u64,
        latest_onset: u64,
    },
    /// Beside the objects, there are engines with these codes.
    Growing {
        inventory: Box<Inventory>,
        engines: Vec<String>,
    },
    Unsettled,
}

/// What a look at a soup has shown.
enum Finding {
    Ended(Ending),
    /// There is no use in looking again before this generation.
    Busy {
        until: u64,
    },
}

pub(super) struct Settler<'a> {
    stepper: &'a Stepper,
    plane: SmallPlane,
    pub sorter: AshSorter<'a>,
    /// The soup goes in here. The settler changes it.
    pub cells: SmallBitmaps,
    /// These are the populations at the reviews so far.
    populations: Vec<u64>,
}

impl<'a> Settler<'a> {
    pub fn new(stepper: &'a Stepper, kernel: &SmallKernel) -> Self {
        Self {
            stepper,
            plane: SmallPlane::new(kernel),
            sorter: AshSorter::new(stepper),
            cells: SmallBitmaps::default(),
            populations: Vec::new(),
        }
    }

    /// Takes over a soup that another engine thinks has settled in this generation, which is before any check for growth.
    pub fn finish(&mut self, generation: u64, keep_going: KeepGoing) -> Result<Ending> {
        self.populations.clear();
        let not_before = match self.sort_quickly(generation) {
            Some(Finding::Ended(ending)) => return Ok(ending),
            Some(Finding::Busy { until }) => until,
            None => 0,
        };
        self.settle(generation, not_before, keep_going)
    }

    /// Steps a soup from `first`. It cannot have settled `not_before`.
    pub fn settle(&mut self, first: u64, mut not_before: u64, keep_going: KeepGoing) -> Result<Ending> {
        self.plane.load(&self.cells, first);
        self.populations.clear();
        loop {
            self.plane.advance_toward((self.plane.generation() + 1).next_multiple_of(REVIEW));
            let generation = self.plane.generation();
            let is_review = generation.is_multiple_of(REVIEW);
            if is_review {
                keep_going()?;
                let population = self.plane.population();
                if population > MAX_POPULATION || generation >= MAX_GENERATION {
                    return Ok(Ending::Unsettled);
                }
                self.populations.push(population);
            }
            let seems_settled = || self.plane.is_asleep() || (is_review && has_begun_to_repeat(&self.populations));
            if GROWTH_CHECKS.contains(&generation) || (generation >= not_before && seems_settled()) {
                self.plane.copy_to(&mut self.cells);
                match self.sort_quickly(generation).map_or_else(|| self.sort_thoroughly(generation, keep_going), Ok)? {
                    Finding::Ended(ending) => return Ok(ending),
                    Finding::Busy { until } => not_before = until,
                }
            }
        }
    }

    /// Steps the cells from generation 0 to `generation`.
    pub fn skip_to(&mut self, generation: u64) {
        self.plane.load(&self.cells, 0);
        self.plane.advance_to(generation);
        self.plane.copy_to(&mut self.cells);
    }

    /// Returns the population of the cells, which are in generation `first`, in each of `count` generations.
    pub fn count_each_generation(&mut self, first: u64, count: u64) -> Vec<u64> {
        let mut populations = vec![0; count as usize];
        // The plane steps a pass at a time, so it takes a run for each generation of a pass.
        for offset in 0..SmallPlane::PASS {
            self.plane.load(&stepped_bitmaps(&self.cells, self.stepper, first, offset), first + offset);
            for population in populations.iter_mut().skip(offset as usize).step_by(SmallPlane::PASS as usize) {
                *population = self.plane.population();
                self.plane.advance_toward(self.plane.generation() + SmallPlane::PASS);
            }
        }
        populations
    }

    /// Returns `None` unless all cells are in small objects with short periods.
    fn sort_quickly(&mut self, generation: u64) -> Option<Finding> {
        if !self.sorter.sort(&self.cells, generation) {
            return None;
        }
        Some(busy_with(self.sorter.encounters(), generation).unwrap_or_else(|| {
            let period = common_period(self.sorter.periods());
            Finding::Ended(Ending::Settled { inventory: None, period, latest_onset: self.latest_onset(generation) })
        }))
    }

    fn sort_thoroughly(&mut self, generation: u64, keep_going: KeepGoing) -> Result<Finding> {
        let mut field = LooseCells { cells: self.cells.to_bits(), topology: Topology::OPEN, generation };
        let options = CensusOptions { places: 1, longest_period: LONGEST_PERIOD, ..CensusOptions::default() };
        let inventory = Box::new(take_census(&mut field, self.stepper, options, &mut |_| keep_going())?);
        if inventory.is_settled() {
            let encounters = busy_with(inventory.encounters(self.stepper.linking_distance()), generation);
            let period = inventory.period();
            let latest_onset = self.latest_onset(generation);
            let settled = Ending::Settled { inventory: Some(inventory), period, latest_onset };
            return Ok(encounters.unwrap_or(Finding::Ended(settled)));
        }
        if GROWTH_CHECKS.contains(&generation) {
            let engines = growth_codes(&field, &inventory.unsettled, |cells, generations| {
                self.cells = cells;
                self.count_each_generation(field.generation, generations)
            });
            if let Some(engines) = engines {
                return Ok(Finding::Ended(Ending::Growing { inventory, engines }));
            }
            self.plane.load(&SmallBitmaps::of_bits(&field.cells), generation);
        }
        Ok(Finding::Busy { until: generation + generation / 4 })
    }

    /// Returns a generation by which a soup that has settled had done so. It may have been stepped much further, only
    /// to see two spaceships miss each other.
    fn latest_onset(&self, generation: u64) -> u64 {
        /// So many equal populations are no accident.
        const CONVINCING: u64 = 4;
        let last = self.populations.last();
        let equal = self.populations.iter().rev().take_while(|&population| Some(population) == last).count() as u64;
        let is_still_equal = || Some(&self.plane.population()) == last;
        if equal > CONVINCING && is_still_equal() { generation - (equal - CONVINCING) * REVIEW } else { generation }
    }
}

/// The soup has to be stepped through the first of these `encounters`, unless that is beyond the last generation.
fn busy_with(encounters: impl Iterator<Item = Range<u64>>, generation: u64) -> Option<Finding> {
    let ends = encounters.map(|encounter| generation.saturating_add(encounter.end));
    ends.min().filter(|&end| end < MAX_GENERATION / 2).map(|until| Finding::Busy { until })
}

/// Tells whether the last few populations have been periodic, with a short period.
fn has_begun_to_repeat(populations: &[u64]) -> bool {
    const MOST_REVIEWS_IN_A_PERIOD: usize = 32;
    (1..=MOST_REVIEWS_IN_A_PERIOD.min(populations.len() / 3)).any(|period| {
        let latest = populations.iter().rev();
        latest.clone().zip(latest.skip(period)).take(2 * period).all(|(later, earlier)| later == earlier)
    })
}
