//! The work that runs in the background, apart from the universe.

use std::ops::Range;
use std::sync::Arc;

use lifescope_simulator::measure::Sweep;
use lifescope_simulator::search::Haul;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Experiment {
    Search,
    Sweep,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Job {
    /// Adds to the haul those of the soups that it lacks.
    Search {
        haul: Arc<Haul>,
        soups: Range<u64>,
    },
    Sweep(Sweep),
}

impl Job {
    pub fn experiment(&self) -> Experiment {
        match self {
            Self::Search { .. } => Experiment::Search,
            Self::Sweep(_) => Experiment::Sweep,
        }
    }
}
