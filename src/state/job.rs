//! The work that runs in the background, apart from the universe.

use std::ops::Range;

use crate::measure::Sweep;
use crate::search::Subject;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Experiment {
    Search,
    Sweep,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Job {
    Search { subject: Subject, soups: Range<u64> },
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
