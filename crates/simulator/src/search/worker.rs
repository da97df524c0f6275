//! One thread's part of a search.

use lifescope_core::error::Result;
use lifescope_core::grid::{Rect, SmallBitmaps, Topology};
use lifescope_engine::cpu::SmallKernel;
use lifescope_engine::gpu::AshBatch;
use lifescope_engine::{Backend, Universe};

use super::haul::{Find, Haul, Lifespan, SearchSpec};
use super::lifespans::{Candidate, lifespan};
use super::settling::{Ending, REVIEW, Settler};
use crate::census::{Inventory, Stepper};

/// What another engine does for the soups before the worker takes them over.
#[derive(Clone, Copy)]
pub(super) enum HeadStart<'a> {
    None,
    Gpu {
        ash: &'a AshBatch,
        first_soup: u64,
    },
    /// Each soup is stepped as a universe, which is slow but shares nothing with the search's own stepping.
    Universe(&'a Backend),
}

pub(super) struct Worker<'a> {
    spec: &'a SearchSpec,
    settler: Settler<'a>,
    /// This is what the settler's sorter has found, by its numbers for the kinds.
    common: Vec<Option<Find>>,
    /// This holds everything else that has been found.
    others: Haul,
    pub candidates: Vec<Candidate>,
    least_listed_lifespan: u64,
}

impl<'a> Worker<'a> {
    pub fn new(spec: &'a SearchSpec, stepper: &'a Stepper, kernel: &'a SmallKernel) -> Self {
        Self {
            spec,
            settler: Settler::new(stepper, kernel),
            common: Vec::new(),
            others: Haul::new(spec.clone()),
            candidates: Vec::new(),
            least_listed_lifespan: 0,
        }
    }

    pub fn count_soup(&mut self, soup: u64, head_start: HeadStart) {
        let once = Find { count: 1, first_soup: soup };
        match self.run(soup, head_start) {
            Ending::Settled { inventory, period, latest_onset } => {
                match inventory {
                    Some(inventory) => self.count_inventory(soup, &inventory),
                    None => self.count_sorted(once),
                }
                if latest_onset >= self.least_listed_lifespan {
                    self.candidates.push(Candidate { soup, latest_onset, period });
                }
            }
            Ending::Growing { inventory, engines } => {
                self.count_inventory(soup, &inventory);
                for apgcode in engines {
                    self.others.add_find(&apgcode, once);
                }
            }
            Ending::Unsettled => once.add_to(&mut self.others.unsettled),
        }
    }

    /// Moves its counts to `haul`.
    pub fn hand_over(&mut self, haul: &mut Haul) {
        for (kind, find) in self.common.iter_mut().enumerate() {
            if let Some(find) = find.take() {
                haul.add_find(self.settler.sorter.apgcode(kind), find);
            }
        }
        let others = std::mem::replace(&mut self.others, Haul::new(self.spec.clone()));
        haul.merge(&others).expect("it is of the same search, and names no soups");
        self.least_listed_lifespan = haul.least_listed_lifespan();
    }

    pub fn lifespan(&mut self, candidate: Candidate) -> Lifespan {
        let soup = self.spec.seed(candidate.soup).soup();
        Lifespan { soup: candidate.soup, generations: lifespan(&mut self.settler, &soup, candidate) }
    }

    fn run(&mut self, soup: u64, head_start: HeadStart) -> Ending {
        let generation = match head_start {
            HeadStart::None => None,
            HeadStart::Gpu { ash, first_soup } => ash.copy_to((soup - first_soup) as usize, &mut self.settler.cells),
            HeadStart::Universe(backend) => self.step_as_universe(soup, backend).ok(),
        };
        if let Some(generation) = generation {
            return self.settler.finish(generation);
        }
        self.spec.make_soup(soup, &mut self.settler.cells);
        self.settler.settle(0, 0)
    }

    /// Steps a soup until its population stays the same, gives it to the settler, and returns its generation.
    fn step_as_universe(&mut self, soup: u64, backend: &Backend) -> Result<u64> {
        const MOST_REVIEWS: u64 = 128;
        const LARGEST_POPULATION: u128 = 1 << 12;
        let mut universe = Universe::new(backend, Topology::OPEN, &self.spec.rule)?;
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

    fn count_sorted(&mut self, once: Find) {
        for kind in self.settler.sorter.kinds() {
            if kind >= self.common.len() {
                self.common.resize(kind + 1, None);
            }
            once.add_to(&mut self.common[kind]);
        }
    }

    fn count_inventory(&mut self, soup: u64, inventory: &Inventory) {
        for kind in inventory.kinds() {
            self.others.add_find(&kind.apgcode, Find { count: kind.count, first_soup: soup });
        }
    }
}
