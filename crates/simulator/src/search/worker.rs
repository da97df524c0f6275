//! One thread's part of a search.

use std::cmp::Reverse;
use std::ops::Range;

use lifescope_core::error::Result;
use lifescope_core::grid::{Rect, SmallBitmaps, Topology};
use lifescope_core::platform::threads::yield_now;
use lifescope_core::sorting::sort_by_key;
use lifescope_engine::cpu::SmallKernel;
use lifescope_engine::gpu::HandedBack;
use lifescope_engine::{Backend, EngineKind, Universe};

use super::haul::SearchSpec;
use super::lifespans::{Candidate, lifespan};
use super::settling::{Ending, KeepGoing, REVIEW, Settler};
use super::tally::{Find, Lifespan, Tally};
use crate::census::{Inventory, KnownShape, Stepper};

pub(super) struct Worker<'a> {
    spec: &'a SearchSpec,
    backend: &'a Backend,
    settler: Settler<'a>,
    /// This is what the settler's sorter has found, by its numbers for the kinds.
    common: Vec<Find>,
    /// This holds everything else that has been found.
    others: Tally,
    /// These are the soups that have settled.
    settled: Vec<Candidate>,
}

impl<'a> Worker<'a> {
    pub fn new(spec: &'a SearchSpec, backend: &'a Backend, stepper: &'a Stepper, kernel: &SmallKernel) -> Self {
        let settler = Settler::new(stepper, kernel);
        Self { spec, backend, settler, common: Vec::new(), others: Tally::default(), settled: Vec::new() }
    }

    pub fn search(&mut self, soups: Range<u64>, keep_going: KeepGoing) -> Result<()> {
        for soup in soups {
            // These engines step each soup as a universe, which is slow but shares nothing with the search's own stepping.
            let is_universe = matches!(self.backend.kind(), EngineKind::HashLife | EngineKind::Reference);
            let generation = if is_universe { self.step_as_universe(soup).ok() } else { None };
            self.count_soup(soup, generation, keep_going)?;
        }
        Ok(())
    }

    pub fn finish(&mut self, soups: &[HandedBack], keep_going: KeepGoing) -> Result<()> {
        for HandedBack { soup, generation, cells } in soups {
            self.settler.cells.clone_from(cells);
            self.count_soup(*soup, Some(*generation).filter(|&generation| generation > 0), keep_going)?;
        }
        Ok(())
    }

    /// Returns what it has found since the last call. Lifespans that are less than `notable` may be left out.
    pub fn take_tally(&mut self, notable: u64) -> Tally {
        let mut tally = std::mem::take(&mut self.others);
        for (kind, find) in self.common.iter_mut().enumerate().filter(|(_, find)| find.count > 0) {
            let find = std::mem::take(find);
            tally.add_objects(self.settler.sorter.apgcode(kind), find.count, find.soups());
        }
        // The search tells only by when each soup had settled, so the likely ones are run again.
        self.settled.retain(|candidate| candidate.latest_onset >= notable);
        sort_by_key(&mut self.settled, |candidate| Reverse(candidate.latest_onset));
        for candidate in self.settled.drain(..) {
            if candidate.latest_onset < tally.notable_lifespan() {
                break;
            }
            let generations = lifespan(&mut self.settler, &self.spec.seed(candidate.soup).soup(), candidate);
            tally.add_lifespan(Lifespan { soup: candidate.soup, generations });
            yield_now();
        }
        tally
    }

    pub fn take_new_shapes(&mut self) -> Vec<KnownShape> {
        self.settler.sorter.take_new_shapes()
    }

    /// If there is a `generation`, the settler has the soup's cells in it.
    fn count_soup(&mut self, soup: u64, generation: Option<u64>, keep_going: KeepGoing) -> Result<()> {
        let ending = match generation {
            Some(generation) => self.settler.finish(generation, keep_going)?,
            None => {
                self.spec.make_soup(soup, &mut self.settler.cells);
                self.settler.settle(0, 0, keep_going)?
            }
        };
        match ending {
            Ending::Settled { inventory, period, latest_onset } => {
                match inventory {
                    Some(inventory) => self.count_inventory(soup, &inventory),
                    None => self.count_sorted(soup),
                }
                self.settled.push(Candidate { soup, latest_onset, period });
            }
            Ending::Growing { inventory, engines } => {
                self.count_inventory(soup, &inventory);
                for apgcode in engines {
                    self.others.add_objects(&apgcode, 1, &[soup]);
                }
            }
            Ending::Unsettled => self.others.unsettled.add(1, &[soup]),
        }
        keep_going()
    }

    /// Steps a soup until its population stays the same, gives it to the settler, and returns its generation.
    fn step_as_universe(&mut self, soup: u64) -> Result<u64> {
        const MOST_REVIEWS: u64 = 128;
        const LARGEST_POPULATION: u128 = 1 << 12;
        let mut universe = Universe::new(self.backend, Topology::OPEN, &self.spec.rule)?;
        universe.insert(&self.spec.seed(soup).soup().to_bits().into())?;
        let mut last_population = 0;
        for _ in 0..MOST_REVIEWS {
            universe.advance(REVIEW)?;
            let population = universe.census()?.population;
            if population == last_population || population > LARGEST_POPULATION {
                break;
            }
            last_population = population;
        }
        self.settler.cells = SmallBitmaps::of_bits(universe.read(Rect::EVERYTHING)?.positions());
        Ok(universe.generation())
    }

    fn count_sorted(&mut self, soup: u64) {
        for kind in self.settler.sorter.kinds() {
            if kind >= self.common.len() {
                self.common.resize_with(kind + 1, Find::default);
            }
            self.common[kind].add(1, &[soup]);
        }
    }

    fn count_inventory(&mut self, soup: u64, inventory: &Inventory) {
        for kind in inventory.kinds() {
            self.others.add_objects(&kind.apgcode, kind.count, &[soup]);
        }
    }
}
